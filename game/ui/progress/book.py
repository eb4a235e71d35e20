"""The screen that holds the roadmap, research, orders and achievements, each under a tab."""

from collections.abc import Sequence
from functools import partial

import pygame

from game.campaign.standing import Standing
from game.campaign.unfolding import knows_orders, knows_research
from game.render.target.window import Window
from game.ui.factory.playthrough import Playthrough
from game.ui.input.keys import Action, action_of
from game.ui.progress.page import HEIGHT, LEFT, RIGHT, WIDTH, Page
from game.ui.widgets.dialogs import Dialog
from game.ui.widgets.sheet import Sheet
from game.ui.widgets.tabs import paint_tabs
from game.ui.widgets.theme import Theme, Type
from game.ui.words.figures import short_figure

_TURNS = {Action.NORTH: -1, Action.WEST: -1, Action.SOUTH: 1, Action.EAST: 1}


class ProgressBook(Dialog[object]):
    pauses = False

    def __init__(self, game: Playthrough, pages: Sequence[Page], first: Page) -> None:
        self.page = first
        self._game, self._pages = game, pages
        self._seconds = self._wheeled = 0.0

    def handle(self, event: pygame.Event) -> None:
        action = action_of(event) if event.type == pygame.KEYDOWN else None
        if event.type == pygame.MOUSEWHEEL:
            # A trackpad sends many small steps.
            self._wheeled -= event.precise_y
            self.page.turn(steps := int(self._wheeled))
            self._wheeled -= steps
        elif action == self.page.action:
            self.close()
        elif action == Action.VARIANT:
            step = -1 if event.mod & pygame.KMOD_SHIFT else 1
            self.page = self._pages[(self._pages.index(self.page) + step) % len(self._pages)]
        elif action in _TURNS:
            self.page.turn(_TURNS[action])
        else:
            self.page = next((page for page in self._pages if page.action == action), self.page)
            super().handle(event)

    def advance(self, seconds: float) -> None:
        self._seconds = seconds

    def shows(self) -> object:
        standing, page = self._game.standing, self.page
        return page, page.turned, page.shows(standing), _figures(standing)

    def paint(self, theme: Theme, shown: object) -> Sheet:
        sheet, right = self.frame(theme, "", WIDTH, HEIGHT), RIGHT - 44.0
        tabs = {page.title: partial(setattr, self, "page", page) for page in self._pages}
        paint_tabs(sheet, (LEFT, 18), tabs, self.page.title)
        for caption, figure in _figures(self._game.standing):
            sheet.text(figure, (right, 33), Type.HEADING, "accent", align=1)
            right -= theme.width(figure, Type.HEADING) + 8
            sheet.text(caption, (right, 36), Type.CAPTION, "quiet", align=1)
            right -= theme.width(caption, Type.CAPTION) + 24
        self.page.paint(sheet, self._game.standing)
        return sheet

    def draw_live(self, window: Window, theme: Theme) -> None:
        self.page.draw_live(window, theme, self.rect.topleft, self._seconds)


def _figures(standing: Standing) -> list[tuple[str, str]]:
    points = [("POINTS", f"{standing.points:,}")] * knows_research(standing)
    return points + [("SCORE", short_figure(standing.score))] * knows_orders(standing)
