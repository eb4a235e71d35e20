"""Works out where trains are at a moment, and the cars and stations that a view shows."""

import math

import numpy as np

from game.catalog.tables import traits_of
from game.kernels import Ints, Record, Records, inlined, inner, kernel
from game.sim.snapshot import CAR, TRAIN, Detail, Journey, View
from game.sim.tick.holds import WAGON, load_in
from game.sim.tick.live import LiveArrays
from game.sim.trains.railway import Railway
from game.sim.trains.routes import FINE, progress

_COLUMNS = "depot_x depot_y floor status wagons room hold corners length ticks since"
_JOURNEY = np.dtype([(name, np.int64) for name in _COLUMNS.split()])
_BOGIE = 0.35
"""A car points along the line between the track this far before its middle and this far behind."""


class TrainArrays:
    """The railway as arrays, made anew when it has changed."""

    def __init__(self, railway: Railway) -> None:
        self._railway, self._revision = railway, 0
        self._journeys: Records = np.empty(0, _JOURNEY)
        self._corners: Ints = np.empty((0, 3), np.int32)

    def read(self, holds: Records, view: View, time: float) -> tuple[Records, Records]:
        """Every train, and the cars in view."""
        if self._revision != self._railway.revision:
            self._renew()
        journeys, floors = self._journeys, view.floors
        trains = np.empty(len(journeys), TRAIN)
        cars = np.empty(int(journeys["wagons"].sum()) + 2 * len(journeys), CAR)
        if not len(journeys):
            return trains, cars
        above = floors.start if view.detail == Detail.FAR else floors.stop
        box = (*map(int, view.area), floors.start, above)
        return trains, cars[: _read(journeys, self._corners, holds, box, float(time), trains, cars)]

    def _renew(self) -> None:
        trains, self._revision = self._railway.trains.values(), self._railway.revision
        rows = [
            (
                *t.depot[:3],
                t.status,
                t.schedule.wagons,
                t.schedule.wagons * self._railway.wagon_size * WAGON,
                t.hold,
                len(t.route.corners),
                t.route.length,
                self._railway.ticks_of(t.route),
                t.since,
            )
            for t in trains
        ]
        self._journeys = np.array(rows, _JOURNEY)
        self._corners = np.concatenate([self._corners[:0], *(t.route.corners for t in trains)])


@kernel
def read_stations(
    live: LiveArrays, buildings: Records, numbers: Ints, left: int, top: int, stations: Records
) -> None:
    for row in range(len(numbers)):
        building, seen = buildings[numbers[row]], stations[row]
        seen.x, seen.y = building.x - left, building.y - top
        seen.floor, seen.rotation, seen.kind = building.floor, building.rotation, building.kind
        hold, largest = live.holds[live.nodes[building.node].hold], 0
        for index in range(hold.count):
            largest = index if hold.amount[index] > hold.amount[largest] else largest
        seen.low, seen.high = load_in(hold, largest)
        seen.fill = hold.total / (traits_of(building.kind).wagons * WAGON)


@kernel
def _read(
    journeys: Records,
    corners: Ints,
    holds: Records,
    box: tuple[int, ...],
    time: float,
    trains: Records,
    cars: Records,
) -> int:
    """`box` is left, top, right, bottom, lowest floor and one past the highest."""
    count = first = 0
    for row in range(len(journeys)):
        journey, train = journeys[row], trains[row]
        own, half = corners[first : first + journey.corners], (journey.wagons + 1) / 2
        first += journey.corners
        middle = _middle(journey, own, half, time)
        train.x, train.y = _point(own, middle)
        train.depot_x, train.depot_y = journey.depot_x, journey.depot_y
        train.floor, train.status = journey.floor, journey.status
        beside = max(box[0] - train.x, train.x - box[2], box[1] - train.y, train.y - box[3])
        if beside > half + 1 or not box[4] <= journey.floor < box[5]:
            continue
        for index in range(journey.wagons + 2):
            car, along = cars[count], middle + half - index
            x, y = _point(own, along)
            nose = -_BOGIE if index > journey.wagons else _BOGIE
            front, back = _point(own, along + nose), _point(own, along - nose)
            car.x, car.y, car.floor = x - box[0], y - box[1], journey.floor
            car.heading = math.atan2(front[1] - back[1], front[0] - back[0])
            car.engine = not 0 < index <= journey.wagons
            _load(car, holds[journey.hold], index, journey)
            count += 1
    return count


@inlined
def _middle(journey: Record, corners: Ints, half: float, time: float) -> float:
    """How far along it is. Near a dead end it stops short, so that its cars stay on the track."""
    start, end = corners[0, 2] + half, corners[-1, 2] - half
    if start > end:
        return float((start + end) / 2)
    start, end = min(max(0, start), end), max(min(journey.length, end), start)
    if journey.status != Journey.TRAVELLING or not journey.length:
        return float(end)
    tick = math.floor(time)
    before = progress(journey.length, journey.ticks, tick - journey.since)
    after = progress(journey.length, journey.ticks, tick + 1 - journey.since)
    share = (before + (after - before) * (time - tick)) / (journey.length * FINE)
    return float(start + (end - start) * share)


@inlined
def _load(car: Record, hold: Record, index: int, journey: Record) -> None:
    """Wagons fill evenly, and show the loads in proportion. An empty one shows its last."""
    which, share = 0, hold.total * (index - 0.5) / journey.wagons
    while which < hold.count - 1 and share > hold.amount[which]:
        which, share = which + 1, share - hold.amount[which]
    car.low, car.high = load_in(hold, which)
    car.fill = 0 if car.engine else min(hold.total / journey.room, 1)


@inner
def _point(corners: Ints, along: float) -> tuple[float, float]:
    """A corner is a quarter circle across its tile. Past the ends the way goes straight on."""
    low, high = 0, len(corners) - 1
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if corners[middle, 2] <= along else (low, middle)
    at = low if along - corners[low, 2] < corners[high, 2] - along else high
    past = along - corners[at, 2]
    before, after = (
        _direction(corners, max(at - 1, 0)),
        _direction(corners, min(at, len(corners) - 2)),
    )
    back, ahead = min(past, 0), max(past, 0)
    if abs(past) < 0.5 and before != after:
        angle = (past + 0.5) * math.pi / 2
        back, ahead = (math.sin(angle) - 1) / 2, (1 - math.cos(angle)) / 2
    x, y = corners[at, 0] + 0.5, corners[at, 1] + 0.5
    return x + before[0] * back + after[0] * ahead, y + before[1] * back + after[1] * ahead


@inlined
def _direction(corners: Ints, at: int) -> tuple[int, int]:
    tiles = corners[at + 1, 2] - corners[at, 2]
    return (corners[at + 1, 0] - corners[at, 0]) // tiles, (
        corners[at + 1, 1] - corners[at, 1]
    ) // tiles
