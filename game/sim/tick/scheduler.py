"""Decides which clusters advance when, and shares them among the workers.

Clusters in view are kept at the present. The others are swept once a window, three times a
second, and brought to that window's start: a share of them on each tick, so that every frame
costs about the same. None is ever more than two windows behind, but for those that rest, which
advance only when someone asks. A huge one keeps up with the present, so that no edit or look has to
wait while it catches up.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from game.catalog.entries import MOST_BELTS
from game.kernels import Ints, Records, kernel
from game.kernels.cores import usable_cores
from game.sim.tick import passes
from game.sim.tick.ledger import Ledger, Tally, new_tally
from game.sim.tick.live import WINDOW, Tables
from game.world.table import append, contents, new_list

WORTH_SHARING = 2000
"""For fewer nodes than this, waking a worker costs more than it saves."""
HUGE = 50_000
"""A window of so many nodes takes a few milliseconds."""
_BATCHES_A_WORKER = 32
_MOST_WINDOWS_BEHIND = 3
_MOST_NOTED = 2048
"""A sheet with more entries is emptied early, so that no one frame pays for a long one."""


class Scheduler:
    def __init__(self, tables: Tables, ledger: Ledger, threads: int | None, now: int) -> None:
        self.threads = threads or usable_cores()
        """The calling thread counts as one of them."""
        self.slowest = now
        """Every cluster has reached this tick."""
        self.before_advance: Callable[[Ints, int], None] | None = None
        """It is told of the clusters that are awake and about to run, and up to which tick."""
        self._tables, self._ledger = tables, ledger
        self._pool = ThreadPoolExecutor(self.threads, thread_name_prefix="worker")
        self._tallies = [new_tally(1, 1, 1) for _ in range(self.threads)]
        self._discarded = [new_tally(1, 1, 1) for _ in range(self.threads)]
        """For resting clusters, whose counts are discarded."""
        self._swept = 0
        """This window's sweep has passed so many rows of clusters."""
        self._huge: Ints = np.empty(0, np.int32)

    def close(self) -> None:
        """The calling thread can still advance the world, alone."""
        self.threads = 1
        self._pool.shutdown()

    def catch_up(self, listed: Ints, now: int) -> None:
        """Bring distinct clusters to the present, and clear what `order.list_cluster` set."""
        self._tables.clusters.rows["listed"][listed] = 0
        listed = listed.astype(np.int32, copy=False)
        rests = self._tables.clusters.rows["period"][listed] > 0
        if rests.any():
            self._repeat(listed[rests], now)
            listed = listed[~rests]
        self._advance(listed, now)

    def catch_up_resting(self, now: int) -> None:
        clusters = self._tables.clusters
        self._repeat(np.flatnonzero(clusters.rows["period"][: clusters.used]).astype(np.int32), now)

    def catch_up_all(self, now: int) -> None:
        """Bring all that do not rest to the present."""
        self._advance(self._behind(0, self._tables.clusters.used, now), now)
        self.slowest = now

    def rehearse(self, listed: Ints, period: int) -> Tally:
        """Run resting clusters for their one period, and return all that they did, by tick."""
        entries, sent, work = self._room(
            int(self._tables.clusters.rows["size"][listed].sum()), period // WINDOW + 1
        )
        tally = new_tally(entries, sent, work, by_tick=True)
        self._run(listed, passes.REHEARSE, [tally])
        return tally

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
        is_whole_window = finishing and not self._swept
        self._advance(self._behind(0 if finishing else self._swept, stop, start), start, meanwhile)
        self._swept = 0 if finishing else stop
        if finishing:
            self.slowest = max(self.slowest, start)
        rows = self._tables.clusters.rows
        if finishing and now % (8 * WINDOW) == 0:
            self._huge = np.flatnonzero(rows["size"][:count] >= HUGE).astype(np.int32)
        # At high speed they share the workers with the rest, and a copy needs time to read them.
        if len(self._huge) and not is_whole_window and not self.before_advance:
            self._advance(self._huge[rows["size"][self._huge] >= HUGE], now)

    def share(self, job: Callable[[int], None], parts: int) -> None:
        """Have at most so many workers run a job at once. Each gets its own number."""
        jobs = [self._pool.submit(job, own) for own in range(1, min(parts, self.threads))]
        try:
            job(0)
        finally:
            for each in jobs:
                each.result()

    def _behind(self, first: int, stop: int, tick: int) -> Ints:
        found = new_list(stop - first)
        _list_behind(self._tables.clusters.rows, first, stop, tick, found)
        return contents(found)

    def _advance(self, queue: Ints, to: int, meanwhile: Callable[[], None] | None = None) -> None:
        if not len(queue) and not meanwhile:
            return
        if self.before_advance:
            self.before_advance(queue, to)
        nodes = int(self._tables.clusters.rows["size"][queue].sum())
        workers = self._workers(len(queue) if meanwhile else len(queue) - 1, nodes)
        tallies = [self._tally(index, nodes) for index in range(workers + 1)]
        self._run(queue, to, tallies, meanwhile)
        for tally in tallies:
            self._ledger.collect(tally)

    def _repeat(self, queue: Ints, to: int) -> None:
        """Move resting clusters to a tick, forwards or back."""
        if not len(queue):
            return
        sizes = self._tables.clusters.rows["size"][queue]
        entries, sent, work = self._room(int(sizes.max()), 1)
        count = self._workers(len(queue) - 1, int(sizes.sum())) + 1
        for index, tally in enumerate(self._discarded[:count]):
            if not _has_room(tally, entries, sent, work):
                self._discarded[index] = new_tally(2 * entries, 2 * sent, 2 * work)
        self._run(queue, to, self._discarded[:count])
        for tally in self._discarded[:count]:
            self._ledger.collect(tally)

    def _workers(self, spare: int, nodes: int) -> int:
        return min(self.threads - 1, spare) if nodes >= max(WORTH_SHARING, 1) else 0

    def _run(
        self,
        queue: Ints,
        to: int,
        tallies: list[Tally],
        meanwhile: Callable[[], None] | None = None,
    ) -> None:
        shared = queue, np.zeros(1, np.int64), len(queue) // (_BATCHES_A_WORKER * len(tallies)) + 1
        advance = partial(passes.advance, self._tables.live, self._tables.wiring)

        def work(own: int) -> None:
            if meanwhile and not own:
                meanwhile()
            advance(tallies[own], *shared, to)

        self.share(work, len(tallies))

    def _room(self, nodes: int, windows: int) -> tuple[int, int, int]:
        """The entries, broadcasts and work that a tally needs. In each window every node may
        deliver or work, every station unload on each belt, every gate send, and every well and
        mixer make paint."""
        tables = self._tables
        work = nodes + MOST_BELTS * min(tables.holds.used, nodes) + tables.paintworks
        return nodes * windows, tables.steps.used * windows, work * windows

    def _tally(self, worker: int, nodes: int) -> Tally:
        tally = self._tallies[worker]
        entries, sent, work = self._room(nodes, _MOST_WINDOWS_BEHIND)
        if tally.work.used > _MOST_NOTED or tally.work.used + work > len(tally.work.entries):
            self._ledger.collect_work(tally.work)
        if not _has_room(tally, entries, sent, work):
            self._ledger.collect_work(tally.work)
            entries = max(2 * entries, len(tally.entries))
            work = max(work * 5 // 4, len(tally.work.entries))
            self._tallies[worker] = new_tally(entries, 2 * sent, work)
        return self._tallies[worker]


def _has_room(tally: Tally, entries: int, sent: int, work: int) -> bool:
    return (
        len(tally.entries) >= entries
        and len(tally.sent) >= sent
        and len(tally.work.entries) >= work
    )


@kernel
def _list_behind(clusters: Records, first: int, stop: int, tick: int, found: Ints) -> None:
    for number in range(first, stop):
        if clusters[number].time < tick and not clusters[number].period:
            append(found, number)
