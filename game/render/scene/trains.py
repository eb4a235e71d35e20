"""Turns a snapshot's trains, and what stations show, into nodes of a draw list."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.catalog.kind import STEPS, Setting, Track
from game.catalog.kinds import by_kind
from game.catalog.rails import STATION_WAGONS
from game.kernels import Ints, Records
from game.render.art.files import UNITS
from game.render.art.labels import TILES, Name
from game.render.art.slots import Slots
from game.render.art.sprites import NO_SPRITE
from game.render.art.train_sprites import HEADINGS, LOADS, MARK_TILES, SIGNS, TrainSprites
from game.render.scene.draw_list import DrawList, Layer
from game.render.view.detail import sprite_opacity
from game.shapes.value import Shape
from game.sim.snapshot import Detail, Journey, Snapshot
from game.world.area import Area
from game.world.layout import Layout

Floats = NDArray[np.float64]
ShapeLook = Callable[[Shape], tuple[int, int]]

_PLATFORM_SIDE = by_kind(lambda kind: -1 if kind.track == Track.LOADING else 1)
_NAMED = by_kind(lambda kind: kind.setting == Setting.NAME)
_SILO, _NAME = (124, -252), (112, -20)
_PIPS = 154, 148 - 48 * np.arange(STATION_WAGONS)[:, None]
"""Places in a station's art are (across the track, along it), from its origin tile's middle."""
_SERVES_TRUNK = by_kind(lambda kind: bool(kind.arms))
_SILOS, _LARGE_NAME = (288, 496 - 160 * np.arange(STATION_WAGONS)[:, None]), (156, -64)
_IS_SIGNED = np.array([status in SIGNS for status in Journey])
_DOT_SHARE, _SIGN_SHARE = 1 / 70, 1 / 22
"""A mark takes this share of the picture's height, or of `_LEAST_HEIGHT` if that is more."""
_LEAST_HEIGHT = 720


def add_trains(
    nodes: DrawList,
    snapshot: Snapshot,
    sprites: TrainSprites,
    look: ShapeLook,
    detail: Detail,
    floor: int,
) -> None:
    if detail != Detail.FAR and len(snapshot.stations):
        _add_stock(nodes, snapshot, sprites, look)
    if detail != Detail.FAR and len(snapshot.cars):
        _add_cars(nodes, snapshot, sprites, look)
    if len(snapshot.trains):
        is_far = detail == Detail.FAR or sprite_opacity(nodes.projection.tile_size) < 0.7
        _add_marks(nodes, snapshot, sprites, is_far, floor)


def add_names(nodes: DrawList, layout: Layout, slots: Slots) -> None:
    """Add each station's name to its platform, level or upright."""
    rows = layout.rows[_NAMED[layout.rows["kind"]]]
    if not len(rows):
        return
    places = np.where(_SERVES_TRUNK[rows["kind"]][:, None], _LARGE_NAME, _NAME)
    xs, ys = _on_platform(rows, *places.T)
    for i in np.flatnonzero(_in_view(nodes, xs, ys, 2)).tolist():
        sprite = slots.sprite(Name(layout.settings[rows["setting"][i]]))
        if sprite != NO_SPRITE:
            upright = 1 - int(rows["rotation"][i]) % 2
            layer = Layer.WORDS.on(int(rows["floor"][i]))
            span = (TILES[1], TILES[0]) if upright else TILES
            nodes.add_centred(xs[i], ys[i], sprite + upright, layer, span)


