import math

import numpy as np
import pytest

from game.catalog.kind import BLOCK
from game.planning.prospecting import fields_near, seams_near
from game.shapes.codes import parse_shape
from game.world.area import WORLD_LIMIT, Area
from game.world.mine import DEEP_GEODE, Mine
from game.world.terrain import Terrain

STAR = parse_shape("SuSuSuSu")


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("origin", [(0, 0), (3000, -700)])
def test_fields_come_nearest_first_and_none_is_missed(seed, origin):
    terrain = Terrain(seed)
    finds = fields_near(terrain, STAR, *origin, 4)
    distances = [math.dist(find[:2], origin) for find in finds]
    assert len(finds) == 4 and distances == sorted(distances)
    assert all(terrain.fields_at(f.x, f.y)["low"] == STAR[0] and f.size > 60 for f in finds)
    area = Area.of_tile(*origin).grown(int(distances[-1]))
    ground = terrain.tiles(area)
    tiles = (
        np.argwhere((ground["low"] == STAR[0]) & (ground["high"] == STAR[1]))[:, ::-1] + area[:2]
    )
    tiles = tiles[np.hypot(*(tiles - origin).T) < distances[-1] - 45]
    apart = np.min([np.hypot(*(tiles - find[:2]).T) for find in finds], 0)
    assert (apart < 45).all()


def test_a_search_for_what_is_nowhere_ends():
    crystal = parse_shape("crcrcrcr")
    assert fields_near(Terrain(1), crystal, 0, 0, 3) == seams_near(Mine(1), crystal, 0, 0, 3) == []


def test_no_field_is_found_past_the_edge_of_the_world():
    finds = fields_near(Terrain(1), 1, WORLD_LIMIT, -WORLD_LIMIT, 5)
    assert len(finds) == 5 and all(max(abs(f.x), abs(f.y)) <= WORLD_LIMIT for f in finds)


def test_seams_come_nearest_first():
    mine = Mine(7)
    finds = seams_near(mine, DEEP_GEODE, 10, 10, 5)
    assert [mine.seam_at(f.x // BLOCK, f.y // BLOCK).load for f in finds] == [DEEP_GEODE] * 5
    distances = [math.dist(find[:2], (10, 10)) for find in finds]
    assert distances == sorted(distances) and len(set(finds)) == 5
