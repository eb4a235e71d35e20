"""Plays the real program in a real window, with real mouse and key events.

Weston and Wine are each shown on an X server, and both scale their desktop to 200%.
"""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import numpy as np
import pygame
import pytest

from game.catalog.kind import Family
from game.render.art.files import FAMILY_COLOURS
from game.render.view.camera import Camera
from game.storage.saves.read_write import read_save
from game.ui.factory.playthrough import HOME_VIEW
from game.ui.widgets.theme import rgb

pytestmark = pytest.mark.skipif(
    not (sys.platform == "linux" and shutil.which("Xvfb") and shutil.which("xdotool")),
    reason="needs Xvfb and xdotool, on Linux",
)

SIZE = (1280, 720)
PATIENCE = 240
MAIN_BUTTON = pygame.Rect(68, 320, 280, 90)
PROMPT_BUTTON = pygame.Rect(906, 566, 90, 30)
TOOLBAR = pygame.Rect(360, 634, 600, 72)
GOAL_BAR = pygame.Rect(24, 114, 220, 5)
PAUSE_BUTTON = pygame.Rect(500, 180, 280, 100)
COMMAND = "import sys; from game.cli.main import main; sys.exit(main())"


class X11:
    """Places are in points. The window is as large as the screen, so theirs are the same."""

    scale = 1

    def __init__(self, folder, afterwards, standalone):
        self.folder, self.game, self._afterwards = folder, None, afterwards
        self.standalone = standalone
        self.pixels = SIZE[0] * self.scale, SIZE[1] * self.scale
        user = {"XDG_DATA_HOME": str(folder / "data"), "XDG_CONFIG_HOME": str(folder / "config")}
        self.environment = {**os.environ, **user, "SDL_AUDIODRIVER": "dummy"}
        screen = ["-screen", "0", "{}x{}x24".format(*self.pixels), "-fbdir", folder, "-noreset"]
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", *screen]
        server = self.start(command, stdout=subprocess.PIPE, text=True)
        self.environment["DISPLAY"] = f":{server.stdout.readline().strip()}"
        self.python = self.prepare()

    def prepare(self):
        """Returns the command that runs Python on this desktop."""
        self.environment["SDL_VIDEODRIVER"] = "x11"
        return [sys.executable]

    def as_newcomer(self):
        """Returns the command that runs the standalone game with no Python and no cache."""
        return [
            "env",
            "PATH=",
            f"HOME={self.folder}",
            f"NUMBA_CACHE_DIR={self.folder}",
            self.standalone,
        ]

    def start(self, command, ending=signal.SIGTERM, **options):
        process = subprocess.Popen(command, env=self.environment, **options)
        self._afterwards.enter_context(process)
        self._afterwards.callback(process.send_signal, ending)
        return process

    def launch(self, program=COMMAND, renderer="auto", **options):
        arguments = ["play", "--renderer", renderer, "--size", "{}x{}".format(*SIZE)]
        command = self.as_newcomer() if self.standalone else [*self.python, "-c", program]
        self.game = self.start([*command, *arguments], signal.SIGKILL, **options)
        self.wait_for("the menu", MAIN_BUTTON, rgb("accent"), 5000)
        self.point((900, 100))

    def start_factory(self):
        self.do("key", "Return")
        self.wait_for("the seed prompt", PROMPT_BUTTON, rgb("accent"), 1500)
        self.do("key", "7", "Return")
        self.wait_for("the empty map", TOOLBAR, FAMILY_COLOURS[Family.MINING], 50)

    def do(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True)

    def point(self, place):
        self.do("mousemove", *(round(at * self.scale) for at in place))

    def point_at_tile(self, x, y):
        camera = Camera(self.pixels)
        camera.fit(HOME_VIEW)
        self.point([at / self.scale for at in camera.to_screen((x + 0.5, y + 0.5))])

    def screen(self):
        """Xvfb keeps its pixels at the end of a file."""
        width, height = self.pixels
        pixels = (self.folder / "Xvfb_screen0").read_bytes()[-4 * width * height :]
        return np.frombuffer(pixels, np.uint8).reshape(height, width, 4)[..., 2::-1]

    def wait_for(self, what, rect, colour, pixels):
        """Wait until so many pixels of a rectangle have a colour, and keep a screenshot."""
        deadline = time.monotonic() + PATIENCE
        while True:
            screen = self.screen()[:: self.scale, :: self.scale]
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
        return self.saved()

    def saved(self):
        assert self.game.wait(PATIENCE) == 0
        assert not list(self.folder.rglob("*.code"))  # The standalone game has compiled nothing.
        (save,) = self.folder.glob("data/shapemill/saves/*.shapemill")
        return read_save(save).state


class Wayland(X11):
    scale = 2

    def prepare(self):
        self.environment |= {"XDG_RUNTIME_DIR": str(self.folder), "SDL_VIDEODRIVER": "wayland"}
        size = f"--width={SIZE[0]}", f"--height={SIZE[1]}", f"--scale={self.scale}"
        modules = "--backend=x11-backend.so", "--shell=kiosk-shell.so", "--use-pixman"
        weston = self.start(["weston", "--no-config", "--socket=weston", *modules, *size])
        while not (self.folder / "weston").exists():
            assert weston.poll() is None
            time.sleep(0.05)
        self.environment["WAYLAND_DISPLAY"] = "weston"
        return [sys.executable]


