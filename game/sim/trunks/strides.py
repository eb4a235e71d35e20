"""Moves every trunk one stride, once in each headway. Its cost follows junctions and docks."""

from typing import NamedTuple

from game.catalog.kind import BELTS_A_LANE, LANES, Behaviour
from game.catalog.tables import traits_of
from game.kernels import Record, Records, inlined, inner, kernel
from game.sim.tick.docks import PACKET, free_at, put_in, ready_at, take_from
from game.sim.tick.holds import ONE_SHAPE, WAGON, load_in, stow, unstow
from game.sim.tick.lanes import shape_in, wake
from game.sim.tick.ledger import Ledger, Tally, new_tally, record
from game.sim.tick.live import WINDOW, LiveArrays, Tables
from game.sim.tick.trunk_rows import MEASURED_STRIDES, TrunkArrays
from game.sim.tick.work import MINED, UNLOADED, note_one
from game.sim.trunks.runs import enter, leave, measure, slot_in
from game.world.rig import Rig
from game.world.world import World, rig_fields


class _Stride(NamedTuple):
    buildings: Records
    docks: Records
    runs: Records
    """These two hold only the rows that have ever been used."""
    feeds: Records
    """The `FIELD` that the rig gives from each side. Without a rig there are none."""
    now: int


class Strider:
    def __init__(self, world: World, tables: Tables, ledger: Ledger) -> None:
        self._world, self._tables, self._ledger = world, tables, ledger
        self._feeds = rig_fields(world.rig or Rig())[: 4 if world.rig else 0]
        self._tally = new_tally(1, 1, 1)

    def land(self, now: int) -> None:
        """Take a stride at the start of the first window of each headway. No worker is running."""
        tables = self._tables
        if now % tables.headway >= WINDOW or tables.runs.used == 1:
            return
        if len(self._tally.entries) < (most := tables.runs.used * LANES * BELTS_A_LANE):
            self._tally = new_tally(2 * most, 1, 4 * most)
        docks, runs = (table.rows[: table.used] for table in (tables.docks, tables.runs))
        stride = _Stride(self._world.buildings.rows, docks, runs, self._feeds, now)
        _take_stride(tables.live, tables.trunks, self._tally, stride)
        tables.strides += 1
        self._ledger.collect(self._tally)
        self._ledger.collect_work(self._tally.work)


@kernel
def _take_stride(live: LiveArrays, trunks: TrunkArrays, tally: Tally, stride: _Stride) -> None:
    for run in stride.runs:
        run.entries[trunks.stride % MEASURED_STRIDES] = 0
        run.exits[trunks.stride % MEASURED_STRIDES] = 0
        for lane in range(LANES if run.length else 0):
            measure(trunks, run, lane)
    for dock in stride.docks:
        if dock.arm and dock.lane >= 0:
            _serve_port(live, trunks, dock, stride.now)
        elif dock.arm:
            _serve_station(live, trunks, tally, dock, stride.buildings[dock.building], stride.now)
    for run in stride.runs:
        if run.length:
            _serve_ends(trunks, tally, run, stride)


@inlined
def _serve_port(live: LiveArrays, trunks: TrunkArrays, dock: Record, now: int) -> None:
    run, lane = trunks.runs[trunks.arms[dock.arm].run], dock.lane
    if dock.sends:
        while run.room[lane] and ready_at(dock) <= now:
            enter(trunks, run, lane, take_from(dock, now))
            wake(live, dock.node, now)
    else:
        while run.ready[lane] and free_at(dock) <= now:
            put_in(dock, leave(trunks, run, lane), now)
            wake(live, dock.node, now)


