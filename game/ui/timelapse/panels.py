"""The time-lapse's caption, and the bar that plays it."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import pygame

from game.render.photo import picture_in
from game.render.target.window import Window
from game.storage.saves.moments import Moment
from game.ui.input.keys import Action
from game.ui.menus.save_cards import date_and_time, play_time
from game.ui.timelapse.timeline import Timeline
from game.ui.widgets.panel import GAP, MARGIN, Anchor, Panel, Pixel
from game.ui.widgets.sheet import Act, Sheet, Tip
from game.ui.widgets.theme import Theme, Type, rgb
from game.ui.words.figures import counted

WIDTH, HEIGHT = 900, 100
_TRACK = (24, 12, WIDTH - 48, 28)
_SNAP = 7
"""A press this near to a moment's mark means that moment."""
_CAPTION_WIDTH = 300
_PREVIEW = (200, 112)


class Figures(NamedTuple):
    name: str
    buildings: int
    played: str


class LapseCaption(Panel[Figures]):
    anchor = Anchor.TOP_LEFT

    def __init__(self, figures: Callable[[], Figures | None]) -> None:
        self._figures = figures

    def shows(self) -> Figures | None:
        return self._figures()

    def paint(self, theme: Theme, shown: Figures) -> Sheet:
        sheet, room = Sheet(theme, _CAPTION_WIDTH, 92), _CAPTION_WIDTH - 32
        sheet.icon("history", (24, 22), 16, "accent")
        sheet.text(shown.name, (40, 22), Type.STRONG, "accent", room=room - 24)
        sheet.text(counted(shown.buildings), (16, 48), Type.HEADING, room=room)
        sheet.text(shown.played, (16, 72), colour="quiet", room=room)
        return sheet


class Controls(NamedTuple):
    toggle: Act
    earlier: Act
    later: Act
    change_speed: Act
    follow: Act
    open_copy: Act
    back: Act


class Status(NamedTuple):
    is_playing: bool
    speed: float
    is_following: bool
    is_waiting: bool


