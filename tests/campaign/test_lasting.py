"""No stock meets a rate, and every honest factory does."""

import json
from dataclasses import replace

import pytest

from game.campaign import lasting
from game.campaign.games import referee_of, resume, watch
from game.catalog.schedule import Schedule, Stop
from game.errors import InputError
from game.shapes.codes import parse_shape
from game.shapes.colours import parse_colour
from game.sim.simulation import Simulation
from game.sim.tick.work import MIXED, SPELL
from game.world.blocks import in_block
from game.world.commands import Build, Remove, Replace
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from game.world.rig import Rig

MINUTE = 3600
PAINTED = ". . I> F> L>\n.\nV> . G>"
LOAD, UNLOAD = Stop("A", "full"), Stop("B", "empty")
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


def railway(tiles, sources, trains=1, kind="extractor", stops=(LOAD, UNLOAD)):
    schedule = Schedule(8, stops).text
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


def test_a_trainload_that_was_saved_up_does_not_meet_a_line_by_train():
    simulation = watched(railway(200, 1))
    simulation.advance(56 * MINUTE)
    reading = lasting.by_rail(referee_of(simulation).flows, CIRCLE)
    assert reading == (480, 30, (CIRCLE, 30, 480, False))


def test_an_honest_railway_meets_a_line_by_train():
    simulation = watched(railway(200, 4, kind="item-source"))
    simulation.advance(5 * MINUTE)
    assert lasting.by_rail(referee_of(simulation).flows, CIRCLE) == (480, 480, None)


def hauled_by(stops):
    simulation = watched(railway(200, 4, kind="item-source", stops=stops))
    simulation.advance(18 * MINUTE)
    return simulation, referee_of(simulation).flows.hauled()[CIRCLE]


@pytest.mark.parametrize("stops", [(LOAD, UNLOAD) * 3, (LOAD, Stop("B", 1), UNLOAD)])
def test_a_train_counts_once_however_often_its_schedule_names_a_station(stops):
    assert hauled_by(stops)[1] == pytest.approx(hauled_by((LOAD, UNLOAD))[1], rel=0.05)


@pytest.mark.parametrize("stops", [(LOAD, UNLOAD), (UNLOAD, LOAD)])
def test_a_changed_schedule_leaves_no_record_of_the_old_one(stops):
    simulation, _ = hauled_by((LOAD, UNLOAD) * 2)
    simulation.execute(Build(railway(200, 4, kind="item-source", stops=stops), Replace.ANYTHING))
    simulation.advance(10 * MINUTE)
    hauls = referee_of(simulation).flows.hauls
    assert [key[3] for key, (_, rates) in hauls.items() if rates] == [stops.index(UNLOAD)]


def test_a_record_of_mixing_shapes_is_refused():
    state = watched(diagram("E> L>")).state()
    state.progress["flows"]["work"] = [[MIXED, *RED, *RED, 0, 0, 0]]
    with pytest.raises(InputError, match="record of what is made is damaged"):
        resume(state, 1)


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


def test_a_flood_of_different_deliveries_leaves_a_rate_its_making(monkeypatch):
    monkeypatch.setattr("game.campaign.flows.MOST_WORK", 2)
    lines = [
        diagram("I> L>", shape=code).moved(0, y) for y, code in enumerate(("CuCuCuCu", "CuCu----"))
    ]
    assert best(readings(watched(lines[0].joined(lines[1])), CIRCLE, 2)) == (120, 120)
