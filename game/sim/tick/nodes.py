"""What each behaviour of node does. All fire at the earliest tick at which they can."""

from game.catalog.kind import BASE_HEADWAY, Behaviour
from game.kernels import Record, inlined, inner
from game.shapes.chains import CHAIN, work_chain
from game.shapes.operations import operate
from game.shapes.value import NOTHING, Shape
from game.sim.tick.docks import visit_dock
from game.sim.tick.holds import visit_station
from game.sim.tick.lanes import pop, push, room, shape_in, slot_of
from game.sim.tick.ledger import HANDOVERS, Tally, record
from game.sim.tick.live import MATCHING, NEVER, SHUT, STRAIGHT, LiveArrays
from game.sim.tick.paint import dose_of, move_paint
from game.sim.tick.work import COLOUR_BITS, MINED, note, note_one

_STATIONS = (Behaviour.LOADER.value, Behaviour.UNLOADER.value)


@inlined
def visit(live: LiveArrays, tally: Tally, node: Record, start: int, end: int) -> int:
    """Run a node over the ticks from `start` up to `end`. Returns when to visit it next."""
    if node.behaviour == Behaviour.PIPE:
        return move_paint(live, tally, node.segment, start)
    if node.behaviour in _STATIONS:
        return visit_station(live, tally, node, start, end)
    if node.behaviour == Behaviour.TRUNK:
        return visit_dock(live, tally, node, start, end)
    if not node.ports:
        return NEVER
    tick = max(start, _earliest(live, node))
    if tick >= end:
        return tick
    if _chooses_by_shape(node):
        joint = node.joint if node.behaviour == Behaviour.MACHINE else 0
        tap = live.joints[joint]
        if joint:
            # The segment may come later in the order, but its paint moves before any node fires.
            refill = move_paint(live, tally, tap.segment, start)
            if tap.amount < dose_of(tap, node):
                return refill
        if node.operation == CHAIN:
            return _fire_chain(live, tally, node, tick, end)
        first, second = _results(live, node, tap.colour)
        tick = max(tick, _room_for(live, node, 0, first), _room_for(live, node, 1, second))
        if tick >= end:
            return tick
        if joint:
            tap.amount -= dose_of(tap, node)
        if node.behaviour == Behaviour.MACHINE and node.operation:
            other = _offered(live, node, 1) if node.inlets == 2 else NOTHING
            loads = _offered(live, node, 0), other, NOTHING
            note(tally.work, node.operation, loads, _dose(tap, node), tick, 1)
        inlet, inlets, outlet = 0, node.inlets, node.inlets
    else:
        inlet, outlet = _route(live, node, tick)
        inlets, second = min(node.inlets, 1), NOTHING
        first = _offered(live, node, inlet) if inlets else shape_in(node)
        if not inlets:
            note_one(tally.work, MINED, first, tick, 1)
    for port in range(inlet, inlet + inlets):
        pop(live, live.lanes[node.lanes[port]], tick)
    tally.counts[HANDOVERS] += inlets
    if node.inlets == node.ports:
        record(tally, node.behaviour, first, tick, 1)
    else:
        for shape in (first, second):
            if shape[0]:
                push(live, live.lanes[node.lanes[outlet]], shape, tick)
                tally.counts[HANDOVERS] += 1
            outlet += 1
    return _fired(live, node, tick)


@inlined
def period_of(live: LiveArrays, node: Record) -> int:
    """In ticks at the present belt speed, rounded up."""
    return int(node.period * live.headway + BASE_HEADWAY - 1) // BASE_HEADWAY


@inlined
def inputs_ready(live: LiveArrays, node: Record) -> int:
    """When a merger or a station has any input, or another node all of them."""
    soonest, latest = NEVER, 0
    for port in range(node.inlets):
        ready = live.lanes[node.lanes[port]].ready
        soonest, latest = min(soonest, ready), max(latest, ready)
    return soonest if node.behaviour in (Behaviour.MERGER.value, Behaviour.LOADER.value) else latest


