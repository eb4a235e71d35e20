"""The sprites of one picture, as one flat array of nodes, and the layers that order them."""

import math
from enum import IntEnum
from functools import lru_cache, partial
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.catalog.kind import FLOORS, MINE
from game.kernels import Ints, Record, Records, brief, inlined
from game.render.art.files import GROUND
from game.render.art.tints import PLAIN, Tint, tint
from game.render.pixels.vectors import ONE
from game.render.view.detail import (
    arrow_opacity,
    badge_opacity,
    item_opacity,
    opacity_at,
    overhead_item_opacity,
    overhead_opacity,
    raised_opacity,
    scenery_opacity,
    seam_mark_opacity,
    shadow_opacity,
    title_opacity,
    tread_opacity,
    words_opacity,
)
from game.render.view.projection import Projection, pixel_of
from game.world.area import Area

Span = int | tuple[ArrayLike, ArrayLike]
_Styles = dict[int, tuple[int, ...]]
Floors = TypeVar("Floors", int, Ints)

NODE = np.dtype([("x", np.int16), ("y", np.int16), ("sprite", np.uint16), ("layer", np.uint16)])
FINE = 16
"""A ribbon is placed in these parts of a pixel."""
RIBBON = np.dtype(
    [
        ("keep", np.int64),  # its own `Tint`, in place of its layer's
        ("wash", np.int64),
        ("cuts", np.int64, (2, 3)),  # a, b, c: only points with a·x + b·y ≥ c show
        *((name, np.int32) for name in ("left", "top", "right", "bottom")),  # in whole pixels
        *((name, np.int32) for name in ("x0", "y0", "x1", "y1", "radius")),
        ("profile", np.uint8),
        ("is_hollow", np.bool_),
        ("layer", np.uint16),
    ]
)
"""What is too large for a sprite: a `Profile`, spread at a radius round a rectangle.

A pixel's colour follows from its distance to the rectangle, which may be a line or a point. Within
the radius, a hollow ribbon has the profile again, and any other its first colour. That makes
straights, bends, discs and rounded boxes. A layer's ribbons are drawn before its nodes.
"""
LAYER = np.dtype([("keep", np.int64), ("wash", np.int64), ("reach", np.int64), ("level", np.int64)])
"""A layer's style. Layers are drawn in the order of their numbers.

`keep` and `wash` are a `Tint`. A sprite marks the pixels that it covers with its layer's `level`,
and leaves alone those that are marked higher than its `reach`.

Everything still is drawn before anything that moves, so that it can be cached. Levels then put
what moves back in its place: an item shows on its floor's belts, but not through the machines'
tops or the floors above.
"""
SHADOW = -1
"""The level of a layer that only darkens."""
PULSING = 128
"""The presence map marks what moves with this plus its phase. Once all that is still has been
drawn, those pixels are darkened by how long ago the beat had their phase, and get level 1."""
ANY_LEVEL = 255
_EVERYWHERE = Area(0, 0, 0, 0).grown(1 << 62)
_DIMMING = (0.0, 0.55, 0.75)
"""How much a floor is dimmed, by how many floors it lies below the player's."""
_FADES_BY_DEPTH = item_opacity, shadow_opacity, arrow_opacity, tread_opacity
_GLASS = (150, 190, 240)
STOREYS = range(-1, FLOORS)
"""The levels on which buildings that fill a block may stand."""
RISES = 4
"""Cargo on a ramp has a layer for each of these steps between two levels."""


class Part(IntEnum):
    """The still layers of one level's trunks."""

    SHADOW = 0
    PYLONS = 1
    DECK = 2
    LINE = 3
    COVER = 4


