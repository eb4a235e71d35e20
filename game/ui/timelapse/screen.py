"""The screen on which a time-lapse is watched."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from game.render.target.window import Window
from game.render.view.camera import Camera
from game.storage.saves.moments import Story
from game.ui.hud.steering import Steering
from game.ui.input.events import PRESSES
from game.ui.input.keys import Action, action_of
from game.ui.menus.save_cards import play_time
from game.ui.shell.app import App, Screen
from game.ui.timelapse.framing import Framing
from game.ui.timelapse.panels import HEIGHT, Controls, Figures, LapseBar, LapseCaption, Status
from game.ui.timelapse.projector import Projector
from game.ui.timelapse.timeline import Timeline
from game.ui.widgets.dialogs import ENTER, Message
from game.ui.widgets.panel import MARGIN, Board
from game.ui.widgets.sheet import Act

SPEEDS = (0.5, 1.0, 2.0, 4.0)
_FORESIGHT = 1.4
"""The camera frames the factory as it will be in so many seconds, which makes up for its easing."""
_PATIENCE = 0.3
"""A wait is mentioned only once it has lasted so many seconds."""


class TimeLapse(Screen):
    def __init__(
        self, app: App, name: str, story: Story, open_copy: Callable[[Path], None], back: Act
    ) -> None:
        self.timeline, self.camera = Timeline(story), Camera(app.window.size)
        self.projector = Projector(app, self.timeline, self._give_up)
        self.is_playing, self.speed = True, 1.0
        self._app, self._name, self._open_copy, self._back = app, name, open_copy, back
        self._framing, self._steering = Framing(self.camera), Steering(self.camera)
        self._is_scrubbing, self._waited = False, 0.0
        earlier, later = partial(self._step, -1), partial(self._step, 1)
        follow = self._framing.take_up
        controls = Controls(self._toggle, earlier, later, self._cycle, follow, self._open, back)
        self.bar = LapseBar(self.timeline, controls, self._status)
        self.board = Board([LapseCaption(self._figures), self.bar])
        self._keys: dict[int, Act] = {pygame.K_LEFT: earlier, pygame.K_RIGHT: later}
        self._keys |= dict.fromkeys(ENTER, self._open)
        self._acts: dict[Action | None, Act] = {
            Action.PAUSE: self._toggle,
            Action.SLOWER: partial(self._shift, -1),
            Action.FASTER: partial(self._shift, 1),
            Action.HOME: follow,
            Action.BACK: back,
        }

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key in self._keys:
            self._keys[event.key]()
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            self._press(event)
        elif event.type == pygame.MOUSEMOTION:
            self._drag(event.pos)
        elif event.type == pygame.MOUSEWHEEL and event.precise_y:
            self._framing.let_go()
            self._steering.wheel(event.precise_y, self._app.mouse)
        elif self._steering.handle(event):
            self._framing.let_go()
        elif event.type == pygame.MOUSEBUTTONUP:
            self._is_scrubbing, self._steering.grip = False, None
        elif event.type in PRESSES and (act := self._acts.get(action_of(event))):
            act()

    def draw(self, window: Window, seconds: float) -> None:
        timeline, projector, mouse = self.timeline, self.projector, self._app.mouse
        can_go_on = projector.can_go_on
        self._waited = 0 if can_go_on else self._waited + seconds
        is_running = self.is_playing and not (self._is_scrubbing or self._app.dialog)
        if is_running and can_go_on:
            timeline.advance(seconds * self.speed)
            self.is_playing = timeline.time < timeline.length
        self.camera.resize(window.size)
        self._steering.advance(seconds)
        if area := projector.area(_FORESIGHT if is_running else 0):
            pace, covered = max(self.speed * is_running, 1), self._app.theme.px(HEIGHT + MARGIN)
            self._framing.advance(area, covered, seconds * pace)
        projector.draw(window, self.camera, seconds, is_running)
        is_over = mouse and not self._app.dialog and self.bar.holds_on_track(mouse)
        self.bar.pointer = mouse if is_over or self._is_scrubbing else None

    def release(self) -> None:
        self._is_scrubbing = False
        self._steering.release()

    def close(self) -> None:
        self.projector.close()

    def _press(self, event: pygame.Event) -> None:
        if not self.board.covers(event.pos):
            self._steering.grip = event.pos
        elif event.button == pygame.BUTTON_LEFT and self.bar.holds_on_track(event.pos):
            self._is_scrubbing, self.is_playing = True, False
            self._drag(event.pos)
        else:
            super().handle(event)

    def _drag(self, pixel: tuple[int, int]) -> None:
        if self._is_scrubbing:
            self.timeline.go_to(self.bar.time_at(pixel[0]))
        elif self._steering.grip:
            self._framing.let_go()
            self._steering.drag_to(pixel)

    def _toggle(self) -> None:
        self.is_playing = not self.is_playing
        if self.is_playing and self.timeline.time == self.timeline.length:
            self.timeline.go_to(0)

    def _step(self, way: int) -> None:
        self.is_playing = False
        self.timeline.step(way)

    def _shift(self, way: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + way, 0), len(SPEEDS) - 1)]

    def _cycle(self) -> None:
        self.speed = SPEEDS[(SPEEDS.index(self.speed) + 1) % len(SPEEDS)]

    def _open(self) -> None:
        self.is_playing = False
        self._open_copy(self.timeline.moments[self.timeline.chosen].path)

    def _give_up(self, cause: str) -> None:
        self._back()
        self._app.ask(Message("No moment could be opened", cause))

    def _status(self) -> Status:
        is_waiting = self._waited > _PATIENCE
        return Status(self.is_playing, self.speed, self._framing.is_following, is_waiting)

    def _figures(self) -> Figures | None:
        """They are those of the picture, which stays as it was while another moment loads."""
        reel, snapshot = self.projector.reel, self.projector.snapshot
        if not (reel and snapshot):
            return None
        return Figures(self._name, snapshot.buildings, play_time(self.timeline.played_in(reel.leg)))
