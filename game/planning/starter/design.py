"""What a starter design is, and the jobs that there are designs for.

Inputs enter on the west and outputs leave on the east, with the first of each in line, so designs
that touch form a chain. Rates are for a minute at the base speed, and grow with the belts' speed.
"""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from game.catalog.kind import BASE_SPEED, BELTS_A_LANE, LANES, Carries
from game.catalog.kinds import KINDS
from game.shapes.operations import Operation
from game.world.area import Area
from game.world.blocks import blocks_meeting
from game.world.layout import Layout

SHAPES, PAINT = Carries.SHAPES, Carries.PAINT
FULL_LANE = {SHAPES: BASE_SPEED, PAINT: 10 * BASE_SPEED}
"""The shapes that one lane of a port carries, or the litres."""


class Scale(Enum):
    """Each one's value is the belts that it takes."""

    BELT = 1
    PORT = LANES
    TRUNK = LANES * BELTS_A_LANE


class Flow(NamedTuple):
    """One input or output of a job."""

    carries: Carries
    meaning: str
    number: int = 0
    """Which operand of the operation it is, or which result."""
    lanes: float = 1
    """The full lanes that it carries for each belt that the job takes."""


class Job(NamedTuple):
    name: str
    title: str
    machine: str
    operation: Operation | None
    inputs: tuple[Flow, ...]
    outputs: tuple[Flow, ...]
    note: str = ""

    @property
    def trashes(self) -> bool:
        """Whether it throws a result away, which spares it the launchers that cross two belts."""
        return self.operation == Operation.CUT and len(self.outputs) == 1

    @property
    def scales(self) -> tuple[Scale, ...]:
        if self.trashes:
            return (Scale.BELT,)
        return tuple(Scale) if self.inputs else (Scale.BELT, Scale.PORT)


class End(NamedTuple):
    """Where a design takes or gives: an open belt or pipe, a port, or an open arm on the ground."""

    x: int
    y: int
    """The design's own tile at the scale of a belt, and otherwise its own block."""
    side: int
    carries: Carries
    meaning: str
    number: int
    """Which operand of the operation it takes, or which result it gives."""
    rate: int


@dataclass(frozen=True, eq=False)
class Design:
    job: Job
    scale: Scale
    layout: Layout
    inputs: tuple[End, ...]
    outputs: tuple[End, ...]

    @property
    def name(self) -> str:
        """Settings store it, so it never changes."""
        return f"{self.job.name}-{self.scale.name.lower()}"

    @property
    def title(self) -> str:
        if self.scale == Scale.BELT and self.outputs[0].carries == PAINT:
            return f"{self.job.title}, one pipe"
        return f"{self.job.title}, one {self.scale.name.lower()}"

    @property
    def rate(self) -> int:
        """What its first output gives."""
        return self.outputs[0].rate

    @property
    def fits_itself(self) -> bool:
        """Whether the field decides its form, so that the library's is only an example."""
        return not self.inputs

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset(KINDS[kind].name for kind in np.unique(self.layout.rows["kind"]))

    @cached_property
    def area(self) -> Area:
        """In tiles at the scale of a belt, and otherwise in blocks."""
        tiles = self.layout.area()
        return tiles if self.scale == Scale.BELT else blocks_meeting(tiles)

    @property
    def size(self) -> tuple[int, int]:
        return self.area.width, self.area.height


def end_for(flow: Flow, x: int, y: int, side: int, belts: float) -> End:
    rate = round(FULL_LANE[flow.carries] * flow.lanes * belts)
    return End(x, y, side, flow.carries, flow.meaning, flow.number, rate)


_SHAPES, _PAINT = (Flow(SHAPES, "shapes"),), (Flow(PAINT, "paint"),)
_PAIR = Flow(SHAPES, "first"), Flow(SHAPES, "second", 1)
JOBS = {
    job.name: job
    for job in (
        Job("mine", "Mine", "extractor", None, (), _SHAPES, "It fits itself to a field of shapes."),
        Job("pump", "Pump", "well", None, (), _PAINT, "It fits itself to a field of paint."),
        Job("rotate-cw", "Rotate", "rotator-cw", Operation.ROTATE_CW, _SHAPES, _SHAPES),
        Job("rotate-ccw", "Rotate back", "rotator-ccw", Operation.ROTATE_CCW, _SHAPES, _SHAPES),
        Job("rotate-180", "Half turn", "rotator-180", Operation.ROTATE_180, _SHAPES, _SHAPES),
        Job("half-destroy", "Halve", "half-destroyer", Operation.HALF_DESTROY, _SHAPES, _SHAPES),
        Job(
            "cut",
            "Cut",
            "cutter",
            Operation.CUT,
            _SHAPES,
            (Flow(SHAPES, "east half", 1), Flow(SHAPES, "west half")),
            "Both halves must be taken. An empty half gives nothing.",
        ),
        Job(
            "cut-west",
            "Cut and trash",
            "cutter",
            Operation.CUT,
            _SHAPES,
            (Flow(SHAPES, "west half"),),
            "It keeps the west half.",
        ),
        Job("swap", "Swap", "swapper", Operation.SWAP, _PAIR, _PAIR),
        Job(
            "stack",
            "Stack",
            "stacker",
            Operation.STACK,
            (Flow(SHAPES, "bottom layer"), Flow(SHAPES, "top layer", 1)),
            _SHAPES,
            "The bottom shape goes straight through.",
        ),
        Job("pin-push", "Push pins", "pin-pusher", Operation.PIN_PUSH, _SHAPES, _SHAPES),
        Job(
            "paint",
            "Paint",
            "painter",
            Operation.PAINT,
            (*_SHAPES, Flow(PAINT, "paint", 1)),
            _SHAPES,
        ),
        Job(
            "mix",
            "Mix",
            "mixer",
            None,
            (Flow(PAINT, "first", 0, 0.5), Flow(PAINT, "second", 1, 0.5)),
            _PAINT,
            "It takes half as much of each colour as it gives.",
        ),
        Job(
            "crystal",
            "Grow crystals",
            "crystal-generator",
            Operation.CRYSTAL,
            (*_SHAPES, Flow(PAINT, "paint", 1, 2)),
            _SHAPES,
            "It uses twice as much paint as painting does, all of one colour.",
        ),
    )
}