class Layer(IntEnum):
    """The value is the layer's place in the order of drawing, on the ground floor.

    Each floor repeats the layers of buildings and of what moves: `on` gives another floor's.
    """

    FIELDS = 0
    LAKES = 1
    SCENERY = 2
    BADGES = 3
    PLATES = 4
    LOW_TRUNKS = 5  # each `Part` of the mines and of the ground
    SHADOWS = LOW_TRUNKS + 2 * len(Part)
    BASES = SHADOWS + 1  # one for each floor on which a building's foot may stand
    ARROWS = BASES + FLOORS
    TOPS = ARROWS + 1
    WORDS = TOPS + 1
    RAISED_TRUNKS = SHADOWS + (WORDS + 1 - SHADOWS) * FLOORS
    TITLES = RAISED_TRUNKS + (FLOORS - 1) * len(Part)
    TREADS = TITLES + 1
    LOW_PARTS = TREADS + 1
    OVERHEAD = TREADS + 2  # the items of the floor above, which must never veil this floor's
    ITEMS = TREADS + 3
    PAINT = TREADS + 4
    PARTS = TREADS + 5
    THROWN_SHADOWS = TREADS + 6
    THROWN = TREADS + 7
    CARGO = TREADS + (THROWN + 1 - TREADS) * FLOORS  # one for each rise, from the mines up
    GLOW = CARGO + RISES * FLOORS + 1  # one for each storey
    JAMS = GLOW + len(STOREYS)
    WIRE_CORES = PAINT
    SIGNS = THROWN
    """Faces, stalls' badges and trains' marks lie over everything else of their floor."""

    def on(self, floors: Floors) -> Floors:
        return floors * _STRIDES[self] + int(self)


STILL_STRIDE = Layer.WORDS + 1 - Layer.SHADOWS
MOVING_STRIDE = Layer.THROWN + 1 - Layer.TREADS
_STILL = Layer.SHADOWS, Layer.BASES, Layer.ARROWS, Layer.TOPS, Layer.WORDS
_MOVING = [Layer(number) for number in range(Layer.TREADS, Layer.THROWN + 1)]
_STRIDES = dict.fromkeys(_STILL, STILL_STRIDE) | dict.fromkeys(_MOVING, MOVING_STRIDE)
"""How far apart a layer's copies for two neighbouring floors are. The land's layers have none."""


def storey_layer(level: int) -> int:
    """The layer of a level's first `Part`."""
    if level > 0:
        return Layer.RAISED_TRUNKS + (level - 1) * len(Part)
    return Layer.LOW_TRUNKS + (level + 1) * len(Part)


class DrawList:
    """A list is emptied and filled again for each picture, so its memory is reused."""

    def __init__(self) -> None:
        self._nodes = np.empty(1024, NODE)
        self.layers: Records = np.empty(0, LAYER)
        self._ribbons = np.empty(256, RIBBON)
        self.count = self.ribbon_count = 0
        self.projection = Projection(ONE, 0, 0, 0, 0)
        self.beat: int | None = None
        """The phase at which `PULSING` pixels are brightest. With None, they keep their marks."""

    @property
    def nodes(self) -> Records:
        return self._nodes[: self.count]

    @property
    def ribbons(self) -> Records:
        return self._ribbons[: self.ribbon_count]

    def begin(self, projection: Projection, layers: Records) -> None:
        self.projection, self.layers = projection, layers
        self.beat = None
        self.count = self.ribbon_count = 0

    def add_layer(self, shade: Tint, count: int = 1) -> int:
        """Add layers over all the others, and return the number of the first."""
        added = np.array([(*shade, ANY_LEVEL, ANY_LEVEL)] * count, LAYER)
        self.layers = np.append(self.layers, added)
        return len(self.layers) - count

    def shows(self, layer: int) -> bool:
        return bool(self.layers["keep"][layer])

    def room(self, count: int) -> Records:
        """Return space for more nodes. The caller adds the number that it fills to `self.count`."""
        if self.count + count > len(self._nodes):
            self._nodes = _enlarged(self.nodes, count)
        return self._nodes[self.count : self.count + count]

    def spare(self, nodes: int, ribbons: int) -> tuple[Records, Records]:
        """All the space for more nodes and ribbons, which is at least so much."""
        self.room(nodes)
        if self.ribbon_count + ribbons > len(self._ribbons):
            self._ribbons = _enlarged(self.ribbons, ribbons)
        return self._nodes[self.count :], self._ribbons[self.ribbon_count :]

    def add(
        self,
        xs: ArrayLike,
        ys: ArrayLike,
        sprites: ArrayLike,
        layers: ArrayLike,
        by: float = 0,
        within: Area = _EVERYWHERE,
    ) -> None:
        """Place sprites by the top left corners of tiles, moved right and down `by` tiles.

        Those on tiles that are not `within` an area are left out.
        """
        tiles = _columns(np.int64, xs, ys, sprites, layers)
        shift = int(by * self.projection.zoom / ONE)
        self.count += _place(self.projection, tiles, shift, within, self.room(tiles.shape[1]))

    def add_centred(
        self, xs: ArrayLike, ys: ArrayLike, sprites: ArrayLike, layers: ArrayLike, span: Span = 1
    ) -> None:
        """Place sprites by their middles, on any points. They are `span` tiles wide and high."""
        spans = span if isinstance(span, tuple) else (span, span)
        points = _columns(np.float64, xs, ys, sprites, layers, *spans)
        _centre(self.projection, points, self.room(points.shape[1]))
        self.count += points.shape[1]


