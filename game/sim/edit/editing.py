"""One edit, from the grid to the repaired graph.

Its cost follows the lanes, segments and circuits that it touches. It first finds them, changing
nothing that flows; then their clusters are brought to the present; and only then are they rebuilt.
"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from game.catalog.kind import PAINTWORKS, Behaviour
from game.catalog.kinds import by_kind
from game.catalog.tables import TRAITS
from game.kernels import Ints, Records
from game.sim.edit import graph, joints, patterns, pieces, plumbing
from game.sim.edit.pairing import pair
from game.sim.edit.salvage import cap_paint, salvage
from game.sim.edit.succession import Succession
from game.sim.tick.holds import contents_of
from game.sim.tick.live import SEATS, Tables
from game.sim.trains.railway import Railway, tracked
from game.sim.trunks.editing import TrunkEdit
from game.sim.trunks.networks import Networks
from game.sim.wires import circuits, terminals
from game.world.arranging import Motion
from game.world.history import Contents
from game.world.layout import Layout
from game.world.rig import Rig
from game.world.table import contents, new_list
from game.world.world import World, rig_fields

NOBODY: Ints = np.empty(0, np.int32)
_GIVES = by_kind(lambda kind: kind.behaviour in (Behaviour.SOURCE, Behaviour.WELL))
_DRILLS = by_kind(lambda kind: kind.behaviour == Behaviour.DRILL)
_PAINTWORKS = by_kind(lambda kind: int(kind.behaviour in PAINTWORKS))
_BULK = 20_000
"""After an edit of more buildings than this, its work lists are given back to the system."""


class Edited(NamedTuple):
    added: Ints
    dropped: Counter[int]
    """Paint, by colour."""
    lost: int
    """As `Outcome.lost`."""
    held: Contents
    """What went with the removed buildings."""


class Editor:
    def __init__(
        self, world: World, tables: Tables, networks: Networks, disturb: Callable[[Ints], None]
    ) -> None:
        """`disturb` brings clusters to the present, to be changed."""
        self._world, self._tables, self._networks, self._disturb = world, tables, networks, disturb
        self.railway = Railway(world, tables, disturb)
        self._lists: dict[str, Ints] = {}
        rig = world.rig or Rig()
        self._rig = patterns.RigRules(
            world.rig is not None,
            rig.feeds_open_inlets,
            rig.takes_open_outlets,
            rig.fills_unfed_segments,
            rig.drains_unused_segments,
            rig_fields(rig),
        )

    def edit(
        self,
        removed: Ints,
        layout: Layout,
        now: int,
        cargo: Records = None,
        emptied: Ints = NOBODY,
        motion: Motion | None = None,
    ) -> Edited:
        """Remove some buildings, place others that fit, and take the shapes off the `emptied`.

        The pieces that `cargo` names get a lane even where they are unlinked.
        """
        world, tables = self._world, self._tables
        torn_up = tracked(world, removed)
        handover = self.railway.hand_over(torn_up, motion, now)
        if world.rig and world.block_count:
            # What an arm faces decides whether the rig serves it.
            self._networks.disturb()
        world.lift(removed)
        added = world.place(layout)
        tables.paintworks = int(world.by_kind @ _PAINTWORKS)
        repaired = pair(world, removed, added, self._list("repaired", world.buildings.used))
        succession = Succession(world, tables, removed, added, motion)
        trunks = TrunkEdit(world, tables, self._networks, removed, added, emptied)
        trunks.rebuild(motion, succession.moved)
        repaired = trunks.redock(repaired)
        site = self._relink(removed, added, repaired, emptied)
        succession.take_lanes()
        if cargo is not None:
            loaded = site.buildings["piece"][added[cargo["building"]]] + cargo["piece"]
            site.pieces["flags"][loaded] |= pieces.LOADED
        chains = self._list("chains", int(site.changed[0]))
        retired = self._list("retired", tables.lanes.used)
        watched = self._list("watched", tables.terminals.used)
        edit = patterns.Edit(removed, added, chains, retired, watched, now)
        listed = self._list("clusters", tables.clusters.used)
        slots = patterns.survey(tables.live, site, edit, listed)
        pipes = self._trace_pipes(removed, added, repaired, succession)
        wires = self._trace_wires(edit, repaired, pipes)
        clusters = contents(listed)
        if pipes:
            clusters = np.union1d(clusters, plumbing.clusters_of(tables, pipes))
        if wires:
            clusters = np.union1d(clusters, circuits.clusters_of(world, tables, wires))
        self._disturb(
            np.union1d(clusters, docked) if len(docked := trunks.clusters()) else clusters
        )
        held = trunks.held
        if len(doomed := succession.without_successor(removed)):
            held |= salvage(world, tables, self.railway, removed, doomed, bool(motion), now)
        timers = succession.take_stores()
        lost = int(tables.lanes.rows["count"][contents(retired)].sum()) if motion else 0
        dropped = self._rebuild(site, edit, slots, pipes, wires)
        cap_paint(held, dropped)
        if motion:
            lost -= int(tables.lanes.rows["count"][contents(self._lists["lanes"])].sum())
        succession.take_timers(timers)
        self.load_sources(added)
        if len(laid := tracked(world, added)) + len(torn_up):
            shapes, paint = contents_of(self.railway.edit(torn_up, laid, handover, now))
            lost, dropped = lost + shapes, dropped + paint
        shapes, paint = trunks.finish(succession.moved)
        lost, dropped = lost + (shapes if motion else 0), dropped + paint
        world.forget(removed)
        if len(removed) + len(added) > _BULK:
            self._lists.clear()
        return Edited(added, dropped, lost, {k: rows for k, rows in held.items() if len(rows)})

    def segments_of(self, numbers: Ints) -> plumbing.PipeSurvey:
        """The segments that buildings are part of. Their clusters may be behind, or resting."""
        standing = plumbing.plumbed(self._world, numbers)
        found = self._list("joints", self._tables.joints.used)
        return plumbing.traced(self._world, self._tables, NOBODY, standing, found)

    def _relink(self, removed: Ints, added: Ints, repaired: Ints, emptied: Ints) -> pieces.Worksite:
        world, table = self._world, self._tables.pieces
        buildings = world.buildings.rows
        # A run of rows is rounded up by at most an eighth.
        fresh = int(TRAITS["pieces"][buildings["kind"][added]].sum()) * 9 // 8
        table.reserve(fresh)
        changed = self._list("changed", table.used + fresh)
        site = pieces.Worksite(world.grid.chunks, buildings, table.rows, changed)
        pieces.unfit(site, removed, emptied)
        pieces.fit(site, table.free_list, added)
        pieces.throw(site, repaired)
        return site

    def _trace_pipes(
        self, removed: Ints, added: Ints, repaired: Ints, succession: Succession
    ) -> plumbing.PipeSurvey | None:
        world, tables = self._world, self._tables
        gone, added, repaired = (plumbing.plumbed(world, n) for n in (removed, added, repaired))
        if not len(gone) + len(added) + len(repaired):
            return None
        tables.joints.reserve(int(TRAITS["joints"][world.buildings.rows["kind"][added]].sum()))
        joints.fit(plumbing.pipework(world, tables), tables.joints.free_list, added)
        succession.take_segments()
        found = self._list("joints", tables.joints.used)
        return plumbing.traced(world, tables, gone, np.concatenate((added, repaired)), found)

    def _trace_wires(
        self, edit: patterns.Edit, repaired: Ints, pipes: plumbing.PipeSurvey | None
    ) -> circuits.WireSurvey | None:
        """A circuit is rebuilt too when a lane or segment is that it reads or steers."""
        world, tables = self._world, self._tables
        gone, added, repaired = (
            circuits.wired(world, n) for n in (edit.removed, edit.added, repaired)
        )
        watched = contents(edit.watched)
        if pipes:
            watched = np.concatenate((watched, tables.joints.rows["building"][pipes.members]))
        watched = watched.compress(
            tables.terminals.rows["circuit"][world.buildings.rows["terminal"][watched]]
        )
        if not len(gone) + len(added) + len(watched):
            return None
        fresh = int(TRAITS["terminals"][world.buildings.rows["kind"][added]].sum())
        tables.terminals.reserve(fresh)
        found = self._list("terminals", tables.terminals.used + fresh)
        standing = np.concatenate((added, repaired, watched))
        return circuits.traced(world, tables, added, gone, standing, found)

    def _rebuild(
        self,
        site: pieces.Worksite,
        edit: patterns.Edit,
        slots: int,
        pipes: plumbing.PipeSurvey | None,
        wires: circuits.WireSurvey | None,
    ) -> Counter[int]:
        tables, chains = self._tables, int(edit.chains[0])
        segments = int(pipes.groups.max(initial=-1)) + 1 if pipes else 0
        stations = int(np.count_nonzero(TRAITS["wagons"][site.buildings["kind"][edit.added]]))
        # Every new node is one of a chain's two ends, or a station's, a segment's or a circuit's.
        fresh = 2 * chains + stations + segments
        fresh += int(wires.groups.max(initial=-1)) + 1 if wires else 0
        tables.nodes.reserve(fresh)
        tables.lanes.reserve(chains)
        tables.slots.reserve(slots)
        tables.segments.reserve(segments)
        tables.clusters.reserve(fresh)
        nodes = tables.nodes.used + fresh + SEATS
        # Each cluster that is sorted may start four blocks that it cannot fill.
        tables.blocks.reserve(nodes // SEATS + 4 * (fresh + int(edit.retired[0])))
        lanes, roots = self._list("lanes", chains), self._list("roots", nodes)
        live, dropped = tables.live, Counter[int]()
        patterns.detach(live, site, edit, roots)
        patterns.weave(live, site, edit, self._rig, lanes, roots)
        if pipes:
            dropped = plumbing.replumb(self._world, tables, self._rig, pipes, roots, edit.now)
        made = circuits.rewire(self._world, tables, wires, roots, edit.now) if wires else NOBODY
        spare = (self._list(f"repair {name}", nodes) for name in graph.Repair._fields[2:])
        graph.repair(live, graph.Repair(lanes, roots, *spare), edit.now)
        if pipes:
            joints.tie(live, pipes.members)
        if wires:
            terminals.tie(live, tables.wiring, made, wires.freed, edit.now)
        return dropped

    def load_sources(self, added: Ints) -> None:
        """Give extractors, wells, sources and drills their product and their rate."""
        buildings, tables = self._world.buildings.rows, self._tables
        if self._world.block_count:
            drills = buildings[added.compress(_DRILLS[buildings["kind"][added]])]
            seams, arms = self._world.seams_under(drills), tables.arms.rows
            arms["low"][drills["arm"]], arms["high"][drills["arm"]] = seams["low"], seams["high"]
            arms["yields"][drills["arm"]] = seams["grade"] * self._world.upgrades.drilling
        if len(added := added.compress(_GIVES[buildings["kind"][added]])):
            sources = buildings[added]
            given, wells = self._world.products(sources), sources["joint"] > 0
            for word in ("low", "high"):
                tables.nodes.rows[word][sources["node"][~wells]] = given[word][~wells]
            tables.joints.rows["gives"][sources["joint"][wells]] = given["paint"][wells]
            traits = TRAITS[sources["kind"]]
            boost = np.where(traits["needs_field"], self._world.upgrades.extraction, 1)
            tables.nodes.rows["period"][sources["node"][~wells]] = (traits["period"] // boost)[
                ~wells
            ]
            tables.joints.rows["litres"][sources["joint"][wells]] = (traits["litres"] * boost)[
                wells
            ]

    def _list(self, name: str, capacity: int) -> Ints:
        """An empty work list. They are kept, since a small edit cannot afford fresh pages."""
        if len(self._lists.get(name, ())) <= capacity:
            self._lists[name] = new_list(capacity * 3 // 2)
        self._lists[name][0] = 0
        return self._lists[name]
