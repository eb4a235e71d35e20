"""Finds a way for a trunk, a main or a railway from block to block, by A*."""

from collections.abc import Container, Iterable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from game.autoplay.districts.land import MINE_LEVEL, Cell, Land, Mouth, Works, ahead, blocks_of
from game.autoplay.player import StuckError
from game.catalog.kind import STEPS, Carries
from game.world.area import Area
from game.world.blocks import LEVELS, Block, in_block
from game.world.layout import Building, Layout
from game.world.trunk_pieces import Arm, piece_in

_Pose = tuple[int, int, int, int]
"""A block that is being entered, on a level and with a heading."""

_STEP = {MINE_LEVEL: 10, 0: 10, 1: 11, 2: 12}
_TURN, _LIFT, _OVER_SEAM = 7, 10, 6
_ASTRAY = 15
"""On the ground, trunks keep to their district and rails keep out, so neither blocks the other."""
_HASTE = 15
"""The estimate for a block. It is above the true cost, which gives up a little length for speed."""
_CROWDING, _CROWD_REACH = 12, 2
_MOST_STEPS = 60_000
_LOOP = 5
"""A way that comes back to a block does so within this many pieces."""
_SHAFTS = {Carries.TRUNK: "trunk-shaft", Carries.MAIN: "main-shaft"}


class NoWayError(StuckError):
    """Other trunks have shut a mouth in."""


class Start(NamedTuple):
    """A block in which a way may begin."""

    x: int
    y: int
    level: int
    heading: int
    cost: int = 0
    behind: tuple[Cell, ...] = ()
    """The cells that are still free, but will be built on if the way begins here."""

    @classmethod
    def at(cls, mouth: Mouth) -> "Start":
        return cls(mouth.x, mouth.y, 0, mouth.heading)


class Hop(NamedTuple):
    """One block of a way."""

    block: Block
    inlet: Arm
    outlet: Arm

    @property
    def cells(self) -> list[Cell]:
        low, high = sorted((self.inlet.level, self.outlet.level))
        return [(*self.block, level) for level in range(low, high + 1)]


class Terms(NamedTuple):
    """What a way has to mind besides the land."""

    district: Area = Area(0, 0, 0, 0)
    seams: Container[Block] = ()
    is_rail: bool = False


def route(land: Land, starts: Sequence[Start], end: Mouth, terms: Terms) -> tuple[Start, list[Hop]]:
    """The best of the starts, and the way from it. A lone start may be a mouth that is held."""
    held = land.held - {end.block, *([starts[0][:2]] if len(starts) == 1 else [])}
    tx, ty = ahead(end.block, end.heading)
    goal, taken = (tx, ty, 0, end.heading), land.taken
    queue: list[tuple[int, int, _Pose, _Pose, int]] = [
        (s.cost + _HASTE * (abs(s.x - tx) + abs(s.y - ty)), -s.cost, s[:4], s[:4], number)
        for number, s in enumerate(starts)
    ]
    heapify(queue)
    came: dict[_Pose, _Pose | None] = {}
    while queue and len(came) < _MOST_STEPS:
        _, saved, pose, before, number = heappop(queue)
        if pose in came:
            continue
        came[pose] = before if before != pose else None
        if pose == goal:
            return starts[number], _hops(came, goal)
        x, y, level, heading = pose
        own = _own_cells(came, pose) | set(starts[number].behind)
        free = [
            z
            for z in _STEP
            if (x, y, z) not in taken and (x, y, z) not in own and (z < 0 or (x, y) not in held)
        ]
        for to, side in _exits(level, heading, free, terms.is_rail):
            after = x + STEPS[side][0], y + STEPS[side][1], to, side
            if after not in came and (after[:3] not in taken or after == goal):
                cost = _cost(land, terms, pose, to, side) - saved
                left = _HASTE * (abs(after[0] - tx) + abs(after[1] - ty))
                heappush(queue, (cost + left, -cost, after, pose, number))
    # A search that runs dry was shut in at its start, and one that roams at its end.
    shut_in = end.block if queue else starts[0][:2]
    land.crowded.update(blocks_of(Area.of_tile(*shut_in).grown(_CROWD_REACH)))
    raise NoWayError(f"there is no way to the block {tx},{ty}")


