"""Pairs launchers with catchers, and underground entrances with exits.

A sender takes the furthest receiver in reach that faces its way, and the rearmost chooses first.
"""

from typing import NamedTuple

import numpy as np

from game.catalog.kind import STEPS
from game.catalog.tables import THROWS, TRAITS, traits_of
from game.kernels import Ints, Record, Records, inner, kernel
from game.world.grid import Chunks, number_at
from game.world.table import append, contents
from game.world.world import World

_RIVALRY = THROWS[0] - THROWS[-1]
"""Senders further apart than this cannot want the same receiver."""


class _Line(NamedTuple):
    chunks: Chunks
    buildings: Records
    changed: Ints


def pair(world: World, removed: Ints, added: Ints, changed: Ints) -> Ints:
    """Pair anew after an edit. Returns the standing buildings whose partner may have changed.

    `changed` is an empty list with room for every building.
    """
    buildings = world.buildings.rows
    moved = np.concatenate((removed, added))
    moved = moved[TRAITS["pairing"][buildings["kind"][moved]] != 0]
    if not len(moved):
        return contents(changed)
    dx, dy = np.array(STEPS)[buildings["rotation"][moved]].T
    rearmost_first = np.argsort(buildings["x"][moved] * dx + buildings["y"][moved] * dy)
    _sweep(_Line(world.grid.chunks, buildings, changed), removed, moved[rearmost_first])
    buildings["next"][contents(changed)] = 0
    return np.setdiff1d(contents(changed), removed)


@inner
def distance(one: Record, other: Record) -> int:
    return int(abs(one.x - other.x) + abs(one.y - other.y))


@kernel
def _sweep(line: _Line, removed: Ints, moved: Ints) -> None:
    """A sender's choice depends only on those behind it, so a sweep along the line can stop
    once it is past the last rival of one that changed."""
    for number in removed:
        _part(line, number)
    for number in moved:
        origin = line.buildings[number]
        ahead, until = -THROWS[0], _RIVALRY
        while ahead <= until:
            sender = _facing(line, origin, ahead, abs(traits_of(origin.kind).pairing))
            if sender and _claim(line, sender):
                until = max(until, ahead + _RIVALRY)
            ahead += 1


@inner
def _facing(line: _Line, origin: Record, ahead: int, pairing: int) -> int:
    """The building of that pairing which stands so far ahead and faces the same way, or 0."""
    dx, dy = STEPS[origin.rotation]
    number = number_at(line.chunks, origin.x + dx * ahead, origin.y + dy * ahead, origin.floor)
    other = line.buildings[number]
    if number and other.rotation == origin.rotation and traits_of(other.kind).pairing == pairing:
        return number
    return 0


@inner
def _claim(line: _Line, number: int) -> bool:
    """Give a sender the furthest receiver that none behind it has. True if that is a change."""
    sender, chosen = line.buildings[number], 0
    for throw in THROWS:
        receiver = _facing(line, sender, throw, -traits_of(sender.kind).pairing)
        if receiver and not chosen:
            rival = line.buildings[receiver].partner
            if not rival or distance(line.buildings[rival], line.buildings[receiver]) <= throw:
                chosen = receiver
    if chosen == sender.partner:
        return False
    _part(line, number)
    if chosen:
        _part(line, chosen)
        sender.partner, line.buildings[chosen].partner = chosen, number
        _note(line, number)
        _note(line, chosen)
    return True


@inner
def _part(line: _Line, number: int) -> None:
    partner = line.buildings[number].partner
    if partner:
        line.buildings[number].partner = line.buildings[partner].partner = 0
        _note(line, number)
        _note(line, partner)


@inner
def _note(line: _Line, number: int) -> None:
    """A standing building's `next` is free to mark it as listed."""
    if not line.buildings[number].next:
        line.buildings[number].next = 1
        append(line.changed, number)
