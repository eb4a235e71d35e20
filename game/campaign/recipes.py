"""How a shape is made: a tree of steps whose leaves are fields of shapes and paint."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from game.errors import InputError
from game.shapes.codes import parse_shape
from game.shapes.colours import mix, parse_colour
from game.shapes.operations import Operation, apply
from game.shapes.value import NOTHING, Shape

Product = Shape | int
"""A shape, or the number of a colour of paint."""
Written = str | list[Any]
"""A field's code or letter, an earlier goal's name, or a method's name and what it takes."""


class Method(NamedTuple):
    kind: str
    takes: tuple[str, ...]
    """`shape` or `paint`, for each input."""
    words: str
    operation: Operation | None
    """None mixes paint."""


_ONE, _TWO, _WET = ("shape",), ("shape", "shape"), ("shape", "paint")
METHODS = {
    "half-destroy": Method("half-destroyer", _ONE, "Keep the east half", Operation.HALF_DESTROY),
    "cut-west": Method("cutter", _ONE, "Cut, and take the west half", Operation.CUT),
    "rotate-cw": Method("rotator-cw", _ONE, "Turn clockwise", Operation.ROTATE_CW),
    "rotate-ccw": Method("rotator-ccw", _ONE, "Turn anticlockwise", Operation.ROTATE_CCW),
    "stack": Method("stacker", _TWO, "Drop the second on the first", Operation.STACK),
    "swap": Method("swapper", _TWO, "Swap the west halves", Operation.SWAP),
    "pin-push": Method("pin-pusher", _ONE, "Raise on pins", Operation.PIN_PUSH),
    "paint": Method("painter", _WET, "Paint the top layer", Operation.PAINT),
    "crystal": Method("crystal-generator", _WET, "Fill with crystal:", Operation.CRYSTAL),
    "mix": Method("mixer", ("paint", "paint"), "Mix", None),
}


@dataclass(frozen=True)
class FromField:
    product: Product


@dataclass(frozen=True)
class Step:
    method: Method
    inputs: tuple["Recipe", ...]

    @cached_property
    def product(self) -> Product:
        """What leaves the machine's first outlet."""
        given = [each.product for each in self.inputs]
        colours = [each for each in given if isinstance(each, int)]
        if self.method.operation is None:
            return mix(*colours)
        first, second, *_ = (*(each for each in given if not isinstance(each, int)), NOTHING)
        return apply(int(self.method.operation), first, second, sum(colours))[0]


Recipe = FromField | Step


def read_recipe(written: Written, earlier: Mapping[str, Recipe]) -> Recipe:
    if isinstance(written, str):
        parse = parse_colour if len(written) == 1 else parse_shape
        return earlier.get(written) or FromField(parse(written))
    if not written or written[0] not in METHODS:
        raise InputError(f"a step begins with one of {', '.join(METHODS)}")
    step = Step(METHODS[written[0]], tuple(read_recipe(each, earlier) for each in written[1:]))
    if tuple(map(_gives, step.inputs)) != step.method.takes:
        raise InputError(f"{written[0]} takes {' and '.join(step.method.takes)}")
    return step


def unfolded(recipe: Recipe) -> list[Recipe]:
    """Each part of a recipe once, after all that it needs."""
    inputs = recipe.inputs if isinstance(recipe, Step) else ()
    return list(dict.fromkeys((*(p for each in inputs for p in unfolded(each)), recipe)))


def _gives(recipe: Recipe) -> str:
    if isinstance(recipe, FromField):
        return "paint" if isinstance(recipe.product, int) else "shape"
    return recipe.method.takes[0]
