"""The steps that load or compile every kernel.

Numba compiles on one core. So on first launch a second process runs this module, and leaves in
the cache what the later steps need while the first ones compile the kernels that edit a world.
"""

import gc
import subprocess
import sys
from threading import Thread

from game.kernels import uncompiled
from game.render import warmup as drawing
from game.sim import warmup as engine
from game.sim.tick import passes

_sharing: list[Thread] = []


def _share_the_work() -> None:
    if passes.advance in uncompiled():
        command = [sys.executable, "-Pm", __name__]
        _sharing.append(Thread(target=subprocess.call, args=(command,), daemon=True))
        _sharing[-1].start()


def _await_the_largest() -> None:
    """Starting on it here would take longer than whatever the other process has left."""
    while _sharing and _sharing[-1].is_alive() and passes.advance in uncompiled():
        _sharing[-1].join(0.2)


WARMUP = (
    ("Starting", _share_the_work),
    *engine.EDITING,
    ("Oiling the gears", _await_the_largest),
    *engine.RUNNING,
    *drawing.STEPS,
    # The compiler leaves so many objects that each full collection would cost several frames.
    ("Tidying up", gc.freeze),
)

if __name__ == "__main__":
    engine.run_nothing()
    for _, step in drawing.STEPS:
        step()
