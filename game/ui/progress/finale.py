"""The end of the campaign: a flight over the player's own factory, and then its figures."""

import math
from collections.abc import Callable
from typing import NamedTuple

import pygame

from game.campaign.standing import Standing
from game.render.icons import shape_icon
from game.render.target.window import Window
from game.ui.factory.playthrough import Playthrough
from game.ui.progress.sights import Survey
from game.ui.widgets.dialogs import BUTTON, INSET, Dialog
from game.ui.widgets.panel import Anchor
from game.ui.widgets.sheet import Sheet
from game.ui.widgets.sparks import SECONDS as BURST_SECONDS
from game.ui.widgets.sparks import draw_sparks
from game.ui.widgets.theme import Theme, Type
from game.ui.words.figures import short_figure

TRAVEL, STAY = 2.4, 4.2
"""The seconds that the flight to each sight takes, and those spent over it."""
_COUNT_SECONDS = 1.4
_DRIFT = 0.04
"""Over a sight, the camera drifts by this share of the window's height in a second."""
_WIDTH, _CAPTION_WIDTH = 760, 620
_COLUMNS, _CELL = 4, 66
_BURSTS = ((0.5, 0.0), (0.0, 0.3), (1.0, 0.3))


class _Pose(NamedTuple):
    x: float
    y: float
    zoom: float


