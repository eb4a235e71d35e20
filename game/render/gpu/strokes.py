"""Draws the interface's strokes. An image is uploaded once, and kept while there is room."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from weakref import WeakKeyDictionary

import numpy as np
import pygame

from game.render.gpu.device import MULTIPLY, OVER, Device
from game.render.target.window import Colour, Mix, Outline, Stroke

_LEAST_ROOM = 1 << 22
_MASKS = (0xFF0000, 0xFF00, 0xFF)
_COLOUR, _IMAGE, _OPAQUE_IMAGE = range(3)


class StrokePainter:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._starts: WeakKeyDictionary[pygame.Surface, int] = WeakKeyDictionary()
        self._used = 0
        self._uploaded: Sequence[Stroke] = ()
        self._runs: list[tuple[range, bool]] = []
        """Each run of strokes is one draw call, and either multiplies or does not."""

    def draw(self, strokes: Sequence[Stroke]) -> None:
        tables = self._device.tables
        if strokes != self._uploaded:
            sources = [_simplified(each) for each in strokes]
            self._upload_images([each for each in sources if isinstance(each, pygame.Surface)])
            tables["strokes"].fill(np.array(list(map(self._words, strokes, sources)), np.int32))
            self._uploaded, self._runs, stop = strokes, [], 0
            for multiplies, run in groupby(each.mix == Mix.MULTIPLY for each in strokes):
                first, stop = stop, stop + len(list(run))
                self._runs.append((range(first, stop), multiplies))
        for quads, multiplies in self._runs:
            blend, words, images = (
                MULTIPLY if multiplies else OVER,
                tables["strokes"],
                tables["images"],
            )
            self._device.draw("strokes", quads, blend=blend, words=words, images=images)

    def _upload_images(self, images: list[pygame.Surface]) -> None:
        """Images lie one after another. When they reach the end, those in use start it afresh."""
        table = self._device.tables["images"]
        new = {image for image in images if image not in self._starts}
        if self._used + sum(image.width * image.height for image in new) > table.capacity:
            new = set(images)
            table.reserve(max(2 * sum(image.width * image.height for image in new), _LEAST_ROOM))
            self._starts.clear()
            self._used = 0
        for image in new:
            table.write(self._used, _pixels_of(image))
            self._starts[image] = self._used
            self._used += image.width * image.height

    def _words(self, stroke: Stroke, source: pygame.Surface | Colour) -> tuple[int, ...]:
        """They are laid out as `strokes.vert` reads them."""
        _, box, shown, mix = stroke
        if isinstance(source, pygame.Surface):
            # A surface with no opacity at all ignores its pixels' too.
            opacity, start = source.get_alpha(), self._starts[source]
            kind = _IMAGE if source.get_masks()[3] and opacity is not None else _OPAQUE_IMAGE
            return *shown, *box, start, *source.size, 255 if opacity is None else opacity, kind
        red, green, blue, alpha = source
        if mix == Mix.OVER:
            red, green, blue = (round(channel * alpha / 255) for channel in source[:3])
        return *shown, *box, red, green, blue, 0 if mix == Mix.ADD else alpha, _COLOUR


def _simplified(stroke: Stroke) -> pygame.Surface | Colour:
    """An outline becomes an image of its corners, whose middle the shader repeats."""
    source, (_, _, width, height), _, _ = stroke
    if not isinstance(source, Outline):
        return source
    most = 2 * max(source.width, source.radius) + 5
    return _corners(source, (min(width, most), min(height, most)))


@lru_cache(maxsize=64)
def _corners(outline: Outline, size: tuple[int, int]) -> pygame.Surface:
    image = pygame.Surface(size, pygame.SRCALPHA, 32)
    pygame.draw.rect(image, outline.colour, image.get_rect(), outline.width, outline.radius)
    return image


def _pixels_of(image: pygame.Surface) -> np.ndarray:
    is_plain = image.get_masks()[:3] == _MASKS and image.get_bitsize() == 32
    if is_plain and image.get_pitch() == 4 * image.width:
        return np.frombuffer(image.get_buffer(), np.uint32)  # type: ignore[call-overload,no-any-return]
    return np.frombuffer(pygame.image.tobytes(image, "BGRA"), np.uint32)
