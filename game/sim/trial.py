"""Measures a running factory: what it delivers, and which machines run below their rate."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from game.catalog.kind import Behaviour
from game.catalog.tables import TRAITS
from game.kernels import Ints
from game.shapes.codes import by_code
from game.sim.diagnosis import Inspection, Patient
from game.sim.flow import TICKS_A_MINUTE, TICKS_A_SECOND
from game.sim.plumbing import litres_by_letter
from game.sim.simulation import Simulation
from game.world.layout import Layout
from game.world.rig import DEFAULT_FEEDS, DEFAULT_PAINTS, Sides, rig_for

WARMUP_SECONDS = 300
MOST_LISTED = 200
_STRETCH = 2 * TICKS_A_SECOND

Progress = Callable[[float], None]
"""Is told the share that is done. It may raise, to give up."""


@dataclass(frozen=True)
class Trial:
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

    def trial(self) -> Trial:
        """There must have been no edit meanwhile."""
        delivered, trashed, paint, _ = self.counts()
        simulation, rates = self._simulation, self._slow_machines()
        patients = {number: Patient(simulation, number) for number in list(rates)[:MOST_LISTED]}
        known: dict[int, Inspection] = {}
        causes = {c.building: c for c in (p.first_cause(known) for p in patients.values())}
        machines = (patient.inspection(rates[number]) for number, patient in patients.items())
        slow = (*causes.values(), *(each for each in machines if each.building not in causes))
        return Trial(delivered, trashed, paint, slow, len(causes), len(rates))

    def _firings(self) -> Ints:
        nodes = self._simulation.tables.nodes
        return np.array(nodes.rows["next"][: nodes.used])

    def _slow_machines(self) -> dict[int, float]:
        """Each one's number and its rate a minute, slowest first."""
        simulation = self._simulation
        buildings = simulation.world.buildings.rows[: simulation.world.buildings.used]
        ticks = max(simulation.tick - self._start, 1)
        numbers = np.flatnonzero(buildings["node"] | buildings["joint"])
        traits = TRAITS[buildings["kind"][numbers]]
        fired = (self._firings() - self._fired)[buildings["node"][numbers]]
        most = ticks // (traits["per_belt"] * simulation.tables.headway)
        slow = np.isin(traits["behaviour"], (Behaviour.MACHINE, Behaviour.SOURCE)) & (fired < most)
        shares = dict(zip(numbers[slow].tolist(), (fired[slow] / most[slow]).tolist(), strict=True))
        rates = dict(zip(shares, (fired[slow] * TICKS_A_MINUTE / ticks).tolist(), strict=True))
        for number in numbers[traits["behaviour"] == Behaviour.MIXER][:MOST_LISTED].tolist():
            mixer = Patient(simulation, number).inspection()
            if mixer.reason:
                shares[number], rates[number] = mixer.rate / mixer.top_rate, mixer.rate
        return {
            number: round(rates[number], 1) for number in sorted(shares, key=shares.__getitem__)
        }


def run_for(
    simulation: Simulation, seconds: float, every_tick: bool = False, told: Progress | None = None
) -> None:
    ticks = round(seconds * TICKS_A_SECOND)
    for done in range(0, ticks, _STRETCH):
        if told:
            told(done / ticks)
        simulation.advance(min(_STRETCH, ticks - done), every_tick)
    simulation.synchronise()


def try_out(
    layout: Layout,
    feeds: Sides = DEFAULT_FEEDS,
    paints: Sides = DEFAULT_PAINTS,
    belt_speed: int = 120,
    told: Progress | None = None,
) -> Trial:
    """Run buildings alone on the rig, on the calling thread, and measure their sixth minute."""
    rig = rig_for(layout, feeds, paints)
    with closing(Simulation.on_rig(layout, rig, belt_speed, threads=1)) as simulation:
        run_for(simulation, WARMUP_SECONDS, told=told)
        stopwatch = Stopwatch(simulation)
        run_for(simulation, 60)
        return stopwatch.trial()
