"""Panels, which are painted only when what they show changes, and the board that holds them."""

from collections.abc import Iterable
from enum import Enum
from functools import lru_cache
from typing import Any, Generic, TypeVar

import pygame

from game.render.target.window import Window
from game.ui.input.keys import bindings, key_names
from game.ui.widgets.sheet import LINE, PAD, Sheet, Spot, Tip
from game.ui.widgets.theme import Theme, Type, rounded

Shown = TypeVar("Shown")
Pixel = tuple[int, int]

MARGIN = 12
GAP = 8


class Anchor(Enum):
    """Panels with one anchor are stacked, from the window's edge inwards."""

    TOP_LEFT = (0, 0)
    TOP = (0.5, 0)
    TOP_RIGHT = (1, 0)
    LEFT = (0, 0.5)
    CENTRE = (0.5, 0.5)
    BOTTOM_LEFT = (0, 1)
    BOTTOM = (0.5, 1)
    BOTTOM_RIGHT = (1, 1)


class Panel(Generic[Shown]):
    anchor = Anchor.CENTRE
    solid = True
    """Whether it keeps the mouse from the map behind it."""
    sheet: Sheet | None = None
    rect = pygame.Rect()
    _painted: object = None

    def shows(self) -> Shown | None:
        """Give everything that `paint` depends on, in a form that is cheap to compare. None hides
        the panel."""
        raise NotImplementedError

    def paint(self, theme: Theme, shown: Shown) -> Sheet:
        raise NotImplementedError

    def draw_live(self, window: Window, theme: Theme) -> None:
        """Draw, over the sheet, what may move in every frame."""

    def catches(self, pixel: Pixel) -> bool:
        return self.solid and self.rect.collidepoint(pixel)

    def refresh(self, theme: Theme) -> Sheet | None:
        shown = self.shows()
        if (theme, shown) != self._painted:
            self._painted = (theme, shown)
            self.sheet = None if shown is None else self.paint(theme, shown)
            if self.sheet:
                # Run-length encoding turns the blit of an opaque middle into plain copies.
                self.sheet.image.set_alpha(255, pygame.RLEACCEL)
        return self.sheet

    def spots(self) -> list[Spot]:
        """Give the spots with their places in the window."""
        spots = self.sheet.spots if self.sheet else []
        return [spot._replace(rect=spot.rect.move(self.rect.topleft)) for spot in spots]


class Board:
    def __init__(self, panels: Iterable[Panel[Any]]) -> None:
        self.panels = list(panels)

    def covers(self, pixel: Pixel) -> bool:
        return self._panel_at(pixel) is not None

    def click(self, pixel: Pixel) -> None:
        if spot := self.spot_at(pixel):
            spot.act()

    def draw(self, window: Window, theme: Theme, mouse: Pixel | None) -> None:
        room = window.get_rect().inflate(-2 * theme.px(MARGIN), -2 * theme.px(MARGIN))
        stacked = dict.fromkeys(Anchor, 0)
        for panel in self.panels:
            if sheet := panel.refresh(theme):
                (across, down), (width, height) = panel.anchor.value, sheet.image.size
                inwards = stacked[panel.anchor] * (1 if down < 1 else -1)
                left = room.left + round((room.width - width) * across)
                top = room.top + round((room.height - height) * down) + inwards
                panel.rect = pygame.Rect(left, top, width, height)
                stacked[panel.anchor] += height + theme.px(GAP)
                window.blit(sheet.image, panel.rect)
                panel.draw_live(window, theme)
        if mouse and (spot := self.spot_at(mouse)):
            window.blit(_sheen(spot.rect.size, theme.px(7)), spot.rect)
            if spot.tip:
                image = _tip_image(theme, spot.tip)
                window.blit(image, self._beside(spot.rect, image, theme.px(GAP)).clamp(room))

    def _beside(self, spot: pygame.Rect, tip: pygame.Surface, gap: int) -> pygame.Rect:
        """A tip hangs under its spot, or stands clear above the toolbar's stack."""
        stack = [p.rect for p in self.panels if p.sheet and p.anchor == Anchor.BOTTOM]
        if spot.collidelist(stack) < 0:
            return tip.get_rect(midtop=(spot.centerx, spot.bottom + gap))
        return tip.get_rect(midbottom=(spot.centerx, min(rect.top for rect in stack) - gap))

    def _panel_at(self, pixel: Pixel) -> Panel[Any] | None:
        under = (p for p in self.panels[::-1] if p.sheet and p.catches(pixel))
        return next(under, None)

    def spot_at(self, pixel: Pixel) -> Spot | None:
        panel = self._panel_at(pixel)
        spots = panel.spots()[::-1] if panel else []
        return next((spot for spot in spots if spot.rect.collidepoint(pixel)), None)


@lru_cache(maxsize=8)
def _sheen(size: Pixel, radius: int) -> pygame.Surface:
    image = rounded(size, radius, "text").copy()
    image.fill((255, 255, 255, 22), special_flags=pygame.BLEND_RGBA_MULT)
    return image


@lru_cache(maxsize=8)
def _tip_image(theme: Theme, tip: Tip) -> pygame.Surface:
    lines = [line for text in tip.lines for line in theme.wrapped(text, Type.SMALL, 280)]
    key = key_names()[tip.action] if tip.action and bindings[tip.action] else ""
    cap = max(19, theme.width(key, Type.CAPTION) + 10)
    heading = theme.width(tip.title, Type.STRONG) + (cap + 10) * bool(key)
    widths = [heading, *(theme.width(line, Type.SMALL) for line in lines)]
    sheet = Sheet(theme, max(widths) + 2 * PAD, 34 + len(lines) * LINE, "well")
    sheet.text(tip.title, (PAD, 17), Type.STRONG)
    if key:
        sheet.box((sheet.width - PAD - cap, 7.5, cap, 19), "raised", radius=4)
        sheet.text(key, (sheet.width - PAD - cap / 2, 17), Type.CAPTION, align=0.5)
    sheet.lines(lines, (PAD, 17 + LINE), Type.SMALL)
    return sheet.image
