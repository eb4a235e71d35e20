"""What goes with the buildings that an edit removes, and how an undo puts it back.

Only what the edit destroys is kept, so undoing never makes a shape or a drop of paint twice. The
factory may have run on meanwhile, and whatever no longer fits is left out.
"""

from collections import Counter
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from game.catalog.tables import TRAITS, period_at
from game.errors import InputError
from game.kernels import Ints, Records, kernel
from game.sim.edit import capture
from game.sim.edit.capture import has_tank
from game.sim.state import PAINT
from game.sim.tick.lanes import lay, place_of, shape_in, slot_of, wake
from game.sim.tick.live import HEADWAYS, LITRE, NEVER, SLOT, LiveArrays, Tables
from game.sim.tick.paint import capacity_of
from game.sim.trains import capture as trains
from game.sim.trains.railway import Railway
from game.sim.trunks import capture as trunks
from game.sim.wires.circuits import read_signals, write_signals
from game.world.history import Contents, places_of
from game.world.world import World

_PLACE_AND_KIND = ["x", "y", "floor", "kind"]
_SLOWEST = max(HEADWAYS.values())
"""Cargo is kept as if belts had this headway, since their speed may change before the undo."""


def salvage(
    world: World,
    tables: Tables,
    railway: Railway,
    removed: Ints,
    doomed: Ints,
    is_move: bool,
    now: int,
) -> Contents:
    """The removed buildings are off the grid, and their clusters are at the present. `doomed` are
    the places among them of those that have no successor."""
    buildings, numbers = world.buildings.rows, removed[doomed]
    own, held = buildings[numbers], {}
    if own["node"].any():
        held["timers"] = capture.read_timers(tables, buildings, numbers, now)
    if own["piece"].any():
        cargo = held["cargo"] = capture.read_cargo(tables, buildings, numbers, now)
        cargo["travelled"] = cargo["travelled"].astype(np.int32) * _SLOWEST // tables.headway
    if own["joint"].any():
        # Which rows are capped, and which names a segment, must not follow the engine's numbers.
        wet = np.flatnonzero(own["joint"])
        wet = wet[np.argsort(places_of(world.layout_of(numbers[wet])))]
        paint = held["paint"] = _read_paint(tables, buildings, numbers[wet])
        paint["building"] = wet[paint["building"]]
    if own["terminal"].any():
        held["signals"] = read_signals(tables, buildings, numbers)
    if own["dock"].any():
        held["docked"] = trunks.read_docks(tables, buildings, numbers, now)
    if TRAITS["track"][own["kind"]].any():
        stock = trains.read_stock(railway, tables, buildings, numbers)
        is_passed_on = _has_heir(world, numbers[stock["building"]]) & (not is_move)
        held["stock"] = stock[~is_passed_on]
    for rows in held.values():
        rows["building"] = doomed[rows["building"]]
    return held


def cap_paint(held: Contents, dropped: Counter[int]) -> None:
    """New pipes may have made room for what the removed ones held."""
    if (paint := held.get("paint")) is not None:
        paint = paint[np.argsort(-paint["own"], kind="stable")]
        for colour in np.unique(paint["colour"]).tolist():
            own = paint["colour"] == colour
            totals = np.minimum(paint["amount"][own].cumsum(), dropped[colour])
            paint["amount"][own] = np.diff(totals, prepend=0)
        held["paint"] = paint[paint["amount"] > 0]


def put_back(
    world: World, tables: Tables, railway: Railway, numbers: Ints, held: Contents, now: int
) -> None:
    """The buildings have just been placed, so all that they are part of is awake. A table that
    they cannot hold, which only a damaged journal has, is left out: the edit must be finished."""
    for name, rows in held.items():
        with suppress(InputError):
            _put_table_back(world, tables, railway, numbers, name, rows, now)


def _put_table_back(
    world: World,
    tables: Tables,
    railway: Railway,
    numbers: Ints,
    name: str,
    rows: Records,
    now: int,
) -> None:
    buildings = world.buildings.rows
    own = buildings[numbers[rows["building"]]]
    match name:
        case "timers":
            _return_timers(tables, own, rows, now)
        case "cargo":
            _return_cargo(tables, own["piece"] + rows["piece"], rows, now)
        case "paint":
            _return_paint(tables.live, own["joint"] + rows["joint"], rows)
        case "signals":
            wired = tables.terminals.rows["circuit"][own["terminal"] + rows["terminal"]] > 0
            write_signals(tables, buildings, numbers, rows[wired], now)
        case "docked":
            trunks.write_docks(tables, own["dock"][own["dock"] > 0], rows[own["dock"] > 0], now)
        case "stock":
            holds = trains.holds_of(railway, tables, buildings, numbers)[rows["building"]]
            is_empty = tables.holds.rows["count"][holds] == 0
            trains.write_stock(railway, tables, buildings, numbers, rows[is_empty])
        case "freight":
            trunks.return_freight(tables, own["arm"] + rows["arm"], rows)
        case "turns":
            tables.arms.rows["turns"][own["arm"], rows["lane"]] = rows["turn"]


