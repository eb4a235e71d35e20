"""A game as its starting state and the commands given, with hashes to check a replay by."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from game.sim.flow import TICKS_A_SECOND
from game.sim.simulation import Simulation
from game.sim.state import State
from game.world.commands import Command

_CHECK_TICKS = 10 * TICKS_A_SECOND
"""The least time between hashes. A hash reads every building, so each adds a tick to it."""
_STRETCH = 10 * TICKS_A_SECOND


class Event(NamedTuple):
    tick: int
    what: Command | str
    """A command, or the hash that the world had."""


@dataclass(frozen=True)
class Recording:
    start: State
    events: tuple[Event, ...]


class Recorder:
    def __init__(self, simulation: Simulation) -> None:
        """The simulation must have nothing to undo yet, as a replay of it will not."""
        self._simulation, self._start = simulation, simulation.state()
        self._events: list[Event] = []
        self._check()
        simulation.listener = self._note

    def recording(self) -> Recording:
        """All that has happened so far."""
        self._check()
        return Recording(self._start, tuple(self._events))

    def _note(self, command: Command) -> None:
        simulation = self._simulation
        self._events.append(Event(simulation.tick, command))
        if simulation.tick >= self._checked + _CHECK_TICKS + simulation.world.count:
            self._check()

    def _check(self) -> None:
        self._checked = self._simulation.tick
        self._events.append(Event(self._checked, self._simulation.hash()))


def replay(
    simulation: Simulation, events: tuple[Event, ...], told: Callable[[float], None]
) -> int | None:
    """Returns the tick of the first hash that differs, if one does."""
    start = simulation.tick
    for tick, what in events:
        while simulation.tick < tick:
            told((simulation.tick - start) / (events[-1].tick - start))
            simulation.advance(min(tick - simulation.tick, _STRETCH))
        if not isinstance(what, str):
            simulation.execute(what)
        elif what != simulation.hash():
            return tick
    return None
