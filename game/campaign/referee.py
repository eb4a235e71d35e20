"""Judges deliveries against goals and orders, and hands out what they earn.

Deliveries are booked some time after they happen, and how long after depends on the camera. So a
count asks only what was open at the tick of a delivery: a goal opens at `landing_after` the
delivery that finished the one before it. Rates are judged at an *audit*, which lands `DELAY` ticks
after each spell, when every cluster has passed it.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec

from game.campaign import lasting
from game.campaign.endless import endless_goal, order_of
from game.campaign.flows import Flows, Load
from game.campaign.goals import Demand, Goal, Research
from game.campaign.lasting import Reading
from game.campaign.measures import MEASURES, Facts
from game.campaign.progress import MINUTE, Progress, Run, Score
from game.campaign.reading import campaign
from game.campaign.standing import Attempt, Feat, Order, Standing, Turn
from game.campaign.statistics import Statistics
from game.catalog.kinds import KINDS
from game.shapes.value import NOTHING, Shape
from game.sim.simulation import Simulation, landing_after
from game.sim.snapshot import Journey
from game.sim.tick.ledger import Haul
from game.sim.tick.live import DELAY, TICKS_A_SECOND
from game.sim.tick.work import SPELL
from game.world.world import World

_HALTED = (Journey.NO_STOPS, Journey.NO_ROUTE)


class Referee:
    def __init__(
        self,
        simulation: Simulation,
        progress: Progress | None,
        statistics: Statistics,
        flows: Flows,
        campaign_name: str = "",
    ) -> None:
        """With no `progress` there are no goals, and nothing is locked."""
        self.statistics, self.flows = statistics, flows
        self.campaign = campaign(campaign_name, simulation.world.packs)
        self._simulation, self._has_goals = simulation, progress is not None
        self._progress = progress = progress or Progress()
        self._settled = simulation.tick
        self._counts = {goal.name for goal in self.campaign.goals if not goal.is_rate}
        self._open: dict[str, tuple[Goal, int]] = {}
        """The goals being worked on, and the tick from which deliveries count for each."""
        self._readings: dict[Load, Reading] = {}
        self._rail_readings: dict[Load, Reading] = {}
        self._measured: dict[str, int] = {}
        causes = (*progress.finished.values(), *[progress.endless_at] * bool(progress.endless))
        self._landings = set(map(landing_after, causes))
        if self._has_goals:
            self._open_goals()
            self._lock()
            self._read()

    @property
    def needs_ticks(self) -> bool:
        return self._has_goals and not self._counts <= self._progress.finished.keys()

    def book(self, tick: int, delivered: Counter[Shape]) -> None:
        self.statistics.book(tick, delivered)
        for goal, opens in tuple(self._open.values()):
            if not goal.is_rate and tick >= opens and goal.shape in delivered:
                score = self._progress.scores[goal.name]
                score.add(tick, delivered[goal.shape])
                if score.total >= goal.amount:
                    self._finish(goal, tick)

    def settle(self, tick: int) -> None:
        self.statistics.settle(tick)
        self._settled = max(self._settled, tick)
        for score in self._progress.scores.values():
            score.age(tick)

    def land(self, tick: int) -> None:
        simulation = self._simulation
        if tick % SPELL == DELAY:
            simulation.collect_work()
            running = {
                (*depot, stop)
                for depot, train in simulation.railway.trains.items()
                if train.status not in _HALTED
                for stop in range(len(train.schedule.stops))
            }
            self.flows.close(tick // SPELL, simulation.ledger.work, running)
            if self._has_goals:
                self._audit(tick)
        if tick in self._landings:
            self._lock()
            speed = max((goal.belt_speed for goal in self._landed()), default=0)
            if speed > simulation.belt_speed:
                simulation.change_speed(tick, speed)
            self.announce()

    def hauled(self, hauls: list[Haul]) -> None:
        self.flows.note(hauls)

    def edited(self, removed: bool) -> None:
        if removed:
            self.flows.forget_peaks(self._simulation.tick)
        for run in self._progress.runs.values():
            if run.since <= self._simulation.tick:
                run.filled, run.touched = 0, True

    def study(self, name: str) -> None:
        research, standing = self.campaign.named.get(name), self.standing()
        if not (isinstance(research, Research) and self._has_goals):
            return
        if standing.is_offered(research) and standing.points >= research.cost:
            self._progress.studied.append(name)
            self._lock()
            had = self._simulation.world.upgrades
            better = {key: max(n, getattr(had, key)) for key, n in research.upgrades.items()}
            self._simulation.upgrade(msgspec.structs.replace(had, **better))

    def announce(self) -> None:
        """Tell goal receivers the goals that are on show."""
        standing = self.standing()
        current, side = (attempt and attempt.goal for attempt in (standing.current, standing.side))
        goals = current, standing.following, side
        self._simulation.announce([goal.shape if goal else NOTHING for goal in goals])

    def saved(self) -> dict[str, Any]:
        own = (
            self._progress if self._has_goals else None,
            self.flows.saved(self._simulation.ledger.work),
        )
        goals, flows = msgspec.json.decode(msgspec.json.encode(own))
        named = {"campaign": self.campaign.name} if self.campaign.name else {}
        return {"goals": goals, "statistics": self.statistics.saved(), "flows": flows, **named}

    def standing(self) -> Standing:
        """A goal that is finished stays on show, full, until its reward has landed."""
        world, progress = self._simulation.world, self._progress
        if not self._has_goals:
            return Standing(self._simulation.belt_speed, upgrades=world.upgrades)
        finished, orders, studied = self._landed(), self._orders(), self._studied()
        names = {goal.name for goal in finished}
        goals = list(self._goals_after(names))
        ahead = (g for g in self.campaign.milestones if g.name not in names and g not in goals)
        earned = sum(order.level for order in orders) + progress.endless
        has_commissions = not names.isdisjoint(self.campaign.commissions_after)
        commission = endless_goal(world.seed, progress.endless + 2) if has_commissions else None
        return Standing(
            self._simulation.belt_speed,
            locked_kinds(world),
            self.campaign,
            tuple(map(self._attempt, goals)),
            commission or next(ahead, None) or endless_goal(world.seed, 1),
            (
                *finished,
                *([endless_goal(world.seed, progress.endless)] if progress.endless else []),
            ),
            {goal.name: progress.finished[goal.name] for goal in finished},
            orders,
            max(earned - sum(research.cost for research in studied), 0),
            studied,
            tuple(
                Feat(each, self._measured.get(each.name, 0), progress.achieved.get(each.name))
                for each in self.campaign.achievements
            ),
            world.upgrades,
            (world.intakes, world.most_intakes),
        )

    def _audit(self, tick: int) -> None:
        progress = self._progress
        self._read()
        for goal, opens in tuple(self._open.values()):
            if goal.is_rate and opens < tick:
                lines = self._lines(self._present(goal))
                is_met = all(reading.lasting >= demand.amount for demand, reading in lines)
                if self._turn_order(goal, is_met, tick) if goal.changing else is_met:
                    self._finish(goal, tick - DELAY)
        for goal, level, reading in self._orders():
            while reading.lasting >= goal.rate_for(level + 1):
                progress.levels[goal.name] = level = level + 1
        self._measure_achievements(tick)

    def _turn_order(self, goal: Goal, is_met: bool, tick: int) -> bool:
        """Place a new order if this one is filled or out of time. True once enough are filled."""
        assert goal.changing
        run = self._progress.runs[goal.name]
        filled = run.filled + 1 if is_met and not run.touched else 0
        if is_met or tick >= run.since + goal.changing.seconds * TICKS_A_SECOND:
            self._progress.runs[goal.name] = Run(tick, filled)
            self._landings.add(tick)
        return filled >= goal.changing.in_a_row

    def _measure_achievements(self, tick: int) -> None:
        progress, orders = self._progress, self._orders()
        waiting = [a for a in self.campaign.achievements if a.name not in progress.achieved]
        score = sum(order.score for order in orders)
        met = sum(order.reading.lasting >= order.goal.rate_for(1) for order in orders)
        made = self.flows.made_and_used()[0] if waiting else {}
        facts = Facts(self._simulation.world, progress, self.flows, made, score, met)
        for each in waiting:
            self._measured[each.name] = MEASURES[each.measure](facts, each.of)
            if self._measured[each.name] >= each.amount:
                progress.achieved[each.name] = tick

    def _read(self) -> None:
        begun = (goal for goal, opens in self._open.values() if opens <= self._simulation.tick)
        goals = *self.campaign.goals, *map(self._present, begun)
        self._readings = lasting.deliveries(self.flows, (goal.shape for goal in goals))
        carried = {line.shape for goal in goals for line in goal.also if line.by_rail}
        self._rail_readings = {shape: lasting.by_rail(self.flows, shape) for shape in carried}

    def _lines(self, goal: Goal) -> tuple[tuple[Demand, Reading], ...]:
        return tuple(
            (each, self._rail_readings[each.shape] if each.by_rail else self._reading(each.shape))
            for each in goal.demands
        )

    def _reading(self, shape: Shape) -> Reading:
        return self._readings.get(shape, Reading())

    def _present(self, goal: Goal) -> Goal:
        run = self._progress.runs.get(goal.name)
        return order_of(goal, self._simulation.world.seed, run.since) if run else goal

    def _attempt(self, goal: Goal) -> Attempt:
        if goal.is_rate:
            return self._attempt_at_rate(goal)
        if not (score := self._progress.scores.get(goal.name)):
            return Attempt(goal, goal.amount, 0, 0)
        have, pace = score.total, score.pace(self._settled)
        if self._settled >= self._open[goal.name][1]:
            # Those not booked yet count too, so that the figure rises as a shape drops in.
            have += self._simulation.ledger.unsettled()[goal.shape]
        have = min(have, goal.amount)
        left = round((goal.amount - have) * MINUTE / pace) if pace else None
        return Attempt(goal, have, round(pace), left)

    def _attempt_at_rate(self, own: Goal) -> Attempt:
        goal, run, turn = self._present(own), self._progress.runs.get(own.name), None
        lines, score = self._lines(goal), Score(0, self.statistics.by_second(goal.shape))
        pace, (_, first) = score.pace(self._settled), lines[0]
        have = min(first.lasting if first.shortage else score.last_minute(), goal.amount)
        others_met = all(reading.lasting >= demand.amount for demand, reading in lines[1:])
        will_do = pace >= goal.amount and others_met and not first.shortage
        if run and goal.changing:
            elapsed = (self._simulation.tick - run.since) // TICKS_A_SECOND
            turn = Turn(run.filled, max(goal.changing.seconds - elapsed, 0), run.touched)
        left = round((goal.amount - have) * MINUTE / pace) if will_do else None
        return Attempt(goal, have, round(pace), left, lines, turn)

    def _orders(self) -> tuple[Order, ...]:
        levels = self._progress.levels
        return tuple(
            Order(g, levels.get(g.name, 1), self._reading(g.shape)) for g in self._landed()
        )

    def _studied(self) -> tuple[Research, ...]:
        return tuple(r for r in self.campaign.research if r.name in self._progress.studied)

    def _landed(self) -> list[Goal]:
        causes, now = self._progress.finished, self._simulation.tick
        finished = (goal for goal in self.campaign.goals if goal.name in causes)
        return [goal for goal in finished if landing_after(causes[goal.name]) <= now]

    def _goals_after(self, finished: set[str]) -> Iterator[Goal]:
        yield from self.campaign.open_after(finished)
        if not finished.isdisjoint(self.campaign.commissions_after):
            yield endless_goal(self._simulation.world.seed, self._progress.endless + 1)

    def _finish(self, goal: Goal, tick: int) -> None:
        progress = self._progress
        if goal.name in self.campaign.named:
            progress.finished[goal.name] = tick
        else:
            progress.endless, progress.endless_at = progress.endless + 1, tick
        self._landings.add(landing_after(tick))
        self._open_goals()

    def _open_goals(self) -> None:
        progress = self._progress
        landed = {name: landing_after(tick) for name, tick in progress.finished.items()}
        begun = [landed[name] for name in self.campaign.commissions_after if name in landed]
        commissions = max(min(begun, default=0), landing_after(progress.endless_at))
        self._open = {}
        for goal in self._goals_after(set(landed)):
            opens = max((landed[name] for name in goal.after), default=0)
            self._open[goal.name] = goal, opens if goal.name in self.campaign.named else commissions
        goals = self._open.values()
        progress.scores = {
            g.name: progress.scores.get(g.name, Score()) for g, _ in goals if not g.is_rate
        }
        progress.runs = {
            g.name: progress.runs.get(g.name, Run(at)) for g, at in goals if g.changing
        }

    def _lock(self) -> None:
        world, studied = self._simulation.world, self._studied()
        allowed = self.campaign.unlocked_by((*self._landed(), *studied))
        for name, number in world.kinds.items():
            world.locked[number] = not (name in allowed or KINDS[number].fixed)
        if any(research.intakes for research in self.campaign.research):
            world.most_intakes = max((research.intakes for research in studied), default=0)


def locked_kinds(world: World) -> frozenset[str]:
    return frozenset(KINDS[kind].name for kind in world.locked.nonzero()[0])
