"""Belts and pipes, dragged with the mouse. Each diagram's top left tile is `CORNER`."""

import pygame
import pytest

from game.catalog.kind import EAST, NORTH, SOUTH, WEST, Carries
from game.planning.ground import ports_of
from game.planning.toolset import kind_named, rate
from game.ui.build.toolbar import Variants
from game.world.commands import Verdict
from game.world.diagrams import diagram
from game.world.layout import Building

CORNER = (5, -8)
PIPES = dict(
    zip(
        ["EW", "NS", "ES", "SW", "EN", "NW", "ESW", "ENW", "ENS", "NSW", "ENSW"],
        "─│┌┐└┘┬┴├┤┼",
        strict=True,
    )
)


def drawn(*floors, **legend):
    return set(diagram(*floors, **legend).moved(*CORNER))


def at(*cells):
    return [(CORNER[0] + x, CORNER[1] + y) for x, y in cells]


def standing(player):
    return set(player.buildings().values())


def carry_on(player, cell, let_go=True):
    player.hover(*at(cell))
    if let_go:
        player.button(False, player.pixel(*at(cell)))


def pipes(player):
    """The ground floor, with each plain pipe as the sides that it opens to."""
    marks = {"pipe-entrance": "(", "pipe-exit": ")"}
    rows = [[" "] * 9 for _ in range(6)]
    for b in standing(player):
        sides = "".join(sorted("ESWN"[port.side] for port in ports_of(b, Carries.PAINT)))
        is_pipe = kind_named(b.kind).title == "Pipe"
        rows[b.y - CORNER[1]][b.x - CORNER[0]] = PIPES[sides] if is_pipe else marks.get(b.kind, "#")
    return "/".join("".join(row).rstrip() for row in rows).rstrip("/")


@pytest.mark.parametrize(
    ("before", "cells", "after"),
    [
        (". . .\n> > >", [(1, 1), (1, 0)], ". ^ .\n> S> >"),
        (". . .\n> > >", [(1, 0), (1, 1)], ". v .\n> M> >"),
        (". . .\n> > >", [(2, 0), (2, 1)], ". . v\n> > M>"),
        (". ^ .\n> S> >", [(1, 1), (1, 2)], ". ^ .\n> Z> >\n. v ."),
        (". v .\n> M> >", [(1, 2), (1, 1)], ". v .\n> N> >\n. ^ ."),
        (". ^\n> ^", [(1, 1), (1, 2)], ". ^\n> Y>\n. v"),
        ("> > > >", [(0, 0), (1, 0), (2, 0), (2, 1)], "> > s> >\n. . v ."),
        ("> > >", [(2, 0), (0, 0)], "< < <"),
        (". . T> . .", [(0, 0), (4, 0)], "> L> T> A> >"),
        (". T> . . T> .", [(0, 0), (5, 0)], "L> T> . . T> A>"),
        (". v .\n. v .\n. v .", [(0, 1), (2, 1)], ". v .\nL> v A>\n. v ."),
        (". R> .", [(0, 0), (2, 0)], "> R> >"),
        (". L> . A> .", [(0, 0), (4, 0)], "> L> . A> >"),
        (". ^ .\n> O> .", [(0, 1), (2, 1)], ". ^ .\n> O> >"),
        ("I> . . T>", [(3, 0), (0, 0)], "I> > > T>"),
        ("Iv", [(0, 0)], "Iv\nv"),
        (". Iv .\n> > >", [(1, 0), (1, 1)], ". Iv .\n> M> >"),
        (". Rv .\n> > >", [(1, 0), (1, 1)], ". Rv .\n> M> >"),
        (". Tv .\n> > >", [(1, 1), (1, 0)], ". Tv .\n> S> >"),
        ("Iv Iv Iv Rv", [(0, 1), (4, 1)], "Iv Iv Iv Rv\n> M> M> > >"),
    ],
    ids=[
        "leaving splits",
        "joining merges",
        "joining the last tile merges",
        "a splitter grows",
        "a merger grows",
        "a corner becomes a T",
        "leaving after running along",
        "against the flow reverses",
        "over a machine",
        "over two in one throw",
        "over another belt",
        "through a machine in line",
        "along a pair",
        "along an overflow splitter",
        "from the sink to the source",
        "a click on a machine",
        "from an extractor into the belt it touches",
        "from a machine into the belt it touches",
        "from a belt into the trash it touches",
        "past a row of extractors",
    ],
)
def test_a_dragged_belt_does_what_was_meant_and_undoes_as_one(player, before, cells, after):
    player.start(*drawn(before)).press("1")
    player.drag(*at(*cells))
    assert standing(player) == drawn(after)
    player.chord("Z")
    assert standing(player) == drawn(before)


