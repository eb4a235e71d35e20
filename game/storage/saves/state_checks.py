"""Checks every index and code in a state, because kernels do not check bounds.

What depends on how buildings connect, such as overlaps and whether cargo fits its lane, is checked
when the simulation is restored.
"""

import numpy as np
from numpy.typing import ArrayLike

from game.catalog.kind import FLOORS, LANES, REMEMBERS
from game.catalog.kinds import KINDS
from game.catalog.schedule import MAX_STOPS
from game.catalog.settings import check_setting
from game.catalog.tables import MAX_KINDS, THROWS, TRAITS, period_at
from game.errors import InputError
from game.kernels import Ints, Records
from game.shapes.codes import parse_shape
from game.shapes.colours import LETTERS, parse_colour
from game.shapes.signals import COLOUR
from game.sim.snapshot import Journey
from game.sim.state import State
from game.sim.tick.live import DELAY, HEADWAYS, LOADS
from game.sim.tick.trunk_rows import DOCK_SLOTS
from game.sim.trains.routes import LONGEST_ROUTE
from game.sim.trunks.capture import SPOTS
from game.world.area import WORLD_LIMIT
from game.world.layout import Layout

_LONGEST_PIECE = 2 * (max(THROWS) + 1)
"""In half tiles: a launcher's longest throw, with both ends."""


def check_state(state: State) -> None:
    """Raise an `InputError` that names the first value that no world could hold."""
    _check_layout(state.layout)
    kinds, headway = state.layout.rows["kind"], HEADWAYS[state.belt_speed]
    _check_timers(state.timers, kinds, headway)
    _check_cargo(state.cargo, kinds, headway)
    _check_paint(state.paint, kinds)
    _check_signals(state, kinds)
    _check_trains(state, kinds)
    _check_trunks(state, kinds)
    for code in (*filter(None, state.goals), *(code for _, code in state.goal_changes)):
        parse_shape(code)
    if not -(2**63) <= state.seed < 2**64:
        raise InputError("its seed has more than 64 bits")
    for code in (*state.delivered, *state.trashed, *(state.rig.feeds if state.rig else ())):
        parse_shape(code)
    for letter in (*state.poured, *(state.rig.paints if state.rig else ())):
        parse_colour(letter)


def check_range(what: str, values: Ints, low: ArrayLike, end: ArrayLike) -> None:
    """Require `low <= value < end`, where each bound is one for all or one for each."""
    outside = (values < np.asarray(low)) | (values >= np.asarray(end))
    if outside.any():
        raise InputError(f"{what} is out of range ({values[outside.argmax()]})")


