"""The panel that counts what has been delivered."""

import heapq
from functools import partial
from typing import NamedTuple

from game.campaign.games import referee_of
from game.campaign.statistics import MINUTE
from game.render.icons import shape_icon
from game.shapes.codes import shape_code
from game.shapes.value import Shape
from game.sim.simulation import Simulation
from game.ui.factory.asking import Question
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature, Frame
from game.ui.input.keys import Action
from game.ui.widgets.panel import Anchor, Panel
from game.ui.widgets.sheet import PAD, Sheet, Tip
from game.ui.widgets.theme import Theme, Type
from game.ui.words.figures import figure

MOST_PINNED = 6


class ShapeRate(NamedTuple):
    shape: Shape
    rate: float
    """So many arrived a minute, over the last minute."""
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


class Deliveries(Panel[DeliveryFigures], Feature):
    """The panel shows the pinned shapes, or with neither pins nor goals those delivered most."""

    anchor = Anchor.TOP_LEFT
    WIDTH, HEAD, ROW, COLUMNS = 244, 40, 38, 3
    INTERVAL = 0.25
    """A large factory changes the counts in every frame, faster than anyone reads."""

    def __init__(self, context: Context) -> None:
        self.tally, self.pinned = DeliveryFigures(), context.game.pinned
        self._question = Question[DeliveryFigures](context.game.asker)
        self._open = partial(context.perform, Action.STATISTICS)
        self._age = 0.0

    def toggle(self, shape: Shape) -> None:
        if shape in self.pinned:
            self.pinned.remove(shape)
        elif len(self.pinned) < MOST_PINNED:
            self.pinned.append(shape)

    def follow(self, frame: Frame) -> None:
        self._age += frame.seconds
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
