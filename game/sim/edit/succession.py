"""What the buildings that an edit places take over from those that it removes.

In a move each building follows itself. Otherwise a belt follows the belt on its tile, and a station
the one that differs from it only by name. A successor is pointed at its forerunner's lanes and
segments, from which the edit then fills the new ones as it does for any building that stays.
"""

import numpy as np

from game.catalog.kind import IS_STATION, REMEMBERS, Behaviour, Carries
from game.catalog.tables import TRAITS
from game.kernels import Ints, Records
from game.sim.tick.live import Tables
from game.world.arranging import Motion, mirrored_ports
from game.world.history import places_of
from game.world.world import World


class Succession:
    def __init__(
        self, world: World, tables: Tables, removed: Ints, added: Ints, motion: Motion | None
    ) -> None:
        """The removed buildings are off the grid, but still readable."""
        self._world, self._tables, self._motion = world, tables, motion
        self._old, self._new = removed[:0], added[:0]
        if len(removed) and len(added):
            self._old, self._new = _pairs(world, removed, added, motion)

    @property
    def moved(self) -> tuple[Ints, Ints]:
        """In a move, the old buildings and the new one that follows each."""
        return (self._old, self._new) if self._motion else (self._old[:0], self._new[:0])

    def without_successor(self, removed: Ints) -> Ints:
        """The places among the removed buildings of those that nothing follows."""
        if not len(self._old):
            return np.arange(len(removed))
        return np.flatnonzero(~np.isin(removed, self._old))

    def take_lanes(self) -> None:
        if not len(self._old):
            return
        rows, buildings = self._tables.pieces.rows, self._world.buildings.rows
        pair, port = self._parts("pieces")
        old, kinds = buildings["piece"][self._old[pair]] + port, buildings["kind"][self._old[pair]]
        if self._motion and self._motion.flips:
            for kind in np.unique(kinds[TRAITS["is_lane"][kinds] == 0]).tolist():
                port[kinds == kind] = np.array(mirrored_ports(kind))[port[kinds == kind]]
        new = buildings["piece"][self._new[pair]] + port
        for field in ("lane", "offset", "length"):
            rows[field][new] = rows[field][old]

    def take_segments(self) -> None:
        old, new = self._rows("joints", "joint")
        segments = self._tables.joints.rows["segment"]
        segments[new] = segments[old]

    def take_stores(self) -> Records:
        """In a move, take over machines' own paint and what gates remember. Their clusters are at
        the present. Returns the old nodes, for `take_timers`."""
        tables, buildings = self._tables, self._world.buildings.rows
        if not self._motion:
            return tables.nodes.rows[:0]
        joints, (old, new) = tables.joints.rows, self._rows("joints", "joint")
        for field in ("amount", "colour"):
            joints[field][new] = joints[field][old]
        joints["amount"][old] = 0
        terminals, (old, new) = tables.terminals.rows, self._rows("terminals", "terminal")
        remembers = REMEMBERS[terminals["logic"][old]]
        if self._motion.flips:
            pair, port = self._parts("terminals")
            kinds = buildings["kind"][self._old[pair]]
            for kind in np.unique(kinds[remembers]).tolist():
                ports = port[kinds == kind]
                new[kinds == kind] += np.array(mirrored_ports(kind, Carries.SIGNAL))[ports] - ports
        for field in ("low", "high"):
            terminals[field][new[remembers]] = terminals[field][old[remembers]]
        return tables.nodes.rows[buildings["node"][self._old]]

    def take_timers(self, old: Records) -> None:
        """After the edit has made the new nodes."""
        if self._motion:
            nodes, new = self._tables.nodes.rows, self._world.buildings.rows["node"][self._new]
            for field in ("free_at", "turn"):
                nodes[field][new] = old[field]

    def _parts(self, trait: str) -> tuple[Ints, Ints]:
        """For each piece, joint or terminal: its pair, and its place among its building's."""
        counts = TRAITS[trait][self._world.buildings.rows["kind"][self._old]]
        pair, index = np.nonzero(np.arange(counts.max(initial=0)) < counts[:, None])
        return pair, index

    def _rows(self, trait: str, first: str) -> tuple[Ints, Ints]:
        (pair, index), firsts = self._parts(trait), self._world.buildings.rows[first]
        return firsts[self._old[pair]] + index, firsts[self._new[pair]] + index


def _pairs(world: World, removed: Ints, added: Ints, motion: Motion | None) -> tuple[Ints, Ints]:
    was, now = (motion or Motion()).of(world.layout_of(removed)), world.layout_of(added)
    _, ours, theirs = np.intersect1d(places_of(was), places_of(now), return_indices=True)
    old, new = was.rows[ours], now.rows[theirs]
    follows = (old["kind"] == new["kind"]) & (old["rotation"] == new["rotation"])
    if not motion:
        belts = TRAITS["behaviour"] == Behaviour.BELT
        follows &= IS_STATION[TRAITS["track"][old["kind"]]]
        follows |= belts[old["kind"]] & belts[new["kind"]]
    return removed[ours[follows]], added[theirs[follows]]
