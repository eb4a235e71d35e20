import numpy as np
import pytest

from game.render.scene.badges import badges_near
from game.world.area import Area
from game.world.terrain import Terrain


@pytest.mark.parametrize("corner", [-256, 4096, -(10**9)])
def test_each_shape_field_has_one_badge_on_it(corner):
    terrain, area = Terrain(11), Area(corner, corner, corner + 512, corner + 512)
    badges = list(badges_near(terrain, area.grown(1)))
    xs, ys, _ = zip(*badges, strict=True)
    for x, y, shape in badges:
        assert terrain.tiles(Area(x, y, x + 1, y + 1)).item()[:2] == shape

    places = np.array(xs) + 1j * np.array(ys)
    apart = np.abs(places - places[:, None])
    assert apart[np.triu_indices(len(places), 1)].min() > 14
    rows, columns = np.nonzero(terrain.tiles(area)["low"])
    tiles = corner + columns + 1j * (corner + rows)
    assert np.abs(tiles[:, None] - places).min(axis=1).max() < 45
