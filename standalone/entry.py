"""Where the built game starts. It takes the arguments of the `shapemill` command."""

import io
import multiprocessing
import os
import runpy
import sys
from pathlib import Path

from standalone.processors import environment_for, usable_processors


def main() -> int:
    """A program with no console has no standard streams on Windows."""
    unseen = io.StringIO()
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or unseen
    if "NUMBA_CPU_NAME" not in os.environ:
        os.environ.update(environment_for(usable_processors()[0]))
    multiprocessing.freeze_support()
    match arguments := sys.argv[1:]:
        case ["-Pm", module, *_]:
            # The game starts its other processes through `sys.executable`, which is this program.
            del sys.argv[1:3]
            runpy.run_module(module, run_name="__main__", alter_sys=True)
            return 0
        case [dropped] if Path(dropped).suffix and Path(dropped).is_file():
            arguments = ["play", dropped]

    from game.cli.main import main as shapemill

    status = shapemill(arguments)
    if status and unseen.getvalue():
        _show(unseen.getvalue().splitlines()[-1])
    return status


def _show(complaint: str) -> None:
    import pygame

    cause = complaint.removeprefix("shapemill: ")
    pygame.display.message_box("Shapemill", cause, message_type="error")


if __name__ == "__main__":
    sys.exit(main())
