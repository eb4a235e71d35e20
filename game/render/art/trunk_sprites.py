"""The small things on trunks that are sprites: chevrons, paint, and marks."""

from collections.abc import Callable

import numpy as np

from game.kernels import Ints
from game.render.art.files import OUTLINE
from game.render.art.panes import PAINT_TINTS
from game.render.art.profiles import ROUTES
from game.render.art.recipes import in_tile, shift, stamp, turn
from game.render.art.tints import tint
from game.render.art.train_sprites import MARK_TILES

HEADINGS = 32
CHEVRON_TILES = np.array([3, 3, 6, 3])
FAINT, PALE, DARK, ARROWHEAD = range(4)
"""Chevrons are faint on a deck and pale on a ramp, and large dark ones run along a line. A solid
one ends each route on a hub."""
_TONES = tint(ROUTES, 0.2), tint(ROUTES, 0.75), tint(OUTLINE, 0.8), tint(ROUTES)


class TrunkSprites:
    def __init__(self, art: Callable[..., int], add: Callable[..., Ints], seals: list[int]) -> None:
        degrees, sizes = np.arange(HEADINGS) * 360 / HEADINGS, CHEVRON_TILES[:, None]
        turned = shift(sizes / 2, sizes / 2) @ turn(degrees, sizes / 3) @ shift(-1.5, -1.5)
        pictures = [[art(name, (3, 3))] for name in ("chevron",) * ARROWHEAD + ("arrowhead",)]
        chevron = stamp(pictures, turned, np.array(_TONES)[:, None])
        self.chevrons = add([chevron], np.stack([sizes] * 2, -1))
        """[tone, heading]"""
        lengthened = in_tile(turn(degrees / 2, 1.25))
        packet = [stamp(art("packet"), lengthened, np.array(PAINT_TINTS)[:, None])]
        self.packets = add(packet + ([stamp(np.array(seals)[:, None])] if seals else []), bleed=0.2)
        """[colour, heading]: they look the same both ways, so their headings span half a turn."""
        spans, sized = np.stack([MARK_TILES] * 2, -1), turn(0, MARK_TILES)
        self.jams = add([stamp(art("sign-jam"), sized)], spans)
        """[size]"""
        arrows = sized @ in_tile(turn(np.arange(4) * 90))[:, None]
        self.ends = add([stamp([[[art("inlet")]], [[art("outlet")]]], arrows)], spans)
        """[role, heading, size]"""
