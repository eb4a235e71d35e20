"""The search for the shortest way along the rails, over junctions and stations.

A *stop* is a tile where a leg begins or ends, and a *leg* is the track from one to the next. Legs
are walked when a search first needs them, and kept until an edit touches their area. Both legs and
arrivals are numbered `4 * stop + heading`.

A route must follow from the rails alone, whatever was searched before. So ties go by place: of
equally near stations the first in (x, y, heading) order wins, and so does the first of the legs
that reach an arrival equally soon.
"""

from typing import NamedTuple

import numpy as np

from game.catalog.schedule import MAX_WAGONS
from game.kernels import Ints, Record, Records, inlined, inner, kernel, lowest_bit
from game.sim.trains.routes import LONGEST_ROUTE, Pose
from game.sim.trains.track import CORNERS_A_LEG, Rails, follow, track_at
from game.world.area import Area
from game.world.table import append

OVERHANG = MAX_WAGONS // 2 + 1
"""A route runs on for this many tiles past each end, for the cars before and behind."""
NO_TRACK, NO_ROOM, NO_WAY = -1, -2, 0
"""What a search returns in place of an arrival."""
STOPS, SEARCHES, LEGS_TRIED = range(3)
"""The entries of `Network.counts`."""

_UNWALKED, _DEAD_END = 0, -1
_STOP = np.dtype([(name, np.int32) for name in ("x", "y", "floor")])
_LEG = np.dtype(
    [
        ("arrival", np.int32),  # or _UNWALKED or _DEAD_END
        ("length", np.int32),
        ("station", np.int32),  # the one at its end
        ("exits", np.int16),  # the sides by which a train can go on from there
        ("corners", np.int16),
        ("box", np.int32, (4,)),  # the left, top, right and bottom tile that it depends on
    ]
)
_ARRIVAL = np.dtype(
    [
        ("search", np.int64),  # the last search that reached it, of which the last three tell
        ("flood", np.int64),  # the last one that reached it and then found no station
        ("distance", np.int32),
        ("by", np.int32),  # the leg that leads here,
        ("before", np.int32),  # and the arrival that it follows, or 0 at the start
    ],
    align=True,
)
_WAITING = np.dtype([("key", np.int64), ("arrival", np.int64)])


class Network(NamedTuple):
    lookup: Ints
    """An open-addressed hash table of stops, at most half full."""
    stops: Records
    legs: Records
    arrivals: Records
    heap: Records
    corners: Ints
    """Receives the corners of the leg being walked."""
    counts: Ints


def new_network(room: int) -> Network:
    """`room` is a power of two. A leg is tried from at most three arrivals in a search."""
    counts = np.array([1, 0, 0], np.int64)
    return Network(
        np.zeros(2 * room, np.int32),
        np.zeros(room, _STOP),
        np.zeros(4 * room, _LEG),
        np.zeros(4 * room, _ARRIVAL),
        np.zeros(12 * room + 8, _WAITING),
        np.zeros((CORNERS_A_LEG, 3), np.int32),
        counts,
    )


@kernel
def forget_legs(network: Network, area: Area) -> None:
    for leg in network.legs[: 4 * network.counts[STOPS]]:
        left, top, right, bottom = leg.box[0], leg.box[1], leg.box[2], leg.box[3]
        if left < area.right and area.left <= right and top < area.bottom and area.top <= bottom:
            leg.arrival = _UNWALKED


@kernel
def search(
    network: Network, rails: Rails, start: Pose, name: int, targets: Area
) -> tuple[int, int, int, int]:
    """A* to the nearest station whose setting is `name`. All of those stand in `targets`.

    Returns the arrival, the station, the route's length and how many corners it has.
    """
    ways, station = track_at(rails, start.x, start.y, start.floor, start.heading)
    if not ways:
        return NO_TRACK, 0, 0, 0
    if name < 0 or (station and rails.buildings[station].setting == name):
        return NO_WAY, station if name >= 0 else 0, 0, 1
    stop = _stop_at(network, start.x, start.y, start.floor)
    network.counts[SEARCHES] += 1
    arrival, distance, waiting, best = 0, 0, 0 if stop else -1, 0
    while stop:
        for side in range(4):
            if ways >> side & 1 and waiting >= 0:
                way = 4 * stop + side
                waiting = _try_leg(network, rails, way, arrival, distance, targets, waiting)
        stop = 0
        while waiting > 0 and not stop:
            key, arrival = _pop(network.heap, waiting)
            waiting, distance, reached = waiting - 1, key & 0xFFFFFFFF, network.arrivals[arrival]
            leg = network.legs[reached.by]
            if best and key > network.arrivals[best].distance * (1 << 32 | 1):
                waiting = 0
            elif distance == reached.distance and distance <= LONGEST_ROUTE:
                if not (leg.station and rails.buildings[leg.station].setting == name):
                    stop, ways = arrival >> 2, leg.exits
                elif not best or _is_before(network, arrival, best):
                    best = arrival
    if waiting < 0:
        return NO_ROOM, 0, 0, 0
    corners, arrival = 1, best
    while arrival:
        corners += network.legs[network.arrivals[arrival].by].corners
        arrival = network.arrivals[arrival].before
    found = network.arrivals[best]
    return best, network.legs[found.by].station, found.distance, corners


