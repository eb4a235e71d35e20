"""The factory as the later lessons see it: sites with ports, and where their trunks lead."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from game.campaign.recipes import Product
from game.catalog.kind import BLOCK, STEPS, Role
from game.catalog.kinds import KINDS
from game.kernels import Ints, Records
from game.planning.ground import Cell
from game.planning.prospecting import fields_near
from game.planning.trunks.block_map import BlockMap
from game.world.area import Area
from game.world.blocks import Block, beside
from game.world.edges import Edge, edges_of
from game.world.terrain import Terrain
from game.world.world import World

_MOST_SITES, _MOST_PIECES, _MOST_FIELDS = 4, 100, 12
"""These bound what one look costs in a large factory."""
_CROWDED = 4 * BLOCK

Site = Area
"""The blocks of a module, or one block with ports that is no module."""


class Trail(NamedTuple):
    """What lies beyond a port: downstream of an outlet, and upstream of an inlet."""

    sites: frozenset[Site]
    kinds: frozenset[str]
    """Those of the pieces on the way."""
    loose_end: Edge | None

    @property
    def arrives(self) -> bool:
        return bool(self.sites) or "intake" in self.kinds


class Sites:
    """It reads the world as it is asked, and is good until the next edit."""

    def __init__(self, world: World) -> None:
        self.world, self._blocks = world, BlockMap(world)
        self._trails: dict[tuple[Edge, ...], Trail] = {}

    def standing(self, *arts: str) -> Records:
        """List the buildings of some kinds and their mirror images, the latest built first."""
        rows = self.world.buildings.rows[: self.world.buildings.used]
        kinds = [n for n, kind in enumerate(KINDS) if kind.art in arts and self.world.by_kind[n]]
        return np.asarray(
            rows[np.isin(self._kinds, kinds).nonzero()[0][::-1]] if kinds else rows[:0]
        )

    @cached_property
    def _kinds(self) -> Ints:
        return np.ascontiguousarray(self.world.buildings.rows["kind"][: self.world.buildings.used])

    def miners(self, wanted: Product) -> Records:
        """List the extractors or wells that stand on a product."""
        rows = self.standing("well" if isinstance(wanted, int) else "extractor")
        given = self.world.products(rows)
        if isinstance(wanted, int):
            return np.asarray(rows[given["paint"] == wanted])
        return np.asarray(rows[(given["low"] == wanted[0]) & (given["high"] == wanted[1])])

    def holding(self, rows: Records) -> list[Site]:
        """Find the first few sites with a port that hold any of these buildings."""
        blocks = zip((rows["x"] // BLOCK).tolist(), (rows["y"] // BLOCK).tolist(), strict=True)
        sites = dict.fromkeys(map(self.site_at, islice(dict.fromkeys(blocks), 4 * _MOST_SITES)))
        return list(islice(filter(self.ports, sites), _MOST_SITES))

    def site_at(self, block: Block) -> Site:
        module = self.world.module_at(*block)
        return module.area if module else Area.of_tile(*block)

    def ports(self, site: Site, role: Role | None = None) -> list[Edge]:
        own = set(_blocks_of(site))
        round_it = {beside(block, side) for block in own for side in range(len(STEPS))} - own
        edges = (edge for block in sorted(round_it) for edge in self._blocks.ports_facing(block))
        return [edge for edge in edges if edge.block in own and role in (None, edge.role)]

    def trail(self, *starts: Edge) -> Trail:
        if starts not in self._trails:
            self._trails[starts] = self._followed(starts)
        return self._trails[starts]

    def _followed(self, starts: tuple[Edge, ...]) -> Trail:
        edges, seen = list(starts), set(starts)
        sites, kinds, loose_end = set[Site](), set[str](), None
        for edge in islice(edges, _MOST_PIECES):
            if not self._blocks.is_linked(edge):
                loose_end = edge
            elif piece := self._blocks.beyond(edge):
                kinds.add(piece.kind)
                onward = [e for e in edges_of(piece) if e.role == edge.role and e not in seen]
                seen.update(onward)
                edges += onward
            else:
                sites.add(self.site_at(edge.outside))
        return Trail(frozenset(sites), frozenset(kinds), loose_end)

    def output(self, site: Site) -> Trail:
        return self.trail(*self.ports(site, Role.OUT))

    def free_field(self, wanted: Product) -> Cell | None:
        """The nearest fields are often full of the first act's belts."""
        assert self.world.terrain
        finds = _fields(self.world.terrain, wanted)
        roomy = (at for at in finds if max(map(abs, at)) > _CROWDED)
        free = (at for at in roomy if not self._blocks.is_built((at[0] // BLOCK, at[1] // BLOCK)))
        return next(free, next(iter(finds), None))


@lru_cache(maxsize=8)
def _fields(terrain: Terrain, wanted: Product) -> list[Cell]:
    """A rare field takes a long search, and the terrain never changes."""
    return [(find.x, find.y) for find in fields_near(terrain, wanted, 0, 0, _MOST_FIELDS)]


def middle_of(block: Block) -> Cell:
    return block[0] * BLOCK + BLOCK // 2, block[1] * BLOCK + BLOCK // 2


def near(rows: Records, cell: Cell, reach: float) -> Records:
    """Keep the buildings within so many tiles of a place, the nearest first."""
    tiles = np.hypot(rows["x"] - cell[0], rows["y"] - cell[1])
    return np.asarray(rows[tiles.argsort()[: np.count_nonzero(tiles <= reach)]])


def holds(site: Site, rows: Records) -> bool:
    x, y = rows["x"] // BLOCK, rows["y"] // BLOCK
    return bool(((x >= site.left) & (x < site.right) & (y >= site.top) & (y < site.bottom)).any())


def _blocks_of(site: Site) -> Iterator[Block]:
    return product(range(site.left, site.right), range(site.top, site.bottom))
