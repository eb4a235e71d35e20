"""Every train. They pass through each other, so none ever waits for another.

A train on its way is a route and the tick at which it left: nothing happens to it until it arrives.
All that a train does lands at the start of a window. To load or unload it brings the station's
cluster to the present, as an edit would, so a railway joins no clusters.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from game.catalog.kind import SOUTH, Behaviour, Track
from game.catalog.schedule import Schedule, parse_schedule
from game.catalog.tables import TILES, TRAITS, WAYS
from game.kernels import Ints, Records
from game.sim.flow import TICKS_A_SECOND, WINDOW, Tables
from game.sim.snapshot import Journey
from game.sim.trains.holds import exchange
from game.sim.trains.routes import FINE, Pose, Route, Router, progress
from game.world.history import place_keys
from game.world.layout import Building, Layout
from game.world.world import World

Place = tuple[int, int, int]
_CALL = np.dtype([(name, np.int32) for name in ("station", "hold", "wagons", "done")])
_PASSAGE = np.dtype([(name, np.int64) for name in ("x", "y", "floor", "pair")])
_PAIRS = np.array([0b0101, 0b1010, 0b0011, 0b0110, 0b1100, 0b1001])
"""Of sides, as in `WAYS`. The first two lead straight on."""
_TURNS = np.arange(len(_PAIRS)) >= 2
_HOLDING = (Behaviour.LOADER, Behaviour.UNLOADER)
_BOUND = (Journey.TRAVELLING, Journey.AT_STATION)
_WAITING = (Journey.NO_STOPS, Journey.NO_ROUTE)


@dataclass(eq=False, slots=True)
class Train:
    depot: Pose
    schedule: Schedule
    hold: int
    route: Route
    """Unless it is travelling, it stands at the end of this."""
    status: Journey = Journey.STARTING
    stop: int = 0
    station: int = 0
    """The one that it is at or bound for."""
    since: int = 0
    """When it left or arrived."""
    due: int = 0
    """When it next acts; 0 while it waits for an edit."""

    def tiles_behind(self, now: int) -> int:
        route = self.route
        if self.status != Journey.TRAVELLING:
            return route.length
        return (progress(route.length, route.ticks, now - self.since) + FINE // 2) // FINE


class Railway:
    def __init__(self, world: World, tables: Tables, catch_up: Callable[[Ints], None]) -> None:
        self.trains: dict[Place, Train] = {}
        """By the place of its depot."""
        self.stations: set[int] = set()
        self.revision = 0
        """Counts changes to any train's route or status."""
        self._world, self._tables, self._catch_up = world, tables, catch_up
        self._router = Router(world)
        self._calendar: defaultdict[int, set[Train]] = defaultdict(set)

    def land(self, now: int) -> None:
        calling = []
        for train in self._calendar.pop(now, ()):
            if train.status == Journey.AT_STATION:
                calling.append(train)
            elif train.status == Journey.TRAVELLING:
                self.set_status(train, Journey.AT_STATION, now, now)
            else:
                self._set_off(train, now)
        if calling:
            self._serve(calling, now)

    def holds_of(self, removed: Ints) -> dict[tuple[int, ...], int]:
        """Before an edit: the holds of the stations that it removes, by place and kind."""
        rows = self._world.buildings.rows[removed]
        rows = rows[np.isin(TRAITS["behaviour"][rows["kind"]], _HOLDING)]
        holds = self._tables.nodes.rows["high"][rows["node"]].tolist()
        return dict(zip(rows[["x", "y", "floor", "kind"]].tolist(), holds, strict=True))

    def edit(self, removed: Ints, added: Ints, holds: dict[tuple[int, ...], int], now: int) -> None:
        """Both are buildings with track. A station or depot that replaces its like takes over."""
        gone, new = self._world.buildings.rows[removed], self._world.buildings.rows[added]
        self._router.forget()
        self.revision += 1
        self.stations.difference_update(removed.tolist())
        self.stations.update(added[TRAITS["track"][new["kind"]] >= Track.LOADING].tolist())
        stations = new[np.isin(TRAITS["behaviour"][new["kind"]], _HOLDING)]
        for *key, node in stations[["x", "y", "floor", "kind", "node"]].tolist():
            hold = holds.pop(tuple(key), 0) or self._tables.holds.take_row()
            self._tables.nodes.rows["high"][node] = hold
        for hold in [*holds.values(), *self._replace_depots(gone, new, now)]:
            self._tables.holds.free_row(hold)
        self._halt_before(np.setdiff1d(_passages_of(gone), _passages_of(new)), now)
        if TRAITS["track"][gone["kind"]].max(initial=0) >= Track.DEPOT:
            self.check_stations(now, removed.tolist())
        for train in self.trains.values():
            if train.status in _WAITING:
                self.set_status(train, Journey.STARTING, now)

    def empty(self, numbers: Ints) -> None:
        """Drop the shapes of stations that are at the present, and the loads of depots' trains."""
        rows = self._world.buildings.rows[numbers]
        depots = rows[TRAITS["track"][rows["kind"]] == Track.DEPOT][["x", "y", "floor"]].tolist()
        holds = [*self.holds_of(numbers).values(), *(self.trains[at].hold for at in depots)]
        self._tables.holds.rows[holds] = self._tables.holds.rows[0]

    def check_stations(self, now: int, removed: Iterable[int] = ()) -> None:
        """Find the station of each train that has lost its own, or else halt it."""
        lost, world = {0, *removed}, self._world
        bound = [t for t in self.trains.values() if t.station in lost and t.status in _BOUND]
        ends = Layout.of(Building("rail", *t.route.end[:2], t.depot.floor) for t in bound)
        numbers = world.number_under_each(ends)
        found = world.buildings.rows[numbers]
        stops = (found["x"] == ends.rows["x"]) & (found["y"] == ends.rows["y"]) & (numbers > 0)
        numbers *= stops & (TRAITS["track"][found["kind"]] >= Track.LOADING)
        for train, number, text in zip(
            bound, numbers.tolist(), found["setting"].tolist(), strict=True
        ):
            train.station = number
            if not number or world.texts[text] != _next_name(train):
                self._halt(train, now)

    def set_status(self, train: Train, status: Journey, now: int, since: int = 0) -> None:
        self._calendar.get(train.due, set()).discard(train)
        train.status, train.since, train.due = status, since, now - now % WINDOW + WINDOW
        if status == Journey.TRAVELLING:
            train.due = since + train.route.ticks
        elif status == Journey.AT_STATION:
            # A station serves its trains once a second, in a window that follows from its place.
            x, y, _ = train.route.end
            train.due += ((x + y) * WINDOW - train.due) % TICKS_A_SECOND
        if status in _WAITING:
            train.due = 0
        else:
            self._calendar[train.due].add(train)
        self.revision += 1

    def _serve(self, calling: list[Train], now: int) -> None:
        """The first to have come is served first."""
        calling.sort(key=lambda train: (train.since, train.depot))
        calls = np.array([(t.station, t.hold, t.schedule.wagons, 0) for t in calling], _CALL)
        buildings, tables = self._world.buildings.rows, self._tables
        segments = tables.joints.rows["segment"][buildings["joint"][calls["station"]]]
        nodes = buildings["node"][calls["station"]] + tables.segments.rows["node"][segments]
        self._catch_up(tables.clusters_of(nodes))
        exchange(tables.flow, buildings, calls, now)
        staying = self._calendar[now + TICKS_A_SECOND]
        for train, done in zip(calling, calls["done"].tolist(), strict=True):
            until = train.schedule.stops[train.stop].until
            if done if isinstance(until, str) else now >= train.since + until * TICKS_A_SECOND:
                train.stop = (train.stop + 1) % len(train.schedule.stops)
                self._set_off(train, now)
            else:
                train.due = now + TICKS_A_SECOND
                staying.add(train)

    def _set_off(self, train: Train, now: int) -> None:
        """A train with no track under it starts again from its depot."""
        (x, y, heading), name = train.route.end, _next_name(train)
        found = self._router.find(Pose(x, y, train.depot.floor, heading), name)
        found = found or self._router.find(train.depot, name)
        assert found
        train.route, train.station = found
        if train.station:
            self.set_status(train, Journey.TRAVELLING, now, now)
        else:
            self.set_status(train, Journey.NO_ROUTE if name else Journey.NO_STOPS, now)

    def _halt(self, train: Train, now: int) -> None:
        train.route = Route(train.route.corners, train.tiles_behind(now))
        self.set_status(train, Journey.STARTING, now)

    def _halt_before(self, lost: np.ndarray, now: int) -> None:
        """Halt each train that has yet to pass a tile which has lost a way through it."""
        if not len(lost):
            return
        box = lost["x"].min(), lost["y"].min(), lost["x"].max(), lost["y"].max()
        left, top, right, bottom = map(int, box)
        keys = place_keys(lost["x"], lost["y"], lost["floor"])
        last: dict[Route, int] = {}
        for train in self.trains.values():
            route = train.route
            west, north, east, south = route.box
            near = west <= right and left < east and north <= bottom and top < south
            if near and train.status == Journey.TRAVELLING:
                if route not in last:
                    x, y, along = route.tiles_within((left, top), (right, bottom))
                    passed = np.isin(place_keys(x, y, train.depot.floor), keys)
                    last[route] = int(along[passed].max(initial=-1))
                if last[route] >= train.tiles_behind(now):
                    self._halt(train, now)

    def _replace_depots(self, gone: Records, new: Records, now: int) -> list[int]:
        """Returns the holds of the trains that are no more."""
        gone, new = (rows[TRAITS["track"][rows["kind"]] == Track.DEPOT] for rows in (gone, new))
        old = {place: self.trains.pop(place) for place in gone[["x", "y", "floor"]].tolist()}
        for x, y, floor, heading, text in new[["x", "y", "floor", "rotation", "setting"]].tolist():
            depot, schedule = Pose(x, y, floor, heading), parse_schedule(self._world.texts[text])
            if train := old.pop((x, y, floor), None):
                names, name = [stop.station for stop in schedule.stops], _next_name(train)
                train.depot, train.schedule, train.station = depot, schedule, 0
                train.stop %= max(len(names), 1)
                if name in names and names[train.stop] != name:
                    train.stop = names.index(name)
            else:
                train = Train(depot, schedule, self._tables.holds.take_row(), Route.standing(depot))
                self.set_status(train, Journey.STARTING, now)
            self.trains[x, y, floor] = train
        for train in old.values():
            self.set_status(train, Journey.NO_STOPS, now)
        return [train.hold for train in old.values()]


