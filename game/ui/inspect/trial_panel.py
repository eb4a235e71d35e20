"""The panel of "Test this selection": what it delivers on the rig, and where it is limited."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from game.planning.toolset import kind_named
from game.render.icons import kind_icon, shape_icon
from game.shapes.codes import parse_shape, shape_code
from game.shapes.value import Shape
from game.sim.measure.trial import Trial
from game.sim.query.diagnosis.findings import Inspection
from game.ui.editors.shape_viewer import ShapeViewer
from game.ui.framework.floating import Floating
from game.ui.inspect.tester import Tester, TrialRun
from game.ui.shell.app import App
from game.ui.widgets.paint_box import swatch
from game.ui.widgets.panel import Board
from game.ui.widgets.sheet import PAD, Sheet, Tip
from game.ui.widgets.theme import Theme, Type
from game.ui.words.figures import colour_name, counted, figure, rate_words, trouble_colour
from game.world.layout import Layout
from game.world.rig import Rig

WIDTH, ROW, ROWS = 300, 40, 4
ROOM = WIDTH - 2 * PAD
_BODY = 88
_COLUMNS, _MOST_YIELDS, _CELL = 3, 6, 34
_PAINTS = "rgbcmywk"
_NOT_SETTLED = (
    "Not settled: it is still filling or draining, or it works in bursts. "
    "This is not its lasting rate."
)


class TrialPage(NamedTuple):
    attempt: TrialRun
    fortieths: int | None
    """So many fortieths of the work are done. It is None once the trial has ended."""
    number: int


class Yield(NamedTuple):
    what: str
    """This is a shape's code, a paint's letter, or nothing for the trash."""
    amount: str


class TrialPanel(Floating[TrialPage]):
    stays = True

    def __init__(
        self,
        app: App,
        board: Board,
        belt_speed: Callable[[], int],
        fly_to: Callable[[Inspection], None],
    ) -> None:
        super().__init__(app, board)
        self.tester = Tester()
        self.rig = Rig()
        self._belt_speed, self._fly_to = belt_speed, fly_to
        self._page = 0

    def test(self, layout: Layout, rig: Rig) -> None:
        self.rig, self._page = rig, 0
        self.tester.start(layout, rig.feeds, rig.paints, self._belt_speed())

    def shows(self) -> TrialPage | None:
        attempt = self.tester.attempt
        if not attempt:
            return None
        return TrialPage(attempt, None if attempt.result else int(attempt.done * 36), self._page)

    def paint(self, theme: Theme, shown: TrialPage) -> Sheet:
        attempt = shown.attempt
        result = attempt.result if shown.fortieths is None else None
        if isinstance(result, Trial):
            return self._paint_trial(theme, attempt, result)
        lines = theme.wrapped(result or "Running on the rig until it settles…", Type.SMALL, ROOM)
        sheet = self._frame(theme, attempt, 20 * len(lines) + (12 if result else 28))
        sheet.lines(lines, (PAD, _BODY + 10), Type.SMALL, "danger" if result else "quiet")
        if shown.fortieths is not None:
            sheet.box((PAD, _BODY + 26, ROOM, 6), "well", radius=3)
            sheet.box((PAD, _BODY + 26, 6 + ROOM * shown.fortieths / 40, 6), "accent", radius=3)
        return sheet

    def _frame(self, theme: Theme, attempt: TrialRun, body: float) -> Sheet:
        sheet, count = Sheet(theme, WIDTH, _BODY + body), attempt.layout.count
        title = f"Test of {counted(count)}"
        sheet.text(title, (PAD, 21), Type.STRONG, room=ROOM - 28)
        sheet.icon_button((WIDTH - 34, 7, 28, 28), "close", self.tester.abandon, Tip("Close"))
        feeds = list(dict.fromkeys(attempt.feeds))
        sheet.box((PAD, 42, 82, 36), "raised")
        sheet.text("Feed", (PAD + 8, 60), Type.SMALL, "quiet")
        for place, code in enumerate(feeds):
            centre = PAD + 62 - 5 * (len(feeds) - 1 - place), 60
            sheet.picture(shape_icon(parse_shape(code), theme.px(28)), centre)
        tip = Tip("Change the shape that is fed", tuple(feeds))
        sheet.spot((PAD, 42, 82, 36), "Feed", partial(self._ask_feed, attempt), tip)
        for place, letter in enumerate(_PAINTS):
            left, name = WIDTH - PAD - 23 * (len(_PAINTS) - place), colour_name(letter)
            if letter in attempt.paints:
                sheet.box((left, 48, 24, 24), "", "text", 12)
            swatch(sheet, (left + 4, 52, 16, 16), letter, 8)
            again = partial(self.test, attempt.layout, Rig(attempt.feeds, (letter,) * 4))
            sheet.spot((left, 48, 23, 24), name, again, Tip(f"Feed {name} paint"))
        return sheet

    def _ask_feed(self, attempt: TrialRun) -> None:
        def feed(shape: Shape) -> None:
            self.test(attempt.layout, Rig((shape_code(shape),) * 4, attempt.paints))

        self._app.ask(ShapeViewer(parse_shape(attempt.feeds[0]), "The shape to feed", feed))

    def _paint_trial(self, theme: Theme, attempt: TrialRun, trial: Trial) -> Sheet:
        yields, pages = _yields(trial), -(-len(trial.slow) // ROWS)
        notes = [] if trial.settled else theme.wrapped(_NOT_SETTLED, Type.SMALL, ROOM)
        below = 26 + max(-(-len(yields[:_MOST_YIELDS]) // _COLUMNS) * _CELL, 22)
        limits = below + 20 * len(notes) + 4 * bool(notes)
        rows = min(len(trial.slow), ROWS)
        sheet = self._frame(theme, attempt, limits + 30 + rows * ROW + 26 * (pages > 1))
        self._paint_yields(sheet, yields, trial.settled)
        sheet.lines(notes, (PAD, _BODY + below + 8), Type.SMALL, "caution")
        top, first = _BODY + limits, self._page * ROWS
        if not trial.slow:
            sheet.icon("check", (PAD + 8, top + 12), 14, "accent")
            sheet.text("No machine runs below its rate.", (PAD + 22, top + 12), Type.SMALL)
            return sheet
        heading = "LIMITED BY" if first < trial.causes else "HELD BACK"
        sheet.text(heading, (PAD, top + 12), Type.CAPTION, "quiet")
        slow = f"{trial.slow_machines:,} below {'their' if trial.slow_machines > 1 else 'its'} rate"
        sheet.text(slow, (WIDTH - PAD, top + 12), Type.SMALL, "quiet", 1)
        for row, inspection in enumerate(trial.slow[first : first + ROWS]):
            self._paint_row(sheet, top + 24 + row * ROW, inspection, first + row < trial.causes)
        if pages > 1:
            self._paint_pager(sheet, top + 24 + rows * ROW, pages)
        return sheet

    def _paint_yields(self, sheet: Sheet, yields: list[Yield], settled: bool) -> None:
        heading = "DELIVERS A MINUTE" if settled else "IN THE MINUTE COUNTED"
        sheet.text(heading, (PAD, _BODY + 10), Type.CAPTION, "quiet")
        if more := len(yields[_MOST_YIELDS:]):
            sheet.text(f"and {more:,} more", (WIDTH - PAD, _BODY + 10), Type.SMALL, "quiet", 1)
        if not yields:
            sheet.text("Nothing", (PAD, _BODY + 32), Type.STRONG, "danger" if settled else "text")
        width = ROOM / _COLUMNS
        for place, (what, amount) in enumerate(yields[:_MOST_YIELDS]):
            left, top = PAD + place % _COLUMNS * width, _BODY + 22 + place // _COLUMNS * _CELL
            middle, box = top + _CELL / 2, (left - 2, top, width, _CELL)
            if not what:
                sheet.icon("trash", (left + 15, middle), 20, "quiet")
                sheet.spot(box, "Trashed", lambda: None, Tip("Trashed"))
            elif len(what) == 1:
                swatch(sheet, (left + 5, middle - 10, 20, 20), what, 10)
            else:
                shape = parse_shape(what)
                sheet.picture(shape_icon(shape, sheet.theme.px(30)), (left + 15, middle))
                sheet.spot(box, what, partial(self._view, shape), Tip(what))
            style = Type.STRONG if len(amount) < 8 else Type.SMALL
            sheet.text(amount, (left + 34, middle), style, room=width - 34)

    def _paint_row(self, sheet: Sheet, top: float, inspection: Inspection, is_cause: bool) -> None:
        building, theme, left = inspection.building, sheet.theme, PAD + 36
        title, rate = kind_named(building.kind).title, rate_words(inspection)
        sheet.picture(kind_icon(building.kind, theme.px(28)), (PAD + 14, top + ROW / 2))
        room = WIDTH - PAD - left
        beside = room - theme.width(rate, Type.SMALL) - 6
        style, place = Type.STRONG if is_cause else Type.BODY, f"{building.x:,}, {building.y:,}"
        sheet.text(title, (left, top + 12), style, room=beside)
        if (used := theme.width(title, style) + 8) + theme.width(place, Type.SMALL) < beside:
            sheet.text(place, (left + used, top + 13), Type.SMALL, "quiet")
        sheet.text(rate, (WIDTH - PAD, top + 13), Type.SMALL, align=1)
        colour = trouble_colour(inspection) if is_cause else "quiet"
        sheet.text(inspection.reason, (left, top + 29), Type.SMALL, colour, room=room)
        where, is_cut = f"{title} at {place}", theme.width(inspection.reason, Type.SMALL) > room
        tip = Tip(where, (inspection.reason,)) if is_cut else None
        sheet.spot((6, top, WIDTH - 12, ROW), where, partial(self._fly_to, inspection), tip)

    def _paint_pager(self, sheet: Sheet, top: float, pages: int) -> None:
        sheet.text(f"{self._page + 1} of {pages}", (WIDTH / 2, top + 13), Type.SMALL, "quiet", 0.5)
        for way, glyph, name in ((-1, "slower", "Previous"), (1, "faster", "Next")):
            turn = partial(setattr, self, "_page", (self._page + way) % pages)
            sheet.icon_button((WIDTH / 2 + way * 52 - 16, top + 1, 32, 24), glyph, turn, Tip(name))

    def _view(self, shape: Shape) -> None:
        self._app.ask(ShapeViewer(shape))


def _yields(trial: Trial) -> list[Yield]:
    shapes = sorted(trial.delivered.items(), key=lambda row: -row[1])
    trashed = sum(trial.trashed.values())
    return [
        *(Yield(code, f"{count:,}") for code, count in shapes),
        *(Yield(letter, f"{figure(litres)} L") for letter, litres in trial.paint.items()),
        *([Yield("", f"{trashed:,}")] if trashed else []),
    ]
