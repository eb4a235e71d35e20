"""Puts a module in the place of a standing one, or of all its copies."""

from itertools import product

import numpy as np

from game.planning.modules.copies import Copy, stencil_of
from game.planning.modules.facing import merit
from game.planning.trunks.block_map import BlockMap
from game.world.area import WORLD_LIMIT, Area
from game.world.arranging import Motion
from game.world.edges import Outline
from game.world.layout import Layout
from game.world.modules import Module, modules_in, plates_of
from game.world.world import World

_EVERYWHERE = Area(0, 0, 0, 0).grown(WORLD_LIMIT)


def in_place_of(old: Module, held: Layout, turns: range, world: World) -> tuple[Copy, int]:
    """Give the copy that best takes over a module's trunks, and how far it has turned."""
    lifted, area = contents_of(old, world), old.area
    blocks, ports = BlockMap(world, lifted), set(Outline.of(lifted).open_edges())
    facing = int(plates_of(held).rows["rotation"][0])
    choices = []
    for quarters in turns:
        stencil = stencil_of(held, quarters)
        ends = zip(area[:2], area[2:], stencil.size, strict=True)
        for x, y in product(*({first, stop - size} for first, stop, size in ends)):
            outline = stencil.outline.moved(x, y)
            fits = all(blocks.is_free(block, 0) for block in outline.ground)
            kept, is_alike = (
                ports & set(outline.open_edges()),
                (facing + quarters) % 4 == old.rotation,
            )
            choices.append((fits, merit(blocks, outline), len(kept), is_alike, quarters, x, y))
    *_, quarters, x, y = max(choices)
    return stencil_of(held, quarters).at((x, y), lifted), quarters


def in_place_of_all(first: Copy, old: Module, world: World) -> list[Copy]:
    """Each other copy of a module is replaced as the first is, turned and mirrored as it lies."""
    standing = world.layout_of(world.blocks_in(_EVERYWHERE, range(1)))
    alike = np.isin(standing.rows["setting"], plates_of(first.lifted).rows["setting"])
    copies = [first]
    for other in modules_in(standing.where(alike)):
        motion = Motion.between(*(Layout.of([each.plate(0, 0)]) for each in (old, other)))
        if motion and other != old:
            layout = motion.of(first.layout)
            copies.append(Copy(layout, Outline.of(layout), contents_of(other, world)))
    return copies


def contents_of(module: Module, world: World) -> Layout:
    return world.layout_of(world.numbers_of_module(module))
