"""Describes the building under the mouse, on a card and with tags on its wires."""

from typing import Any

import pygame

from game.sim.snapshot import Detail
from game.ui.build.builder import Builder
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature, Frame
from game.ui.hud.pace import Pace
from game.ui.inspect.card import Card
from game.ui.inspect.probe import Probe
from game.ui.inspect.signs import Signs
from game.ui.inspect.wire_tags import draw_tags
from game.ui.widgets.panel import Panel


class Inspector(Feature):
    def __init__(
        self, context: Context, builder: Builder, probe: Probe, signs: Signs, pace: Pace
    ) -> None:
        self.card = Card(context.app, context.board, probe, pace)
        self._camera, self._builder = context.game.camera, builder
        self._probe, self._signs = probe, signs

    def panels(self) -> list[Panel[Any]]:
        return [self.card]

    def follow(self, frame: Frame) -> None:
        is_near = frame.snapshot.view.detail != Detail.FAR
        is_meant = frame.mouse and is_near and not self._signs.mouse_was_left
        hovered = self._builder.hovered if is_meant else None
        self._probe.follow(hovered, self._camera.floor, frame.snapshot.still.area, frame.seconds)

    def draw(self, window: pygame.Surface, frame: Frame) -> None:
        reading, preview = self._probe.reading, self._builder.preview
        if reading:
            building = reading.inspection.building
            draw_tags(window, frame.theme, self._camera, building, reading.signals)
        elif preview and preview.named:
            draw_tags(window, frame.theme, self._camera, preview.named)
