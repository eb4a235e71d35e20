"""A game as its starting state and the commands given, with hashes to check a replay by."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from game.sim.simulation import Simulation
from game.sim.state import State
from game.sim.tick.live import TICKS_A_SECOND
from game.world.commands import Command

CHANGED_RULES = {
    2: "launchers throw into the vortex, undo brings back what buildings held, "
    "statistics count what is made and used, "
    "and the campaign has new goals, whose rates no stock can meet"
}
"""What each set of rules changed. A change that can alter any recording's hashes adds a line."""
RULES = max(CHANGED_RULES)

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
    rules: int = RULES


class Recorder:
    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._start = simulation, simulation.state()
        self._events: list[Event] = []
        self._check()
        simulation.listeners.append(self._note)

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
    simulation: Simulation, recording: Recording, told: Callable[[float], None]
) -> int | None:
    """Returns the tick of the first hash that differs, if one does.

    It stops there, unless the recording was made under other rules, which may be the cause.
    """
    start, events, differs = simulation.tick, recording.events, None
    for tick, what in events:
        while simulation.tick < tick:
            told((simulation.tick - start) / (events[-1].tick - start))
            simulation.advance(min(tick - simulation.tick, _STRETCH))
        if not isinstance(what, str):
            simulation.execute(what)
        elif differs is None and what != simulation.hash():
            differs = tick
            if recording.rules == RULES:
                break
    return differs


def changes_since(rules: int) -> str:
    if rules > RULES:
        return "it was recorded by a newer Shapemill"
    changes = (change for number, change in CHANGED_RULES.items() if number > rules)
    return f"since it was recorded, {'; '.join(changes)}"
