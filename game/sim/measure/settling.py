"""Finds out whether a stretch of time shows a factory's lasting rate.

The simulation is deterministic, so a factory that comes back to the very state in which the count
began will repeat itself for ever. One that is filling or draining anywhere never comes back. Each
*part* of the factory may come back in its own time: a part is a cluster, or several that trains,
trunks or channels tie together.
"""

import math
from collections.abc import Callable, Hashable
from functools import partial

import numpy as np

from game.catalog.kind import LANES
from game.kernels import Ints
from game.sim.persist.digest import mixed
from game.sim.simulation import Simulation
from game.sim.snapshot import Journey
from game.sim.tick.live import LOADS, SEATS, TICKS_A_SECOND, WINDOW, Tables
from game.sim.trains.railway import Train
from game.sim.trunks.capture import cargo_on, read_docks
from game.sim.wires.channels import on_air

TOLERANCE = 0.02
"""How far the counted time may be from the lasting rate where it ends partway through a cycle."""
_ROUNDING = 2
"""An even stream may put this many shapes more or fewer into any stretch of time."""
_ROWS_AT_ONCE = 1 << 14

_Reader = Callable[[Ints], np.ndarray]
"""Gives one number for each of a table's rows, which is the same whenever the row's state is."""


class Settling:
    """Watches a simulation from now on. Nothing may be edited meanwhile."""

    def __init__(self, simulation: Simulation) -> None:
        simulation.synchronise()
        self._simulation, self._start = simulation, simulation.tick
        parts = _Parts(simulation)
        self._part_of_node = parts.of_nodes
        self._readings = [
            (owners, read, _in_slices(read, np.arange(len(owners))))
            for owners, read in _readers(simulation, parts)
        ]
        self._periods = np.zeros(parts.count, np.int64)
        """In ticks, and 0 for a part that has not come back."""
        self._listens, self._rules = parts.listens, self._rules_now(parts.listens)
        self._fired, self._poured = self._firings().copy(), simulation.ledger.poured.total()
        self._fired_a_period = np.zeros_like(self._fired)
        self._poured_a_tick = self._delivered_a_tick = 0.0
        self._delivered = simulation.ledger.delivered.total()

    @property
    def repeats(self) -> bool:
        """Whether every part has come back, so that no warm-up could change what it does."""
        return bool(self._periods.all())

    def look(self) -> None:
        """Compare the present with the start. A look after each whole second finds every cycle."""
        simulation = self._simulation
        ticks = simulation.tick - self._start
        if self.repeats or not ticks or ticks % TICKS_A_SECOND:
            return
        simulation.synchronise()
        back = self._periods == 0
        for owners, read, first in self._readings:
            rows = np.flatnonzero(back[owners])
            back[owners[rows[_in_slices(read, rows) != first[rows]]]] = False
            if not back.any():
                return
        self._periods[back] = ticks
        nodes = np.flatnonzero(back[self._part_of_node])
        self._fired_a_period[nodes] = self._firings()[nodes] - self._fired[nodes]
        self._poured_a_tick = (simulation.ledger.poured.total() - self._poured) / ticks
        self._delivered_a_tick = (simulation.ledger.delivered.total() - self._delivered) / ticks

    def settled(self) -> bool:
        """Whether the time from the start up to now shows the lasting rate."""
        simulation = self._simulation
        if not self.repeats or self._rules != self._rules_now(self._listens):
            return False
        ticks = simulation.tick - self._start
        if not (ticks % self._periods).any():
            return True
        simulation.synchronise()
        lasting = self._fired_a_period * (ticks / self._periods[self._part_of_node])
        poured = simulation.ledger.poured.total() - self._poured
        delivered = simulation.ledger.delivered.total() - self._delivered
        # What trains bring to an intake may pass no node that fires.
        has_bursts = (simulation.tables.docks.rows["lane"] < 0).any()
        if has_bursts and not np.isclose(delivered, self._delivered_a_tick * ticks, TOLERANCE):
            return False
        return bool(
            np.allclose(self._firings() - self._fired, lasting, TOLERANCE, _ROUNDING)
            and np.isclose(poured, self._poured_a_tick * ticks, TOLERANCE)
        )

    def _firings(self) -> Ints:
        return np.asarray(self._simulation.tables.nodes.rows["firings"][: len(self._part_of_node)])

    def _rules_now(self, listens: bool) -> object:
        """A campaign can change these from outside, even after every part has come back."""
        simulation = self._simulation
        goals = (simulation.goals, dict(simulation.goal_changes)) if listens else None
        return simulation.belt_speed, dict(simulation.speed_changes), goals


