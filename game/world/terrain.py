"""The endless ground: where shapes and paint can be mined.

Terrain is an integer function of the seed and a tile's place, so nothing is stored. Saves hold
only the seed, which means that any change here moves the fields from under players' extractors.

The map is cut into square plots, laid like bricks with each row shifted at random. A plot holds at
most one field, wholly inside it, so a tile needs to know about no other plot. The home plot around
the vortex has a short list of fields instead, which gives every seed what the first hours need.
"""

import hashlib

import numpy as np
from numpy.typing import ArrayLike

from game.kernels import Ints, Records, inner, kernel
from game.shapes.codes import FORMS, parse_shape
from game.shapes.colours import parse_colour
from game.shapes.value import SHAPE_FIELDS, uniform, union
from game.world.area import Area

NO_PAINT = -1
FIELD = np.dtype([*SHAPE_FIELDS, ("paint", np.int32)])
"""What a tile yields: a shape or `NOTHING`, and a colour's number or `NO_PAINT`. Never both."""

Patch = tuple[int, int, int, int]
"""Where a field lies: its centre, the radius that holds it, and the bits that draw its outline."""
Yield = tuple[int, int, int]
"""The columns of `FIELD`."""

_HOME = 64
"""The home plot is the tiles from `-_HOME` to `_HOME - 1`."""
_NEAR = 512
"""The distance at which plots, and so fields, become larger."""
_NEAR_PLOT, _FAR_PLOT = 61, 127
"""Primes, so that no step of a far view keeps landing on the empty edges of plots."""
_RICHER_FROM = (128, 320, 768, 2048)
"""The distances at which mixed, coloured, two-layer and three-layer shapes begin."""
_RING = ((46, 11), (20, 43), (-21, 42), (-46, 10), (-37, -30), (0, -47), (37, -29))
_PATTERNS = (0b0011, 0b0110, 0b0101, 0b0001, 0b1100, 0b1001, 0b1010, 0b0100)
"""The quadrants in which a mixed layer has its second part."""


class Terrain:
    """Immutable, so any thread may use it."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        noise = hashlib.sha512((seed % 2**64).to_bytes(8, "little")).digest()
        self._key = int.from_bytes(noise[:7], "little")
        self._home = _home_fields(noise)

    def fields_at(self, xs: ArrayLike, ys: ArrayLike) -> Records:
        """The `FIELD` on each of these tiles."""
        x, y = np.broadcast_arrays(np.asarray(xs, np.int64), np.asarray(ys, np.int64))
        return self._rows(x.flatten(), y.flatten(), 1, 1).reshape(x.shape)

    def tiles(self, area: Area, step: int = 1) -> Records:
        """`FIELD` records by row and column: the top left tile of each `step` × `step` block."""
        ys = np.arange(area.top, area.bottom, step, dtype=np.int64)
        columns = len(range(area.left, area.right, step))
        return self._rows(np.full_like(ys, area.left), ys, step, columns)

    def _rows(self, xs: Ints, ys: Ints, step: int, columns: int) -> Records:
        fields = np.empty((len(ys), columns), FIELD)
        _sample(self._key, self._home, xs, ys, int(step), fields)
        return fields


def _home_fields(noise: bytes) -> Ints:
    """Rows of a `Patch` and a `Yield`: two fields on the opening screen, and a ring of seven."""
    rolls = iter(hashlib.shake_256(noise).digest(128))

    def within(spread: int) -> int:
        return next(rolls) % (2 * spread + 1) - spread

    shapes = [(*parse_shape(f"{form}u" * 4), NO_PAINT) for form in FORMS]
    paints = [(0, 0, parse_colour(letter)) for letter in "rgb"]
    east, south = (next(rolls) % 2 * 2 - 1 for _ in "xy")
    places = [(side * 18, within(4), 9) for side in (east, -east)]
    places += [(east * x + within(3), south * y + within(3), 12 + within(1)) for x, y in _RING]
    yields = shapes[:2] + sorted(shapes + paints, key=lambda _: next(rolls))
    outlines = [int.from_bytes(bytes(next(rolls) for _ in range(7)), "little") for _ in places]
    rows = zip(places, outlines, yields, strict=True)
    return np.array([(*place, outline, *gives) for place, outline, gives in rows], np.int64)


@kernel
def _sample(key: int, home: Ints, xs: Ints, ys: Ints, step: int, fields: Records) -> None:
    """Fill `fields[row, :]` with the tiles that run east from `xs[row], ys[row]`."""
    for row in range(len(ys)):
        y = ys[row]
        patch, plot_size, plot_end = (0, 0, 0, 0), 0, 0
        for column in range(fields.shape[1]):
            x = xs[row] + column * step
            gives, distance = (0, 0, NO_PAINT), _distance(x, y)
            if distance < _HOME:
                for i in range(len(home)):
                    if _covers((home[i, 0], home[i, 1], home[i, 2], home[i, 3]), x, y):
                        gives = (home[i, 4], home[i, 5], home[i, 6])
            else:
                size = _NEAR_PLOT if distance < _NEAR else _FAR_PLOT
                if x >= plot_end or size != plot_size:
                    (patch, plot_end), plot_size = _plot(key, size, x, y), size
                if _covers(patch, x, y):
                    gives = _yield(patch)
            field = fields[row, column]
            field.low, field.high, field.paint = gives


@inner
def _plot(key: int, size: int, x: int, y: int) -> tuple[Patch, int]:
    """The field of the plot that holds a tile, with radius 0 for none, and the plot's east end."""
    top = y - y % size
    row_bits = _scramble(key ^ top)
    left = x - (x + (row_bits & 0xFFFF)) % size
    bits = _scramble(row_bits ^ left)
    largest = min(19 + (_distance(left, top) >> 6), size * 5 >> 4)
    radius = largest * (256 + (bits >> 8 & 0xFF)) >> 9
    room = size - 2 * radius
    x = left + radius + (room * (bits >> 16 & 0xFF) >> 8)
    y = top + radius + (room * (bits >> 24 & 0xFF) >> 8)
    distance = _distance(x, y)
    on_a_border = min(abs(distance - _HOME), abs(distance - _NEAR)) <= radius
    if on_a_border or bits & 0xFF < 88:
        radius = 0
    return (x, y, radius, bits), left + size


