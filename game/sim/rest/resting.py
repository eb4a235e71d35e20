"""A cluster that has come back to an earlier state rests: it is not ticked.

One period is rehearsed when it begins to rest, and what that delivered is then counted for every
period to come. Looking at the cluster moves it to the present and leaves it resting. Changing it
*disturbs* it: one more rehearsal tells what to stop counting. When any of this happens depends on
the camera, but what the world does never depends on it.
"""

import math

import numpy as np

from game.kernels import Ints
from game.sim.rest import trials
from game.sim.tick.ledger import Ledger
from game.sim.tick.live import TICKS_A_SECOND, WINDOW, Tables
from game.sim.tick.output import RestingOutput
from game.sim.tick.scheduler import Scheduler
from game.sim.trunks.networks import Networks
from game.world.table import contents, in_batches, new_list


class Resting:
    def __init__(self, tables: Tables, ledger: Ledger, networks: Networks) -> None:
        self.output = RestingOutput(ledger)
        self._tables, self._networks, self._on_trial = tables, networks, 0

    @property
    def share(self) -> float:
        """Of all nodes, those that rest."""
        clusters = self._tables.clusters.rows[: self._tables.clusters.used]
        return int(clusters["size"][clusters["period"] > 0].sum()) / max(
            int(clusters["size"].sum()), 1
        )

    def try_some(self, scheduler: Scheduler, now: int) -> None:
        """At the start of a window, once all its delayed effects have landed."""
        tables, clusters = self._tables, self._tables.clusters
        every = math.lcm(TICKS_A_SECOND, tables.headway)
        exam, due = (
            trials.Examination(clusters.rows[: clusters.used], now, every),
            new_list(clusters.used),
        )
        self._on_trial = trials.list_due(exam, self._on_trial, due)
        if due[0]:
            scheduler.catch_up(contents(due), now)
            proven = new_list(int(due[0]))
            trials.examine(tables.live, tables.wiring, exam, contents(due), proven)
            if proven[0]:
                trials.count_firings(tables.live, contents(proven))
                self._rehearse(scheduler, contents(proven), 1, now)
                trials.count_firings(tables.live, contents(proven))

    def disturb(self, scheduler: Scheduler, listed: Ints, now: int) -> None:
        """Bring clusters to the present, to be changed."""
        tables, listed = self._tables, listed.astype(np.int32, copy=False)
        resting = listed[tables.clusters.rows["period"][listed] > 0]
        if len(resting):
            arms = new_list(tables.docks.used)
            trials.list_docked_arms(tables.live, resting, arms)
            self._networks.disturb(tables.arms.rows["run"][contents(arms)])
            self._rehearse(scheduler, resting, -1, now)
        scheduler.catch_up(listed, now)
        trials.rouse(tables.live, listed, now)

    def _rehearse(self, scheduler: Scheduler, listed: Ints, sign: int, now: int) -> None:
        rows = self._tables.clusters.rows
        periods = rows["period"][listed]
        for period in np.unique(periods).tolist():
            own = listed[periods == period]
            # A rehearsal keeps every tick's counts, so a large one is done in parts.
            work = rows["size"][own] * (period // WINDOW)
            for part in in_batches(own, work, trials.MOST_TO_WAKE):
                self.output.change(period, scheduler.rehearse(part, period), sign, now)
