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


class Floors(Panel[tuple[int, bool, int]], Feature):
    anchor = Anchor.BOTTOM_RIGHT
    WIDTH, ROW = 140, 28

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
        return {Action.LOWER_FLOORS: self.toggle_lower}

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

    def shows(self) -> tuple[int, bool, int] | None:
        lowest = min(self.lowest, self._camera.floor)
        is_hidden = self._is_locked() and lowest != MINE
        return None if is_hidden else (self._camera.floor, self.shows_lower, lowest)

    def paint(self, theme: Theme, shown: tuple[int, bool, int]) -> Sheet:
        floors = range(shown[2], FLOORS)
        sheet = Sheet(theme, self.WIDTH, (len(floors) + 1) * self.ROW + 14)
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
        sheet.box((14, top + 6, 16, 16), "accent" if shown[1] else "well", "edge", radius=4)
        if shown[1]:
            sheet.icon("check", (22, top + 14), 13, "on_accent")
        sheet.text("Floors below", (38, top + 14), Type.SMALL, "quiet")
        sheet.spot((6, top, self.WIDTH - 12, self.ROW), "Floors below", self.toggle_lower)
        return sheet
