"""Overlays that show the engine at work."""

import colorsys
import time
from collections import deque
from collections.abc import Iterator
from functools import partial
from statistics import median

import numpy as np
import pygame

from game.kernels import Ints, Records
from game.render.art.tints import Colour
from game.render.scene.ghosts import Ghost
from game.render.target.window import Window
from game.sim.snapshot import Snapshot
from game.sim.tick.live import TICKS_A_SECOND, WINDOW
from game.ui.factory.playthrough import Playthrough
from game.ui.framework.feature import Feature, Frame
from game.ui.input.keys import Action
from game.ui.inspect.paint_overlay import PaintOverlay
from game.ui.widgets.panel import Anchor, Panel
from game.ui.widgets.sheet import LINE, PAD, Act, Sheet
from game.ui.widgets.theme import COLOURS, Theme, Type
from game.world.layout import BUILDING, Layout

OVERLAYS = (
    Action.SHOW_TIMES,
    Action.SHOW_CLUSTERS,
    Action.SHOW_ORDER,
    Action.SHOW_OVERDRAW,
    Action.SHOW_ATLAS,
    Action.SHOW_PAINT,
)
SHADES = 12
MOST_LABELS = 300
INTERVAL = 0.5
"""So many seconds pass between readings."""
ATLAS = (520, 400)

Readings = tuple[tuple[str, str], ...]
"""A reading is a name and a value. A heading has no value."""


class Debug(Panel[Readings], Feature):
    anchor = Anchor.TOP_LEFT
    WIDTH = 264

    def __init__(self, game: Playthrough) -> None:
        self.on: set[Action] = set()
        self.paint_overlay = PaintOverlay(game.camera)
        self._game = game
        self._readings: Readings = ()
        self._read_at = 0.0
        self._frames: deque[float] = deque(maxlen=120)
        self._atlas: pygame.Surface | None = None

    def acts(self) -> dict[Action, Act]:
        return {overlay: partial(self.toggle, overlay) for overlay in OVERLAYS}

    def toggle(self, overlay: Action) -> None:
        self.on ^= {overlay}
        # Both of these colour the machines.
        if overlay in (Action.SHOW_CLUSTERS, Action.SHOW_ORDER):
            self.on -= {Action.SHOW_CLUSTERS, Action.SHOW_ORDER} - {overlay}
        self._read_at = 0.0

    def draw(self, window: Window, frame: Frame) -> None:
        theme, snapshot = frame.theme, frame.snapshot
        if Action.SHOW_PAINT in self.on:
            self.paint_overlay.draw(window, theme, snapshot)
        now = time.perf_counter()
        self._frames.append(now)
        if now > self._read_at + INTERVAL:
            self._readings, self._read_at = tuple(self._read(snapshot)), now
            self._atlas = self._atlas_image(theme) if Action.SHOW_ATLAS in self.on else None
        camera, area = self._game.camera, snapshot.view.area
        for machine, text in self._labels(snapshot):
            image = theme.lettering(text, Type.CAPTION, "text")
            centre = area.left + int(machine["x"]) + 0.5, area.top + int(machine["y"]) + 0.5
            rect = image.get_rect(center=camera.to_screen(centre))
            window.fill(COLOURS["well"], rect.inflate(4, 0))
            window.blit(image, rect)
        if Action.SHOW_OVERDRAW in self.on:
            self._draw_overdraw(window, theme)
        if self._atlas:
            window.blit(self._atlas, self._atlas.get_rect(center=window.get_rect().center))

    def shows(self) -> Readings | None:
        return self._readings or None

    def paint(self, theme: Theme, shown: Readings) -> Sheet:
        sheet = Sheet(theme, self.WIDTH, len(shown) * (LINE - 3) + 16)
        for row, (name, value) in enumerate(shown):
            middle = 16 + row * (LINE - 3)
            style, colour = (Type.SMALL, "quiet") if value else (Type.CAPTION, "accent")
            sheet.text(name, (PAD, middle), style, colour)
            sheet.text(value, (self.WIDTH - PAD, middle), Type.SMALL, align=1)
        return sheet

    def _frame_ms(self) -> list[float]:
        return (np.diff(self._frames) * 1000).tolist() or [1000 / TICKS_A_SECOND]

    def _rate(self) -> str:
        """A cluster in view is advanced in each frame in which a tick has passed."""
        return f"{min(1000 / median(self._frame_ms()), TICKS_A_SECOND):.0f}/s"

    def _read(self, snapshot: Snapshot) -> Iterator[tuple[str, str]]:
        renderer, machines = self._game.renderer, snapshot.machines
        if Action.SHOW_TIMES in self.on:
            yield from self._read_times(snapshot)
        if Action.SHOW_CLUSTERS in self.on:
            yield "CLUSTERS", ""
            yield f"In view, at {self._rate()}", f"{len(np.unique(machines['cluster'])):,}"
            yield "Out of view, or seen from afar", f"{TICKS_A_SECOND // WINDOW}/s"
        if Action.SHOW_ORDER in self.on:
            yield "UPDATE ORDER", ""
            yield "In each cluster", "red first, blue last"
        if Action.SHOW_OVERDRAW in self.on:
            held = renderer.overdraw.area
            yield "OVERDRAW", ""
            yield "Cached", f"{held.width} × {held.height} px" if held.width else "nothing"
            yield "Painted so far", f"{renderer.overdraw.painted / 1e6:,.1f} Mpx"
        if Action.SHOW_ATLAS in self.on:
            yield "ATLAS", ""
            yield "Sprites", f"{np.count_nonzero(renderer.atlas.cells['made']):,}"
            yield "In use", f"{renderer.atlas.used / 1e6:.2f} Mpx"
        if Action.SHOW_PAINT in self.on:
            yield "PAINT", ""
            yield "Green", "litres held"
            yield "Blue", "litres a minute"
            if not self.paint_overlay.is_legible:
                yield "To see the figures", "zoom in"

    def _read_times(self, snapshot: Snapshot) -> Iterator[tuple[str, str]]:
        frames, spent = self._frame_ms(), self._game.renderer.timings
        yield "TIMES", ""
        yield "Frame, median and worst", f"{median(frames):.1f}, {max(frames):.0f} ms"
        yield "Still layer, draw list", f"{spent.still_ms:.1f}, {spent.list_ms:.1f} ms"
        yield "Blitter, chores", f"{spent.blit_ms:.1f}, {spent.chores_ms:.1f} ms"
        yield "Simulation step", f"{snapshot.step_ms:.1f} ms"
        yield "Game speed", f"{snapshot.game_speed:.2f}"
        yield "Buildings", f"{snapshot.buildings:,}"
        yield f"Sprites, at {spent.detail.name.lower()} detail", f"{spent.sprites:,}"

    def _labels(self, snapshot: Snapshot) -> list[tuple[Records, str]]:
        machines = snapshot.machines
        if Action.SHOW_CLUSTERS in self.on:
            area = snapshot.view.area
            apart = np.hypot(machines["x"] - area.width / 2, machines["y"] - area.height / 2)
            machines = machines[apart.argsort()]
            numbers, firsts = np.unique(machines["cluster"], return_index=True)
            chosen, rate = machines[firsts], self._rate()
            texts = [f"#{number} · {rate}" for number in numbers[:MOST_LABELS]]
        elif Action.SHOW_ORDER in self.on and self._game.camera.zoom >= 20:
            chosen = machines
            texts = [str(rank + 1) for rank in ranks_in_clusters(machines)[0][:MOST_LABELS]]
        else:
            return []
        return list(zip(chosen, texts, strict=True)) if len(chosen) <= MOST_LABELS else []

    def _draw_overdraw(self, window: Window, theme: Theme) -> None:
        """The cache reaches past the window, so both are drawn at half their size."""
        centre = pygame.Vector2(window.get_rect().center)
        rects = {
            "text": pygame.FRect(window.get_rect()),
            "caution": self._game.renderer.overdraw_rect(),
        }
        for colour, rect in rects.items():
            if rect.width:
                half = pygame.FRect((centre + rect.topleft) / 2, pygame.Vector2(rect.size) / 2)
                window.outline(COLOURS[colour], half, theme.px(2))
                label = theme.lettering(
                    "Window" if colour == "text" else "Cache", Type.STRONG, colour
                )
                window.blit(label, half.move(theme.px(8), theme.px(4)))

    def _atlas_image(self, theme: Theme) -> pygame.Surface:
        sheet = Sheet(theme, ATLAS[0] + 2 * PAD, ATLAS[1] + 2 * PAD)
        within = sheet.rect((PAD, PAD, *ATLAS))
        cells = self._game.renderer.atlas.sheet(within.size)
        sheet.image.blit(cells, within, special_flags=pygame.BLEND_PREMULTIPLIED)
        return sheet.image


