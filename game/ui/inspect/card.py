"""The panel that describes the building under the mouse."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from game.catalog.kind import Behaviour, Carries, Role, Setting, Track
from game.planning.toolset import kind_named
from game.render.icons import kind_icon, shape_icon
from game.shapes.codes import parse_shape
from game.shapes.signals import COLOUR, CONFLICT, Signal
from game.shapes.value import Shape
from game.sim.query.diagnosis.findings import Inspection, LaneUse
from game.sim.snapshot import Journey
from game.sim.trains.inspection import Load, TrainReport
from game.ui.framework.context import Context
from game.ui.framework.floating import Floating
from game.ui.hud.minimap_panel import WIDTH
from game.ui.hud.pace import Pace
from game.ui.input.keys import Action, key_names
from game.ui.inspect.lane_chart import LANES_HEIGHT, paint_lanes
from game.ui.inspect.probe import Probe, Reading, Run
from game.ui.inspect.prospect_rows import Outlook
from game.ui.inspect.wire_advice import wire_trouble
from game.ui.widgets.paint_box import swatch
from game.ui.widgets.sheet import PAD, Box, Sheet
from game.ui.widgets.theme import Theme, Type
from game.ui.words.figures import (
    colour_name,
    figure,
    has_a_surplus,
    has_room_to_spare,
    headline,
    litres_of,
    rate_words,
    trouble_colour,
)
from game.ui.words.prospects import best_match, wanted_shapes
from game.ui.words.signals import comparison_words, signal_icon, signal_words, terminal_names
from game.ui.words.trains import is_paint, room_of, status_of

ROOM = WIDTH - 2 * PAD
RIGHT = WIDTH - PAD
SURPLUS = "It is fed more than its end takes, so the rest waits."
_SHAPES = 4
_SMALL_LINE = 17
_SIGNAL_ROW = 32


class Meter(NamedTuple):
    """A name and a figure, over a bar."""

    name: str
    figure: str
    share: float | None = None
    colour: str = ""
    """The colour is a name from the theme, or a paint's letter."""
    remark: str = ""

    @property
    def height(self) -> int:
        return 22 + 10 * (self.share is not None) + _SMALL_LINE * bool(self.remark)


class Facts(NamedTuple):
    kind: str
    headline: str
    reason: str
    colour: str
    rate: tuple[Meter, ...]
    holds: tuple[tuple[Shape, int], ...] | None
    """This is None for a building that cannot hold a shape."""
    paint: tuple[Meter, ...]
    offers: tuple[tuple[str, Action], ...]
    signals: tuple[tuple[str, Signal], ...]
    name: str = ""
    """A building's own name stands in for that of its kind."""
    lanes: tuple[LaneUse, ...] = ()
    outlook: Outlook | None = None


class Card(Floating[Facts]):
    side = 1
    solid = False

    def __init__(self, context: Context, probe: Probe, pace: Pace) -> None:
        super().__init__(context.app, context.board)
        self._game, self._probe, self._pace = context.game, probe, pace
        self._reading: Reading | None = None
        self._facts: Facts | None = None

    def shows(self) -> Facts | None:
        if (reading := self._probe.reading) is not self._reading:
            facts = _facts(reading, self._pace.paused) if reading else None
            if facts and reading and reading.prospect and not reading.prospect.is_empty:
                match = best_match(reading.prospect.shapes, wanted_shapes(self._game.standing))
                outlook = Outlook(reading.prospect, match, _only_takes(facts.kind))
                facts = facts._replace(outlook=outlook)
            self._reading, self._facts = reading, facts
        return self._facts

    def paint(self, theme: Theme, shown: Facts) -> Sheet:
        reason = theme.wrapped(shown.reason, Type.SMALL, ROOM - 16) if shown.reason else []
        trouble = len(reason) * _SMALL_LINE + _SMALL_LINE * bool(shown.headline)
        height = 48 + sum(meter.height for meter in (*shown.rate, *shown.paint))
        height += (trouble + 20) * bool(trouble) + 38 * (shown.holds is not None)
        height += _SIGNAL_ROW * len(shown.signals) + LANES_HEIGHT * bool(shown.lanes)
        title = shown.name or kind_named(shown.kind).title
        spare = ROOM - 38 - theme.width(title, Type.STRONG)
        height += shown.outlook.height(theme, ROOM, spare) if shown.outlook else 0
        sheet = Sheet(theme, WIDTH, height + 23 * len(shown.offers) + 4)
        sheet.picture(kind_icon(shown.kind, theme.px(28)), (PAD + 14, 25))
        sheet.text(title, (PAD + 38, 25), Type.STRONG, room=ROOM - 38)
        top = _paint_meters(sheet, shown.rate, 46)
        if shown.lanes:
            top = paint_lanes(sheet, shown.lanes, top)
        if trouble:
            _paint_trouble(sheet, shown, reason, (PAD, top + 2, ROOM, trouble + 12))
            top += trouble + 20
        if shown.holds is not None:
            _paint_holds(sheet, shown.holds, top + 18)
            top += 38
        top = _paint_signals(sheet, shown.signals, _paint_meters(sheet, shown.paint, top))
        top = shown.outlook.paint(sheet, top, spare, 25) if shown.outlook else top
        _paint_offers(sheet, shown.offers, top)
        return sheet


