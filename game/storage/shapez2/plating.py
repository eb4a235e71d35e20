"""Makes a module of each platform."""

from collections.abc import Iterator
from zlib import crc32

import numpy as np

from game.catalog.kind import BLOCK, turned
from game.catalog.kinds import by_kind
from game.catalog.modules import Plate
from game.sim.persist.digest import mixed
from game.storage.shapez2.foundations import FLUID_MINER, FOOTPRINTS, SHAPE_MINER, Platform
from game.world.blocks import Block
from game.world.layout import Building, Layout
from game.world.modules import Module

_TITLES = {SHAPE_MINER: "Miner", FLUID_MINER: "Paint miner"}
_KIND_CODES = by_kind(lambda kind: crc32(kind.name.encode()))


def plates_for(platform: Platform, held: Layout) -> Iterator[Building]:
    """A platform has no name, so it gets one that only its copies share, however they face."""
    footprint = FOOTPRINTS[platform.id]
    xs, ys = zip(*footprint, strict=True)
    left, top = min(xs), min(ys)
    name = f"{_TITLES.get(platform.id, 'Platform')} {_code_of(platform, (left, top), held):06X}"
    design = Plate(name, (max(xs) - left + 1, max(ys) - top + 1))
    dx, dy, _ = turned((left, top, 0), platform.rotation)
    module = Module(design, (platform.x + dx, platform.y + dy), platform.rotation, False)
    return (module.plate(x - left, y - top) for x, y in footprint)


def _code_of(platform: Platform, corner: Block, held: Layout) -> int:
    rows = held.rows
    x, y = platform.own_frame(rows["x"].astype(np.int64), rows["y"].astype(np.int64))
    used, which = np.unique(rows["setting"], return_inverse=True)
    texts = (held.settings[each].encode(errors="replace") for each in used.tolist())
    each = mixed(
        x - BLOCK * corner[0],
        y - BLOCK * corner[1],
        rows["floor"],
        (rows["rotation"] - platform.rotation) % 4,
        _KIND_CODES[rows["kind"]],
        np.array([crc32(text) for text in texts])[which],
    )
    return int(each.sum()) >> 40
