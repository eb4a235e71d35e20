"""A kind of building, as the engine sees it.

+x is east, +y is south and +z is up. A kind is declared facing east, which is rotation 0, and
each step of rotation is a quarter turn clockwise.
"""

from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.catalog.looks import Looks
from game.catalog.pages import Page
from game.shapes.operations import Operation

FLOORS = 3
MINE = -1
"""The level below the ground. Only drills, shafts and level pieces of trunk stand there."""
REACH = 8
"""No tile of a building is further than this from its origin."""
BLOCK = 20
"""The side of a block, in tiles. Blocks begin at the multiples of it."""
LANES = 12
"""A port or a trunk has four side by side, from left to right, on each floor."""
BELTS_A_LANE = 4
BASE_SPEED, BASE_HEADWAY = 120, 30
"""A belt's shapes a minute before any upgrade, and its ticks between them. Rates are at this."""
TANK_BOOST = 4
"""A pump that is linked straight to a tank moves this many times as much."""
EAST, SOUTH, WEST, NORTH = range(4)
"""Sides and rotations share these numbers, so turning a side is adding to it."""
SIDE_LETTERS = "ESWN"
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))

Tile = tuple[int, int, int]
ORIGIN: Tile = (0, 0, 0)


class Carries(IntEnum):
    SHAPES = 0
    PAINT = 1
    SIGNAL = 2
    TRAINS = 3
    TRUNK = 4  # twelve lanes of shapes
    MAIN = 5  # twelve lanes of paint


class Role(IntEnum):
    IN = 0
    OUT = 1
    BOTH = 2


class Behaviour(IntEnum):
    """The logic that a kind shares with others."""

    INERT = 0  # handles neither shapes nor paint
    BELT = 1  # a tile of lane
    LAUNCHER = 2
    CATCHER = 3
    SOURCE = 4  # gives one shape, over and over
    MACHINE = 5  # applies its operation
    SPLITTER = 6
    OVERFLOW = 7
    MERGER = 8
    TRASH = 9
    DELIVERY = 10
    PIPE = 11  # a part of a segment
    ENTRANCE = 12  # a part of a segment that goes on underground
    EXIT = 13
    WELL = 14  # makes paint
    MIXER = 15
    PUMP = 16
    FILTER = 17
    LOADER = 18  # keeps the shapes that it takes for a train
    UNLOADER = 19
    CIRCUIT = 20  # no building's: the node that holds a circuit's place in its cluster
    TRUNK = 21  # a piece of trunk or main, plain or a junction
    INTAKE = 22  # delivers a whole trunk to the vortex
    PLATE = 23  # marks its block as a part of a module, and lets other buildings stand on it
    DRILL = 24  # adds what its seam yields to the trunk that passes through it
    SHAFT = 25  # a lift from the mine to the ground


BLOCK_BEHAVIOURS = (
    Behaviour.TRUNK,
    Behaviour.INTAKE,
    Behaviour.PLATE,
    Behaviour.DRILL,
    Behaviour.SHAFT,
)
"""A building with one of these fills a block, and its floor is its level."""
PAINTWORKS = (Behaviour.WELL, Behaviour.MIXER, Behaviour.PUMP)
"""These work on paint alone, between tanks of their own."""


class Logic(IntEnum):
    """What a kind does with signals."""

    NONE = 0
    WIRE = 1
    LAUNCHER = 2
    CATCHER = 3
    BRIDGE = 4
    CONSTANT = 5
    DISPLAY = 6
    READER = 7
    LEVEL = 8
    FILTER = 9
    VALVE = 10
    AND = 11
    OR = 12
    XOR = 13
    NOT = 14
    IF = 15
    COMPARE = 16
    ANALYZER = 17
    UNSTACKER = 18
    VIRTUAL = 19  # applies its operation
    GOAL = 20
    SENDER = 21
    RECEIVER = 22


def among(*chosen: IntEnum) -> NDArray[np.bool_]:
    """A trait as a table by the enum's number, which both kernels and arrays can index."""
    return np.isin(range(len(type(chosen[0]))), chosen)


IS_WIRE = among(Logic.WIRE, Logic.LAUNCHER, Logic.CATCHER)
"""All its connectors are one net."""
IS_GATE = ~IS_WIRE & ~among(Logic.NONE, Logic.BRIDGE)
"""It reads or writes signals, with a terminal for each connector."""
REMEMBERS = IS_GATE & ~among(Logic.CONSTANT)
"""What it writes is state, and does not follow from its setting."""


class Track(IntEnum):
    """What a kind is to a train. Its track runs through its origin."""

    NONE = 0
    RAIL = 1  # leads from any of its connectors to any other
    CROSSING = 2  # leads only straight on
    DEPOT = 3
    LOADING = 4
    UNLOADING = 5


IS_STATION = among(Track.LOADING, Track.UNLOADING)
IS_TRACKSIDE = IS_STATION | among(Track.DEPOT)
"""It stands on a straight track, and is more than a rail."""


