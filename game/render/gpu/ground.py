"""Draws the land or the rock, from the samples that the software back end also paints from."""

from collections.abc import Callable
from functools import partial

import numpy as np

from game.render.gpu.device import Depth, Device
from game.render.scene.sampling import FIELD_INKS, SampledGround
from game.render.scene.strata import SEAM_INKS, Strata

Draw = Callable[[], None]
"""Draws what has been uploaded, wherever the device is aimed."""


def upload_land(device: Device, ground: SampledGround) -> Draw:
    (relief, shores, presence, *grids), tables = ground, device.tables
    columns, rows = (
        np.stack([grid, shore.cells, shore.parts, spot.cells, spot.parts], 1, dtype=np.int32)
        for grid, shore, spot in zip(grids, shores[1:3], presence[1:3], strict=True)
    )
    small = relief.heights, shores.shares, shores.patterns
    samples, looks = tables["samples"], tables["looks"]
    return partial(
        device.draw,
        "land",
        depth=Depth.SET,
        samples=samples,
        starts=samples.fill(columns, rows, *(each.astype(np.int32) for each in small), FIELD_INKS),
        ramp=_holding(device, "ramp", relief.ramp),
        shores=_holding(device, "shores", shores.cells),
        spots=_holding(device, "spots", presence.cells),
        looks=looks,
        inks_start=looks.hold(presence.tiles, presence.inks)[1],
        tile_size=presence.tiles.shape[2],
        widths=(relief.heights.shape[1], shores.cells.shape[1], presence.cells.shape[1]),
        relief_corner=(relief.left, relief.top),
        pattern_corner=(
            shores.left % len(shores.patterns[0]),
            shores.top % len(shores.patterns[0]),
        ),
    )


def upload_rock(device: Device, strata: Strata) -> Draw:
    corners, grid, samples = strata.corners, strata.grid, device.tables["samples"]
    columns = np.zeros(strata.width, np.int32)
    columns[grid.columns] = 1
    # A height may be too large for a word, but only its low bits are ever used.
    words = (each.astype(np.int32) for each in (*corners[:3], grid.rows))
    looks = device.tables["strata"]
    return partial(
        device.draw,
        "rock",
        depth=Depth.SET,
        samples=samples,
        starts=samples.fill(*words, columns, SEAM_INKS),
        looks=looks,
        look_starts=looks.hold(*strata.tables),
        depths=strata.tables.glow.shape[1],
        width=corners.seams.shape[1],
        shift=corners.shift,
        corner=(strata.x, strata.y),
        grid_shade=grid.shade,
    )


def _holding(device: Device, name: str, array: np.ndarray) -> object:
    device.tables[name].hold(array)
    return device.tables[name]
