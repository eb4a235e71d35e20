"""Round signs: what a seam gives or a module makes, and where the vortex lies over the mine."""

from dataclasses import dataclass
from functools import lru_cache

import pygame

from game.render.art.files import COLOURS, OUTLINE, UNITS
from game.render.art.lettering import bold_for_now
from game.render.art.map_tiles import LOADS
from game.render.art.patterns import ink_over, primaries
from game.render.art.pictures import Picture, load_svg, pixels_of
from game.render.art.profiles import GLOW, ROUTES
from game.render.art.shape_art import ICON_UNITS, shape_image
from game.render.art.tints import Colour
from game.shapes.colours import parse_colour
from game.shapes.main_colour import main_colour
from game.shapes.value import Shape

SIGN_TILES = (2, 4, 7, 11, 18, 30, 52, 90)
"""A sign has a sprite for each of these widths."""
ORE: Colour = (240, 196, 140)
"""Seams of uncoloured shapes glow in this, since grey would not."""
GLOWS = tuple(ORE if n == parse_colour("u") else colour for n, colour in enumerate(COLOURS))
"""By a colour's number."""

_DROP = "M64 22 C76 42 91 56 91 75 A27 27 0 0 1 37 75 C37 56 52 42 64 22 Z"
_FILLED_DROP = f'<path d="{_DROP}" fill="{{}}"/>'


@dataclass(frozen=True)
class Sign:
    load: Shape | None
    """A shape, or 0 and a colour. None marks the vortex."""
    grade: int = 0
    """Without one, it is the bare picture that each block of a seam has."""
    is_product: bool = False
    """It has a disc but no grade, and stands on the map above ground."""


def colour_of(load: Shape) -> int:
    return int(main_colour(*load)) if load[0] else load[1]


def sign_picture(sign: Sign, patterned: bool) -> Picture:
    if sign.load is None:
        image = _vortex()
    elif sign.is_product:
        image = _product(sign.load, patterned)
    else:
        image = _seam(sign.load, sign.grade, patterned)
    return Picture(pixels_of(image), UNITS)


def _drawn(*parts: str) -> pygame.Surface:
    return _loaded(*parts).copy()


@lru_cache(maxsize=64)
def _loaded(*parts: str) -> pygame.Surface:
    """Most signs share their discs, each of which takes a millisecond to draw."""
    svg = f'<svg width="{UNITS}" height="{UNITS}">{"".join(parts)}</svg>'
    return load_svg(svg.encode(), (UNITS, UNITS))


def _hex(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"


def _vortex() -> pygame.Surface:
    ink = f'fill="none" stroke="{_hex(GLOW)}" stroke-width="4" stroke-linecap="round" opacity=".4"'
    arm = "M64 28 C88 34 88 60 68 64"
    arms = (f'<path d="{arm}" {ink} transform="rotate({by} 64 64)"/>' for by in (0, 120, 240))
    return _drawn(f'<circle cx="64" cy="64" r="54" {ink} stroke-dasharray="9 12.2"/>', *arms)


def _product(load: Shape, patterned: bool) -> pygame.Surface:
    """A sign is shown far smaller than it is drawn, so its paint's pattern is coarse."""
    colour, dark = colour_of(load), _hex(OUTLINE)
    image = _drawn(
        f'<circle cx="64" cy="64" r="64" fill="{dark}"/>',
        f'<circle cx="64" cy="64" r="55" fill="none" stroke="{_hex(ROUTES)}" stroke-width="5"/>',
    )
    if load[0]:
        shape = shape_image(load, 96, ICON_UNITS, patterned)
        image.blit(shape, shape.get_rect(center=image.get_rect().center))
        return image
    paint = '<circle cx="64" cy="64" r="53" fill="{}"/>' if patterned else _FILLED_DROP
    image.blit(_drawn(paint.format(_hex(LOADS[colour]))))
    if patterned:
        ink_over(image, _drawn(paint.format(_hex(primaries(colour)))), 36)
    return image


def _seam(load: Shape, grade: int, patterned: bool) -> pygame.Surface:
    glow, dark = _hex(GLOWS[colour_of(load)]), _hex(OUTLINE)
    disc = f'<circle cx="64" cy="64" r="57" fill="{dark}" stroke="{glow}" stroke-width="4"/>'
    drop = f'<path d="{_DROP}" fill="{glow}" stroke="{dark}" stroke-width="3"/>'
    image = _drawn(disc * bool(grade), drop * (not load[0]))
    if load[0]:
        shape = shape_image(load, 96 if grade else UNITS, ICON_UNITS, patterned)
        image.blit(shape, shape.get_rect(center=image.get_rect().center))
    elif patterned:
        ink_over(image, _drawn(_FILLED_DROP.format(_hex(primaries(load[1])))), 24)
    if grade:
        tag = f'<circle cx="105" cy="105" r="20" fill="{glow}" stroke="{dark}" stroke-width="4"/>'
        image.blit(_drawn(tag))
        number = bold_for_now(32).render(str(grade), OUTLINE)
        image.blit(number, number.get_rect(center=(105, 104)))
    return image