class DebugTints(Feature):
    """The tints lie under every other ghost, while the overlays lie over all else."""

    def __init__(self, debug: Debug) -> None:
        self._debug = debug

    def ghosts(self, frame: Frame) -> Iterator[Ghost]:
        snapshot, machines = frame.snapshot, frame.snapshot.machines
        if Action.SHOW_CLUSTERS in self._debug.on:
            shades, hues = machines["cluster"] * 5 % SHADES, 1.0
        elif Action.SHOW_ORDER in self._debug.on:
            ranks, sizes = ranks_in_clusters(machines)
            shades, hues = ranks * SHADES // sizes, 0.7
        else:
            return
        layout = _layout_of(snapshot)
        for shade in np.unique(shades).tolist():
            yield Ghost(layout.where(shades == shade), _hue(hues * shade / SHADES), 1.0, wash=0.75)


def ranks_in_clusters(machines: Records) -> tuple[Ints, Ints]:
    """Count how many of the listed machines in its cluster run before each, and how many there
    are."""
    order = np.lexsort((machines["order"], machines["cluster"]))
    clusters = machines["cluster"][order]
    firsts = clusters.searchsorted(machines["cluster"])
    return order.argsort() - firsts, clusters.searchsorted(machines["cluster"], "right") - firsts


def _layout_of(snapshot: Snapshot) -> Layout:
    rows = np.zeros(len(snapshot.machines), BUILDING)
    for name in ("x", "y", "floor", "rotation", "kind"):
        rows[name] = snapshot.machines[name]
    return Layout(rows).moved(*snapshot.view.area[:2])


def _hue(turn: float) -> Colour:
    red, green, blue = (round(255 * part) for part in colorsys.hsv_to_rgb(turn, 0.75, 1))
    return red, green, blue
