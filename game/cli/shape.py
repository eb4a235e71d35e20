"""`shapemill shape`: works one operation on codes."""

from typing import Annotated

from typer import Argument

from game.errors import InputError
from game.shapes.codes import parse_shape, shape_code
from game.shapes.colours import LETTERS, mix, parse_colour
from game.shapes.operations import Operation, apply
from game.shapes.value import NOTHING

_ARGUMENTS = {
    "rotate-cw": "SHAPE",
    "rotate-ccw": "SHAPE",
    "rotate-180": "SHAPE",
    "cut": "SHAPE",
    "half-destroy": "SHAPE",
    "swap": "SHAPE SHAPE",
    "stack": "BOTTOM TOP",
    "paint": "SHAPE COLOUR",
    "crystal": "SHAPE COLOUR",
    "pin-push": "SHAPE",
    "mix": "COLOUR COLOUR",
}


def shape(
    name: Annotated[str, Argument(metavar="OP", help=", ".join(_ARGUMENTS))],
    arguments: Annotated[
        list[str], Argument(metavar="ARG...", help="Codes that begin with - follow --.")
    ],
) -> None:
    """Print the result of a shape operation, one code a line."""
    print("\n".join(work(name, arguments)))


def work(name: str, arguments: list[str]) -> list[str]:
    if name not in _ARGUMENTS:
        raise InputError(f"{name[:40]!r} is not an operation: use one of {', '.join(_ARGUMENTS)}")
    expected = _ARGUMENTS[name].split()
    if len(arguments) != len(expected):
        raise InputError(f"{name} takes {_ARGUMENTS[name]}")
    given = list(zip(expected, arguments, strict=True))
    shapes = [parse_shape(code) for role, code in given if role != "COLOUR"]
    colours = [parse_colour(letter) for role, letter in given if role == "COLOUR"]
    if name == "mix":
        return [LETTERS[mix(*colours)]]
    operation = Operation[name.upper().replace("-", "_")]
    first, second = [*shapes, NOTHING][:2]
    results = apply(operation.value, first, second, sum(colours))
    return [shape_code(result) for result in results[: 2 if name in ("cut", "swap") else 1]]
