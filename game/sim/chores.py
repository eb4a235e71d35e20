"""Slow work that is spread over a cycle of 16 ticks, so that no tick pays for all of it."""

from collections.abc import Callable
from typing import NamedTuple

from game.sim.flow import Tables
from game.sim.ledger import Ledger
from game.sim.splitting import split_clusters

CYCLE = 16


class Shift(NamedTuple):
    """What a chore may work on."""

    tables: Tables
    ledger: Ledger
    now: int
    slowest: int


CHORES: dict[int, Callable[[Shift], None]] = {
    3: lambda shift: shift.ledger.settle(shift.slowest),
    11: lambda shift: split_clusters(shift.tables, shift.now),
}
"""By phase. None of them changes what the world does, so one may run late."""


def do_chores(shift: Shift, since: int) -> None:
    """Run, once each, the chores whose phase lies after `since` and up to now."""
    for phase, chore in CHORES.items():
        if (shift.now - phase) // CYCLE > (since - phase) // CYCLE:
            chore(shift)
