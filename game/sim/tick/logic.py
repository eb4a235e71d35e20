"""Settles circuits on every 5th tick, before paint moves and nodes fire.

A circuit is a list of steps, each a gate or a net, in which whatever a step reads comes before it.
A feedback loop has its nets, then its gates, then its nets again, so its gates read what each other
wrote a beat ago. Between beats every net is what its writers hold, so those are all the state.
"""

from game.catalog.kind import Behaviour, Logic
from game.kernels import Record, inlined, inner
from game.shapes.signals import (
    COLOUR,
    CONFLICT,
    INTEGER,
    NULL,
    Signal,
    combined,
    is_tagged,
    is_true,
)
from game.sim.tick.gates import respond
from game.sim.tick.lanes import shape_in, shapes_on, slot_of, wake
from game.sim.tick.ledger import SENT, Tally
from game.sim.tick.live import (
    ASIDE,
    BEAT,
    DELAY,
    MATCHING,
    NEVER,
    SEATS,
    SHUT,
    STRAIGHT,
    WINDOW,
    LiveArrays,
    Wiring,
)


@inner
def settle_cluster(live: LiveArrays, wiring: Wiring, tally: Tally, cluster: Record) -> int:
    """Settle its circuits if it is at a beat. Returns the tick at which its window must end."""
    now: int = cluster.time
    if now % BEAT:
        return now - now % BEAT + BEAT
    end, number, left = NEVER, cluster.first, cluster.circuits
    heard = wiring.steady if cluster.period else now - now % WINDOW
    while left:
        block = live.blocks[number]
        for seat in range(SEATS if block.circuits else 0):
            node = live.nodes[block.node[seat]]
            if node.behaviour == Behaviour.CIRCUIT:
                circuit = wiring.circuits[node.circuit]
                end = min(end, _settle(live, wiring, tally, circuit, now, heard))
        number, left = block.next, left - block.circuits
    return end


@inner
def spread(live: LiveArrays, wiring: Wiring, circuit: Record, now: int) -> None:
    """Set its nets, filters and valves from what its gates hold, as after an edit or a load."""
    for step in wiring.steps[circuit.first : circuit.first + circuit.length]:
        terminal = wiring.terminals[abs(step.terminal)]
        if step.terminal < 0:
            _combine(wiring, terminal)
        elif terminal.logic == Logic.FILTER or terminal.logic == Logic.VALVE:
            _steer(live, terminal, signal_at(wiring, step.terminal), now)


@inlined
def signal_at(wiring: Wiring, terminal: int) -> Signal:
    net = wiring.terminals[wiring.terminals[terminal].net]
    return net.net_low, net.net_high


@inlined
def tied_node(live: LiveArrays, terminal: Record) -> int:
    """A node of the cluster that a gate reads or steers, or 0."""
    lane, segment = live.lanes[terminal.lane], live.segments[live.joints[terminal.joint].segment]
    return int(terminal.node or lane.consumer or lane.producer or segment.node)


@inlined
def _settle(
    live: LiveArrays, wiring: Wiring, tally: Tally, circuit: Record, now: int, heard: int
) -> int:
    """Returns the next beat at which it may change. At rest, only its sensors are looked at."""
    changed = False
    for index in range(circuit.length):
        if index == circuit.sensors and not changed and circuit.due > now:
            break
        number = wiring.steps[circuit.first + index].terminal
        if number < 0:
            _combine(wiring, wiring.terminals[-number])
        else:
            changed |= _work(live, wiring, tally, number, now, heard)
    else:
        resting = now - now % WINDOW + WINDOW if circuit.listens else NEVER
        circuit.due = now + BEAT if changed else resting
    return now + BEAT if circuit.sensors else int(circuit.due)


@inlined
def _combine(wiring: Wiring, net: Record) -> None:
    signal, number = NULL, net.first
    while number:
        writer = wiring.terminals[number]
        signal, number = combined(signal, (writer.low, writer.high)), writer.next
    net.net_low, net.net_high = signal


@inlined
def _channel(gate: Record, wired: Signal) -> Signal:
    """A number that is set in a sender or receiver takes the place of its channel wire."""
    return wired if gate.option < 0 else (0, 4 * gate.option + INTEGER)


@inlined
def _work(
    live: LiveArrays, wiring: Wiring, tally: Tally, number: int, now: int, heard: int
) -> bool:
    """`number` is a gate's first terminal, and `heard` the window that a receiver hears.

    True if an output has changed.
    """
    gate = wiring.terminals[number]
    one, other = signal_at(wiring, number), signal_at(wiring, number + gate.reads // 2)
    first = second = NULL
    if gate.logic == Logic.READER:
        held = shapes_on(live, gate, now)
        if len(held):
            first = shape_in(slot_of(live, live.lanes[gate.lane], held.start))
    elif gate.logic == Logic.LEVEL:
        segment = live.segments[live.joints[gate.joint].segment]
        first = 0, 4 * -(-100 * segment.amount // segment.volume) + INTEGER
    elif gate.logic == Logic.FILTER or gate.logic == Logic.VALVE:
        _steer(live, gate, one, now)
    elif gate.logic == Logic.GOAL:
        if gate.option < len(wiring.goals):
            first = shape_in(wiring.goals[gate.option])
    elif gate.logic == Logic.RECEIVER:
        first = _heard(wiring, _channel(gate, one), heard)
    elif gate.logic == Logic.SENDER:
        one = _channel(gate, one)
        if not now % WINDOW and one not in (NULL, CONFLICT) and other != NULL:
            sent = tally.sent[tally.counts[SENT]]
            tally.counts[SENT] += 1
            sent.tick, (sent.channel_low, sent.channel_high) = now + DELAY, one
            sent.low, sent.high = other
    else:
        first, second = respond(gate.logic, gate.option, one, other)
    changed = False
    for index in range(gate.reads, gate.count):
        output = wiring.terminals[number + index]
        changed |= (output.low, output.high) != first
        (output.low, output.high), first = first, second
    return changed


@inner
def _steer(live: LiveArrays, gate: Record, signal: Signal, now: int) -> None:
    if gate.logic == Logic.VALVE:
        opened = -1 if is_tagged(signal, INTEGER) and is_true(signal) else SHUT
        live.joints[gate.joint].gives = signal[1] >> 2 if is_tagged(signal, COLOUR) else opened
        return
    way, wanted = SHUT, NULL
    if signal[0]:
        way, wanted = MATCHING, signal
    elif signal not in (NULL, CONFLICT):
        way = STRAIGHT if is_tagged(signal, INTEGER) and is_true(signal) else ASIDE
    node = live.nodes[gate.node]
    if node.way != way or shape_in(node) != wanted:
        node.way, (node.low, node.high) = way, wanted
        wake(live, gate.node, now)


@inlined
def _heard(wiring: Wiring, channel: Signal, window: int) -> Signal:
    wanted, low, high = (window, *channel), 0, len(wiring.board)
    while low < high:
        middle = (low + high) >> 1
        row = wiring.board[middle]
        if (row.tick, row.channel_low, row.channel_high) < wanted:
            low = middle + 1
        else:
            high = middle
    signal = NULL
    # No two rows are alike, so a second on the channel is a conflict already.
    for row in wiring.board[low : low + 2]:
        if (row.tick, row.channel_low, row.channel_high) == wanted:
            signal = combined(signal, (row.low, row.high))
    return signal
