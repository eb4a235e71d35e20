"""A map of the tiles around the vortex, on which a plan marks what it will take."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from game.autoplay.belts.parts import Gate
from game.campaign.fields import HOME
from game.campaign.recipes import Product
from game.catalog.kind import BLOCK, FLOORS, STEPS, Tile
from game.catalog.kinds import KINDS, NUMBER
from game.catalog.tables import THROWS, TRAITS
from game.planning.ground import tiles_of
from game.world.area import Area
from game.world.blocks import LEVELS, block_of, tiles_of_blocks
from game.world.layout import Building, Layout
from game.world.terrain import NO_PAINT
from game.world.world import World

Mask = NDArray[np.bool_]

MAP = HOME.grown(max(THROWS) + 1)
"""Its rim counts as taken, so no step or throw from a free tile leaves the map."""
VORTEX = Layout.of([Building("vortex", 0, 0)]).area()
APPROACH = 2
"""Belts run straight for so many tiles before the vortex, so that none shuts off other inlets."""
PLAZA = VORTEX.grown(7)
"""Only belts and extractors stand here."""


class NoRoomError(Exception):
    """A plan does not fit among what stands."""


def window(area: Area) -> tuple[slice, slice]:
    """Indexes an area's rows and columns of the map."""
    return (
        slice(max(area.top - MAP.top, 0), max(area.bottom - MAP.top, 0)),
        slice(max(area.left - MAP.left, 0), max(area.right - MAP.left, 0)),
    )


def index(x: int, y: int, floor: int) -> Tile:
    return floor, y - MAP.top, x - MAP.left


class Yard:
    def __init__(self, world: World) -> None:
        assert world.terrain
        self._yields = world.terrain.tiles(MAP)
        self.on_field: Mask = (self._yields["low"] != 0) | (self._yields["paint"] != NO_PAINT)
        self.taken: Mask = np.ones((FLOORS, MAP.height, MAP.width), bool)
        self.taken[:, *window(HOME)] = False
        self._throwers = set[tuple[int, int, int, int]]()
        """The tile and rotation of each launcher, catcher, entrance and exit."""
        self.take(world.buildings_in(HOME.grown(BLOCK), LEVELS))
        self.doors = [door for door in _doors() if self._is_clear_behind(door)]
        """Where a belt can begin its approach to a free inlet of the vortex."""
        self.taken[:, *window(VORTEX.grown(APPROACH))] = True

    def field_of(self, product: Product) -> Mask:
        yields = self._yields
        if isinstance(product, int):
            return np.asarray(yields["paint"] == product)
        return np.asarray((yields["low"] == product[0]) & (yields["high"] == product[1]))

    def take(self, layout: Layout) -> None:
        for building in layout:
            number, tiles = NUMBER[building.kind], tiles_of(building)
            if not KINDS[number].fills_block:
                self.mark((tile for tile in tiles if MAP.holds(Area.of_tile(*tile[:2]))), True)
            elif any(level == 0 for *_, level in tiles):
                block = Area.of_tile(*block_of(building.x, building.y))
                self.taken[:, *window(tiles_of_blocks(block))] = True
            if TRAITS["pairing"][number]:
                self._throwers.add((building.x, building.y, building.floor, building.rotation))

    def mark(self, tiles: Iterable[Tile], is_taken: bool) -> None:
        for tile in tiles:
            self.taken[index(*tile)] = is_taken

    def has_rival(self, x: int, y: int, floor: int, heading: int) -> bool:
        """Whether a launcher or the like on this tile could pair with one that is there already."""
        (dx, dy), reach = STEPS[heading], max(THROWS)
        return any(
            (x + dx * step, y + dy * step, floor, heading) in self._throwers
            for step in range(-reach, reach + 1)
        )

    def _is_clear_behind(self, door: Gate) -> bool:
        return not any(self.taken[index(*door.ahead(-n), door.floor)] for n in range(APPROACH))


def _doors() -> list[Gate]:
    inlets = (
        Gate(*c.tile[:2], c.side, floor=c.tile[2]) for c in KINDS[NUMBER["vortex"]].connectors
    )
    return [Gate(*inlet.ahead(APPROACH), inlet.side, floor=inlet.floor) for inlet in inlets]
