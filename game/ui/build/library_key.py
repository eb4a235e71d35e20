"""Opens the library, and offers to keep the selection in it."""

from game.errors import InputError
from game.ui.build.builder import Builder
from game.ui.build.library_items import LibraryItems
from game.ui.build.library_panel import LibraryPanel
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.input.keys import Action
from game.ui.widgets.dialogs import Message
from game.ui.widgets.sheet import Act
from game.world.layout import Layout


class LibraryKey(Feature):
    def __init__(self, context: Context, builder: Builder, items: LibraryItems) -> None:
        self._context, self._selector, self._items = context, builder.selector, items

    def acts(self) -> dict[Action, Act]:
        return {Action.LIBRARY: lambda: self._selector.when_known(self._show)}

    def _show(self, selection: Layout | None) -> None:
        app, belt_speed = self._context.app, self._context.game.standing.belt_speed
        try:
            library = LibraryPanel(app, self._items, selection, belt_speed)
        except InputError as error:
            app.ask(Message("The library is out of reach", str(error)))
        else:
            app.ask(library)
            library.offer_to_store()
