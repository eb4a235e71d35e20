"""Moves a network of trunks one stride. Its cost follows junctions and docks."""

from typing import NamedTuple

from game.catalog.kind import BELTS_A_LANE, BLOCK, LANES, STEPS, Behaviour
from game.catalog.tables import traits_of
from game.kernels import Ints, Record, Records, fetch_and_add, inlined, inner, kernel
from game.sim.tick.docks import PACKET, is_stride, put_in, recalled, take_from
from game.sim.tick.holds import ONE_SHAPE, WAGON, load_in, stow, unstow
from game.sim.tick.lanes import shape_in, wake
from game.sim.tick.ledger import Tally, discard, record
from game.sim.tick.live import WINDOW, LiveArrays
from game.sim.tick.passes import REHEARSE
from game.sim.tick.trunk_rows import DOCK_SLOTS, REMEMBERED_STRIDES, TrunkArrays
from game.sim.tick.work import MINED, UNLOADED, note_one
from game.sim.trunks.runs import enter, leave, measure, ready_in, room_in, slot_in
from game.world.grid import GROUND_LEVEL, Chunks, number_at
from game.world.table import append


class Surroundings(NamedTuple):
    chunks: Chunks
    buildings: Records
    feeds: Records
    """The `FIELD` that the rig gives from each side. Without a rig there are none."""


class Queue(NamedTuple):
    networks: Ints
    cursor: Ints
    """Workers take their networks by adding to it."""


@kernel
def advance(
    live: LiveArrays, trunks: TrunkArrays, tally: Tally, around: Surroundings, queue: Queue, to: int
) -> None:
    """One that is awake takes the stride of a tick. One that rests is moved as a cluster is.

    Each run, dock and station has one network. Two workers may wake one node or block at once, but
    both write the same tick.
    """
    taken = fetch_and_add(queue.cursor, 1)
    while taken < len(queue.networks):
        network = trunks.networks[queue.networks[taken]]
        goal = network.time + network.period if to == REHEARSE else to
        if not network.period:
            network.time = to - WINDOW
        elif to != REHEARSE:
            network.time += (to - network.time) // network.period * network.period
        while network.time < goal:
            network.time += WINDOW
            if is_stride(network.time, live.headway):
                _take_stride(live, trunks, tally, around, network)
            if network.period and to != REHEARSE:
                discard(tally)
        taken = fetch_and_add(queue.cursor, 1)


@kernel
def list_astray(live: LiveArrays, trunks: TrunkArrays, awake: Ints, now: int, astray: Ints) -> None:
    """List the resting clusters that the coming stride would serve otherwise than their docks
    remember."""
    for number in awake:
        own = trunks.networks[number].first_dock
        while own:
            dock = live.docks[own]
            if dock.cluster and not _is_as_recalled(trunks, dock, now, live.headway):
                append(astray, dock.cluster)
            own = dock.sibling


@inlined
def _is_as_recalled(trunks: TrunkArrays, dock: Record, now: int, headway: int) -> bool:
    run, (offered, moved) = trunks.runs[trunks.arms[dock.arm].run], recalled(dock, now, headway)
    if dock.sends:
        return min(offered, room_in(trunks, run, dock.lane)) == moved
    for index in range(moved if moved <= run.count[dock.lane] else 0):
        if shape_in(slot_in(trunks, run, dock.lane, index)) != (dock.load_low, dock.load_high):
            return False
    return min(offered, ready_in(trunks, run, dock.lane)) == moved


@inlined
def _take_stride(
    live: LiveArrays, trunks: TrunkArrays, tally: Tally, around: Surroundings, network: Record
) -> None:
    number, now = network.first_run, network.time
    while number:
        measure(trunks, trunks.runs[number])
        number = trunks.runs[number].sibling
    number = network.first_dock
    while number:
        dock = live.docks[number]
        if dock.lane < 0:
            _serve_station(live, trunks, tally, dock, around.buildings[dock.building], now)
        elif dock.cluster:
            _serve_as_recalled(trunks, dock, recalled(dock, now, live.headway)[1])
        else:
            _serve_port(live, trunks, dock, now)
        number = dock.sibling
    number = network.first_run
    while number:
        _serve_ends(trunks, tally, trunks.runs[number], around, now)
        number = trunks.runs[number].sibling
    number = network.first_run
    while number:
        trunks.runs[number].clock += 1
        number = trunks.runs[number].sibling


@inlined
def _serve_as_recalled(trunks: TrunkArrays, dock: Record, count: int) -> None:
    run = trunks.runs[trunks.arms[dock.arm].run]
    for _ in range(count):
        if dock.sends:
            enter(trunks, run, dock.lane, (dock.load_low, dock.load_high))
        else:
            leave(trunks, run, dock.lane)


@inlined
def _serve_port(live: LiveArrays, trunks: TrunkArrays, dock: Record, now: int) -> None:
    run, lane, offered = trunks.runs[trunks.arms[dock.arm].run], dock.lane, 0
    at = dock.take if dock.sends else dock.put
    while offered < BELTS_A_LANE and dock.is_full[at] == dock.sends and dock.stamp[at] <= now:
        offered, at = offered + 1, at + 1 if at + 1 < DOCK_SLOTS else 0
    moved = min(offered, run.room[lane] if dock.sends else run.ready[lane])
    dock.history[now // live.headway % REMEMBERED_STRIDES] = offered << 3 | moved
    for _ in range(moved):
        if dock.sends:
            load = take_from(dock, now)
            enter(trunks, run, lane, load)
        else:
            load = leave(trunks, run, lane)
            put_in(dock, load, now)
        if load != (dock.load_low, dock.load_high):
            (dock.load_low, dock.load_high), dock.steady_since = load, now
    if moved:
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
def _serve_ends(
    trunks: TrunkArrays, tally: Tally, run: Record, around: Surroundings, now: int
) -> None:
    first, last, on_rig = trunks.arms[run.first], trunks.arms[run.last], len(around.feeds) > 0
    if on_rig and first.index < first.inlets and not first.yields and _is_open(around, first):
        feed = around.feeds[first.side]
        load = (0, feed.paint & 0xF) if first.is_wet else shape_in(feed)
        for lane in range(LANES if first.is_wet or feed.low else 0):
            while run.room[lane]:
                enter(trunks, run, lane, load)
    is_drained = on_rig and last.index >= last.inlets and _is_open(around, last)
    if last.inlets == last.count or is_drained:
        _deliver(trunks, tally, run, last.is_wet, now)
    elif last.index == 0 and last.inlets:
        for lane in range(LANES):
            _cross(trunks, run.last, lane)
        if last.yields:
            _drill(trunks, tally, run.last, now)


@inner
def _is_open(around: Surroundings, arm: Record) -> bool:
    """The rig serves an arm that faces no port, no module and no other piece."""
    piece, (dx, dy) = around.buildings[arm.building], STEPS[arm.side]
    x, y = piece.x // BLOCK + dx, piece.y // BLOCK + dy
    return not arm.docks and not number_at(around.chunks, x, y, GROUND_LEVEL + arm.level)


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
