"""Moves paint, on every 20th tick, between machines' own tanks and their segments.

A segment is one number, so its cost follows its taps and not its length. First every well, mixer
and pump works between its own tanks; then each segment takes all pushes together, and serves all
pulls from the new level. Segments share nothing but those machines, each of which works before
the first of its segments does, so the order of segments does not matter.
"""

from game.catalog.kind import BASE_HEADWAY, Behaviour
from game.kernels import Record, inlined, inner, prefetch
from game.shapes.colours import LETTERS, mixed
from game.shapes.value import NOTHING
from game.sim.tick.docks import PACKET, trade_paint
from game.sim.tick.ledger import Tally, record
from game.sim.tick.live import (
    HEADWAYS,
    LITRE,
    LONG_IDLE,
    NEVER,
    PULLS,
    PUSHES,
    TICKS_A_MINUTE,
    WINDOW,
    LiveArrays,
)
from game.sim.tick.work import MINED, MIXED, note

OWN_TANK = 60 * LITRE
PULL_FACTOR = 4
"""A machine can pull this many times what it uses, so a quarter-full segment keeps it at speed."""
ALPHABETICAL = tuple(sorted(LETTERS).index(letter) for letter in LETTERS)
"""Each colour's rank. Ties between colours go to the first letter."""
_FASTEST_HEADWAY = min(HEADWAYS.values())
_PER_WINDOW = LITRE * WINDOW * BASE_HEADWAY // TICKS_A_MINUTE


@inlined
def move_paint(live: LiveArrays, tally: Tally, number: int, start: int) -> int:
    """Give a segment its turn for the window, unless it has had it. Returns the next one's tick."""
    segment = live.segments[number]
    if not segment.first:
        return NEVER
    if segment.due <= start:
        _take_turn(live, tally, segment, start)
        segment.due = start + WINDOW
    return int(segment.due)


@inlined
def dose_of(tap: Record, node: Record) -> int:
    """What a machine uses on one shape."""
    return int(tap.litres * node.period * LITRE // TICKS_A_MINUTE)


@inlined
def rate_of(tap: Record, headway: int) -> int:
    """What its building makes or uses in a window."""
    return int(tap.litres * _PER_WINDOW // headway)


@inlined
def capacity_of(tap: Record) -> int:
    """A tank holds at least what its building makes in a window."""
    return max(2 * PACKET if tap.dock else OWN_TANK, rate_of(tap, _FASTEST_HEADWAY))


@inlined
def clashes(tap: Record, segment: Record) -> bool:
    return bool(tap.amount and segment.amount and tap.colour != segment.colour)


@inner
def tied_node(live: LiveArrays, tap: int, tie: int) -> int:
    """A node that shares a cluster with the tap's segment, for each tie below the tap's `count`."""
    joint = live.joints[tap]
    return int(joint.node or live.segments[live.joints[tap - joint.index + tie].segment].node)


@inner
def _take_turn(live: LiveArrays, tally: Tally, segment: Record, tick: int) -> None:
    if segment.refill >= 0:
        segment.amount, segment.colour = segment.volume, segment.refill
    number, offered = segment.first, -1
    while number:
        tap = live.joints[number]
        prefetch(live.joints, tap.ahead)
        if tap.dock:
            trade_paint(live.docks[tap.dock], tap, tick)
        elif not tap.node:
            _work(live, tally, number - tap.index, tick)
        pushing = tap.tap == PUSHES and tap.amount
        if pushing and (offered < 0 or ALPHABETICAL[tap.colour] < ALPHABETICAL[offered]):
            offered = tap.colour
        number = tap.next
    if not segment.amount:
        segment.colour = max(offered, 0)
    segment.amount += _exchange(live, segment, PUSHES, segment.volume - segment.amount)[0]
    segment.moved, poured = _exchange(live, segment, PULLS, segment.amount)
    if segment.drained:
        segment.moved = poured = segment.amount
    segment.amount -= segment.moved
    if poured:
        record(tally, Behaviour.ENTRANCE.value, (segment.colour & 0xF, 0), tick, poured)


@inlined
def _exchange(live: LiveArrays, segment: Record, way: int, limit: int) -> tuple[int, int]:
    """Move what the taps of one way ask for, all scaled together to the limit.

    Returns the total, and the part of it that went down the rig's entrances.
    """
    asked, number = 0, segment.first
    while number:
        tap = live.joints[number]
        if tap.tap == way:
            tap.moved = _offer(live, tap, segment) if way == PUSHES else _demand(live, tap, segment)
            asked += tap.moved
        number = tap.next
    spare, number = limit, segment.first
    while number and asked > limit:
        tap = live.joints[number]
        spare -= tap.moved * limit // asked if tap.tap == way else 0
        number = tap.next
    poured, number = 0, segment.first
    while number:
        tap = live.joints[number]
        if tap.tap == way:
            if asked > limit and tap.moved:
                tap.moved = tap.moved * limit // asked + (spare > 0)
                spare -= 1
            tap.idle = 0 if tap.moved else min(tap.idle + 1, LONG_IDLE)
            if tap.behaviour == Behaviour.ENTRANCE and not tap.dock:
                poured += tap.moved
            elif tap.behaviour == Behaviour.EXIT and not tap.dock:
                tap.amount = 0
            elif way == PUSHES:
                tap.amount -= tap.moved
            elif tap.moved:
                tap.amount, tap.colour = tap.amount + tap.moved, segment.colour
        number = tap.next
    return min(asked, limit), poured


@inlined
def _offer(live: LiveArrays, tap: Record, segment: Record) -> int:
    most = rate_of(tap, live.headway) if tap.dock else tap.amount
    return int(min(tap.amount, most)) if tap.colour == segment.colour else 0


@inlined
def _demand(live: LiveArrays, tap: Record, segment: Record) -> int:
    if clashes(tap, segment):
        dose = PACKET if tap.dock else dose_of(tap, live.nodes[tap.node])
        if tap.amount >= dose:
            return 0
        tap.amount = 0
    rate, room = rate_of(tap, live.headway), OWN_TANK - tap.amount
    if tap.behaviour == Behaviour.ENTRANCE:
        room = min(rate, 2 * PACKET - tap.amount)
    return int(min(room, -(-PULL_FACTOR * rate * segment.amount // segment.volume)))


@inlined
def _work(live: LiveArrays, tally: Tally, first: int, tick: int) -> None:
    """Make, mix or pump a window's paint. A building's last joint is its outlet."""
    one = live.joints[first]
    window = tick // WINDOW % 2**30 + 1
    if one.worked == window:
        return
    one.worked = window
    out, other = live.joints[first + one.count - 1], live.joints[first + one.count // 3]
    parts = max(one.count - 1, 1)
    amount = min(rate_of(one, live.headway), (capacity_of(out) - out.amount) // parts)
    colour = one.gives
    if one.count > 1:
        amount = min(amount, one.amount, other.amount)
        colour = mixed(one.colour, other.colour) if parts > 1 else one.colour
        amount *= one.gives in (-1, colour)
    if colour >= 0 and amount and (not out.amount or out.colour == colour):
        if one.count != 2:
            # A pump makes nothing, and a well has no intakes.
            loads = (
                (0, (one.colour if parts > 1 else colour) & 0xF),
                (0, other.colour * (parts > 1)),
                NOTHING,
            )
            note(tally.work, MIXED if parts > 1 else MINED, loads, 0, tick, amount)
        for intake in range(first, first + one.count - 1):
            live.joints[intake].amount -= amount
        out.amount, out.colour = out.amount + amount * parts, colour
