"""All that autoplay may do to a game: give a player's commands, read the panel, and wait."""

from collections.abc import Callable
from typing import Protocol

from game.campaign.games import referee_of
from game.campaign.goals import Goal
from game.campaign.standing import Standing
from game.catalog.kinds import KINDS
from game.sim.simulation import Simulation
from game.sim.tick.live import TICKS_A_SECOND
from game.world.commands import (
    IS_REFUSED,
    REFUSALS,
    Build,
    Empty,
    Remove,
    Replace,
    Study,
    Verdict,
)
from game.world.layout import Layout

_GLANCE = 6
"""The seconds between two looks at the panel."""


class StuckError(Exception):
    """Autoplay cannot go on. The message is one line that names the cause."""


class Player:
    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self.world = simulation, simulation.world
        self.built = 0
        """How many buildings it has placed, counting those that it has since removed."""

    @property
    def seconds(self) -> float:
        return self.simulation.tick / TICKS_A_SECOND

    def standing(self) -> Standing:
        return referee_of(self.simulation).standing()

    def build(self, layout: Layout, replace: Replace = Replace.NOTHING) -> None:
        """Every building must fit."""
        outcome = self.simulation.execute(Build(layout, replace))
        self.built += outcome.placed.count
        if (refused := IS_REFUSED[outcome.verdicts]).any():
            row = int(refused.argmax())
            x, y, floor, _, kind, _ = layout.rows[row].tolist()
            reason = REFUSALS[Verdict(outcome.verdicts[row])].lower()
            raise StuckError(f"{KINDS[kind].name} at {x},{y} on floor {floor}: {reason}")

    def remove(self, layout: Layout) -> None:
        self.simulation.execute(Remove(layout))

    def empty(self, layout: Layout) -> None:
        self.simulation.execute(Empty(layout))

    def study(self, name: str) -> None:
        self.simulation.execute(Study(name))
        if all(research.name != name for research in self.standing().studied):
            raise StuckError(f"{name} cannot be researched with {self.standing().points} points")

    def wait(self, seconds: int) -> None:
        self.simulation.advance(seconds * TICKS_A_SECOND)

    def wait_until(self, is_done: Callable[[Standing], bool], seconds: int) -> bool:
        """False if the time runs out first."""
        end = self.seconds + seconds
        while not is_done(self.standing()):
            if self.seconds >= end:
                return False
            self.wait(_GLANCE)
        return True


class Builder(Protocol):
    """A game may be saved and opened between two goals, so it learns all it needs from the map."""

    def choose(self, standing: Standing) -> Goal | None:
        """The open goal that it would build next, if it can build any."""

    def build(self, player: Player, goal: Goal) -> None:
        """Build all that the goal needs. The caller then waits for it to be finished."""
