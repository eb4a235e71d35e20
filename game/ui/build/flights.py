"""Flies the camera across the map."""

from game.ui.build.builder import Builder
from game.ui.build.mouse import Mouse
from game.ui.factory.playthrough import Playthrough
from game.ui.framework.feature import Feature
from game.ui.hud.steering import Steering
from game.ui.input.keys import Action
from game.ui.widgets.sheet import Act


class Flights(Feature):
    def __init__(
        self, game: Playthrough, steering: Steering, builder: Builder, mouse: Mouse
    ) -> None:
        self._game, self._steering, self._builder, self._mouse = game, steering, builder, mouse

    def acts(self) -> dict[Action, Act]:
        return {Action.HOME: self._fly_home}

    def fly_to(self, x: float, y: float, floor: int | None = None) -> None:
        self._set_off()
        if floor is not None:
            self._game.camera.floor = max(floor, 0)
        self._game.camera.glide_to(x, y)

    def _fly_home(self) -> None:
        self._set_off()
        self._game.camera.fit(self._game.home, glide=True)

    def _set_off(self) -> None:
        """A path or a move comes along on a flight. Any other drag would sweep across the map."""
        self._steering.release()
        if not self._builder.can_travel:
            self._mouse.release()
