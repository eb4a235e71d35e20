import math
import threading
from dataclasses import replace
from itertools import combinations

import pygame
import pytest

from game.shapes.codes import parse_shape, shape_code
from game.sim.measure.trial import try_out
from game.sim.simulation import Simulation
from game.storage.saves.read_write import Marker
from game.ui.editors.shape_viewer import ShapeViewer, parts_in_words
from game.ui.factory.opening import Opening
from game.ui.framework.floating import free_place
from game.ui.inspect.averages import Averages
from game.ui.inspect.outlines import outline
from game.ui.inspect.paint_overlay import BLUE, GREEN
from game.ui.inspect.signs import edge_of, troubled_ports
from game.ui.menu import play
from game.ui.widgets.sheet import Sheet
from game.ui.widgets.theme import rgb
from game.world.area import Area
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from game.world.rig import Rig

PAINTS = {"V": ("paint-source", "b"), "W": ("paint-source", "g")}
PAINTING = """
    I> >  F> >  T>
    V> -> .  -> ->
"""


def closed(player, *floors, seconds=60, **legend):
    """A factory that the rig neither feeds nor empties, after it has run for a while."""
    simulation = Simulation.on_rig(diagram(*floors, **{**PAINTS, **legend}), Rig(), threads=1)
    simulation.advance(seconds * 60)
    play(player.app, Opening(simulation, "Factory"))
    player.frames()
    return player.screen


def card_over(player, cell):
    player.hover(cell)
    player.frames(3, 0.3)
    return player.screen.inspector.card.shows()


def said(player):
    return player.screen.notice.shows().text


def colour_at(player, point):
    return tuple(
        player.app.window.picture().get_at([int(at) for at in player.camera.to_screen(point)])
    )[:3]


def is_marked(player, point):
    x, y = map(int, player.camera.to_screen(point))
    return rgb("danger") in [
        player.app.window.picture().get_at((x + i, y + 2))[:3] for i in range(-8, 9)
    ]


def tick(player):
    player.frames()
    return player.ask(lambda simulation: simulation.tick)


def tried(player, cell=None):
    if cell:
        player.hover(cell)
        player.press("O", "T")
    tester = player.screen.trials.panel.tester
    player.until(lambda: tester.attempt.result)
    player.frames(1)
    return tester.attempt.result


def test_hovering_shows_the_rate_against_the_top_rate_and_what_is_held(player):
    closed(player, "I> > R> > T>", shape="RrRr----")
    machine = card_over(player, (2, 0))
    assert (machine.rate[0].figure, machine.rate[0].share, machine.reason) == ("60 of 60", 1, "")
    belt = card_over(player, (3, 0))
    assert (belt.rate[0].figure, belt.headline, belt.reason) == ("60 of 120", "", "")
    assert machine.offers == belt.offers == ()
    assert card_over(player, (1, 0)).holds == ((parse_shape("RrRr----"), 2),)
    assert card_over(player, (1, 2)) is None


def test_a_cutter_says_and_marks_which_output_is_blocked(player):
    screen = closed(player, ".  . .  > .\nI> > C> > T>")
    card = card_over(player, (2, 1))
    assert (card.headline, card.rate[0].figure) == ("Output blocked", "0 of 30")
    assert "outlet" in card.reason
    inspection = screen.probe.reading.inspection
    assert [edge_of(inspection.building, port) for port in troubled_ports(inspection)] == [(3, 0.5)]
    assert is_marked(player, (3, 0.5)) and not is_marked(player, (3, 1.5))


@pytest.mark.parametrize(
    ("text", "cell", "headline"),
    [
        ("> R> T>", (1, 0), "No input"),
        ("I> F> T>", (1, 0), "No paint"),
        ("V> +> W<", (2, 0), "Another colour in the pipe"),
    ],
)
def test_a_stalled_machine_says_why(player, text, cell, headline):
    screen = closed(player, text)
    card = card_over(player, cell)
    assert card.headline == headline and headline.lower() not in card.reason.lower()
    assert card.offers[0][0] == "Follow the jam"
    assert troubled_ports(screen.probe.reading.inspection)


