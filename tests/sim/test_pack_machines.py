from dataclasses import replace

import pytest

from game.catalog.kinds import use_packs
from game.errors import InputError
from game.planning.toolset import kind_named
from game.sim.simulation import Simulation
from game.sim.snapshot import Stall
from game.world.arranging import Motion
from game.world.commands import Build, Remove, Undo
from game.world.layout import Building, Layout
from game.world.stands import STAND_RIG, stand_for
from tests.packs import MACHINES, works
from tests.sim.factories import a_minute_of

MADE = {
    "quarterer": ["--Cr----"],
    "folder": ["WyCrRgSb"],
    "tower": ["CrRgSbWy:CrRgSbWy:CmRmSmWm"],
    "fork-lift-slicer": ["------Sb", "Wy------", "--CrRg--"],
    "dipper": ["CrRgcmcm"],
    "drip": ["CrRgSbWy"],
}
A_MINUTE = {
    "quarterer": (60, 75, 90),
    "folder": (45, 3600 / 64, 3600 / 54),
    "tower": (20, 25, 30),
    "fork-lift-slicer": (3600 / 32, 3600 / 26, 3600 / 22),
    "dipper": (120, 150, 180),
    "drip": (0.5, 0.625, 0.75),
}


@pytest.fixture(autouse=True)
def in_use():
    use_packs([works()])


def running(name, speed=120, rig=STAND_RIG):
    simulation = Simulation.on_rig(stand_for(kind_named(f"works/{name}")), rig, speed, 1)
    simulation.advance(3 * 3600)
    return simulation


@pytest.mark.parametrize("name", MACHINES)
def test_a_machine_makes_its_shapes_at_exactly_the_rate_that_is_shown(name):
    for speed, rate in zip((120, 150, 180), A_MINUTE[name], strict=True):
        simulation = running(name, speed)
        assert kind_named(f"works/{name}").rate_at(speed) == pytest.approx(rate)
        before = simulation.state().delivered
        simulation.advance(round(3600 / rate) * 100)
        made = {code: n - before.get(code, 0) for code, n in simulation.state().delivered.items()}
        assert made == dict.fromkeys(MADE[name], 100)
        assert simulation.inspect(0, 0, 0).reason == ""


@pytest.mark.parametrize("name", ["folder", "tower", "fork-lift-slicer"])
def test_a_mirror_image_does_the_same_work(name):
    made = (a_minute_of(running(each))["delivered"] for each in (name, f"{name}-mirrored"))
    assert next(made) == next(made)


def test_inlets_fill_the_hand_in_the_order_of_the_entry():
    places = {"CuCuCuCu": (-1, 0, 0), "RuRuRuRu": (-1, 1, 0), "Su------": (-1, 0, 1)}
    sources = [Building("item-source", *at, setting=code) for code, at in places.items()]
    layout = Layout.of([Building("works/tower", 0, 0), *sources])
    simulation = Simulation.on_rig(layout, STAND_RIG, threads=1)
    assert a_minute_of(simulation)["delivered"] == {"CuCuCuCu:RuRuRuRu:Sm------": 20}


def test_a_machine_uses_the_paint_that_its_entry_says():
    """Its 200 L a minute are 10 L a shape, so its own tank of 60 L is good for six."""
    state = running("tower").state()
    dry = replace(STAND_RIG, fills_unfed_segments=False)
    tank = state.paint[state.paint["own"] == 1]
    tank["amount"] = 60 * 3600
    simulation = Simulation.restore(replace(state, rig=dry, paint=tank, cargo=state.cargo[:0]), 1)
    simulation.advance(3 * 3600)
    assert simulation.state().delivered[MADE["tower"][0]] == state.delivered[MADE["tower"][0]] + 6


@pytest.mark.parametrize("name", MACHINES)
@pytest.mark.parametrize("motion", [Motion(False, 1, 30, 4), Motion(True, 2, -30, 0)], ids=str)
def test_a_machine_that_is_moved_or_reloaded_carries_on_as_it_was(name, motion):
    still, moved = running(name), running(name)
    layout = moved.world.layout()
    outcome = moved.execute(Build(motion.of(layout), removing=layout, motion=motion))
    assert len(outcome.placed) == len(layout)
    assert (outcome.lost, outcome.dropped) == (0, {})
    reloaded = Simulation.restore(moved.state(), 1)
    for each in (still, moved, reloaded):
        each.advance(9000)
    assert moved.state().delivered == still.state().delivered
    assert moved.hash() == reloaded.hash()
    moved.execute(Undo())
    assert sorted(moved.world.layout()) == sorted(layout)
    moved.execute(Remove(layout))
    assert moved.census() == (0, 0)


def test_a_stalled_machine_says_which_connector_is_at_fault():
    dry = running("tower", rig=replace(STAND_RIG, fills_unfed_segments=False)).inspect(0, 0, 0)
    assert (dry.stall, dry.reason) == (Stall.NO_PAINT, "Nothing fills its pipe.")
    source = Building("item-source", -1, 0, setting="CuCuCuCu")
    ends = [Building("trash", 1, y) for y in (-1, 0)]
    layout = Layout.of([source, Building("works/fork-lift-slicer", 0, 0), *ends])
    simulation = Simulation.on_rig(layout, replace(STAND_RIG, takes_open_outlets=False), threads=1)
    simulation.advance(600)
    blocked = simulation.inspect(0, 0, 0)
    assert (blocked.stall, blocked.reason) == (Stall.BLOCKED, "Its third outlet leads nowhere.")


def test_a_world_takes_no_machine_of_a_pack_that_it_was_not_started_with():
    simulation = Simulation.new(0, threads=1)
    with pytest.raises(InputError, match="Drip is from a pack that this factory does not use"):
        simulation.execute(Build(Layout.of([Building("works/drip", 9, 9)])))
    assert simulation.world.count == 1
