"""How a trunk looks at each height, and in which layers. A ramp passes through many heights."""

from functools import lru_cache

import numpy as np

from game.catalog.kind import FLOORS
from game.kernels import Record, Records, inlined
from game.render.art.tints import Tint, tint
from game.render.scene.draw_list import RISES, Layer, storey_layer
from game.render.view.detail import opacity_at

SLICES = 16
"""The steps in height between two levels."""
_HEIGHT = np.dtype(
    [
        ("keep", np.int64),  # the `Tint` of what is built
        ("wash", np.int64),
        ("opacity", np.int64),  # out of 256
        ("shadow", np.int64),
        ("layer", np.int64),  # that of its first `Part`
        ("cargo", np.int64),
        ("glow", np.int64),
    ]
)
_SKY, _BRIGHTENING = (178, 194, 226), 0.13
_LEVELS = [step / SLICES - 1 for step in range(FLOORS * SLICES + 1)]


@lru_cache(maxsize=64)
def world_heights(player_floor: int, raised: float) -> Records:
    """A trunk brightens as it rises."""
    rows = []
    for height in _LEVELS:
        opacity, level = opacity_at(height, player_floor, raised), round(height)
        shadow = 0.5 * opacity
        cargo = Layer.CARGO + round((height + 1) * RISES)
        layers = storey_layer(level), cargo, Layer.GLOW + level + 1
        shade = tint(opacity=opacity, towards=_SKY, by=_BRIGHTENING * max(height, 0))
        rows.append((*shade, round(256 * opacity), round(256 * shadow), *layers))
    return np.array(rows, _HEIGHT)


def ghost_heights(shade: Tint, layers: list[int]) -> Records:
    """A ghost casts no shadow. `layers` has the first of each storey's."""
    heights = np.zeros(len(_LEVELS), _HEIGHT)
    heights["keep"], heights["wash"], heights["opacity"] = *shade, shade.keep >> 48
    heights["layer"] = np.take(layers, np.rint(_LEVELS).astype(int) + 1)
    return heights


@inlined
def look_at(heights: Records, height: float) -> Record:
    """A ghost may reach past the top level or the lowest."""
    return heights[min(max(int((height + 1) * SLICES + 0.5), 0), len(heights) - 1)]
