"""A paste whose layout depends on where it is held, as a mine's does on the field under it."""

from dataclasses import dataclass, replace
from itertools import product

from game.catalog.kind import BLOCK
from game.planning.ground import Cell
from game.planning.modules.copies import Copy, proposal_for, together
from game.planning.modules.facing import merit
from game.planning.modules.pasting import GridPaste
from game.planning.proposal import Proposal
from game.planning.tools import Drag
from game.planning.trunks.block_map import BlockMap
from game.world.blocks import block_of, in_block, snaps
from game.world.commands import Build
from game.world.edges import Outline
from game.world.layout import NO_BUILDINGS, Layout
from game.world.world import World

_WIDEST = 6
"""One drag tries so many blocks along each axis."""


@dataclass(frozen=True, kw_only=True)
class FittedPaste(GridPaste):
    """Its `layout` is an example, which is shown where nothing fits."""

    need: str
    """This is said where nothing fits."""
    rotation: int = 0

    @property
    def snaps(self) -> bool:
        return snaps(self.layout)

    def fitted(self, world: World, cell: Cell, rotation: int, planned: Layout) -> Layout | None:
        """Give what to build at a tile, at its place in the world, or None where nothing suits. It
        must keep clear of what the same drag has `planned`."""
        raise NotImplementedError

    def turned(self, quarters: int) -> "FittedPaste":
        layout = super().turned(quarters).layout
        return replace(self, layout=layout, rotation=(self.rotation + quarters) % 4, is_aimed=True)

    def mirrored(self) -> "FittedPaste":
        return self.turned(-2 * self.rotation)

    def command(self, drag: Drag, world: World) -> Build:
        copies, planned, turns = list[Copy](), NO_BUILDINGS, 0
        blocks = BlockMap(world)
        for cell in self._cells(drag):
            if not (found := self._best_at(cell, turns, planned, blocks)):
                continue
            copy, turns = found[0], turns if copies else found[1]
            copies.append(copy)
            # No later copy may stand in front of this one's port.
            ways = (in_block("trunk", *edge.outside) for edge in copy.outline.open_edges())
            planned = together([planned, copy.layout, Layout.of(ways)])
        if not copies:
            here = Drag.at(drag.legs[-1].end, self.floor)
            shown = self.placed(here) if self.snaps else self.layout.moved(*here.legs[0].end)
            return Proposal(NO_BUILDINGS, left_out=shown, why=self.need)
        return replace(proposal_for(copies, self.replacing, world), turns=turns)

    def _cells(self, drag: Drag) -> list[Cell]:
        start, end = drag.legs[0].start, drag.legs[-1].end
        if not self.snaps:
            return [end]
        lines = []
        for at, first, last in zip(start, block_of(*start), block_of(*end), strict=True):
            step = BLOCK if last >= first else -BLOCK
            lines.append([at + step * n for n in range(min(abs(last - first) + 1, _WIDEST))])
        return list(product(lines[0], lines[1]))

    def _best_at(
        self, cell: Cell, turns: int, planned: Layout, blocks: BlockMap
    ) -> tuple[Copy, int] | None:
        """It faces a trunk if one is near, and otherwise the first way in which it fits."""
        (x, y), choices = block_of(*cell), []
        near = product(range(x - 2, x + 3), range(y - 2, y + 3))
        is_by_a_trunk = self.snaps and any(map(blocks.pieces, near))
        for more in range(1 if self.is_aimed else 4):
            layout = self.fitted(blocks.world, cell, (self.rotation + turns + more) % 4, planned)
            if layout:
                outline = Outline.of(layout)
                choices.append((merit(blocks, outline), Copy(layout, outline, NO_BUILDINGS), more))
                if not is_by_a_trunk and choices[-1][0] >= 0:
                    break
        best = max(choices, key=lambda choice: choice[0], default=None)
        return (best[1], (turns + best[2]) % 4) if best else None
