"""Reads what is in `assets/art`."""

from functools import cache
from importlib.resources import files

import msgspec

from game.catalog.kind import Family
from game.render.art.tints import Colour
from game.shapes.colours import LETTERS

UNITS = 128
"""SVG units a tile."""

_FOLDER = files("game.assets") / "art"


class MovingPart(msgspec.Struct, frozen=True):
    """A moving part."""

    image: str
    pivot: tuple[float, float]
    keys: list[tuple[float, float, float, float, float, float]]
    """Phase, dx, dy, degrees, scale and opacity."""
    upright: bool = False
    """Its pivot goes with the building, but it is neither turned nor mirrored with it."""


class Pane(msgspec.Struct, frozen=True):
    """Where the paint of one tank or segment shows, when it is full."""

    streams: tuple[tuple[str, float], ...] = ()
    """SVG paths and their widths."""
    pools: tuple[tuple[float, float, float], ...] = ()
    """Centres and radii."""
    seal: tuple[float, float] | None = None
    """Where the colour-blind pattern goes, if not on the first pool."""


class _Palette(msgspec.Struct):
    ground: str
    grid: str
    outline: str
    families: dict[str, str]
    colours: dict[str, str]


@cache
def art_names() -> frozenset[str]:
    return frozenset(f.name[:-4] for f in _FOLDER.iterdir() if f.name.endswith(".svg"))


def read_svg(name: str) -> bytes:
    return (_FOLDER / f"{name}.svg").read_bytes()


def _colour(text: str) -> Colour:
    red, green, blue = bytes.fromhex(text[1:])
    return red, green, blue


MOTIONS = msgspec.json.decode(
    (_FOLDER / "motions.json").read_bytes(), type=dict[str, list[MovingPart]]
)
PANES_OF = msgspec.json.decode((_FOLDER / "panes.json").read_bytes(), type=dict[str, list[Pane]])
_PALETTE = msgspec.json.decode((_FOLDER / "palette.json").read_bytes(), type=_Palette)

GROUND = _colour(_PALETTE.ground)
GRID = _colour(_PALETTE.grid)
OUTLINE = _colour(_PALETTE.outline)
FAMILY_COLOURS = tuple(_colour(_PALETTE.families[family.name.lower()]) for family in Family)
COLOURS = tuple(_colour(_PALETTE.colours[letter]) for letter in LETTERS)
"""By a colour's number."""
