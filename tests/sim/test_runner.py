import math
import threading
import time

import pytest

from game.errors import InputError
from game.sim.runner import Runner
from game.sim.snapshot import Detail, View
from game.world.area import Area
from game.world.commands import Build, SetBeltSpeed
from game.world.diagrams import diagram
from tests.sim.factories import factory

AREA = Area(0, 0, 8, 8)
VIEW = View(AREA, AREA, range(3), Detail.NEAR)


@pytest.fixture
def runner():
    runner = Runner(factory("I> > R> . > L>"))
    runner.start()
    yield runner
    runner.stop()


def frames_until(runner, done):
    deadline = time.monotonic() + 120
    while not done(snapshot := runner.exchange(VIEW, wait=True)):
        assert time.monotonic() < deadline
    return snapshot


def test_a_live_game_equals_its_commands_replayed_at_their_ticks(runner):
    runner.speed, command = 50, Build(diagram(">").moved(3, 0))
    frames_until(runner, lambda snapshot: snapshot.time > 100)
    built_at = runner.submit(command).result().tick
    frames_until(runner, lambda snapshot: snapshot.deliveries)
    tick, live = runner.ask(lambda simulation: (simulation.tick, simulation.hash())).result()
    replay = factory("I> > R> . > L>")
    replay.advance(built_at)
    replay.execute(command)
    replay.advance(tick - built_at)
    assert replay.hash() == live


def test_questions_run_on_the_simulation_thread_and_their_errors_come_back(runner):
    assert runner.ask(lambda _: threading.current_thread().name).result() == "simulation"
    with pytest.raises(InputError):
        runner.submit(SetBeltSpeed(1)).result()
    assert runner.exchange(VIEW, wait=True).buildings == 5


def test_nothing_is_answered_after_a_question_that_failed_unexpectedly(runner):
    for answer in [runner.ask(lambda _: 1 / 0), runner.ask(lambda simulation: simulation.state())]:
        with pytest.raises(ZeroDivisionError):
            answer.result(timeout=60)
    with pytest.raises(ZeroDivisionError):
        runner.exchange(VIEW)


def test_a_paused_game_stands_still(runner):
    runner.speed = 0
    assert len({runner.exchange(VIEW, wait=True).time for _ in range(20)}) == 1


def test_a_single_step_runs_one_tick(runner):
    runner.speed = 0
    runner.single_step().result()
    before = runner.exchange(VIEW, wait=True).time
    runner.single_step().result()
    assert runner.exchange(VIEW, wait=True).time == before + 1


def test_top_speed_is_not_an_overload(runner):
    runner.speed = math.inf
    assert not frames_until(runner, lambda snapshot: snapshot.time > 20_000).overloaded


def test_an_overloaded_simulation_says_so_and_slows_game_time(runner):
    runner.speed = 1e9
    assert frames_until(runner, lambda snapshot: snapshot.overloaded).game_speed < 1e9


def test_a_failure_on_the_simulation_thread_reaches_the_main_thread(runner):
    with pytest.raises(AttributeError):
        runner.exchange(VIEW._replace(area=None), wait=True)
    with pytest.raises(AttributeError):
        runner.ask(lambda _: None).result()


def test_a_question_after_stopping_fails_and_does_not_hang(runner):
    runner.stop()
    with pytest.raises(RuntimeError, match="stopped"):
        runner.ask(lambda _: None).result(timeout=60)
