"""Trunks explain themselves as belts do, and jams are followed through them."""

import pytest

from game.catalog.kind import MINE
from game.catalog.kinds import kinds_in_use
from game.catalog.schedule import Schedule, Stop
from game.planning.toolset import rate
from game.shapes.codes import parse_shape
from game.sim.measure.trial import try_out
from game.sim.simulation import Simulation
from game.sim.snapshot import Stall
from game.world.blocks import in_block, port
from game.world.commands import Build
from game.world.layout import Building, Layout
from game.world.rig import Rig, rig_for
from tests.sim.measure.test_settling import settled
from tests.sim.trunks.test_trunks import beside, each_speed, giving, on_rig, straight, trashing

Y = 3
"""A row of blocks that is clear of the vortex."""


def in_game(*buildings, seconds=120):
    game = Simulation.new(1, 1)
    assert not game.execute(Build(Layout.of(buildings))).verdicts.any()
    game.advance(seconds * 60)
    return game


def look(game, building):
    return game.inspect(*building[1:4])


def cause(game, building):
    return game.first_cause(*building[1:4])


def pouring(x, y, colour="g"):
    return beside(port("pipe-entrance", x, y, 0), "paint-source", -1, colour)


@each_speed
def test_a_trunk_reads_steady_at_every_speed(speed):
    pieces = [*straight((1, 2, 3)), in_block("intake", 4, 0)]
    sources = giving(0, 0)
    factory = on_rig(*sources[:5], *sources[12:17], *pieces, speed=speed)
    factory.advance(3600)
    for _ in range(12):
        factory.advance(17)
        for piece in pieces:
            seen = look(factory, piece)
            assert (seen.rate, seen.top_rate) == (5 * speed, 48 * speed)
            assert [lane.fill > 0 for lane in seen.lanes] == [True] * 5 + [False] * 7
            assert not any(lane.is_backed_up for lane in seen.lanes)
    assert set(look(factory, pieces[1]).holds) == {parse_shape("CuCuCuCu")}
    assert "that is the limit" in cause(factory, pieces[-1]).reason


def test_a_rate_is_right_soon_after_an_edit_and_the_vortex_counts_its_intakes():
    game = in_game(*giving(0, Y), *straight((1, 2), Y), in_block("intake", 3, Y))
    assert game.inspect(0, 0, 0).rate == 1440
    game.execute(Build(Layout.of([in_block("trunk", 2, Y)]), removing=Layout.of(straight([2], Y))))
    game.advance(240)
    assert look(game, in_block("trunk", 2, Y)).rate == 1440


@pytest.mark.parametrize(
    ("ahead", "reason"),
    [
        ([], "Its end leads nowhere."),
        (port("launcher", 3, Y, 2), "The port at its end faces the wrong way."),
        (port("pipe-exit", 3, Y, 0), "The port at its end is for paint."),
        ([in_block("trunk", 3, Y, 0, 2)], "The trunk at its end runs the wrong way."),
        ([in_block("trunk", 3, Y, 0, 1)], "The trunk at its end has no inlet on this side."),
        ([in_block("trunk", 3, Y, 1)], "The trunk at its end is on another level."),
        ([in_block("main", 3, Y)], "The main at its end is for paint."),
        ([in_block("trunk-unloader", 3, Y, 0, 2)], "The station at its end faces the wrong way."),
        (
            [b for n, b in enumerate(trashing(3, Y)) if n != 6],
            "The port at its end has no catcher for the middle right lane of floor 1.",
        ),
    ],
)
def test_a_trunk_that_stands_says_why(ahead, reason):
    sources, pieces = giving(0, Y), straight((1, 2), Y)
    game = in_game(*sources, *pieces, *ahead)
    assert look(game, pieces[0]).reason == reason
    assert look(game, sources[6]).reason == "Its lane of the trunk is backed up."
    for start in (sources[18], pieces[0]):
        found = cause(game, start)
        assert (found.building, found.reason) == (pieces[1], reason)
        assert found.port.side == 0