@inner
def _serve_station(
    live: LiveArrays, trunks: TrunkArrays, tally: Tally, dock: Record, station: Record, now: int
) -> None:
    """Lanes are served one shape at a time, and each stride begins with another lane."""
    run, hold = trunks.runs[trunks.arms[dock.arm].run], live.holds[live.nodes[station.node].hold]
    traits = traits_of(station.kind)
    amount, capacity = PACKET if traits.is_wet else ONE_SHAPE, traits.wagons * WAGON
    for turn in range(LANES * BELTS_A_LANE):
        lane = (now // live.headway + turn) % LANES
        if dock.sends and run.room[lane]:
            for index in range(hold.count):
                if hold.amount[index] >= amount:
                    # Loads take turns, so that none waits behind one that every train tops up.
                    load = load_in(hold, index)
                    stow(hold, load, unstow(hold, index, hold.amount[index]) - amount, capacity)
                    enter(trunks, run, lane, load)
                    note_one(tally.work, UNLOADED, load, now - 1, PACKET if traits.is_wet else 1)
                    break
        offers = not dock.sends and run.ready[lane] and hold.total + amount <= capacity
        if offers and stow(hold, shape_in(slot_in(trunks, run, lane, 0)), amount, capacity):
            leave(trunks, run, lane)


@inlined
def _serve_ends(trunks: TrunkArrays, tally: Tally, run: Record, stride: _Stride) -> None:
    first, last, on_rig = trunks.arms[run.first], trunks.arms[run.last], len(stride.feeds) > 0
    if on_rig and first.index < first.inlets and not first.docks and not first.yields:
        feed = stride.feeds[first.side]
        load = (0, feed.paint & 0xF) if first.is_wet else shape_in(feed)
        for lane in range(LANES if first.is_wet or feed.low else 0):
            while run.room[lane]:
                enter(trunks, run, lane, load)
    is_open = last.index >= last.inlets and not last.docks
    if last.inlets == last.count or (on_rig and is_open):
        _deliver(trunks, tally, run, last.is_wet, stride.now)
    elif last.index == 0 and last.inlets:
        for lane in range(LANES):
            _cross(trunks, run.last, lane)
        if last.yields:
            _drill(trunks, tally, run.last, stride.now)


@inlined
def _drill(trunks: TrunkArrays, tally: Tally, number: int, now: int) -> None:
    """It fills the room that is left by what passes through, so a row of drills fills a trunk."""
    drill, run, count = trunks.arms[number], trunks.runs[trunks.arms[number + 1].run], 0
    for lane in range(LANES):
        for _ in range(min(drill.yields, run.room[lane])):
            enter(trunks, run, lane, shape_in(drill))
            count += PACKET if drill.is_wet else 1
    if count:
        note_one(tally.work, MINED, shape_in(drill), now - 1, count)


@inlined
def _deliver(trunks: TrunkArrays, tally: Tally, run: Record, is_wet: int, now: int) -> None:
    """It counts in the tick before the present, since a save holds no count of its own tick."""
    for lane in range(LANES):
        while run.ready[lane]:
            load = leave(trunks, run, lane)
            if is_wet:
                record(tally, Behaviour.ENTRANCE.value, (load[1], 0), now - 1, PACKET)
            else:
                record(tally, Behaviour.DELIVERY.value, load, now - 1, 1)


@inlined
def _cross(trunks: TrunkArrays, first: int, lane: int) -> None:
    """Pass one lane through a junction. Its several inlets, or outlets, take turns."""
    hub = trunks.arms[first]
    merges, choices = hub.inlets > 1, hub.count - 1
    single = trunks.runs[trunks.arms[first + choices if merges else first].run]
    choice, refusals = int(hub.turns[lane]), 0
    while refusals < choices and (single.room[lane] if merges else single.ready[lane]):
        other = trunks.runs[trunks.arms[first + choice + (not merges)].run]
        choice, refusals = choice + 1 if choice + 1 < choices else 0, refusals + 1
        source, target = (other, single) if merges else (single, other)
        if source.ready[lane] and target.room[lane]:
            enter(trunks, target, lane, leave(trunks, source, lane))
            hub.turns[lane], refusals = choice, 0
