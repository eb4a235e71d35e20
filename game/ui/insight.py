"""The one object through which the playing screen reaches all that explains a factory."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pygame

from game.render.ghosts import Ghost
from game.sim.snapshot import Snapshot
from game.ui.advice import overload_warning
from game.ui.app import App
from game.ui.builder import Builder
from game.ui.gauges import Notice, Words
from game.ui.key_guide import Hint
from game.ui.keys import Action
from game.ui.pace import Pace
from game.ui.panel import Board, Panel, Pixel
from game.ui.playthrough import Playthrough
from game.ui.sheet import Act

_COMING = (Action.STEP, Action.FOLLOW_JAM, Action.VIEW_SHAPE, Action.TEST, Action.FLUSH)


class Insight:
    def __init__(
        self,
        app: App,
        game: Playthrough,
        builder: Builder,
        notice: Notice,
        board: Callable[[], Board],
    ) -> None:
        self._app, self._game, self._builder, self._notice = app, game, builder, notice
        self._board = board
        self.pace = Pace()
        self.fixed_panels: list[Panel[Any]] = []
        """These come first on the board."""
        self.floating_panels: list[Panel[Any]] = []
        """These come last, and find room between the others."""

    def acts(self) -> dict[Action, Act]:
        return {
            **dict.fromkeys(_COMING, lambda: None),
            Action.PAUSE: self.pace.toggle,
            Action.SLOWER: partial(self.pace.shift, -1),
            Action.FASTER: partial(self.pace.shift, 1),
        }

    def hints(self) -> list[Hint]:
        """The keys that apply now."""
        return []

    def overload_warning(self) -> Words | None:
        return overload_warning(self._game.snapshot)

    def dismiss(self) -> bool:
        """Close what is open, and tell whether anything was."""
        return False

    def follow(self, snapshot: Snapshot, seconds: float, mouse: Pixel | None) -> None:
        """Once a frame. `mouse` is given while it is on the map."""

    def ghosts(self, snapshot: Snapshot) -> Iterator[Ghost]:
        yield from ()

    def draw(self, window: pygame.Surface) -> None:
        """On the map, under the panels."""

    def close(self) -> None:
        """Stop what runs in the background."""
