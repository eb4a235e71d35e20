"""Flushes the pipes under the mouse."""

from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.input.keys import Action
from game.ui.inspect.probe import Probe
from game.ui.widgets.sheet import Act
from game.ui.words.figures import litres_of
from game.world.commands import Flush, Outcome


class Flushing(Feature):
    def __init__(self, context: Context, probe: Probe) -> None:
        self._context, self._notice, self._probe = context, context.notice, probe

    def acts(self) -> dict[Action, Act]:
        return {Action.FLUSH: self._flush}

    def _flush(self) -> None:
        if tile := self._context.pointed_tile():
            self._context.game.asker.ask(lambda sim: sim.execute(Flush(*tile)), self._flushed)

    def _flushed(self, outcome: Outcome) -> None:
        self._probe.hurry()
        if dropped := [litres_of(*paint) for paint in outcome.dropped.items()]:
            self._notice.tell(f"Flushed {' and '.join(dropped)}.")
        else:
            self._notice.warn("There is no paint here to flush.")
