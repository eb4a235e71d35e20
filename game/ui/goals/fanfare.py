"""The moment when a goal is finished: what is new, what comes next, and a burst of its shape.

It is a panel and not a dialog, so that it cannot spoil a drag.
"""

from collections.abc import Callable
from functools import partial

from game.campaign.goals import Goal, Research
from game.render.icons import kind_icon, shape_icon
from game.render.target.window import Window
from game.ui.widgets.gauges import paint_tick
from game.ui.widgets.panel import Anchor, Panel
from game.ui.widgets.sheet import LINE, Sheet, Tip
from game.ui.widgets.sparks import draw_sparks
from game.ui.widgets.theme import Theme, Type
from game.ui.words.goals import rank, reward_words

Shown = tuple[Goal, Goal | None, Goal | None]
"""A fanfare shows the goal that is finished, the one that follows it, and another that it
opens."""

_WIDTH, _TEXT = 540, 100
_SECONDS = 25


class Fanfare(Panel[Shown]):
    anchor = Anchor.TOP

    def __init__(
        self,
        explain: Callable[[Goal], None],
        read_about: Callable[[str], None],
        research: tuple[Research, ...],
        show_research: Callable[[Research], None],
    ) -> None:
        self._explain, self._read_about = explain, read_about
        self._research, self._show_research = research, show_research
        self._waiting: list[Shown] = []
        self._age = 0.0

    def announce(self, finished: Goal, following: Goal | None, side: Goal | None = None) -> None:
        """A fanfare replaces an earlier one of its line of goals, and waits behind one of the other
        line."""
        others = [old for old in self._waiting if bool(old[0].place) != bool(finished.place)]
        self._waiting, self._age = [(finished, following, side), *others], 0.0

    def age(self, seconds: float) -> None:
        self._age += seconds
        if self._age > _SECONDS:
            self.dismiss()

    def dismiss(self) -> bool:
        """Returns whether there was anything to dismiss."""
        was_shown, self._waiting, self._age = bool(self._waiting), self._waiting[1:], 0.0
        return was_shown

    def shows(self) -> Shown | None:
        return self._waiting[0] if self._waiting else None

    def paint(self, theme: Theme, shown: Shown) -> Sheet:
        goal, following, side = shown
        idea = (following or goal).idea
        lines = theme.wrapped(idea, Type.SMALL, _WIDTH - _TEXT - 16, most=2)
        sheet = Sheet(theme, _WIDTH, 114 + len(lines) * LINE + 6, edge="accent")
        sheet.picture(shape_icon(goal.shape, theme.px(64)), (50, 46))
        paint_tick(sheet, (75, 69), 22)
        sheet.text(f"{rank(goal)} finished".upper(), (_TEXT, 22), Type.CAPTION, "accent")
        sheet.text(goal.title, (_TEXT, 43), Type.HEADING)
        sheet.icon_button((_WIDTH - 36, 8, 28, 28), "close", self.dismiss, Tip("Close"))
        self._paint_reward(sheet, goal)
        sheet.box((16, 90, _WIDTH - 32, 1), "raised", radius=0)
        sheet.text(
            f"Next: {following.title}" if following else "Well done", (_TEXT, 105), Type.STRONG
        )
        sheet.lines(lines, (_TEXT, 124), Type.SMALL)
        if side:
            words = f"Or: {side.title}" if side.place else f"Side goal: {side.reward.lower()}"
            sheet.text(words, (_WIDTH - 16, 105), Type.SMALL, "caution", align=1)
        if following:
            height = sheet.height - 98
            sheet.picture(shape_icon(following.shape, theme.px(40)), (50, 94 + height / 2))
            sheet.spot((6, 94, _WIDTH - 12, height), "Next", partial(self._explain, following))
        return sheet

    def draw_live(self, window: Window, theme: Theme) -> None:
        if self._waiting:
            centre = self.rect.left + theme.px(50), self.rect.top + theme.px(46)
            spark = shape_icon(self._waiting[0][0].shape, theme.px(22))
            draw_sparks(window, theme, [spark], centre, self._age)

    def _paint_reward(self, sheet: Sheet, goal: Goal) -> None:
        if goal.reward:
            sheet.text(reward_words(goal, "New"), (_TEXT, 70), Type.BODY)
        box = _WIDTH - 150, 46, 134, 36
        if goal.unlocks:
            kind = goal.unlocks[0]
            sheet.box(box, "raised")
            sheet.picture(kind_icon(kind, sheet.theme.px(28)), (_WIDTH - 130, 64))
            sheet.text("How it works", (_WIDTH - 110, 64), Type.SMALL, "accent")
            sheet.spot(box, "How it works", partial(self._read_about, kind))
        elif opened := next((each for each in self._research if goal.name in each.after), None):
            sheet.box(box, "raised")
            sheet.icon("research", (_WIDTH - 130, 64), 20, "accent")
            sheet.text("See research", (_WIDTH - 110, 64), Type.SMALL, "accent")
            sheet.spot(box, "See research", partial(self._show_research, opened))