def _enlarged(rows: Records, more: int) -> Records:
    """The spare rows are left untouched, since fresh memory is slow to touch."""
    larger = np.empty(2 * (len(rows) + more), rows.dtype)
    larger[: len(rows)] = rows
    return larger


def _columns(number: type[np.number[Any]], *values: ArrayLike) -> NDArray[Any]:
    """[value, node]. The first has one for each node, and the others may have one for all."""
    table = np.empty((len(values), np.size(values[0])), number)
    for row, value in enumerate(values):
        table[row] = value
    return table


@brief
def _place(projection: Projection, tiles: Ints, shift: int, within: Area, nodes: Records) -> int:
    count = 0
    for i in range(tiles.shape[1]):
        x, y = tiles[0, i], tiles[1, i]
        if within.left <= x < within.right and within.top <= y < within.bottom:
            left, top = pixel_of(projection, x, y)
            _fill(nodes[count], left + shift, top + shift, tiles[2, i], tiles[3, i])
            count += 1
    return count


@brief
def _centre(projection: Projection, points: NDArray[np.float64], nodes: Records) -> None:
    for i in range(points.shape[1]):
        left = _edge(points[0, i], int(points[4, i]), projection.zoom, projection.x)
        top = _edge(points[1, i], int(points[5, i]), projection.zoom, projection.y)
        _fill(nodes[i], left, top, int(points[2, i]), int(points[3, i]))


