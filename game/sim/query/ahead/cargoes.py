"""Which stations' loads the timetables bring to which others."""

from collections.abc import Iterator

import numpy as np

from game.catalog.kind import Track
from game.catalog.schedule import Stop
from game.catalog.tables import TRAITS
from game.kernels import Ints
from game.sim.core import Core
from game.sim.query.ahead.streams import SEGMENT, SORTS, STATION, STOP

_Berth = tuple[str, int, bool, bool]
"""Stations that are alike to a train: their name, floor, whether they load, and whether paint."""


class Cargoes:
    """Timetables are read again only after the railway has been edited."""

    def __init__(self, simulation: Core) -> None:
        self._simulation, self._edits = simulation, -1
        self._stations = self._stops = self._trips = np.empty(0, np.int64)

    def links(self) -> Ints:
        """As `Plant.links`. A station for pipes has no stream but that of its segment."""
        simulation = self._simulation
        if self._edits != simulation.railway.router.edits:
            self._read()
        stations = simulation.world.buildings.rows[self._stations]
        segments = simulation.tables.joints.rows["segment"][stations["joint"]].astype(np.int64)
        own = np.where(segments, segments * SORTS + SEGMENT, self._stations * SORTS + STATION)
        loads = TRAITS["track"][stations["kind"]] == Track.LOADING
        calls = np.where(loads, self._stops << 32 | own, own << 32 | self._stops)
        return np.sort(np.concatenate((calls, self._trips)))

    def _read(self) -> None:
        railway, world = self._simulation.railway, self._simulation.world
        self._edits, self._stations = railway.router.edits, railway.station_numbers().astype(int)
        rows = world.buildings.rows[self._stations]
        traits = TRAITS[rows["kind"]]
        columns = rows["floor"], traits["track"] == Track.LOADING, traits["is_wet"] > 0
        names = (world.texts[setting] for setting in rows["setting"].tolist())
        berths = list(zip(names, *(column.tolist() for column in columns), strict=True))
        streams = {berth: n * SORTS + STOP for n, berth in enumerate(dict.fromkeys(berths))}
        self._stops = np.array([streams[berth] for berth in berths], np.int64)
        timetables = {(t.schedule.stops, t.depot.floor) for t in railway.trains.values()}
        trips = {trip for each in timetables for trip in _trips(*each, streams)}
        self._trips = np.array(sorted(trips), np.int64)


def _trips(stops: tuple[Stop, ...], floor: int, streams: dict[_Berth, int]) -> Iterator[int]:
    """A train brings what it has loaded since it last stayed somewhere until it was empty."""
    for is_wet in (False, True):
        for at, stop in enumerate(stops):
            target = streams.get((stop.station, floor, False, is_wet))
            for back in range(1, len(stops) if target else 0):
                name, until = stops[at - back].station, stops[at - back].until
                if target and (source := streams.get((name, floor, True, is_wet))):
                    yield target << 32 | source
                elif isinstance(until, str) and (name, floor, False, is_wet) in streams:
                    break
