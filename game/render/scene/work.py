"""Turns the work of open machines into nodes of a draw list.

Each operation is acted out with poses of the shapes that go in and come out. It begins with just
the former, as a belt would show them, and ends with just the latter, where the outlets take them.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from game.catalog.kind import EAST, STEPS, WEST
from game.catalog.tables import linked_connectors, linked_extents, traits_of
from game.kernels import Ints, Record, Records, brief, inlined, inner
from game.render.art.poses import BEYOND, WHOLE, WITHIN, Pool, Pose, posed
from game.render.art.shape_art import RADII
from game.render.art.sprites import FRAMES, NO_SPRITE, PARTS_UNDER
from game.render.pixels.vectors import ONE
from game.render.scene.buildings import shown_floor, shows
from game.render.scene.draw_list import MOVING_STRIDE, DrawList, Layer
from game.render.scene.items import layer_of_items, looks_of
from game.render.view.projection import Projection, pixel_of
from game.shapes.gravity import layers_of
from game.shapes.operations import Operation
from game.shapes.value import SHAPE, Shape
from game.sim.query.gather_work import held_by
from game.sim.snapshot import HELD, LEAVING, MADE, TAKEN
from game.world.area import Area

Point = tuple[float, float]
"""In tiles, from the top left corner of the view's area."""

_MOST_NODES = 10
_UNDER, _OVER = int(Layer.LOW_PARTS), int(Layer.PARTS)
_STEPS = np.array(STEPS, np.float64)
_SHRINKING = np.array([*RADII, RADII[-1] / 2]) / RADII[0]
"""[layer]: how large a part is there. One that lands beyond the last is lost."""
_PARTED = 0.075
"""How far each half moves from a cut, in tiles."""
_HOVER = 0.2
"""How far up the screen a stacker holds the top shape."""
_SWEEP = 0.25
"""No part of a shape is further from its centre, along an axis."""


class _Stage(NamedTuple):
    """What every machine of a picture is drawn with."""

    pool: Pool
    numbers: Ints
    """[machine * HELD + shape]: its row of `looks`."""
    looks: Ints
    layers: Records
    nodes: Records
    listed: Ints
    """[0]: how many of the nodes are filled."""
    left: float
    top: float
    size: float
    player_floor: int


class _Act(NamedTuple):
    """One machine's part in it."""

    first: int
    """Where its shapes begin in `numbers`."""
    floor: int
    progress: float
    at: Point
    other_at: Point
    """Where the shapes from its two inlets are."""
    to: Point
    other_to: Point
    """Where its two results must be when it fires."""


def add_work(
    nodes: DrawList,
    work: Records,
    area: Area,
    look: Callable[[Shape], tuple[int, int]],
    parts: Ints,
    pool: Pool,
    floor: int,
) -> None:
    """`look` is as for items. A shape that has a sprite for each height can also be posed."""
    shapes = np.empty(len(work) * HELD, SHAPE)
    shapes["low"], shapes["high"] = work["low"].ravel(), work["high"].ravel()
    numbers, looks = looks_of(shapes, lambda shape: look(shape) if shape[0] else (NO_SPRITE, 0))
    pool.make_room()
    projection, count = nodes.projection, np.zeros(1, np.int64)
    size = projection.tile_size
    # These round as items do, so that a shape does not move when a machine takes it over.
    left = (area.left * projection.zoom + projection.x) / ONE - math.ceil(size) / 2 + 0.25
    top = (area.top * projection.zoom + projection.y) / ONE - math.ceil(size) / 2 + 0.25
    room = nodes.room(_MOST_NODES * len(work))
    stage = _Stage(pool, numbers, looks, nodes.layers, room, count, left, top, size, floor)
    _list(stage, work, parts, PARTS_UNDER, area, projection)
    nodes.count += int(count[0])


