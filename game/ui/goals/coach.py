"""Shows the guided opening's lesson, and points at what it speaks of."""

import math

import pygame

from game.campaign.goals import Goal
from game.planning.ground import Cell
from game.planning.toolset import GROUPS, shelf_of
from game.ui.build.builder import Builder
from game.ui.build.toolbar import Toolbar
from game.ui.factory.asking import Question
from game.ui.factory.playthrough import Playthrough
from game.ui.goals.lessons import GUIDED, Lesson, lesson_for
from game.ui.input.hints import phrases
from game.ui.input.keys import SLOTS
from game.ui.widgets.panel import Anchor, Panel
from game.ui.widgets.sheet import LINE, PAD, Sheet
from game.ui.widgets.theme import COLOURS, Theme, Type

_WIDTH = 540
_PULSE_SECONDS = 1.4


class Coach(Panel[Lesson]):
    anchor = Anchor.TOP

    def __init__(self, game: Playthrough, builder: Builder, toolbar: Toolbar) -> None:
        self.lesson: Lesson | None = None
        self._game, self._builder, self._toolbar = game, builder, toolbar
        self._question = Question[Lesson](game.asker)
        self._phase = 0.0

    def follow(self, goal: Goal | None, seconds: float) -> None:
        self._phase = (self._phase + seconds / _PULSE_SECONDS) % 1
        self.lesson = None
        played = self._game.standing.campaign
        is_own = played is not None and not played.name
        if goal and goal.name in GUIDED and is_own and self._game.coached:
            held, facing, *_ = self._builder.tool or ("", 0)
            about = goal, held, facing, self._game.revision
            self.lesson = self._question.ask(
                about, lambda sim: lesson_for(goal, held, facing, sim.world)
            )

    def skip(self) -> None:
        self._game.coached, self.lesson = False, None

    def shows(self) -> Lesson | None:
        return self.lesson

    def paint(self, theme: Theme, shown: Lesson) -> Sheet:
        fields = phrases()
        slot = fields[SLOTS[_slot(shown.take)].name] if shown.take else ""
        words = shown.words.format(slot=slot, **fields)
        lines = theme.wrapped(words, Type.BODY, _WIDTH - 108)
        sheet = Sheet(theme, _WIDTH, len(lines) * LINE + 22, edge="caution")
        sheet.icon("help", (PAD + 10, sheet.height / 2), 20, "caution")
        sheet.lines(lines, (PAD + 30, 21), colour="text")
        box = _WIDTH - 60, sheet.height / 2 - 13, 50, 26
        sheet.box(box, "raised")
        sheet.text("Skip", (_WIDTH - 35, sheet.height / 2), Type.SMALL, "quiet", align=0.5)
        sheet.spot(box, "Skip", self.skip)
        return sheet

    def draw_live(self, window: pygame.Surface, theme: Theme) -> None:
        """The coach comes after the toolbar on the board, and so can ring a slot."""
        if self.lesson and self.lesson.take and self._toolbar.sheet:
            group = GROUPS[_slot(self.lesson.take)]
            for spot in self._toolbar.spots():
                if spot.name in group or spot.name == shelf_of(group) != self._toolbar.shelf():
                    self._ring(window, theme, pygame.FRect(spot.rect))

    def point(self, window: pygame.Surface, theme: Theme) -> None:
        """Point on the map at the cells that the lesson speaks of."""
        if not self.lesson or not self.lesson.at:
            return
        start = self._tile(self.lesson.at)
        self._ring(window, theme, start)
        if self.lesson.to:
            here, there = pygame.Vector2(start.center), self._tile(self.lesson.to).center
            dots = min(max(round(math.dist(self.lesson.at, self.lesson.to)), 1), 60)
            for dot in range(dots):
                centre = here.lerp(there, (dot + self._phase) / dots)
                pygame.draw.aacircle(window, COLOURS["caution"], centre, theme.px(3.5))

    def _tile(self, cell: Cell) -> pygame.FRect:
        camera = self._game.camera
        return pygame.FRect(camera.to_screen(cell), (camera.zoom, camera.zoom))

    def _ring(self, window: pygame.Surface, theme: Theme, rect: pygame.FRect) -> None:
        growth = theme.px(8) * (1 + 0.6 * math.sin(math.tau * self._phase))
        ring = rect.inflate(growth, growth)
        if ring.colliderect(window.get_rect()):
            pygame.draw.rect(window, COLOURS["caution"], ring, theme.px(3), theme.px(9))


def _slot(kind: str) -> int:
    return next(slot for slot, group in enumerate(GROUPS) if kind in group)
