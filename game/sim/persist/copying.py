"""Copies a running world as it is at one tick, a little at a time, for another thread to read.

What only commands change is copied first, and again if a command comes meanwhile. Then the tick is
chosen. Each cluster is copied after that at leisure, or else just before it would move on. One that
rests can be taken back to that tick whenever its turn comes. The copy has only the fields that a
state is read from, and only the slots that hold a shape.
"""

from collections.abc import Callable, Iterator
from copy import copy
from typing import NamedTuple

import numpy as np

from game.catalog.kind import Behaviour
from game.kernels import Ints, Record, Records, inlined, kernel
from game.sim.core import Core
from game.sim.persist import freezing
from game.sim.state import State
from game.sim.tick.lanes import slot_of
from game.sim.tick.live import NEVER, SEATS, WINDOW, LiveArrays, Wiring
from game.sim.tick.repeating import owns_lane
from game.world.layout import Layout
from game.world.table import Table, in_batches

_FIELDS = {
    "pieces": ("lane", "offset", "length"),
    "nodes": ("free_at", "hold", "turn"),
    "joints": ("segment", "amount", "colour", "index", "count"),
    "segments": ("amount", "anchor", "colour"),
    "terminals": ("low", "high"),
}
_LANE_FIELDS = ("ready", "epoch", "base", "length", "head", "count")
_TRUNKS = ("arms", "runs", "trunk_slots")
_WHOLE = ("slots", "holds", "docks", *_TRUNKS)
_HOLDING = (Behaviour.LOADER.value, Behaviour.UNLOADER.value)
BYTES_AT_ONCE, BUILDINGS_AT_ONCE, NODES_AT_ONCE, RUNS_AT_ONCE = 1 << 19, 1 << 15, 8000, 100
"""Each takes about a millisecond or less."""


class _Twin(NamedTuple):
    """The copy's own tables, as kernels take them."""

    live: LiveArrays
    terminals: Records
    slots_used: Ints


