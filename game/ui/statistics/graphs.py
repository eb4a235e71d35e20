"""The page with a graph of each shape's deliveries."""

from collections.abc import Mapping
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
from game.ui.hud.deliveries import MOST_PINNED, Deliveries, count_text
from game.ui.statistics.page import INTERVAL, RIGHT, Page
from game.ui.widgets.dialogs import BODY_TOP, INSET
from game.ui.widgets.sheet import Act, Box, Sheet, Tip
from game.ui.widgets.tabs import paint_tabs
from game.ui.widgets.theme import COLOURS, Theme, Type
from game.ui.words.figures import figure

SPAN_NAMES = {MINUTE: "Minute", TEN_MINUTES: "Ten minutes", HOUR: "Hour"}
ROW, ROWS = 62, 7
"""Besides these, the sum of all shapes stays at the top."""
_HEAD = BODY_TOP + 24
_LIST = _HEAD + ROW + 8
_GRAPH, _BAR = INSET + 68, 9
_RATE, _COUNT, _TOTAL = 736, 812, 896
_BODY = pygame.Color(COLOURS["accent_dim"]).lerp(COLOURS["accent"], 0.25)
_NONE = [0] * STEPS
_TURNS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1}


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


class Graphs(Page[GraphTable]):
    title, list_top, row_height, rows = "Delivered", _LIST, ROW, ROWS

    def __init__(self, pages: Mapping[str, Act], asker: Asker, deliveries: Deliveries) -> None:
        super().__init__(pages)
        self._deliveries, self._question = deliveries, Question[Report](asker)
        self._span, self._age = MINUTE, 0.0
        self._report: Report | None = None
        self._order: list[Shape] = []

    def length(self) -> int:
        return len(self._order)

    def choose(self, span: int) -> None:
        self._span = span

    def press(self, event: pygame.Event) -> None:
        if event.key in _TURNS:
            self.choose(SPANS[(SPANS.index(self._span) + _TURNS[event.key]) % len(SPANS)])
        else:
            super().press(event)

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
        first, pinned = self.first, self._deliveries.pinned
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
        sheet = self.begin(theme, "shapes", "Nothing has been delivered yet.")
        tabs = {name: partial(self.choose, span) for span, name in SPAN_NAMES.items()}
        paint_tabs(sheet, (RIGHT - 310, 18), tabs, SPAN_NAMES[shown.span])
        _paint_headings(sheet, shown.span)
        for place, row in enumerate(shown.rows):
            top = _LIST + (place - 1) * ROW if place else _HEAD
            _paint_row(sheet, row, top, shown)
            if row.shape:
                self._paint_pin(sheet, row.shape, row.pinned, shown.can_pin, top)
        return sheet

    def _paint_pin(self, sheet: Sheet, shape: Shape, pinned: bool, can: bool, top: float) -> None:
        box = (RIGHT - 40, top + ROW / 2 - 18, 32, 32)
        if pinned:
            sheet.box(box, "accent_dim")
            tip, colour = Tip("Unpin"), "accent"
        elif can:
            tip, colour = Tip("Pin to the screen"), "quiet"
        else:
            tip, colour = Tip(f"{MOST_PINNED} are pinned", ("Unpin another first.",)), "edge"
        sheet.icon("pin", (box[0] + 16, box[1] + 16), 20, colour)
        sheet.spot(box, f"Pin {shape_code(shape)}", partial(self._deliveries.toggle, shape), tip)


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
    sheet.box((INSET, top, RIGHT - INSET, ROW - 4), "raised" if row.shape else "well")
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
