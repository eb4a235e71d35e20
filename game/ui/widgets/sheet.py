"""A panel's picture, painted in design units, with the places on it that answer the mouse."""

from collections.abc import Callable
from typing import NamedTuple

import pygame

from game.ui.input.keys import Action
from game.ui.widgets.theme import Theme, Type, icon, rounded

Box = tuple[float, float, float, float]
"""A box is left, top, width and height."""
Point = tuple[float, float]
Act = Callable[[], object]

PAD = 12
"""This much lies between a panel's edge and its content."""
LINE = 20
"""Lines of text are this far apart."""


class Tip(NamedTuple):
    title: str
    lines: tuple[str, ...] = ()
    action: Action | None = None
    """The action's key is shown beside the title."""


class Spot(NamedTuple):
    """A place that can be clicked. Its name is its label, or the title of its tip."""

    name: str
    rect: pygame.Rect
    act: Act
    tip: Tip | None


class Sheet:
    def __init__(
        self, theme: Theme, width: float, height: float, fill: str = "panel", edge: str = "edge"
    ) -> None:
        self.theme = theme
        self.width, self.height = width, height
        self.image = rounded((theme.px(width), theme.px(height)), theme.px(10), fill, edge).copy()
        self.spots: list[Spot] = []

    def rect(self, box: Box) -> pygame.Rect:
        return pygame.Rect([self.theme.px(units) for units in box])

    def box(self, box: Box, fill: str, edge: str = "", radius: float = 7) -> None:
        rect = self.rect(box)
        self.image.blit(rounded(rect.size, self.theme.px(radius), fill, edge), rect)

    def picture(self, image: pygame.Surface, centre: Point) -> None:
        self.image.blit(image, image.get_rect(center=[self.theme.px(units) for units in centre]))

    def icon(self, name: str, centre: Point, size: float = 18, colour: str = "text") -> None:
        self.picture(icon(name, self.theme.px(size), colour), centre)

    def text(
        self,
        text: str,
        at: Point,
        style: Type = Type.BODY,
        colour: str = "text",
        align: float = 0,
        room: float | None = None,
    ) -> None:
        """Write one line, centred on `at` vertically. `align` is 0 for left and 1 for right."""
        if room is not None:
            text = self.theme.shortened(text, style, room)
        image = self.theme.lettering(text, style, colour)
        x, y = self.theme.px(at[0]), self.theme.px(at[1])
        self.image.blit(image, (x - round(image.width * align), y - (image.height + 1) // 2))

    def lines(
        self, lines: list[str], at: Point, style: Type = Type.BODY, colour: str = "quiet"
    ) -> None:
        for row, line in enumerate(lines):
            self.text(line, (at[0], at[1] + row * LINE), style, colour)

    def spot(self, box: Box, name: str, act: Act, tip: Tip | None = None) -> None:
        self.spots.append(Spot(name, self.rect(box), act, tip))

    def button(self, box: Box, label: str, act: Act, main: bool = False, glyph: str = "") -> None:
        left, top, width, height = box
        ink, middle = "on_accent" if main else "text", top + height / 2
        self.box(box, "accent" if main else "raised")
        if glyph:
            self.icon(glyph, (left + 24, middle), 18, ink)
            self.text(label, (left + 46, middle), Type.STRONG, ink, room=width - 54)
        else:
            self.text(label, (left + width / 2, middle), Type.STRONG, ink, 0.5, width - 8)
        self.spot(box, label, act)

    def icon_button(self, box: Box, glyph: str, act: Act, tip: Tip, colour: str = "quiet") -> None:
        left, top, width, height = box
        self.icon(glyph, (left + width / 2, top + height / 2), min(width, height) * 0.62, colour)
        self.spot(box, tip.title, act, tip)


def note(
    theme: Theme, text: str, colour: str = "text", glyph: str = "", room: float = 440
) -> Sheet:
    """Paint a few words in a box of their own size."""
    lines = theme.wrapped(text, Type.BODY, room)
    left = PAD + (26 if glyph else 0)
    width = max(theme.width(line, Type.BODY) for line in lines)
    sheet = Sheet(theme, left + width + PAD, len(lines) * LINE + 14)
    if glyph:
        sheet.icon(glyph, (PAD + 9, 17), 18, colour)
    sheet.lines(lines, (left, 17), colour="text" if glyph else colour)
    return sheet
