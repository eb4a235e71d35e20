"""Finds the segments that joints of pipe form, and puts them in the update graph."""

from typing import NamedTuple

from game.catalog.kind import TANK_BOOST, Behaviour, Track
from game.catalog.tables import traits_of
from game.kernels import Ints, Record, Records, inner, kernel
from game.sim.edit.patterns import RigRules
from game.sim.tick.live import JOINTS, LITRE, PULLS, PUSHES, SEGMENTS, WINDOW, LiveArrays
from game.sim.tick.order import cluster_of, loosen, merge, new_node
from game.sim.tick.paint import tied_node
from game.world.connectors import PIPE, connector_beyond, connector_of
from game.world.grid import Chunks
from game.world.table import append, give_back, take

_PIPE_LITRES = 10
_TAPS_AHEAD = 12


class Pipework(NamedTuple):
    chunks: Chunks
    buildings: Records
    joints: Records


@kernel
def fit(work: Pipework, free_list: Ints, added: Ints) -> None:
    for number in added:
        building = work.buildings[number]
        traits = traits_of(building.kind)
        building.joint = take(work.joints, free_list, traits.joints)
        for index in range(traits.joints):
            joint = work.joints[building.joint + index]
            joint.building, joint.index, joint.count = number, index, traits.joints
            joint.behaviour, joint.litres = traits.behaviour, traits.litres


@kernel
def trace(work: Pipework, gone: Ints, standing: Ints, found: Ints) -> None:
    """List the joints of each segment that holds a standing building or touched a removed one.

    A segment's joints are listed together and get the same `group`, which the caller clears.
    """
    for number in standing:
        building = work.buildings[number]
        for joint in range(building.joint, building.joint + traits_of(building.kind).joints):
            _flood(work, joint, found)
    for number in gone:
        for flange in range(traits_of(work.buildings[number].kind).flanges):
            _flood(work, joint_beyond(work, work.buildings[number], flange), found)


@kernel
def dissolve(live: LiveArrays, buildings: Records, segments: Ints, gone: Ints, now: int) -> None:
    for number in segments:
        if live.segments[number].node:
            loosen(live, live.segments[number].node, True, now)
        give_back(live.segments, live.free_lists[SEGMENTS], number, 1)
    for number in gone:
        building = buildings[number]
        give_back(
            live.joints, live.free_lists[JOINTS], building.joint, traits_of(building.kind).joints
        )


