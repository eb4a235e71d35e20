"""The tiles of the presence map: lines and boxes a few pixels wide, and the colours that they take.

They are worked out for each size, so that a line is whole pixels wide. Just short of the next size
they turn into its tiles by steps, so that the map's light does not jump as the zoom moves.
"""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from game.catalog.kind import EAST, STEPS, WEST, Family
from game.kernels import Ints, brief
from game.render.art.files import COLOURS, FAMILY_COLOURS, GROUND, OUTLINE
from game.render.art.profiles import AMBER
from game.render.art.tints import WHITE, Colour, mixed
from game.shapes.colours import BLACK
from game.sim.snapshot import CELL_PHASES, NO_COLOUR, Figure, Motion

SMALLEST, LARGEST = 2, 10
BODY, CORE, PHASE = range(3)
"""A tile's pixel has a share out of 256 for each colour, and its lead on the cell's phase."""
FIGURES = Figure.MACHINE + len(Family)
LOADS = tuple(mixed(c, WHITE, 0.24 * (n == BLACK)) for n, c in enumerate(COLOURS))
RAILS: Colour = (236, 222, 190)

_BEDS = {Figure.BELT: (62, 73, 95), Figure.PIPE: (70, 62, 94), Figure.WIRE: (72, 108, 66)}
_JAM = mixed(AMBER, (120, 40, 20), 0.35)
_DIMMING = 0.5
_TURNS_FROM, _STEPS = 0.4, 4
"""Tiles begin to turn at this share of the way to the next size."""
_LEVEL = 1 << EAST | 1 << WEST
"""The ways of a straight line."""
_NARROW = 5
"""Below this size a line is little more than its core, which must then show a jam by itself."""

Floats = NDArray[np.floating]


def tile_size_for(width: float) -> tuple[int, int]:
    """The size of the tiles for cells so many pixels wide, and their steps towards the next."""
    size = min(max(int(width), SMALLEST), LARGEST)
    towards = min(max((width - size - _TURNS_FROM) / (1 - _TURNS_FROM), 0), 1)
    return size, round(_STEPS * towards) * (size < LARGEST)


@lru_cache(maxsize=8)
def tiles_between(size: int, steps: int) -> NDArray[np.int16]:
    """`tiles_at`, so many steps towards the next size. Their widest cells are just of that size."""
    if not steps:
        return tiles_at(size)
    own, larger = tiles_at(size), tiles_at(size + 1)
    # A line that would only move by a pixel stays as it is, since halfway it would be a blur.
    before, after = (each[:, _LEVEL, :-1, 0].sum(1) for each in (own, larger))
    turns = (before[:, CORE] != after[:, CORE]) | ((before[:, BODY] > 0) != (after[:, BODY] > 0))
    tiles, turns[Figure.MACHINE] = own.copy(), True
    for figure in np.flatnonzero(turns):
        _turn(larger[figure], steps, tiles[figure])
    return tiles


@brief
def _turn(larger: Ints, steps: int, tiles: Ints) -> None:
    for ways, y in np.ndindex(tiles.shape[:2]):
        line, new = tiles[ways, y], larger[ways, y]
        for x in range(len(line)):
            for ink in (BODY, CORE):
                line[x, ink] = (line[x, ink] * (_STEPS - steps) + new[x, ink] * steps) // _STEPS
            if 2 * steps > _STEPS:
                line[x, PHASE] = new[x, PHASE]


@cache
def tiles_at(size: int) -> NDArray[np.int16]:
    """[figure, ways, row, column, `BODY` and so on]. All machines have the first one's.

    A cell may be a pixel wider or higher than the size, and gets the last column or row twice.
    """
    belt, pipe = round(0.3 * size + 0.55), max(round(0.28 * size), 1)
    rail = max(round(0.55 * size), min(size, 2))
    tiles = np.zeros((Figure.MACHINE + 1, 256, size, size, 3), np.int16)
    tiles[Figure.BELT] = _lines(size, belt, max(0.68 * size, belt) if size > 3 else belt)
    tiles[Figure.PIPE] = _lines(size, pipe, pipe + 1.2 * (size > 3))
    tiles[Figure.WIRE] = _lines(size, 1, 1)
    tiles[Figure.RAIL] = _lines(size, rail - 2 * (rail > 2), rail)
    tiles[Figure.MACHINE, :16] = _boxes(size)
    return np.pad(tiles, [(0, 0), (0, 0), (0, 1), (0, 1), (0, 0)], "edge")


