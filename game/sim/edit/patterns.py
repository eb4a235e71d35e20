"""Turns chains of linked pieces into lanes, and chooses the node at each end.

A chain that an edit changed gets a new lane, and its shapes are copied over by place from the
lanes that its pieces were in. Those lanes are then retired. No other lane is touched.
"""

from typing import NamedTuple

from game.catalog.kind import Behaviour
from game.catalog.tables import traits_of
from game.kernels import Ints, Record, Records, inner, kernel
from game.sim.edit.pieces import (
    EMPTIED,
    LOADED,
    TRACED,
    Worksite,
    length_of,
    throw_into_vortex,
)
from game.sim.tick.lanes import lay, place_of, shape_in, shapes_on, slot_of
from game.sim.tick.live import LANES, PIECES, SLOTS, LiveArrays
from game.sim.tick.order import cluster_of, list_cluster, loosen, new_node, node_from
from game.world.connectors import BELT, connector_of
from game.world.table import append, each, give_back, size_class, take

_SINKS = (Behaviour.TRASH.value, Behaviour.DELIVERY.value)


class Edit(NamedTuple):
    removed: Ints
    added: Ints
    chains: Ints
    """A list of the last piece of each changed chain."""
    retired: Ints
    """A list of the lanes that they replace."""
    watched: Ints
    """A list of the buildings along those chains that have a terminal."""
    now: int


class RigRules(NamedTuple):
    """The rig, for kernels."""

    present: bool
    feeds_open_inlets: bool
    takes_open_outlets: bool
    fills_unfed_segments: bool
    drains_unused_segments: bool
    feeds: Records
    """The `FIELD` that it gives from each side."""


@kernel
def survey(live: LiveArrays, site: Worksite, edit: Edit, clusters: Ints) -> int:
    """List the changed chains, the lanes to retire and the clusters that either is part of.

    Returns the slots that the new lanes may need. Nothing that flows is changed yet, so that
    those clusters can first be brought to the present.
    """
    slots = 0
    for at in each(site.changed):
        piece = site.pieces[site.changed[at]]
        _retire(live, edit, piece.lane, clusters)
        if piece.building and not piece.flags & TRACED:
            number = _last_of_chain(site, site.changed[at])
            append(edit.chains, number)
            length = 0
            while number and not site.pieces[number].flags & TRACED:
                piece = site.pieces[number]
                piece.flags |= TRACED
                _retire(live, edit, piece.lane, clusters)
                building = site.buildings[piece.building]
                list_cluster(live, cluster_of(live, building.node), clusters)
                if building.terminal and not building.node:
                    append(edit.watched, piece.building)
                length += length_of(site, piece)
                number = piece.previous
            slots += size_class(length + 1)[1]
    for number in edit.removed:
        list_cluster(live, cluster_of(live, site.buildings[number].node), clusters)
    return slots


@kernel
def detach(live: LiveArrays, site: Worksite, edit: Edit, roots: Ints) -> None:
    """Take the retired lanes and the removed buildings' nodes out of the graph."""
    for number in edit.removed:
        first = site.buildings[number].node
        if first and live.nodes[first].loop == first:
            _open_loop(live, first, roots)
    for at in each(edit.retired):
        # Every node that is left of a loop can be reached from where one of its lanes was cut.
        lane = live.lanes[edit.retired[at]]
        fed = live.nodes[lane.consumer]
        if fed.loop and fed.loop == live.nodes[lane.producer].loop and not fed.queued:
            fed.queued = 1
            append(roots, lane.consumer)
    for at in each(edit.retired):
        lane = live.lanes[edit.retired[at]]
        for end in (lane.producer, lane.consumer):
            node = live.nodes[end]
            for port in range(node.ports):
                if node.lanes[port] == edit.retired[at]:
                    node.lanes[port] = 0
            if node.seat:
                loosen(live, end, not node.period, edit.now)
    for number in edit.removed:
        if site.buildings[number].node:
            loosen(live, site.buildings[number].node, True, edit.now)
    kept = 0
    for at in each(roots):
        live.nodes[roots[at]].queued = 0
        if live.nodes[roots[at]].seat:
            kept += 1
            roots[kept] = roots[at]
    roots[0] = kept


