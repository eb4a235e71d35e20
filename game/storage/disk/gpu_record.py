"""Remembers across launches that the game died in the graphics driver.

A driver can end the process, or the machine, at any call. So the record is written beforehand, and
a run that ends well takes it away.
"""

from contextlib import suppress
from enum import StrEnum

from game.errors import InputError
from game.storage.disk import folders
from game.storage.disk.logs import has_fatal_error
from game.storage.disk.replacing import replacing

_NAME = "gpu.txt"


class Stage(StrEnum):
    TRYING = "trying"
    """Any end of the process counts against the driver, since a player kills one that hangs."""
    DRAWING = "drawing"
    """Only a fault in machine code counts."""
    DIED = "died"


def gpu_has_died() -> bool:
    """Ask at launch. The answer stays until the record is cleared."""
    stage = ""
    with suppress(OSError):
        stage = (folders.data_folder() / _NAME).read_text("ascii", "replace")
    if stage == Stage.TRYING or (stage == Stage.DRAWING and has_fatal_error()):
        record_gpu(stage := Stage.DIED)
    elif stage == Stage.DRAWING:
        record_gpu(None)
    return stage == Stage.DIED


def record_gpu(stage: Stage | None) -> None:
    """A disk that cannot be written must not keep the game from starting."""
    path = folders.data_folder() / _NAME
    with suppress(InputError, OSError):
        if stage is None:
            path.unlink(missing_ok=True)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(stage.encode())
