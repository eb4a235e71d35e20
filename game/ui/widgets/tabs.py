"""A row of tabs, of which one is chosen."""

from collections.abc import Mapping

from game.ui.widgets.sheet import Act, Point, Sheet
from game.ui.widgets.theme import Type

HEIGHT = 32
_RIM = 3


def paint_tabs(sheet: Sheet, at: Point, tabs: Mapping[str, Act], chosen: str) -> None:
    (left, top), widths = at, [sheet.theme.width(name, Type.STRONG) + 32 for name in tabs]
    sheet.box((left, top, sum(widths) + 2 * _RIM, HEIGHT), "well", radius=9)
    for (name, act), width in zip(tabs.items(), widths, strict=True):
        box = (left + _RIM, top + _RIM, width, HEIGHT - 2 * _RIM)
        if name == chosen:
            sheet.box(box, "accent")
        colour = "on_accent" if name == chosen else "quiet"
        sheet.text(name, (box[0] + width / 2, top + HEIGHT / 2), Type.STRONG, colour, 0.5)
        sheet.spot(box, name, act)
        left += width
