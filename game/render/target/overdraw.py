"""The overdraw cache: the still layer, for more of the plane than the screen shows.

Its pixels wrap round, so that panning moves none of them: only the strip that comes into reach
is drawn. All areas here are rectangles of the plane, in pixels.
"""

from collections.abc import Callable, Iterator

from game.render.target.back_end import Size
from game.render.view.projection import overlap
from game.world.area import Area

MARGIN = 160
_NOWHERE = Area(0, 0, 0, 0)

Paint = Callable[[Area], None]
"""Draws the still layer of an area into the cache, whose pixels the back end holds."""


class Overdraw:
    def __init__(self) -> None:
        self.area = _NOWHERE
        """The part of the plane that the cache holds."""
        self.painted = 0
        """Counts the pixels drawn into the cache."""
        self.size: Size = (0, 0)
        self._outdated = _NOWHERE

    def forget(self) -> None:
        self.area = self._outdated = _NOWHERE

    def outdate(self, area: Area) -> None:
        """Note that some cached pixels will do for now, but `refresh` should draw them again."""
        if _size(area := overlap(area, self.area)):
            old = self._outdated if _size(self._outdated) else area
            self._outdated = Area(*map(min, old[:2], area[:2]), *map(max, old[2:], area[2:]))

    def cover(self, screen: Area, known: Area, edits: list[Area], paint: Paint) -> None:
        """Bring the pixels on screen up to date. `paint` works only in `known`, which has them."""
        if self.size != (size := (screen.width + 2 * MARGIN, screen.height + 2 * MARGIN)):
            self.size = size
            self.forget()
        self.area = overlap(self.area, overlap(screen.grown(MARGIN), known))
        touched = [overlap(edit, self.area) for edit in edits if edit.meets(self.area)]
        if not _size(overlap(self.area, screen)) or sum(map(_size, touched)) > _size(screen):
            self.area, self._outdated, touched = screen, _NOWHERE, [screen]
        for area in touched:
            self._paint(area, paint)
        # A thin strip costs nearly as much as a wider one, which will last for some frames.
        goal = overlap(screen.grown(min(screen.height // 16, MARGIN // 2)), known)
        for side in range(4):
            if _shortfall(self.area, screen, side) > 0:
                self._extend(side, goal, paint)

    def fill_margins(self, screen: Area, known: Area, paint: Paint) -> Iterator[None]:
        """A chore: draw ahead of the view, on the side with the least to spare first."""
        goal = overlap(screen.grown(MARGIN), known)
        for side in sorted(range(4), key=lambda side: -_shortfall(self.area, screen, side)):
            if _shortfall(self.area, goal, side) > MARGIN // 3:
                self._extend(side, goal, paint)
                yield

    def refresh(self, paint: Paint, strip_rows: int) -> Iterator[None]:
        """A chore: draw again what is outdated, strip by strip."""
        while _size(left := overlap(self._outdated, self.area)):
            bottom = min(left.top + strip_rows, left.bottom)
            self._outdated = left._replace(top=bottom)
            self._paint(left._replace(bottom=bottom), paint)
            yield

    def _extend(self, side: int, goal: Area, paint: Paint) -> None:
        if _shortfall(self.area, goal, side) > 0:
            edges, strip = list(self.area), list(self.area)
            strip[side ^ 2] = edges[side]
            edges[side] = strip[side] = goal[side]
            self._paint(Area(*strip), paint)
            self.area = Area(*edges)

    def _paint(self, area: Area, paint: Paint) -> None:
        paint(area)
        self.painted += _size(area)


def _shortfall(held: Area, goal: Area, side: int) -> int:
    """Sides are numbered like an area's edges: left, top, right, bottom."""
    return held[side] - goal[side] if side < 2 else goal[side] - held[side]


def _size(area: Area) -> int:
    return area.width * area.height