@brief
def _list(
    stage: _Stage,
    work: Records,
    parts: Ints,
    under: Ints,
    area: Area,
    projection: Projection,
) -> None:
    for i in range(len(work)):
        seen = work[i]
        x, y, traits = area.left + seen.x, area.top + seen.y, traits_of(seen.kind)
        if not shows(projection, x, y, seen.kind, seen.rotation):
            continue
        floor = shown_floor(seen, stage.player_floor)
        extent, node = linked_extents()[seen.kind, seen.rotation], stage.nodes[stage.listed[0]]
        node.x, node.y = pixel_of(projection, x + extent[0], y + extent[1])
        node.sprite = parts[seen.kind, seen.rotation] + int(seen.phase * FRAMES + 0.5) % FRAMES
        node.layer = (_UNDER if under[seen.kind] else _OVER) + floor * MOVING_STRIDE
        stage.listed[0] += 1
        last = traits.inlets - 1
        act = _Act(
            i * HELD,
            floor,
            np.float64(seen.progress),
            _point(seen, 0, 1.0 - seen.come[0]),
            _point(seen, last, 1.0 - seen.come[last]),
            _point(seen, traits.inlets, 0.0),
            _point(seen, traits.ports - 1, 0.0),
        )
        if floor != seen.floor:
            # A tall machine is brighter than the floor of its outlet, so a result dims as it goes.
            at = _point(seen, traits.inlets, np.float64(seen.gone))
            _put(stage, act, LEAVING, at, _faded(1 - _eased(seen.gone, 0.3, 1.0)))
        if act.progress >= 1:
            _put_results(stage, act, act.to, act.other_to, 1.0)
        elif act.progress > 0:
            _perform(stage, act, seen)
        else:
            _receive(stage, act, seen)


@inner
def _receive(stage: _Stage, act: _Act, seen: Record) -> None:
    """A shape that comes from another floor takes on the machine's brightness on its way in."""
    traits = traits_of(seen.kind)
    for inlet in range(traits.inlets):
        at, come = act.other_at if inlet else act.at, seen.come[inlet]
        if inlet and traits.operation == Operation.STACK:
            at = at[0], at[1] - _HOVER * _eased(come, 0.0, 1.0)
        floor = seen.floor + linked_connectors()[traits.first_port + inlet, seen.rotation].z
        bright = 1.0 if floor == act.floor else _eased(come, 0.0, 0.6)
        if bright < 1:
            there = _Act(act.first, floor, 0.0, at, at, at, at)
            _put(stage, there, TAKEN + inlet, at, _faded(1.0))
        _put(stage, act, TAKEN + inlet, at, _faded(bright))


@inner
def _perform(stage: _Stage, act: _Act, seen: Record) -> None:
    traits = traits_of(seen.kind)
    operation = traits.operation
    if operation == Operation.ROTATE_CW:
        _rotate(stage, act, 0.25)
    elif operation == Operation.ROTATE_CCW:
        _rotate(stage, act, -0.25)
    elif operation == Operation.ROTATE_180:
        _rotate(stage, act, 0.5)
    elif operation == Operation.CUT:
        _cut(stage, act)
    elif operation == Operation.HALF_DESTROY:
        _destroy_half(stage, act)
    elif operation == Operation.SWAP:
        _swap(stage, act)
    elif operation == Operation.STACK:
        _stack(stage, act, seen)
    elif operation == Operation.PIN_PUSH:
        _push_pins(stage, act)
    elif operation == Operation.PAINT:
        tank = linked_connectors()[traits.first_flange, seen.rotation]
        _paint(stage, act, 1 - tank.x if tank.x else 2 - tank.y)
    else:
        _crystallise(stage, act)


@inner
def _rotate(stage: _Stage, act: _Act, turns: float) -> None:
    _put(
        stage,
        act,
        TAKEN,
        act.at,
        Pose(turns * _eased(act.progress, 0.0, 1.0), 1.0, 1.0, WHOLE, 0.0),
    )


