"""Feeds lines from the mine. A row of drills fills a trunk or a main for several mouths."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from game.autoplay.districts.banks import Need, carrier_of
from game.autoplay.districts.land import MINE_LEVEL, Land, Mouth, Works, ahead, apart
from game.autoplay.districts.routing import Network, Start, Terms, route
from game.autoplay.player import StuckError
from game.campaign.recipes import Product
from game.catalog.kind import BELTS_A_LANE, Carries
from game.world.area import Area
from game.world.blocks import Block, in_block
from game.world.layout import Layout
from game.world.mine import Mine, Seam

_REACH = 240
_SEAMS_TRIED = 3
_NEW_ROW = 40
"""What a new row of drills costs a way, at ten for a block."""
_DRILLS = {Carries.TRUNK: "drill", Carries.MAIN: "paint-drill"}
_PORTS = {Carries.TRUNK: BELTS_A_LANE, Carries.MAIN: 10}
"""The most that each serves. A main carries 24, but its branches fill only from what is spare."""
_MOST_MOUTHS = 6


@dataclass
class _Source:
    product: Product
    network: Network
    room: float
    mouths: int = 0


class Seams:
    def __init__(self, land: Land, seed: int) -> None:
        self.drilling = 1
        """The upgrade that has been researched."""
        self._land, self._blocks = land, set[Block]()
        self._seams = defaultdict[Product, list[Seam]](list)
        for seam in Mine(seed).seams_in(Area(-_REACH, -_REACH, _REACH, _REACH)):
            self._seams[seam.load if seam.load[0] else seam.load[1]].append(seam)
            self._blocks |= seam.blocks

    def nearest(self, product: Product, block: Block, beyond: int) -> Block:
        middles = (seam.middle for seam in self._by_distance(product, block))
        return next(middle for middle in middles if apart(middle, block) >= beyond)

    def feed(self, works: Works, needs: Sequence[tuple[Need, Mouth]], district: Area) -> None:
        sources: list[_Source] = []
        for need, inlet in sorted(needs, key=lambda each: -each[0].ports):
            taps = {
                start: source
                for source in sources
                if source.product == need.product
                and source.room >= need.ports
                and source.mouths < _MOST_MOUTHS
                for start in source.network.taps()
            }
            rows = filter(None, map(self._rows, self._by_distance(need.product, inlet.block)))
            starts = [*taps, *(start for seam in islice(rows, _SEAMS_TRIED) for start in seam)]
            start, hops = route(self._land, starts, inlet, Terms(district, self._blocks))
            if source := taps.get(start):
                source.network.split(start)
            else:
                carries = carrier_of(need.product)
                drills = (in_block(_DRILLS[carries], *cell, start.heading) for cell in start.behind)
                works.add(Layout.of(drills))
                source = _Source(need.product, Network(works, carries), _PORTS[carries])
                sources.append(source)
            source.network.lay(hops)
            source.room, source.mouths = source.room - need.ports, source.mouths + 1
        for source in sources:
            source.network.finish()

    def _by_distance(self, product: Product, block: Block) -> Iterator[Seam]:
        if not self._seams[product]:
            raise StuckError(f"a seam that it needs is more than {_REACH} blocks away")
        return iter(sorted(self._seams[product], key=lambda seam: apart(seam.middle, block)))

    def _rows(self, seam: Seam) -> list[Start]:
        """The block after each straight row of free places for drills that would fill a trunk."""
        count = -(-BELTS_A_LANE // (seam.grade * self.drilling))
        free = {block for block in seam.blocks if (*block, MINE_LEVEL) not in self._land.taken}
        starts = []
        for block in sorted(free):
            for heading in range(4):
                row = [ahead(block, heading, -back) for back in range(count)]
                if free.issuperset(row):
                    cells = tuple((*each, MINE_LEVEL) for each in row)
                    starts.append(
                        Start(*ahead(block, heading), MINE_LEVEL, heading, _NEW_ROW, cells)
                    )
        return starts