@pytest.mark.parametrize(
    ("before", "cells"),
    [
        (". T> T> T> T> T> .", [(0, 0), (6, 0)]),
        (". . .\n. v .", [(0, 0), (0, 1), (3, 1)]),
        (". T> . . A>", [(0, 0), (2, 0)]),
    ],
    ids=["too wide", "right after a corner", "another line's catcher is in reach"],
)
def test_what_cannot_be_jumped_is_left_standing_and_shown_refused(player, before, cells):
    player.start(*drawn(before)).press("1")
    player.drag(*at(*cells), let_go=False)
    assert player.screen.builder.preview.refusal
    carry_on(player, cells[-1])
    assert standing(player) > drawn(before)
    assert not any(building.kind == "launcher" for building in standing(player))


def test_anchors_add_corners_and_can_be_taken_back(player):
    player.start().press("1")
    player.drag(*at((0, 0), (2, 0), (2, 1)), let_go=False)
    player.press("C")
    carry_on(player, (0, 1), let_go=False)
    player.press("C")
    carry_on(player, (0, 4), let_go=False)
    player.press("BACKSPACE")
    carry_on(player, (1, 2))
    assert standing(player) == drawn("> > v\n. v <\n. v .")


def test_a_path_jumps_over_itself_and_closes_a_ring(player):
    player.start().press("1")
    player.drag(*at((0, 2), (4, 2), (4, 0)), let_go=False)
    player.press("C")
    player.hover(*at((2, 0)))
    carry_on(player, (2, 4), let_go=False)
    player.press("C")
    player.hover(*at((0, 4)))
    carry_on(player, (0, 2))
    assert standing(player) == {
        *drawn(". . v < <\n. . Lv . ^\n> > > > ^\n^ . Av . .\n^ < < . ."),
    }


def test_r_reverses_a_dragged_belt_along_the_same_path(player):
    player.start().press("1")
    player.drag(*at((0, 0), (2, 0), (2, 1)), let_go=False)
    player.press("R")
    carry_on(player, (2, 1))
    assert standing(player) == drawn("< < <\n. . ^")


@pytest.mark.parametrize(
    ("tool", "keys", "end", "lift"),
    [
        ("1", "E", (4, 2), ("lift-up-1-forward", 0, EAST)),
        ("1", "EE", (2, 0), ("lift-up-2-left", 0, EAST)),
        ("1", "E", (0, 2), ("lift-up-1-backward", 0, EAST)),
        ("1", "E", (2, 2), ("lift-up-1-forward", 0, EAST)),
        ("9", "E", (2, 4), ("pipe-lift-1-left-mirrored", 0, EAST)),
    ],
)
def test_changing_floor_in_a_drag_makes_a_lift(player, tool, keys, end, lift):
    player.start().press(tool)
    player.drag(*at((0, 2), (2, 2)), let_go=False)
    player.press(*keys)
    carry_on(player, end)
    assert player.buildings()[*at((2, 2))[0], 0] == Building(lift[0], *at((2, 2))[0], *lift[1:])
    joined = player.ask(lambda simulation: simulation.connected(*at((0, 2))[0], 0))
    assert set(joined) == standing(player)


@pytest.mark.parametrize(
    ("tool", "lift"),
    [("1", ("lift-down-1-forward", 1, EAST)), ("9", ("pipe-lift-1-forward", 0, WEST))],
)
def test_going_down_in_a_drag_makes_a_lift_too(player, tool, lift):
    player.start().press(tool, "E")
    player.drag(*at((0, 0), (2, 0)), let_go=False)
    player.press("Q")
    carry_on(player, (4, 0))
    assert Building(lift[0], *at((2, 0))[0], *lift[1:]) in standing(player)


@pytest.mark.parametrize(("tool", "line"), [("1", "> > >"), ("9", "-> -> ->")])
def test_a_lift_never_cuts_a_line(player, tool, line):
    player.start(*drawn(line)).press(tool)
    player.drag(*at((1, 0)), let_go=False)
    player.press("E")
    carry_on(player, (1, 2))
    assert standing(player) > drawn(line)


