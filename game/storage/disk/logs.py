"""A log for each error that ends the game. A game that ends well leaves none."""

import faulthandler
import platform
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from importlib.metadata import version
from itertools import count
from pathlib import Path

from game.errors import InputError
from game.storage.disk.folders import logs_folder
from game.storage.disk.replacing import replacing

_PACKAGES = ("shapemill", "numba", "numpy", "pygame-ce")
_PENDING = "pending.txt"


def log_error(error: Exception) -> Path:
    return _write("".join(traceback.format_exception(error)))


def has_fatal_error() -> bool:
    """Whether one ended the last run. Ask before `logging_fatal_errors`, which takes it away."""
    with suppress(InputError, OSError):
        return (logs_folder() / _PENDING).stat().st_size > 0
    return False


@contextmanager
def logging_fatal_errors() -> Iterator[Path | None]:
    """A fault in machine code ends the process at once, so only the next launch can tell of it.

    This yields the log of such a fault if one ended the last run.
    """
    log = None
    with ExitStack() as stack:
        with suppress(InputError, OSError):
            pending = logs_folder() / _PENDING
            file = stack.enter_context(pending.open("ab"))
            if stacks := pending.read_text(encoding="utf-8", errors="replace"):
                log = _write(stacks)
                file.truncate(0)
            faulthandler.enable(file)
            stack.callback(file.truncate, 0)  # Windows also reports faults that drivers catch
            stack.callback(faulthandler.disable)
        yield log


def _write(text: str) -> Path:
    day = f"{datetime.now():%Y-%m-%d}"
    paths = (logs_folder() / f"{day} error {number}.txt" for number in count(1))
    path = next(path for path in paths if not path.exists())
    versions = ", ".join(f"{name} {version(name)}" for name in _PACKAGES)
    heading = f"{versions}\nPython {platform.python_version()} on {platform.platform()}"
    with replacing(path) as file:
        file.write(f"{heading}\n\n{text}".encode(errors="backslashreplace"))
    return path
