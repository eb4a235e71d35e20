"""The title card with which an act begins."""

from game.campaign.goals import Campaign
from game.render.icons import shape_icon
from game.render.target.window import Window
from game.ui.widgets.dialogs import BUTTON, INSET, Dialog
from game.ui.widgets.sheet import Act, Sheet
from game.ui.widgets.sparks import draw_sparks
from game.ui.widgets.theme import Theme, Type
from game.ui.words.goals import act_name

_WIDTH, _SHAPES_AT = 760, 196
_MOST_SHAPES = 13
_SHAPE_SECONDS = 0.09
"""The act's shapes come one after another, so far apart."""
_NEW_RULES = (
    ("orders", "Standing orders", "Every shape that you have finished is still wanted."),
    ("research", "Research", "Double an order's rate to earn a point, and choose what it buys."),
    ("roadmap", "Your own way", "Several goals are open at once. Take them in any order."),
)


class ActCard(Dialog[int]):
    pauses = False

    def __init__(self, played: Campaign, act: int, brings_orders: bool, show_roadmap: Act) -> None:
        self.act = act
        self._title, self._idea = played.acts[act]
        self._shapes = [g.shape for g in played.milestones if g.act == act][:_MOST_SHAPES]
        self._rules = _NEW_RULES if brings_orders else ()
        self._show_roadmap, self._age = show_roadmap, 0.0

    def advance(self, seconds: float) -> None:
        self._age += seconds

    def shows(self) -> int:
        return min(int(self._age / _SHAPE_SECONDS) + 1, len(self._shapes))

    def paint(self, theme: Theme, shown: int) -> Sheet:
        middle, rules_top = _WIDTH / 2, _SHAPES_AT + 48
        height = rules_top + 124 * bool(self._rules) + 8 + BUTTON + INSET
        sheet = Sheet(theme, _WIDTH, height, edge="accent")
        sheet.text(act_name(self.act).upper(), (middle, 44), Type.HEADING, "accent", 0.5)
        sheet.text(self._title, (middle, 94), Type.TITLE, align=0.5, room=_WIDTH - 2 * INSET)
        sheet.text(self._idea, (middle, 144), colour="quiet", align=0.5, room=_WIDTH - 2 * INSET)
        for place, shape in enumerate(self._shapes[:shown]):
            x = middle + (place - (len(self._shapes) - 1) / 2) * 54
            sheet.picture(shape_icon(shape, theme.px(50)), (x, _SHAPES_AT))
        for place, (glyph, title, words) in enumerate(self._rules):
            left = INSET + place * 240
            sheet.box((left, rules_top, 232, 108), "well")
            sheet.icon(glyph, (left + 116, rules_top + 22), 22, "accent")
            sheet.text(title, (left + 116, rules_top + 48), Type.STRONG, align=0.5)
            for row, line in enumerate(theme.wrapped(words, Type.SMALL, 208, most=2)):
                sheet.text(line, (left + 116, rules_top + 70 + 17 * row), Type.SMALL, "quiet", 0.5)
        top = height - INSET - BUTTON
        sheet.button(
            (middle - 164, top, 160, BUTTON), "See the roadmap", self.closing(self._show_roadmap)
        )
        sheet.button((middle + 4, top, 160, BUTTON), "Begin", self.close, main=True)
        return sheet

    def draw_live(self, window: Window, theme: Theme) -> None:
        sparks = [shape_icon(shape, theme.px(26)) for shape in self._shapes]
        draw_sparks(window, theme, sparks, self.rect.midtop, self._age, size=2)