def _facts(reading: Reading, paused: bool) -> Facts | None:
    inspection, segments = reading.inspection, [run.segment for run in reading.runs]
    kind = kind_named(inspection.building.kind)
    tanks = [
        Meter("Inside" * (n == 0), litres_of(*tank)) for n, tank in enumerate(inspection.tanks)
    ]
    if has_room_to_spare(inspection):
        inspection = replace(inspection, reason="")
    offers, is_ample = [], has_a_surplus(inspection)
    if inspection.reason and (inspection.port or segments):
        offers.append(("Find the limit" if is_ample else "Follow the jam", Action.FOLLOW_JAM))
    if is_ample:
        inspection = replace(inspection, reason="")
    if (tanks and not kind.arms) or any(segment.litres for segment in segments):
        offers.append(("Flush", Action.FLUSH))
    takes_all = kind.behaviour in (Behaviour.TRASH, Behaviour.DELIVERY)
    carries = any(port.carries in (Carries.SHAPES, Carries.TRUNK) for port in kind.connectors)
    facts = Facts(
        kind.name,
        headline(inspection),
        SURPLUS if is_ample else inspection.reason,
        trouble_colour(inspection),
        (_rate_meter(inspection),) if inspection.top_rate or takes_all else (),
        tuple(Counter(inspection.holds).items()) if carries and inspection.top_rate else None,
        (*tanks, *(_segment_meter(run, paused) for run in reading.runs)),
        tuple(offers),
        tuple(zip(terminal_names(inspection.building), reading.signals, strict=False)),
        lanes=inspection.lanes,
    )
    if kind.setting == Setting.CHANNEL and (channel := inspection.building.setting):
        return facts._replace(name=f"{kind.title}: channel {int(channel)}")
    if trouble := wire_trouble(kind.logic, reading.signals):
        facts = facts._replace(headline=trouble[0], reason=trouble[1], colour="danger")
    if kind.setting == Setting.COMPARISON:
        return facts._replace(name=f"{kind.title}: {comparison_words(inspection.building.setting)}")
    if reading.train:
        return _with_train(facts, reading.train)
    if kind.setting == Setting.NAME:
        return _with_stock(facts, reading)
    return facts if facts.reason or facts.rate or facts.paint or facts.signals else None


def _with_train(facts: Facts, train: TrainReport) -> Facts:
    headline, detail, colour = status_of(train)
    is_well = train.status not in (Journey.NO_STOPS, Journey.NO_ROUTE)
    full = Meter("Load", f"{figure(train.fill * 100)}%", round(train.fill, 2), "accent")
    paint = (Meter("", litres_of(*load)) for load in train.loads if is_paint(load))
    return facts._replace(
        headline="" if is_well else headline,
        reason=train.reason if is_well else detail,
        colour=colour,
        rate=(full, *paint),
        holds=_shapes_in(train.loads) or None,
    )


def _with_stock(facts: Facts, reading: Reading) -> Facts:
    """The stock of a station for pipes is its pipe's."""
    kind, name = kind_named(facts.kind), reading.inspection.building.setting
    if reading.runs:
        return facts._replace(name=name)
    held, most = sum(load.amount for load in reading.stock), room_of(kind)
    does = "To load" if kind.track == Track.LOADING else "Unloaded"
    is_wet = reading.inspection.unit == "L"
    level = f"{figure(held)} of {most:,}{' L' * is_wet}"
    facts = facts._replace(
        name=name, rate=(*facts.rate, Meter(does, level, round(held / most, 2), "accent"))
    )
    if is_wet:
        return facts._replace(paint=tuple(Meter("", litres_of(*load)) for load in reading.stock))
    return facts._replace(holds=_shapes_in(reading.stock))


def _shapes_in(loads: tuple[Load, ...]) -> tuple[tuple[Shape, int], ...]:
    """Each shape is listed once, since the meter above gives their number."""
    return tuple((parse_shape(load.what), 1) for load in loads if not is_paint(load))


def _rate_meter(inspection: Inspection) -> Meter:
    top = inspection.top_rate
    colour = trouble_colour(inspection) if inspection.reason else "accent"
    share = round(inspection.rate / top, 2) if top else None
    return Meter("A minute", rate_words(inspection), share, colour)


