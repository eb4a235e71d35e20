"""What works while the kernels are still being compiled."""

import random
import threading

import pygame
import pytest

from game.catalog.kinds import kinds_in_use
from game.kernels.declared import Kernel
from game.ui import launch, warmup
from game.ui.factory.opening import new_factory
from game.ui.guide.guide import Guide
from game.ui.menu import MainMenu
from game.ui.menus.preferences import PAGES
from game.ui.play.playing import Playing
from game.ui.shell.engine import Progress
from game.ui.shell.loading import EngineWait, Loading
from game.world.commands import Build, Remove, Undo
from game.world.layout import Building, Layout
from tests.ui.test_random_input import LENGTH, Monkey


class Compiler:
    """Stands in for the warm-up, and goes on only when it is told to."""

    def __init__(self):
        self.can_begin, self.finished = False, threading.Event()

    def __call__(self, report):
        while not self.finished.wait(0.005):
            report(Progress("Laying rails", 0.5, True, self.can_begin))


@pytest.fixture
def compiler(folders, monkeypatch):
    monkeypatch.setattr("game.ui.menu.showcase", lambda: folders / "no showcase")
    monkeypatch.setattr(launch, "_warm_up", compiler := Compiler())
    return compiler


@pytest.fixture
def called(monkeypatch):
    """The kernels that have been called since it was last cleared."""
    kernels, call = set(), Kernel.__call__

    def noted(kernel, *args, **keywords):
        kernels.add(f"{kernel.__module__}.{kernel.__name__}")
        return call(kernel, *args, **keywords)

    monkeypatch.setattr(Kernel, "__call__", noted)
    return kernels


def ask_for_a_game(player, kind):
    player.choose("New game")
    player.choose(kind)
    player.type("12")


def test_the_menu_and_settings_work_and_call_no_kernel(player, compiler, called, written):
    launch.start(player.app, None, {})
    player.until(lambda: "Laying rails" in written)
    player.choose("Settings")
    for tab in PAGES:
        player.choose(tab)
    player.choose("Done")
    for shelf in ("Examples", "Load", "New game"):
        player.choose(shelf)
        player.finish_jobs()
        player.press("ESCAPE")
    assert isinstance(player.screen, MainMenu) and called == set()


def test_a_sandbox_waits_for_every_kernel_and_can_be_cancelled(player, compiler):
    compiler.can_begin = True
    launch.start(player.app, None, {})
    player.until(lambda: player.app.engine.progress.can_begin)
    ask_for_a_game(player, "Sandbox")
    player.press("RETURN")
    assert isinstance(player.app.dialog, EngineWait)
    player.choose("Cancel")
    assert not player.app.dialog
    ask_for_a_game(player, "Sandbox")
    compiler.finished.set()
    player.until(lambda: isinstance(player.screen, Playing))


def test_the_campaign_begins_early_and_only_its_guide_waits(player, compiler):
    launch.start(player.app, None, {})
    player.frames()
    ask_for_a_game(player, "Campaign")
    assert isinstance(player.app.dialog, EngineWait)
    compiler.can_begin = True
    player.until(lambda: isinstance(player.screen, Playing))
    player.screen.open_guide("trunk")
    assert isinstance(player.app.dialog, EngineWait)
    compiler.finished.set()
    player.until(lambda: isinstance(player.app.dialog, Guide))


def test_a_fault_in_the_warm_up_is_not_swallowed(player, monkeypatch):
    monkeypatch.setattr(launch, "_warm_up", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        launch.start(player.app, lambda: None, {})
        player.until(lambda: not isinstance(player.screen, Loading))


@pytest.mark.parametrize("seed", range(LENGTH))
def test_a_new_campaign_calls_none_of_the_later_kernels(player, compiler, called, blueprint, seed):
    for _, step in warmup.LATER:
        step()
    later = called.copy()
    called.clear()
    for _, step in warmup.FIRST:
        step()
    later -= called
    assert len(later) > 40
    called.clear()

    compiler.can_begin = True
    launch.start(player.app, lambda: new_factory(1), {}, to_begin=True)
    player.until(lambda: isinstance(player.screen, Playing))
    player.frames()
    free = {
        k.name for k in kinds_in_use() if k.name not in player.screen.builder.locked and not k.fixed
    }
    line = Layout.of(Building("belt", x, 0) for x in range(-18, -2))
    others = Layout.of(Building(kind, -18, 4 + 2 * n) for n, kind in enumerate(sorted(free)))
    mined = Layout.of(Building("extractor", x, y) for x in range(-30, -10) for y in range(-8, 8))
    for command in (*map(Build, (line, others, mined)), Remove(line.joined(mined)), Undo()):
        player.ask(lambda simulation, c=command: (simulation.execute(c), simulation.advance(1500)))
        player.hover((-17, 0))
    for zoom in (0.5, 3, 10, 64, 32):
        player.camera.jump_to(-10, 0, zoom)
        player.frames()
    player.press("S", mod=pygame.KMOD_LCTRL)
    monkey = Monkey(player, random.Random(seed), [blueprint])
    for _ in range(60):
        monkey.act()
    player.finish_jobs()
    assert called & later == set()
