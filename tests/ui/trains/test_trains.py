"""Building, scheduling and riding trains, with the mouse and the keys."""

import math
from dataclasses import replace

import numpy as np
import pygame
import pytest

from game.catalog.kind import EAST, NORTH, SOUTH, WEST, Carries
from game.catalog.schedule import MAX_STOPS, Schedule, Stop, parse_schedule
from game.cli.bench.trains import long_track
from game.planning.fitting import fit
from game.planning.ground import Ground, lookup_in
from game.planning.routing import DragPath
from game.planning.stations import named
from game.planning.tools import Drag, Tool
from game.sim.simulation import Simulation
from game.sim.snapshot import Detail, Journey
from game.ui.trains.route_map import route_dots
from game.ui.words.trains import status_of
from game.world.commands import Build
from game.world.layout import Building, Layout
from game.world.site import Site

Y = 40
MINE, DEPOT, MILL = (104, Y), (108, Y), (113, Y)
SHUTTLE = Schedule(2, (Stop("Mine", "full"), Stop("Mill", "empty")))


def line(schedule=None, stations=("Mine", "Mill")):
    """A track with a depot between a loading and an unloading station, if they are given."""
    site = Site()
    if stations:
        site.put("loader", MINE, SOUTH, text=stations[0])
        site.put("item-source", (MINE[0], Y - 2), SOUTH, text="RrRrRrRr")
        site.put("unloader", MILL, SOUTH, text=stations[1])
    if schedule:
        site.put("depot", DEPOT, text=schedule.text)
    site.rail((100, Y), (118, Y))
    return site.layout()


def start(player, layout, *more):
    player.start(*layout, *more).camera.jump_to(105, Y, 32)
    player.screen.pace.paused = True
    player.frames()
    return player


def take(player, *keys):
    player.choose("Trains")
    player.press(*keys)


def run(player, seconds):
    player.ask(lambda simulation: simulation.advance(round(60 * seconds)))
    player.frames(3, 0.3)


def standing(player, cell):
    return player.buildings().get((*cell, 0))


def schedule_of(player):
    player.frames()
    return parse_schedule(standing(player, DEPOT).setting)


def open_depot(player, schedule=SHUTTLE, *more):
    start(player, line(schedule), *more).drag(DEPOT)
    player.frames()
    return player.screen.railway


def replace_text(player, text):
    player.press("BACKSPACE")
    player.type(text)
    player.frames()


@pytest.mark.parametrize("keys", [("3",), ("3", "TAB"), ("4",), ("4", "TAB")])
def test_a_station_turns_to_its_rail_replaces_it_and_is_named_in_one_step(player, keys):
    take(start(player, line(stations=())), *keys)
    before = player.buildings()
    player.drag(MINE)
    station = standing(player, MINE)
    assert (station.rotation, len(player.buildings())) == (SOUTH, len(before) - 3)
    assert station.setting
    assert not player.app.dialog
    player.chord("Z")
    assert player.buildings() == before


def test_turning_a_station_over_a_rail_swaps_its_side_and_keeps_its_name(player):
    take(start(player, line()), "3")
    player.hover(MINE)
    turns = []
    for _ in range(3):
        player.press("R")
        turns += [g.rotation for g in player.screen.builder.preview.layout if g.kind == "loader"]
    assert turns == [NORTH, SOUTH, NORTH]
    player.drag(MINE)
    assert standing(player, MINE)[4:] == (NORTH, "Mine")
    assert is_track_whole(player)


def is_track_whole(player):
    player.frames()
    return standing(player, (118, Y)) in set(player.ask(lambda sim: sim.connected(100, Y, 0)))


@pytest.mark.parametrize("cell", [MINE, DEPOT, MILL])
def test_turning_a_placed_station_or_depot_swaps_its_side_and_keeps_the_track(player, cell):
    before = start(player, line(SHUTTLE)).buildings()
    player.hover(cell)
    player.press("R")
    turned = player.ask(lambda simulation: simulation.world.building_at(*cell, 0))
    old = before[*cell, 0]
    assert turned[4:] == ((old.rotation + 2) % 4, old.setting)
    assert is_track_whole(player)
    player.press("R")
    assert player.buildings() == before


def test_a_station_with_no_track_turns_by_a_quarter(player):
    start(player, [Building("loader", *MINE)]).hover(MINE)
    player.press("R")
    assert [building.rotation for building in player.buildings().values()] == [SOUTH]


