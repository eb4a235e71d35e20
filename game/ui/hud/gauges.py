"""The small panels that say how things stand: deliveries, the floor, and notes."""

import heapq
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from game.campaign.games import referee_of
from game.campaign.statistics import MINUTE
from game.catalog.kind import FLOORS
from game.render.icons import shape_icon
from game.render.view.camera import Camera
from game.shapes.codes import shape_code
from game.shapes.value import Shape
from game.sim.runner import Runner
from game.sim.simulation import Simulation
from game.ui.factory.question import Question
from game.ui.input.keys import Action
from game.ui.widgets.panel import Anchor, Panel
from game.ui.widgets.sheet import PAD, Act, Sheet, Tip, note
from game.ui.widgets.theme import Theme, Type
from game.ui.words.figures import figure

FLOOR_NAMES = ("Ground", "Floor 1", "Floor 2")
MOST_PINNED = 6


class ShapeRate(NamedTuple):
    shape: Shape
    rate: float
    """A minute, over the last minute."""
    total: int


class DeliveryFigures(NamedTuple):
    total: int = 0
    flows: tuple[ShapeRate, ...] = ()
    pinned: bool = False


def count_text(count: int, limit: int = 10**9) -> str:
    """Exact below the limit, which is what fits its place."""
    for unit, letter in ((10**15, "P"), (10**12, "T"), (10**9, "G"), (10**6, "M")):
        if count >= unit >= limit:
            return f"{count / unit:,.2f} {letter}"
    return f"{count:,}"