def test_a_port_says_why_it_does_not_join_the_trunk_beside_it():
    sources = giving(0, Y)
    game = in_game(*sources, in_block("trunk", 1, Y, 0, 1), *trashing(2, Y))
    assert cause(game, sources[12]).reason == "The trunk ahead has no inlet on this side."
    assert look(game, trashing(2, Y)[0]).reason == "The trunk behind it has no outlet on this side."
    assert look(game, in_block("trunk", 1, Y, 0, 1)).reason == "Nothing feeds its start."


def test_a_jam_is_followed_through_junctions_to_the_machine_of_its_own_lane():
    sources, catchers = giving(0, Y), port("catcher", 4, Y, 0)
    pieces = [in_block("trunk-merger", 1, Y), in_block("trunk-splitter", 2, Y), *straight([3], Y)]
    rotators = beside(catchers, "rotator-cw", 1)[12:]
    game = in_game(*sources, *pieces, *catchers, *beside(rotators, "trash", 1), seconds=300)
    for lane in (0, 6, 11):
        found = cause(game, sources[12 + lane])
        assert found.building == rotators[lane] and "that is the limit" in found.reason
    seen = look(game, pieces[1])
    assert (seen.rate, seen.reason) == (720, "Its outlet is backed up.")
    assert set(game.connected(*pieces[1][1:4])) == set(game.world.layout()) - {
        Building("vortex", 0, 0)
    }
    assert len(game.connected(*rotators[3][1:4])) == game.world.count - 1


def test_a_shortage_is_followed_back_along_its_own_lane():
    sources, sinks = giving(0, Y), trashing(3, Y)
    sources[17] = sources[17]._replace(setting="")
    pieces = [in_block("trunk-merger", 1, Y), *straight([2], Y)]
    game = in_game(*sources[1:], *pieces, *sinks)
    assert cause(game, sinks[5]).building == sources[17]
    assert look(game, sinks[5]).reason == "Its lane of the trunk is short of shapes."
    assert cause(game, sinks[0]).reason == (
        "The port at its start has no launcher for the leftmost lane of the ground floor."
    )


def test_a_lane_that_five_belts_share_is_the_limit():
    mergers = [in_block("trunk-merger", x, Y) for x in (1, 2, 3, 4)]
    ports = [giving(0, Y), *(giving(x, Y + 1, 3) for x in (1, 2, 3, 4))]
    lone = [building for each in ports for building in each[::12]]
    game = in_game(*mergers, *lone, in_block("intake", 5, Y), seconds=600)
    found = cause(game, lone[1])
    assert found.building == mergers[-1] and "four belts" in found.reason


def test_paint_is_followed_through_a_main_both_ways():
    sources, mains = pouring(0, Y), straight((1, 2), Y, "main")
    game = in_game(*sources, *mains, seconds=300)
    assert cause(game, sources[12]).building == mains[1]
    assert look(game, sources[0]).reason == "Its lane of the main is backed up."
    assert look(game, mains[1]).tanks == (("g", 12 * 16 * 60),)
    exits = beside(port("pipe-exit", 3, Y, 0), "pipe", 1)
    game.execute(Build(Layout.of(exits)))
    game.advance(3600)
    assert cause(game, sources[12]).reason == "Nothing draws from its pipe."
    dry = in_game(*pouring(0, Y, ""), *mains, *exits)
    assert cause(dry, exits[14]).building == pouring(0, Y, "")[14]


def test_a_ring_of_trunk_is_named():
    ring = [in_block("trunk-merger", 1, Y), in_block("trunk-corner-mirrored", 2, Y)]
    ring += [in_block("trunk-corner-mirrored", x, Y + 1, 0, r) for x, r in ((2, 1), (1, 2))]
    assert "loop is empty" in cause(in_game(*ring), ring[2]).reason


@pytest.mark.parametrize("kind", ["trunk", "main"])
def test_stations_say_what_they_wait_for(kind):
    loader = in_block(f"{kind}-loader", 2, Y)._replace(setting="A")
    unloader = in_block(f"{kind}-unloader", 4, Y)._replace(setting="B")
    sources = giving(0, Y) if kind == "trunk" else pouring(0, Y)
    game = in_game(*sources, in_block(kind, 1, Y), loader, unloader, seconds=60)
    seen = look(game, loader)
    assert (seen.rate, seen.stall) == (1440 if kind == "trunk" else 14400, Stall.NONE)
    assert look(game, unloader).reason == f"No {kind} meets it at the edge of its block."
    assert game.stalled() == {"no input": 1}
    game.advance(60 * 900)
    found = cause(game, sources[12])
    assert (found.building, found.stall) == (loader, Stall.BLOCKED)
    assert found.reason == "It is waiting for a train."
    assert loader in set(game.connected(*sources[0][1:4]))


