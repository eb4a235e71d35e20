"""Groups runs into networks, gives each its strides, and lets those rest that repeat.

A network rests only while every cluster at its docks does. Each side then does what the other has
seen it do, so neither needs to be checked.
"""

import math
from collections.abc import Callable

import numpy as np

from game.catalog.kind import BELTS_A_LANE, LANES
from game.kernels import Ints, Record, Records, inner, kernel
from game.sim.tick import scheduler as scheduling
from game.sim.tick.fingerprints import fail, stirred
from game.sim.tick.ledger import Ledger, Tally, new_tally
from game.sim.tick.live import WINDOW, LiveArrays, Tables
from game.sim.tick.output import RestingOutput
from game.sim.tick.passes import REHEARSE
from game.sim.tick.trunk_rows import LONGEST_PERIOD, TrunkArrays
from game.sim.trunks import strides
from game.sim.trunks.runs import cell_of, slot_in
from game.world.rig import Rig
from game.world.table import append, contents, give_back, new_list, take
from game.world.world import World, rig_fields

_MOST_TO_WAKE = 10_000
"""A network rests only if its runs times the strides of its period are at most this."""
_IN_A_STRIDE = 2 * LANES * BELTS_A_LANE
"""The most entries that the two ends of a run can add to a tally."""


class Networks:
    def __init__(self, world: World, tables: Tables, ledger: Ledger) -> None:
        self.output = RestingOutput(ledger)
        """A stride counts in the tick before it, so this is credited up to `Tables.strode`."""
        self._world, self._tables, self._ledger = world, tables, ledger
        self._feeds = rig_fields(world.rig or Rig())[: 4 if world.rig else 0]
        self._tallies: list[Tally] = []
        self._is_grouped = True

    def land(
        self,
        scheduler: scheduling.Scheduler,
        now: int,
        disturb: Callable[[Ints], None],
        may_rest: bool,
    ) -> None:
        """Take the stride of a window, if it has one. No worker is running."""
        tables = self._tables
        if now % tables.headway >= WINDOW or tables.runs.used == 1:
            tables.strode = now
            return
        self._group()
        awake = self._awake()
        if may_rest and len(awake):
            astray = new_list(tables.docks.used)
            strides.list_astray(tables.live, tables.trunks, awake, now, astray)
            if astray[0]:
                disturb(np.unique(contents(astray)))
                awake = self._awake()
        runs = int(tables.networks.rows["size"][awake].sum())
        is_worth_sharing = runs * LANES >= scheduling.WORTH_SHARING
        self._advance(awake, now, scheduler if is_worth_sharing else None)
        tables.strode = now
        if may_rest and len(awake):
            proven = new_list(len(awake))
            _examine(tables.live, tables.trunks, awake, math.lcm(tables.headway, WINDOW), proven)
            self._rehearse(contents(proven), 1)

    def catch_up(self, runs: Ints | None = None) -> None:
        """Bring the networks of some runs, or of all, to the present. They go on resting."""
        listed = self._networks_of(runs)
        self._advance(listed[self._tables.networks.rows["period"][listed] > 0], self._tables.strode)

    def disturb(self, runs: Ints | None = None) -> None:
        """End the rest or the trial of some runs' networks, or of all."""
        rows, listed = self._tables.networks.rows, self._networks_of(runs)
        resting = listed[rows["period"][listed] > 0]
        self._rehearse(resting, -1)
        self._advance(resting, self._tables.strode)
        rows["period"][listed] = rows["trial"][listed] = rows["failures"][listed] = 0

    def dissolve(self, runs: Ints) -> None:
        """Bring some runs to the present for an edit, after which they are grouped anew."""
        tables, self._is_grouped = self._tables, False
        self.disturb(runs)
        _dissolve(tables.trunks, tables.networks.free_list, self._networks_of(runs))

    def _networks_of(self, runs: Ints | None) -> Ints:
        networks = self._tables.networks
        if runs is None:
            return np.flatnonzero(networks.rows["first_run"][: networks.used]).astype(np.int32)
        listed = np.unique(self._tables.runs.rows["network"][runs])
        return listed[listed > 0]

    def _group(self) -> None:
        if not self._is_grouped:
            tables, self._is_grouped = self._tables, True
            tables.networks.reserve(tables.runs.used)
            docks = tables.docks.rows[: tables.docks.used]
            _group(tables.trunks, tables.networks.free_list, tables.runs.used, docks)

    def _awake(self) -> Ints:
        rows = self._tables.networks.rows[: self._tables.networks.used]
        return np.flatnonzero((rows["first_run"] > 0) & (rows["period"] == 0)).astype(np.int32)

    def _advance(
        self, listed: Ints, to: int, scheduler: scheduling.Scheduler | None = None
    ) -> None:
        if not len(listed):
            return
        tables, count = self._tables, min(scheduler.threads if scheduler else 1, len(listed))
        most = tables.runs.used * _IN_A_STRIDE
        tallies = [tally for tally in self._tallies if len(tally.entries) >= most]
        tallies += [new_tally(2 * most, 1, 2 * most) for _ in range(count - len(tallies))]
        self._tallies, queue = tallies, strides.Queue(listed, np.zeros(1, np.int64))
        live, trunks, around = tables.live, tables.trunks, self._around

        def work(own: int) -> None:
            strides.advance(live, trunks, tallies[own], around, queue, to)

        if scheduler:
            scheduler.share(work, count)
        else:
            work(0)
        for tally in tallies[:count]:
            self._ledger.collect(tally)
            self._ledger.collect_work(tally.work)

    def _rehearse(self, listed: Ints, sign: int) -> None:
        """Run each for one period, and add what it gives to the output, or with -1 take it out."""
        tables, rows = self._tables, self._tables.networks.rows
        for index, (period, size) in enumerate(rows[["period", "size"]][listed].tolist()):
            room = size * period // tables.headway * _IN_A_STRIDE
            tally = new_tally(room, 1, room, by_tick=True)
            own = strides.Queue(listed[index : index + 1], np.zeros(1, np.int64))
            strides.advance(tables.live, tables.trunks, tally, self._around, own, REHEARSE)
            self.output.change(period, tally, sign, tables.strode)

    @property
    def _around(self) -> strides.Surroundings:
        return strides.Surroundings(
            self._world.grid.chunks, self._world.buildings.rows, self._feeds
        )


