"""The statistics screen: a graph of each shape's deliveries."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import pygame

from game.campaign.games import referee_of
from game.campaign.statistics import HOUR, MINUTE, SPANS, STEPS, TEN_MINUTES
from game.render.icons import shape_icon
from game.shapes.codes import shape_code
from game.shapes.value import Shape
from game.sim.simulation import Simulation
from game.ui.factory.asking import Asker, Question
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.hud.deliveries import MOST_PINNED, Deliveries, count_text
from game.ui.input.keys import Action, action_of
from game.ui.widgets.dialogs import BODY_TOP, INSET, Dialog
from game.ui.widgets.sheet import Act, Box, Sheet, Tip
from game.ui.widgets.tabs import paint_tabs
from game.ui.widgets.theme import COLOURS, Theme, Type
from game.ui.words.figures import figure

SPAN_NAMES = {MINUTE: "Minute", TEN_MINUTES: "Ten minutes", HOUR: "Hour"}
WIDTH, HEIGHT = 972, 624
ROW, ROWS = 62, 7
"""Besides these, the sum of all shapes stays at the top."""
INTERVAL = 0.5
_HEAD = BODY_TOP + 24
_LIST = _HEAD + ROW + 8
_GRAPH, _BAR = INSET + 68, 9
_RATE, _COUNT, _TOTAL = 736, 812, 896
_RIGHT = WIDTH - INSET
_BODY = pygame.Color(COLOURS["accent_dim"]).lerp(COLOURS["accent"], 0.25)
_NONE = [0] * STEPS
_SCROLLS = {
    pygame.K_UP: -1,
    pygame.K_DOWN: 1,
    pygame.K_PAGEUP: -ROWS,
    pygame.K_PAGEDOWN: ROWS,
    pygame.K_HOME: -(2**31),
    pygame.K_END: 2**31,
}
_TURNS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1, pygame.K_TAB: 1}


@dataclass(frozen=True)
class Report:
    span: int
    covered: int
    series: dict[Shape, list[int]]
    overall: list[int]
    totals: dict[Shape, int]

    @classmethod
    def of(cls, span: int, simulation: Simulation) -> "Report":
        statistics = referee_of(simulation).statistics
        series = statistics.series(span)
        overall = [sum(step) for step in zip(_NONE, *series.values(), strict=True)]
        totals = simulation.ledger.delivered_so_far()
        return cls(span, statistics.covered(span), series, overall, totals)

    def rank(self, shape: Shape) -> tuple[int, int, Shape]:
        return -sum(self.series.get(shape, ())), -self.totals[shape], shape


class Row(NamedTuple):
    shape: Shape | None
    """The row for all shapes together has None."""
    counts: list[int]
    total: int
    pinned: bool = False


class GraphTable(NamedTuple):
    span: int
    covered: int
    rows: tuple[Row, ...]
    first: int
    shapes: int
    can_pin: bool


class StatisticsKey(Feature):
    def __init__(self, context: Context, deliveries: Deliveries) -> None:
        self._app, self._asker, self._deliveries = context.app, context.game.asker, deliveries

    def acts(self) -> dict[Action, Act]:
        return {Action.STATISTICS: lambda: self._app.ask(Graphs(self._asker, self._deliveries))}


class Graphs(Dialog[GraphTable]):
    pauses = False

    def __init__(self, asker: Asker, deliveries: Deliveries) -> None:
        self._deliveries, self._question = deliveries, Question[Report](asker)
        self._span, self._age, self._scroll = MINUTE, 0.0, 0.0
        self._report: Report | None = None
        self._order: list[Shape] = []
        self._dragging = False

    def choose(self, span: int) -> None:
        self._span = span

    def scroll(self, rows: float) -> None:
        self._scroll = max(min(self._scroll + rows, len(self._order) - ROWS), 0)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEWHEEL:
            self.scroll(-event.precise_y)
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            self._drag(event)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dragging = False
        elif event.type == pygame.KEYDOWN:
            self._press(event)

    def advance(self, seconds: float) -> None:
        self._age += seconds
        about = self._span, self._age // INTERVAL
        report = self._question.ask(about, partial(Report.of, self._span))
        if not report or report is self._report:
            return
        # Rows keep their places while one span is watched, so that none moves from under a click.
        if not self._report or self._report.span != report.span:
            self._order, self._scroll = [], 0
        self._order += sorted(report.totals.keys() - self._order, key=report.rank)
        self._report = report

    def shows(self) -> GraphTable | None:
        if not (report := self._report):
            return None
        first, pinned = round(self._scroll), self._deliveries.pinned
        rows = (
            Row(shape, report.series.get(shape, _NONE), report.totals[shape], shape in pinned)
            for shape in self._order[first : first + ROWS]
        )
        every = Row(None, report.overall, sum(report.totals.values()))
        can_pin = len(pinned) < MOST_PINNED
        return GraphTable(
            report.span, report.covered, (every, *rows), first, len(self._order), can_pin
        )

    def paint(self, theme: Theme, shown: GraphTable) -> Sheet:
        sheet = self.frame(theme, "Statistics", WIDTH, HEIGHT)
        tabs = {name: partial(self.choose, span) for span, name in SPAN_NAMES.items()}
        paint_tabs(sheet, (_GRAPH + 96, 18), tabs, SPAN_NAMES[shown.span])
        _paint_headings(sheet, shown.span)
        for place, row in enumerate(shown.rows):
            top = _LIST + (place - 1) * ROW if place else _HEAD
            _paint_row(sheet, row, top, shown)
            if row.shape:
                self._paint_pin(sheet, row.shape, row.pinned, shown.can_pin, top)
        if not shown.shapes:
            words = "Nothing has been delivered yet."
            sheet.text(words, (WIDTH / 2, _LIST + ROWS * ROW / 2), colour="quiet", align=0.5)
        elif shown.shapes > ROWS:
            _paint_scrollbar(sheet, shown)
        return sheet

    def _paint_pin(self, sheet: Sheet, shape: Shape, pinned: bool, can: bool, top: float) -> None:
        box = (_RIGHT - 40, top + ROW / 2 - 18, 32, 32)
        if pinned:
            sheet.box(box, "accent_dim")
            tip, colour = Tip("Unpin"), "accent"
        elif can:
            tip, colour = Tip("Pin to the screen"), "quiet"
        else:
            tip, colour = Tip(f"{MOST_PINNED} are pinned", ("Unpin another first.",)), "edge"
        sheet.icon("pin", (box[0] + 16, box[1] + 16), 20, colour)
        sheet.spot(box, f"Pin {shape_code(shape)}", partial(self._deliveries.toggle, shape), tip)

    def _press(self, event: pygame.Event) -> None:
        if event.key in _SCROLLS:
            self.scroll(_SCROLLS[event.key])
        elif event.key in _TURNS:
            self.choose(SPANS[(SPANS.index(self._span) + _TURNS[event.key]) % len(SPANS)])
        elif action_of(event) == Action.STATISTICS:
            self.close()
        else:
            super().handle(event)

    def _drag(self, event: pygame.Event) -> None:
        """The scrollbar's thumb goes to the mouse."""
        if not self.sheet:
            return
        track = self.sheet.rect((_RIGHT, _LIST, INSET, ROWS * ROW)).move(self.rect.topleft)
        if event.type == pygame.MOUSEBUTTONDOWN:
            self._dragging = event.button == pygame.BUTTON_LEFT and track.collidepoint(event.pos)
        if self._dragging:
            middle = (event.pos[1] - track.top) / track.height * len(self._order)
            self.scroll(middle - ROWS / 2 - self._scroll)