class _Parts:
    """Numbers the parts. Part 0 has whatever belongs to no cluster."""

    def __init__(self, simulation: Simulation) -> None:
        tables, world = simulation.tables, simulation.world
        seats = tables.nodes.rows["seat"][: tables.nodes.used]
        clusters = tables.blocks.rows["cluster"][seats // SEATS]
        circuits = tables.circuits.rows[: tables.circuits.used]
        listeners = clusters[circuits["node"][circuits["listens"] > 0]].tolist()
        stations = world.buildings.rows[simulation.railway.station_numbers()]
        segments = tables.segments.rows[tables.joints.rows["segment"][stations["joint"]]]
        served = clusters[stations["node"] + segments["node"]].tolist()
        names = [world.texts[number] for number in stations["setting"].tolist()]
        self.trains = list(simulation.railway.trains.values())

        arms, docks = (table.rows[: table.used] for table in (tables.arms, tables.docks))
        ports = world.buildings.rows[docks["building"]]
        pipes = tables.segments.rows["node"][tables.joints.rows["segment"][ports["joint"]]]
        of_docks = clusters[np.maximum(np.maximum(docks["node"], ports["node"]), pipes)]
        in_use = docks["arm"] > 0
        docked, at_runs = of_docks[in_use].tolist(), arms["run"][docks["arm"][in_use]].tolist()
        hubs = arms["run"][np.arange(len(arms)) - arms["index"]]
        crossing = np.flatnonzero((hubs != arms["run"]) & (arms["building"] > 0))
        junctions = zip(hubs[crossing].tolist(), arms["run"][crossing].tolist(), strict=True)

        self._leaders: dict[Hashable, Hashable] = {}
        ties: list[tuple[Hashable, Hashable]] = [
            *((cluster, listeners[0]) for cluster in listeners),
            *zip(names, served, strict=True),
            *((train, stop.station) for train in self.trains for stop in train.schedule.stops),
            *((cluster, ("run", run)) for cluster, run in zip(docked, at_runs, strict=True)),
            *((("run", one), ("run", other)) for one, other in junctions),
        ]
        for one, other in ties:
            self._leaders[self._leader(one)] = self._leader(other)
        numbers: dict[Hashable, int] = {}
        part_of_cluster = np.arange(tables.clusters.used, dtype=np.int32)
        for member in (*listeners, *served, *docked):
            part_of_cluster[member] = numbers.setdefault(self._leader(member), member)

        self.count, self.listens = len(part_of_cluster), bool(listeners)
        self.of_nodes = part_of_cluster[clusters]
        self.of_air = part_of_cluster[listeners[:1]]
        self.of_trains = np.array([numbers.get(self._leader(t), 0) for t in self.trains], np.int32)
        self.of_docks = part_of_cluster[of_docks] * in_use
        runs = (self._leader(("run", run)) for run in range(tables.runs.used))
        self.of_runs = np.array([numbers.get(run, 0) for run in runs], np.int32)
        self.of_holds = np.zeros(tables.holds.used, np.int32)
        self.of_holds[tables.nodes.rows["hold"][stations["node"]]] = part_of_cluster[served]
        self.of_holds[[train.hold for train in self.trains]] = self.of_trains

    def _leader(self, member: Hashable) -> Hashable:
        leaders = self._leaders
        while leaders.setdefault(member, member) != member:
            leaders[member] = leaders[leaders[member]]
            member = leaders[member]
        return member


def _readers(simulation: Simulation, parts: _Parts) -> list[tuple[Ints, _Reader]]:
    """Each row's part, and how to read the row. The cheap ones come first and rule most out."""
    tables, of_nodes = simulation.tables, parts.of_nodes
    lanes, segments, joints, terminals = (
        table.rows[: table.used]
        for table in (tables.lanes, tables.segments, tables.joints, tables.terminals)
    )
    of_lanes = np.maximum(of_nodes[lanes["producer"]], of_nodes[lanes["consumer"]])
    of_segments = of_nodes[segments["node"]]
    of_terminals = of_nodes[tables.circuits.rows["node"][terminals["circuit"]]]
    return [
        (of_lanes, lambda rows: lanes["count"][rows]),
        (parts.of_runs, lambda rows: mixed(*tables.runs.rows["count"][rows].T)),
        (of_segments, partial(_paint, segments)),
        (parts.of_holds, partial(_loads, tables)),
        (of_nodes, partial(_timers, simulation)),
        (of_segments[joints["segment"]], partial(_paint, joints)),
        (of_terminals, lambda rows: mixed(terminals["low"][rows], terminals["high"][rows])),
        (parts.of_air, partial(_broadcasts, simulation)),
        (parts.of_trains, partial(_journeys, simulation, parts.trains)),
        (parts.of_docks, partial(_docked, simulation)),
        (of_lanes, partial(_cargo, simulation)),
        (parts.of_runs[tables.arms.rows["run"][: tables.arms.used]], partial(_freight, simulation)),
    ]


def _in_slices(read: _Reader, rows: Ints) -> np.ndarray:
    """Slices keep the memory that a reading takes small, however large the factory is."""
    slices = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
    return np.concatenate([read(each) for each in slices]) if len(rows) else np.empty(0, np.uint64)


def _paint(holders: np.ndarray, rows: Ints) -> np.ndarray:
    amounts = holders["amount"][rows]
    return mixed(amounts, holders["colour"][rows] * (amounts > 0))


def _loads(tables: Tables, rows: Ints) -> np.ndarray:
    holds = tables.holds.rows[rows]
    filled = np.arange(LOADS) < holds["count"][:, None]
    return mixed(*np.vstack([(holds[name] * filled).T for name in ("low", "high", "amount")]))


def _timers(simulation: Simulation, rows: Ints) -> np.ndarray:
    nodes = simulation.tables.nodes.rows
    return mixed(np.maximum(nodes["free_at"][rows] - simulation.tick, 0), nodes["turn"][rows])


def _cargo(simulation: Simulation, rows: Ints) -> np.ndarray:
    """Each lane's shapes, with their places as `lanes.place_of` gives them."""
    tables, now = simulation.tables, simulation.tick
    lanes = tables.lanes.rows.take(rows)
    counts = lanes["count"]
    ends = counts.cumsum()
    ahead = np.arange(ends[-1]) - (ends - counts).repeat(counts)
    ring = (lanes["head"].repeat(counts) + ahead) % (lanes["length"] + 1).repeat(counts)
    slots, held = tables.slots.rows, lanes["base"].repeat(counts) + ring
    queued = np.maximum(lanes["ready"] - now, 0).repeat(counts) + ahead * tables.headway
    places = np.maximum(queued, (lanes["epoch"] - now).repeat(counts) + slots["stamp"][held])
    sums = np.zeros(len(held) + 1, np.uint64)
    mixed(places << 32 | slots["high"][held], slots["low"][held]).cumsum(out=sums[1:])
    return np.asarray(sums[ends] - sums[ends - counts])


def _freight(simulation: Simulation, rows: Ints) -> np.ndarray:
    """Each arm's shapes and turns. Strides keep to windows, so their rhythm is state too."""
    tables, arms = simulation.tables, simulation.tables.arms.rows[rows]
    beat = simulation.tick % math.lcm(tables.headway, WINDOW)
    sums = mixed(*arms["turns"].T, beat * (arms["building"] > 0))
    held = cargo_on(tables, rows)
    each = mixed(*(held[name] for name in ("low", "high", "lane", "spot")))
    np.add.at(sums, rows.searchsorted(held["building"]), each)
    return sums


def _docked(simulation: Simulation, rows: Ints) -> np.ndarray:
    """Each dock's slots. A station serves the lanes in an order that follows the clock."""
    tables, now = simulation.tables, simulation.tick
    docks = tables.docks.rows[rows]
    sums = mixed(now // tables.headway % LANES * (docks["lane"] < 0))
    slots = read_docks(tables, simulation.world.buildings.rows, docks["building"], now)
    each = mixed(*(slots[name] for name in ("low", "high", "rank", "is_full", "wait")))
    np.add.at(sums, slots["building"], each)
    return sums


def _broadcasts(simulation: Simulation, _: Ints) -> np.ndarray:
    now = simulation.tick
    air = on_air(simulation.tables.board, simulation.ledger.sent, now - now % WINDOW)
    signals = (air[name] for name in ("channel_low", "channel_high", "low", "high"))
    return np.array([mixed(air["tick"] - now, *signals).sum()])


def _journeys(simulation: Simulation, trains: list[Train], rows: Ints) -> np.ndarray:
    return mixed(*np.array([_journey(trains[row], simulation.tick) for row in rows.tolist()]).T)


def _journey(train: Train, now: int) -> tuple[int, ...]:
    """How long a train has stood counts only at a timed stop, so one that is stuck repeats."""
    stands = train.status == Journey.AT_STATION
    timed = stands and not isinstance(train.schedule.stops[train.stop].until, str)
    waits = (train.due - now if train.due else 0), (now - train.since) * timed
    return train.status, train.stop, train.station, *train.route.end, *waits
