"""Describes the building under the mouse, on a card and with tags on its wires."""

from functools import partial
from typing import Any

from game.planning.building import building_at
from game.planning.toolset import kind_named
from game.render.target.window import Window
from game.sim.snapshot import Detail
from game.ui.build.builder import Builder
from game.ui.factory.asking import Question
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature, Frame
from game.ui.hud.pace import Pace
from game.ui.inspect.card import Card
from game.ui.inspect.probe import Probe
from game.ui.inspect.signs import Signs
from game.ui.inspect.wire_tags import draw_tags
from game.ui.widgets.panel import Panel
from game.world.layout import Building


class Inspector(Feature):
    def __init__(
        self, context: Context, builder: Builder, probe: Probe, signs: Signs, pace: Pace
    ) -> None:
        self.card = Card(context, probe, pace)
        self._camera, self._builder = context.game.camera, builder
        self._probe, self._signs = probe, signs
        self._from_afar = Question[Building | None](context.game.asker)

    def panels(self) -> list[Panel[Any]]:
        return [self.card]

    def follow(self, frame: Frame) -> None:
        hovered = self._pointed_at(frame) if not self._signs.mouse_was_left else None
        self._probe.follow(hovered, self._camera.floor, frame.snapshot.still.area, frame.seconds)

    def draw(self, window: Window, frame: Frame) -> None:
        reading, preview = self._probe.reading, self._builder.preview
        if reading:
            building = reading.inspection.building
            draw_tags(window, frame, self._camera, building, reading.signals)
        elif preview and preview.named:
            draw_tags(window, frame, self._camera, preview.named)

    def _pointed_at(self, frame: Frame) -> Building | None:
        """From afar, only trunks and their stations are large enough to be meant."""
        builder, camera = self._builder, self._camera
        is_far = frame.snapshot.view.detail == Detail.FAR
        if not frame.mouse or not is_far or builder.hand or builder.box or camera.is_riding:
            self._from_afar.forget()
            return builder.hovered if frame.mouse and not is_far else None
        place = camera.tile_at(frame.mouse), camera.floor
        subject = place, frame.snapshot.still.revision
        found = self._from_afar.ask(subject, partial(building_at, *place))
        return found if found and kind_named(found.kind).arms else None
