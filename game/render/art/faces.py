"""The picture of a signal, as a display, a constant or a panel shows it."""

from typing import NamedTuple

import pygame

from game.render.art.files import COLOURS, UNITS
from game.render.art.lettering import bold_for_now
from game.render.art.patterns import ink_over, primaries
from game.render.art.pictures import Picture, Pixels, load_svg, pixels_of
from game.render.art.shape_art import ICON_UNITS, shape_image
from game.render.art.signal_sprites import CONFLICT as IN_CONFLICT
from game.render.art.signal_sprites import FALSE, INKS, TRUE
from game.render.art.tints import Colour
from game.shapes.signals import COLOUR, CONFLICT, NULL, Signal

_DISC = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64">'
    '<rect x="{0}" y="{0}" width="{1}" height="{1}" rx="{2}" fill="#{3}" stroke="#{4}"/></svg>'
)
_BACKING: Colour = (21, 29, 23)
_RIM: Colour = (120, 128, 146)
_LETTER_HEIGHT, _LINE_ROOM = 0.7, 0.88
"""The height of the letters and the room for the line, as shares of the face's width."""


class Face(NamedTuple):
    """A face lies in the middle of a square of tiles, and hides the art's glyph there."""

    shown: Signal | str
    tiles: int
    units: int
    """The face's own width, in the art's units."""
    is_round: bool = False


def face_picture(face: Face, patterned: bool) -> Picture:
    def draw(size: int) -> Pixels:
        canvas = pygame.Surface((face.tiles * size,) * 2, pygame.SRCALPHA)
        # The width is odd or even as the canvas's is, so that the face is exactly centred.
        width = max(canvas.width - 2 * round((canvas.width - face.units * size / UNITS) / 2), 1)
        backing = _patch(width, 0, 32 if face.is_round else 5, _BACKING, _BACKING)
        for image in (backing, signal_image(face.shown, max(width * 15 // 16, 1), patterned)):
            canvas.blit(image, image.get_rect(center=canvas.get_rect().center))
        return pixels_of(canvas)

    return Picture.drawn(draw)


def signal_image(shown: Signal | str, size: int, patterned: bool) -> pygame.Surface:
    """The image fits in a square of `size` pixels. Text is written as it is."""
    if isinstance(shown, str):
        return _written(shown, size, INKS[TRUE])
    number, tag = divmod(shown[1], 4)
    if shown[0]:
        return shape_image(shown, size, ICON_UNITS, patterned)
    if shown in (NULL, CONFLICT):
        return _written(*(("–", size, INKS[FALSE]), ("!", size, INKS[IN_CONFLICT]))[tag])
    if tag != COLOUR:
        return _written(str(number), size, INKS[TRUE if number else FALSE])
    image = _patch(size, 6, 26, COLOURS[number], _RIM)
    if patterned:
        ink_over(image, _patch(size, 6, 26, primaries(number), (0, 0, 0)), size / 5)
    return image


def _patch(size: int, inset: int, radius: int, fill: Colour, edge: Colour) -> pygame.Surface:
    svg = _DISC.format(inset, 64 - 2 * inset, radius, bytes(fill).hex(), bytes(edge).hex())
    return load_svg(svg.encode(), (size, size))


def _written(text: str, size: int, ink: Colour) -> pygame.Surface:
    points = round(size * _LETTER_HEIGHT)
    width = bold_for_now(points).size(text)[0]
    line = bold_for_now(min(points, int(points * size * _LINE_ROOM / width))).render(text, ink)
    return line.subsurface(line.get_bounding_rect())
