"""What stations and trains hold, and how it passes between belts, stations and trains.

A hold is a short list of loads. A shape takes the room of 10 L, so both are counted as paint is.
"""

from collections import Counter

import numpy as np

from game.catalog.kind import BELTS_A_LANE, Track
from game.catalog.rails import STATION_WAGONS, WAGON_LITRES, WAGON_SHAPES
from game.catalog.tables import traits_of
from game.kernels import Record, Records, inlined, inner, kernel
from game.shapes.value import Shape
from game.sim.tick.lanes import pop, push, room, shape_in, slot_of, wake
from game.sim.tick.ledger import HANDOVERS, Tally
from game.sim.tick.live import LITRE, LOADS, NEVER, LiveArrays
from game.sim.tick.work import UNLOADED, note_one

WAGON = WAGON_LITRES * LITRE
ONE_SHAPE = WAGON // WAGON_SHAPES
STATION = STATION_WAGONS * WAGON


@inlined
def visit_station(live: LiveArrays, tally: Tally, node: Record, start: int, end: int) -> int:
    """Its belts share one hold, so they are served in order of time, and then of connector."""
    hold, refused = live.holds[node.hold], 0
    while node.inlets or hold.count:
        chosen, tick = 0, NEVER
        for port in range(node.ports):
            lane = live.lanes[node.lanes[port]]
            ready = max(start, lane.ready if node.inlets else room(lane))
            if ready < tick and not refused >> port & 1:
                chosen, tick = port, ready
        if tick >= end:
            return tick
        lane = live.lanes[node.lanes[chosen]]
        if not node.inlets:
            # Loads take turns, so that none waits behind one that every train tops up.
            shape, left = load_in(hold, 0), unstow(hold, 0, hold.amount[0]) - ONE_SHAPE
            stow(hold, shape, left, STATION)
            push(live, lane, shape, tick)
            note_one(tally.work, UNLOADED, shape, tick, 1)
        elif stow(hold, shape_in(slot_of(live, lane, 0)), ONE_SHAPE, STATION):
            pop(live, lane, tick)
        else:
            refused |= 1 << chosen
            continue
        tally.counts[HANDOVERS] += 1
        node.free_at = tick + live.headway
        node.firings += 1
    return NEVER


@kernel
def exchange(live: LiveArrays, buildings: Records, calls: Records, now: int) -> None:
    """Move up to a wagonful for each train at a station, and say whether it is `done`.

    It is when it has nothing more for the station, or can take nothing that the station has.
    """
    for call in calls:
        station, train = buildings[call.station], live.holds[call.hold]
        traits, capacity = traits_of(station.kind), call.wagons * call.size * WAGON
        loading, wet, is_tank = traits.track == Track.LOADING, traits.is_wet > 0, traits.joints > 0
        segment = live.segments[live.joints[station.joint].segment]
        stock = live.holds[live.nodes[station.node].hold]
        # A station for a trunk moves a wagonful for each of a lane's belts.
        most = call.size * WAGON * (BELTS_A_LANE if traits.arms else 1)
        if loading and is_tank:
            offered = min(segment.amount, most)
            taken = stow(train, (0, segment.colour & 0xF), offered, capacity)
            segment.amount -= taken
            call.done = taken < offered or train.total >= capacity
        elif loading:
            moved = _transfer(stock, train, wet, most, capacity)
            call.done = (moved < most and stock.count > 0) or train.total + ONE_SHAPE > capacity
        else:
            if is_tank:
                _pour(train, segment, most)
            else:
                _transfer(train, stock, wet, most, traits.wagons * WAGON)
            call.done = True
            for index in range(train.count):
                call.done &= (train.low[index] == 0) != wet
        wake(live, station.node, now)


@inlined
def load_in(hold: Record, index: int) -> Shape:
    """A shape, or 0 and a colour."""
    return hold.low[index], hold.high[index] & 0xFFFFFFFF


@inner
def _transfer(source: Record, target: Record, wet: bool, most: int, capacity: int) -> int:
    moved = index = 0
    while index < source.count:
        offered = min(source.amount[index], most - moved) * ((source.low[index] == 0) == wet)
        taken = stow(target, load_in(source, index), offered, capacity)
        stays = taken < source.amount[index]
        moved, index = moved + unstow(source, index, taken), index + stays
    return moved


@inner
def _pour(train: Record, segment: Record, most: int) -> None:
    for index in range(train.count):
        if not train.low[index] and (not segment.amount or segment.colour == train.high[index]):
            segment.colour, space = train.high[index], segment.volume - segment.amount
            segment.amount += unstow(train, index, min(train.amount[index], most, space))
            return


@inner
def stow(hold: Record, load: Shape, amount: int, capacity: int) -> int:
    """Returns how much of it there was room for."""
    index, amount = 0, min(amount, capacity - hold.total)
    amount -= amount % ONE_SHAPE if load[0] else 0
    while index < hold.count and load_in(hold, index) != load:
        index += 1
    if amount <= 0 or index == LOADS:
        return 0
    if index == hold.count:
        hold.low[index], hold.high[index] = load
        hold.amount[index], hold.count = 0, index + 1
    hold.amount[index] += amount
    hold.total += amount
    return amount


@inner
def unstow(hold: Record, index: int, amount: int) -> int:
    hold.amount[index] -= amount
    hold.total -= amount
    if not hold.amount[index]:
        hold.count -= 1
        for at in range(index, hold.count):
            hold.low[at], hold.high[at] = hold.low[at + 1], hold.high[at + 1]
            hold.amount[at] = hold.amount[at + 1]
    return amount


def contents_of(holds: Records) -> tuple[int, Counter[int]]:
    """How many shapes some holds have together, and how much paint of each colour."""
    used = np.arange(LOADS) < holds["count"][:, None]
    wet, paint = used & (holds["low"] == 0), Counter[int]()
    for colour, amount in zip(holds["high"][wet], holds["amount"][wet], strict=True):
        paint[int(colour)] += int(amount)
    return int(holds["amount"][used & ~wet].sum(dtype=np.int64)) // ONE_SHAPE, paint
