"""What each end of a dragged trunk touches: bare ground, a trunk, a port or the vortex."""

import math
from dataclasses import dataclass, field, replace
from itertools import product

from game.catalog.kind import BLOCK, STEPS, Carries, Role
from game.catalog.kinds import NUMBER
from game.planning.ground import Cell
from game.planning.trunks.block_map import BlockMap
from game.planning.trunks.joining import INTAKE, with_edge
from game.planning.trunks.search import Entry
from game.world.area import Area
from game.world.blocks import INTAKE_REACH, LEVELS, Block, beside, block_of, tiles_of_blocks
from game.world.edges import Edge, carried_by, edges_of
from game.world.layout import Building
from game.world.trunk_pieces import Arm, arms_of

_VORTEX = Area(-1, -1, 1, 1)
"""It stands on the corners of these blocks."""
_INTAKE_RINGS = 3
_POINTING = 5
"""The mouse is on a port within so many tiles of its middle."""
_ALONG_THE_TRUNK = 3
"""Where a piece can take no other arm, the junction is made up to so many blocks from it."""
_A_BLOCK_OFF, _NEW_ARM, _UNLINKED, _RAISED_INTAKE = 40, 4, 14, 30


@dataclass(frozen=True)
class End:
    block: Block
    level: int
    carries: Carries
    piece: Building | None = None
    ports: list[Edge] = field(default_factory=list)
    """These are the ports of the module or the block there, with the nearest to the mouse first."""
    pointed: Edge | None = None
    port: Edge | None = None
    """This one of the ports has been chosen. `block` is then the one that it faces."""
    is_vortex: bool = False


def end_at(blocks: BlockMap, cell: Cell, level: int, carries: Carries, is_exact: bool) -> End:
    """The mouse `is_exact` when it is near enough to tell one port from another."""
    block = block_of(*cell)
    end = End(block, level, carries)
    in_sight = {z: piece for z, piece in blocks.pieces(block).items() if (z < 0) == (level < 0)}
    own = {z: piece for z, piece in in_sight.items() if carried_by(piece) == carries}
    if level in own:
        return replace(end, piece=own[level])
    if level < 0:
        return end
    if ports := sorted(_ports_of(blocks, block, carries), key=lambda edge: _off(edge, cell)):
        is_on_it = is_exact and _off(ports[0], cell) <= _POINTING
        return replace(end, ports=ports, pointed=ports[0] if is_on_it else None)
    for piece in own.values():
        if not blocks.is_free(block, level) or len(blocks.linked_edges(piece)) < 2:
            return replace(end, piece=piece)
    free = (z for z in LEVELS if z >= level and blocks.is_free(block, z))
    return replace(end, level=next(free, level))


def by_the_vortex(end: End, other: End, blocks: BlockMap) -> End:
    """An end on the vortex leads into it, and so does one beside it that has come from afar.

    When the vortex can take no more intakes, the trunk is led to the nearest that it has.
    """
    world, near = blocks.world, _ring(end.block) <= (_ring(other.block) > 1)
    is_bare = not end.piece and not end.ports and end.level >= 0
    if world.rig or end.carries != Carries.TRUNK or not (is_bare and near):
        return end
    if world.intakes and world.intakes >= world.most_intakes:
        area = tiles_of_blocks(_VORTEX.grown(INTAKE_REACH))
        around = world.layout_of(world.blocks_in(area, LEVELS))
        intakes = around.where(around.rows["kind"] == NUMBER[INTAKE])
        for nearest in sorted(intakes, key=lambda b: math.dist(block_of(b.x, b.y), other.block)):
            return replace(end, block=block_of(nearest.x, nearest.y), piece=nearest)
    return replace(end, is_vortex=True)


def is_by_the_vortex(block: Block) -> bool:
    return _ring(block) <= 1


def suitability(blocks: BlockMap, end: End, role: Role, toward: Block | None) -> int:
    """Tell how well an end suits a role. The drag leaves it `toward` a neighbouring block."""
    if end.piece:
        edges = [edge for edge in edges_of(end.piece) if edge.role == role]
        is_along = any(edge.outside == toward and not blocks.is_linked(edge) for edge in edges)
        return 8 if is_along else 4 if edges else -20
    if end.is_vortex:
        return 4 if role == Role.IN else -20
    if not end.ports:
        return 4
    return max(
        (
            12 if port == end.pointed else 4 if blocks.is_linked(port) else 8
            for port in end.ports
            if port.role == role
        ),
        default=-20,
    )


