import random
from dataclasses import replace

import numpy as np
import pytest

from game.shapes.colours import LETTERS
from game.sim.simulation import Simulation
from game.sim.state import PAINT
from game.sim.tick.live import LITRE
from game.world.area import Area
from game.world.commands import Build, Flush, Remove, Replace, Verdict
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from game.world.rig import Rig
from tests.sim.factories import a_minute_of, factory, rate
from tests.sim.stories import MACHINES, Plot

PORTS = {"A": "pipe-exit", "L": "pipe-entrance", "V": ("paint-source", "b")}


def poured(*floors, warmup=60, **options):
    return a_minute_of(factory(*floors, **{**PORTS, **options}), warmup)["paint"]


def holding(layout, **litres):
    """A closed factory, with `r3=50` meaning 50 L of red in the fourth building's segment."""
    rows = [(n * LITRE, int(key[1:]), 0, 0, LETTERS.index(key[0])) for key, n in litres.items()]
    empty = Simulation.on_rig(layout, Rig()).state()
    return Simulation.restore(replace(empty, paint=np.array(rows, PAINT)), 1)


def level(simulation, x, y=0):
    (segment,) = simulation.segments_at(x, y, 0)
    return segment.colour, segment.litres


@pytest.mark.parametrize("speed", [120, 150, 180])
def test_every_paint_building_meets_its_rate_exactly(speed):
    for text, legend, colour, litres in (
        ("Q>", {}, "r", 300),
        ("V> " + "-> " * 30, {}, "b", 28_800),
        ("A> -> L> . . . . . .", {}, "r", 1200),
        ("X>", {}, "r", 1200),
        (".\nM>", {"M": "mixer"}, "r", 600),
    ):
        assert poured(text, speed=speed, **legend) == {colour: litres * speed // 120}, text


def test_a_pipe_of_1000_tiles_carries_what_one_of_10_does():
    short, long = (poured("A> " + "-> " * tiles + "L>", warmup=3000) for tiles in (10, 1000))
    assert short == long == {"r": 1200}


def test_a_half_full_segment_allows_half_the_top_pull():
    def first_pull(litres):
        simulation = holding(diagram("F> .\n-> ->").where(np.array([0, 2])), r0=litres)
        simulation.advance(1)
        return simulation.segments_at(1, 1, 0)[0].flow

    assert (first_pull(20), first_pull(10), first_pull(5)) == (1200, 600, 300)


@pytest.mark.parametrize("seed", range(3))
def test_starved_machines_share_equally_whatever_the_build_order(seed):
    text = """
        I> F> L> .  I> F> L>
        Q> .  +> -> -> .  ->
        .  .  -v
        I> .  +> -> -> .
        I> .  .  .  I> f> L>
    """
    buildings = list(diagram(text))
    codes = iter(form * 4 for form in ("Cu", "Ru", "Su", "Su", "Wu"))
    buildings = [b._replace(setting=next(codes)) if b.setting else b for b in buildings]
    simulation = Simulation.on_rig(Layout.of(()), Rig())
    for building in random.Random(seed).sample(buildings, len(buildings)):
        simulation.execute(Build(Layout.of([building])))
    delivered = a_minute_of(simulation, 120)["delivered"]
    assert delivered == {"CrCrCrCr": 10, "RrRrRrRr": 10, "WrWrWrWr": 10}


def test_many_producers_all_push_into_one_pipe():
    assert poured("Qv " * 40 + "\n" + "+> " * 40) == {"r": 40 * 300}


def test_a_pump_is_one_way_and_faster_from_a_tank():
    backwards = holding(diagram("-> X< ->"), r0=20)
    backwards.advance(600)
    assert (level(backwards, 0), level(backwards, 2)) == (("r", 20), ("", 0))
    assert poured("V> " + "-> " * 9 + "X> -> -> ->") == {"b": 1200}
    assert poured(".  .  .  X> -> -> ->\nV> .  G>") == {"b": 4800}


def test_a_mixer_mixes_and_an_underground_pair_is_one_segment():
    text = "Q> L> . . A> .\nV> -> -> -> -> M>"
    assert poured(text, M="mixer") == {"m": 600}


def test_segments_merge_and_split_by_volume_and_lose_nothing():
    simulation = holding(diagram("-> -> -> -> -> . ->"), r0=20, r5=10)
    assert not simulation.execute(Remove(diagram(". ->"))).dropped
    assert (level(simulation, 0), level(simulation, 2)) == (("r", 5), ("r", 15))
    assert not simulation.execute(Build(diagram(". -> . . . ->"))).dropped
    assert level(simulation, 0) == ("r", 30)


def test_a_full_pipe_keeps_its_paint_when_a_junction_replaces_one_tile():
    simulation = holding(diagram("-> -> ->"), g0=30)
    assert not simulation.execute(Build(diagram(". +>"), Replace.ANYTHING)).dropped
    assert simulation.execute(Remove(diagram("->"))).dropped == {"g": 10}


@pytest.mark.parametrize(
    ("litres", "kept", "dropped"),
    [({"r0": 9, "b1": 4}, ("r", 9), {"b": 4}), ({"r0": 5, "g1": 5}, ("g", 5), {"r": 5})],
)
def test_joining_two_colours_keeps_the_larger_and_names_the_rest(litres, kept, dropped):
    simulation = holding(diagram("-> . ->"), **litres)
    assert simulation.execute(Build(diagram(". ->"))).dropped == dropped
    assert level(simulation, 1) == kept


def test_a_drained_pipe_takes_another_colour():
    simulation = factory("I> > F> > L>\nQ> -> . -> ->")
    assert a_minute_of(simulation)["delivered"] == {"CrCrCrCr": 30}
    simulation.execute(Build(diagram(".\nV>", **PORTS), Replace.ANYTHING))
    simulation.advance(300)
    assert simulation.stalled()["another colour in the pipe"] == 1
    assert a_minute_of(simulation)["delivered"] == {"CbCbCbCb": 30}


def test_a_flush_empties_the_segment_and_the_machines_on_it():
    simulation = holding(diagram("F>\n. ->"), r0=20)
    simulation.advance(100)
    assert simulation.execute(Flush(1, 1, 0)).dropped == {"r": 20}
    assert not len(simulation.state().paint)


def test_machines_without_paint_say_so():
    simulation = Simulation.on_rig(diagram("I> F> L> . X>"), Rig())
    assert rate(simulation) == 0
    assert simulation.stalled() == {"no paint": 2, "output blocked": 1}


def test_a_well_that_keeps_a_machine_working_is_never_called_blocked():
    simulation = factory("I> > > F> > L>\nV> -> -> .", V=("paint-source", "b"))
    simulation.advance(3000)
    for _ in range(20):
        simulation.advance(20)
        assert not simulation.inspect(0, 1, 0).stall


def test_a_well_needs_a_paint_field_and_gives_its_colour():
    simulation, area = Simulation.new(3), Area(-70, -70, 70, 70)
    paints = simulation.world.terrain.tiles(area)["paint"]
    row, column = np.argwhere(paints >= 0)[0].tolist()
    wells = [Building("well", area.left + column, area.top + row), Building("well", 4, 4)]
    verdicts = simulation.execute(Build(Layout.of(wells))).verdicts
    assert verdicts.tolist() == [Verdict.FITS, Verdict.NO_PAINT_FIELD]
    simulation.advance(600)
    assert level(simulation, *wells[0][1:3]) == (LETTERS[paints[row, column]], 10)


@pytest.mark.parametrize("seed", range(10))
def test_paint_is_conserved(seed):
    """With no maker or user left, paint stays, reaches the rig, or is reported as dropped."""
    rng = random.Random(seed)
    plot = Plot(rng, MACHINES, 1)
    for building in diagram("V> +> +>", V=("paint-source", "g")).moved(3, 5):
        plot.put(building)
    for _ in range(150):
        plot.plumb()
    makers = ("well", "paint-source", "pipe-exit")
    simulation = Simulation.on_rig(Layout.of(plot.buildings), Rig(paints=("g",) * 4))
    simulation.advance(900)
    simulation.execute(Remove(Layout.of(b for b in plot.buildings if b.kind in makers)))

    def accounted():
        state = simulation.state()
        return int(state.paint["amount"].sum()) + sum(state.poured.values())

    total, pipes = accounted(), [b for b in plot.buildings if b.kind not in makers]
    assert total > 20 * LITRE
    for pipe in rng.choices(pipes, k=30):
        outcome = simulation.execute(rng.choice((Remove, Build))(Layout.of([pipe])))
        simulation.advance(rng.randrange(50))
        assert accounted() == pytest.approx(
            total - sum(outcome.dropped.values()) * LITRE, abs=1.9 * bool(outcome.dropped)
        )
        total = accounted()