@each_speed
def test_a_long_trunk_has_settled_only_once_it_has_filled(speed):
    for start in (giving(0, 0), []):
        factory = on_rig(*start, *straight(range(1, 60)), speed=speed)
        assert not settled(factory, 10)
        assert settled(factory, 120)


def test_a_trunk_that_is_backing_up_has_not_settled_though_all_else_repeats():
    factory = on_rig(*giving(0, 0), *straight(range(1, 30)), *trashing(30, 0)[1:])
    assert not settled(factory, 90)
    assert settled(factory, 300)


def test_the_test_of_a_selection_waits_for_a_long_trunk():
    trial = try_out(Layout.of([*giving(0, 0), *straight(range(1, 200))]))
    assert trial.settled and trial.delivered == {"CuCuCuCu": 1440}


def test_a_railway_between_trunks_settles():
    stations = [in_block("trunk-loader", 1, 0)._replace(setting="A")]
    far = in_block("trunk-unloader", 0, 3, 0, 2)._replace(setting="B")
    track = [Building("rail", 23, y, 0, 1) for y in range(16, 64) if y != 30]
    schedule = Schedule(8, (Stop("A", "full"), Stop("B", "empty"))).text
    track.append(Building("depot", 23, 30, 0, 1, schedule))
    trunks = [in_block("trunk", 0, 0), in_block("trunk", 0, 3, 0, 2)]
    factory = on_rig(*stations, far._replace(x=far.x + 20), *track, *trunks)
    assert not settled(factory, 30)
    assert settled(factory, 3000, 1200)


def test_only_the_open_ends_of_trunks_are_a_blueprints_own_ports():
    def opens(*buildings):
        rig = rig_for(Layout.of(buildings))
        return rig.feeds_open_inlets, rig.takes_open_outlets

    sending = beside(port("launcher", 0, 0, 0), "belt", -1)
    taking = beside(port("catcher", 2, 0, 0), "belt", 1)
    trunk = in_block("trunk", 1, 0)
    assert opens(*sending, trunk, *taking) == (True, True)
    assert opens(*sending, trunk) == opens(*sending, in_block("intake", 1, 0)) == (True, False)
    assert opens(trunk, *taking) == (False, True)
    assert opens(*sending, in_block("trunk", 1, 0, 1), *taking) == (False, False)
    assert rig_for(Layout.of([trunk])) == Rig(
        fills_unfed_segments=True, drains_unused_segments=True
    )
    assert try_out(Layout.of([*sending, trunk, *taking])).delivered == {"CuCuCuCu": 1440}


def test_the_toolbar_gives_each_sort_of_trunk_its_rate():
    words = {kind.name: rate(kind, 120) for kind in kinds_in_use() if kind.arms or kind.fills_block}
    assert words["trunk-merger"] == words["intake"] == "5,760 a minute · 48 belts"
    assert words["main"] == "345,600 L a minute"
    assert words["trunk-loader"] == "48 full belts · holds 12,800"
    assert words["main-unloader"] == "345,600 L a minute · holds 128,000 L"
    assert words["module"] == ""


def test_a_shortage_ends_at_the_drill_that_gives_too_little():
    drill, shaft = in_block("drill", 0, 0, MINE), in_block("trunk-shaft", 1, 0, MINE)
    factory = on_rig(drill, shaft, in_block("intake", 2, 0))
    assert factory.foresight.at(*shaft[1:4]).shapes == (parse_shape("CuCuCuCu"),)
    factory.advance(3600)
    assert (look(factory, drill).rate, look(factory, drill).reason) == (1440, "")
    found = cause(factory, in_block("intake", 2, 0))
    assert found.building == drill and "its seam yields" in found.reason