@kernel
def form(
    live: LiveArrays,
    work: Pipework,
    rig: RigRules,
    members: Ints,
    groups: Ints,
    nodes: Ints,
    now: int,
) -> None:
    """Make an empty segment of each group of joints, which come together and in reading order."""
    start = 0
    for stop in range(1, len(members) + 1):
        if stop == len(members) or groups[stop] != groups[start]:
            own = members[start:stop]
            number = _form_one(live, work, rig, own)
            segment, start = live.segments[number], stop
            segment.due = -(-now // WINDOW) * WINDOW
            # A wire or a train reaches a tank through its cluster, so even an idle one needs one.
            if segment.first or segment.volume > len(own) * _PIPE_LITRES * LITRE:
                segment.node = new_node(live, nodes, Behaviour.PIPE.value, 0, 0)
                live.nodes[segment.node].segment = number


@kernel
def tie(live: LiveArrays, members: Ints) -> None:
    """Merge the clusters that new segments join. No lane runs between them, so any order does."""
    for number in members:
        joint = live.joints[number]
        own = live.segments[joint.segment].node
        for which in range(joint.count if joint.tap else 0):
            merge(live, cluster_of(live, tied_node(live, number, which)), cluster_of(live, own))


@inner
def joint_beyond(work: Pipework, building: Record, flange: int) -> int:
    """The joint that a paint connector is linked to, or 0."""
    number, facing = connector_beyond(work.chunks, work.buildings, building, PIPE, flange)
    other = work.buildings[number]
    return int(other.joint + min(facing, traits_of(other.kind).joints - 1)) if number else 0


@inner
def _flanges(joint: Record, building: Record) -> range:
    if joint.count > 1:
        return range(joint.index, joint.index + 1)
    return range(0, traits_of(building.kind).flanges)


@inner
def _flood(work: Pipework, start: int, found: Ints) -> None:
    at = found[0]
    _reach(work, start, start, found)
    while at < found[0]:
        at += 1
        joint = work.joints[found[at]]
        building = work.buildings[joint.building]
        for flange in _flanges(joint, building):
            _reach(work, joint_beyond(work, building, flange), start, found)
        _reach(work, work.buildings[building.partner].joint, start, found)


@inner
def _reach(work: Pipework, joint: int, group: int, found: Ints) -> None:
    if joint and not work.joints[joint].group:
        work.joints[joint].group = group
        append(found, joint)


@inner
def _form_one(live: LiveArrays, work: Pipework, rig: RigRules, members: Ints) -> int:
    number = take(live.segments, live.free_lists[SEGMENTS], 1)
    segment, ways = live.segments[number], 0
    segment.anchor = members[0]
    for at in range(len(members) - 1, -1, -1):
        joint = work.joints[members[at]]
        joint.segment, joint.next = number, 0
        traits = traits_of(work.buildings[joint.building].kind)
        segment.volume += traits.volume * LITRE
        if traits.track:
            ways |= PULLS if traits.track == Track.LOADING else PUSHES
        _set_tap(live, work, rig, members[at])
        if joint.tap:
            joint.next, segment.first, ways = segment.first, members[at], ways | joint.tap
    tap, ahead = segment.first, segment.first
    for _ in range(_TAPS_AHEAD):
        ahead = work.joints[ahead].next
    while tap:
        work.joints[tap].ahead, tap, ahead = ahead, work.joints[tap].next, work.joints[ahead].next
    if rig.fills_unfed_segments and not ways & PUSHES:
        segment.refill = rig.feeds[_open_side(work, members)].paint
    segment.drained = rig.drains_unused_segments and ways == PUSHES
    return number


@inner
def _set_tap(live: LiveArrays, work: Pipework, rig: RigRules, number: int) -> None:
    joint = work.joints[number]
    building = work.buildings[joint.building]
    traits = traits_of(building.kind)
    joint.tap, joint.moved, joint.dock = 0, 0, building.dock
    if traits.pairing:
        joint.amount *= building.dock > 0
        if building.dock or (rig.present and not building.partner):
            joint.tap = PULLS if joint.behaviour == Behaviour.ENTRANCE else PUSHES
            joint.gives = rig.feeds[building.rotation ^ 2].paint if joint.tap == PUSHES else -1
    elif building.node:
        joint.tap, joint.node = PULLS, building.node
        live.nodes[building.node].joint = number
    elif traits.litres:
        joint.tap = PUSHES if joint.index == joint.count - 1 else PULLS
    if joint.behaviour == Behaviour.PUMP:
        work.joints[building.joint].litres = traits.litres
        for flange in range(traits.flanges):
            beyond = work.joints[joint_beyond(work, building, flange)].building
            if beyond and traits_of(work.buildings[beyond].kind).volume > _PIPE_LITRES:
                work.joints[building.joint].litres = traits.litres * TANK_BOOST


@inner
def _open_side(work: Pipework, members: Ints) -> int:
    """Where the rig fills a segment from: its first open pipe end, or else machine's connector."""
    chosen, of_machine = 0, -1
    for at in range(len(members) - 1, -1, -1):
        joint = work.joints[members[at]]
        building = work.buildings[joint.building]
        for flange in _flanges(joint, building):
            if not joint_beyond(work, building, flange) and (not joint.tap or of_machine):
                chosen, of_machine = connector_of(building, PIPE, flange)[3], joint.tap
                break
    return chosen
