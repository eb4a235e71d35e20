"""The keys that build, select and undo."""

from functools import partial

from game.catalog.kind import MINE
from game.planning.lines import BELT
from game.ui.build.builder import Builder
from game.ui.build.toolbar import ONLY_BELOW, Toolbar
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.hud.floors import Floors
from game.ui.input.keys import Action
from game.ui.widgets.sheet import Act


class BuildKeys(Feature):
    def __init__(
        self, context: Context, builder: Builder, toolbar: Toolbar, floors: Floors
    ) -> None:
        self._camera, self._notice = context.game.camera, context.notice
        self._builder, self._toolbar, self._floors = builder, toolbar, floors

    def acts(self) -> dict[Action, Act]:
        builder = self._builder
        return {
            **self._going(1),
            Action.FLOOR_DOWN: lambda: self._change_floor(self._camera.floor - 1),
            Action.FLOOR_UP: lambda: self._change_floor(self._camera.floor + 1),
            Action.FEWER_LANES: partial(self._widen, -1),
            Action.MORE_LANES: partial(self._widen, 1),
            Action.MIRROR: builder.mirror,
            Action.PIPETTE: builder.pick,
            Action.CONNECTED: builder.select_connected,
            Action.DELETE: self._delete,
            Action.EMPTY: builder.empty,
            Action.SELECT_ALL: builder.select_all,
            Action.REDO: builder.redo,
        }

    def acts_with_shift(self) -> dict[Action, Act]:
        return self._going(-1)

    def dismiss(self) -> bool:
        builder = self._builder
        if builder.is_dragging:
            builder.end_drags()
        elif builder.hand or builder.selector.is_in_use:
            builder.put_away()
        else:
            return False
        return True

    def _going(self, way: int) -> dict[Action, Act]:
        """Shift makes these keys go the other way."""
        return {
            Action.ROTATE: partial(self._builder.rotate, way),
            Action.VARIANT: partial(self._vary, way),
            Action.STACK_LANES: partial(self._stack, way),
            Action.SHELF: partial(self._toolbar.turn, way),
            Action.UNDO: self._builder.undo if way > 0 else self._builder.redo,
        }

    def _change_floor(self, floor: int) -> None:
        """The upper floors come with the lifts, so that a slip of the hand loses no newcomer."""
        builder = self._builder
        lift = (builder.line or BELT).lift
        if MINE in (floor, self._camera.floor) and floor <= 0:
            self._cross(floor)
        elif not lift and floor != self._camera.floor:
            self._notice.warn("Rails stay on one floor.")
        elif lift in builder.locked and floor != self._camera.floor:
            self._toolbar.refuse(lift, "Changing floor")
        else:
            self._floors.go_to(floor)
            builder.point_at(builder.cell, self._camera.floor)

    def _cross(self, floor: int) -> None:
        """One press too many, with a belt in hand, must not cost the player the belt."""
        builder, hand = self._builder, self._builder.hand
        if floor == MINE and self._floors.lowest != MINE:
            if "drill" in builder.locked:
                self._toolbar.refuse("drill", "The mine")
        elif floor == MINE and hand and not hand.goes_below:
            self._notice.warn(f"{ONLY_BELOW} Put down what you hold to go there.")
        elif floor >= MINE:
            self._floors.go_to(floor, keeps_zoom=builder.is_dragging)
            builder.point_at(builder.cell, self._camera.floor)

    def _widen(self, more: int) -> None:
        if bus := self._builder.bus:
            self._builder.resize(bus.widened(more))

    def _stack(self, more: int) -> None:
        builder = self._builder
        if builder.bus and builder.tool and (line := builder.tool.line):
            if line.lift in builder.locked:
                self._toolbar.refuse(line.lift, "Building on several floors")
            else:
                builder.resize(builder.bus.stacked(more))

    def _vary(self, way: int) -> None:
        if self._builder.box or self._builder.route or (self._builder.paste and self._builder.drag):
            self._builder.vary_drag()
        else:
            self._toolbar.cycle(way)

    def _delete(self) -> None:
        self._builder.delete()
        if route := self._builder.route:  # the anchor that went may have been a lift
            self._change_floor(route.legs[-1].floor)
