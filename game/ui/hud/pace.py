"""How fast the game runs, and the panel that shows and sets it."""

import math
from functools import partial
from typing import Any, NamedTuple

from game.sim.snapshot import Snapshot
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature, Frame
from game.ui.framework.notice import Note, Words
from game.ui.hud.advice import overload_warning
from game.ui.hud.minimap_panel import WIDTH
from game.ui.input.hints import Hint
from game.ui.input.keys import Action
from game.ui.widgets.panel import Anchor, Panel
from game.ui.widgets.sheet import Act, Sheet, Tip
from game.ui.widgets.theme import Theme, Type

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, math.inf)
INTERVAL = 0.5
"""So many seconds pass between readings of the measured speed."""


class Dial(NamedTuple):
    paused: bool
    chosen: float
    measured: str


class Pace(Panel[Dial], Feature):
    anchor = Anchor.TOP_RIGHT

    def __init__(self, context: Context) -> None:
        self.paused = False
        self.chosen = 1.0
        self.overload = Note(self.overload_warning)
        self._app, self._game = context.app, context.game
        self._measured, self._wait = "", 0.0

    @property
    def speed(self) -> float:
        return 0.0 if self.paused else self.chosen

    def panels(self) -> list[Panel[Any]]:
        return [self, self.overload]

    def acts(self) -> dict[Action, Act]:
        return {
            Action.PAUSE: self.toggle,
            Action.STEP: self.step,
            Action.SLOWER: partial(self.shift, -1),
            Action.FASTER: partial(self.shift, 1),
        }

    def hints(self) -> list[Hint]:
        return [Hint((Action.STEP, Action.PAUSE), "Step, carry on")] if self.paused else []

    def advance(self, seconds: float) -> None:
        dialog = self._app.dialog
        self._game.runner.speed = 0.0 if dialog and dialog.pauses else self.speed

    def follow(self, frame: Frame) -> None:
        self.measure(frame.snapshot, frame.seconds)

    def overload_warning(self) -> Words | None:
        snapshot = self._game.snapshot
        return overload_warning(snapshot) if snapshot and self.falls_behind(snapshot) else None

    def toggle(self) -> None:
        self.paused, self._wait = not self.paused, 0.0

    def step(self) -> None:
        """The first press only pauses, so that no tick is missed."""
        if self.paused:
            self._game.runner.single_step()
        self.paused = True

    def shift(self, way: int) -> None:
        place = SPEEDS.index(self.chosen) + way
        self.choose(SPEEDS[min(max(place, 0), len(SPEEDS) - 1)])

    def choose(self, speed: float) -> None:
        self.paused, self.chosen, self._wait = False, speed, 0.0

    def measure(self, snapshot: Snapshot, seconds: float) -> None:
        self._wait -= seconds
        if self.paused:
            self._measured = f"tick {math.ceil(snapshot.time):,}"
        elif self._wait <= 0:
            # A simulation that drops no time runs at exactly the chosen speed.
            behind = snapshot.overloaded or math.isinf(self.chosen)
            speed = min(snapshot.game_speed, self.chosen) if behind else self.chosen
            self._measured, self._wait = f"runs at {_times(speed)}", INTERVAL

    def falls_behind(self, snapshot: Snapshot) -> bool:
        """Whether the factory runs slower than both real time and a speed that was asked for."""
        return math.isfinite(self.speed) and snapshot.game_speed < min(self.speed, 1)

    def shows(self) -> Dial:
        return Dial(self.paused, self.chosen, self._measured)

    def paint(self, theme: Theme, shown: Dial) -> Sheet:
        paused, chosen, measured = shown
        sheet = Sheet(theme, WIDTH, 44)
        if paused:
            sheet.box((6, 7, 30, 30), "accent_dim")
            tip = Tip("Carry on", action=Action.PAUSE)
            sheet.icon_button((6, 7, 30, 30), "play", self.toggle, tip, "accent")
        else:
            sheet.icon_button(
                (6, 7, 30, 30), "pause", self.toggle, Tip("Pause", action=Action.PAUSE)
            )
        sheet.icon_button(
            (38, 7, 30, 30), "step", self.step, Tip("Single step", action=Action.STEP)
        )
        for left, way, name, end in ((72, -1, "Slower", 0), (WIDTH - 30, 1, "Faster", -1)):
            colour = "edge" if chosen == SPEEDS[end] else "quiet"
            shift, tip = partial(self.shift, way), Tip(name, action=Action[name.upper()])
            sheet.icon_button((left, 7, 24, 30), name.lower(), shift, tip, colour)
        middle = (96 + WIDTH - 30) / 2
        title = "Paused" if paused else "Top speed" if math.isinf(chosen) else _times(chosen)
        colour = "caution" if paused else "text" if chosen == 1 else "accent"
        sheet.text(title, (middle, 14), Type.STRONG, colour, 0.5)
        sheet.text(measured, (middle, 31), Type.SMALL, "quiet", 0.5, room=92)
        sheet.spot((96, 4, WIDTH - 126, 36), "Normal speed", partial(self.choose, 1.0))
        return sheet


def _times(speed: float) -> str:
    """A speed is given to two figures, which keep still for long enough to be read."""
    return f"{float(f'{speed:.2g}'):,g}×"
