"""Turns buildings into nodes of a draw list."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.catalog.kind import FLOORS, REACH, STEPS, Role
from game.catalog.tables import EXTENTS, TRAITS, linked_extents, linked_tiles, traits_of
from game.kernels import Ints, Record, Records, brief, inlined
from game.render.art.sprites import NO_SPRITE, VORTEX
from game.render.scene.draw_list import DrawList
from game.render.view.projection import Projection, pixel_of
from game.world.area import Area
from game.world.layout import Layout

_MARGIN = REACH + 2
"""A building whose origin is further than this from an area shows nothing in it, even shadow."""
_PLACE_BITS, _LOOK_BITS = 20, 16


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
    The order also makes the buildings of a strip quick to find. Each building is packed into one
    sort key: y, x, floor, kind, rotation.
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
        room = nodes.room(len(self._keys) * looks.sprites.shape[2])
        place = self._keys, self._area, seen, nodes.projection
        nodes.count += _list(*place, looks, nodes.layers, floor, frame, room)

    def with_settings(self, nodes: DrawList) -> Layout:
        """The buildings near a picture that have a setting.

        Each caller narrows them further, since every setting drawn takes one of the few slots.
        """
        rows = self._with_settings
        near = within(nodes.projection.area().grown(_MARGIN), rows["x"], rows["y"])
        return Layout(rows.compress(near), self.layout.settings)

    def stand_on(self, xs: Ints, ys: Ints) -> NDArray[np.bool_]:
        """Whether any building has a tile at each place, on any floor."""
        places = ys - self._area.top, xs - self._area.left
        return self._covered.take(np.ravel_multi_index(places, self._covered.shape, "clip"))

    @cached_property
    def _with_settings(self) -> Records:
        rows = self.layout.rows.compress(self.layout.rows["setting"] != 0)
        return rows[np.lexsort((rows["floor"], rows["x"], rows["y"]))]

    @cached_property
    def vortices(self) -> list[Area]:
        places = np.flatnonzero(self.layout.rows["kind"] == VORTEX).tolist()
        return [Layout(self.layout.rows[place : place + 1]).area() for place in places]

    @cached_property
    def _covered(self) -> NDArray[np.bool_]:
        covered = np.zeros((self._area.height, self._area.width), bool)
        _cover(self.layout.rows, self._area, covered)
        return covered


def within(area: Area, xs: Ints, ys: Ints) -> NDArray[np.bool_]:
    return (xs >= area.left) & (xs < area.right) & (ys >= area.top) & (ys < area.bottom)


def each_of(kinds: Ints, first: str, count: str) -> tuple[Ints, Ints]:
    """Every tile or port of some buildings: whose it is, and its row in the catalog's table."""
    counts = TRAITS[count][kinds]
    owners = np.repeat(np.arange(len(kinds)), counts)
    return owners, np.arange(len(owners)) + (TRAITS[first][kinds] - counts.cumsum() + counts)[
        owners
    ]


def unjoined(xs: Ints, ys: Ints, floors: Ints, ports: Records) -> NDArray[np.bool_]:
    """Two connectors join when they lie on one edge, unless both are inlets or both outlets."""
    dx, dy = np.array(STEPS)[ports["side"]].T
    edges = (2 * xs + dx & 0xFFFFFF) << 32 | (2 * ys + dy & 0xFFFFFF) << 8 | floors & 7
    _, edge, counts = np.unique(edges, return_inverse=True, return_counts=True)
    one_way = np.bincount(edge, (ports["role"] == Role.OUT) * 1 - (ports["role"] == Role.IN))
    loose: NDArray[np.bool_] = ((counts == 1) | (abs(one_way) == 2))[edge]
    return loose


@inlined
def shown_floor(row: Record, floor: int) -> int:
    """A building that spans floors is drawn with the one that is nearest to the player's."""
    traits = traits_of(row.kind)
    return int(max(min(row.floor + traits.highest, floor), row.floor + traits.lowest))


def corners(rows: Records) -> tuple[Ints, Ints]:
    """The top left tile of each footprint, by which sprites are placed."""
    extents = EXTENTS[rows["kind"], rows["rotation"]].astype(np.int64)
    return rows["x"] + extents[:, 0], rows["y"] + extents[:, 1]


@brief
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


@brief
def _cover(rows: Records, area: Area, covered: NDArray[np.bool_]) -> None:
    for row in rows:
        traits = traits_of(row.kind)
        for place in range(traits.first_tile, traits.first_tile + traits.tiles):
            tile = linked_tiles()[place, row.rotation]
            x, y = row.x + tile.x - area.left, row.y + tile.y - area.top
            if 0 <= x < covered.shape[1] and 0 <= y < covered.shape[0]:
                covered[y, x] = True


@brief
def _list(
    keys: Ints,
    area: Area,
    seen: Area,
    projection: Projection,
    looks: Looks,
    layers: Records,
    player_floor: int,
    frame: int,
    nodes: Records,
) -> int:
    count, first, stop = 0, max(seen.left, area.left), min(seen.right, area.right)
    for y in range(max(seen.top, area.top), min(seen.bottom, area.bottom)):
        row = ((y - area.top) << _PLACE_BITS) - area.left
        start = np.searchsorted(keys, row + first << _LOOK_BITS)
        end = np.searchsorted(keys, row + stop << _LOOK_BITS)
        for key in keys[start:end]:
            x, floor = (key >> _LOOK_BITS) - row, key >> 14 & 3
            kind, rotation = key >> 2 & 0xFFF, key & 3
            if not shows(projection, x, y, kind, rotation):
                continue
            # A ghost may reach past the top or bottom floor.
            foot = min(max(floor + traits_of(kind).lowest, 0), FLOORS - 1)
            shown = max(min(floor + traits_of(kind).highest, player_floor), foot)
            extent = linked_extents()[kind, rotation]
            left, top = pixel_of(projection, x + extent[0], y + extent[1])
            for part in range(looks.sprites.shape[2]):
                sprite, layer = looks.sprites[kind, rotation, part], looks.layers[shown, foot, part]
                node = nodes[np.uint64(count)]
                node.x, node.y, node.sprite, node.layer = left, top, sprite + frame, layer
                count += (sprite != NO_SPRITE) & (layers[np.uint64(layer)].keep != 0)
    return count


@inlined
def shows(projection: Projection, x: int, y: int, kind: int, rotation: int) -> bool:
    """Whether a building is within a tile and a pixel of the picture, as far as sprites reach."""
    extent = linked_extents()[kind, rotation]
    left, top = pixel_of(projection, x + extent[0] - 1, y + extent[1] - 1)
    right, bottom = pixel_of(projection, x + extent[2] + 1, y + extent[3] + 1)
    return bool((min(right, bottom) >= 0) & (left < projection.width) & (top < projection.height))
