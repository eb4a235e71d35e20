"""Works out what a view sounds like, from a sample of its snapshot that has a fixed size."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.catalog.kind import MINE, Family
from game.catalog.kinds import by_kind
from game.render.view.camera import Camera
from game.sim.snapshot import TRAIN, Detail, Journey, Passage, Snapshot, Stall
from game.ui.sound.textures import Source
from game.ui.sound.waves import Wave, panned

_SAMPLE = 192
_SPREAD = np.sort(np.arange(_SAMPLE) * 0.6180339887 % 1)
"""A sample is taken at these shares of a list. Even steps could fall in with a factory's own."""
_FAMILIES = {
    Family.MINING: Source.MINING,
    Family.TURNING: Source.TURNING,
    Family.CUTTING: Source.CUTTING,
    Family.STACKING: Source.STACKING,
    Family.PAINT: Source.PAINTING,
}
_SOURCE = by_kind(lambda kind: _FAMILIES.get(kind.family, Source.BELTS))
_CROWD = np.array(
    [{Source.BELTS: 60, Source.PIPES: 20, Source.DISTANCE: 300}.get(s, 5) for s in Source]
)
"""So many of a source make half of the power that any number of them can."""
_CROWD[Source.TRAINS] = 1
_FULL_ZOOM = np.array([16 if source >= Source.TRUNKS else 64 for source in Source])
"""A source is at its loudest when a tile is so many pixels wide."""
_THROUGH_ROCK = 0.25
_EARSHOT = 1.5
"""Nothing is heard beyond so many half windows from the middle."""
_WIDTH = 0.85
_CORNER = 1 - 0.5**0.5
_DEPOT = ["depot_x", "depot_y", "floor"]
_BRISK = 0.4
"""At so many tiles a tick, a train's loop runs at its own pace."""


class Heard(NamedTuple):
    levels: Wave
    """[source, side]"""
    pace: float = 1
    arrival: Wave | None = None
    """The nearest train that has just pulled in is so loud on each side."""


class Listener:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._trains, self._time, self._pace = np.empty(0, TRAIN), 0.0, 1.0

    def hear(self, snapshot: Snapshot, is_delivering: bool) -> Heard:
        """From afar a snapshot does not tell what works, so `is_delivering` stands in for that."""
        power = np.zeros((len(Source), 2))
        self._add_tiles(power, snapshot)
        self._add_trunks(power, snapshot)
        if is_delivering:
            self._add_distance(power, snapshot)
        arrival = self._add_trains(power, snapshot)
        nearness = np.minimum(self._camera.zoom / _FULL_ZOOM, 1) ** 0.35
        # What single machines lose with distance goes into one murmur.
        power[Source.DISTANCE] += power[: Source.TRUNKS].sum(0) * (1 - nearness[Source.BELTS])
        nearness[Source.DISTANCE] = max(nearness[Source.DISTANCE], 0.5)
        is_beyond = (np.arange(len(Source)) == Source.MINE) != (self._camera.floor == MINE)
        gains = nearness * np.where(is_beyond, _THROUGH_ROCK, 1)
        levels = gains[:, None] * np.sqrt(power / (power.sum(1) + _CROWD)[:, None])
        return Heard(levels, self._pace, arrival * gains[Source.TRAINS] if arrival.any() else None)

    def _add_tiles(self, power: Wave, snapshot: Snapshot) -> None:
        left, top = snapshot.view.area[:2]
        machines, each = _sampled(snapshot.machines)
        machines = machines[machines["stall"] == Stall.NONE]
        sides = self._power(machines["x"], machines["y"], left + 0.5, top + 0.5)
        np.add.at(power, _SOURCE[machines["kind"]], each * sides)
        items, each = _sampled(snapshot.items)
        items = items[_is_between_rests(items["x"]) | _is_between_rests(items["y"])]
        power[Source.BELTS] += each * self._power(items["x"], items["y"], left, top).sum(0)
        paint, each = _sampled(snapshot.paint)
        paint = paint[paint["flow"] > 0]
        power[Source.PIPES] += each * self._power(
            paint["x"], paint["y"], left + 0.5, top + 0.5
        ).sum(0)

    def _add_trunks(self, power: Wave, snapshot: Snapshot) -> None:
        (blocks, each), (passages, _) = map(
            _sampled, (snapshot.still.blocks.rows, snapshot.traffic.passages)
        )
        if len(passages):
            blocks = blocks[(passages == Passage.MOVING).any(1)]
            sources = np.where(blocks["floor"] == MINE, Source.MINE, Source.TRUNKS)
            np.add.at(power, sources, each * self._power(blocks["x"], blocks["y"]))

    def _add_distance(self, power: Wave, snapshot: Snapshot) -> None:
        if snapshot.presence and snapshot.view.detail == Detail.FAR:
            cells, area, step, _ = snapshot.presence
            stride = max(cells.shape) // 48 + 1
            rows, columns = np.nonzero(cells["figure"][::stride, ::stride])
            side = stride * step
            sides = self._power(columns * side, rows * side, *area[:2])
            power[Source.DISTANCE] += side**2 * sides.sum(0)

    def _add_trains(self, power: Wave, snapshot: Snapshot) -> Wave:
        """Give how loud an arrival is on each side."""
        before, trains, ticks = self._trains, snapshot.trains, snapshot.time - self._time
        self._trains, self._time = trains.copy(), snapshot.time
        sides, is_moving = (
            self._power(trains["x"], trains["y"]),
            trains["status"] == Journey.TRAVELLING,
        )
        if ticks <= 0 or not np.array_equal(before[_DEPOT], trains[_DEPOT]) or not len(trains):
            power[Source.TRAINS] = sides[is_moving].sum(0)
            return np.zeros(2)
        speeds = np.hypot(trains["x"] - before["x"], trains["y"] - before["y"]) / ticks / _BRISK
        rolling = sides * (is_moving * np.minimum(speeds, 1))[:, None]
        power[Source.TRAINS] = rolling.sum(0)
        if rolling.any():
            self._pace = 0.6 + 0.4 * min(float(speeds[rolling.sum(1).argmax()]), 1.5)
        has_arrived = (before["status"] == Journey.TRAVELLING) & (
            trains["status"] == Journey.AT_STATION
        )
        arrivals = sides * has_arrived[:, None]
        return np.asarray(np.sqrt(arrivals[arrivals.sum(1).argmax()]))

    def _power(self, x: NDArray[Any], y: NDArray[Any], left: float = 0, top: float = 0) -> Wave:
        """Give [thing, side] for things at these places, which are counted from a corner."""
        camera = self._camera
        across = (x + (left - camera.x)) * (2 * camera.zoom / camera.size[0])
        down = (y + (top - camera.y)) * (2 * camera.zoom / camera.size[1])
        strength = np.maximum(1 - (across**2 + down**2) / _EARSHOT**2, 0)
        return np.asarray((strength * panned(_WIDTH * np.clip(across, -1, 1)) ** 2).T)


def _sampled(rows: NDArray[Any]) -> tuple[NDArray[Any], float]:
    """Give a few of the rows, and how many each stands for."""
    if len(rows) <= _SAMPLE:
        return rows, 1
    return rows[(_SPREAD * len(rows)).astype(np.intp)], len(rows) / _SAMPLE


def _is_between_rests(at: Wave) -> NDArray[np.bool_]:
    """A shape that waits stands on a multiple of half a tile, or halfway round a corner."""
    off = np.abs(2 * at - np.rint(2 * at))
    return np.asarray((off > 0.004) & (np.abs(off - _CORNER) > 0.004))
