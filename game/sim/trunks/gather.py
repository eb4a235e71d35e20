"""Copies what a view shows of trunks, with their cargo on its way between two strides.

Strides begin with windows, so they come up to 16 ticks after their headway does. The picture runs
that much behind the simulation, which lets cargo move evenly and never needs a guess.
"""

import math

import numpy as np

from game.catalog.kind import BELTS_A_LANE, BLOCK, LANES
from game.catalog.tables import traits_of
from game.kernels import Ints, Record, Records, inlined, inner, kernel
from game.shapes.value import SHAPE, Shape
from game.sim.snapshot import (
    CARRIED,
    DOCKED,
    MOST_ARMS,
    NO_TRAFFIC,
    OPEN,
    SAMPLES,
    Detail,
    Passage,
    Traffic,
    View,
)
from game.sim.tick.lanes import shape_in
from game.sim.tick.live import WINDOW, Tables
from game.sim.tick.trunk_rows import ARM_CELLS, MEASURED_STRIDES, TrunkArrays
from game.sim.trunks import capture
from game.sim.trunks.arms import arms_of
from game.sim.trunks.networks import Networks
from game.sim.trunks.runs import cell_of, count_nearer, ring_size, slot_in
from game.world.area import Area
from game.world.blocks import levels_beside
from game.world.layout import NO_BUILDINGS, Layout
from game.world.world import World

_ARM_SPOTS = ARM_CELLS * BELTS_A_LANE
_PATIENCE = 6
"""A run is jammed once its cargo has waited at its end for so many strides, and none has left."""
_SUMMARY = np.dtype(
    [
        ("row", np.int32),  # one more than its row of loads, or 0 until it is summed up
        ("nearest", np.int32),  # the cells between which it has cargo, or lately had
        ("furthest", np.int32),
        ("jam", np.int32),  # how many cells stand still
    ]
)


