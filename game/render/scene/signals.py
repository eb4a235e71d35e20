"""Turns a snapshot's signals into nodes of a draw list."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.catalog.kind import NORTH, SOUTH, Logic, Setting
from game.catalog.kinds import KINDS, by_kind
from game.catalog.settings import COMPARISONS
from game.catalog.tables import linked_extents, traits_of
from game.kernels import Ints, Records, brief
from game.render.art.faces import Face
from game.render.art.signal_sprites import (
    CONFLICT,
    FALSE,
    FIRST_COLOUR,
    MOST_CORES,
    SHAPE,
    TRUE,
    SignalSprites,
)
from game.render.art.slots import AT_SIDE, Slots
from game.render.art.sprites import NO_SPRITE
from game.render.pixels.vectors import ONE
from game.render.scene.buildings import corners, shown_floor, shows, within
from game.render.scene.draw_list import MOVING_STRIDE, DrawList, Layer
from game.render.view.projection import Projection, pixel_of
from game.shapes.signals import COLOUR, INTEGER, parse_signal
from game.world.area import Area
from game.world.layout import Layout

_CORES, _SIGNS_LAYER = int(Layer.WIRE_CORES), int(Layer.SIGNS)
_TERMINAL = by_kind(lambda kind: kind.looks.face.terminal if kind.looks.face else -1)
_LEFT = by_kind(lambda kind: SOUTH if kind.mirrored else NORTH)
_SIGNS = {">=": "≥", "<=": "≤", "!=": "≠"}
_SHOWS_SETTING = by_kind(lambda kind: kind.setting in (Setting.SIGNAL, Setting.COMPARISON))
_SETTING_UNITS = 70


class _Looks(NamedTuple):
    terminals: Ints
    lefts: Ints
    """These two are by kind."""
    ways: Ints
    shut: int


def add_cores(nodes: DrawList, signals: Records, area: Area, cores: Records, floor: int) -> None:
    room = nodes.room(MOST_CORES * len(signals))
    nodes.count += _list(signals, cores, area, nodes.projection, nodes.layers, floor, room)


def add_faces(
    nodes: DrawList, signals: Records, area: Area, sprites: SignalSprites, slots: Slots, floor: int
) -> None:
    """Add what displays and their like show. A filter given no shape shows its open outlet."""
    room, faces = nodes.room(len(signals)), np.empty((len(signals), 3), np.int64)
    looks = _Looks(_TERMINAL, _LEFT, sprites.ways, int(sprites.shut))
    count = _list_faces(signals, looks, area, nodes.projection, floor, room, faces)
    if count:
        keys = list(map(tuple, faces[:count].tolist()))
        found = {key: slots.sprite(_face(*key)) if any(key) else 0 for key in set(keys)}
        firsts, room = np.array([found[key] for key in keys]), room[:count]
        room["sprite"] = room["sprite"] + firsts
        if NO_SPRITE in found.values():
            count = int(np.count_nonzero(firsts != NO_SPRITE))
            room[:count] = room[firsts != NO_SPRITE]
        nodes.count += count


def add_settings(nodes: DrawList, layout: Layout, slots: Slots) -> None:
    """Add the settings of constants and comparisons. One with no setting keeps its glyph."""
    rows = layout.rows[_SHOWS_SETTING[layout.rows["kind"]]]
    if not len(rows):
        return
    rows = rows.compress(within(nodes.projection.area().grown(1), rows["x"], rows["y"]))
    settings = set(rows["setting"].tolist())
    found = {n: slots.sprite(_face_of_setting(layout.settings[n])) for n in settings}
    shown = np.array([found[n] for n in rows["setting"].tolist()], np.int32)
    rows, shown = rows[shown != NO_SPRITE], shown[shown != NO_SPRITE]
    nodes.add(*corners(rows), shown, Layer.WORDS.on(rows["floor"]))


@lru_cache(maxsize=4096)
def _face_of_setting(text: str) -> Face:
    shown = _SIGNS.get(text, text) if text in COMPARISONS else parse_signal(text)
    return Face(shown, 1, _SETTING_UNITS)


@lru_cache(maxsize=4096)
def _face(kind: int, low: int, high: int) -> Face:
    screen = KINDS[kind].looks.face
    assert screen
    return Face((low, high), screen.tiles, screen.units, screen.round)


@brief
def look_of(low: int, high: int) -> int:
    """Which of a wire core's sprites shows a signal. The signal must not be null."""
    if low:
        return SHAPE
    if high & 3 == COLOUR:
        return FIRST_COLOUR + (high >> 2)
    if high & 3 == INTEGER:
        return FALSE if high == INTEGER else TRUE
    return CONFLICT


@brief
def _list(
    signals: Records,
    cores: Records,
    area: Area,
    projection: Projection,
    layers: Records,
    player_floor: int,
    nodes: Records,
) -> int:
    count, size = 0, projection.zoom // ONE + 1
    for i in range(len(signals)):
        seen = signals[i]
        shown = shown_floor(seen, player_floor)
        layer = _CORES + shown * MOVING_STRIDE
        for n in range(MOST_CORES if layers[layer].keep else 0):
            core = cores[seen.kind, seen.rotation, n]
            if not core.sprite:
                break
            low, high = seen.low[core.terminal], seen.high[core.terminal]
            x, y = pixel_of(projection, area.left + seen.x + core.x, area.top + seen.y + core.y)
            if low | high and -size < x < projection.width and -size < y < projection.height:
                node = nodes[count]
                node.x, node.y, node.layer = x, y, layer
                node.sprite = core.sprite + look_of(low, high)
                count += 1
    return count


@brief
def _list_faces(
    signals: Records,
    looks: _Looks,
    area: Area,
    projection: Projection,
    player_floor: int,
    nodes: Records,
    faces: Ints,
) -> int:
    """A node's sprite counts from the first of its face, which is a kind and a signal. A filter's
    sign has zeros there."""
    count = 0
    for seen in signals:
        terminal, x, y = looks.terminals[seen.kind], area.left + seen.x, area.top + seen.y
        if terminal < 0 or not shows(projection, x, y, seen.kind, seen.rotation):
            continue
        kind, low, high = seen.kind + 0, seen.low[terminal], seen.high[terminal]
        logic, left, node = (
            traits_of(kind).logic,
            (looks.lefts[kind] + seen.rotation) % 4,
            nodes[count],
        )
        extent = linked_extents()[kind, seen.rotation]
        if logic == Logic.FILTER.value and not low:
            way = seen.rotation if high & 3 == INTEGER and high != INTEGER else left
            node.sprite, kind, high = looks.shut if 0 <= high < INTEGER else looks.ways[way], 0, 0
        elif low | high:
            node.sprite = (logic == Logic.READER.value) * (AT_SIDE + (left + 2) % 4)
        else:
            continue
        node.x, node.y = pixel_of(projection, x + extent[0], y + extent[1])
        node.layer = _SIGNS_LAYER + shown_floor(seen, player_floor) * MOVING_STRIDE
        faces[count, 0], faces[count, 1], faces[count, 2] = kind, low, high
        count += 1
    return count