@kernel
def weave(
    live: LiveArrays, site: Worksite, edit: Edit, rig: RigRules, lanes: Ints, nodes: Ints
) -> None:
    """Make the new nodes and lanes, list them, and free what they replace."""
    for number in edit.added:
        building = site.buildings[number]
        traits = traits_of(building.kind)
        is_machine = traits.ports and not traits.is_lane and traits.behaviour not in _SINKS
        if is_machine or traits.wagons:
            building.node = new_node(live, nodes, traits.behaviour, traits.inlets, traits.ports)
            node = live.nodes[building.node]
            node.operation, node.period, node.free_at = traits.operation, traits.period, edit.now
            node.chain = traits.chain
    for at in each(edit.chains):
        _weave_chain(live, site, rig, edit.chains[at], edit.now, lanes, nodes)
    for at in each(edit.retired):
        lane = live.lanes[edit.retired[at]]
        give_back(live.slots, live.free_lists[SLOTS], lane.base, lane.length + 1)
        give_back(live.lanes, live.free_lists[LANES], edit.retired[at], 1)
    for number in edit.removed:
        building = site.buildings[number]
        if building.piece:
            give_back(
                site.pieces,
                live.free_lists[PIECES],
                building.piece,
                traits_of(building.kind).pieces,
            )


@inner
def _retire(live: LiveArrays, edit: Edit, number: int, clusters: Ints) -> None:
    lane = live.lanes[number]
    if number and not lane.next:
        lane.next = 1
        append(edit.retired, number)
        list_cluster(live, cluster_of(live, lane.consumer or lane.producer), clusters)


@inner
def _last_of_chain(site: Worksite, start: int) -> int:
    """A ring ends at its first building in reading order, however it was built."""
    number = chosen = start
    while site.pieces[number].next:
        number = site.pieces[number].next
        if number == start:
            return chosen
        one = site.buildings[site.pieces[number].building]
        other = site.buildings[site.pieces[chosen].building]
        if (one.floor, one.y, one.x) < (other.floor, other.y, other.x):
            chosen = number
    return number


@inner
def _open_loop(live: LiveArrays, loop: int, roots: Ints) -> None:
    """A loop goes by its first node, so without that it has to be found anew."""
    number = loop
    while live.nodes[number].loop == loop:
        live.nodes[number].loop = 0
        append(roots, number)
        number = node_from(live, live.nodes[number].seat, 1)


@inner
def _weave_chain(
    live: LiveArrays, site: Worksite, rig: RigRules, last: int, now: int, lanes: Ints, nodes: Ints
) -> None:
    first, length = last, length_of(site, site.pieces[last])
    while site.pieces[first].previous and site.pieces[first].previous != last:
        first = site.pieces[first].previous
        length += length_of(site, site.pieces[first])
    ring = site.pieces[last].next != 0
    maker, outlet = _machine_port(site, first, False)
    taker, inlet = _machine_port(site, last, True)
    tail = site.buildings[site.pieces[first].building].dock
    head = site.buildings[site.pieces[last].building].dock
    if tail and not live.docks[tail].sends:
        maker, outlet = _attend(live, nodes, tail), 0
    if head and live.docks[head].sends:
        taker, inlet = _attend(live, nodes, head), 0
    feed = -1 if ring or maker else _feed_side(site, rig, first)
    sink = 0 if ring or taker else _sink(site, rig, last)
    stub = site.pieces[last]
    unlinked = length == 1 and feed < 0 and not (maker and sink)
    if unlinked and not stub.flags & LOADED and not len(shapes_on(live, stub, now)):
        # Such a connector needs a lane only to keep a shape.
        stub.lane = stub.offset = stub.length = stub.flags = 0
        return
    if ring:
        maker = taker = new_node(live, nodes, Behaviour.MACHINE.value, 1, 2)
        inlet, outlet = 0, 1
    if feed >= 0:
        maker, outlet = new_node(live, nodes, Behaviour.SOURCE.value, 0, 1), 0
        live.nodes[maker].low, live.nodes[maker].high = shape_in(rig.feeds[feed])
    if sink:
        taker, inlet = new_node(live, nodes, sink, 1, 1), 0
    number = _fill_lane(live, site, last, length, now)
    append(lanes, number)
    lane = live.lanes[number]
    lane.producer, lane.consumer = maker, taker
    lane.capacity = length if taker or length > 1 else 0
    if maker:
        live.nodes[maker].lanes[outlet] = number
    if taker:
        live.nodes[taker].lanes[inlet] = number