@kernel
def trace(
    network: Network, rails: Rails, start: Pose, last: int, corners: Ints
) -> tuple[int, int, int]:
    """Write the corners of the route that was just found. `OVERHANG` rows are spare at each end.

    Returns the first row that is used, the one after the last, and the heading at the end.
    """
    at, arrival, own = len(corners) - OVERHANG, last, network.corners
    ways = track_at(rails, start.x, start.y, start.floor, start.heading)[0]
    heading = _straightest(ways, start.heading)
    while arrival:
        way, arrival = network.arrivals[arrival].by, network.arrivals[arrival].before
        stop, heading = network.stops[way >> 2], way & 3
        count = follow(rails, stop.x, stop.y, stop.floor, heading, LONGEST_ROUTE, own)[0]
        at -= count
        for row in range(count):
            corners[at + row, 0], corners[at + row, 1] = own[row, 0], own[row, 1]
            corners[at + row, 2] = own[row, 2] + network.arrivals[arrival].distance
    corners[OVERHANG, 0], corners[OVERHANG, 1], corners[OVERHANG, 2] = start.x, start.y, 0
    behind = ways & ~(1 << heading)
    first = _run_on(network, rails, start.floor, heading ^ 2, behind, corners, OVERHANG, -1)
    ahead = network.legs[network.arrivals[last].by].exits if last else 1 << heading
    heading, end = last & 3 if last else heading, len(corners) - OVERHANG - 1
    return first, _run_on(network, rails, start.floor, heading, ahead, corners, end, 1) + 1, heading


@kernel
def flood_around(network: Network, rails: Rails, start: Pose) -> int:
    """The latest search in vain that covered a tile's track, or 0."""
    ways = track_at(rails, start.x, start.y, start.floor, start.heading)[0]
    stop, flood = _stop_at(network, start.x, start.y, start.floor), 0
    for side in range(4 if stop else 0):
        if ways >> side & 1 and _walked(network, rails, 4 * stop + side).arrival > 0:
            flood = max(flood, network.arrivals[network.legs[4 * stop + side].arrival].flood)
    return flood


@kernel
def mark_flood(network: Network, rails: Rails, start: Pose, stations: Ints) -> bool:
    """Mark what the last search reached, and list the stations there. False if it was cut short."""
    own = track_at(rails, start.x, start.y, start.floor, start.heading)[1]
    if own:
        append(stations, own)
    is_whole = True
    for arrival in network.arrivals[: 4 * network.counts[STOPS]]:
        if arrival.search == network.counts[SEARCHES]:
            arrival.flood = arrival.search
            is_whole &= arrival.distance <= LONGEST_ROUTE
            if network.legs[arrival.by].station:
                append(stations, network.legs[arrival.by].station)
    return is_whole


@inner
def _run_on(
    network: Network,
    rails: Rails,
    floor: int,
    heading: int,
    exits: int,
    corners: Ints,
    row: int,
    step: int,
) -> int:
    """Add the track that half a train may stand on, beyond a row. Returns the last row written."""
    along, own = 0, network.corners
    while along < OVERHANG:
        x, y, base = corners[row, 0], corners[row, 1], corners[row, 2]
        way = _straightest(exits, heading)
        count, heading, ways, _ = follow(rails, x, y, floor, way, OVERHANG - along, own)
        if not count:
            break
        for index in range(count):
            row += step
            corners[row, 0], corners[row, 1] = own[index, 0], own[index, 1]
            corners[row, 2] = base + step * own[index, 2]
        along, exits = along + own[count - 1, 2], ways & ~(1 << (heading ^ 2))
    return row


@inner
def _straightest(exits: int, heading: int) -> int:
    return heading if exits >> heading & 1 else lowest_bit(exits)


