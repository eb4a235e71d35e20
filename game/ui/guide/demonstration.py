"""A small factory that runs on the real engine, on the main thread, inside a panel."""

import math

import pygame

from game.catalog.pages import DemoPlan
from game.render.renderer import Renderer, RenderOptions
from game.render.view.camera import Camera
from game.sim.query.gather import Gatherer
from game.sim.simulation import Simulation
from game.sim.tick.live import TICKS_A_SECOND
from game.ui.guide.pages import layout_of, shown_of
from game.ui.widgets.panel import Pixel
from game.world.commands import Build, Replace, SetBeltSpeed, SetGoal
from game.world.rig import Rig
from game.world.stands import STAND_RIG

WARMUP_TICKS = 40 * TICKS_A_SECOND
"""This is long enough to fill every belt, and to leave a tank still filling."""
TURN_TICKS = 150
"""So many ticks pass between two changes of a demonstration's buttons, constants or goal."""


class Demonstration:
    """A demonstration has no thread, so there is nothing to close."""

    def __init__(self, plan: DemoPlan, belt_speed: int) -> None:
        self._plan = plan
        if plan.place:
            self.simulation = simulation = Simulation.new(plan.place.seed, threads=1)
            simulation.execute(SetBeltSpeed(belt_speed))
            simulation.execute(Build(layout_of(plan)))
        else:
            rig = STAND_RIG if plan.machine else Rig()
            self.simulation = simulation = Simulation.on_rig(layout_of(plan), rig, belt_speed, 1)
        self._take_turn(0)
        simulation.advance(WARMUP_TICKS)
        self._time = float(simulation.tick)
        self._gatherer = Gatherer(simulation)
        options = RenderOptions(overdraw_cache=False, detail_levels=False, parallel=False)
        self._renderer = Renderer(simulation.world.terrain, options)
        self._size = 0, 0

    def advance(self, seconds: float) -> None:
        self._time += seconds * TICKS_A_SECOND
        while (left := math.ceil(self._time) - self.simulation.tick) > 0:
            turn, into = divmod(self.simulation.tick - WARMUP_TICKS, TURN_TICKS)
            if not into:
                self._take_turn(turn)
            self.simulation.advance(min(left, TURN_TICKS - into))

    def picture(self, size: Pixel) -> pygame.Surface:
        plan, area = self._plan, shown_of(self._plan)
        floor = plan.lowest + (0 if plan.seen_below else len(plan.floors) - 1)
        centre = (area.left + area.right) / 2, (area.top + area.bottom) / 2
        camera = Camera(size, *centre, floor=floor)
        # A large interface goes past the closest zoom that a player's camera allows.
        camera.zoom = math.ceil(size[0] / area.width)
        picture, is_new, self._size = pygame.Surface(size, 0, 32), self._size != size, size
        view = self._renderer.view(camera)
        self.simulation.catch_up(self._gatherer.clusters_in(view))
        snapshot = self._gatherer.read(view, self._time)
        self._renderer.draw(picture, camera, snapshot, finish=is_new)
        return picture

    def _take_turn(self, turn: int) -> None:
        plan = self._plan
        if plan.turns:
            self.simulation.execute(Build(layout_of(plan, turn), Replace.ANYTHING))
        if plan.goals:
            self.simulation.execute(SetGoal(plan.goals[turn % len(plan.goals)]))
