"""The library of blueprints and starter designs: its folders, a search, and a card for each."""

from collections.abc import Callable
from functools import partial

import pygame

from game.errors import InputError
from game.planning.modules.grouping import as_kept
from game.planning.starter.design import Design, Scale
from game.render.art.files import GROUND
from game.render.icons import kind_icon
from game.render.target.window import Window
from game.storage.disk.file_names import checked
from game.storage.disk.folders import blueprints_folder
from game.storage.disk.trash import trash_folder
from game.storage.library import TOP, Library, LibraryEntry, NameTakenError
from game.ui.build.library_faces import BlueprintPreview, Faces
from game.ui.build.library_items import Item, LibraryItems, title_of
from game.ui.shell.app import App
from game.ui.widgets.dialogs import BODY_TOP, BUTTON, INSET, Choice, Message, Prompt
from game.ui.widgets.pager import PAGER_WIDTH, paint_pager
from game.ui.widgets.sheet import Act, Box, Sheet, Tip
from game.ui.widgets.theme import Theme, Type
from game.ui.words.designs import GROUP_NAMES, design_lines, design_summary
from game.ui.words.figures import counted
from game.world.arranging import centred
from game.world.layout import Layout

LONGEST_NAME = 200
_SIDE, _SPACE, _ROW = 184, 12, 32
_CARD, _PICTURE_HEIGHT, _CARD_HEIGHT = 228, 132, 190
_COLUMNS, _ROWS = 3, 2
_LEFT, _TOP = INSET + _SIDE + 16, BODY_TOP + 52
_GRID = _COLUMNS * (_CARD + _SPACE) - _SPACE, _ROWS * (_CARD_HEIGHT + _SPACE) - _SPACE
_FOLDERS_SHOWN = 11