@pytest.mark.parametrize(("outlets", "figure"), [(0, "0 of 480"), (1, "120 of 480")])
def test_an_unloading_station_is_rated_by_its_four_belts(player, outlets, figure):
    trash = [Building("trash", MILL[0], Y + 2)] * outlets
    run(start(player, line(Schedule(1, SHUTTLE.stops)), *trash), 130)
    player.hover(MILL)
    player.frames()
    facts = player.screen.inspector.card.shows()
    assert (facts.rate[0].figure, bool(facts.reason)) == (figure, not outlets)


def test_a_rail_drag_goes_on_through_a_flight_home(player):
    take(start(player, []), "1")
    player.drag((100, Y), (98, Y), let_go=False)
    player.press("H")
    player.until(lambda: not player.camera.moving)
    player.button(False, player.pixel((6, 0)))
    assert len(player.buildings()) == 100 - 6 + Y + 1


@pytest.mark.parametrize(
    ("ending", "is_built"), [(pygame.BUTTON_LEFT, True), (pygame.BUTTON_RIGHT, False)]
)
def test_a_drag_let_go_on_the_minimap_flies_there_and_ends_at_the_next_click(
    player, ending, is_built
):
    take(start(player, []), "1")
    player.drag((100, Y), (102, Y), let_go=False)
    minimap = player.spots()["Minimap"].rect
    player.button(False, (minimap.centerx + 30, minimap.centery))
    player.frames()
    player.click_at((minimap.centerx + 30, minimap.centery))
    player.until(lambda: not player.camera.moving)
    assert not player.buildings()
    assert player.screen.drag_note.shows()
    end = round(player.camera.x), Y
    assert end[0] > 115
    player.drag(end, button=ending)
    assert len(player.buildings()) == (end[0] - 99) * is_built
    assert not player.screen.drag_note.shows()


@pytest.mark.parametrize(
    "other", [Building("rail", 104, Y - 1), Building("rail-t", 105, Y, 0, SOUTH)]
)
def test_a_station_cuts_no_other_track(player, other):
    rails = (rail for rail in line(stations=()) if rail[1:4] != other[1:4])
    take(start(player, rails, other), "3")
    before = player.buildings()
    player.drag(MINE)
    assert player.buildings() == before


def test_no_fresh_name_is_taken():
    simulation = Simulation.new(7, threads=1)
    row = Layout.of([Building("loader", 0, Y)]).repeated((3 * n, 0) for n in range(400))
    for rows in (row, row.moved(0, 10)):
        simulation.execute(Build(named(rows, simulation)))
    assert len({station.setting for station in simulation.stations()} - {""}) == 800


def test_a_new_depot_opens_and_its_train_runs_to_the_stops_that_are_picked(player):
    take(start(player, line()), "2")
    player.drag(DEPOT)
    player.frames()
    run(player, 1)
    assert player.screen.railway.panel.shows().status.headline == "No stops"
    player.choose("Add a stop")
    player.choose("Mine")
    player.frames()
    player.drag(MILL)
    player.frames()
    player.choose("Wagons: 1")
    assert schedule_of(player) == Schedule(1, SHUTTLE.stops)
    run(player, 110)
    assert player.ask(lambda simulation: simulation.stock_at(*MILL, 0)) == (("RrRrRrRr", 200),)


def test_the_list_of_stations_marks_those_that_no_rail_leads_to(player):
    panel = open_depot(player, SHUTTLE, Building("loader", 108, Y + 5, setting="Isle")).panel
    player.choose("Add a stop")
    player.frames()
    assert {call.name: call.is_cut_off for call in panel.shows().calls} == {
        "Isle": True,
        "Mine": False,
        "Mill": False,
    }


def test_the_panel_warns_of_a_wait_for_shapes_that_never_come(player):
    panel = open_depot(player).panel
    run(player, 8)
    assert panel.shows().status == ("At Mine", "Loading at Mine until it is full.", "text")
    player.drag((MINE[0], Y - 2), button=pygame.BUTTON_RIGHT)
    run(player, 20)
    assert panel.shows().status.detail == "No shapes reach this station."


def test_the_panel_warns_of_a_station_that_is_full(player):
    site = Site()
    site.put("paint-loader", MINE, SOUTH, text="Mine")
    site.put("paint-source", (MINE[0], Y - 2), SOUTH, text="r")
    site.put("paint-unloader", MILL, SOUTH, text="Mill")
    site.put("depot", DEPOT, text=Schedule(5, SHUTTLE.stops).text)
    site.rail((100, Y), (118, Y))
    start(player, site.layout()).drag(DEPOT)
    run(player, 70)
    assert player.screen.railway.panel.shows().status.detail.endswith("no room for the load.")