@inlined
def _fired(live: LiveArrays, node: Record, tick: int) -> int:
    node.free_at = tick + period_of(live, node)
    node.firings += 1
    return _earliest(live, node)


@inner
def _fire_chain(live: LiveArrays, tally: Tally, node: Record, tick: int, end: int) -> int:
    """Fire a machine with several operations, whose inputs and paint are ready at the tick."""
    tap = live.joints[node.joint]
    second = _offered(live, node, 1) if node.inlets > 1 else NOTHING
    third = _offered(live, node, 2) if node.inlets > 2 else NOTHING
    loads = _offered(live, node, 0), second, third
    made = work_chain(node.chain, loads, tap.colour)
    for outlet in range(len(made)):
        tick = max(tick, _room_for(live, node, outlet, made[outlet]))
    if tick >= end:
        return tick
    note(tally.work, node.chain, loads, _dose(tap, node), tick, 1)
    if node.joint:
        tap.amount -= dose_of(tap, node)
    for port in range(node.ports):
        lane = live.lanes[node.lanes[port]]
        if port < node.inlets:
            pop(live, lane, tick)
        elif made[port - node.inlets][0]:
            push(live, lane, made[port - node.inlets], tick)
    tally.counts[HANDOVERS] += node.ports
    return _fired(live, node, tick)


@inlined
def _dose(tap: Record, node: Record) -> int:
    """As `Work` has it."""
    return dose_of(tap, node) << COLOUR_BITS | tap.colour if node.joint else 0


@inlined
def _chooses_by_shape(node: Record) -> bool:
    return node.behaviour in (Behaviour.MACHINE.value, Behaviour.FILTER.value)


@inlined
def _earliest(live: LiveArrays, node: Record) -> int:
    """When it can fire. A machine's outlets are left out: which it needs depends on the shape."""
    if node.way == SHUT or (not node.inlets and not node.low):
        return NEVER
    tick = max(node.free_at, inputs_ready(live, node))
    if _chooses_by_shape(node) or node.inlets == node.ports:
        return int(tick)
    opening = NEVER
    for port in range(node.inlets, node.ports):
        opening = min(opening, room(live.lanes[node.lanes[port]]))
    return int(max(tick, opening))


@inlined
def _offered(live: LiveArrays, node: Record, port: int) -> Shape:
    return shape_in(slot_of(live, live.lanes[node.lanes[port]], 0))


@inlined
def _results(live: LiveArrays, node: Record, colour: int) -> tuple[Shape, Shape]:
    first = _offered(live, node, 0)
    if node.behaviour == Behaviour.FILTER:
        matches = node.way == MATCHING and first == shape_in(node)
        return (first, NOTHING) if matches or node.way == STRAIGHT else (NOTHING, first)
    second = _offered(live, node, 1) if node.inlets == 2 else NOTHING
    return operate(node.operation, first, second, colour)


@inlined
def _room_for(live: LiveArrays, node: Record, outlet: int, shape: Shape) -> int:
    return room(live.lanes[node.lanes[node.inlets + outlet]]) if shape[0] else 0


@inlined
def _route(live: LiveArrays, node: Record, tick: int) -> tuple[int, int]:
    """The inlet and the outlet whose turn it is, among those that are ready."""
    choice = node.turn
    if node.behaviour == Behaviour.MERGER:
        while live.lanes[node.lanes[choice]].ready > tick:
            choice = _after(choice, node.inlets)
        node.turn = _after(choice, node.inlets)
        return choice, node.inlets
    outlets = node.ports - node.inlets
    while outlets > 1 and room(live.lanes[node.lanes[node.inlets + choice]]) > tick:
        choice = _after(choice, outlets)
    if node.behaviour == Behaviour.SPLITTER:
        node.turn = _after(choice, outlets)
    return 0, node.inlets + choice


@inlined
def _after(choice: int, count: int) -> int:
    return choice + 1 if choice + 1 < count else 0
