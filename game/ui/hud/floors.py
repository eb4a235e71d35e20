"""The panel that shows and sets the floor."""

import math
from collections.abc import Callable
from functools import partial

from game.catalog.kind import FLOORS, MINE
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.input.keys import Action
from game.ui.widgets.panel import Anchor, Panel
from game.ui.widgets.sheet import Act, Sheet
from game.ui.widgets.theme import Theme, Type

FLOOR_NAMES = {MINE: "Mine", 0: "Ground", 1: "Floor 1", 2: "Floor 2"}
MINE_ZOOM = 4
"""A close view draws back to so many design units a tile on the way down."""


class Floors(Panel[tuple[int, bool, int, bool]], Feature):
    anchor = Anchor.BOTTOM_RIGHT
    WIDTH, ROW, SWITCH = 140, 28, 24

    def __init__(self, context: Context, is_locked: Callable[[], bool]) -> None:
        self.shows_lower = True
        self._app, self._game, self._camera = context.app, context.game, context.game.camera
        self._is_locked = is_locked
        self._zooms: tuple[float, float] | None = None
        """The zoom before and after the view drew back for the mine."""

    @property
    def lowest(self) -> int:
        """The mine opens with its drills, and the rig has none."""
        return MINE if self._game.terrain and "drill" not in self._game.standing.locked else 0

    def acts(self) -> dict[Action, Act]:
        return {Action.LOWER_FLOORS: self.toggle_lower, Action.FLOOR_ABOVE: self.toggle_above}

    def advance(self, seconds: float) -> None:
        self._game.renderer.options.lower_floors = self.shows_lower

    def go_to(self, floor: int, keeps_zoom: bool = False) -> None:
        """On the way up the view closes in again, unless the player has zoomed meanwhile."""
        camera, before = self._camera, self._camera.floor
        camera.floor = min(max(floor, self.lowest), FLOORS - 1)
        if (before == MINE) == (camera.floor == MINE):
            return
        zooms, self._zooms, wide = self._zooms, None, self._app.theme.px(MINE_ZOOM)
        if camera.floor == MINE and camera.goal_zoom > 2 * wide and not keeps_zoom:
            self._zooms = camera.goal_zoom, wide
            camera.zoom_by(wide / camera.goal_zoom)
        elif zooms and math.isclose(camera.goal_zoom, zooms[1]) and not keeps_zoom:
            camera.zoom_by(zooms[0] / camera.goal_zoom)

    def toggle_lower(self) -> None:
        self.shows_lower = not self.shows_lower

    def toggle_above(self) -> None:
        self._app.change_settings(floor_above=not self._app.settings.floor_above)

    def shows(self) -> tuple[int, bool, int, bool] | None:
        lowest = min(self.lowest, self._camera.floor)
        is_hidden = self._is_locked() and lowest != MINE
        shown = self._camera.floor, self.shows_lower, lowest, self._app.settings.floor_above
        return None if is_hidden else shown

    def paint(self, theme: Theme, shown: tuple[int, bool, int, bool]) -> Sheet:
        floors = range(shown[2], FLOORS)
        sheet = Sheet(theme, self.WIDTH, len(floors) * self.ROW + 2 * self.SWITCH + 16)
        for floor in floors:
            name, is_here = FLOOR_NAMES[floor], floor == shown[0]
            top = 6 + (FLOORS - 1 - floor) * self.ROW
            box, middle = (6, top, self.WIDTH - 12, self.ROW), top + self.ROW / 2
            if is_here:
                sheet.box(box, "accent_dim")
            glyph = "mine" if floor == MINE else "floor"
            sheet.icon(glyph, (22, middle), 16, "accent" if is_here else "quiet")
            style, colour = (Type.STRONG, "text") if is_here else (Type.BODY, "quiet")
            sheet.text(name, (38, middle), style, colour)
            sheet.spot(box, name, partial(self.go_to, floor))
        top = 8 + len(floors) * self.ROW
        self._paint_switch(sheet, top, "Floor above", shown[3], self.toggle_above)
        self._paint_switch(sheet, top + self.SWITCH, "Floors below", shown[1], self.toggle_lower)
        return sheet

    def _paint_switch(self, sheet: Sheet, top: float, name: str, is_on: bool, act: Act) -> None:
        sheet.box((14, top + 4, 16, 16), "accent" if is_on else "well", "edge", radius=4)
        if is_on:
            sheet.icon("check", (22, top + 12), 13, "on_accent")
        sheet.text(name, (38, top + 12), Type.SMALL, "quiet")
        sheet.spot((6, top, self.WIDTH - 12, self.SWITCH), name, act)
