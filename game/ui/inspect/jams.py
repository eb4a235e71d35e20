"""Follows a jam to its first cause."""

import numpy as np

from game.catalog.kind import Tile
from game.sim.query.diagnosis.findings import Inspection
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.input.keys import Action
from game.ui.inspect.signs import Signs
from game.ui.widgets.sheet import Act


class Jams(Feature):
    def __init__(self, context: Context, signs: Signs) -> None:
        self._app, self._game, self._notice = context.app, context.game, context.notice
        self._context, self._signs = context, signs

    def acts(self) -> dict[Action, Act]:
        return {Action.FOLLOW_JAM: self._follow_jam}

    def _follow_jam(self) -> None:
        """The search starts from the first of these tiles that has a building."""
        tiles = [tile for tile in (self._context.pointed_tile(), self._nearest_stall()) if tile]
        self._game.asker.ask(
            lambda sim: next(filter(None, (sim.first_cause(*tile) for tile in tiles)), None),
            self._found,
        )

    def _nearest_stall(self) -> Tile | None:
        """Find the stalled machine in view that is nearest to the mouse."""
        snapshot, camera = self._game.snapshot, self._game.camera
        if not snapshot or not len(stalled := snapshot.machines[snapshot.machines["stall"] > 0]):
            return None
        x, y = camera.tile_at(self._app.mouse or self._app.window.get_rect().center)
        left, top = snapshot.view.area[:2]
        nearest = stalled[np.hypot(stalled["x"] - (x - left), stalled["y"] - (y - top)).argmin()]
        return left + int(nearest["x"]), top + int(nearest["y"]), int(nearest["floor"])

    def _found(self, cause: Inspection | None) -> None:
        if cause is None:
            self._notice.tell("No machine in view has stalled. Point at a slow one, or at a belt.")
        elif cause.reason:
            self._notice.clear()
            self._signs.fly_to(cause)
        else:
            self._notice.tell("Nothing is holding it up.")
