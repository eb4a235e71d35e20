"""A trial takes a fingerprint of each block of a cluster, and compares them once a second.

A comparison stops at the first node that differs, and begins with the one that differed last
time, so a cluster that does not repeat pays for little more than the first fingerprints.
"""

from typing import NamedTuple

import numpy as np

from game.catalog.kind import Behaviour
from game.kernels import Ints, Record, Records, inlined, inner, kernel
from game.sim.tick.fingerprints import fail, stirred
from game.sim.tick.lanes import place_of, slot_of
from game.sim.tick.live import NEVER, SEATS, WINDOW, LiveArrays, Wiring
from game.sim.tick.logic import tied_node
from game.sim.tick.repeating import owns_lane
from game.sim.tick.trunk_rows import DOCK_SLOTS, LONGEST_PERIOD
from game.world.table import append

MOST_TO_WAKE = 100_000
"""A cluster rests only if its nodes times the windows of its period are at most this, since an
edit may have to tick it for two periods. As many are rehearsed in one window."""
_MOST_STARTED, _MOST_ON_TRIAL = 20_000, 100_000
"""In nodes. Those on trial are brought to the present all at once, so they are kept few."""
_MARK_BITS = 64 // SEATS
_AFTER_AN_EDIT = 300
_GOOD_REST = 1800
"""A rest that is broken sooner than this counts as a failed trial."""


class Examination(NamedTuple):
    clusters: Records
    """Only the rows that have ever been used."""
    now: int
    every: int
    """The ticks between comparisons, which keep in step with trunks' strides."""


@kernel
def list_due(exam: Examination, on_trial: int, due: Ints) -> int:
    """List those to compare or to begin with. Returns how many nodes are then on trial."""
    room, total = min(_MOST_STARTED, _MOST_ON_TRIAL - on_trial), 0
    for number in range(1, len(exam.clusters)):
        cluster = exam.clusters[number]
        if cluster.trial:
            total += cluster.size
            if (exam.now - cluster.trial) % exam.every == 0:
                append(due, number)
        elif not cluster.period and cluster.next_trial <= exam.now and room > 0:
            fits = 0 < cluster.size * exam.every <= MOST_TO_WAKE * WINDOW
            if fits and cluster.split_at == NEVER:
                room, total = room - cluster.size, total + cluster.size
                append(due, number)
    return total


@kernel
def examine(live: LiveArrays, wiring: Wiring, exam: Examination, due: Ints, proven: Ints) -> None:
    """The clusters are at the present. Those that have come back get their period."""
    budget, now = MOST_TO_WAKE, exam.now
    for number in due:
        cluster = live.clusters[number]
        ticks = now - cluster.trial
        if not cluster.trial:
            _begin(live, wiring, cluster, now)
        elif not _is_as_it_was(live, wiring, cluster, now):
            longer = ticks + exam.every
            if longer > LONGEST_PERIOD or cluster.size * longer > MOST_TO_WAKE * WINDOW:
                fail(cluster, now)
        elif not _list_docks(live, cluster, number, ticks):
            fail(cluster, now)
        elif budget <= 0:
            _release_docks(live, cluster)
            cluster.trial = now
        else:
            budget -= cluster.size * ticks // WINDOW
            cluster.period, cluster.trial, cluster.next_trial = ticks, 0, now
            _forget_paces(live, cluster)
            append(proven, number)


@kernel
def count_firings(live: LiveArrays, listed: Ints) -> None:
    """Called before a rehearsal and after it, this leaves each node's firings in a period."""
    for number in listed:
        own = live.clusters[number].first
        while own:
            block = live.blocks[own]
            for seat in range(SEATS):
                block.fired[seat] = live.nodes[block.node[seat]].firings - block.fired[seat]
            own = block.next


