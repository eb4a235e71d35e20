"""The line round a set of buildings."""

import numpy as np
from numpy.typing import NDArray

from game.catalog.tables import TILES
from game.kernels import Ints
from game.render.scene.buildings import each_of
from game.world.area import Area
from game.world.layout import Layout


def outline(layout: Layout, area: Area, floors: range) -> Ints:
    """Give the straight runs that bound a layout's tiles in an area, as rows of left, top, right
    and bottom."""
    owners, places = each_of(layout.rows["kind"], "first_tile", "tiles")
    rows = layout.rows[owners]
    tiles = TILES[places, rows["rotation"]]
    # A rim of one tile tells the edge of the layout from the edge of the area.
    rim = area.grown(1)
    x = rows["x"].astype(np.int64) + tiles["x"] - rim.left
    y = rows["y"].astype(np.int64) + tiles["y"] - rim.top
    within = (x >= 0) & (x < rim.width) & (y >= 0) & (y < rim.height)
    within &= np.isin(rows["floor"] + tiles["z"], floors)
    covered = np.zeros((rim.height, rim.width), np.bool_)
    covered[y[within], x[within]] = True
    runs = np.concatenate((_level_runs(covered), _level_runs(covered.T)[:, [1, 0, 3, 2]]))
    return np.asarray(runs + [rim.left, rim.top] * 2)


def _level_runs(covered: NDArray[np.bool_]) -> Ints:
    edges = np.pad(covered[1:] != covered[:-1], ((0, 0), (1, 1)))
    rows, ends = np.nonzero(edges[:, 1:] != edges[:, :-1])
    return np.column_stack((ends[::2], rows[::2] + 1, ends[1::2], rows[::2] + 1))
