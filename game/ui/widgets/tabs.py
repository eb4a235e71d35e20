"""A row of tabs, of which one is chosen."""

import math
from collections.abc import Mapping

from game.ui.widgets.sheet import Act, Point, Sheet
from game.ui.widgets.theme import Type

HEIGHT = 32
_RIM = 3


def paint_tabs(
    sheet: Sheet, at: Point, tabs: Mapping[str, Act], chosen: str, room: float = math.inf
) -> None:
    """The tabs move closer together if they would not fit the room."""
    (left, top), words = at, [sheet.theme.width(name, Type.STRONG) for name in tabs]
    widths = [width + min(32, (room - sum(words) - 2 * _RIM) / len(tabs)) for width in words]
    sheet.box((left, top, sum(widths) + 2 * _RIM, HEIGHT), "well", radius=9)
    for (name, act), width in zip(tabs.items(), widths, strict=True):
        box = (left + _RIM, top + _RIM, width, HEIGHT - 2 * _RIM)
        if name == chosen:
            sheet.box(box, "accent")
        colour = "on_accent" if name == chosen else "quiet"
        sheet.text(name, (box[0] + width / 2, top + HEIGHT / 2), Type.STRONG, colour, 0.5)
        sheet.spot(box, name, act)
        left += width
