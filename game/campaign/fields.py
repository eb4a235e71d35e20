"""Finds the fields that recipes begin from."""

import numpy as np

from game.campaign.recipes import Product
from game.catalog.kind import BLOCK
from game.kernels import Ints
from game.shapes.codes import FORMS, parse_shape
from game.shapes.colours import parse_colour
from game.world.area import Area
from game.world.mine import GEODES, Mine
from game.world.terrain import Terrain

HOME = Area(-64, -64, 64, 64)
"""Every map has each plain shape and each primary colour in here."""
HOME_PRODUCTS = {*(parse_shape(f"{form}u" * 4) for form in FORMS), *map(parse_colour, "rgb")}
_FIELD_WIDTH = 18
_FAR_STEP = 8
"""No field is narrower."""
_MOST_SAMPLED = 1024


def nearest_field(terrain: Terrain, product: Product) -> tuple[int, int]:
    """The middle of the field of this shape or paint that is nearest to the vortex.

    For a geode it is that of a seam, in the mine.
    """
    if (
        isinstance(product, tuple)
        and product in GEODES
        and (seam := Mine(terrain.seed).nearest(product))
    ):
        return seam.middle[0] * BLOCK + BLOCK // 2, seam.middle[1] * BLOCK + BLOCK // 2
    area, step = HOME, 1
    while not len(places := _yielding(terrain, product, area, step)):
        area, step = area.grown(area.width // 2), max(_FAR_STEP, area.width // _MOST_SAMPLED)
    edge = places[np.hypot(*places.T).argmin()]
    field = places[np.hypot(*(places - edge).T) < _FIELD_WIDTH]
    x, y = field[np.hypot(*(field - field.mean(0)).T).argmin()].tolist()
    return x, y


def _yielding(terrain: Terrain, product: Product, area: Area, step: int) -> Ints:
    """[place, x or y]"""
    tiles = terrain.tiles(area, step)
    if isinstance(product, int):
        yields = tiles["paint"] == product
    else:
        yields = (tiles["low"] == product[0]) & (tiles["high"] == product[1])
    places: Ints = np.argwhere(yields)[:, ::-1] * step + (area.left, area.top)
    return places