@inlined
def _edge(middle: float, tiles: int, zoom: int, offset: int) -> int:
    at = int(middle) * zoom + int(np.rint((middle - int(middle)) * zoom)) + offset
    return (at + ONE // 2) // ONE - -(-tiles * zoom // ONE) // 2


@inlined
def _fill(node: Record, x: int, y: int, sprite: int, layer: int) -> None:
    node.x, node.y = min(max(x, -0x7FFF), 0x7FFF), min(max(y, -0x7FFF), 0x7FFF)
    node.sprite, node.layer = sprite, layer


@lru_cache(maxsize=4)
def world_layers(tile_size: float, player_floor: int, looks_up: bool = False) -> Records:
    """A `LAYER` for each `Layer`. One that has faded away has a `keep` of 0, and gets no nodes."""
    # Fields are dimmed less than the ground floor, but must not outshine what stands on them.
    fields = (*tint(towards=GROUND, by=0.8 * _DIMMING[player_floor]), 0, 0)
    styles: _Styles = {
        Layer.FIELDS: fields,
        Layer.LAKES: fields,
        Layer.SCENERY: (*tint(opacity=scenery_opacity(tile_size)), ANY_LEVEL, 0),
        Layer.BADGES: (*tint(opacity=badge_opacity(tile_size)), 0, 0),
    }
    if player_floor == MINE:
        styles[Layer.FIELDS] = (*tint(opacity=seam_mark_opacity(tile_size)), ANY_LEVEL, 0)
        styles[Layer.BADGES] = (*PLAIN, ANY_LEVEL, 0)
    for floor in range(FLOORS):
        depth = max(player_floor - floor, 0)
        fades = (fade(tile_size, depth) for fade in _FADES_BY_DEPTH)
        overhead = overhead_item_opacity(tile_size) * (looks_up and floor == player_floor)
        styles |= _floor_styles(floor, depth, *fades, words_opacity(tile_size), overhead)
    if looks_up:
        styles |= _overhead_styles(tile_size, player_floor + 1)
    styles |= _block_styles(title_opacity(tile_size), raised_opacity(tile_size), player_floor)
    numbers = chain.from_iterable(map(styles.__getitem__, range(len(styles))))
    return np.fromiter(numbers, np.int64).view(LAYER)


@lru_cache(maxsize=16)
def _floor_styles(
    floor: int,
    depth: int,
    items: float,
    shadows: float,
    arrows: float,
    treads: float,
    words: float,
    overhead: float,
) -> _Styles:
    """It takes opacities and not the zoom, since those seldom change while the zoom does."""
    dimmed = partial(tint, towards=GROUND, by=_DIMMING[depth])
    shade, load = dimmed(), dimmed(opacity=items)
    shadow, belts, tops = (*tint(opacity=shadows), ANY_LEVEL, SHADOW), 2 * floor + 1, 2 * floor + 2
    styles = {
        Layer.SHADOWS: shadow,
        Layer.ARROWS: (*dimmed(opacity=arrows), belts, belts),
        Layer.TOPS: (*shade, ANY_LEVEL, tops),
        Layer.WORDS: (*dimmed(opacity=words), ANY_LEVEL, tops),
        Layer.TREADS: (*dimmed(opacity=treads), belts, belts),
        Layer.LOW_PARTS: (*shade, belts, belts),
        Layer.OVERHEAD: (*tint(opacity=overhead), belts, belts),
        Layer.ITEMS: (*load, belts, belts),
        Layer.PAINT: (*load, tops, tops),
        Layer.PARTS: (*shade, tops, tops),
        Layer.THROWN_SHADOWS: shadow,
        Layer.THROWN: (*load, tops, tops),
    }
    return {layer.on(floor): style for layer, style in styles.items()} | {
        Layer.BASES.on(floor) + foot: (*shade, ANY_LEVEL, 2 * foot + 1) for foot in range(FLOORS)
    }


def _overhead_styles(tile_size: float, floor: int) -> _Styles:
    """The floor above shows where the player's is bare, but its belts' rails cross the player's.

    It is under half opaque, so it leaves the levels as they are.
    """
    opacity, bare = overhead_opacity(tile_size), 2 * (floor - 1)
    glass = tint(opacity=0.33 * opacity, towards=_GLASS, by=0.25)
    return {
        Layer.BASES.on(floor) + floor: (*glass, bare, 0),
        Layer.ARROWS.on(floor): (*tint(opacity=0.33 * opacity), bare, 0),
        Layer.TOPS.on(floor): (*tint(_GLASS, 0.3 * opacity), bare + 1, 0),
    }


_OVER_MAP = np.setdiff1d(
    np.r_[
        Layer.FIELDS : Layer.LAKES + 1,
        Layer.SHADOWS : Layer.RAISED_TRUNKS,
        Layer.TREADS : Layer.CARGO,
    ],
    Layer.SIGNS.on(np.arange(FLOORS)),
)


def over_map(layers: Records, opacity: float) -> Records:
    """The same layers, with those faded that the presence map and the shores stand for."""
    # A layer begins with the eight 16-bit weights of its tint.
    words = layers.view(np.uint16).reshape(len(layers), -1).copy()
    words[_OVER_MAP, :8] = words[_OVER_MAP, :8] * np.int64(round(256 * opacity)) >> 8
    return words.ravel().view(LAYER)


@lru_cache(maxsize=4)
def _block_styles(titles: float, fade: float, player_floor: int) -> _Styles:
    """A raised trunk lies over every building."""
    styles: _Styles = {
        Layer.PLATES: (*PLAIN, ANY_LEVEL, 0),
        Layer.TITLES: (*tint(opacity=titles), ANY_LEVEL, ANY_LEVEL - 1),
        Layer.JAMS: (*PLAIN, ANY_LEVEL, ANY_LEVEL),
    }
    decks = {level: 2 * (FLOORS + level) if level > 0 else level + 1 for level in STOREYS}
    for level, deck in decks.items():
        shade = tint(opacity=opacity_at(level, player_floor, fade))
        marks = SHADOW, deck - (deck > 0), deck, deck, deck + 1
        for part, mark in enumerate(marks, storey_layer(level)):
            styles[part] = (*shade, ANY_LEVEL, mark)
        styles[Layer.GLOW + level + 1] = (*shade, deck + 1, deck + 1)
    for rise in range(RISES * FLOORS + 1):
        height = rise / RISES - 1
        shade = tint(opacity=opacity_at(height, player_floor, fade))
        styles[Layer.CARGO + rise] = (*shade, *[decks[math.ceil(height)]] * 2)
    return styles