@inner
def _attend(live: LiveArrays, nodes: Ints, number: int) -> int:
    dock = live.docks[number]
    dock.node = new_node(live, nodes, Behaviour.TRUNK.value, dock.sends, 1)
    live.nodes[dock.node].dock = number
    return int(dock.node)


@inner
def _machine_port(site: Worksite, piece: int, inlet: bool) -> tuple[int, int]:
    """The node and port of a piece that is a machine's inlet, or else its outlet; or zeros."""
    building = site.buildings[site.pieces[piece].building]
    port = piece - building.piece
    if building.node and (port < traits_of(building.kind).inlets) == inlet:
        return building.node, port
    return 0, 0


@inner
def _feed_side(site: Worksite, rig: RigRules, first: int) -> int:
    """The side from which the rig feeds a chain that nothing else does, or -1."""
    building = site.buildings[site.pieces[first].building]
    behaviour = traits_of(building.kind).behaviour
    if behaviour == Behaviour.CATCHER:
        return building.rotation ^ 2 if rig.present else -1
    if rig.feeds_open_inlets and behaviour != Behaviour.TRASH:
        return connector_of(building, BELT, first - building.piece)[3]
    return -1


@inner
def _sink(site: Worksite, rig: RigRules, last: int) -> int:
    """The behaviour of the sink at the end of a chain that feeds no machine, or 0."""
    building = site.buildings[site.pieces[last].building]
    behaviour, taken = traits_of(building.kind).behaviour, rig.takes_open_outlets
    if behaviour in _SINKS:
        return int(behaviour)
    if behaviour == Behaviour.LAUNCHER:
        taken = rig.present or throw_into_vortex(site, building) > 0
    return Behaviour.DELIVERY.value if taken else 0


@inner
def _fill_lane(live: LiveArrays, site: Worksite, last: int, length: int, now: int) -> int:
    number = take(live.lanes, live.free_lists[LANES], 1)
    lane = live.lanes[number]
    lane.base = take(live.slots, live.free_lists[SLOTS], length + 1)
    lane.length, lane.epoch = length, now
    piece, offset = site.pieces[last], 0
    while offset < length:
        own = length_of(site, piece)
        _carry_over(live, piece, lane, offset, own, now)
        piece.lane, piece.offset, piece.length, piece.flags = number, offset, own, 0
        piece, offset = site.pieces[piece.previous], offset + own
    return number


@inner
def _carry_over(
    live: LiveArrays, piece: Record, lane: Record, offset: int, length: int, now: int
) -> None:
    """Shapes keep their distance from the piece's start. Those past a shortened throw fall."""
    old = live.lanes[piece.lane]
    shift = (offset + length - piece.offset - piece.length) * live.headway
    if not lane.pace:
        lane.pace, lane.entered = old.pace, old.entered
    for index in shapes_on(live, piece, now):
        place = place_of(live, old, index, now) + shift
        if place >= offset * live.headway and not piece.flags & EMPTIED:
            lay(live, lane, shape_in(slot_of(live, old, index)), place, now)
