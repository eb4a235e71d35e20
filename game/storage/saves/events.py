"""Commands as recordings and journals store them."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from game.errors import InputError
from game.world import commands
from game.world.area import Area
from game.world.arranging import Motion
from game.world.layout import Building, Layout

_Place = Annotated[int, Meta(ge=-(2**31), lt=2**31)]
_Floor = Annotated[int, Meta(ge=-128, le=127)]
_Rotation = Annotated[int, Meta(ge=0, le=3)]
_Shift = Annotated[int, Meta(ge=-(2**32), le=2**32)]
StoredMotion = tuple[bool, _Rotation, _Shift, _Shift, _Floor]
_Building = tuple[str, _Place, _Place, _Floor, _Rotation, str]


class StoredEvent(Struct, omit_defaults=True):
    """An event uses only the fields that its command has."""

    tick: Annotated[int, Meta(ge=0, le=2**56)]
    do: Literal[
        "build",
        "remove",
        "empty",
        "clear",
        "flush",
        "belt-speed",
        "goal",
        "study",
        "undo",
        "redo",
        "check",
    ]
    buildings: tuple[_Building, ...] = ()
    removing: tuple[_Building, ...] = ()
    replace: commands.Replace = commands.Replace.NOTHING
    continues: bool = False
    motion: StoredMotion | None = None
    area: tuple[_Place, _Place, _Place, _Place] = (0, 0, 0, 0)
    floor: _Floor = 0
    speed: Literal[120, 150, 180] = 120
    code: str = "--------"
    hash: str = ""
    name: str = ""


def stored_event(tick: int, what: commands.Command | str) -> StoredEvent:
    match what:
        case commands.Build(layout, replace, removing, continues, motion):
            lifted = _listed(removing) if removing else ()
            return StoredEvent(tick, "build", _listed(layout), lifted, replace, continues, motion)
        case commands.Remove(layout, continues):
            return StoredEvent(tick, "remove", _listed(layout), continues=continues)
        case commands.Empty(layout):
            return StoredEvent(tick, "empty", _listed(layout))
        case commands.Clear(area, floor, continues):
            return StoredEvent(
                tick, "clear", area=_plain(area), floor=int(floor), continues=continues
            )
        case commands.Flush(x, y, floor):
            return StoredEvent(
                tick, "flush", area=_plain(Area(x, y, x + 1, y + 1)), floor=int(floor)
            )
        case commands.SetBeltSpeed(speed):
            return msgspec.convert({"tick": tick, "do": "belt-speed", "speed": speed}, StoredEvent)
        case commands.SetGoal(code):
            return StoredEvent(tick, "goal", code=code)
        case commands.Study(name):
            return StoredEvent(tick, "study", name=name)
        case commands.Undo():
            return StoredEvent(tick, "undo")
        case commands.Redo():
            return StoredEvent(tick, "redo")
        case str():
            return StoredEvent(tick, "check", hash=what)


def meaning_of(event: StoredEvent, known: dict[str, int]) -> commands.Command | str:
    layout, area = _layout(event.buildings, known), Area(*event.area)
    lifted, motion = _layout(event.removing, known), event.motion and Motion(*event.motion)
    meanings: dict[str, commands.Command | str] = {
        "build": commands.Build(layout, event.replace, lifted, event.continues, motion),
        "remove": commands.Remove(layout, event.continues),
        "empty": commands.Empty(layout),
        "clear": commands.Clear(area, event.floor, event.continues),
        "flush": commands.Flush(area.left, area.top, event.floor),
        "belt-speed": commands.SetBeltSpeed(event.speed),
        "goal": commands.SetGoal(event.code),
        "study": commands.Study(event.name),
        "undo": commands.Undo(),
        "redo": commands.Redo(),
        "check": event.hash,
    }
    return meanings[event.do]


def _listed(layout: Layout) -> tuple[_Building, ...]:
    return tuple(layout)


def _plain(area: Area) -> tuple[int, int, int, int]:
    left, top, right, bottom = (max(-(2**31), min(int(edge), 2**31 - 1)) for edge in area)
    return left, top, right, bottom


def _layout(buildings: tuple[_Building, ...], known: dict[str, int]) -> Layout:
    for name in {building[0] for building in buildings} - known.keys():
        raise InputError(f"this version of Shapemill has no building called {name[:40]!r}")
    return Layout.of(map(Building._make, buildings), known)