class Finale(Dialog[tuple[int, float]]):
    pauses = False
    is_alone = True

    def __init__(
        self, game: Playthrough, survey: Survey, go_to_floor: Callable[[int], None]
    ) -> None:
        camera, self._go_to_floor = game.camera, go_to_floor
        self._game, self._camera, self._survey = game, camera, survey
        self._standing, self._played = game.standing, game.played
        self._left_at = _Pose(camera.x, camera.y, camera.goal_zoom), camera.floor
        self._from = self._pose()
        self.leg, self._age = 0, 0.0

    @property
    def has_landed(self) -> bool:
        return self.leg == len(self._survey.sights)

    def close(self) -> None:
        """The player is put back where the flight began."""
        if self.is_open:
            pose, self._camera.floor = self._left_at
            self._camera.jump_to(*pose)
        super().close()

    def handle(self, event: pygame.Event) -> None:
        """In flight, Esc goes to the figures, and Space or Enter to the next sight."""
        key = event.key if event.type == pygame.KEYDOWN else None
        if self.has_landed:
            super().handle(event)
        elif key == pygame.K_ESCAPE:
            self.skip()
        elif key in (pygame.K_SPACE, pygame.K_RETURN, pygame.K_KP_ENTER):
            self._set_off(self.leg + 1)

    def skip(self) -> None:
        self._set_off(len(self._survey.sights))

    def advance(self, seconds: float) -> None:
        self._age += seconds
        if not self.has_landed and self._age >= TRAVEL + STAY:
            self._set_off(self.leg + 1)
        sights, camera = self._survey.sights, self._camera
        sight = sights[min(self.leg, len(sights) - 1)]
        zoom = max(camera.size[1] / sight.span, camera.min_zoom)
        zoom = math.floor(zoom) if zoom >= 8 else zoom
        drift = STAY / 2 if self.has_landed else max(self._age - TRAVEL, 0) - STAY / 2
        there = _Pose(sight.x + drift * _DRIFT * sight.span, sight.y, zoom)
        along = min(self._age / TRAVEL, 1)
        camera.jump_to(*_between(self._from, there, along, camera.size[1]))
        if along >= 0.5:
            self._go_to_floor(sight.floor)

    def shows(self) -> tuple[int, float]:
        """A sight's figure counts up as the camera arrives."""
        share = min(max((self._age - TRAVEL + 0.6) / _COUNT_SECONDS, 0), 1)
        return self.leg, 1 if self.has_landed else 1 - (1 - share) ** 3

    def paint(self, theme: Theme, shown: tuple[int, float]) -> Sheet:
        self.anchor = Anchor.CENTRE if self.has_landed else Anchor.BOTTOM
        return self._paint_figures(theme) if self.has_landed else self._paint_sight(theme, shown[1])

    def draw_live(self, window: Window, theme: Theme) -> None:
        if self.has_landed and self._age < 2 * BURST_SECONDS:
            sparks = [shape_icon(g.shape, theme.px(28)) for g in self._standing.finished[-16:]]
            for number, (across, down) in enumerate(_BURSTS):
                left, top, width, height = self.rect
                centre = left + across * width, top + down * height
                draw_sparks(window, theme, sparks, centre, self._age - 0.6 * number, size=2)

    def _pose(self) -> _Pose:
        return _Pose(self._camera.x, self._camera.y, self._camera.zoom)

    def _set_off(self, leg: int) -> None:
        self._from, self.leg, self._age = self._pose(), leg, 0.0

    def _paint_sight(self, theme: Theme, share: float) -> Sheet:
        sights, sheet = self._survey.sights, Sheet(theme, _CAPTION_WIDTH, 112)
        sight, right = sights[self.leg], _CAPTION_WIDTH - INSET
        sheet.text(sight.title.upper(), (INSET, 26), Type.STRONG, "accent")
        width = theme.width(f"{sight.figure:,}", Type.TITLE)
        if share:
            sheet.text(f"{round(sight.figure * share):,}", (INSET + width, 68), Type.TITLE, align=1)
            sheet.text(
                sight.words,
                (INSET + width + 12, 80),
                Type.HEADING,
                "quiet",
                room=right - width - 24,
            )
        for place in range(len(sights)):
            fill = "accent" if place <= self.leg else "edge"
            sheet.box((right - 80 - (len(sights) - place) * 14, 22, 8, 8), fill, radius=4)
        sheet.button((right - 60, 12, 72, 28), "Skip", self.skip)
        return sheet

    def _paint_figures(self, theme: Theme) -> Sheet:
        standing, middle = self._standing, _WIDTH / 2
        assert standing.campaign
        figures = [(short_figure(number), words) for number, words in self._survey.figures]
        figures += _earned(standing, self._played)
        bottom = 222 + -(-len(figures) // _COLUMNS) * (_CELL + 8)
        sheet = Sheet(theme, _WIDTH, bottom + 44 + BUTTON + INSET, edge="accent")
        last = standing.campaign.milestones[-1]
        shapes = [line.shape for line in last.also if not line.by_rail][:4]
        shapes.insert(len(shapes) // 2, last.shape)
        for place, shape in enumerate(shapes):
            x = middle + (place - (len(shapes) - 1) / 2) * 100
            sheet.picture(shape_icon(shape, theme.px(88)), (x, 70))
        sheet.text("The mill is yours", (middle, 148), Type.TITLE, align=0.5)
        words = "It began with one belt, and you built all the rest."
        sheet.text(words, (middle, 196), colour="quiet", align=0.5)
        pitch = (_WIDTH - 2 * INSET + 8) / _COLUMNS
        for place, (figure, words) in enumerate(figures):
            row, column = divmod(place, _COLUMNS)
            spare = max((row + 1) * _COLUMNS - len(figures), 0)
            left, top = INSET + (column + spare / 2) * pitch, 222 + row * (_CELL + 8)
            sheet.box((left, top, pitch - 8, _CELL), "well")
            sheet.text(figure, (left + pitch / 2 - 4, top + 24), Type.HEADING, "accent", 0.5)
            sheet.text(words, (left + pitch / 2 - 4, top + 48), Type.SMALL, "quiet", 0.5)
        words = "Commissions and standing orders go on for as long as you like."
        sheet.text(words, (middle, bottom + 16), colour="quiet", align=0.5)
        sheet.button(
            (middle - 164, bottom + 44, 160, BUTTON), "Fly again", lambda: self._set_off(0)
        )
        sheet.button((middle + 4, bottom + 44, 160, BUTTON), "Keep building", self.close, main=True)
        return sheet


def _earned(standing: Standing, played: float) -> list[tuple[str, str]]:
    hours, minutes = divmod(int(played) // 60, 60)
    done = sum(feat.tick is not None for feat in standing.feats)
    return [
        (short_figure(standing.score), "score"),
        (f"{sum(order.level for order in standing.orders):,}", "levels of orders"),
        *[(f"{done} of {len(standing.feats)}", "achievements")] * bool(standing.feats),
        (f"{hours:,} h {minutes} min" if hours else f"{minutes} min", "played"),
    ]


def _between(here: _Pose, there: _Pose, along: float, height: int) -> _Pose:
    """The camera draws back on a long way, and covers most of it while it is high."""
    if along >= 1:
        return there
    eased = _smooth(along)
    zoom = here.zoom * (there.zoom / here.zoom) ** eased
    both_ends = height / max(math.dist(here[:2], there[:2]), 1)
    zoom *= min(both_ends / zoom, 1) ** math.sin(math.pi * along)
    eased = _smooth(eased)
    return _Pose(here.x + (there.x - here.x) * eased, here.y + (there.y - here.y) * eased, zoom)


def _smooth(share: float) -> float:
    return share * share * (3 - 2 * share)
