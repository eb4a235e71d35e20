"""How a game stands, as the player is shown it."""

from collections.abc import Mapping
from typing import NamedTuple

from game.campaign.goals import Achievement, Campaign, Demand, Goal, Research
from game.campaign.lasting import Reading
from game.world.upgrades import NO_UPGRADES, Upgrades


class Turn(NamedTuple):
    """How a goal whose orders change is going."""

    filled: int
    seconds_left: int
    touched: bool
    """The player has built since this order was placed, so it will not count."""


class Attempt(NamedTuple):
    """An open goal, and how it is going."""

    goal: Goal
    """Where the orders change, it has the shape and the recipe of the present one."""
    have: int
    """For a rate, what arrived in the last minute, less any that came out of a stock."""
    pace: int
    """Shapes a minute, lately."""
    seconds_left: int | None
    """None if this pace will never finish it."""
    lines: tuple[tuple[Demand, Reading], ...] = ()
    """For a rate, each of its demands as the last audit found it."""
    turn: Turn | None = None


class Order(NamedTuple):
    """A finished goal's standing order."""

    goal: Goal
    level: int
    reading: Reading

    @property
    def next_rate(self) -> int:
        return self.goal.rate_for(self.level + 1)

    @property
    def score(self) -> int:
        return self.reading.lasting * self.goal.worth


class Feat(NamedTuple):
    achievement: Achievement
    have: int
    tick: int | None
    """When it was achieved."""


class Standing(NamedTuple):
    """A game without goals has only a belt speed."""

    belt_speed: int
    locked: frozenset[str] = frozenset()
    campaign: Campaign | None = None
    open: tuple[Attempt, ...] = ()
    """Milestones come first, then the side goal, and then the commission."""
    following: Goal | None = None
    """The next goal that is not open yet."""
    finished: tuple[Goal, ...] = ()
    """The milestones and side goals, and the latest commission."""
    finished_at: Mapping[str, int] = {}
    """The tick of each of the campaign's."""
    orders: tuple[Order, ...] = ()
    points: int = 0
    """Those that are left to spend."""
    studied: tuple[Research, ...] = ()
    feats: tuple[Feat, ...] = ()
    upgrades: Upgrades = NO_UPGRADES
    intakes: tuple[int, int] = (0, 0)
    """How many stand, and how many may."""

    @property
    def current(self) -> Attempt | None:
        """The one whose shape goal receivers give: a random one if any is open, or the first."""
        changing = (each for each in self.open if each.goal.changing)
        endless = (each for each in self.open if not each.goal.after and not each.goal.place)
        return next(iter((*changing, *endless, *self.open)), None)

    @property
    def side(self) -> Attempt | None:
        return next((each for each in self.open if each.goal.after and not each.goal.place), None)

    @property
    def score(self) -> int:
        return sum(order.score for order in self.orders)

    @property
    def is_complete(self) -> bool:
        return self.campaign is not None and self.campaign.milestones[-1] in self.finished

    def is_offered(self, research: Research) -> bool:
        """Whether all that comes before it is done, and it is not. It may still cost too much."""
        done = {each.name for each in self.finished} | {each.name for each in self.studied}
        return research.name not in done and done.issuperset(research.after)