def test_a_pipe_enters_a_painter_from_the_side_that_it_arrives_at(player):
    player.start(*drawn(". F>")).press("9")
    player.drag(*at((5, 3), (1, 3), (1, 1)))
    assert pipes(player) == " #// │/ └────"


def test_a_splitter_made_in_a_full_belt_keeps_the_shapes_on_every_other_tile(player):
    player.start(*drawn(". . . . .\nI> > > > >")).press("SPACE", "1")
    player.ask(lambda simulation: simulation.advance(60 * 20))

    def held():
        cells = at((1, 1), (3, 1), (4, 1))
        return player.ask(lambda sim: [len(sim.inspect(*cell, 0).holds) for cell in cells])

    assert held() == [2, 2, 2]
    player.drag(*at((2, 1), (2, 0)))
    assert held() == [2, 2, 2]


@pytest.mark.parametrize(
    ("drags", "picture"),
    [
        ([[(0, 0), (2, 0), (2, 1)]], "──┐/  │"),
        ([[(0, 0), (2, 0)], [(2, 0), (2, 1)]], "──┐/  │"),
        ([[(0, 0), (1, 0)], [(2, 0), (2, 1)]], "──┐/  │"),
        ([[(0, 0), (2, 0)], [(1, 0), (1, 1)]], "─┬─/ │"),
        ([[(0, 0), (2, 0)], [(1, 2), (1, 0)]], "─┬─/ │/ │"),
        ([[(0, 1), (2, 1)], [(1, 0), (1, 2)]], " │/─┼─/ │"),
        ([[(0, 0), (3, 0)], [(0, 1), (3, 1)]], "────/────"),
        ([[(0, 0), (2, 0)], [(0, 1), (2, 1)], [(1, 0), (1, 1)]], "─┬─/─┴─"),
    ],
)
def test_pipes_join_as_they_are_dragged(player, drags, picture):
    player.start().press("9")
    for cells in drags:
        player.drag(*at(*cells))
    assert pipes(player) == picture


def test_a_pipe_joins_the_machines_that_face_it_and_goes_under_a_belt(player):
    belts = [Building("belt", *cell, 0, NORTH) for cell in at((4, 1), (4, 2))]
    player.start(*drawn(". F> . . . . f>"), *belts).press("9")
    player.drag(*at((0, 2), (6, 2)))
    assert pipes(player) == " #    #/    #/─┴─(#)─"


def test_a_pipe_dragged_from_a_mixer_leaves_from_the_tile_that_was_pressed(player):
    player.start(Building("mixer", *at((4, 1))[0]), Building("trash", *at((2, 1))[0])).press("9")
    player.drag(*at((4, 1), (0, 1)))
    assert pipes(player) == "/─(#)#"
    assert len(player.ask(lambda sim: sim.connected(*at((0, 1))[0], 0))) == 4


def test_tab_takes_a_pipe_under_another(player):
    player.start().press("9")
    player.drag(*at((1, 0), (1, 2)))
    player.drag(*at((0, 1), (2, 1)), let_go=False)
    player.press("TAB")
    carry_on(player, (2, 1))
    assert pipes(player) == " │/(│)/ │"


def test_a_pump_goes_into_a_pipe(player):
    player.start(*drawn("-> -> ->")).press("9", "TAB", "TAB", "TAB", "TAB")
    player.drag(*at((1, 0)))
    assert standing(player) == drawn("-> X> ->")


def test_a_paint_source_asks_for_its_colour_and_undoes_as_one(player):
    player.start().press("0", "TAB", "TAB", "TAB", "TAB", "R")
    player.drag(CORNER)
    player.choose("cyan")
    assert standing(player) == {Building("paint-source", *CORNER, 0, SOUTH, "c")}
    player.chord("Z")
    assert not standing(player)
    player.chord("Y")
    player.press("ESCAPE")
    player.drag(CORNER)
    player.press("G")
    assert [building.setting for building in standing(player)] == ["g"]


def test_what_joining_or_removing_drops_is_named_and_a_branch_drops_nothing(player):
    sources = {"R": ("paint-source", "r"), "B": ("paint-source", "b")}
    player.start(*drawn("R> -> -> ->\nB> -> -> .", **sources)).press("SPACE", "9")
    player.ask(lambda simulation: simulation.advance(120))
    notice = player.screen.notice
    player.drag(*at((2, 0), (2, -1)))
    assert notice.shows() is None
    player.drag(*at((1, 0), (1, 1)))
    assert notice.shows().text == "Dropped 30 L of blue paint."
    player.press("ESCAPE")
    player.drag(*at((3, 0), (0, 0), (0, 1), (2, 1), (2, -1)), button=pygame.BUTTON_RIGHT)
    assert not standing(player)
    # Each source held 240 L, and the red pipes 40 L.
    assert notice.shows().text == "Dropped 280 L of red and 240 L of blue paint."


