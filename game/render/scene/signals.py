"""Turns a snapshot's signals into nodes of a draw list."""

from functools import lru_cache

import numpy as np

from game.catalog.kind import NORTH, SOUTH, Logic, Setting
from game.catalog.kinds import KINDS, by_kind
from game.catalog.settings import COMPARISONS
from game.catalog.tables import TRAITS
from game.kernels import Records, kernel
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
from game.render.scene.buildings import corners, shown_floor, shown_floors, within
from game.render.scene.draw_list import MOVING_STRIDE, DrawList, Layer
from game.render.view.projection import Projection, pixel_of
from game.shapes.signals import COLOUR, INTEGER, parse_signal
from game.world.area import Area
from game.world.layout import Layout

_CORES = int(Layer.WIRE_CORES)
_TERMINAL = by_kind(lambda kind: kind.looks.face.terminal if kind.looks.face else -1)
_LEFT = by_kind(lambda kind: SOUTH if kind.mirrored else NORTH)
_SIGNS = {">=": "≥", "<=": "≤", "!=": "≠"}
_SHOWS_SETTING = by_kind(lambda kind: kind.setting in (Setting.SIGNAL, Setting.COMPARISON))
_SETTING_UNITS = 70


def add_cores(nodes: DrawList, signals: Records, area: Area, cores: Records, floor: int) -> None:
    room = nodes.room(MOST_CORES * len(signals))
    nodes.count += _list(signals, cores, area, nodes.projection, nodes.layers, floor, room)


def add_faces(
    nodes: DrawList, signals: Records, area: Area, sprites: SignalSprites, slots: Slots, floor: int
) -> None:
    """Add what displays and their like show. A filter given no shape shows its open outlet."""
    rows = signals[np.flatnonzero(_TERMINAL[signals["kind"]] >= 0)]
    kinds, every = rows["kind"], np.arange(len(rows))
    low, high = (rows[word][every, _TERMINAL[kinds]] for word in ("low", "high"))
    logic, left = TRAITS["logic"][kinds], (_LEFT[kinds] + rows["rotation"]) % 4
    is_signed = (logic == Logic.FILTER) & (low == 0)
    is_ahead = (high & 3 == INTEGER) & (high != INTEGER)
    signs = sprites.ways[np.where(is_ahead, rows["rotation"], left)]
    signs[(high >= 0) & (high < INTEGER)] = sprites.shut

    shown = np.where(is_signed, signs, NO_SPRITE)
    faced = np.flatnonzero(~is_signed & (low | high != 0))
    keys = list(zip(*(column[faced].tolist() for column in (kinds, low, high)), strict=True))
    found = {key: slots.sprite(_face(*key)) for key in set(keys)}
    shown[faced] = [found[key] for key in keys]
    drawn = shown != NO_SPRITE
    shown += (logic == Logic.READER) * (AT_SIDE + (left + 2) % 4)
    rows = rows[drawn]
    xs, ys = corners(rows)
    layers = Layer.SIGNS.on(shown_floors(rows, floor))
    nodes.add(xs + area.left, ys + area.top, shown[drawn], layers)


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


@kernel
def look_of(low: int, high: int) -> int:
    """Which of a wire core's sprites shows a signal. The signal must not be null."""
    if low:
        return SHAPE
    if high & 3 == COLOUR:
        return FIRST_COLOUR + (high >> 2)
    if high & 3 == INTEGER:
        return FALSE if high == INTEGER else TRUE
    return CONFLICT


@kernel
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
