"""Finds the way of one belt or pipe by A*, with the lifts and throws that are unlocked."""

from collections.abc import Collection, Iterator, Sequence
from heapq import heappop, heappush
from itertools import product
from typing import NamedTuple

import numpy as np

from game.autoplay.belts.parts import Gate
from game.autoplay.belts.yard import MAP, PLAZA, NoRoomError, Yard, index, window
from game.catalog.kind import FLOORS, STEPS, Behaviour, Carries, Role
from game.catalog.kinds import OWN_PACK
from game.catalog.tables import THROWS
from game.planning.ground import tiles_of
from game.world.layout import Building, Layout

_TILE, _TURN, _LIFT, _THROW = 10, 14, 45, 30
_ALONE, _RAISED, _ON_FIELD, _IN_PLAZA = 3, 2, 14, 10
"""A tile costs so much more. Belts that keep beside others leave room for machines."""
_ESTIMATE = 16
"""For each tile still to go. It is above the least cost, which trades a few tiles for speed."""
_MOST_STATES = 60_000
_THROWERS = {Carries.SHAPES: ("launcher", "catcher"), Carries.PAINT: ("pipe-entrance", "pipe-exit")}
_FLOOR = MAP.width * MAP.height
_STRIDES = tuple(dx + dy * MAP.width for dx, dy in STEPS)

_State = tuple[int, int]
"""The cell that a route enters next, and its heading."""


class _Move(NamedTuple):
    kind: str
    rotation: int
    raised: int
    """How far the building's origin is above the cell."""
    heading: int
    climb: int
    cost: int
    throw: int = 0


def route(
    yard: Yard, locked: Collection[str], start: Gate, ends: Sequence[Gate]
) -> tuple[Layout, Gate]:
    """The buildings that lead from an outlet to the best of some inlets, and that inlet."""
    costs, moves = _costs(yard), _moves(start.carries, locked)
    goals = {(_cell(end.x, end.y, end.floor), end.side ^ 2): end for end in ends}
    estimates = _estimates(ends)
    first = _cell(*start.ahead(1), start.floor), start.side
    came: dict[_State, tuple[_State, _Move] | None] = {}
    waiting: list[tuple[int, int, _State, tuple[_State, _Move] | None]] = [(0, 0, first, None)]
    best = {first: 0}
    while goals and waiting and len(came) < _MOST_STATES:
        _, owed, state, before = heappop(waiting)
        if state in came:
            continue
        came[state] = before
        if state in goals:
            return _buildings(state, came, start.carries), goals[state]
        cell, heading = state
        for move in moves[heading] if costs[cell] else ():
            last = cell + move.climb * _FLOOR + move.throw * _STRIDES[heading]
            if not (0 <= last < len(costs) and costs[last]):
                continue
            after = last + _STRIDES[move.heading], move.heading
            spent = costs[cell] + move.cost - owed
            if not (costs[after[0]] or after in goals) or best.get(after, spent + 1) <= spent:
                continue
            if move.throw and (
                costs[last - _STRIDES[heading]]
                or any(yard.has_rival(*_tile(each), heading) for each in (cell, last))
            ):
                continue
            best[after] = spent
            heappush(waiting, (spent + estimates[after[0]], -spent, after, (state, move)))
    raise NoRoomError(f"no way leads on from {start.x},{start.y}")


def _cell(x: int, y: int, floor: int) -> int:
    floor, row, column = index(x, y, floor)
    return floor * _FLOOR + row * MAP.width + column


def _tile(cell: int) -> tuple[int, int, int]:
    floor, rest = divmod(cell, _FLOOR)
    return rest % MAP.width + MAP.left, rest // MAP.width + MAP.top, floor


def _costs(yard: Yard) -> list[int]:
    """By cell, with 0 for one that is taken."""
    taken = yard.taken
    beside = np.any([np.roll(taken, step, (2, 1)) for step in STEPS], axis=0)
    costs = _TILE + _ALONE * ~beside
    costs[0] += _ON_FIELD * yard.on_field
    costs[1:] += _RAISED
    costs[:, *window(PLAZA)] += _IN_PLAZA
    flat: list[int] = (costs * ~taken).ravel().tolist()
    return flat


def _estimates(ends: Sequence[Gate]) -> list[int]:
    floors, ys, xs = np.ogrid[:FLOORS, MAP.top : MAP.bottom, MAP.left : MAP.right]
    least = np.full((FLOORS, MAP.height, MAP.width), np.iinfo(np.int64).max)
    for end in ends:
        x, y = end.ahead(1)
        flat = _ESTIMATE * (abs(xs - x) + abs(ys - y))
        np.minimum(least, flat + _LIFT * abs(floors - end.floor), out=least)
    estimates: list[int] = least.ravel().tolist()
    return estimates


def _moves(carries: Carries, locked: Collection[str]) -> list[list[_Move]]:
    """By the heading at which a route enters a cell."""
    found: list[dict[tuple[int, int, int], _Move]] = [{} for _ in STEPS]
    for heading, move in _pieces(carries, locked):
        found[heading].setdefault((move.heading, move.climb, 0), move)
    sender = _THROWERS[carries][0]
    for heading, throw in product(range(4), () if sender in locked else THROWS):
        move = _Move(sender, heading, 0, heading, 0, _THROW + throw * _ESTIMATE, throw)
        found[heading][heading, 0, throw] = move
    return [list(moves.values()) for moves in found]


def _pieces(carries: Carries, locked: Collection[str]) -> Iterator[tuple[int, _Move]]:
    """Every way through a plain piece that climbs a floor at most, and does not turn back."""
    for kind in OWN_PACK.kinds:
        ends = kind.connectors
        is_plain = kind.behaviour in (Behaviour.BELT, Behaviour.PIPE) and len(ends) == 2
        if not is_plain or kind.name in locked or any(end.carries != carries for end in ends):
            continue
        for (inlet, outlet), rotation in product((ends, ends[::-1]), range(4)):
            entering, leaving = (inlet.side + rotation + 2) % 4, (outlet.side + rotation) % 4
            climb = outlet.tile[2] - inlet.tile[2]
            if inlet.role != Role.OUT and abs(climb) < 2 and inlet.side != outlet.side:
                cost = _LIFT * abs(climb) + _TURN * (entering != leaving)
                yield entering, _Move(kind.name, rotation, -inlet.tile[2], leaving, climb, cost)


def _buildings(
    state: _State, came: dict[_State, tuple[_State, _Move] | None], carries: Carries
) -> Layout:
    buildings = []
    while before := came[state]:
        state, move = before
        x, y, floor = _tile(state[0])
        buildings.append(Building(move.kind, x, y, floor + move.raised, move.rotation))
        if move.throw:
            landing = _tile(state[0] + move.throw * _STRIDES[move.heading])
            buildings.append(Building(_THROWERS[carries][1], *landing, move.rotation))
    tiles = [tile for building in buildings for tile in tiles_of(building)]
    if len(set(tiles)) < len(tiles):
        raise NoRoomError(f"the way from {buildings[-1].x},{buildings[-1].y} runs into itself")
    return Layout.of(buildings)
