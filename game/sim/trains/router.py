"""Finds routes, and keeps each until an edit that could change it.

A route follows from the tiles on the shortest ways to its stations. So an edit can change it only
if a way through the edit's area could be as short, or if it lies beside one of the route's ends.
An edit only notes its area, and a route is held against those when a train next asks for it.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from game.catalog.kind import IS_STATION
from game.catalog.tables import TRAITS
from game.kernels import Ints, kernel
from game.sim.trains import search
from game.sim.trains.routes import Pose, Route
from game.sim.trains.track import Rails, track_beyond
from game.world.area import Area
from game.world.table import contents, new_list, place_in
from game.world.world import World

_EDITS_KEPT = 256
"""A route that no train has asked for in twice as many edits is searched for again."""
_NOWHERE = Area(0, 0, 0, 0)

Found = tuple[Route, int]
"""A route and the station at its end; or a route that goes nowhere, and 0."""


class _Kept(NamedTuple):
    found: Found | None
    edits: int
    """It is known to hold after this many edits."""


class _Edit(NamedTuple):
    area: Area
    is_linked: bool
    """If not, no track outside the edit leads into it, before or after."""


class Router:
    def __init__(self, world: World) -> None:
        self.stations: defaultdict[str, set[int]] = defaultdict(set)
        """The numbers of the stations of each name."""
        self._world = world
        self._network = search.new_network(256)
        self._made_after = 0
        """How many edits there had been when the network was made."""
        self._kept: dict[tuple[Pose, str | None], _Kept] = {}
        self._edits: list[_Edit] = []
        self._forgotten = 0
        """How many edits came before those in the list."""
        self._targets: dict[str, Area] = {}
        self._islands: dict[int, set[str]] = {}
        """For each search in vain since the last edit, the names of the stations that it met."""

    @property
    def legs_tried(self) -> int:
        """A measure of the work done by searches."""
        return int(self._network.counts[search.LEGS_TRIED])

    @property
    def edits(self) -> int:
        """How often track, stations or depots have been edited."""
        return self._forgotten + len(self._edits)

    def edit(self, removed: Ints, added: Ints) -> None:
        """Both are buildings with track. The removed ones are off the grid, but still readable."""
        world = self._world
        for numbers, note in ((removed, set.discard), (added, set.add)):
            kinds = world.buildings.rows["kind"][numbers]
            for number in numbers[IS_STATION[TRAITS["track"][kinds]]].tolist():
                note(self.stations[name := world.setting_of(number)], number)
                self._targets.pop(name, None)
        changed = np.concatenate((removed, added))
        area = world.layout_of(changed).area()
        search.forget_legs(self._network, area)
        self._edits.append(_Edit(area, _is_linked(self._rails, changed, np.sort(added))))
        self._islands.clear()
        if len(self._edits) == 2 * _EDITS_KEPT:
            del self._edits[:_EDITS_KEPT]
            self._forgotten += _EDITS_KEPT
            self._kept = {k: v for k, v in self._kept.items() if v.edits >= self._forgotten}

    def find(self, start: Pose, name: str | None) -> Found | None:
        """The way to the nearest station of a name. None if there is no track at the start."""
        kept, edits = self._kept.get((start, name)), self.edits
        if not kept or kept.edits < edits:
            holds = kept and not any(
                self._may_change(edit, start, name, kept.found)
                for edit in self._edits[kept.edits - self._forgotten :]
            )
            found = kept.found if kept and holds else self._search(start, name)
            kept = self._kept[start, name] = _Kept(found, edits)
        return kept.found

    @property
    def _rails(self) -> Rails:
        return Rails(self._world.grid.chunks, self._world.buildings.rows)

    def _may_change(self, edit: _Edit, start: Pose, name: str | None, found: Found | None) -> bool:
        away = edit.area.distance_to(Area.of_tile(start.x, start.y))
        if not away or not edit.is_linked or not found:
            return not away
        route, station = found
        if not (station and name):
            return True
        ends = (Area.of_tile(*route.end[:2]), self._area_of(name))
        onward = min(edit.area.distance_to(end) for end in ends)
        return away + onward <= route.length + 2 * (search.OVERHANG + 1)

    def _area_of(self, name: str) -> Area:
        """It holds the origin of every station of the name."""
        if name not in self._targets:
            rows = self._world.buildings.rows
            places = [(int(rows["x"][n]), int(rows["y"][n])) for n in self.stations[name]]
            xs, ys = zip(*places or [(0, 0)], strict=True)
            self._targets[name] = Area(min(xs), min(ys), max(xs) + 1, max(ys) + 1)
        return self._targets[name]

    def _search(self, start: Pose, name: str | None) -> Found | None:
        rails, wanted, targets = self._rails, -1, _NOWHERE
        if name and self.stations[name] and self._may_reach(start, name):
            wanted, targets = self._world.setting_number(name), self._area_of(name)
        while (result := search.search(self._network, rails, start, wanted, targets))[0] < 0:
            if result[0] == search.NO_TRACK:
                return None
            self._make_room()
        arrival, station, length, count = result
        if wanted >= 0 and not station:
            self._note_island(start)
        corners = np.empty((count + 2 * search.OVERHANG, 3), np.int32)
        first, stop, heading = search.trace(self._network, rails, start, arrival, corners)
        if stop - first > 1:
            return Route(corners[first:stop], length), station
        return Route.standing(start._replace(heading=heading)), station

    def _may_reach(self, start: Pose, name: str) -> bool:
        """Rails lead both ways, so a train cannot leave what a search in vain has covered."""
        if not self._islands:
            return True
        names = self._islands.get(search.flood_around(self._network, self._rails, start))
        return names is None or name in names

    def _note_island(self, start: Pose) -> None:
        network, world = self._network, self._world
        met = new_list(4 * len(network.stops) + 1)
        if search.mark_flood(network, self._rails, start, met):
            names = {world.setting_of(number) for number in contents(met).tolist()}
            self._islands[int(network.counts[search.SEARCHES])] = names

    def _make_room(self) -> None:
        """Edits leave stops behind that no leg leads to, so after one the same room may do."""
        edits, old = self._forgotten + len(self._edits), self._network
        self._network = search.new_network(len(old.stops) * (4 if edits == self._made_after else 1))
        self._network.counts[search.LEGS_TRIED] = old.counts[search.LEGS_TRIED]
        self._made_after = edits
        self._islands.clear()


@kernel
def _is_linked(rails: Rails, changed: Ints, added: Ints) -> bool:
    """`added` is sorted."""
    for number in changed:
        for side in range(4):
            other = track_beyond(rails, number, side)
            if other and place_in(added, other) < 0:
                return True
    return False
