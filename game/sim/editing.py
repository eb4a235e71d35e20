"""One edit, from the grid to the repaired graph. Its cost follows the lanes that it touches."""

from collections.abc import Callable

import numpy as np

from game.catalog.kind import STEPS, Behaviour
from game.catalog.tables import TRAITS
from game.kernels import Ints, Records
from game.shapes.codes import parse_shape
from game.shapes.value import SHAPE
from game.sim import graph, patterns, pieces
from game.sim.flow import SEATS, Tables
from game.world.layout import Layout
from game.world.rig import Rig
from game.world.table import contents, new_list
from game.world.world import World

_BULK = 20_000
"""After an edit of more buildings than this, its work lists are given back to the system."""


class Editor:
    def __init__(self, world: World, tables: Tables, catch_up: Callable[[Ints], None]) -> None:
        """`catch_up` brings listed clusters to the present."""
        self._world, self._tables, self._catch_up = world, tables, catch_up
        self._lists: dict[str, Ints] = {}
        rig = world.rig or Rig()
        feeds = np.array([parse_shape(code) for code in rig.feeds], SHAPE)
        self._rig = patterns.Harness(
            world.rig is not None, rig.feeds_open_inlets, rig.takes_open_outlets, feeds
        )

    def edit(self, removed: Ints, layout: Layout, now: int, cargo: Records = None) -> Ints:
        """Remove some buildings and place others that fit. Returns the new ones' numbers.

        The pieces that `cargo` names get a lane even where they are unlinked.
        """
        self._world.lift(removed)
        added = self._world.place(layout)
        site = self._relink(removed, added)
        if cargo is not None:
            loaded = site.buildings["piece"][added[cargo["building"]]] + cargo["piece"]
            site.pieces["flags"][loaded] |= pieces.LOADED
        edit = patterns.Edit(
            removed,
            added,
            self._list("chains", int(site.changed[0])),
            self._list("retired", self._tables.lanes.used),
            now,
        )
        clusters = self._list("clusters", self._tables.clusters.used)
        slots = patterns.survey(self._tables.flow, site, edit, clusters)
        self._catch_up(contents(clusters))
        self._rebuild(site, edit, slots)
        self._load_sources(added)
        self._world.forget(removed)
        if len(removed) + len(added) > _BULK:
            self._lists.clear()
        return added

    def _relink(self, removed: Ints, added: Ints) -> pieces.Site:
        world, table = self._world, self._tables.pieces
        buildings = world.buildings.rows
        # A run of rows is rounded up by at most an eighth.
        fresh = int(TRAITS["pieces"][buildings["kind"][added]].sum()) * 9 // 8
        table.reserve(fresh)
        changed = self._list("changed", table.used + fresh)
        site = pieces.Site(world.grid.chunks, buildings, table.rows, changed)
        pieces.unfit(site, removed)
        pieces.fit(site, table.book, added)
        pieces.pair(site, _throwers_rearmost_first(buildings, np.concatenate((removed, added))))
        return site

    def _rebuild(self, site: pieces.Site, edit: patterns.Edit, slots: int) -> None:
        tables, chains = self._tables, int(edit.chains[0])
        # Every new node ends a chain, and a chain has two ends.
        tables.nodes.reserve(2 * chains)
        tables.lanes.reserve(chains)
        tables.slots.reserve(slots)
        nodes = tables.nodes.used + 2 * chains + SEATS
        lanes, roots = self._list("lanes", chains), self._list("roots", nodes)
        patterns.detach(tables.flow, site, edit, roots)
        patterns.weave(tables.flow, site, edit, self._rig, lanes, roots)
        tables.clusters.reserve(2 * chains)
        # Each sorted cluster, one to a chain's end at most, may start two blocks it cannot fill.
        tables.blocks.reserve(nodes // SEATS + 4 * chains + 2 * len(edit.removed))
        work = graph.Repair(
            lanes,
            roots,
            *(self._list(name, nodes) for name in ("touched", "path", "undecided", "sorted")),
        )
        graph.repair(tables.flow, work, edit.now)

    def _load_sources(self, added: Ints) -> None:
        buildings, nodes = self._world.buildings.rows, self._tables.nodes.rows
        sources = buildings[
            added[TRAITS["behaviour"][buildings["kind"][added]] == Behaviour.SOURCE]
        ]
        if len(sources):
            shapes = self._world.products(sources)
            nodes["low"][sources["node"]] = shapes["low"]
            nodes["high"][sources["node"]] = shapes["high"]

    def _list(self, name: str, capacity: int) -> Ints:
        """An empty work list. They are kept, since a small edit cannot afford fresh pages."""
        if len(self._lists.get(name, ())) <= capacity:
            self._lists[name] = new_list(capacity * 3 // 2)
        self._lists[name][0] = 0
        return self._lists[name]


def _throwers_rearmost_first(buildings: Records, numbers: Ints) -> Ints:
    behaviours = TRAITS["behaviour"][buildings["kind"][numbers]]
    numbers = numbers[(behaviours == Behaviour.LAUNCHER) | (behaviours == Behaviour.CATCHER)]
    dx, dy = np.array(STEPS)[buildings["rotation"][numbers]].T
    order: Ints = np.argsort(buildings["x"][numbers] * dx + buildings["y"][numbers] * dy)
    return numbers[order]
