"""Joins straight pieces in a row into stretches, since one long ribbon costs less than many."""

import numpy as np

from game.catalog.kind import BLOCK, STEPS
from game.catalog.tables import traits_of
from game.kernels import Ints, Record, Records, inlined, kernel
from game.render.scene.blocks.courses import connector_of, has_hub

_STEPS = np.array(STEPS)
_LONGEST = 512
"""This keeps a ribbon's ends within its integers at the closest zoom."""


def in_rows(rows: Records) -> Ints:
    """An order in which each straight piece comes just before the one that it leads into."""
    (dx, dy), x, y = _STEPS[rows["rotation"]].T, rows["x"], rows["y"]
    sort = (rows["kind"].astype(np.int64) << 8 | rows["floor"] & 63) << 2 | rows["rotation"]
    return np.lexsort((x * dx + y * dy, (sort << 32) + y * dx + x * dy))


def stretches_of(rows: Records, order: Ints, lines: Ints) -> Ints:
    """[piece]: how many blocks it is drawn over, or 0 if it is part of an earlier one's stretch.
    A stretch ends where its line changes."""
    lengths = np.ones(len(rows), np.int16)
    _join(rows, order, lines, lengths)
    return lengths


@kernel
def _join(rows: Records, order: Ints, lines: Ints, lengths: Ints) -> None:
    head = -1
    for number in order:
        row = rows[number]
        if not _is_straight(row) or lines[number, 0] != lines[number, 1]:
            head = -1
            continue
        first, (dx, dy) = rows[head], STEPS[connector_of(row, 1).side]
        ahead = lengths[head] * BLOCK
        alike = (first.kind, first.floor, first.rotation) == (row.kind, row.floor, row.rotation)
        follows = first.x + dx * ahead == row.x and first.y + dy * ahead == row.y
        shares = lines[head, 0] == lines[number, 0] and lengths[head] < _LONGEST
        if head >= 0 and alike and follows and shares:
            lengths[head], lengths[number] = lengths[head] + 1, 0
        else:
            head = number


@inlined
def _is_straight(row: Record) -> bool:
    if has_hub(row) or traits_of(row.kind).tiles > 1:
        return False
    return bool(connector_of(row, 0).side ^ 2 == connector_of(row, 1).side)
