"""An edit's effect on wires: each circuit that it touches is traced and put in order anew.

Gates keep what they hold. Wires with no gate, and a gate with no wire, get no circuit: they cost
nothing, and such a gate writes null unless it is a constant.
"""

from typing import NamedTuple

import numpy as np

from game.catalog.kind import IS_GATE, REMEMBERS, Logic, Setting, among
from game.catalog.kinds import KINDS
from game.catalog.settings import COMPARISONS
from game.catalog.tables import MAX_KINDS, TRAITS
from game.errors import InputError
from game.kernels import Ints, Records
from game.shapes.signals import NULL, Signal, parse_signal
from game.sim.state import OUTPUT
from game.sim.tick.live import CIRCUIT, SHUT, Tables
from game.sim.wires import terminals
from game.world.table import contents
from game.world.world import World

_SENSES = among(Logic.READER, Logic.LEVEL)
_LISTENS = among(Logic.GOAL, Logic.SENDER, Logic.RECEIVER)
_IDLE = among(Logic.CONSTANT, Logic.DISPLAY)


class WireSurvey(NamedTuple):
    members: Ints
    """The terminals of the new circuits, by circuit and then by net."""
    nets: Ints
    groups: Ints
    """For each member, which of the new circuits it is in, counted from 0."""
    circuits: Ints
    """The old circuits that they replace."""
    freed: Ints
    """The first terminal of each removed building."""


def wired(world: World, numbers: Ints) -> Ints:
    """Those of the buildings that have terminals."""
    return numbers.compress(TRAITS["terminals"][world.buildings.rows["kind"][numbers]])


def traced(
    world: World, tables: Tables, added: Ints, gone: Ints, standing: Ints, found: Ints
) -> WireSurvey:
    """The circuits of the standing buildings and around the removed ones, as they now are."""
    buildings, rows = world.buildings.rows, tables.terminals.rows
    grid = terminals.WireGrid(world.grid.chunks, buildings, rows)
    terminals.trace(grid, tables.terminals.free_list, added, gone, standing, found)
    _configure(world, rows, added)
    members, freed = contents(found), buildings["terminal"][gone]
    nets = rows["group"][members]
    rows["group"][members] = 0
    # Only a bridge has terminals in two circuits, and those are its first and last.
    old = np.unique(
        rows["circuit"][np.concatenate((members, freed, freed + rows["count"][freed] - 1))]
    )
    return WireSurvey(members, np.abs(nets), np.cumsum(nets < 0) - 1, old[old > 0], freed)


def clusters_of(world: World, tables: Tables, survey: WireSurvey) -> Ints:
    """Those of the old circuits, and of all that the new ones read or steer."""
    rows = tables.terminals.rows
    gates = survey.members[IS_GATE[rows["logic"][survey.members]]]
    owners = world.buildings.rows[rows["building"][gates]]
    lanes = tables.lanes.rows[tables.pieces.rows["lane"][owners["piece"]]]
    segments = tables.segments.rows["node"][tables.joints.rows["segment"][owners["joint"]]]
    old = tables.circuits.rows["node"][survey.circuits]
    nodes = old, owners["node"], lanes["producer"], lanes["consumer"], segments
    return tables.clusters_of(np.concatenate(nodes))


