"""What the factory has made and used in the last minute, and what it has shown that it can.

This is saved and hashed with the world. It changes only at audits, edits and trains' arrivals,
whose ticks do not depend on the camera.
"""

from collections import Counter
from collections.abc import Container, Iterable, Mapping
from functools import lru_cache
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from game.errors import InputError
from game.shapes.chains import apply_chain
from game.shapes.codes import parse_shape, shape_code
from game.shapes.colours import LETTERS, mix
from game.shapes.operations import Operation
from game.shapes.value import NOTHING, Shape
from game.sim.tick.ledger import Haul
from game.sim.tick.live import TICKS_A_MINUTE, TICKS_A_SECOND
from game.sim.tick.work import COLOUR_BITS, DELIVERED, MINED, MIXED, SPELL, TRASHED, UNLOADED, Work

Load = tuple[int, int]
"""A shape, or 0 and a colour. Shapes are counted one by one, and paint in 1/3600 L."""
SPELLS = TICKS_A_MINUTE // SPELL
MOST_WORK = 2000
"""A spell keeps this many sorts of delivery, and as many of other work: the commonest."""
LONG_HAUL = 100
"""A goal that asks for trains counts only those that have come this many tiles."""

_Carrier = tuple[tuple[int, int, int], Load]
"""A train's depot, and one thing that it brings."""
_PEAK_SPELLS = 10 * SPELLS
_STOPS = 2 * TICKS_A_SECOND
_Whole = Annotated[int, Meta(ge=0, le=2**60)]
_Word = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]


class Exchange(NamedTuple):
    """What one count of some work takes and gives. A shape that passes unchanged is in neither."""

    takes: tuple[tuple[Load, int], ...]
    gives: tuple[tuple[Load, int], ...]


class SavedFlows(Struct, forbid_unknown_fields=True):
    closed: _Whole
    removed: _Whole
    work: list[tuple[_Word, _Word, _Whole, _Word, _Whole, _Word, _Whole, _Whole]]
    spells: list[tuple[_Whole, list[_Whole]]]
    """Each has a place in `work` and its count, in turn."""
    peaks: list[tuple[_Whole, _Whole, _Whole]]
    hauls: list[
        tuple[tuple[_Word, _Word, _Word, _Whole], _Whole, list[tuple[_Word, _Whole, _Whole]]]
    ]