@inlined
def _try_leg(
    network: Network,
    rails: Rails,
    way: int,
    before: int,
    distance: int,
    targets: Area,
    waiting: int,
) -> int:
    """Returns how many arrivals now wait on the heap, or -1 if the network has no room."""
    leg = network.legs[way]
    network.counts[LEGS_TRIED] += 1
    if leg.arrival == _UNWALKED and _walked(network, rails, way).arrival == _UNWALKED:
        return -1
    if leg.arrival == _DEAD_END:
        return waiting
    reached, distance = network.arrivals[leg.arrival], distance + leg.length
    if reached.search == network.counts[SEARCHES] and reached.distance <= distance:
        ours, theirs = (before, reached.before) if way == reached.by else (way, reached.by)
        if reached.distance == distance and _is_before(network, ours, theirs):
            reached.by, reached.before = way, before
        return waiting
    reached.search, reached.distance = network.counts[SEARCHES], distance
    reached.by, reached.before = way, before
    end = network.stops[leg.arrival >> 2]
    across = max(targets.left - end.x, end.x + 1 - targets.right, 0)
    down = max(targets.top - end.y, end.y + 1 - targets.bottom, 0)
    # Of two with one estimate the nearer comes first, so every tie is known before it is passed.
    key = min(distance + across + down, 4 * LONGEST_ROUTE) << 32 | distance
    _push(network.heap, waiting, key, leg.arrival)
    return waiting + 1


@inner
def _walked(network: Network, rails: Rails, way: int) -> Record:
    """The leg. It stays unwalked if there is no room for the stop at its end."""
    leg, stop, own = network.legs[way], network.stops[way >> 2], network.corners
    if leg.arrival != _UNWALKED:
        return leg
    count, heading, ways, station = follow(
        rails, stop.x, stop.y, stop.floor, way & 3, LONGEST_ROUTE, own
    )
    left, top, right, bottom = stop.x + 0, stop.y + 0, stop.x + 0, stop.y + 0
    for row in range(count):
        left, right = min(left, own[row, 0]), max(right, own[row, 0])
        top, bottom = min(top, own[row, 1]), max(bottom, own[row, 1])
    leg.box[0], leg.box[1], leg.box[2], leg.box[3] = left - 1, top - 1, right + 1, bottom + 1
    if not count:
        leg.arrival = _DEAD_END
        return leg
    end = _stop_at(network, own[count - 1, 0], own[count - 1, 1], stop.floor)
    if end:
        leg.arrival, leg.length, leg.station = 4 * end + heading, own[count - 1, 2], station
        leg.exits, leg.corners = ways & ~(1 << (heading ^ 2)), count
    return leg


@inner
def _stop_at(network: Network, x: int, y: int, floor: int) -> int:
    """A tile's stop, which is made if there is none. 0 if there is no room for it."""
    entry = (x * 0x2545F491 ^ y * 0x5851F42D ^ floor * 0x14057B7E) * 0x4C957F2D1B873593 >> 32
    while True:
        entry &= len(network.lookup) - 1
        number = int(network.lookup[entry])
        if not number and network.counts[STOPS] < len(network.stops):
            number = network.lookup[entry] = network.counts[STOPS]
            network.counts[STOPS] += 1
            new = network.stops[number]
            new.x, new.y, new.floor = x, y, floor
        stop = network.stops[number]
        if not number or (stop.x == x and stop.y == y and stop.floor == floor):
            return number
        entry += 1


@inlined
def _is_before(network: Network, one: int, other: int) -> bool:
    """Whether a leg or an arrival comes before another in (x, y, heading) order."""
    ours, theirs = network.stops[one >> 2], network.stops[other >> 2]
    return bool((ours.x, ours.y, one & 3) < (theirs.x, theirs.y, other & 3))


@inner
def _push(heap: Records, count: int, key: int, arrival: int) -> None:
    at = count
    while at and heap[(at - 1) >> 1].key > key:
        heap[at] = heap[(at - 1) >> 1]
        at = (at - 1) >> 1
    heap[at].key, heap[at].arrival = key, arrival


@inner
def _pop(heap: Records, count: int) -> tuple[int, int]:
    least, at, last = (heap[0].key, heap[0].arrival), 0, count - 1
    while 2 * at + 1 < last:
        child = 2 * at + 1
        child += child + 1 < last and heap[child + 1].key < heap[child].key
        if heap[child].key >= heap[last].key:
            break
        heap[at], at = heap[child], child
    heap[at] = heap[last]
    return least