def test_a_depot_put_on_a_depot_keeps_its_schedule(player):
    take(start(player, line(SHUTTLE)), "2")
    player.drag(DEPOT)
    assert schedule_of(player) == SHUTTLE


def test_stops_are_reordered_timed_and_removed_and_each_change_is_undone(player):
    open_depot(player)
    player.choose("Sooner 2")
    assert schedule_of(player).stops == SHUTTLE.stops[::-1]
    player.choose("Leaving 1")
    for bad in ("0", "3601", "soon", "1.5", "²"):
        player.press("A", mod=pygame.KMOD_LCTRL)
        player.type(bad)
        assert "whole number" in player.app.dialog.problem
    player.press("A", mod=pygame.KMOD_LCTRL)
    player.type("90")
    assert schedule_of(player).stops[0] == Stop("Mill", 90)
    player.choose("Leaving 1")
    replace_text(player, "")
    assert schedule_of(player).stops[0] == Stop("Mill", "empty")
    player.choose("Remove 2")
    assert schedule_of(player).stops == (Stop("Mill", "empty"),)
    player.chord(*"ZZZZ")
    assert schedule_of(player) == SHUTTLE


def test_the_panel_stays_put_whatever_is_pointed_at(player):
    panel, places = open_depot(player, Schedule(1, SHUTTLE.stops * 3)).panel, set()
    for cell in (DEPOT, MINE, (110, Y + 3), (MINE[0], Y - 2)):
        player.hover(cell)
        places.add(panel.rect.left)
    assert places == {12}


