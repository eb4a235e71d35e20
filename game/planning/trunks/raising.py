"""Raises trunks off the ground, so that a rail can pass under them."""

from game.catalog.kind import Role
from game.planning.trunks.block_map import BlockMap
from game.planning.trunks.joining import INTAKE
from game.world.blocks import LEVELS, Block, block_of
from game.world.edges import carried_by, edges_of, is_trunk, levels_of
from game.world.layout import Building, Layout
from game.world.trunk_pieces import Arm, piece_in
from game.world.world import World


def raised_over(crossed: set[Block], world: World) -> tuple[Layout, Layout]:
    """Give the pieces to build and to remove. A trunk that cannot rise is left as it is."""
    blocks = BlockMap(world)
    blocks.survey(crossed)
    for block in sorted(crossed):
        if piece := blocks.pieces(block).get(0):
            rising = _rising_with(blocks, piece, crossed)
            choices = (_at_level(blocks, rising, level) for level in range(1, LEVELS.stop))
            changed = next(filter(None, choices), {})
            for old in changed:
                blocks.lift(old)
            for new in changed.values():
                blocks.lay(new)
    return blocks.changes()


def _rising_with(blocks: BlockMap, first: Building, crossed: set[Block]) -> list[Building]:
    """A neighbour rises too if it is also in the way, or is a junction, which no lift can be."""
    rising = [first]
    for piece in rising:
        for edge in edges_of(piece):
            other = blocks.beyond(edge)
            if other and other not in rising and 0 in levels_of(other):
                rising += [other] * (edge.outside in crossed or len(edges_of(other)) != 2)
    return rising


def _at_level(blocks: BlockMap, rising: list[Building], level: int) -> dict[Building, Building]:
    """Give each changed piece's successor, or nothing if any has none."""
    moved = {edge for piece in rising for edge in edges_of(piece)}
    linked = [edge for edge in sorted(moved) if blocks.is_linked(edge)]
    moved.update(edge.facing for edge in linked)
    changed = {}
    for old in dict.fromkeys([*rising, *map(blocks.beyond, linked)]):
        if not old or not (is_trunk(old) or old.kind == INTAKE):  # a port or a shaft cannot rise
            return {}
        block = block_of(old.x, old.y)
        arms = (
            [
                Arm(e.arm.side, level) if e in moved else e.arm
                for e in edges_of(old)
                if e.role == role
            ]
            for role in (Role.IN, Role.OUT)
        )
        new = piece_in(block, carried_by(old), *arms)
        new = old._replace(floor=level) if old.kind == INTAKE else new
        if not new or new.kind in blocks.locked:
            return {}
        if not all(z in levels_of(old) or blocks.is_free(block, z) for z in levels_of(new)):
            return {}
        changed[old] = new
    return changed
