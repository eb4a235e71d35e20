"""What the interface draws on the map: ghosts, outlines, ripples and markers."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import pygame

from game.catalog.kinds import NUMBER
from game.catalog.tables import EXTENTS, REACH
from game.render.camera import Camera
from game.render.ghosts import Ghost
from game.storage.saves import Marker
from game.ui.builder import Builder, Preview, refusal
from game.ui.panel import Pixel
from game.ui.sheet import Sheet, note
from game.ui.theme import COLOURS, Theme, Type, icon, rgb
from game.world.area import Area
from game.world.commands import Outcome, Verdict
from game.world.layout import Building, Layout

RIPPLE_SECONDS = 0.28
_MOST_RINGS = 200
_MOST_RIPPLING = 20_000
"""Fading out more buildings than this would cost frames."""


@dataclass
class Ripple:
    """A ring runs out from what was placed, and closes over what was removed."""

    layout: Layout
    placed: bool
    age: float = 0.0


class Marks:
    def __init__(self, camera: Camera, builder: Builder) -> None:
        self.ripples: list[Ripple] = []
        self._camera, self._builder = camera, builder

    def answer(self, outcome: Outcome) -> None:
        placed = bool(len(outcome.placed))
        layout = outcome.placed if placed else outcome.removed
        if 0 < len(layout) <= _MOST_RIPPLING:
            self.ripples.append(Ripple(layout, placed))

    def advance(self, seconds: float) -> None:
        for ripple in self.ripples:
            ripple.age += seconds / RIPPLE_SECONDS
        self.ripples = [ripple for ripple in self.ripples if ripple.age < 1]

    def ghosts(self, known: Area) -> Iterator[Ghost]:
        """`known` holds the view and seldom changes."""
        if selection := self._builder.selection:
            yield Ghost(_within(selection, known), rgb("accent"), 0.7, wash=0.55)
        for ripple in self.ripples:
            colour = rgb("text" if ripple.placed else "danger")
            yield Ghost(ripple.layout, colour, 0.8 * (1 - ripple.age) ** 2, wash=0.7)
        if preview := self._builder.preview:
            yield from _preview_ghosts(preview)

    def draw(self, window: pygame.Surface, theme: Theme, markers: tuple[Marker, ...]) -> None:
        builder, zoom = self._builder, self._camera.zoom
        for ripple in self.ripples:
            eased = 1 - (1 - ripple.age) ** 2
            growth, width = zoom * eased * (0.5 if ripple.placed else -0.9), (1 - eased) * zoom / 10
            for building in Layout(ripple.layout.rows[:_MOST_RINGS], ripple.layout.settings):
                rect = self._rect_of(building).inflate(growth, growth)
                self._outline(window, rect, "accent" if ripple.placed else "danger", width)
        if builder.erasing:
            self._outline(window, self._rect_of(Building("belt", *builder.cell)), "danger", 2)
        elif builder.hovered:
            self._outline(window, self._rect_of(builder.hovered), "quiet", theme.px(1.5))
        seen = self._camera.area().grown(4)
        for marker in markers:
            if seen.left <= marker.x < seen.right and seen.top <= marker.y < seen.bottom:
                flag, foot = _flag(theme, marker.name), (marker.x + 0.5, marker.y + 0.5)
                window.blit(flag, flag.get_rect(midbottom=self._camera.to_screen(foot)))

    def explain(self, window: pygame.Surface, theme: Theme, mouse: Pixel, can_edit: bool) -> None:
        """Say beside the mouse why the building in hand cannot go there."""
        preview = self._builder.preview
        words = refusal(preview.verdicts) if preview else ""
        if self._builder.tool and not can_edit:
            words = "Zoom in to build"
        if words:
            image = _warning(theme, words)
            below = mouse[0], mouse[1] + max(theme.px(28), self._camera.zoom)
            window.blit(image, image.get_rect(midtop=below).clamp(window.get_rect()))

    def _rect_of(self, building: Building) -> pygame.FRect:
        left, top, right, bottom = EXTENTS[NUMBER[building.kind], building.rotation].tolist()
        corner, zoom = (
            self._camera.to_screen((building.x + left, building.y + top)),
            self._camera.zoom,
        )
        return pygame.FRect(corner, ((right - left) * zoom, (bottom - top) * zoom))

    def _outline(
        self, window: pygame.Surface, rect: pygame.FRect, colour: str, width: float
    ) -> None:
        if width >= 0.5 and rect.colliderect(window.get_rect()):
            radius = round(self._camera.zoom / 7)
            pygame.draw.rect(window, COLOURS[colour], rect, max(round(width), 1), radius)


def _preview_ghosts(preview: Preview) -> Iterator[Ghost]:
    layout, verdicts = preview
    # The whole comes first, since its marks show only the ends that it leaves open.
    yield Ghost(layout, rgb("accent"), 0.85, marks=True, wash=0.3)
    for colour, chosen in (
        ("caution", verdicts == Verdict.REPLACES),
        ("danger", verdicts >= Verdict.OCCUPIED),
    ):
        if chosen.any():
            yield Ghost(layout.where(chosen), rgb(colour), 0.7, wash=0.6)


@lru_cache(maxsize=1)
def _within(layout: Layout, area: Area) -> Layout:
    left, top, right, bottom = area.grown(REACH)
    x, y = layout.rows["x"], layout.rows["y"]
    return layout.where((left <= x) & (x < right) & (top <= y) & (y < bottom))


@lru_cache(maxsize=8)
def _warning(theme: Theme, words: str) -> pygame.Surface:
    return note(theme, words, "danger", "warning").image


@lru_cache(maxsize=256)
def _flag(theme: Theme, name: str) -> pygame.Surface:
    width = min(theme.width(name, Type.SMALL), 220) + 18
    sheet = Sheet(theme, max(width, 26), 50, "", "")
    sheet.box((0, 0, sheet.width, 22), "panel", "edge")
    sheet.text(name, (sheet.width / 2, 11), Type.SMALL, align=0.5, room=220)
    sheet.picture(icon("marker", theme.px(26), "caution"), (sheet.width / 2, 38))
    return sheet.image
