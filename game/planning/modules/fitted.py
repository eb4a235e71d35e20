"""A paste whose layout depends on where it is held, as a mine's does on the field under it."""

from dataclasses import dataclass, replace
from itertools import product

from game.catalog.kind import BLOCK, STEPS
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

_WIDEST = 4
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
            copy, turns = found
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
        """Fitting is slow, so the first way that suits is taken. It suits if it joins a trunk that
        is near, or else if nothing shuts its port. The way home is tried first."""
        (x, y), first, fallback = block_of(*cell), self.rotation + turns, None
        ways = [first]
        if not (self.is_aimed or len(planned)):
            ways = _homeward(cell) if self.snaps else [first + n for n in range(4)]
        near = [
            way
            for away in (1, 2) * self.snaps
            for way in ways
            if 0 in blocks.pieces((x + STEPS[way % 4][0] * away, y + STEPS[way % 4][1] * away))
        ]
        for least, way in [*((1, way) for way in near[:2]), *((0, way) for way in ways)]:
            if layout := self.fitted(blocks.world, cell, way % 4, planned):
                found = Copy(layout, Outline.of(layout), NO_BUILDINGS), (way - self.rotation) % 4
                if merit(blocks, found[0].outline) >= least:
                    return found
                fallback = fallback or found
        return fallback


def _homeward(cell: Cell) -> list[int]:
    return sorted(range(4), key=lambda way: cell[0] * STEPS[way][0] + cell[1] * STEPS[way][1])
