"""A mine or a pump in hand, which fits itself to the field under the mouse."""

from dataclasses import dataclass

from game.planning.ground import Cell
from game.planning.modules.fitted import FittedPaste
from game.planning.starter.design import PAINT, Design
from game.planning.starter.mining import fitted_in
from game.world.arranging import centred
from game.world.layout import Layout
from game.world.world import World


@dataclass(frozen=True, kw_only=True)
class Fitting(FittedPaste):
    design: Design

    @classmethod
    def of_design(cls, design: Design) -> "Fitting":
        field = "paint" if design.outputs[0].carries == PAINT else "shape"
        need = f"It needs a {field} field with room for it"
        return cls(centred(design.layout), 0, range(1), need=need, design=design)

    def fitted(self, world: World, cell: Cell, rotation: int, planned: Layout) -> Layout | None:
        design = fitted_in(world, self.design.job, self.design.scale, *cell, rotation, planned)
        return design.layout if design else None
