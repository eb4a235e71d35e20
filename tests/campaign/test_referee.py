import copy
import json
from dataclasses import replace

import numpy as np
import pytest

from game.campaign.endless import endless_goal
from game.campaign.games import new_game, referee_of, resume, watch
from game.campaign.progress import Score
from game.campaign.reading import campaign
from game.cli.factories.opening import open_factory
from game.cli.main import main
from game.errors import InputError
from game.shapes.codes import parse_shape, shape_code
from game.sim.recording import Recorder
from game.sim.simulation import Simulation, landing_after
from game.sim.tick.work import SPELL
from game.storage.saves.read_write import Save, write_save
from game.storage.saves.recordings import write_recording
from game.world.blocks import in_block
from game.world.commands import Build, Remove, Study, Verdict
from game.world.layout import Building, Layout

SEED = 7
MINUTE = 3600
GOALS = {goal.name: goal for goal in campaign().goals}
NAMES = [goal.name for goal in campaign().milestones]


def supplied(shapes, finished=(), **more):
    """A campaign in which a sandbox source feeds the vortex a full belt of each shape."""
    simulation = new_game(SEED, sandbox=True, threads=1)
    buildings = []
    for row, shape in enumerate(shapes):
        y, floor = row % 6 - 3, row // 6
        buildings.append(Building("item-source", -5, y, floor, 0, shape_code(shape)))
        buildings.append(Building("belt", -4, y, floor))
    simulation.execute(Build(Layout.of(buildings)))
    state = simulation.state()
    state.progress["goals"] = {"finished": dict.fromkeys(finished, 0), **more}
    return resume(replace(state, tick=100), threads=1)


def shapes_of(*names):
    return [GOALS[name].shape for name in names]


def finished(simulation):
    return simulation.state().progress["goals"]["finished"]


def standing(simulation):
    return referee_of(simulation).standing()


def verdict(simulation, kind):
    return simulation.world.judge(Build(Layout.of([Building(kind, 0, 9)])))[0]


def reloaded(simulation):
    state = simulation.state()
    return resume(replace(state, progress=json.loads(json.dumps(state.progress))), threads=2)


def test_a_reward_lands_a_second_after_the_delivery_that_earns_it():
    ahead, simulation = supplied(shapes_of("circles")), supplied(shapes_of("circles"))
    ahead.advance(MINUTE)
    cause = finished(ahead)["circles"]
    simulation.advance(cause + 1 - simulation.tick)
    assert simulation.state().delivered == {"CuCuCuCu": GOALS["circles"].amount}
    simulation.advance(landing_after(cause) - 1 - simulation.tick)
    assert verdict(simulation, "merger-mirrored") == Verdict.LOCKED
    assert standing(simulation).current[:2] == (GOALS["circles"], GOALS["circles"].amount)
    simulation.advance(1)
    assert verdict(simulation, "merger-mirrored") == Verdict.FITS
    assert verdict(simulation, "half-destroyer") == Verdict.LOCKED
    assert standing(simulation).current[:2] == (GOALS["squares"], 0)
    assert standing(simulation).following == GOALS["halves"]


def test_window_length_camera_and_reloading_change_nothing():
    """Two milestones and a side goal finish, and the belts speed up on the way."""
    shapes = shapes_of("paint", "plumbing", "speed-150", "speed-150")
    end, results = 100 + 5 * MINUTE // 2, []
    for way in ("unseen", "in steps", "watched", "reloaded"):
        simulation, rolls = (
            supplied(shapes, NAMES[: NAMES.index("paint")]),
            np.random.default_rng(1),
        )
        while simulation.tick < end:
            ticks = end if way == "unseen" else int(rolls.integers(1, 70))
            watched = way == "watched" and rolls.random() < 0.3
            simulation.advance(min(ticks, end - simulation.tick), every_tick=watched)
            standing(simulation)
            if way == "reloaded":
                simulation = reloaded(simulation)
        results.append((simulation.hash(), finished(simulation), simulation.belt_speed))
    assert results[1:] == results[:-1]
    assert {"paint", "plumbing", "speed-150"} < set(results[0][1])
    assert results[0][2] == 150


