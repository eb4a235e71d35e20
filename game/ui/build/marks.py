"""What the interface draws on the map: ghosts, outlines, ripples and markers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import pygame

from game.catalog.kind import BLOCK, MINE
from game.catalog.kinds import NUMBER
from game.catalog.tables import EXTENTS
from game.planning.building import Preview
from game.planning.lines import RAIL
from game.planning.modules.pasting import GridPaste
from game.render.scene.ghosts import Ghost
from game.render.target.window import Mix, Window
from game.sim.snapshot import Detail
from game.storage.saves.read_write import Marker
from game.ui.build.builder import Builder
from game.ui.build.bus_words import bus_words
from game.ui.build.selecting import Box, Purpose
from game.ui.factory.edits import EditKind
from game.ui.factory.playthrough import Playthrough
from game.ui.framework.feature import Feature, Frame
from game.ui.framework.tags import Tags
from game.ui.hud.markers import Markers
from game.ui.input.keys import Action, key_names
from game.ui.widgets.sheet import Sheet, note
from game.ui.widgets.theme import COLOURS, Theme, Type, icon, rgb
from game.ui.words.trains import track_words
from game.world.area import Area
from game.world.commands import IS_REFUSED, Outcome, Verdict
from game.world.layout import Building, Layout

RIPPLE_SECONDS = 0.28
_PLATE_HEIGHT = 22
_MOST_RINGS = 200
_MOST_RIPPLING = 20_000
"""Fading out more buildings than this would cost frames."""
_BOX_COLOURS = {Purpose.ADD: "accent", Purpose.SUBTRACT: "caution", Purpose.DELETE: "danger"}
_BOX_VERBS = {Purpose.ADD: "Select", Purpose.SUBTRACT: "Deselect", Purpose.DELETE: "Delete"}


@dataclass
class Ripple:
    """A ring runs out from what was placed, and closes over what was removed."""

    layout: Layout
    placed: bool
    age: float = 0.0


class Marks(Feature):
    def __init__(self, game: Playthrough, builder: Builder, markers: Markers) -> None:
        self.ripples: list[Ripple] = []
        self._game, self._camera, self._builder, self._markers = game, game.camera, builder, markers

    def edited(self, outcome: Outcome, kind: EditKind) -> None:
        placed = bool(len(outcome.placed))
        layout = outcome.placed if placed else outcome.removed
        if 0 < len(layout) <= _MOST_RIPPLING:
            self.ripples.append(Ripple(layout, placed))

    def advance(self, seconds: float) -> None:
        for ripple in self.ripples:
            ripple.age += seconds / RIPPLE_SECONDS
        self.ripples = [ripple for ripple in self.ripples if ripple.age < 1]

    def ghosts(self, frame: Frame) -> Iterator[Ghost]:
        # This area holds the view and seldom changes, so what is cut to it can be cached.
        builder, known = self._builder, frame.snapshot.still.area
        if builder.selection:
            colour = rgb("well" if builder.paste else "accent")
            yield Ghost(_within(builder.selection, known), colour, 0.6, wash=0.55)
        if builder.box and builder.boxed:
            colour = rgb(_BOX_COLOURS[builder.box.purpose])
            yield Ghost(_within(builder.boxed, known), colour, 0.7, wash=0.55)
        for ripple in self.ripples:
            colour = rgb("text" if ripple.placed else "danger")
            yield Ghost(ripple.layout, colour, 0.8 * (1 - ripple.age) ** 2, wash=0.7)
        if builder.preview:
            is_move = bool(builder.paste and builder.paste.moving)
            yield from _preview_ghosts(builder.preview, known, is_move)

    def draw(self, window: Window, frame: Frame) -> None:
        builder, zoom, theme = self._builder, self._camera.zoom, frame.theme
        for ripple in self.ripples:
            eased = 1 - (1 - ripple.age) ** 2
            growth, width = zoom * eased * (0.5 if ripple.placed else -0.9), (1 - eased) * zoom / 10
            for building in Layout(ripple.layout.rows[:_MOST_RINGS], ripple.layout.settings):
                rect = self._rect_of(building).inflate(growth, growth)
                self._outline(window, rect, "accent" if ripple.placed else "danger", width)
        for leg in builder.route.legs[1:] if builder.route else ():
            centre = self._camera.to_screen((leg.start[0] + 0.5, leg.start[1] + 0.5))
            radius = max(zoom * 0.6, theme.px(4))
            window.circle(COLOURS["text"], centre, radius, theme.px(1.5))
        if builder.box:
            self._draw_box(window, theme, builder.box)
        elif builder.erasing:
            self._outline(window, self._rect_of(Building("belt", *builder.cell)), "danger", 2)
        elif builder.hovered:
            self._outline(window, self._rect_of(builder.hovered), "quiet", theme.px(1.5))
        self.draw_markers(window, theme, self._markers.in_sight, frame.tags)

    def draw_markers(
        self, window: Window, theme: Theme, markers: tuple[Marker, ...], tags: Tags
    ) -> None:
        """A marker whose name would cover another tag shows only its pin."""
        seen = self._camera.area().grown(4)
        for marker in markers:
            if seen.left <= marker.x < seen.right and seen.top <= marker.y < seen.bottom:
                flag, foot = _flag(theme, marker.name), (marker.x + 0.5, marker.y + 0.5)
                rect = flag.get_rect(midbottom=self._camera.to_screen(foot))
                plate = pygame.Rect(rect.topleft, (rect.width, theme.px(_PLATE_HEIGHT)))
                hidden = 0 if tags.claim(plate) else plate.height + 1
                window.set_clip(rect.move(0, hidden))
                window.blit(flag, rect)
                window.set_clip(None)

    def draw_over(self, window: Window, frame: Frame) -> None:
        """Say beside the mouse what a box holds, or why what is in hand cannot go there."""
        if not (mouse := frame.mouse):
            return
        builder, theme = self._builder, frame.theme
        is_near = frame.snapshot.view.detail != Detail.FAR
        if box := builder.box:
            floors = "all floors" if box.every_floor and box.floor != MINE else "this floor"
            count = builder.boxed.count if builder.boxed else 0
            words = f"{_BOX_VERBS[box.purpose]} {count:,} on {floors}"
            image = _remark(theme, words, _BOX_COLOURS[box.purpose])
        elif builder.tool and not (is_near or builder.builds_from_afar):
            image = _remark(theme, "Zoom in to build", "danger", "warning")
        elif builder.preview and (words := builder.preview.refusal):
            layout = builder.preview.layout
            refused = layout.where(IS_REFUSED[builder.preview.verdicts]).count
            is_whole = refused == layout.count and (
                builder.works_by_block or isinstance(builder.paste, GridPaste)
            )
            if layout.count > 1 and not is_whole:
                words = f"{refused:,} of {layout.count:,} will not fit. {words}"
            if builder.offer:
                words = f"{words}: press {key_names()[Action.PIPETTE]} to take one"
            image = _remark(theme, words, "caution" if builder.offer else "danger", "warning")
        elif builder.line == RAIL and builder.is_drawing and builder.preview:
            words = track_words(len(builder.preview.layout), self._game.standing.upgrades)
            image = _remark(theme, words, "text")
        elif builder.preview and (words := builder.preview.remark or bus_words(builder)):
            image = _remark(theme, words, "text")
        else:
            return
        below = mouse[0], mouse[1] + max(theme.px(28), self._camera.zoom)
        window.blit(image, image.get_rect(midtop=below).clamp(window.get_rect()))

    def _draw_box(self, window: Window, theme: Theme, box: Box) -> None:
        area, seen = box.area, window.get_rect().inflate(16, 16)
        (left, top), (right, bottom) = map(self._camera.to_screen, (area[:2], area[2:]))
        rect = pygame.FRect(left, top, right - left, bottom - top).clip(seen)
        colour = pygame.Color(COLOURS[_BOX_COLOURS[box.purpose]])
        window.fill(colour.lerp("black", 0.92), rect, Mix.ADD)
        window.outline(colour, rect, theme.px(1.5), theme.px(3))

    def _rect_of(self, building: Building) -> pygame.FRect:
        left, top, right, bottom = EXTENTS[NUMBER[building.kind], building.rotation].tolist()
        corner, zoom = (
            self._camera.to_screen((building.x + left, building.y + top)),
            self._camera.zoom,
        )
        return pygame.FRect(corner, ((right - left) * zoom, (bottom - top) * zoom))

    def _outline(self, window: Window, rect: pygame.FRect, colour: str, width: float) -> None:
        if width >= 0.5 and rect.colliderect(window.get_rect()):
            radius = round(self._camera.zoom / 7)
            window.outline(COLOURS[colour], rect, max(round(width), 1), radius)


@lru_cache(maxsize=1)
def _preview_ghosts(preview: Preview, known: Area, is_move: bool) -> list[Ghost]:
    layout, verdicts = preview.layout, preview.verdicts
    # The whole is one ghost, since its marks show only the ends that it leaves open.
    ghosts = [Ghost(_within(layout, known), rgb("accent"), 0.85, marks=True, wash=0.3)]
    if not is_move:
        ghosts.insert(0, Ghost(_within(preview.displaced, known), rgb("caution"), 0.9, wash=0.7))
    for colour, chosen in (
        ("caution", verdicts == Verdict.REPLACES),
        ("danger", IS_REFUSED[verdicts]),
    ):
        ghosts.append(Ghost(_within(layout.where(chosen), known), rgb(colour), 0.7, wash=0.6))
    return [ghost for ghost in ghosts if len(ghost.layout)]


@lru_cache(maxsize=8)
def _within(layout: Layout, area: Area) -> Layout:
    left, top, right, bottom = area.grown(BLOCK)
    x, y = layout.rows["x"], layout.rows["y"]
    return layout.where((left <= x) & (x < right) & (top <= y) & (y < bottom))


@lru_cache(maxsize=8)
def _remark(theme: Theme, words: str, colour: str, glyph: str = "") -> pygame.Surface:
    return note(theme, words, colour, glyph).image


@lru_cache(maxsize=256)
def _flag(theme: Theme, name: str) -> pygame.Surface:
    width = min(theme.width(name, Type.SMALL), 220) + 18
    sheet = Sheet(theme, max(width, 26), 50, "", "")
    sheet.box((0, 0, sheet.width, _PLATE_HEIGHT), "panel", "edge")
    sheet.text(name, (sheet.width / 2, 11), Type.SMALL, align=0.5, room=220)
    sheet.picture(icon("marker", theme.px(26), "caution"), (sheet.width / 2, 38))
    return sheet.image
