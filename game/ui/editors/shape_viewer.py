"""Shows a shape's layers apart, as its code is typed."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress

import pygame

from game.errors import InputError
from game.render.icons import shape_icon
from game.shapes.codes import parse_shape, shape_code, shape_layers
from game.shapes.value import LAYERS, NOTHING, Shape
from game.ui.widgets.desktop_clipboard import put_on_clipboard
from game.ui.widgets.dialogs import BODY_TOP, BUTTON, INSET, Choice, Prompt
from game.ui.widgets.sheet import Sheet
from game.ui.widgets.theme import Theme, Type, rgb
from game.ui.words.figures import colour_name

_FORMS = {"C": "circle", "R": "square", "S": "star", "W": "diamond", "c": "crystal", "P": "pin"}
_ADVICE = (
    "Layers go from the bottom up, joined by colons. Quarters go clockwise from the top right: "
    "a form (C R S W, or c for crystal) and a colour (u r g b c m y w k), P- for a pin, or --."
)
_INVITATION = "Type a code, such as CuCuCuCu:RrRr----."
_LONGEST = 200
"""The field takes far more than any code, so that one which is too long is explained and not
cut."""
_TOP, _HEIGHT = BODY_TOP + 96, 220
_WHOLE, _LAYER = 196, 128


class ShapeViewer(Prompt):
    WIDTH = 2 * INSET + _WHOLE + LAYERS * (_LAYER + 8)
    FIELD = (INSET, BODY_TOP, WIDTH - 2 * INSET, 40)

    def __init__(
        self, shape: Shape, title: str = "Shape viewer", use: Callable[[Shape], None] | None = None
    ) -> None:
        """With `use`, the viewer asks for a shape."""
        super().__init__(title, _ADVICE, shape_code(shape), self._take, _LONGEST)
        self.shape = shape
        """This is the last shape that was typed in full."""
        self._use = use
        self._copied = ""

    @property
    def fault(self) -> str:
        """Say what is wrong with the code as it stands."""
        try:
            parse_shape(self._text)
        except InputError as error:
            # The code is in the field above, so the message need not quote it.
            cause = str(error).rpartition(" is not a shape: ")[2]
            return f"This is not a shape: {cause}." if self._text.strip() else _INVITATION
        return self.problem

    def shows(self) -> str:
        with suppress(InputError):
            self.shape = parse_shape(self._text)
        return f"{shape_code(self.shape)} {self._copied} {self.fault}"

    def paint(self, theme: Theme, shown: str) -> Sheet:
        fault = self.fault
        sheet = self.frame(theme, self.title, self.WIDTH, _TOP + _HEIGHT + 16 + BUTTON + INSET)
        sheet.box(self.FIELD, "well", "danger" if fault else "accent")
        lines = theme.wrapped(fault or _ADVICE, Type.SMALL, self.FIELD[2], most=2)
        sheet.lines(lines, (INSET, BODY_TOP + 56), Type.SMALL, "danger" if fault else "quiet")
        sheet.box((INSET, _TOP, _WHOLE, _HEIGHT), "raised")
        whole = shape_icon(self.shape, theme.px(_WHOLE - 28))
        sheet.picture(whole, (INSET + _WHOLE / 2, _TOP + _HEIGHT / 2))
        layers = shape_layers(self.shape)
        for number in range(LAYERS):
            _paint_layer(sheet, number, layers[number] if number < len(layers) else None)
        if fault:
            stale = sheet.rect((INSET, _TOP, self.FIELD[2], _HEIGHT))
            sheet.image.blit(_veil(stale.size), stale)
        copy = Choice("Copied" if self._copied == shape_code(self.shape) else "Copy", self._copy)
        main = Choice("Use it", self.confirm) if self._use else Choice("Close", self.close)
        self.choices(sheet, [main] if fault else [main, copy])
        return sheet

    def _take(self, text: str) -> None:
        shape = parse_shape(text)
        if self._use and shape == NOTHING:
            raise InputError("A shape needs at least one part.")
        if self._use:
            self._use(shape)

    def _copy(self) -> None:
        try:
            put_on_clipboard(shape_code(self.shape))
        except InputError as error:
            self.problem = f"Nothing was copied: {error}."
        else:
            self._copied = shape_code(self.shape)


def parts_in_words(layer: list[str]) -> list[str]:
    counts = Counter(part for part in layer if part != "--")
    return [
        f"{count} {'' if colour in 'u-' else colour_name(colour) + ' '}{_FORMS[form]}"
        + "s" * (count > 1)
        for form, colour, count in ((part[0], part[1], n) for part, n in counts.items())
    ]


def _paint_layer(sheet: Sheet, number: int, layer: list[str] | None) -> None:
    left = INSET + _WHOLE + 8 + number * (_LAYER + 8)
    middle, box = left + _LAYER / 2, (left, _TOP, _LAYER, _HEIGHT)
    sheet.box(box, "raised" if layer else "", "" if layer else "raised")
    name = f"LAYER {number + 1}" + " · BOTTOM" * (number == 0)
    sheet.text(name, (middle, _TOP + 16), Type.CAPTION, "quiet" if layer else "edge", 0.5)
    if layer:
        code = "".join(layer)
        sheet.picture(shape_icon(parse_shape(code), sheet.theme.px(88)), (middle, _TOP + 76))
        sheet.text(code, (middle, _TOP + 135), Type.STRONG, align=0.5, room=_LAYER - 4)
        for row, words in enumerate(parts_in_words(layer)):
            sheet.text(words, (middle, _TOP + 155 + 16 * row), Type.SMALL, "quiet", 0.5, _LAYER - 4)


def _veil(size: tuple[int, int]) -> pygame.Surface:
    veil = pygame.Surface(size, pygame.SRCALPHA)
    veil.fill((*rgb("panel"), 170))
    return veil