def test_hovering_a_pipe_shows_its_segment_and_a_key_flushes_it(player):
    closed(player, PAINTING)
    assert colour_at(player, (4.5, 2)) != rgb("text")
    player.press("SPACE")
    assert card_over(player, (1, 1)).paint[0].remark == "Run the game to see its flow"
    for _ in range(7):
        player.ask(lambda simulation: simulation.advance(20))
        (pipe,) = card_over(player, (1, 1)).paint
    assert (pipe.name, pipe.remark) == ("Blue pipe", "300 L a minute flow out")
    assert pipe.figure.endswith("of 50 L") and pipe.share > 0.75
    assert colour_at(player, (4.5, 2)) == rgb("text")
    player.press("U")
    assert said(player).startswith("Flushed") and said(player).endswith("L of blue.")
    assert card_over(player, (1, 1)).paint[0][:3] == ("Empty pipe", "0 of 50 L", 0)
    player.press("U")
    assert said(player) == "There is no paint here to flush."


@pytest.mark.parametrize("stride", [1, 5, 15, 16, 20])
def test_the_average_flow_is_exact_whenever_it_is_read(stride):
    simulation = Simulation.on_rig(diagram(PAINTING, **PAINTS), Rig(), threads=1)
    simulation.advance(3600)
    flows, steady = Averages(), set()
    for _ in range(600 // stride):
        simulation.advance(stride)
        flows.note(simulation.tick, {"pipe": simulation.segments_at(1, 1, 0)[0].flow})
        steady |= {round(flows["pipe"])} if flows.is_steady("pipe") else set()
    assert steady == {300}


def test_a_segment_is_surveyed_a_few_times_a_second_at_most(player, monkeypatch):
    closed(player, PAINTING)
    asked, survey = [], Simulation.segments_at
    monkeypatch.setattr(Simulation, "segments_at", lambda *a: asked.append(a) or survey(*a))
    player.hover((1, 1))
    player.frames(57)
    assert 1 <= len(asked) <= 4


def test_an_outline_is_the_fewest_runs_and_stays_open_where_the_area_cuts_it():
    far = 10**9
    pipes = Layout.of(Building("pipe", far + x, 5) for x in range(3))
    whole = outline(pipes, Area(far - 5, 0, far + 9, 9), range(1)) - [far, 0, far, 0]
    assert sorted(whole.tolist()) == [[0, 5, 0, 6], [0, 5, 3, 5], [0, 6, 3, 6], [3, 5, 3, 6]]
    assert len(outline(pipes, Area(far - 5, 0, far + 1, 9), range(1))) == 3
    assert len(outline(pipes, Area(far - 5, 0, far + 9, 9), range(1, 3))) == 0


def test_one_key_follows_a_jam_to_another_floor(player):
    screen = closed(player, "I> R> > U>", ". . . . " + "> " * 40 + "R>", seconds=200)
    player.camera.jump_to(1, 0, 30)
    player.hover((1, 0))
    player.press("J")
    player.frames(10, 0.1)
    cause = screen.signs.spotlight.inspection
    assert cause.building == Building("rotator-cw", 44, 0, 1)
    assert cause.reason == "Its outlet leads nowhere."
    assert (player.camera.x, player.camera.y, player.camera.floor) == (44.5, 0.5, 1)
    assert (
        not screen.inspector.card.sheet and card_over(player, (43, 0)).headline == "Standing still"
    )
    player.press("ESCAPE")
    assert not screen.signs.spotlight and not player.app.dialog


def test_over_bare_ground_the_key_follows_the_nearest_stalled_machine(player):
    screen = closed(player, "I> R> >\n.\n.\n.\nI> R> > >")
    player.hover((1, 3))
    player.press("J")
    assert screen.signs.spotlight.inspection.building == Building("belt", 3, 4)


def test_the_paint_overlay_gives_litres_in_green_and_flow_in_blue(player):
    closed(player, PAINTING)
    player.press("SPACE", "F8")
    for _ in range(7):
        player.ask(lambda simulation: simulation.advance(20))
        player.frames()
    figures = player.screen.debug.paint_overlay.figures
    assert len(figures) == 5 and figures[2.5, 1][1] == "300" and int(figures[2.5, 1][0]) >= 50
    assert figures[4.5, 1.5][1] == "300" and 8 < float(figures[4.5, 1.5][0]) <= 10
    x, y = player.pixel((4, 1))
    for top, colour in ((y - 12, GREEN), (y, BLUE)):
        pixels = pygame.surfarray.array3d(
            player.app.window.picture().subsurface((x - 9, top, 18, 12))
        )
        assert abs(pixels.astype(int) - colour).max(axis=2).min() < 12


def test_following_where_there_is_no_jam_says_so(player):
    screen = closed(player, "I> R> T>")
    for cell, words in (((1, 0), "Nothing is holding it up"), ((1, 2), "No machine in view")):
        player.hover(cell)
        player.press("J")
        assert words in said(player) and not screen.signs.spotlight


def test_a_belt_that_points_the_wrong_way_is_marked_until_it_is_gone(player):
    screen = closed(player, "I> > > < > T>")
    assert set(screen.signs.dead_ends) == {(3, 0.5)}
    assert is_marked(player, (3, 0.5))
    player.drag((3, 0), button=pygame.BUTTON_RIGHT)
    player.frames()
    assert screen.signs.dead_ends == []


def test_pause_stops_the_clock_and_a_step_is_one_tick(player):
    closed(player, "I> > T>")
    player.press("SPACE")
    paused_at = tick(player)
    player.frames(20)
    assert tick(player) == paused_at
    player.press("N", "N")
    player.choose("Single step")
    assert tick(player) == paused_at + 3
    player.choose("Carry on")
    player.until(lambda: tick(player) > paused_at + 10)


def test_speeds_go_up_to_as_fast_as_possible_with_no_warning(player):
    screen, runner = closed(player, "I> > T>"), player.screen.game.runner
    player.press("PERIOD")
    player.choose("Faster")
    assert runner.speed == 4
    player.press(*["COMMA"] * 6)
    assert runner.speed == 0.25
    player.press(*["PERIOD"] * 9)
    assert runner.speed == math.inf
    slow = replace(player.screen.game.snapshot, overloaded=True, game_speed=0.412)
    player.screen.game.snapshot = slow
    screen.pace.measure(slow, 1)
    assert (screen.pace.shows().measured, screen.pace.overload_warning()) == ("runs at 0.41×", None)
    player.choose("Normal speed")
    player.screen.game.snapshot = slow
    assert runner.speed == 1 and "cannot keep up" in screen.pace.overload_warning().text


def viewed(player, pixel):
    player.point(pixel)
    player.frames()
    player.press("I")
    code = shape_code(player.app.dialog.shape)
    player.press("ESCAPE")
    return code


def test_the_viewer_takes_the_shape_of_an_item_a_field_or_a_delivery(player):
    player.start(
        Building("item-source", -8, 0, setting="SgSg----:Cr------"), Building("belt", -7, 0)
    )
    player.ask(lambda sim: sim.advance(600))
    player.ask(lambda sim: sim.ledger.delivered.update({parse_shape("WyWyWyWy"): 3}))
    player.frames(3, 0.3)
    assert viewed(player, player.pixel((-7, 0))) == "SgSg----:Cr------"
    assert viewed(player, player.spots()["WyWyWyWy"].rect.center) == "WyWyWyWy"
    cell = a_field(player)
    player.camera.jump_to(*cell)
    assert viewed(player, player.pixel(cell)) == field_code(player, cell)


def field_code(player, cell):
    return shape_code(player.screen.game.terrain.fields_at([cell[0]], [cell[1]])[0].tolist()[:2])


def a_field(player):
    return next(c for c in ((18, 0), (-18, 0)) if field_code(player, c) == "RuRuRuRu")


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("CuCu", "8 letters, not 4"),
        ("CuCuCuCq", "'Cq' is no part"),
        (":".join(["CuCuCuCu"] * 5), "fifth layer"),
        (" ", "Type a code"),
        ("é<b>" * 90, "is not a shape"),
    ],
)
def test_the_viewer_explains_a_bad_code_and_stays(player, text, fault):
    player.start().press("I")
    player.type(text)
    assert fault in player.app.dialog.fault


