"""A small test picture, which a device must draw right before the game trusts it.

It calls no kernel, since the window opens before they have been compiled.
"""

import numpy as np
import pygame

from game.render.art.atlas import CELL
from game.render.art.profiles import Profiles
from game.render.art.tints import PLAIN, tint
from game.render.gpu.back_end import Gpu, GpuWindow, draw_still
from game.render.gpu.batches import RIBBON_MARK, Batch
from game.render.gpu.ground import upload_land
from game.render.gpu.quads import Quads
from game.render.scene.draw_list import ANY_LEVEL, FINE, LAYER, RIBBON
from game.render.scene.relief import Relief
from game.render.scene.sampling import Axis, SampledGround, SampledPresence, SampledShores

_SIZE = (8, 2)
_LAND, _ROOF, _ITEM, _DECK, _PANEL = 0x204060, 0xFFC08040, 0xFF20E0A0, 0xFF8010F0, 0xFFF0F020
_EXPECTED = [[_LAND, _ROOF, _ROOF, _ITEM, 0x209080, _DECK, _PANEL, _LAND], [_LAND] * 8]
"""An item shows beside a roof but not through it. Its faint copy mixes with the land."""
_TOLERANCE = 2


def draws_right(gpu: Gpu) -> bool:
    drawn = pygame.surfarray.array3d(_picture(gpu)).swapaxes(0, 1)
    expected = np.array(_EXPECTED)[..., None] >> [16, 8, 0] & 0xFF
    return bool(np.abs(drawn - expected).max() <= _TOLERANCE)


def _picture(gpu: Gpu) -> pygame.Surface:
    device, whole = gpu.device, (0, 0, *_SIZE)
    device.tables["atlas"].fill(np.array([_ROOF, _ROOF, _ITEM, _ITEM], np.uint32))
    gpu.atlas_owner = None
    profile = Profiles(np.array([_DECK] * 4 + [0], np.uint32), np.array([0, 5]))
    quads = Quads(device, _batch(), device.tables["atlas"], profile)
    land = upload_land(device, _ground(), [])
    device.aim(still := device.sheet(_SIZE), whole)
    land()
    quads.draw(range(1), marks_all=True)
    window = GpuWindow(gpu, device.sheet(_SIZE))
    window.cover()
    device.aim(window.sheet, whole)
    draw_still(device, still, (0, 0), 0)
    quads.draw(range(1, 3), marks_all=False)
    panel = pygame.Surface((1, 1), pygame.SRCALPHA, 32)
    panel.fill(_PANEL)
    window.blit(panel, (6, 0))
    return window.picture()


def _batch() -> Batch:
    layers = np.array([(*PLAIN, ANY_LEVEL, 2), (*PLAIN, 1, 1), (*tint(opacity=0.5), 1, 1)], LAYER)
    cells, ribbons = np.zeros(3, CELL), np.zeros(1, RIBBON)
    cells["start"], cells["width"], cells["height"] = (0, 2, 2), (2, 2, 1), 1
    ribbons[["keep", "left", "right", "bottom", "x1", "y1"]] = PLAIN.keep, 5, 6, 1, 8 * FINE, FINE
    quads = [(1, 0), (0, RIBBON_MARK | 1 << 16), (2, 1 | 1 << 16), (4, 2 | 2 << 16)]
    return Batch(np.array(quads, np.int32), np.array([0, 1, 3, 4]), layers, cells, ribbons)


def _ground() -> SampledGround:
    """It is flat and bare."""
    columns, rows = (Axis(np.zeros(1, int), np.full(n, -1), np.zeros(n, int)) for n in _SIZE)
    none = np.zeros((1, 1, 1), np.int32)
    bare = SampledPresence(none, columns, rows, none, none)
    return SampledGround(
        Relief(np.zeros((2, 2), int), np.array([_LAND, 0], np.uint32), 0, 0),
        SampledShores(none.view(np.uint8), columns, rows, none, none, 0, 0),
        (bare, bare),
        np.zeros(_SIZE[0], np.uint32),
        np.zeros(_SIZE[1], np.uint32),
    )