def _add_cars(nodes: DrawList, snapshot: Snapshot, sprites: TrainSprites, look: ShapeLook) -> None:
    """Cars run under roofs and upper floors, as items do."""
    cars, area = snapshot.cars, snapshot.view.area
    xs, ys = cars["x"] + np.float64(area.left), cars["y"] + np.float64(area.top)
    layers = Layer.ITEMS.on(cars["floor"].astype(np.int64))
    headings = np.rint(cars["heading"] * (HEADINGS / math.tau)).astype(np.int64) % HEADINGS
    axes, is_tank = headings % (HEADINGS // 2), (cars["low"] == 0) & (cars["high"] != 0)
    bodies = np.where(cars["engine"], sprites.engines[headings], sprites.wagons[is_tank * 1, axes])
    is_laden = ~cars["engine"] & (cars["fill"] > 0)
    has_shapes = is_laden & (cars["low"] != 0)
    steps = np.ceil(cars["fill"] * LOADS).astype(np.int64).clip(1, LOADS) - 1
    paint = sprites.paint[np.where(is_laden & ~has_shapes, cars["high"], 0), steps, axes]
    loads = np.where(has_shapes, sprites.crates[steps, axes], paint)
    shapes = np.full(len(cars), NO_SPRITE)
    shapes[has_shapes] = _shape_sprites(cars[has_shapes], look)
    # Each car is whole before the next, since trains pass through each other.
    parts = np.stack([bodies, np.where(is_laden, loads, NO_SPRITE), shapes], -1)
    car, part = np.nonzero((parts != NO_SPRITE) & (nodes.layers["keep"][layers] != 0)[:, None])
    nodes.add_centred(xs[car], ys[car], parts[car, part], layers[car])


def _add_stock(nodes: DrawList, snapshot: Snapshot, sprites: TrainSprites, look: ShapeLook) -> None:
    """A station shows the shape that it has most of, and a pip for each wagonful."""
    stations, area = snapshot.stations[snapshot.stations["fill"] > 0], snapshot.view.area
    if (is_large := _SERVES_TRUNK[stations["kind"]]).any():
        _add_silos(nodes, stations[is_large], area, sprites, look)
        stations = stations[~is_large]
    layers = Layer.PARTS.on(stations["floor"].astype(np.int64))
    xs, ys = _on_platform(stations, *_SILO)
    nodes.add_centred(xs + area.left, ys + area.top, _shape_sprites(stations, look), layers)
    xs, ys = _on_platform(stations, *_PIPS)
    lit = np.nonzero(np.arange(STATION_WAGONS)[:, None] < stations["fill"] * STATION_WAGONS)
    nodes.add_centred(xs[lit] + area.left, ys[lit] + area.top, sprites.pip, layers[lit[1]])


def _add_silos(
    nodes: DrawList, stations: Records, area: Area, sprites: TrainSprites, look: ShapeLook
) -> None:
    """A station for trunks has a row of silos, which fill in turn with what it has most of."""
    is_dry = stations["low"] != 0
    loads = sprites.pools[np.where(is_dry, 0, stations["high"])]
    loads[is_dry] = _shape_sprites(stations[is_dry], look)
    xs, ys = _on_platform(stations, *_SILOS)
    lit = np.nonzero(np.arange(STATION_WAGONS)[:, None] < stations["fill"] * STATION_WAGONS)
    nodes.add_centred(xs[lit] + area.left, ys[lit] + area.top, loads[lit[1]], Layer.PARTS)


def _add_marks(
    nodes: DrawList, snapshot: Snapshot, sprites: TrainSprites, is_far: bool, floor: int
) -> None:
    """A train in trouble has a sign, and so has its depot. From afar the others are dots."""
    trains, floors = snapshot.trains, snapshot.view.floors
    is_shown = (trains["floor"] >= floors.start) & (trains["floor"] < floors.stop)
    is_signed = _IS_SIGNED[trains["status"]]

    def add(rows: Records, xs: Floats, ys: Floats, share: float, raised: float) -> None:
        wanted = max(nodes.projection.height, _LEAST_HEIGHT) * share / nodes.projection.tile_size
        size = int(np.abs(MARK_TILES - wanted).argmin())
        tiles = int(MARK_TILES[size])
        seen = _in_view(nodes, xs, ys, tiles + 1)
        marks, layer = sprites.marks[rows["status"][seen], size], Layer.SIGNS.on(floor)
        nodes.add_centred(xs[seen], ys[seen] - raised * tiles, marks, layer, tiles)

    if is_far:
        dots = trains[is_shown & ~is_signed]
        add(dots, dots["x"], dots["y"], _DOT_SHARE, 0)
    if len(signed := trains[is_shown & is_signed]):
        add(signed, signed["depot_x"] + 0.5, signed["depot_y"] + 0.5, _SIGN_SHARE, 0.65)
        apart = np.hypot(signed["x"] - signed["depot_x"], signed["y"] - signed["depot_y"])
        away = signed[apart > 2]
        add(away, away["x"], away["y"], _SIGN_SHARE, 0.65)


def _shape_sprites(loads: Records, look: ShapeLook) -> Ints:
    shapes = zip(loads["low"].tolist(), loads["high"].tolist(), strict=True)
    return np.array([look(shape)[0] for shape in shapes], np.int64)


def _on_platform(stations: Records, off: ArrayLike, along: ArrayLike) -> tuple[Floats, Floats]:
    cos, sin = np.array(STEPS)[stations["rotation"]].T
    x, y = _PLATFORM_SIDE[stations["kind"]] * np.asarray(off) / UNITS, np.asarray(along) / UNITS
    return stations["x"] + 0.5 + cos * x - sin * y, stations["y"] + 0.5 + sin * x + cos * y


def _in_view(nodes: DrawList, xs: Floats, ys: Floats, margin: int) -> NDArray[np.bool_]:
    left, top, right, bottom = nodes.projection.area().grown(margin)
    return (xs >= left) & (xs < right) & (ys >= top) & (ys < bottom)
