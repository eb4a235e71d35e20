"""Fills the cache on every core, in other processes, since numba compiles on one thread.

A kernel's types are known only when it is called. So every worker goes through the same steps, and
claims each kernel that it finds missing. Where another has the claim, it turns to a later step.
The game goes through the steps too, and waits for each kernel to reach the cache.
"""

import ctypes
import gc
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import TemporaryDirectory

from game.kernels import cache
from game.kernels.cores import usable_cores
from game.kernels.dispatchers import on_missing

Step = tuple[str, Callable[[], object]]
Steps = Callable[[], Sequence[Step]]
"""It is a module's function, so that another process can import it."""

MOST_WORKERS = 8
"""Each takes some 300 MB, and no more steps than this can go on at once."""
_GLANCE = 0.1
_CLAIM = ".claim"
_BELOW_NORMAL_PRIORITY_CLASS = 0x4000


@contextmanager
def compiling_elsewhere(steps: Steps, waiting: Callable[[int], None]) -> Iterator[None]:
    """Within the block, this thread waits for workers to compile what the cache lacks.

    They start at the first such kernel. `waiting` is often told how many they have taken on, and
    may raise an error to give up. If they fail, the thread compiles for itself.
    """
    workers: list[BaseProcess] = []
    folder: Path | None = None

    def start() -> None:
        nonlocal folder
        folder = Path(ending.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        ending.callback(_end, workers)
        spawning = multiprocessing.get_context("spawn")
        for _ in range(min(usable_cores(), MOST_WORKERS)):
            worker = spawning.Process(target=_work, args=(steps, folder), daemon=True)
            worker.start()
            workers.append(worker)

    def wait_for(file: Path) -> None:
        if not folder:
            with suppress(OSError):  # the disk is full, or the system allows no more processes
                start()
        while not cache.read(file):
            waiting(_claims_in(folder))
            codes = [worker.exitcode for worker in workers]
            if any(codes) or None not in codes:
                _end(workers)
                return
            time.sleep(_GLANCE)

    with ExitStack() as ending:
        ending.callback(on_missing.reset, on_missing.set(wait_for))
        yield


def _claims_in(folder: Path | None) -> int:
    with suppress(OSError):
        if folder:
            return sum(name.endswith(_CLAIM) for name in os.listdir(folder))  # noqa: PTH208
    return 0


def _end(workers: list[BaseProcess]) -> None:
    """A file appears in the cache whole or not at all, so a worker can be ended at any moment."""
    for worker in workers:
        worker.kill()
    for worker in workers:
        worker.join()


class _ClaimedError(Exception):
    """Another worker is compiling this file."""


def _work(steps: Steps, folder: Path) -> None:
    _give_way()
    game, mine = multiprocessing.parent_process(), list[Path]()

    def check() -> None:
        """Nobody waits for what a worker compiles if the game has gone or the disk is full."""
        if not (game and game.is_alive() and all(map(cache.read, mine))):
            sys.exit(1)
        mine.clear()

    def claim(file: Path) -> None:
        check()
        try:
            (folder / f"{file.parent.name}-{file.stem}{_CLAIM}").mkdir()
        except FileExistsError:
            raise _ClaimedError(file) from None
        mine.append(file)
        # What outlives one kernel is kept for good, and need not be searched for cycles again.
        gc.collect()
        gc.freeze()

    on_missing.set(claim)
    left = {folder / str(number): step for number, (_, step) in enumerate(steps())}
    awaited: dict[Path, Path] = {}
    while left := {done: step for done, step in left.items() if not done.exists()}:
        check()
        done = next(
            (each for each in left if each not in awaited or cache.read(awaited[each])), None
        )
        if not done:
            time.sleep(_GLANCE)
            continue
        try:
            left[done]()
        except _ClaimedError as claimed:
            awaited[done] = claimed.args[0]
        else:
            done.touch()


def _give_way() -> None:
    """The window comes first, and Ctrl+C in the terminal is for the game to answer."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "win32":
        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(this_process, _BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(5)
