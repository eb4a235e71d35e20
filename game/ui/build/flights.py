"""Flies the camera across the map."""

from game.catalog.kind import MINE
from game.ui.build.builder import Builder
from game.ui.build.mouse import Mouse
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.hud.floors import MINE_ZOOM, Floors
from game.ui.hud.steering import Steering
from game.ui.input.keys import Action
from game.ui.widgets.sheet import Act


class Flights(Feature):
    def __init__(
        self, context: Context, steering: Steering, builder: Builder, mouse: Mouse, floors: Floors
    ) -> None:
        self._app, self._game, self._floors = context.app, context.game, floors
        self._steering, self._builder, self._mouse = steering, builder, mouse

    def acts(self) -> dict[Action, Act]:
        return {Action.HOME: self._fly_home}

    def fly_to(self, x: float, y: float, floor: int | None = None) -> None:
        """A flight into the mine ends far enough back to show a whole seam."""
        camera, zoom = self._game.camera, None
        self._set_off()
        if floor is not None:
            self._floors.go_to(floor, keeps_zoom=True)
        if floor == MINE:
            zoom = min(camera.goal_zoom, self._app.theme.px(MINE_ZOOM))
        camera.glide_to(x, y, zoom)

    def _fly_home(self) -> None:
        self._set_off()
        self._floors.go_to(max(self._game.camera.floor, 0), keeps_zoom=True)
        self._game.camera.fit(self._game.home, glide=True)

    def _set_off(self) -> None:
        """A path or a move comes along on a flight. Any other drag would sweep across the map."""
        self._steering.release()
        if not self._builder.can_travel:
            self._mouse.release()
