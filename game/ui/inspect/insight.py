"""The one object through which the playing screen reaches all that explains a factory."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pygame

from game.catalog.kind import Tile
from game.errors import InputError
from game.render.scene.ghosts import Ghost
from game.shapes.codes import parse_shape
from game.shapes.value import NOTHING, Shape
from game.sim.query.diagnosis import Inspection
from game.sim.simulation import Simulation
from game.sim.snapshot import Detail, Snapshot
from game.ui.build.builder import Builder
from game.ui.build.key_guide import Hint
from game.ui.editors.shape_viewer import ShapeViewer
from game.ui.factory.playthrough import Playthrough
from game.ui.hud.advice import overload_warning
from game.ui.hud.gauges import Notice, Words
from game.ui.hud.pace import Pace
from game.ui.input.keys import Action
from game.ui.inspect.card import Card
from game.ui.inspect.probe import Probe
from game.ui.inspect.signs import Signs
from game.ui.inspect.tester import supplies
from game.ui.inspect.trial_panel import TrialPanel
from game.ui.inspect.wire_tags import draw_tags
from game.ui.shell.app import App
from game.ui.widgets.panel import Board, Panel, Pixel
from game.ui.widgets.sheet import Act
from game.ui.widgets.theme import rgb
from game.ui.words.figures import litres_of, trouble_colour
from game.world.commands import Flush, Outcome
from game.world.layout import Layout
from game.world.rig import Rig

Answer = TypeVar("Answer")

_EXAMPLE = "CuCuCuCu:RrRr----:Sb------"
_REACH = 0.4
"""An item counts as hovered while its centre is this near the mouse, in tiles."""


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
        self.pace, self.probe = Pace(game.runner), Probe(game.runner)
        self.signs = Signs(game.camera, game.runner)
        self.card = Card(app, board, self.probe, self.pace)
        self.trial = TrialPanel(app, board, lambda: game.belt_speed, self._fly_to)
        self.fixed_panels: list[Panel[Any]] = [self.pace]
        """These come first on the board."""
        self.floating_panels: list[Panel[Any]] = [self.trial, self.card]
        """These come last, and find room between the others."""
        self._awaited: list[tuple[Future[Any], Callable[[Any], None]]] = []
        self._viewed = parse_shape(_EXAMPLE)
        self._left_at: Pixel | None = None
        """A mouse that has not moved since a flight points at nothing that the player chose."""
        self._await(game.runner.ask(lambda simulation: simulation.world.rig), self._start_from)

    def acts(self) -> dict[Action, Act]:
        return {
            Action.PAUSE: self.pace.toggle,
            Action.STEP: self.pace.step,
            Action.SLOWER: partial(self.pace.shift, -1),
            Action.FASTER: partial(self.pace.shift, 1),
            Action.FOLLOW_JAM: self._follow_jam,
            Action.VIEW_SHAPE: self._view_shape,
            Action.TEST: self._test,
            Action.FLUSH: self._flush,
        }

    def hints(self) -> list[Hint]:
        """The keys that apply now, besides those that the card offers."""
        hints = [Hint((Action.TEST,), "Test the selection")] if self._builder.selection else []
        if not self._builder.tool and not self._builder.selection and self._shape_at_hand():
            hints.append(Hint((Action.VIEW_SHAPE,), "View the shape"))
        if self.pace.paused:
            hints.append(Hint((Action.STEP, Action.PAUSE), "Step, carry on"))
        return hints

    def overload_warning(self) -> Words | None:
        snapshot = self._game.snapshot
        return overload_warning(snapshot) if snapshot and self.pace.falls_behind(snapshot) else None

    def dismiss(self) -> bool:
        """Close what is open, and tell whether anything was."""
        if self.signs.spotlight:
            self.signs.spotlight = None
        elif self.trial.tester.attempt:
            self.trial.tester.abandon()
        else:
            return False
        return True

    def follow(self, snapshot: Snapshot, seconds: float, mouse: Pixel | None) -> None:
        """Once a frame. `mouse` is given while it is on the map."""
        if self._app.mouse != self._left_at or not self.signs.spotlight:
            self._left_at = None
        is_meant = mouse and not self._left_at and snapshot.view.detail != Detail.FAR
        hovered = self._builder.hovered if is_meant else None
        self.probe.follow(hovered, self._game.camera.floor, snapshot.still.area, seconds)
        self.pace.measure(snapshot, seconds)
        self.signs.follow(snapshot, seconds)
        while self._awaited and self._awaited[0][0].done():
            answer, then = self._awaited.pop(0)
            then(answer.result())

    def ghosts(self, snapshot: Snapshot) -> Iterator[Ghost]:
        if light := self.signs.spotlight:
            colour = rgb(trouble_colour(light.inspection))
            yield Ghost(Layout.of([light.inspection.building]), colour, 0.45, wash=0.6)

    def draw(self, window: pygame.Surface) -> None:
        """On the map, under the panels."""
        theme, reading, preview = self._app.theme, self.probe.reading, self._builder.preview
        self.signs.draw(window, theme, reading)
        if reading:
            building = reading.inspection.building
            draw_tags(window, theme, self._game.camera, building, reading.signals)
        elif preview and preview.named:
            draw_tags(window, theme, self._game.camera, preview.named)

    def close(self) -> None:
        self.trial.tester.close()

    def _await(self, answer: Future[Answer], then: Callable[[Answer], None]) -> None:
        self._awaited.append((answer, then))

    def _start_from(self, rig: Rig | None) -> None:
        self.trial.rig = rig or self.trial.rig

    def _pointed_tile(self) -> Tile | None:
        mouse, camera = self._app.mouse, self._game.camera
        if mouse is None or self._board().covers(mouse):
            return None
        return *camera.tile_at(mouse), camera.floor

    def _fly_to(self, inspection: Inspection) -> None:
        self._app.screen.release()
        self._left_at = self._app.mouse
        self.signs.fly_to(inspection, self._game.revision, self._app.theme)

    def _follow_jam(self) -> None:
        tiles = [tile for tile in (self._pointed_tile(), self._nearest_stall()) if tile]
        self._await(self._game.runner.ask(partial(_first_cause, tiles)), self._found)

    def _nearest_stall(self) -> Tile | None:
        """Of the stalled machines in view, the one nearest to the mouse."""
        snapshot, camera = self._game.snapshot, self._game.camera
        if not snapshot or not len(stalled := snapshot.machines[snapshot.machines["stall"] > 0]):
            return None
        x, y = camera.tile_at(self._app.mouse or self._app.window.get_rect().center)
        left, top = snapshot.view.area[:2]
        nearest = stalled[np.hypot(stalled["x"] - (x - left), stalled["y"] - (y - top)).argmin()]
        return left + int(nearest["x"]), top + int(nearest["y"]), int(nearest["floor"])

    def _found(self, cause: Inspection | None) -> None:
        if cause is None:
            self._notice.tell("No machine in view has stalled. Point at a slow one, or at a belt.")
        elif cause.reason:
            self._notice.clear()
            self._fly_to(cause)
        else:
            self._notice.tell("Nothing is holding it up.")

    def _flush(self) -> None:
        if tile := self._pointed_tile():
            self._await(self._game.runner.submit(Flush(*tile)), self._flushed)

    def _flushed(self, outcome: Outcome) -> None:
        self.probe.hurry()
        if dropped := [litres_of(*paint) for paint in outcome.dropped.items()]:
            self._notice.tell(f"Flushed {' and '.join(dropped)}.")
        else:
            self._notice.warn("There is no paint here to flush.")

    def _test(self) -> None:
        layout, rig, terrain = self._builder.selection, self.trial.rig, self._game.terrain
        if layout:
            self.trial.test(layout, supplies(layout, terrain, rig) if terrain else rig)
        else:
            self._notice.warn("Select some buildings first, to test them on the rig.")

    def _view_shape(self) -> None:
        self._viewed = self._hovered_item() or self._shape_at_hand() or self._viewed
        self._app.ask(ShapeViewer(self._viewed))

    def _hovered_item(self) -> Shape | None:
        snapshot, camera, mouse = self._game.snapshot, self._game.camera, self._app.mouse
        if not (snapshot and mouse and self._pointed_tile()):
            return None
        (x, y), area = camera.to_world(mouse), snapshot.view.area
        items = snapshot.items[snapshot.items["floor"] == camera.floor]
        apart = np.hypot(items["x"] - (x - area.left), items["y"] - (y - area.top))
        if not len(items) or apart.min() > _REACH:
            return None
        nearest = items[apart.argmin()]
        return int(nearest["low"]), int(nearest["high"])

    def _shape_at_hand(self) -> Shape | None:
        """In the hovered building or its wire, on the field under the mouse, or in a row."""
        tile, reading, terrain = self._pointed_tile(), self.probe.reading, self._game.terrain
        if not tile:
            return self._listed_shape()
        if reading and reading.inspection.holds:
            return reading.inspection.holds[0]
        if reading and (shapes := [signal for signal in reading.signals if signal[0]]):
            return shapes[-1]
        low, high, _ = terrain.fields_at([tile[0]], [tile[1]])[0].tolist() if terrain else (0, 0, 0)
        return None if (low, high) == NOTHING else (int(low), int(high))

    def _listed_shape(self) -> Shape | None:
        """A row that shows a shape is named by its code."""
        if not (mouse := self._app.mouse):
            return None
        panels = (panel for panel in self._board().panels if panel.rect.collidepoint(mouse))
        for spot in (spot for panel in panels for spot in panel.spots()):
            if spot.rect.collidepoint(mouse):
                with suppress(InputError):
                    return parse_shape(spot.name)
        return None


def _first_cause(tiles: list[Tile], simulation: Simulation) -> Inspection | None:
    """From the first of the tiles that has a building."""
    return next(filter(None, (simulation.first_cause(*tile) for tile in tiles)), None)
