"""Opens the progress screen, buys research, and marks the moments that a game passes."""

from collections.abc import Callable
from functools import partial
from typing import Any

from game.campaign.games import referee_of
from game.campaign.goals import Goal, Research
from game.campaign.standing import Standing
from game.campaign.unfolding import act_of, knows_research
from game.sim.simulation import Simulation
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature, Frame
from game.ui.input.keys import Action
from game.ui.progress.achievements import Achievements
from game.ui.progress.act_card import ActCard
from game.ui.progress.book import ProgressBook
from game.ui.progress.finale import Finale
from game.ui.progress.news import News
from game.ui.progress.orders import Orders
from game.ui.progress.research import ResearchTree
from game.ui.progress.roadmap import Roadmap
from game.ui.progress.score_bar import KNOWN, ScoreBar
from game.ui.progress.sights import Survey, survey
from game.ui.sound import speaker
from game.ui.sound.cues import Cue
from game.ui.widgets.panel import Panel
from game.ui.widgets.sheet import Act
from game.world.commands import Study

PAUSE = 2.5
"""A moment waits so many quiet seconds, which leaves the goal's own fanfare its turn."""


class Progress(Feature):
    def __init__(
        self,
        context: Context,
        explain: Callable[[Goal], None],
        read_about: Callable[[str], None],
        go_to_floor: Callable[[int], None],
        is_busy: Callable[[], bool],
    ) -> None:
        """No moment begins while the player `is_busy` with a drag."""
        self._app, self._game, self._notice = context.app, context.game, context.notice
        self._explain, self._read_about, self._is_busy = explain, read_about, is_busy
        self._go_to_floor = go_to_floor
        self.bar, self.news = ScoreBar(context), News()
        self._seen = context.game.standing
        """What a game had when it was opened is never news."""
        self._moments: list[Act] = []
        self._quiet = 0.0

    def panels(self) -> list[Panel[Any]]:
        return [self.bar, self.news]

    def acts(self) -> dict[Action, Act]:
        return {action: partial(self.open_at, action) for action in KNOWN}

    def advance(self, seconds: float) -> None:
        """The flight shows the factory at its own pace, even if the game was paused or racing."""
        if isinstance(self._app.dialog, Finale):
            self._game.runner.speed = 1.0

    def follow(self, frame: Frame) -> None:
        if (now := self._game.standing) is not self._seen:
            self._compare(self._seen, now)
            self._seen = now
        self.news.age(0 if self._app.dialog else frame.seconds)
        is_quiet = self._moments and not self._app.dialog and not self._is_busy()
        self._quiet = self._quiet + frame.seconds if is_quiet else 0.0
        if self._quiet >= PAUSE:
            self._quiet = 0.0
            self._moments.pop(0)()

    def open_at(self, action: Action, research: Research | None = None) -> None:
        """A key opens its page even before that has a tab."""
        standing = self._game.standing
        if not (played := standing.campaign):
            self._notice.warn("Only a campaign has goals, research and achievements.")
            return
        tree = ResearchTree(played, self._study, self._read_about)
        tree.chosen = research
        pages = [
            Roadmap(played, self._act_in_hand(), self._explain, self.play_finale),
            *[tree] * bool(played.research),
            Orders(played, self._explain),
            *[Achievements(played)] * bool(played.achievements),
        ]
        first = next((page for page in pages if page.action == action), pages[0])
        known = [page for page in pages if page is first or KNOWN[page.action](standing)]
        self._app.ask(ProgressBook(self._game, known, first))

    def show_research(self, research: Research) -> None:
        self.open_at(Action.RESEARCH, research)

    def play_finale(self) -> None:
        """The progress screen gives way to it, so that a second click cannot ask for another."""
        if self._app.dialog:
            self._app.dialog.close()
        self._game.asker.ask(survey, self._take_off)

    def _take_off(self, found: Survey) -> None:
        self._app.ask(Finale(self._game, found, self._go_to_floor))
        speaker.play(Cue.ACT)

    def _act_in_hand(self) -> int:
        standing = self._game.standing
        goals = [attempt.goal for attempt in standing.open if attempt.goal.place]
        chosen = min(goals, key=lambda goal: goal.name != self._game.chosen_goal, default=None)
        return chosen.act if chosen else act_of(standing)

    def _compare(self, before: Standing, now: Standing) -> None:
        if self.news.compare(before, now):
            speaker.play(Cue.POINT)
        if now.is_complete and not before.is_complete:
            self._moments.append(self.play_finale)
        elif now.campaign and act_of(now) > act_of(before):
            brings_orders = knows_research(now) and not knows_research(before)
            show_roadmap = partial(self._show_act, act_of(now))
            card = ActCard(now.campaign, act_of(now), brings_orders, show_roadmap)
            self._moments.append(partial(self._begin_act, card))

    def _begin_act(self, card: ActCard) -> None:
        self._app.ask(card)
        speaker.play(Cue.ACT)

    def _show_act(self, act: int) -> None:
        self.open_at(Action.ROADMAP)
        book = self._app.dialog
        assert isinstance(book, ProgressBook) and isinstance(book.page, Roadmap)
        book.page.act = act

    def _study(self, research: Research, then: Act) -> None:
        def buy(simulation: Simulation) -> bool:
            """A second click may be on its way before the first is shown."""
            had = research in referee_of(simulation).standing().studied
            simulation.execute(Study(research.name))
            return not had and research in referee_of(simulation).standing().studied

        def answered(is_bought: bool) -> None:
            if is_bought:
                speaker.play(Cue.GOAL)
                then()

        self._game.asker.ask(buy, answered)