def test_the_viewer_follows_the_typing_and_copies_the_code(player):
    player.start().press("I")
    viewer = player.app.dialog
    for text, code in (("P-crRuRu", "P-crRuRu"), (":Sk", "P-crRuRu"), ("------", None)):
        player.post(pygame.TEXTINPUT, text=text)
        player.frames()
        assert shape_code(viewer.shape) == (code or "P-crRuRu:Sk------")
    player.choose("Copy")
    assert pygame.scrap.get_text() == "P-crRuRu:Sk------"
    assert parts_in_words(["P-", "cr", "Ru", "Ru"]) == ["1 pin", "1 red crystal", "2 squares"]


def test_a_selection_is_tested_and_its_rows_fly_to_the_limit(player):
    screen = closed(player, "> " * 3 + "R> " + "> " * 30 + "H> >")
    player.camera.jump_to(0, 0, 40)
    trial = tried(player, (1, 0))
    assert trial.delivered == {"CuCu----": 40} and trial.settled
    player.choose("Half destroyer at 34, 0")
    player.frames(10, 0.1)
    assert player.camera.x == 34.5 and "limit" in screen.signs.spotlight.inspection.reason
    player.choose("Close")
    assert not screen.trials.panel.sheet


def test_a_selection_that_never_settles_is_not_given_a_rate(player, monkeypatch):
    monkeypatch.setattr("game.sim.measure.trial.WARMUPS", (1,))
    screen = closed(player, "> " * 30)
    written, text = [], Sheet.text
    monkeypatch.setattr(Sheet, "text", lambda *a, **k: written.append(a[1]) or text(*a, **k))
    assert not tried(player, (1, 0)).settled and screen.trials.panel.sheet
    assert "Not settled" in " ".join(written) and "DELIVERS A MINUTE" not in written


