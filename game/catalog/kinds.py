"""Every kind that this process has met: the game's own, and then those of players' packs.

A kind's number is its place in `KINDS`, and is never stored in a file. Kinds are only ever added,
so a number keeps its meaning while another thread opens a save with other packs.
"""

from collections.abc import Callable, Sequence
from threading import RLock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.catalog import tables
from game.catalog.kind import Kind
from game.catalog.pack import Pack, check_together, own_pack

OWN_PACK = own_pack()
KINDS: list[Kind] = []
NUMBER: dict[str, int] = {}
"""By name, for the game's own kinds and those of the packs in use."""
PACKS: list[Pack] = []
"""The players' packs that are in use."""
CHANGING = RLock()
"""A thread that holds it sees the same packs in use throughout."""

_numbers: dict[str, dict[str, int]] = {}
_derived: list[tuple[NDArray[Any], Callable[[Kind], object]]] = []
_followers: list[Callable[[], None]] = []


def numbers_of(packs: Sequence[Pack]) -> dict[str, int]:
    """The number of each kind that a factory with these packs can have."""
    check_together(packs)
    with CHANGING:
        for pack in (OWN_PACK, *packs):
            if pack.digest not in _numbers:
                _enrol(pack)
        return {name: n for p in (OWN_PACK, *packs) for name, n in _numbers[p.digest].items()}


def use_packs(packs: Sequence[Pack]) -> None:
    """Make names, the toolbar, the guide and the sprites those of a factory with these packs."""
    with CHANGING:
        if NUMBER and [pack.digest for pack in packs] == [pack.digest for pack in PACKS]:
            return
        numbers = numbers_of(packs)
        NUMBER.update(numbers)
        for name in NUMBER.keys() - numbers.keys():
            del NUMBER[name]
        PACKS[:] = packs
        for follow in _followers:
            follow()


def following_packs(follow: Callable[[], None]) -> Callable[[], None]:
    """Call a function now, and whenever other packs come into use."""
    _followers.append(follow)
    follow()
    return follow


def kinds_in_use() -> list[Kind]:
    return [KINDS[n] for pack in (OWN_PACK, *PACKS) for n in _numbers[pack.digest].values()]


def by_kind(trait: Callable[[Kind], object]) -> NDArray[Any]:
    """A table of something that follows from a kind, by number. It covers kinds to come too."""
    with CHANGING:
        known = np.array([trait(kind) for kind in KINDS])
        table = np.zeros((tables.MAX_KINDS, *known.shape[1:]), known.dtype)
        table[: len(known)] = known
        _derived.append((table, trait))
        return table


def _enrol(pack: Pack) -> None:
    first = len(KINDS)
    tables.fill(first, pack.kinds)
    for table, trait in _derived:
        for number, kind in enumerate(pack.kinds, first):
            table[number] = trait(kind)
    KINDS.extend(pack.kinds)
    _numbers[pack.digest] = {kind.name: number for number, kind in enumerate(pack.kinds, first)}


use_packs(())
NUMBER_OF_SHAPEZ2_ID = {kind.shapez2_id: NUMBER[kind.name] for kind in KINDS if kind.shapez2_id}
