"""Asks for a new game's campaign, packs and seed."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pygame

from game.campaign.reading import campaign
from game.catalog.pack import Pack, check_together
from game.errors import InputError
from game.storage.disk.folders import packs_folder
from game.storage.packs.installed import Installed, installed_packs
from game.ui.factory.opening import parse_seed, random_seed
from game.ui.menus.file_manager import show_folder
from game.ui.menus.pick_list import LIST_HEIGHT, Pick, PickList
from game.ui.shell.app import App
from game.ui.widgets.dialogs import BODY_TOP, BUTTON, INSET, Message, Prompt
from game.ui.widgets.sheet import Sheet, Tip
from game.ui.widgets.theme import Theme, Type

_COLUMN, _BETWEEN = 350, 20
_TOP = BODY_TOP + 20
_NO_PACKS = (
    "Packs add machines and campaigns. Put a pack's folder or zip in the packs folder, and it "
    "shows here."
)


class Start(NamedTuple):
    seed: int
    sandbox: bool
    packs: tuple[Pack, ...]
    campaign_name: str


class NewGame(Prompt):
    WIDTH = 2 * (INSET + _COLUMN) + _BETWEEN
    FIELD = (INSET, _TOP + LIST_HEIGHT + 38, WIDTH - 2 * INSET, 40)

    def __init__(self, app: App, start: Callable[[Start], None]) -> None:
        super().__init__(
            "New game",
            "It decides where the fields lie. The same seed gives the same map.",
            str(random_seed()),
            lambda text: start(self._start(text)),
            longest=19,
            verb="Start",
        )
        self.installed: list[Installed] | None = None
        """None until the packs folder has been read."""
        self._app, self._folder = app, ""
        self._game: str | None = ""
        """A campaign's name, or None for the sandbox."""
        self._ticked: set[str] = set()
        self._games = PickList("Game", (INSET, _TOP), _COLUMN, self._changed)
        self._packs = PickList("Packs", (INSET + _COLUMN + _BETWEEN, _TOP), _COLUMN, self._changed)
        self._look()

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key == pygame.K_TAB:
            names = list(self._offered())
            place = (names.index(self._game) + 1) % len(names)
            self._games.reveal(place)
            self._choose(names[place])
        elif event.type == pygame.MOUSEWHEEL and self._app.mouse:
            under = self._games if self._app.mouse[0] < self.rect.centerx else self._packs
            under.scroll(-event.y)
        elif event.type == pygame.WINDOWFOCUSGAINED:  # the player may have edited a pack meanwhile
            self._look()
        else:
            super().handle(event)

    def paint(self, theme: Theme, shown: str) -> Sheet:
        sheet = super().paint(theme, shown)
        games = [
            Pick(*words, name == self._game, partial(self._choose, name))
            for name, words in self._offered().items()
        ]
        self._games.paint(sheet, games)
        picks = [self._pick(each) for each in self.installed or ()]
        self._packs.paint(sheet, picks, "Looking…" if self.installed is None else _NO_PACKS)
        sheet.text("SEED", (INSET, self.FIELD[1] - 14), Type.CAPTION, "quiet")
        box = INSET, sheet.height - INSET - BUTTON, 164, BUTTON
        sheet.button(box, "Packs folder", self._show_folder, glyph="folder")
        sheet.spot(box, "Packs folder", self._show_folder, Tip("Open it", (self._folder,)))
        return sheet

    def _offered(self) -> dict[str | None, tuple[str, str]]:
        """Give each game's title and description."""
        theirs: dict[str | None, tuple[str, str]] = {
            played.name: (played.title, played.description or f"From {pack.title}.")
            for _, pack, campaigns, _ in self.installed or ()
            if pack
            for played in campaigns
        }
        return {
            "": (campaign().title, campaign().description),
            None: ("Sandbox", "Every machine from the start, and no goals."),
            **theirs,
        }

    def _pick(self, installed: Installed) -> Pick:
        path, pack, _, fault = installed
        if not pack:
            explain = partial(self._app.ask, Message("This pack has a fault", str(path), fault))
            return Pick(path.name, fault, False, explain, is_faulty=True)
        tick = partial(self._toggle, pack.name)
        about = pack.description or path.name
        return Pick(pack.title, about, pack.name in self._ticked, tick, has_box=True)

    def _choose(self, game: str | None) -> None:
        """A campaign brings its own pack."""
        self._game = game
        self._ticked |= {game.partition("/")[0]} if game else set()
        self._changed()

    def _toggle(self, name: str) -> None:
        self._ticked ^= {name}
        if self._game and self._game.partition("/")[0] not in self._ticked:
            self._game = ""
        self._changed()

    def _start(self, seed: str) -> Start:
        whole = (each.pack for each in self.installed or () if each.pack)
        packs = tuple(pack for pack in whole if pack.name in self._ticked)
        check_together(packs)
        return Start(parse_seed(seed), self._game is None, packs, self._game or "")

    def _look(self) -> None:
        def read() -> tuple[str, list[Installed]]:
            return str(packs_folder()), installed_packs()

        self._app.in_background(read, lambda f: self._adopt(*f), partial(self._adopt, installed=[]))

    def _adopt(self, folder: str, installed: list[Installed]) -> None:
        self._folder, self.installed = folder, installed
        self._game = self._game if self._game in self._offered() else ""
        self._changed()

    def _show_folder(self) -> None:
        try:
            show_folder(self._app, "The packs folder", packs_folder())
        except InputError as error:
            self._app.ask(Message("Packs are out of reach", str(error)))

    def _changed(self) -> None:
        self.problem, self._painted = "", None
