"""The real `play` command, with an error planted on each of its threads in turn."""

import os
import subprocess
import sys
import threading
from itertools import count

import pygame
import pytest

from game.campaign import games
from game.cli.factories.scenes import lines
from game.cli.main import main
from game.sim.simulation import Simulation
from game.sim.tick import passes, scheduler
from game.storage.disk.folders import blueprints_folder, saves_folder
from game.storage.library import TOP, Library
from game.storage.saves.read_write import Marker, Save, read_save, write_save
from game.storage.settings import write_settings
from game.ui.input.keys import Action
from game.ui.play.playing import Playing
from game.ui.shell import crash
from game.ui.shell.app import App
from game.ui.widgets.dialogs import Message
from game.world.commands import Build
from game.world.layout import Building, Layout
from game.world.rig import rig_for

FACTORY = lines(300)
UNSAVED = Building("belt", -50, -50)
MARKERS = (Marker("Mill", 3, 4),)
MOST_FRAMES = 1500


class Game:
    """Opens a good save, builds one more belt, and then does what the test says."""

    def __init__(self, folders, monkeypatch):
        self.folders, self.patch, self.told = folders, monkeypatch.setattr, []
        self.save = saves_folder() / "Good.shapemill"
        simulation = Simulation.on_rig(FACTORY, rig_for(FACTORY), threads=1)
        simulation.advance(200)
        write_save(self.save, Save(simulation.state(), markers=MARKERS))

    def break_on(self, thread, owner, name):
        sound = getattr(owner, name)

        def broken(*arguments, **named):
            if threading.current_thread().name.startswith(thread):
                raise ZeroDivisionError(f"planted on {thread}")
            return sound(*arguments, **named)

        self.patch(owner, name, broken)

    def crash(self, act):
        frame, frames, acts, before = App.frame, count(), [act], self.save.read_bytes()

        def scripted(app, seconds):
            if next(frames) > MOST_FRAMES:
                app.running = False
            if isinstance(app.screen, Playing) and acts:
                app.screen.game.runner.submit(Build(Layout.of([UNSAVED]))).result()
                acts.pop()(app.screen)
            if isinstance(app.dialog, Message):
                self.told.append("\n".join(app.dialog.lines))
                pygame.event.post(pygame.Event(pygame.QUIT))
            frame(app, seconds)

        self.patch(App, "frame", scripted)
        self.patch(crash, "is_unseen", lambda: False)
        with pytest.raises(SystemExit, match="1"):
            main(["play", str(self.save), "--size", "640x360"])
        assert len(self.told) == 1
        assert self.save.read_bytes() == before
        return self.told[0]


@pytest.fixture
def game(folders, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    write_settings({"simulation_threads": 2})
    monkeypatch.setattr(
        "game.ui.play.saving.SOON", 3600
    )  # so that only a rescue holds the last edit
    return Game(folders, monkeypatch)


def on_main(game, screen):
    game.break_on("MainThread", Playing, "draw")


def on_simulation(game, screen):
    game.break_on("simulation", Simulation, "step")


def in_an_edit_before_a_save(game, screen):
    screen.game.runner.ask(lambda _: 1 / 0)
    screen.saver.save()


def on_a_worker(game, screen):
    game.patch(scheduler, "WORTH_SHARING", 0)
    game.break_on("worker", passes, "advance")


def in_an_autosave(game, screen):
    game.break_on("saves", os, "fsync")
    screen.saver.advance(301)


def in_a_trial(game, screen):
    game.break_on("rig", Simulation, "step")
    screen.builder.selector.layout = FACTORY
    screen.perform(Action.TEST)


def in_the_library(game, screen):
    Library(blueprints_folder()).store("Lines", TOP, FACTORY)
    game.break_on("files", Simulation, "step")
    screen.perform(Action.LIBRARY)


@pytest.mark.parametrize(
    "plant",
    [
        on_main,
        on_simulation,
        in_an_edit_before_a_save,
        on_a_worker,
        in_an_autosave,
        in_a_trial,
        in_the_library,
    ],
)
def test_an_error_leaves_a_rescue_save_and_a_log_and_tells_of_both(game, plant):
    told = game.crash(lambda screen: plant(game, screen))
    (log,) = game.folders.glob("logs/* error *")
    rescued = saves_folder() / "Good rescued 1.shapemill"
    assert str(log) in told and rescued.stem in told
    assert told.startswith("ZeroDivisionError")
    assert "Traceback" in log.read_text("utf-8") and told.splitlines()[0] in log.read_text("utf-8")
    save = read_save(rescued)
    assert UNSAVED in save.state.layout
    assert (save.markers, games.resume(save.state, 1).world.count) == (MARKERS, len(FACTORY) + 1)
    assert bool(len(save.state.cargo)) == ("The factory was saved" in told)
    assert len(save.state.cargo) or plant is on_a_worker


def test_an_engine_that_fails_again_still_leaves_the_buildings(game):
    told = game.crash(lambda _: game.break_on("", scheduler.Scheduler, "_advance"))
    assert "buildings and goals were saved" in told
    assert UNSAVED in read_save(saves_folder() / "Good rescued 1.shapemill").state.layout


def test_a_full_disk_is_told_of_too(game):
    def full(_):
        raise OSError(28, "No space left on device")

    told = game.crash(lambda screen: (game.patch(os, "fsync", full), on_main(game, screen)))
    assert "could not be rescued: cannot be written: No space" in told
    assert "No log was kept" in told


def in_a_process(planted, folder):
    script = f"""if True:
        import pathlib, sys, threading
        from game.storage.disk import folders
        from game.storage import settings
        folder = pathlib.Path(sys.argv[1])
        folders.user_data_path = settings.user_config_path = lambda *_, **__: folder
        from game.ui.shell import crash
        from game.ui import launch
        def start(app, *_):
            {planted}
        launch.start, crash.PATIENCE = start, 0.2
        launch.launch(None, (320, 240), None)
    """
    environment = {**os.environ, "SDL_VIDEODRIVER": "dummy"}
    command = [sys.executable, "-c", script, folder]
    return subprocess.run(command, env=environment, capture_output=True, timeout=120)


def test_threads_that_are_stuck_do_not_keep_the_game_from_ending(folders):
    stuck = "app.screen.rescue = app.screen.close = threading.Event().wait; 1 / 0"
    ended = in_a_process(stuck, folders)
    assert ended.returncode == 1
    assert b"could not be rescued: it took too long" in ended.stderr
    (log,) = folders.glob("logs/* error *")
    assert "ZeroDivisionError" in log.read_text("utf-8")


def test_a_fault_in_machine_code_is_logged_and_told_of_once_at_the_next_launch(game):
    assert in_a_process("import ctypes; ctypes.string_at(0)", game.folders).returncode
    told = []
    game.patch(App, "run", lambda app: told.append(app.dialog and app.dialog.lines[-1]))
    assert main(["play"]) == main(["play"]) == 0
    (log,) = game.folders.glob("logs/* error *")
    assert told == [f"The details are in {log}", None]
    assert "string_at" in log.read_text("utf-8")
