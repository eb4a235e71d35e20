"""Decides which clusters advance when, and shares them among the workers.

Clusters in view are kept at the present. The others are swept once a window, three times a
second, and brought to that window's start: a share of them on each tick, so that every frame
costs about the same. None is ever more than two windows behind.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from game.catalog.entries import MOST_BELTS
from game.kernels import Ints, Records, kernel
from game.sim.tick import passes
from game.sim.tick.ledger import Ledger, Tally, new_tally
from game.sim.tick.live import WINDOW, Tables
from game.world.table import append, contents, new_list

WORTH_SHARING = 2000
"""For fewer nodes than this, waking a worker costs more than it saves."""
_BATCHES_A_WORKER = 32
_MOST_WINDOWS_BEHIND = 3
_MOST_NOTED = 2048
"""A sheet with more entries is emptied early, so that no one frame pays for a long one."""


class Scheduler:
    def __init__(self, tables: Tables, ledger: Ledger, threads: int | None, now: int) -> None:
        self.threads = threads or os.cpu_count() or 1
        """The calling thread counts as one of them."""
        self.slowest = now
        """Every cluster has reached this tick."""
        self._tables, self._ledger = tables, ledger
        self._pool = ThreadPoolExecutor(self.threads, thread_name_prefix="worker")
        self._tallies = [new_tally(1, 1, 1) for _ in range(self.threads)]
        self._swept = 0

    def close(self) -> None:
        """The calling thread can still advance the world, alone."""
        self.threads = 1
        self._pool.shutdown()

    def catch_up(self, listed: Ints, now: int) -> None:
        """Bring distinct clusters to the present, and clear what `order.list_cluster` set."""
        self._tables.clusters.rows["listed"][listed] = 0
        self._advance(listed.astype(np.int32, copy=False), now)

    def catch_up_all(self, now: int) -> None:
        self._advance(self._behind(0, self._tables.clusters.used, now), now)
        self.slowest = now

    def collect_work(self) -> None:
        for tally in self._tallies:
            self._ledger.collect_work(tally.work)

    def sweep(self, now: int, meanwhile: Callable[[], None] | None = None) -> None:
        """Do the sweep's share up to `now`. It is called at the end of every window at least.

        `meanwhile` runs beside the workers, and may read clusters that are at the present.
        """
        start = (now - 1) // WINDOW * WINDOW
        count = self._tables.clusters.used
        stop = max(self._swept, count * (now - start) // WINDOW)
        # A split can put a cluster that is behind in a row already swept, so the last step looks
        # at all of them.
        finishing = now == start + WINDOW
        self._advance(self._behind(0 if finishing else self._swept, stop, start), start, meanwhile)
        self._swept = 0 if finishing else stop
        if finishing:
            self.slowest = max(self.slowest, start)

    def _behind(self, first: int, stop: int, tick: int) -> Ints:
        found = new_list(stop - first)
        _list_behind(self._tables.clusters.rows, first, stop, tick, found)
        return contents(found)

    def _advance(self, queue: Ints, to: int, meanwhile: Callable[[], None] | None = None) -> None:
        if not len(queue) and not meanwhile:
            return
        live, wiring = self._tables.live, self._tables.wiring
        nodes = int(live.clusters["size"][queue].sum())
        spare = len(queue) if meanwhile else len(queue) - 1
        workers = min(self.threads - 1, spare) if nodes >= max(WORTH_SHARING, 1) else 0
        tallies = [self._tally(index, nodes) for index in range(workers + 1)]
        shared = queue, np.zeros(1, np.int64), len(queue) // (_BATCHES_A_WORKER * len(tallies)) + 1
        advance = partial(passes.advance, live, wiring)
        jobs = [self._pool.submit(advance, own, *shared, to) for own in tallies[1:]]
        try:
            if meanwhile:
                meanwhile()
            advance(tallies[0], *shared, to)
        finally:
            for job in jobs:
                job.result()
        for tally in tallies:
            self._ledger.collect(tally)

    def _tally(self, worker: int, nodes: int) -> Tally:
        """With room, in each window, for every node to deliver or work, every station to unload
        on each belt, every gate to send, and every well and mixer to make paint."""
        tally, tables = self._tallies[worker], self._tables
        counts = (
            nodes,
            tables.steps.used,
            nodes + MOST_BELTS * tables.holds.used + tables.paintworks,
        )
        entries, sent, work = (count * _MOST_WINDOWS_BEHIND for count in counts)
        if tally.work.used > _MOST_NOTED or tally.work.used + work > len(tally.work.entries):
            self._ledger.collect_work(tally.work)
        if len(tally.entries) < entries or len(tally.sent) < sent or len(tally.work.entries) < work:
            self._ledger.collect_work(tally.work)
            entries, work = (
                max(2 * entries, len(tally.entries)),
                max(work * 5 // 4, len(tally.work.entries)),
            )
            self._tallies[worker] = new_tally(entries, 2 * sent, work)
        return self._tallies[worker]


@kernel
def _list_behind(clusters: Records, first: int, stop: int, tick: int, found: Ints) -> None:
    for number in range(first, stop):
        if clusters[number].time < tick:
            append(found, number)