def test_a_full_list_is_paged_and_takes_no_more(player):
    open_depot(player, Schedule(1, SHUTTLE.stops * (MAX_STOPS // 2)))
    assert "Add a stop" not in player.spots()
    player.choose("More")
    player.choose(f"Remove {MAX_STOPS}")
    assert len(schedule_of(player).stops) == MAX_STOPS - 1
    assert "Add a stop" in player.spots()


@pytest.mark.parametrize("name", ["Quarry", '<b>"%s" {0}\\ 駅'])
def test_schedules_follow_a_new_name_in_one_step(player, name):
    railway = open_depot(player)
    player.drag((MINE[0] + 2, Y - 1))
    replace_text(player, name)
    assert standing(player, MINE).setting == name
    assert schedule_of(player).stops == (Stop(name, "full"), SHUTTLE.stops[1])
    assert railway.panel.shows().calls[0][:2] == (name, standing(player, MINE))
    player.chord("Z")
    assert (standing(player, MINE).setting, schedule_of(player)) == ("Mine", SHUTTLE)


def test_schedules_keep_a_name_that_another_station_has(player):
    open_depot(player, SHUTTLE, Building("loader", 300, Y, setting="Mine"))
    player.drag((MINE[0] + 2, Y - 1))
    replace_text(player, " ")
    assert "needs a name" in player.app.dialog.problem
    player.type("Quarry")
    assert (standing(player, MINE).setting, schedule_of(player)) == ("Quarry", SHUTTLE)


def test_a_name_that_would_overfill_a_schedule_changes_nothing(player):
    schedule = Schedule(1, (SHUTTLE.stops[0],) * MAX_STOPS)
    open_depot(player, schedule)
    player.drag((MINE[0] + 2, Y - 1))
    replace_text(player, '"' * 40)
    assert (standing(player, MINE).setting, schedule_of(player)) == ("Mine", schedule)
    assert "Nothing was changed" in player.screen.notice.shows().text


def test_the_panel_and_the_card_say_why_there_is_no_route(player):
    railway = open_depot(player, Schedule(1, (Stop("Atlantis", "full"),)))
    run(player, 2)
    for words in (railway.panel.shows().status.detail, player.screen.inspector.card.shows().reason):
        assert words == "There is no station called Atlantis."
    player.drag(DEPOT, button=pygame.BUTTON_RIGHT)
    player.frames()
    assert railway.panel.shows() is None


def test_a_card_names_a_station_and_counts_its_stock(player):
    run(start(player, line()), 30)
    player.hover(MINE)
    player.frames()
    facts = player.screen.inspector.card.shows()
    ((_, count),) = player.ask(lambda simulation: simulation.stock_at(*MINE, 0))
    assert (facts.name, facts.rate[-1].figure, len(facts.holds)) == ("Mine", f"{count} of 1,600", 1)


@pytest.mark.parametrize("zoom", [32, 2])
def test_a_click_on_a_train_opens_it(player, zoom):
    run(start(player, long_track(1000)), 10)
    (train,) = player.screen.game.snapshot.trains
    player.camera.jump_to(train["x"], train["y"], zoom)
    player.frames()
    player.drag((int(train["x"]) + 3, int(train["y"])))
    report = player.screen.railway.timetable.report
    assert report.status == Journey.TRAVELLING
    last = [status_of(replace(report, tiles_left=n, seconds_left=1)).detail for n in (1, 0)]
    assert last == ["1 tile to go · 1 s", "Arriving"]


def test_the_route_is_dotted_from_the_train_to_its_stop(player):
    player.start().camera.jump_to(5, 2, 32)
    dots = route_dots(
        [(0, 0), (4, 0), (4, 3), (9000, 3)], (2.4, 0.5), player.camera, player.app.theme
    )
    tiles = sorted((x - 0.5, y - 0.5) for x, y in dots)
    assert tiles == [(3, 0), (4, 1), (4, 2), *((x, 3) for x in range(5, 25))]


def board(player):
    start(player, long_track(2000)).camera.jump_to(10, 10, 33)
    player.frames()
    player.drag((10, 10))
    player.frames()
    player.choose("Ride")
    player.frames(3, 1)
    return player.screen.game


def test_a_ridden_train_stands_still_on_the_screen_and_no_frame_has_a_hole(player):
    game, pixels = board(player), set()
    for _ in range(2):
        run(player, 5)
    for ticks in (1, 3, 2, 7, 1, 1, 200, 2, 200, 5):
        player.ask(lambda simulation, ticks=ticks: simulation.advance(ticks))
        game.gathers_in_step = False
        game.runner.exchange(game.renderer.view(player.camera), wait=True)
        player.app.frame(1 / 60)
        seen, cars = player.camera.area(), game.snapshot.cars
        assert game.snapshot.still.area.holds(seen)
        nose = cars["x"].max() + np.float64(game.snapshot.view.area.left)
        shift = math.floor(0.5 - player.camera.x * 33)
        pixels.add(math.floor(nose * 33 + 0.5) + shift)
    assert player.camera.x > 350
    assert len(pixels) == 1


@pytest.mark.parametrize("way", ["ESCAPE", "H", "D", "drag", "button", "wheel"])
def test_anything_but_zooming_gets_off(player, way):
    board(player)
    if way == "drag":
        player.drag((12, 14), (15, 14))
    elif way == "button":
        player.choose("Get off")
    elif way == "wheel":
        player.post(pygame.MOUSEWHEEL, precise_y=-3)
    else:
        player.key(True, way)
        player.frames()
        player.key(False, way)
    run(player, 10)
    assert (player.camera.x > 100) == (way == "wheel")
    assert not player.app.dialog


def test_a_rail_dragged_from_far_away_joins_the_loose_ends_that_it_is_near(player):
    ends = [Building("rail", x, y) for x, y in ((99, Y), (100, Y), (5000, 700), (5001, 700))]
    take(start(player, line(stations=()).where([]), *ends), "1")
    player.camera.jump_to(2500, 0, 0.2)
    player.frames()
    assert player.screen.game.snapshot.view.detail == Detail.FAR
    player.drag((115, Y + 10), (3000, Y + 10), (4985, 690), let_go=False)
    assert len(player.screen.builder.preview.layout) == 4901 + 700 - Y
    player.button(False, player.pixel((4985, 690)))
    player.frames()
    joined = player.ask(lambda simulation: Ground(lookup_in(simulation.world), Carries.TRAINS))
    rails = player.buildings().values()
    loose = [p.tile[:2] for rail in rails for p in joined.ports(rail) if not joined.is_linked(p)]
    assert (sorted(loose), len(rails)) == ([(99, Y), (5001, 700)], 4903 + 700 - Y)


@pytest.mark.parametrize("seed", range(20))
def test_a_long_drag_lays_what_fitting_every_step_would(seed):
    random, simulation = np.random.default_rng(seed), Simulation.new(7, threads=1)
    simulation.execute(
        Build(Layout.of([Building("loader", 110, Y + 9, 0, (EAST, WEST)[seed % 2])]))
    )
    for _ in range(5):
        first, *cells = map(tuple, random.integers((100, Y), (120, Y + 20), (4, 2)).tolist())
        drag = Drag.at(first, 0)
        for cell in cells:
            drag = drag.anchored().to(cell, 0)
        ground = Ground(lookup_in(simulation.world), Carries.TRAINS)
        pieces, lifted, _ = fit(ground, DragPath(drag.legs).steps(ground))
        build = Tool("rail").command(drag, simulation.world)
        assert (sorted(build.layout), sorted(build.removing)) == (sorted(pieces), sorted(lifted))
        simulation.execute(Build(build.layout, removing=build.removing))