class Copy:
    def __init__(self, core: Core, finished: Callable[[], None]) -> None:
        self.commands = 0
        """The world had been given so many commands at the tick that is copied."""
        self.has_begun = False
        """The tick has been chosen."""
        self.restarts = 0
        """So many times has a command or a new belt speed made it start again."""
        self._core, self._tables = core, copy(core.tables)
        self._slots_used = np.zeros(1, np.int64)
        self._trunks: Iterator[None] = iter(())
        self._steps = self._all_steps(finished)

    def proceed(self) -> bool:
        """Do a little more, between ticks. Tells whether any is left."""
        return next(self._steps, True) is None

    def state(self) -> State:
        """Any thread may ask for it once, when nothing is left to do."""
        return freezing.joined(self._header(), self._parts())

    def keep_trunks(self) -> None:
        """A stride or an edit is about to change them."""
        for _ in self._trunks:
            pass

    def keep(self, listed: Ints, to: int) -> None:
        """Some clusters are about to run on to a tick. With `NEVER` they are about to be changed,
        which wakes their trunks too."""
        if to == NEVER:
            self.keep_trunks()
        if self.has_begun and to > self._frozen.tick:
            self._copy_clusters(
                listed[listed < len(self._unread)], len(self._core.tables.blocks.rows)
            )

    def _parts(self) -> Iterator[tuple[Layout, dict[str, Records]]]:
        """Each part of the buildings is let go as it is read, so the state takes their place."""
        frozen = self._frozen
        del self._frozen, self._tables
        while self._buildings:
            frozen.world.buildings = self._buildings.pop(0)
            yield freezing.read(frozen, frozen.world.numbers())

    def _all_steps(self, finished: Callable[[], None]) -> Iterator[None]:
        core = self._core
        seen, preparing = (core.commands, core.belt_speed), self._prepare()
        while next(preparing, True) is None:
            yield
            if seen != (core.commands, core.belt_speed):
                seen, preparing = (core.commands, core.belt_speed), self._prepare()
                self.restarts += 1
        self._begin()
        yield
        for _ in self._trunks:
            yield
        for listed in self._batches(False) + self._batches(True):
            while self._copy_clusters(listed, NODES_AT_ONCE // SEATS):
                yield
            yield
        finished()

    def _prepare(self) -> Iterator[None]:
        """Copy what only commands change."""
        core, tables, twin = self._core, self._core.tables, self._tables
        self._buildings: list[Table] = []
        for name, fields in (_FIELDS | {"lanes": _LANE_FIELDS} | dict.fromkeys(_WHOLE, ())).items():
            setattr(twin, name, getattr(tables, name).twin(fields))
        for first in range(0, core.world.buildings.used, BUILDINGS_AT_ONCE):
            self._buildings.append(core.world.buildings.part(first, BUILDINGS_AT_ONCE))
            yield
        # Fresh pages are slow to touch, so whatever may have to be copied all at once is touched
        # now: holds, docks, trunks, and the lanes of a huge cluster in view.
        for name in (*_FIELDS, "holds", "docks", *_TRUNKS):
            yield from _copying(getattr(tables, name), getattr(twin, name))
        shapes = self._slots_used[0] = 0
        for rows in _slices(tables.lanes):
            shapes += (more := int(tables.lanes.rows["count"][rows].sum()))
            twin.lanes.rows["count"][rows] = twin.slots.rows["stamp"][shapes - more : shapes] = 0
            yield
        for rows in _slices(tables.lanes):
            _copy_loose_lanes(tables.live, self._twin, rows.start, rows.stop)
            yield
        # This leaves them little to catch up on at the tick that is chosen.
        for listed in self._batches(False):
            core.catch_up(listed)
            yield
        yield from self._catch_up_trunks()

    def _begin(self) -> None:
        """Make the present the tick that is copied."""
        core, tables, twin = self._core, self._core.tables, self._tables
        core.settle_counts()
        self.commands, self.has_begun = core.commands, True
        self._header: Callable[[], State] = freezing.header_later(core)
        twin.headway = tables.headway
        tables.holds.copy_into(twin.holds, slice(tables.holds.used))
        tables.docks.copy_into(twin.docks, slice(tables.docks.used))
        frozen = self._frozen = copy(core)
        frozen.world, frozen.tables, frozen.railway = copy(core.world), twin, copy(core.railway)
        frozen.railway.trains = {at: copy(train) for at, train in core.railway.trains.items()}
        # For each cluster, this is its first block that has not been copied.
        self._unread: Ints = tables.clusters.rows["first"][: tables.clusters.used].copy()
        self._trunks = self._copy_trunks()

    def _copy_trunks(self) -> Iterator[None]:
        yield from self._catch_up_trunks()
        for name in _TRUNKS:
            yield from _copying(getattr(self._core.tables, name), getattr(self._tables, name))

    def _catch_up_trunks(self) -> Iterator[None]:
        networks = self._core.tables.networks
        rows = networks.rows[: networks.used]
        rows = rows[rows["period"] > 0]
        for runs in in_batches(rows["first_run"], rows["size"], RUNS_AT_ONCE):
            self._core.networks.catch_up(runs)
            yield

    def _batches(self, resting: bool) -> list[Ints]:
        clusters = self._core.tables.clusters
        rows = clusters.rows[: clusters.used]
        listed = np.flatnonzero((rows["size"] > 0) & ((rows["period"] > 0) == resting))
        if self.has_begun:
            listed = listed[listed < len(self._unread)]
        work = rows["size"][listed] * (rows["period"][listed] // WINDOW // 2 + 1)
        return in_batches(listed.astype(np.int32), work, NODES_AT_ONCE)

    def _copy_clusters(self, listed: Ints, blocks: int) -> bool:
        """Copy at most so many of their blocks. Tells whether any are left."""
        core, tables = self._core, self._core.tables
        listed = listed[self._unread[listed] > 0].astype(np.int32)
        if len(resting := listed[tables.clusters.rows["period"][listed] > 0]):
            core.look_back(resting, self._frozen.tick)
        return _copy_blocks(tables.live, tables.wiring, self._twin, listed, self._unread, blocks)

    @property
    def _twin(self) -> _Twin:
        return _Twin(self._tables.live, self._tables.terminals.rows, self._slots_used)


def _slices(table: Table) -> list[slice]:
    step = max(BYTES_AT_ONCE // table.rows.itemsize, 1)
    return [slice(first, min(first + step, table.used)) for first in range(0, table.used, step)]


def _copying(table: Table, twin: Table) -> Iterator[None]:
    for rows in _slices(table):
        table.copy_into(twin, rows)
        yield


@kernel
def _copy_loose_lanes(live: LiveArrays, twin: _Twin, first: int, stop: int) -> None:
    """A lane with no node at either end is in no cluster, and its stamps never change."""
    for number in range(first, stop):
        if not live.lanes[number].producer and not live.lanes[number].consumer:
            _copy_lane(live, twin, number)


@kernel
def _copy_blocks(
    live: LiveArrays, wiring: Wiring, twin: _Twin, listed: Ints, unread: Ints, most: int
) -> bool:
    for number in listed:
        cluster = live.clusters[number]
        while unread[number]:
            if not most:
                return True
            block, most = live.blocks[unread[number]], most - 1
            for node in block.node:
                if node:
                    _copy_node(live, wiring, twin, node, cluster)
            unread[number] = block.next
        # Trunks serve the docks of a cluster that is awake, so those were copied with the tick.
        dock = cluster.first_dock
        while dock:
            twin.live.docks[dock] = live.docks[dock]
            dock = live.docks[dock].next_in_cluster
    return False


@inlined
def _copy_node(live: LiveArrays, wiring: Wiring, twin: _Twin, number: int, cluster: Record) -> None:
    node, kept = live.nodes[number], twin.live
    kept.nodes[number].free_at, kept.nodes[number].turn = node.free_at, node.turn
    for port in range(node.ports):
        if owns_lane(live, node, port):
            _copy_lane(live, twin, node.lanes[port])
    if node.behaviour == Behaviour.PIPE:
        segment, own = live.segments[node.segment], kept.segments[node.segment]
        own.amount, own.colour, tap = segment.amount, segment.colour, segment.first
        while tap:
            joint = live.joints[tap]
            kept.joints[tap].amount, kept.joints[tap].colour = joint.amount, joint.colour
            tap = joint.next
    elif node.behaviour == Behaviour.CIRCUIT:
        circuit = wiring.circuits[node.circuit]
        for step in wiring.steps[circuit.first : circuit.first + circuit.length]:
            for index in range(wiring.terminals[step.terminal].count if step.terminal > 0 else 0):
                terminal = wiring.terminals[step.terminal + index]
                signal = twin.terminals[step.terminal + index]
                signal.low, signal.high = terminal.low, terminal.high
    elif cluster.period and node.ports and node.behaviour in _HOLDING:
        kept.holds[node.hold] = live.holds[node.hold]


@inlined
def _copy_lane(live: LiveArrays, twin: _Twin, number: int) -> None:
    lane, own = live.lanes[number], twin.live.lanes[number]
    own.ready, own.epoch, own.length, own.count = lane.ready, lane.epoch, lane.length, lane.count
    own.base = twin.slots_used[0]
    for index in range(lane.count):
        twin.live.slots[own.base + index] = slot_of(live, lane, index)
    twin.slots_used[0] += lane.count
