"""Puts single pieces, intakes, stations for trunks and whole ports at their places in blocks."""

from collections.abc import Callable, Iterable

from game.catalog.kind import BLOCK, STEPS, Behaviour, Carries, Role
from game.planning.ground import Cell
from game.planning.proposal import Proposal
from game.planning.routing import Leg, line
from game.planning.toolset import kind_named
from game.planning.trunks.block_map import BlockMap
from game.planning.trunks.joining import INTAKE, join, prune, with_edge
from game.world.blocks import Block, beside, block_of, in_block, port
from game.world.commands import IS_REFUSED, Build, Replace
from game.world.edges import Outline, edges_of, levels_of
from game.world.layout import Building, Layout
from game.world.world import World

PORTS = {
    "port-out": "launcher",
    "port-in": "catcher",
    "paint-port-out": "pipe-entrance",
    "paint-port-in": "pipe-exit",
}
"""Each of these tools builds twelve of a kind, and is never built itself."""
_FITTING = {
    (Carries.TRUNK, Role.IN): "launcher",
    (Carries.TRUNK, Role.OUT): "catcher",
    (Carries.MAIN, Role.IN): "pipe-entrance",
    (Carries.MAIN, Role.OUT): "pipe-exit",
}
_PIECES = {Carries.TRUNK: "trunk", Carries.MAIN: "main"}
_FED = (INTAKE, "trunk-shaft", "main-shaft")
"""These turn their inlets to a trunk."""


def is_placed_by_block(kind: str) -> bool:
    return kind in PORTS or bool(kind_named(kind).arms)


def reversed_port(kind: str) -> str:
    names = list(PORTS)
    return names[names.index(kind) ^ 1]


def pieces_along(held: Building, leg: Leg, turns_to_match: bool, world: World) -> Build:
    """A piece takes the place of any other. An intake turns to a trunk, and bends a loose end."""
    blocks, row = BlockMap(world), row_of(leg)
    blocks.survey(row)
    pieces = [in_block(held.kind, *block, held.floor, held.rotation) for block in row]
    if held.kind in _FED and turns_to_match:
        pieces = [_facing_a_trunk(blocks, piece) for piece in pieces]
    return in_place_of_others(pieces, blocks, held.kind == INTAKE)


def in_place_of_others(pieces: list[Building], blocks: BlockMap, joins: bool = False) -> Proposal:
    def in_the_way(new: Building) -> list[Building]:
        standing = blocks.pieces(block_of(new.x, new.y))
        return [standing[z] for z in levels_of(new) if standing.get(z, new) != new]

    return _joined(pieces, in_the_way, blocks.world, joins)


def stations_along(
    held: Building,
    leg: Leg,
    turns_to_match: bool,
    world: World,
    giving_way: Callable[[Building], Iterable[Building]],
) -> Build:
    """With no trunk to face, a station stands at the edge that is nearest to the mouse.

    Only a trunk serves a station, so one that is put against a port steps back behind a piece.
    """
    blocks, rotation = BlockMap(world), held.rotation
    if turns_to_match:
        (edge,) = edges_of(held._replace(rotation=0))
        rotation = (_nearest_side(leg.start) - edge.arm.side) % 4
    stations = [in_block(held.kind, *block, 0, rotation) for block in row_of(leg)]
    if turns_to_match:
        stations = [_facing_a_trunk(blocks, station) for station in stations]
    between = []
    for place, new in enumerate(stations):
        (edge,) = edges_of(new)
        if blocks.is_linked(edge) and not blocks.beyond(edge):
            between.append(in_block(_PIECES[edge.carries], *edge.block, 0, new.rotation))
            behind = beside(edge.block, edge.arm.side ^ 2)
            stations[place] = new = in_block(new.kind, *behind, 0, new.rotation)
        old = world.building_at(*new[1:4])
        if old and old[1:4] == new[1:4] and kind_named(old.kind).arms:
            stations[place] = new._replace(setting=old.setting)
    return _joined([*stations, *between], giving_way, world)


def ports_along(tool: str, leg: Leg, world: World) -> Build:
    """A port takes the place of any other on its edge. One that faces another is of the sort that
    fits it, since no other would work."""
    blocks, side, ports = BlockMap(world), _nearest_side(leg.start), []
    for block in row_of(leg):
        met = (edge for edge in blocks.ports_facing(block) if edge.arm.side == side ^ 2)
        kind = next((_FITTING[edge.carries, edge.role] for edge in met), PORTS[tool])
        ports.append(port(kind, *block, side if _sends(kind) else side ^ 2))

    def in_the_way(new: Building) -> list[Building]:
        old = world.building_at(*new[1:4])
        is_half = old and old != new and old.kind in PORTS.values()
        return [old] if old and is_half and old.rotation % 2 == side % 2 else []

    return _joined((half for halves in ports for half in halves), in_the_way, world)


def _joined(
    buildings: Iterable[Building],
    giving_way: Callable[[Building], Iterable[Building]],
    world: World,
    joins: bool = True,
) -> Proposal:
    """Only for a building that will stand may another give way, or a trunk be refitted."""
    wanted = Layout.of(buildings)
    lifted = {new: list(giving_way(new)) for new in wanted}
    verdicts = world.judge(Build(wanted, Replace.BELTS, _all(lifted.values())))
    standing = wanted.where(~IS_REFUSED[verdicts])
    gone = _all(lifted[new] for new in standing)
    blocks, outline = BlockMap(world, gone), Outline.of(standing)
    blocks.add(outline)
    join(blocks, outline.open_edges() if joins else ())
    prune(blocks, Outline.of(gone).open_edges())
    pieces, refitted = blocks.changes()
    return Proposal(wanted.joined(pieces), Replace.BELTS, gone.joined(refitted))


def _all(groups: Iterable[list[Building]]) -> Layout:
    return Layout.of(dict.fromkeys(building for group in groups for building in group))


def _facing_a_trunk(blocks: BlockMap, held: Building) -> Building:
    def merit(new: Building) -> tuple[bool, bool]:
        edge = min(edges_of(new), key=lambda edge: edge.role)
        return blocks.is_linked(edge), bool(with_edge(blocks, edge.facing))

    block = block_of(held.x, held.y)
    turns = (in_block(held.kind, *block, held.floor, held.rotation + more) for more in range(4))
    return max(turns, key=merit)


def _sends(kind: str) -> bool:
    return kind_named(kind).behaviour in (Behaviour.LAUNCHER, Behaviour.ENTRANCE)


def row_of(leg: Leg) -> list[Block]:
    (x, y), end = block_of(*leg.start), block_of(*leg.end)
    return line((x, y), (end[0], y) if abs(end[0] - x) >= abs(end[1] - y) else (x, end[1]))


def _nearest_side(cell: Cell) -> int:
    x, y = (at % BLOCK - (BLOCK - 1) / 2 for at in cell)
    return max(range(4), key=lambda side: x * STEPS[side][0] + y * STEPS[side][1])
