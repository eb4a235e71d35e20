"""The fields that every map has near its vortex, from which recipes begin."""

from game.shapes.codes import FORMS, parse_shape
from game.shapes.colours import parse_colour
from game.world.area import Area

HOME = Area(-64, -64, 64, 64)
"""Every map has each plain shape and each primary colour in here."""
HOME_PRODUCTS = {*(parse_shape(f"{form}u" * 4) for form in FORMS), *map(parse_colour, "rgb")}
