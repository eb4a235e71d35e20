"""Each design for an operation gives its stated rate of the right product, lane by lane."""

from collections import Counter

import pytest

from game.campaign.reading import campaign
from game.catalog.kind import BLOCK, EAST, LANES, NORTH, WEST
from game.planning.starter.design import JOBS, PAINT, SHAPES, Scale
from game.planning.starter.designs import all_designs, design
from game.shapes.codes import parse_shape, shape_code
from game.shapes.colours import LETTERS, mix, parse_colour
from game.shapes.operations import apply
from game.shapes.value import NOTHING
from game.sim.simulation import Simulation
from game.world.area import Area
from game.world.blocks import in_block, port
from game.world.commands import IS_PLACED, Build
from game.world.layout import Building, Layout
from game.world.modules import modules_in
from game.world.rig import Rig
from tests.sim.factories import a_minute_of

OPERATIONS = [name for name, job in JOBS.items() if Scale.TRUNK in job.scales]
FIRSTS = [f"{form}{colour}RuCu--" for form in "CRS" for colour in "rgby"]
SECONDS = [f"Wu--Su{form}{colour}" for form in "SCR" for colour in "cmwk"]
each_operation = pytest.mark.parametrize("job", OPERATIONS)
each_speed = pytest.mark.parametrize("speed", [120, 150, 180])


def results(job, first, second):
    """The codes or the letter that a job makes of two."""
    if job.operation is None:
        return [LETTERS[mix(parse_colour(first), parse_colour(second))]]
    other, colour = (
        (NOTHING, parse_colour(second)) if len(second) == 1 else (parse_shape(second), 0)
    )
    return [
        shape_code(each) for each in apply(job.operation.value, parse_shape(first), other, colour)
    ]


def feeds_for(job):
    """For each operand, something different for each lane. Generators share their paint."""
    colours = ("rgbyrgbyrgby", "g" * LANES if job.name == "crystal" else "gbrbbrgcmycw")
    wet = [flow.carries == PAINT for flow in (*job.inputs, *job.inputs)[:2]]
    return [colours[n] if wet[n] else (FIRSTS, SECONDS)[n] for n in range(2)]


def source(end, x, y, floor, setting):
    kind = "paint-source" if end.carries == PAINT else "item-source"
    return Building(kind, x, y, floor, EAST, setting)


def drain(end, x, y, floor):
    """A belt that shows what left, and something that delivers it."""
    if end.carries == PAINT:
        return [Building("pipe", x, y, floor), Building("pipe-entrance", x + 1, y, floor)]
    return [Building("belt", x, y, floor), Building("launcher", x + 1, y, floor)]


def on_rig(layout, others, speed, rig=None):
    return Simulation.on_rig(layout.joined(Layout.of(others)), rig or Rig(), speed, threads=1)


def made_in_a_minute(factory, warmup=300):
    """Splitters deal evenly, so the last machines reach their rate once the first have queues."""
    minute = a_minute_of(factory, warmup)
    return {**minute["delivered"], **minute["paint"]}


def code_of(row):
    return shape_code((int(row["low"]), int(row["high"])))


def carried_by(factory):
    state = factory.state()
    buildings = list(state.layout)
    return {buildings[row["building"]]: code_of(row) for row in state.cargo}


def check_lanes(made, others, outlets, speed):
    """`outlets` has the first tile beyond each lane of each output."""
    feeds, expected, beyond = feeds_for(made.job), Counter(), {}
    for end, tiles in zip(made.outputs, outlets, strict=True):
        for lane, tile in enumerate(tiles):
            product = results(made.job, feeds[0][lane], feeds[1][lane])[end.number]
            expected[product] += end.rate * speed // 120 // len(tiles)
            others += drain(end, *tile)
            if end.carries == SHAPES:
                beyond[Building("belt", *tile)] = product
    factory = on_rig(made.layout, others, speed)
    assert made_in_a_minute(factory) == expected
    assert beyond.items() <= carried_by(factory).items()


