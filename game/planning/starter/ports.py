"""Designs for one port. Each is one block long, with a block across for each port on a side.

Every lane has machines of its own and leaves at the place and on the floor where it came. A run
crosses what was laid before it, so the order of the runs decides which of two is thrown.
"""

from collections.abc import Sequence
from dataclasses import replace

from game.catalog.kind import BLOCK, EAST, FLOORS, NORTH, SOUTH, WEST, Carries
from game.planning.starter.banks import Ladder, fork, is_ladder, lay, machines_a_belt
from game.planning.starter.design import PAINT, SHAPES, Design, Job, Scale, end_for
from game.world.arranging import raised
from game.world.blocks import port
from game.world.layout import Layout
from game.world.modules import with_plates
from game.world.site import Site

CAUGHT, THROWN = 2, 17
"""The columns of a block's catchers and of its launchers."""
LANE_ROWS = range(8, 12)
SENDERS = {SHAPES: "launcher", PAINT: "pipe-entrance"}
_RECEIVERS = {SHAPES: "catcher", PAINT: "pipe-exit"}

_STACKERS = (
    ((1, -1, 3, 4), (12, -1, 6, 6), (21, -1, 5, 7), (32, 1, 3, 3)),
    ((4, -1, 3, 4), (15, -1, 6, 6), (24, -1, 5, 7), (35, 1, 3, 4)),
    ((7, 1, 3, 3), (18, -1, 6, 6), (27, -1, 5, 7), (38, -1, 4, 3)),
)
"""By floor and lane: the middle row of its stackers, the side from which the bottom shape joins
that row, and the columns in which the bottom and the top shape travel there."""
_GENERATORS = ((12, 17, 42, 47), (22, 27, 32, 37), (2, 7, 52, 57))
"""By floor and lane, the middle row of its generators. Floor 1 stays clear of the paint's ports."""


def port_design(job: Job) -> Design:
    if job.name == "crystal":
        paint = job.inputs[1]._replace(lanes=1)
        inputs, outputs = {1: job.inputs[0], 0: paint, 2: paint}, {1: job.outputs[0]}
    else:
        inputs, outputs = dict(enumerate(job.inputs)), dict(enumerate(job.outputs))
    site = Site(has_vortex=False)
    ends = [b for y, flow in inputs.items() for b in port(_RECEIVERS[flow.carries], 0, y, EAST)]
    ends += [b for y, flow in outputs.items() for b in port(SENDERS[flow.carries], 0, y, EAST)]
    if tall := {"stack": _stackers, "crystal": _generators}.get(job.name):
        site.add(Layout.of(ends), (0, 0))
        tall(site)
        layout = site.layout()
    else:
        site.add(Layout.of(b for b in ends if b.floor == 0), (0, 0))
        (_ladders if is_ladder(job) else _forks)(site, job)
        layout = ground = site.layout()
        for floor in range(1, FLOORS):
            layout = layout.joined(raised(ground, floor))
    design = Design(
        job,
        Scale.PORT,
        layout,
        tuple(end_for(flow, 0, y, WEST, Scale.PORT.value) for y, flow in inputs.items()),
        tuple(end_for(flow, 0, y, EAST, Scale.PORT.value) for y, flow in outputs.items()),
    )
    return replace(design, layout=with_plates(layout, design.title))


def gathering_columns(rows: Sequence[int], lanes: Sequence[int]) -> list[int]:
    """The column in which each of a floor's four runs turns towards its lane of a port on the
    east, so that none crosses another."""
    above = [row for row, lane in zip(rows, lanes, strict=True) if row < lane]
    below = [row for row, lane in zip(rows, lanes, strict=True) if row > lane][::-1]
    return [
        THROWN - 1 - (above.index(r) if r in above else below.index(r) if r in below else 0)
        for r in rows
    ]


def gather(
    site: Site, carries: Carries, floor: int, starts: Sequence[tuple[int, int]], top: int = 0
) -> None:
    """Lead four runs east to the port of the block whose first row is `top`."""
    lanes = [top + row for row in LANE_ROWS]
    columns = gathering_columns([y for _, y in starts], lanes)
    for (x, y), column, lane in zip(starts, columns, lanes, strict=True):
        spots = (x, y), (column, y), (column, lane), (THROWN, lane)
        site.run(carries, *((*spot, floor) for spot in spots))


def _forks(site: Site, job: Job) -> None:
    rows = (7, 9, 10, 12) if machines_a_belt(job) == 2 else (5, 8, 11, 14)
    for lane, row, spread, side in zip(LANE_ROWS, rows, (1, 0, 0, 1), (-1, -1, 1, 1), strict=True):
        fork(site, job, 8, row, side)
        site.belt((CAUGHT, lane), (7 - spread, lane), (7 - spread, row), (8, row))
        site.belt((10, row), (11 + spread, row), (11 + spread, lane), (THROWN, lane))