class LibraryPanel(Prompt):
    """The line of text is the search. Enter takes its first match."""

    WIDTH = _LEFT + _GRID[0] + INSET
    HEIGHT = _TOP + _GRID[1] + 16 + BUTTON + INSET
    FIELD = (_LEFT + 30, BODY_TOP, _GRID[0] - 30, 40)

    def __init__(
        self, app: App, items: LibraryItems, selection: Layout | None, belt_speed: int
    ) -> None:
        super().__init__("Library", "", "", lambda _: None, LONGEST_NAME)
        self._app, self._items, self._selection = app, items, selection
        self._belt_speed, self._designs = belt_speed, items.designs()
        self._library = Library(blueprints_folder())
        self._faces = Faces(app, self._library, belt_speed)
        self._folder: str | None = None
        """With None, the blueprints of every folder are shown."""
        self._scale: Scale | None = None
        """Only the starter designs of this scale are shown."""
        self._moving: LibraryEntry | None = None
        """A folder is being chosen for this blueprint."""
        self._page = self._first_folder = 0
        self._searched = ""
        self._list()

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEWHEEL and event.y:
            mouse = self._app.mouse
            on_folders = mouse and mouse[0] < self.rect.left + self._app.theme.px(_LEFT)
            (self._scroll_folders if on_folders else self._turn)(-1 if event.y > 0 else 1)
        elif self._moving and event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self._moving = None
        else:
            super().handle(event)

    def confirm(self) -> None:
        self._follow_search()
        if self._selection and not self._text:
            self.offer_to_store()
        elif entries := self._on_page():
            self._take(entries[0])

    def offer_to_store(self) -> None:
        if self._selection:
            self._ask_to_store(self._selection)

    def shows(self) -> str:
        self._follow_search()
        known = [face is not None for face in self._faces.of(self._on_page())]
        page = [item.name if isinstance(item, Design) else item for item in self._on_page()]
        listed = page, len(self._entries), self._page, self._folders, self._first_folder
        chosen = self._folder, self._scale, self._moving, self._app.settings.favourites
        return repr((listed, known, self._text, chosen))

    def paint(self, theme: Theme, shown: str) -> Sheet:
        sheet = self.frame(theme, self.title, self.WIDTH, self.HEIGHT)
        sheet.box((_LEFT, BODY_TOP, _GRID[0], 40), "well", "edge")
        sheet.icon("search", (_LEFT + 22, BODY_TOP + 20), 18, "quiet")
        self._paint_folders(sheet)
        entries = self._on_page()
        for place, (entry, face) in enumerate(zip(entries, self._faces.of(entries), strict=True)):
            row, column = divmod(place, _COLUMNS)
            left, top = _LEFT + column * (_CARD + _SPACE), _TOP + row * (_CARD_HEIGHT + _SPACE)
            self._paint_card(sheet, left, top, entry, face)
        if not entries:
            self._paint_emptiness(sheet)
        self._paint_foot(sheet)
        return sheet

    def draw_live(self, window: Window, theme: Theme) -> None:
        super().draw_live(window, theme)
        if not self._text:
            words = theme.lettering("Search names and folders", Type.BODY, "quiet")
            at = self.rect.move(theme.px(_LEFT + 48), theme.px(BODY_TOP + 20)).topleft
            window.blit(words, words.get_rect(midleft=at))

    def _paint_folders(self, sheet: Sheet) -> None:
        edge = "caution" if self._moving else ""
        sheet.box((INSET, BODY_TOP, _SIDE, _TOP + _GRID[1] - BODY_TOP), "well", edge)
        folders = self._folders[self._first_folder :][: self._folders_shown()]
        for row, place in enumerate([None, *self._scales(), *folders]):
            box = INSET + 6, BODY_TOP + 6 + row * (_ROW + 2), _SIDE - 12, _ROW
            is_open = place == (self._scale or self._folder) and not self._moving
            if isinstance(place, Scale):
                name, glyph, act = (
                    GROUP_NAMES[place],
                    "settings",
                    partial(self._choose_scale, place),
                )
            else:
                name = place or ("No folder" if self._moving else "All blueprints")
                glyph, act = "folder" if place else "library", partial(self._choose_folder, place)
            if is_open:
                sheet.box(box, "accent_dim")
            middle = box[1] + _ROW / 2
            sheet.icon(glyph, (box[0] + 17, middle), 17, "accent" if is_open else "quiet")
            style, colour = (Type.STRONG, "text") if is_open else (Type.BODY, "quiet")
            sheet.text(name, (box[0] + 34, middle), style, colour, room=box[2] - 40)
            sheet.spot(box, name, act)
        if len(self._folders) > self._folders_shown():
            at = INSET + _SIDE / 2, _TOP + _GRID[1] - 16
            sheet.text("Scroll for more", at, Type.SMALL, "quiet", align=0.5)

    def _paint_card(
        self, sheet: Sheet, left: float, top: float, item: Item, face: BlueprintPreview | None
    ) -> None:
        box, below = (left, top, _CARD, _CARD_HEIGHT), top + _PICTURE_HEIGHT + 6
        sheet.box(box, "raised", "caution" if item == self._moving else "")
        _paint_picture(sheet, (left + 6, top + 6, _CARD - 12, _PICTURE_HEIGHT), face)
        sheet.text(title_of(item), (left + 10, below + 16), Type.STRONG, room=_CARD - 20)
        if isinstance(item, Design):
            if item.scale != Scale.BELT:  # its picture is too small to show the machine
                icon = kind_icon(item.job.machine, sheet.theme.px(40))
                sheet.picture(icon, (left + 32, top + 32))
            detail = design_summary(item, self._belt_speed)
            sheet.text(detail, (left + 10, below + 36), Type.SMALL, "quiet", room=_CARD - 20)
            tip = Tip(item.title, design_lines(item, self._belt_speed))
            sheet.spot(box, item.title, partial(self._take, item), tip)
        else:
            self._paint_blueprint(sheet, box, item, face)
        star, toggle = (left + _CARD - 34, top + 8, 26, 26), partial(self._toggle, item)
        sheet.box(star, "panel")
        if self._items.is_favourite(item):
            sheet.icon_button(star, "star-full", toggle, Tip("Take off the toolbar"), "accent")
        else:
            sheet.icon_button(star, "star", toggle, Tip("Keep on the toolbar"))

    def _paint_blueprint(
        self, sheet: Sheet, box: Box, entry: LibraryEntry, face: BlueprintPreview | None
    ) -> None:
        left, below = box[0], box[1] + _PICTURE_HEIGHT + 6
        size = "" if not face else "Cannot be read" if face.problem else counted(face.buildings)
        detail = " · ".join(filter(None, (size, "" if self._folder else entry.folder)))
        sheet.text(detail, (left + 10, below + 36), Type.SMALL, "quiet", room=_CARD - 98)
        tip = Tip("Cannot be read", (face.problem,)) if face and face.problem else None
        tip = Tip(entry.name, face.ports) if face and face.ports else tip
        sheet.spot(box, entry.name, partial(self._take, entry), tip)
        for place, (glyph, title, act) in enumerate(
            (
                ("trash", "Delete", self._ask_to_delete),
                ("folder", "Move to a folder", self._start_moving),
                ("rename", "Rename", self._ask_to_rename),
            )
        ):
            button = left + _CARD - 32 - 26 * place, below + 23, 26, 26
            sheet.icon_button(button, glyph, partial(act, entry), Tip(title))

    def _paint_emptiness(self, sheet: Sheet) -> None:
        middle, top = _LEFT + _GRID[0] / 2, _TOP + _GRID[1] / 2
        sheet.icon("search" if self._text else "library", (middle, top - 48), 56, "edge")
        words = "Nothing matches that search" if self._text else "No blueprints here yet"
        advice = "Select buildings with Shift and a drag, then come back to keep them."
        sheet.text(words, (middle, top + 4), Type.HEADING, "quiet", align=0.5)
        if not self._text and not self._selection:
            sheet.text(advice, (middle, top + 34), colour="quiet", align=0.5)
        if self._folder and not self._text:
            box = middle - 90, top + 60, 180, BUTTON
            sheet.button(box, "Delete this folder", partial(self._delete_folder, self._folder))

    def _paint_foot(self, sheet: Sheet) -> None:
        top = self.HEIGHT - INSET - BUTTON
        sheet.button((INSET, top, _SIDE, BUTTON), "New folder", self._ask_for_folder, glyph="plus")
        middle = top + BUTTON / 2
        if self._moving:
            sheet.text("Choose its folder on the left.", (_LEFT, middle), colour="caution")
        elif self._pages() > 1:
            box = _LEFT, top, PAGER_WIDTH, BUTTON
            paint_pager(sheet, box, self._page, self._pages(), self._turn)
            words = f"Page {self._page + 1} of {self._pages()}"
            sheet.text(words, (_LEFT + PAGER_WIDTH + 16, middle), colour="quiet")
        elif self._entries:
            sheet.text("Click a blueprint to paste it.", (_LEFT, middle), colour="quiet")
        if selection := self._selection:
            label = f"Keep {counted(selection.count)}"
            self.choices(sheet, [Choice(label, partial(self._ask_to_store, selection))])

    def _list(self) -> None:
        self._folders = self._library.folders()
        own = [] if self._scale else self._library.entries(self._folder, self._text)
        self._entries: list[Item] = [*own, *filter(self._lists, self._designs)]
        self._items.forget()
        self._turn(0)

    def _lists(self, design: Design) -> bool:
        about = f"{design.title} {design.job.name} {design.job.machine}".casefold()
        is_found = all(word in about for word in self._text.casefold().split())
        return is_found and not self._folder and self._scale in (None, design.scale)

    def _scales(self) -> list[Scale]:
        """Nothing can be moved among the starter designs."""
        scales = {design.scale for design in self._designs}
        return [scale for scale in Scale if scale in scales and not self._moving]

    def _folders_shown(self) -> int:
        return _FOLDERS_SHOWN - len(self._scales())

    def _follow_search(self) -> None:
        if self._text != self._searched:
            self._searched, self._page = self._text, 0
            self._list()

    def _pages(self) -> int:
        return -(-len(self._entries) // (_COLUMNS * _ROWS))

    def _on_page(self) -> list[Item]:
        return self._entries[self._page * _COLUMNS * _ROWS :][: _COLUMNS * _ROWS]

    def _turn(self, by: int) -> None:
        self._page = max(min(self._page + by, self._pages() - 1), 0)

    def _scroll_folders(self, by: int) -> None:
        last = len(self._folders) - self._folders_shown()
        self._first_folder = max(min(self._first_folder + by, last), 0)

    def _take(self, item: Item) -> None:
        self.close()
        self._items.take(item)

    def _toggle(self, item: Item) -> None:
        self._change("The toolbar has no room for it", partial(self._items.toggle, item))

    def _choose_scale(self, scale: Scale) -> None:
        self._folder, self._scale, self._page = None, scale, 0
        self._list()

    def _start_moving(self, entry: LibraryEntry) -> None:
        self._moving = entry

    def _choose_folder(self, folder: str | None) -> None:
        if entry := self._moving:
            self._moving = None
            move = partial(self._library.move, entry, folder or TOP)
            self._change("It was not moved", lambda: self._items.follow(entry, move()))
        else:
            self._folder, self._scale, self._page = folder, None, 0
            self._list()

    def _delete_folder(self, folder: str) -> None:
        self._folder = None
        self._change("It was not deleted", partial(self._library.delete_folder, folder))

    def _change(self, failure: str, act: Act) -> None:
        try:
            act()
        except InputError as error:
            self._app.ask(Message(failure, str(error)))
        self._list()

    def _ask_name(self, title: str, advice: str, name: str, use: Callable[[str], object]) -> None:
        def accept(text: str) -> None:
            use(text.strip())
            self._list()

        self._app.ask(Prompt(title, advice, name, accept, LONGEST_NAME))

    def _ask_for_folder(self) -> None:
        def make(name: str) -> None:
            self._library.make_folder(checked(name))
            self._choose_folder(name)

        self._ask_name("New folder", "The search finds folders' names too.", "", make)

    def _ask_to_rename(self, entry: LibraryEntry) -> None:
        def rename(name: str) -> None:
            self._items.follow(entry, self._library.rename(entry, name))

        self._ask_name("Rename blueprint", "Its file is renamed too.", entry.name, rename)

    def _ask_to_delete(self, entry: LibraryEntry) -> None:
        def remove() -> None:
            self._library.delete(entry)
            self._items.follow(entry, None)

        delete = partial(self._change, "It was not deleted", remove)
        choices = [Choice("Keep"), Choice("Delete", delete)]
        about = f"{entry.name:.{LONGEST_NAME}}", f"Its file will be kept in {trash_folder()}"
        self._app.ask(Message("Delete this blueprint?", *about, choices=choices))

    def _ask_to_store(self, layout: Layout) -> None:
        def store(name: str, replace: bool = False) -> None:
            kept = centred(as_kept(layout, name))
            try:
                entry = self._library.store(name, self._folder or TOP, kept, replace=replace)
            except NameTakenError:
                again = partial(self._change, "It was not kept", partial(store, name, True))
                choices = [Choice("Cancel"), Choice("Replace", again)]
                about = name, f"The old one will be kept in {trash_folder()}"
                question = "Replace the blueprint of that name?"
                self._app.ask(Message(question, *about, choices=choices))
            else:
                self._selection = self._scale = None
                self._list()
                if entry in self._entries:
                    self._page = self._entries.index(entry) // (_COLUMNS * _ROWS)

        where = f"the folder {self._folder}" if self._folder else "the library"
        self._ask_name("Name the blueprint", f"It is kept in {where}.", "", store)


def _paint_picture(sheet: Sheet, box: Box, face: BlueprintPreview | None) -> None:
    rect = sheet.rect(box)
    sheet.image.fill(GROUND, rect)
    if face and face.picture:
        fitted = face.picture.get_rect().fit(rect)
        sheet.image.blit(
            pygame.transform.smoothscale(face.picture.convert(32), fitted.size), fitted
        )
    elif face:
        centre = box[0] + box[2] / 2, box[1] + box[3] / 2
        glyph, colour = ("warning", "caution") if face.problem else ("library", "edge")
        sheet.icon(glyph, centre, 40, colour)
