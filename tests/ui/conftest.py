"""A player who works the real game through pygame's event queue, on SDL's dummy display."""

import gzip
import json
import threading
import time
from base64 import b64encode
from contextlib import contextmanager

import pygame
import pytest

from game.sim.simulation import Simulation
from game.storage.settings import Settings
from game.ui.factory.opening import Opening
from game.ui.menu import play
from game.ui.shell.app import App
from game.ui.widgets.theme import Theme
from game.world.commands import Build
from game.world.layout import Layout

SEED = 7
PATIENCE = 60


class Player:
    def __init__(self, app):
        self.app = app
        self._is_late = False

    @property
    def screen(self):
        return self.app.screen

    @property
    def camera(self):
        return self.screen.game.camera

    def start(self, *buildings, **opening):
        simulation = Simulation.new(SEED, threads=1)
        simulation.execute(Build(Layout.of(buildings)))
        play(self.app, Opening(simulation, "Factory", **opening))
        self.frames()
        return self

    def ask(self, question):
        return self.screen.game.runner.ask(question).result(PATIENCE)

    def buildings(self):
        """By place, without the vortex."""
        self.frames(1)
        layout = self.ask(lambda simulation: simulation.world.layout())
        return {(b.x, b.y, b.floor): b for b in layout if b.kind != "vortex"}

    def frames(self, count=3, seconds=1 / 60):
        """Each sees the answers to all that the one before asked the simulation."""
        for _ in range(count):
            if hasattr(self.screen, "game"):
                self.screen.game.gathers_in_step = not self._is_late
                if not self._is_late:
                    self.ask(lambda _: None)
                    self.app._painter.submit(lambda: None).result()
            self.app.frame(seconds)

    @contextmanager
    def lagging(self):
        """The simulation thread is busy: frames go on, but bring no snapshot and no answer."""
        busy, free = threading.Event(), threading.Event()
        self.screen.game.runner.ask(lambda _: busy.set() or free.wait(PATIENCE))
        assert busy.wait(PATIENCE)
        self._is_late = True
        try:
            yield
        finally:
            self._is_late = False
            free.set()
        self.frames()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            self.frames(1, 0.05)
            time.sleep(0.002)  # as the frame cap does, or other threads never get the interpreter

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, fields))

    def pixel(self, cell):
        return tuple(round(at) for at in self.camera.to_screen((cell[0] + 0.5, cell[1] + 0.5)))

    def point(self, pixel):
        self.post(pygame.MOUSEMOTION, pos=pixel, rel=(0, 0), buttons=(0, 0, 0))

    def button(self, down, pixel, button=pygame.BUTTON_LEFT):
        self.post(
            pygame.MOUSEBUTTONDOWN if down else pygame.MOUSEBUTTONUP, pos=pixel, button=button
        )

    def hover(self, cell):
        self.point(self.pixel(cell))
        self.frames()

    def drag(self, *cells, button=pygame.BUTTON_LEFT, let_go=True):
        """All of it arrives within one frame, as from a very fast hand."""
        self.button(True, self.pixel(cells[0]), button)
        for cell in cells[1:]:
            self.point(self.pixel(cell))
        if let_go:
            self.button(False, self.pixel(cells[-1]), button)
        self.frames()

    def drag_with(self, modifier, *cells, **how):
        self.key(True, modifier, getattr(pygame, f"KMOD_{modifier}"))
        self.drag(*cells, **how)
        self.key(False, modifier)
        self.frames(1)

    def chord(self, *names):
        """With Ctrl, and waiting for what each does in the background."""
        for name in names:
            self.press(name, mod=pygame.KMOD_LCTRL)
            self.finish_jobs()

    def finish_jobs(self):
        self.until(lambda: not self.app._jobs)
        self.frames()

    def spots(self):
        panels = [self.app.dialog] if self.app.dialog else self.screen.board.panels
        return {spot.name: spot for panel in panels for spot in panel.spots()}

    def choose(self, name):
        self.click_at(self.spots()[name].rect.center)

    def click_at(self, pixel):
        self.button(True, pixel)
        self.button(False, pixel)
        self.frames()

    def key(self, down, name, mod=0):
        code = getattr(pygame, f"K_{name.lower()}", None) or getattr(pygame, f"K_{name}")
        scancode = getattr(pygame, f"KSCAN_{name}")
        kind = pygame.KEYDOWN if down else pygame.KEYUP
        self.post(kind, key=code, scancode=scancode, mod=mod, unicode="")

    def press(self, *names, mod=0):
        for name in names:
            self.key(True, name, mod)
            self.key(False, name)
            self.frames(2)

    def type(self, text):
        self.post(pygame.TEXTINPUT, text=text)
        self.press("RETURN")

    def resize(self, size):
        self.app.display.window.size = size
        self.frames()

    def close_window(self):
        self.post(pygame.QUIT)
        self.frames(1)


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """The player's folders, on any platform."""
    monkeypatch.setattr("game.storage.disk.folders.user_data_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr("game.storage.settings.user_config_path", lambda *_, **__: tmp_path)
    return tmp_path


@pytest.fixture
def player(folders, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    app = App((1280, 720), Settings())
    yield Player(app)
    app.adopt(Settings())
    app.close()


@pytest.fixture
def blueprint(tmp_path):
    """Three belts, and a building that does not exist."""
    entries = [{"T": "BeltDefaultForwardInternalVariant", "X": x} for x in range(3)]
    document = {"V": 1137, "BP": {"Entries": [*entries, {"T": "Teleporter", "Y": 1}]}}
    path = tmp_path / "belts.spz2bp"
    path.write_bytes(b"SHAPEZ2-3-%b$" % b64encode(gzip.compress(json.dumps(document).encode())))
    return path


@pytest.fixture
def written(monkeypatch):
    """Every line of text that a panel paints."""
    texts, lettering = [], Theme.lettering
    monkeypatch.setattr(
        Theme,
        "lettering",
        lambda theme, text, *how: texts.append(text) or lettering(theme, text, *how),
    )
    return texts


@pytest.fixture
def cut_short(monkeypatch):
    """Every text that does not fit its place."""
    texts, shortened = [], Theme.shortened

    def watched(theme, text, style, room):
        texts.extend([text] * (theme.width(text, style) > room))
        return shortened(theme, text, style, room)

    monkeypatch.setattr(Theme, "shortened", watched)
    return texts
