"""What a building's entry says about its art. Lengths are in SVG units, 128 to a tile."""

from typing import Annotated

from msgspec import Meta, Struct

_Length = Annotated[float, Meta(ge=-4096, le=4096)]
_Share = Annotated[float, Meta(ge=0, le=1)]
_Key = tuple[_Share, _Length, _Length, _Length, Annotated[float, Meta(ge=0.01, le=8)], _Share]
_Path = Annotated[
    str, Meta(pattern=r"\A(?!.*(?<![.0-9])[0-9]{5})[-MLHVCSQTAZmlhvcsqtaz0-9., ]{1,500}\Z")
]
_Width = Annotated[float, Meta(ge=0, le=256)]


class MovingPart(Struct, frozen=True, forbid_unknown_fields=True):
    part: Annotated[str, Meta(pattern=r"\A[a-z][a-z0-9-]{0,39}\Z")]
    """Its picture is `<building>.<part>.svg`."""
    pivot: tuple[_Length, _Length]
    keys: Annotated[tuple[_Key, ...], Meta(min_length=2, max_length=64)]
    """Each has a phase, dx, dy, degrees, scale and opacity."""
    upright: bool = False
    """Its pivot goes with the building, but it is neither turned nor mirrored with it."""

    def __post_init__(self) -> None:
        if self.part in ("top", "icon"):
            raise ValueError("a part cannot be called top or icon")
        phases = [key[0] for key in self.keys]
        if phases != sorted({0, *phases, 1}):
            raise ValueError("the phases of its keys must rise from 0 to 1")


class Pane(Struct, frozen=True, forbid_unknown_fields=True):
    """Where the paint of one tank or segment shows, when it is full."""

    streams: Annotated[tuple[tuple[_Path, _Width], ...], Meta(max_length=8)] = ()
    """SVG paths and their widths."""
    pools: Annotated[tuple[tuple[_Length, _Length, _Width], ...], Meta(max_length=8)] = ()
    """Centres and radii."""
    seal: tuple[_Length, _Length] | None = None
    """Where the colour-blind pattern goes, if not on the first pool."""


class Screen(Struct, frozen=True, forbid_unknown_fields=True):
    """Where a building shows the signal on one of its terminals."""

    terminal: int
    tiles: int
    units: int
    round: bool


class Looks(Struct, frozen=True):
    motion: tuple[MovingPart, ...] = ()
    panes: tuple[Pane, ...] = ()
    face: Screen | None = None
    cores: tuple[tuple[str, int], ...] = ()
    """For each terminal of a wire, the path in which its signal shows and the radius of its dot."""
    is_open: bool = False
    """It has no top, and the shape is seen being worked. Its parts then follow that work."""
    parts_under: bool = False
    """Its parts lie under the shapes."""
