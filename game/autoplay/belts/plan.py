"""A plan places all its parts first, and then leads belts and pipes between them."""

from collections.abc import Collection, Sequence
from copy import deepcopy
from functools import reduce

from game.autoplay.belts import parts
from game.autoplay.belts.parts import Gate, Part
from game.autoplay.belts.placing import PORCH, Pull, placed
from game.autoplay.belts.router import route
from game.autoplay.belts.yard import APPROACH, NoRoomError, Yard, index, window
from game.campaign.recipes import Product
from game.catalog.kind import FLOORS, Tile
from game.world.layout import Building, Layout
from game.world.site import Spot
from game.world.world import World

_TRIES = 3

_Link = tuple[Gate, Gate | None]
"""An outlet and the inlet that it feeds, which is None for the vortex."""


class Plan:
    def __init__(self, world: World, locked: Collection[str], aim: Spot) -> None:
        self.aim = aim
        """The tile that its lines are laid towards."""
        self._yard, self._locked = Yard(world), locked
        self._layouts: list[Layout] = []
        self._links: list[_Link] = []
        self._porches: dict[Gate, list[Tile]] = {}

    def place(self, part: Part, pulls: Sequence[Pull], field: Product | None = None) -> Part:
        found, yard = placed(self._yard, part, pulls, field), self._yard
        yard.take(found.layout)
        for gate in found.gates:
            porch = [(*gate.ahead(n + 1), z) for n in range(PORCH) for z in range(FLOORS - 1)]
            self._porches[gate] = [tile for tile in porch if not yard.taken[index(*tile)]]
            yard.mark(porch, True)
        yard.taken[0, *window(found.layout.area())] = True
        self._layouts.append(found.layout)
        return found

    def mine(self, product: Product, towards: Spot) -> Gate:
        """One full belt or pipe, or before there are mergers one extractor."""
        part = parts.starter("pump" if isinstance(product, int) else "mine")
        if any(building.kind in self._locked for building in part.layout):
            part = parts.lone_extractor()
        return self.place(part, [Pull(part.outlets[0], towards)], product).outlets[0]

    def work(self, part: Part, sources: Sequence[Gate], towards: Spot) -> tuple[Gate, ...]:
        """Feed a part from some outlets, near to them, and give its own."""
        pulls = [Pull(i, s.ahead(PORCH)) for i, s in zip(part.inlets, sources, strict=True)]
        found = self.place(part, [*pulls, *(Pull(each, towards, 0.6) for each in part.outlets[:1])])
        for source, inlet in zip(sources, found.inlets, strict=True):
            self.link(source, inlet)
        return found.outlets

    def link(self, outlet: Gate, inlet: Gate | None) -> None:
        """With no inlet, it leads to the vortex."""
        self._links.append((outlet, inlet))

    def finished(self, title: str) -> Layout:
        """Short links have the fewest ways, so they go first, as does one that found no way."""
        links, failure = sorted(self._links, key=_length), NoRoomError()
        for _ in range(_TRIES):
            yard, ways = deepcopy(self._yard), []
            try:
                for link in links:
                    ways.append(self._lead(yard, *link))
            except NoRoomError as error:
                failure = error
                links.insert(0, links.pop(len(ways)))
                continue
            last = next(outlet for outlet, inlet in self._links if inlet is None)
            sign = placed(yard, parts.label(title), [Pull(Gate(0, 0, 0), last[:2])], turns=False)
            return reduce(Layout.joined, (*self._layouts, *ways, sign.layout))
        raise failure

    def _lead(self, yard: Yard, outlet: Gate, inlet: Gate | None) -> Layout:
        yard.mark((*self._porches[outlet], *(self._porches[inlet] if inlet else ())), False)
        way, end = route(yard, self._locked, outlet, [inlet] if inlet else yard.doors)
        if not inlet:
            yard.doors.remove(end)
            belts = (
                Building("belt", *end.ahead(-n), end.floor, end.side ^ 2) for n in range(APPROACH)
            )
            way = way.joined(Layout.of(belts))
        yard.take(way)
        return way


def _length(link: _Link) -> int:
    outlet, inlet = link
    x, y = inlet[:2] if inlet else (0, 0)
    return abs(outlet.x - x) + abs(outlet.y - y)