def _exits(level: int, heading: int, free: list[int], is_rail: bool) -> Iterator[tuple[int, int]]:
    """The level and the side by which each piece that fits in a block would leave it."""
    if level not in free:
        return
    yield from ((level, side) for side in range(4) if side != heading ^ 2)
    if level == MINE_LEVEL:
        yield from [(0, heading)] * (0 in free)
    elif not is_rail:
        for to in LEVELS:
            if to != level and to in free and 1 in free:
                yield from ((to, side) for side in range(4))


def _cost(land: Land, terms: Terms, pose: _Pose, to: int, side: int) -> int:
    x, y, level, heading = pose
    cost = _STEP[to] + _TURN * (side != heading) + _LIFT * (to != level)
    if terms.is_rail:
        return cost + 2 * _TURN * (side != heading) + 4 * _ASTRAY * land.is_in_district((x, y))
    cost += _CROWDING * land.crowded.get((x, y), 0)
    if level == MINE_LEVEL:
        cost += _OVER_SEAM * ((x, y) in terms.seams)
    if level == 0 or to == 0:
        left, top, right, bottom = terms.district
        cost += _ASTRAY * (not (left <= x < right and top <= y < bottom))
    return cost


def _own_cells(came: dict[_Pose, _Pose | None], pose: _Pose) -> set[Cell]:
    cells, after = set[Cell](), pose
    for _ in range(_LOOP):
        if not (before := came[after]):
            break
        if before[:2] == pose[:2]:
            cells.update(_hop(before, after).cells)
        after = before
    return cells


def _hops(came: dict[_Pose, _Pose | None], after: _Pose) -> list[Hop]:
    hops = []
    while before := came[after]:
        hops.append(_hop(before, after))
        after = before
    return hops[::-1]


def _hop(before: _Pose, after: _Pose) -> Hop:
    return Hop(before[:2], Arm(before[3] ^ 2, before[2]), Arm(after[3], after[2]))


class Network:
    """A trunk or a main from one source, with the branches that have been split from it."""

    def __init__(self, works: Works, carries: Carries) -> None:
        self._works, self._carries = works, carries
        self._outlets: dict[Hop, list[Arm]] = {}

    def lay(self, hops: Iterable[Hop]) -> None:
        for hop in hops:
            self._outlets[hop] = [hop.outlet]
            self._works.claim(hop.cells)
            if hop.outlet.level >= 0:
                self._works.land.held.discard(hop.block)

    def taps(self) -> dict[Start, Hop]:
        """Where a branch could begin, and the piece that would become its splitter."""
        return {
            Start(*ahead(hop.block, side), hop.inlet.level, side): hop
            for hop, outlets in self._outlets.items()
            if hop.inlet.level == hop.outlet.level and len(outlets) == 1
            for side in range(4)
            if side not in (hop.inlet.side, hop.outlet.side)
        }

    def split(self, start: Start) -> None:
        self._outlets[self.taps()[start]].append(Arm(start.heading, start.level))

    def finish(self) -> None:
        self._works.add(Layout.of(map(self._piece, self._outlets)))

    def _piece(self, hop: Hop) -> Building:
        if hop.inlet.level == MINE_LEVEL != hop.outlet.level:
            return in_block(_SHAFTS[self._carries], *hop.block, MINE_LEVEL, hop.outlet.side)
        piece = piece_in(hop.block, self._carries, [hop.inlet], self._outlets[hop])
        assert piece
        return piece


def link(works: Works, carries: Carries, start: Mouth, end: Mouth, terms: Terms) -> None:
    """Build a trunk or a main from one mouth to another."""
    network = Network(works, carries)
    network.lay(route(works.land, [Start.at(start)], end, terms)[1])
    network.finish()
