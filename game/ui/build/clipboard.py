"""Copies and pastes through the system's clipboard, as shapez 2 strings."""

from collections.abc import Callable
from functools import partial

from game.errors import InputError
from game.planning.erasing import remove
from game.storage.shapez2.exporting import blueprint_string
from game.storage.shapez2.importing import Imported, parse_blueprint
from game.ui.build.builder import Builder
from game.ui.factory.edits import EditKind
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.hud.advice import skipped_message
from game.ui.input.keys import Action
from game.ui.shell.loading import when_ready
from game.ui.widgets.desktop_clipboard import clipboard_text, put_on_clipboard
from game.ui.widgets.sheet import Act
from game.ui.words.figures import counted
from game.world.arranging import centred
from game.world.layout import Layout


class Clipboard(Feature):
    def __init__(self, context: Context, builder: Builder) -> None:
        self._app, self._builder, self._notice = context.app, builder, context.notice
        self._copied: dict[str, Layout] = {}
        """The latest copy is kept by its string, which saves reading it back."""

    def acts(self) -> dict[Action, Act]:
        return {
            Action.COPY: self.copy,
            Action.CUT: partial(self.copy, cutting=True),
            Action.PASTE: self.paste,
        }

    def copy(self, cutting: bool = False) -> None:
        """A cut removes nothing until its string is on the clipboard."""
        chosen = self._builder.selector.settled()

        def write() -> tuple[Layout, str]:
            return chosen(), blueprint_string(centred(chosen()))

        failed = partial(self._refuse, "Nothing was copied")
        self._app.in_background(write, lambda copy: self._put(*copy, cutting), failed)

    def paste(self) -> None:
        # The empty job makes this wait for a copy that is still being written.
        self._app.in_background(lambda: None, lambda _: self._read(), self._notice.warn)

    def take_up(self, read: Callable[[], Imported]) -> None:
        """Read a blueprint in the background, and put it in the player's hand."""
        refuse = partial(self._refuse, "Nothing to paste")
        when_ready(self._app, partial(self._app.in_background, read, self.hold, refuse))

    def _put(self, layout: Layout, text: str, cutting: bool) -> None:
        if not len(layout):
            self._notice.warn("Select something first: hold Shift and drag a box.")
            return
        try:
            put_on_clipboard(text)
        except InputError as error:
            self._refuse("Nothing was copied", str(error))
            return
        self._copied = {text: layout}
        self._notice.tell(f"{'Cut' if cutting else 'Copied'} {counted(layout.count)}", "copy")
        if cutting:
            self._builder.selector.clear()
            self._builder.edits.run(EditKind.CHANGE, partial(remove, layout))

    def _read(self) -> None:
        text = clipboard_text()
        if text in self._copied:
            self._builder.hold_copy(self._copied[text])
        elif text.strip():
            self.take_up(partial(parse_blueprint, text))
        else:
            self._refuse("Nothing to paste", "the clipboard holds no text")

    def hold(self, blueprint: Imported) -> None:
        if len(blueprint.layout):
            self._builder.hold_paste(blueprint.layout)
        elif not blueprint.skipped:
            self._refuse("Nothing to paste", "the blueprint has no buildings")
        if blueprint.skipped:
            self._app.ask(skipped_message(blueprint.skipped))

    def _refuse(self, outcome: str, cause: str) -> None:
        self._notice.warn(f"{outcome}: {cause}.")
