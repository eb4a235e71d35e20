"""Keeps plates and their buildings together in a selection, and makes, names and parts modules."""

import numpy as np

from game.catalog.kind import BLOCK, FLOORS, MINE
from game.catalog.modules import MAX_MODULE_BLOCKS
from game.catalog.tables import IS_PLATE
from game.kernels import Ints
from game.sim.simulation import Simulation
from game.world.area import Area
from game.world.blocks import Block, blocks_meeting, in_block, tiles_of_blocks
from game.world.commands import Build, Outcome, Replace
from game.world.edges import Outline
from game.world.layout import Layout
from game.world.modules import blocks_under, modules_in, plates_of, with_plates
from game.world.world import World

_PLATE = Layout.of([in_block("module", 0, 0)])


def with_whole_modules(world: World, numbers: Ints) -> Ints:
    """A selection has a module's plates if it has all that stands on them, and otherwise none."""
    if not world.block_count or not len(numbers):
        return numbers
    above = numbers[world.buildings.rows["floor"][numbers] > MINE]
    touched = modules_in(_plates_on(blocks_under(world.layout_of(above)), world))
    if not touched:
        return numbers
    lefts, tops, rights, bottoms = zip(*(module.area for module in touched), strict=True)
    area = tiles_of_blocks(Area(min(lefts), min(tops), max(rights), max(bottoms)))
    others = world.removable(np.setdiff1d(world.numbers_in(area, range(FLOORS)), numbers))
    rows = world.buildings.rows
    keys = (rows["x"][others].astype(np.int64) // BLOCK << 32) + rows["y"][others] // BLOCK
    partial = set(np.unique(keys).tolist())
    whole = {
        block
        for module, blocks in modules_in(world.layout_of(world.blocks_in(area, range(1)))).items()
        if module in touched and partial.isdisjoint((x << 32) + y for x, y in blocks)
        for block in blocks
    }
    plates = world.numbers_under(_plates_on(whole, world))
    return np.union1d(numbers[~IS_PLATE[rows["kind"][numbers]]], plates)


def has_ports(layout: Layout) -> bool:
    """The layout must stand where it was built, or otherwise line up with the grid."""
    outline = Outline.of(layout)
    return bool(outline.built and outline.ports and outline.open_edges())


def as_kept(layout: Layout, name: str) -> Layout:
    """A selection with ports goes into the library as a module, unless it holds several or is too
    large for one."""
    modules, area = modules_in(layout), blocks_meeting(layout.area())
    if len(modules) > 1 or area.width * area.height > MAX_MODULE_BLOCKS:
        return layout
    if not (modules or has_ports(layout)):
        return layout
    return with_plates(layout, name, blocks_under(plates_of(layout)))


def make_module(layout: Layout, name: str, sim: Simulation) -> Outcome:
    """Give standing buildings new plates, in place of any on their blocks."""
    plates = plates_of(with_plates(layout, name, blocks_under(plates_of(layout))))
    world = sim.world
    old = [world.numbers_of_module(m) for m in modules_in(_plates_on(blocks_under(plates), world))]
    lifted = plates_of(world.layout_of(np.concatenate([np.empty(0, np.int32), *old])))
    return sim.execute(Build(plates, Replace.NOTHING, lifted))


def _plates_on(blocks: set[Block], world: World) -> Layout:
    places = _PLATE.repeated((x * BLOCK, y * BLOCK) for x, y in blocks)
    return plates_of(world.layout_of(world.numbers_under(places)))
