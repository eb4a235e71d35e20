"""Keeps the camera on a train."""

import math

import numpy as np
from numpy.typing import NDArray

from game.catalog.kind import Tile
from game.kernels import Record
from game.sim.snapshot import Snapshot
from game.sim.tick.live import TICKS_A_SECOND
from game.ui.factory.playthrough import Playthrough
from game.ui.framework.feature import Feature, Frame

_BOARDING_HALF_LIFE = 0.08
_LAG_SECONDS = 0.12
"""The camera trails by so much game time, which rounds off the corners."""
_MOST_LAG = 0.1
"""The camera trails by at most this share of the window's shorter side."""


class Ride(Feature):
    """Points are complex numbers, in tiles."""

    def __init__(self, game: Playthrough) -> None:
        self._game = game
        self._depot: Tile | None = None
        self._train = self._lag = self._aside = 0j
        self._time = 0.0

    @property
    def depot(self) -> Tile | None:
        """Give the depot of the train that is being ridden."""
        return self._depot if self._game.camera.is_riding else None

    def board(self, depot: Tile, least_zoom: float) -> None:
        camera, snapshot = self._game.camera, self._game.snapshot
        if not snapshot or (train := train_at(snapshot, depot)) is None:
            return
        self._depot, self._time, self._lag = depot, snapshot.time, 0j
        self._train = complex(train["x"], train["y"])
        aside = complex(camera.x, camera.y) - self._train
        self._aside = aside if abs(aside) * camera.zoom < max(camera.size) else 0j
        camera.floor = depot[2]
        camera.ride_to(camera.x, camera.y)
        camera.zoom_by(max(least_zoom / camera.goal_zoom, 1))

    def get_off(self) -> None:
        self._game.camera.is_riding = False

    def follow(self, frame: Frame) -> None:
        """Aim at where the snapshot has the train, and see that the snapshot fills the view.

        It is gathered for where the camera was, which a fast game leaves behind. Then another is
        waited for, and at worst one with time stopped, in which the train cannot get away.
        """
        game, speed, snapshot = self._game, self._game.runner.speed, frame.snapshot
        self._aside *= 0.5 ** (frame.seconds / _BOARDING_HALF_LIFE)
        for next_speed in (speed, 0.0):
            if not self._aim(snapshot) or snapshot.view.area.holds(game.camera.area()):
                break
            game.runner.speed = next_speed
            snapshot = game.exchange(wait=True)
        game.runner.speed = speed
        self._aim(snapshot)
        frame.snapshot = snapshot

    def _aim(self, snapshot: Snapshot) -> bool:
        """Returns whether the ride goes on."""
        camera = self._game.camera
        if not self.depot or (train := train_at(snapshot, self.depot)) is None:
            self.get_off()
            return False
        place, passed = complex(train["x"], train["y"]), snapshot.time - self._time
        if passed > 0:
            # The lag is exact for a steady speed, so that uneven frames do not shake the train.
            most = _MOST_LAG * min(camera.size) / camera.zoom
            ticks = (
                min(_LAG_SECONDS, most / self._game.standing.upgrades.train_speed) * TICKS_A_SECOND
            )
            steady = (place - self._train) / passed * ticks
            lag = steady + (self._lag - steady) * math.exp(-passed / ticks)
            self._lag = lag if abs(lag) < 2 * most else 0j  # a leap: the train is back at its depot
        self._train, self._time = place, snapshot.time
        # The ground and the cars are each drawn on whole pixels. They must round alike.
        car, zoom = _nearest_car(snapshot, place), camera.zoom
        rest = place - self._lag + self._aside - car
        centre = (_whole(car * zoom) + _whole(rest * zoom + 0.25 + 0.25j)) / zoom
        camera.ride_to(centre.real, centre.imag)
        return True


def train_at(snapshot: Snapshot, depot: Tile) -> Record | None:
    trains, (x, y, floor) = snapshot.trains, depot
    is_it = (trains["depot_x"] == x) & (trains["depot_y"] == y) & (trains["floor"] == floor)
    return next(iter(trains[is_it]), None)


def car_places(snapshot: Snapshot) -> NDArray[np.complex128]:
    cars, area = snapshot.cars, snapshot.view.area
    return np.asarray(cars["x"] + 1j * cars["y"], np.complex128) + complex(area.left, area.top)


def _nearest_car(snapshot: Snapshot, place: complex) -> complex:
    cars = car_places(snapshot)
    return complex(cars[np.abs(cars - place).argmin()]) if len(cars) else place


def _whole(point: complex) -> complex:
    return complex(math.floor(point.real + 0.5), math.floor(point.imag + 0.5))
