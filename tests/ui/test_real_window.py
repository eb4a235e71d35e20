"""Plays the real program in a real X window, with real mouse and key events."""

import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pygame
import pytest

from game.catalog.kind import Family
from game.render.art import FAMILY_COLOURS
from game.render.camera import Camera
from game.storage.saves import read_save
from game.ui.playthrough import HOME_VIEW
from game.ui.theme import rgb

pytestmark = pytest.mark.skipif(
    not (sys.platform == "linux" and shutil.which("Xvfb") and shutil.which("xdotool")),
    reason="needs Xvfb and xdotool, on Linux",
)

SIZE = (1280, 720)
PATIENCE = 240
MAIN_BUTTON = pygame.Rect(68, 320, 280, 90)
PROMPT_BUTTON = pygame.Rect(784, 477, 90, 30)
TOOLBAR = pygame.Rect(372, 634, 536, 72)
GOAL_BAR = pygame.Rect(24, 114, 220, 5)
PAUSE_BUTTON = pygame.Rect(500, 180, 280, 100)
COMMAND = "import sys; from game.cli.main import main; sys.exit(main())"


class Desktop:
    def __init__(self, folder, display):
        self.folder, self.game = folder, None
        user = {"XDG_DATA_HOME": str(folder / "data"), "XDG_CONFIG_HOME": str(folder / "config")}
        self.environment = {**os.environ, **user, "DISPLAY": display, "SDL_VIDEODRIVER": "x11"}

    def launch(self):
        """The window is as large as the screen, so that their pixels are the same."""
        command = [sys.executable, "-c", COMMAND, "play", "--size", "{}x{}".format(*SIZE)]
        self.game = subprocess.Popen(command, env=self.environment)
        self.wait_for("the menu", MAIN_BUTTON, rgb("accent"), 5000)
        self.do("mousemove", 900, 100)

    def do(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True)

    def screen(self):
        """Xvfb keeps its pixels at the end of a file."""
        pixels = (self.folder / "Xvfb_screen0").read_bytes()[-4 * SIZE[0] * SIZE[1] :]
        return np.frombuffer(pixels, np.uint8).reshape(SIZE[1], SIZE[0], 4)[..., 2::-1]

    def wait_for(self, what, rect, colour, pixels):
        """Wait until so many pixels of a rectangle have a colour, and keep a screenshot."""
        deadline = time.monotonic() + PATIENCE
        while True:
            screen = self.screen()
            part = screen[rect.top : rect.bottom, rect.left : rect.right].astype(int)
            is_there = (np.abs(part - colour).max(axis=2) < 6).sum() >= pixels
            if is_there or time.monotonic() > deadline or self.game.poll() is not None:
                image = pygame.surfarray.make_surface(screen.swapaxes(0, 1))
                pygame.image.save(image, self.folder / f"{what}.png")
                assert is_there, f"{what} did not appear: see {self.folder}"
                return
            time.sleep(0.1)

    def save_and_quit(self):
        self.do("key", "Escape")
        self.wait_for("the pause menu", PAUSE_BUTTON, rgb("accent"), 3000)
        self.do("key", "Up", "Return")
        assert self.game.wait(PATIENCE) == 0
        (save,) = self.folder.glob("data/shapemill/saves/*")
        return read_save(save).state


@pytest.fixture
def desktop(tmp_path):
    screen = ["-screen", "0", "{}x{}x24".format(*SIZE), "-fbdir", tmp_path, "-noreset"]
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", *screen]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        desktop = Desktop(tmp_path, f":{server.stdout.readline().strip()}")
        yield desktop
        if desktop.game:
            desktop.game.kill()
            desktop.game.wait()
        server.terminate()


def test_from_an_empty_map_to_a_delivery_then_save_quit_and_carry_on(desktop):
    camera = Camera(SIZE)
    camera.fit(HOME_VIEW)
    field, vortex = (tuple(map(round, camera.to_screen((x, 1.5)))) for x in (13.5, 1.5))
    mining = FAMILY_COLOURS[Family.MINING]

    desktop.launch()
    desktop.do("key", "Return")
    desktop.wait_for("the seed prompt", PROMPT_BUTTON, rgb("accent"), 1500)
    desktop.do("key", "7", "Return")
    desktop.wait_for("the empty map", TOOLBAR, mining, 50)
    desktop.do("key", "2", "r", "r", "mousemove", *field, "click", 1)
    desktop.do("key", "1", "mousedown", 1, "mousemove", *vortex, "mouseup", 1, "click", 3)
    desktop.wait_for("the first delivery", GOAL_BAR, rgb("accent"), 40)
    first = desktop.save_and_quit()
    assert first.seed == 7
    assert sorted(b.kind for b in first.layout) == ["belt"] * 10 + ["extractor", "vortex"]
    assert first.delivered["CuCuCuCu"] > 0

    desktop.launch()
    desktop.do("key", "Return")
    desktop.wait_for("the saved factory", GOAL_BAR, rgb("accent"), 40)
    desktop.do("mousemove", *field, "click", 3)
    second = desktop.save_and_quit()
    assert sorted(b.kind for b in second.layout) == ["belt"] * 10 + ["vortex"]
    assert second.tick > first.tick
    assert second.delivered["CuCuCuCu"] >= first.delivered["CuCuCuCu"]
