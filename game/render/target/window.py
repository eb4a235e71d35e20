"""What one frame is drawn in: first the world, and then the interface's strokes.

An image must not change once it has been drawn, since a window knows it by its identity.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

import pygame
from pygame.typing import ColorLike, Point, RectLike

from game.render.art.atlas import Atlas
from game.render.target.back_end import BackEnd, Size

Box = tuple[int, int, int, int]
"""A box is left, top, width and height, in pixels."""
Colour = tuple[int, int, int, int]
Place = Point | pygame.Rect | pygame.FRect
"""A rectangle stands for its top left corner."""


class Mix(IntEnum):
    OVER = 0
    ADD = 1
    MULTIPLY = 2


class Outline(NamedTuple):
    colour: Colour
    width: int
    radius: int


Source = pygame.Surface | Outline | Colour


class Stroke(NamedTuple):
    """It lies in a box, and shows in a part of that."""

    source: Source
    box: Box
    shown: Box
    mix: Mix = Mix.OVER


class Window(ABC):
    """A window lasts for one frame. Its methods are like those of a `pygame.Surface`."""

    def __init__(self, size: Size) -> None:
        self.size, (self.width, self.height) = size, size
        self.is_seen = True
        """The world is not drawn in a window that nobody can see."""
        self.rate = 60
        """So many frames are wanted in a second."""
        self.world: object = None
        """This differs between two frames if the world looks different in them."""
        self.strokes: list[Stroke] = []
        self._clip = self.get_rect()

    @abstractmethod
    def back_end(self, atlas: Atlas) -> BackEnd[Any]:
        """Make a back end that serves this window."""

    @abstractmethod
    def picture(self) -> pygame.Surface:
        """What has been drawn so far. A later frame may draw over it."""

    def finish(self) -> None:  # noqa: B027
        """Draw whatever has been put off, before the frame is shown."""

    def looks_like(self, other: "Window") -> bool:
        return (self.size, self.world, self.strokes) == (other.size, other.world, other.strokes)

    def get_rect(self) -> pygame.Rect:
        return pygame.Rect((0, 0), self.size)

    def set_clip(self, rect: RectLike | None) -> None:
        self._clip = self.get_rect() if rect is None else self.get_rect().clip(rect)

    def blit(self, image: pygame.Surface, place: Place = (0, 0)) -> None:
        self._add(image, pygame.Rect((place[0], place[1]), image.size))

    def fblits(self, placed: Iterable[tuple[pygame.Surface, Place]]) -> None:
        for image, place in placed:
            self.blit(image, place)

    def fill(self, colour: ColorLike, rect: RectLike | None = None, mix: Mix = Mix.OVER) -> None:
        """A colour that lies `OVER` the picture may be translucent."""
        self._add(_channels(colour), self._clip if rect is None else pygame.Rect(rect), mix)

    def outline(self, colour: ColorLike, rect: RectLike, width: int, radius: int = 0) -> None:
        """Draw a line along the inside of a rectangle with round corners."""
        self._add(Outline(_channels(colour), width, radius), pygame.Rect(rect))

    def circle(self, colour: ColorLike, centre: Point, radius: float, width: int = 0) -> None:
        """Draw a smooth disc, or a ring if it has a `width`."""
        image = _circle(int(pygame.Color(colour)), int(radius), width)
        self.blit(image, image.get_rect(center=(centre[0], centre[1])))

    def _add(self, source: Source, rect: pygame.Rect, mix: Mix = Mix.OVER) -> None:
        if shown := self._clip.clip(rect):
            self.strokes.append(Stroke(source, (*rect,), (*shown,), mix))
            self._draw(self.strokes[-1])

    @abstractmethod
    def _draw(self, stroke: Stroke) -> None:
        """A stroke has just been added."""


def _channels(colour: ColorLike) -> Colour:
    red, green, blue, alpha = pygame.Color(colour)
    return red, green, blue, alpha


@lru_cache(maxsize=16)
def _circle(colour: int, radius: int, width: int) -> pygame.Surface:
    image = pygame.Surface((2 * radius + 5,) * 2, pygame.SRCALPHA, 32)
    image.fill(pygame.Color(colour & ~0xFF))
    pygame.draw.aacircle(image, pygame.Color(colour), (radius + 2,) * 2, radius, width)
    return image
