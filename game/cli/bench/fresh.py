"""What only a fresh process can measure: starting the game, and opening a save."""

import gc
import mmap
import multiprocessing
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from game.cli.terminal.output import Announce, Report
from game.sim import warmup
from game.sim.simulation import Simulation
from game.sim.tick.live import TICKS_A_SECOND
from game.storage.saves.read_write import SUFFIX, Save, read_save, write_save

_STARTS = 5
_MEMORY = Path("/proc/self/statm")
_TO_THE_MENU = """
import os
import game.cli.main
from game.storage.settings import Settings
from game.ui.shell import app
from game.ui import launch
from game.ui import menu

window = app.App((1920, 1080), Settings())
launch.start(window, None, {"fullscreen": False})
while not isinstance(window.screen, menu.MainMenu):
    window.frame(app.pygame.time.wait(16) / 1000)
window.frame(0)
os._exit(0)
"""


def time_start(announce: Announce) -> Report:
    """From starting Python to the menu's first frame, with no compiled kernel and then with all."""
    seconds = []
    with TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        drivers = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
        environment = {**os.environ, **drivers, "NUMBA_CACHE_DIR": cache}
        command = [sys.executable, "-Pc", _TO_THE_MENU]
        for done in range(_STARTS + 1):
            announce("Starting the game", done / (_STARTS + 1))
            began = time.perf_counter()
            subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
            seconds.append(round(time.perf_counter() - began, 2))
    return {"first_launch_seconds": seconds[0], "menu_seconds": median(seconds[1:])}


def time_saving(simulation: Simulation, announce: Announce) -> Report:
    with TemporaryDirectory() as folder:
        path = Path(folder, f"bench{SUFFIX}")
        announce("Saving", None)
        began = time.perf_counter()
        write_save(path, Save(simulation.state()))
        saved = {
            "save_seconds": round(time.perf_counter() - began, 2),
            "save_mb": round(path.stat().st_size / 1e6, 2),
        }
        announce("Loading", None)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            return saved | fresh.submit(_time_loading, path).result()


def resident_bytes() -> int:
    """The process's memory, which only Linux reports this way. Elsewhere it is 0."""
    return int(_MEMORY.read_text().split()[1]) * mmap.PAGESIZE if _MEMORY.exists() else 0


def _time_loading(path: Path) -> Report:
    for _, step in (*warmup.EDITING, *warmup.RUNNING):
        step()
    empty, began = resident_bytes(), time.perf_counter()
    simulation = Simulation.restore(read_save(path).state)
    seconds = time.perf_counter() - began
    simulation.advance(5 * TICKS_A_SECOND)
    gc.collect()
    return {
        "load_seconds": round(seconds, 2),
        "resident_bytes_a_building": round((resident_bytes() - empty) / simulation.world.count, 1),
    }
