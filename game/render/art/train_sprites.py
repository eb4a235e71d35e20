"""The sprites of trains: cars at every heading, their loads, and what marks them from afar."""

from collections.abc import Callable

import numpy as np

from game.kernels import Ints
from game.render.art.files import OUTLINE
from game.render.art.map_tiles import RAILS
from game.render.art.panes import PAINT_TINTS
from game.render.art.recipes import in_tile, stamp, turn
from game.render.art.tints import tint
from game.sim.snapshot import Journey

HEADINGS = 64
"""An engine has a sprite for each heading. A wagon looks the same both ways, and has half."""
LOADS = 6
"""A load is drawn in this many sizes, from nearly empty to full."""
MARK_TILES = np.unique(np.rint(2 ** (np.arange(37) / 4)).astype(np.int64))
"""The sizes of a mark, which is chosen to stay about as large on the screen at any zoom."""
SIGNS = {Journey.NO_ROUTE: "sign-no-route", Journey.NO_STOPS: "sign-no-stops"}

_CAR_BLEED = 0.1
_ROUNDEL = (2.5, tint(OUTLINE)), (2.15, tint(RAILS)), (1.3, tint(OUTLINE))
_CRATES = tint((74, 86, 110))
_PIP = in_tile(turn(0, 0.3)), tint((232, 196, 128))


class TrainSprites:
    def __init__(
        self, art: Callable[[str], int], add: Callable[..., Ints], dot: int, seals: list[int]
    ) -> None:
        """`seals` are the pictures that name each colour to the colour-blind, if they are shown."""
        degrees = np.arange(HEADINGS) * 360 / HEADINGS
        turned, half = in_tile(turn(degrees)), degrees[: HEADINGS // 2]
        self.engines = add([stamp(art("engine"), turned)], bleed=_CAR_BLEED)
        """[heading]"""
        self.wagons = add(
            [stamp([[art("wagon")], [art("tank-wagon")]], turned[: len(half)])], bleed=_CAR_BLEED
        )
        """[whether it is a tank, heading]"""
        grown = in_tile(turn(half, np.sqrt(np.arange(1, LOADS + 1) / LOADS)[:, None]))
        self.crates = add([stamp(art("wagon-load"), grown, _CRATES)])
        """[load, heading]"""
        paint = [stamp(art("tank-wagon-load"), grown, np.array(PAINT_TINTS)[:, None, None])]
        self.paint = add(paint + ([stamp(np.array(seals)[:, None, None])] if seals else []))
        """[colour, load, heading]"""
        self.pip = int(add([stamp(dot, *_PIP)]))
        pool = [stamp(dot, in_tile(turn(0, 1.8)), PAINT_TINTS)]
        self.pools = add(pool + ([stamp(seals)] if seals else []))
        """[colour]: the paint in a silo."""
        marks = [[art(SIGNS.get(status, "train-dot"))] for status in Journey]
        self.marks = add([stamp(marks, turn(0, MARK_TILES))], np.stack([MARK_TILES] * 2, -1))
        """[status, size]"""
        rings = [
            stamp(dot, turn(0, MARK_TILES) @ in_tile(turn(0, by)), ink) for by, ink in _ROUNDEL
        ]
        self.roundels = add(rings, np.stack([MARK_TILES] * 2, -1))
        """[size]: a station from afar."""
