"""Parts a layout into the platforms and space belts that shapez 2 would build it from."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from game.catalog.kind import BLOCK, Behaviour
from game.catalog.kinds import by_kind
from game.catalog.tables import EXTENTS, TRAITS
from game.kernels import Ints, Records
from game.storage.shapez2.foundations import FLUID_MINER, SHAPE_MINER, Platform, cover
from game.storage.shapez2.space_belts import space_piece
from game.world.blocks import Block
from game.world.layout import Layout
from game.world.modules import modules_in

IN_SHAPEZ2 = by_kind(lambda kind: bool(kind.shapez2_id))


class Islands(NamedTuple):
    platforms: list[tuple[Platform, Layout]]
    """Each one's buildings are counted from its own origin."""
    pieces: list[dict[str, object]]
    rest: Layout
    """What has no counterpart in shapez 2, or no room on its platform."""


def islands_of(layout: Layout) -> Islands:
    """The layout lines up with the blocks."""
    rows, is_placed = layout.rows, np.zeros(len(layout), np.bool_)
    pieces = []
    trunks = np.flatnonzero(TRAITS["behaviour"][rows["kind"]] == Behaviour.TRUNK)
    for row, trunk in zip(trunks.tolist(), layout.where(trunks), strict=True):
        if piece := space_piece(trunk):
            pieces.append(piece)
            is_placed[row] = True
    standing = _by_block(rows, np.flatnonzero(IN_SHAPEZ2[rows["kind"]]))
    platforms = []
    for foundation in _foundations(layout, set(standing)):
        own = np.concatenate([standing[block] for block in foundation.blocks])
        platform = _as_miner(foundation, rows[own]) or foundation
        own = own[_fits(platform, rows[own])]
        is_placed[own] = True
        held = layout.where(np.sort(own)).moved(-BLOCK * platform.x, -BLOCK * platform.y)
        platforms.append((platform, held))
    return Islands(platforms, pieces, layout.where(~is_placed))


def _by_block(rows: Records, chosen: Ints) -> defaultdict[Block, Ints]:
    x, y = (rows[axis][chosen].astype(np.int64) // BLOCK for axis in "xy")
    order = np.lexsort((y, x))
    _, starts = np.unique(((x << 32) + y)[order], return_index=True)
    blocks = zip(x[order[starts]].tolist(), y[order[starts]].tolist(), strict=True)
    groups = np.split(chosen[order], starts)[1:]
    return defaultdict(lambda: chosen[:0], zip(blocks, groups, strict=True))


def _foundations(layout: Layout, built_on: set[Block]) -> list[Platform]:
    """Each module gets its own, and then whatever stands outside them all."""
    found, covered = list[Platform](), set[Block]()
    for module, blocks in modules_in(layout).items():
        found += cover(set(blocks) - covered, module.rotation)
        covered.update(blocks)
    return [*found, *cover(built_on - covered)]


def _as_miner(platform: Platform, rows: Records) -> Platform | None:
    """In shapez 2, extractors and wells work only on a miner."""
    mining = rows["kind"][TRAITS["needs_field"][rows["kind"]] > 0]
    if not len(mining) or len(platform.blocks) > 1:
        return None
    name = FLUID_MINER if TRAITS["is_wet"][mining[0]] else SHAPE_MINER
    miners = (Platform(name, *platform[1:3], (platform.rotation + turn) % 4) for turn in range(4))
    return next((miner for miner in miners if _fits(miner, rows).all()), None)


def _fits(platform: Platform, rows: Records) -> np.ndarray:
    extents = EXTENTS[rows["kind"], rows["rotation"]].astype(np.int64) - (0, 0, 1, 1)
    x, y = (
        rows["x"][:, None] + extents[:, [0, 0, 2, 2]],
        rows["y"][:, None] + extents[:, [1, 3] * 2],
    )
    return np.asarray(platform.has_room(x.ravel(), y.ravel()).reshape(-1, 4).all(axis=1))
