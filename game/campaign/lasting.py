"""Works out how much of a rate the factory could keep up for ever.

Where more of a shape or a paint is used than is made, the difference comes out of some stock. So
each has a *share*: the part of its use that is made, from things that last in their turn. Shares
start at nothing and grow from the ground up, so shapes that only go round a loop count for nothing.
What stations unload lasts only as far as the trains can bring it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from game.campaign.flows import LONG_HAUL, Flows, Load, exchange_of
from game.sim.tick.work import DELIVERED, UNLOADED, Work

_WHOLE = 1 << 30
_NEARLY = 97
"""Within one shape of this many hundredths counts as all: a minute may end between two firings."""
_MOST_PASSES = 60


class Shortage(NamedTuple):
    """The first shape or paint on the way that does not last, with its figures for a minute."""

    load: Load
    supplied: int
    used: int
    by_rail: bool
    """It is the trains that cannot keep up."""


class Reading(NamedTuple):
    arrived: int = 0
    """In the last minute."""
    lasting: int = 0
    shortage: Shortage | None = None
    """It is set where `lasting` is the smaller."""


def deliveries(flows: Flows, shapes: Iterable[Load]) -> dict[Load, Reading]:
    """Trains come in bursts, so with them each step may count its best recent minute instead."""
    arrived = flows.counted(DELIVERED)
    wanted = sorted(arrived.keys() & set(shapes))
    readings = _readings(_Shares(flows, flows.minute, wanted), arrived, wanted)
    if flows.peaks and (short := [shape for shape in wanted if readings[shape].shortage]):
        best = flows.at_best()
        for shape, reading in _readings(_Shares(flows, best, short), arrived, short).items():
            readings[shape] = max(readings[shape], reading, key=lambda each: each.lasting)
    return readings


def by_rail(flows: Flows, load: Load) -> Reading:
    """What is unloaded lasts only as far as it is made, and as long-distance trains bring it."""
    unloaded, hauled = flows.counted(UNLOADED)[load], flows.hauled(LONG_HAUL)[load]
    works = flows.at_best().items() if unloaded else ()
    made = sum(count * dict(exchange_of(work).gives).get(load, 0) for work, count in works)
    supplied = min(made, hauled)
    return _reading(unloaded, supplied, Shortage(load, supplied, unloaded, by_rail=hauled <= made))


def _readings(shares: "_Shares", arrived: Counter[Load], shapes: list[Load]) -> dict[Load, Reading]:
    return {
        s: _reading(arrived[s], arrived[s] * shares.of[s] // _WHOLE, shares.shortages.get(s))
        for s in shapes
    }


def _reading(arrived: int, lasting: int, shortage: Shortage | None) -> Reading:
    if 100 * (lasting + 1) >= _NEARLY * arrived:
        return Reading(arrived, arrived)
    return Reading(arrived, lasting, shortage)


class _Shares:
    def __init__(self, flows: Flows, counts: Mapping[Work, int], wanted: list[Load]) -> None:
        self.of: defaultdict[Load, int] = defaultdict(int)
        self.shortages: dict[Load, Shortage] = {}
        self._unloaded, self._hauled = flows.counted(UNLOADED), flows.hauled()
        self._used: Counter[Load] = Counter()
        self._makers: defaultdict[Load, list[tuple[int, list[Load]]]] = defaultdict(list)
        for work, count in sorted(counts.items()):
            takes, gives = exchange_of(work)
            for load, amount in takes:
                self._used[load] += amount * count
            for load, amount in gives:
                self._makers[load].append((amount * count, [taken for taken, _ in takes]))
        order = list(self._from_the_ground_up(wanted))
        for _ in range(_MOST_PASSES):
            if not sum(map(self._grow, order)):
                break

    def _from_the_ground_up(self, wanted: list[Load]) -> Iterator[Load]:
        seen, path = set[Load](), [(load, False) for load in wanted]
        while path:
            load, is_ready = path.pop()
            if is_ready:
                yield load
            elif load not in seen:
                seen.add(load)
                path.append((load, True))
                path += [(taken, False) for _, takes in self._makers[load] for taken in takes]

    def _grow(self, load: Load) -> bool:
        used, made, lasting = self._used[load], 0, 0
        lost, cause = 0, None
        for amount, takes in self._makers[load]:
            scarcest = min(takes, key=self.of.__getitem__, default=None)
            share = self.of[scarcest] if scarcest else _WHOLE
            made, lasting = made + amount, lasting + amount * share
            if scarcest and amount * (_WHOLE - share) > lost:
                lost, cause = amount * (_WHOLE - share), self.shortages.get(scarcest)
        unloaded, hauled = self._unloaded[load], self._hauled[load]
        carried = max(used - max(unloaded - hauled, 0), 0) * _WHOLE
        if carried < min(lasting, used * _WHOLE):
            cause = Shortage(load, hauled, unloaded, by_rail=True)
        elif not cause or (used - made) * _WHOLE > lost:
            cause = Shortage(load, made, used, by_rail=False)
        before, self.of[load] = self.of[load], min(lasting, carried) // max(used, 1)
        self.shortages[load] = cause
        return self.of[load] != before
