"""What repeats is not ticked, and nothing else changes."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

from game.campaign.games import new_game, resume, watch
from game.planning.starter.design import Scale
from game.planning.starter.designs import design
from game.sim.query.gather import Gatherer
from game.sim.simulation import Simulation
from game.sim.snapshot import Detail, View
from game.sim.tick import scheduler
from game.storage.saves.state_checks import check_state
from game.world.area import Area
from game.world.arranging import Motion
from game.world.commands import Build, Clear, Redo, Remove, SetGoal, Undo
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from game.world.rig import Rig, rig_for
from game.world.upgrades import Upgrades
from tests.sim.copier import Copier
from tests.sim.factories import factory
from tests.sim.stories import RADIO
from tests.sim.test_promise import SEEDS, start, story

MINUTE = 3600
each_seed = pytest.mark.parametrize("seed", range(-len(SEEDS) // 8, len(SEEDS) // 5))


@cache
def quiet_story(seed):
    rng, tale = random.Random(seed), story(seed)
    chapters = [
        (ticks + rng.choice((0, 700, 2500, 6000)), edits) for ticks, edits in tale.chapters[:12]
    ]
    return replace(tale, chapters=tuple(chapters))


def told(tale, simulation, advance, every=3):
    """With a referee, the hash covers the statistics and all that is made and used."""
    watch(simulation)
    seen = []
    for number, (ticks, commands) in enumerate(tale.chapters):
        simulation = advance(simulation, ticks) or simulation
        for command in commands:
            simulation.execute(command)
        if number % every == every - 1:
            seen.append((simulation.hash(), simulation.stalled()))
    return seen, simulation


@cache
def restlessly(seed):
    simulation = start(quiet_story(seed))
    simulation.may_rest = False
    return told(quiet_story(seed), simulation, Simulation.advance)[0], simulation.ledger.handovers


@each_seed
def test_resting_changes_nothing(seed):
    seen, simulation = told(quiet_story(seed), start(quiet_story(seed)), Simulation.advance)
    assert (seen, simulation.ledger.handovers) == restlessly(seed)


@each_seed
def test_resting_changes_nothing_under_any_camera_threads_and_reloads(seed, monkeypatch):
    monkeypatch.setattr(scheduler, "WORTH_SHARING", 0)
    rng, tale = random.Random(seed), quiet_story(seed)

    def watching(simulation, ticks):
        end, gatherer = simulation.tick + ticks, Gatherer(simulation)
        while simulation.tick < end:
            simulation.advance(min(rng.choice((0, 0, 0, 170, 900)), end - simulation.tick))
            x, y, size = rng.randrange(-20, 50), rng.randrange(-20, 50), rng.choice((2, 30))
            area = Area(x, y, x + size, y + size)
            view = View(area, area, range(3), rng.choice(list(Detail)))
            simulation.step(
                min(end, simulation.tick + rng.choice((0, 1, 2, 17, 20))),
                lambda view=view: gatherer.clusters_in(view),
                lambda view=view: gatherer.read(view, simulation.tick - 0.5),
            )
        if rng.random() < 0.15:
            simulation.close()
            return resume(simulation.state(), 2)
        return None

    seen, simulation = told(tale, start(tale, threads=1 + seed % 3), watching)
    simulation.close()
    assert [each for each, _ in seen] == [each for each, _ in restlessly(seed)[0]]


def meddled(seed, may_rest):
    """The hashes on the way through a story with moves, undos, upgrades and autosaves in it."""
    rng, tale = random.Random(seed), quiet_story(seed)
    simulation, hashes, copier = start(tale), [], Copier(seed)
    simulation.may_rest = may_rest
    watch(simulation)
    for _ in range(8):
        copier.advance(simulation, rng.choice((13, 700, 1500, 2407)))
        hashes.append(simulation.hash())
        x, y = rng.choice((-100, 0, 10, 20)), rng.choice((-100, 0, 10, 20))
        lifted = simulation.world.buildings_in(Area(x, y, 100, 100), range(3))
        motion = Motion(rng.random() < 0.3, rng.randrange(4), 400, 0)
        move = Build(motion.of(lifted), removing=lifted, motion=motion)
        cut = Clear(Area(x, y, x + 15, y + 15), 0)
        for command in rng.choice(((move,), (move, Undo()), (cut,), (Undo(),), (Redo(),), ())):
            simulation.execute(command)
        if rng.random() < 0.3:
            simulation.upgrade(Upgrades(rng.choice((2, 4)), 2, 48, 4))
        copier.advance(simulation, 45)
        check_state(simulation.state())
    copier.check()
    return hashes


@each_seed
def test_resting_changes_nothing_among_moves_undos_upgrades_and_autosaves(seed):
    assert meddled(seed, may_rest=True) == meddled(seed, may_rest=False)


def test_the_quiet_stories_rest_in_every_way():
    seen = Counter()

    def counting(simulation, ticks):
        simulation.advance(ticks)
        tables = simulation.tables
        resting = tables.clusters.rows[tables.clusters.rows["period"] > 0]
        docked = tables.docks.rows[tables.docks.rows["cluster"] > 0]
        networks = tables.networks.rows["period"][tables.runs.rows["network"]]
        seen["flowing"] += (resting["handovers"] > 0).any()
        seen["wired"] += (resting["circuits"] > 0).any()
        seen["network"] += networks.any()
        seen["both"] += networks[tables.arms.rows["run"][docked["arm"]]].any()
        seen["dock alone"] += not networks[tables.arms.rows["run"][docked["arm"]]].all()

    for seed in range(-5, 6):
        told(quiet_story(seed), start(quiet_story(seed)), counting)
    assert len(seen) == 5 and min(seen.values()) >= 3, seen


@pytest.mark.parametrize("speed", [120, 150, 180])
def test_a_module_of_a_whole_trunk_rests_with_its_trunks(speed):
    layout, hashes = design("paint", Scale.TRUNK).layout, set()
    for may_rest in (False, True):
        simulation = Simulation.on_rig(layout, rig_for(layout), speed, threads=1)
        simulation.may_rest = may_rest
        simulation.advance(10 * MINUTE + 7)
        hashes.add(simulation.hash())
    networks = simulation.tables.networks.rows
    assert simulation.resting.share == 1 and networks["period"][networks["first_run"] > 0].all()
    assert len(hashes) == 1


def test_a_look_leaves_a_cluster_resting_and_an_edit_wakes_only_its_own():
    simulation = factory("E> > R> L>\n.\nE> > R> L>")
    simulation.advance(MINUTE)
    assert simulation.inspect(2, 0, 0).rate == pytest.approx(30)
    assert simulation.resting.share == 1
    simulation.execute(Remove(Layout.of([Building("belt", 1, 0)])))
    assert 0.3 < simulation.resting.share < 0.7


def test_a_count_goal_finishes_at_the_same_tick():
    ticks = set()
    for may_rest in (False, True):
        simulation = new_game(7, sandbox=True, threads=1)
        simulation.execute(Build(diagram("I> H> >", shape="CuCuCuCu").moved(-6, 0)))
        state = simulation.state()
        state.progress["goals"] = {"finished": {"circles": 0, "squares": 0}}
        simulation = resume(state, 1)
        simulation.may_rest = may_rest
        simulation.advance(MINUTE)
        ticks.add((simulation.hash(), simulation.state().progress["goals"]["finished"]["halves"]))
    assert len(ticks) == 1 and simulation.resting.share == 1


def test_a_card_shows_the_rate_at_which_a_cluster_came_to_rest():
    simulation = factory("E> > L>")
    simulation.advance(MINUTE)
    simulation.upgrade(Upgrades(extraction=2))
    simulation.advance(MINUTE)
    assert simulation.resting.share == 1
    assert simulation.inspect(1, 0, 0).rate == pytest.approx(60)


def test_forbidding_rest_wakes_what_rests_already():
    simulation = factory("E> > L>")
    simulation.advance(MINUTE)
    simulation.may_rest = False
    simulation.advance(MINUTE)
    assert simulation.resting.share == 0


@pytest.mark.parametrize("wait", [0, 7, 20, 1493])
def test_goal_receivers_and_channels_rest_until_what_they_hear_changes(wait):
    """Without the second source, the reader always sends the same."""
    radio, seen = Layout.of(b for b in RADIO if b.kind != "item-source" or not b.rotation), []
    for may_rest in (False, True):
        simulation = Simulation.on_rig(radio, Rig(), threads=1)
        simulation.may_rest, hashes, shares = may_rest, [], []
        sender = Layout.of(b for b in RADIO if b.kind == "channel-sender")
        for command in (SetGoal("CuCuCuCu"), Remove(sender), Undo(), SetGoal("RuRuRuRu")):
            simulation.advance(2 * MINUTE + wait)
            shares.append(simulation.resting.share)
            simulation.execute(command)
            for _ in range(4):
                simulation.advance(31)
                hashes.append(simulation.hash())
        seen.append(hashes)
    assert seen[0] == seen[1] and shares == [1] * 4
