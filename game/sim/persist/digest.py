"""The state hash.

Each building and each row of state is hashed with its place, and the results are
added. A sum has no order, so it is as canonical as a sort and needs no copy of the world.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from game.catalog.kinds import KINDS
from game.kernels import Records
from game.world.layout import Layout


def digest(header: object, parts: Iterable[tuple[Layout, dict[str, Records]]]) -> str:
    """`header` is plain data with a stable `repr`; a part is buildings and their tables."""
    sums: Counter[str] = Counter()
    names = _of_texts(kind.name for kind in KINDS)
    for layout, tables in parts:
        rows = layout.rows
        place = mixed(rows["x"], rows["y"], rows["floor"])
        settings = _of_texts(layout.settings)[rows["setting"]]
        sums["buildings"] += int(
            mixed(place, rows["rotation"], names[rows["kind"]], settings).sum()
        )
        for title, table in tables.items():
            columns = (table[name] for name in table.dtype.names if name != "building")
            sums[title] += int(mixed(place[table["building"]], *columns).sum())
    # An empty table is left out, so a new one changes the hash of no world that has none of it.
    totals = sorted((title, total % 2**64) for title, total in (+sums).items())
    return hashlib.blake2b(repr((header, totals)).encode(), digest_size=16).hexdigest()


def _of_texts(texts: Iterable[str]) -> NDArray[np.uint64]:
    digests = (hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u8")


def mixed(*columns: np.ndarray) -> NDArray[np.uint64]:
    """One well-scrambled number for each row of the columns."""
    state = np.full(len(columns[0]), 0x243F6A8885A308D3, np.uint64)
    for column in columns:
        state += column.astype(np.uint64)
        for factor in (0x9E3779B97F4A7C15, 0xD1342543DE82EF95):
            state *= np.uint64(factor)
            state ^= state >> np.uint64(31)
    return state
