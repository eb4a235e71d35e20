"""Everything that can be done to a world. The simulation stamps each with the tick it ran at."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from game.catalog.kind import among
from game.kernels import Records
from game.world.area import Area
from game.world.arranging import Motion
from game.world.blocks import INTAKE_REACH
from game.world.layout import NO_BUILDINGS, Layout


class Replace(IntEnum):
    """What a new building may push out of its way."""

    NOTHING = 0
    BELTS = 1
    ANYTHING = 2


class Verdict(IntEnum):
    """What becomes of one building of a `Build`. Of several that apply, the last is given."""

    FITS = 0
    REPLACES = 1
    ALREADY_THERE = 2
    OCCUPIED = 3
    OVERLAPS = 4
    FIXED = 5
    NO_FIELD = 6
    NO_PAINT_FIELD = 7
    NO_FLOOR = 8
    OUTSIDE = 9
    LOCKED = 10
    FULL = 11
    OFF_GRID = 12
    TOO_FAR = 13
    NO_MORE_INTAKES = 14
    NO_SEAM = 15
    MINE_ONLY = 16


REFUSALS = {
    Verdict.OCCUPIED: "Another building is in the way",
    Verdict.OVERLAPS: "It overlaps another of the new buildings",
    Verdict.FIXED: "The vortex is in the way",
    Verdict.NO_FIELD: "It must stand on a shape field, on the ground floor",
    Verdict.NO_PAINT_FIELD: "It must stand on a paint field, on the ground floor",
    Verdict.NO_FLOOR: "It would reach past the top or bottom floor",
    Verdict.OUTSIDE: "This is the edge of the world",
    Verdict.LOCKED: "This building is not unlocked yet",
    Verdict.FULL: "The factory would have more buildings or text than a save holds",
    Verdict.OFF_GRID: "It must line up with the grid of blocks",
    Verdict.TOO_FAR: f"An intake must stand within {INTAKE_REACH} blocks of the vortex",
    Verdict.NO_MORE_INTAKES: "The vortex has all the intakes that it can take: research more",
    Verdict.NO_SEAM: "It must stand on a seam of its own sort, shapes or paint",
    Verdict.MINE_ONLY: "It must stand in the mine",
}
IS_REFUSED = among(*REFUSALS)
IS_PLACED = among(Verdict.FITS, Verdict.REPLACES)
"""These two are by verdict."""


@dataclass(frozen=True)
class Build:
    """Place every building of the layout that is not refused."""

    layout: Layout
    replace: Replace = Replace.NOTHING
    removing: Layout | None = None
    """Lifted first, as by `Remove`. That makes it a move, which is done whole or not at all."""
    continues: bool = False
    """It is undone together with the edit before it, as the later parts of a drag are."""
    motion: Motion | None = None
    """What takes the lifted buildings to the new ones. All that they hold then goes with them."""


@dataclass(frozen=True)
class Remove:
    """Remove whatever stands on the origin tile of each building of the layout."""

    layout: Layout
    continues: bool = False


@dataclass(frozen=True)
class Clear:
    """Remove every building that has a tile in an area of one floor, or its block's middle."""

    area: Area
    floor: int
    continues: bool = False


@dataclass(frozen=True)
class SetBeltSpeed:
    """Change the speed of everything. It reaches every cluster, so it is a delayed effect."""

    shapes_a_minute: int


@dataclass(frozen=True)
class SetGoal:
    """Give goal receivers a shape's code, as a delayed effect. It is for a game without goals."""

    code: str


@dataclass(frozen=True)
class Study:
    """Spend points on some research. It does nothing unless that can be had now."""

    name: str


@dataclass(frozen=True)
class Flush:
    """Empty the segments of the building on a tile, and the tanks of the machines on them."""

    x: int
    y: int
    floor: int


@dataclass(frozen=True)
class Empty:
    """Take the shapes off the layout's buildings, and flush their segments."""

    layout: Layout


@dataclass(frozen=True)
class Undo:
    """Take back the last edit. Buildings come back with what they held, as far as it still fits."""


@dataclass(frozen=True)
class Redo:
    """Make the last edit that was undone again."""


Command = Build | Remove | Clear | SetBeltSpeed | SetGoal | Study | Flush | Empty | Undo | Redo


@dataclass(frozen=True)
class Outcome:
    """What a command did."""

    tick: int
    placed: Layout = NO_BUILDINGS
    removed: Layout = NO_BUILDINGS
    verdicts: NDArray[np.uint8] = field(default_factory=lambda: np.empty(0, np.uint8))
    """A `Verdict` for each building of a `Build`."""
    dropped: dict[str, float] = field(default_factory=dict)
    """Litres of paint by colour letter: flushed, left with no room, or met by another colour."""
    lost: int = 0
    """Shapes that went with a station or a train, or that a move had no place for."""
    held: dict[str, Records] = field(default_factory=dict)
    """The `Contents` that went with the removed buildings."""
