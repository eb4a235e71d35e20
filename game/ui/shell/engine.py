"""How far the engine is from ready. Its kernels load or compile on a thread, behind the menu."""

import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from typing import NamedTuple

_REPORTS_APART = 1.0
"""Seconds. A window in which nothing changes rests, and leaves its core to the compiler."""


class Progress(NamedTuple):
    doing: str = "Starting"
    share: float = 0
    is_compiling: bool = False
    can_begin: bool = False
    """A new game of the campaign can be played, since all that is missing is still locked."""


class Engine:
    """One that was never started counts as ready, and each kernel then loads at its first call."""

    def __init__(self) -> None:
        self.progress = Progress()
        self._work: Future[None] | None = None
        self._is_stopping = False
        self._reported = 0.0

    def start(self, work: Callable[[Callable[[Progress], None]], None]) -> None:
        self.stop()
        self.progress, self._is_stopping = Progress(), False
        thread = ThreadPoolExecutor(1, "warm-up")
        self._work = thread.submit(work, self._report)
        thread.shutdown(wait=False)

    def stop(self) -> None:
        self._is_stopping = True
        if self._work:
            wait([self._work])
        self._work = None

    def is_ready(self, to_begin: bool = False) -> bool:
        """This raises whatever ended the work."""
        work = self._work
        if work and work.done():
            work.result()
        return not work or work.done() or (to_begin and self.progress.can_begin)

    def _report(self, progress: Progress) -> None:
        if self._is_stopping:
            raise CancelledError
        is_news = progress.can_begin != self.progress.can_begin or not self.progress.is_compiling
        if is_news or time.monotonic() > self._reported + _REPORTS_APART:
            self.progress, self._reported = progress, time.monotonic()
