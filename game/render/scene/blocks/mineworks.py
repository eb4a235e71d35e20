"""What moves in drills and shafts. Each takes the colour of what it gives, while that flows."""

import math

import numpy as np

from game.catalog.kind import Behaviour
from game.catalog.tables import traits_of
from game.kernels import Ints, Record, Records, brief, inner, lowest_bit
from game.render.art.profiles import Profile
from game.render.art.seam_signs import GLOWS
from game.render.art.tints import tint
from game.render.pixels.vectors import ONE
from game.render.scene.blocks.heights import look_at
from game.render.scene.blocks.lines import PASSAGE_SHIFT
from game.render.scene.blocks.pen import Ink, Pen, box, faded, is_near, middle_of, ring, with_pen
from game.render.scene.draw_list import DrawList
from game.sim.snapshot import Passage

_KEEPS = np.array([tint(glow).keep for glow in GLOWS])
_SHOWN_FROM, _TEETH_FROM = 0.9, 3
"""These are pixels a tile."""
_CONES, _CONE_TEETH, _TEETH, _WAVES = 3, 6, 18, 3


def add_mineworks(
    nodes: DrawList, rows: Records, lines: Ints, heights: Records, travel: float
) -> None:
    """`lines` are those of the outlets."""
    if nodes.projection.tile_size >= _SHOWN_FROM:
        with_pen(nodes, lambda pen: _list(pen, rows, lines, heights, travel))


@brief
def _list(pen: Pen, rows: Records, lines: Ints, heights: Records, travel: float) -> None:
    for number in range(len(rows)):
        row, line = rows[number], lines[number]
        at, traits = middle_of(pen.projection, row), traits_of(row.kind)
        colours = line & (1 << PASSAGE_SHIFT) - 1
        works = colours != 0 and line >> PASSAGE_SHIFT == Passage.MOVING.value
        keep = _KEEPS[lowest_bit(colours)] if works else 0
        for level in range(traits.highest + 1 if is_near(pen.projection, at, 8) else 0):
            look = look_at(heights, float(row.floor + level))
            glow = faded(keep, look.opacity)
            if traits.behaviour == Behaviour.DRILL:
                _add_bit(pen, at, look, glow, travel * works, traits.is_wet + 0)
            else:
                _add_waves(pen, at, look, glow, travel if level else 1 - travel, 1.6)


@inner
def _add_bit(
    pen: Pen, at: tuple[int, int], look: Record, glow: int, travel: float, is_wet: int
) -> None:
    """A crown of teeth turns round three rolling cones, or round a welling pool of paint."""
    steel, turn = Ink(Profile.CUTTER.value, look.glow, look.keep, look.wash), 2 * math.pi
    has_teeth = pen.projection.zoom >= _TEETH_FROM * ONE
    pulse = int(120 + 40 * math.sin(2 * turn * travel))
    pool = Ink(Profile.MOTE.value, look.glow, faded(glow, pulse), 0)
    box(pen, at, (0.0, 0.0, 0.0, 0.0), 3.5, pool)
    for tooth in range(_TEETH if has_teeth else 0):
        angle = turn * (tooth - 2 * travel) / _TEETH
        x, y = 4.25 * math.cos(angle), 4.25 * math.sin(angle)
        box(pen, at, (x, y, x, y), 0.1, steel)
    if is_wet:
        _add_waves(pen, at, look, glow, travel, 0.0)
    for cone in range(0 if is_wet else _CONES):
        angle = turn * (cone + travel) / _CONES
        x, y = 2.0 * math.cos(angle), 2.0 * math.sin(angle)
        for tooth in range(_CONE_TEETH if has_teeth else 0):
            spin = turn * (tooth - 4 * travel) / _CONE_TEETH
            u, v = x + 1.2 * math.cos(spin), y + 1.2 * math.sin(spin)
            box(pen, at, (u, v, u, v), 0.08, steel)
        box(pen, at, (x, y, x, y), 0.85, steel)
    box(pen, at, (0.0, 0.0, 0.0, 0.0), 0.7 if is_wet else 0.2, steel)


@inner
def _add_waves(
    pen: Pen, at: tuple[int, int], look: Record, glow: int, travel: float, half: float
) -> None:
    """They widen as they come up towards the eye. `half` makes them square."""
    for wave in range(_WAVES):
        age = (wave + travel * 2 % 1) / _WAVES
        ink = Ink(Profile.ROUTE.value, look.glow, faded(glow, int(1000 * age * (1 - age))), 0)
        core = -half * age, -half * age, half * age, half * age
        ring(pen, at, core, 0.5 + (3.3 - half * 0.8) * age, ink)
