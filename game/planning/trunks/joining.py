"""Refits standing pieces, so that they gain the arms that are wanted and lose the others."""

from collections.abc import Iterable

from game.catalog.kind import Role
from game.planning.trunks.block_map import BlockMap
from game.world.blocks import in_block
from game.world.edges import Edge, edges_of, is_trunk
from game.world.layout import Building
from game.world.trunk_pieces import Arm, arms_of, piece_in

INTAKE = "intake"


def with_edge(blocks: BlockMap, edge: Edge) -> Building | None:
    """Give what the piece at an edge must become to have it, if any piece will do.

    A loose end bends to the edge, so no junction is made with an arm that leads nowhere.
    """
    old = blocks.piece_with(edge)
    if not old or blocks.has(edge):
        return old
    linked = blocks.linked_edges(old)
    if old.kind == INTAKE:
        can_turn = edge.role == Role.IN and not linked
        return in_block(INTAKE, *edge.block, old.floor, edge.arm.side ^ 2) if can_turn else None
    standing, other = arms_of(old), 1 - edge.role
    if not is_trunk(old) or edge.arm.level != min(standing[edge.role]).level:
        return None
    arms = [{e.arm for e in (*linked, edge) if e.role == role} for role in (Role.IN, Role.OUT)]
    if not arms[other]:
        level, ahead = min(standing[other]).level, edge.arm.side ^ 2
        loose = (*sorted(standing[other]), *(Arm((ahead + n) % 4, level) for n in range(4)))
        arms[other] = set([arm for arm in loose if arm not in arms[edge.role]][:1])
    return _allowed(blocks, piece_in(edge.block, edge.carries, *arms))


def join(blocks: BlockMap, edges: Iterable[Edge]) -> int:
    """Refit the pieces that some ports or arms face. Returns how many of them are now linked."""
    joined = 0
    for edge in edges:
        if piece := with_edge(blocks, edge.facing):
            joined += 1
            if not blocks.is_linked(edge):
                blocks.lay(piece)
    return joined


def prune(blocks: BlockMap, gone: Iterable[Edge]) -> None:
    """Take from each junction the arm that led to an edge which is no more."""
    for edge in gone:
        if not blocks.has(edge) and (old := blocks.beyond(edge)) and is_trunk(old):
            kept = [each for each in edges_of(old) if each != edge.facing]
            arms = ([e.arm for e in kept if e.role == role] for role in (Role.IN, Role.OUT))
            if piece := _allowed(blocks, piece_in(edge.outside, edge.carries, *arms)):
                blocks.lay(piece)


def _allowed(blocks: BlockMap, piece: Building | None) -> Building | None:
    return None if piece and piece.kind in blocks.locked else piece
