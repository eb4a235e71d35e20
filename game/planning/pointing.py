"""What the mouse is on, at either scale. All of it runs on the simulation thread."""

from typing import NamedTuple

import numpy as np

from game.catalog.kind import BLOCK, STEPS
from game.planning.ground import Cell
from game.world.blocks import LEVELS, block_of, in_block
from game.world.edges import are_pieces, edges_of, levels_of
from game.world.layout import NO_BUILDINGS, Building, Layout
from game.world.world import World

_HALF_WIDTH = 5
"""A raised trunk hides so many tiles to each side of its middle line."""


class Pointer(NamedTuple):
    cell: Cell
    floor: int
    is_near: bool = True
    """From afar only what fills a block can be aimed at."""

    def building(self, world: World) -> Building | None:
        return self.on_tile(world) or next(iter(self.pieces(world)), None)

    def on_tile(self, world: World) -> Building | None:
        if not self.is_near:
            return None
        return next(iter(world.layout_of(world.numbers_at(*self.cell, self.floor))), None)

    def pieces(self, world: World) -> list[Building]:
        """Give the pieces of trunk there, from the player's level outwards. Above other buildings
        a raised one must be hit itself, and elsewhere its block will do."""
        if not world.block_count:
            return []
        block = block_of(*self.cell)
        in_sight = LEVELS if self.floor in LEVELS else [self.floor]
        levels = Layout.of(in_block("trunk", *block, level) for level in in_sight)
        found = world.layout_of(world.numbers_under(levels))
        is_piece = are_pieces(found)
        if not is_piece.any():
            return []
        is_built = not is_piece.all() or world.built_on(np.array([block]), np.empty(0, int))[0]
        is_built &= self.floor in LEVELS
        pieces = (piece for piece in found.where(is_piece) if not is_built or self._hits(piece))
        return sorted(pieces, key=lambda p: min((abs(z - self.floor), z) for z in levels_of(p)))

    def module(self, world: World) -> Layout:
        """Give all of the module there, or nothing."""
        module = world.module_at(*block_of(*self.cell)) if self.floor in LEVELS else None
        return world.layout_of(world.numbers_of_module(module)) if module else NO_BUILDINGS

    def _hits(self, piece: Building) -> bool:
        x, y = (at % BLOCK - (BLOCK - 1) / 2 for at in self.cell)
        steps = (STEPS[edge.arm.side] for edge in edges_of(piece))
        return any(
            x * dx + y * dy > -_HALF_WIDTH and abs(y * dx - x * dy) < _HALF_WIDTH
            for dx, dy in steps
        )
