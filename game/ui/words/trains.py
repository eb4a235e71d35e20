"""How a train's state and its load are put into words."""

import math
from typing import NamedTuple

from game.catalog.kind import Carries, Kind
from game.catalog.rails import WAGON_LITRES, WAGON_SHAPES
from game.catalog.schedule import Stop
from game.sim.snapshot import Journey
from game.sim.trains.inspection import Load, TrainReport
from game.ui.words.figures import figure
from game.world.upgrades import Upgrades


class Status(NamedTuple):
    headline: str
    detail: str
    colour: str = "text"


def status_of(report: TrainReport, hold_up: str = "") -> Status:
    """`hold_up` is why the station that it is at does not serve it."""
    stops = report.schedule.stops
    if report.status == Journey.NO_STOPS or not stops:
        return Status("No stops", "Add a station to load at, and one to unload at.", "caution")
    stop = stops[report.stop % len(stops)]
    left = "" if report.seconds_left is None else _duration(report.seconds_left)
    match report.status:
        case Journey.NO_ROUTE:
            return Status("No route", _sentence(report.reason.removeprefix("No route: ")), "danger")
        case Journey.TRAVELLING:
            ahead = report.tiles_left
            tiles = f"{ahead:,} tile{'s' * (ahead > 1)}"
            return Status(f"To {stop.station}", f"{tiles} to go · {left}" if ahead else "Arriving")
        case Journey.AT_STATION if hold_up and not left:
            return Status(f"At {stop.station}", hold_up, "caution")
        case Journey.AT_STATION:
            return Status(f"At {stop.station}", f"Leaves in {left}" if left else report.reason)
    return Status(f"To {stop.station}", "Looking for a route")


def leaving_words(stop: Stop, word: str = "") -> str:
    """`word` is what its station waits for, if it is known."""
    return _duration(stop.until) if isinstance(stop.until, int) else f"until {word or stop.until}"


def track_words(tiles: int, upgrades: Upgrades) -> str:
    return f"{tiles:,} tiles · {_duration(tiles / upgrades.train_speed)} at full speed"


def wagon_words(wagons: int, upgrades: Upgrades) -> str:
    size = wagons * upgrades.wagon_size
    return f"Room for {size * WAGON_SHAPES:,} shapes or {size * WAGON_LITRES:,} L."


def room_of(station: Kind) -> int:
    """The shapes that a station's hold takes, or for a main the litres."""
    return station.wagons * (WAGON_LITRES if station.connectors_for(Carries.MAIN) else WAGON_SHAPES)


def is_paint(load: Load) -> bool:
    return len(load.what) == 1


def amount_words(load: Load) -> str:
    return figure(load.amount) + " L" * is_paint(load)


def _sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


def _duration(seconds: float) -> str:
    minutes, rest = divmod(math.ceil(seconds), 60)
    return " ".join([f"{minutes} min"] * bool(minutes) + [f"{rest} s"] * bool(rest or not minutes))
