"""Every train. They pass through each other, so none ever waits for another.

A train on its way is a route and the tick at which it left: nothing happens to it until it arrives.
All that a train does lands at the start of a window. To load or unload it brings the station's
cluster to the present, as an edit would, so a railway joins no clusters.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from game.catalog.kind import IS_STATION, IS_TRACKSIDE, SOUTH, Behaviour, Track
from game.catalog.schedule import Schedule, parse_schedule
from game.catalog.tables import TILES, TRAITS, WAYS
from game.kernels import Ints, Records
from game.sim.snapshot import Journey
from game.sim.tick.holds import ONE_SHAPE, exchange
from game.sim.tick.ledger import Haul
from game.sim.tick.live import TICKS_A_SECOND, WINDOW, Tables
from game.sim.trains.router import Router
from game.sim.trains.routes import FINE, Pose, Route, last_among, progress, tile_keys
from game.world.area import Area
from game.world.arranging import Motion
from game.world.layout import BUILDING, Building, Layout
from game.world.world import World

Place = tuple[int, int, int]
_CALL = np.dtype([(name, np.int32) for name in ("station", "hold", "wagons", "size", "done")])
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

    @property
    def ticks(self) -> int:
        """How long its way takes, while it is travelling."""
        return self.due - self.since

    def tiles_behind(self, now: int) -> int:
        route = self.route
        if self.status != Journey.TRAVELLING:
            return route.length
        return (progress(route.length, self.ticks, now - self.since) + FINE // 2) // FINE


class Handover(NamedTuple):
    """What the buildings that an edit removes pass on to those that take their places."""

    motion: Motion
    holds: dict[tuple[int, ...], int]
    """Those of stations, by the place and kind of the station that would take over."""
    riders: dict[Train, Route | None]
    """The trains that stand on moved track, each with its new route if all of that moves too."""


class Railway:
    def __init__(self, world: World, tables: Tables, disturb: Callable[[Ints], None]) -> None:
        self.trains: dict[Place, Train] = {}
        """By the place of its depot."""
        self.revision = 0
        """Counts changes to any train's route or status."""
        self._world, self._tables, self._disturb = world, tables, disturb
        self.router = Router(world)
        self._calendar: defaultdict[int, set[Train]] = defaultdict(set)
        self._waiting: set[Train] = set()
        """The trains that only an edit can set going."""

    def station_numbers(self) -> Ints:
        return np.array(sorted(set().union(*self.router.stations.values())), np.int32)

    @property
    def wagon_size(self) -> int:
        return self._world.upgrades.wagon_size

    def ticks_of(self, route: Route) -> int:
        return route.ticks_at(self._world.upgrades.train_speed)

    def retime(self, now: int) -> None:
        """Keep each train as far along its way as it is, after their speed has risen."""
        start = now - now % WINDOW
        for train in self.trains.values():
            if train.status == Journey.TRAVELLING:
                elapsed = (start - train.since) * self.ticks_of(train.route) // train.ticks
                self.set_status(train, train.status, now, start - elapsed // WINDOW * WINDOW)
        self.revision += 1

    def land(self, now: int) -> list[Haul]:
        """Returns a haul for each train that has come to a station."""
        calling, hauls = [], []
        for train in self._calendar.pop(now, ()):
            if train.status == Journey.AT_STATION:
                calling.append(train)
            elif train.status == Journey.TRAVELLING:
                hauls.append(self._haul_of(train))
                self.set_status(train, Journey.AT_STATION, now, now)
            else:
                self._set_off(train, now)
        if calling:
            self._serve(calling, now)
        return hauls

    def hand_over(self, removed: Ints, motion: Motion | None, now: int) -> Handover:
        """Before an edit, while the buildings with track that it removes still stand."""
        if not len(removed):
            return Handover(Motion(), {}, {})
        riders = self._riders(removed, motion, now) if motion else {}
        motion = motion or Motion()
        return Handover(motion, self._holds_of(removed, motion), riders)

    def edit(self, removed: Ints, added: Ints, handover: Handover, now: int) -> Records:
        """Both are buildings with track. Returns the holds that nothing has taken over."""
        gone, new = self._world.buildings.rows[removed], self._world.buildings.rows[added]
        motion, holds, riders = handover
        self.router.edit(removed, added)
        self.revision += 1
        stations = new[np.isin(TRAITS["behaviour"][new["kind"]], _HOLDING)]
        for *key, node in stations[["x", "y", "floor", "kind", "node"]].tolist():
            hold = holds.pop(tuple(key), 0) or self._tables.holds.take_row()
            self._tables.nodes.rows["hold"][node] = hold
        freed = [*holds.values(), *self._replace_depots(removed, new, handover, now)]
        lost = self._tables.holds.rows[freed]
        for hold in freed:
            self._tables.holds.free_row(hold)
        if len(gone):
            self._halt_before(np.setdiff1d(_passages_of(gone), _passages_of(new)), riders, now)
        self._set_down(riders, motion, now)
        if riders or IS_TRACKSIDE[TRAITS["track"][gone["kind"]]].any():
            self.check_stations(now, removed.tolist())
        for train in list(self._waiting):
            self.set_status(train, Journey.STARTING, now)
        return lost

    def empty(self, numbers: Ints) -> Records:
        """Empty stations that are at the present, and depots' trains. Returns what they held."""
        rows = self._world.buildings.rows[numbers]
        depots = rows[TRAITS["track"][rows["kind"]] == Track.DEPOT][["x", "y", "floor"]].tolist()
        stations = self._holds_of(numbers, Motion()).values()
        holds = [*stations, *(self.trains[at].hold for at in depots)]
        lost = self._tables.holds.rows[holds]
        self._tables.holds.rows[holds] = self._tables.holds.rows[0]
        return lost

    def check_stations(self, now: int, removed: Iterable[int] = ()) -> None:
        """Find the station of each train that has lost its own, or else halt it."""
        lost, world = {0, *removed}, self._world
        bound = [t for t in self.trains.values() if t.station in lost and t.status in _BOUND]
        ends = Layout.of(Building("rail", *t.route.end[:2], t.depot.floor) for t in bound)
        numbers = world.number_under_each(ends)
        found = world.buildings.rows[numbers]
        stops = (found["x"] == ends.rows["x"]) & (found["y"] == ends.rows["y"]) & (numbers > 0)
        numbers *= stops & (IS_STATION[TRAITS["track"][found["kind"]]])
        for train, number, text in zip(
            bound, numbers.tolist(), found["setting"].tolist(), strict=True
        ):
            train.station = number
            if not number or world.texts[text] != _next_name(train):
                self._halt(train, now)

    def set_status(self, train: Train, status: Journey, now: int, since: int = 0) -> None:
        self._unlist(train)
        train.status, train.since, train.due = status, since, now - now % WINDOW + WINDOW
        if status == Journey.TRAVELLING:
            train.due = since + self.ticks_of(train.route)
        elif status == Journey.AT_STATION:
            # A station serves its trains once a second, in a window that follows from its place.
            x, y, _ = train.route.end
            train.due += ((x + y) * WINDOW - train.due) % TICKS_A_SECOND
        if status in _WAITING:
            train.due = 0
            self._waiting.add(train)
        else:
            self._calendar[train.due].add(train)
        self.revision += 1

    def _haul_of(self, train: Train) -> Haul:
        track = TRAITS["track"][self._world.buildings.rows["kind"][train.station]]
        hold = self._tables.holds.rows[train.hold]
        count = hold["count"] if track == Track.UNLOADING else 0
        rows = zip(
            *(hold[name][:count].tolist() for name in ("low", "high", "amount")), strict=True
        )
        loads = {(low, high): amount // (ONE_SHAPE if low else 1) for low, high, amount in rows}
        return Haul(train.depot[:3], train.stop, train.route.length, train.ticks, loads)

    def _unlist(self, train: Train) -> None:
        self._calendar.get(train.due, set()).discard(train)
        self._waiting.discard(train)

    def _serve(self, calling: list[Train], now: int) -> None:
        """The first to have come is served first."""
        calling.sort(key=lambda train: (train.since, train.depot))
        size = self._world.upgrades.wagon_size
        calls = np.array([(t.station, t.hold, t.schedule.wagons, size, 0) for t in calling], _CALL)
        buildings, tables = self._world.buildings.rows, self._tables
        segments = tables.joints.rows["segment"][buildings["joint"][calls["station"]]]
        nodes = buildings["node"][calls["station"]] + tables.segments.rows["node"][segments]
        self._disturb(tables.clusters_of(nodes))
        exchange(tables.live, buildings, calls, now)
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
        found = self.router.find(Pose(x, y, train.depot.floor, heading), name)
        found = found or self.router.find(train.depot, name)
        assert found
        train.route, train.station = found
        if train.station:
            self.set_status(train, Journey.TRAVELLING, now, now)
        else:
            self.set_status(train, Journey.NO_ROUTE if name else Journey.NO_STOPS, now)

    def _halt(self, train: Train, now: int) -> None:
        train.route = Route(train.route.corners, train.tiles_behind(now))
        self.set_status(train, Journey.STARTING, now)

    def _halt_before(self, lost: Records, spared: Container[Train], now: int) -> None:
        """Halt each train that has yet to pass a tile which has lost a way through it."""
        for floor in np.unique(lost["floor"]).tolist():
            x, y = (lost[axis][lost["floor"] == floor] for axis in "xy")
            area = Area(int(x.min()), int(y.min()), int(x.max()) + 1, int(y.max()) + 1)
            keys = np.unique(tile_keys(x, y))
            for train in self.trains.values():
                route, is_here = train.route, train.depot.floor == floor
                if is_here and train.status == Journey.TRAVELLING and area.meets(route.box):
                    last = last_among(route.corners, route.length, area, keys)
                    if last >= 0 and last >= train.tiles_behind(now) and train not in spared:
                        self._halt(train, now)

    def _holds_of(self, numbers: Ints, motion: Motion) -> dict[tuple[int, ...], int]:
        world, rows = self._world, self._world.buildings.rows
        stations = numbers[np.isin(TRAITS["behaviour"][rows["kind"][numbers]], _HOLDING)]
        holds = self._tables.nodes.rows["hold"][rows["node"][stations]].tolist()
        heirs = motion.of(world.layout_of(stations)).rows[["x", "y", "floor", "kind"]]
        return dict(zip(heirs.tolist(), holds, strict=True))

    def _riders(self, moved: Ints, motion: Motion, now: int) -> dict[Train, Route | None]:
        """A train is on its depot's floor, so without its depot it cannot ride to another."""
        world, riders = self._world, dict[Train, Route | None]()
        area, is_moved = world.layout_of(moved).area(), np.zeros(world.buildings.used, np.bool_)
        is_moved[moved] = True
        for place, train in self.trains.items():
            route = train.route
            if area.meets(route.box) and (not motion.floors or is_moved[world.number_at(*place)]):
                x, y = route.tiles()
                tiles = np.zeros(len(x), BUILDING)
                tiles["x"], tiles["y"], tiles["floor"] = x, y, train.depot.floor
                rides = is_moved[world.number_under_each(Layout(tiles))]
                if rides[train.tiles_behind(now) - route.corners[0, 2]]:
                    riders[train] = route.carried(motion) if rides.all() else None
        return riders

    def _set_down(self, riders: dict[Train, Route | None], motion: Motion, now: int) -> None:
        """A train whose whole route has moved goes on. Any other looks for a new one."""
        for train, route in riders.items():
            if self.trains.get(train.depot[:3]) is not train:
                continue
            if route:
                train.route, train.station = route, 0
                self.set_status(train, train.status, now, train.since)
            else:
                x, y, heading = Route(train.route.corners, train.tiles_behind(now)).end
                pose = Pose(*motion.of_tile(x, y), train.depot.floor, motion.of_heading(heading))
                self._restart(train, pose, now)

    def _restart(self, train: Train, pose: Pose, now: int) -> None:
        train.route = Route.standing(pose)
        self.set_status(train, Journey.STARTING, now)

    def _replace_depots(
        self, removed: Ints, new: Records, handover: Handover, now: int
    ) -> list[int]:
        """Returns the holds of the trains that are no more."""
        gone = self._world.layout_of(removed)
        gone = gone.where(TRAITS["track"][gone.rows["kind"]] == Track.DEPOT)
        places = (
            each.rows[["x", "y", "floor"]].tolist() for each in (gone, handover.motion.of(gone))
        )
        old = {heir: self.trains.pop(place) for place, heir in zip(*places, strict=True)}
        new = new[TRAITS["track"][new["kind"]] == Track.DEPOT]
        for x, y, floor, heading, text in new[["x", "y", "floor", "rotation", "setting"]].tolist():
            depot, schedule = Pose(x, y, floor, heading), parse_schedule(self._world.texts[text])
            if train := old.pop((x, y, floor), None):
                names, name = [stop.station for stop in schedule.stops], _next_name(train)
                train.depot, train.schedule, train.station = depot, schedule, 0
                train.stop %= max(len(names), 1)
                if name in names and names[train.stop] != name:
                    train.stop = names.index(name)
                if handover.motion.floors and train not in handover.riders:
                    self._restart(train, depot, now)
            else:
                train = Train(depot, schedule, self._tables.holds.take_row(), Route.standing(depot))
                self.set_status(train, Journey.STARTING, now)
            self.trains[x, y, floor] = train
        for train in old.values():
            self._unlist(train)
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
