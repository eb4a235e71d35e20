"""Judges deliveries against goals, and hands out what they unlock.

Deliveries are booked some time after they happen, and how long after depends on the camera. So
nothing here asks what is open now, only what was open at the tick of a delivery: a goal opens at
`landing_after` the delivery that finished the one before it.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from game.campaign.endless import endless_goal
from game.campaign.goals import Campaign, Goal, campaign
from game.campaign.progress import MINUTE, Progress, Score
from game.campaign.statistics import Statistics
from game.catalog.kinds import KINDS
from game.shapes.value import NOTHING, Shape
from game.sim.simulation import Simulation, landing_after
from game.world.world import World


class Attempt(NamedTuple):
    """An open goal, and how it is going."""

    goal: Goal
    have: int
    pace: int
    """Shapes a minute."""
    seconds_left: int | None
    """None if this pace will never finish it."""


class Standing(NamedTuple):
    """What the player is shown. A game without goals has only a belt speed."""

    belt_speed: int
    locked: frozenset[str] = frozenset()
    current: Attempt | None = None
    following: Goal | None = None
    side: Attempt | None = None
    finished: tuple[Goal, ...] = ()
    """The milestones and side goals, and the latest endless goal."""
    campaign: Campaign | None = None


class Referee:
    def __init__(
        self,
        simulation: Simulation,
        progress: Progress | None,
        statistics: Statistics,
        campaign_name: str = "",
    ) -> None:
        """With no `progress` there are no goals, and nothing is locked."""
        self.statistics = statistics
        self.campaign = campaign(campaign_name, simulation.world.packs)
        self._simulation, self._progress = simulation, progress
        self._settled = simulation.tick
        self._open: dict[str, tuple[Goal, int]] = {}
        """The goals being worked on, and the tick from which deliveries count for each."""
        self._landings: set[int] = set()
        if progress:
            causes = (*progress.finished.values(), *[progress.endless_at] * bool(progress.endless))
            self._landings = set(map(landing_after, causes))
            self._open_goals(progress)
            self._lock(progress, simulation.tick)

    def book(self, tick: int, delivered: Counter[Shape]) -> None:
        self.statistics.book(tick, delivered)
        for goal, opens in tuple(self._open.values()):
            if self._progress and tick >= opens and goal.shape in delivered:
                score = self._progress.scores[goal.name]
                score.add(tick, delivered[goal.shape])
                if _have(goal, score) >= goal.amount:
                    self._finish(self._progress, goal, tick)

    def settle(self, tick: int) -> None:
        self.statistics.settle(tick)
        self._settled = max(self._settled, tick)
        for score in self._progress.scores.values() if self._progress else ():
            score.age(tick)

    def land(self, tick: int) -> None:
        if self._progress and tick in self._landings:
            self._lock(self._progress, tick)
            speed = max(goal.belt_speed for goal in _landed(self.campaign, self._progress, tick))
            if speed > self._simulation.belt_speed:
                self._simulation.change_speed(tick, speed)
            self.announce()

    def announce(self) -> None:
        """Tell goal receivers the goals that are on show."""
        standing = self.standing()
        current, side = (attempt and attempt.goal for attempt in (standing.current, standing.side))
        goals = current, standing.following, side
        self._simulation.announce([goal.shape if goal else NOTHING for goal in goals])

    def saved(self) -> dict[str, Any]:
        goals = msgspec.json.decode(msgspec.json.encode(self._progress))
        named = {"campaign": self.campaign.name} if self.campaign.name else {}
        return {"goals": goals, "statistics": self.statistics.saved(), **named}

    def standing(self) -> Standing:
        """A goal that is finished stays on show, full, until its reward has landed."""
        simulation, progress = self._simulation, self._progress
        if not progress:
            return Standing(simulation.belt_speed)
        finished = _landed(self.campaign, progress, simulation.tick)
        endless = progress.endless
        if endless and landing_after(progress.endless_at) > simulation.tick:
            endless -= 1
        names = {goal.name for goal in finished}
        ahead, side = self._ahead(names, endless), _side_goal(self.campaign, names)
        return Standing(
            simulation.belt_speed,
            locked_kinds(simulation.world),
            self._attempt(progress, next(ahead)),
            next(ahead),
            self._attempt(progress, side) if side else None,
            (*finished, *([endless_goal(simulation.world.seed, endless)] if endless else [])),
            self.campaign,
        )

    def _attempt(self, progress: Progress, goal: Goal) -> Attempt:
        if not (score := progress.scores.get(goal.name)):
            return Attempt(goal, goal.amount, 0, 0)
        ledger, have, pace = self._simulation.ledger, _have(goal, score), score.pace(self._settled)
        if not goal.is_rate and self._settled >= self._open[goal.name][1]:
            # Those not booked yet count too, so that the figure rises as a shape drops in.
            have += ledger.unsettled()[goal.shape]
        have = min(have, goal.amount)
        enough = pace >= goal.amount if goal.is_rate else pace > 0
        left = round((goal.amount - have) * MINUTE / pace) if enough else None
        return Attempt(goal, have, round(pace), left)

    def _ahead(self, finished: set[str], endless: int) -> Iterator[Goal]:
        yield from (goal for goal in self.campaign.milestones if goal.name not in finished)
        for number in (endless + 1, endless + 2):
            yield endless_goal(self._simulation.world.seed, number)

    def _finish(self, progress: Progress, goal: Goal, tick: int) -> None:
        if goal in self.campaign.goals:
            progress.finished[goal.name] = tick
        else:
            progress.endless, progress.endless_at = progress.endless + 1, tick
        self._landings.add(landing_after(tick))
        self._open_goals(progress)

    def _open_goals(self, progress: Progress) -> None:
        landed = {name: landing_after(tick) for name, tick in progress.finished.items()}
        opens = [landed.get(goal.name, 0) for goal in self.campaign.milestones]
        if progress.endless:
            opens.append(landing_after(progress.endless_at))
        main = next(self._ahead(set(landed), progress.endless))
        self._open = {main.name: (main, max(opens))}
        if side := _side_goal(self.campaign, set(landed)):
            opens = [landed.get(goal.name, 0) for goal in self.campaign.side_goals]
            self._open[side.name] = side, max(landed[side.after], *opens)
        progress.scores = {name: progress.scores.get(name, Score()) for name in self._open}

    def _lock(self, progress: Progress, tick: int) -> None:
        allowed = self.campaign.unlocked_by(_landed(self.campaign, progress, tick))
        world = self._simulation.world
        for name, number in world.kinds.items():
            world.locked[number] = not (name in allowed or KINDS[number].fixed)


def locked_kinds(world: World) -> frozenset[str]:
    return frozenset(KINDS[kind].name for kind in world.locked.nonzero()[0])


def _have(goal: Goal, score: Score) -> int:
    return score.last_minute() if goal.is_rate else score.total


def _landed(played: Campaign, progress: Progress, tick: int) -> list[Goal]:
    causes = progress.finished
    return [g for g in played.goals if g.name in causes and landing_after(causes[g.name]) <= tick]


def _side_goal(played: Campaign, finished: set[str]) -> Goal | None:
    """They come one at a time, in order."""
    goal = next((goal for goal in played.side_goals if goal.name not in finished), None)
    return goal if goal and goal.after in finished else None
