"""Finds the fields that recipes begin from."""

import numpy as np

from game.campaign.recipes import Product
from game.world.area import Area
from game.world.terrain import Terrain

HOME = Area(-64, -64, 64, 64)
"""Every map has each plain shape and each primary colour in here."""
_FIELD_WIDTH = 18


def nearest_field(terrain: Terrain, product: Product) -> tuple[int, int]:
    """The middle of the field of this shape or paint that is nearest to the vortex."""
    tiles = terrain.tiles(HOME)
    if isinstance(product, int):
        yields = tiles["paint"] == product
    else:
        yields = (tiles["low"] == product[0]) & (tiles["high"] == product[1])
    places = np.argwhere(yields)[:, ::-1] + (HOME.left, HOME.top)
    edge = places[np.hypot(*places.T).argmin()]
    field = places[np.hypot(*(places - edge).T) < _FIELD_WIDTH]
    x, y = field[np.hypot(*(field - field.mean(0)).T).argmin()].tolist()
    return x, y
