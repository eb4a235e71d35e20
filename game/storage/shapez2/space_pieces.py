"""The twelve lanes of each piece of space belt or space pipe, in ordinary buildings.

A piece fills one platform step. A lane keeps its floor and its place counted from the left, as
seen in the direction of travel, through turns, splitters and mergers alike.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from game.catalog.kind import EAST, FLOORS, NORTH, SOUTH, STEPS, WEST, Carries, Role
from game.catalog.kinds import KINDS, NUMBER
from game.world.diagrams import ARROWS
from game.world.layout import Building, Layout

PLATFORM_TILES = 20
LANES = range(8, 12)
PORT_DEPTH = 2
"""How many tiles lie between a platform's port and the edge of its step."""

_FAR = PLATFORM_TILES - 1
_INSET = PORT_DEPTH + 1

# One floor of what lies between the ports, with the lanes coming in from the west. An arrow
# throws its lane to the next like it, over the lanes between. No other catcher facing the same
# way is within a launcher's reach, whichever way the piece runs.
_FORWARD = """
    ..............
    ..............
    ..............
    ..............
    ..............
    ──────────────
    ──────────────
    ──────────────
    ──────────────
"""
_LEFT = """
    .....││││.....
    .....││││.....
    .....││││.....
    .....││││.....
    .....││││.....
    ─────┘│││.....
    ──────┘││.....
    ───────┘│.....
    ────────┘.....
"""
_LEFT_AND_FORWARD = """
    .....││^│.....
    .....││.│.....
    .....││.^.....
    .....│└──┐....
    .....│...│....
    ─────┴>^.│.>──
    ───>..┌┘>┴────
    ──────┴>^...>─
    ────────┴─────
"""
_LEFT_AND_RIGHT = """
    .....^^││.....
    ...┌───┘│.....
    ...│┌───┘.....
    ...│^^........
    ...│.├──┐.....
    >..│>┘^.│.....
    >..│.>┴┐│.....
    ───┴──┐││.....
    ┐...^.│││.....
    └───┴┐│││.....
    .....││││.....
    .....││││.....
    .....││││.....
    .....││││.....
"""
_ALL_THREE = """
    .....^│││.....
    ....┌─┘││.....
    ....│.┌┘^.....
    ....│^^.......
    ....│└──┐.....
    ──>.│..>┼─────
    ────┼>^.v.>───
    >...│>┼>^...>─
    ──>.│.v>┼─────
    ....│┌──┘.....
    ....│v........
    ....│...v.....
    ....└──┐│.....
    .....vv││.....
"""
_LINES = ("─┌└├┬┴┼", "│┌┐├┤┬┼", "─┐┘┤┬┴┼", "│└┘├┤┴┼")
"""[side]: the characters that reach it."""

_MADE_OF = {
    Carries.SHAPES: (
        *("launcher", "catcher", "belt", "corner", "corner-mirrored"),
        *("splitter", "splitter-mirrored", "splitter-t", "splitter-3"),
        *("merger", "merger-mirrored", "merger-t", "merger-3"),
    ),
    Carries.PAINT: ("pipe-entrance", "pipe-exit", "pipe", "pipe-corner", "pipe-t", "pipe-cross"),
}
"""Each begins with its sender and its receiver."""

Sides = frozenset[int]


class Stretch(NamedTuple):
    """One tile of a lane. A sender has no outlets, and a receiver no inlets."""

    x: int
    y: int
    inlets: Sides
    outlets: Sides

    def turned(self, quarters: int) -> "Stretch":
        x, y = self.x, self.y
        for _ in range(quarters % 4):
            x, y = _FAR - y, x
        return Stretch(x, y, _turned(self.inlets, quarters), _turned(self.outlets, quarters))

    def mirrored(self) -> "Stretch":
        inlets, outlets = (frozenset(-side % 4 for side in sides) for sides in self[2:])
        return Stretch(self.x, _FAR - self.y, inlets, outlets)

    def reversed(self) -> "Stretch":
        return Stretch(self.x, self.y, self.outlets, self.inlets)


class Arm(NamedTuple):
    """The four lanes a floor that cross one side of a piece."""

    carries: Carries
    side: int
    leads_out: bool

    def opposite(self) -> "Arm":
        return Arm(self.carries, self.side ^ 2, not self.leads_out)


class Piece(NamedTuple):
    middle: Layout
    arms: tuple[Arm, ...]


class _Plan(NamedTuple):
    drawing: str
    outlets: tuple[int, ...]
    mirrored: bool = False
    merges: bool = False
    """A merger is a splitter run backwards and turned half round."""


