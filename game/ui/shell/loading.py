"""The first screen, which shows progress while kernels compile or load."""

import time
from collections.abc import Callable, Sequence

from game.errors import InputError
from game.render.target.window import Window
from game.ui.shell.app import App, Screen
from game.ui.widgets.panel import Board, Panel
from game.ui.widgets.sheet import Act, Sheet
from game.ui.widgets.theme import COLOURS, Theme, Type, icon

Step = tuple[str, Callable[[], object]]

WIDTH = 380
BAR = (0, 190, WIDTH, 8)
SLOW = 3.0
"""After so many seconds the kernels are surely being compiled, and not just loaded."""


class Loading(Screen, Panel[tuple[str, int, bool]]):
    """An `InputError` in a step ends the program, since there is no screen to go back to."""

    def __init__(self, app: App, steps: Sequence[Step], then: Act) -> None:
        self.board = Board([self])
        self._app, self._steps, self._then = app, steps, then
        self._done = 0
        self._began = self._step_began = time.monotonic()
        self._start_step()

    def draw(self, window: Window, seconds: float) -> None:
        window.fill(COLOURS["well"])
        # Each frame takes the interpreter from the compiler, and a bar needs few.
        if time.monotonic() - self._step_began > 1:
            time.sleep(0.05)

    def shows(self) -> tuple[str, int, bool]:
        now = time.monotonic()
        # No step knows how far it is, so the bar creeps towards the step's end.
        creep = 1 - 0.5 ** ((now - self._step_began) / SLOW)
        filled = round(WIDTH * (self._done + creep) / len(self._steps))
        return self._steps[self._done][0], filled, now - self._began > SLOW

    def paint(self, theme: Theme, shown: tuple[str, int, bool]) -> Sheet:
        label, filled, is_slow = shown
        sheet = Sheet(theme, WIDTH, 260, "", "")
        sheet.picture(icon("logo", theme.px(96)), (WIDTH / 2, 50))
        sheet.text("Shapemill", (WIDTH / 2, 136), Type.TITLE, align=0.5)
        sheet.box(BAR, "raised", radius=4)
        sheet.box((*BAR[:2], max(filled, 8), BAR[3]), "accent", radius=4)
        sheet.text(label, (WIDTH / 2, 220), align=0.5, room=WIDTH)
        if is_slow:
            words = "The engine is compiled on first launch. Later starts are quick."
            sheet.text(words, (WIDTH / 2, 244), Type.SMALL, "quiet", align=0.5)
        return sheet

    def _start_step(self) -> None:
        self._step_began = time.monotonic()
        self._app.in_background(self._steps[self._done][1], self._finish_step, _give_up)

    def _finish_step(self, _: object) -> None:
        if self._done + 1 == len(self._steps):
            self._then()
        else:
            self._done += 1
            self._start_step()


def _give_up(cause: str) -> None:
    raise InputError(cause)