class Deliveries(Panel[DeliveryFigures]):
    """The pinned shapes. Where there are neither pins nor goals, those delivered most."""

    anchor = Anchor.TOP_LEFT
    WIDTH, HEAD, ROW, COLUMNS = 244, 40, 38, 3
    INTERVAL = 0.25
    """A large factory changes the counts in every frame, faster than anyone reads."""

    def __init__(self, runner: Runner, pinned: list[Shape], open_statistics: Act) -> None:
        """It changes `pinned` in place."""
        self.tally, self.pinned = DeliveryFigures(), pinned
        self._question, self._open = Question[DeliveryFigures](runner), open_statistics
        self._age = 0.0

    def toggle(self, shape: Shape) -> None:
        if shape in self.pinned:
            self.pinned.remove(shape)
        elif len(self.pinned) < MOST_PINNED:
            self.pinned.append(shape)

    def advance(self, seconds: float) -> None:
        self._age += seconds
        pinned = tuple(self.pinned[:MOST_PINNED])
        about = pinned, self._age // self.INTERVAL
        self.tally = self._question.ask(about, partial(_tally, pinned)) or self.tally

    def shows(self) -> DeliveryFigures:
        return self.tally

    def paint(self, theme: Theme, shown: DeliveryFigures) -> Sheet:
        rows = -(-len(shown.flows) // self.COLUMNS)
        sheet = Sheet(theme, self.WIDTH, self.HEAD + rows * self.ROW + 2 * bool(rows))
        sheet.icon("graph", (PAD + 8, 20), 16, "quiet")
        sheet.text("DELIVERED", (PAD + 24, 20), Type.CAPTION, "quiet")
        sheet.text(count_text(shown.total), (self.WIDTH - PAD, 20), Type.STRONG, "accent", align=1)
        tip = Tip(
            "Statistics",
            ("Graphs of what you deliver. Pin shapes there to watch them here.",),
            Action.STATISTICS,
        )
        sheet.spot((4, 4, self.WIDTH - 8, self.HEAD - 8), tip.title, self._open, tip)
        width = (self.WIDTH - 8) / self.COLUMNS
        for place, (shape, rate, total) in enumerate(shown.flows):
            row, column = divmod(place, self.COLUMNS)
            left, top = 4 + column * width, self.HEAD - 3 + row * self.ROW
            sheet.picture(shape_icon(shape, theme.px(30)), (left + 20, top + self.ROW / 2))
            words = figure(rate) if rate < 9999 else f"{rate / 1000:,.0f} k"
            sheet.text(words, (left + 39, top + 12), Type.STRONG, room=width - 37)
            sheet.text("/min", (left + 39, top + 27), Type.SMALL, "quiet")
            code = shape_code(shape)
            tip = Tip(
                code, (f"{total:,} delivered in all.", *["Click to unpin it."] * shown.pinned)
            )
            act = partial(self.toggle, shape) if shown.pinned else self._open
            sheet.spot((left, top, width, self.ROW), code, act, tip)
        return sheet


def _tally(pinned: tuple[Shape, ...], simulation: Simulation) -> DeliveryFigures:
    referee, totals = referee_of(simulation), simulation.ledger.delivered_so_far()
    shapes = list(pinned)
    if not pinned and not referee.standing().current:
        shapes = heapq.nsmallest(MOST_PINNED, totals, key=lambda shape: (-totals[shape], shape))
    statistics = referee.statistics
    seconds = max(statistics.covered(MINUTE), 1)
    flows = (
        ShapeRate(shape, statistics.last_minute(shape) * MINUTE / seconds, totals.get(shape, 0))
        for shape in shapes
    )
    return DeliveryFigures(sum(totals.values()), tuple(flows), bool(pinned))


class Floors(Panel[tuple[int, bool]]):
    anchor = Anchor.BOTTOM_RIGHT
    WIDTH, ROW = 140, 28

    def __init__(self, camera: Camera) -> None:
        self.shows_lower = True
        self.is_locked = False
        self._camera = camera

    def go_to(self, floor: int) -> None:
        self._camera.floor = min(max(floor, 0), FLOORS - 1)

    def toggle_lower(self) -> None:
        self.shows_lower = not self.shows_lower

    def shows(self) -> tuple[int, bool] | None:
        return None if self.is_locked else (self._camera.floor, self.shows_lower)

    def paint(self, theme: Theme, shown: tuple[int, bool]) -> Sheet:
        sheet = Sheet(theme, self.WIDTH, (FLOORS + 1) * self.ROW + 14)
        for floor, name in enumerate(FLOOR_NAMES):
            top, is_here = 6 + (FLOORS - 1 - floor) * self.ROW, floor == shown[0]
            box, middle = (6, top, self.WIDTH - 12, self.ROW), top + self.ROW / 2
            if is_here:
                sheet.box(box, "accent_dim")
            sheet.icon("floor", (22, middle), 16, "accent" if is_here else "quiet")
            style, colour = (Type.STRONG, "text") if is_here else (Type.BODY, "quiet")
            sheet.text(name, (38, middle), style, colour)
            sheet.spot(box, name, partial(self.go_to, floor))
        top = 8 + FLOORS * self.ROW
        sheet.box((14, top + 6, 16, 16), "accent" if shown[1] else "well", "edge", radius=4)
        if shown[1]:
            sheet.icon("check", (22, top + 14), 13, "on_accent")
        sheet.text("Floors below", (38, top + 14), Type.SMALL, "quiet")
        sheet.spot((6, top, self.WIDTH - 12, self.ROW), "Floors below", self.toggle_lower)
        return sheet


class Words(NamedTuple):
    text: str
    colour: str = "text"
    glyph: str = ""


class Note(Panel[Words]):
    """A line at the top of the window, there for as long as it has something to say."""

    anchor = Anchor.TOP
    solid = False

    def __init__(self, says: Callable[[], Words | None]) -> None:
        self._says = says

    def shows(self) -> Words | None:
        return self._says()

    def paint(self, theme: Theme, shown: Words) -> Sheet:
        return note(theme, *shown, room=560)


class Notice(Note):
    """A note that goes away by itself."""

    def __init__(self) -> None:
        super().__init__(lambda: self._words if self._left > 0 else None)
        self._words, self._left = Words(""), 0.0

    def tell(self, text: str, glyph: str = "check") -> None:
        self.post(Words(text, "accent", glyph))

    def warn(self, text: str) -> None:
        self.post(Words(text, "caution", "warning"))

    def clear(self) -> None:
        self._left = 0.0

    def age(self, seconds: float) -> None:
        self._left -= seconds

    def post(self, words: Words) -> None:
        self._words, self._left = words, 2 + len(words.text) / 25