def test_paint_rates_are_in_litres_and_follow_the_belt_speed():
    assert rate(kind_named("well"), 180) == "450 L a minute"
    assert rate(kind_named("tank"), 180) == "Holds 2,400 L"
    assert rate(kind_named("painter"), 120) == "30 a minute · 4 fill a belt · uses 300 L a minute"


@pytest.mark.parametrize(
    ("before", "key", "cell", "after"),
    [
        ("< < <", "5", (1, 0), "< R< <"),
        ("v\nv\nv", "5", (0, 1), "v\nRv\nv"),
        (". .\nv <\nv .", "5", (0, 1), ". .\nR< <\nv ."),
        ("< S< <", "3", (1, 0), "< S< <"),
        ("< < <", "5", (1, 1), "< < <\n. R>"),
    ],
    ids=["west", "south", "a corner's inlet", "its own sort", "bare ground"],
)
def test_a_machine_turns_to_match_what_it_is_put_on(player, before, key, cell, after):
    player.start(*drawn(before)).press(key)
    player.drag(*at(cell))
    assert standing(player) == drawn(after)


def test_a_machine_turned_by_hand_stays_so_until_it_is_put_down(player):
    def shown():
        player.frames()
        return next(iter(player.screen.builder.preview.layout)).rotation

    player.start(*drawn("< < <")).press("5")
    player.hover(*at((1, 0)))
    assert shown() == WEST
    player.press("R")
    assert shown() == NORTH
    player.press("TAB")
    assert shown() == NORTH
    player.press("ESCAPE", "5")
    assert shown() == WEST


@pytest.mark.parametrize(
    ("before", "cells", "after"),
    [
        (". v\n. v\n. v", [(0, 1)], ". v\nI> mv\n. v"),
        (". .\n. v\n. v", [(0, 1)], ". .\nI> v\n. v"),
        (". v\n. v\n. v", [(0, 1), (0, 2)], ". v\nI> mv\nI> mv"),
        (". v\n. Mv <\n. v", [(0, 1)], ". v\nI> Nv <\n. v"),
        (". <", [(0, 0)], "I> <"),
        (". v\n. Rv", [(0, 1)], ". v\nI> Rv"),
    ],
    ids=["a belt", "its start", "a row", "a merger", "head on", "a machine"],
)
def test_a_source_placed_against_a_belts_side_joins_it(player, before, cells, after):
    player.start(*drawn(before)).press("2", "TAB")
    player.drag(*at(*cells))
    player.press("RETURN")
    assert standing(player) == drawn(after)
    player.chord("Z")
    assert standing(player) == drawn(before)


def test_a_cut_path_between_two_belts_is_shown_refused_and_builds_nothing(player):
    before = drawn("> > >\n. R> .\n> > >")
    player.start(*before).press("1")
    player.drag(*at((1, 0), (1, 2)), let_go=False)
    preview = player.screen.builder.preview
    assert preview.refusal == "The rotator is in the way"
    assert list(preview.verdicts) == [Verdict.OCCUPIED] * 3
    carry_on(player, (1, 2))
    assert standing(player) == before


def test_a_drag_can_start_under_the_description_which_steps_aside(player):
    player.start().press("1")
    panel = next(panel for panel in player.screen.board.panels if isinstance(panel, Variants))
    pixel = panel.rect.centerx, panel.rect.top + 8
    covered = player.app.window.picture().get_at((panel.rect.right - 20, panel.rect.bottom - 20))
    x, y = player.camera.tile_at(pixel)
    player.point(pixel)
    player.frames()
    assert (
        player.app.window.picture().get_at((panel.rect.right - 20, panel.rect.bottom - 20))
        != covered
    )
    player.button(True, pixel)
    player.button(False, player.pixel((x + 2, y)))
    assert set(player.buildings()) == {(x + step, y, 0) for step in range(3)}
    player.frames()
    player.choose("launcher")
    assert player.screen.builder.tool.kind == "launcher"
