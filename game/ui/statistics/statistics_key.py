"""Opens the pages of the statistics."""

from collections.abc import Callable

from game.sim.query.diagnosis.findings import Inspection
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.hud.deliveries import Deliveries
from game.ui.input.keys import Action
from game.ui.statistics.balance import Balances
from game.ui.statistics.graphs import Graphs
from game.ui.statistics.stalls import Stalls
from game.ui.widgets.sheet import Act


class StatisticsKey(Feature):
    def __init__(
        self, context: Context, deliveries: Deliveries, fly_to: Callable[[Inspection], None]
    ) -> None:
        app, game = context.app, context.game
        self._pages: dict[str, Act] = {
            Graphs.title: lambda: app.ask(Graphs(self._pages, game.asker, deliveries)),
            Balances.title: lambda: app.ask(Balances(self._pages, game)),
            Stalls.title: lambda: app.ask(Stalls(self._pages, game.asker, fly_to)),
        }

    def acts(self) -> dict[Action, Act]:
        return {Action.STATISTICS: self._pages[Graphs.title]}

    def acts_with_shift(self) -> dict[Action, Act]:
        return {Action.FOLLOW_JAM: self._pages[Stalls.title]}