@inner
def _cut(stage: _Stage, act: _Act) -> None:
    apart = _PARTED * (_eased(act.progress, 0.05, 0.3) - _eased(act.progress, 0.55, 0.85))
    way = _eased(act.progress, 0.3, 0.95)
    west, east = _between(act.at, act.to, way, -apart), _between(act.at, act.other_to, way, apart)
    _put_results(stage, act, west, east, _eased(act.progress, 0.6, 0.8))
    fading = 1 - _eased(act.progress, 0.8, 1.0)
    _put(stage, act, TAKEN, east, _half(EAST, fading))
    _put(stage, act, TAKEN, west, _half(WEST, fading))


@inner
def _destroy_half(stage: _Stage, act: _Act) -> None:
    apart, lost = _eased(act.progress, 0.05, 0.35), _eased(act.progress, 0.3, 0.95)
    east = act.at[0] + _PARTED * (apart - _eased(act.progress, 0.6, 0.95)), act.at[1]
    _put(stage, act, MADE, east, _faded(_eased(act.progress, 0.6, 0.8)))
    _put(stage, act, TAKEN, east, _half(EAST, 1 - _eased(act.progress, 0.8, 1.0)))
    west = act.at[0] - _PARTED * (apart + 1.5 * lost), act.at[1]
    _put(stage, act, TAKEN, west, Pose(0.0, 1 - 0.8 * lost, 1 - lost**3, WEST, 0.0))


@inner
def _swap(stage: _Stage, act: _Act) -> None:
    apart = _PARTED * (_eased(act.progress, 0.0, 0.2) - _eased(act.progress, 0.7, 0.88))
    way, fading = _eased(act.progress, 0.12, 0.82), 1 - _eased(act.progress, 0.93, 1.0)
    _put_results(stage, act, act.at, act.other_at, _eased(act.progress, 0.86, 0.93))
    _put(stage, act, TAKEN, (act.at[0] + apart, act.at[1]), _half(EAST, fading))
    _put(stage, act, TAKEN + 1, (act.other_at[0] + apart, act.other_at[1]), _half(EAST, fading))
    for inlet in range(2):
        start, end = (act.other_at, act.at) if inlet else (act.at, act.other_at)
        x, y = _between(start, end, way, -apart)
        # Each keeps to its right, so that the two pass each other.
        aside = 0.6 * way * (1 - way)
        at = x - aside * (end[1] - start[1]), y + aside * (end[0] - start[0])
        _put(stage, act, TAKEN + inlet, at, _half(WEST, fading))


@inner
def _stack(stage: _Stage, act: _Act, seen: Record) -> None:
    """The top shape shrinks as it falls, to the size that its lowest layer has in the result."""
    lifted, fallen = _eased(act.progress, 0.0, 0.3), _ramp(act.progress, 0.3, 0.75) ** 2
    layer = _height(seen, MADE) - _height(seen, TAKEN + 1)
    if _height(seen, MADE) == len(RADII):
        layer = max(layer, _height(seen, TAKEN))
    scale = (1 + 0.15 * lifted) * (1 - fallen) + _SHRINKING[max(layer, 0)] * fallen
    hover = _HOVER * _eased(seen.come[1], 0.0, 1.0) * (1 + 0.3 * lifted) * (1 - fallen)
    landed = _eased(act.progress, 0.75, 0.88)
    fading = 1 - _eased(act.progress, 0.88, 1.0)
    _put(stage, act, TAKEN, act.at, _faded(fading))
    top = act.other_at[0], act.other_at[1] - hover
    _put(stage, act, TAKEN + 1, top, Pose(0.0, scale, fading, WHOLE, 0.0))
    _put(stage, act, MADE, act.at, _faded(landed))


