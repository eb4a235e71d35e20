"""Questions about a running factory: what is connected, what has stalled, what a pipe holds."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from game.catalog.kind import LANES, Behaviour
from game.catalog.tables import TRAITS, traits_of
from game.kernels import Ints, Record, Records, inlined, inner, kernel
from game.shapes.colours import LETTERS
from game.sim.edit.joints import Pipework, joint_beyond
from game.sim.edit.plumbing import PipeSurvey, pipework
from game.sim.snapshot import STALL_REASONS, Stall
from game.sim.tick.docks import PACKET
from game.sim.tick.holds import ONE_SHAPE, WAGON
from game.sim.tick.live import (
    LITRE,
    LONG_IDLE,
    PUSHES,
    SHUT,
    TICKS_A_MINUTE,
    TICKS_A_SECOND,
    WINDOW,
    LiveArrays,
    Tables,
)
from game.sim.tick.nodes import inputs_ready
from game.sim.tick.paint import capacity_of, clashes, dose_of
from game.sim.trains.track import Rails, track_beyond
from game.sim.trunks.arms import Trunkwork, arms_of
from game.sim.trunks.docking import docked_to
from game.sim.wires.terminals import WireGrid, terminal_beyond
from game.world.layout import Layout
from game.world.table import append, contents, new_list
from game.world.world import World

LITRES_A_MINUTE = TICKS_A_MINUTE / WINDOW / LITRE
"""Turns the paint moved in one window into a rate."""
_PATIENCE = 2 * TICKS_A_SECOND
"""A machine has stalled once it has been idle for this long."""


@dataclass(frozen=True)
class Segment:
    buildings: Layout
    colour: str
    """A letter, or empty while it holds nothing."""
    litres: float
    volume: float
    flow: float
    """The litres a minute that are drawn from it."""


class _Links(NamedTuple):
    pieces: Records
    arms: Records
    docks: Records


def connected(world: World, tables: Tables, start: int) -> Ints:
    """The buildings that shapes, paint, signals or trains could pass between.

    A trash or the vortex ends it.
    """
    found = new_list(world.count)
    if start:
        seen = np.zeros(world.buildings.used, np.bool_)
        grid = WireGrid(world.grid.chunks, world.buildings.rows, tables.terminals.rows)
        links = _Links(tables.pieces.rows, tables.arms.rows, tables.docks.rows)
        _flood(pipework(world, tables), grid, links, start, seen, found)
    return contents(found)


def clusters_of(world: World, tables: Tables, number: int) -> Ints:
    building = world.buildings.rows[number]
    traits, piece, joint = TRAITS[building["kind"]], building["piece"], building["joint"]
    lanes = tables.lanes.rows[tables.pieces.rows["lane"][piece : piece + traits["pieces"]]]
    segments = tables.segments.rows[tables.joints.rows["segment"][joint : joint + traits["joints"]]]
    terminals = tables.terminals.rows[building["terminal"] :][: traits["terminals"]]
    circuits = tables.circuits.rows["node"][terminals["circuit"]]
    nodes = [building["node"]], lanes["producer"], lanes["consumer"], segments["node"], circuits
    return tables.clusters_of(np.concatenate(nodes))


def described(world: World, tables: Tables, survey: PipeSurvey) -> list[Segment]:
    members = tables.joints.rows[survey.members]
    return [
        Segment(
            world.layout_of(np.unique(members["building"][members["segment"] == number])),
            LETTERS[row["colour"]] if row["amount"] else "",
            int(row["amount"]) / LITRE,
            int(row["volume"]) / LITRE,
            int(row["moved"]) * LITRES_A_MINUTE,
        )
        for number, row in zip(survey.segments, tables.segments.rows[survey.segments], strict=True)
    ]


def stalls_of(world: World, tables: Tables, numbers: Ints, now: int) -> Ints:
    """Each building's `Stall`. Their clusters are at the present."""
    stalls = np.empty(len(numbers), np.int8)
    _read_stalls(tables.live, world.buildings.rows, numbers, now, stalls)
    return stalls


def stalled(world: World, tables: Tables, now: int) -> dict[str, int]:
    """How many machines have stalled for each reason."""
    counts = np.bincount(stalls_of(world, tables, world.numbers(), now), minlength=len(Stall))
    return {reason: int(counts[stall]) for stall, reason in STALL_REASONS.items() if counts[stall]}


