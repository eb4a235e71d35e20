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
_TEXTS = {part: text for text, part in _PARTS.items()}


def parse_shape(code: str) -> Shape:
    """Read a code. `--------` is nothing."""
    code = code.strip()
    layers = code.split(":", LAYERS)
    problem = _problem(layers)
    if problem:
        shown = code if len(code) <= 50 else code[:50] + "…"
        raise InputError(f"{shown!r} is not a shape: {problem}")
    bits = 0
    for cell, text in enumerate(text for layer in layers for text in _pairs(layer)):
        for plane in range(6):
            bits |= (_PARTS[text] >> plane & 1) << 16 * plane + cell
    return (bits + 2**63) % 2**64 - 2**63, bits >> 64


@lru_cache(maxsize=4096)
def shape_code(shape: Shape) -> str:
    return ":".join("".join(layer) for layer in shape_layers(shape))


def by_code(counts: Mapping[Shape, int]) -> dict[str, int]:
    """Sorted, because the order of counts may depend on which thread delivered first."""
    return dict(sorted((shape_code(shape), count) for shape, count in counts.items()))


def shape_layers(shape: Shape) -> list[list[str]]:
    """The two-letter parts of each layer up to the highest that holds any, and at least one."""
    bits = int(shape[0]) % 2**64 | int(shape[1]) << 64
    parts = [sum((bits >> 16 * p + cell & 1) << p for p in range(6)) for cell in range(16)]
    if any(part not in _TEXTS for part in parts):
        raise InputError("a shape holds a part that does not exist")
    height = max((cell // 4 for cell, part in enumerate(parts) if part), default=0) + 1
    return [[_TEXTS[part] for part in parts[4 * i : 4 * i + 4]] for i in range(height)]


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
