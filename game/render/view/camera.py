"""Where the player is looking, and how the view eases from one place to the next."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from game.world.area import WORLD_LIMIT, Area

Point = tuple[float, float]

MAX_ZOOM = 128.0
WIDEST_VIEW = 8000
_WHOLE_ZOOM = 8
"""At this size and above, the zoom rests on whole pixels, where every tile is drawn alike."""
_ZOOM_HALF_LIFE = 0.045
_GLIDE_SECONDS = 0.7


class _Glide(NamedTuple):
    start: Point
    end: Point
    start_zoom: float


@dataclass
class Camera:
    """Tile (x, y) covers x to x + 1 and y to y + 1. Floats place it to 10⁻⁶ tile at 10⁹."""

    size: tuple[int, int]
    """The window, in pixels."""
    x: float = 0.0
    y: float = 0.0
    """The point at the centre of the window, in tiles."""
    zoom: float = 48.0
    """The width of a tile, in pixels."""
    floor: int = 0
    widest: float = WIDEST_VIEW
    """The most tiles that the window's longer side may show."""
    is_riding: bool = field(default=False, init=False)
    """A ride lasts from `ride_to` until the camera is moved in any other way."""
    _goal: float | None = field(default=None, init=False)
    _pivot: Point = field(default=(0.0, 0.0), init=False)
    _glide: _Glide | None = field(default=None, init=False)
    _glided: float = field(default=0.0, init=False)

    def __post_init__(self) -> None:
        self.jump_to(self.x, self.y, self.zoom)

    @property
    def min_zoom(self) -> float:
        return max(self.size) / self.widest

    @property
    def goal_zoom(self) -> float:
        """The zoom at which the camera will come to rest."""
        return self._goal or self.zoom

    @property
    def moving(self) -> bool:
        return self._goal is not None

    def to_world(self, pixel: Point) -> Point:
        return (
            self.x + (pixel[0] - self.size[0] / 2) / self.zoom,
            self.y + (pixel[1] - self.size[1] / 2) / self.zoom,
        )

    def to_screen(self, point: Point) -> Point:
        return (
            (point[0] - self.x) * self.zoom + self.size[0] / 2,
            (point[1] - self.y) * self.zoom + self.size[1] / 2,
        )

    def tile_at(self, pixel: Point) -> tuple[int, int]:
        x, y = self.to_world(pixel)
        return math.floor(x), math.floor(y)

    def area(self) -> Area:
        """Every tile that shows, even in part."""
        right, bottom = self.to_world(self.size)
        return Area(*self.tile_at((0, 0)), math.ceil(right), math.ceil(bottom))

    def resize(self, size: tuple[int, int]) -> None:
        self.size = size
        self.zoom = self._allowed(self.zoom)

    def pan(self, dx: float, dy: float) -> None:
        """Move the view right and down by so many pixels. This ends a glide."""
        self.is_riding &= not (dx or dy)
        self._end_glide()
        self._centre_on(self.x + dx / self.zoom, self.y + dy / self.zoom)

    def zoom_by(self, factor: float, about: Point | None = None) -> None:
        """Start easing the zoom. What lies under the pixel `about` stays there."""
        self._end_glide()
        self._goal = self._allowed(self.goal_zoom * factor)
        if self._goal >= _WHOLE_ZOOM and _resting(self._goal) == self.zoom and factor != 1:
            self._goal = self._allowed(self.zoom + math.copysign(1, factor - 1))
        self._pivot = about or (self.size[0] / 2, self.size[1] / 2)

    def jump_to(self, x: float, y: float, zoom: float | None = None) -> None:
        self._goal = self._glide = None
        self.is_riding = False
        self.zoom = self._allowed(zoom or self.zoom)
        self._centre_on(x, y)

    def glide_to(self, x: float, y: float, zoom: float | None = None) -> None:
        """Start flying to a point, drawing back on the way if it is far."""
        self._goal = self._allowed(_resting(zoom or self.goal_zoom))
        self._glide, self._glided = _Glide((self.x, self.y), (x, y), self.zoom), 0.0
        self.is_riding = False

    def ride_to(self, x: float, y: float) -> None:
        """Keep up with something that moves. The zoom goes on easing."""
        self._end_glide()
        self._centre_on(x, y)
        self.is_riding = True

    def fit(self, area: Area, glide: bool = False) -> None:
        """Show a whole area with a little room round it, as far as the zoom allows."""
        zoom = min(
            pixels / (tiles * 1.04 + 2)
            for pixels, tiles in zip(self.size, (area.width, area.height), strict=True)
        )
        go = self.glide_to if glide else self.jump_to
        centre = (area.left + area.right) / 2, (area.top + area.bottom) / 2
        go(*centre, math.floor(zoom) if zoom >= _WHOLE_ZOOM else zoom)

    def advance(self, seconds: float) -> None:
        """Carry on easing. Call it once a frame."""
        if self._glide:
            self._fly(self._glide, seconds)
        elif self._goal:
            self._ease(self._allowed(_resting(self._goal)), seconds)

    def _ease(self, goal: float, seconds: float) -> None:
        x, y = self.to_world(self._pivot)
        self.zoom = goal * (self.zoom / goal) ** 0.5 ** (seconds / _ZOOM_HALF_LIFE)
        if abs(self.zoom / goal - 1) * max(self.size) < 1:
            self.zoom, self._goal = goal, None
        moved_x, moved_y = self.to_world(self._pivot)
        self._centre_on(self.x + x - moved_x, self.y + y - moved_y)

    def _fly(self, glide: _Glide, seconds: float) -> None:
        self._glided += seconds / _GLIDE_SECONDS
        if self._glided >= 1:
            self.jump_to(*glide.end, self._goal)
            return
        along = _smooth(self._glided)
        zoom = glide.start_zoom * (self.goal_zoom / glide.start_zoom) ** along
        both_ends = self._allowed(max(self.size) / max(math.dist(glide.start, glide.end), 1))
        self.zoom = zoom * min(both_ends / zoom, 1) ** math.sin(math.pi * self._glided)
        # Most of the way is covered while drawn back, so the ground never races past.
        along = _smooth(along)
        self._centre_on(*(a + (b - a) * along for a, b in zip(glide.start, glide.end, strict=True)))

    def _end_glide(self) -> None:
        if self._glide:
            self._glide, self._goal = None, self.zoom
            self._pivot = self.size[0] / 2, self.size[1] / 2

    def _allowed(self, zoom: float) -> float:
        return min(max(zoom, self.min_zoom), MAX_ZOOM)

    def _centre_on(self, x: float, y: float) -> None:
        self.x, self.y = (float(min(max(v, -WORLD_LIMIT), WORLD_LIMIT)) for v in (x, y))


def _resting(zoom: float) -> float:
    return float(round(zoom)) if zoom >= _WHOLE_ZOOM else zoom


def _smooth(fraction: float) -> float:
    return fraction * fraction * (3 - 2 * fraction)
