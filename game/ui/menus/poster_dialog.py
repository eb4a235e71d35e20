"""Asks how large a poster of the whole factory is to be, and draws it on another thread."""

from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path

from game.errors import InputError, naming
from game.render.poster import LONGEST, Poster, built_area
from game.sim.query.gather import Gatherer
from game.sim.snapshot import Snapshot, View
from game.storage.disk.file_names import stem_for
from game.storage.disk.folders import new_picture_path
from game.storage.disk.replacing import creating
from game.ui.framework.context import Context
from game.ui.menus.file_manager import show_folder
from game.ui.widgets.dialogs import BODY_TOP, BUTTON, INSET, Choice, Dialog, Message
from game.ui.widgets.gauges import paint_bar
from game.ui.widgets.sheet import Sheet
from game.ui.widgets.tabs import paint_tabs
from game.ui.widgets.theme import Theme, Type
from game.world.area import Area

SIDES = {"Small": 4000, "Large": 8000, "Huge": LONGEST}
_WIDTH, _HEIGHT = 460, 232


class PosterDialog(Dialog[tuple[str, str, int | None]]):
    """The factory stands still behind it, so every strip shows the same moment."""

    def __init__(self, context: Context) -> None:
        self._app, self._game, self._notice = context.app, context.game, context.notice
        self._floor = floor = self._game.camera.floor
        self._size = "Large"
        self._area: Area | None = None
        self._percent: int | None = None
        """It is None until the drawing begins, and is then set by the thread that draws."""
        self._game.asker.ask(
            lambda sim: built_area(sim.world.layout(), floor), partial(setattr, self, "_area")
        )

    def shows(self) -> tuple[str, str, int | None]:
        try:
            pixels = self._poster().pixels if self._area else None
        except InputError:
            return self._size, "The factory is spread too far for this size.", self._percent
        words = f"{pixels.width:,} × {pixels.height:,} pixels" if pixels else "Measuring…"
        return self._size, words, self._percent

    def paint(self, theme: Theme, shown: tuple[str, str, int | None]) -> Sheet:
        size, words, percent = shown
        sheet, room = self.frame(theme, "Poster", _WIDTH, _HEIGHT), _WIDTH - 2 * INSET
        about = "One picture of the whole factory, saved with your screenshots."
        sheet.text(about, (INSET, BODY_TOP + 6), Type.SMALL, "quiet", room=room)
        sheet.text(words, (INSET, BODY_TOP + 82), room=room)
        if percent is None:
            tabs = {name: partial(setattr, self, "_size", name) for name in SIDES}
            paint_tabs(sheet, (INSET, BODY_TOP + 28), tabs, size)
            self.choices(sheet, [Choice("Draw", self.confirm), Choice("Cancel", self.close)])
        else:
            paint_bar(sheet, (INSET, BODY_TOP + 39, room, 10), percent / 100)
            # Cancel keeps its place, so that a double click on Draw does not land on it.
            left, top = _WIDTH - INSET - 200, _HEIGHT - INSET - BUTTON
            sheet.button((left, top, 96, BUTTON), "Cancel", self.close)
            sheet.text(f"{percent}%", (left + 152, top + BUTTON / 2), Type.STRONG, "accent", 0.5)
        return sheet

    def confirm(self) -> None:
        if self._area and self._percent is None:
            self._percent = 0
            self._app.in_background(self._draw, self._finished, self._failed)

    def _poster(self) -> Poster:
        assert self._area
        return Poster.of(self._area, self._floor, SIDES[self._size])

    def _draw(self) -> Path | None:
        """It gives None if the dialog or the game was closed first, and then leaves no file."""
        game, poster = self._game, self._poster()
        path = new_picture_path(f"{stem_for(game.name)} poster")
        gatherer = game.runner.ask(Gatherer).result()

        def gather(view: View) -> Snapshot:
            if not (self.is_open and self._app.running):
                raise CancelledError
            return game.runner.ask(lambda _: gatherer.gather(view)).result()

        try:
            with naming(path), creating(path) as file:
                for share in poster.write(file, game.terrain, gather):
                    self._percent = int(100 * share)
        except CancelledError:
            return None
        return path

    def _finished(self, path: Path | None) -> None:
        """A large one takes so long that the player may be away, so the answer waits for them."""
        self.close()
        if not path:
            self._notice.tell("The poster was cancelled.", "camera")
            return
        show = partial(show_folder, self._app, "The screenshots folder", path.parent)
        choices = [Choice("Done"), Choice("Open its folder", show)]
        self._app.ask(Message("The poster is saved", str(path), choices=choices))

    def _failed(self, cause: str) -> None:
        self.close()
        self._app.complain("The poster was not saved")(cause)
