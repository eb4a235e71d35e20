"""The steps that load every kernel, so that none has to be compiled in the middle of play."""

import gc
from collections.abc import Callable

from game.kernels.declared import KERNELS
from game.kernels.workers import Step, compiling_elsewhere
from game.render import warmup as drawing
from game.sim import warmup as engine
from game.ui.shell.engine import Progress

FIRST = (*engine.EDITING, *drawing.FIRST, *engine.RUNNING)
"""These are enough for the campaign's first minutes."""
LATER = (*drawing.LATER, *engine.LATER)


def all_steps() -> tuple[Step, ...]:
    return *FIRST, *LATER


def warm_up(report: Callable[[Progress], None] = lambda _: None) -> None:
    """`report` may raise an error to give up."""
    steps, progress = all_steps(), Progress()

    def waiting(compiled: int) -> None:
        nonlocal progress
        share = max(progress.share, min(compiled / len(KERNELS), 1))
        report(progress := progress._replace(share=share, is_compiling=True))

    with compiling_elsewhere(all_steps, waiting):
        for done, (doing, step) in enumerate(steps):
            share = progress.share if progress.is_compiling else done / len(steps)
            progress = Progress(doing, share, progress.is_compiling, done >= len(FIRST))
            report(progress)
            step()
    # Numba leaves so many objects that each full collection would cost several frames.
    gc.freeze()
