"""What a train is doing, and what it or a station holds."""

from dataclasses import dataclass
from typing import NamedTuple

from game.catalog.kind import IS_STATION, Track
from game.catalog.schedule import Schedule
from game.catalog.tables import TRAITS
from game.kernels import Record
from game.shapes.codes import shape_code
from game.shapes.colours import LETTERS
from game.sim.snapshot import Journey
from game.sim.tick.holds import ONE_SHAPE, WAGON
from game.sim.tick.live import LITRE, TICKS_A_SECOND, Tables
from game.sim.trains.railway import Railway, Train
from game.world.layout import Building
from game.world.world import World


class Load(NamedTuple):
    what: str
    amount: float
    """A shape's code and a count, or a colour's letter and litres."""


@dataclass(frozen=True)
class TrainReport:
    depot: Building
    schedule: Schedule
    stop: int
    status: Journey
    reason: str
    seconds_left: float | None
    """Until it arrives, or leaves a timed stop."""
    tiles_left: int
    loads: tuple[Load, ...]
    fill: float
    route: tuple[tuple[int, int], ...]
    """The corners of the way that it is on."""


def stock_of(world: World, tables: Tables, number: int) -> tuple[Load, ...]:
    """Its cluster is at the present."""
    building = world.buildings.rows[number]
    if not number or not IS_STATION[TRAITS["track"][building["kind"]]]:
        return ()
    segment = tables.segments.rows[tables.joints.rows["segment"][building["joint"]]]
    if segment["amount"]:
        return (Load(LETTERS[segment["colour"]], int(segment["amount"]) / LITRE),)
    return _loads(tables.holds.rows[tables.nodes.rows["hold"][building["node"]]])


def report_on(
    world: World, tables: Tables, railway: Railway, train: Train, now: int
) -> TrainReport:
    depot, hold, route = (
        world.building_at(*train.depot[:3]),
        tables.holds.rows[train.hold],
        train.route,
    )
    assert depot
    left, way = None, []
    if train.status == Journey.TRAVELLING:
        left = (train.due - now) / TICKS_A_SECOND
        way = [(x, y) for x, y, along in route.corners.tolist() if 0 <= along <= route.length]
    elif train.status == Journey.AT_STATION:
        until = train.schedule.stops[train.stop].until
        left = (
            None if isinstance(until, str) else max(until - (now - train.since) / TICKS_A_SECOND, 0)
        )
    return TrainReport(
        depot,
        train.schedule,
        train.stop,
        train.status,
        _reason(world, railway, train),
        left,
        route.length - train.tiles_behind(now),
        _loads(hold),
        min(int(hold["total"]) / (train.schedule.wagons * railway.wagon_size * WAGON), 1),
        tuple(way),
    )


def _reason(world: World, railway: Railway, train: Train) -> str:
    if not train.schedule.stops:
        return "It has no stops."
    name, until = train.schedule.stops[train.stop].station, train.schedule.stops[train.stop].until
    match train.status:
        case Journey.TRAVELLING:
            return f"On its way to {name}."
        case Journey.AT_STATION:
            loading = TRAITS["track"][world.buildings.rows["kind"][train.station]] == Track.LOADING
            doing, end = ("Loading", "full") if loading else ("Unloading", "empty")
            return f"{doing} at {name}" + (
                f" until it is {end}." if isinstance(until, str) else "."
            )
        case Journey.NO_ROUTE if railway.router.stations[name]:
            return f"No route: no rail leads from here to {name}."
        case Journey.NO_ROUTE:
            return f"No route: there is no station called {name}."
    return f"Looking for a route to {name}."


def _loads(hold: Record) -> tuple[Load, ...]:
    columns = (hold[name][: hold["count"]].tolist() for name in ("low", "high", "amount"))
    return tuple(
        Load(shape_code((low, high)), amount // ONE_SHAPE)
        if low
        else Load(LETTERS[high], amount / LITRE)
        for low, high, amount in zip(*columns, strict=True)
    )
