"""Tests the selection on the rig."""

from functools import partial
from typing import Any

from game.ui.build.builder import Builder
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.input.hints import Hint
from game.ui.input.keys import Action
from game.ui.inspect.signs import Signs
from game.ui.inspect.tester import supplies
from game.ui.inspect.trial_panel import TrialPanel
from game.ui.widgets.panel import Panel
from game.ui.widgets.sheet import Act
from game.world.layout import Layout
from game.world.rig import Rig


class Trials(Feature):
    def __init__(self, context: Context, builder: Builder, signs: Signs) -> None:
        game = context.game
        self.panel = TrialPanel(context.app, context.board, lambda: game.belt_speed, signs.fly_to)
        self._game, self._notice, self._builder = game, context.notice, builder
        game.asker.ask(lambda simulation: simulation.world.rig, self._start_from)

    def panels(self) -> list[Panel[Any]]:
        return [self.panel]

    def acts(self) -> dict[Action, Act]:
        return {Action.TEST: partial(self._builder.selector.when_known, self._test)}

    def hints(self) -> list[Hint]:
        return [Hint((Action.TEST,), "Test the selection")] if self._builder.selection else []

    def dismiss(self) -> bool:
        was_open = self.panel.tester.attempt is not None
        self.panel.tester.abandon()
        return was_open

    def close(self) -> None:
        self.panel.tester.close()

    def _start_from(self, rig: Rig | None) -> None:
        self.panel.rig = rig or self.panel.rig

    def _test(self, layout: Layout | None) -> None:
        rig, terrain = self.panel.rig, self._game.terrain
        if layout:
            self.panel.test(layout, supplies(layout, terrain, rig) if terrain else rig)
        else:
            self._notice.warn("Select some buildings first, to test them on the rig.")
