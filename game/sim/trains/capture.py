"""Reads trains, their routes and all holds by the place of their buildings, and puts them back."""

import numpy as np

from game.catalog.kind import Track
from game.catalog.schedule import MAX_WAGONS
from game.catalog.tables import TRAITS
from game.errors import InputError
from game.kernels import Ints, Records
from game.sim.snapshot import Journey
from game.sim.state import CORNER, JOURNEY, STOCK, State
from game.sim.tick.holds import ONE_SHAPE, WAGON
from game.sim.tick.live import LOADS, WINDOW, Tables
from game.sim.trains.railway import Railway, Train
from game.sim.trains.routes import Route


def read_trains(
    railway: Railway, buildings: Records, numbers: Ints, now: int
) -> tuple[Records, Records]:
    trains = _trains_of(railway, buildings, numbers)
    journeys = [
        (now - train.since if train.since else 0, row, train.route.length, train.stop, train.status)
        for row, train in trains.items()
    ]
    routes = [train.route.corners for train in trains.values()]
    columns = np.concatenate([np.empty((0, 3), np.int32), *routes])
    corners = np.empty(len(columns), CORNER)
    corners["building"] = np.repeat(list(trains), [len(route) for route in routes])
    corners["x"], corners["y"], corners["along"] = columns.T
    return np.array(journeys, JOURNEY), corners


def read_stock(railway: Railway, tables: Tables, buildings: Records, numbers: Ints) -> Records:
    owned = holds_of(railway, tables, buildings, numbers)
    owners = np.flatnonzero(owned)
    holds = tables.holds.rows[owned[owners]]
    row, rank = np.nonzero(np.arange(LOADS) < holds["count"][:, None])
    stock = np.empty(len(row), STOCK)
    stock["building"], stock["rank"] = owners[row], rank
    for name in ("low", "high", "amount"):
        stock[name] = holds[name][row, rank]
    return stock


def write_trains(
    railway: Railway, buildings: Records, numbers: Ints, state: State, now: int
) -> None:
    """A depot with no journey keeps its new train."""
    trains = _trains_of(railway, buildings, numbers)
    corners = np.sort(state.corners, order=["building", "along"])
    owners, starts = np.unique(corners["building"], return_index=True)
    journeys = np.sort(state.journeys, order="building")
    if journeys["building"].tolist() != owners.tolist() or not trains.keys() >= set(owners):
        raise InputError("a train lacks a depot or a route")
    routes = np.split(np.stack([corners[name] for name in ("x", "y", "along")], 1), starts[1:])
    for (elapsed, row, length, stop, status), own in zip(journeys.tolist(), routes, strict=False):
        train, route = trains[row], _checked(Route(own, length))
        timed = status in (Journey.TRAVELLING, Journey.AT_STATION)
        late = status == Journey.TRAVELLING and elapsed >= railway.ticks_of(route)
        if (
            late
            or (timed and (elapsed >= now or (now - elapsed) % WINDOW))
            or (elapsed and not timed)
        ):
            raise InputError("a train's time is impossible")
        if stop >= max(len(train.schedule.stops), 1):
            raise InputError("a train is bound for a stop that it does not have")
        train.route, train.stop = route, stop
        railway.set_status(train, Journey(status), now, now - elapsed if timed else 0)
    railway.check_stations(now)


def write_stock(
    railway: Railway, tables: Tables, buildings: Records, numbers: Ints, stock: Records
) -> None:
    holds, rows = (
        holds_of(railway, tables, buildings, numbers)[stock["building"]],
        tables.holds.rows,
    )
    counts, totals = np.bincount(holds), np.bincount(holds, stock["amount"])
    traits = TRAITS[buildings["kind"][numbers[stock["building"]]]]
    is_station, is_wet = traits["track"] != Track.DEPOT, stock["low"] == 0
    faults = is_station & (is_wet != traits["is_wet"]) | ~is_wet & (stock["amount"] % ONE_SHAPE > 0)
    faults |= (holds == 0) | (stock["rank"] >= counts[holds])
    faults |= (
        totals[holds]
        > np.where(is_station, traits["wagons"], MAX_WAGONS * railway.wagon_size) * WAGON
    )
    if faults.any() or len(np.unique(holds * LOADS + stock["rank"])) < len(stock):
        raise InputError("its stock does not fit in its trains and stations")
    rows["count"][holds], rows["total"][holds] = counts[holds], totals[holds]
    for name in ("low", "high", "amount"):
        rows[name][holds, stock["rank"]] = stock[name]


def _trains_of(railway: Railway, buildings: Records, numbers: Ints) -> dict[int, Train]:
    rows = np.flatnonzero((TRAITS["track"] == Track.DEPOT)[buildings["kind"][numbers]])
    places = buildings[numbers[rows]][["x", "y", "floor"]].tolist()
    return {row: railway.trains[place] for row, place in zip(rows.tolist(), places, strict=True)}


def holds_of(railway: Railway, tables: Tables, buildings: Records, numbers: Ints) -> Ints:
    """Each building's, or 0."""
    holds = np.zeros(len(numbers), np.int64)
    stations = np.flatnonzero((TRAITS["track"] > 0)[buildings["kind"][numbers]])
    holds[stations] = tables.nodes.rows["hold"][buildings["node"][numbers[stations]]]
    for row, train in _trains_of(railway, buildings, numbers).items():
        holds[row] = train.hold
    return holds


def _checked(route: Route) -> Route:
    dx, dy, tiles = np.abs(np.diff(route.corners.astype(np.int64), axis=0)).T
    straight = len(tiles) and ((tiles > 0) & (dx + dy == tiles) & (dx * dy == 0)).all()
    if not (straight and route.corners[0, 2] <= 0 and route.length <= route.corners[-1, 2]):
        raise InputError("a train's route is not one that rails could take")
    return route
