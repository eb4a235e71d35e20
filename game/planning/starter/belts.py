"""Designs for one belt. They end in the open on the ground, and only stackers need a lift."""

from game.catalog.kind import EAST, WEST
from game.planning.starter.banks import Ladder, fork, is_ladder, lay, machines_a_belt
from game.planning.starter.design import SHAPES, Design, Job, Scale, end_for
from game.world.diagrams import diagram
from game.world.site import Site

_Rows = tuple[list[int], list[int], int]
"""The row of each input and of each output, and the last column."""
_CUT_AND_TRASH = """
    .  .  >  v
    s> C> T> J>
    v  .  >  M^
    Sv C> T> ^
    v  .  >  M^
    Sv C> T> ^
    v  .  >  ^
    >  C> T> .
"""


def belt_design(job: Job) -> Design:
    if job.trashes:
        ends = [(end_for(job.inputs[0], 0, 1, WEST, 1),), (end_for(job.outputs[0], 3, 1, EAST, 1),)]
        return Design(job, Scale.BELT, diagram(_CUT_AND_TRASH.rstrip()), *ends)
    site = Site(has_vortex=False)
    arrange = _ladder if is_ladder(job) else _comb if len(job.inputs) > 1 else _fork
    inlets, outlets, last = arrange(site, job)
    for flow, row in zip(job.inputs, inlets, strict=True):
        site.leave_open((-1, row))
        lay(site, flow.carries, (-1, row), (0, row))
    for flow, row in zip(job.outputs, outlets, strict=True):
        site.leave_open((last + 1, row))
        lay(site, flow.carries, (last, row), (last + 1, row))
    inputs = (end_for(flow, 0, y, WEST, 1) for flow, y in zip(job.inputs, inlets, strict=True))
    outputs = (
        end_for(flow, last, y, EAST, 1) for flow, y in zip(job.outputs, outlets, strict=True)
    )
    return Design(job, Scale.BELT, site.layout(), tuple(inputs), tuple(outputs))


def _fork(site: Site, job: Job) -> _Rows:
    row = machines_a_belt(job) - 2
    fork(site, job, 0, row)
    return [row], [row], 2


def _ladder(site: Site, job: Job) -> _Rows:
    ladder = Ladder(job)
    ladder.build(site)
    outlets = [y for _, y in ladder.outlets]
    inlets = [*outlets, *(y for _, y in ladder.inlets[len(outlets) :])][: len(job.inputs)]
    for flow, row, inlet in zip(job.inputs, inlets, ladder.inlets, strict=True):
        lay(site, flow.carries, (0, row), inlet)
    for flow, outlet in zip(job.outputs, ladder.outlets, strict=True):
        lay(site, flow.carries, outlet, (ladder.last, outlet[1]))
    return inlets, outlets, ladder.last


def _comb(site: Site, job: Job) -> _Rows:
    """Stackers in a row, under two belts that run one above the other."""
    last = machines_a_belt(job) + 1
    site.run(SHAPES, (0, 1, 0), (0, 1, 1), (0, 0, 1))
    for x in range(1, last):
        site.put(job.machine, (x, 1), 1)
        site.belt((x - 1, 0), (x, 0), (x, 1), (x, 2), (x + 1, 2))
        site.belt((x - 1, 0), (x, 0), (x, 1), floor=1)
    site.belt((last, 2), (last, 0))
    return [0, 1], [0], last
