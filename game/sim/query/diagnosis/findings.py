"""What a look at one building finds."""

from dataclasses import dataclass
from typing import NamedTuple

from game.catalog.kind import Connector
from game.shapes.value import Shape
from game.sim.snapshot import Stall
from game.world.layout import Building

FULL_RATE = 0.98
"""A building that reaches this share of its top rate is not slow."""
AT_ITS_LIMIT = "It runs at its top rate, and that is the limit."
BACKED_UP = "Its outlet is backed up."
WAITING = "It is waiting for a train."
LANES_FULL = "A lane carries four belts, and that is the limit. Spread the load over more lanes."
SEAM_SPENT = "It gives all that its seam yields. More drills in a row fill a trunk."
ANY_LANE = -1


class LaneUse(NamedTuple):
    """One of a trunk's twelve lanes."""

    fill: float
    """From 0 to 1. On a lane that flows freely, this is its share of its top rate too."""
    is_backed_up: bool


@dataclass(frozen=True)
class Inspection:
    building: Building
    rate: float
    """A minute, as measured over the last few shapes."""
    top_rate: float
    """0 for what has no rate."""
    unit: str
    holds: tuple[Shape, ...]
    tanks: tuple[tuple[str, float], ...]
    """Colour letters and litres."""
    stall: Stall
    """Set once it has stopped. What merely runs slowly has a `reason` alone."""
    port: Connector | None
    """The connector that is starved or blocked, as the building's kind declares it."""
    reason: str
    lanes: tuple[LaneUse, ...] = ()
    """Only what has an arm of trunk or main has these."""


class Lead(NamedTuple):
    """The next building to look at on the way to a first cause."""

    number: int
    downstream: bool | None = None
    """Whether a jam is being followed, or else a shortage. None at the start."""
    lane: int = ANY_LANE
    """The lane of a trunk that is being followed."""
