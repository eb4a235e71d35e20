"""Keeps the interface up with the referee: the goal's panel, its hint, its fanfare, the coach."""

from typing import Any

import pygame

from game.campaign.games import referee_of
from game.campaign.goals import Goal
from game.campaign.standing import Attempt, Standing
from game.ui.build.toolbar import Toolbar
from game.ui.factory.asking import Question
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature, Frame
from game.ui.goals.coach import Coach
from game.ui.goals.fanfare import Fanfare
from game.ui.goals.goal_hint import GoalHint, Offers
from game.ui.goals.goal_panel import GoalPanel
from game.ui.goals.near_miss import NearMiss, near_miss
from game.ui.input.keys import Action
from game.ui.shell import sound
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
    ) -> None:
        game = context.game
        self._app, self._game, self._toolbar = context.app, game, toolbar
        self._offers = offers
        self._question = Question[Standing](game.asker, self._adopt)
        self._near_miss = Question[NearMiss | None](game.asker)
        self._clock = 0.0
        self.panel = GoalPanel(lambda: game.standing, self.explain)
        self.fanfare = Fanfare(self.explain, offers.read_about)
        self.coach = Coach(game, toolbar.builder, toolbar)

    def panels(self) -> list[Panel[Any]]:
        return [self.panel, self.fanfare, self.coach]

    def acts(self) -> dict[Action, Act]:
        return {Action.GOAL_HINT: self.explain_current}

    def dismiss(self) -> bool:
        return self.fanfare.dismiss()

    def draw(self, window: pygame.Surface, frame: Frame) -> None:
        self.coach.point(window, frame.theme)

    def follow(self, frame: Frame) -> None:
        seconds = frame.seconds
        self._clock += seconds
        self._question.ask(self._clock // _INTERVAL, lambda sim: referee_of(sim).standing())
        self.fanfare.age(0 if self._app.dialog else seconds)
        current = self._game.standing.current
        self.coach.follow(current.goal if current else None, seconds)
        self.panel.near_miss = self._find_near_miss(current) if current else None

    def explain_current(self) -> None:
        if current := self._game.standing.current:
            self.explain(current.goal)

    def explain(self, goal: Goal) -> None:
        self._app.ask(GoalHint(goal, self._game.standing, self._offers))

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
        before, self._game.standing = self._game.standing, now
        self._toolbar.adopt(now)
        self._celebrate(before, now)

    def _celebrate(self, before: Standing, now: Standing) -> None:
        for goal in now.finished:
            if goal not in before.finished:
                following = now.side if goal.after and not goal.place else now.current
                side = now.side.goal if now.side and now.side.goal.after[0] == goal.name else None
                self.fanfare.announce(goal, following.goal if following else None, side)
                sound.play(sound.Cue.GOAL)
