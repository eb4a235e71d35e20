"""Names and amounts of shapes and paints."""

from fractions import Fraction

from game.campaign.recipes import Product
from game.shapes.codes import shape_code
from game.shapes.colours import NAMES
from game.ui.words.figures import figure
from game.world.mine import DEEP_GEODE, GEODE

_TITLES = {
    "CuCuCuCu": "Circles",
    "RuRuRuRu": "Squares",
    "SuSuSuSu": "Stars",
    "WuWuWuWu": "Diamonds",
    shape_code(GEODE): "Geodes",
    shape_code(DEEP_GEODE): "Deep geodes",
}


def product_name(product: Product, otherwise: str = "") -> str:
    """A shape that has no name goes by `otherwise`, or by its code."""
    if isinstance(product, int):
        return NAMES[product].capitalize()
    return _TITLES.get(shape_code(product)) or otherwise or shape_code(product)


def amount_of(product: Product, amount: float | Fraction) -> str:
    return figure(float(amount)) + " L" * isinstance(product, int)


def many(count: float | Fraction, thing: str) -> str:
    number = figure(float(count))
    return f"{number} {thing}{'s' * (number != '1')}"
