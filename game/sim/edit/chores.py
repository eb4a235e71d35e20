"""Slow work that is spread over a cycle of 16 ticks, so that no tick pays for all of it."""

from collections.abc import Callable
from typing import NamedTuple

from game.sim.edit.splitting import split_clusters
from game.sim.tick.ledger import Ledger
from game.sim.tick.live import Tables

CYCLE = 16


class ChoreContext(NamedTuple):
    """What a chore may work on."""

    tables: Tables
    ledger: Ledger
    now: int
    slowest: int
    may_split: bool
    """A copy that is under way goes by the clusters as they were."""


def _split(context: ChoreContext) -> None:
    if context.may_split:
        split_clusters(context.tables, context.now)


CHORES: dict[int, Callable[[ChoreContext], None]] = {
    3: lambda context: context.ledger.settle(context.slowest),
    11: _split,
}
"""By phase. None of them changes what the world does, so one may run late."""


def do_chores(context: ChoreContext, since: int) -> None:
    """Run, once each, the chores whose phase lies after `since` and up to now."""
    for phase, chore in CHORES.items():
        if (context.now - phase) // CYCLE > (since - phase) // CYCLE:
            chore(context)
