"""What the renderer asks of a back end."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from game.render.scene.draw_list import DrawList
from game.render.scene.ground import Ground
from game.render.scene.underground import Rock

Behind = Ground | Rock
Size = tuple[int, int]
Target = TypeVar("Target")


class BackEnd(ABC, Generic[Target]):
    """It draws lists from one atlas in one kind of window, and holds the cache's pixels."""

    parallel = True
    """Whether it may share its work among threads."""
    strip_rows = 192
    """It can draw so many rows of the cache again within a frame's time for chores."""

    @abstractmethod
    def size_cache(self, size: Size) -> None:
        """The cache's pixels are lost if its size changes."""

    @abstractmethod
    def paint_cache(self, nodes: DrawList, behind: Behind) -> None:
        """Draw a part of the still layer into the cache, whose edges wrap round."""

    @abstractmethod
    def draw(self, nodes: DrawList, behind: Behind | None, window: Target) -> None:
        """Draw a picture over its ground, or else over the cache, and stretch it to a window.

        A picture that has a ground of its own may spoil the cache.
        """

    @abstractmethod
    def serves(self, window: object) -> bool:
        """Whether it can draw in a window."""

    @abstractmethod
    def unseen_window(self, size: Size) -> Target | None:
        """A window to take a picture in, or None if the back end's device has gone."""