@kernel
def list_docked_arms(live: LiveArrays, listed: Ints, arms: Ints) -> None:
    for number in listed:
        dock = live.clusters[number].first_dock
        while dock:
            append(arms, live.docks[dock].arm)
            dock = live.docks[dock].next_in_cluster


@kernel
def rouse(live: LiveArrays, listed: Ints, now: int) -> None:
    """End the rest or the trial of clusters that are at the present."""
    for number in listed:
        cluster = live.clusters[number]
        if cluster.period and now - cluster.next_trial >= _GOOD_REST:
            cluster.failures = 0
        if cluster.period or cluster.trial:
            fail(cluster, now)
        waits = cluster.next_trial if cluster.next_trial < NEVER else 0
        cluster.next_trial = max(waits, now + _AFTER_AN_EDIT)
        cluster.period = cluster.owes_stride = 0
        _release_docks(live, cluster)


@inner
def _begin(live: LiveArrays, wiring: Wiring, cluster: Record, now: int) -> None:
    number, cluster.trial, cluster.suspect = cluster.first, now, cluster.first
    while number:
        block = live.blocks[number]
        block.fingerprint, block.marks = 1, 0
        for seat in range(SEATS):
            node = live.nodes[block.node[seat]]
            own = _fingerprint(live, wiring, node, now)
            block.fingerprint = stirred(block.fingerprint, own)
            block.marks |= _mark_of(own) << _MARK_BITS * seat
            block.fired[seat] = 0
            if node.behaviour == Behaviour.CIRCUIT and _reads_outside(live, wiring, node.circuit):
                cluster.trial, cluster.next_trial = 0, NEVER
        number = block.next


@inner
def _forget_paces(live: LiveArrays, cluster: Record) -> None:
    """A lane's running mean would stay as it is, so the rehearsal is left to measure it afresh."""
    number = cluster.first
    while number:
        for node in live.blocks[number].node:
            for lane in live.nodes[node].lanes:
                live.lanes[lane].pace = 0
        number = live.blocks[number].next


@inner
def _reads_outside(live: LiveArrays, wiring: Wiring, number: int) -> bool:
    """A belt that has no node at either end is in no cluster, and may change unseen."""
    circuit = wiring.circuits[number]
    for step in wiring.steps[circuit.first : circuit.first + circuit.sensors]:
        terminal = wiring.terminals[step.terminal]
        if terminal.lane and not tied_node(live, terminal):
            return True
    return False


@inner
def _is_as_it_was(live: LiveArrays, wiring: Wiring, cluster: Record, now: int) -> bool:
    number, seat = cluster.suspect, cluster.suspect_seat
    block = live.blocks[number]
    if _differs(block, seat, _fingerprint(live, wiring, live.nodes[block.node[seat]], now)):
        return False
    while True:
        block, bits = live.blocks[number], np.uint64(1)
        for seat in range(SEATS):
            own = _fingerprint(live, wiring, live.nodes[block.node[seat]], now)
            bits = stirred(bits, own)
            if _differs(block, seat, own):
                cluster.suspect, cluster.suspect_seat = number, seat
                return False
        if bits != block.fingerprint:
            cluster.suspect = number
            return False
        number = block.next or cluster.first
        if number == cluster.suspect:
            return True


@inlined
def _mark_of(fingerprint: np.uint64) -> int:
    return int(np.int64(fingerprint >> np.uint64(64 - _MARK_BITS)))


@inlined
def _differs(block: Record, seat: int, fingerprint: np.uint64) -> bool:
    """A node with another mark has changed. One with the same may have, too."""
    return bool(block.marks >> _MARK_BITS * seat & (1 << _MARK_BITS) - 1 != _mark_of(fingerprint))


