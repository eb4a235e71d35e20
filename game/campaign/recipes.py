"""How a shape is made: a tree of steps whose leaves are fields of shapes and paint."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from game.catalog.kind import Carries, Role
from game.catalog.pack import OWN_NAME, Pack
from game.errors import InputError
from game.shapes.chains import apply_chain, packed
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
    further: tuple[Operation, ...] = ()
    """The rest of the chain of a pack's machine."""


MOST_STEPS = 500
"""In one recipe, counting those of the goals that it names as often as it names them."""
DEEPEST = 40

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
        shapes = (each for each in given if not isinstance(each, int))
        first, second, third, *_ = *shapes, NOTHING, NOTHING
        if self.method.further:
            chain = packed((self.method.operation, *self.method.further))
            return apply_chain(chain, (first, second, third), sum(colours))[0]
        return apply(int(self.method.operation), first, second, sum(colours))[0]

    @cached_property
    def turn_for_spare(self) -> Operation | None:
        """The turn that makes a cut's or a swap's second result the same as its first, if any."""
        if self.method.operation not in (Operation.CUT, Operation.SWAP) or self.method.further:
            return None
        shapes = (each.product for each in self.inputs)
        first, second, *_ = *(each for each in shapes if not isinstance(each, int)), NOTHING
        kept, spare = apply(int(self.method.operation), first, second, 0)
        turns = Operation.ROTATE_180, Operation.ROTATE_CW, Operation.ROTATE_CCW
        return next((t for t in turns if apply(int(t), spare, NOTHING, 0)[0] == kept), None)

    @cached_property
    def size(self) -> tuple[int, int]:
        """How many steps it has, and how many of them follow one another."""
        sizes = [each.size for each in self.inputs if isinstance(each, Step)]
        return 1 + sum(steps for steps, _ in sizes), 1 + max((d for _, d in sizes), default=0)


Recipe = FromField | Step


def methods_of(pack: Pack) -> dict[str, Method]:
    """The game's own, and the machines of a player's pack by their short names."""
    methods = dict(METHODS)
    for kind in pack.kinds if pack.name != OWN_NAME else ():
        if not kind.mirrored:
            inlets = sum(port.role == Role.IN for port in kind.connectors_for(Carries.SHAPES))
            takes = ("shape",) * inlets + ("paint",) * bool(kind.litres)
            first, *further = kind.operations or (Operation.PASS,)
            method = Method(kind.name, takes, kind.title, first, tuple(further))
            methods[kind.name.partition("/")[2]] = method
    return methods


def read_recipe(
    written: Written,
    earlier: Mapping[str, Recipe],
    methods: Mapping[str, Method] = METHODS,
    depth: int = 0,
) -> Recipe:
    if isinstance(written, str):
        parse = parse_colour if len(written) == 1 else parse_shape
        return earlier.get(written) or FromField(parse(written))
    if not (isinstance(written, list) and written and str(written[0]) in methods):
        raise InputError(f"a step begins with one of {', '.join(methods)}")
    too_long = InputError(f"it has more than {MOST_STEPS} steps, or {DEEPEST} in a row")
    if depth == DEEPEST:
        raise too_long
    inputs = tuple(read_recipe(each, earlier, methods, depth + 1) for each in written[1:])
    step = Step(methods[written[0]], inputs)
    if tuple(map(_gives, step.inputs)) != step.method.takes:
        raise InputError(f"{written[0]} takes {' and '.join(step.method.takes)}")
    if step.size[0] > MOST_STEPS or step.size[1] > DEEPEST:
        raise too_long
    return step


def unfolded(recipe: Recipe) -> list[Recipe]:
    """Each part of a recipe once, after all that it needs."""
    inputs = recipe.inputs if isinstance(recipe, Step) else ()
    return list(dict.fromkeys((*(p for each in inputs for p in unfolded(each)), recipe)))


def _gives(recipe: Recipe) -> str:
    if isinstance(recipe, FromField):
        return "paint" if isinstance(recipe.product, int) else "shape"
    return recipe.method.takes[0]
