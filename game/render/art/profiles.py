"""Profiles: the colours across a ribbon, from its middle outwards.

A trunk is too large to keep as a picture, so it is drawn from its cross-section. That is a row of
stripes, which becomes a row of smoothed pixels for each zoom.
"""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.catalog.kind import LANES, Family
from game.kernels import Ints, Records, brief
from game.render.art.files import FAMILY_COLOURS, GROUND, OUTLINE
from game.render.art.pictures import Pixels
from game.render.art.tints import BLACK, WHITE, Colour, mixed
from game.render.pixels.vectors import ONE
from game.world.blocks import PORT_WIDTH

STEPS_A_PIXEL = 4
DECK_EDGE, LINE_EDGE, HUB_RIM, BEAM_RIM = 5.2, 2.4, 2.0, 0.4
BORE_EDGE, PIT_RIM = 4.9, 3.0
"""These are measured from the middle, in tiles."""
LINE_PIXELS = 0.8
"""A line's edge lies this much further out, which keeps it bold from afar."""
LANE_PLACES = (np.arange(LANES) - 5.5) * 0.75 + (np.arange(LANES) // PORT_WIDTH - 1) * 0.2
"""[lane]: how far to the right of the middle it runs. Each floor's four lanes keep together."""
GLOW: Colour = (143, 240, 242)
ROUTES: Colour = (191, 197, 208)
AMBER: Colour = (255, 176, 58)


class Profile(IntEnum):
    """Those that are white are for tinting."""

    DECK = 0  # this and the next two have a twin for mains after them
    BEAM = 2
    GANGWAY = 4
    SHADOW = 6
    HIGH_SHADOW = 7
    PYLON = 8
    CASING = 9
    LINE = 10  # whole, a half and a third
    ROUTE = 13
    INTAKE = 14
    MOTE = 15
    PLATE = 16
    BORE = 17
    CUTTER = 18
    SHAFT_HEAD = 19
    SHAFT_FOOT = 20
    HUB = 21  # one for each family


class _Stripe(NamedTuple):
    """It reaches from the middle to its edge, and lies over the wider ones before it."""

    tiles: float
    colour: Colour
    pixels: float = 0
    opacity: float = 1
    blur: float = 0


class Profiles(NamedTuple):
    """Every profile at one zoom, with `STEPS_A_PIXEL` colours for a pixel. Each ends clear."""

    colours: Pixels
    starts: Ints
    """[profile], and one more for the end."""


def _outlined(tiles: float, colour: Colour) -> list[_Stripe]:
    return [_Stripe(tiles + 0.02, OUTLINE, 0.6), _Stripe(tiles, colour)]


def _grooves(places: list[float], width: float, dark: Colour, bed: Colour) -> Iterator[_Stripe]:
    for place in sorted(places, reverse=True):
        yield from (_Stripe(place + width / 2, dark), _Stripe(place - width / 2, bed))


def _deck(colours: str, width: float) -> list[_Stripe]:
    rim, bed, channel = map(_colour, colours.split())
    lanes = _grooves(LANE_PLACES[LANES // 2 :].tolist(), width, channel, bed)
    kerb = _Stripe(5.08, mixed(rim, WHITE, 0.14)), _Stripe(5.0, rim), _Stripe(4.8, OUTLINE)
    return [*_outlined(DECK_EDGE, rim), *kerb, _Stripe(4.76, bed), *lanes]


def _body(tiles: float, rim: float, colour: Colour) -> list[_Stripe]:
    return [*_outlined(tiles, colour), _Stripe(tiles - rim, mixed(colour, OUTLINE, 0.72), -0.3)]


def _gangway(colour: Colour) -> list[_Stripe]:
    """It is a roof with a ridge over each of a port's lanes."""
    roof = mixed(colour, OUTLINE, 0.3)
    ridges = _grooves([0.5, 1.5], 0.6, mixed(colour, OUTLINE, 0.72), roof)
    return [*_outlined(2.15, colour), _Stripe(2.0, roof), *ridges]


def _hub(colour: Colour) -> list[_Stripe]:
    face, ring = (mixed(colour, OUTLINE, by) for by in (0.72, 0.45))
    inner = _Stripe(0.85, ring, -0.3), _Stripe(0.72, face, -0.3)
    return [*_body(HUB_RIM, 0.8, colour), *inner]


def _intake() -> list[_Stripe]:
    """It has the vortex's colours."""
    rim = [(7.1, "232743"), (6.6, "4a5078"), (6.25, "8ff0f2"), (6.13, "4a5078"), (5.8, "0f0e24")]
    well = "181542", "211b5e", "2c257f", "3735a3", "414fc6", "4a78e0"
    rings = [*rim, *((5.5 - 0.8 * ring, colour) for ring, colour in enumerate(well))]
    stripes = [_Stripe(tiles, _colour(colour)) for tiles, colour in rings]
    return [*_outlined(7.6, _colour("4a5078")), *stripes, _Stripe(0.7, GLOW, 0.6, blur=1.2)]


def _steps_in(tiles: float, step: float, colours: str) -> list[_Stripe]:
    """Rings that lie ever deeper in a hole."""
    rings = enumerate(colours.split())
    return [_Stripe(tiles - step * ring, _colour(colour)) for ring, colour in rings]


def _colour(digits: str) -> Colour:
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue


_DRY, _WET = FAMILY_COLOURS[Family.TRANSPORT], FAMILY_COLOURS[Family.PAINT]
_PLATFORM: Colour = (150, 170, 215)
_STRIPES = [
    _deck("505c75 343d4e 272e3b", 0.64),
    _deck("625a82 3b3652 1b1826", 0.54),
    *(_body(BEAM_RIM, 0.26, colour) for colour in (_DRY, _WET)),
    *(_gangway(colour) for colour in (_DRY, _WET)),
    [_Stripe(DECK_EDGE, BLACK, blur=0.5)],
    [_Stripe(DECK_EDGE, BLACK, blur=1.4)],
    _body(BEAM_RIM, 0.2, mixed(_DRY, GROUND, 0.2)),
    [_Stripe(4.3, AMBER, 1.3), _Stripe(3.5, OUTLINE, 0.2)],
    *([_Stripe(LINE_EDGE / count, WHITE, LINE_PIXELS / count + 0.1)] for count in (1, 2, 3)),
    [_Stripe(0.36, ROUTES, 0.15)],
    _intake(),
    [_Stripe(0.02, WHITE, 0.4)],
    [_Stripe(1.0, _PLATFORM, 1.0, 0.4), _Stripe(0.96, _PLATFORM, 0.0, 0.07)],
    [*_outlined(BORE_EDGE, _colour("8d97ab")), *_steps_in(4.6, 0.9, "2a2230 201925 17121b 0f0b12")],
    [*_outlined(0.3, _colour("d5dbe8")), _Stripe(0.16, _colour("8793ab"), -0.2)],
    _steps_in(PIT_RIM, 0.5, "0e1117 262c3b 1c212d 141821 0d1016 06070b"),
    _steps_in(PIT_RIM, 0.5, "0e1117 2c3a52 3b5273 547299 7c9fc6 b5d3ee"),
    *(_hub(colour) for colour in FAMILY_COLOURS),
]
REACHES = np.array([stripes[0].tiles + stripes[0].blur for stripes in _STRIPES])
"""[profile]: in tiles. With `SPARE_PIXELS`, this holds all that shows."""
SPARE_PIXELS = 2

_STEP = np.dtype(
    [
        ("profile", np.int64),
        *((name, np.float64) for name in ("tiles", "pixels", "blur")),
        ("change", np.float64, (4,)),  # from the stripe outside it, premultiplied and blue first
    ]
)


def _steps() -> Iterator[tuple[object, ...]]:
    for number, stripes in enumerate(_STRIPES):
        channels = [np.multiply((*each.colour[::-1], 255), each.opacity) for each in stripes]
        for each, change in zip(stripes, np.diff(channels, axis=0, prepend=0), strict=True):
            yield number, each.tiles, each.pixels, each.blur, change


_STEPS = np.array(list(_steps()), _STEP)


@lru_cache(maxsize=4)
def profiles_at(zoom: int) -> Profiles:
    lengths = ((REACHES * zoom / ONE + SPARE_PIXELS) * STEPS_A_PIXEL).astype(np.int64) + 1
    starts = np.concatenate(([0], lengths.cumsum()))
    profiles = Profiles(np.empty(starts[-1], np.uint32), starts)
    _smooth(_STEPS, zoom / ONE, np.zeros((starts[-1], 4)), profiles)
    return profiles


@brief
def _smooth(steps: Records, size: float, changes: np.ndarray, profiles: Profiles) -> None:
    """Each edge changes the colour over a pixel, or over its blur. A sum from the outside in then
    gives the colours, so the work follows the edges and not the stripes' widths."""
    for step in steps:
        first, stop = profiles.starts[step.profile], profiles.starts[step.profile + 1]
        edge, half = max(step.tiles * size + step.pixels, 0.0), max(step.blur * size, 1.0) / 2
        outer = min(int((edge + half) * STEPS_A_PIXEL) + 1, stop - first - 2)
        covered = 0.0
        for at in range(outer, max(int((edge - half) * STEPS_A_PIXEL) - 2, -1), -1):
            place = (at + 0.5) / STEPS_A_PIXEL
            now = min(max(min(edge, place + half) - max(-edge, place - half), 0) / (2 * half), 1)
            now = now * now * (3 - 2 * now) if half > 0.5 else now
            for channel in range(4):
                changes[first + at, channel] += (now - covered) * step.change[channel]
            covered = now
    for profile in range(len(profiles.starts) - 1):
        last = profiles.starts[profile + 1] - 1
        profiles.colours[last] = 0
        for at in range(last - 1, profiles.starts[profile] - 1, -1):
            colour, most = 0, 255
            for channel in range(3, -1, -1):
                changes[at, channel] += changes[at + 1, channel]
                value = min(max(int(changes[at, channel] + 0.5), 0), most)
                colour, most = colour << 8 | value, value if channel == 3 else most
            profiles.colours[at] = colour