class TrunkGatherer:
    def __init__(self, world: World, tables: Tables, networks: Networks) -> None:
        self._world, self._tables, self._networks = world, tables, networks
        self._caught_up: int | None = None
        self._numbers: Ints = np.empty(0, np.int32)
        self._about: object = None
        self._area, self._found = Area(0, 0, 0, 0), (NO_BUILDINGS, np.empty(0, np.uint8))
        self._traffic: tuple[int, Traffic] | None = None

    def find(self, view: View, revision: int) -> tuple[Layout, np.ndarray]:
        """The pieces and plates that a view may show, and their ends. The other methods go by
        these, so call it again after an edit."""
        levels, area = levels_beside(view.floors.start), view.still_area.grown(BLOCK)
        about = levels, revision, view.detail == Detail.FAR
        if about == self._about and view.detail == Detail.FAR:
            # A far view that moves gets room to spare, since each change of its many pieces makes
            # work for both threads.
            reach = max(area.width, area.height)
            if self._area.holds(area) and area.grown(reach).holds(self._area):
                return self._found
            area = area.grown(reach // 5)
        self._numbers = numbers = self._world.blocks_in(area, levels)
        self._about, self._area, self._caught_up = about, area, None
        self._traffic, ends = None, np.zeros(len(numbers), np.uint8)
        if len(numbers):
            _read_ends(self._tables.arms.rows, self._world.buildings.rows, numbers, ends)
        self._found = self._world.layout_of(numbers), ends
        return self._found

    def traffic(self) -> Traffic:
        tables, numbers = self._tables, self._numbers
        if not len(numbers):
            return NO_TRAFFIC
        if not self._traffic or self._traffic[0] != tables.strode:
            each = len(numbers), MOST_ARMS
            loads = np.zeros((min(tables.runs.used, math.prod(each)), SAMPLES), SHAPE)
            traffic = Traffic(np.zeros(each, np.int8), np.zeros(each, np.int32), loads)
            summaries, buildings = np.zeros(tables.runs.used, _SUMMARY), self._world.buildings.rows
            count = _read_traffic(tables.trunks, buildings, numbers, summaries, traffic)
            self._traffic = tables.strode, traffic._replace(loads=loads[: max(count, 1)])
        return self._traffic[1]

    def carried(self, view: View, tick: int, time: float) -> Records:
        if view.detail == Detail.FAR or not len(self._numbers):
            return np.empty(0, CARRIED)
        if self._caught_up != self._tables.strode:
            arms, _ = capture.arms_of(self._world.buildings.rows, self._numbers)
            self._networks.catch_up(self._tables.arms.rows["run"][arms])
            self._caught_up = self._tables.strode
        buildings, (left, top, right, bottom) = self._world.buildings.rows, view.area.grown(1)
        xs, ys = (buildings[axis][self._numbers] // BLOCK * BLOCK for axis in "xy")
        seen = np.flatnonzero(
            (left - BLOCK < xs) & (xs < right) & (top - BLOCK < ys) & (ys < bottom)
        )
        carried = np.empty(len(seen) * MOST_ARMS * LANES * (_ARM_SPOTS + 1), CARRIED)
        phase = _phase(self._tables.headway, tick, time)
        trunks = self._tables.trunks
        return carried[: _read_carried(trunks, buildings, self._numbers, seen, phase, carried)]


def _phase(headway: int, tick: int, time: float) -> float:
    """How much of the latest stride the picture has taken. Below 0, it is in the one before."""
    began = tick // WINDOW * WINDOW // headway * headway
    return (time - began - (WINDOW - math.gcd(WINDOW, headway))) / headway


@kernel
def _read_ends(arms: Records, buildings: Records, numbers: Ints, ends: np.ndarray) -> None:
    for piece in range(len(numbers)):
        for own in arms_of(buildings[numbers[piece]]):
            arm = arms[own]
            if not (arm.previous if arm.index < arm.inlets else arm.next):
                ends[piece] |= (DOCKED if arm.docks else OPEN) << arm.index


@kernel
def _read_traffic(
    trunks: TrunkArrays, buildings: Records, numbers: Ints, summaries: Records, traffic: Traffic
) -> int:
    count = 0
    for piece in range(len(numbers)):
        for own in arms_of(buildings[numbers[piece]]):
            arm = trunks.arms[own]
            summary, passage = summaries[arm.run], Passage.EMPTY.value
            if not summary.row:
                _sum_up(trunks, trunks.runs[arm.run], summary, traffic.loads[count])
                summary.row = count = count + 1
            if arm.offset < summary.jam:
                is_end = arm.offset == 0 and arm.index >= arm.inlets
                passage = Passage.DEAD_END.value if is_end else Passage.JAMMED.value
            elif summary.nearest - ARM_CELLS < arm.offset <= summary.furthest:
                passage = Passage.MOVING.value
            traffic.passages[piece, arm.index] = passage
            traffic.runs[piece, arm.index] = summary.row - 1
    return count


@inner
def _sum_up(trunks: TrunkArrays, run: Record, summary: Record, loads: Records) -> None:
    """A trickle keeps a run lit, so that it does not flicker."""
    entered = gone = lately = found = longest = 0
    for age in range(MEASURED_STRIDES):
        at = (run.clock - 1 - age) % MEASURED_STRIDES
        entered, gone = entered + run.entries[at], gone + run.exits[at]
        lately += run.exits[at] * (age < _PATIENCE)
    nearest, furthest = 0 if gone else run.length + ARM_CELLS, run.length if entered else -1
    for lane in range(LANES):
        count, foremost = run.count[lane], slot_in(trunks, run, lane, 0)
        if count:
            nearest = min(nearest, cell_of(trunks, run, lane, 0))
            furthest = max(furthest, cell_of(trunks, run, lane, count - 1))
            longest = max(longest, count * (foremost.stamp + _PATIENCE <= run.clock))
            found = _sample(loads, found, shape_in(foremost))
        newest = _slot(trunks, run, lane, count - 1)
        if count or (newest.stamp and newest.stamp + MEASURED_STRIDES >= run.clock):
            found = _sample(loads, found, shape_in(newest))
    summary.nearest, summary.furthest = nearest, furthest if found else -1
    summary.jam = 0 if lately else -(-longest // BELTS_A_LANE)


@inner
def _sample(loads: Records, found: int, load: Shape) -> int:
    for each in loads[:found]:
        if each.low == load[0] and each.high == load[1]:
            return found
    for at in range(found, min(found + 1, SAMPLES) if found else SAMPLES):
        loads[at].low, loads[at].high = load
    return min(found + 1, SAMPLES)


@kernel
def _read_carried(
    trunks: TrunkArrays,
    buildings: Records,
    numbers: Ints,
    seen: Ints,
    phase: float,
    carried: Records,
) -> int:
    count = 0
    for piece in seen:
        building, first = buildings[numbers[piece]], count
        for own in range(building.arm, building.arm + traits_of(building.kind).arms):
            for lane in range(LANES):
                count = _read_lane(trunks, trunks.arms[own], lane, phase, carried, count)
        for row in range(first, count):
            carried[row].piece = piece
    return count


@inlined
def _read_lane(
    trunks: TrunkArrays, arm: Record, lane: int, phase: float, carried: Records, count: int
) -> int:
    """A shape's spot counts from the run's end. It is as near as its due stride allows, or as the
    queue ahead of it does. Those that have just left go on, and have indices below 0."""
    run, start, rank = trunks.runs[arm.run], arm.offset * BELTS_A_LANE, 0
    left, before = int(run.left[lane]), int(run.left_before[lane]) if phase < 0 else 0
    first = count_nearer(trunks, run, lane, arm.offset - 2) if arm.offset > 2 else -left - before
    queued = left * (1 - phase) if phase >= 0 else left - before * phase
    stop = count + _ARM_SPOTS + 1
    for index in range(max(first - BELTS_A_LANE, -left - before), run.count[lane]):
        # The slots of those that left a stride earlier may hold other shapes by now.
        slot = _slot(trunks, run, lane, max(index, -left))
        shares = index > -left and _slot(trunks, run, lane, index - 1).stamp == slot.stamp
        rank = rank + 1 if shares else 0
        if index < -left:
            spot = index + left + before - (phase + 1) * BELTS_A_LANE
        elif index < 0 and phase >= 0:
            spot = index + left - phase * BELTS_A_LANE
        else:
            spot = max((slot.stamp - run.clock + 1 - phase) * BELTS_A_LANE + rank, index + queued)
        along = 1 - (spot + 0.5 - start) / _ARM_SPOTS
        if along <= 0 or count == stop:
            break
        if along <= 1 and index >= first:
            held = carried[count]
            held.low, held.high = shape_in(slot)
            held.along, held.arm, held.lane = along, arm.index, lane
            count += 1
    return count


@inlined
def _slot(trunks: TrunkArrays, run: Record, lane: int, index: int) -> Record:
    return slot_in(trunks, run, lane, index if index >= 0 else index + ring_size(run.length))
