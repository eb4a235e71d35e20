"""Traces every stalled machine to its first cause, a little at a time.

The machines are taken in a shuffled order, so the worst causes tend to be found first.
"""

import time
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from game.catalog.kind import Behaviour, among
from game.catalog.tables import TRAITS
from game.sim.core import Core
from game.sim.query.diagnosis.findings import (
    AT_ITS_LIMIT,
    LANES_FULL,
    SEAM_SPENT,
    WAITING,
    Inspection,
)
from game.sim.query.diagnosis.tracing import Causes, diagnosis_of, tracing
from game.sim.query.inspection import stalls_of
from game.sim.snapshot import Journey, Stall
from game.world.layout import Building

MOST_LISTED = 200
_WORKS = among(
    Behaviour.SOURCE, Behaviour.MACHINE, Behaviour.WELL, Behaviour.MIXER, Behaviour.DRILL
)


class Trouble(NamedTuple):
    cause: Inspection
    machines: int
    """How many it holds up, of those that are traced so far."""
    is_fault: bool
    """Otherwise the cause works as it should, and gives too little for them."""


class Findings(NamedTuple):
    troubles: tuple[Trouble, ...]
    """Faults come first, and then those that hold up the most."""
    causes: int
    """Only the worst are listed."""
    traced: int
    stalled: int
    to_spare: int
    """These wait only because more is made than is used."""


class Survey:
    """It belongs to the simulation thread, and begins again after any edit."""

    def __init__(self) -> None:
        self._revision: int | None = None

    def go_on(self, simulation: Core, seconds: float) -> Findings:
        """Trace for about so long, and tell what is known by now."""
        if self._revision != simulation.revision:
            self._begin(simulation)
        deadline = time.perf_counter() + seconds
        for _ in self._steps:
            if time.perf_counter() > deadline:
                break
        worst = [(True, *each) for each in self._held[True].most_common(MOST_LISTED)]
        worst += [(False, *each) for each in self._held[False].most_common(MOST_LISTED)]
        troubles = (
            Trouble(self._causes[is_fault, building], count, is_fault)
            for is_fault, building, count in worst[:MOST_LISTED]
        )
        counts = len(self._causes), self._traced, self._stalled, self._to_spare
        return Findings(tuple(troubles), *counts)

    def _begin(self, simulation: Core) -> None:
        world = simulation.world
        simulation.synchronise()
        numbers = world.numbers()
        behaviours = TRAITS["behaviour"][world.buildings.rows["kind"][numbers]]
        numbers, behaviours = numbers[_WORKS[behaviours]], behaviours[_WORKS[behaviours]]
        stalls = stalls_of(world, simulation.tables, numbers, simulation.tick)
        # A drill has no node to tell that it has stalled, so each is looked at in its turn.
        is_drill = behaviours == Behaviour.DRILL
        order = np.random.default_rng(0).permutation(np.flatnonzero(is_drill | (stalls > 0)))
        self._revision, self._stalled = simulation.revision, len(order)
        self._traced = self._to_spare = 0
        self._held = {True: Counter[Building](), False: Counter[Building]()}
        self._causes: dict[tuple[bool, Building], Inspection] = {}
        self._steps = self._trace(simulation, zip(numbers[order], stalls[order], strict=True))

    def _trace(self, simulation: Core, stalled: Iterator[tuple[int, int]]) -> Iterator[None]:
        known: Causes = {}
        served = _served_stations(simulation)
        for number, stall in stalled:
            yield
            if not stall and diagnosis_of(simulation, int(number)).inspection().rate:
                self._stalled -= 1
                continue
            for cause in tracing(simulation, int(number), known):
                if cause:
                    is_served = simulation.world.number_at(*cause.building[1:4]) in served
                    self._note(cause, _is_fault(cause, is_served), Stall(stall))
                else:
                    yield

    def _note(self, cause: Inspection, is_fault: bool, stall: Stall) -> None:
        self._traced += 1
        if is_fault or (stall in (Stall.NO_INPUT, Stall.NO_PAINT) and cause.reason):
            self._held[is_fault][cause.building] += 1
            self._causes.setdefault((is_fault, cause.building), cause)
        else:
            self._to_spare += 1


def _served_stations(simulation: Core) -> set[int]:
    railway, halted = simulation.railway, (Journey.NO_STOPS, Journey.NO_ROUTE)
    running = (train for train in railway.trains.values() if train.status not in halted)
    names = {stop.station for train in running for stop in train.schedule.stops}
    return set().union(*(railway.router.stations.get(name, ()) for name in names))


def _is_fault(cause: Inspection, is_served: bool) -> bool:
    """A trunk that runs may still have a lane that is stopped. Anything else that runs is sound."""
    if cause.reason == WAITING:
        return not is_served
    if cause.reason in ("", AT_ITS_LIMIT, LANES_FULL, SEAM_SPENT) or cause.stall == Stall.SHUT:
        return False
    return bool(cause.lanes) or not cause.rate
