"""Opens the shape viewer on the shape that the player points at."""

from contextlib import suppress

import numpy as np

from game.catalog.kind import MINE
from game.errors import InputError
from game.shapes.codes import parse_shape
from game.shapes.value import NOTHING, Shape
from game.ui.build.builder import Builder
from game.ui.editors.shape_viewer import ShapeViewer
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.input.hints import Hint
from game.ui.input.keys import Action
from game.ui.inspect.probe import Probe
from game.ui.widgets.sheet import Act
from game.world.blocks import block_of
from game.world.mine import Mine

_EXAMPLE = "CuCuCuCu:RrRr----:Sb------"
_REACH = 0.4
"""An item counts as hovered while its centre is this near the mouse, in tiles."""


class ShapeKey(Feature):
    def __init__(self, context: Context, builder: Builder, probe: Probe) -> None:
        self._context, self._app, self._game = context, context.app, context.game
        self._builder, self._probe = builder, probe
        self._viewed = parse_shape(_EXAMPLE)

    def acts(self) -> dict[Action, Act]:
        return {Action.VIEW_SHAPE: self._view_shape}

    def hints(self) -> list[Hint]:
        if self._builder.tool or self._builder.selection or not self._shape_at_hand():
            return []
        return [Hint((Action.VIEW_SHAPE,), "View the shape")]

    def _view_shape(self) -> None:
        self._viewed = self._hovered_item() or self._shape_at_hand() or self._viewed
        self._app.ask(ShapeViewer(self._viewed))

    def _hovered_item(self) -> Shape | None:
        snapshot, camera, mouse = self._game.snapshot, self._game.camera, self._app.mouse
        if not (snapshot and mouse and self._context.pointed_tile()):
            return None
        (x, y), area = camera.to_world(mouse), snapshot.view.area
        items = snapshot.items[snapshot.items["floor"] == camera.floor]
        apart = np.hypot(items["x"] - (x - area.left), items["y"] - (y - area.top))
        if not len(items) or apart.min() > _REACH:
            return None
        nearest = items[apart.argmin()]
        return int(nearest["low"]), int(nearest["high"])

    def _shape_at_hand(self) -> Shape | None:
        """Look for a shape in the hovered building or its wire, on the field under the mouse, or in
        a row."""
        tile, reading, terrain = (
            self._context.pointed_tile(),
            self._probe.reading,
            self._game.terrain,
        )
        if not tile:
            return self._listed_shape()
        if reading and reading.inspection.holds:
            return reading.inspection.holds[0]
        if reading and (shapes := [signal for signal in reading.signals if signal[0]]):
            return shapes[-1]
        if terrain and tile[2] == MINE:
            seam = Mine(terrain.seed).seam_at(*block_of(*tile[:2]))
            return seam.load if seam and seam.load[0] else None
        low, high, _ = terrain.fields_at([tile[0]], [tile[1]])[0].tolist() if terrain else (0, 0, 0)
        return None if (low, high) == NOTHING else (int(low), int(high))

    def _listed_shape(self) -> Shape | None:
        """A row that shows a shape is named by its code."""
        if not (mouse := self._app.mouse):
            return None
        panels = (panel for panel in self._context.board.panels if panel.rect.collidepoint(mouse))
        for spot in (spot for panel in panels for spot in panel.spots()):
            if spot.rect.collidepoint(mouse):
                with suppress(InputError):
                    return parse_shape(spot.name)
        return None
