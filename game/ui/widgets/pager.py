"""The two buttons that turn a dialog's pages."""

from collections.abc import Callable
from functools import partial

from game.ui.widgets.dialogs import BUTTON
from game.ui.widgets.sheet import Point, Sheet
from game.ui.widgets.theme import Type

_WIDTH, _GAP = 96, 8
PAGER_WIDTH = 2 * _WIDTH + _GAP


def paint_pager(
    sheet: Sheet, corner: Point, page: int, pages: int, turn: Callable[[int], object]
) -> None:
    """A button that leads to no page is greyed, and does not answer the mouse."""
    for place, (label, way) in enumerate((("Previous", -1), ("Next", 1))):
        left, top = corner[0] + place * (_WIDTH + _GAP), corner[1]
        if 0 <= page + way < pages:
            sheet.button((left, top, _WIDTH, BUTTON), label, partial(turn, way))
        else:
            sheet.box((left, top, _WIDTH, BUTTON), "", "raised")
            sheet.text(label, (left + _WIDTH / 2, top + BUTTON / 2), Type.STRONG, "edge", 0.5)
