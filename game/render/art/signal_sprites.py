"""The sprites in which signals show: the cores of wires, a button's lamp, and two signs."""

from collections.abc import Callable
from functools import cache

import numpy as np

from game.catalog.kind import IS_WIRE, Setting
from game.catalog.kinds import KINDS
from game.catalog.tables import CONNECTORS, MAX_KINDS, TRAITS
from game.kernels import Ints
from game.render.art.panes import PAINT_TINTS
from game.render.art.pictures import Picture
from game.render.art.recipes import FLIP, STAY, in_tile, stamp, turn
from game.render.art.tints import Colour, tint

FALSE, TRUE, SHAPE, CONFLICT, FIRST_COLOUR = range(5)
"""A core's looks. Null has none: it is the dark core of the art itself."""
INKS: tuple[Colour, ...] = ((104, 138, 92), (196, 245, 164), (186, 196, 236), (255, 128, 64))
"""By look."""
CORE = np.dtype([("sprite", np.int32), ("x", np.int8), ("y", np.int8), ("terminal", np.int8)], True)
"""The first of a sprite for each look, or 0 for none, and the tile that it is placed by."""
MOST_CORES = 4

_WIDTHS = (8, 12, 12, 16, *[16] * len(PAINT_TINTS))
_TINTS = [*map(tint, INKS), *PAINT_TINTS]
_SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="128" height="128">{}</svg>'
_STROKE = '<path d="{}" fill="none" stroke="#fff" stroke-width="{}" stroke-dasharray="{}"/>'
_DOT = '<circle cx="64" cy="64" r="{}" fill="#fff"/>'
_DASHES = "10 12 10 0"
"""They tell a conflict from paint without the help of colour."""
_SHORT_STUB, _LONG_STUB = "M128 64H115", "M128 64H94"
_LAMP = 21


class SignalSprites:
    def __init__(
        self, art: Callable[[str], int], keep: Callable[[Picture], int], add: Callable[..., Ints]
    ) -> None:
        quarters = turn(np.arange(4) * 90)

        @cache
        def firsts(path: str, radius: int = 0, is_flipped: bool = False) -> Ints:
            """[rotation]"""
            pictures = [keep(_core(path, radius, w, n == CONFLICT)) for n, w in enumerate(_WIDTHS)]
            placed = in_tile(quarters @ (FLIP if is_flipped else STAY))
            return add([stamp(pictures, placed[:, None], _TINTS)])[:, 0]

        self.cores = np.zeros((MAX_KINDS, 4, MOST_CORES), CORE)
        """[kind, rotation, core]"""
        for number, kind in enumerate(KINDS):
            cores = self.cores[number].T
            for terminal, (path, radius) in enumerate(kind.looks.cores):
                cores["sprite"][terminal] = firsts(path, radius, kind.mirrored)
                cores["terminal"][terminal] = terminal
            is_wire = IS_WIRE[kind.logic]
            for n in range(0 if kind.looks.cores else TRAITS["plugs"][number]):
                plug = CONNECTORS[TRAITS["first_plug"][number] + n]
                cores["sprite"][n] = firsts(_LONG_STUB if is_wire else _SHORT_STUB)[plug["side"]]
                cores["x"][n], cores["y"][n] = plug["x"], plug["y"]
                cores["terminal"][n] = 0 if is_wire else n
            if kind.setting == Setting.SWITCH:
                cores["sprite"][1] = firsts("", _LAMP)
        self.shut = int(add([stamp(art("sign-shut"))]))
        self.ways = add([stamp(art("sign-way"), in_tile(quarters))])
        """[side]"""


@cache
def _core(path: str, radius: int, width: int, is_dashed: bool) -> Picture:
    """White, for tinting."""
    stroke = _STROKE.format(path, width, _DASHES if is_dashed else "none") if path else ""
    return Picture.of_svg(_SVG.format(stroke + _DOT.format(radius)).encode())