def _duration(seconds: int) -> str:
    minutes, rest = divmod(seconds, 60)
    return f"{minutes} min" + f" {rest} s" * bool(rest) if minutes else f"{rest} s"


def _paint_headings(sheet: Sheet, span: int) -> None:
    middle = BODY_TOP + 10
    for words, x, align in (
        (f"{_duration(span)} ago", _GRAPH, 0),
        (_duration(span // 2), _GRAPH + STEPS * _BAR / 2, 0.5),
        ("now", _GRAPH + STEPS * _BAR, 1),
        ("a minute", _RATE, 1),
        (f"in {_duration(span)}" * (span != MINUTE), _COUNT, 1),
        ("in all", _TOTAL, 1),
    ):
        sheet.text(words, (x, middle), Type.SMALL, "quiet", align)


def _paint_row(sheet: Sheet, row: Row, top: float, table: GraphTable) -> None:
    middle, count = top + ROW / 2 - 2, sum(row.counts)
    sheet.box((INSET, top, _RIGHT - INSET, ROW - 4), "raised" if row.shape else "well")
    if row.shape:
        code = shape_code(row.shape)
        sheet.picture(shape_icon(row.shape, sheet.theme.px(48)), (INSET + 34, middle))
        sheet.spot((INSET + 6, top + 3, 56, ROW - 10), code, lambda: None, Tip(code))
    else:
        sheet.text("All", (INSET + 34, middle), Type.STRONG, align=0.5)
    _paint_graph(sheet, row.counts, table.span, (_GRAPH, top + 9, STEPS * _BAR, ROW - 21))
    rate = count * 60 / max(table.covered, 1)
    sheet.text(figure(rate), (_RATE, middle), Type.HEADING, "text" if count else "quiet", 1)
    if table.span != MINUTE:
        sheet.text(count_text(count, 10**6), (_COUNT, middle), colour="quiet", align=1)
    sheet.text(count_text(row.total, 10**6), (_TOTAL, middle), colour="quiet", align=1)


def _paint_graph(sheet: Sheet, counts: list[int], span: int, box: Box) -> None:
    """Each graph has its own scale, which reaches its highest bar."""
    left, top, width, height = box
    peak, step = max(counts), span // STEPS
    sheet.box((left, top + height, width - 2, 1), "edge", radius=0)
    for place, count in enumerate(counts):
        if count:
            x, tall = left + place * _BAR, max(height * count / peak, 2)
            bar = sheet.rect((x, top + height - tall, _BAR - 2, tall))
            bar.bottom = sheet.theme.px(top + height)
            sheet.image.fill(_BODY, bar)
            sheet.image.fill(COLOURS["accent"], (*bar.topleft, bar.width, sheet.theme.px(2)))
            when = f"{_duration((STEPS - place) * step)} ago"
            tip = Tip(f"{count:,} in {_duration(step)}", (when,))
            sheet.spot((x - 1, top, _BAR, height), when, lambda: None, tip)


def _paint_scrollbar(sheet: Sheet, table: GraphTable) -> None:
    room = ROWS * ROW - 4
    thumb = max(room * ROWS / table.shapes, 24)
    down = (room - thumb) * table.first / (table.shapes - ROWS)
    sheet.box((_RIGHT + 8, _LIST, 6, room), "well", radius=3)
    sheet.box((_RIGHT + 8, _LIST + down, 6, thumb), "quiet", radius=3)
    words = f"{table.first + 1:,}–{table.first + ROWS:,} of {table.shapes:,} shapes"
    sheet.text(words, (_RIGHT, HEIGHT - 18), Type.SMALL, "quiet", 1)
