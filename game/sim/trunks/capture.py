"""Reads what trunks and docks hold by place, and puts it back."""

import numpy as np

from game.catalog.kind import BELTS_A_LANE, LANES
from game.catalog.tables import TRAITS
from game.errors import InputError
from game.kernels import Ints, Records, kernel
from game.sim.state import DOCKED, FREIGHT, TURN, State
from game.sim.tick.lanes import shape_in
from game.sim.tick.live import Tables
from game.sim.tick.trunk_rows import ARM_CELLS, DOCK_SLOTS, TrunkArrays
from game.sim.trunks.runs import cell_of, count_nearer, lay, slot_in

SPOTS = (ARM_CELLS + 1) * BELTS_A_LANE
"""The places on one lane of an arm, with those of a mouth."""


def arms_of(buildings: Records, numbers: Ints) -> tuple[Ints, Ints]:
    """The arms of some buildings, and for each the place of its building among them."""
    firsts = buildings["arm"][numbers]
    having = np.flatnonzero(firsts)
    counts = TRAITS["arms"][buildings["kind"][numbers[having]]]
    row, index = np.nonzero(np.arange(counts.max(initial=0)) < counts[:, None])
    return (firsts[having[row]] + index).astype(np.int32), having[row]


def cargo_on(tables: Tables, arms: Ints) -> Records:
    """What stands on each arm in turn, foremost first. Here `building` is the arm's own number."""
    runs = np.unique(tables.arms.rows["run"][arms])
    most = min(len(arms) * LANES * SPOTS, int(tables.runs.rows["count"][runs].sum()))
    cargo = np.empty(most, FREIGHT)
    return cargo[: _read(tables.trunks, arms.astype(np.int32), cargo)]


def lay_cargo(tables: Tables, cargo: Records) -> np.ndarray:
    """Lay what `cargo_on` gave, with each run's foremost first. Tells which shapes had room."""
    fitted = np.empty(len(cargo), np.bool_)
    _lay(tables.trunks, cargo, fitted)
    return fitted


def read_trunks(tables: Tables, buildings: Records, numbers: Ints, now: int) -> dict[str, Records]:
    arms, owners = arms_of(buildings, numbers)
    return read_arms(tables, arms, owners) | {"docked": read_docks(tables, buildings, numbers, now)}


def read_arms(tables: Tables, arms: Ints, owners: Ints) -> dict[str, Records]:
    """`owners` has the `building` that each arm's rows get."""
    freight = cargo_on(tables, arms)
    owner_of = np.zeros(tables.arms.used, np.int32)
    owner_of[arms] = owners
    freight["building"] = owner_of[freight["building"]]
    row, lane = np.nonzero(tables.arms.rows["turns"][arms])
    turns = np.empty(len(row), TURN)
    turns["building"], turns["lane"] = owners[row], lane
    turns["turn"] = tables.arms.rows["turns"][arms[row], lane]
    return {"freight": freight, "turns": turns}


def write_trunks(tables: Tables, buildings: Records, numbers: Ints, state: State) -> None:
    arms, firsts = tables.arms.rows, buildings["arm"][numbers]
    freight, turns = state.freight.copy(), state.turns
    own = freight["building"] = firsts[freight["building"]] + freight["arm"]
    in_mouth = freight["spot"] >= ARM_CELLS * BELTS_A_LANE
    astray = tables.runs.rows["first"][arms["run"][own[in_mouth]]] != own[in_mouth]
    if astray.any() or not lay_cargo(tables, _foremost_first(arms, freight)).all():
        raise InputError("its shapes do not fit on their trunks")
    arms["turns"][firsts[turns["building"]], turns["lane"]] = turns["turn"]
    docks = buildings["dock"][numbers[state.docked["building"]]]
    write_docks(tables, docks, state.docked, state.tick)


def return_freight(tables: Tables, own: Ints, freight: Records) -> None:
    """Lay it, on the arm given for each row, among what the runs hold by now."""
    arms, given = tables.arms.rows[: tables.arms.used], freight.copy()
    given["building"], runs = own, np.unique(arms["run"][own])
    cargo = np.concatenate((cargo_on(tables, np.flatnonzero(np.isin(arms["run"], runs))), given))
    tables.runs.rows["count"][runs] = 0
    lay_cargo(tables, _foremost_first(arms, cargo))


def _foremost_first(arms: Records, cargo: Records) -> Records:
    own = cargo["building"]
    spots = arms["offset"][own].astype(np.int64) * BELTS_A_LANE + cargo["spot"]
    return cargo[np.argsort(arms["run"][own].astype(np.int64) << 32 | spots, kind="stable")]


def read_docks(tables: Tables, buildings: Records, numbers: Ints, now: int) -> Records:
    owners = np.flatnonzero(own := buildings["dock"][numbers])
    docks = tables.docks.rows[own[owners]]
    order = (docks["take"][:, None] + np.arange(DOCK_SLOTS)) % DOCK_SLOTS
    slots = np.empty(order.shape, DOCKED)
    slots["building"], slots["rank"] = owners[:, None], np.arange(DOCK_SLOTS)
    slots["is_full"] = np.take_along_axis(docks["is_full"], order, 1)
    slots["wait"] = np.maximum(np.take_along_axis(docks["stamp"], order, 1) - now, 0)
    for word in ("low", "high"):
        slots[word] = np.take_along_axis(docks[word], order, 1) * (slots["is_full"] > 0)
    return slots[(slots["is_full"] > 0) | (slots["wait"] > 0)]


def write_docks(tables: Tables, own: Ints, slots: Records, now: int) -> None:
    docks = tables.docks.rows
    if not own.all():
        raise InputError("a port holds shapes for a trunk that is not there")
    listed, which = np.unique(own, return_inverse=True)
    is_full = np.zeros((len(listed), DOCK_SLOTS), np.int8)
    is_full[which, slots["rank"]] = slots["is_full"]
    if (np.diff(is_full) > 0).any():
        raise InputError("a port's shapes are out of order")
    for field in ("low", "high", "is_full"):
        docks[field][own, slots["rank"]] = slots[field]
    docks["stamp"][own, slots["rank"]] = slots["wait"].astype(np.int64) + now
    docks["put"][listed] = is_full.sum(1) % DOCK_SLOTS


@kernel
def _read(trunks: TrunkArrays, arms: Ints, cargo: Records) -> int:
    count = 0
    for number in arms:
        arm = trunks.arms[number]
        run, stop = trunks.runs[arm.run], arm.offset + ARM_CELLS
        stop += stop == run.length
        for lane in range(LANES):
            spot, end = -1, count_nearer(trunks, run, lane, stop)
            for index in range(count_nearer(trunks, run, lane, arm.offset), end):
                cell = cell_of(trunks, run, lane, index) - arm.offset
                held, spot = cargo[count], max(spot + 1, cell * BELTS_A_LANE)
                held.low, held.high = shape_in(slot_in(trunks, run, lane, index))
                held.building, held.arm, held.lane, held.spot = number, arm.index, lane, spot
                count += 1
    return count


@kernel
def _lay(trunks: TrunkArrays, cargo: Records, fitted: np.ndarray) -> None:
    for row in range(len(cargo)):
        held = cargo[row]
        arm = trunks.arms[held.building]
        cell = arm.offset + held.spot // BELTS_A_LANE
        fitted[row] = lay(trunks, trunks.runs[arm.run], held.lane, shape_in(held), cell)
