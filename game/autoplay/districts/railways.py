"""Lays a railway of two stations, with enough trains for a rate."""

from math import ceil
from typing import NamedTuple

from game.autoplay.districts.land import (
    CENTRE,
    Land,
    Mouth,
    Works,
    ahead,
    apart,
    blocks_of,
    headings_towards,
)
from game.autoplay.districts.routing import Start, Terms, route
from game.autoplay.districts.siting import in_tiles
from game.autoplay.player import StuckError
from game.catalog.kind import BLOCK, EAST
from game.catalog.rails import WAGON_SHAPES
from game.catalog.schedule import MAX_WAGONS, Schedule, Stop
from game.world.area import Area
from game.world.arranging import Motion
from game.world.blocks import Block, in_block, port
from game.world.layout import Building, Layout
from game.world.site import Site, Spot

_MIDDLE, _BEND = BLOCK // 2, 17
"""Track runs along the middle of blocks, and leaves a station by way of this row."""
_STOPS = 30
"""The seconds of a round trip that go on starting, stopping and loading."""
_SPARE = 1.2
_SEARCHED = 48
_CLEAR_OF_SOURCE = 4
_POCKET = 10_000
"""Open ground of more blocks than this is taken to be the open country."""


class Station(NamedTuple):
    block: Block
    heading: int
    """The way that its shapes travel. Its trunk is on one side, and its track on the other."""
    name: str
    loads: bool

    @property
    def trunk(self) -> Mouth:
        return (Mouth.into if self.loads else Mouth.out_of)(self.block, self.heading)

    @property
    def track(self) -> Mouth:
        return (Mouth.out_of if self.loads else Mouth.into)(self.block, self.heading)


class Service(NamedTuple):
    rate: int
    speed: int
    """The trains', in tiles a second."""
    has_trunk_stations: bool
    """Without them, stations for belts serve the ground floor of a port."""


def yard_for(land: Land, inlet: Mouth, name: str) -> Station:
    """An unloading station near a mouth."""
    return _station(land, inlet.block, inlet.block, name, False)


def pit_for(land: Land, source: Block, yard: Station, name: str) -> Station:
    """A loading station near a field or a seam."""
    return _station(land, source, yard.block, name, True)


def _station(land: Land, near: Block, towards: Block, name: str, loads: bool) -> Station:
    around = blocks_of(Area.of_tile(*near).grown(_SEARCHED))
    for block in sorted(around, key=lambda b: (apart(b, near), apart(b, towards))):
        for heading in headings_towards(block, towards)[:3]:
            row = [ahead(block, heading, step) for step in range(-2, 3)]
            station = Station(block, heading, name, loads)
            if all(
                land.is_open(each)
                and (*each, 1) not in land.taken
                and not land.is_in_district(each)
                and not CENTRE.meets(Area.of_tile(*each))
                and apart(each, near) >= _CLEAR_OF_SOURCE * loads
                for each in row
            ) and _leads_out(land, station):
                land.held.update((block, station.trunk.block, station.track.block))
                return station
    raise StuckError(f"there is no room for the station {name}")


def _leads_out(land: Land, station: Station) -> bool:
    """Rails cannot rise, so a station in a pocket between other tracks and trunks is of no use."""
    seen, edge = {station.block, station.trunk.block, station.track.block}, [station.track.block]
    for block in edge:
        if len(edge) > _POCKET:
            return True
        beside = [ahead(block, heading) for heading in range(4)]
        edge += (each for each in beside if each not in seen and land.is_open(each))
        seen.update(beside)
    return False


def lay_railway(works: Works, pit: Station, yard: Station, service: Service) -> None:
    _, hops = route(works.land, [Start.at(pit.track)], yard.track, Terms(is_rail=True))
    site, bends = (
        Site(has_vortex=False),
        [h.block for h in hops if h.inlet.side != h.outlet.side ^ 2],
    )
    first, last = (_platform(site, each, service.has_trunk_stations) for each in (pit, yard))
    site.rail(*first, *map(_middle, bends), *last[::-1])
    wagons = min(ceil(service.rate / 4 / WAGON_SHAPES), MAX_WAGONS)
    seconds = 2 * (len(hops) + 2) * BLOCK / service.speed + _STOPS
    trains = ceil(_SPARE * service.rate * seconds / 60 / (wagons * WAGON_SHAPES))
    schedule = Schedule(wagons, (Stop(pit.name, "full"), Stop(yard.name, "empty")))
    buildings = sorted(site.layout(), key=lambda b: apart((b.x, b.y), first[0]))
    for number in [n for n, b in enumerate(buildings) if b.kind == "rail"][: 2 * trains : 2]:
        buildings[number] = buildings[number]._replace(kind="depot", setting=schedule.text)
    works.add(Layout.of(buildings))
    for station in (pit, yard):
        works.land.held -= {station.block, station.track.block}


def _platform(site: Site, station: Station, is_for_trunks: bool) -> list[Spot]:
    """Put down a station, and give the corners of its track as far as the middle of its block."""
    kind = "loader" if station.loads else "unloader"
    if is_for_trunks:
        platform, ends = in_block(f"trunk-{kind}", 0, 0), []
    else:
        platform = Building(kind, 4 if station.loads else 15, _MIDDLE)
        ends = [
            b for b in port("catcher" if station.loads else "launcher", 0, 0, EAST) if not b.floor
        ]
    motion = in_tiles(Motion(False, station.heading, *station.block))
    site.add(motion.of(Layout.of([platform._replace(setting=station.name), *ends])), (0, 0))
    x, y = motion.inverse().of_tile(*_middle(station.block))
    corners = (platform.x, platform.y), (platform.x, _BEND), (x, _BEND), (x, y)
    return [motion.of_tile(*corner) for corner in corners]


def _middle(block: Block) -> Spot:
    return block[0] * BLOCK + _MIDDLE, block[1] * BLOCK + _MIDDLE
