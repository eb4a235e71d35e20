"""What is shown at which zoom, and so what the renderer asks the simulation for.

Sizes are in drawn pixels a tile. Details fade out before the level that omits them.
"""

import math

from game.render.view.projection import in_steps, overlap
from game.sim.snapshot import Above, Detail
from game.world.area import Area

NEAR_FROM = 16
MIDDLE_FROM = 8
MAP_UNTIL = 10
"""The map of the far detail lies under the middle one up to here."""
_SHOWN_FROM = {Detail.NEAR: NEAR_FROM, Detail.MIDDLE: MIDDLE_FROM, Detail.FAR: 0}
MIDDLE_PATIENCE = 3
"""At middle detail an item moves less than a pixel in this many ticks."""
PRESENCE_PIXELS = 2
TERRAIN_PIXELS = 4
"""A cell of the presence map or of the terrain's is this wide, or wider but under twice as wide."""


def detail_at(tile_size: float) -> Detail:
    if tile_size >= NEAR_FROM:
        return Detail.NEAR
    return Detail.MIDDLE if tile_size >= MIDDLE_FROM else Detail.FAR


def coarser(one: Detail, other: Detail) -> Detail:
    """The level that shows less."""
    return min(one, other, key=_SHOWN_FROM.__getitem__)


def step_at(tile_size: float, cell_pixels: int) -> int:
    """The tiles along the side of a cell: the least power of two that is large enough to see."""
    return 1 << (math.ceil(cell_pixels / tile_size) - 1).bit_length()


def sprite_opacity(tile_size: float) -> float:
    """Fields' tiles, buildings and their loads fade in over the map."""
    return _fade(tile_size, MIDDLE_FROM - 0.3, MAP_UNTIL - 0.7)


def map_opacity(tile_size: float) -> float:
    """The map fades out only once the sprites over it can stand for themselves."""
    return _fade(tile_size, MAP_UNTIL, MAP_UNTIL - 1.2)


def shore_opacity(tile_size: float) -> float:
    """Fields sink into the land as they become too small to tell apart."""
    return math.pow(_fade(math.log2(tile_size), -2.2, 0.8), 1.5)


def scenery_opacity(tile_size: float) -> float:
    return 0.085 * _fade(tile_size, NEAR_FROM, 24)


def badge_opacity(tile_size: float) -> float:
    """Badges show while a field is large enough to hold one, but its tiles too small to read."""
    return 0.9 * _fade(tile_size, 1.3, 1.9) * _fade(tile_size, 14, 9)


def seam_mark_opacity(tile_size: float) -> float:
    return 0.3 * _fade(tile_size, 1.2, 2.4)


def words_opacity(tile_size: float) -> float:
    return _fade(tile_size, NEAR_FROM - 2, 18)


def tread_opacity(tile_size: float, depth: int) -> float:
    """`depth` counts floors below the player's, where small things go sooner."""
    return _fade(tile_size, 18 << depth, 22 << depth)


def arrow_opacity(tile_size: float, depth: int) -> float:
    """A belt's one still arrow takes over from its treads."""
    return (1 - tread_opacity(tile_size, depth)) * _fade(tile_size, 10 + 4 * depth, 14 + 4 * depth)


def overhead_opacity(tile_size: float) -> float:
    return _fade(tile_size, 12, NEAR_FROM)


def overhead_item_opacity(tile_size: float) -> float:
    return 0.28 * _fade(tile_size, 20, 26)


def above_at(tile_size: float) -> Above:
    """What shows of the floor above the player's."""
    if overhead_item_opacity(tile_size):
        return Above.ITEMS
    return Above.BUILDINGS if overhead_opacity(tile_size) else Above.NOTHING


def item_opacity(tile_size: float, depth: int) -> float:
    return _fade(tile_size, 8 + 4 * depth, 10 + 6 * depth) if depth else 1.0


def lowest_moving(tile_size: float, player_floor: int) -> int:
    """The lowest floor whose items have not faded away."""
    return player_floor - sum(item_opacity(tile_size, i + 1) > 0 for i in range(player_floor))


def shadow_opacity(tile_size: float, depth: int) -> float:
    return 0.0 if depth else 0.55 * _fade(tile_size, NEAR_FROM, 26)


def raised_opacity(tile_size: float) -> float:
    """Trunks above the player's floor fade as the view comes close enough to build under them."""
    return round((1 - 0.78 * _fade(tile_size, 13, 24)) * 32) / 32


def opacity_at(height: float, player_floor: int, raised: float) -> float:
    """A trunk's opacity at a height in levels. The mine and the surface hide each other."""
    if height < 0 or player_floor < 0:
        return float(height < 0 and player_floor < 0)
    return 1 + (raised - 1) * min(max(height - player_floor, 0), 1)


def line_opacity(tile_size: float) -> float:
    """A trunk's line takes over from its cargo."""
    return _fade(tile_size, 9.5, MIDDLE_FROM)


def deck_opacity(tile_size: float) -> float:
    """Furthest out, a trunk on the ground is only its line."""
    return _fade(tile_size, 1.2, 1.8)


def title_opacity(tile_size: float) -> float:
    return _fade(tile_size, 11, MIDDLE_FROM)


def ahead(before: Area, seen: Area, frames: int) -> Area:
    """Grow the area in view by as far as its edges may move in the next frames.

    An edge is expected to go on as it moved since `before`, unless the camera jumped.
    """
    if before.meets(seen):
        moved = [edge + (edge - old) * frames for old, edge in zip(before, seen, strict=True)]
        both = Area(*map(min, seen[:2], moved[:2]), *map(max, seen[2:], moved[2:]))
        seen = overlap(both, seen.grown(max(seen.width, seen.height) * frames // 16))
    return seen.grown(2 + seen.width // 48)


def still_area(held: Area, seen: Area, step: int) -> Area:
    """The area whose buildings to ask for. `held` is kept for as long as it suits the view."""
    margin = max(seen.width, seen.height) // 10 + 4
    aligned = all(edge % step == 0 for edge in held)
    if aligned and held.holds(seen.grown(margin // 8)) and seen.grown(3 * margin).holds(held):
        return held
    return Area(*(edge * step for edge in in_steps(seen.grown(margin), step)))


def _fade(tile_size: float, gone: float, full: float) -> float:
    return min(max((tile_size - gone) / (full - gone), 0.0), 1.0)
