"""Works out what each move pulls down and builds. All of it follows from the seed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from game.autoplay.districts.banks import Bank, Need, sized
from game.autoplay.districts.fields import Fields
from game.autoplay.districts.floor_plans import floor_plan
from game.autoplay.districts.gates import Gates
from game.autoplay.districts.itinerary import ITINERARY, Move, goal_of
from game.autoplay.districts.land import CENTRE, Land, Mouth, Works, apart, joined
from game.autoplay.districts.railways import Service, lay_railway, pit_for, yard_for
from game.autoplay.districts.routing import NoWayError, Terms, link
from game.autoplay.districts.seams import Seams
from game.autoplay.districts.siting import District, settle
from game.campaign.goals import Campaign, Goal, Research
from game.catalog.kind import LANES, Carries
from game.sim.tick.live import HEADWAYS
from game.world.area import Area
from game.world.blocks import PORT_WIDTH, Block
from game.world.layout import Layout
from game.world.upgrades import NO_UPGRADES

_TRIES, _FRESH_STARTS = 12, 3
_LEAST_HAUL = 16
"""In blocks from the yard to the source, which leaves the stations a long haul apart."""


class Change(NamedTuple):
    move: Move
    removed: Layout
    added: Layout
    retired: dict[Goal, int]
    """The belts that each line delivers which is among those removed."""


@dataclass
class _Line:
    goal: Goal
    ports: int
    works: Works
    supply: Works
    """Its fields or seams and their trunks, which can be replaced while the rest stands."""
    district: District | None = None
    needs: list[tuple[Need, Mouth]] = field(default_factory=list)
    gate: Mouth | None = None
    belts: int = 0

    @property
    def area(self) -> Area:
        return self.district.area if self.district else CENTRE


class MasterPlan:
    def __init__(self, seed: int, campaign: Campaign, moves: Sequence[Move] = ITINERARY) -> None:
        self._seed, self._campaign, self._moves = seed, campaign, moves
        self._hauled = {d.shape for goal in campaign.goals for d in goal.demands if d.by_rail}
        self._descent = next((n for n, m in enumerate(moves) if "mine" in m.study), None)

    def changes(self) -> Iterator[Change]:
        """The long trunks from the fields can shut in a district that is yet to be joined up. Then
        all the moves before the mine are planned again, and keep further from that place."""
        crowded = Counter[Block]()
        for tries_left in reversed(range(_FRESH_STARTS)):
            self._clear(crowded)
            changes = self._changes()
            try:
                on_the_surface = list(islice(changes, self._descent))
                break
            except NoWayError:
                if not tries_left:
                    raise
        return chain(on_the_surface, changes)

    def _clear(self, crowded: Counter[Block]) -> None:
        self._land = Land()
        self._land.crowded = crowded
        self._gates, self._seams = Gates(self._land), Seams(self._land, self._seed)
        self._sources: Fields | Seams = Fields(self._land, self._seed)
        self._lines: dict[str, _Line] = {}
        self._done: list[Goal | Research] = []

    def _changes(self) -> Iterator[Change]:
        """Districts are sited an era at a time, so that no trunk is laid where one is to stand."""
        descent = self._descent
        for number, move in enumerate(self._moves):
            gates, retired = self._gates.buildings(), [self._lines.pop(n) for n in move.retire]
            removed, added = list(map(self._retire, retired)), list[Layout]()
            self._done += (self._campaign.named[name] for name in move.study)
            self._seams.drilling = self._upgrade("drilling")
            if number == descent:
                standing, self._sources = list(self._lines.values()), self._seams
                removed += map(self._cut_off, standing)
                self._site(self._moves[number:])
                added += map(self._connect, standing)
            elif number == 0:
                self._site(self._moves[:descent])
            added += (self._build(self._lines[name]) for name in move.lines)
            self._done += (self._lines[name].goal for name in move.lines)
            removed.append(Layout.of(sorted(gates - self._gates.buildings())))
            added.append(Layout.of(sorted(self._gates.buildings() - gates)))
            belts = {line.goal: line.belts for line in retired}
            yield Change(move, joined(removed), joined(added), belts)

    def _site(self, moves: Sequence[Move]) -> None:
        """Those that stay get the nearest sites, and small ones fill the gaps among large ones."""
        leaving, banks = {name for move in self._moves for name in move.retire}, {}
        for name, ports in (line for move in moves for line in move.lines.items()):
            goal = self._campaign.named[goal_of(name)]
            assert isinstance(goal, Goal)
            self._lines[name] = _Line(goal, ports, Works(self._land), Works(self._land))
            if isinstance(bank := sized(goal.recipe, ports), Bank):
                banks[name] = bank
        for name in sorted(banks, key=lambda n: (n in leaving, -floor_plan(banks[n]).waste)):
            self._lines[name].district = settle(self._lines[name].works, banks[name])

    def _build(self, line: _Line) -> Layout:
        district = line.district
        intakes = max(each.intakes for each in self._done if isinstance(each, Research))
        if district:
            line.gate = self._gates.admit(line.ports, district.outlet.block, intakes)
            links, needs = [*district.links], district.needs
            links.append((Carries.TRUNK, district.outlet, line.gate))
        else:
            source = self._sources.nearest(line.goal.shape, (0, 0), 0)
            line.gate = self._gates.admit(line.ports, source, intakes)
            links, needs = [], [(Need(line.goal.shape, line.ports), line.gate)]
        line.belts = line.ports * LANES
        for need, inlet in needs:
            if need.product in self._hauled:
                self._haul(line, need, inlet)
            else:
                line.needs.append((need, inlet))
        links.sort(key=lambda each: apart(each[1].block, each[2].block))
        return self._connect(line, links).joined(line.works.layout())

    def _haul(self, line: _Line, need: Need, inlet: Mouth) -> None:
        has_trunk_stations = "trunk-loader" in self._campaign.unlocked_by(self._done)
        line.belts = line.belts if has_trunk_stations else PORT_WIDTH
        yard = yard_for(self._land, inlet, f"{line.goal.title} yard")
        source = self._sources.nearest(need.product, yard.block, _LEAST_HAUL)
        pit = pit_for(self._land, source, yard, f"{line.goal.title} pit")
        speed = self._upgrade("train_speed")
        lay_railway(
            line.works, pit, yard, Service(line.belts * max(HEADWAYS), speed, has_trunk_stations)
        )
        link(line.works, Carries.TRUNK, yard.trunk, inlet, Terms(line.area))
        self._sources.feed(line.works, [(need, pit.trunk)], Area.of_tile(*pit.block).grown(4))

    def _connect(self, line: _Line, links: Sequence[tuple[Carries, Mouth, Mouth]] = ()) -> Layout:
        """Lay these trunks and the supply, and give the supply. If they shut a mouth in, they are
        all planned again, and keep further from it."""
        held, trunks = set(self._land.held), Works(self._land)
        for tries_left in reversed(range(_TRIES)):
            try:
                for carries, start, end in links:
                    link(trunks, carries, start, end, Terms(line.area))
                self._sources.feed(line.supply, line.needs, line.area)
                break
            except NoWayError:
                if not tries_left:
                    raise
                trunks.pull_down()
                line.supply.pull_down()
                self._land.held |= held
        line.works.add(trunks.layout())
        return line.supply.layout()

    def _cut_off(self, line: _Line) -> Layout:
        self._land.held.update(inlet.block for _, inlet in line.needs)
        return line.supply.pull_down()

    def _retire(self, line: _Line) -> Layout:
        assert line.gate
        self._gates.release(line.gate)
        if line.district:
            self._land.districts.remove(line.area)
        return line.works.pull_down().joined(line.supply.pull_down())

    def _upgrade(self, name: str) -> int:
        studied = (each.upgrades for each in self._done if isinstance(each, Research))
        return max(int(getattr(NO_UPGRADES, name)), *(each.get(name, 0) for each in studied))