def tracked(world: World, numbers: Ints) -> Ints:
    """Those of the buildings that have track."""
    return numbers.compress(TRAITS["track"][world.buildings.rows["kind"][numbers]])


def _next_name(train: Train) -> str | None:
    return train.schedule.stops[train.stop].station if train.schedule.stops else None


def _passages_of(rows: Records) -> Records:
    """Each tile of the buildings' track, once for each pair of sides that it joins."""
    traits, passages = TRAITS[rows["kind"]], []
    for index in range(traits["tiles"].max(initial=1)):
        own = rows[traits["tiles"] > index]
        tiles = TILES[TRAITS["first_tile"][own["kind"]] + index, own["rotation"]]
        ways = WAYS[own["kind"], own["rotation"]]
        beside = np.where(ways & 1 << SOUTH, tiles["x"], tiles["y"]) != 0
        crossing = TRAITS["track"][own["kind"]] == Track.CROSSING
        joined = (ways[:, None] & _PAIRS == _PAIRS) & ~(crossing[:, None] & _TURNS)
        row, pair = np.nonzero(joined & ~beside[:, None])
        x, y = own["x"] + tiles["x"], own["y"] + tiles["y"]
        columns = x[row], y[row], own["floor"][row], pair
        passages.append(np.stack(columns, 1, dtype=np.int64).view(_PASSAGE).ravel())
    return np.concatenate(passages)
