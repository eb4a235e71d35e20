"""Opens the panel of a train and the name of a station, when they are clicked."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from game.catalog.kind import Setting, Tile
from game.catalog.kinds import NUMBER
from game.catalog.schedule import MAX_NAME_LENGTH
from game.errors import InputError
from game.planning.stations import rename
from game.planning.toolset import kind_named
from game.render.target.window import Window
from game.ui.build.builder import Builder
from game.ui.factory.asking import Work
from game.ui.factory.edits import EditKind
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature, Frame
from game.ui.trains.ride import Ride, car_places, train_at
from game.ui.trains.route_map import draw_route
from game.ui.trains.timetable import Timetable
from game.ui.trains.train_panel import TrainPanel
from game.ui.widgets.dialogs import Prompt
from game.ui.widgets.panel import Panel, Pixel
from game.world.commands import Outcome
from game.world.layout import Building

_RIDING_ZOOM = 28
"""The camera comes at least this near to a train that it boards, in design units a tile."""
_REACH_TILES, _REACH_UNITS = 0.6, 12
"""A click this near to a car, by either measure, is on it."""


class TrainControls(Feature):
    def __init__(
        self, context: Context, builder: Builder, ride: Ride, fly_to: Callable[[float, float], None]
    ) -> None:
        self._app, self._game, self._notice = context.app, context.game, context.notice
        self._builder, self.ride = builder, ride
        self.timetable = Timetable(self._app, self._game.asker, self._edit)
        self.panel = TrainPanel(
            self._app,
            context.board,
            self.timetable,
            self._is_ridden,
            self.toggle_ride,
            fly_to,
            lambda: self._game.standing.upgrades,
        )

    def panels(self) -> list[Panel[Any]]:
        return [self.panel]

    def is_open(self) -> bool:
        return self.timetable.depot is not None

    def edited(self, outcome: Outcome, kind: EditKind) -> None:
        """A depot that has just been built opens at once."""
        depots = outcome.placed.where(outcome.placed.rows["kind"] == NUMBER["depot"])
        if kind == EditKind.BUILD and any(map(self.open, depots)):
            self._builder.drop()

    def follow(self, frame: Frame) -> None:
        self.timetable.follow(frame.snapshot.still.revision, frame.seconds)

    def draw(self, window: Window, frame: Frame) -> None:
        table, snapshot = self.timetable, frame.snapshot
        if table.depot and table.report and (train := train_at(snapshot, table.depot)) is not None:
            calls = table.choices if table.is_picking else table.calls
            place = float(train["x"]), float(train["y"])
            draw_route(window, frame, self._game.camera, table.report, place, calls)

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

    def _edit(self, work: Work[Outcome | None]) -> None:
        self._game.asker.ask(
            work, failed=lambda cause: self._notice.warn(f"Nothing was changed. {cause}.")
        )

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