class Flows:
    def __init__(self, tick: int) -> None:
        self.closed = self._removed = tick // SPELL
        """The spells before this one are closed, and the last minute is made of them."""
        self.minute: Counter[Work] = Counter()
        self.peaks: dict[Work, tuple[int, int]] = {}
        """While trains run: each work's best minute since anything was removed, and its spell."""
        self.hauls: dict[tuple[int, int, int, int], tuple[int, dict[Load, int]]] = {}
        """By a train's depot and stop: the tiles that it came, and what it can bring a minute."""
        self._spells: dict[int, dict[Work, int]] = {}

    def close(
        self, end: int, pending: dict[int, Counter[Work]], running: Container[object]
    ) -> None:
        """Take the spells before `end` from those pending. `running` has the keys of `hauls`
        that are still some running train's stops."""
        for spell in sorted(spell for spell in pending if spell < end):
            ranked = sorted(pending.pop(spell).items(), key=lambda item: (-item[1], item[0]))
            taken = [item for item in ranked if item[0][0] == DELIVERED]
            others = [item for item in ranked if item[0][0] != DELIVERED]
            self._spells[spell] = dict(taken[:MOST_WORK] + others[:MOST_WORK])
            self.minute.update(self._spells[spell])
        for spell in [spell for spell in self._spells if spell < end - SPELLS]:
            self.minute -= Counter(self._spells.pop(spell))
        self.closed = end
        self.hauls = {key: haul for key, haul in self.hauls.items() if key in running}
        fresh = end - _PEAK_SPELLS if self.hauls else end
        self.peaks = {work: peak for work, peak in self.peaks.items() if peak[1] > fresh}
        for work, count in (
            self.minute.items() if self.hauls and end - SPELLS >= self._removed else ()
        ):
            if count >= self.peaks.get(work, (0, 0))[0] and exchange_of(work).gives:
                self.peaks[work] = count, end

    def forget_peaks(self, tick: int) -> None:
        self.peaks, self._removed = {}, tick // SPELL + 1

    def note(self, hauls: Iterable[Haul]) -> None:
        """No round trip is quicker than the way there and back, so this never counts too little."""
        for depot, stop, tiles, ticks, loads in hauls:
            rates = {load: n * TICKS_A_MINUTE // (2 * ticks + _STOPS) for load, n in loads.items()}
            self.hauls[*depot, stop] = tiles, rates

    def hauled(self, at_least_tiles: int = 0) -> Counter[Load]:
        """What the trains can bring in a minute.

        A train that brings a load to several stops shares its time among those ways, so its rate
        is their mean, weighted by length.
        """
        ways, brought = Counter[_Carrier](), Counter[_Carrier]()
        for key, (tiles, rates) in self.hauls.items():
            for load, rate in rates.items():
                ways[key[:3], load] += tiles
                brought[key[:3], load] += rate * tiles * (tiles >= at_least_tiles)
        total: Counter[Load] = Counter()
        for carrier, amount in (+brought).items():
            total[carrier[1]] += amount // ways[carrier]
        return total

    def at_best(self) -> Counter[Work]:
        """The last minute, with each work raised to its peak."""
        return self.minute | Counter({work: count for work, (count, _) in self.peaks.items()})

    def counted(self, what: int) -> Counter[Load]:
        """The last minute's `MINED`, `UNLOADED`, `DELIVERED` or `TRASHED`."""
        return Counter({work[1:3]: n for work, n in self.minute.items() if work[0] == what})

    def made_and_used(self) -> tuple[Counter[Load], Counter[Load]]:
        """In the last minute. What is delivered or trashed counts as used."""
        made, used = Counter[Load](), Counter[Load]()
        for work, count in self.minute.items():
            for total, loads in zip((used, made), exchange_of(work), strict=True):
                for load, amount in loads:
                    total[load] += amount * count
        return made, used

    def saved(self, pending: Mapping[int, Counter[Work]]) -> SavedFlows:
        spells = sorted((spell, own) for spell, own in {**self._spells, **pending}.items() if own)
        listed = sorted({*self.peaks, *(work for _, own in spells for work in own)})
        place = {work: number for number, work in enumerate(listed)}
        return SavedFlows(
            self.closed,
            self._removed,
            listed,
            [(s, [n for w in sorted(own) for n in (place[w], own[w])]) for s, own in spells],
            sorted((place[work], *peak) for work, peak in self.peaks.items()),
            [
                (key, tiles, sorted((*load, rate) for load, rate in rates.items()))
                for key, (tiles, rates) in sorted(self.hauls.items())
            ],
        )

    def restore(self, saved: SavedFlows, pending: dict[int, Counter[Work]]) -> None:
        places = [n for _, own in saved.spells for n in own[::2]] + [p[0] for p in saved.peaks]
        uneven = any(len(own) % 2 for _, own in saved.spells)
        if uneven or saved.closed > self.closed or max(places, default=-1) >= len(saved.work):
            raise InputError("its record of what is made is damaged")
        for work in saved.work:
            _check(work)
        self.closed, self._removed = saved.closed, saved.removed
        for spell, own in saved.spells:
            counts = {
                saved.work[place]: n for place, n in zip(own[::2], own[1::2], strict=True) if n
            }
            if spell < self.closed:
                self._spells[spell] = counts
            else:
                pending[spell] = Counter(counts)
        self.minute = sum(map(Counter, self._spells.values()), Counter())
        self.peaks = {saved.work[place]: (count, spell) for place, count, spell in saved.peaks}
        for key, tiles, rates in saved.hauls:
            self.hauls[key] = tiles, {(low, high): rate for low, high, rate in rates}


@lru_cache(maxsize=1 << 14)
def exchange_of(work: Work) -> Exchange:
    what, dose = work[0], work[-1]
    first, second, third = work[1:3], work[3:5], work[5:7]
    if what == MIXED:
        takes, gives = Counter((first, second)), Counter({(0, mix(first[1], second[1])): 2})
    elif what < 0:
        takes = Counter([first] * (what in (DELIVERED, TRASHED)))
        gives = Counter([first] * (what == MINED))
    else:
        amount, colour = divmod(dose, 1 << COLOUR_BITS)
        made = apply_chain(what, (first, second, third), colour)
        takes, gives = (Counter(s for s in own if s[0]) for own in ((first, second, third), made))
        takes[0, colour] += amount
    return Exchange(tuple((takes - gives).items()), tuple((gives - takes).items()))


def _check(work: Work) -> None:
    """Kernels will work it, and panels will draw what it takes and gives."""
    what, loads = work[0], list[Shape](zip(work[1:7:2], work[2:7:2], strict=True))
    operations = [what >> shift & 15 for shift in range(0, 64, 4)] if what >= 0 else []
    is_known = what >= 0 or what in (MINED, MIXED, UNLOADED, DELIVERED, TRASHED)
    colours = [high for low, high in loads if not low] + [work[-1] % (1 << COLOUR_BITS)]
    shapes = [load for load in loads if load[0]]
    if (
        not is_known
        or max(operations, default=0) >= len(Operation)
        or max(colours) >= len(LETTERS)
        or (what == MIXED and shapes)
        or any(
            high >> 32 or parse_shape(shape_code((low, high))) != (low, high)
            for low, high in shapes
        )
        or (what >= 0 and any(load != NOTHING for load in loads if not load[0]))
    ):
        raise InputError("its record of what is made is damaged")
