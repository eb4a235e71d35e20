"""Writes each belt reader's rate on the map."""

from functools import lru_cache, partial

import pygame

from game.catalog.kind import SOUTH, Carries
from game.planning.ground import ports_of
from game.render.target.window import Window
from game.sim.query.belts import reader_rates
from game.ui.factory.asking import Question
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature, Frame
from game.ui.framework.tags import in_a_row
from game.ui.widgets.sheet import Sheet
from game.ui.widgets.theme import Theme, Type
from game.ui.words.figures import figure
from game.world.layout import Building

LEAST_ZOOM = 30
"""From so many design units a tile, the tags of neighbouring readers fit side by side."""
_INTERVAL = 0.5
"""So many seconds pass between readings."""
_MOST = 400


class ReaderTags(Feature):
    def __init__(self, context: Context) -> None:
        self.rates: list[tuple[Building, float]] = []
        self._camera = context.game.camera
        self._question = Question[list[tuple[Building, float]]](context.game.asker)
        self._age = 0.0

    def follow(self, frame: Frame) -> None:
        self._age += frame.seconds
        if self._camera.zoom < frame.theme.px(LEAST_ZOOM):
            self.rates = []
            self._question.forget()
            return
        still, floor = frame.snapshot.still, self._camera.floor
        work = partial(reader_rates, area=still.area, floor=floor, most=_MOST)
        subject = still.area, floor, still.revision, self._age // _INTERVAL
        self.rates = self._question.ask(subject, work) or []

    def draw(self, window: Window, frame: Frame) -> None:
        """A tag lies at the foot of its tile, unless the reader's signal shows there."""
        for reader, rate in self.rates:
            tag = _tag(frame.theme, figure(round(rate) if rate >= 10 else rate))
            (plug,) = ports_of(reader, Carries.SIGNAL)
            down = 0.1 if plug.side == SOUTH else 0.9
            x, y = self._camera.to_screen((reader.x + 0.5, reader.y + down))
            frame.tags.offer(
                tag, *in_a_row(tag.get_rect(center=(x, y)), (0, -1 if down > 0.5 else 1), 2)
            )


@lru_cache(maxsize=256)
def _tag(theme: Theme, words: str) -> pygame.Surface:
    sheet = Sheet(theme, theme.width(words, Type.CAPTION) + 8, 15, "", "")
    sheet.box((0, 0, sheet.width, 15), "panel", "edge", radius=4)
    sheet.text(
        words, (sheet.width / 2, 7.5), Type.CAPTION, "quiet" if words == "0" else "text", 0.5
    )
    return sheet.image
