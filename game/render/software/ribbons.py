"""Draws ribbons into bands. A row's colours are looked up by distance and cut into dabs, which the
next row uses again if it is alike, as those of most straights and boxes are."""

import math
from typing import NamedTuple

import numpy as np

from game.kernels import Ints, Record, Records, brief, inlined, inner
from game.render.art.pictures import Pixels
from game.render.art.profiles import STEPS_A_PIXEL, Profiles
from game.render.pixels.vectors import DAB, LANES, blend, look_across, prepare_dab, prepare_shade
from game.render.scene.draw_list import FINE, SHADOW

SCRATCH_ROWS = 3
"""A band has these after its own, for a row's dabs."""
_NARROW = 2 * LANES
_STEP = FINE // STEPS_A_PIXEL


class Bundle(NamedTuple):
    """The ribbons of one picture."""

    ribbons: Records
    layers: Records
    profiles: Profiles
    order: Ints
    """Each ribbon's number once for each band that it shows in, by band and then by layer."""
    starts: Ints
    """[band * layers + layer]"""


@brief
def sort_ribbons(bundle: Bundle, band_rows: int) -> bool:
    """Returns False if `order` is too short. `starts[-1]` is then the length that it needs."""
    starts, layers = bundle.starts, len(bundle.layers)
    starts[:] = 0
    for ribbon in bundle.ribbons:
        for band in range(ribbon.top // band_rows, (ribbon.bottom - 1) // band_rows + 1):
            starts[band * layers + ribbon.layer + 2] += 1
    for place in range(1, len(starts)):
        starts[place] += starts[place - 1]
    if starts[-1] > len(bundle.order):
        return False
    for number in range(len(bundle.ribbons)):
        ribbon = bundle.ribbons[number]
        for band in range(ribbon.top // band_rows, (ribbon.bottom - 1) // band_rows + 1):
            entry = band * layers + ribbon.layer + 1
            bundle.order[starts[entry]] = number
            starts[entry] += 1
    return True


@inner
def draw_ribbons(bundle: Bundle, entry: int, top: int, rows: int, pitch: int, band: Pixels) -> None:
    """Draw those of one band and layer. The band's last rows are the scratch."""
    scratch, profiles = len(band) - SCRATCH_ROWS * pitch, bundle.profiles
    for place in range(bundle.starts[entry], bundle.starts[entry + 1]):
        ribbon = bundle.ribbons[np.uint64(bundle.order[np.uint64(place)])]
        first = profiles.starts[ribbon.profile]
        colours = profiles.colours[
            np.uint64(first) : np.uint64(profiles.starts[ribbon.profile + 1])
        ]
        style, origin = bundle.layers[ribbon.layer], LANES - top * pitch
        ys = range(max(ribbon.top, top), min(ribbon.bottom, top + rows))
        is_cut = ribbon.cuts[0, 0] != 0 or ribbon.cuts[1, 0] != 0
        if ribbon.right - ribbon.left <= _NARROW and not is_cut and style.level != SHADOW:
            _draw_narrow(ribbon, colours, style, ys, band, origin, pitch, scratch)
            continue
        known, left, count, dab_step = -1, 0, 0, 0
        for y in ys:
            middle = y * FINE + FINE // 2
            dy = max(ribbon.y0 - middle, middle - ribbon.y1, 0)
            if dy != known or is_cut:
                left, right = _span(ribbon, middle, dy, len(colours) * _STEP)
                known, count = dy, max(right - left, 0)
                is_even = ribbon.x0 <= left * FINE and right * FINE <= ribbon.x1
                looked = min(count, LANES + count % LANES) if is_even else count
                _cut(ribbon, colours, left, dy, looked, style.level, band, scratch)
                dab_step = 0 if looked < count else DAB
            at, dab, reach = origin + y * pitch + left, scratch + LANES, style.reach
            for _ in range(count // LANES):
                blend(band, at, band, dab, reach)
                at, dab = at + LANES, dab + dab_step
            if count % LANES:
                blend(band, at, band, dab + DAB - dab_step, reach)


@inlined
def _draw_narrow(
    ribbon: Record,
    colours: Pixels,
    style: Record,
    ys: range,
    band: Pixels,
    origin: int,
    pitch: int,
    at: int,
) -> None:
    """From afar most ribbons are a few pixels wide. They are drawn whole, a column of dabs at a
    time, which is less work than finding what shows of each row."""
    y0, y1, radius, is_hollow = ribbon.y0, ribbon.y1, ribbon.radius, ribbon.is_hollow
    keep, wash, level, reach = ribbon.keep, ribbon.wash, style.level, style.reach
    last, dab, left = len(colours) - 1, at + LANES, ribbon.left + 0
    while left < ribbon.right:
        middle, count, known = left * FINE + FINE // 2, ribbon.right - left, -1
        x0, x1 = ribbon.x0 - middle, ribbon.x1 - middle
        for y in ys:
            dy = max(y0 - y * FINE - FINE // 2, y * FINE + FINE // 2 - y1, 0)
            if dy != known:
                known = dy
                look_across(
                    band, at, count, colours, last, 0, FINE, x0, x1, dy, radius, is_hollow, _STEP
                )
                prepare_dab(band, dab, band, at, 0, keep, wash, level)
            blend(band, origin + y * pitch + left, band, dab, reach)
        left += LANES


@inlined
def _span(ribbon: Record, y: int, dy: int, reach: int) -> tuple[int, int]:
    """The pixels of a row that may show."""
    outer, hole = ribbon.radius + reach, (ribbon.radius - reach) * ribbon.is_hollow
    if dy >= outer:
        return 0, 0
    half = int(math.sqrt(outer * outer - dy * dy))
    left = max(ribbon.left, (ribbon.x0 - half) // FINE)
    right = min(ribbon.right, (ribbon.x1 + half) // FINE + 1)
    if dy < hole:
        half = int(math.sqrt(hole * hole - dy * dy))
        begins, ends = (ribbon.x0 - half) // FINE + 1, (ribbon.x1 + half) // FINE
        if left >= begins:
            left = max(left, ends)
        elif right <= ends:
            right = min(right, begins)
    for cut in range(2):
        a = ribbon.cuts[cut, 0]
        if a:
            needed = ribbon.cuts[cut, 2] - ribbon.cuts[cut, 1] * y - a * (FINE // 2)
            if a > 0:
                left = max(left, -(-needed // (a * FINE)))
            else:
                right = min(right, -needed // (-a * FINE) + 1)
    return left, right


@inlined
def _cut(
    ribbon: Record,
    colours: Pixels,
    left: int,
    dy: int,
    count: int,
    level: int,
    band: Pixels,
    at: int,
) -> None:
    """Cut a row's pixels into dabs, which follow the `LANES` words at `at`."""
    origin, keep, wash, dab = left * FINE + FINE // 2, ribbon.keep, ribbon.wash, at + LANES
    x0, x1, last = ribbon.x0 - origin, ribbon.x1 - origin, len(colours) - 1
    radius, is_hollow = ribbon.radius, ribbon.is_hollow
    for done in range(0, count, LANES):
        rest, x = count - done, done * FINE
        look_across(band, at, rest, colours, last, x, FINE, x0, x1, dy, radius, is_hollow, _STEP)
        if level == SHADOW:
            prepare_shade(band, dab, band, at, 0, keep)
        else:
            prepare_dab(band, dab, band, at, 0, keep, wash, level)
        dab += DAB
