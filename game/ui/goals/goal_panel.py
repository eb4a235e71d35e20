"""The panel that always shows the current goal, the next one and the side goal."""

from collections.abc import Callable
from functools import partial

from game.campaign.goals import Goal
from game.campaign.standing import Attempt, Standing
from game.render.icons import kind_icon, shape_icon
from game.ui.goals.near_miss import NearMiss
from game.ui.widgets.panel import Anchor, Panel
from game.ui.widgets.sheet import PAD, Box, Sheet, Tip
from game.ui.widgets.theme import Theme, Type
from game.ui.words.goals import demand, outlook, rank, tally

Shown = tuple[Attempt, Goal, Attempt | None, NearMiss | None]

WIDTH = 244
_ROW = 40
_TEXT = 88
_RIGHT = WIDTH - PAD


class GoalPanel(Panel[Shown]):
    anchor = Anchor.TOP_LEFT

    def __init__(self, standing: Callable[[], Standing], explain: Callable[[Goal], None]) -> None:
        self._standing, self._explain = standing, explain
        self.near_miss: NearMiss | None = None

    def shows(self) -> Shown | None:
        standing = self._standing()
        if standing.current and standing.following:
            return standing.current, standing.following, standing.side, self.near_miss
        return None

    def paint(self, theme: Theme, shown: Shown) -> Sheet:
        current, following, side, miss = shown
        top = 132 if current.goal.reward else 112
        sheet = Sheet(theme, WIDTH, top + _ROW * (2 if side else 1) + 5)
        self._paint_current(sheet, current)
        _paint_outlook(sheet, current, miss)
        self._paint_row(sheet, top, following, "NEXT", _amount(following), following.title)
        if side:
            figures = f"{tally(side):,} / {_amount(side.goal)}"
            words = outlook(side) if side.have else side.goal.reward
            self._paint_row(sheet, top + _ROW, side.goal, "SIDE GOAL", figures, words)
            _paint_bar(sheet, (52, top + 2 * _ROW - 5, _RIGHT - 52, 3), side)
        return sheet

    def _paint_current(self, sheet: Sheet, attempt: Attempt) -> None:
        goal, theme = attempt.goal, sheet.theme
        sheet.text(rank(goal).upper(), (PAD, 17), Type.CAPTION, "quiet")
        sheet.box((PAD, 30, 66, 66), "well")
        sheet.picture(shape_icon(goal.shape, theme.px(60)), (PAD + 33, 63))
        sheet.text(goal.title, (_TEXT, 39), Type.STRONG, room=_RIGHT - _TEXT)
        have = f"{tally(attempt):,}"
        sheet.text(have, (_TEXT, 62), Type.HEADING, "accent")
        after = _TEXT + theme.width(have, Type.HEADING) + 4, 65
        sheet.text(f"/ {goal.amount:,}{' a minute' * goal.is_rate}", after, Type.SMALL, "quiet")
        _paint_bar(sheet, (PAD, 102, WIDTH - 2 * PAD, 5), attempt)
        if goal.reward:
            if goal.unlocks:
                sheet.picture(kind_icon(goal.unlocks[0], theme.px(18)), (_RIGHT - 9, 120))
            sheet.text(f"Unlocks: {goal.reward}", (PAD, 120), Type.SMALL, "quiet", room=200)
        sheet.spot((4, 28, WIDTH - 8, 72), goal.title, partial(self._explain, goal), _tip(goal))
        sheet.box((_RIGHT - 50, 7, 54, 20), "raised")
        sheet.text("Hint", (_RIGHT - 23, 17), Type.CAPTION, "accent", align=0.5)
        sheet.spot((_RIGHT - 50, 7, 54, 20), "Hint", partial(self._explain, goal))

    def _paint_row(
        self, sheet: Sheet, top: int, goal: Goal, caption: str, figures: str, words: str
    ) -> None:
        sheet.box((PAD, top, WIDTH - 2 * PAD, 1), "raised", radius=0)
        sheet.picture(shape_icon(goal.shape, sheet.theme.px(32)), (PAD + 16, top + 21))
        sheet.text(caption, (52, top + 11), Type.CAPTION, "quiet")
        sheet.text(figures, (_RIGHT, top + 11), Type.SMALL, "quiet", align=1)
        sheet.text(words, (52, top + 26), Type.SMALL, room=_RIGHT - 52)
        box = 4, top + 1, WIDTH - 8, _ROW - 1
        sheet.spot(box, goal.title, partial(self._explain, goal), _tip(goal))


def _amount(goal: Goal) -> str:
    return f"{goal.amount:,}{' a min' * goal.is_rate}"


def _tip(goal: Goal) -> Tip:
    reward = [f"Unlocks: {goal.reward}"] if goal.reward else []
    return Tip(goal.title, (demand(goal), *reward, "Click to see how it is made."))


def _paint_outlook(sheet: Sheet, attempt: Attempt, miss: NearMiss | None) -> None:
    words, left = outlook(attempt), _TEXT
    if miss:
        sheet.picture(shape_icon(miss.shape, sheet.theme.px(22)), (_TEXT + 10, 87))
        words, left = miss.fault, _TEXT + 24
    is_wrong = miss or (attempt.pace and attempt.seconds_left is None)
    colour = "caution" if is_wrong else "quiet"
    sheet.text(words, (left, 86), Type.SMALL, colour, room=_RIGHT - left + 8)


def _paint_bar(sheet: Sheet, box: Box, attempt: Attempt) -> None:
    left, top, width, height = box
    sheet.box(box, "well", radius=height / 2)
    if attempt.have:
        filled = max(width * attempt.have / attempt.goal.amount, height)
        sheet.box((left, top, filled, height), "accent", radius=height / 2)