def _has_heir(world: World, owners: Ints) -> NDArray[np.bool_]:
    """Outside a move, a station or depot takes over the hold of one like it in the same place."""
    gone = world.layout_of(owners)
    placed = world.layout_of(world.number_under_each(gone))
    return np.asarray(gone.rows[_PLACE_AND_KIND] == placed.rows[_PLACE_AND_KIND])


def _return_timers(tables: Tables, own: Records, rows: Records, now: int) -> None:
    timers, longest = rows.copy(), period_at(TRAITS["period"][own["kind"]], tables.headway)
    timers["wait"] = np.minimum(rows["wait"], longest)
    capture.write_timers(tables, own, timers, now)


def _read_paint(tables: Tables, buildings: Records, numbers: Ints) -> Records:
    """Machines' own tanks, and of each segment what the rest of it has no room for."""
    paint, own = capture.read_paint(tables, buildings, numbers), buildings[numbers]
    counts = TRAITS["joints"][own["kind"]]
    row, index = np.nonzero(np.arange(counts.max()) < counts[:, None])
    found = tables.joints.rows["segment"][own["joint"][row] + index]
    listed, first, which = np.unique(found, return_index=True, return_inverse=True)
    segments, spilt = tables.segments.rows[listed], np.zeros(len(listed), PAINT)
    lifted = np.bincount(which, TRAITS["volume"][own["kind"][row]]).astype(np.int64) * LITRE
    spilt["amount"] = segments["amount"] - np.maximum(segments["volume"] - lifted, 0)
    spilt["building"], spilt["joint"] = row[first], index[first]
    spilt["colour"] = segments["colour"]
    spilt = spilt[np.argsort(first)]
    return np.concatenate((paint[paint["own"] > 0], spilt[spilt["amount"] > 0]))


def _return_cargo(tables: Tables, pieces: Ints, cargo: Records, now: int) -> None:
    rows = tables.pieces.rows[pieces]
    end, length = (rows[name].astype(np.int64) * tables.headway for name in ("offset", "length"))
    travelled = -(-cargo["travelled"].astype(np.int64) * tables.headway // _SLOWEST)
    places, lanes = end + np.maximum(length - travelled, 0), rows["lane"].copy()
    # A throw may have become shorter, so several shapes can have one place.
    order = np.lexsort((-travelled, end, lanes))
    spare = np.empty(int(tables.lanes.rows["count"][lanes].max()), SLOT)
    _merge(tables.live, lanes[order], places[order], cargo[order], spare, now)


@kernel
def _merge(
    live: LiveArrays, lanes: Ints, places: Ints, cargo: Records, spare: Records, now: int
) -> None:
    """Lay each lane anew from its own shapes and those given, which come foremost first."""
    row = 0
    while row < len(cargo):
        number, lane = lanes[row], live.lanes[lanes[row]]
        count, index = lane.count, 0
        for own in range(count):
            spare[own] = slot_of(live, lane, own)
            spare[own].stamp = place_of(live, lane, own, now)
        lane.count, lane.ready, lane.opens = 0, NEVER, 0
        while index < count or (row < len(cargo) and lanes[row] == number):
            has_given = row < len(cargo) and lanes[row] == number
            if has_given and (index == count or places[row] < spare[index].stamp):
                lay(live, lane, shape_in(cargo[row]), places[row], now)
                row += 1
            else:
                lay(live, lane, shape_in(spare[index]), spare[index].stamp, now)
                index += 1
        wake(live, lane.consumer, now)


@kernel
def _return_paint(live: LiveArrays, joints: Ints, paint: Records) -> None:
    for row in range(len(paint)):
        held, joint = paint[row], live.joints[joints[row]]
        segment = live.segments[joint.segment]
        if held.own and has_tank(joint):
            joint.amount, joint.colour = min(held.amount, capacity_of(joint)), held.colour
        elif not held.own and (not segment.amount or segment.colour == held.colour):
            segment.amount = min(segment.amount + held.amount, segment.volume)
            segment.colour = held.colour
