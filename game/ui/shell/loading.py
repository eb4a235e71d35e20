"""What the player sees while kernels compile or load: a screen, a dialog and a note."""

from game.render.target.window import Window
from game.ui.shell.app import App, Screen
from game.ui.shell.engine import Engine, Progress
from game.ui.widgets.dialogs import BODY_TOP, BUTTON, INSET, Dialog
from game.ui.widgets.gauges import paint_bar
from game.ui.widgets.panel import Anchor, Board, Panel
from game.ui.widgets.sheet import PAD, Act, Sheet
from game.ui.widgets.theme import COLOURS, Theme, Type, icon

WIDTH = 380
_BAR = 8
_WHY = "The engine is compiled on first launch. Later starts are quick."


class Loading(Screen, Panel[Progress]):
    """The first screen, where a factory is opened with no menu before it."""

    def __init__(self, engine: Engine, to_begin: bool, then: Act) -> None:
        self.board = Board([self])
        self._engine, self._to_begin = engine, to_begin
        self._then: Act | None = then

    def draw(self, window: Window, seconds: float) -> None:
        window.fill(COLOURS["well"])
        if self._then and self._engine.is_ready(self._to_begin):
            then, self._then = self._then, None
            then()

    def shows(self) -> Progress:
        return self._engine.progress if self._then else Progress("Opening the factory", 1)

    def paint(self, theme: Theme, shown: Progress) -> Sheet:
        sheet = Sheet(theme, WIDTH, 260, "", "")
        sheet.picture(icon("logo", theme.px(96)), (WIDTH / 2, 50))
        sheet.text("Shapemill", (WIDTH / 2, 136), Type.TITLE, align=0.5)
        _paint_progress(sheet, 0, 190, shown, "raised")
        return sheet


class EngineWait(Dialog[Progress]):
    def __init__(self, engine: Engine, to_begin: bool, then: Act) -> None:
        self._engine, self._to_begin, self._then = engine, to_begin, then

    def advance(self, seconds: float) -> None:
        if self._engine.is_ready(self._to_begin):
            self.closing(self._then)()

    def confirm(self) -> None:
        """A second Enter, from a player who is tired of waiting, must not cancel."""

    def shows(self) -> Progress:
        return self._engine.progress

    def paint(self, theme: Theme, shown: Progress) -> Sheet:
        height = BODY_TOP + 84 + BUTTON + INSET
        sheet = self.frame(theme, "Getting ready", WIDTH + 2 * INSET, height)
        _paint_progress(sheet, INSET, BODY_TOP + 4, shown)
        sheet.button(
            (INSET + WIDTH - 96, height - INSET - BUTTON, 96, BUTTON), "Cancel", self.close
        )
        return sheet


class CompilingNote(Panel[Progress]):
    anchor = Anchor.BOTTOM_RIGHT

    def __init__(self, app: App) -> None:
        self._app = app

    def shows(self) -> Progress | None:
        engine = self._app.engine
        is_told = engine.is_ready() or isinstance(self._app.dialog, EngineWait)
        return engine.progress if engine.progress.is_compiling and not is_told else None

    def paint(self, theme: Theme, shown: Progress) -> Sheet:
        sheet = Sheet(theme, WIDTH + 2 * PAD, 70 + 2 * PAD)
        _paint_progress(sheet, PAD, PAD + 4, shown)
        return sheet


def when_ready(app: App, act: Act, to_begin: bool = False) -> None:
    """Do something that may call any kernel. Meanwhile the window must not freeze."""
    if app.engine.is_ready(to_begin):
        act()
    else:
        app.ask(EngineWait(app.engine, to_begin, act))


def _paint_progress(
    sheet: Sheet, left: float, top: float, shown: Progress, behind: str = "well"
) -> None:
    middle = left + WIDTH / 2
    paint_bar(sheet, (left, top, WIDTH, _BAR), max(shown.share, _BAR / WIDTH), behind=behind)
    sheet.text(shown.doing, (middle, top + 30), align=0.5, room=WIDTH)
    if shown.is_compiling:
        sheet.text(_WHY, (middle, top + 54), Type.SMALL, "quiet", align=0.5)
