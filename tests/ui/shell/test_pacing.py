"""A window rests while nothing in it changes, on a clock that only sleeping moves."""

from types import SimpleNamespace

import pygame
import pytest

from game.ui.shell.pacing import LONGEST_FRAME, LONGEST_REST, Pacer
from game.ui.widgets.dialogs import Prompt


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, ticked=0.0)

    def sleep(seconds):
        clock.now += seconds + 1e-9

    def tick(rate):
        clock.now = clock.ticked = max(clock.now, clock.ticked + 1 / rate)

    time = SimpleNamespace(perf_counter=lambda: clock.now, sleep=sleep)
    monkeypatch.setattr("game.ui.shell.pacing.time", time)
    monkeypatch.setattr(pygame, "Clock", lambda: SimpleNamespace(tick=tick))
    return clock


def test_a_still_window_slows_down_loses_no_time_and_wakes_at_once(clock):
    pacer = Pacer()
    spans = [pacer.wait(60, True, True, lambda: False) for _ in range(40)]
    assert (spans[0], spans[-1]) == pytest.approx((1 / 60, LONGEST_REST))
    assert sum(spans) == pytest.approx(clock.now)
    key_at = clock.now + 0.3
    assert pacer.wait(60, True, True, lambda: clock.now > key_at) == pytest.approx(1 / 60)
    assert clock.now - key_at < 0.03
    assert pacer.wait(60, False, True, lambda: False) == pytest.approx(1 / 60)


def test_a_minimised_window_rests_though_the_world_moves_and_a_stall_is_no_leap(clock):
    pacer = Pacer()
    assert pacer.wait(144, False, False, lambda: False) == pytest.approx(LONGEST_REST)
    clock.now += 5
    assert pacer.wait(144, False, True, lambda: False) == LONGEST_FRAME


def is_still_for_a_while(player):
    return all(player.frames(1) or player.app.is_still for _ in range(5))


def test_only_a_paused_factory_under_a_resting_camera_is_still(player):
    assert not is_still_for_a_while(player.start())
    player.press("SPACE")
    player.until(lambda: is_still_for_a_while(player))
    player.screen.game.played += 100
    assert is_still_for_a_while(player)
    player.key(True, "D")
    player.frames()
    assert not player.app.is_still
    player.key(False, "D")
    player.press("ESCAPE")
    player.until(lambda: is_still_for_a_while(player))
    player.app.ask(Prompt("Name", "", "Mill", print, 20))
    player.until(lambda: is_still_for_a_while(player))


def test_a_minimised_window_draws_nothing_until_it_is_restored(player):
    app, before = player.start().app, player.screen.game.snapshot.time
    player.post(pygame.WINDOWMINIMIZED, window=app.display.window)
    app.window.picture().fill("black")
    player.frames()
    assert not pygame.surfarray.array3d(app.window.picture()).any()
    assert player.screen.game.snapshot.time > before
    player.post(pygame.WINDOWRESTORED, window=app.display.window)
    player.frames(1)
    assert pygame.surfarray.array3d(app.window.picture()).any(axis=2).mean() > 0.99
