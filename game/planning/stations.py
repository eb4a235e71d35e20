"""Names stations, and edits the schedules that name them. It all runs on the simulation thread."""

from collections.abc import Callable, Iterator
from itertools import count, product
from typing import Literal

import numpy as np
from msgspec.structs import replace

from game.catalog.kind import Setting, Tile, Track
from game.catalog.kinds import by_kind
from game.catalog.schedule import Schedule, parse_schedule
from game.catalog.settings import check_setting
from game.planning.toolset import kind_named
from game.sim.simulation import Simulation
from game.world.commands import Build, Outcome, Replace
from game.world.layout import Building, Layout

_STEMS = "Alder Ash Birch Black Bright Clay Cold Elm Fair Fern Glen Hazel High Iron Kings Lark"
_STEMS += " Mill Moss North Oak Pine Raven Rose Salt Stone Thorn Willow Wind Wren"
_ENDINGS = "bridge bury combe dale field ford gate haven mere stead ton wick worth"
_PLACES = [stem + ending for stem, ending in product(_STEMS.split(), _ENDINGS.split())]
_STRIDE = 149
"""It shares no factor with the number of places, so stepping by it meets each once."""
_IS_STATION = by_kind(lambda kind: kind.setting == Setting.NAME)
_IS_DEPOT = by_kind(lambda kind: kind.track == Track.DEPOT)


def leaving_word(station: Building) -> Literal["full", "empty"]:
    return "full" if kind_named(station.kind).track == Track.LOADING else "empty"


def named(layout: Layout, simulation: Simulation) -> Layout:
    """Give each station in a layout that lacks a name one that no other station has."""
    is_nameless = _IS_STATION[layout.rows["kind"]] & (layout.rows["setting"] == 0)
    if not is_nameless.any():
        return layout
    taken = {station.setting for station in simulation.stations()} | set(layout.settings)
    fresh = (name for name in _names() if name not in taken)
    names, rows = [next(fresh) for _ in range(is_nameless.sum())], layout.rows.copy()
    rows["setting"][is_nameless] = len(layout.settings) + np.arange(len(names))
    return Layout(rows, (*layout.settings, *names))


def rename(tile: Tile, name: str, simulation: Simulation) -> Outcome | None:
    """Schedules follow in the same step, unless another station keeps the old name."""
    station = simulation.world.building_at(*tile)
    if not station or kind_named(station.kind).setting != Setting.NAME or station.setting == name:
        return None
    changed = [station._replace(setting=name)]
    if sum(other.setting == station.setting for other in simulation.stations()) == 1:
        everything = simulation.world.layout()
        for depot in everything.where(_IS_DEPOT[everything.rows["kind"]]):
            old = parse_schedule(depot.setting)
            stops = (
                replace(s, station=name) if s.station == station.setting else s for s in old.stops
            )
            if (new := replace(old, stops=tuple(stops))) != old:
                changed.append(depot._replace(setting=new.text))
    return _change(changed, simulation)


def reschedule(
    tile: Tile, change: Callable[[Schedule], Schedule], simulation: Simulation
) -> Outcome | None:
    depot = simulation.world.building_at(*tile)
    if not depot or kind_named(depot.kind).track != Track.DEPOT:
        return None
    old = parse_schedule(depot.setting)
    new = change(old)
    return _change([depot._replace(setting=new.text)], simulation) if new != old else None


def _change(buildings: list[Building], simulation: Simulation) -> Outcome:
    for building in buildings:
        check_setting(kind_named(building.kind), building.setting)
    return simulation.execute(Build(Layout.of(buildings), Replace.ANYTHING))


def _names() -> Iterator[str]:
    for number in count():
        place, lap = _PLACES[number * _STRIDE % len(_PLACES)], number // len(_PLACES)
        yield f"{place} {lap + 1}" if lap else place
