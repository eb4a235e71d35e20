"""Tags beside a building's connectors: what each means, and what its wire carries."""

from collections.abc import Sequence
from functools import lru_cache

import pygame

from game.catalog.kind import IS_GATE, STEPS, Connector
from game.planning.toolset import kind_named
from game.render.target.window import Window
from game.render.view.camera import Camera
from game.shapes.signals import Signal
from game.ui.framework.feature import Frame
from game.ui.framework.tags import in_a_row
from game.ui.inspect.signs import edge_of
from game.ui.widgets.sheet import Sheet
from game.ui.widgets.theme import Theme, Type
from game.ui.words.signals import meaning_of, plugs_of, signal_icon
from game.world.layout import Building

_ICON = 22


def draw_tags(
    window: Window,
    frame: Frame,
    camera: Camera,
    building: Building,
    signals: Sequence[Signal] = (),
) -> None:
    """A ghost has no signals. A wire has one tag, over its tile."""
    kind, theme = kind_named(building.kind), frame.theme
    if not IS_GATE[kind.logic]:
        if len(signals) == 1:
            tag = _tag(theme, "", signals[0])
            x, y = camera.to_screen((building.x + 0.5, building.y))
            window.blit(tag, frame.tags.insist(tag.get_rect(midbottom=(x, y - theme.px(4)))))
        return
    carried: dict[Connector, Signal] = dict(zip(plugs_of(kind), signals, strict=False))
    for connector in kind.connectors:
        words, signal = meaning_of(kind, connector), carried.get(connector)
        if words or signal:
            tag = _tag(theme, words, signal)
            (x, y), size = camera.to_screen(edge_of(building, connector)), tag.size
            dx, dy = STEPS[(connector.side + building.rotation) % 4]
            clear = camera.zoom / 6
            centre = x + dx * (size[0] / 2 + clear), y + dy * (size[1] / 2 + clear)
            window.blit(tag, frame.tags.insist(*in_a_row(tag.get_rect(center=centre), (dx, dy))))


@lru_cache(maxsize=32)
def _tag(theme: Theme, words: str, signal: Signal | None) -> pygame.Surface:
    written = theme.width(words, Type.CAPTION) + 8 * bool(words)
    width = written + (_ICON + 4 if signal else 4)
    sheet = Sheet(theme, width + 2, _ICON + 6 if signal else 20)
    sheet.text(words, (7, sheet.height / 2), Type.CAPTION)
    if signal:
        sheet.picture(signal_icon(signal, theme.px(_ICON)), (width - 1 - _ICON / 2, _ICON / 2 + 3))
    return sheet.image
