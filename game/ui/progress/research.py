"""The tree of research. One click chooses, and only the button under the tree buys."""

from collections.abc import Callable
from functools import partial

from game.campaign.goals import Campaign, Goal, Research
from game.campaign.standing import Standing
from game.campaign.unfolding import affordable, lacking
from game.planning.toolset import kind_named
from game.render.icons import kind_icon
from game.render.target.window import Window
from game.ui.input.keys import Action
from game.ui.progress.page import BOTTOM, LEFT, RIGHT, ROOM, TOP, Page, faded, paint_shape
from game.ui.progress.tree import Grid, side_by_side
from game.ui.widgets.gauges import paint_chip, paint_tick
from game.ui.widgets.sheet import Act, Box, Point, Sheet, Tip
from game.ui.widgets.sparks import SECONDS, draw_sparks
from game.ui.widgets.theme import Theme, Type, icon
from game.ui.words.goals import listed, points_words

_DETAIL_HEIGHT = 128
_DETAIL = BOTTOM - 6 - _DETAIL_HEIGHT
_GRAPH = LEFT, TOP, ROOM, _DETAIL - TOP - 8
_CARD, _GAP = (140, 116), (18, 12)
_MOST_COLUMNS = 8
_BUTTON = 210
_UPGRADED = {
    "extraction": "extractor",
    "drilling": "drill",
    "train_speed": "rail",
    "wagon_size": "depot",
}


class ResearchTree(Page):
    title, action = "Research", Action.RESEARCH

    def __init__(
        self,
        played: Campaign,
        study: Callable[[Research, Act], None],
        read_about: Callable[[str], None],
    ) -> None:
        """`study` buys something, and calls back once it is bought."""
        super().__init__(played)
        self.chosen: Research | None = None
        self._study, self._read_about = study, read_about
        self._tree = side_by_side(
            {each.name: each.after for each in played.research}, _MOST_COLUMNS
        )
        self._bought: Research | None = None
        self._age = SECONDS

    def shows(self, standing: Standing) -> object:
        return self.chosen, standing.points, standing.studied, standing.finished, standing.intakes

    def paint(self, sheet: Sheet, standing: Standing) -> None:
        grid, studied = self._grid(), {each.name for each in standing.studied}
        links = sorted((link.source in studied, link) for link in self._tree.links)
        grid.paint_links(sheet, ((link, "accent" if done else "edge") for done, link in links))
        for research in self.campaign.research:
            if grid.shows(place := self._tree.places[research.name]):
                self._paint_card(sheet, standing, research, grid.box(place))
        self.paint_pager(sheet, (RIGHT, _DETAIL - 20), grid.rows_hidden(self._tree))
        sheet.box((LEFT, _DETAIL, ROOM, _DETAIL_HEIGHT), "well")
        if self.chosen:
            self._paint_chosen(sheet, standing, self.chosen)
            self._paint_offer(sheet, standing, self.chosen)
        else:
            _paint_advice(sheet, standing)

    def draw_live(self, window: Window, theme: Theme, corner: Point, seconds: float) -> None:
        self._age += seconds
        if self._bought and self._age < SECONDS:
            left, top, width, height = self._grid().box(self._tree.places[self._bought.name])
            centre = corner[0] + theme.px(left + width / 2), corner[1] + theme.px(top + height / 2)
            stars = [icon("star-full", theme.px(16), ink) for ink in ("accent", "caution")]
            draw_sparks(window, theme, stars, centre, self._age)

    def _grid(self) -> Grid:
        return Grid.of(self._tree, _GRAPH, _CARD, _GAP, self.turned)

    def _choose(self, research: Research) -> None:
        self.chosen = research

    def _celebrate(self, research: Research) -> None:
        self._bought, self._age = research, 0.0

    def _paint_card(self, sheet: Sheet, standing: Standing, research: Research, box: Box) -> None:
        left, top, width, height = box
        is_done, is_offered = research in standing.studied, standing.is_offered(research)
        can_buy, middle = research in affordable(standing), left + width / 2
        fill = "accent_dim" if is_done else "raised" if is_offered else "well"
        sheet.box(box, fill, "white" if research is self.chosen else "accent" * can_buy)
        is_closed = not is_done and not is_offered
        _paint_picture(sheet, research, (middle, top + 33), 46, is_closed)
        ink = "quiet" if is_closed else "text"
        lines = sheet.theme.wrapped(research.title, Type.CAPTION, width - 10, most=2)
        for row, line in enumerate(lines):
            y = top + 75 + (row - (len(lines) - 1) / 2) * 14
            sheet.text(line, (middle, y), Type.CAPTION, ink, 0.5)
        bottom, price = top + height - 15, points_words(research.cost)
        if is_done:
            paint_tick(sheet, (middle, bottom))
        else:
            colours = ("accent", "on_accent") if can_buy else ("panel", ink)
            right = middle + sheet.theme.width(price, Type.CAPTION) / 2 + 5
            paint_chip(sheet, price, (right, bottom), *colours)
        if goal := next(iter(self._goals_awaited(standing, research)), None):
            paint_shape(sheet, goal.shape, (left + width - 16, top + 16), 24)
            sheet.icon("lock", (left + width - 16, top + 37), 12, "quiet")
        elif _needing(standing, research):
            paint_chip(sheet, "NEEDED", (left + width - 4, top), "caution")
        sheet.spot(
            box,
            research.title,
            partial(self._choose, research),
            Tip(research.title, (research.idea,)),
        )

    def _goals_awaited(self, standing: Standing, research: Research) -> list[Goal]:
        before = (self.campaign.named[name] for name in research.after)
        return [each for each in before if isinstance(each, Goal) and each not in standing.finished]

    def _paint_chosen(self, sheet: Sheet, standing: Standing, research: Research) -> None:
        left, theme = LEFT + 128, sheet.theme
        sheet.box((LEFT + 16, _DETAIL + 16, 96, 96), "panel")
        _paint_picture(sheet, research, (LEFT + 64, _DETAIL + 64), 72)
        sheet.text(research.title, (left, _DETAIL + 28), Type.HEADING)
        room = RIGHT - _BUTTON - 40 - left
        sheet.text(research.idea, (left, _DETAIL + 56), room=room)
        x = self._paint_gifts(sheet, research, left)
        if research.after:
            sheet.text("OPENS AFTER", (x, _DETAIL + 82), Type.CAPTION, "quiet")
        done = *standing.finished, *standing.studied
        for each in (self.campaign.named[name] for name in research.after):
            width = theme.width(each.title, Type.SMALL) + 62
            if x + width > left + room + 14:
                break
            if isinstance(each, Goal):
                paint_shape(sheet, each.shape, (x + 12, _DETAIL + 104), 24)
            else:
                _paint_picture(sheet, each, (x + 12, _DETAIL + 104), 22)
            sheet.text(each.title, (x + 28, _DETAIL + 104), Type.SMALL)
            glyph, ink = ("check", "accent") if each in done else ("lock", "caution")
            sheet.icon(glyph, (x + width - 24, _DETAIL + 104), 13, ink)
            x += width

    def _paint_gifts(self, sheet: Sheet, research: Research, left: float) -> float:
        """Paint one building of each toolbar slot that it unlocks, and tell where they end."""
        kinds = [kind_named(name) for name in research.unlocks]
        slots = {
            kind.toolbar[:2]: kind for kind in kinds[::-1] if kind.toolbar and not kind.mirrored
        }
        shown = list(slots.values())[::-1][:6]
        if not shown:
            return left
        sheet.text("GIVES", (left, _DETAIL + 82), Type.CAPTION, "quiet")
        for place, kind in enumerate(shown):
            box = left + place * 32, _DETAIL + 90, 28, 28
            sheet.picture(kind_icon(kind.name, sheet.theme.px(26)), (box[0] + 14, _DETAIL + 104))
            tip = Tip(kind.title, (kind.description, "Click to read about it."))
            sheet.spot(box, kind.name, partial(self._read_about, kind.name), tip)
        return left + max(len(shown) * 32, 40) + 24

    def _paint_offer(self, sheet: Sheet, standing: Standing, research: Research) -> None:
        box = left, *_ = RIGHT - 16 - _BUTTON, _DETAIL + 16, _BUTTON, 38
        label, remark, ink = _offer(standing, research)
        if research in affordable(standing):
            buy = partial(self._study, research, partial(self._celebrate, research))
            sheet.button(box, label, buy, main=True)
        else:
            sheet.box(box, "", "edge")
            colour = "accent" if research in standing.studied else "quiet"
            sheet.text(label, (left + _BUTTON / 2, _DETAIL + 35), Type.STRONG, colour, 0.5)
        for row, line in enumerate(sheet.theme.wrapped(remark, Type.SMALL, _BUTTON, most=3)):
            sheet.text(line, (left + _BUTTON / 2, _DETAIL + 72 + 17 * row), Type.SMALL, ink, 0.5)


