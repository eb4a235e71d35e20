"""The standing orders, with the one whose next point is the least work first."""

from collections.abc import Callable
from functools import partial

from game.campaign.goals import Campaign, Goal
from game.campaign.standing import Order, Standing
from game.ui.input.keys import Action
from game.ui.progress.page import LEFT, RIGHT, ROOM, TOP, Page, paint_shape
from game.ui.widgets.gauges import paint_bar, paint_chip
from game.ui.widgets.sheet import Sheet, Tip
from game.ui.widgets.tabs import paint_tabs
from game.ui.widgets.theme import Type
from game.ui.words.figures import short_figure
from game.ui.words.goals import shortage_words

_COLUMNS, _ROWS, _SPACE = 3, 7, 8
_PAGE = _COLUMNS * _ROWS
_WIDTH, _HEIGHT = (ROOM + _SPACE) / _COLUMNS - _SPACE, 60
_LIST = TOP + 82
_IDEA = (
    "The vortex goes on wanting every shape that you have finished. Each level asks twice the "
    "rate, earns a point, and is yours for good.",
    "Your score is what you deliver now. The more steps a shape takes, the more it is worth.",
)


def work_for_next(order: Order) -> int:
    """Machines follow the rate and the steps of the recipe, as the score does."""
    return max(order.next_rate - order.reading.lasting, 0) * order.goal.worth


_SORTS: dict[str, Callable[[Order], int]] = {
    "Easiest point": work_for_next,
    "Score": lambda order: -order.score,
}


class Orders(Page):
    title, action = "Standing orders", Action.ORDERS

    def __init__(self, played: Campaign, explain: Callable[[Goal], None]) -> None:
        super().__init__(played)
        self._explain, self._sort = explain, next(iter(_SORTS))

    def shows(self, standing: Standing) -> object:
        return self._sort, standing.orders

    def paint(self, sheet: Sheet, standing: Standing) -> None:
        for row, line in enumerate(_IDEA):
            sheet.text(line, (LEFT, TOP + 8 + row * 19), Type.BODY, "quiet")
        tabs = {name: partial(self._sort_by, name) for name in _SORTS}
        paint_tabs(sheet, (LEFT, _LIST - 40), tabs, self._sort)
        orders = sorted(standing.orders, key=_SORTS[self._sort])
        self.paint_pager(sheet, (RIGHT, _LIST - 24), max(len(orders) - 1, 0) // _PAGE)
        if not orders:
            words = "Finish a goal, and its shape becomes a standing order."
            sheet.text(words, (LEFT + ROOM / 2, _LIST + 180), colour="quiet", align=0.5)
        easiest = min(orders, key=work_for_next, default=None)
        for place, order in enumerate(orders[self.turned * _PAGE :][:_PAGE]):
            row, column = divmod(place, _COLUMNS)
            at = LEFT + column * (_WIDTH + _SPACE), _LIST + row * (_HEIGHT + _SPACE)
            self._paint_order(
                sheet, order, at, order.score / (standing.score or 1), order is easiest
            )

    def _sort_by(self, name: str) -> None:
        self._sort, self.turned = name, 0

    def _paint_order(
        self, sheet: Sheet, order: Order, at: tuple[float, float], part: float, is_easiest: bool
    ) -> None:
        (left, top), (goal, level, reading) = at, order
        box, text, right = (left, top, _WIDTH, _HEIGHT), left + 60, left + _WIDTH - 10
        sheet.box(box, "raised" if is_easiest else "well", "accent" * is_easiest)
        paint_shape(sheet, goal.shape, (left + 30, top + 30), 46)
        sheet.text(goal.title, (text, top + 15), Type.STRONG, room=right - text - 64)
        paint_chip(sheet, f"Level {level}", (right, top + 15), "accent_dim", "accent")
        rates = f"{short_figure(reading.lasting)} / {short_figure(order.next_rate)} a minute"
        sheet.text(rates, (text, top + 35), Type.SMALL, "caution" if reading.shortage else "text")
        if order.score:
            percent = f"{part:.0%}" if part >= 0.01 else "<1%"
            sheet.text(f"{percent} of the score", (right, top + 35), Type.SMALL, "quiet", align=1)
        bar = text, top + 48, right - text, 4
        paint_bar(sheet, bar, reading.arrived / order.next_rate, "caution", "panel")
        paint_bar(sheet, bar, reading.lasting / order.next_rate, behind="")
        more = order.next_rate - reading.lasting
        lines = [
            f"{more:,} more a minute reach level {level + 1}, and earn a point.",
            f"Each shape a minute adds {goal.worth} to the score.",
        ]
        if reading.shortage:
            counted = f"Of {reading.arrived:,} that arrive, {reading.lasting:,} count."
            lines += [counted, shortage_words(reading.shortage, is_pictured=False)]
        tip = Tip(goal.title, (*lines, "Click to see how it is made."))
        sheet.spot(box, goal.title, partial(self._explain, goal), tip)
