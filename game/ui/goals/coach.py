"""Shows the lesson for the large goal, and points at what it speaks of."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pygame

from game.campaign.goals import Research
from game.campaign.standing import Attempt
from game.catalog.kind import BLOCK, MINE
from game.planning.ground import Cell
from game.planning.starter.design import Design
from game.planning.starter.holding import Fitting
from game.planning.toolset import GROUPS, SHELVES, Group, kind_named, shelf_of
from game.render.target.window import Window
from game.ui.build.toolbar import Toolbar
from game.ui.factory.asking import Question
from game.ui.factory.playthrough import Playthrough
from game.ui.goals.lessons import later
from game.ui.goals.lessons.lesson import Lesson
from game.ui.goals.lessons.modules import VORTEX
from game.ui.goals.lessons.opening import GUIDED, lesson_for
from game.ui.input.hints import phrases
from game.ui.input.keys import SLOTS
from game.ui.widgets.panel import Anchor, Panel
from game.ui.widgets.sheet import LINE, PAD, Act, Sheet
from game.ui.widgets.theme import COLOURS, Theme, Type
from game.world.area import Area

_WIDTH = 540
_PULSE_SECONDS = 1.4
_LOOK_SECONDS = 2
"""A lesson that trains can change is looked at again so often."""
_BUTTON, _BUTTON_PITCH = 76, 30
_DOT_PIXELS = 24


class Shortcuts(NamedTuple):
    """What the buttons beside a lesson or a goal do."""

    take: Callable[[Design], object]
    show_research: Callable[[Research], None]
    go_to_floor: Callable[[int], None]


class Coach(Panel[tuple[Lesson, str]]):
    anchor = Anchor.TOP

    def __init__(self, game: Playthrough, toolbar: Toolbar, shortcuts: Shortcuts) -> None:
        self.lesson: Lesson | None = None
        self._game, self._builder, self._toolbar = game, toolbar.builder, toolbar
        self._shortcuts = shortcuts
        self._question = Question[Lesson](game.asker)
        self._goal, self._clock = "", 0.0

    @property
    def _phase(self) -> float:
        return self._clock / _PULSE_SECONDS % 1

    def follow(self, attempt: Attempt | None, seconds: float) -> None:
        self._clock += seconds
        game, played = self._game, self._game.standing.campaign
        name = attempt.goal.name if attempt and played and not played.name else ""
        if name != self._goal and name not in GUIDED:
            self._question.forget()
        self.lesson, self._goal = None, name
        if attempt and name in GUIDED and game.coached:
            goal, (held, facing, *_) = attempt.goal, self._builder.tool or ("", 0)
            self.lesson = self._question.ask(
                (goal, held, facing, game.revision),
                lambda sim: lesson_for(goal, held, facing, sim.world),
            )
        elif attempt and name in later.TAUGHT and name not in game.skipped_lessons:
            lesson = later.without_looking(attempt, game.standing) or self._look(attempt)
            self.lesson = lesson and self._for_the_hand(lesson)

    def skip(self) -> None:
        """Whoever knows belts already may still be new to trunks."""
        if self._goal in GUIDED:
            self._game.coached = False
        else:
            self._game.skipped_lessons += (self._goal,)
        self.lesson = None

    def shows(self) -> tuple[Lesson, str] | None:
        if not self.lesson:
            return None
        return self.lesson, self._way_to(self.lesson.take) if self.lesson.take else ""

    def paint(self, theme: Theme, shown: tuple[Lesson, str]) -> Sheet:
        lesson, slot = shown
        words, offers = lesson.words.format(slot=slot, **phrases()), self._offers(lesson)
        lines = theme.wrapped(words, Type.BODY, _WIDTH - 108 - (_BUTTON + 6) * bool(offers))
        height = max(len(lines) * LINE + 22, len(offers) * _BUTTON_PITCH + 12)
        sheet, middle = Sheet(theme, _WIDTH, height, edge="caution"), height / 2
        sheet.icon("help", (PAD + 10, middle), 20, "caution")
        sheet.lines(lines, (PAD + 30, middle - (len(lines) - 1) * LINE / 2), colour="text")
        for place, (label, act) in enumerate(offers):
            y = middle + (place - (len(offers) - 1) / 2) * _BUTTON_PITCH
            _paint_button(sheet, (_WIDTH - 66 - _BUTTON, y, _BUTTON), label, "accent", act)
        _paint_button(sheet, (_WIDTH - 60, middle, 50), "Skip", "quiet", self.skip)
        return sheet

    def draw_live(self, window: Window, theme: Theme) -> None:
        """The coach comes after the toolbar on the board, and so can ring a slot."""
        if self.lesson and self.lesson.take and self._toolbar.sheet:
            group = _group(self.lesson.take)
            for spot in self._toolbar.spots():
                if spot.name in group or spot.name == shelf_of(group) != self._toolbar.shelf():
                    self._ring(window, theme, pygame.FRect(spot.rect))

    def point(self, window: Window, theme: Theme) -> None:
        """Point on the map at the cells that the lesson speaks of."""
        lesson, camera = self.lesson, self._game.camera
        if not lesson or not lesson.at or (camera.floor == MINE) != (lesson.floor == MINE):
            return
        start = self._spot(lesson.at, lesson.is_wide)
        self._ring(window, theme, start)
        if lesson.to and lesson.is_wide and lesson.to != VORTEX:
            self._ring(window, theme, self._spot(lesson.to, True))
        if lesson.to:
            here, there = pygame.Vector2(start.center), self._spot(lesson.to, False).center
            pitch = _DOT_PIXELS * theme.scale if lesson.is_wide else camera.zoom
            dots = min(max(round(here.distance_to(there) / pitch), 1), 60)
            for dot in range(dots):
                centre = here.lerp(there, (dot + self._phase) / dots)
                if window.get_rect().collidepoint(centre):
                    window.circle(COLOURS["caution"], centre, theme.px(3.5))

    def _look(self, attempt: Attempt) -> Lesson | None:
        moment = self._clock // _LOOK_SECONDS if self._goal in later.RUNS_BY_ITSELF else 0
        turn = attempt.turn and (attempt.turn.touched, bool(attempt.pace))
        about = self._goal, self._game.revision, moment, turn
        return self._question.ask(about, partial(later.by_looking, attempt))

    def _for_the_hand(self, lesson: Lesson) -> Lesson:
        """A lesson first says what to take up, and then what to do with it."""
        tool, paste, design = self._builder.tool, self._builder.paste, lesson.design
        if design and isinstance(paste, Fitting):
            is_held = paste.design.name == design.name
        elif design:
            is_held = paste is not None and paste.layout.count == design.layout.count
        else:
            is_held = tool is not None and kind_named(tool.kind).art == lesson.take
        if is_held:
            return lesson._replace(take="", design=None)
        return lesson._replace(words=lesson.fetch or lesson.words)

    def _way_to(self, kind: str) -> str:
        """The opening has one shelf, and names only the key."""
        group = _group(kind)
        shelf = shelf_of(group)
        key = phrases()[SLOTS[SHELVES[shelf].index(group)].name]
        if self._goal in GUIDED:
            return key
        if self._toolbar.held_group() == group:
            return f"press {key} until you hold it"
        return f"press {key}" if shelf == self._toolbar.shelf() else f"it is on the {shelf} shelf"

    def _offers(self, lesson: Lesson) -> list[tuple[str, Act]]:
        offers: list[tuple[str, Act]] = []
        if lesson.design:
            offers.append(("Take it", partial(self._shortcuts.take, lesson.design)))
        if lesson.research:
            offers.append(("Open it", partial(self._shortcuts.show_research, lesson.research)))
        if lesson.at and self._goal not in GUIDED:
            offers.append(("Show me", partial(self._show, lesson)))
        return offers

    def _show(self, lesson: Lesson) -> None:
        assert lesson.at
        camera, (xs, ys) = self._game.camera, zip(lesson.at, lesson.to or lesson.at, strict=True)
        self._shortcuts.go_to_floor(lesson.floor)
        if lesson.is_wide:
            area = Area(min(xs), min(ys), max(xs) + 1, max(ys) + 1)
            camera.fit(
                area.grown(max(area.width // 4, area.height // 2 + BLOCK, 2 * BLOCK)), glide=True
            )
        else:
            camera.glide_to(*lesson.at, camera.size[1] / (2 * BLOCK))

    def _spot(self, cell: Cell, is_wide: bool) -> pygame.FRect:
        camera, size = self._game.camera, BLOCK if is_wide else 1
        corner = cell[0] // size * size, cell[1] // size * size
        return pygame.FRect(camera.to_screen(corner), (camera.zoom * size, camera.zoom * size))

    def _ring(self, window: Window, theme: Theme, rect: pygame.FRect) -> None:
        growth = theme.px(8) * (1 + 0.6 * math.sin(math.tau * self._phase))
        ring = rect.inflate(growth, growth)
        if ring.colliderect(window.get_rect()):
            window.outline(COLOURS["caution"], ring, theme.px(3), theme.px(9))


def _paint_button(
    sheet: Sheet, place: tuple[float, float, float], label: str, ink: str, act: Act
) -> None:
    left, middle, width = place
    sheet.box((left, middle - 13, width, 26), "raised")
    sheet.text(label, (left + width / 2, middle), Type.SMALL, ink, align=0.5)
    sheet.spot((left, middle - 13, width, 26), label, act)


def _group(kind: str) -> Group:
    return next(group for group in GROUPS if kind in group)