def _segment_meter(run: Run, paused: bool) -> Meter:
    segment = run.segment
    name = f"{colour_name(segment.colour).capitalize()} pipe" if segment.colour else "Empty pipe"
    level = f"{figure(segment.litres)} of {figure(segment.volume)} L"
    flow = f"{figure(segment.flow)} L a minute flow out" if segment.flow else "Nothing flows"
    if segment.litres and not run.is_steady:
        flow = "Run the game to see its flow" if paused else "Measuring the flow…"
    return Meter(name, level, round(segment.litres / segment.volume, 2), segment.colour, flow)


def _only_takes(kind: str) -> bool:
    ends = (end for end in kind_named(kind).connectors if end.carries != Carries.SIGNAL)
    return all(end.role == Role.IN for end in ends)


def _paint_meters(sheet: Sheet, meters: tuple[Meter, ...], top: float) -> float:
    for meter in meters:
        sheet.text(meter.name, (PAD, top + 10), Type.SMALL, "quiet")
        room = ROOM - sheet.theme.width(meter.name, Type.SMALL) - 6
        sheet.text(meter.figure, (RIGHT, top + 10), Type.SMALL, align=1, room=room)
        if meter.share is not None:
            sheet.box((PAD, top + 22, ROOM, 6), "well", radius=3)
        if meter.share:
            bar = (PAD, top + 22, max(ROOM * min(meter.share, 1), 6), 6)
            if len(meter.colour) == 1:
                swatch(sheet, bar, meter.colour, 3, is_plain=True)
            else:
                sheet.box(bar, meter.colour, radius=3)
        if meter.remark:
            sheet.text(meter.remark, (RIGHT, top + 39), Type.SMALL, "quiet", 1, ROOM)
        top += meter.height
    return top


def _paint_trouble(sheet: Sheet, facts: Facts, reason: list[str], box: Box) -> None:
    sheet.box(box, "well")
    middle = box[1] + 6 + _SMALL_LINE / 2
    if facts.headline:
        sheet.icon("warning", (PAD + 14, middle), 13, facts.colour)
        sheet.text(facts.headline, (PAD + 25, middle), Type.CAPTION, facts.colour, room=ROOM - 29)
        middle += _SMALL_LINE
    for row, line in enumerate(reason):
        sheet.text(line, (PAD + 8, middle + row * _SMALL_LINE), Type.SMALL)


def _paint_holds(sheet: Sheet, holds: tuple[tuple[Shape, int], ...], middle: float) -> None:
    sheet.text("Holds", (PAD, middle), Type.SMALL, "quiet")
    if not holds:
        sheet.text("nothing", (RIGHT, middle), Type.SMALL, "quiet", 1)
    listed = holds[: _SHAPES - (len(holds) > _SHAPES)]
    right = float(RIGHT)
    if rest := sum(count for _, count in holds[len(listed) :]):
        sheet.text(f"+{rest}", (right, middle), Type.SMALL, "quiet", 1)
        right -= 30
    for shape, count in reversed(listed):
        sheet.picture(shape_icon(shape, sheet.theme.px(32)), (right - 16, middle))
        if count > 1:
            width = max(sheet.theme.width(str(count), Type.CAPTION) + 6, 15)
            sheet.box((right + 2 - width, middle + 3, width, 15), "raised")
            sheet.text(str(count), (right + 2 - width / 2, middle + 10.5), Type.CAPTION, align=0.5)
        right -= 37


def _paint_signals(sheet: Sheet, signals: tuple[tuple[str, Signal], ...], top: float) -> float:
    for name, signal in signals:
        middle, has_icon = top + _SIGNAL_ROW / 2 - 2, signal[0] or signal[1] % 4 == COLOUR
        sheet.text(name, (PAD, middle), Type.SMALL, "quiet")
        if has_icon:
            sheet.picture(signal_icon(signal, sheet.theme.px(28)), (RIGHT - 14, middle))
        right, ink = RIGHT - 34 * bool(has_icon), "danger" if signal == CONFLICT else "text"
        room = right - PAD - sheet.theme.width(name, Type.SMALL) - 6
        sheet.text(signal_words(signal), (right, middle), Type.SMALL, ink, 1, room)
        top += _SIGNAL_ROW
    return top


def _paint_offers(sheet: Sheet, offers: tuple[tuple[str, Action], ...], top: float) -> None:
    names = key_names() if offers else {}
    for row, (does, action) in enumerate(offers):
        middle = top + 11 + 23 * row
        sheet.text(does, (PAD, middle), Type.SMALL, "accent")
        sheet.box((RIGHT - 19, middle - 9.5, 19, 19), "raised", radius=4)
        sheet.text(names[action], (RIGHT - 9.5, middle), Type.CAPTION, align=0.5)
