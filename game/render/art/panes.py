"""The panes of pipes and machines, in which paint shows: streams narrow and pools shrink."""

from functools import cache

import numpy as np

from game.catalog.looks import Pane
from game.render.art.files import COLOURS, UNITS
from game.render.art.pictures import Picture
from game.render.art.recipes import Transform, shift, turn
from game.render.art.tints import WHITE, mixed, tint
from game.shapes.colours import BLACK

FILLS = 12
"""The steps from nearly empty to full."""
WIDTHS = 4
"""The steps of a stream, which is too thin to show more. Each is a picture."""
PAINT_TINTS = [tint(mixed(c, WHITE, 0.16 * (i == BLACK))) for i, c in enumerate(COLOURS)]
"""[colour]: black is lightened, or a full pipe would look empty."""

_SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}">{}</svg>'
_STROKE = '<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linejoin="round"/>'
_TONES = (("#d6d6d6", 1), ("#ffffff", 0.6))
"""A bright core makes a stream look round."""


@cache
def stream_pictures(
    streams: tuple[tuple[str, float], ...], tiles: tuple[int, int]
) -> tuple[Picture, ...]:
    """White, for tinting, from the narrowest to the widest."""

    def picture(share: float) -> Picture:
        strokes = "".join(
            _STROKE.format(path, tone, round(width * share * part, 2))
            for tone, part in _TONES
            for path, width in streams
        )
        svg = _SVG.format(tiles[0] * UNITS, tiles[1] * UNITS, strokes)
        return Picture.of_svg(svg.encode(), tiles)

    return tuple(picture((step + 2) / (WIDTHS + 1)) for step in range(WIDTHS))


def pool_places(pane: Pane) -> list[Transform]:
    """For each pool, [step]: where the picture of a pool goes. Its area follows the fill."""
    shares = np.sqrt(np.arange(1, FILLS + 1) / FILLS)
    return [
        shift(x / UNITS, y / UNITS) @ turn(0, shares * 2 * radius / UNITS) @ shift(-0.5, -0.5)
        for x, y, radius in pane.pools
    ]
