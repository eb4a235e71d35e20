import random
import time
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from game.catalog.kind import Behaviour
from game.catalog.kinds import KINDS, NUMBER
from game.catalog.tables import TRAITS
from game.sim.simulation import Simulation
from game.sim.state import CARGO
from game.world.blocks import in_block
from game.world.commands import Build, Clear, Remove, SetBeltSpeed
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from tests.shapes import plain
from tests.sim.factories import a_minute_of, factory, rate
from tests.sim.geometry import across, ports_of, tiles_of
from tests.sim.model import summary
from tests.sim.stories import story

SPEEDS = (120, 150, 180)
WORKING = [k for k in KINDS if Behaviour.BELT <= k.behaviour <= Behaviour.MERGER]


def alone(kind):
    floor = -min(z for _, _, z in kind.tiles)
    if kind.fills_block or kind.arms:
        return Layout.of(
            [in_block(kind.name, 0, 0, min(floor, TRAITS["top"][NUMBER[kind.name]]), 1)]
        )
    setting = "CuCuCuCu" if kind.name == "item-source" else ""
    return Layout.of([Building(kind.name, 0, 0, floor, 1, setting)])


@pytest.mark.parametrize("kind", WORKING, ids=lambda k: k.name)
def test_every_building_meets_its_rate_exactly(kind):
    results = 2 if kind.art in ("cutter", "swapper") else 1
    for speed in SPEEDS:
        simulation = factory(alone(kind), speed=speed)
        assert rate(simulation) + rate(simulation, warmup=0) == 2 * results * speed / kind.per_belt


@pytest.mark.parametrize("kind", [k for k in KINDS if not k.fixed], ids=lambda k: k.name)
def test_every_building_is_placed_run_reloaded_and_removed(kind):
    simulation = factory(alone(kind))
    simulation.advance(333)
    reloaded = Simulation.restore(simulation.state())
    for each in (simulation, reloaded):
        each.advance(333)
    assert simulation.hash() == reloaded.hash()
    assert list(simulation.execute(Remove(alone(kind))).removed) == list(alone(kind))
    assert simulation.world.count == len(simulation.state().cargo) == 0
    assert simulation.census() == (0, 0)


def test_every_chain_of_three_transport_pieces_carries_a_full_belt():
    pieces = (
        "belt", "corner", "corner-mirrored", "reader", "launcher", "splitter", "splitter-t",
        "overflow", "merger", "merger-3", "lift-up-1-forward", "lift-down-1-left",
    )  # fmt: skip
    chains, buildings = 0, []
    for names in product(pieces, repeat=3):
        chain = _chain(("item-source", *names, "belt", "launcher"), 40 * chains)
        tiles = [tile for building in chain for tile in tiles_of(building)]
        if len(set(tiles)) == len(tiles) and all(0 <= floor < 3 for _, _, floor in tiles):
            chains, buildings = chains + 1, buildings + chain
    assert chains > 1500
    assert rate(factory(Layout.of(buildings))) == 120 * chains


def _chain(names, x):
    chain, spot, heading = [], (x, 0, 1), 0
    for count, name in enumerate(names, 1):
        chain.append(Building(name, *spot, heading, "CuCuCuCu" * (name == "item-source")))
        if name == "launcher" and count < len(names):
            chain.append(Building("catcher", *across(spot, heading, 5), heading))
        outlets = [port for port in ports_of(chain[-1]) if not port[0]]
        if outlets:
            _, tile, heading = outlets[0]
            spot = across(tile, heading)
    return chain


@pytest.mark.parametrize("speed", SPEEDS)
def test_a_filter_carries_a_full_belt_at_every_speed(speed):
    assert rate(factory("I> F> L>\n. C^", speed=speed, F="filter", C=("constant", "1"))) == speed


def test_stackers_agree_with_the_plain_rules_on_random_shapes():
    rng, buildings, expected = random.Random(0), [], Counter()
    parts = ("--", "--", "P-", "cr", "Cu", "Rg", "Sb", "Wy")
    for x in range(0, 1000, 5):
        stacker = Building("stacker", x, 0)
        codes = ["Cu" + "".join(rng.choices(parts, k=3)) for _ in range(2)]
        for (_, tile, side), code in zip(ports_of(stacker), codes, strict=False):
            buildings.append(Building("item-source", *across(tile, side), side ^ 2, code))
        buildings += [stacker, Building("launcher", x + 1, 0)]
        expected[plain.write(plain.stack(*map(plain.read, codes)))] += 20
    assert a_minute_of(factory(Layout.of(buildings)))["delivered"] == expected


def test_a_trash_takes_four_full_belts():
    simulation = factory(".  Iv .\nI> T> I<\n.  I^ .")
    assert a_minute_of(simulation)["trashed"] == {"CuCuCuCu": 480}


def test_the_vortex_takes_a_full_belt_at_every_inlet():
    simulation = Simulation.new(0)
    (vortex,) = simulation.world.layout()
    sources = [
        Building("item-source", *across(tile, side), side ^ 2, "RuRuRuRu")
        for _, tile, side in ports_of(vortex)
    ]
    simulation.execute(Build(Layout.of(sources)))
    assert rate(simulation) == 120 * 6 * 4 * 3
    assert simulation.census()[1] == len(sources)


def test_the_full_rate_returns_after_a_block():
    simulation, gap = factory("I> > S> > M> > > L>"), diagram(">").moved(5, 0)
    simulation.execute(Remove(gap))
    assert rate(simulation) == 0
    assert simulation.stalled() == {"output blocked": 3}
    simulation.execute(Build(gap))
    assert rate(simulation, warmup=5) == 120


