"""Mines and pumps fit real fields, and give what they say."""

import numpy as np
import pytest

from game.catalog.kind import STEPS
from game.planning.starter.design import JOBS, PAINT, Scale
from game.planning.starter.designs import design
from game.planning.starter.mining import fitted, fitted_in
from game.shapes.codes import shape_code
from game.shapes.colours import LETTERS
from game.sim.simulation import Simulation
from game.world.area import Area
from game.world.blocks import block_of, in_block, port
from game.world.commands import Build, Verdict
from game.world.layout import Building, Layout
from game.world.rig import Rig
from game.world.terrain import FIELD, NO_PAINT, Terrain
from tests.sim.factories import a_minute_of

FAR = Area(600, -300, 1200, 300)
each_job = pytest.mark.parametrize("job", [JOBS["mine"], JOBS["pump"]], ids=lambda job: job.name)


def deep_in_a_field(terrain, job, area, depth=5):
    """The first tile with the job's sort of field on every side, and what it yields."""
    tiles = terrain.tiles(area)
    wanted = tiles["paint"] != NO_PAINT if job.name == "pump" else tiles["low"] != 0
    windows = np.lib.stride_tricks.sliding_window_view(wanted, (2 * depth + 1,) * 2)
    row, column = (np.argwhere(windows.all(axis=(2, 3)))[0] + depth).tolist()
    low, high, paint = tiles[row, column].tolist()
    return area.left + column, area.top + row, shape_code((low, high)) if low else LETTERS[paint]


def build(game, layout):
    assert set(game.execute(Build(layout)).verdicts) == {Verdict.FITS}


def build_with_drains(game, made):
    (end,) = made.outputs
    (dx, dy), is_wet = STEPS[end.side], end.carries == PAINT
    build(game, made.layout)
    if made.scale == Scale.BELT:
        ends = [Building("", end.x, end.y, 0, end.side)]
    else:
        ends = port("pipe-exit" if is_wet else "catcher", end.x + dx, end.y + dy, end.side)
        build(game, Layout.of(ends))
    kind = "pipe-entrance" if is_wet else "trash"
    build(game, Layout.of(b._replace(kind=kind, x=b.x + dx, y=b.y + dy) for b in ends))


def yield_of(game, made):
    """What a design gives in a minute on its field, with its output thrown away."""
    build_with_drains(game, made)
    if made.outputs[0].carries != PAINT:
        return a_minute_of(game)["trashed"]
    # Only the rig takes paint away for good, so the field's colour is carried over to it.
    layout = game.world.layout()
    wells = [b for b in layout if b.kind == "well"]
    colours = game.world.terrain.fields_at([b.x for b in wells], [b.y for b in wells])["paint"]
    (colour,) = set(colours.tolist())
    own = Layout.of(b for b in layout if b.kind != "vortex")
    return a_minute_of(Simulation.on_rig(own, Rig(paints=(LETTERS[colour],) * 4), threads=1))[
        "paint"
    ]


@each_job
@pytest.mark.parametrize("scale", [Scale.BELT, Scale.PORT])
@pytest.mark.parametrize("seed", range(1, 9))
def test_a_design_gives_its_rate_on_a_real_field(job, scale, seed):
    game = Simulation.new(seed, 1)
    x, y, product = deep_in_a_field(
        game.world.terrain, job, FAR if seed > 4 else Area(-64, -64, 64, 64), 4
    )
    made = fitted_in(game.world, job, scale, x, y, seed % 4)
    assert made.outputs[0].side == seed % 4
    assert made.rate == design(job.name, scale).rate
    assert yield_of(game, made) == {product: made.rate}


@each_job
@pytest.mark.parametrize("scale", [Scale.BELT, Scale.PORT])
@pytest.mark.parametrize("speed", [120, 150, 180])
def test_a_design_keeps_up_with_every_belt_speed(job, scale, speed):
    made = design(job.name, scale)
    rig = Rig(takes_open_outlets=True, drains_unused_segments=scale == Scale.BELT)
    minute = a_minute_of(Simulation.on_rig(made.layout, rig, speed, threads=1))
    assert sum({**minute["delivered"], **minute["paint"]}.values()) == made.rate * speed // 120


@each_job
@pytest.mark.parametrize("rotation", range(4))
def test_designs_keep_clear_of_what_stands(job, rotation):
    game = Simulation.new(5, 1)
    x, y, product = deep_in_a_field(game.world.terrain, job, FAR, 9)
    column, row = block_of(x, y)
    standing = [Building("belt", x + n, y + 2 * n, n % 3) for n in range(-2, 3)]
    build(game, Layout.of([*standing, in_block("trunk", column + 2, row + 2)]))
    made = fitted_in(game.world, job, Scale.PORT, x, y, rotation)
    assert yield_of(game, made) == {product: made.rate}
    for scale in (Scale.PORT, Scale.BELT, Scale.BELT):
        if other := fitted_in(game.world, job, scale, x, y, rotation):
            build(game, other.layout)


class Disc(Terrain):
    """One round field, smaller than any on a real map."""

    def fields_at(self, xs, ys):
        fields = np.zeros(xs.shape, FIELD)
        fields["low"] = (xs - 8) ** 2 + (ys - 10) ** 2 <= self.seed
        return fields


@pytest.mark.parametrize("radius_squared", [25, 30, 34])
def test_a_small_field_is_shared_evenly_among_the_lanes(radius_squared):
    made = fitted(Disc(radius_squared), JOBS["mine"], Scale.PORT, 8, 10)
    assert 1440 > made.rate == 30 * sum(b.kind == "extractor" for b in made.layout)
    rates = []
    for launcher in (b for b in made.layout if b.kind == "launcher"):
        alone = Layout.of(b for b in made.layout if b.kind != "launcher" or b == launcher)
        rates += a_minute_of(Simulation.on_rig(alone, Rig(), threads=1))["delivered"].values()
    assert len(rates) == 12 and sum(rates) == made.rate and max(rates) - min(rates) <= 30


def test_a_block_that_a_field_covers_is_enough_for_a_port():
    terrain = Terrain(5)
    x, y, _ = deep_in_a_field(terrain, JOBS["mine"], Area(2000, 0, 2600, 600), 18)
    made = fitted(terrain, JOBS["mine"], Scale.PORT, x, y)
    assert made.area == Area.of_tile(*block_of(x, y))


def test_there_is_no_design_off_its_sort_of_field():
    terrain = Terrain(5)
    x, y, _ = deep_in_a_field(terrain, JOBS["mine"], FAR, 9)
    assert [fitted(terrain, JOBS["pump"], scale, x, y) for scale in JOBS["pump"].scales] == [
        None
    ] * 2
