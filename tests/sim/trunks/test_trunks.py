"""Trunks and mains carry exactly their rate, share fairly, and keep what they hold."""

from collections import Counter

import pytest

from game.catalog.schedule import Schedule, Stop
from game.sim.simulation import Simulation
from game.world.area import Area
from game.world.arranging import Motion
from game.world.blocks import in_block, port
from game.world.commands import Build, Clear, Remove, Replace, Undo, Verdict
from game.world.layout import Building, Layout
from game.world.rig import Rig
from tests.sim.factories import a_minute_of
from tests.sim.geometry import across

FEEDS = ("RuRuRuRu", "SuSuSuSu", "CuCuCuCu", "WuWuWuWu")
each_speed = pytest.mark.parametrize("speed", [120, 150, 180])


def on_rig(*buildings, speed=120):
    return Simulation.on_rig(Layout.of(buildings), Rig(FEEDS), speed, threads=1)


def straight(xs, y=0, kind="trunk", level=0):
    return [in_block(kind, x, y, level) for x in xs]


def beside(ends, kind, step, setting=""):
    others = (Building(kind, *across(b[1:4], b.rotation, step), b.rotation, setting) for b in ends)
    return [*ends, *others]


def giving(x, y, rotation=0, code="CuCuCuCu"):
    return beside(port("launcher", x, y, rotation), "item-source", -1, code)


def trashing(x, y, rotation=0):
    return beside(port("catcher", x, y, rotation), "trash", 1)


@each_speed
def test_a_trunk_carries_48_belts_round_corners_and_over_lifts(speed):
    pieces = [in_block("trunk", 0, 0), in_block("trunk-lift-up-2-left", 1, 0)]
    pieces += [in_block("trunk-corner", 1, -1, 2, 3), in_block("intake", 0, -1, 2, 2)]
    assert a_minute_of(on_rig(*pieces, speed=speed))["delivered"] == {"CuCuCuCu": 48 * speed}


@each_speed
def test_a_port_passes_twelve_full_belts_through_a_trunk(speed):
    factory = on_rig(*giving(0, 0), *straight((1, 2)), *trashing(3, 0), speed=speed)
    assert a_minute_of(factory)["trashed"] == {"CuCuCuCu": 12 * speed}


@each_speed
def test_a_port_of_pipes_passes_its_full_rate_through_a_main(speed):
    sending = beside(port("pipe-entrance", 0, 0, 0), "paint-source", -1, "g")
    taking = beside(port("pipe-exit", 2, 0, 0), "pipe-entrance", 1)
    factory = on_rig(*sending, in_block("main", 1, 0), *taking, speed=speed)
    assert a_minute_of(factory)["paint"] == {"g": 12 * 10 * speed}


def test_a_lane_of_main_carries_what_24_entrances_do():
    assert a_minute_of(on_rig(*straight((0, 1), kind="main")))["paint"] == {"r": 12 * 24 * 1200}


@each_speed
def test_four_ports_fill_a_trunk_and_four_empty_it(speed):
    mergers = [in_block("trunk-merger", x, 0) for x in (1, 2, 3)]
    sources = [*giving(0, 0), *(b for x in (1, 2, 3) for b in giving(x, 1, 3))]
    splitters = [in_block("trunk-splitter", x, 0) for x in (4, 5, 6)]
    sinks = [*(b for x in (4, 5, 6) for b in trashing(x, -1, 3)), *trashing(7, 0)]
    factory = on_rig(*mergers, *sources, *splitters, *sinks, speed=speed)
    assert a_minute_of(factory, 120)["trashed"] == {"CuCuCuCu": 48 * speed}


def test_the_rig_leaves_alone_an_arm_that_faces_a_module_or_a_piece_that_does_not_fit():
    for facing in (in_block("module", 1, 0), in_block("main", 1, 0)):
        assert not a_minute_of(on_rig(in_block("trunk", 0, 0), facing))["delivered"]
        assert not a_minute_of(on_rig(facing, in_block("trunk", 2, 0)))["delivered"]


def test_a_merger_takes_from_each_full_trunk_alike():
    delivered = a_minute_of(on_rig(in_block("trunk-merger-3", 0, 0)))["delivered"]
    assert delivered == dict.fromkeys(FEEDS[1:], 16 * 120)


def test_a_splitter_gives_to_each_way_alike():
    factory = on_rig(*giving(0, 0), in_block("trunk-splitter-t", 1, 0), *trashing(1, 1, 1))
    minute = a_minute_of(factory)
    assert minute["delivered"] == minute["trashed"] == {"CuCuCuCu": 6 * 120}


def test_lanes_keep_their_place_and_floor_round_a_corner():
    source = beside([port("launcher", 0, 0, 0)[6]], "item-source", -1, "SrSrSrSr")
    corner = in_block("trunk-corner-mirrored", 1, 0)
    factory = on_rig(*source, corner, *port("catcher", 1, 1, 1))
    factory.advance(1200)
    state = factory.state()
    holding = set(state.layout.where(state.cargo["building"])) - set(source)
    assert holding == {Building("catcher", 29, 22, 1, 1)}


