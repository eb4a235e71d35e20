"""Draws the land or the rock, from the samples that the software back end also paints from."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from game.render.gpu.device import Depth, Device
from game.render.scene.ground import Inks
from game.render.scene.octaves import MOST_OCTAVES, Octave
from game.render.scene.relief import HOME
from game.render.scene.sampling import FIELD_INKS, SampledGround
from game.render.scene.strata import SEAM_INKS, Facets, Strata

Draw = Callable[[], None]
"""Draws what has been uploaded, wherever the device is aimed afterwards."""
_NO_OCTAVE = Octave.of(0, 0, 0, 0, 0)


def upload_land(device: Device, ground: SampledGround, swells: list[Octave]) -> Draw:
    (relief, shores, maps, *grids), tables = ground, device.tables
    columns, rows = (
        np.stack([grid, *(words for axis in axes for words in axis[1:])], 1, dtype=np.int32)
        for grid, *axes in zip(grids, shores[1:3], maps[0][1:3], maps[1][1:3], strict=True)
    )
    small = shores.shares, shores.patterns
    samples, spots, looks = tables["samples"], tables["spots"], tables["looks"]
    cells = spots.hold(*(each.cells for each in maps))
    starts = looks.hold(*(table for each in maps for table in (each.tiles, each.inks)))
    return partial(
        device.draw,
        "land",
        depth=Depth.SET,
        samples=samples,
        starts=samples.fill(columns, rows, *(each.astype(np.int32) for each in small), FIELD_INKS),
        corners=_survey(device, relief.heights.shape, swells, is_mine=False, home=HOME),
        ramp=_holding(device, "ramp", relief.ramp),
        shores=_holding(device, "shores", shores.cells),
        shores_width=shores.cells.shape[1],
        spots=spots,
        looks=looks,
        map_starts=list(zip(cells, starts[::2], starts[1::2], strict=True)),
        map_sizes=[(each.cells.shape[1], each.tiles.shape[2], each.fade) for each in maps],
        relief_corner=(relief.left, relief.top),
        pattern_corner=(
            shores.left % len(shores.patterns[0]),
            shores.top % len(shores.patterns[0]),
        ),
    )


def upload_rock(device: Device, strata: Strata, facets: Facets, seams: Inks) -> Draw:
    grid, samples, looks = strata.grid, device.tables["samples"], device.tables["strata"]
    columns, inputs = np.zeros(strata.width, np.int32), facets._asdict()
    columns[grid.columns] = 1
    inputs |= {"seams": _holding(device, "seams", seams), "blocks": seams.shape[::-1]}
    return partial(
        device.draw,
        "rock",
        depth=Depth.SET,
        samples=samples,
        starts=samples.fill(grid.rows.astype(np.int32), columns, SEAM_INKS),
        corners=_survey(device, strata.corners.seams.shape, is_mine=True, **inputs),
        looks=looks,
        look_starts=looks.hold(*strata.tables),
        shift=strata.corners.shift,
        corner=(strata.x, strata.y),
        grid_shade=grid.shade,
    )


def _survey(device: Device, shape: tuple[int, ...], octaves: list[Octave], **inputs: Any) -> object:
    """Work out the corners of the ground's cells, and give the texture that holds them."""
    rows, columns = shape
    padded = [*octaves, *[_NO_OCTAVE] * (MOST_OCTAVES - len(octaves))]
    device.aim(sheet := device.corners((columns, rows)), (0, 0, columns, rows))
    device.draw(
        "survey",
        octaves=len(octaves),
        squares=[(*each.square, each.key) for each in padded],
        withins=[(*each.within, each.rise) for each in padded],
        steps=[each.across + each.down for each in padded],
        **inputs,
    )
    return sheet.framebuffer.color_attachments[0]


def _holding(device: Device, name: str, array: np.ndarray) -> object:
    device.tables[name].hold(array)
    return device.tables[name]
