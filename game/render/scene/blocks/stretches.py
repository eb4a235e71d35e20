"""Joins straight pieces in a row into stretches, since one long ribbon costs less than many."""

import numpy as np

from game.catalog.kind import BLOCK, STEPS
from game.catalog.tables import traits_of
from game.kernels import Ints, Record, Records, brief, inlined
from game.render.scene.blocks.courses import connector_of, has_hub

_PLACES = 1 << 22
_LONGEST = 512
"""This keeps a ribbon's ends within its integers at the closest zoom."""


def in_rows(rows: Records) -> Ints:
    """An order in which each straight piece comes just before the one that it leads into."""
    keys = np.empty(len(rows), np.int64)
    _key(rows, keys)
    return keys.argsort()


def stretches_of(rows: Records, order: Ints, lines: Ints) -> Ints:
    """[piece]: how many blocks it is drawn over, or 0 if it is part of an earlier one's stretch.
    A stretch ends where its line changes."""
    lengths = np.ones(len(rows), np.int16)
    _join(rows, order, lines, lengths)
    return lengths


@brief
def _key(rows: Records, keys: Ints) -> None:
    """A place wraps round in 22 bits, which at worst parts a stretch in two."""
    for number in range(len(rows)):
        row = rows[number]
        (dx, dy), x, y = STEPS[row.rotation], row.x // BLOCK, row.y // BLOCK
        sort = (row.kind << 3 | row.floor & 7) << 2 | row.rotation
        across, along = y * dx + x * dy & _PLACES - 1, x * dx + y * dy + _PLACES // 2 & _PLACES - 1
        keys[number] = (sort * _PLACES + across) * _PLACES + along


@brief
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