def _ladders(site: Site, job: Job) -> None:
    """Two ladders stand between the ports, and one beyond each."""
    ladders = [Ladder(job, 6, top, flips=top in (2, 32)) for top in (2, 12, 22, 32)]
    for ladder in ladders:
        ladder.build(site)
    ins = list(zip(*(ladder.inlets for ladder in ladders), strict=True))
    outs = list(zip(*(ladder.outlets for ladder in ladders), strict=True))
    first, x = job.inputs[0].carries, outs[0][0][0]

    lay(site, first, (CAUGHT, 8), (6, 8), ins[0][0])
    lay(site, first, (CAUGHT, 9), (6, 9), ins[0][1])
    if len(ins) == 1:
        lay(site, first, (CAUGHT, 10), (5, 10), (5, 23), ins[0][2])
    else:
        second, (b0, b1, b2, b3) = job.inputs[1].carries, ins[1]
        lay(site, first, (CAUGHT, 10), (5, 10), (5, 18), (7, 18), (7, 22), (6, 22), ins[0][2])
        lay(site, second, (CAUGHT, 28), (4, 28), (4, b0[1]), b0)
        lay(site, second, (CAUGHT, 29), (5, 29), (5, 21), (6, 21), b1)
        lay(site, second, (CAUGHT, 30), (6, 30), b2)
        lay(site, second, (CAUGHT, 31), (6, 31), b3)
    lay(site, first, (CAUGHT, 11), (3, 11), (3, 36), ins[0][3])

    lay(site, first, outs[0][0], (x, 8), (THROWN, 8))
    lay(site, first, outs[0][1], (x, 9), (THROWN, 9))
    lay(site, first, outs[0][2], (x, 20), (14, 20), (14, 10), (THROWN, 10))
    for b0, b1, b2, b3 in outs[1:]:
        site.belt(b0, (15, b0[1]), (15, 28), (THROWN, 28))
        site.belt(b1, (x, 18), (13, 18), (13, 29), (THROWN, 29))
        site.belt(b2, (x, 30), (THROWN, 30))
        site.belt(b3, (x, 31), (THROWN, 31))
    lay(site, first, outs[0][3], (16, 37), (16, 11), (THROWN, 11))


def _stackers(site: Site) -> None:
    """Each lane has four bent stackers on floors 0 and 1, and what they make leaves over them."""
    for z, lanes in enumerate(_STACKERS):
        crossings = []
        for lane, (row, side, *columns) in zip(LANE_ROWS, lanes, strict=True):
            for inlet, column in enumerate(columns):
                start, stop = lane + inlet * BLOCK, row + (-side if inlet else side)
                site.belt((CAUGHT, start), (column, start), floor=z)
                site.run(SHAPES, (column, stop, z), (8, stop, z), (8, stop, inlet), (8, row, inlet))
                site.belt((8, row), (11, row), floor=inlet)
                crossings.append(((column, start), (column, stop)))
            site.run(SHAPES, (10, row, 2), (13, row, 2), (13, row, z))
            for x in (9, 11):
                for kind, facing, y in (("-mirrored", NORTH, row - 1), ("", SOUTH, row + 1)):
                    site.put("bent-stacker" + kind, (x, y), facing)
                    site.belt((x, row), (x, y), floor=1)
                    site.belt((x, row), (x, y))
                    site.run(SHAPES, (x, y, 0), (x + 1, y, 0), (x + 1, y, 2), (x + 1, row, 2))
        for crossing in crossings:
            site.belt(*crossing, floor=z)
        gather(site, SHAPES, z, [(13, row) for row, *_ in lanes])


def _generators(site: Site) -> None:
    """Each lane has six, which face a belt on the ground. Shapes come to them on floor 2, and the
    paint of both ports on floor 1."""
    site.pipe((7, 2), (7, 57), floor=1)
    for top in (0, 2 * BLOCK):
        rows = [top + row for row in LANE_ROWS]
        for z in range(FLOORS):
            for row in rows:
                site.pipe((CAUGHT, row), (3, row), floor=z)
            site.pipe(*((3, row) for row in rows), floor=z)
        for (row, beyond), z in (((rows[0], rows[0] - 1), 0), ((rows[-1], rows[-1] + 1), 2)):
            site.run(PAINT, (3, row, z), (3, beyond, z), (3, beyond, 1), (3, row, 1))
        site.pipe((3, rows[1]), (7, rows[1]), floor=1)
    for z, middles in enumerate(_GENERATORS):
        for lane, row, x in zip(LANE_ROWS, middles, (4, 5, 5, 4), strict=True):
            site.belt((CAUGHT, BLOCK + lane), (x, BLOCK + lane), (x, row), (6, row), floor=z)
            site.run(SHAPES, (6, row, z), (6, row, 2), (12, row, 2))
            site.run(SHAPES, (8, row, 0), (14, row, 0), (14, row, z))
            site.pipe((7, row), (13, row), floor=1)
            for column in (8, 10, 12):
                _generator_pair(site, column, row)
        gather(site, SHAPES, z, [(14, row) for row in middles], BLOCK)


def _generator_pair(site: Site, x: int, row: int) -> None:
    for kind, facing, side in (("-mirrored", SOUTH, -1), ("", NORTH, 1)):
        y, outer = row + side, row + 2 * side
        site.put("crystal-generator" + kind, (x, y), facing)
        site.run(SHAPES, (x, row, 2), (x, outer, 2), (x, outer, 0), (x, y, 0), (x, row, 0))
        site.run(PAINT, (x + 1, row, 1), (x + 1, outer, 1), (x + 1, outer, 0), (x + 1, y, 0))
