"""Designs for one trunk: four ports' modules in a column, between the trunks that serve them.

A first input runs south on the ground. A second runs north above it, from the last row, and comes
down at each module. The outputs are the same, the other way round.
"""

from collections.abc import Sequence
from dataclasses import replace

from game.catalog.kind import BELTS_A_LANE, BLOCK, EAST, WEST, Carries
from game.planning.starter.design import PAINT, SHAPES, Design, End, Scale, end_for
from game.world.blocks import in_block
from game.world.layout import Layout
from game.world.modules import with_plates
from game.world.site import Site

_WIDE = {SHAPES: Carries.TRUNK, PAINT: Carries.MAIN}


def trunk_design(module: Design, count: int = BELTS_A_LANE) -> Design:
    """`count` is of modules, and is at least two."""
    job, (width, height) = module.job, module.size
    x = len(job.inputs)
    east = x + width - 1
    last = east + len(job.outputs)
    site, tops = Site(has_vortex=False), range(0, count * height, height)
    for y in range(tops.stop):
        for column in (-1, x, east, last + 1):
            site.leave_open((column, y))
    ends = []
    for flows, ports, edge, side in (
        (job.inputs, module.inputs, 0, WEST),
        (job.outputs, module.outputs, last, EAST),
    ):
        found = []
        for flow in flows:
            rows = sorted(top + end.y for top in tops for end in ports if end.number == flow.number)
            is_raised = flow != flows[0]
            for run in _manifold(rows, x if side == WEST else east, edge, is_raised):
                site.run(_WIDE[flow.carries], *(run if side == WEST else run[::-1]))
            found.append(end_for(flow, edge, rows[-is_raised], side, count * Scale.PORT.value))
        ends.append(tuple[End, ...](found))
    pieces = Layout.of(in_block(b.kind, b.x, b.y, b.floor, b.rotation) for b in site.layout())
    modules = module.layout.repeated((x * BLOCK, top * BLOCK) for top in tops)
    design = Design(job, Scale.TRUNK, modules.joined(pieces), *ends)
    return replace(design, layout=with_plates(design.layout, design.title))


def _manifold(
    rows: Sequence[int], modules: int, edge: int, is_raised: bool
) -> list[list[tuple[int, int, int]]]:
    """The runs from beyond an edge's column to some rows of the modules' column."""
    step, level = (1 if edge < modules else -1), int(is_raised)
    inner, (entry, *others) = modules - step, rows[::-1] if is_raised else rows
    runs = [
        [(edge - step, entry, 0), (edge, entry, 0), (edge, entry, level), (edge, others[-1], level)]
    ]
    for y in (entry, *others):
        # The lift at the entry cannot branch, so its row is served by way of the row before.
        turn = y - 1 if is_raised and y == entry else y
        branch = (edge, turn, level), (inner, turn, level), (inner, y, level)
        runs.append([*branch, (inner, y, 0), (modules, y, 0)])
    return runs
