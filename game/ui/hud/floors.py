"""The panel that shows and sets the floor."""

from collections.abc import Callable
from functools import partial

from game.catalog.kind import FLOORS
from game.ui.factory.playthrough import Playthrough
from game.ui.framework.feature import Feature
from game.ui.input.keys import Action
from game.ui.widgets.panel import Anchor, Panel
from game.ui.widgets.sheet import Act, Sheet
from game.ui.widgets.theme import Theme, Type

FLOOR_NAMES = ("Ground", "Floor 1", "Floor 2")


class Floors(Panel[tuple[int, bool]], Feature):
    anchor = Anchor.BOTTOM_RIGHT
    WIDTH, ROW = 140, 28

    def __init__(self, game: Playthrough, is_locked: Callable[[], bool]) -> None:
        self.shows_lower = True
        self._game, self._camera, self._is_locked = game, game.camera, is_locked

    def acts(self) -> dict[Action, Act]:
        return {Action.LOWER_FLOORS: self.toggle_lower}

    def advance(self, seconds: float) -> None:
        self._game.renderer.options.lower_floors = self.shows_lower

    def go_to(self, floor: int) -> None:
        self._camera.floor = min(max(floor, 0), FLOORS - 1)

    def toggle_lower(self) -> None:
        self.shows_lower = not self.shows_lower

    def shows(self) -> tuple[int, bool] | None:
        return None if self._is_locked() else (self._camera.floor, self.shows_lower)

    def paint(self, theme: Theme, shown: tuple[int, bool]) -> Sheet:
        sheet = Sheet(theme, self.WIDTH, (FLOORS + 1) * self.ROW + 14)
        for floor, name in enumerate(FLOOR_NAMES):
            top, is_here = 6 + (FLOORS - 1 - floor) * self.ROW, floor == shown[0]
            box, middle = (6, top, self.WIDTH - 12, self.ROW), top + self.ROW / 2
            if is_here:
                sheet.box(box, "accent_dim")
            sheet.icon("floor", (22, middle), 16, "accent" if is_here else "quiet")
            style, colour = (Type.STRONG, "text") if is_here else (Type.BODY, "quiet")
            sheet.text(name, (38, middle), style, colour)
            sheet.spot(box, name, partial(self.go_to, floor))
        top = 8 + FLOORS * self.ROW
        sheet.box((14, top + 6, 16, 16), "accent" if shown[1] else "well", "edge", radius=4)
        if shown[1]:
            sheet.icon("check", (22, top + 14), 13, "on_accent")
        sheet.text("Floors below", (38, top + 14), Type.SMALL, "quiet")
        sheet.spot((6, top, self.WIDTH - 12, self.ROW), "Floors below", self.toggle_lower)
        return sheet
