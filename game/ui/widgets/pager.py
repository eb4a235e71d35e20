"""The two buttons that turn a dialog's pages."""

from collections.abc import Callable
from functools import partial

from game.ui.widgets.sheet import Box, Sheet
from game.ui.widgets.theme import Type

PAGER_WIDTH = 200
"""The pair is so wide at the foot of a dialog."""
_GAP = 8


def paint_pager(
    sheet: Sheet, box: Box, page: int, pages: int, turn: Callable[[int], object]
) -> None:
    """A button that leads to no page is greyed, and does not answer the mouse."""
    top, width, height = box[1], (box[2] - _GAP) / 2, box[3]
    for place, (label, way) in enumerate((("Previous", -1), ("Next", 1))):
        left = box[0] + place * (width + _GAP)
        if 0 <= page + way < pages:
            sheet.button((left, top, width, height), label, partial(turn, way))
        else:
            sheet.box((left, top, width, height), "", "raised")
            sheet.text(label, (left + width / 2, top + height / 2), Type.STRONG, "edge", 0.5)
