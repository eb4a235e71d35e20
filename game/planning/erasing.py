"""Removes buildings, and tidies the trunks and plates that they leave behind."""

from dataclasses import replace
from itertools import product

import numpy as np

from game.planning.ground import Cell
from game.planning.pointing import Pointer
from game.planning.trunks.block_map import BlockMap
from game.planning.trunks.joining import prune
from game.sim.simulation import Simulation
from game.world.blocks import Block, block_of, in_block
from game.world.commands import Build, Outcome, Remove, Replace
from game.world.edges import Edge, Outline, edges_of
from game.world.layout import NO_BUILDINGS, Building, Layout
from game.world.modules import modules_in, plates_of
from game.world.world import World


def remove(layout: Layout, sim: Simulation, continues: bool = False) -> Outcome:
    """A junction loses the arm that led to what has gone, and an emptied module loses its plates.
    It is all one step to undo."""
    outcome = sim.execute(Remove(layout, continues))
    if len(outcome.removed) and sim.world.block_count:
        blocks, gone = BlockMap(sim.world), Outline.of(outcome.removed)
        edges = gone.open_edges()
        blocks.survey(block for edge in edges for block in (edge.block, edge.outside))
        prune(blocks, edges)
        pieces, lifted = blocks.changes()
        lifted = lifted.joined(_bare_plates(gone.built, sim.world))
        if len(lifted):
            tidied = sim.execute(Build(pieces, Replace.NOTHING, lifted, continues=True))
            outcome = replace(outcome, lost=outcome.lost + tidied.lost)
    return outcome


class Eraser:
    """One drag of the right button. It keeps to the scale of the first thing that it removes, so
    neither a trunk nor the buildings under it go by accident."""

    def __init__(self) -> None:
        self._takes_pieces: bool | None = None
        self._spilt: dict[str, float] = {}
        self._cleared: set[Block] = set()
        self._loose: set[Edge] = set()
        """The trunks that it has cut go on at these edges."""
        self._has_begun = False

    def erase(self, cells: list[Cell], floor: int, is_near: bool, sim: Simulation) -> Outcome:
        """A part that drops paint reports all that the drag has dropped."""
        world, tiles = sim.world, Layout.of(Building("belt", *cell, floor) for cell in cells)
        hit = world.number_under_each(tiles) * is_near
        pieces = []
        for cell, number in zip(cells, hit, strict=True):
            if number and self._takes_pieces is None:
                self._takes_pieces = False
            if self._takes_pieces is not False:
                pieces += self._piece_at(Pointer(cell, floor), world)
        found = Layout.of(pieces) if self._takes_pieces else tiles if is_near else NO_BUILDINGS
        outcome, self._has_begun = remove(found, sim, self._has_begun), True
        for letter, litres in outcome.dropped.items():
            self._spilt[letter] = self._spilt.get(letter, 0) + litres
        return replace(outcome, dropped=dict(self._spilt)) if outcome.dropped else outcome

    def _piece_at(self, pointer: Pointer, world: World) -> list[Building]:
        """Of two trunks that cross, only the one that is being followed is taken."""
        block = block_of(*pointer.cell)
        if block in self._cleared or not (pieces := pointer.pieces(world)):
            return []
        piece = min(pieces, key=lambda piece: self._loose.isdisjoint(edges_of(piece)))
        self._takes_pieces = True
        self._cleared.add(block)
        self._loose.update(edge.facing for edge in edges_of(piece))
        return [piece]


def _bare_plates(touched: frozenset[Block], world: World) -> Layout:
    """Give the plates of those modules on some blocks that have no building left."""
    places = Layout.of(in_block("module", *block) for block in touched)
    bare = NO_BUILDINGS
    for module in modules_in(world.layout_of(world.numbers_under(places))):
        spanned = [module.block(*place) for place in product(*map(range, module.design.size))]
        built = world.built_on(np.array(spanned), np.empty(0, int))
        if not any(world.module_at(*spanned[place]) == module for place in np.flatnonzero(built)):
            bare = bare.joined(plates_of(world.layout_of(world.numbers_of_module(module))))
    return bare
