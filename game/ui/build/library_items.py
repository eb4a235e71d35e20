"""What the library offers, starter designs and blueprints alike, and the favourites among them."""

from contextlib import suppress
from functools import partial

from game.errors import InputError
from game.planning.starter.design import Design
from game.planning.starter.designs import all_designs
from game.planning.starter.holding import Fitting
from game.planning.toolset import SLOTS
from game.storage.disk.folders import blueprints_folder
from game.storage.library import Library, LibraryEntry
from game.ui.build.builder import Builder
from game.ui.build.clipboard import Clipboard
from game.ui.shell.app import App

Item = LibraryEntry | Design


def title_of(item: Item) -> str:
    return item.title if isinstance(item, Design) else item.name


class LibraryItems:
    def __init__(self, app: App, builder: Builder, clipboard: Clipboard) -> None:
        self._app, self._builder, self._clipboard = app, builder, clipboard
        self._favourites: tuple[Item, ...] | None = None
        app.in_background(_build_designs, lambda _: None, app.complain("The library has a fault"))

    def designs(self) -> list[Design]:
        """List those whose buildings are all unlocked."""
        return [design for design in all_designs() if not self.lock_on(design)]

    def lock_on(self, item: Item) -> str:
        """Name a locked kind that a design needs, and its machine before any other."""
        if not isinstance(item, Design):
            return ""
        locked = sorted(item.kinds & self._builder.locked)
        return item.job.machine if item.job.machine in locked else next(iter(locked), "")

    def take(self, item: Item) -> None:
        if isinstance(item, LibraryEntry):
            self._clipboard.take_up(partial(Library(blueprints_folder()).load, item))
        elif item.fits_itself:
            self._builder.take_up(Fitting.of_design(item))
        else:
            self._builder.hold_paste(item.layout)

    @property
    def favourites(self) -> tuple[Item, ...]:
        """Those whose files are gone are left out. The disk is read again only after `forget`."""
        if self._favourites is None:
            keys, items = self._app.settings.favourites, list[Item]()
            if keys:
                items += all_designs()
                with suppress(InputError):
                    items += Library(blueprints_folder()).entries()
            known = {_key(item): item for item in items}
            self._favourites = tuple(known[key] for key in dict.fromkeys(keys) if key in known)
        return self._favourites[:SLOTS]

    def forget(self) -> None:
        self._favourites = None

    def is_favourite(self, item: Item) -> bool:
        return _key(item) in self._app.settings.favourites

    def toggle(self, item: Item) -> None:
        if self.is_favourite(item):
            self.follow(item, None)
        elif len(self.favourites) < SLOTS:
            self._keep([*map(_key, self.favourites), _key(item)])
        else:
            raise InputError(f"the shelf holds {SLOTS}, so take the star off another first")

    def follow(self, old: Item, new: Item | None) -> None:
        """Keep a favourite's slot as its file is renamed or moved, or free it."""
        if self.is_favourite(old):
            keys = self._app.settings.favourites
            at = keys.index(_key(old))
            self._keep([*keys[:at], *([_key(new)] if new else []), *keys[at + 1 :]])

    def _keep(self, keys: list[str]) -> None:
        self._app.change_settings(favourites=tuple(keys))
        self.forget()


def _build_designs() -> None:
    """A design takes up to a frame to build, and cards, hints and lessons all look them up."""
    for design in all_designs():
        _ = design.kinds, design.size


def _key(item: Item) -> str:
    if isinstance(item, Design):
        return f"starter/{item.name}"
    # A file's name need not be valid Unicode, which the settings file must be.
    path = item.path.relative_to(blueprints_folder()).as_posix()
    return f"blueprints/{path.encode(errors='backslashreplace').decode()}"
