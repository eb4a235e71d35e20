"""What moves on trunks up close: shapes, packets of paint, and the swirl in an intake."""

import math
from collections.abc import Callable

from game.kernels import Ints, Records, brief
from game.render.art.profiles import GLOW, LANE_PLACES, Profile
from game.render.art.slots import HEIGHTS
from game.render.art.tints import tint
from game.render.art.trunk_sprites import HEADINGS
from game.render.pixels.vectors import ONE
from game.render.scene.blocks.courses import course_of, has_hub, heading_on, height_on, spot_on
from game.render.scene.blocks.heights import look_at
from game.render.scene.blocks.pen import Ink, Pen, box, faded, is_near, middle_of, put, with_pen
from game.render.scene.draw_list import DrawList
from game.render.scene.items import looks_of
from game.shapes.value import Shape

_HIDDEN = 0.27
"""Cargo this near to the middle of its course is wholly under a hub."""
_GLOWING = tint(GLOW).keep
_SPIRALS, _MOTES, _TRAIL = 5, 12, 7
_SWIRL_FROM = 0.9
"""Pixels a tile."""


def add_cargo(
    nodes: DrawList,
    rows: Records,
    carried: Records,
    heights: Records,
    look: Callable[[Shape], tuple[int, int]],
    packets: Ints,
) -> None:
    numbers, looks = looks_of(carried, lambda load: look(load) if load[0] else (0, 0))
    # Shapes are as large as at the top of a throw, since lanes lie further apart than they need.
    sprites = looks[:, 0] + looks[:, 1] * (HEIGHTS - 1)
    with_pen(nodes, lambda pen: _list(pen, rows, carried, numbers, sprites, packets, heights))


def add_swirls(nodes: DrawList, intakes: Records, heights: Records, travel: float) -> None:
    if nodes.projection.tile_size >= _SWIRL_FROM:
        with_pen(nodes, lambda pen: _list_swirls(pen, intakes, heights, travel))


@brief
def _list(
    pen: Pen,
    rows: Records,
    carried: Records,
    numbers: Ints,
    sprites: Ints,
    packets: Ints,
    heights: Records,
) -> None:
    index = 0
    while index < len(carried):
        piece, arm = carried[index].piece, carried[index].arm
        (course, begins), at = course_of(rows[piece], arm), middle_of(pen.projection, rows[piece])
        hidden = _HIDDEN if has_hub(rows[piece]) else 0.0
        while index < len(carried) and carried[index].piece == piece and carried[index].arm == arm:
            held = carried[index]
            place, sprite = begins + held.along / 2, sprites[numbers[index]]
            if not held.low:
                sprite = packets[held.high, heading_on(course, place, 2 * HEADINGS) % HEADINGS]
            if abs(place - 0.5) >= hidden:
                x, y, _, _ = spot_on(course, place, LANE_PLACES[held.lane])
                put(pen, at, (x, y), sprite, 1, look_at(heights, height_on(course, place)).cargo)
            index += 1


@brief
def _list_swirls(pen: Pen, intakes: Records, heights: Records, travel: float) -> None:
    """Motes spiral into the well, and a trail of them leaves towards the vortex."""
    for intake in intakes:
        at, look = middle_of(pen.projection, intake), look_at(heights, float(intake.floor))
        if not is_near(pen.projection, at, 20):
            continue
        motes = _MOTES if pen.projection.zoom > 3 * ONE else _MOTES // 3
        for index in range(_SPIRALS * motes):
            age = (index // _SPIRALS + travel * 4 % 1) / motes
            angle = 2 * math.pi * ((index % _SPIRALS + travel) / _SPIRALS + 0.5 * age * (1 + age))
            x, y = 5.3 * (1 - age) * math.cos(angle), 5.3 * (1 - age) * math.sin(angle)
            keep = faded(_GLOWING, int(look.opacity * min(0.15 + age, 6 * age, 0.9)))
            box(
                pen,
                at,
                (x, y, x, y),
                0.32 * (1 - 0.7 * age),
                Ink(Profile.MOTE.value, look.glow, keep, 0),
            )
        away = max(math.hypot(float(intake.x), float(intake.y)), 1.0)
        for index in range(_TRAIL):
            age = (index + travel * 4 % 1) / _TRAIL
            x, y = -intake.x / away * (8 + 10 * age), -intake.y / away * (8 + 10 * age)
            keep = faded(_GLOWING, int(look.opacity * min(6 * age, 1 - age)))
            box(
                pen,
                at,
                (x, y, x, y),
                0.36 * (1 - 0.6 * age),
                Ink(Profile.MOTE.value, look.glow, keep, 0),
            )
