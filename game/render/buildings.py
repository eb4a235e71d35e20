"""Turns buildings into nodes of a draw list."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.catalog.kind import FLOORS
from game.catalog.kinds import KINDS
from game.catalog.tables import EXTENTS, REACH, TILES, TRAITS
from game.kernels import Ints, Records, kernel
from game.render.draw_list import DrawList
from game.render.projection import Projection
from game.render.sprites import NO_SPRITE, VORTEX
from game.render.vectors import ONE
from game.world.area import Area
from game.world.layout import Layout

FLOOR_SPANS = np.array([[f(z for _, _, z in kind.tiles) for f in (min, max)] for kind in KINDS])
"""[kind]: its lowest and highest floor, counted from its origin's."""

_MARGIN = REACH + 2
"""A building whose origin is further than this from an area shows nothing in it, even shadow."""
_PLACE_BITS, _LOOK_BITS = 20, 16
_NO_LAYER = -1


class Looks(NamedTuple):
    """Which sprites each building gets, and in which layers."""

    sprites: Ints
    """[kind, rotation, sprite]"""
    layers: Ints
    """[floor shown on, floor of its foot, sprite]"""

    @classmethod
    def of(cls, *parts: tuple[Ints, Ints]) -> "Looks":
        """Each part is a table of sprites and a table of layers, which is broadcast."""
        layers = [np.broadcast_to(layers, (FLOORS, FLOORS)) for _, layers in parts]
        sprites = np.stack([sprites for sprites, _ in parts], -1, dtype=np.int32)
        return cls(sprites, np.ascontiguousarray(np.stack(layers, -1), np.int32))


class Buildings:
    """The buildings of an area, sorted by place.

    Sprites overlap, so only a fixed order makes a picture the same however it is pieced together.
    The order also finds those of a strip quickly. Each is one number: y, x, floor, kind, rotation.
    """

    def __init__(self, layout: Layout, area: Area) -> None:
        self.layout, self._area = layout, area.grown(_MARGIN)
        keys = np.empty(len(layout), np.int64)
        count = _pack(layout.rows, self._area, keys)
        self._keys = keys[:count]
        self._keys.sort()

    def add(self, nodes: DrawList, looks: Looks, floor: int, frame: int = 0) -> None:
        """`frame` is added to each sprite's number."""
        seen = nodes.projection.area().grown(_MARGIN)
        rows = np.array([seen.top, seen.bottom]).clip(self._area.top, self._area.bottom)
        first, last = self._keys.searchsorted(rows - self._area.top << _PLACE_BITS + _LOOK_BITS)
        room = nodes.room((last - first) * looks.sprites.shape[2])
        showing = np.where(nodes.layers["keep"][looks.layers], looks.layers, _NO_LAYER)
        keys, looks = self._keys[first:last], Looks(looks.sprites, showing)
        nodes.count += _list(keys, self._area, seen, nodes.projection, looks, floor, frame, room)

    def stand_on(self, xs: Ints, ys: Ints) -> NDArray[np.bool_]:
        """Whether any of them has a tile at each place, on any floor."""
        return self._covered[tuple(self._inside(xs, ys))]

    @cached_property
    def with_settings(self) -> Layout:
        rows = self.layout.rows[self.layout.rows["setting"] != 0]
        return Layout(rows[np.lexsort((rows["floor"], rows["x"], rows["y"]))], self.layout.settings)

    @cached_property
    def vortices(self) -> Records:
        return self.layout.rows[self.layout.rows["kind"] == VORTEX]

    @cached_property
    def _covered(self) -> NDArray[np.bool_]:
        covered = np.zeros((self._area.height, self._area.width), bool)
        covered[tuple(self._inside(*tiles_of(self.layout.rows)))] = True
        return covered

    def _inside(self, xs: Ints, ys: Ints) -> list[Ints]:
        left, top, right, bottom = self._area
        return [ys.clip(top, bottom - 1) - top, xs.clip(left, right - 1) - left]


def tiles_of(rows: Records) -> tuple[Ints, Ints]:
    """The x and y of every tile of some buildings."""
    owners, places = each_of(rows["kind"], "first_tile", "tiles")
    offsets = TILES[places, rows["rotation"][owners]]
    return rows["x"][owners] + offsets["x"], rows["y"][owners] + offsets["y"]


def each_of(kinds: Ints, first: str, count: str) -> tuple[Ints, Ints]:
    """Every tile or port of some buildings: whose it is, and its row in the catalog's table."""
    counts = TRAITS[count][kinds]
    owners = np.repeat(np.arange(len(kinds)), counts)
    return owners, np.arange(len(owners)) + (TRAITS[first][kinds] - counts.cumsum() + counts)[
        owners
    ]


def shown_floors(rows: Records, floor: int) -> Ints:
    """A building that spans floors is drawn with the one that is nearest to the player's."""
    spans = FLOOR_SPANS[rows["kind"]]
    shown: Ints = np.clip(floor, rows["floor"] + spans[:, 0], rows["floor"] + spans[:, 1])
    return shown


def corners(rows: Records) -> tuple[Ints, Ints]:
    """The top left tile of each footprint, by which sprites are placed."""
    extents = EXTENTS[rows["kind"], rows["rotation"]].astype(np.int64)
    return rows["x"] + extents[:, 0], rows["y"] + extents[:, 1]


@kernel
def _pack(rows: Records, area: Area, keys: Ints) -> int:
    count = 0
    for i in range(len(rows)):
        row = rows[i]
        if area.left <= row.x < area.right and area.top <= row.y < area.bottom:
            place = (row.y - area.top) << _PLACE_BITS | (row.x - area.left)
            look = (row.floor & 3) << 14 | row.kind << 2 | row.rotation
            keys[count] = place << _LOOK_BITS | look
            count += 1
    return count


@kernel
def _list(
    keys: Ints,
    area: Area,
    seen: Area,
    projection: Projection,
    looks: Looks,
    player_floor: int,
    frame: int,
    nodes: Records,
) -> int:
    count = 0
    for key in keys:
        x = area.left + (key >> _LOOK_BITS & (1 << _PLACE_BITS) - 1)
        if not seen.left <= x < seen.right:
            continue
        y = area.top + (key >> _LOOK_BITS + _PLACE_BITS)
        floor, kind, rotation = key >> 14 & 3, key >> 2 & 0xFFF, key & 3
        # A ghost may reach past the top or bottom floor.
        foot = min(max(floor + FLOOR_SPANS[kind, 0], 0), FLOORS - 1)
        shown = max(min(floor + FLOOR_SPANS[kind, 1], player_floor), foot)
        left = ((x + EXTENTS[kind, rotation, 0]) * projection.zoom + projection.x) // ONE
        top = ((y + EXTENTS[kind, rotation, 1]) * projection.zoom + projection.y) // ONE
        for part in range(looks.sprites.shape[2]):
            sprite, layer = looks.sprites[kind, rotation, part], looks.layers[shown, foot, part]
            node = nodes[np.uint64(count)]
            node.x, node.y, node.sprite, node.layer = left, top, sprite + frame, layer
            count += (sprite != NO_SPRITE) & (layer != _NO_LAYER)
    return count
