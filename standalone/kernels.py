"""Compiles every kernel for the processor that numba was given, and copies them to a folder."""

import shutil
import sys
from pathlib import Path

from game.kernels import cache
from game.kernels.declared import KERNELS
from game.ui.warmup import warm_up


def gather(folder: Path) -> None:
    """They come through the usual cache, so a later build compiles only what has changed."""
    warm_up()
    for kernel in KERNELS:
        if not kernel.dispatcher.signatures:
            raise LookupError(f"the warm-up does not reach {kernel.function.__name__}")
        for signature in kernel.dispatcher.signatures:
            file = cache.file_of(kernel.function, signature, cache.CODE)
            (folder / file.parent.name).mkdir(parents=True, exist_ok=True)
            # A kernel that keeps the GIL says so in its file's name.
            for code in file.parent.glob(f"{file.stem}*{cache.CODE}"):
                shutil.copy(code, folder / file.parent.name)


if __name__ == "__main__":
    gather(Path(sys.argv[1]))
