import hashlib
import random

import numpy as np
import pytest

from game.shapes.codes import shape_code
from game.shapes.colours import LETTERS
from game.world.area import WORLD_LIMIT, Area
from game.world.terrain import FIELD, NO_PAINT, Terrain

SEEDS = [0, 1, -1, 2**63 - 1, -(2**63), 2**64 - 2]
SEEDS += [random.Random(n).getrandbits(64) for n in range(300)]
CORNERS = [(x * (WORLD_LIMIT - 200), y * (WORLD_LIMIT - 200)) for x in (-1, 1) for y in (-1, 1)]


def around(x, y, reach):
    return Area(x, y, x, y).grown(reach)


def occupied(tiles):
    return (tiles["low"] != 0) | (tiles["paint"] != NO_PAINT)


def census(tiles):
    """Tiles by shape code or colour letter."""
    kinds, counts = np.unique(tiles[occupied(tiles)], return_counts=True)
    return {
        shape_code((low, high)) if low else LETTERS[paint]: count
        for (low, high, paint), count in zip(kinds.tolist(), counts.tolist(), strict=True)
    }


def fields(tiles):
    """The rows and columns of each patch of touching tiles that lies wholly inside the picture."""
    left = {tuple(tile) for tile in np.argwhere(occupied(tiles)).tolist()}
    while left:
        patch = [left.pop()]
        for y, x in patch:
            beside = left & {(y, x + 1), (y, x - 1), (y + 1, x), (y - 1, x)}
            left -= beside
            patch += beside
        places = np.array(patch)
        if places.min() > 0 and places.max() < len(tiles) - 1:
            yield tuple(places.T)


def test_every_seed_shows_circles_and_squares_on_the_opening_screen():
    for seed in SEEDS:
        found = census(Terrain(seed).tiles(Area(-16, -9, 16, 9)))
        assert found.keys() == {"CuCuCuCu", "RuRuRuRu"}, seed
        assert min(found.values()) >= 12, seed


def test_every_seed_has_each_plain_shape_and_paint_nearby():
    for seed in SEEDS:
        found = census(Terrain(seed).tiles(around(0, 0, 64)))
        assert found.keys() == {"CuCuCuCu", "RuRuRuRu", "SuSuSuSu", "WuWuWuWu", *"rgb"}, seed
        assert min(found.values()) >= 150, seed


def test_every_seed_leaves_room_around_the_vortex():
    for seed in SEEDS:
        assert not occupied(Terrain(seed).tiles(around(0, 0, 3 + 6))).any(), seed


@pytest.mark.parametrize(
    ("centre", "reach", "narrowest", "widest"),
    [
        ((0, 0), 256, 10, 40),
        ((512, 512), 200, 10, 60),
        ((5000, -3000), 300, 24, 80),
        (CORNERS[0], 200, 24, 80),
    ],
)
def test_fields_are_rounded_patches_of_one_thing_with_room_between(
    centre, reach, narrowest, widest
):
    for seed in SEEDS[:5]:
        tiles = Terrain(seed).tiles(around(*centre, reach))
        assert not ((tiles["low"] != 0) & (tiles["paint"] != NO_PAINT)).any()
        assert 0.02 < occupied(tiles).mean() < 0.2
        for rows, columns in fields(tiles):
            height, width = np.ptp(rows) + 1, np.ptp(columns) + 1
            assert narrowest <= min(height, width) <= max(height, width) <= widest
            assert 0.5 < len(rows) / (height * width) < 0.9
            assert len(census(tiles[rows, columns])) == 1


def test_shapes_grow_richer_with_distance_and_plain_ones_never_run_out():
    def traits(reach):
        found = set()
        for seed in SEEDS[:10]:
            for code in census(Terrain(seed).tiles(around(0, 0, reach), reach // 32)):
                if len(code) > 1:
                    found |= {f"{code.count(':') + 1} layers"}
                    found |= {"mixed"} if len(set(code[:8:2])) > 1 else set()
                    found |= {"coloured"} if set(code[1:8:2]) != {"u"} else set()
        return found

    assert traits(108) == {"1 layers"}
    assert traits(300) == {"1 layers", "mixed"}
    assert traits(728) == {"1 layers", "mixed", "coloured"}
    assert traits(2008) == {"1 layers", "2 layers", "mixed", "coloured"}
    assert "3 layers" in traits(4096)
    far = census(Terrain(1).tiles(around(10**9, -(10**9), 2000), 32))
    assert far.keys() >= {"CuCuCuCu", "RuRuRuRu", "SuSuSuSu", "WuWuWuWu", *"rgb"}


@pytest.mark.parametrize("centre", [(0, 0), (500, -520), *CORNERS])
@pytest.mark.parametrize("step", [1, 3, 32, 150])
def test_a_tile_is_the_same_however_it_is_asked_for(centre, step):
    terrain, area = Terrain(7), around(*centre, 199)
    tiles = terrain.tiles(area, step)
    assert tiles.dtype == FIELD
    assert np.array_equal(tiles, terrain.tiles(area)[::step, ::step])
    ys, xs = np.mgrid[area.top : area.bottom : step, area.left : area.right : step]
    assert np.array_equal(terrain.fields_at(xs.astype(np.int32), ys.astype(np.int32)), tiles)


@pytest.mark.parametrize("step", [8, 32, 64, 128, 256])
def test_a_coarse_view_shows_as_much_field_as_a_fine_one(step):
    terrain, area = Terrain(3), around(0, 0, 128 * step)
    fine, coarse = (occupied(terrain.tiles(area, s)).mean() for s in (step // 3 | 1, step))
    assert coarse == pytest.approx(fine, rel=0.1)


def test_asking_for_no_tiles_gives_none():
    assert Terrain(1).fields_at([], []).shape == (0,)
    assert Terrain(1).tiles(Area(5, 5, 5, 9)).shape == (4, 0)


def test_each_bit_of_the_seed_changes_the_map_but_its_sign_convention_does_not():
    def picture(seed):
        return Terrain(seed).tiles(around(0, 0, 300), 8).tobytes()

    assert len({picture(1 << bit) for bit in range(64)}) == 64
    assert picture(-1) == picture(2**64 - 1)


def test_terrain_never_changes():
    """Saves hold only the seed: a new digest means that players' extractors lose their fields."""
    digest = hashlib.sha256()
    for seed in SEEDS[:6]:
        views = [(around(0, 0, 128), 1), (around(0, 0, 3000), 17)]
        for area, step in views + [(around(*corner, 200), 3) for corner in CORNERS]:
            tiles = Terrain(seed).tiles(area, step)
            for column in ("low", "high", "paint"):
                digest.update(tiles[column].astype("<i8").tobytes())
    assert digest.hexdigest()[:16] == "d6df2172b80be946"
