"""Builds copies of a module, each whole or not at all, and joins them to the trunks beside them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.catalog.kind import BLOCK
from game.catalog.tables import IS_PLATE
from game.planning.modules.facing import meets_a_station
from game.planning.proposal import Proposal
from game.planning.refusals import refusal
from game.planning.trunks.block_map import BlockMap
from game.planning.trunks.joining import join, prune
from game.world import arranging
from game.world.blocks import Block, blocks_meeting, on_grid
from game.world.commands import IS_REFUSED, Build, Replace, Verdict
from game.world.edges import Outline
from game.world.layout import NO_BUILDINGS, Layout
from game.world.modules import plates_of
from game.world.world import World

_OFF_THE_FIELD = (Verdict.NO_FIELD, Verdict.NO_PAINT_FIELD)


class Stencil(NamedTuple):
    """A layout with the corner of its first block at the origin."""

    layout: Layout
    outline: Outline
    size: tuple[int, int]
    """It spans so many blocks east and south."""

    def at(self, corner: Block, lifted: Layout = NO_BUILDINGS) -> "Copy":
        layout = self.layout.moved(corner[0] * BLOCK, corner[1] * BLOCK)
        return Copy(layout, self.outline.moved(*corner), lifted)


class Copy(NamedTuple):
    layout: Layout
    outline: Outline
    lifted: Layout
    """These buildings make room for it, if it is built."""


@lru_cache(maxsize=8)
def stencil_of(layout: Layout, quarters: int) -> Stencil:
    layout = on_grid(arranging.turned(layout, quarters))
    area = blocks_meeting(layout.area())
    layout = layout.moved(-area.left * BLOCK, -area.top * BLOCK)
    return Stencil(layout, Outline.of(layout), (area.width, area.height))


def proposal_for(copies: list[Copy], replacing: Replace, world: World) -> Proposal:
    """An extractor or a well that misses its field is left out, and spoils no copy. So is a
    plate that is still locked."""
    left_out, why = list[Layout](), ""
    if len(copies) == 1 and any(meets_a_station(world, port) for port in copies[0].outline.ports):
        why = "Leave a block between a port and a station, for a trunk"
        return Proposal(NO_BUILDINGS, left_out=copies[0].layout, why=why)
    while True:
        layouts = [copy.layout for copy in copies]
        build = Build(together(layouts), replacing, together([copy.lifted for copy in copies]))
        verdicts = world.judge(build)
        is_off = np.isin(verdicts, _OFF_THE_FIELD)
        is_off |= IS_PLATE[build.layout.rows["kind"]] & (verdicts == Verdict.LOCKED)
        owners = np.repeat(np.arange(len(copies)), [len(layout) for layout in layouts])
        spoilt = set(owners[IS_REFUSED[verdicts] & ~is_off].tolist())
        if not spoilt:
            break
        why = why or refusal(build, np.where(is_off, 0, verdicts).astype(np.uint8), world)
        left_out += [layouts[place] for place in sorted(spoilt)]
        copies = [copy for place, copy in enumerate(copies) if place not in spoilt]
    build, joined = with_trunks_refitted(build, [copy.outline for copy in copies], world)
    ports = sum(len(copy.outline.open_edges()) for copy in copies)
    words = [f"{len(copies):,} modules"] * (len(copies) > 1)
    words += [f"{joined:,} of {ports:,} port{'s' * (ports > 1)} joined"] * bool(joined)
    return Proposal(
        build.layout,
        replacing,
        build.removing,
        left_out=together(left_out),
        why=why,
        remark=" · ".join(words),
    )


def with_trunks_refitted(build: Build, outlines: list[Outline], world: World) -> tuple[Build, int]:
    """Give a command that also joins the new ports, and frees junctions of those that it lifts.

    Also counts the ports that are then linked. Only a module's own trunks join like ports.
    """
    lifted = build.removing or NO_BUILDINGS
    blocks, is_module = BlockMap(world, lifted), bool(len(plates_of(build.layout)))
    edges = [e for each in outlines for e in each.open_edges() if is_module or e in each.ports]
    gone = Outline.of(lifted).open_edges()
    blocks.survey(block for edge in (*edges, *gone) for block in (edge.block, edge.outside))
    for outline in outlines:
        blocks.add(outline)
    own = {piece for outline in outlines for piece in outline.pieces}
    prune(blocks, (edge for edge in gone if blocks.beyond(edge) not in own))
    join(blocks, (edge for edge in edges if blocks.piece_with(edge.facing) not in own))
    pieces, refitted = blocks.changes()
    layout, removing = build.layout.joined(pieces), lifted.joined(refitted)
    joined = sum(map(blocks.is_linked, edges))
    return Build(layout, build.replace, removing, motion=build.motion), joined


def together(layouts: list[Layout]) -> Layout:
    """Join in halves, so that no row is copied once for each layout."""
    if len(layouts) < 2:
        return layouts[0] if layouts else NO_BUILDINGS
    if all(each.settings is layouts[0].settings for each in layouts):
        return Layout(np.concatenate([each.rows for each in layouts]), layouts[0].settings)
    half = len(layouts) // 2
    return together(layouts[:half]).joined(together(layouts[half:]))
