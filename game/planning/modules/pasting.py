"""A paste that lines up with the blocks: a module, or anything else with a trunk in it."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import cast

from game.catalog.kind import BLOCK, Carries
from game.catalog.tables import TRAITS
from game.planning.ground import Cell
from game.planning.modules.copies import (
    Copy,
    Stencil,
    proposal_for,
    stencil_of,
    together,
    with_trunks_refitted,
)
from game.planning.modules.facing import carries_on, merit, trunks_under
from game.planning.modules.grouping import has_ports
from game.planning.modules.replacing import contents_of, in_place_of, in_place_of_all
from game.planning.proposal import Proposal
from game.planning.tools import MOST_REPEATED, Drag, Paste
from game.planning.trunks.block_map import BlockMap
from game.world import arranging
from game.world.blocks import Block, block_of, in_block, on_grid, snaps
from game.world.commands import Build, Replace
from game.world.edges import Outline
from game.world.layout import Layout
from game.world.modules import Module, modules_in, plates_of, without_plates
from game.world.world import World

MOST_COPIES = 1000
"""One drag lays at most so many."""


def paste_of(layout: Layout, floor: int, moving: Layout | None = None) -> Paste:
    """Only a layout that is all trunk can change its level."""
    if not snaps(layout):
        return Paste.of(layout, floor, moving)
    paste, kinds = GridPaste.of(layout, floor, moving), layout.rows["kind"]
    is_all_trunk = (TRAITS["fills_block"][kinds] * TRAITS["arms"][kinds]).all()
    return paste if is_all_trunk else replace(paste, headroom=range(1))


def copy_of(standing: Layout, floor: int) -> Paste:
    """Take up a copy of buildings as they stand. Ports work only at their places, so it snaps if
    it has any."""
    if snaps(standing) or not has_ports(standing):
        return paste_of(arranging.centred(standing), floor)
    first = standing.rows[0]
    marker = Layout.of([in_block("module", *block_of(int(first["x"]), int(first["y"])))])
    paste = GridPaste.of(arranging.centred(standing.joined(marker)), floor)
    return replace(cast(GridPaste, paste), headroom=range(1), is_bare=True)


@dataclass(frozen=True)
class GridPaste(Paste):
    is_aimed: bool = False
    """The player has turned it, so it no longer turns to meet trunks."""
    replaces_all: bool = False
    """Held over a module, it would take the place of every copy of that."""
    is_bare: bool = False
    """Its one plate only shows where the blocks lie, and is not built."""

    @property
    def snaps(self) -> bool:
        return True

    @cached_property
    def module(self) -> Module | None:
        """Give the module that it is, unless it is none or several."""
        modules = [] if self.is_bare else list(modules_in(plates_of(self.layout)))
        return modules[0] if len(modules) == 1 else None

    def turned(self, quarters: int) -> "GridPaste":
        return replace(self, layout=arranging.turned(self.layout, quarters), is_aimed=True)

    def placed(self, drag: Drag) -> Layout:
        if self.moving:
            return on_grid(super().placed(drag))
        stencil = stencil_of(self.layout, 0)
        layout = without_plates(stencil.layout) if self.is_bare else stencil.layout
        layout = arranging.raised(layout, self.lift_to(drag.legs[-1].floor))
        return layout.repeated((x * BLOCK, y * BLOCK) for x, y in _corners(stencil, drag, False))

    def command(self, drag: Drag, world: World) -> Build:
        if self.moving or self.is_bare or not len(plates_of(self.layout)):
            build = super().command(drag, world)
            if not (self.moving or self.is_bare):
                return build
            return with_trunks_refitted(build, [Outline.of(build.layout)], world)[0]
        start, end, module = drag.legs[0].start, drag.legs[-1].end, self.module
        turns = range(4 if module and not self.is_aimed else 1)
        is_click = block_of(*start) == block_of(*end)
        old = world.module_at(*block_of(*start)) if module and is_click else None
        if old and (self.replaces_all or self.replacing == Replace.ANYTHING):
            return self._replacing(old, turns, world)
        blocks = BlockMap(world)
        quarters = max(turns, key=lambda turn: _merit(stencil_of(self.layout, turn), start, blocks))
        stencil = stencil_of(self.layout, quarters)
        copies = [stencil.at(corner) for corner in _corners(stencil, drag, not drag.is_varied)]
        blocks.survey(block for copy in copies for block in copy.outline.ground)
        copies = [with_room(copy, self.replacing, blocks) for copy in copies]
        proposal = replace(proposal_for(copies, self.replacing, world), turns=quarters)
        if old and proposal.why:
            return replace(
                proposal, why=f"Hold Shift to replace “{old.name}”, or Ctrl for every copy"
            )
        return proposal

    def _replacing(self, old: Module, turns: range, world: World) -> Proposal:
        first, quarters = in_place_of(old, self.layout, turns, world)
        copies = in_place_of_all(first, old, world) if self.replaces_all else [first]
        proposal = proposal_for(copies, Replace.BELTS, world)
        remark = " · ".join(filter(None, (f"Replace “{old.name}”", proposal.remark)))
        return replace(proposal, remark=remark, turns=quarters)


def with_room(copy: Copy, replacing: Replace, blocks: BlockMap) -> Copy:
    """A module takes the place of a trunk that it carries on. Forced, it takes that of any trunk
    or module."""
    under, world = trunks_under(blocks, copy.outline), blocks.world
    if replacing != Replace.ANYTHING:
        is_in_line = under and carries_on(blocks, copy.outline, under)
        return copy._replace(lifted=Layout.of(under)) if is_in_line else copy
    built = filter(blocks.is_built, sorted(copy.outline.ground))
    modules = dict.fromkeys(world.module_at(*block) for block in built)
    lifted = [contents_of(module, world) for module in modules if module]
    return copy._replace(lifted=together([Layout.of(under), *lifted]))


def _merit(stencil: Stencil, cell: Cell, blocks: BlockMap) -> tuple[bool, int]:
    outline = stencil.outline.moved(*_corner(stencil, cell))
    under = trunks_under(blocks, outline)
    return carries_on(blocks, outline, under), merit(blocks, outline)


def _corner(stencil: Stencil, cell: Cell) -> Block:
    """Give the corner of the copy whose middle is nearest to a tile."""
    (x, y), (width, height) = cell, stencil.size
    return block_of(x - (width - 1) * BLOCK // 2, y - (height - 1) * BLOCK // 2)


def _corners(stencil: Stencil, drag: Drag, leaves_room: bool) -> list[Block]:
    """Fill the rectangle that a drag spans, a whole row at a time."""
    first, last = _corner(stencil, drag.legs[0].start), _corner(stencil, drag.legs[-1].end)
    lines = []
    for axis in range(2):
        pitch = stencil.size[axis] + (_room(stencil, axis) if leaves_room else 0)
        way = 1 if last[axis] >= first[axis] else -1
        lines.append(range(first[axis], last[axis] + way, pitch * way))
    most = max(min(MOST_REPEATED // len(stencil.layout), MOST_COPIES), 1)
    xs = lines[0][:most]
    return [(x, y) for y, x in product(lines[1][: most // len(xs)], xs)]


def _room(stencil: Stencil, axis: int) -> int:
    """Count the blocks that trunks need between two copies. Paint that a module hands on to the
    next needs none."""
    edges = [edge for edge in stencil.outline.open_edges() if edge.arm.side % 2 == axis]
    lanes = {(edge.block[1 - axis], edge.arm, edge.carries, edge.role) for edge in edges}
    return len(
        {
            edge.arm.side
            for edge in edges
            if edge.carries != Carries.MAIN or (edge.block[1 - axis], *edge.facing[1:]) not in lanes
        }
    )