def test_the_feed_and_the_paint_of_a_test_can_be_set(player):
    closed(player, "> F> >")
    assert tried(player, (1, 0)).delivered == {"CrCrCrCr": 30}
    player.choose("cyan")
    assert tried(player).delivered == {"CcCcCcCc": 30}
    player.choose("Feed")
    player.type("--------")
    assert player.app.dialog.fault == "A shape needs at least one part."
    player.press("A", mod=pygame.KMOD_LCTRL)
    player.type("Su--Su--")
    assert tried(player).delivered == {"Sc--Sc--": 30}
    player.choose("Sc--Sc--")
    assert isinstance(player.app.dialog, ShapeViewer)


def test_a_tested_extractor_gives_the_shape_of_its_field(player):
    x, y = a_field(player.start())
    player.start(Building("extractor", x, y), Building("belt", x + 1, y)).camera.jump_to(x, y)
    assert tried(player, (x, y)).delivered == {"RuRuRuRu": 30}


def test_the_game_goes_on_during_a_test_and_closing_it_stops_the_work(player, monkeypatch):
    screen, begun, go = closed(player, "> R> >"), threading.Event(), threading.Event()
    monkeypatch.setattr(
        "game.ui.inspect.tester.try_out", lambda *a: begun.set() or (go.wait(60) and try_out(*a))
    )
    player.press("T")
    assert "Select some buildings" in said(player)
    player.hover((1, 0))
    player.press("O", "T")
    attempt, before = screen.trials.panel.tester.attempt, tick(player)
    player.until(lambda: begun.is_set() and tick(player) > before + 5)
    assert attempt.result is None and screen.trials.panel.sheet
    player.press("ESCAPE", "ESCAPE")
    go.set()
    assert attempt.future.exception(60) and attempt.done == 0 and not screen.trials.panel.sheet


@pytest.mark.parametrize("size", [(1280, 720), (900, 900), (3840, 2160), (1080, 660)])
def test_the_fullest_panels_find_room(player, size):
    screen = closed(player, "I> " + "F> " * 9 + "\nV>", seconds=100)
    player.screen.markers.all = tuple(Marker("far", n, 99) for n in range(20))
    shapes = {parse_shape(f"C{colour}" * 4): 1 for colour in "urgbcmy"}
    player.ask(lambda simulation: simulation.ledger.delivered.update(shapes))
    tried(player, (9, 0))
    player.resize(size)
    player.camera.jump_to(8, 0, 40)
    player.press("SPACE")
    assert card_over(player, (9, 0)).reason and screen.trials.panel.sheet
    rects = [panel.rect for panel in player.screen.board.panels if panel.sheet]
    assert not any(first.colliderect(second) for first, second in combinations(rects, 2))
    player.press("I")
    assert all(pygame.Rect((0, 0), size).contains(r) for r in (*rects, player.app.dialog.rect))


def test_a_floating_panel_goes_down_its_edge_before_it_goes_inwards():
    room, corner = pygame.Rect(0, 0, 1000, 600), pygame.Rect(800, 0, 200, 300)
    assert free_place((200, 300), room, [corner], 1).topleft == (800, 300)
    assert free_place((200, 301), room, [corner], 1).topleft == (600, 0)


def test_nothing_is_painted_again_while_nothing_changes(player):
    screen = closed(player, "I> > R>")
    tried(player, (2, 0))
    card_over(player, (2, 0))
    panels = screen.inspector.card, screen.trials.panel, screen.pace
    sheets = [panel.sheet for panel in panels]
    player.frames(6, 0.3)
    assert all(sheets) and [panel.sheet for panel in panels] == sheets
