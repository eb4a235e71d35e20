"""The machines that work one lane, with the belts and pipes between them, on one floor."""

from dataclasses import dataclass
from itertools import pairwise

from game.catalog.kind import Carries
from game.catalog.kinds import KINDS, NUMBER
from game.planning.starter.design import PAINT, SHAPES, Job
from game.world.arranging import Motion
from game.world.layout import Building, Layout
from game.world.site import Site, Spot

_EASTWARD = {
    "cutter": Building("cutter-mirrored", 0, 0),
    "swapper": Building("swapper", 0, 1),
    "painter": Building("painter", 0, 0),
    "crystal-generator": Building("crystal-generator", 0, 0),
    "mixer": Building("mixer-mirrored", 0, 0),
}
"""Each machine that is two tiles wide, facing east in rows 0 and 1."""


def lay(site: Site, carries: Carries, *spots: Spot) -> None:
    site.run(carries, *((*spot, 0) for spot in spots))


def machines_a_belt(job: Job) -> int:
    return round(KINDS[NUMBER[job.machine]].per_belt)


def is_ladder(job: Job) -> bool:
    return job.machine in _EASTWARD


def fork(site: Site, job: Job, x: int, y: int, side: int = 1) -> None:
    """Share a belt among machines of one tile, in three columns. Of two, one stands to `side`."""
    for row in (y, y + side, y - side)[: machines_a_belt(job)]:
        site.put(job.machine, (x + 1, row))
        site.belt((x, y), (x, row), (x + 1, row), (x + 2, row), (x + 2, y))


@dataclass(frozen=True)
class Ladder:
    """Machines two tiles wide, in pairs that face each other and share an outlet.

    This is the swappers'. The first lane has rows 0 to 2, and the second has the rest.

        .  .  >  >  >  >  M  .  .     what leaves
        S  L  ^  A  S  L  ^  A  v     what comes, thrown over what leaves
        >  W  J  W  Y  W  J  W  <
        >  W  J  W  Y  W  J  W  <
        S  L  v  A  S  L  v  A  ^
        .  .  >  >  >  >  M  .  .
    """

    job: Job
    left: int = 0
    top: int = 0
    flips: bool = False
    """Row 0 is then the lowest of the six."""

    def at(self, column: int, row: int) -> Spot:
        return self.left + column, self.top + (5 - row if self.flips else row)

    @property
    def pitch(self) -> int:
        return 8 if self.job.machine == "mixer" else 4

    @property
    def last(self) -> int:
        """Its last column."""
        return 12 if self.job.machine == "crystal-generator" else 8

    @property
    def inlets(self) -> list[Spot]:
        """The tile that each input is to be led to."""
        rows = (1, 3 if self.job.machine == "painter" else 4)
        return [self.at(0, row) for row in rows[: len(self.job.inputs)]]

    @property
    def outlets(self) -> list[Spot]:
        """The tile that each output is to be led from."""
        rows = (0, 4 if self.job.machine == "cutter" else 5)
        return [self.at(self.last - self.pitch // 2, row) for row in rows[: len(self.job.outputs)]]

    def build(self, site: Site) -> None:
        inputs, outputs = self.job.inputs, self.job.outputs
        rungs = range(0, self.last + 1, self.pitch)
        for rung in rungs:
            for step in (1, -1):
                if 0 < rung + step < self.last:
                    self._machine(site, rung, step)
        for flow, row, outlet in zip(outputs, (2, 3), self.outlets, strict=False):
            for rung in rungs[:-1]:
                x, y = self.at(rung + self.pitch // 2, row)
                lay(site, flow.carries, (x, y), (x, outlet[1]))
                if (x, outlet[1]) != outlet:
                    lay(site, flow.carries, (x, outlet[1]), (x + self.pitch, outlet[1]))
        for flow, (_, y), row in zip(inputs, self.inlets, (2, 3), strict=False):
            if self.job.machine == "painter" and flow.carries == PAINT:
                lay(site, PAINT, *(self.at(column, row) for column in range(self.last)))
                continue
            for here, there in pairwise(rungs):
                lay(site, flow.carries, (self.left + here, y), (self.left + there, y))
            for rung in rungs:
                lay(site, flow.carries, (self.left + rung, y), self.at(rung, row))

    def _machine(self, site: Site, rung: int, step: int) -> None:
        """Put one beside a rung, facing away from it."""
        pose = Motion(self.flips != (step < 0), 1 - step)
        site.add(pose.of(Layout.of([_EASTWARD[self.job.machine]])), self.at(rung + step, 2))
        for flow, row in zip(self.job.inputs, (2, 3), strict=False):
            if flow.carries == SHAPES or self.job.machine != "painter":
                lay(site, flow.carries, self.at(rung, row), self.at(rung + step, row))
        middle = rung + step * self.pitch // 2
        for flow, row in zip(self.job.outputs, (2, 3), strict=False):
            lay(site, flow.carries, self.at(middle - step, row), self.at(middle, row))
