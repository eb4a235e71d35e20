"""Reads timers and cargo out of the live arrays by place, and puts them back."""

import numpy as np

from game.catalog.tables import TRAITS
from game.errors import InputError
from game.kernels import Ints, Records, kernel
from game.sim.flow import Flow, Tables
from game.sim.lanes import lay, place_of, shape_in, shapes_on, slot_of, wake
from game.sim.state import CARGO, TIMER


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
    cargo = np.empty(int(tables.lanes.rows["count"][: tables.lanes.used].sum()), CARGO)
    return cargo[: _read_cargo(tables.flow, pieces, buildings, numbers, now, cargo)]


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
    if not on_piece.all() or not _write_cargo(tables.flow, order, lanes, places, cargo, now):
        raise InputError("its shapes do not fit on their belts")


@kernel
def _read_cargo(
    flow: Flow, pieces: Records, buildings: Records, numbers: Ints, now: int, cargo: Records
) -> int:
    count = 0
    for row in range(len(numbers)):
        building = buildings[numbers[row]]
        for which in range(TRAITS[building.kind].pieces):
            piece = pieces[building.piece + which]
            lane, start = flow.lanes[piece.lane], (piece.offset + piece.length) * flow.headway
            for index in shapes_on(flow, piece, now):
                held = cargo[count]
                held.low, held.high = shape_in(slot_of(flow, lane, index))
                held.building, held.piece = row, which
                held.travelled = start - place_of(flow, lane, index, now)
                count += 1
    return count


@kernel
def _write_cargo(
    flow: Flow, order: Ints, lanes: Ints, places: Ints, cargo: Records, now: int
) -> bool:
    for row in order:
        lane = flow.lanes[lanes[row]]
        if not lay(flow, lane, shape_in(cargo[row]), places[row], now):
            return False
        wake(flow, lane.consumer, now)
    return True
