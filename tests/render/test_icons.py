from itertools import combinations

import numpy as np
import pygame
import pytest

from game.catalog.kind import turned
from game.catalog.kinds import NUMBER, OWN_PACK
from game.catalog.tables import EXTENTS
from game.render.art.files import COLOURS
from game.render.icons import kind_icon, shape_icon
from game.shapes.codes import parse_shape
from game.shapes.colours import parse_colour
from game.shapes.main_colour import main_colour


def pixels(code, size=64):
    backdrop = pygame.Surface((size, size))
    backdrop.blit(shape_icon(parse_shape(code), size))
    return pygame.surfarray.array3d(backdrop).astype(int)


def showing(code, letter):
    return (pixels(code) == COLOURS[parse_colour(letter)]).all(axis=2)


def test_every_kind_has_an_icon_that_fills_its_square():
    for kind in OWN_PACK.kinds:
        icon = kind_icon(kind.name, 60, 1)
        assert icon.get_size() == (60, 60)
        assert max(icon.get_bounding_rect().size) > 30, kind.name


def test_an_icon_does_not_depend_on_those_made_before():
    def made(wanted):
        kind_icon.cache_clear()
        return {each: pygame.image.tobytes(kind_icon(*each), "RGBA") for each in wanted}

    wanted = [(kind.name, size) for size in (28, 64, 45) for kind in OWN_PACK.kinds]
    assert made(wanted) == made(sorted(wanted, reverse=True))


@pytest.mark.parametrize("name", ["pipe", "tank", "mixer", "painter"])
def test_an_icon_shows_paint_in_what_holds_it(name):
    icon = pygame.surfarray.array3d(kind_icon(name, 96)).astype(int)
    assert (np.abs(icon - COLOURS[parse_colour("m")]).max(axis=2) < 8).sum() > 50


@pytest.mark.parametrize(
    ("name", "tile"),
    [
        *((name, (0, 0, 0)) for name in ("half-destroyer", "virtual-half-destroyer")),
        *((name, (0, y, 0)) for name in ("swapper", "virtual-swapper") for y in (0, -1)),
        ("cutter", (0, -1, 0)),
        ("cutter-mirrored", (0, 1, 0)),
    ],
)
@pytest.mark.parametrize("rotation", range(4))
def test_a_glyphs_halves_lie_east_and_west_however_it_is_turned(name, tile, rotation):
    """The half that leaves by that tile is the bright one."""
    left, top, right, bottom = EXTENTS[NUMBER[name], rotation].tolist()
    across, down = right - left, bottom - top
    size = 128 * max(across, down)
    icon = pygame.surfarray.array3d(kind_icon(name, size, rotation)).astype(int)
    x, y, _ = turned(tile, rotation)
    x = size // 2 - 64 * across + 128 * (x - left) + 64
    y = size // 2 - 64 * down + 128 * (y - top) + 64
    bright, dim = (-13, 13) if name.startswith("cutter") else (13, -13)
    for dy in (-9, 9):
        assert icon[x + bright, y + dy, 1] > 170 > icon[x + dim, y + dy, 1]


def test_quadrants_run_clockwise_from_the_north_east():
    centres = [np.mean(np.nonzero(showing("CrCgCbCy", letter)), axis=1) > 32 for letter in "rgby"]
    assert np.array(centres).tolist() == [[1, 0], [1, 1], [0, 1], [0, 0]]


@pytest.mark.parametrize("form", "CRSW")
def test_each_layer_is_smaller_than_the_one_below_and_shows(form):
    code = ":".join((form + letter) * 4 for letter in "rgby")
    widths = [np.ptp(np.nonzero(showing(code, letter))[0]) for letter in "rgby"]
    assert widths == sorted(set(widths), reverse=True)


def test_every_sort_of_part_looks_different_when_small():
    parts = ["Cu", "Ru", "Su", "Wu", "cu", "P-", "Ck", "--"]
    for first, second in combinations(parts, 2):
        assert (np.abs(pixels(first * 4, 16) - pixels(second * 4, 16)).max(axis=2) > 60).sum() > 12


@pytest.mark.parametrize(
    ("code", "letter"),
    [
        ("CuCuCuCr", "r"),
        ("P-P-P-P-", "u"),
        ("CrCrCgCg:RgRb----", "g"),
        *((f"c{c}Cu----", c) for c in "urgybmcwk"),
    ],
)
def test_a_dot_has_the_shapes_commonest_paint(code, letter):
    assert main_colour(*parse_shape(code)) == parse_colour(letter)
