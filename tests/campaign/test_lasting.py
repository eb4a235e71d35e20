"""No stock meets a rate, and every honest factory does."""

import json
from dataclasses import replace

import pytest

from game.campaign import lasting
from game.campaign.games import referee_of, resume, watch
from game.catalog.schedule import Schedule, Stop
from game.shapes.codes import parse_shape
from game.shapes.colours import parse_colour
from game.sim.simulation import Simulation
from game.sim.tick.work import SPELL
from game.world.blocks import in_block
from game.world.commands import Build, Remove
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from game.world.rig import Rig

MINUTE = 3600
PAINTED = ". . I> F> L>\n.\nV> . G>"
CIRCLE, HALF, RED = map(parse_shape, ("CuCuCuCu", "CuCu----", "CrCrCrCr"))


def watched(layout, speed=120):
    simulation = Simulation.on_rig(layout, Rig(), speed, threads=1)
    watch(simulation)
    return simulation


def readings(simulation, shape, minutes):
    seen = []
    for _ in range(minutes * MINUTE // SPELL):
        simulation.advance(SPELL)
        flows = referee_of(simulation).flows
        seen.append(lasting.deliveries(flows, [shape]).get(shape, lasting.Reading()))
    return seen


def best(seen):
    return max(each.arrived for each in seen), max(each.lasting for each in seen)


def released(layout, minutes=10):
    """Let a factory fill up with its launchers missing, and then put them in."""
    launchers = Layout.of(b for b in layout if b.kind == "launcher")
    simulation = watched(Layout.of(b for b in layout if b.kind != "launcher"))
    simulation.advance(minutes * MINUTE)
    simulation.execute(Build(launchers))
    return simulation


@pytest.mark.parametrize("speed", [120, 150, 180])
def test_an_honest_factory_counts_in_full_within_a_minute(speed):
    seen = readings(watched(diagram("E> > H> > > R> > L>"), speed), parse_shape("--CuCu--"), 3)
    first = next(number for number, each in enumerate(seen) if each.arrived)
    assert all(each.lasting == each.arrived >= speed // 4 for each in seen[first + 20 :])


def test_backed_up_belts_of_the_goal_do_not_count():
    seen = readings(released(diagram("E> " + "> " * 200 + "L>")), CIRCLE, 3)
    arrived, counted = best(seen)
    assert arrived == 120 and counted <= 31
    assert max(seen).shortage == (CIRCLE, 30, 120, False)


def test_backed_up_belts_of_an_earlier_step_do_not_count():
    seen = readings(released(diagram("E> " + "> " * 200 + "H> L>")), HALF, 3)
    arrived, counted = best(seen)
    assert arrived == 40 and counted <= 31
    assert max(seen).shortage.load == CIRCLE


def test_a_tank_of_paint_does_not_count():
    layout = diagram(PAINTED, V=("paint-source", "r"))
    simulation = watched(layout)
    assert best(readings(simulation, RED, 2)) == (30, 30)
    simulation.execute(Remove(Layout.of(b for b in layout if b.kind == "paint-source")))
    last = readings(simulation, RED, 2)[-1]
    assert (last.arrived, last.lasting, last.shortage.load) == (30, 0, (0, parse_colour("r")))


def test_shapes_that_go_round_a_loop_do_not_count():
    """Two rotators undo each other, so each makes just what the other uses."""
    ring = diagram(
        "I> M> " + "> " * 40 + "R> v\n.  ^ " + "< " * 38 + "S< Q< < <\n" + ". " * 40 + "Lv",
        shape="CuCu----",
        Q="rotator-ccw",
    )
    simulation = released(ring)
    simulation.execute(Remove(Layout.of(b for b in ring if b.kind == "item-source")))
    seen = readings(simulation, HALF, 2)
    assert seen[21].arrived > 20 and not any(each.lasting for each in seen[21:])


def test_a_full_trunk_counts_only_while_its_drill_stands():
    drill = Layout.of([in_block("drill", 0, 0, -1)])
    trunk = Layout.of(in_block("trunk", x, 0, -1) for x in range(1, 60))
    simulation = watched(drill.joined(trunk))
    assert readings(simulation, CIRCLE, 4)[-1][:2] == (1440, 1440)
    simulation.execute(Remove(drill))
    assert readings(simulation, CIRCLE, 2)[21][:2] == (1440, 0)


def railway(tiles, sources, trains=1, kind="extractor"):
    schedule = Schedule(8, (Stop("A", "full"), Stop("B", "empty"))).text
    buildings = [Building("loader", 0, 0, setting="A"), Building("unloader", 0, tiles, setting="B")]
    buildings += [Building("depot", 0, 2 + n, 0, 1, schedule) for n in range(trains)]
    buildings += [Building("rail", 0, y, 0, 1) for y in range(2 + trains, tiles - 2)]
    setting = "CuCuCuCu" * (kind != "extractor")
    buildings += [Building(kind, -2, y - 2, setting=setting) for y in range(sources)]
    return Layout.of([*buildings, *(Building("launcher", 2, tiles + y) for y in range(-2, 2))])


def test_one_extractor_and_a_train_count_as_one_extractor():
    simulation = watched(railway(200, 1))
    simulation.advance(53 * MINUTE)
    arrived, counted = best(readings(simulation, CIRCLE, 6))
    assert arrived == 480 and counted <= 31


def test_a_railway_that_is_sufficient_counts_as_its_first_train_unloads():
    seen = readings(watched(railway(1500, 4, kind="item-source")), CIRCLE, 6)
    first = next(number for number, each in enumerate(seen) if each.arrived)
    assert seen[first + 21].lasting == 480


def test_a_railway_that_is_too_slow_counts_as_what_it_carries():
    seen = readings(watched(railway(4000, 4, kind="item-source")), CIRCLE, 20)
    assert best(seen) == (480, pytest.approx(1600 / (2 * 4000 / 24 / 60), rel=0.05))
    assert any(each.shortage and each.shortage.by_rail for each in seen)


def test_trains_and_their_record_are_the_same_under_any_camera_and_reload():
    hashes = set()
    for way in ("unseen", "watched", "reloaded"):
        simulation = watched(railway(300, 4, trains=2, kind="item-source"))
        for _ in range(30):
            simulation.advance(701, every_tick=way == "watched" and simulation.tick > 15_000)
            if way == "reloaded":
                state = simulation.state()
                simulation = resume(
                    replace(state, progress=json.loads(json.dumps(state.progress))), 1
                )
        assert referee_of(simulation).flows.peaks
        hashes.add(simulation.hash())
    assert len(hashes) == 1
