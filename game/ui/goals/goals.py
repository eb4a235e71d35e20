"""Keeps the interface up with the referee: the goal's panel, its hint, its fanfare, the coach."""

from collections.abc import Callable
from functools import partial
from typing import Any

from game.campaign.games import referee_of
from game.campaign.goals import Goal
from game.campaign.standing import Attempt, Standing
from game.render.target.window import Window
from game.ui.build.toolbar import Toolbar
from game.ui.factory.asking import Question
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature, Frame
from game.ui.goals.coach import Coach, Shortcuts
from game.ui.goals.fanfare import Fanfare
from game.ui.goals.goal_hint import GoalHint, Offers
from game.ui.goals.goal_panel import GoalPanel
from game.ui.goals.near_miss import NearMiss, near_miss
from game.ui.input.keys import Action
from game.ui.sound import speaker
from game.ui.sound.cues import Cue
from game.ui.widgets.panel import Panel
from game.ui.widgets.sheet import Act

_INTERVAL = 0.15
"""So many seconds pass between two looks at the referee."""


class Goals(Feature):
    def __init__(
        self,
        context: Context,
        toolbar: Toolbar,
        offers: Offers,
        shortcuts: Shortcuts,
    ) -> None:
        game = context.game
        self._app, self._game, self._toolbar = context.app, game, toolbar
        self._offers = offers._replace(
            visit=self._clearing(offers.visit), take=self._clearing(offers.take)
        )
        self._question = Question[Standing](game.asker, self._adopt)
        self._near_miss = Question[NearMiss | None](game.asker)
        self._clock = 0.0
        research = game.standing.campaign.research if game.standing.campaign else ()
        show_roadmap = partial(context.perform, Action.ROADMAP)
        self.panel = GoalPanel(game, self.explain, shortcuts.show_research, show_roadmap)
        self.fanfare = Fanfare(self.explain, offers.read_about, research, shortcuts.show_research)
        self.coach = Coach(game, toolbar, shortcuts)

    def panels(self) -> list[Panel[Any]]:
        return [self.panel, self.fanfare, self.coach]

    def acts(self) -> dict[Action, Act]:
        return {Action.GOAL_HINT: self.explain_current, Action.NEXT_GOAL: self.panel.choose_next}

    def dismiss(self) -> bool:
        return self.fanfare.dismiss()

    def draw(self, window: Window, frame: Frame) -> None:
        self.coach.point(window, frame.theme)

    def follow(self, frame: Frame) -> None:
        seconds = frame.seconds
        self._clock += seconds
        self._question.ask(self._clock // _INTERVAL, lambda sim: referee_of(sim).standing())
        self.fanfare.age(0 if self._app.dialog else seconds)
        current = self.panel.large
        self.coach.follow(current, seconds)
        self.panel.near_miss = self._find_near_miss(current) if current else None

    def explain_current(self) -> None:
        if current := self.panel.large:
            self.explain(current.goal)

    def explain(self, goal: Goal) -> None:
        self._app.ask(GoalHint(goal, self._game.standing, self._offers))

    def _clearing(self, act: Callable[..., object]) -> Callable[..., None]:
        """A hint may lie over the roadmap, which must not hide what the hint leads to."""

        def clear_and_act(*what: object) -> None:
            for dialog in self._app.dialogs:
                dialog.close()
            act(*what)

        return clear_and_act

    def _find_near_miss(self, attempt: Attempt) -> NearMiss | None:
        """A near miss is looked for only while none of the right shape arrives."""
        wanted = attempt.goal.shape
        if attempt.pace or attempt.have >= attempt.goal.amount:
            self._near_miss.forget()
            return None
        return self._near_miss.ask(
            (wanted, int(self._clock)), lambda sim: near_miss(wanted, referee_of(sim).statistics)
        )

    def _adopt(self, now: Standing) -> None:
        before, large, self._game.standing = self._game.standing, self.panel.large, now
        self._toolbar.adopt(now)
        self._celebrate(before, now, large.goal.name if large else "")

    def _celebrate(self, before: Standing, now: Standing, large: str) -> None:
        """The goal that takes a finished one's place is the one that it opened, if there is one."""
        for goal in now.finished:
            if goal not in before.finished:
                following, other = _following(goal, now)
                self.fanfare.announce(goal, following, other)
                speaker.play(Cue.GOAL)
                is_side = goal.after and not goal.place
                if following and not is_side and goal.name == large:
                    self.panel.choose(following)


def _following(goal: Goal, now: Standing) -> tuple[Goal | None, Goal | None]:
    """Give the goal that comes next in a finished one's line, and another that it has opened."""
    goals = [attempt.goal for attempt in now.open]
    opened = [each for each in goals if goal.name in each.after]
    if goal.place:
        line = [each for each in (*opened, *goals) if each.place] or goals[-1:]
    else:
        line = [each for each in goals if not each.place and bool(each.after) == bool(goal.after)]
    following = next(iter(line), None)
    return following, next((each for each in opened if each is not following), None)
