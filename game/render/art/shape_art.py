"""Draws shapes, as SVG."""

from collections.abc import Callable

import pygame

from game.render.art.files import COLOURS, OUTLINE, UNITS
from game.render.art.patterns import ink_over, primaries
from game.render.art.pictures import load_svg
from game.render.art.tints import BLACK, WHITE, Colour, mixed
from game.shapes.codes import shape_layers
from game.shapes.colours import LETTERS
from game.shapes.value import Shape

ICON_UNITS = 60
"""The side of the square that holds any shape, in a tile of `UNITS`."""
RADII = (27.0, 20.75, 14.5, 8.25)
_STROKE = 2.6
_PATTERN_PITCH = 8
_STEEL: Colour = (143, 157, 180)

_FORMS = {
    "C": "M0 0V-1A1 1 0 0 1 1 0Z",
    "R": "M0 0V-.86H.86V0Z",
    "S": "M0 0V-.52L.98-.98L.52 0Z",
    "W": "M0 0V-1.04L1.04 0Z",
    "c": "M0 0V-1H.42L1-.42V0Z",
}
"""Each form's north-east quadrant, at radius 1."""


def shape_image(
    shape: Shape, size: int, canvas: int = UNITS, patterned: bool = False
) -> pygame.Surface:
    """The shape at the centre of a square of `size` pixels, which is `canvas` units wide."""
    # A dark disc behind the shape shows what is missing.
    disc = f'<circle r="{RADII[0] + 1.3}" fill="{_hex(OUTLINE)}" opacity=".45"/>'
    image = load_svg(_svg(shape, canvas, _part, disc), (size, size))
    if patterned:
        key = load_svg(_svg(shape, canvas, _primaries), (size, size))
        ink_over(image, key, _PATTERN_PITCH * size / canvas)
    return image


def _svg(shape: Shape, canvas: int, draw: Callable[[str, float], str], behind: str = "") -> bytes:
    parts = [
        f'<g transform="rotate({90 * quadrant}) scale({radius})">{draw(part, radius)}</g>'
        for layer, radius in zip(shape_layers(shape), RADII, strict=False)
        for quadrant, part in enumerate(layer)
        if part != "--"
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{UNITS}" height="{UNITS}" '
        f'viewBox="{-canvas / 2} {-canvas / 2} {canvas} {canvas}" stroke-linejoin="round">'
        f"{behind}{''.join(parts)}</svg>"
    ).encode()


def _part(part: str, radius: float) -> str:
    """Black would vanish into a dark outline, so it has a light one."""
    line = mixed(OUTLINE, WHITE, 0.6) if part[1] == "k" else OUTLINE
    stroke = f'stroke="{_hex(line)}" stroke-width="{_STROKE / radius:.4f}"'
    if part == "P-":
        return (
            f'<circle cx=".66" cy="-.66" r=".29" fill="{_hex(_STEEL)}" {stroke}/>'
            f'<circle cx=".66" cy="-.66" r=".1" fill="{_hex(mixed(_STEEL, WHITE, 0.8))}"/>'
        )
    form, colour = _FORMS[part[0]], COLOURS[LETTERS.index(part[1])]
    if part[0] != "c":
        return f'<path d="{form}" fill="{_hex(colour)}" {stroke}/>'
    facets = (
        (form, mixed(colour, BLACK, 0.3)),
        ("M0 0L.42-1L1-.42Z", colour),
        ("M0 0V-1H.42Z", mixed(colour, WHITE, 0.6)),
        ("M.5-.78L.78-.5L.44-.44Z", mixed(colour, WHITE, 0.9)),
    )
    faces = "".join(f'<path d="{path}" fill="{_hex(fill)}"/>' for path, fill in facets)
    return f'{faces}<path d="{form}" fill="none" {stroke}/>'


def _primaries(part: str, radius: float) -> str:
    """Draws a part into the key, which is the image that says where each pattern goes."""
    if part == "P-":
        return '<circle cx=".66" cy="-.66" r=".29"/>'
    fill = _hex(primaries(LETTERS.index(part[1])))
    stroke = f'stroke="#000" stroke-width="{_STROKE / radius:.4f}"'
    return f'<path d="{_FORMS[part[0]]}" fill="{fill}" {stroke}/>'


def _hex(colour: Colour) -> str:
    return "#" + bytes(colour).hex()
