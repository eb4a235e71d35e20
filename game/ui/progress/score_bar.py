"""The score, and the buttons that open the progress screen."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from game.campaign.standing import Standing
from game.campaign.unfolding import affordable, is_past_opening, knows_orders, knows_research
from game.ui.framework.context import Context
from game.ui.hud.minimap_panel import WIDTH
from game.ui.input.keys import Action
from game.ui.widgets.gauges import paint_chip
from game.ui.widgets.panel import Anchor, Panel
from game.ui.widgets.sheet import PAD, Sheet, Tip
from game.ui.widgets.theme import Theme, Type
from game.ui.words.figures import short_figure
from game.ui.words.goals import points_words

_BUTTON = 30

KNOWN: dict[Action, Callable[[Standing], bool]] = {
    Action.ROADMAP: lambda _: True,
    Action.RESEARCH: knows_research,
    Action.ORDERS: knows_orders,
    Action.ACHIEVEMENTS: lambda standing: is_past_opening(standing) and bool(standing.feats),
}
"""Whether each page has a tab and a button yet."""
_BUTTONS = {
    Action.ROADMAP: ("roadmap", "Roadmap"),
    Action.RESEARCH: ("research", "Research"),
    Action.ACHIEVEMENTS: ("trophy", "Achievements"),
}


class Shown(NamedTuple):
    actions: tuple[Action, ...]
    score: int | None
    points: int
    can_buy: bool


class ScoreBar(Panel[Shown]):
    anchor = Anchor.TOP_RIGHT

    def __init__(self, context: Context) -> None:
        self._game, self._perform = context.game, context.perform
        self._read: tuple[Standing | None, Shown | None] = None, None

    def shows(self) -> Shown | None:
        """It is asked in every frame, and the standing changes only a few times a second."""
        if (standing := self._game.standing) is not self._read[0]:
            self._read = standing, _shown(standing)
        return self._read[1]

    def paint(self, theme: Theme, shown: Shown) -> Sheet:
        buttons = len(shown.actions) * (_BUTTON + 2)
        sheet = Sheet(theme, buttons + 10 if shown.score is None else WIDTH, 44)
        if shown.score is not None:
            sheet.text("SCORE", (PAD, 14), Type.CAPTION, "quiet")
            sheet.text(short_figure(shown.score), (PAD, 30), Type.STRONG, "accent")
            tip = Tip(
                "Standing orders",
                ("The score counts what you deliver to them now.",),
                Action.ORDERS,
            )
            box = 4, 4, WIDTH - buttons - 12, 36
            sheet.spot(box, tip.title, partial(self._perform, Action.ORDERS), tip)
        for place, action in enumerate(shown.actions):
            (glyph, title), is_research = _BUTTONS[action], action == Action.RESEARCH
            left = sheet.width - 4 - buttons + place * (_BUTTON + 2)
            tip = Tip(title, (f"You have {points_words(shown.points)}.",) * is_research, action)
            ink = "accent" if is_research and shown.can_buy else "quiet"
            act = partial(self._perform, action)
            sheet.icon_button((left, 7, _BUTTON, _BUTTON), glyph, act, tip, ink)
            if is_research and shown.points:
                colours = ("accent", "on_accent") if shown.can_buy else ("raised", "quiet")
                paint_chip(sheet, f"{min(shown.points, 999)}", (left + _BUTTON + 6, 11), *colours)
        return sheet


def _shown(standing: Standing) -> Shown | None:
    if not (is_past_opening(standing) or knows_orders(standing)):
        return None
    return Shown(
        tuple(action for action in _BUTTONS if KNOWN[action](standing)),
        standing.score if knows_orders(standing) else None,
        standing.points,
        bool(affordable(standing)),
    )
