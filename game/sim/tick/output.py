"""What resting things deliver, work and send, summed by period so that their number is free."""

from collections.abc import Iterator
from itertools import pairwise
from typing import cast

import numpy as np

from game.kernels import Ints, Records
from game.sim.tick.ledger import ENTRIES, HANDOVERS, SENT, Ledger, Tally
from game.sim.tick.live import BROADCAST, DELAY, TICKS_A_SECOND, WINDOW
from game.sim.tick.work import SPELL, Work

_Key = tuple[int, ...]


class RestingOutput:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._taken, self._work, self._sent = ledger, _Sums(), _Sums(), _Sums()

    def change(self, period: int, rehearsed: Tally, sign: int, now: int) -> None:
        """Add what one period gave, from now on, or with a sign of -1 take it away."""
        self.credit(now)
        self.credit_work(now)
        taken = rehearsed.entries[: rehearsed.counts[ENTRIES]]
        self._taken.add(period, taken, ("sink", "low", "high"), "tick", sign)
        if len(sent := rehearsed.sent[: rehearsed.counts[SENT]]):
            signals = np.ones(len(sent), [*BROADCAST.descr, ("count", np.int64)])
            signals[list(sent.dtype.names)] = sent
            signals["tick"] -= DELAY
            self._sent.add(period, signals, sent.dtype.names[1:], "tick", sign)
        if self._ledger.referee:
            work = rehearsed.work.entries[: rehearsed.work.used]
            self._work.add(period, work, work.dtype.names[:-2], "spell", sign)
        self._ledger.handovers += int(rehearsed.counts[HANDOVERS])

    def credit(self, now: int) -> None:
        """Enter in the ledger what has been taken before a tick."""
        ledger, referee = self._ledger, self._ledger.referee
        grain = (1 if referee.needs_ticks else TICKS_A_SECOND) if referee else now + 1
        for last, (sink, low, high), count in self._taken.up_to(now, grain):
            ledger.enter(last, sink, (low, high), count)
        self.credit_sent(now)

    def credit_sent(self, now: int) -> None:
        sent = self._sent.up_to(now, WINDOW)
        if rows := [(last - last % WINDOW + DELAY, *signal) for last, signal, _ in sent]:
            self._ledger.sent.append(np.array(rows, BROADCAST))

    def credit_work(self, now: int) -> None:
        for last, work, count in self._work.up_to(now, SPELL):
            self._ledger.work[last // SPELL][cast(Work, work)] += count


class _Sums:
    """Counts that repeat, and the tick up to which they have been handed out."""

    def __init__(self) -> None:
        self._since = 0
        self._periods: dict[int, tuple[dict[_Key, int], Ints]] = {}
        """For each period: the column of each key, and the counts by [tick % period, column]."""

    def add(self, period: int, rows: Records, key: tuple[str, ...], tick: str, sign: int) -> None:
        if not len(rows):
            return
        columns, counts = self._periods.get(period) or ({}, np.zeros((period, 0), np.int64))
        rows = rows[np.lexsort([rows[name] for name in key if rows[name].any()] or [rows[key[0]]])]
        keys = rows[list(key)]
        starts = np.concatenate(([True], keys[1:] != keys[:-1]))
        own = np.array([columns.setdefault(each, len(columns)) for each in keys[starts].tolist()])
        if len(columns) > counts.shape[1]:
            counts = np.pad(counts, ((0, 0), (0, len(columns) * 3 // 2 - counts.shape[1])))
        np.add.at(counts, (rows[tick] % period, own[starts.cumsum() - 1]), sign * rows["count"])
        self._periods[period] = columns, counts
        if sign < 0 and not counts[:, own].any() and not counts.any():
            del self._periods[period]

    def up_to(self, now: int, grain: int) -> Iterator[tuple[int, _Key, int]]:
        """Each key's count in each stretch since the last call, with the stretch's last tick."""
        since, self._since = self._since, now
        if not self._periods or since == now:
            return
        for start, end in pairwise((since, *range(since - since % grain + grain, now, grain), now)):
            for period, (columns, counts) in self._periods.items():
                whole, rest = divmod(end - start, period)
                first = start % period
                total = counts[first : first + rest].sum(0)
                if first + rest > period:
                    total += counts[: first + rest - period].sum(0)
                if whole:
                    total += whole * counts.sum(0)
                for key, count in zip(columns, total.tolist(), strict=False):
                    if count:
                        yield end - 1, key, count
