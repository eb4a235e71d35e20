"""Counts what every machine works on, so that a rate can be traced back to the ground."""

from typing import NamedTuple

import numpy as np

from game.kernels import Ints, Records, inlined
from game.shapes.value import Shape

SPELL = 180
"""Work is counted in spells of this many ticks, from the start of the game."""
MINED, MIXED, UNLOADED, DELIVERED, TRASHED = range(-1, -6, -1)
"""What was done, where it was not a machine's chain of operations."""
COLOUR_BITS = 4

Work = tuple[int, int, int, int, int, int, int, int]
"""What was done; three loads, of two words each; and a dose of paint above the bits of its colour.
A load is a shape, or 0 and a colour. Shapes are counted one by one, and paint in 1/3600 L."""

_ENTRY = np.dtype(
    {
        "names": [
            "what",
            "low",
            "high",
            "low_2",
            "high_2",
            "low_3",
            "high_3",
            "dose",
            "spell",
            "count",
        ],
        "formats": ["i8", "i8", "u4", "i8", "u4", "i8", "u4", "i4", "i8", "i8"],
    }
)
_RECENT = 4096
_USED, _BY_TICK = _RECENT, _RECENT + 1


class WorkSheet(NamedTuple):
    entries: Records
    recent: Ints
    """Where an entry was last written, by its hash. After those come `_USED` and `_BY_TICK`."""

    @property
    def used(self) -> int:
        return int(self.recent[_USED])

    def take(self) -> list[tuple[int, ...]]:
        """Empty it. Each row is a `Work`, its spell and its count."""
        rows: list[tuple[int, ...]] = self.entries[: self.used].tolist()
        self.recent[_USED] = 0
        return rows


def new_sheet(entries: int, by_tick: bool = False) -> WorkSheet:
    """One that counts by tick has ticks in place of spells."""
    recent = np.zeros(_BY_TICK + 1, np.int32)
    recent[_BY_TICK] = by_tick
    return WorkSheet(np.empty(entries + _RECENT, _ENTRY), recent)


@inlined
def wipe(sheet: WorkSheet) -> None:
    sheet.recent[_USED] = 0


@inlined
def note(
    sheet: WorkSheet, what: int, loads: tuple[Shape, Shape, Shape], dose: int, tick: int, count: int
) -> None:
    (low, high), (low_2, high_2), (low_3, high_3) = loads
    spell = tick if sheet.recent[_BY_TICK] else tick // SPELL
    mixed = low + high * 31 + low_2 * 977 + high_2 * 7919 + what * 104_729 + dose + spell * 131
    key = mixed * 0x4C957F2D1B873593 >> 40 & _RECENT - 1
    entry = sheet.entries[sheet.recent[key]]
    differs = entry.what ^ what | entry.low ^ low | entry.high ^ high | entry.dose ^ dose
    differs |= entry.low_2 ^ low_2 | entry.high_2 ^ high_2 | entry.spell ^ spell
    differs |= entry.low_3 ^ low_3 | entry.high_3 ^ high_3
    if differs or sheet.recent[key] >= sheet.recent[_USED]:
        sheet.recent[key] = sheet.recent[_USED]
        sheet.recent[_USED] += 1
        entry = sheet.entries[sheet.recent[key]]
        entry.what, entry.low, entry.high, entry.dose = what, low, high, dose
        entry.low_2, entry.high_2, entry.low_3, entry.high_3 = low_2, high_2, low_3, high_3
        entry.spell, entry.count = spell, 0
    entry.count += count


@inlined
def note_one(sheet: WorkSheet, what: int, load: Shape, tick: int, count: int) -> None:
    note(sheet, what, (load, (0, 0), (0, 0)), 0, tick, count)