@each_speed
@pytest.mark.parametrize("job", [name for name, job in JOBS.items() if job.inputs])
def test_a_design_for_a_belt_keeps_it_full(job, speed):
    made, feeds = design(job, Scale.BELT), feeds_for(JOBS[job])
    sources = [source(end, end.x - 1, end.y, 0, feeds[end.number][0]) for end in made.inputs]
    check_lanes(made, sources, [[(end.x + 1, end.y, 0)] for end in made.outputs], speed)


@each_speed
@each_operation
def test_a_design_for_a_port_keeps_each_lane_full_and_in_its_place(job, speed):
    """Paint comes through mains, so that each port brings no more than it can."""
    made, feeds, others, outlets = design(job, Scale.PORT), feeds_for(JOBS[job]), [], []
    for end in made.inputs:
        is_wet = end.carries == PAINT
        senders = port("pipe-entrance" if is_wet else "launcher", -2, end.y, EAST)
        others += [*senders, in_block("main" if is_wet else "trunk", -1, end.y)]
        others += [
            source(end, b.x - 1, b.y, b.floor, feed)
            for b, feed in zip(senders, feeds[end.number], strict=True)
        ]
    for end in made.outputs:
        receivers = port("pipe-exit" if end.carries == PAINT else "catcher", 1, end.y, EAST)
        others += receivers
        outlets.append([(b.x + 1, b.y, b.floor) for b in receivers])
    check_lanes(made, others, outlets, speed)


@each_speed
@each_operation
def test_a_design_for_a_trunk_keeps_it_full(job, speed):
    """The second input comes round a corner, since the rig feeds each side with one thing."""
    made = design(job, Scale.TRUNK)
    (first, *_), (second, *_) = feeds_for(made.job)
    corners = [
        in_block(
            ("main" if end.carries == PAINT else "trunk") + "-corner-mirrored", -1, end.y, 0, NORTH
        )
        for end in made.inputs[1:]
    ]
    rig = Rig((SECONDS[0], SECONDS[0], FIRSTS[0], FIRSTS[0]), ("g", "g", "r", "r"))
    factory, products = on_rig(made.layout, corners, speed, rig), results(made.job, first, second)
    expected = {products[end.number]: end.rate * speed // 120 for end in made.outputs}
    assert made_in_a_minute(factory) == expected
    state, end = factory.state(), made.outputs[0]
    leaving = state.layout.rows[state.freight["building"]]
    last = state.freight[(leaving["x"] // BLOCK == end.x) & (leaving["y"] // BLOCK == end.y)]
    assert end.carries == PAINT or {code_of(row) for row in last} == {products[end.number]}


def test_designs_that_touch_form_a_chain():
    chain, left = Layout.of(()), 0
    for job in ("half-destroy", "rotate-cw", "paint"):
        made = design(job, Scale.TRUNK)
        chain, left = chain.joined(made.layout.moved(BLOCK * left, 0)), left + made.size[0]
    assert made_in_a_minute(on_rig(chain, [], 120)) == {"--CrCr--": 48 * 120}


def test_an_empty_half_does_not_slow_the_other():
    factory = on_rig(design("cut", Scale.PORT).layout, [], 120, Rig(("----CuCu",) * 4))
    assert made_in_a_minute(factory) == {"----CuCu": 1440}


@pytest.mark.parametrize("made", list(all_designs()), ids=lambda made: made.name)
def test_a_design_is_sound_and_follows_the_convention(made):
    world = Simulation.on_rig(Layout.of(()), Rig(), threads=1).world
    assert IS_PLACED[world.judge(Build(made.layout))].all()
    assert made.area == Area(0, 0, *made.size)
    assert {(end.x, end.side) for end in made.inputs} <= {(0, WEST)}
    assert {(end.x, end.side) for end in made.outputs} == {(made.size[0] - 1, EAST)}
    assert made.fits_itself or made.inputs[0].y == made.outputs[0].y
    names = [module.name for module in modules_in(made.layout)]
    assert names == [made.title] * (made.scale != Scale.BELT)


def test_the_goal_that_teaches_cutters_has_a_design_for_them():
    goals = campaign().before(campaign().named["cutting"])
    unlocked = {*campaign().start, *(kind for goal in goals for kind in goal.unlocks)}
    assert design("cut-west", Scale.BELT).kinds <= unlocked
