"""Reads the art of the packs in use."""

import re
from collections.abc import KeysView

import msgspec

from game.catalog.kind import Family
from game.catalog.kinds import OWN_PACK, PACKS, following_packs
from game.render.art.tints import Colour
from game.shapes.colours import LETTERS

UNITS = 128
"""SVG units a tile."""

_ART: dict[str, bytes] = {}


class _Palette(msgspec.Struct):
    ground: str
    grid: str
    outline: str
    families: dict[str, str]
    colours: dict[str, str]


@following_packs
def _list_art() -> None:
    """A pack's pictures have its name in front, as its buildings do."""
    _ART.clear()
    for path, data in OWN_PACK.files.items():
        if found := re.fullmatch(r"art/(.+)\.svg", path):
            _ART[found[1]] = data
    for pack in PACKS:
        _ART.update({f"{pack.name}/{name}": each.svg for name, each in pack.drawings.items()})


def art_names() -> KeysView[str]:
    return _ART.keys()


def read_svg(name: str) -> bytes:
    return _ART[name]


def _colour(text: str) -> Colour:
    red, green, blue = bytes.fromhex(text[1:])
    return red, green, blue


_PALETTE = msgspec.json.decode(OWN_PACK.files["art/palette.json"], type=_Palette)

GROUND = _colour(_PALETTE.ground)
GRID = _colour(_PALETTE.grid)
OUTLINE = _colour(_PALETTE.outline)
FAMILY_COLOURS = tuple(_colour(_PALETTE.families[family.name.lower()]) for family in Family)
COLOURS = tuple(_colour(_PALETTE.colours[letter]) for letter in LETTERS)
"""By a colour's number."""