@inner
def stall_of(live: LiveArrays, building: Record, now: int) -> int:
    node, tap = live.nodes[building.node], live.joints[building.joint]
    if not building.node:
        working = tap.tap and not traits_of(building.kind).pairing
        return _paint_stall(live, building.joint) if working else Stall.NONE.value
    if traits_of(building.kind).arms:
        return _trunk_station_stall(live.holds[node.hold], building)
    if now - node.free_at < _PATIENCE:
        return Stall.NONE.value
    if node.way == SHUT:
        return Stall.SHUT.value
    if node.behaviour == Behaviour.UNLOADER:
        return Stall.BLOCKED.value if live.holds[node.hold].count else Stall.NO_INPUT.value
    if building.joint and tap.amount < dose_of(tap, node):
        return Stall.NO_PAINT.value
    if not node.inlets and not node.low:
        return Stall.NOTHING_TO_GIVE.value
    return Stall.NO_INPUT.value if inputs_ready(live, node) >= now else Stall.BLOCKED.value


@inner
def _trunk_station_stall(hold: Record, station: Record) -> int:
    """Its node never fires, so its hold and its dock have to tell."""
    traits = traits_of(station.kind)
    if not traits.arm_inlets:
        if not hold.count:
            return Stall.NO_INPUT.value
        return Stall.NONE.value if station.dock else Stall.BLOCKED.value
    if hold.total + (PACKET if traits.is_wet else ONE_SHAPE) > traits.wagons * WAGON:
        return Stall.BLOCKED.value
    return Stall.NONE.value if station.dock else Stall.NO_INPUT.value


@inner
def _paint_stall(live: LiveArrays, first: int) -> int:
    """A well, mixer or pump has stalled when nothing has left it for a while."""
    out = live.joints[first + live.joints[first].count - 1]
    if out.idle < LONG_IDLE:
        return Stall.NONE.value
    if out.count == 1 and out.gives < 0:
        return Stall.NOTHING_TO_GIVE.value
    intake = live.joints[first]
    if out.count > 1 and intake.gives != -1 and intake.gives != intake.colour:
        return Stall.SHUT.value
    for tap in live.joints[first : first + out.count]:
        if clashes(tap, live.segments[tap.segment]):
            return Stall.OTHER_COLOUR.value
    if out.amount >= capacity_of(out) - 1:
        return Stall.BLOCKED.value
    for tap in live.joints[first : first + out.count]:
        if tap.tap != PUSHES and not tap.amount:
            return Stall.NO_PAINT.value
    return Stall.NONE.value


@kernel
def _flood(
    work: Pipework, grid: WireGrid, links: _Links, start: int, seen: np.ndarray, found: Ints
) -> None:
    seen[0], at, pieces = True, 0, links.pieces
    trunks = Trunkwork(work.chunks, work.buildings, links.arms)
    _reach(start, seen, found)
    while at < found[0]:
        at += 1
        building = work.buildings[found[at]]
        traits = traits_of(building.kind)
        if at == 1 or traits.is_lane or building.node:
            for piece in pieces[building.piece : building.piece + traits.pieces]:
                _reach(pieces[piece.next].building, seen, found)
                _reach(pieces[piece.previous].building, seen, found)
        for flange in range(traits.flanges):
            _reach(work.joints[joint_beyond(work, building, flange)].building, seen, found)
        for plug in range(traits.plugs):
            _reach(grid.terminals[terminal_beyond(grid, building, plug)].building, seen, found)
        for side in range(4 if traits.track else 0):
            _reach(track_beyond(Rails(work.chunks, work.buildings), found[at], side), seen, found)
        _reach(building.partner, seen, found)
        _reach(links.arms[links.docks[building.dock].arm].building, seen, found)
        for own in arms_of(building):
            arm = links.arms[own]
            _reach(links.arms[arm.next].building, seen, found)
            _reach(links.arms[arm.previous].building, seen, found)
            for lane in range(LANES if arm.docks else 0):
                _reach(docked_to(trunks, links.docks, own, lane), seen, found)


@inlined
def _reach(number: int, seen: np.ndarray, found: Ints) -> None:
    if not seen[number]:
        seen[number] = True
        append(found, number)


@kernel
def _read_stalls(
    live: LiveArrays, buildings: Records, numbers: Ints, now: int, stalls: Ints
) -> None:
    for row in range(len(numbers)):
        stalls[row] = stall_of(live, buildings[numbers[row]], now)