@inner
def _push_pins(stage: _Stage, act: _Act) -> None:
    """The shape is lifted, and settles on the pins that come out under it."""
    lifted, settled = _eased(act.progress, 0.0, 0.35), _eased(act.progress, 0.45, 0.85)
    height = 0.1 * (lifted - settled)
    grown = Pose(0.0, 0.7 + 0.3 * _eased(act.progress, 0.25, 0.6), 1.0, WHOLE, 0.0)
    if act.progress > 0.25:
        _put(stage, act, MADE, act.at, grown)
    scale = (1 + 0.12 * lifted) * (1 - settled) + _SHRINKING[1] * settled
    pose = Pose(0.0, scale, 1 - _eased(act.progress, 0.85, 1.0), WHOLE, 0.0)
    _put(stage, act, TAKEN, (act.at[0], act.at[1] - height), pose)


@inner
def _paint(stage: _Stage, act: _Act, side: int) -> None:
    """The colour follows the roller, which sets out from the tank's side."""
    edge = _SWEEP * (1 - 2 * _ramp(act.progress, 0.1, 0.9))
    _put(stage, act, TAKEN, act.at, Pose(0.0, 1.0, 1.0, side ^ 2, -edge))
    _put(stage, act, MADE, act.at, Pose(0.0, 1.0, 1.0, side, edge))


@inner
def _crystallise(stage: _Stage, act: _Act) -> None:
    radius = 1.3 * _SWEEP * act.progress
    _put(stage, act, TAKEN, act.at, Pose(0.0, 1.0, 1.0, BEYOND, radius - 0.02))
    _put(stage, act, MADE, act.at, Pose(0.0, 1.0, 1.0, WITHIN, radius))


@inner
def _put_results(stage: _Stage, act: _Act, at: Point, other_at: Point, opacity: float) -> None:
    _put(stage, act, MADE, at, _faded(opacity))
    _put(stage, act, MADE + 1, other_at, _faded(opacity))


@inner
def _put(stage: _Stage, act: _Act, which: int, at: Point, pose: Pose) -> None:
    look, layer = stage.numbers[act.first + which], layer_of_items(act.floor, stage.player_floor)
    sprite = stage.looks[look, 0] + 0
    if stage.looks[look, 1]:
        sprite = posed(stage.pool, sprite, pose)
    elif pose.opacity < 0.5:
        return
    if sprite != NO_SPRITE and stage.layers[layer].keep:
        node = stage.nodes[stage.listed[0]]
        node.x = math.floor(stage.left + at[0] * stage.size)
        node.y = math.floor(stage.top + at[1] * stage.size)
        node.sprite, node.layer = sprite, layer
        stage.listed[0] += 1


@inlined
def _point(seen: Record, port: int, out: float) -> Point:
    """A share of the way from the centre of a connector's tile to the connector."""
    at = linked_connectors()[traits_of(seen.kind).first_port + port, seen.rotation]
    x, y = seen.x + at.x + 0.5, seen.y + at.y + 0.5
    return x + _STEPS[at.side, 0] * out / 2, y + _STEPS[at.side, 1] * out / 2


@inlined
def _height(seen: Record, which: int) -> int:
    cells = layers_of(held_by(seen, which))
    return int((cells & 1) + (cells >> 4 & 1) + (cells >> 8 & 1) + (cells >> 12 & 1))


@inlined
def _between(start: Point, end: Point, share: float, east: float) -> Point:
    return start[0] + (end[0] - start[0]) * share + east, start[1] + (end[1] - start[1]) * share


@inlined
def _faded(opacity: float) -> Pose:
    return Pose(0.0, 1.0, opacity, WHOLE, 0.0)


@inlined
def _half(side: int, opacity: float) -> Pose:
    return Pose(0.0, 1.0, opacity, side, 0.0)


@inlined
def _ramp(progress: float, start: float, end: float) -> float:
    return min(max((np.float64(progress) - start) / (end - start), 0.0), 1.0)


@inlined
def _eased(progress: float, start: float, end: float) -> float:
    share = _ramp(progress, start, end)
    return share * share * (3 - 2 * share)
