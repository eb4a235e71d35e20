"""The counts of a save's rarest shapes, which are a table because there can be millions."""

from operator import itemgetter

import numpy as np

from game.errors import InputError
from game.kernels import Records
from game.shapes.codes import parse_shape, shape_code
from game.shapes.value import SHAPE_FIELDS
from game.storage.saves import save_format

RARE = np.dtype([*SHAPE_FIELDS, ("count", np.int64), ("trashed", np.int8)])
Counts = dict[str, int]


def set_apart(delivered: Counts, trashed: Counts) -> tuple[Counts, Counts, Records]:
    """Return the commonest delivered shapes, the commonest trashed, and a table of the rest."""
    common, rows, most = [], [], save_format.COMMONEST
    for is_trashed, counts in enumerate((delivered, trashed)):
        ranked = list(counts.items())
        if len(ranked) > most:
            ranked.sort(key=itemgetter(1), reverse=True)
        common.append(dict(ranked[:most]))
        rows += [(*parse_shape(code), count, is_trashed) for code, count in ranked[most:]]
    return common[0], common[1], np.array(rows, RARE)


def put_together(delivered: Counts, trashed: Counts, rare: Records) -> tuple[Counts, Counts]:
    both = dict(delivered), dict(trashed)
    for low, high, count, is_trashed in rare.tolist():
        if is_trashed not in (0, 1) or not 0 <= count <= 2**62:
            raise InputError("a count of shapes is out of range")
        both[is_trashed][shape_code((low, high))] = count
    return both
