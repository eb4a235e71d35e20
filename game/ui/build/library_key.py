"""Opens the library, and offers to keep the selection in it."""

from game.errors import InputError
from game.ui.build.builder import Builder
from game.ui.build.clipboard import Clipboard
from game.ui.build.library_panel import LibraryPanel
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.input.keys import Action
from game.ui.widgets.dialogs import Message
from game.ui.widgets.sheet import Act
from game.world.layout import Layout


class LibraryKey(Feature):
    def __init__(self, context: Context, builder: Builder, clipboard: Clipboard) -> None:
        self._app, self._selector, self._clipboard = context.app, builder.selector, clipboard

    def acts(self) -> dict[Action, Act]:
        return {Action.LIBRARY: lambda: self._selector.when_known(self._show)}

    def _show(self, selection: Layout | None) -> None:
        try:
            library = LibraryPanel(self._app, self._clipboard, selection)
        except InputError as error:
            self._app.ask(Message("The library is out of reach", str(error)))
        else:
            self._app.ask(library)
            library.offer_to_store()
