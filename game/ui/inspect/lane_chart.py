"""The part of a card that shows how a trunk's twelve lanes are used."""

from game.catalog.kind import FLOORS, LANES
from game.sim.query.diagnosis.findings import LaneUse
from game.ui.widgets.sheet import PAD, Sheet
from game.ui.widgets.theme import Type
from game.world.blocks import PORT_WIDTH

_ROW, _GAP = 9, 4
LANES_HEIGHT = 24 + FLOORS * _ROW
_EVEN = 0.8
"""Lanes are used evenly while the emptiest holds this share of what the fullest does."""


def lane_words(lanes: tuple[LaneUse, ...]) -> str:
    fills = [lane.fill for lane in lanes if lane.fill]
    if backed_up := sum(lane.is_backed_up for lane in lanes):
        return f"{backed_up} of {len(fills)} backed up"
    if not fills:
        return "none in use"
    count = f"all {LANES}" if len(fills) == LANES else f"{len(fills)} of {LANES}"
    if len(fills) == 1:
        return f"{count} in use"
    return f"{count}, {'evenly' if min(fills) >= _EVEN * max(fills) else 'unevenly'}"


def paint_lanes(sheet: Sheet, lanes: tuple[LaneUse, ...], top: float) -> float:
    """The bars lie as the lanes do when seen from behind, with the ground floor lowest."""
    sheet.text("Lanes", (PAD, top + 10), Type.SMALL, "quiet")
    sheet.text(lane_words(lanes), (sheet.width - PAD, top + 10), Type.SMALL, align=1)
    width = (sheet.width - 2 * PAD + _GAP) / PORT_WIDTH - _GAP
    for number, (fill, is_backed_up) in enumerate(lanes):
        floor, place = divmod(number, PORT_WIDTH)
        at = PAD + place * (width + _GAP), top + 22 + (FLOORS - 1 - floor) * _ROW
        sheet.box((*at, width, 6), "well", radius=3)
        if fill:
            colour = "caution" if is_backed_up else "accent"
            sheet.box((*at, max(width * fill, 6), 6), colour, radius=3)
    return top + LANES_HEIGHT