@kernel
def _dissolve(trunks: TrunkArrays, free_list: Ints, listed: Ints) -> None:
    for number in listed:
        run = trunks.networks[number].first_run
        while run:
            trunks.runs[run].network, run = 0, trunks.runs[run].sibling
        give_back(trunks.networks, free_list, number, 1)


@kernel
def _group(trunks: TrunkArrays, free_list: Ints, used: int, docks: Records) -> None:
    """Give a network to each run that has none, and list every network's docks anew."""
    for start in range(1, used):
        if trunks.runs[start].length and not trunks.runs[start].network:
            number = take(trunks.networks, free_list, 1)
            network, last = trunks.networks[number], start
            network.first_run = own = start
            trunks.runs[start].network, trunks.runs[start].sibling = number, 0
            while own:
                for end in (trunks.runs[own].first, trunks.runs[own].last):
                    hub = end - trunks.arms[end].index
                    for arm in trunks.arms[hub : hub + trunks.arms[end].count]:
                        other = trunks.runs[arm.run]
                        if not other.network:
                            other.network, other.sibling = number, 0
                            trunks.runs[last].sibling, last = arm.run, arm.run
                network.size, own = network.size + 1, trunks.runs[own].sibling
    for network in trunks.networks[: free_list[0]]:
        network.first_dock = 0
    for number in range(len(docks) - 1, 0, -1):
        if docks[number].arm:
            network = trunks.networks[trunks.runs[trunks.arms[docks[number].arm].run].network]
            docks[number].sibling, network.first_dock = network.first_dock, number


@kernel
def _examine(live: LiveArrays, trunks: TrunkArrays, awake: Ints, rhythm: int, proven: Ints) -> None:
    """They have just taken a stride. `rhythm` is the ticks in which strides and windows repeat."""
    now, budget = live.strode, _MOST_TO_WAKE
    for number in awake:
        network = trunks.networks[number]
        ticks = now - network.trial
        cost = network.size * ticks // live.headway
        if not network.trial:
            network.cycle = _cycle_of(live, network, rhythm) if network.next_trial <= now else 0
            if network.cycle:
                network.trial, network.fingerprint = now, _fingerprint(trunks, network)
        elif ticks > LONGEST_PERIOD or cost > _MOST_TO_WAKE:
            fail(network, now)
        elif ticks % network.cycle == 0 and network.fingerprint == _fingerprint(trunks, network):
            network.trial = now
            if budget > 0:
                network.period, network.trial, budget = ticks, 0, budget - cost
                append(proven, number)


@inner
def _cycle_of(live: LiveArrays, network: Record, rhythm: int) -> int:
    """The ticks in which all its docks repeat, or 0 if any is awake or that is too long."""
    cycle, number = rhythm, network.first_dock
    while number:
        dock = live.docks[number]
        if not dock.cluster:
            return 0
        period = dock.strides * live.headway
        cycle, number = cycle * period // math.gcd(cycle, period), dock.sibling
        if cycle > LONGEST_PERIOD:
            return 0
    return cycle


@inner
def _fingerprint(trunks: TrunkArrays, network: Record) -> np.uint64:
    bits, number = np.uint64(1), network.first_run
    while number:
        run = trunks.runs[number]
        for lane in range(LANES):
            bits = stirred(bits, run.count[lane] << 8 | trunks.arms[run.last].turns[lane])
            for index in range(run.count[lane]):
                slot = slot_in(trunks, run, lane, index)
                cell = cell_of(trunks, run, lane, index)
                bits = stirred(stirred(bits, slot.low), cell << 32 | slot.high)
        number = run.sibling
    return bits