def rewire(world: World, tables: Tables, survey: WireSurvey, nodes: Ints, now: int) -> Ints:
    """Replace the old circuits and list the new nodes. Returns the new circuits."""
    rows, members, groups = tables.terminals.rows, survey.members, survey.groups
    rows["net"][members] = survey.nets
    logic, index, count = (rows[name][members] for name in ("logic", "index", "count"))
    is_gate = IS_GATE[logic]
    firsts = is_gate & (index == 0)
    writes = is_gate & (index >= rows["reads"][members])
    # A gate on its own has all the terminals of its group.
    live = np.bincount(groups, is_gate & (np.bincount(groups)[groups] > count)) > 0
    _reset(world, tables, members[firsts], members[writes & ~live[groups]])
    _chain(rows, members, members[writes])
    working = firsts & ~_IDLE[logic] & live[groups]
    steps, owners = _in_order(rows, survey, working, writes & live[groups])
    lengths = np.bincount(owners, minlength=len(live))
    live &= lengths > 0
    new = np.zeros(len(live), CIRCUIT)
    new["due"], new["length"], new["first"] = now, lengths, np.cumsum(lengths) - lengths
    new["sensors"] = np.bincount(groups, working & _SENSES[logic])
    new["listens"] = np.bincount(groups, working & _LISTENS[logic])
    new["receives"] = np.bincount(groups, working & (logic == Logic.RECEIVER))
    new = new[live]
    tables.circuits.reserve(len(new))
    # A run of rows is rounded up by at most an eighth.
    tables.steps.reserve(len(steps) * 9 // 8)
    terminals.replace(tables.live, tables.wiring, survey.circuits, new, steps, nodes, now)
    numbers = np.zeros(len(live), np.int32)
    numbers[live] = new["next"]
    rows["circuit"][members] = numbers[groups]
    return numbers[live]


def _configure(world: World, rows: Records, added: Ints) -> None:
    new = world.buildings.rows[added]
    new = new[IS_GATE[TRAITS["logic"][new["kind"]]]]
    choices, which = np.unique(
        new["setting"] * np.int64(MAX_KINDS) + new["kind"], return_inverse=True
    )
    meanings = [_meaning(int(c % MAX_KINDS), world.texts[c // MAX_KINDS]) for c in choices]
    chosen = np.array(meanings, np.int64).reshape(-1, 3)[which]
    for column, name in enumerate(("option", "low", "high")):
        rows[name][new["terminal"]] = chosen[:, column]


def _meaning(number: int, text: str) -> tuple[int, *Signal]:
    """A gate's option, and what a constant writes."""
    match KINDS[number].setting:
        case Setting.SIGNAL:
            return 0, *parse_signal(text)
        case Setting.SWITCH:
            return 0, *parse_signal("1" if text else "0")
        case Setting.COMPARISON:
            return COMPARISONS.index(text or "="), *NULL
        case Setting.GOAL:
            return int(text or 0), *NULL
        case Setting.CHANNEL:
            return int(text or -1), *NULL
    return int(TRAITS["operation"][number]), *NULL


def _reset(world: World, tables: Tables, gates: Ints, unlinked: Ints) -> None:
    """Point gates at what they read or steer, and set that as if no wire were linked."""
    rows = tables.terminals.rows
    owners, logic = world.buildings.rows[rows["building"][gates]], rows["logic"][gates]
    pieces = tables.pieces.rows[owners["piece"] * (logic == Logic.READER)]
    for name in ("lane", "offset", "length"):
        rows[name][gates] = pieces[name]
    rows["node"][gates], rows["joint"][gates] = owners["node"], owners["joint"]
    tables.nodes.rows["way"][owners["node"][logic == Logic.FILTER]] = SHUT
    tables.joints.rows["gives"][owners["joint"][logic == Logic.VALVE]] = -1
    silent = unlinked[rows["logic"][unlinked] != Logic.CONSTANT]
    rows["low"][silent] = rows["high"][silent] = 0


def _chain(rows: Records, members: Ints, writers: Ints) -> None:
    """Link each net to its writers, which come together."""
    rows["net_low"][members], rows["net_high"][members] = (
        rows["low"][members],
        rows["high"][members],
    )
    rows["first"][members] = rows["next"][members] = 0
    nets = rows["net"][writers]
    leads = np.diff(nets, prepend=0) != 0
    rows["first"][nets[leads]] = writers[leads]
    rows["next"][writers[:-1]] = writers[1:] * ~leads[1:]


def _in_order(
    rows: Records, survey: WireSurvey, working: np.ndarray, writes: np.ndarray
) -> tuple[Ints, Ints]:
    """The steps of the circuits, and the group of each. The masks choose among the members."""
    members, groups = survey.members, survey.groups
    # A vertex is a step: a gate's first terminal, or minus a net's.
    nets, gates = -rows["net"][members], members - rows["index"][members]
    named = np.concatenate((members[working], nets[writes]))
    vertices, first = np.unique(named, return_index=True)
    owners = np.concatenate((groups[working], groups[writes]))[first]
    reading, read = np.where(writes, nets, gates), np.where(writes, gates, nets)
    linked = np.isin(reading, vertices) & np.isin(read, vertices)
    reading, read = vertices.searchsorted(reading[linked]), vertices.searchsorted(read[linked])
    by_reader = np.argsort(reading)
    starts = reading[by_reader].searchsorted(np.arange(len(vertices) + 1))
    loop, spare = np.zeros(len(vertices), np.int64), np.zeros((5, len(vertices)), np.int64)
    terminals.components(starts, read[by_reader], loop, spare)
    again = np.flatnonzero((vertices < 0) & (np.bincount(loop)[loop] > 1))
    listed = np.concatenate((np.arange(len(vertices)), again))
    phase = np.concatenate((vertices > 0, np.full(len(again), 2)))
    senses = _SENSES[rows["logic"][np.maximum(vertices, 0)]]
    listed = listed[np.lexsort((phase, loop[listed], ~senses[listed], owners[listed]))]
    return vertices[listed].astype(np.int32), owners[listed]


def read_signals(tables: Tables, buildings: Records, numbers: Ints) -> Records:
    """What the gates among some buildings write, but for null. Constants need not be told."""
    owners = np.flatnonzero(REMEMBERS[TRAITS["logic"]][buildings["kind"][numbers]])
    gates = buildings[numbers[owners]]
    counts = TRAITS["terminals"][gates["kind"]]
    row, index = np.nonzero(np.arange(counts.max(initial=0)) < counts[:, None])
    own = tables.terminals.rows[gates["terminal"][row] + index]
    signals = np.empty(len(own), OUTPUT)
    signals["building"], signals["terminal"] = owners[row], index
    signals["low"], signals["high"] = own["low"], own["high"]
    return signals[own["low"] | own["high"] != 0]


def write_signals(
    tables: Tables, buildings: Records, numbers: Ints, signals: Records, now: int
) -> None:
    rows = tables.terminals.rows
    own = buildings["terminal"][numbers[signals["building"]]] + signals["terminal"]
    if not rows["circuit"][own].all():
        raise InputError("a gate with no wire holds a signal")
    rows["low"][own], rows["high"][own] = signals["low"], signals["high"]
    circuits = np.unique(rows["circuit"][own])
    terminals.tie(tables.live, tables.wiring, circuits, circuits[:0], now)
