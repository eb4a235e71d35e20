"""Named places, and the panel that lists them."""

from collections.abc import Callable, Iterable
from functools import partial

from game.catalog.kind import MINE
from game.errors import InputError
from game.planning.ground import Cell
from game.storage.saves.read_write import Marker
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.input.keys import Action
from game.ui.widgets.dialogs import Choice, Message, Prompt
from game.ui.widgets.panel import Anchor, Panel
from game.ui.widgets.sheet import PAD, Act, Sheet, Tip
from game.ui.widgets.theme import Theme, Type

LONGEST_NAME = 60


class Markers(Panel[tuple[tuple[Marker, ...], int, int]], Feature):
    anchor = Anchor.TOP_RIGHT
    WIDTH, ROW = 212, 28

    def __init__(
        self,
        context: Context,
        markers: Iterable[Marker],
        fly_to: Callable[[float, float, int | None], None],
    ) -> None:
        self.all = tuple(markers)
        self._context, self._app, self._fly_to = context, context.app, fly_to
        self._page = 0

    @property
    def in_sight(self) -> tuple[Marker, ...]:
        return tuple(marker for marker in self.all if marker.in_mine == self._is_below)

    @property
    def _is_below(self) -> bool:
        return self._context.game.camera.floor == MINE

    @property
    def _rows(self) -> int:
        """A low window has room for fewer, between the score and the toolbar."""
        return 6 if self._app.window.height / self._app.theme.scale >= 720 else 4

    def acts(self) -> dict[Action, Act]:
        return {Action.MARKER: self._add_here}

    def _add_here(self) -> None:
        """The marker goes under the mouse, or else in the middle of the window."""
        middle = self._context.game.camera.tile_at(self._app.window.get_rect().center)
        tile = self._context.pointed_tile()
        self.add(tile[:2] if tile else middle)

    def add(self, cell: Cell) -> None:
        def accept(name: str) -> None:
            self.all += (Marker(_checked(name), *cell, self._is_below),)
            self._page = self._pages() - 1

        self._ask_name("New marker", f"Marker {len(self.all) + 1}", cell, accept)

    def rename(self, place: int) -> None:
        old = self.all[place]

        def accept(name: str) -> None:
            self._splice(place, Marker(_checked(name), old.x, old.y, old.in_mine))

        self._ask_name("Rename marker", old.name, (old.x, old.y), accept)

    def delete(self, place: int) -> None:
        marker = self.all[place]
        choices = [Choice("Keep"), Choice("Delete", partial(self._splice, place))]
        about = f"{marker.name:.{LONGEST_NAME}}, at {marker.x:,}, {marker.y:,}"
        self._app.ask(Message("Delete this marker?", about, choices=choices))

    def shows(self) -> tuple[tuple[Marker, ...], int, int] | None:
        return (self.all, self._page % self._pages(), self._rows) if self.all else None

    def paint(self, theme: Theme, shown: tuple[tuple[Marker, ...], int, int]) -> Sheet:
        markers, page, _ = shown
        places = range(len(markers))[page * self._rows :][: self._rows]
        sheet = Sheet(theme, self.WIDTH, 12 + self.ROW * (len(places) + (self._pages() > 1)))
        for row, place in enumerate(places):
            self._paint_row(sheet, 6 + row * self.ROW, place)
        if self._pages() > 1:
            top, words = 6 + len(places) * self.ROW, f"More ({page + 1} of {self._pages()})"
            sheet.text(words, (self.WIDTH / 2, top + self.ROW / 2), Type.SMALL, "quiet", 0.5)
            turn = partial(setattr, self, "_page", page + 1)
            sheet.spot((6, top, self.WIDTH - 12, self.ROW), "More", turn)
        return sheet

    def _paint_row(self, sheet: Sheet, top: float, place: int) -> None:
        marker, middle, right = self.all[place], top + self.ROW / 2, self.WIDTH - 6
        sheet.icon("mine" if marker.in_mine else "marker", (PAD + 7, middle), 16, "caution")
        sheet.text(marker.name, (PAD + 22, middle), room=right - 52 - PAD - 24)
        fly = partial(self._visit, marker)
        sheet.spot((6, top, right - 56, self.ROW), marker.name, fly)
        rename, delete = partial(self.rename, place), partial(self.delete, place)
        sheet.icon_button((right - 48, top + 2, 24, 24), "rename", rename, Tip("Rename"))
        sheet.icon_button((right - 24, top + 2, 24, 24), "trash", delete, Tip("Delete"))

    def _visit(self, marker: Marker) -> None:
        floor = None if marker.in_mine == self._is_below else MINE if marker.in_mine else 0
        self._fly_to(marker.x + 0.5, marker.y + 0.5, floor)

    def _pages(self) -> int:
        return -(-len(self.all) // self._rows)

    def _splice(self, place: int, *new: Marker) -> None:
        self.all = (*self.all[:place], *new, *self.all[place + 1 :])

    def _ask_name(self, title: str, name: str, cell: Cell, accept: Callable[[str], None]) -> None:
        advice = f"At {cell[0]:,}, {cell[1]:,}. Click its name under the minimap to fly there."
        self._app.ask(Prompt(title, advice, name, accept, LONGEST_NAME))


def _checked(name: str) -> str:
    if not name.strip():
        raise InputError("A marker needs a name.")
    return name.strip()
