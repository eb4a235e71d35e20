"""The achievements, each with how near it is."""

from fnmatch import fnmatchcase

from game.campaign.standing import Feat, Standing
from game.catalog.kind import Kind
from game.catalog.kinds import kinds_in_use
from game.render.icons import kind_icon
from game.shapes.codes import parse_shape
from game.ui.input.keys import Action
from game.ui.progress.page import LEFT, RIGHT, ROOM, TOP, Page, nothing, paint_shape
from game.ui.widgets.gauges import paint_bar, paint_tick
from game.ui.widgets.paint_box import swatch
from game.ui.widgets.sheet import Point, Sheet, Tip
from game.ui.widgets.theme import Type
from game.ui.words.figures import short_figure

_COLUMNS, _ROWS, _SPACE = 3, 6, 8
_PAGE = _COLUMNS * _ROWS
_WIDTH, _HEIGHT = (ROOM + _SPACE) / _COLUMNS - _SPACE, 78
_LIST = TOP + 40
_GLYPHS = {
    "buildings": "map",
    "delivered": "graph",
    "variety": "colours",
    "trashed": "trash",
    "mined": "up",
    "worked": "settings",
    "haul": "train",
    "unloaded": "train",
    "orders": "orders",
    "level": "orders",
    "commissions": "signal",
    "research": "research",
    "score": "star-full",
}


class Achievements(Page):
    title, action = "Achievements", Action.ACHIEVEMENTS

    def shows(self, standing: Standing) -> object:
        return standing.feats

    def paint(self, sheet: Sheet, standing: Standing) -> None:
        """They keep the campaign's order, so that none moves while it is being read."""
        feats, done = standing.feats, sum(feat.tick is not None for feat in standing.feats)
        sheet.text(f"{done} of {len(feats)} achieved", (LEFT, TOP + 16), Type.STRONG)
        paint_bar(sheet, (LEFT + 150, TOP + 14, 300, 6), done / max(len(feats), 1))
        self.paint_pager(sheet, (RIGHT, TOP + 16), max(len(feats) - 1, 0) // _PAGE)
        for place, feat in enumerate(feats[self.turned * _PAGE :][:_PAGE]):
            row, column = divmod(place, _COLUMNS)
            _paint_feat(
                sheet, feat, LEFT + column * (_WIDTH + _SPACE), _LIST + row * (_HEIGHT + _SPACE)
            )


def _paint_feat(sheet: Sheet, feat: Feat, left: float, top: float) -> None:
    (_, title, idea, _, _, amount), is_done = feat.achievement, feat.tick is not None
    box, text, right = (left, top, _WIDTH, _HEIGHT), left + 64, left + _WIDTH - 10
    sheet.box(box, "raised" if is_done else "well", "accent_dim" * is_done)
    sheet.box((left + 9, top + 16, 46, 46), "accent_dim" if is_done else "panel", radius=23)
    _paint_emblem(sheet, feat, (left + 32, top + 39))
    sheet.text(title, (text, top + 15), Type.STRONG, room=right - text - 20)
    for row, line in enumerate(sheet.theme.wrapped(idea, Type.SMALL, right - text, most=2)):
        sheet.text(line, (text, top + 33 + row * 15), Type.SMALL, "quiet")
    if is_done:
        paint_tick(sheet, (right - 7, top + 16))
    elif amount > 1:
        figures = f"{short_figure(feat.have)} / {short_figure(amount)}"
        sheet.text(figures, (right, top + 66), Type.SMALL, align=1)
        width = right - text - max(sheet.theme.width(figures, Type.SMALL) + 8, 124)
        paint_bar(sheet, (text, top + 64, width, 4), feat.have / amount, behind="raised")
    if sheet.theme.width(idea, Type.SMALL) > 1.8 * (right - text):
        sheet.spot(box, title, nothing, Tip(title, (idea,)))


def _paint_emblem(sheet: Sheet, feat: Feat, centre: Point) -> None:
    measure, subject = feat.achievement.measure, feat.achievement.of
    kinds = (kind.name for kind in kinds_in_use() if _is_about(kind, subject))
    if measure == "shape":
        paint_shape(sheet, parse_shape(subject), centre, 42)
    elif measure == "paint":
        swatch(sheet, (centre[0] - 12, centre[1] - 12, 24, 24), subject, 12)
    elif kind := next(kinds, ""):
        sheet.picture(kind_icon(kind, sheet.theme.px(30)), centre)
    else:
        ink = "quiet" if feat.tick is None else "accent"
        sheet.icon(_GLYPHS.get(measure, "trophy"), centre, 24, ink)


def _is_about(kind: Kind, subject: str) -> bool:
    operations = (each.name.lower().replace("_", "-") for each in kind.operations)
    return fnmatchcase(kind.art, subject) or subject in operations
