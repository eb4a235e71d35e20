"""A small notice of new levels and achievements. What comes while it is up is added to it."""

from typing import NamedTuple

from game.campaign.goals import Achievement, Goal
from game.campaign.standing import Standing
from game.campaign.unfolding import is_past_opening, knows_orders, knows_research
from game.render.icons import shape_icon
from game.ui.widgets.panel import Anchor, Panel
from game.ui.widgets.sheet import PAD, Sheet
from game.ui.widgets.theme import Theme, Type
from game.ui.words.goals import points_words

_SECONDS = 7
_ROW = 34
_MOST_SHAPES = 4


class Gains(NamedTuple):
    levels: tuple[tuple[Goal, int], ...] = ()
    """Each order that has risen, with the level that it has now."""
    points: int = 0
    achievements: tuple[Achievement, ...] = ()


class News(Panel[Gains]):
    anchor = Anchor.TOP
    solid = False

    def __init__(self) -> None:
        self._gains, self._left = Gains(), 0.0

    def compare(self, before: Standing, now: Standing) -> bool:
        """Gather what is new, and tell whether there was any. Level 1 has the goal's fanfare."""
        had = {order.goal: order.level for order in before.orders}
        orders = now.orders if knows_orders(now) else ()
        risen = {goal: level for goal, level, _ in orders if level > had.get(goal, 1)}
        feats = zip(before.feats, now.feats if is_past_opening(now) else (), strict=False)
        won = [new.achievement for old, new in feats if old.tick is None and new.tick is not None]
        if not risen and not won:
            return False
        shown = self.shows() or Gains()
        points = sum(level - had.get(goal, 1) for goal, level in risen.items())
        self._gains, self._left = (
            Gains(
                tuple((dict(shown.levels) | risen).items()),
                shown.points + points * knows_research(now),
                (*shown.achievements, *won),
            ),
            _SECONDS,
        )
        return True

    def age(self, seconds: float) -> None:
        self._left -= seconds

    def shows(self) -> Gains | None:
        return self._gains if self._left > 0 else None

    def paint(self, theme: Theme, shown: Gains) -> Sheet:
        shapes = [goal.shape for goal, _ in shown.levels[:_MOST_SHAPES]]
        rows = [(26 * len(shapes), *_level_words(shown))] if shapes else []
        rows += [(26, *_feat_words(shown.achievements))] if shown.achievements else []
        widths = (
            indent + theme.width(words, Type.BODY) + theme.width(tail, Type.STRONG)
            for indent, words, tail in rows
        )
        sheet = Sheet(theme, max(widths) + 2 * PAD + 14, len(rows) * _ROW + 2, edge="accent_dim")
        for place, shape in enumerate(shapes):
            sheet.picture(shape_icon(shape, theme.px(26)), (PAD + 11 + 26 * place, 1 + _ROW / 2))
        if shown.achievements:
            sheet.icon("trophy", (PAD + 11, sheet.height - 1 - _ROW / 2), 20, "caution")
        for row, (indent, words, tail) in enumerate(rows):
            left, middle = PAD + indent + 6, 1 + (row + 0.5) * _ROW
            sheet.text(words, (left, middle))
            sheet.text(
                tail, (left + theme.width(words, Type.BODY) + 8, middle), Type.STRONG, "accent"
            )
        return sheet


def _level_words(gains: Gains) -> tuple[str, str]:
    (goal, level), *more = gains.levels
    words = f"{len(more) + 1} orders rose" if more else f"{goal.title} reached level {level}"
    return words, f"+{points_words(gains.points)}" if gains.points else ""


def _feat_words(won: tuple[Achievement, ...]) -> tuple[str, str]:
    return "Achieved:", won[-1].title + f" and {len(won) - 1} more" * (len(won) > 1)
