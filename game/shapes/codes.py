"""Shapes as text: layers from the bottom up, joined by `:`, each of four two-letter parts."""

from collections.abc import Mapping
from functools import lru_cache

from game.errors import InputError
from game.shapes.colours import LETTERS
from game.shapes.value import FIRST_CRYSTAL, LAYERS, PIN, Shape

FORMS = "CRSW"
"""Circle, square, star and diamond."""

_PARTS = {
    "--": 0,
    "P-": PIN,
    **{f + c: 1 + i | j << 4 for i, c in enumerate(LETTERS) for j, f in enumerate(FORMS)},
    **{"c" + c: FIRST_CRYSTAL + i // 4 | i % 4 << 4 for i, c in enumerate(LETTERS)},
}
_BITS = {
    text: sum((part >> plane & 1) << 16 * plane for plane in range(6))
    for text, part in _PARTS.items()
}
"""Each part as the bits of a shape that has it in its first cell."""
_TEXTS = {bits: text for text, bits in _BITS.items()}
_FIRST_CELL = sum(1 << 16 * plane for plane in range(6))


def parse_shape(code: str) -> Shape:
    """Read a shape's code. `--------` gives `NOTHING`."""
    code = code.strip()
    layers = code.split(":", LAYERS)
    parts = [_BITS.get(text, -1) for text in _pairs("".join(layers[:LAYERS])[: 8 * LAYERS])]
    if len(layers) > LAYERS or -1 in parts or any(len(layer) != 8 for layer in layers):
        shown = code if len(code) <= 50 else code[:50] + "…"
        raise InputError(f"{shown!r} is not a shape: {_problem(layers)}")
    bits = sum(part << cell for cell, part in enumerate(parts))
    return (bits + 2**63) % 2**64 - 2**63, bits >> 64


@lru_cache(maxsize=4096)
def shape_code(shape: Shape) -> str:
    return ":".join("".join(layer) for layer in shape_layers(shape))


def by_code(counts: Mapping[Shape, int]) -> dict[str, int]:
    """Key counts by code, sorted, since their order may depend on which thread delivered first."""
    return dict(sorted((shape_code(shape), count) for shape, count in counts.items()))


def shape_layers(shape: Shape) -> list[list[str]]:
    """The two-letter parts of each layer up to the highest that holds any, and at least one."""
    bits = int(shape[0]) % 2**64 | int(shape[1]) << 64
    cells = bits | bits >> 48
    height = max(((cells | cells >> 16 | cells >> 32) & 0xFFFF).bit_length() + 3 >> 2, 1)
    try:
        parts = [_TEXTS[bits >> cell & _FIRST_CELL] for cell in range(4 * height)]
    except KeyError:
        raise InputError("a shape holds a part that does not exist") from None
    return [parts[first : first + 4] for first in range(0, len(parts), 4)]


def _pairs(layer: str) -> list[str]:
    return [layer[i : i + 2] for i in range(0, len(layer), 2)]


def _problem(layers: list[str]) -> str:
    if len(layers) > LAYERS:
        return "it has a fifth layer, and Shapemill's shapes have at most four"
    for layer in layers:
        if len(layer) == 12:
            return "hexagonal shapes are not supported"
        if len(layer) != 8:
            return f"a layer has 8 letters, not {len(layer)}"
        for text in _pairs(layer):
            if text[0] in "XY":
                return f"the refined part {text[0]} is not supported"
            if text not in _PARTS:
                return f"{text!r} is no part (use C, R, S, W or c with a colour, P- or --)"
    return ""