def test_a_rate_is_not_reached_by_waiting():
    earlier = NAMES[: NAMES.index("reservoirs")]
    slow, fast = (supplied(shapes_of("reservoirs") * belts, earlier) for belts in (1, 2))
    slow.advance(3 * MINUTE)
    slow.synchronise()
    assert "reservoirs" not in finished(slow)
    assert standing(slow).current[2:4] == (120, None)
    fast.advance(MINUTE // 2)
    fast.synchronise()
    left = standing(fast).current.seconds_left
    promised = fast.tick + left * 60
    fast.advance(MINUTE)
    assert abs(finished(fast)["reservoirs"] - promised) <= SPELL


@pytest.mark.parametrize("period", [30, 120, 180])
def test_a_steady_pace_reads_steady_from_the_start(period):
    score, paces = Score(), set()
    for tick in range(2 * MINUTE):
        if tick % period == 0:
            score.add(tick, 1)
        if tick > 300:
            paces.add(score.pace(tick))
    assert paces == {MINUTE / period}


def test_a_full_belt_is_enough_for_a_goal_of_its_rate():
    simulation = supplied(shapes_of("floors"), NAMES[: NAMES.index("floors")])
    simulation.advance(MINUTE + 300 + SPELL)
    assert "floors" in finished(simulation)


def test_endless_goals_follow_the_last_milestone_and_each_other():
    goals = [endless_goal(SEED, number) for number in (1, 2, 3)]
    simulation = supplied([goal.shape for goal in goals[:2]] * 2, NAMES)
    assert standing(simulation).current.goal == goals[0]
    simulation.advance(2 * MINUTE)
    assert standing(reloaded(simulation)).current.goal == goals[2]
    assert standing(simulation).finished[-1] == goals[1]


def test_a_milestone_that_is_new_to_a_save_is_set_and_takes_nothing_away():
    known = [name for name in NAMES[:9] if name != "launchers"]
    simulation = supplied([], known, scores={"paint": {"total": 3}})
    assert standing(simulation).current[:2] == (GOALS["launchers"], 0)
    assert [each.goal.name for each in standing(simulation).open] == [
        "launchers",
        "paint",
        "speed-150",
    ]
    assert verdict(simulation, "painter") == Verdict.FITS


def test_a_standing_order_earns_a_point_for_each_doubling_and_keeps_it():
    simulation = supplied(shapes_of("circles") * 4, ["circles"])
    assert (standing(simulation).points, standing(simulation).score) == (1, 0)
    simulation.advance(MINUTE + 600)
    (order,) = standing(simulation).orders
    assert (order.level, order.next_rate, order.score) == (4, 960, 480)
    simulation.execute(Remove(simulation.world.layout()))
    simulation.advance(MINUTE + 600)
    assert (standing(reloaded(simulation)).points, standing(simulation).score) == (4, 0)


def test_research_needs_its_points_and_its_forerunners():
    simulation = supplied([], NAMES[: NAMES.index("tiles") + 1])
    points, trunk = standing(simulation).points, Build(Layout.of([in_block("trunk", 2, 2)]))
    for name in ("mains", "nonsense", "circles"):
        simulation.execute(Study(name))
    assert (standing(simulation).points, simulation.world.judge(trunk)[0]) == (
        points,
        Verdict.LOCKED,
    )
    for name in ("trunks", "trunks", "rich-fields", "mains"):
        simulation.execute(Study(name))
    again = reloaded(simulation)
    assert [research.name for research in standing(again).studied] == ["trunks", "rich-fields"]
    assert (standing(again).points, again.world.judge(trunk)[0]) == (points - 20, Verdict.FITS)
    assert (again.world.upgrades.extraction, again.world.most_intakes) == (2, 1)
    assert again.hash() == simulation.hash()


def order_game():
    return supplied(
        [], [name for name in GOALS if name not in ("orders", "gaps", "crown", "wheel")]
    )


def serve_the_order(simulation):
    """It changes the source in a reloaded state, as wires would with no building."""
    state = simulation.state()
    source = Layout.of([Building("item-source", -4, 0, 0, 0, simulation.goals[0])])
    vortex = Layout.of([Building("vortex", 0, 0)])
    empty = {name: getattr(state, name)[:0] for name in ("timers", "cargo")}
    simulation = resume(replace(state, layout=vortex.joined(source), **empty), 1)
    before = standing(simulation).current.goal.shape
    while standing(simulation).current.goal.shape == before and standing(simulation).current.turn:
        simulation.advance(SPELL)
    return simulation


def test_changing_orders_count_only_in_a_row_and_with_no_building():
    simulation = order_game()
    referee_of(simulation).announce()
    simulation = serve_the_order(simulation)
    assert standing(simulation).current.turn.filled == 1
    simulation.execute(Build(Layout.of([Building("belt", 9, 9)])))
    assert standing(simulation).current.turn[::2] == (0, True)
    for filled in (0, 1, 2):
        simulation = serve_the_order(simulation)
        assert standing(simulation).current.turn[::2] == (filled, False)
    assert "orders" in finished(serve_the_order(simulation))


def test_an_order_that_is_not_filled_in_time_is_replaced():
    simulation = order_game()
    first = standing(simulation).current
    simulation.advance(60 * first.turn.seconds_left + 2 * SPELL)
    assert standing(simulation).current.goal.shape != first.goal.shape
    assert simulation.goals[0] == shape_code(standing(simulation).current.goal.shape)


def test_an_achievement_is_noticed_and_kept():
    simulation = supplied([parse_shape("CrCyCgCb")])
    simulation.advance(600)
    simulation.execute(Remove(simulation.world.layout()))
    simulation.advance(2 * MINUTE)
    feats = standing(reloaded(simulation)).feats
    assert [feat.achievement.name for feat in feats if feat.tick] == ["rainbow"]


def test_only_the_sandbox_has_sources():
    assert verdict(supplied([], GOALS), "item-source") == Verdict.LOCKED
    sandbox = reloaded(new_game(SEED, sandbox=True))
    assert not sandbox.world.locked.any()
    assert standing(sandbox).current is None


def test_an_old_save_keeps_its_hash_until_it_is_watched():
    old = Simulation.new(SEED, threads=1)
    old.advance(MINUTE)
    resumed = resume(old.state())
    assert resumed.hash() == old.hash()
    watch(resumed)
    assert referee_of(resumed).statistics.covered(60) == 0


def test_run_and_replay_keep_progress_and_hash(tmp_path, capsys):
    simulation = supplied(shapes_of("circles", "squares"))
    before, after, tape = (tmp_path / name for name in ("a.shapemill", "b.shapemill", "tape"))
    simulation.advance(200)
    write_save(before, Save(simulation.state(), b"", None, ()))
    recorder = Recorder(simulation)
    simulation.execute(Build(Layout.of([Building("cutter", 9, 9)])))
    simulation.advance(MINUTE)
    write_recording(tape, recorder.recording())
    for command in (["run", str(before), "--save", str(after)], ["replay", str(tape)]):
        assert main([*command, "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["hash"] == simulation.hash()
    assert list(finished(open_factory(after).simulation)) == ["circles", "squares"]


@pytest.mark.parametrize(
    "goals",
    [
        [],
        {"finished": {"teleporters": 1}},
        {"finished": {"circles": 101}},
        {"finished": {"circles": -1}},
        {"endless": 1.5},
        {"endless_at": 10**6},
        {"prizes": 1},
        {"studied": ["alchemy"]},
        {"levels": {"circles": 10**9}},
        {"scores": {"circles": {"total": 1, "recent": [[0, 2]]}}},
        {"scores": {"circles": {"total": 9, "recent": [[1, 1], [0, 1]]}}},
        {"scores": {"circles": {"total": 9, "recent": [[99, 1]]}}},
    ],
)
def test_nonsense_in_a_save_is_refused(goals):
    state = supplied([]).state()
    with pytest.raises(InputError):
        resume(replace(state, progress={**copy.deepcopy(state.progress), "goals": goals}))
