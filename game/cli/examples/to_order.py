"""The example that reads the goal from a wire, and builds any single layer of uncoloured parts.

Five belts run north: gaps, circles, stars, diamonds and squares. Each quarter of the goal has a
row of filters that taps one of them, and three swappers join the four rows. A gap is a shape like
any other, with nothing in the half that is kept, so no swapper ever waits for a part that is not
coming.
"""

from typing import Any

from game.catalog.kind import EAST, NORTH, SOUTH, WEST
from game.cli.examples.parts import bank, label, mine
from game.world.diagrams import diagram
from game.world.layout import Layout
from game.world.site import Site

FIRST_GOAL = "CuRuSuWu"

_QUARTERS = {"North-east": -30, "South-east": -24, "South-west": -18, "North-west": -12}
"""Each quarter of the goal has its wire in this row."""
_SUPPLIES = range(-14, 0, 3)
_LEGEND: dict[str, Any] = {
    **dict.fromkeys("─│", "wire"),
    **dict.fromkeys("┘└┌┐", "wire-corner"),
    **dict.fromkeys("├┬┤┴", "wire-t"),
    "A": "analyzer",
    "D": "display",
    "F": "filter",
    "G": ("constant", "--CuCu--"),
    "I": "if",
    "K": "virtual-stacker",
    "N": "not",
    "R": "virtual-rotator-cw",
}
# The analyzer's quarter is turned and stacked into a whole shape. With no colour, it is a gap.
_READING = """
    .  .  .  .  .  .  .  .  .  .  Gv .  .  .  .
    .  .  ┌< ─> ─> ─> N> ─> ─> ─> iv .  .  .  .
    .  .  │v .  .  .  .  .  .  .  │v .  .  .  .
    ├> ─> A> ┬v ─> k> ─> k> ─> k> ┴^ ─> ─> ─> ─>
    .  .  .  └v R> ┴^ R> ┴^ R> ┘> .  .  .  .  .
"""
# With nothing at its side, a filter holds its belt back until the wire asks for that shape.
_TAP = """
    .  F^ ┐^
    .  .  │v
    .  .  │v
    ─> ─> ┴^
"""
_PURGE = """
    .  T^ .
    .  F> .
    .  │v .
    .  │v .
    .  │v .
    ─> ┴^ D>
"""


def wired_to_order() -> Layout:
    site = Site()
    _supply(site)
    for name, row in _QUARTERS.items():
        _quarter(site, row)
        label(site, f"{name} quarter", -24, row - 3)
    _goal_wire(site)
    _join(site)
    for words, x, y in (
        ("The goal, on a wire", -24, -35),
        ("Filters tap one belt", -8, -36),
        ("Left-overs go here", 5, -35),
        ("Swappers assemble", 11, -31),
        ("Only the goal passes", 7, -12),
        ("Click: set the goal", 14, -17),
        ("These stand for gaps", -18, -5),
    ):
        label(site, words, x, y)
    return site.layout()


def _supply(site: Site) -> None:
    gaps, circles, stars, squares, diamonds = ((x, -9) for x in _SUPPLIES)
    site.belt(mine(site, (-18, 1), NORTH, WEST), (-28, -1), (-28, -3), (-27, -3))
    bank(site, "half-destroyer", (-27, -26, -25), -3, -7)
    site.belt((-25, -7), (-23, -7))
    bank(site, "rotator-cw", (-23, -22), -7, -3)
    site.belt((-22, -3), (gaps[0], -3), gaps)
    site.belt(mine(site, (-15, 3), EAST, NORTH), (-13, -1), (circles[0], -1), circles)
    site.belt(mine(site, (-1, 43), NORTH, WEST), (stars[0], 41), stars)
    site.belt(mine(site, (13, 2), WEST, NORTH), (11, -7), (squares[0], -7), squares)
    site.belt(mine(site, (39, -5), WEST, NORTH), (diamonds[0], -8), diamonds)


def _quarter(site: Site, row: int) -> None:
    site.add(diagram(_READING, **_LEGEND), (-29, row - 3))
    site.add(diagram(_PURGE, **_LEGEND), (1, row - 5))
    for x in _SUPPLIES:
        site.add(diagram(_TAP, **_LEGEND), (x, row - 3))
        site.put("launcher", (x, row + 3), NORTH)
        site.put("catcher", (x, row - 1), NORTH)
        site.belt((x, row - 1), (x, row - 2), (x + 1, row - 2), (x + 1, row - 3), (x + 1, row - 4))
        if row > min(_QUARTERS.values()):
            site.belt((x, row - 2), (x, row - 3))
    site.belt(*((x + 1, row - 4) for x in _SUPPLIES), (2, row - 4))


def _goal_wire(site: Site) -> None:
    """The goal's wire runs south. Each rotator on it turns the next quarter to the north-east."""
    top, *_, bottom = _QUARTERS.values()
    site.put("goal-receiver", (-29, top - 6), SOUTH)
    for y in range(top - 4, bottom):
        if y > top and (y - top) % 6 == 3:
            site.put("virtual-rotator-ccw", (-29, y), SOUTH)
        elif y not in _QUARTERS.values():
            site.put("wire", (-29, y), SOUTH)
    site.put("display", (-29, bottom + 1), SOUTH)


def _join(site: Site) -> None:
    """Each of two swappers makes a north half, which a rotator turns to the east or the west."""
    for y, rotator, lane in ((-31, "rotator-cw", -26), (-19, "rotator-ccw", -25)):
        site.put("swapper", (5, y))
        site.belt((2, y - 3), (4, y - 3), (4, y - 1), (5, y - 1))
        site.belt((2, y + 3), (4, y + 3), (4, y), (5, y))
        site.put("trash", (6, y - 1))
        site.put(rotator, (7, y))
        site.belt((5, y), (7, y), (8, y), (8, lane), (9, lane))
    site.put("swapper", (9, -25))
    site.put("trash", (10, -25))
    site.put("filter-mirrored", (11, -14), SOUTH)
    site.put("trash", (10, -14))
    site.put("wire", (12, -14), EAST)
    site.put("goal-receiver", (14, -14), WEST)
    site.belt((9, -26), (11, -26), (11, -14), (11, -10), (2, -10), (2, -3))
