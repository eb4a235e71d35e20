"""Measures a running factory: what it delivers, and which machines run below their rate."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from game.catalog.kind import Behaviour
from game.catalog.tables import TRAITS, period_at
from game.kernels import Ints
from game.shapes.codes import by_code
from game.sim.edit.plumbing import litres_by_letter
from game.sim.measure.settling import Settling
from game.sim.query.diagnosis.findings import Inspection
from game.sim.query.diagnosis.tracing import Causes, diagnosis_of, first_cause
from game.sim.simulation import Simulation
from game.sim.tick.live import TICKS_A_MINUTE, TICKS_A_SECOND
from game.world.layout import Layout
from game.world.rig import DEFAULT_FEEDS, DEFAULT_PAINTS, Sides, rig_for

WARMUPS = (300, 600, 1200, 2400, 3600)
"""The seconds after which a new factory is counted, until it has settled."""
MOST_BUILDING_SECONDS = 10**9
"""A later warm-up is left out where its seconds times the buildings come to more than this."""
MOST_LISTED = 200

Counted = TypeVar("Counted")
Progress = Callable[[float], None]
"""Is told the share that is done. It may raise, to give up."""


class Cost(NamedTuple):
    cpu_seconds: float
    wall_seconds: float


@dataclass(frozen=True)
class Trial:
    settled: bool
    """Whether these figures are the factory's lasting rate."""
    delivered: dict[str, int]
    """In a minute, by shape code."""
    trashed: dict[str, int]
    paint: dict[str, float]
    slow: tuple[Inspection, ...]
    """Where the trouble begins, and then the slowest machines."""
    causes: int
    """How many of `slow` are where it begins."""
    slow_machines: int
    """How many there are in all."""


class Stopwatch:
    """Counts what happens in a simulation from now on."""

    def __init__(self, simulation: Simulation) -> None:
        simulation.synchronise()
        self._simulation, self._start = simulation, simulation.tick
        ledger = simulation.ledger
        self._before = ledger.delivered.copy(), ledger.trashed.copy()
        self._poured, self._handovers = ledger.poured.copy(), ledger.handovers
        self._fired = self._firings()

    def counts(self) -> tuple[dict[str, int], dict[str, int], dict[str, float], int]:
        """Shapes delivered and trashed, litres delivered, and handovers."""
        self._simulation.synchronise()
        ledger = self._simulation.ledger
        return (
            by_code(ledger.delivered - self._before[0]),
            by_code(ledger.trashed - self._before[1]),
            litres_by_letter(ledger.poured - self._poured),
            ledger.handovers - self._handovers,
        )

    def trial(self, settled: bool) -> Trial:
        """There must have been no edit meanwhile."""
        delivered, trashed, paint, _ = self.counts()
        simulation, rates = self._simulation, self._slow_machines()
        patients = {
            number: diagnosis_of(simulation, number) for number in list(rates)[:MOST_LISTED]
        }
        known: Causes = {}
        causes = {c.building: c for c in (first_cause(simulation, n, known) for n in patients)}
        machines = (patient.inspection(rates[number]) for number, patient in patients.items())
        slow = (*causes.values(), *(each for each in machines if each.building not in causes))
        return Trial(settled, delivered, trashed, paint, slow, len(causes), len(rates))

    def _firings(self) -> Ints:
        nodes = self._simulation.tables.nodes
        return np.array(nodes.rows["firings"][: nodes.used])

    def _slow_machines(self) -> dict[int, float]:
        """Each one's number and its rate a minute, slowest first."""
        simulation = self._simulation
        buildings = simulation.world.buildings.rows[: simulation.world.buildings.used]
        ticks = max(simulation.tick - self._start, 1)
        numbers = np.flatnonzero(buildings["node"] | buildings["joint"])
        traits = TRAITS[buildings["kind"][numbers]]
        fired = (self._firings() - self._fired)[buildings["node"][numbers]]
        boost = np.where(traits["needs_field"], simulation.world.upgrades.extraction, 1)
        most = ticks // period_at(traits["period"] // boost, simulation.tables.headway)
        slow = np.isin(traits["behaviour"], (Behaviour.MACHINE, Behaviour.SOURCE)) & (fired < most)
        shares = dict(zip(numbers[slow].tolist(), (fired[slow] / most[slow]).tolist(), strict=True))
        rates = dict(zip(shares, (fired[slow] * TICKS_A_MINUTE / ticks).tolist(), strict=True))
        for number in numbers[traits["behaviour"] == Behaviour.MIXER][:MOST_LISTED].tolist():
            mixer = diagnosis_of(simulation, number).inspection()
            if mixer.reason:
                shares[number], rates[number] = mixer.rate / mixer.top_rate, mixer.rate
        return {
            number: round(rates[number], 1) for number in sorted(shares, key=shares.__getitem__)
        }


def run_for(
    simulation: Simulation,
    seconds: float,
    every_tick: bool = False,
    told: Progress | None = None,
    settling: Settling | None = None,
) -> Cost:
    """The cost is the simulation's alone, without the time that it takes to look at what rests."""
    ticks, cpu, wall = round(seconds * TICKS_A_SECOND), 0.0, 0.0
    for done in range(0, ticks, TICKS_A_SECOND):
        if told:
            told(done / ticks)
        cpu, wall = cpu - time.process_time(), wall - time.perf_counter()
        simulation.advance(min(TICKS_A_SECOND, ticks - done), every_tick)
        if done + TICKS_A_SECOND >= ticks or (settling and not settling.repeats):
            simulation.settle_counts()
        cpu, wall = cpu + time.process_time(), wall + time.perf_counter()
        if settling:
            settling.look()
    simulation.synchronise()
    return Cost(cpu, wall)


def count_when_warm(
    simulation: Simulation,
    count: Callable[[Settling], Counted],
    every_tick: bool = False,
    told: Progress | None = None,
) -> Counted:
    """Warm a new factory up and count, and try again later while it is still changing.

    Where no warm-up is enough, a later count would be no truer, so the first one stands.
    """
    counts: list[Counted] = []
    for warmup in WARMUPS:
        ticks = warmup * TICKS_A_SECOND - simulation.tick
        if counts and (ticks < 0 or warmup * simulation.world.count > MOST_BUILDING_SECONDS):
            continue
        run_for(simulation, ticks / TICKS_A_SECOND, every_tick, told)
        settling = Settling(simulation)
        counts[1:] = [count(settling)]
        # A short count can end before a factory that is warm has been through its cycle.
        while not settling.repeats and simulation.tick < (warmup + 60) * TICKS_A_SECOND:
            rest = TICKS_A_SECOND - simulation.tick % TICKS_A_SECOND
            run_for(simulation, rest / TICKS_A_SECOND, every_tick, settling=settling)
        if settling.repeats:
            return counts[-1]
    return counts[0]


def try_out(
    layout: Layout,
    feeds: Sides = DEFAULT_FEEDS,
    paints: Sides = DEFAULT_PAINTS,
    belt_speed: int = 120,
    told: Progress | None = None,
) -> Trial:
    """Run buildings alone on the rig, on the calling thread, and measure a minute of them."""

    def count(settling: Settling) -> Trial:
        stopwatch = Stopwatch(simulation)
        run_for(simulation, 60, settling=settling)
        return stopwatch.trial(settling.settled())

    rig = rig_for(layout, feeds, paints)
    with closing(Simulation.on_rig(layout, rig, belt_speed, threads=1)) as simulation:
        return count_when_warm(simulation, count, told=told)
