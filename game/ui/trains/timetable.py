"""The train whose panel is open: keeps asking after it, and changes its schedule."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from game.catalog.kind import EAST, Carries, Tile
from game.catalog.schedule import MAX_STOPS, MAX_WAIT_SECONDS, Schedule, Stop
from game.errors import InputError
from game.planning.stations import leaving_word, reschedule
from game.planning.toolset import kind_named
from game.sim.simulation import Simulation
from game.sim.snapshot import Journey, Stall
from game.sim.trains.inspection import TrainReport
from game.sim.trains.routes import Pose
from game.ui.factory.asking import Asker, Question, Work
from game.ui.shell.app import App
from game.ui.widgets.dialogs import Prompt
from game.ui.words.trains import leaving_words, room_of
from game.world.commands import Outcome
from game.world.layout import Building

Stops = tuple[Stop, ...]

_INTERVAL = 0.25
"""The train is asked after once in so many seconds."""
_MOST_ROUTED = 18
"""Only so many of the nearest names are routed to. A station that is cut off costs a search of the
whole railway."""
_NEARLY = 0.98
"""A station that is being drained is never quite full."""


class Call(NamedTuple):
    """A row of the panel."""

    name: str
    station: Building | None
    """Of the stations with the name, this is the nearest to the depot."""
    words: str
    is_cut_off: bool = False
    """No rail leads to the station from the depot."""


class Timetable:
    def __init__(
        self, app: App, asker: Asker, edit: Callable[[Work[Outcome | None]], None]
    ) -> None:
        self.depot: Tile | None = None
        self.report: TrainReport | None = None
        self.choices: tuple[Call, ...] = ()
        """The train can stop at each of these names. The nearest comes first."""
        self.hold_up = ""
        """This says why the station that the train is at does not serve it."""
        self.is_picking = False
        self.place = 0
        """The panel shows the page that has this row."""
        self._app, self._edit = app, edit
        self._report = Question[tuple[TrainReport | None, str]](asker)
        self._choices = Question[dict[str, Call]](asker)
        self._by_name: dict[str, Call] = {}
        self._age = 0.0

    @property
    def calls(self) -> tuple[Call, ...]:
        stops = self.report.schedule.stops if self.report else ()
        return tuple(
            Call(stop.station, self._station(stop.station), leaving_words(stop, self._word(stop)))
            for stop in stops
        )

    def open(self, depot: Tile) -> None:
        self.close()
        self.depot = depot

    def close(self) -> None:
        self.depot = self.report = None
        self.is_picking, self.place = False, 0
        self._report.forget()
        self._choices.forget()

    def follow(self, revision: int, seconds: float) -> None:
        if not (depot := self.depot):
            return
        self._age += seconds
        routed = _MOST_ROUTED * self.is_picking
        by_name = self._choices.ask((revision, routed), partial(_choices, depot, routed))
        if by_name is not None and by_name is not self._by_name:
            self._by_name, self.choices = by_name, tuple(by_name.values())
        moment = revision, self._age // _INTERVAL
        if answer := self._report.ask(moment, partial(_report, depot)):
            self.report, self.hold_up = answer
            if not self.report:
                self.close()

    def start_picking(self) -> None:
        self.is_picking, self.place = True, 0

    def stop_picking(self) -> None:
        self.is_picking, self.place = False, 0

    def set_wagons(self, wagons: int) -> None:
        self._change(partial(replace, wagons=wagons))

    def add(self, name: str) -> None:
        """One stop is no use, so the list stays open for a second."""
        if station := self._station(name):
            self._change_stops(lambda stops: (*stops, Stop(name, leaving_word(station))))
            self.is_picking, self.place = not self.calls, len(self.calls)

    def remove(self, place: int) -> None:
        self._change_stops(lambda stops: stops[:place] + stops[place + 1 :])

    def bring_forward(self, place: int) -> None:
        def swapped(stops: Stops) -> Stops:
            return stops[: place - 1] + stops[place - 1 : place + 1][::-1] + stops[place + 1 :]

        self._change_stops(swapped)
        self.place = place - 1

    def ask_wait(self, place: int) -> None:
        assert self.report
        stop = self.report.schedule.stops[place]
        word = self._word(stop) or "full"

        def accept(text: str) -> None:
            new = Stop(stop.station, _seconds(text) or word)  # type: ignore[arg-type]
            self._change_stops(lambda stops: (*stops[:place], new, *stops[place + 1 :]))

        advice = f"A number of seconds, or nothing to wait until the train is {word}."
        text = str(stop.until) if isinstance(stop.until, int) else ""
        self._app.ask(Prompt(f"Leave {stop.station} after", advice, text, accept, 10))

    def _station(self, name: str) -> Building | None:
        return self._by_name[name].station if name in self._by_name else None

    def _word(self, stop: Stop) -> str:
        return leaving_word(station) if (station := self._station(stop.station)) else ""

    def _change_stops(self, change: Callable[[Stops], Stops]) -> None:
        self._change(lambda schedule: replace(schedule, stops=change(schedule.stops)[:MAX_STOPS]))

    def _change(self, change: Callable[[Schedule], Schedule]) -> None:
        if self.depot:
            self._edit(partial(reschedule, self.depot, change))


def _seconds(text: str) -> int | None:
    if not (text := text.strip().replace(",", "")):
        return None
    if not (text.isdecimal() and 1 <= int(text) <= MAX_WAIT_SECONDS):
        raise InputError(f"It takes a whole number of seconds, from 1 to {MAX_WAIT_SECONDS:,}.")
    return int(text)


def _report(depot: Tile, simulation: Simulation) -> tuple[TrainReport | None, str]:
    report = simulation.train_of(*depot)
    if not report or report.status != Journey.AT_STATION:
        return report, ""
    (station,) = simulation.world.layout_of(np.array([simulation.railway.trains[depot].station]))
    return report, _hold_up(station, simulation)


def _hold_up(station: Building, simulation: Simulation) -> str:
    """Each reason fits one line, so that the panel's buttons stay where they are."""
    tile, kind = station[1:4], kind_named(station.kind)
    is_wet = bool(kind.connectors_for(Carries.MAIN))
    if leaving_word(station) == "full":
        inspection = simulation.inspect(*tile)
        is_starved = inspection is not None and inspection.stall == Stall.NO_INPUT
        return f"No {'paint reaches' if is_wet else 'shapes reach'} this station." * is_starved
    held = sum(load.amount for load in simulation.stock_at(*tile))
    room = sum(pipe.volume for pipe in simulation.segments_at(*tile))
    is_full = held >= _NEARLY * (room or room_of(kind))
    return "This station has no room for the load." * is_full


def _choices(depot: Tile, routed: int, simulation: Simulation) -> dict[str, Call]:
    stations = (s for s in simulation.stations() if s.setting and s.floor == depot[2])
    choices: dict[str, Call] = {}
    for tiles, station in sorted((math.dist(s[1:3], depot[:2]), s) for s in stations):
        does = "loads" if leaving_word(station) == "full" else "unloads"
        words = f"{does} · {tiles:,.0f} tiles"
        choices.setdefault(station.setting, Call(station.setting, station, words))
    router = simulation.railway.router
    for name, call in list(choices.items())[:routed]:
        if (found := router.find(Pose(*depot, EAST), name)) and not found[1]:
            choices[name] = call._replace(words="no rail to it", is_cut_off=True)
    return choices
