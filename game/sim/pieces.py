"""Links pieces of lane where connectors meet and where launchers reach their catchers."""

from typing import NamedTuple

from game.catalog.kind import STEPS, Behaviour
from game.catalog.tables import PORTS, THROWS, TRAITS
from game.kernels import Ints, Record, Records, inner, kernel
from game.world.grid import Chunks, number_at
from game.world.table import append, take

CHANGED, TRACED, LOADED = 1, 2, 4
"""A piece's flags during an edit: listed as changed, found in a chain, about to get cargo."""


class Site(NamedTuple):
    chunks: Chunks
    buildings: Records
    pieces: Records
    changed: Ints
    """Receives each piece whose links change, once."""


@kernel
def unfit(site: Site, removed: Ints) -> None:
    for number in removed:
        building = site.buildings[number]
        for piece in range(building.piece, building.piece + TRAITS[building.kind].pieces):
            _unlink(site, piece)
            _unlink(site, site.pieces[piece].previous)
            _note(site, piece)
            site.pieces[piece].building = 0


@kernel
def fit(site: Site, book: Ints, added: Ints) -> None:
    for number in added:
        building = site.buildings[number]
        count = TRAITS[building.kind].pieces
        if count:
            building.piece = take(site.pieces, book, count)
        for piece in range(building.piece, building.piece + count):
            site.pieces[piece].building = number
            _note(site, piece)
    for number in added:
        building = site.buildings[number]
        for port in range(TRAITS[building.kind].ports):
            _connect(site, building, port)


@kernel
def pair(site: Site, moved: Ints) -> None:
    """Pair anew around launchers and catchers that came or went, given rearmost first.

    A launcher's choice depends only on those behind it, so a sweep can stop once it is past
    the last launcher that competes with one that changed.
    """
    rivalry = THROWS[0] - THROWS[-1]
    for number in moved:
        distance, until = -THROWS[0], rivalry
        while distance <= until:
            launcher = _in_line(site, site.buildings[number], distance, Behaviour.LAUNCHER.value)
            if launcher and _claim(site, launcher):
                until = max(until, distance + rivalry)
            distance += 1


@inner
def port_of(building: Record, port: int) -> tuple[int, int, int, int]:
    """A belt connector's tile and side."""
    at = PORTS[TRAITS[building.kind].first_port + port, building.rotation]
    return building.x + at.x, building.y + at.y, building.floor + at.z, at.side


@inner
def length_of(site: Site, piece: Record) -> int:
    """In half tiles. A launcher's piece includes its throw."""
    building = site.buildings[piece.building]
    traits = TRAITS[building.kind]
    if traits.behaviour == Behaviour.LAUNCHER and piece.next:
        return 2 * _distance(site, piece, site.pieces[piece.next])
    return 2 if traits.is_lane else 1


@inner
def _connect(site: Site, building: Record, port: int) -> None:
    x, y, floor, side = port_of(building, port)
    x, y = x + STEPS[side][0], y + STEPS[side][1]
    number = number_at(site.chunks, x, y, floor)
    if not number:
        return
    other = site.buildings[number]
    traits = TRAITS[other.kind]
    is_inlet = port < TRAITS[building.kind].inlets
    for facing in range(traits.inlets, traits.ports) if is_inlet else range(traits.inlets):
        if port_of(other, facing) == (x, y, floor, side ^ 2):
            own, theirs = _piece_of(building, port), _piece_of(other, facing)
            _link(site, theirs if is_inlet else own, own if is_inlet else theirs)


@inner
def _piece_of(building: Record, port: int) -> int:
    return int(building.piece + (0 if TRAITS[building.kind].is_lane else port))


@inner
def _in_line(site: Site, origin: Record, distance: int, behaviour: int) -> int:
    """The piece of a building that stands ahead of `origin` and faces the same way, or 0."""
    dx, dy = STEPS[origin.rotation]
    number = number_at(
        site.chunks, origin.x + dx * distance, origin.y + dy * distance, origin.floor
    )
    other = site.buildings[number]
    if number and other.rotation == origin.rotation and TRAITS[other.kind].behaviour == behaviour:
        return int(other.piece)
    return 0


@inner
def _claim(site: Site, launcher: int) -> bool:
    """Give a launcher the furthest catcher that none behind it has. True if that is a change."""
    piece, chosen = site.pieces[launcher], 0
    for distance in THROWS:
        catcher = _in_line(site, site.buildings[piece.building], distance, Behaviour.CATCHER.value)
        if catcher and not chosen:
            rival = site.pieces[catcher].previous
            if not rival or _distance(site, site.pieces[rival], site.pieces[catcher]) <= distance:
                chosen = catcher
    if chosen == piece.next:
        return False
    _unlink(site, launcher)
    if chosen:
        _unlink(site, site.pieces[chosen].previous)
        _link(site, launcher, chosen)
    return True


@inner
def _distance(site: Site, first: Record, second: Record) -> int:
    one, other = site.buildings[first.building], site.buildings[second.building]
    return int(abs(one.x - other.x) + abs(one.y - other.y))


@inner
def _link(site: Site, upstream: int, downstream: int) -> None:
    site.pieces[upstream].next = downstream
    site.pieces[downstream].previous = upstream
    _note(site, upstream)
    _note(site, downstream)


@inner
def _unlink(site: Site, upstream: int) -> None:
    downstream = site.pieces[upstream].next
    if downstream:
        site.pieces[upstream].next = site.pieces[downstream].previous = 0
        _note(site, upstream)
        _note(site, downstream)


@inner
def _note(site: Site, piece: int) -> None:
    if not site.pieces[piece].flags & CHANGED:
        site.pieces[piece].flags |= CHANGED
        append(site.changed, piece)
