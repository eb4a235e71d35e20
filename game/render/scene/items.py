"""Turns a snapshot's items into nodes of a draw list."""

import math
from collections.abc import Callable

import numpy as np

from game.kernels import Ints, Records, brief, inlined
from game.render.art.slots import HEIGHTS
from game.render.pixels.vectors import ONE
from game.render.scene.draw_list import MOVING_STRIDE, DrawList, Layer
from game.render.view.projection import Projection
from game.shapes.value import SHAPE, Shape
from game.world.area import Area

_TABLE_BITS = 13
_MOST_SHAPES = 1 << _TABLE_BITS - 1
"""If a frame has more distinct shapes than this, the rest are drawn like the last one."""
_THROW_HEIGHT = 0.3
"""How far up the screen a thrown item rises, in tiles."""
_ITEMS, _SHADOWS, _THROWN = int(Layer.ITEMS), int(Layer.THROWN_SHADOWS), int(Layer.THROWN)
_OVERHEAD = int(Layer.OVERHEAD)


def add_items(
    nodes: DrawList,
    items: Records,
    area: Area,
    look: Callable[[Shape], tuple[int, int]],
    shadow: int,
    with_work: bool,
    floor: int,
) -> None:
    """`look` gives a shape's first sprite, and 1 if it has one for each height or else 0.

    In a picture `with_work`, open machines draw the items that they have taken in.
    """
    numbers, looks = looks_of(items, look)
    room = nodes.room(2 * len(items))
    place = area, floor, nodes.projection, nodes.layers
    nodes.count += _list(items, numbers, looks, shadow, with_work, *place, room)


def looks_of(items: Records, look: Callable[[Shape], tuple[int, int]]) -> tuple[Ints, Ints]:
    """Ask once for each distinct shape. Returns each item's row, and the rows of answers."""
    numbers, shapes = np.empty(len(items), np.int16), np.empty(_MOST_SHAPES, SHAPE)
    count = _number_shapes(items, np.full(1 << _TABLE_BITS, -1, np.int16), numbers, shapes)
    looks = np.array([look(shape) for shape in shapes[:count].tolist()], np.int32)
    return numbers, looks.reshape(-1, 2)


@inlined
def layer_of_items(floor: int, player_floor: int) -> int:
    if floor > player_floor:
        return _OVERHEAD + player_floor * MOVING_STRIDE
    return _ITEMS + floor * MOVING_STRIDE


@brief
def _number_shapes(items: Records, table: Ints, numbers: Ints, shapes: Records) -> int:
    """Find the distinct shapes, and each item's place among them, with an open hash table."""
    count = 0
    for i in range(len(items)):
        low, high = items[i].low, items[i].high
        mixed = np.uint64(low ^ low >> 29 ^ high << 13) * np.uint64(0x9E3779B97F4A7C15)
        place = np.int64(mixed >> np.uint64(64 - _TABLE_BITS))
        number = table[place]
        while number >= 0 and (shapes[number].low != low or shapes[number].high != high):
            place = (place + 1) & (len(table) - 1)
            number = table[place]
        if number < 0 and count < len(shapes):
            table[place], shapes[count].low, shapes[count].high = count, low, high
            count += 1
        numbers[i] = number if number >= 0 else count - 1
    return count


@brief
def _list(
    items: Records,
    numbers: Ints,
    looks: Ints,
    shadow: int,
    with_work: bool,
    area: Area,
    player_floor: int,
    projection: Projection,
    layers: Records,
    nodes: Records,
) -> int:
    size = projection.zoom / ONE
    # An item's sprite is a whole tile, with the shape in its middle.
    left = (area.left * projection.zoom + projection.x) / ONE - math.ceil(size) / 2 + 0.25
    top = (area.top * projection.zoom + projection.y) / ONE - math.ceil(size) / 2 + 0.25
    count = 0
    for i in range(len(items)):
        item = items[i]
        layer = layer_of_items(item.floor, player_floor)
        if not layers[layer].keep or (with_work and item.is_worked):
            continue
        x, y = left + item.x * size, top + item.y * size
        if not (-size < x < projection.width and -size < y < projection.height + size):
            continue
        sprite = looks[numbers[i], 0] + 0
        if item.floor > player_floor:
            y -= item.rise * _THROW_HEIGHT * size
        elif item.rise > 0:
            node = nodes[count]
            node.x, node.y = math.floor(x), math.floor(y)
            node.sprite, node.layer = shadow, _SHADOWS + item.floor * MOVING_STRIDE
            count += layers[node.layer].keep != 0
            sprite += looks[numbers[i], 1] * int(min(item.rise, 1) * (HEIGHTS - 1) + 0.5)
            y, layer = y - item.rise * _THROW_HEIGHT * size, _THROWN + item.floor * MOVING_STRIDE
        node = nodes[count]
        node.x, node.y = math.floor(x), math.floor(y)
        node.sprite, node.layer = sprite, layer
        count += 1
    return count
