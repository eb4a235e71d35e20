"""What a campaign is made of: acts, goals, research and achievements."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from game.campaign.recipes import Recipe, Step
from game.catalog.kind import Behaviour
from game.catalog.kinds import OWN_PACK
from game.shapes.operations import Operation
from game.shapes.value import Shape

COUNTED_ORDER_RATE = 60
"""The standing order of a goal that asked for a count begins at this rate."""


class Demand(NamedTuple):
    """One line of a goal."""

    shape: Shape
    amount: int
    recipe: Recipe
    by_rail: bool = False
    """It counts what trains unload, and not what the vortex takes."""


class Changing(NamedTuple):
    """A goal of random orders, which must be filled with no building in between."""

    in_a_row: int
    seconds: int
    """Each order is withdrawn after so long."""
    gaps: bool


@dataclass(frozen=True, eq=False)
class Goal:
    name: str
    title: str
    idea: str
    shape: Shape
    amount: int
    is_rate: bool
    """The amount is for each minute, and must be one that the factory could keep up."""
    recipe: Recipe
    reward: str = ""
    unlocks: tuple[str, ...] = ()
    """Kinds of building, the one that stands for them all first."""
    belt_speed: int = 0
    after: tuple[str, ...] = ()
    """It opens when these goals are all finished."""
    place: tuple[int, int] | None = None
    """A milestone's number, and how many its campaign has."""
    act: int = 0
    """It counts from 0."""
    also: tuple[Demand, ...] = ()
    """These must be met in the same minute."""
    changing: Changing | None = None
    needs: tuple[str, ...] = ()
    """The research that it is meant to be built with."""

    @property
    def demands(self) -> tuple[Demand, ...]:
        return Demand(self.shape, self.amount, self.recipe), *self.also

    @property
    def worth(self) -> int:
        """What each of its shapes adds to the score: one, and one for each step."""
        return 1 + (self.recipe.size[0] if isinstance(self.recipe, Step) else 0)

    def rate_for(self, level: int) -> int:
        """What its standing order asks for a level. Finishing the goal is level 1."""
        return (self.amount if self.is_rate else COUNTED_ORDER_RATE) << level - 1


class Act(NamedTuple):
    title: str
    idea: str


@dataclass(frozen=True, eq=False)
class Research:
    name: str
    title: str
    idea: str
    cost: int
    after: tuple[str, ...]
    """The goals and the other research that must come first."""
    unlocks: tuple[str, ...] = ()
    intakes: int = 0
    """How many the vortex can then have."""
    upgrades: Mapping[str, int] = field(default_factory=dict)
    """Fields of `Upgrades`."""


class Achievement(NamedTuple):
    name: str
    title: str
    idea: str
    measure: str
    of: str
    """The kind, shape, colour, operation or goal that the measure is about, if any."""
    amount: int


@dataclass(frozen=True, eq=False)
class Campaign:
    name: str
    """`pack/file`, or empty for the game's own. Saves name the campaign by it."""
    title: str
    description: str
    start: tuple[str, ...]
    """The kinds that can be built from the beginning."""
    milestones: tuple[Goal, ...]
    """Each comes after those that open it, and the last is the ending."""
    side_goals: tuple[Goal, ...]
    acts: tuple[Act, ...]
    research: tuple[Research, ...]
    achievements: tuple[Achievement, ...]
    commissions_after: tuple[str, ...]
    """The endless goals begin when any of these is finished."""
    followers: Mapping[str, tuple[Operation, ...]] = field(default_factory=dict)
    """The machines of players' packs that it does not mention, with their operations."""

    @property
    def goals(self) -> tuple[Goal, ...]:
        return *self.milestones, *self.side_goals

    @cached_property
    def named(self) -> Mapping[str, Goal | Research]:
        return {**{g.name: g for g in self.goals}, **{r.name: r for r in self.research}}

    def open_after(self, finished: Collection[str]) -> list[Goal]:
        return [
            goal
            for goal in self.goals
            if goal.name not in finished and all(name in finished for name in goal.after)
        ]

    def before(self, last: Goal | Research) -> list[Goal | Research]:
        """All that must have been finished or researched for one thing to be worked on."""
        found, waiting = dict[str, Goal | Research](), [last]
        for each in waiting:
            for name in (*each.after, *(each.needs if isinstance(each, Goal) else ())):
                if name not in found:
                    waiting.append(found.setdefault(name, self.named[name]))
        return list(found.values())

    def unlocked_by(self, finished: Iterable[Goal | Research]) -> set[str]:
        """A follower opens once each of its operations has a building that is open."""
        names = set(self.start).union(*(each.unlocks for each in finished))
        machines = (k for k in OWN_PACK.kinds if k.behaviour == Behaviour.MACHINE)
        known = {Operation.PASS}.union(*(k.operations for k in machines if k.name in names))
        return names | {name for name, needs in self.followers.items() if known >= set(needs)}

    def unlocker_of(self, kind: str) -> Goal | Research | None:
        goals = self.goals
        if kind in self.followers and kind not in self.unlocked_by(()):
            opened = (g for n, g in enumerate(goals) if kind in self.unlocked_by(goals[: n + 1]))
            return next(opened, None)
        return next((each for each in self.named.values() if kind in each.unlocks), None)