_FORKS = {
    "LeftFwd": _Plan(_LEFT_AND_FORWARD, (EAST, NORTH)),
    "RightFwd": _Plan(_LEFT_AND_FORWARD, (EAST, SOUTH), mirrored=True),
    "Y": _Plan(_LEFT_AND_RIGHT, (NORTH, SOUTH)),
    "Triple": _Plan(_ALL_THREE, (NORTH, EAST, SOUTH)),
}
_PLANS = {
    "Forward": _Plan(_FORWARD, (EAST,)),
    "LeftTurn": _Plan(_LEFT, (NORTH,)),
    "RightTurn": _Plan(_LEFT, (SOUTH,), mirrored=True),
    **{f"{name}Splitter": plan for name, plan in _FORKS.items()},
    **{f"{name}Merger": plan._replace(merges=True) for name, plan in _FORKS.items()},
}
SPACE_IDS = {
    f"{stem}_{name}": (carries, plan)
    for stem, carries in (("SpaceBelt", Carries.SHAPES), ("SpacePipe", Carries.PAINT))
    for name, plan in _PLANS.items()
}


@cache
def piece(space_id: str, rotation: int) -> Piece:
    carries, plan = SPACE_IDS[space_id]
    stretches = [s for y in LANES for s in _follow(plan.drawing.split(), 0, y - _INSET, EAST)]
    arms = [Arm(carries, WEST, False), *(Arm(carries, side, True) for side in plan.outlets)]
    if plan.mirrored:
        stretches = [stretch.mirrored() for stretch in stretches]
    if plan.merges:
        stretches = [stretch.reversed().turned(2) for stretch in stretches]
        arms = [arm.opposite() for arm in arms]
    return Piece(
        _built(carries, [stretch.turned(rotation) for stretch in stretches]),
        tuple(arm._replace(side=(arm.side + rotation) % 4) for arm in arms),
    )


@cache
def ports(arm: Arm) -> Layout:
    """The arm as senders or receivers, which stand where a platform has its own."""
    return _arm(arm, [Stretch(PORT_DEPTH, y, Sides(), Sides([EAST])) for y in LANES])


@cache
def run_through(arm: Arm) -> Layout:
    """The arm as lanes that go right up to the edge, to meet those of the next piece."""
    straight = Sides([WEST]), Sides([EAST])
    return _arm(arm, [Stretch(x, y, *straight) for x in range(_INSET) for y in LANES])


def _arm(arm: Arm, coming_from_west: list[Stretch]) -> Layout:
    stretches = [stretch.turned(arm.side - WEST) for stretch in coming_from_west]
    return _built(arm.carries, [s.reversed() for s in stretches] if arm.leads_out else stretches)


def _follow(drawing: list[str], x: int, y: int, heading: int) -> Iterator[Stretch]:
    """The rest of a lane, branches included, from the character that it is heading into."""
    if not (0 <= y < len(drawing) and 0 <= x < len(drawing[y])):
        return
    inlets, (dx, dy) = Sides([heading ^ 2]), STEPS[heading]
    if drawing[y][x] == ARROWS[heading]:
        yield Stretch(x + _INSET, y + _INSET, inlets, Sides())
        x, y = x + dx, y + dy
        while drawing[y][x] != ARROWS[heading]:
            x, y = x + dx, y + dy
        inlets, outlets = Sides(), Sides([heading])
    else:
        outlets = Sides(side for side in range(4) if drawing[y][x] in _LINES[side]) - inlets
    yield Stretch(x + _INSET, y + _INSET, inlets, outlets)
    for side in sorted(outlets):
        yield from _follow(drawing, x + STEPS[side][0], y + STEPS[side][1], side)


def _built(carries: Carries, stretches: list[Stretch]) -> Layout:
    return Layout.of(
        Building(name, x, y, floor, rotation)
        for x, y, inlets, outlets in stretches
        for name, rotation in [_fitting(carries, inlets, outlets)]
        for floor in range(FLOORS)
    )


@cache
def _fitting(carries: Carries, inlets: Sides, outlets: Sides) -> tuple[str, int]:
    """The kind and rotation with exactly these connectors."""
    wanted = dict.fromkeys(inlets, Role.IN) | dict.fromkeys(outlets, Role.OUT)
    return next(
        (name, rotation)
        for name in _MADE_OF[carries]
        for rotation in range(4)
        for roles in [{(c.side + rotation) % 4: c.role for c in KINDS[NUMBER[name]].connectors}]
        if roles.keys() == wanted.keys() and all(roles[s] in (wanted[s], Role.BOTH) for s in roles)
    )


def counterpart(arm: Arm) -> int:
    """The number of the kind that the arm's ports pair with."""
    return NUMBER[_MADE_OF[arm.carries][arm.leads_out]]


def _turned(sides: Sides, quarters: int) -> Sides:
    return Sides((side + quarters) % 4 for side in sides)
