import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from game.catalog.schedule import Schedule, Stop, parse_schedule
from game.errors import InputError
from game.sim.query.gather import Gatherer
from game.sim.simulation import Simulation
from game.sim.snapshot import Detail, Journey, View
from game.storage.saves.read_write import Save, read_save, write_save
from game.world.area import Area
from game.world.arranging import mirrored, turned
from game.world.commands import Build, Empty, Remove, Replace, Undo
from game.world.layout import Building, Layout
from game.world.rig import Rig
from tests.sim.factories import a_minute_of
from tests.sim.stories import RAILWAY

SHUTTLE = Schedule(1, (Stop("Mine", "full"), Stop("Home", "empty")))
DEPOT = (0, 2, 0)


def line(length, schedule=SHUTTLE, feeds=("CuCuCuCu",) * 4, paint=False):
    """From a mine at the origin, due south to a home that delivers."""
    prefix, source, sink = (
        ("paint-", "paint-source", "pipe-entrance") if paint else ("", "item-source", "launcher")
    )
    return Layout.of(
        [
            Building(prefix + "loader", 0, 0, setting="Mine"),
            Building("depot", *DEPOT, 1, schedule.text),
            *(Building("rail", 0, y, 0, 1) for y in range(3, length - 2)),
            Building(prefix + "unloader", 0, length, setting="Home"),
            *(Building(source, -2, y - 2, setting=feed) for y, feed in enumerate(feeds)),
            *(Building(sink, 2, length + y) for y in range(-2, 2)),
        ]
    )


def running(layout):
    return Simulation.on_rig(layout, Rig(), threads=1)


def until(simulation, wanted, depot=DEPOT):
    for _ in range(3000):
        if wanted(report := simulation.train_of(*depot)):
            return report
        simulation.advance(20)
    raise AssertionError(report)


def homeward(simulation, tiles_left):
    return until(simulation, lambda r: r.stop == 1 and 0 < r.tiles_left < tiles_left)


def rails(*ys):
    return Layout.of(Building("rail", 0, y, 0, 1) for y in ys)


def reloaded(simulation, folder):
    write_save(folder / "trains.shapemill", Save(simulation.state()))
    return Simulation.restore(read_save(folder / "trains.shapemill").state)


def test_one_track_of_2000_tiles_carries_four_full_belts_and_joins_no_clusters():
    simulation = running(line(2000, Schedule(8, SHUTTLE.stops)))
    simulation.advance(15 * 3600)
    assert [a_minute_of(simulation, 0)["delivered"] for _ in range(8)] == [{"CuCuCuCu": 480}] * 8
    assert simulation.census()[1] == 2


@pytest.mark.parametrize("speed", [150, 180])
def test_stations_keep_up_with_faster_belts(speed):
    simulation = Simulation.on_rig(line(20, Schedule(8, SHUTTLE.stops)), Rig(), speed, threads=1)
    assert a_minute_of(simulation, 400)["delivered"] == {"CuCuCuCu": 4 * speed}


def test_it_leaves_when_full_when_empty_or_on_time():
    simulation = running(
        line(100, Schedule(2, (Stop("Mine", "full"), Stop("Home", "empty"), Stop("Mine", 7))))
    )
    assert homeward(simulation, 101).loads == (("CuCuCuCu", 400),)
    assert until(simulation, lambda report: report.stop == 2).loads == ()
    until(simulation, lambda report: report.status == Journey.AT_STATION)
    arrived = simulation.tick
    until(simulation, lambda report: report.stop == 0)
    assert 7 * 60 <= simulation.tick - arrived <= 8 * 60


def test_mixed_shapes_all_arrive():
    feeds = ("CuCuCuCu", "RrRrRrRr", "Sg------", "CuCuCuCu")
    simulation = running(line(50, Schedule(4, SHUTTLE.stops), feeds))
    simulation.advance(20 * 3600)
    simulation.synchronise()
    circles, squares, stars = (simulation.state().delivered[code] for code in feeds[:3])
    assert squares > 2000 and (circles / 2, stars) == pytest.approx((squares, squares), rel=0.1)


def test_paint_is_carried_and_none_is_lost():
    simulation = running(line(300, feeds=("b",), paint=True))
    simulation.advance(3600)
    simulation.execute(Remove(Layout.of([Building("paint-source", -2, -2)])))

    def all_of_it():
        state = simulation.state()
        return (
            state.paint["amount"].sum() + state.stock["amount"].sum() + sum(state.poured.values())
        )

    total = all_of_it()
    for _ in range(40):
        simulation.advance(611)
        assert all_of_it() == total
    assert simulation.state().poured["b"] > 16_000 * 3600