class LapseBar(Panel[object]):
    anchor = Anchor.BOTTOM

    def __init__(
        self, timeline: Timeline, controls: Controls, status: Callable[[], Status]
    ) -> None:
        self.pointer: Pixel | None = None
        """The moment whose mark is nearest to this pixel is previewed."""
        self._timeline, self._controls, self._status = timeline, controls, status

    @property
    def track(self) -> pygame.Rect:
        return self.sheet.rect(_TRACK).move(self.rect.topleft) if self.sheet else pygame.Rect()

    def holds_on_track(self, pixel: Pixel) -> bool:
        return self.track.inflate(self.track.height, 0).collidepoint(pixel)

    def time_at(self, x: int) -> float:
        track, timeline = self.track, self._timeline
        mark = min(timeline.marks, key=lambda mark: abs(self._x_of(mark) - x))
        if abs(self._x_of(mark) - x) <= _SNAP * track.width / _TRACK[2]:
            return mark
        return (x - track.left) / track.width * timeline.length

    def shows(self) -> object:
        timeline = self._timeline
        return self._status(), timeline.chosen, timeline.is_at_moment, timeline.damaged

    def paint(self, theme: Theme, shown: object) -> Sheet:
        sheet, controls, status = Sheet(theme, WIDTH, HEIGHT), self._controls, self._status()
        left, top, width, height = _TRACK
        sheet.box((left, top + height / 2 - 2, width, 4), "well", radius=2)
        tip = Tip("Earlier moment")
        sheet.icon_button((14, 52, 32, 32), "slower", controls.earlier, tip)
        glyph = "pause" if status.is_playing else "play"
        tip = Tip(glyph.capitalize(), action=Action.PAUSE)
        sheet.box((48, 49, 38, 38), "accent_dim", radius=19)
        sheet.icon_button((53, 54, 28, 28), glyph, controls.toggle, tip, "accent")
        sheet.spot((48, 49, 38, 38), tip.title, controls.toggle, tip)
        sheet.icon_button((88, 52, 32, 32), "faster", controls.later, Tip("Later moment"))
        sheet.text(f"{status.speed:g}×", (146, 68), Type.STRONG, "quiet", 0.5)
        sheet.spot((124, 52, 44, 32), "Speed", controls.change_speed, Tip("Speed"))
        tip = Tip("Follow the factory", action=Action.HOME)
        colour = "accent" if status.is_following else "quiet"
        sheet.icon_button((170, 52, 32, 32), "home", controls.follow, tip, colour)
        headline, (details, colour) = self._headline(status), self._details()
        sheet.text(headline, (220, 59), Type.STRONG, room=420)
        sheet.text(details, (220, 78), Type.SMALL, colour, room=420)
        sheet.button((WIDTH - 244, 49, 84, 38), "Back", controls.back)
        sheet.button((WIDTH - 152, 49, 136, 38), "Open a copy", controls.open_copy, main=True)
        return sheet

    def draw_live(self, window: Window, theme: Theme) -> None:
        timeline, track = self._timeline, self.track
        knob, line = self._x_of(timeline.time), max(theme.px(2), 1)
        window.fill(rgb("accent"), (track.left, track.centery - line, knob - track.left, 2 * line))
        for place, mark in enumerate(timeline.marks[1:]):
            is_chosen, x = place == timeline.chosen, self._x_of(mark)
            colour = "text" if is_chosen else "accent" if mark <= timeline.time else "quiet"
            half = theme.px(9 if is_chosen else 5)
            window.fill(rgb(colour), (x - line // 2, track.centery - half, line, 2 * half))
        window.circle(rgb("text"), (knob, track.centery), theme.px(7))
        if pointer := self.pointer:
            marked = zip(map(self._x_of, timeline.marks[1:]), timeline.moments, strict=True)
            x, moment = min(marked, key=lambda each: abs(each[0] - pointer[0]))
            image = _preview(theme, moment)
            rect = image.get_rect(midbottom=(x, self.rect.top - theme.px(GAP)))
            window.blit(image, rect.clamp(window.get_rect().inflate(-2 * theme.px(MARGIN), 0)))

    def _x_of(self, time: float) -> int:
        track = self.track
        return track.left + round(track.width * time / self._timeline.length)

    def _headline(self, status: Status) -> str:
        timeline = self._timeline
        which = f"moment {timeline.chosen + 1} of {len(timeline.moments)}"
        which = which if len(timeline.moments) > 1 else "its only moment"
        if status.is_waiting:
            return f"Loading {which}"
        return which.capitalize() if timeline.is_at_moment else f"On the way to {which}"

    def _details(self) -> tuple[str, str]:
        timeline = self._timeline
        moment = timeline.moments[timeline.chosen]
        words = f"{counted(moment.summary.buildings)} · {date_and_time(moment.written)}"
        if damaged := timeline.damaged:
            return f"{words} · {damaged} damaged and left out", "caution"
        if len(timeline.moments) == 1:
            return "More moments are kept as you build and save.", "quiet"
        return words, "quiet"


@lru_cache(maxsize=8)
def _preview(theme: Theme, moment: Moment) -> pygame.Surface:
    image, (width, height) = picture_in(moment.summary.thumbnail), _PREVIEW
    top = height + 6 if image else 2
    sheet = Sheet(theme, width + 12, top + 48)
    if image:
        rect = sheet.rect((6, 6, width, height))
        middle = image.subsurface(rect.fit(image.get_rect()).clip(image.get_rect()))
        sheet.image.blit(pygame.transform.smoothscale(middle, rect.size), rect)
    sheet.text(counted(moment.summary.buildings), (12, top + 15), Type.STRONG, room=width - 12)
    sheet.text(play_time(moment.summary.played), (12, top + 33), Type.SMALL, "quiet")
    return sheet.image
