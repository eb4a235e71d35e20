"""A mine or a pump in hand, which fits itself to the field under the mouse."""

from dataclasses import dataclass, field, replace

from game.catalog.kind import EAST
from game.planning.laying import Withheld
from game.planning.starter.design import Design, Scale
from game.planning.starter.mining import facing_in_block, fitted_in
from game.planning.tools import Drag, Paste
from game.world import arranging
from game.world.commands import Build
from game.world.world import World


@dataclass(frozen=True)
class Fitting(Paste):
    """Its `layout` is the library's example, which is shown where there is no field to fit."""

    design: Design = field(kw_only=True)
    rotation: int = EAST

    @classmethod
    def of_design(cls, design: Design) -> "Fitting":
        return cls(design.layout, 0, range(1), design=design)

    def turned(self, quarters: int) -> "Fitting":
        return replace(self, rotation=(self.rotation + quarters) % 4)

    def mirrored(self) -> "Fitting":
        return replace(self, rotation=-self.rotation % 4)

    def command(self, drag: Drag, world: World) -> Build:
        (x, y), design = drag.legs[-1].end, self.design
        if fitted := fitted_in(world, design.job, design.scale, x, y, self.rotation):
            return Build(fitted.layout)
        if design.scale == Scale.BELT:
            example = arranging.centred(arranging.turned(self.layout, self.rotation))
            return Withheld(example.moved(x, y))
        return Withheld(facing_in_block(x, y, self.rotation).of(self.layout))