@pytest.mark.parametrize("arranged", [*(turned(RAILWAY, n) for n in range(4)), mirrored(RAILWAY)])
def test_trains_share_junctions_and_crossings_whichever_way_they_face(arranged):
    simulation = running(arranged)
    simulation.advance(3 * 3600)
    state = simulation.state()
    assert len(state.trashed) > 1 and state.poured["g"]
    assert set(state.journeys["status"]) <= {Journey.TRAVELLING, Journey.AT_STATION}
    assert len(simulation.connected(*next(b for b in arranged if b.kind == "depot")[1:4])) == len(
        arranged
    )


def test_it_takes_the_nearest_station_by_rail_and_cannot_turn_at_a_crossing():
    branch = [Building("rail-cross", 0, 10), Building("unloader", 2, 10, 0, 1, "Home")]
    simulation = running(line(100))
    simulation.execute(Build(Layout.of(branch), Replace.ANYTHING))
    assert homeward(simulation, 101).route[-1] == (0, 100)
    simulation.execute(Build(Layout.of([Building("rail-t", 0, 10)]), Replace.ANYTHING))
    until(simulation, lambda report: report.stop == 0)
    assert homeward(simulation, 101).route == ((0, 0), (0, 2 + 8), (2, 10))


def test_it_says_why_there_is_no_route_and_goes_on_once_there_is():
    simulation = running(line(100))
    homeward(simulation, 90)
    simulation.execute(Remove(rails(90)))
    report = until(simulation, lambda report: report.status == Journey.NO_ROUTE)
    assert report.reason == "No route: no rail leads from here to Home."
    simulation.execute(Remove(Layout.of([Building("unloader", 0, 100)])))
    simulation.advance(20)
    assert simulation.train_of(*DEPOT).reason == "No route: there is no station called Home."
    simulation.execute(Undo())
    simulation.execute(Undo())
    assert until(simulation, lambda r: r.status == Journey.AT_STATION).loads == (("CuCuCuCu", 200),)


def test_rail_that_it_has_passed_or_that_gains_a_branch_does_not_stop_it():
    simulation = running(line(500))
    before = homeward(simulation, 300)
    simulation.execute(Remove(rails(50)))
    simulation.execute(Build(Layout.of([Building("rail-t", 0, 400)]), Replace.ANYTHING))
    assert simulation.train_of(*DEPOT) == before


def test_a_platform_built_over_its_way_stops_it():
    simulation = running(line(500))
    homeward(simulation, 300)
    simulation.execute(Build(Layout.of([Building("loader", 1, 400)]), Replace.ANYTHING))
    report = until(simulation, lambda report: report.status != Journey.TRAVELLING)
    assert report.status != Journey.AT_STATION


def test_a_crossing_built_where_it_was_to_turn_stops_it():
    simulation = running(line(500))
    branch = [Building("rail-t", 0, 400), Building("unloader", 2, 400, 0, 1, "Home")]
    simulation.execute(Build(Layout.of(branch), Replace.ANYTHING))
    assert homeward(simulation, 300).route[-1] == (2, 400)
    simulation.execute(Build(Layout.of([Building("rail-cross", 0, 400)]), Replace.ANYTHING))
    simulation.advance(20)
    assert simulation.train_of(*DEPOT).route[-1] == (0, 500)


def test_trains_with_no_route_share_one_search_of_the_network():
    def legs_tried(trains):
        depots = [Building("depot", 0, -y, 0, 1, SHUTTLE.text) for y in range(1, trains + 1)]
        track = [Building("rail-t", 0, y) for y in range(200)]
        simulation = running(Layout.of([*depots, *track, Building("loader", 50, 0, 0, 0, "Mine")]))
        simulation.advance(20)
        assert simulation.train_of(0, -trains, 0).status == Journey.NO_ROUTE
        return simulation.railway.router.legs_tried

    assert legs_tried(20) < 2 * legs_tried(1)


