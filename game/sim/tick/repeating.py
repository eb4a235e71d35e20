"""Moves a resting cluster through time, for whoever wants to look at it.

Its state repeats, so whole periods are a shift of its timestamps, forwards or back. The rest is
ticked, with its docks served as the trunks served them in the period that was seen.
"""

from game.catalog.kind import Behaviour
from game.kernels import Record, inlined, inner
from game.sim.tick.docks import put_in, recalled, take_from
from game.sim.tick.lanes import wake
from game.sim.tick.live import NEVER, SEATS, WINDOW, LiveArrays, Wiring


@inlined
def owns_lane(live: LiveArrays, node: Record, port: int) -> bool:
    """Each lane of a cluster has one owner: its consumer, or else its producer."""
    return bool(
        node.lanes[port] and (port < node.inlets or not live.lanes[node.lanes[port]].consumer)
    )


@inner
def skip_towards(live: LiveArrays, wiring: Wiring, cluster: Record, to: int) -> int:
    """Shift it to within a period before a tick. Returns by how many periods."""
    # A shift keeps a stride that has been taken, and the trunks may not have taken this one yet.
    is_early = cluster.first_dock > 0 and to % WINDOW == 0 and to > live.strode
    periods: int = (to - is_early - cluster.time) // cluster.period
    ticks, number = periods * cluster.period, cluster.first if periods else 0
    while number:
        block = live.blocks[number]
        block.soonest = _later(block.soonest, ticks)
        for seat in range(SEATS):
            block.wake[seat] = _later(block.wake[seat], ticks)
            if block.node[seat]:
                node = live.nodes[block.node[seat]]
                node.firings += periods * block.fired[seat]
                # One that never fires has been idle for longer and longer.
                node.free_at += ticks if block.fired[seat] else 0
                _shift(live, wiring, node, ticks)
        number = block.next
    number = cluster.first_dock if periods else 0
    while number:
        dock = live.docks[number]
        for slot in range(len(dock.stamp)):
            dock.stamp[slot] += ticks
        number = dock.next_in_cluster
    cluster.time += ticks
    return periods


@inner
def replay_stride(live: LiveArrays, cluster: Record) -> None:
    number, tick, cluster.owes_stride = cluster.first_dock, cluster.time, 0
    while number:
        dock = live.docks[number]
        for _ in range(recalled(dock, tick, live.headway)[1]):
            if dock.sends:
                take_from(dock, tick)
            else:
                put_in(dock, (dock.load_low, dock.load_high), tick)
            wake(live, dock.node, tick)
        number = dock.next_in_cluster


@inlined
def _shift(live: LiveArrays, wiring: Wiring, node: Record, ticks: int) -> None:
    for port in range(node.ports):
        if owns_lane(live, node, port):
            lane = live.lanes[node.lanes[port]]
            lane.ready, lane.opens = _later(lane.ready, ticks), lane.opens + ticks
            lane.epoch += ticks
            lane.entered += ticks if lane.entered else 0
    if node.behaviour == Behaviour.CIRCUIT:
        wiring.circuits[node.circuit].due = _later(wiring.circuits[node.circuit].due, ticks)
    elif node.behaviour == Behaviour.PIPE:
        segment = live.segments[node.segment]
        segment.due += ticks
        number = segment.first
        while number:
            # Every window's paint moves in its first tick, so none has to be remembered.
            live.joints[number].worked, number = 0, live.joints[number].next


@inlined
def _later(tick: int, ticks: int) -> int:
    return tick + ticks if tick < NEVER // 2 else NEVER