@pytest.mark.parametrize("flips", [False, True])
def test_a_move_keeps_all_that_trunks_and_ports_hold(flips):
    pieces = [in_block("trunk-splitter-t", 1, 0), in_block("trunk-corner", 1, -1, 0, 3)]
    ends = [*port("catcher", 1, 1, 1), *port("catcher", 0, -1, 2)]
    factory = on_rig(*giving(0, 0)[5::12], *giving(0, 0, code="RuRuRuRu")[::12], *pieces, *ends)
    factory.advance(1507)
    before, whole = factory.hash(), factory.world.layout()
    held = len(factory.state().freight), len(factory.state().docked)
    motion = Motion(flips, 1, 100 if flips else 99, 40)
    outcome = factory.execute(Build(motion.of(whole), removing=whole, motion=motion))
    assert len(outcome.placed) == len(whole) and not outcome.lost
    state = factory.state()
    assert (len(state.freight), len(state.docked)) == held and min(held) > 0
    assert set(state.freight["lane"].tolist()) == ({3, 6} if flips else {0, 5})
    factory.execute(Undo())
    assert factory.hash() == before


@pytest.mark.parametrize("kind", ["trunk", "main"])
def test_trains_carry_more_than_a_port_between_two_trunks(kind):
    stations = [in_block(f"{kind}-loader", 1, 0)._replace(setting="A")]
    far = in_block(f"{kind}-unloader", 0, 3, 0, 2)._replace(setting="B")
    stations.append(far._replace(x=far.x + 20))
    schedule = Schedule(8, (Stop("A", "full"), Stop("B", "empty"))).text
    track = [Building("rail", 23, y, 0, 1) for y in range(16, 64) if not 30 <= y < 33]
    track += [Building("depot", 23, y, 0, 1, schedule) for y in (30, 31, 32)]
    trunks = [in_block(kind, 0, 0), in_block(kind, 0, 3, 0, 2)]
    factory = on_rig(*stations, *track, *trunks)
    minute = a_minute_of(factory, 120)
    assert sum(minute["delivered"].values()) + sum(minute["paint"].values()) / 10 > 40 * 120
    assert Simulation.restore(factory.state(), 1).hash() == factory.hash()


def verdicts(simulation, *buildings, replace=Replace.NOTHING):
    return list(simulation.execute(Build(Layout.of(buildings), replace)).verdicts)


def test_only_a_trunk_on_the_ground_is_in_the_way_of_buildings():
    game, belt = Simulation.new(1, 1), Building("belt", 59, 40, 2)
    assert verdicts(game, belt, in_block("trunk", 2, 2)) == [Verdict.FITS, Verdict.OVERLAPS]
    assert verdicts(game, in_block("trunk", 2, 2), replace=Replace.ANYTHING) == [Verdict.OCCUPIED]
    assert verdicts(game, in_block("trunk-lift-down-1-forward", 2, 2, 1)) == [Verdict.OCCUPIED]
    assert verdicts(game, in_block("trunk", 2, 2, 2), in_block("module", 2, 2)) == [0, 0]
    assert verdicts(game, in_block("trunk", 3, 2), belt._replace(x=60)) == [0, Verdict.OVERLAPS]
    assert verdicts(game, belt._replace(x=60), belt._replace(x=58)) == [Verdict.OCCUPIED, 0]
    assert verdicts(game, in_block("trunk", 5, 5)._replace(x=111)) == [Verdict.OFF_GRID]
    assert game.world.building_at(79, 59, 1).kind == "trunk"
    game.execute(Remove(Layout.of([in_block("trunk", 2, 2, 2)])))
    game.execute(Clear(Area(60, 40, 65, 60), 0))
    assert Counter(b.kind for b in game.world.layout()) == Counter(
        belt=2, trunk=1, module=1, vortex=1
    )


def test_intakes_are_limited_in_reach_and_number():
    game = Simulation.new(1, 1)
    game.world.most_intakes = 2
    intakes = [in_block("intake", x, 3) for x in (8, 7, -8, 0)]
    assert verdicts(game, *intakes) == [Verdict.TOO_FAR, 0, 0, Verdict.NO_MORE_INTAKES]
    turned = in_block("intake", 7, 3, 0, 1)
    assert verdicts(game, turned, replace=Replace.ANYTHING) == [Verdict.REPLACES]


def test_replacing_an_intake_makes_no_room_for_another():
    game = Simulation.new(1, 1)
    game.world.most_intakes = 1
    assert verdicts(game, in_block("intake", 3, 3)) == [Verdict.FITS]
    pasted = in_block("intake", 4, 3), in_block("intake", 3, 3, 0, 1)
    given = verdicts(game, *pasted, replace=Replace.ANYTHING)
    assert given == [Verdict.NO_MORE_INTAKES, Verdict.REPLACES]
    assert game.world.intakes == 1


@pytest.mark.parametrize(("x", "refusal"), [(3, Verdict.NO_MORE_INTAKES), (30, Verdict.TOO_FAR)])
def test_a_refused_intake_does_not_spare_a_lift_that_another_piece_replaces(x, refusal):
    game = Simulation.new(1, 1)
    game.world.most_intakes = 0
    verdicts(game, in_block("trunk-lift-up-1-forward", x, 3))
    pasted = in_block("intake", x, 3), in_block("trunk", x, 3, 1)
    assert verdicts(game, *pasted, replace=Replace.ANYTHING) == [refusal, Verdict.REPLACES]
    assert sorted(b.kind for b in game.world.layout()) == ["trunk", "vortex"]
    assert Simulation.restore(game.state(), 1).hash() == game.hash()
