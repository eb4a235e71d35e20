"""What a save's zip holds. Players' files depend on every name and type here."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from game.catalog.kind import FLOORS, MINE
from game.catalog.pack import NAME
from game.catalog.room import MOST_PACKS
from game.catalog.settings import MAX_SETTING_LENGTH
from game.world.area import WORLD_LIMIT
from game.world.rig import Rig
from game.world.upgrades import NO_UPGRADES, Upgrades

FORMAT = 2
MANIFEST = "manifest.json"
THUMBNAIL = "thumbnail.png"
EVENTS = "events.json"
UNDO = "undo.journal"

COLUMNS = {
    "buildings": {
        "x": "<i4",
        "y": "<i4",
        "floor": "|i1",
        "rotation": "|i1",
        "kind": "<i2",
        "setting": "<i4",
    },
    "timers": {"building": "<i4", "wait": "<i2", "turn": "|i1"},
    "cargo": {"low": "<i8", "high": "<u4", "building": "<i4", "piece": "<i2", "travelled": "<i2"},
    "paint": {"amount": "<i8", "building": "<i4", "joint": "|i1", "own": "|i1", "colour": "|i1"},
    "signals": {"low": "<i8", "high": "<i8", "building": "<i4", "terminal": "|i1"},
    "stock": {"low": "<i8", "high": "<u4", "amount": "<i4", "building": "<i4", "rank": "|i1"},
    "journeys": {
        "elapsed": "<i8",
        "building": "<i4",
        "length": "<i4",
        "stop": "|i1",
        "status": "|i1",
    },
    "corners": {"building": "<i4", "x": "<i4", "y": "<i4", "along": "<i4"},
    "broadcasts": dict.fromkeys(("tick", "channel_low", "channel_high", "low", "high"), "<i8"),
    "freight": {
        "low": "<i8",
        "high": "<u4",
        "building": "<i4",
        "arm": "|i1",
        "lane": "|i1",
        "spot": "|i1",
    },
    "turns": {"building": "<i4", "lane": "|i1", "turn": "|i1"},
    "docked": {
        "low": "<i8",
        "high": "<u4",
        "building": "<i4",
        "rank": "|i1",
        "is_full": "|i1",
        "wait": "|i1",
    },
    "rare": {"low": "<i8", "high": "<u4", "count": "<i8", "trashed": "|i1"},
}
"""Each column is the member `<table>/<column>`: its values one after another, with no header."""

FIRST_FORMAT = dict.fromkeys(("rare", "freight", "turns", "docked"), 2)
"""The tables that a save of an earlier format lacks."""

COMMONEST = 100_000
"""The manifest counts this many delivered shapes, and as many trashed. The rest are `rare`."""
MAX_TABLES_BYTES = 16 * 2**30
MAX_MANIFEST_BYTES = 256 * 2**20
MAX_EVENTS_BYTES = 256 * 2**20
MAX_THUMBNAIL_BYTES = 16 * 2**20

_Tick = Annotated[int, Meta(ge=0, le=2**56)]
_Count = Annotated[int, Meta(ge=0, le=2**62)]
_PackName = Annotated[str, Meta(pattern=NAME)]
_BeltSpeed = Annotated[int, Meta(ge=120, le=180, multiple_of=30)]
# The camera may look a little past the edge of the world.
_Place = Annotated[float, Meta(ge=-2 * WORLD_LIMIT, le=2 * WORLD_LIMIT)]


class Viewpoint(Struct, frozen=True):
    """Where the camera was: the tile at its centre, pixels a tile, and the player's floor."""

    x: _Place
    y: _Place
    zoom: Annotated[float, Meta(ge=1e-6, le=1e6)]
    floor: Annotated[int, Meta(ge=MINE, lt=FLOORS)]


class Marker(Struct, frozen=True, omit_defaults=True):
    name: Annotated[str, Meta(max_length=MAX_SETTING_LENGTH)]
    x: Annotated[int, Meta(ge=-2 * WORLD_LIMIT, le=2 * WORLD_LIMIT)]
    y: Annotated[int, Meta(ge=-2 * WORLD_LIMIT, le=2 * WORLD_LIMIT)]
    in_mine: bool = False


class TableEntry(Struct):
    rows: _Count
    columns: dict[str, str]


class Header(Struct):
    """What every format keeps in its manifest, so that any version can tell a newer one."""

    game: Literal["shapemill"]
    format: Annotated[int, Meta(ge=1, le=2**31)]


class Manifest(Header):
    seed: int
    rig: Rig | None
    tick: _Tick
    belt_speed: _BeltSpeed
    speed_changes: tuple[tuple[_Tick, _BeltSpeed], ...]
    delivered: dict[str, _Count]
    trashed: dict[str, _Count]
    poured: dict[str, _Count]
    kinds: tuple[str, ...]
    """What the numbers in `buildings/kind` stand for."""
    settings: tuple[str, ...]
    """What the numbers in `buildings/setting` stand for."""
    tables: dict[str, TableEntry]
    camera: Viewpoint | None
    markers: tuple[Marker, ...]
    progress: dict[str, Any] | None = None
    played: Annotated[float, Meta(ge=0, le=1e12)] = 0
    pinned: tuple[str, ...] = ()
    coached: bool = True
    chosen_goal: str = ""
    skipped_lessons: tuple[str, ...] = ()
    goals: Annotated[tuple[str, ...], Meta(min_length=3, max_length=3)] = ("", "", "")
    goal_changes: tuple[tuple[_Tick, str], ...] = ()
    upgrades: Upgrades = NO_UPGRADES
    rules: Annotated[int, Meta(ge=1, le=2**31)] = 1
    """Which rules of the simulation made it."""
    plates: _Count = 0
    """So many rows of `buildings` are modules' plates, which a list of saves does not count."""
    packs: Annotated[tuple[_PackName, ...], Meta(max_length=MOST_PACKS)] = ()
    """The files of each are the members `packs/<name>/<path>`."""
