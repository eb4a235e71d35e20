"""A simulation as a `State` or a hash, and back. Every cluster is at the present."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import astuple, replace
from typing import Any

import numpy as np

from game.errors import InputError
from game.kernels import Ints, Records
from game.shapes.codes import by_code, parse_shape
from game.shapes.colours import LETTERS, parse_colour
from game.shapes.value import NOTHING
from game.sim.core import Core
from game.sim.edit import capture
from game.sim.persist.digest import digest
from game.sim.state import State
from game.sim.tick.live import DELAY, HEADWAYS, WINDOW
from game.sim.trains import capture as trains
from game.sim.trunks.capture import read_trunks, write_trunks
from game.sim.wires.channels import on_air
from game.sim.wires.circuits import read_signals, write_signals
from game.world.history import History
from game.world.layout import NO_BUILDINGS, Layout
from game.world.table import on_own_pages
from game.world.upgrades import NO_UPGRADES

_HASHED_AT_ONCE = 1 << 15


def state_of(simulation: Core) -> State:
    layout, tables = read(simulation, simulation.world.numbers())
    return replace(header_later(simulation)(), layout=layout, **tables)


def hash_of(simulation: Core) -> str:
    state, numbers = header_later(simulation)(), simulation.world.numbers()
    rules = state.seed, state.rig and astuple(state.rig), state.belt_speed, state.speed_changes
    counts = state.tick, state.delivered, state.trashed, state.poured
    wires = state.goals, state.goal_changes, state.broadcasts.tolist()
    progress = json.dumps(state.progress, sort_keys=True)
    progress += repr(state.upgrades) * (state.upgrades != NO_UPGRADES)
    slices = np.split(numbers, range(_HASHED_AT_ONCE, len(numbers), _HASHED_AT_ONCE))
    return digest((rules, counts, wires, progress), (read(simulation, each) for each in slices))


def thaw(simulation: Core, state: State, numbers: Ints) -> None:
    """`numbers` are those that the state's buildings have been given."""
    _thaw_header(simulation, state)
    buildings, tables, now = simulation.world.buildings.rows, simulation.tables, state.tick
    capture.write_timers(tables, buildings[numbers[state.timers["building"]]], state.timers, now)
    pieces = buildings["piece"][numbers[state.cargo["building"]]] + state.cargo["piece"]
    capture.write_cargo(tables, pieces, state.cargo, now)
    joints = buildings["joint"][numbers[state.paint["building"]]] + state.paint["joint"]
    capture.write_paint(tables, joints, state.paint)
    write_signals(tables, buildings, numbers, state.signals, now)
    trains.write_trains(simulation.railway, buildings, numbers, state, now)
    trains.write_stock(simulation.railway, tables, buildings, numbers, state.stock)
    write_trunks(tables, buildings, numbers, state)


def _thaw_header(simulation: Core, state: State) -> None:
    ledger, tables = simulation.ledger, simulation.tables
    for tick, _ in (*state.speed_changes, *state.goal_changes):
        if tick % WINDOW or tick <= state.tick:
            raise InputError("a change of belt speed or goal is due at an impossible time")
    if not HEADWAYS.keys() >= {speed for _, speed in state.speed_changes}:
        raise InputError("its belts are to change to an impossible speed")
    heard = state.broadcasts["tick"]
    if (
        (heard % WINDOW > 0) | (heard <= state.tick - WINDOW) | (heard >= state.tick + DELAY)
    ).any():
        raise InputError("a signal is on the air at an impossible time")
    simulation.history = History(state.past)
    simulation.speed_changes.update(state.speed_changes)
    simulation.goal_changes.update(state.goal_changes)
    simulation.announce([parse_shape(code) if code else NOTHING for code in state.goals])
    tables.board = on_air(tables.board, [state.broadcasts], 0)
    for counts, codes in ((ledger.delivered, state.delivered), (ledger.trashed, state.trashed)):
        counts.update({parse_shape(code): count for code, count in codes.items()})
    ledger.poured.update({parse_colour(letter): n for letter, n in state.poured.items()})


def header_later(simulation: Core) -> Callable[[], State]:
    """The state, less its buildings. Naming a great many shapes is slow, so that can wait."""
    ledger, now = simulation.ledger, simulation.tick
    delivered, trashed = dict(ledger.delivered), dict(ledger.trashed)
    header = State(
        simulation.world.seed,
        simulation.world.rig,
        now,
        simulation.belt_speed,
        tuple(sorted(simulation.speed_changes.items())),
        {},
        {},
        NO_BUILDINGS,
        broadcasts=on_air(simulation.tables.board, ledger.sent, now - now % WINDOW),
        goals=simulation.goals,
        upgrades=simulation.world.upgrades,
        goal_changes=tuple(sorted(simulation.goal_changes.items())),
        poured=dict(sorted((LETTERS[colour], n) for colour, n in ledger.poured.items())),
        progress=ledger.referee.saved() if ledger.referee else None,
        packs=simulation.world.packs,
        past=simulation.history.past,
    )
    return lambda: replace(header, delivered=by_code(delivered), trashed=by_code(trashed))


def joined(header: State, parts: Iterable[tuple[Layout, dict[str, Records]]]) -> State:
    count, pieces = 0, defaultdict[str, list[Records]](list)
    for layout, own in parts:
        for name, rows in own.items():
            rows["building"] += count
            pieces[name].append(on_own_pages(rows))
        pieces["layout"].append(on_own_pages(layout.rows))
        count += len(layout)
    tables = {name: _one_array(each) for name, each in pieces.items()}
    tables["layout"] = Layout(tables["layout"], layout.settings)
    return replace(header, **tables)


def _one_array(pieces: list[Records]) -> Records:
    """It empties the list as it goes, so that the rows are never there twice."""
    whole = np.empty(end := sum(map(len, pieces)), pieces[0].dtype)
    while pieces:
        rows = pieces.pop()
        whole[end - len(rows) : end].view(np.uint8)[:] = rows.view(np.uint8)
        end -= len(rows)
    return whole


def read(simulation: Core, numbers: Ints) -> tuple[Layout, dict[str, Any]]:
    world, tables, now = simulation.world, simulation.tables, simulation.tick
    buildings, railway = world.buildings.rows, simulation.railway
    journeys, corners = trains.read_trains(railway, buildings, numbers, now)
    read: dict[str, Records] = {
        "timers": capture.read_timers(tables, buildings, numbers, now),
        "cargo": capture.read_cargo(tables, buildings, numbers, now),
        "paint": capture.read_paint(tables, buildings, numbers),
        "signals": read_signals(tables, buildings, numbers),
        "stock": trains.read_stock(railway, tables, buildings, numbers),
        "journeys": journeys,
        "corners": corners,
        **read_trunks(tables, buildings, numbers, now),
    }
    return world.layout_of(numbers), read
