"""The one object through which the playing screen reaches trains and stations."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

import numpy as np
import pygame

from game.catalog.kind import Setting, Tile
from game.catalog.kinds import NUMBER
from game.catalog.schedule import MAX_NAME_LENGTH
from game.errors import InputError
from game.planning.stations import rename
from game.planning.toolset import kind_named
from game.sim.snapshot import Snapshot
from game.ui.factory.playthrough import Playthrough
from game.ui.hud.gauges import Notice
from game.ui.shell.app import App
from game.ui.trains.ride import Ride, car_places, train_at
from game.ui.trains.route_map import draw_route
from game.ui.trains.timetable import Timetable, Work
from game.ui.trains.train_panel import TrainPanel
from game.ui.widgets.dialogs import Prompt
from game.ui.widgets.panel import Board, Pixel
from game.world.commands import Outcome
from game.world.layout import Building, Layout

_RIDING_ZOOM = 28
"""The camera comes at least this near to a train that it boards, in design units a tile."""
_REACH_TILES, _REACH_UNITS = 0.6, 12
"""A click this near to a car, by either measure, is on it."""


class TrainControls:
    def __init__(
        self,
        app: App,
        game: Playthrough,
        notice: Notice,
        board: Callable[[], Board],
        fly_to: Callable[[float, float], None],
    ) -> None:
        self._app, self._game, self._notice = app, game, notice
        self.timetable, self.ride = Timetable(app, game.runner, self._edit), Ride(game)
        self.panel = TrainPanel(
            app, board, self.timetable, self._is_ridden, self.toggle_ride, fly_to
        )
        self._edits: list[Future[Outcome | None]] = []

    def follow(self, snapshot: Snapshot, seconds: float) -> Snapshot:
        """Once a frame. Returns the snapshot to draw, which a ride may have renewed."""
        while self._edits and self._edits[0].done():
            try:
                self._edits.pop(0).result()
            except InputError as error:
                self._notice.warn(f"Nothing was changed. {error}.")
        self.timetable.follow(snapshot.still.revision, seconds)
        return self.ride.follow(snapshot, seconds)

    def draw(self, window: pygame.Surface, snapshot: Snapshot) -> None:
        """On the map, under the panels."""
        table = self.timetable
        if table.depot and table.report and (train := train_at(snapshot, table.depot)) is not None:
            calls = table.choices if table.is_picking else table.calls
            place = float(train["x"]), float(train["y"])
            draw_route(window, self._app.theme, self._game.camera, table.report, place, calls)

    def click(self, pixel: Pixel) -> bool:
        """Open the train under the mouse, and tell whether there was one."""
        if depot := None if self.timetable.is_picking else self._train_under(pixel):
            self.timetable.open(depot)
        return bool(depot)

    def open(self, building: Building) -> bool:
        """Answer a click on a depot or a station, and tell whether it was either."""
        setting = kind_named(building.kind).setting
        if setting == Setting.SCHEDULE:
            self.timetable.open(building[1:4])
        elif setting == Setting.NAME and self.timetable.is_picking and building.setting:
            self.timetable.add(building.setting)
        elif setting == Setting.NAME:
            self._ask_name(building)
        return setting in (Setting.SCHEDULE, Setting.NAME)

    def open_new(self, placed: Layout) -> bool:
        """Open a depot that has just been built, and tell whether there was one."""
        depots = placed.where(placed.rows["kind"] == NUMBER["depot"])
        return any(map(self.open, depots))

    def dismiss(self) -> bool:
        """Take one step back, and tell whether there was one to take."""
        if self.timetable.is_picking:
            self.timetable.stop_picking()
        elif self.ride.depot:
            self.ride.get_off()
        elif self.timetable.depot:
            self.timetable.close()
        else:
            return False
        return True

    def _edit(self, work: Work) -> None:
        self._edits.append(self._game.runner.ask(work))

    def _is_ridden(self) -> bool:
        return self.ride.depot == self.timetable.depot

    def toggle_ride(self) -> None:
        if self._is_ridden():
            self.ride.get_off()
        elif depot := self.timetable.depot:
            self._app.screen.release()
            self.ride.board(depot, self._app.theme.px(_RIDING_ZOOM))
            self._notice.tell("Riding the train. Pan or press Esc to get off.")

    def _ask_name(self, station: Building) -> None:
        def accept(name: str) -> None:
            if not name.strip():
                raise InputError("A station needs a name.")
            self._edit(partial(rename, station[1:4], name.strip()))

        advice = "Trains that stop here follow the new name. Of several stations with one name, "
        advice += "a train takes the nearest."
        self._app.ask(Prompt("Rename station", advice, station.setting, accept, MAX_NAME_LENGTH))

    def _train_under(self, pixel: Pixel) -> Tile | None:
        snapshot, camera = self._game.snapshot, self._game.camera
        if not snapshot or not len(
            trains := snapshot.trains[snapshot.trains["floor"] == camera.floor]
        ):
            return None
        middles = trains["x"] + 1j * trains["y"]
        cars = np.append(car_places(snapshot)[snapshot.cars["floor"] == camera.floor], middles)
        apart = np.abs(cars - complex(*camera.to_world(pixel)))
        if apart.min() > max(_REACH_TILES, self._app.theme.px(_REACH_UNITS) / camera.zoom):
            return None
        train = trains[np.abs(middles - cars[apart.argmin()]).argmin()]
        return int(train["depot_x"]), int(train["depot_y"]), camera.floor