class Wine(X11):
    scale = 2

    def prepare(self):
        self.environment |= {
            "WIN_PD_OVERRIDE_LOCAL_APPDATA": f"Z:{self.folder / 'data'}",
            "CLOSING_FILE": f"Z:{self.folder / 'closing'}",
            "PYTHONPATH": f"Z:{os.environ['WINDOWS_SOURCE']}",
            "NUMBA_CACHE_DIR": os.environ["WINDOWS_KERNELS"],
        }
        # Wine's own programs would outlive the X server, and the next test would wait for them.
        self._afterwards.callback(subprocess.run, ["wineserver", "--kill"])
        return ["wine", os.environ["WINDOWS_PYTHON"], "-P"]

    def as_newcomer(self):
        return ["env", "WINEPATH=", f"NUMBA_CACHE_DIR=Z:{self.folder}", "wine", self.standalone]

    def launch(self, program=COMMAND, renderer="auto"):
        """Under Wine, Python cannot start with the files that pytest has for standard streams."""
        relay = self.start(["cat"], stdin=subprocess.PIPE)
        super().launch(
            program, renderer, stdin=subprocess.PIPE, stdout=relay.stdin, stderr=relay.stdin
        )


@pytest.fixture
def desktop(request, tmp_path, standalone):
    kind = {"x11": X11, "wayland": Wayland, "wine": Wine}[request.config.getoption("--desktop")]
    with ExitStack() as afterwards:
        yield kind(tmp_path, afterwards, standalone)


def test_from_an_empty_map_to_a_delivery_then_save_quit_and_carry_on(desktop, request):
    desktop.launch()
    desktop.start_factory()
    desktop.do("key", "2", "r", "r")
    desktop.point_at_tile(13, 1)
    desktop.do("click", 1, "key", "1", "mousedown", 1)
    desktop.point_at_tile(1, 1)
    desktop.do("mouseup", 1, "click", 3, "key", "F2")
    desktop.wait_for("the first delivery", GOAL_BAR, rgb("accent"), 40)
    first = desktop.save_and_quit()
    (screenshot,) = desktop.folder.glob("data/shapemill/screenshots/*.png")
    assert pygame.image.load(screenshot).size == desktop.pixels
    assert first.seed == 7
    assert sorted(b.kind for b in first.layout) == ["belt"] * 10 + ["extractor", "vortex"]
    assert first.delivered["CuCuCuCu"] > 0

    on_gpu = request.config.getoption("--opengl")
    desktop.launch(renderer="gpu" if on_gpu else "auto")
    desktop.do("key", "Return")
    desktop.wait_for("the saved factory", GOAL_BAR, rgb("accent"), 40)
    assert not on_gpu or (desktop.folder / "data/shapemill/gpu.txt").exists()
    desktop.point_at_tile(13, 1)
    desktop.do("click", 3)
    second = desktop.save_and_quit()
    assert sorted(b.kind for b in second.layout) == ["belt"] * 10 + ["vortex"]
    assert second.tick > first.tick
    assert second.delivered["CuCuCuCu"] >= first.delivered["CuCuCuCu"]


MEASURING = """
from game.ui.shell import display

display._start_video()
print(*display._monitors()[0])
"""


def test_the_monitor_that_the_first_window_must_fill_is_measured_in_points(desktop):
    command = [*desktop.python, "-c", MEASURING]
    done = subprocess.run(command, env=desktop.environment, input=b"", capture_output=True)
    assert done.stdout.decode().splitlines()[-1:] == ["0 0 {} {}".format(*SIZE)], done.stderr


CLOSING_CONSOLE = f"""
import ctypes, os, threading, time

def close_when_told():
    while not os.path.exists(os.environ["CLOSING_FILE"]):
        time.sleep(0.1)
    ctypes.windll.kernel32.CtrlRoutine(2)
    os._exit(0)

threading.Thread(target=close_when_told).start()
{COMMAND}
"""
"""Windows calls that routine on a new thread, and ends the process when it returns.

The cue is a file, because the game does not start while a thread waits on standard input.
"""


def test_ending_the_terminal_saves(desktop):
    is_windows = isinstance(desktop, Wine)
    if is_windows and desktop.standalone:
        pytest.skip("it has no console")
    desktop.launch(CLOSING_CONSOLE if is_windows else COMMAND)
    desktop.start_factory()
    desktop.do("key", "2")
    desktop.point_at_tile(13, 1)
    desktop.do("click", 1, "key", "Escape", "Escape")
    desktop.wait_for("the pause menu", PAUSE_BUTTON, rgb("accent"), 3000)
    if is_windows:
        (desktop.folder / "closing").touch()
    else:
        desktop.game.send_signal(signal.SIGINT)
    assert sorted(b.kind for b in desktop.saved().layout) == ["extractor", "vortex"]
