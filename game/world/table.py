"""Growable arrays of records behind stable row numbers, and lists of such numbers.

Row 0 of a table means "none". It is also the blank that fresh and freed rows are copied from.
A freed run of rows waits, linked through the field `next`, for another run of its size.
"""

import mmap
from copy import copy
from typing import Any, Self

import numpy as np

from game.kernels import Ints, Records, inner

FREE_LIST_LENGTH = 256
"""A table's book holds the rows used so far, then the first freed run of each size class."""
_CACHE_LINE = 64
_SMALL, _OWN_PAGES = 1 << 20, 32 << 20
"""An allocator clears a block of up to `_OWN_PAGES` bytes by writing to all of it, and may never
give it back. A table that is not small asks for more, and gets untouched pages of its own."""


class Table:
    def __init__(self, dtype: np.dtype[Any], free_list: Ints | None = None, **blank: int) -> None:
        self.rows: Records = _zeros(64, dtype)
        self.free_list = np.zeros(FREE_LIST_LENGTH, np.int64) if free_list is None else free_list
        self.free_list[0] = 1
        for name, value in blank.items():
            self.rows[name][0] = value

    @property
    def used(self) -> int:
        """Rows from this one on have never been taken."""
        return int(self.free_list[0])

    @property
    def bytes_used(self) -> int:
        return int(self.rows[: self.used].nbytes)

    def reserve(self, extra: int) -> None:
        """Make sure that kernels can take this many more rows. It may replace `rows`."""
        if self.used + extra > len(self.rows):
            kept = self.rows[: self.used].view(np.uint8)
            self.rows = _zeros((self.used + extra) * 3 // 2, self.rows.dtype)
            self.rows.view(np.uint8)[: len(kept)] = kept

    def twin(self, fields: tuple[str, ...] = ()) -> Self:
        """A blank table with as many rows, and with only some of the fields if any are named."""
        twin, dtype = copy(self), self.rows.dtype
        narrow = np.dtype([(name, dtype[name]) for name in fields]) if fields else dtype
        twin.free_list, twin.rows = self.free_list.copy(), _zeros(self.used, narrow)
        return twin

    def part(self, first: int, most: int) -> Self:
        """A copy of at most so many rows in a run, for reading only. They are numbered from 0."""
        part = copy(self)
        part.rows = on_own_pages(self.rows[first : min(first + most, self.used)])
        part.free_list = np.array([len(part.rows)])
        return part

    def copy_into(self, twin: Self, rows: slice) -> None:
        if twin.rows.dtype == self.rows.dtype:
            twin.rows[rows].view(np.uint8)[:] = self.rows[rows].view(np.uint8)
        else:
            for name in twin.rows.dtype.names:
                twin.rows[name][rows] = self.rows[name][rows]

    def take_row(self) -> int:
        """As `take` does in a kernel."""
        self.reserve(1)
        row = int(self.free_list[1] or self.free_list[0])
        self.free_list[:2] = self.free_list[0] + (not self.free_list[1]), self.rows["next"][row]
        self.rows[row] = self.rows[0]
        return row

    def free_row(self, row: int) -> None:
        self.rows[row] = self.rows[0]
        self.rows["next"][row], self.free_list[1] = self.free_list[1], row


def with_aliases(fields: list[tuple[Any, ...]], **aliases: str) -> np.dtype[Any]:
    """A record in which each alias is another name for the bytes of one of its fields."""
    own = dict(np.dtype(fields).fields or {})
    every = own | {alias: own[name] for alias, name in aliases.items()}
    formats, offsets = zip(*every.values(), strict=True)
    return np.dtype({"names": list(every), "formats": formats, "offsets": offsets})


def on_own_pages(rows: Records) -> Records:
    """A copy whose memory goes back to the system when it is dropped, by whichever thread."""
    if not len(rows):
        return rows.copy()
    own = np.frombuffer(mmap.mmap(-1, rows.nbytes), np.uint8)
    own[:] = rows.view(np.uint8)
    return own.view(rows.dtype)


def _zeros(count: int, dtype: np.dtype[Any]) -> Records:
    """Aligned so that a 64-byte record is one cache line. Untouched rows cost no memory."""
    if count * dtype.itemsize > _SMALL:
        count = max(count, _OWN_PAGES // dtype.itemsize + 1)
    raw = np.zeros(count * dtype.itemsize + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + count * dtype.itemsize].view(dtype)


@inner
def size_class(size: int) -> tuple[int, int]:
    """The class of a run and the rows that it really takes, at most an eighth more."""
    shift = 0
    while size > 16 << shift:
        shift += 1
    steps = (size + (1 << shift) - 1) >> shift
    return 8 * shift + steps, steps << shift


@inner
def take(rows: Records, free_list: Ints, size: int) -> int:
    """The first of `size` blank rows in a run. The caller has reserved them."""
    group, span = size_class(size)
    first: int = free_list[group]
    if first:
        free_list[group] = rows[first].next
    else:
        first = free_list[0]
        free_list[0] += span
    for row in range(first, first + size):
        rows[row] = rows[0]
    return first


@inner
def give_back(rows: Records, free_list: Ints, first: int, size: int) -> None:
    group = size_class(size)[0]
    for row in range(first, first + size):
        rows[row] = rows[0]
    rows[first].next = free_list[group]
    free_list[group] = first


def new_list(capacity: int) -> Ints:
    """A list that kernels can append to. Its first element is its length."""
    numbers = np.empty(capacity + 1, np.int32)
    numbers[0] = 0
    return numbers


def contents(numbers: Ints) -> Ints:
    return numbers[1 : numbers[0] + 1]


def in_batches(numbers: Ints, costs: Ints, budget: int) -> list[Ints]:
    """Split numbers, in their order, wherever the sum of their costs passes another budget."""
    return np.split(numbers, np.flatnonzero(np.diff(costs.cumsum() // budget)) + 1)


@inner
def append(numbers: Ints, number: int) -> None:
    numbers[0] += 1
    numbers[numbers[0]] = number


@inner
def each(numbers: Ints) -> range:
    """The indices of the list's elements as it stands."""
    return range(1, numbers[0] + 1)


@inner
def place_in(ordered: Ints, value: int) -> int:
    """Where a value is in a sorted array, or -1."""
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if ordered[middle] < value else (low, middle)
    return low if low < len(ordered) and ordered[low] == value else -1
