"""What the pages of the statistics share: the frame, its tabs, and a list that scrolls."""

from collections.abc import Mapping
from typing import TypeVar

import pygame

from game.ui.input.keys import Action, action_of
from game.ui.widgets.dialogs import INSET, Dialog
from game.ui.widgets.sheet import Act, Sheet
from game.ui.widgets.tabs import paint_tabs
from game.ui.widgets.theme import Theme, Type

Shown = TypeVar("Shown")

WIDTH, HEIGHT = 972, 624
RIGHT = WIDTH - INSET
INTERVAL = 0.5
"""So many seconds pass between two looks at the referee."""
_TABS_LEFT = INSET + 116


class Page(Dialog[Shown]):
    pauses = False
    title: str
    list_top: int
    row_height: int
    rows: int
    """So many show at once."""

    def __init__(self, pages: Mapping[str, Act]) -> None:
        """`pages` opens each page, by its title."""
        self._pages = pages
        self._scroll, self._dragging = 0.0, False

    def length(self) -> int:
        raise NotImplementedError

    @property
    def first(self) -> int:
        return max(min(round(self._scroll), self.length() - self.rows), 0)

    def scroll(self, rows: float) -> None:
        self._scroll = max(min(self._scroll + rows, self.length() - self.rows), 0)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEWHEEL:
            self.scroll(-event.precise_y)
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            self._drag(event)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dragging = False
        elif event.type == pygame.KEYDOWN:
            self.press(event)

    def press(self, event: pygame.Event) -> None:
        scrolls = {
            pygame.K_UP: -1,
            pygame.K_DOWN: 1,
            pygame.K_PAGEUP: -self.rows,
            pygame.K_PAGEDOWN: self.rows,
            pygame.K_HOME: -self.length(),
            pygame.K_END: self.length(),
        }
        if event.key in scrolls:
            self.scroll(scrolls[event.key])
        elif event.key == pygame.K_TAB:
            titles = list(self._pages)
            step = -1 if event.mod & pygame.KMOD_SHIFT else 1
            self.closing(self._pages[titles[(titles.index(self.title) + step) % len(titles)]])()
        elif action_of(event) == Action.STATISTICS:
            self.close()
        else:
            super().handle(event)

    def begin(self, theme: Theme, things: str, if_empty: str) -> Sheet:
        """Paint all but the rows. `things` names what they list."""
        sheet, length = self.frame(theme, "Statistics", WIDTH, HEIGHT), self.length()
        tabs = {title: self.closing(show) for title, show in self._pages.items()}
        paint_tabs(sheet, (_TABS_LEFT, 18), tabs, self.title)
        room = self.rows * self.row_height - 4
        if not length:
            sheet.text(if_empty, (WIDTH / 2, self.list_top + room / 2), colour="quiet", align=0.5)
        elif length > self.rows:
            thumb = max(room * self.rows / length, 24)
            down = (room - thumb) * self.first / (length - self.rows)
            sheet.box((RIGHT + 8, self.list_top, 6, room), "well", radius=3)
            sheet.box((RIGHT + 8, self.list_top + down, 6, thumb), "quiet", radius=3)
            words = f"{self.first + 1:,}–{self.first + self.rows:,} of {length:,} {things}"
            sheet.text(words, (RIGHT, HEIGHT - 18), Type.SMALL, "quiet", 1)
        return sheet

    def _drag(self, event: pygame.Event) -> None:
        """The scrollbar's thumb goes to the mouse."""
        if not self.sheet:
            return
        box = RIGHT, self.list_top, INSET, self.rows * self.row_height
        track = self.sheet.rect(box).move(self.rect.topleft)
        if event.type == pygame.MOUSEBUTTONDOWN:
            self._dragging = event.button == pygame.BUTTON_LEFT and track.collidepoint(event.pos)
        if self._dragging:
            middle = (event.pos[1] - track.top) / track.height * self.length()
            self.scroll(middle - self.rows / 2 - self._scroll)
