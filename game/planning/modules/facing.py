"""Judges how well a module's ports would meet what stands around it."""

from game.catalog.kind import Role
from game.planning.toolset import kind_named
from game.planning.trunks.block_map import BlockMap
from game.planning.trunks.joining import with_edge
from game.world.blocks import in_block
from game.world.edges import Edge, Outline, edges_of, is_trunk
from game.world.layout import Building
from game.world.world import World

_LINKED, _BESIDE_ITS_GOODS, _BESIDE, _SHUT = 12, 6, 3, -2
_FURTHEST = 60
"""A trunk is followed through so many pieces, to see whether it leads from or to anything."""


def merit(blocks: BlockMap, outline: Outline) -> int:
    """An inlet would rather join a trunk that something feeds, and an outlet one that leads
    somewhere."""
    total = 0
    for edge in outline.open_edges():
        if blocks.is_linked(edge) and not (
            edge in outline.ports and meets_a_station(blocks.world, edge)
        ):
            total += _LINKED
        elif (piece := blocks.piece_with(edge.facing)) and with_edge(blocks, edge.facing):
            is_of_use = _leads_to_something(blocks, piece, edge.role)
            total += (_BESIDE_ITS_GOODS if is_of_use else _BESIDE) + (edge.role == Role.IN)
        elif not blocks.is_free(edge.outside, edge.arm.level):
            total += _SHUT
    return total


def meets_a_station(world: World, port: Edge) -> bool:
    """Such a port looks joined, but only a trunk serves a station."""
    way = port.arm.side if port.role == Role.OUT else port.arm.side ^ 2
    kind = "trunk-loader" if port.role == Role.OUT else "trunk-unloader"
    found = world.building_at(*in_block(kind, *port.outside, 0, way)[1:4])
    return bool(found and kind_named(found.kind).track and kind_named(found.kind).arms)


def trunks_under(blocks: BlockMap, outline: Outline) -> list[Building]:
    found = (blocks.pieces(block).get(0) for block in sorted(outline.ground))
    return [piece for piece in found if piece and piece not in outline.pieces]


def carries_on(blocks: BlockMap, outline: Outline, under: list[Building]) -> bool:
    """Whether a module has a port wherever it would cut the trunks under it."""
    cut = [
        e for piece in under for e in blocks.linked_edges(piece) if blocks.beyond(e) not in under
    ]
    return set(cut) <= set(outline.open_edges()) and all(map(is_trunk, under))


def _leads_to_something(blocks: BlockMap, first: Building, role: Role) -> bool:
    pieces = [first]
    for piece in pieces:
        onward: list[Edge] = [edge for edge in edges_of(piece) if edge.role == role]
        if not onward or len(pieces) > _FURTHEST:
            return True
        for edge in filter(blocks.is_linked, onward):
            if not (other := blocks.beyond(edge)):
                return True
            pieces += [other] * (other not in pieces)
    return False