def inks_at(size: int) -> NDArray[np.int64]:
    """[whether it is dim, figure, motion, colour + 1, `BODY` or `CORE`], as 0xRR00GG00BB."""
    return _inks(size < _NARROW)


@cache
def _inks(is_narrow: bool) -> NDArray[np.int64]:
    shape = FIGURES, len(Motion), len(COLOURS) + 1
    pairs = [_colours(f, Motion(m), c + NO_COLOUR, is_narrow) for f, m, c in np.ndindex(shape)]
    bright = np.reshape(pairs, (*shape, 2, 3))
    both = np.rint([bright, bright + (GROUND - bright) * _DIMMING]).astype(np.int64)
    return np.asarray(both @ [1 << 32, 1 << 16, 1])


def _colours(figure: int, motion: Motion, colour: int, is_narrow: bool) -> tuple[Colour, Colour]:
    if figure == Figure.RAIL:
        return RAILS, RAILS if colour == NO_COLOUR else mixed(RAILS, OUTLINE, 0.9 - 0.4 * is_narrow)
    if figure >= Figure.MACHINE:
        body = FAMILY_COLOURS[figure - Figure.MACHINE]
        if motion == Motion.STUCK:
            return AMBER, AMBER if is_narrow else OUTLINE
        if colour == NO_COLOUR:
            return body, mixed(body, OUTLINE, 0.6 - 0.5 * is_narrow)
        return body, mixed(LOADS[colour], body, 0.3 * is_narrow)
    bed = _BEDS.get(Figure(figure), GROUND)
    if motion == Motion.STUCK:
        return _JAM, _JAM if is_narrow else mixed(LOADS[colour], OUTLINE, 0.6)
    if colour == NO_COLOUR:
        return bed, mixed(bed, OUTLINE, 0.2 * (not is_narrow))
    return bed, mixed(LOADS[colour], bed, 0.45 * (motion == Motion.IDLE))


def _lines(size: int, core: int, body: float) -> Floats:
    """A line has an arm to each of its sides. Two that meet at an angle make a bend."""
    middle = (size - core) // 2 + core / 2
    y, x = np.indices((size, size), np.float32) + 0.5 - middle
    along = np.array([x * dx + y * dy for dx, dy in STEPS])
    arms = np.hypot(np.minimum(along, 0), np.roll(along, 1, 0))
    has = (np.arange(16)[:, None] >> np.arange(4) & 1)[..., None, None] > 0
    reaches = np.where(has, arms - 1e-3 * along, size)
    distances, nearest = reaches.min(1), reaches.argmin(1)
    for side in range(4 * (size >= _NARROW)):
        u, v = middle - along[side], middle - along[(side + 1) % 4]
        bend = np.hypot(np.maximum(u, 0), np.maximum(v, 0)) - middle
        distances[0x33 << side >> 4 & 15] = np.abs(bend)
    ways = np.arange(256)
    sides = (ways | ways >> 4) & 15
    outwards = np.take_along_axis(along[None], nearest[:, None], 1)[:, 0]
    signs = 1 - 2 * (ways[:, None, None] >> nearest[sides] & 1)
    phases = outwards[sides] * signs * CELL_PHASES / size
    return _layers(_cover(distances, body)[sides], _cover(distances, core)[sides], phases)


def _boxes(size: int) -> Floats:
    """A machine is a rounded box with a pip, and leaves a gap to the next one."""
    gap = size > 2
    y, x = np.indices((size, size)) + 0.5 - (size - gap) / 2
    half, radius = (size - gap) / 2, size * 0.22 * (size > 3)
    east, south, west, north = (np.arange(16) >> np.arange(4)[:, None] & 1)[..., None, None] == 0
    dx, dy = np.maximum(x * east, -x * west), np.maximum(y * south, -y * north)
    beyond = np.hypot(*(np.maximum(d - half + radius, 0) for d in (dx, dy))) - radius
    pip = _cover(np.hypot(x, y), max(size * 0.42, 1.7))
    body = np.clip(0.5 - beyond, 0, 1) if radius else np.maximum(dx, dy) < half
    return _layers(body, np.minimum(pip, body), 0 * body)


def _cover(distances: Floats, width: float) -> Floats:
    return np.asarray(np.clip(width / 2 + 0.5 - distances, 0, 1))


def _layers(body: Floats, core: Floats, phases: Floats) -> Floats:
    shares = np.rint(256 * body) - np.rint(256 * core), np.rint(256 * core)
    return np.stack([*shares, np.rint(phases)], -1)
