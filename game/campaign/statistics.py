"""Deliveries of each shape over the last minute, ten minutes and hour of game time.

This is saved and hashed with the world, so it holds integers only, and what it holds follows from
the ticks of the deliveries and the tick last settled, however the calls were grouped.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Annotated, Any, Self

import msgspec

from game.errors import InputError
from game.shapes.codes import by_code, parse_shape, shape_code
from game.shapes.value import NOTHING, Shape
from game.sim.tick.live import TICKS_A_SECOND

MINUTE, TEN_MINUTES, HOUR = SPANS = 60, 600, 3600
"""In seconds."""
STEPS = 60
"""Each span is counted in this many equal steps, numbered from the start of the game."""
MOST_SHAPES = 500
"""A whole step counts this many shapes apart. The rarest are counted together, as `OTHERS`."""
OTHERS = NOTHING

_Counts = dict[Shape, int]
_Second = Annotated[int, msgspec.Meta(ge=0, le=2**56)]
_SavedCounts = dict[str, Annotated[int, msgspec.Meta(ge=1, le=2**48)]]
_SavedSteps = list[tuple[_Second, _SavedCounts]]


class _Saved(msgspec.Struct, forbid_unknown_fields=True):
    began: _Second
    second: _Second
    open: _SavedCounts
    spans: tuple[_SavedSteps, _SavedSteps, _SavedSteps]


class Statistics:
    def __init__(self, tick: int = 0) -> None:
        """`tick` is when counting begins, for a world that has run without it."""
        self.second = self._began = tick // TICKS_A_SECOND
        """The second being counted. Those before it are whole."""
        self._open: _Counts = {}
        self._steps: dict[int, dict[int, _Counts]] = {span: {} for span in SPANS}
        """By span, the steps in which anything arrived, oldest first."""

    def book(self, tick: int, delivered: Mapping[Shape, int]) -> None:
        """Ticks come in order, so this also settles those before it."""
        self.settle(tick)
        _add(self._open, delivered)

    def settle(self, tick: int) -> None:
        if tick // TICKS_A_SECOND <= self.second:
            return
        closed, self.second = self.second, tick // TICKS_A_SECOND
        for span, steps in self._steps.items():
            if self._open:
                counts = steps.setdefault(closed * STEPS // span, {})
                _add(counts, self._open)
                _fold_the_rarest(counts)
            first = self._whole_steps(span).start
            while steps and (oldest := next(iter(steps))) < first:
                del steps[oldest]
        self._open = {}

    def last_minute(self, shape: Shape) -> int:
        """Deliveries in the sixty whole seconds last settled."""
        return sum(counts.get(shape, 0) for counts in self._steps[MINUTE].values())

    def by_second(self, shape: Shape) -> list[tuple[int, int]]:
        """The seconds of the last minute in which any of a shape arrived, and how many."""
        return [
            (at, counts[shape]) for at, counts in self._steps[MINUTE].items() if shape in counts
        ]

    def series(self, span: int) -> dict[Shape, list[int]]:
        """The counts of the last `STEPS` whole steps, oldest first, for shapes that have any.

        `OTHERS` may be among them.
        """
        whole = self._whole_steps(span)
        series: defaultdict[Shape, list[int]] = defaultdict(lambda: [0] * STEPS)
        for step, counts in self._steps[span].items():
            if step in whole:
                for shape, count in counts.items():
                    series[shape][step - whole.start] = count
        return dict(series)

    def covered(self, span: int) -> int:
        """How many of the seconds in `series` were counted: fewer in a young game."""
        return min(max(self._whole_steps(span).stop * span // STEPS - self._began, 0), span)

    def saved(self) -> dict[str, Any]:
        return {
            "began": self._began,
            "second": self.second,
            "open": by_code(self._open),
            "spans": [
                [[step, by_code(counts)] for step, counts in steps.items()]
                for steps in self._steps.values()
            ],
        }

    @classmethod
    def restored(cls, data: object) -> Self:
        try:
            saved = msgspec.convert(data, _Saved)
        except msgspec.ValidationError as error:
            raise InputError(f"the statistics are damaged: {str(error)!r:.200}") from None
        if saved.began > saved.second:
            raise InputError("the statistics are damaged: they end before they begin")
        statistics = cls(saved.began * TICKS_A_SECOND)
        statistics.second = saved.second
        known: dict[str, Shape] = {}
        statistics._open = _by_shape(saved.open, known)
        if OTHERS in statistics._open:
            raise InputError("the statistics are damaged: an empty shape was delivered")
        for span, steps in zip(SPANS, saved.spans, strict=True):
            earliest = statistics._whole_steps(span).start
            for step, counts in steps:
                if not earliest <= step <= (saved.second - 1) * STEPS // span:
                    raise InputError("the statistics are damaged: a count is at an impossible time")
                statistics._steps[span][step] = _by_shape(counts, known)
                earliest = step + 1
        return statistics

    def _whole_steps(self, span: int) -> range:
        present = self.second * STEPS // span
        return range(present - STEPS, present)


def _add(counts: _Counts, more: Mapping[Shape, int]) -> None:
    for shape, count in more.items():
        counts[shape] = counts.get(shape, 0) + count


def _fold_the_rarest(counts: _Counts) -> None:
    if len(counts) - (OTHERS in counts) > MOST_SHAPES:
        others = counts.pop(OTHERS, 0)
        ranked = sorted((-count, shape) for shape, count in counts.items())
        counts[OTHERS] = others + sum(counts.pop(shape) for _, shape in ranked[MOST_SHAPES:])


def _by_shape(counts: dict[str, int], known: dict[str, Shape]) -> _Counts:
    """`known` spares parsing a code again in each of its steps."""
    for code in counts:
        if code not in known:
            shape = known[code] = parse_shape(code)
            if shape_code(shape) != code:
                raise InputError(f"the statistics are damaged: {code.strip()!r} is no delivery")
    return {known[code]: count for code, count in counts.items()}
