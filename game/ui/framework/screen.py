"""Runs a list of features over an open factory."""

from typing import TypeVar

import pygame

from game.render.target.window import Window
from game.ui.factory.edits import EditKind
from game.ui.factory.playthrough import Playthrough
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature, Frame
from game.ui.framework.floating import Floating
from game.ui.framework.notice import Notice
from game.ui.input.events import PRESSES
from game.ui.input.hints import Hint
from game.ui.input.keys import Action, action_of
from game.ui.shell.app import App, Screen
from game.ui.widgets.panel import Board, Pixel
from game.ui.widgets.sheet import Act
from game.world.commands import Outcome
from game.world.layout import Building

Added = TypeVar("Added", bound=Feature)


class FeatureScreen(Screen):
    """The screen knows the order of a frame's steps, and nothing of any one feature."""

    def __init__(self, app: App, game: Playthrough) -> None:
        self.game, self.notice, self.board = game, Notice(), Board([])
        self.context = Context(app, game, self.notice, self.board, self.perform)
        self.features: list[Feature] = []
        self.acts: dict[Action, Act] = {Action.BACK: self._back}
        self._app = app
        self._frame: Frame | None = None

    def add(self, feature: Added) -> Added:
        acts = feature.acts()
        if taken := acts.keys() & self.acts.keys():
            raise ValueError(f"{type(feature).__name__} claims actions that are taken: {taken}")
        self.features.append(feature)
        self.acts |= acts
        self.board.panels += feature.panels()
        # A floating panel finds room between those before it.
        self.board.panels.sort(key=lambda panel: isinstance(panel, Floating))
        return feature

    def pause(self) -> None:
        """Esc was pressed, and no feature had anything to dismiss."""

    def perform(self, action: Action) -> None:
        self.acts[action]()

    def hints(self) -> list[Hint]:
        return [hint for feature in self.features for hint in feature.hints()]

    def click(self, pixel: Pixel) -> bool:
        return any(feature.click(pixel) for feature in self.features)

    def open(self, building: Building) -> bool:
        return any(feature.open(building) for feature in self.features)

    def edited(self, outcome: Outcome, kind: EditKind) -> None:
        for feature in self.features:
            feature.edited(outcome, kind)

    def handle(self, event: pygame.Event) -> None:
        if any(feature.handle(event) for feature in self.features):
            return
        if event.type in PRESSES and not event.mod & pygame.KMOD_ALT:
            acts = dict(self.acts)
            for feature in self.features if event.mod & pygame.KMOD_SHIFT else ():
                acts |= feature.acts_with_shift()
            if (action := action_of(event)) and action in acts:
                acts[action]()

    def draw(self, window: Window, seconds: float) -> None:
        game, features = self.game, self.features
        game.camera.resize(window.size)
        game.adopt(self._app.settings)
        for feature in features:
            feature.advance(seconds)
        snapshot = game.exchange()
        game.asker.deliver()
        self._frame = frame = Frame(snapshot, seconds, self._app.theme, self._mouse_on_map())
        for feature in features:
            feature.follow(frame)
        if (dialog := self._app.dialog) and dialog.is_alone:
            features = []
        game.draw(window, [ghost for feature in features for ghost in feature.ghosts(frame)])
        frame.tags.taken += game.renderer.caption_rects()
        for feature in features:
            feature.draw(window, frame)
        frame.tags.draw_offered(window)

    def draw_over(self, window: Window) -> None:
        if frame := self._frame:
            # The panels have just taken their places, and one may now lie under the mouse.
            frame.mouse = self._mouse_on_map()
            for feature in self.features:
                feature.draw_over(window, frame)

    def release(self) -> None:
        for feature in self.features:
            feature.release()

    def close(self) -> None:
        for feature in self.features:
            feature.close()
        self.game.close()

    def _back(self) -> None:
        if not any(feature.dismiss() for feature in self.features):
            self.pause()

    def _mouse_on_map(self) -> Pixel | None:
        mouse = self._app.mouse
        if not mouse or self._app.dialog:
            return None
        is_held = any(feature.holds_mouse() for feature in self.features)
        return mouse if is_held or not self.board.covers(mouse) else None
