"""Shares a kernel's work among the drawing threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from game.kernels import Ints
from game.kernels.cores import usable_cores

THREADS = usable_cores()
"""The cores that this process may use. The calling thread counts as one."""
WORTH_SHARING = 200_000
"""One thread draws fewer pixels than this in less time than one more takes to wake."""
_MOST_THREADS = 64
_HELPERS = ThreadPoolExecutor(_MOST_THREADS - 1, "draw")


def threads_for(pixels: int, parallel: bool) -> int:
    return min(pixels // max(WORTH_SHARING, 1) + 1, THREADS, _MOST_THREADS) if parallel else 1


def share(work: Callable[[Ints, int], object], pixels: int, parallel: bool) -> None:
    """`work` gets a counter to claim parts from with `fetch_and_add`, and its thread's number,
    which is below `threads_for`."""
    counter = np.zeros(1, np.int64)
    # The pool keeps its arguments a while longer, which would keep a target surface locked.
    lent = [work]
    helpers = [
        _HELPERS.submit(lambda thread: lent[0](counter, thread), thread)
        for thread in range(1, threads_for(pixels, parallel))
    ]
    work(counter, 0)
    # A helper that has not begun by now would find nothing left to claim.
    for helper in [helper for helper in helpers if not helper.cancel()]:
        helper.result()
    lent.clear()
