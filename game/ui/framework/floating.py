"""Panels that have no corner of their own, and take the free place nearest to one they like."""

from itertools import product, takewhile
from typing import TypeVar

import pygame

from game.ui.shell.app import App
from game.ui.widgets.panel import GAP, MARGIN, Board, Panel

Shown = TypeVar("Shown")

_SIDEWAYS = 3
"""A step towards the middle of the window hides more of the map than a step down its edge."""


class Floating(Panel[Shown]):
    """A floating panel keeps clear of the panels that come before it on the board."""

    side = 0
    """The panel likes this edge: 0 for the left and 1 for the right."""
    stays = False
    """Whether it keeps its place while that is free, as a panel that is clicked should."""

    def __init__(self, app: App, board: Board) -> None:
        self._app, self._board = app, board
        self._rect = self._room = pygame.Rect()
        self._placed_among: object = None

    @property
    def rect(self) -> pygame.Rect:
        return self._rect

    @rect.setter
    def rect(self, offered: pygame.Rect) -> None:
        """The board offers the middle of the window, of which only the size is taken."""
        theme, window = self._app.theme, self._app.window.get_rect()
        room, gap = window.inflate(-2 * theme.px(MARGIN), -2 * theme.px(MARGIN)), theme.px(GAP)
        before = takewhile(lambda panel: panel is not self, self._board.panels)
        taken = [panel.rect.inflate(2 * gap, 2 * gap) for panel in before if panel.sheet]
        if (offered.size, room, taken) == self._placed_among:
            return
        kept = pygame.Rect(self._rect.topleft, offered.size)
        can_stay = self.stays and room == self._room and room.contains(kept)
        if not can_stay or kept.collidelist(taken) >= 0:
            kept = free_place(offered.size, room, taken, self.side)
        self._rect, self._room, self._placed_among = kept, room, (offered.size, room, taken)


def free_place(
    size: tuple[int, int], room: pygame.Rect, taken: list[pygame.Rect], side: int
) -> pygame.Rect:
    """Find a place as near to a top corner of the room as is free, or else where it covers the
    least."""
    width = size[0]
    liked = room.left + (room.width - width) * side
    lefts = {liked, *(rect.left - width if side else rect.right for rect in taken)}
    tops = {room.top, *(rect.bottom for rect in taken)}

    def cost(place: pygame.Rect) -> tuple[int, int]:
        covered = sum(part.width * part.height for part in map(place.clip, taken))
        return covered, _SIDEWAYS * abs(place.left - liked) + place.top

    return min((pygame.Rect(corner, size).clamp(room) for corner in product(lefts, tops)), key=cost)
