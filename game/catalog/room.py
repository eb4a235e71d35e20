"""How much the packs of one factory may hold together, so that they can always be drawn."""

from collections import Counter
from collections.abc import Iterable, Sequence

from game.catalog.drawings import Drawing
from game.catalog.kind import Kind
from game.errors import InputError

MOST_PACKS = 16
MOST_MACHINES = 100
MOST_SPRITES = 16_000
"""A sprite's number has 16 bits, and the game keeps the rest for itself."""
MOST_TILES = 2_000
"""Each tile of a picture takes 85 kB of memory."""
MOST_STROKES = 40_000
"""The rasteriser may pass over each tile of a picture once for each of its shapes."""

_STILL_SPRITES, _MOVING_SPRITES, _PANE_SPRITES = 16, 260, 432
_PANE_PICTURES = 4


def sprites_of(kind: Kind) -> int:
    """At most so many, in all its rotations."""
    motion, panes = kind.looks.motion, kind.looks.panes
    return _STILL_SPRITES + _MOVING_SPRITES * bool(motion) + _PANE_SPRITES * len(panes)


def check_room(kinds: Sequence[Kind], drawings: Iterable[Drawing]) -> None:
    used = Counter(sprites=sum(map(sprites_of, kinds)))
    for kind in (kind for kind in kinds if not kind.mirrored):
        across, down = kind.span
        used.update(machines=1, tiles=across * down * _PANE_PICTURES * len(kind.looks.panes))
    for drawing in drawings:
        used.update(tiles=drawing.tiles, strokes=drawing.tiles * drawing.shapes)
    for count, limit, what in (
        (used["machines"], MOST_MACHINES, "machines"),
        (used["sprites"], MOST_SPRITES, "sprites, which moving parts and panes multiply"),
        (used["tiles"], MOST_TILES, "tiles of pictures"),
        (used["strokes"], MOST_STROKES, "shapes in pictures, counted once for each tile"),
    ):
        if count > limit:
            raise InputError(f"there are {count:,} {what}, and the limit is {limit:,}")
