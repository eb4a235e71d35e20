"""A small game, in a process of its own, whose kernels are compiled by workers."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

GAME = """
import multiprocessing, os, sys, tempfile
from game.kernels import dispatchers, inner, kernel, workers
from game.kernels.workers import compiling_elsewhere

@inner
def twice(number):
    return 2 * number

@kernel
def first(number):
    return twice(number) + 1

@kernel
def second(number):
    return twice(number) + 2

def steps():
    return [("", lambda: first(1)), ("", lambda: second(first(1))), ("", lambda: second(0.5))]

def noted(self, *arguments, compiled=dispatchers.KernelDispatcher._compiled):
    is_worker = bool(multiprocessing.parent_process())
    if is_worker and sys.argv[1] == "crash":
        os._exit(9)
    os.write(1, b"worker " if is_worker else b"game ")
    return compiled(self, *arguments)

def waiting(compiled):
    if sys.argv[1] == "killed":
        os._exit(9)
    if sys.argv[1] == "quit":
        raise KeyboardInterrupt
    if sys.argv[1] == "one core":
        print(len(multiprocessing.active_children()))
        raise KeyboardInterrupt

dispatchers.KernelDispatcher._compiled = noted

def start_only_one(worker, start=multiprocessing.process.BaseProcess.start):
    if sys.argv[1] == "no process" or multiprocessing.active_children():
        raise BlockingIOError("too many processes")
    start(worker)

def main():
    if sys.argv[1] in ("no process", "one process"):
        workers.usable_cores = lambda: 2
        multiprocessing.process.BaseProcess.start = start_only_one
    elif sys.argv[1] == "no scratch folder":
        tempfile.tempdir = "missing"
    elif sys.argv[1] == "one core":
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    try:
        with compiling_elsewhere(steps, waiting):
            print(*[step() for _, step in steps()])
    except KeyboardInterrupt:
        print("quit")
    assert not multiprocessing.active_children()
"""


def run_game(folder, mishap):
    (folder / "small.py").write_text(GAME)
    (scratch := folder / "scratch").mkdir(exist_ok=True)
    paths = filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")])
    environment = {
        **os.environ,
        "NUMBA_CACHE_DIR": str(folder),
        "PYTHONPATH": os.pathsep.join(paths),
        "TMPDIR": str(scratch),
    }
    (folder / "main.py").write_text("import small\nif __name__ == '__main__': small.main()")
    return subprocess.run(
        [sys.executable, folder / "main.py", mishap],
        env=environment,
        capture_output=True,
        text=True,
        timeout=120,
    )


def launch(folder, mishap=""):
    """Who compiled each kernel, and then what the steps gave."""
    done = run_game(folder, mishap)
    assert (done.returncode, done.stderr, list(folder.glob("scratch/*"))) == (0, "", [])
    return done.stdout.split()


def test_each_kernel_is_compiled_once_and_not_by_the_game(tmp_path):
    assert launch(tmp_path) == ["worker"] * 3 + ["3", "8", "3.0"]
    assert launch(tmp_path) == ["3", "8", "3.0"]


@pytest.mark.long
def test_the_game_compiles_for_itself_if_the_workers_crash(tmp_path):
    assert launch(tmp_path, "crash") == ["game"] * 3 + ["3", "8", "3.0"]


@pytest.mark.long
def test_the_game_compiles_for_itself_if_the_cache_cannot_be_written(tmp_path):
    (tmp_path / "kernels").write_text("not a folder")
    assert launch(tmp_path)[-6:] == ["game"] * 3 + ["3", "8", "3.0"]


@pytest.mark.parametrize("mishap", ["no process", "no scratch folder"])
def test_the_game_compiles_for_itself_if_the_workers_cannot_start(tmp_path, mishap):
    assert launch(tmp_path, mishap) == ["game"] * 3 + ["3", "8", "3.0"]


def test_one_worker_does_it_all_if_no_second_can_start(tmp_path):
    assert launch(tmp_path, "one process") == ["worker"] * 3 + ["3", "8", "3.0"]


@pytest.mark.skipif(sys.platform != "linux", reason="sets the process's affinity")
def test_no_worker_starts_for_a_core_that_the_game_may_not_use(tmp_path):
    assert launch(tmp_path, "one core") == ["1", "quit"]


def test_quitting_ends_the_workers(tmp_path):
    assert launch(tmp_path, "quit") == ["quit"]


def test_workers_end_by_themselves_when_the_game_is_killed(tmp_path):
    """The run lasts until the last of them has closed its output."""
    done = run_game(tmp_path, "killed")
    assert (done.returncode, done.stdout) == (9, "")
