"""Counts what sinks take: per worker and by tick, so that no thread shares a table."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple, Protocol, cast

import numpy as np

from game.catalog.kind import Behaviour
from game.kernels import Ints, Records, inlined
from game.shapes.value import SHAPE_FIELDS, Shape
from game.sim.tick.live import BROADCAST
from game.sim.tick.work import DELIVERED, SPELL, TRASHED, Work, WorkSheet, new_sheet, wipe

_ENTRY = np.dtype([*SHAPE_FIELDS, ("sink", np.int32), ("tick", np.int64), ("count", np.int64)])
_RECENT = 1024
_DELIVERY = Behaviour.DELIVERY.value
ENTRIES, HANDOVERS, SENT = range(3)


class Tally(NamedTuple):
    entries: Records
    recent: Ints
    """Where an entry was last written, by its hash. A miss only makes a second entry."""
    sent: Records
    """What has been sent on channels."""
    counts: Ints
    """`ENTRIES`, `HANDOVERS` and `SENT`, padded so that two workers' never share a cache line."""
    work: WorkSheet
    """It fills over many passes, and is emptied only when someone asks."""


def new_tally(entries: int, sent: int, work: int, by_tick: bool = False) -> Tally:
    recent, counts = np.zeros(_RECENT, np.int32), np.zeros(16, np.int64)
    return Tally(
        np.empty(entries, _ENTRY),
        recent,
        np.empty(sent, BROADCAST),
        counts,
        new_sheet(work, by_tick),
    )


@inlined
def record(tally: Tally, sink: int, shape: Shape, tick: int, count: int) -> None:
    """Paint is recorded as the sink `ENTRANCE`, with its colour for a shape."""
    key = (shape[0] ^ shape[1] * 31 ^ tick * 977 ^ sink) * 0x4C957F2D1B873593 >> 40 & _RECENT - 1
    entry = tally.entries[tally.recent[key]]
    same = (entry.low, entry.high, entry.sink, entry.tick) == (shape[0], shape[1], sink, tick)
    if not (same and tally.recent[key] < tally.counts[ENTRIES]):
        tally.recent[key] = tally.counts[ENTRIES]
        tally.counts[ENTRIES] += 1
        entry = tally.entries[tally.recent[key]]
        entry.low, entry.high, entry.sink, entry.tick = shape[0], shape[1], sink, tick
        entry.count = 0
    entry.count += count


@inlined
def discard(tally: Tally) -> None:
    """Forget all but the handovers."""
    tally.counts[ENTRIES] = tally.counts[SENT] = 0
    wipe(tally.work)


class Haul(NamedTuple):
    """What a train brought to one of its stops."""

    depot: tuple[int, int, int]
    stop: int
    tiles: int
    ticks: int
    """These two are of the way from its last stop."""
    loads: dict[Shape, int]
    """Counted as work is. There are none at a station that loads."""


class Judge(Protocol):
    """Judges deliveries. It must depend on nothing but these calls, and on their ticks alone:
    when they are made, and how the ticks are grouped, differs with the camera."""

    @property
    def needs_ticks(self) -> bool:
        """Unless it does, a delivery may be booked at any tick of its second."""

    def book(self, tick: int, delivered: Counter[Shape]) -> None:
        """All that was delivered at one tick. Ticks come in order, once each."""

    def settle(self, tick: int) -> None:
        """Every tick before this one has been booked."""

    def land(self, tick: int) -> None:
        """The present has reached the start of a window: make its delayed effects happen.

        Every cause that is `DELAY` or more ticks old has been settled.
        """

    def hauled(self, hauls: list[Haul]) -> None:
        """Trains have come to their stops, at the present."""

    def edited(self, removed: bool) -> None:
        """Buildings have been placed or removed, at the present."""

    def study(self, name: str) -> None:
        """The player asks for some research, at the present."""

    def saved(self) -> dict[str, Any]:
        """Its whole state, as plain JSON data. It is saved and hashed with the world."""


class Ledger:
    def __init__(self) -> None:
        self.delivered: Counter[Shape] = Counter()
        """Complete up to the tick last settled, so it is the same under any camera."""
        self.trashed: Counter[Shape] = Counter()
        self.poured: Counter[int] = Counter()
        """Paint that the rig has taken, by colour."""
        self.handovers = 0
        """Shapes that have passed between a lane and a node since this simulation was made."""
        self.deliveries = 0
        """Shapes that have been delivered since then, booked or not."""
        self.sent: list[Records] = []
        """What is not on the air yet."""
        self.work: defaultdict[int, Counter[Work]] = defaultdict(Counter)
        """By spell, until the referee takes it. Without a referee none is kept."""
        self.referee: Judge | None = None
        self._pending: defaultdict[int, list[tuple[int, Shape, int]]] = defaultdict(list)

    def collect(self, tally: Tally) -> None:
        for low, high, sink, tick, count in tally.entries[: tally.counts[ENTRIES]].tolist():
            self.enter(tick, sink, (low, high), count)
        self.handovers += int(tally.counts[HANDOVERS])
        if tally.counts[SENT]:
            self.sent.append(tally.sent[: tally.counts[SENT]].copy())
        tally.counts[:] = 0

    def enter(self, tick: int, sink: int, shape: Shape, count: int) -> None:
        self._pending[tick].append((sink, shape, count))
        self.deliveries += count if sink == _DELIVERY else 0

    def collect_work(self, sheet: WorkSheet) -> None:
        rows = sheet.take()
        for row in rows if self.referee else ():
            self.work[row[-2]][cast(Work, row[:-2])] += row[-1]

    def settle(self, slowest: int) -> None:
        """Book, in order, the ticks that every cluster has run."""
        for tick in sorted(tick for tick in self._pending if tick < slowest):
            delivered: Counter[Shape] = Counter()
            for sink, shape, count in self._pending.pop(tick):
                if sink == Behaviour.ENTRANCE:
                    self.poured[shape[0]] += count
                else:
                    (self.trashed if sink == Behaviour.TRASH else delivered)[shape] += count
                if self.referee and sink != Behaviour.ENTRANCE:
                    what = TRASHED if sink == Behaviour.TRASH else DELIVERED
                    self.work[tick // SPELL][what, *shape, 0, 0, 0, 0, 0] += count
            self.delivered.update(delivered)
            if self.referee and delivered:
                self.referee.book(tick, delivered)
        if self.referee:
            self.referee.settle(slowest)

    def unsettled(self) -> Counter[Shape]:
        """What is delivered and not yet booked. With it, a count rises as a shape drops in."""
        seen: Counter[Shape] = Counter()
        for entries in self._pending.values():
            for sink, shape, count in entries:
                if sink == Behaviour.DELIVERY:
                    seen[shape] += count
        return seen

    def delivered_so_far(self) -> dict[Shape, int]:
        """It copies every shape's count, which is too slow for each frame."""
        seen = self.delivered.copy()
        seen.update(self.unsettled())
        return seen
