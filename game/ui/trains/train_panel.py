"""The panel of one train: how it is getting on, what it carries, and its schedule."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from game.catalog.schedule import MAX_STOPS, MAX_WAGONS
from game.render.icons import kind_icon, shape_icon
from game.shapes.codes import parse_shape
from game.sim.trains.inspection import Load
from game.ui.framework.floating import Floating
from game.ui.shell.app import App
from game.ui.trains.timetable import Call, Timetable
from game.ui.widgets.paint_box import swatch
from game.ui.widgets.panel import Board
from game.ui.widgets.sheet import PAD, Act, Sheet, Tip
from game.ui.widgets.theme import Theme, Type
from game.ui.words.figures import figure
from game.ui.words.trains import Status, amount_words, is_paint, status_of, wagon_words
from game.world.upgrades import Upgrades

WIDTH = 324
ROOM, RIGHT = WIDTH - 2 * PAD, WIDTH - PAD
ROW, ROWS = 30, 6
_LOADS = 4
_SMALL_LINE = 17


class Shown(NamedTuple):
    status: Status
    loads: tuple[Load, ...]
    fill: float
    wagons: int
    calls: tuple[Call, ...]
    """The rows are the stops, or while one is being picked, the stations."""
    stops: int
    current: int
    page: int
    is_picking: bool
    is_ridden: bool
    upgrades: Upgrades


class TrainPanel(Floating[Shown]):
    stays = True

    def __init__(
        self,
        app: App,
        board: Board,
        timetable: Timetable,
        is_ridden: Callable[[], bool],
        toggle_ride: Act,
        fly_to: Callable[[float, float], None],
        upgrades: Callable[[], Upgrades],
    ) -> None:
        super().__init__(app, board)
        self._timetable, self._is_ridden, self._toggle_ride = timetable, is_ridden, toggle_ride
        self._fly_to, self._upgrades = fly_to, upgrades

    def shows(self) -> Shown | None:
        table = self._timetable
        if not (report := table.report):
            return None
        calls = table.choices if table.is_picking else table.calls
        return Shown(
            status_of(report, table.hold_up),
            *(report.loads, round(report.fill, 2), report.schedule.wagons),
            *(calls, len(report.schedule.stops), report.stop),
            *(table.place // ROWS % _pages(calls), table.is_picking, self._is_ridden()),
            self._upgrades(),
        )

    def paint(self, theme: Theme, shown: Shown) -> Sheet:
        detail = theme.wrapped(shown.status.detail, Type.SMALL, ROOM - 16, most=4)
        status = 32 + _SMALL_LINE * len(detail)
        rows = min(max(len(shown.calls), 1), ROWS)
        sheet = Sheet(theme, WIDTH, 46 + status + 126 + ROW * rows + 52)
        self._paint_title(sheet, shown.is_ridden)
        sheet.box((PAD, 46, ROOM, status), "well")
        headline, _, colour = shown.status
        sheet.text(headline, (PAD + 8, 62), Type.STRONG, colour, room=ROOM - 16)
        for row, line in enumerate(detail):
            sheet.text(line, (PAD + 8, 81 + row * _SMALL_LINE), Type.SMALL, "quiet")
        _paint_load(sheet, shown, 46 + status + 8)
        self._paint_wagons(sheet, shown, 46 + status + 74)
        self._paint_list(sheet, shown, 46 + status + 98)
        return sheet

    def _paint_title(self, sheet: Sheet, is_ridden: bool) -> None:
        sheet.picture(kind_icon("depot", sheet.theme.px(28)), (PAD + 14, 24))
        sheet.text("Train", (PAD + 38, 24), Type.STRONG)
        if depot := self._timetable.depot:
            fly = partial(self._fly_to, depot[0] + 0.5, depot[1] + 0.5)
            sheet.spot((PAD - 2, 8, 90, 32), "Depot", fly, Tip("Go to its depot"))
        label = "Get off" if is_ridden else "Ride"
        sheet.button((RIGHT - 116, 10, 80, 28), label, self._toggle_ride, main=is_ridden)
        sheet.icon_button((RIGHT - 28, 10, 28, 28), "close", self._timetable.close, Tip("Close"))

    def _paint_wagons(self, sheet: Sheet, shown: Shown, middle: float) -> None:
        wagons = shown.wagons
        sheet.text("Wagons", (PAD, middle), Type.SMALL, "quiet")
        for number in range(1, MAX_WAGONS + 1):
            box = (RIGHT - (MAX_WAGONS + 1 - number) * 29 + 3, middle - 12, 26, 24)
            fill = "accent" if number == wagons else "accent_dim" if number < wagons else "well"
            sheet.box(box, fill, radius=5)
            ink = "on_accent" if number == wagons else "quiet"
            sheet.text(str(number), (box[0] + 13, middle), Type.CAPTION, ink, 0.5)
            tip = Tip(f"Wagons: {number}", (wagon_words(number, shown.upgrades),))
            sheet.spot(box, tip.title, partial(self._timetable.set_wagons, number), tip)

    def _paint_list(self, sheet: Sheet, shown: Shown, top: float) -> None:
        table, pages = self._timetable, _pages(shown.calls)
        sheet.box((PAD, top - 2, ROOM, 1), "edge", radius=0)
        heading = (
            f"Pick stop {shown.stops + 1}, here or on the map" if shown.is_picking else "Stops"
        )
        sheet.text(heading, (PAD, top + 15), Type.SMALL, "accent" if shown.is_picking else "quiet")
        if pages > 1:
            words = f"More ({shown.page + 1}/{pages})"
            sheet.text(words, (RIGHT - 2, top + 15), Type.SMALL, "accent", 1)
            turn = partial(setattr, table, "place", (shown.page + 1) * ROWS)
            sheet.spot((RIGHT - 92, top + 4, 96, 22), "More", turn)
        places = range(len(shown.calls))[shown.page * ROWS :][:ROWS]
        for row, place in enumerate(places):
            paint = self._paint_choice if shown.is_picking else self._paint_stop
            paint(sheet, shown, place, top + 28 + row * ROW)
        if not places:
            words = "Build a station on this floor first." if shown.is_picking else "None yet."
            sheet.text(words, (PAD, top + 28 + ROW / 2), colour="quiet")
        box = (PAD, sheet.height - PAD - 32, ROOM, 32)
        if shown.is_picking:
            sheet.button(box, "Done", table.stop_picking)
        elif len(shown.calls) < MAX_STOPS:
            sheet.button(box, "Add a stop", table.start_picking, main=len(shown.calls) < 2)
        else:
            words = f"A train has at most {MAX_STOPS} stops."
            sheet.text(words, (WIDTH / 2, box[1] + 16), Type.SMALL, "quiet", 0.5)

    def _paint_choice(self, sheet: Sheet, shown: Shown, place: int, top: float) -> None:
        call, middle = shown.calls[place], top + ROW / 2
        _paint_station_icon(sheet, call, (PAD + 12, middle))
        sheet.text(call.name, (PAD + 30, middle), room=ROOM - 156)
        ink = "caution" if call.is_cut_off else "quiet"
        sheet.text(call.words, (RIGHT - 2, middle), Type.SMALL, ink, 1, 122)
        sheet.spot(
            (PAD - 4, top, ROOM + 8, ROW), call.name, partial(self._timetable.add, call.name)
        )

    def _paint_stop(self, sheet: Sheet, shown: Shown, place: int, top: float) -> None:
        table, call, middle = self._timetable, shown.calls[place], top + ROW / 2
        if place == shown.current:
            sheet.box((PAD - 4, top + 1, ROOM + 8, ROW - 2), "accent_dim")
        _paint_station_icon(sheet, call, (PAD + 12, middle))
        sheet.text(
            call.name, (PAD + 30, middle), colour="text" if call.station else "danger", room=136
        )
        if station := call.station:
            fly = partial(self._fly_to, station.x + 0.5, station.y + 0.5)
            sheet.spot((PAD - 4, top, 172, ROW), call.name, fly)
        chip, number = (RIGHT - 130, top + 4, 78, ROW - 8), place + 1
        sheet.box(chip, "raised", radius=5)
        sheet.text(call.words, (chip[0] + 39, middle), Type.SMALL, align=0.5)
        sheet.spot(chip, f"Leaving {number}", partial(table.ask_wait, place), Tip("When to leave"))
        if place:
            sheet.icon("up", (RIGHT - 36, middle), 14, "quiet")
            sooner = partial(table.bring_forward, place)
            sheet.spot((RIGHT - 48, top + 3, 24, 24), f"Sooner {number}", sooner, Tip("Move up"))
        sheet.icon("trash", (RIGHT - 12, middle), 15, "quiet")
        remove = partial(table.remove, place)
        sheet.spot((RIGHT - 24, top + 3, 24, 24), f"Remove {number}", remove, Tip("Remove"))


def _pages(calls: tuple[Call, ...]) -> int:
    return max(-(-len(calls) // ROWS), 1)


def _paint_station_icon(sheet: Sheet, call: Call, centre: tuple[float, float]) -> None:
    if call.station:
        sheet.picture(kind_icon(call.station.kind, sheet.theme.px(24)), centre)
    else:
        sheet.icon("warning", centre, 16, "danger")


def _paint_load(sheet: Sheet, shown: Shown, top: float) -> None:
    middle, left = top + 16, float(PAD)
    if not shown.loads:
        sheet.text("No load", (PAD, middle), Type.SMALL, "quiet")
    for count, load in enumerate(shown.loads):
        words = amount_words(load)
        width = 32 + sheet.theme.width(words, Type.SMALL) + 10
        if count == _LOADS or left + width > RIGHT - 60:
            sheet.text(f"+{len(shown.loads) - count}", (left, middle), Type.SMALL, "quiet")
            break
        if is_paint(load):
            swatch(sheet, (left + 4, middle - 10, 20, 20), load.what, 10)
        else:
            sheet.picture(
                shape_icon(parse_shape(load.what), sheet.theme.px(28)), (left + 14, middle)
            )
        sheet.text(words, (left + 32, middle), Type.SMALL)
        left += width
    sheet.text(f"{figure(shown.fill * 100)}%", (RIGHT, middle), Type.SMALL, "quiet", 1)
    sheet.box((PAD, top + 36, ROOM, 6), "well", radius=3)
    if shown.fill:
        sheet.box((PAD, top + 36, max(ROOM * min(shown.fill, 1), 6), 6), "accent", radius=3)
