"""Opens the guide."""

from functools import partial

from game.ui.build.builder import Builder
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.guide.guide import Guide
from game.ui.input.keys import Action
from game.ui.shell.loading import when_ready
from game.ui.widgets.sheet import Act


class GuideKey(Feature):
    def __init__(self, context: Context, builder: Builder) -> None:
        self._app, self._game, self._builder = context.app, context.game, builder

    def acts(self) -> dict[Action, Act]:
        return {Action.GUIDE: self.read_about}

    def read_about(self, kind: str = "") -> None:
        """Open a kind's page, or else that of the building in hand or under the mouse."""
        at_hand = self._builder.tool or self._builder.hovered
        kind = kind or (at_hand.kind if at_hand else "")
        played, upgrades = self._game.standing.campaign, self._game.standing.upgrades
        guide = partial(Guide, self._game.belt_speed, kind, self._builder.locked, played, upgrades)
        when_ready(self._app, lambda: self._app.ask(guide()))
