"""Reads timers, cargo and paint out of the live arrays by place, and puts them back."""

import numpy as np

from game.catalog.kind import Behaviour
from game.catalog.tables import THROWS, TRAITS, traits_of
from game.errors import InputError
from game.kernels import Ints, Record, Records, inner, kernel
from game.sim.state import CARGO, PAINT, TIMER
from game.sim.tick.lanes import lay, place_of, shape_in, shapes_on, slot_of, wake
from game.sim.tick.live import LiveArrays, Tables
from game.sim.tick.paint import capacity_of

_MOST_ON_A_PIECE = 2 * max(THROWS) + 1
_RIG_PORTS = (Behaviour.ENTRANCE.value, Behaviour.EXIT.value)


def read_timers(tables: Tables, buildings: Records, numbers: Ints, now: int) -> Records:
    """Those of the numbered buildings that are not at rest."""
    own, nodes = buildings["node"][numbers], tables.nodes.rows
    rows = np.flatnonzero(own)
    timers = np.empty(len(rows), TIMER)
    timers["building"] = rows
    timers["wait"] = np.maximum(nodes["free_at"][own[rows]] - now, 0)
    timers["turn"] = nodes["turn"][own[rows]]
    return timers[(timers["wait"] > 0) | (timers["turn"] > 0)]


def read_cargo(tables: Tables, buildings: Records, numbers: Ints, now: int) -> Records:
    pieces = tables.pieces.rows
    room = _MOST_ON_A_PIECE * int(TRAITS["pieces"][buildings["kind"][numbers]].sum())
    cargo = np.empty(min(room, tables.slots.used), CARGO)
    return cargo[: _read_cargo(tables.live, pieces, buildings, numbers, now, cargo)]


def read_paint(tables: Tables, buildings: Records, numbers: Ints) -> Records:
    paint = np.empty(2 * int(TRAITS["joints"][buildings["kind"][numbers]].sum()), PAINT)
    return paint[: _read_paint(tables.live, buildings, numbers, paint)]


def write_paint(tables: Tables, joints: Ints, paint: Records) -> None:
    """`joints` is the joint that each row names."""
    if not _write_paint(tables.live, joints, paint):
        raise InputError("its paint does not fit in its pipes and tanks")


def write_timers(tables: Tables, standing: Records, timers: Records, now: int) -> None:
    """`standing` is the world's record of each timer's building."""
    nodes, own = tables.nodes.rows, standing["node"]
    choices = np.maximum(nodes["inlets"][own], nodes["ports"][own] - nodes["inlets"][own])
    if ((timers["turn"] < 0) | (timers["turn"] >= choices)).any():
        raise InputError("a machine's state does not fit its kind")
    nodes["free_at"][own] = timers["wait"].astype(np.int64) + now
    nodes["turn"][own] = timers["turn"]


def write_cargo(tables: Tables, pieces: Ints, cargo: Records, now: int) -> None:
    """`pieces` is the piece that each shape stands on."""
    rows = tables.pieces.rows
    length = rows["length"][pieces].astype(np.int64) * tables.headway
    places = rows["offset"][pieces].astype(np.int64) * tables.headway + length - cargo["travelled"]
    lanes = rows["lane"][pieces]
    on_piece = (cargo["travelled"] >= 0) & (cargo["travelled"] <= length)
    order = np.argsort(lanes.astype(np.int64) << 32 | places)
    if not on_piece.all() or not _write_cargo(tables.live, order, lanes, places, cargo, now):
        raise InputError("its shapes do not fit on their belts")


@kernel
def _read_cargo(
    live: LiveArrays, pieces: Records, buildings: Records, numbers: Ints, now: int, cargo: Records
) -> int:
    count = 0
    for row in range(len(numbers)):
        building = buildings[numbers[row]]
        for which in range(traits_of(building.kind).pieces):
            piece = pieces[building.piece + which]
            lane, start = live.lanes[piece.lane], (piece.offset + piece.length) * live.headway
            for index in shapes_on(live, piece, now):
                held = cargo[count]
                held.low, held.high = shape_in(slot_of(live, lane, index))
                held.building, held.piece = row, which
                held.travelled = start - place_of(live, lane, index, now)
                count += 1
    return count


@kernel
def _write_cargo(
    live: LiveArrays, order: Ints, lanes: Ints, places: Ints, cargo: Records, now: int
) -> bool:
    for row in order:
        lane = live.lanes[lanes[row]]
        if not lay(live, lane, shape_in(cargo[row]), places[row], now):
            return False
        wake(live, lane.consumer, now)
    return True


@kernel
def _read_paint(live: LiveArrays, buildings: Records, numbers: Ints, paint: Records) -> int:
    count = 0
    for row in range(len(numbers)):
        first = buildings[numbers[row]].joint
        for number in range(first, first + live.joints[first].count):
            joint = live.joints[number]
            segment = live.segments[joint.segment]
            for own in range(0 if segment.anchor == number else 1, 2):
                if joint.amount if own else segment.amount:
                    held = paint[count]
                    held.building, held.joint, held.own = row, joint.index, own
                    held.amount = joint.amount if own else segment.amount
                    held.colour = joint.colour if own else segment.colour
                    count += 1
    return count


@kernel
def _write_paint(live: LiveArrays, joints: Ints, paint: Records) -> bool:
    for row in range(len(paint)):
        held, joint = paint[row], live.joints[joints[row]]
        segment = live.segments[joint.segment]
        if held.own and has_tank(joint) and held.amount <= capacity_of(joint):
            joint.amount, joint.colour = held.amount, held.colour
        elif not held.own and held.amount <= segment.volume:
            segment.amount, segment.colour = held.amount, held.colour
        else:
            return False
    return True


@inner
def has_tank(joint: Record) -> bool:
    return bool(joint.dock or (joint.tap and joint.behaviour not in _RIG_PORTS))
