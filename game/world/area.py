"""Rectangles of tiles."""

from typing import NamedTuple

WORLD_LIMIT = 2**30
"""Buildings stand less than this far from the origin, a little over 10⁹ tiles."""


class Area(NamedTuple):
    """The tiles with `left <= x < right` and `top <= y < bottom`."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of_tile(cls, x: int, y: int) -> "Area":
        return cls(x, y, x + 1, y + 1)

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def grown(self, margin: int) -> "Area":
        return Area(
            self.left - margin, self.top - margin, self.right + margin, self.bottom + margin
        )

    def holds(self, other: "Area") -> bool:
        return (
            self.left <= other.left
            and self.top <= other.top
            and other.right <= self.right
            and other.bottom <= self.bottom
        )

    def meets(self, other: "Area") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )

    def distance_to(self, other: "Area") -> int:
        """The fewest steps along the axes from a tile of this area to one of the other."""
        across = max(self.left + 1 - other.right, other.left + 1 - self.right, 0)
        return across + max(self.top + 1 - other.bottom, other.top + 1 - self.bottom, 0)