def at_its_port(blocks: BlockMap, end: End, role: Role, other: Block) -> End:
    """Choose among an end's ports. One that faces a trunk already stands for that trunk."""

    def cost(port: Edge) -> tuple[bool, bool, float]:
        is_taken = not blocks.is_free(port.outside, port.arm.level)
        return (
            port != end.pointed,
            is_taken,
            end.ports.index(port) + math.dist(port.outside, other) / 2,
        )

    port = min((port for port in end.ports if port.role == role), key=cost, default=None)
    if not port:
        return end
    return replace(end, block=port.outside, port=port, piece=blocks.piece_with(port.facing))


def entries(blocks: BlockMap, end: End, role: Role) -> dict[Entry, int]:
    """Give each way in which a trunk may leave an end that gives, or reach one that takes, and
    what it costs."""
    if end.piece:
        return {_across(edge): cost for edge, cost in _arms_near(blocks, end.piece, role).items()}
    if end.port:
        return {_across(end.port): 0}
    if end.is_vortex:
        area = _VORTEX.grown(_INTAKE_RINGS)
        return {
            Entry(block, level, heading): _A_BLOCK_OFF * (ring - 1) + _RAISED_INTAKE * level
            for block in product(range(area.left, area.right), range(area.top, area.bottom))
            for level in LEVELS
            if (ring := _ring(block)) and blocks.is_free(block, level)
            for heading in range(4)
        }
    around = (
        Edge(beside(end.block, s), Arm(s ^ 2, end.level), end.carries, role) for s in range(4)
    )
    return {_across(edge): 0 if blocks.has(edge) else _UNLINKED for edge in around}


def edge_behind(entry: Entry, carries: Carries) -> Edge:
    """Give the outlet that a trunk has just left by."""
    return Edge(entry.block, Arm(entry.heading ^ 2, entry.level), carries, Role.IN).facing


def _across(edge: Edge) -> Entry:
    block, (side, level), _, _ = edge.facing if edge.role == Role.OUT else edge
    return Entry(block, level, side ^ 2)


def _arms_near(blocks: BlockMap, first: Building, role: Role) -> dict[Edge, int]:
    found, distances, pieces = {}, {first: 0}, [first]
    for piece in pieces:
        block, distance = block_of(piece.x, piece.y), distances[piece]
        for level, side in product({arm.level for arm in arms_of(piece)[role]}, range(4)):
            edge = Edge(block, Arm(side, level), carried_by(piece), role)
            if not (blocks.has(edge) and blocks.is_linked(edge)) and with_edge(blocks, edge):
                found[edge] = _A_BLOCK_OFF * distance + _NEW_ARM * (not blocks.has(edge))
        for other in map(blocks.beyond, edges_of(piece) if distance < _ALONG_THE_TRUNK else ()):
            if other and other not in distances:
                distances[other] = distance + 1
                pieces.append(other)
    return found


def _ports_of(blocks: BlockMap, block: Block, carries: Carries) -> list[Edge]:
    """Give the ports, and its own trunks' open arms, of the module on a block or else of the
    block."""
    if not blocks.is_built(block):
        return []
    module, own, arms = blocks.world.module_at(*block), {block}, []
    if module:
        spanned = [module.block(*place) for place in product(*map(range, module.design.size))]
        blocks.survey(spanned)
        own = {each for each in spanned if blocks.world.module_at(*each) == module}
        places = sorted(module.pieces())
        pieces = [p for x, y, z in places for at, p in blocks.pieces((x, y)).items() if at % 4 == z]
        arms = [e for piece in pieces for e in edges_of(piece) if e.outside not in spanned]
    around = sorted({beside(each, side) for each in own for side in range(4)})
    ports = [port for each in around for port in blocks.ports_facing(each) if port.block in own]
    return [
        edge
        for edge in (*ports, *arms)
        if edge.carries == carries and (edge.arm.level or not blocks.is_built(edge.outside))
        if not module or (*edge.outside, edge.arm.level % 4) not in module.pieces()
    ]


def _off(port: Edge, cell: Cell) -> float:
    step = STEPS[port.arm.side]
    middle = [(at + 0.5 + 0.4 * by) * BLOCK - 0.5 for at, by in zip(port.block, step, strict=True)]
    return math.dist(middle, cell)


def _ring(block: Block) -> int:
    """Count the blocks from the vortex's own to this one, where a diagonal step is one."""
    return max(at if at >= 0 else -1 - at for at in block)