def test_an_edit_beside_a_long_route_does_not_walk_all_of_it():
    simulation = running(line(50_000, Schedule(1, (Stop("Home", 1),))))
    simulation.advance(200)
    simulation.execute(Build(rails(-9)))  # the first edit makes the work lists
    tracemalloc.start()
    simulation.execute(Remove(rails(40_000)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert simulation.train_of(*DEPOT).status == Journey.STARTING
    assert peak < 200_000


@pytest.mark.parametrize("ticks", [0, 7, 100])
def test_removing_the_rail_under_it_loses_no_cargo_even_over_a_save(ticks, tmp_path):
    simulation = running(line(200))
    homeward(simulation, 100)
    track = rails(*range(3, 198))
    simulation.execute(Remove(track))
    simulation.advance(ticks)
    simulation = reloaded(simulation, tmp_path)
    simulation.advance(100)
    assert simulation.train_of(*DEPOT).loads == (("CuCuCuCu", 200),)
    simulation.execute(Build(track))
    until(simulation, lambda report: report.stop == 0)
    simulation.advance(3600)
    assert simulation.state().delivered["CuCuCuCu"] >= 200


def test_a_new_name_or_schedule_keeps_the_stock_the_cargo_and_the_journey():
    simulation = running(line(500))
    before, stock = homeward(simulation, 300), simulation.stock_at(0, 0, 0)
    schedule = Schedule(3, (Stop("Home", 5), Stop("Pit", "full")))
    changed = [Building("depot", *DEPOT, 1, schedule.text), Building("loader", 0, 0, setting="Pit")]
    simulation.execute(Build(Layout.of(changed), Replace.ANYTHING))
    after = simulation.train_of(*DEPOT)
    assert (after.stop, after.loads, after.tiles_left) == (0, before.loads, before.tiles_left)
    assert simulation.stock_at(0, 0, 0) == stock != ()


def test_stations_are_listed_without_reading_every_building():
    simulation = running(line(100).joined(rails(*range(200, 100_000))))
    simulation.execute(Remove(Layout.of([Building("loader", 0, 0)])))
    simulation.advance(20)
    tracemalloc.start()
    names, report = [s.setting for s in simulation.stations()], simulation.train_of(*DEPOT)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert names == ["Home"] and "no station called Mine" in report.reason
    assert peak < 50_000


def test_a_renamed_station_keeps_its_paint_and_the_shapes_on_its_connectors():
    ends = Layout.of(Building("pipe-entrance", 2, y) for y in range(18, 22))
    for paint, feed in ((False, "CuCuCuCu"), (True, "b")):
        simulation = running(line(20, feeds=(feed,) * 4, paint=paint))
        simulation.execute(Remove(ends))
        simulation.advance(3000)
        before = simulation.state()
        renamed = Layout.of(b._replace(setting="New") for b in simulation.stations())
        assert not simulation.execute(Build(renamed, Replace.ANYTHING)).dropped
        assert len(simulation.state().cargo) == len(before.cargo)
        assert simulation.stock_at(0, 20, 0)


def test_clearing_contents_empties_a_station_and_a_depots_train():
    simulation = running(line(2000))
    simulation.advance(6000)
    assert simulation.stock_at(0, 0, 0) and simulation.train_of(*DEPOT).loads
    simulation.execute(Empty(simulation.world.layout()))
    assert not len(simulation.state().stock)
    simulation.advance(300)
    assert simulation.stock_at(0, 0, 0)


def test_cars_move_smoothly_and_stay_on_the_track():
    simulation = running(RAILWAY)
    gatherer, area = Gatherer(simulation), RAILWAY.area().grown(2)
    view, before = View(area, area, range(1), Detail.NEAR), None
    simulation.advance(20)
    for _ in range(1500):
        simulation.advance(1)
        snapshot = gatherer.gather(view)
        assert len(snapshot.cars) == 1 + 2 + 1 + 3 * 2
        for x, y in snapshot.cars[["x", "y"]].tolist():
            under = simulation.world.building_at(int(x) + area.left, int(y) + area.top, 0)
            assert under and (
                "rail" in under.kind or "loader" in under.kind or under.kind == "depot"
            )
        if before is not None:
            steps = np.hypot(*(snapshot.trains[axis] - before[axis] for axis in "xy"))
            assert steps.max() <= 24 / 60
        before = snapshot.trains
    far = Area(500, 500, 510, 510)
    assert not len(gatherer.gather(View(far, far, range(1), Detail.NEAR)).cars)


@pytest.mark.parametrize(
    ("table", "column", "value", "cause"),
    [
        ("journeys", "stop", 5, "bound for a stop"),
        ("journeys", "elapsed", 7, "time is impossible"),
        ("journeys", "length", 9999, "route is not one"),
        ("journeys", "building", 0, "lacks a depot"),
        ("corners", "x", 7, "route is not one"),
        ("stock", "amount", 2**31 - 1, "does not fit"),
        ("stock", "rank", 3, "does not fit"),
        ("stock", "building", 5, "does not fit"),
    ],
)
def test_an_impossible_train_is_refused(table, column, value, cause):
    simulation = running(line(100))
    homeward(simulation, 50)
    state = simulation.state()
    rows = getattr(state, table).copy()
    rows[column][0] = value
    with pytest.raises(InputError, match=cause):
        Simulation.restore(replace(state, **{table: rows}))


def test_a_schedules_unknown_key_is_quoted_on_one_line():
    with pytest.raises(InputError, match=r"\A.{1,300}\Z"):
        parse_schedule('{"a\\nb": 1}')