@pytest.mark.parametrize("kind", ["merger", "merger-mirrored", "merger-t", "merger-3"])
@pytest.mark.parametrize("rotation", range(4))
def test_saturated_inputs_of_a_merger_share_equally(kind, rotation):
    feeds = ("CuCuCuCu", "RuRuRuRu", "SuSuSuSu", "WuWuWuWu")
    simulation = factory(Layout.of([Building(kind, 0, 0, 0, rotation)]), feeds=feeds)
    shares = list(a_minute_of(simulation)["delivered"].values())
    assert shares == ([40] * 3 if kind == "merger-3" else [60] * 2)


def test_an_overflow_splitter_uses_its_side_only_for_what_cannot_go_straight():
    free = a_minute_of(factory(".  T>\nI> O> > L>"))
    slow = a_minute_of(factory(".  T>\nI> O> R> L>"))
    assert (free["delivered"], free["trashed"]) == ({"CuCuCuCu": 120}, {})
    assert (slow["delivered"], slow["trashed"]) == ({"CuCuCuCu": 60}, {"CuCuCuCu": 60})


def test_a_cutter_needs_no_room_for_an_empty_half():
    assert rate(factory(".  .\nI> C> L>", shape="CuCu----")) == 30
    assert rate(factory(".  .\nI> C> L>", shape="CuCuCuCu")) == 0


def test_a_launcher_takes_the_furthest_catcher_and_the_rearmost_chooses_first():
    simulation = factory("L> L> . A> A> . . . A>")
    pairs = [{b.x for b in simulation.connected(x, 0, 0)} for x in (0, 1, 8)]
    assert pairs == [{0, 4}, {1, 3}, {8}]


def test_off_the_rig_a_lone_launcher_blocks_and_a_lone_catcher_does_nothing():
    simulation = Simulation.new(0)
    simulation.execute(Build(diagram("I> L> . . . . . A> >").moved(-12, 0)))
    assert rate(simulation) == 0
    assert {item[0].x for item in summary(simulation)["cargo"]} == {-12, -11}


def test_a_full_ring_keeps_turning():
    state = factory("> v\n^ <").state()
    cargo = [(0x000F, 0, row, 0, travelled) for row in range(4) for travelled in (30, 60)]
    simulation = Simulation.restore(replace(state, cargo=np.array(cargo, CARGO)))
    simulation.advance(1000)
    assert sorted(simulation.state().cargo["travelled"]) == [10] * 4 + [40] * 4


def test_a_loop_keeps_a_full_belt_moving_then_fills_stops_and_restarts():
    loop = ".  v  <  <\nI> M> >  S> > L>"
    simulation, way_out = factory(loop), diagram(">").moved(4, 1)
    assert rate(simulation) >= 60
    simulation.execute(Remove(way_out))
    assert a_minute_of(simulation, warmup=300)["handovers"] == 0
    simulation.execute(Build(way_out))
    assert rate(simulation) >= 60


def test_editing_one_tile_keeps_the_shapes_on_every_other():
    simulation = factory("I> > > R> > > > > > >\n. . . . . . . . . . . L>")
    simulation.advance(2000)
    for x in (9, 5, 3):
        before = summary(simulation)["cargo"]
        removed = simulation.execute(Remove(diagram(">").moved(x, 0))).removed
        kept = [item for item in before if item[0].x != x]
        assert summary(simulation)["cargo"] == kept != before
        simulation.execute(Build(removed))
        simulation.execute(Build(diagram(">").moved(10, 0)))
        assert summary(simulation)["cargo"] == kept


def test_a_mass_delete_costs_no_more_for_each_building_than_a_small_one():
    """The factory has loops, paint, wires and trains. A cost that grew as the square would show."""

    def seconds_each(copies):
        layout = Layout.of(story(1).buildings).repeated((40 * n, 0) for n in range(copies))
        simulation = factory(layout)
        simulation.advance(200)
        began = time.thread_time()
        simulation.execute(Clear(layout.area(), 0))
        return (time.thread_time() - began) / copies

    small = min(seconds_each(10) for _ in range(2))
    assert seconds_each(200) < 3 * small


def test_a_change_of_speed_lands_on_a_window_at_least_a_second_later():
    simulation = factory("I> > > L>")
    simulation.advance(7)
    simulation.execute(SetBeltSpeed(180))
    simulation.advance(72)
    assert simulation.belt_speed == 120
    simulation.advance(1)
    assert (simulation.belt_speed, rate(simulation)) == (180, 180)


def test_lanes_keep_time_when_their_stamps_outgrow_32_bits():
    old, young = (factory("I> > > R> > > > L>") for _ in range(2))
    old.tables.lanes.rows["epoch"] -= 2**32 - 1000
    for simulation in (old, young):
        simulation.advance(2000)
    assert old.hash() == young.hash()
    assert old.tables.lanes.rows["epoch"][1:3].min() > 0


def test_the_clock_is_good_for_ten_years_at_a_million_times_real_speed():
    start = factory("I> > R> > L>").state()
    late = Simulation.restore(replace(start, tick=10 * 365 * 86400 * 60 * 10**6))
    assert rate(late) == 60


@pytest.mark.parametrize("gap", range(6))
def test_a_launcher_throws_into_the_vortex_from_as_far_as_it_throws_to_a_catcher(gap):
    simulation = Simulation.new(0, threads=1)
    west = simulation.world.layout().area().left
    simulation.execute(Build(diagram("I> > L>").moved(west - 3 - gap, 0)))
    assert rate(simulation) == (120 if gap <= 4 else 0)
