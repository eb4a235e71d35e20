"""Shares a kernel's work with the second drawing thread."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from game.kernels import Ints

WORTH_SHARING = 200_000
"""One thread draws fewer pixels than this in less time than a second thread takes to wake."""
_SECOND_THREAD = ThreadPoolExecutor(1, "draw")


def share(work: Callable[[Ints, int], object], pixels: int, parallel: bool) -> None:
    """`work` gets a counter to claim parts from with `fetch_and_add`, and its thread: 0 or 1."""
    counter = np.zeros(1, np.int64)
    if not parallel or pixels < WORTH_SHARING:
        work(counter, 0)
        return
    # The pool keeps its arguments a while longer, which would keep a target surface locked.
    lent = [work]
    other = _SECOND_THREAD.submit(lambda: lent[0](counter, 1))
    work(counter, 0)
    if not other.cancel():
        other.result()
    lent.clear()