def _check_layout(layout: Layout) -> None:
    rows, settings = layout.rows, layout.settings
    for axis in "xy":
        check_range(f"a building's {axis}", rows[axis], -WORLD_LIMIT, WORLD_LIMIT + 1)
    check_range("a building's floor", rows["floor"], -TRAITS["fills_block"][rows["kind"]], FLOORS)
    check_range("a building's rotation", rows["rotation"], 0, 4)
    check_range("a building's setting", rows["setting"], 0, len(settings))
    if settings[:1] != ("",):
        raise InputError("its first setting is not the empty one")
    having = rows[rows["setting"] != 0]
    for pair in np.unique(having["setting"].astype(np.int64) * MAX_KINDS + having["kind"]):
        check_setting(KINDS[pair % MAX_KINDS], settings[pair // MAX_KINDS])


def _check_timers(timers: Records, kinds: Ints, headway: int) -> None:
    check_range("a timer's building", timers["building"], 0, len(kinds))
    kind = kinds[timers["building"]]
    check_range("a timer's wait", timers["wait"], 0, period_at(TRAITS["period"][kind], headway) + 1)
    check_range("a timer's turn", timers["turn"], 0, TRAITS["ports"][kind])


def _check_cargo(cargo: Records, kinds: Ints, headway: int) -> None:
    check_range("an item's building", cargo["building"], 0, len(kinds))
    check_range("an item's piece", cargo["piece"], 0, TRAITS["pieces"][kinds[cargo["building"]]])
    check_range("an item's travel", cargo["travelled"], 0, _LONGEST_PIECE * headway + 1)
    if not _are_shapes(cargo["low"], cargo["high"]):
        raise InputError("an item is not a shape")


def _check_paint(paint: Records, kinds: Ints) -> None:
    check_range("some paint's building", paint["building"], 0, len(kinds))
    check_range("some paint's joint", paint["joint"], 0, TRAITS["joints"][kinds[paint["building"]]])
    check_range("some paint's store", paint["own"], 0, 2)
    check_range("some paint's colour", paint["colour"], 0, len(LETTERS))
    check_range("some paint's amount", paint["amount"], 1, 2**62)


def _check_signals(state: State, kinds: Ints) -> None:
    signals, air = state.signals, state.broadcasts
    check_range("a signal's building", signals["building"], 0, len(kinds))
    traits = TRAITS[kinds[signals["building"]]]
    outputs = (traits["terminals"] - traits["reads"]) * REMEMBERS[traits["logic"]]
    check_range("a signal's output", signals["terminal"] - traits["reads"], 0, outputs)
    for rows, prefix in ((signals, ""), (air, ""), (air, "channel_")):
        low, high = rows[prefix + "low"], rows[prefix + "high"]
        shapes, (number, tag) = low != 0, np.divmod(high[low == 0], 4)
        check_range("a signal's colour", number[tag == COLOUR], 0, len(LETTERS))
        check_range("a signal's number", number, 1 - 10**10, 10**10)
        bare = (tag == 0) | (tag == 1) & (number != 0)
        if bare.any() or (high[shapes] >> 32).any() or not _are_shapes(low[shapes], high[shapes]):
            raise InputError("a wire carries something that is no signal")


def _check_trains(state: State, kinds: Ints) -> None:
    stock, journeys, corners = state.stock, state.journeys, state.corners
    for rows in (stock, journeys, corners):
        check_range("a train's depot or station", rows["building"], 0, len(kinds))
    check_range("a load's rank", stock["rank"], 0, LOADS)
    check_range("a load's amount", stock["amount"], 1, 2**31)
    check_range("a load's colour", stock["high"][stock["low"] == 0], 0, len(LETTERS))
    shapes = stock[stock["low"] != 0]
    if not _are_shapes(shapes["low"], shapes["high"]):
        raise InputError("a load is not a shape")
    check_range("a train's time", journeys["elapsed"], 0, state.tick + 1)
    check_range("a route's length", journeys["length"], 0, LONGEST_ROUTE + 1)
    check_range("a train's stop", journeys["stop"], 0, MAX_STOPS)
    check_range("a train's status", journeys["status"], 0, len(Journey))
    for axis in "xy":
        check_range(f"a route's {axis}", corners[axis], -WORLD_LIMIT, WORLD_LIMIT + 1)


def _check_trunks(state: State, kinds: Ints) -> None:
    freight, turns, docked = state.freight, state.turns, state.docked
    for rows in (freight, turns, docked):
        check_range("a trunk or a port", rows["building"], 0, len(kinds))
    arms = TRAITS["arms"] * TRAITS["fills_block"]
    check_range("a trunk's arm", freight["arm"], 0, arms[kinds[freight["building"]]])
    check_range("a trunk's lane", np.concatenate((freight["lane"], turns["lane"])), 0, LANES)
    check_range("a place on a trunk", freight["spot"], 0, SPOTS)
    check_range("a junction's turn", turns["turn"], 1, arms[kinds[turns["building"]]] - 1)
    check_range("a port's slot", docked["rank"], 0, DOCK_SLOTS)
    check_range("a port's load", docked["is_full"], 0, 2)
    check_range("a port's wait", docked["wait"], 0, DELAY + 1)
    for rows in (freight, docked[docked["is_full"] > 0]):
        wet = TRAITS["is_wet"][kinds[rows["building"]]] > 0
        check_range("a packet's colour", rows["high"][wet], 0, len(LETTERS))
        if rows["low"][wet].any() or not _are_shapes(rows["low"][~wet], rows["high"][~wet]):
            raise InputError("a trunk or a port holds something that it cannot carry")


def _are_shapes(low: Ints, high: Ints) -> bool:
    """Whether none is empty and every part exists, by the table in `game.shapes.value`."""
    ones, twos, fours, eights = ((low >> 16 * plane).astype(np.uint16) for plane in range(4))
    filled = ones | twos | fours | eights
    ten_or_eleven = eights & ~fours & twos
    # A gap (0), a black crystal (14) and a pin (15) each come in one form only.
    single_form = ~filled | eights & fours & twos
    has_form = (high | high >> 16).astype(np.uint16)
    return bool(filled.all() and not (ten_or_eleven | single_form & has_form).any())
