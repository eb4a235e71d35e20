"""Links pieces of lane where connectors meet and where launchers reach their catchers."""

from typing import NamedTuple

from game.catalog.kind import STEPS, Behaviour
from game.catalog.tables import THROWS, traits_of
from game.kernels import Ints, Record, Records, inner, kernel
from game.sim.edit.pairing import distance
from game.world.connectors import BELT, connector_beyond
from game.world.grid import Chunks, number_at
from game.world.table import append, take

CHANGED, TRACED, LOADED, EMPTIED = 1, 2, 4, 8
"""A piece's flags during an edit: listed as changed, found in a chain, to get or lose cargo."""


class Worksite(NamedTuple):
    chunks: Chunks
    buildings: Records
    pieces: Records
    changed: Ints
    """Receives each piece whose links change, once."""


@kernel
def unfit(site: Worksite, removed: Ints, emptied: Ints) -> None:
    for number in emptied:
        building = site.buildings[number]
        for piece in range(building.piece, building.piece + traits_of(building.kind).pieces):
            _note(site, piece)
            site.pieces[piece].flags |= EMPTIED
    for number in removed:
        building = site.buildings[number]
        for piece in range(building.piece, building.piece + traits_of(building.kind).pieces):
            _unlink(site, piece)
            _unlink(site, site.pieces[piece].previous)
            _note(site, piece)
            site.pieces[piece].building = 0


@kernel
def fit(site: Worksite, free_list: Ints, added: Ints) -> None:
    for number in added:
        building = site.buildings[number]
        count = traits_of(building.kind).pieces
        if count:
            building.piece = take(site.pieces, free_list, count)
        for piece in range(building.piece, building.piece + count):
            site.pieces[piece].building = number
            _note(site, piece)
    for number in added:
        building = site.buildings[number]
        for port in range(traits_of(building.kind).ports):
            _connect(site, building, port)


@kernel
def throw(site: Worksite, repaired: Ints) -> None:
    """Link launchers to the catchers that they are now paired with. One that has gained or lost a
    dock has changed too."""
    for number in repaired:
        if traits_of(site.buildings[number].kind).is_lane:
            _note(site, site.buildings[number].piece)
    for linking in (False, True):
        for number in repaired:
            building = site.buildings[number]
            if traits_of(building.kind).behaviour == Behaviour.LAUNCHER:
                if not linking:
                    _unlink(site, building.piece)
                elif building.partner:
                    _link(site, building.piece, site.buildings[building.partner].piece)


@inner
def length_of(site: Worksite, piece: Record) -> int:
    """In half tiles. A launcher's piece includes its throw."""
    building = site.buildings[piece.building]
    traits = traits_of(building.kind)
    if traits.behaviour == Behaviour.LAUNCHER:
        if piece.next:
            return 2 * distance(building, site.buildings[building.partner])
        return max(2 * throw_into_vortex(site, building), 2)
    return 2 if traits.is_lane else 1


@inner
def throw_into_vortex(site: Worksite, launcher: Record) -> int:
    """The tiles that a launcher with no catcher throws, or 0 if the vortex is out of its reach."""
    dx, dy = STEPS[launcher.rotation]
    for tiles in range(1, THROWS[0] + 1):
        x, y = launcher.x + dx * tiles, launcher.y + dy * tiles
        number = number_at(site.chunks, x, y, launcher.floor)
        if number and traits_of(site.buildings[number].kind).behaviour == Behaviour.DELIVERY:
            return min(tiles + 1, THROWS[0])
    return 0


@inner
def _connect(site: Worksite, building: Record, port: int) -> None:
    number, facing = connector_beyond(site.chunks, site.buildings, building, BELT, port)
    if number:
        own, theirs = _piece_of(building, port), _piece_of(site.buildings[number], facing)
        is_inlet = port < traits_of(building.kind).inlets
        _link(site, theirs if is_inlet else own, own if is_inlet else theirs)


@inner
def _piece_of(building: Record, port: int) -> int:
    return int(building.piece + (0 if traits_of(building.kind).is_lane else port))


@inner
def _link(site: Worksite, upstream: int, downstream: int) -> None:
    site.pieces[upstream].next = downstream
    site.pieces[downstream].previous = upstream
    _note(site, upstream)
    _note(site, downstream)


@inner
def _unlink(site: Worksite, upstream: int) -> None:
    downstream = site.pieces[upstream].next
    if downstream:
        site.pieces[upstream].next = site.pieces[downstream].previous = 0
        _note(site, upstream)
        _note(site, downstream)


@inner
def _note(site: Worksite, piece: int) -> None:
    if not site.pieces[piece].flags & CHANGED:
        site.pieces[piece].flags |= CHANGED
        append(site.changed, piece)