def _needing(standing: Standing, research: Research) -> list[Goal]:
    return [each.goal for each in standing.open if research in lacking(standing, each.goal)]


def _offer(standing: Standing, research: Research) -> tuple[str, str, str]:
    """Give the button's label, the remark under it, and the remark's colour."""
    left, price = standing.points - research.cost, points_words(research.cost)
    if research in standing.studied:
        stand, may = standing.intakes
        return "Researched", f"Intakes built: {stand} of {may}." * bool(research.intakes), "quiet"
    if not standing.is_offered(research):
        return f"Costs {price}", "It is not open yet.", "quiet"
    if left < 0:
        advice = f"You lack {points_words(-left)}. Each new level of a standing order earns one."
        return f"Costs {price}", advice, "caution"
    needs = (need for each in standing.open for need in lacking(standing, each.goal))
    spoilt = [need for need in needs if need is not research and need.cost > left]
    if spoilt and not _needing(standing, research):
        remark = f"That leaves too few for {listed([spoilt[0].title])}, which an open goal needs."
        return f"Research for {price}", remark, "caution"
    return f"Research for {price}", f"Then you will have {points_words(left)}.", "quiet"


def _paint_advice(sheet: Sheet, standing: Standing) -> None:
    left, count = LEFT + 128, len(affordable(standing))
    sheet.icon("research", (LEFT + 64, _DETAIL + 64), 56, "accent")
    title = f"You have {points_words(standing.points)} to spend"
    sheet.text(title, (left, _DETAIL + 36), Type.HEADING)
    lines = [
        "Every finished goal earns a point, and so does each new level of its standing order.",
        "Click a card to see what it gives." + " The bright ones are yours to buy." * bool(count),
    ]
    sheet.lines(lines, (left, _DETAIL + 68))


def _paint_picture(
    sheet: Sheet, research: Research, centre: Point, size: float, faint: bool = False
) -> None:
    """It is shown by a building that it gives or improves."""
    improved = (_UPGRADED[key] for key in research.upgrades)
    kind = next(iter((*research.unlocks, *improved, *["intake"] * bool(research.intakes))), "")
    pixels = sheet.theme.px(size)
    image = kind_icon(kind, pixels) if kind else icon("research", pixels, "quiet")
    sheet.picture(faded(image) if faint else image, centre)
