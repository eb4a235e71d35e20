"""The panel of the open goals. One is large, with all that is counted for it, and why."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from game.campaign.goals import Demand, Goal, Research
from game.campaign.lasting import Reading
from game.campaign.standing import Attempt, Turn
from game.campaign.unfolding import lacking
from game.render.icons import kind_icon, shape_icon
from game.shapes.colours import LETTERS
from game.ui.factory.playthrough import Playthrough
from game.ui.goals.near_miss import NearMiss
from game.ui.input.keys import Action
from game.ui.widgets.gauges import paint_bar, paint_pips
from game.ui.widgets.paint_box import swatch
from game.ui.widgets.panel import Anchor, Panel
from game.ui.widgets.sheet import PAD, Act, Sheet, Tip
from game.ui.widgets.theme import Theme, Type
from game.ui.words import goals as words

WIDTH = 244
_ROW, _LINE, _CHIP, _SMALL_LINE = 40, 28, 44, 16
_CHIPS = 5
_TEXT = 88
_RIGHT, _ROOM = WIDTH - PAD, WIDTH - 2 * PAD
_MOST_ROWS = 2
"""More goals than this beside the large one are shown by their shapes alone."""


class Shown(NamedTuple):
    large: Attempt
    others: tuple[Attempt, ...] = ()
    following: Goal | None = None
    """It is shown only while there is no choice of milestones."""
    near_miss: NearMiss | None = None
    lacks: tuple[Research, ...] = ()
    points: int = 0


class _Part(NamedTuple):
    """A strip of the panel, and what paints it from a given top."""

    height: float
    paint: Callable[[Sheet, float], None]


class GoalPanel(Panel[Shown]):
    anchor = Anchor.TOP_LEFT

    def __init__(
        self,
        game: Playthrough,
        explain: Callable[[Goal], None],
        show_research: Callable[[Research], None],
        show_roadmap: Act,
    ) -> None:
        self._game, self._explain = game, explain
        self._show_research, self._show_roadmap = show_research, show_roadmap
        self.near_miss: NearMiss | None = None

    @property
    def large(self) -> Attempt | None:
        attempts, chosen = self._game.standing.open, self._game.chosen_goal
        return min(attempts, key=lambda each: each.goal.name != chosen, default=None)

    def choose(self, goal: Goal) -> None:
        self._game.chosen_goal = goal.name

    def choose_next(self) -> None:
        if large := self.large:
            attempts = self._game.standing.open
            self.choose(attempts[(attempts.index(large) + 1) % len(attempts)].goal)

    def shows(self) -> Shown | None:
        standing, large = self._game.standing, self.large
        if not large:
            return None
        others = tuple(each for each in standing.open if each is not large)
        has_choice = any(each.goal.place or not each.goal.after for each in others)
        lacks = lacking(standing, large.goal)
        following = None if has_choice else standing.following
        return Shown(large, others, following, self.near_miss, lacks, standing.points * bool(lacks))

    def paint(self, theme: Theme, shown: Shown) -> Sheet:
        large, parts = shown.large, [_Part(110, partial(self._paint_large, shown))]
        parts += [_Part(_LINE, partial(self._paint_line, *line)) for line in large.lines[1:]]
        if line := words.held_back(large):
            parts.append(_reason(theme, *line))
        if large.turn:
            parts.append(_Part(62, partial(_paint_turn, large.goal, large.turn)))
        if shown.lacks:
            parts.append(_Part(44, partial(self._paint_lack, shown.lacks[0], shown.points)))
        parts.append(_reward(theme, large.goal))
        if shown.following:
            parts.append(_Part(_ROW, partial(self._paint_following, shown.following)))
        if len(shown.others) <= _MOST_ROWS:
            parts += [_Part(_ROW, partial(self._paint_other, each)) for each in shown.others]
        else:
            height = 8 + _CHIP * -(-len(shown.others[: 2 * _CHIPS]) // _CHIPS)
            parts.append(_Part(height, partial(self._paint_chips, shown.others[: 2 * _CHIPS])))
        sheet, top = Sheet(theme, WIDTH, sum(part.height for part in parts) + 5), 0.0
        for part in parts:
            part.paint(sheet, top)
            top += part.height
        return sheet

    def _paint_large(self, shown: Shown, sheet: Sheet, _: float) -> None:
        attempt, theme = shown.large, sheet.theme
        goal, explain = attempt.goal, partial(self._explain, attempt.goal)
        sheet.text(words.rank(goal).upper(), (PAD, 17), Type.CAPTION, "quiet")
        sheet.spot((6, 7, 160, 20), "Rank", self._show_roadmap, Tip("Roadmap", (), Action.ROADMAP))
        sheet.box((PAD, 30, 66, 66), "well")
        sheet.picture(shape_icon(goal.shape, theme.px(60)), (PAD + 33, 63))
        sheet.text(goal.title, (_TEXT, 39), Type.STRONG, room=_RIGHT - _TEXT)
        have = f"{words.tally(attempt):,}"
        sheet.text(have, (_TEXT, 62), Type.HEADING, "accent")
        left = _TEXT + theme.width(have, Type.HEADING) + 4
        asked = f"/ {goal.amount:,}{' a minute' * goal.is_rate}"
        if left + theme.width(asked, Type.SMALL) > _RIGHT + 6:
            asked = f"/ {_amount(goal)}"
        sheet.text(asked, (left, 65), Type.SMALL, "quiet")
        _paint_outlook(sheet, attempt, shown.near_miss)
        reading = attempt.lines[0][1] if attempt.lines else Reading()
        _paint_counted(sheet, (PAD, 102, _ROOM, 5), attempt.have, reading, goal.amount)
        sheet.spot((4, 28, WIDTH - 8, 72), goal.title, explain, _tip(goal, _TO_HINT))
        sheet.box((_RIGHT - 50, 7, 54, 20), "raised")
        sheet.text("Hint", (_RIGHT - 23, 17), Type.CAPTION, "accent", align=0.5)
        sheet.spot((_RIGHT - 50, 7, 54, 20), "Hint", explain)

    def _paint_line(self, line: Demand, reading: Reading, sheet: Sheet, top: float) -> None:
        played, is_met = self._game.standing.campaign, reading.lasting >= line.amount
        name, figures = words.line_name(line, played), f"{reading.lasting:,} / {line.amount:,}"
        sheet.picture(shape_icon(line.shape, sheet.theme.px(26)), (PAD + 11, top + 15))
        room = _RIGHT - 42 - sheet.theme.width(figures, Type.SMALL)
        sheet.text(name, (40, top + 11), Type.SMALL, room=room)
        sheet.text(figures, (_RIGHT, top + 11), Type.SMALL, "accent" if is_met else "quiet", 1)
        _paint_counted(sheet, (40, top + 22, _RIGHT - 40, 3), reading.lasting, reading, line.amount)
        makers = (goal for goal in (played.goals if played else ()) if goal.shape == line.shape)
        explain = partial(self._explain, maker) if (maker := next(makers, None)) else _nothing
        rule = words.RAIL_RULE if line.by_rail else "All lines must be met in the same minute."
        sheet.spot((4, top + 1, WIDTH - 8, _LINE), name, explain, Tip(name, (rule,)))

    def _paint_lack(self, research: Research, points: int, sheet: Sheet, top: float) -> None:
        box = PAD - 4, top + 4, _ROOM + 8, 38
        sheet.box(box, "well")
        sheet.icon("research", (PAD + 13, top + 23), 20, "caution")
        room, costs = _ROOM - 30, f"{words.points_words(research.cost)}, and you have {points:,}"
        sheet.text(f"Needs “{research.title}”", (44, top + 15), Type.SMALL, "caution", room=room)
        sheet.text(costs, (44, top + 31), Type.SMALL, "quiet", room=room)
        tip = Tip(f"This goal needs “{research.title}”", (research.idea,), Action.RESEARCH)
        sheet.spot(box, "Needs research", partial(self._show_research, research), tip)

    def _paint_following(self, goal: Goal, sheet: Sheet, top: float) -> None:
        _paint_row(sheet, top, goal, "NEXT", _amount(goal), goal.title)
        box = 4, top + 1, WIDTH - 8, _ROW - 1
        sheet.spot(box, goal.title, partial(self._explain, goal), _tip(goal, _TO_HINT))

    def _paint_other(self, attempt: Attempt, sheet: Sheet, top: float) -> None:
        goal = attempt.goal
        figures = f"{words.tally(attempt):,} / {_amount(goal)}"
        if goal.after and not goal.place:
            caption, line = "SIDE GOAL", words.outlook(attempt) if attempt.have else goal.reward
        else:
            caption, line = "OPEN" if goal.place else "ENDLESS", goal.title
        _paint_row(sheet, top, goal, caption, figures, line)
        if attempt.turn:
            left = words.clock(attempt.turn.seconds_left)
            sheet.text(left, (_RIGHT, top + 26), Type.SMALL, "quiet", 1)
        bar = 52, top + _ROW - 5, _RIGHT - 52, 3
        paint_bar(sheet, bar, words.share(attempt), _ink(attempt))
        box = 4, top + 1, WIDTH - 8, _ROW - 1
        sheet.spot(box, goal.title, partial(self.choose, goal), _tip(goal, _TO_CHOOSE, attempt))

    def _paint_chips(self, attempts: tuple[Attempt, ...], sheet: Sheet, top: float) -> None:
        sheet.box((PAD, top, _ROOM, 1), "raised", radius=0)
        for place, attempt in enumerate(attempts):
            (row, column), goal = divmod(place, _CHIPS), attempt.goal
            left, upper = PAD + column * _CHIP, top + 6 + row * _CHIP
            sheet.picture(shape_icon(goal.shape, sheet.theme.px(32)), (left + 22, upper + 18))
            paint_bar(sheet, (left + 6, upper + 37, 32, 3), words.share(attempt), _ink(attempt))
            tip = _tip(goal, _TO_CHOOSE, attempt)
            sheet.spot((left, upper, _CHIP, _CHIP), goal.title, partial(self.choose, goal), tip)


_TO_HINT, _TO_CHOOSE = "Click to see how it is made.", "Click to show it large."


def _nothing() -> None:
    pass


def _amount(goal: Goal) -> str:
    return f"{goal.amount:,}{' a min' * goal.is_rate}"


def _ink(attempt: Attempt) -> str:
    return "caution" if words.held_back(attempt) else "accent"


def _tip(goal: Goal, click: str, attempt: Attempt | None = None) -> Tip:
    reward = [words.reward_words(goal)] if goal.reward else []
    if attempt:
        lines = *words.terms(goal), words.outlook(attempt), *reward, click
        return Tip(goal.title, lines, Action.NEXT_GOAL)
    return Tip(goal.title, (*words.terms(goal), *[words.RATE_RULE] * goal.is_rate, *reward, click))


def _paint_row(sheet: Sheet, top: float, goal: Goal, caption: str, figures: str, line: str) -> None:
    sheet.box((PAD, top, _ROOM, 1), "raised", radius=0)
    sheet.picture(shape_icon(goal.shape, sheet.theme.px(32)), (PAD + 16, top + 21))
    sheet.text(caption, (52, top + 11), Type.CAPTION, "quiet")
    sheet.text(figures, (_RIGHT, top + 11), Type.SMALL, "quiet", align=1)
    sheet.text(line, (52, top + 26), Type.SMALL, room=_RIGHT - 52)


def _paint_outlook(sheet: Sheet, attempt: Attempt, miss: NearMiss | None) -> None:
    line, left = words.outlook(attempt), _TEXT
    if miss:
        sheet.picture(shape_icon(miss.shape, sheet.theme.px(22)), (_TEXT + 10, 87))
        line, left = miss.fault, _TEXT + 24
    is_wrong = miss or (attempt.pace and attempt.seconds_left is None)
    colour = "caution" if is_wrong else "quiet"
    sheet.text(line, (left, 86), Type.SMALL, colour, room=_RIGHT - left + 8)


def _paint_counted(
    sheet: Sheet, box: tuple[float, float, float, float], have: int, reading: Reading, asked: int
) -> None:
    """What arrives but does not count is the amber part of the bar."""
    paint_bar(sheet, box, reading.arrived / asked if reading.shortage else 0, "caution")
    paint_bar(sheet, box, have / asked, behind="")


def _paint_turn(goal: Goal, turn: Turn, sheet: Sheet, top: float) -> None:
    assert goal.changing
    wanted, ink = goal.changing.in_a_row, "caution" if turn.seconds_left < 60 else "text"
    sheet.box((PAD - 4, top + 4, _ROOM + 8, 56), "well")
    sheet.text(f"{turn.filled} of {wanted} in a row", (PAD + 4, top + 16), Type.SMALL)
    sheet.text(f"{words.clock(turn.seconds_left)} left", (_RIGHT - 4, top + 16), Type.SMALL, ink, 1)
    paint_pips(
        sheet, (PAD + 4, top + 29, (_ROOM - 8) * wanted / (wanted - 0.2), 5), turn.filled, wanted
    )
    if turn.touched:
        sheet.text(
            "You built, so this one will not count", (PAD + 4, top + 47), Type.SMALL, "caution"
        )
    else:
        sheet.text("Building anything resets the run", (PAD + 4, top + 47), Type.SMALL, "quiet")
    rule = (
        "A new order is placed as soon as this one is filled, or when its time is up.",
        "Building or removing anything resets the run, and so does an order that runs out.",
    )
    sheet.spot((PAD - 4, top + 4, _ROOM + 8, 56), "Run", _nothing, Tip("Changing orders", rule))


def _reason(theme: Theme, line: Demand, reading: Reading) -> _Part:
    assert reading.shortage
    load, said = reading.shortage.load, words.shortage_words(reading.shortage, line.by_rail)
    lines = theme.wrapped(said, Type.SMALL, _ROOM - 36, most=4)
    height = 10 + _SMALL_LINE * len(lines)

    def paint(sheet: Sheet, top: float) -> None:
        box, middle = (PAD - 4, top + 4, _ROOM + 8, height), top + 4 + height / 2
        sheet.box(box, "well")
        if load[0]:
            sheet.picture(shape_icon(load, theme.px(30)), (PAD + 14, middle))
        else:
            swatch(sheet, (PAD + 3, middle - 11, 22, 22), LETTERS[load[1]], 11)
        for row, text in enumerate(lines):
            sheet.text(text, (PAD + 34, top + 17 + row * _SMALL_LINE), Type.SMALL, "caution")
        title = f"{reading.lasting:,} of {reading.arrived:,} count"
        rule = words.RAIL_RULE if line.by_rail else words.RATE_RULE
        sheet.spot(box, "Shortage", _nothing, Tip(title, (rule,)))

    return _Part(height + 6, paint)


def _reward(theme: Theme, goal: Goal) -> _Part:
    room = _ROOM - 20 * bool(goal.unlocks)
    lines = theme.wrapped(words.reward_words(goal), Type.SMALL, room, 2) if goal.reward else []

    def paint(sheet: Sheet, top: float) -> None:
        if lines and goal.unlocks:
            sheet.picture(kind_icon(goal.unlocks[0], theme.px(18)), (_RIGHT - 9, top + 10))
        for row, text in enumerate(lines):
            sheet.text(text, (PAD, top + 10 + row * _SMALL_LINE), Type.SMALL, "quiet")

    return _Part(6 + _SMALL_LINE * len(lines) if lines else 2, paint)