class Family(IntEnum):
    """Kinds of one family share a colour."""

    TRANSPORT = 0
    MINING = 1
    TURNING = 2
    CUTTING = 3
    STACKING = 4
    PAINT = 5
    LOGIC = 6
    OTHER = 7


class Setting(Enum):
    """What the one line of text that a building may carry means. Empty is always allowed."""

    NONE = "nothing"
    TEXT = "a label's words"
    SHAPE = "a shape code"
    COLOUR = "a colour letter"
    SIGNAL = "null, conflict, an integer, a shape code or a colour letter"
    SWITCH = "on"
    COMPARISON = "one of = >= > < <= !="
    GOAL = "a goal's number"
    CHANNEL = "a channel's number, up to 999"
    NAME = "a name of up to 40 characters"
    SCHEDULE = "a train's wagons and stops"
    MODULE = "a module's name and size"


class Connector(NamedTuple):
    carries: Carries
    role: Role
    side: int
    tile: Tile = ORIGIN
    meaning: str = ""


class Slot(NamedTuple):
    """Where the toolbar offers a building. Those in one slot are variants of each other."""

    shelf: str
    slot: int
    place: int


@dataclass(frozen=True, eq=False)
class Kind:
    name: str
    """Saves name the kind by it, so it never changes. A player's pack puts `its-name/` in front."""
    title: str
    description: str
    shapez2_id: str
    family: Family
    behaviour: Behaviour = Behaviour.INERT
    connectors: tuple[Connector, ...] = ()
    """Inlets come before outlets. Splitters and mergers take turns in this order."""
    tiles: tuple[Tile, ...] = (ORIGIN,)
    operations: tuple[Operation, ...] = ()
    logic: Logic = Logic.NONE
    track: Track = Track.NONE
    period: int = BASE_HEADWAY
    """The ticks that it needs for each shape, at the base speed."""
    litres: int = 0
    """The paint that it makes, or uses at each intake, in a minute at 120 shapes a minute."""
    volume: int = 10
    """The litres that it adds to each segment that it is part of."""
    wagons: int = 0
    """How many wagonfuls a station's hold takes."""
    berth: int = 0
    """How far ahead of its block's middle a station for trunks stands, to meet the edge."""
    setting: Setting = Setting.NONE
    needs_field: bool = False
    fixed: bool = False
    """Players can neither build nor remove it."""
    handed: bool = False
    """It has a mirror image that is a kind of its own."""
    mirrored: bool = False
    toolbar: Slot | None = None
    looks: Looks = field(default_factory=Looks)
    guide: Page | str | None = None
    """Its page, or the name of the kind whose page it shares."""

    @property
    def per_belt(self) -> float:
        """How many of these one full belt needs."""
        return self.period / BASE_HEADWAY

    @property
    def fills_block(self) -> bool:
        return self.behaviour in BLOCK_BEHAVIOURS

    @property
    def arms(self) -> list[Connector]:
        """Its connectors for trunks or mains."""
        return self.connectors_for(Carries.TRUNK) or self.connectors_for(Carries.MAIN)

    @property
    def span(self) -> tuple[int, int]:
        """The tiles that its footprint reaches across and down, facing east."""
        xs, ys, _ = zip(*self.tiles, strict=True)
        return max(xs) - min(xs) + 1, max(ys) - min(ys) + 1

    @property
    def is_lift(self) -> bool:
        """A pack's machine may have any name, and is no lift."""
        return "lift-" in self.name and self.behaviour != Behaviour.MACHINE

    def rate_at(self, belt_speed: int) -> float:
        """Shapes a minute. It takes whole ticks for each, so an odd period is rounded up."""
        return BASE_SPEED * BASE_HEADWAY / -(-self.period * BASE_SPEED // belt_speed)

    def connectors_for(self, carries: Carries) -> list[Connector]:
        return [connector for connector in self.connectors if connector.carries == carries]

    @property
    def art(self) -> str:
        """The name of its art, which a mirrored kind shows upside down."""
        return self.name.removesuffix("-mirrored")

    def mirror_image(self) -> "Kind":
        return replace(
            self,
            name=self.name + "-mirrored",
            description=self.description.replace("to the left", "to the right"),
            shapez2_id=self.shapez2_id and self.shapez2_id + "Mirrored",
            tiles=tuple(_flipped(tile) for tile in self.tiles),
            connectors=tuple(
                c._replace(side=-c.side % 4, tile=_flipped(c.tile)) for c in self.connectors
            ),
            mirrored=True,
        )


def turned(tile: Tile, rotation: int) -> Tile:
    x, y, z = tile
    for _ in range(rotation % 4):
        x, y = -y, x
    return x, y, z


def block(xs: range, ys: range, zs: range = range(1)) -> tuple[Tile, ...]:
    return tuple((x, y, z) for x in xs for y in ys for z in zs)


def _flipped(tile: Tile) -> Tile:
    return tile[0], -tile[1], tile[2]
