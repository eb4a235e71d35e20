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
_NEW_GAME = ("--seed", "1")


def time_start(announce: Announce) -> Report:
    """Seconds from starting Python to the menu and to a running game.

    A first launch has an empty cache, and is also timed until every kernel has been compiled.
    """
    announce("Starting the game for the first time", None)
    with TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        first, menus, games = _launch(cache, *_NEW_GAME), [], []
        for done in range(_STARTS):
            announce("Starting the game", done / _STARTS)
            menus.append(_launch(cache)["window"])
            games.append(_launch(cache, *_NEW_GAME)["game"])
    return {
        "first_launch_seconds": first["game"],
        "all_compiled_seconds": first["everything"],
        "menu_seconds": median(menus),
        "game_seconds": median(games),
    }


def _launch(cache: str, *arguments: str) -> dict[str, float]:
    drivers = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    environment = {**os.environ, **drivers, "NUMBA_CACHE_DIR": cache}
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        command = [sys.executable, "-Pm", "game.cli.timed_start", folder, *arguments]
        began = time.perf_counter()
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as game:
            stages = {
                line.strip(): round(time.perf_counter() - began, 2) for line in game.stdout or ()
            }
    if game.returncode:
        raise subprocess.CalledProcessError(game.returncode, command)
    return stages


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
    for _, step in (*warmup.EDITING, *warmup.RUNNING, *warmup.LATER):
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
