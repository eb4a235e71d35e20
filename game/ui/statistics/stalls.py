"""The page that lists what has stalled, by its first cause."""

from collections.abc import Callable, Mapping
from functools import partial

from game.planning.toolset import kind_named
from game.render.icons import kind_icon
from game.sim.query.diagnosis.findings import Inspection
from game.sim.query.diagnosis.survey import Findings, Survey, Trouble
from game.ui.factory.asking import Asker, Question
from game.ui.hud.floors import FLOOR_NAMES
from game.ui.statistics.page import HEIGHT, RIGHT, Page
from game.ui.widgets.dialogs import BODY_TOP, INSET
from game.ui.widgets.sheet import Act, Sheet
from game.ui.widgets.theme import Theme, Type
from game.ui.words.products import many

_SLICE = 0.004
"""The simulation thread traces for so many seconds in each frame."""
_REFRESH = 0.7
"""While it traces, the rows change no more often than this, so that they can be clicked."""


class Stalls(Page[tuple[Findings, int]]):
    title, list_top, row_height, rows = "Stalled", BODY_TOP + 24, 50, 10

    def __init__(
        self, pages: Mapping[str, Act], asker: Asker, fly_to: Callable[[Inspection], None]
    ) -> None:
        super().__init__(pages)
        self._question, self._fly_to = Question[Findings](asker), fly_to
        self.findings: Findings | None = None
        self._survey, self._age = Survey(), 0.0

    def length(self) -> int:
        return len(self.findings.troubles) if self.findings else 0

    def advance(self, seconds: float) -> None:
        survey, latest = self._survey, self._question.answer
        self._age += seconds
        is_done = latest and latest.traced == latest.stalled
        if not is_done:
            self._question.ask(object(), lambda simulation: survey.go_on(simulation, _SLICE))
        if latest and (is_done or self._age > _REFRESH or not self.length()):
            self.findings, self._age = latest, 0.0

    def shows(self) -> tuple[Findings, int] | None:
        return self.findings and (self.findings, self.first)

    def paint(self, theme: Theme, shown: tuple[Findings, int]) -> Sheet:
        found, first = shown
        is_done = found.traced == found.stalled
        sheet = self.begin(theme, "causes", "Nothing is in trouble." if is_done else "Tracing…")
        sheet.button((RIGHT - 160, 20, 116, 28), "Look again", self._look_again)
        for words, x, align in (("first cause", INSET + 58, 0), ("holds up", RIGHT - 14, 1)):
            sheet.text(words, (x, BODY_TOP + 10), Type.SMALL, "quiet", align)
        for place, trouble in enumerate(found.troubles[first:][: self.rows]):
            self._paint_row(sheet, trouble, self.list_top + place * self.row_height, is_done)
        sheet.text(_summary(found), (INSET, HEIGHT - 18), Type.SMALL, "quiet")
        return sheet

    def _look_again(self) -> None:
        self._survey, self._age = Survey(), 0.0
        self._question.forget()

    def _paint_row(self, sheet: Sheet, trouble: Trouble, top: float, is_exact: bool) -> None:
        building, height = trouble.cause.building, self.row_height - 4
        box, middle = (INSET, top, RIGHT - INSET, height), top + height / 2
        colour, title = "danger" if trouble.is_fault else "caution", kind_named(building.kind).title
        sheet.box(box, "raised")
        sheet.box((INSET, top + 8, 3, height - 16), colour, radius=1)
        sheet.picture(kind_icon(building.kind, sheet.theme.px(34)), (INSET + 30, middle))
        sheet.text(title, (INSET + 58, middle - 9), Type.STRONG)
        reason = trouble.cause.reason + " More is wanted than it gives." * (not trouble.is_fault)
        sheet.text(reason, (INSET + 58, middle + 10), Type.SMALL, colour, room=660)
        count = "at least " * (not is_exact) + many(trouble.machines, "machine")
        sheet.text(count, (RIGHT - 14, middle - 9), Type.STRONG, align=1)
        place = f"{building.x:,}, {building.y:,} · {FLOOR_NAMES[building.floor]}"
        sheet.text(place, (RIGHT - 14, middle + 10), Type.SMALL, "quiet", 1)
        sheet.spot(box, f"{title} at {place}", self.closing(partial(self._fly_to, trouble.cause)))


def _summary(found: Findings) -> str:
    if found.traced < found.stalled:
        return f"{found.traced:,} of {found.stalled:,} idle machines are traced so far."
    words = []
    if found.causes > len(found.troubles):
        words.append(f"These are the worst of {found.causes:,} causes.")
    if found.to_spare:
        waiting = many(found.to_spare, "machine")
        words.append(f"Not listed: {waiting}, idle only because more is made than is used.")
    return " ".join(words)