@inner
def _covers(patch: Patch, x: int, y: int) -> bool:
    """Small enough to be inlined, so that most tiles cost no call."""
    centre_x, centre_y, radius, bits = patch
    dx, dy = x - centre_x, y - centre_y
    return dx * dx + dy * dy < radius * radius and _within_outline(dx, dy, radius, bits)


@inner
def _within_outline(dx: int, dy: int, radius: int, bits: int) -> bool:
    """A field is where five soft blobs add up to enough: one in the middle and four around it."""
    scale = 65536 // radius
    u, v = dx * scale >> 8, dy * scale >> 8  # the radius is now 256
    total = _blob(u, v, 190)
    bits = _scramble(bits)
    for _ in range(4):
        out, aside, size = 40 + (bits & 31) * 3, (bits >> 5 & 31) * 6 - 93, bits >> 10 & 31
        total += _blob(u - out, v - aside, 130 + size)
        u, v, bits = -v, u, bits >> 15
    return total > 110**4


@inner
def _blob(u: int, v: int, reach: int) -> int:
    depth = max(0, reach * reach - u * u - v * v)
    return depth * depth


@inner
def _yield(patch: Patch) -> Yield:
    """Each grade of shape that has begun is as likely as any other, so plain ones never run out."""
    distance = _distance(patch[0], patch[1])
    bits = _scramble(~patch[3])
    if bits & 3 == 0:
        return 0, 0, 1 << (3 * (bits >> 2 & 0xFFFF) >> 16)
    grades = 1
    for start in _RICHER_FROM:
        grades += distance >= start
    grade = grades * (bits >> 2 & 0xFF) >> 8
    shape, bits = (0, 0), bits >> 10
    for layer in range(max(1, grade - 1)):
        colours = 7 if grade >= 2 else 0
        first = 1 + (bits & colours) | (bits >> 3 & 3) << 4
        second = 1 + (bits >> 5 & colours) | (bits >> 8 & 3) << 4
        pattern = _PATTERNS[bits >> 10 & 7] if grade else 0
        shape = union(shape, uniform(first, (15 ^ pattern) << 4 * layer))
        shape = union(shape, uniform(second, pattern << 4 * layer))
        bits >>= 13
    return shape[0], shape[1], NO_PAINT


@inner
def _distance(x: int, y: int) -> int:
    """Tiles from the origin along the further axis, counted so that -1 and 0 are both 0."""
    return max(x, ~x, y, ~y)


@inner
def _scramble(number: int) -> int:
    """The SplitMix64 finaliser. It is unsigned so that overflow wraps on every platform."""
    bits = np.uint64(number) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ bits >> np.uint64(31))  # type: ignore[return-value]