@inner
def _list_docks(live: LiveArrays, cluster: Record, own: int, period: int) -> bool:
    """Its docks then go by their history, which can be done if each passed only one thing."""
    number, is_steady = cluster.first, True
    while number:
        for node_number in live.blocks[number].node:
            node = live.nodes[node_number]
            tap = live.segments[node.segment].first if node.behaviour == Behaviour.PIPE else 0
            found = node.dock if node.behaviour == Behaviour.TRUNK else 0
            while found or tap:
                if found:
                    dock = live.docks[found]
                    dock.cluster, dock.anchor = own, cluster.time // live.headway
                    dock.strides = period // live.headway
                    dock.next_in_cluster, cluster.first_dock = cluster.first_dock, found
                    is_steady &= dock.steady_since <= cluster.trial
                found, tap = live.joints[tap].dock, live.joints[tap].next
        number = live.blocks[number].next
    if not is_steady:
        _release_docks(live, cluster)
    return is_steady


@inner
def _release_docks(live: LiveArrays, cluster: Record) -> None:
    while cluster.first_dock:
        dock = live.docks[cluster.first_dock]
        dock.cluster, cluster.first_dock = 0, dock.next_in_cluster


@inner
def _fingerprint(live: LiveArrays, wiring: Wiring, node: Record, now: int) -> np.uint64:
    """Of all that a save would hold of a node, and of how long its taps have been idle."""
    bits = stirred(np.uint64(1), max(node.free_at - now, 0) << 8 | node.turn)
    for port in range(node.ports):
        if owns_lane(live, node, port):
            bits = _of_lane(live, live.lanes[node.lanes[port]], bits, now)
    if node.behaviour == Behaviour.PIPE:
        bits = _of_segment(live, live.segments[node.segment], bits, now)
    elif node.behaviour == Behaviour.TRUNK:
        bits = _of_dock(live.docks[node.dock], bits, now)
    elif node.behaviour == Behaviour.CIRCUIT:
        bits = _of_circuit(wiring, wiring.circuits[node.circuit], bits)
    elif node.ports and node.behaviour in (Behaviour.LOADER.value, Behaviour.UNLOADER.value):
        hold = live.holds[node.hold]
        for load in range(hold.count):
            bits = stirred(stirred(bits, hold.low[load]), hold.amount[load] << 32 | hold.high[load])
    return bits


@inlined
def _of_lane(live: LiveArrays, lane: Record, bits: np.uint64, now: int) -> np.uint64:
    bits = stirred(bits, lane.count)
    for index in range(lane.count):
        slot = slot_of(live, lane, index)
        bits = stirred(stirred(bits, slot.low), place_of(live, lane, index, now) << 32 | slot.high)
    return bits


@inlined
def _of_segment(live: LiveArrays, segment: Record, bits: np.uint64, now: int) -> np.uint64:
    bits, number = stirred(bits, _paint_in(segment)), segment.first
    while number:
        tap = live.joints[number]
        bits = stirred(bits, _paint_in(tap) << 8 | tap.idle)
        if tap.dock:
            bits = _of_dock(live.docks[tap.dock], bits, now)
        number = tap.next
    return bits


@inlined
def _paint_in(holder: Record) -> int:
    return int(holder.amount) << 4 | int(holder.colour) if holder.amount else 0


@inner
def _of_dock(dock: Record, bits: np.uint64, now: int) -> np.uint64:
    for rank in range(DOCK_SLOTS):
        at = (dock.take + rank) % DOCK_SLOTS
        bits = stirred(bits, max(dock.stamp[at] - now, 0) << 1 | dock.is_full[at])
        if dock.is_full[at]:
            bits = stirred(stirred(bits, dock.low[at]), dock.high[at])
    return bits


@inlined
def _of_circuit(wiring: Wiring, circuit: Record, bits: np.uint64) -> np.uint64:
    for step in wiring.steps[circuit.first : circuit.first + circuit.length]:
        for index in range(wiring.terminals[step.terminal].count if step.terminal > 0 else 0):
            terminal = wiring.terminals[step.terminal + index]
            bits = stirred(stirred(bits, terminal.low), terminal.high)
    return bits
