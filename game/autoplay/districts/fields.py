"""Feeds lines from the surface, with a mining module for each mouth."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

import numpy as np

from game.autoplay.districts.banks import Need, carrier_of
from game.autoplay.districts.land import CENTRE, Land, Mouth, Works, cells_of, headings_towards
from game.autoplay.districts.routing import Terms, link
from game.autoplay.player import StuckError
from game.campaign.recipes import Product
from game.catalog.kind import BLOCK
from game.kernels import Ints, Records
from game.planning.starter.design import FULL_LANE, JOBS, Design, Scale
from game.planning.starter.mining import fitted
from game.world.area import Area
from game.world.blocks import Block, tiles_of_blocks
from game.world.terrain import Terrain

_SAMPLES = 4
"""Along each side of a block."""
_ENOUGH = 8
"""A block is tried if this many of its samples are on the field."""
_REACHES = (64, 128, 256, 512)


class Fields:
    def __init__(self, land: Land, seed: int) -> None:
        self._land, self._terrain = land, Terrain(seed)
        self._fitted = cache(partial(fitted, self._terrain))
        self._sampled, self._rich_tiles = cache(self._sample), cache(self._find_rich_tiles)

    def nearest(self, product: Product, block: Block, beyond: int) -> Block:
        return self._module(product, block, beyond)[1].block

    def feed(self, works: Works, needs: Sequence[tuple[Need, Mouth]], district: Area) -> None:
        for need, inlet in needs:
            module, outlet = self._module(need.product, inlet.block, 0)
            works.add(module.layout)
            link(works, carrier_of(need.product), outlet, inlet, Terms(district))

    def _module(self, product: Product, near: Block, beyond: int) -> tuple[Design, Mouth]:
        """The nearest that fills its port, and has room."""
        job, land = JOBS["pump" if isinstance(product, int) else "mine"], self._land
        for x, y in self._tiles_by_distance(product, near, beyond):
            block = x // BLOCK, y // BLOCK
            if CENTRE.meets(Area.of_tile(*block)) or not land.is_open(block):
                continue
            for heading in headings_towards(block, near)[:2]:
                module = self._fitted(job, Scale.PORT, x, y, heading)
                if module and module.rate == Scale.PORT.value * FULL_LANE[job.outputs[0].carries]:
                    outlet = Mouth.out_of(module.outputs[0][:2], heading)
                    blocks = outlet.block, *(cell[:2] for cell in cells_of(module.layout))
                    if all(map(land.is_open, blocks)) and (*outlet.block, 1) not in land.taken:
                        return module, outlet
        raise StuckError(f"a field that it needs is more than {_REACHES[-1] * BLOCK:,} tiles away")

    def _tiles_by_distance(self, product: Product, near: Block, beyond: int) -> Iterator[list[int]]:
        for reach in _REACHES:
            tiles = self._rich_tiles(product, reach)
            distances = abs(tiles // BLOCK - near).sum(1)
            order = distances.argsort(kind="stable")
            yield from tiles[order[distances[order] >= beyond]].tolist()

    def _sample(self, reach: int) -> Records:
        """[row of blocks, row of samples, column of blocks, column of samples]"""
        area = tiles_of_blocks(Area(-reach, -reach, reach, reach))
        samples = self._terrain.tiles(area, BLOCK // _SAMPLES)
        return samples.reshape(2 * reach, _SAMPLES, 2 * reach, _SAMPLES)

    def _find_rich_tiles(self, product: Product, reach: int) -> Ints:
        """[block, x or y] has a tile of the field in each block that is mostly on one."""
        samples = self._sampled(reach)
        if isinstance(product, int):
            yields = samples["paint"] == product
        else:
            yields = (samples["low"] == product[0]) & (samples["high"] == product[1])
        ys, xs = np.nonzero(yields.sum((1, 3)) >= _ENOUGH)
        down, across = np.divmod(yields[ys, :, xs].reshape(-1, _SAMPLES**2).argmax(1), _SAMPLES)
        blocks, within = np.stack((xs, ys), 1) - reach, np.stack((across, down), 1)
        tiles: Ints = blocks * BLOCK + within * (BLOCK // _SAMPLES)
        return tiles
