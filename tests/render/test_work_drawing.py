"""Open machines: the shape stays in view, and passes in and out without a jump."""

from dataclasses import replace

import numpy as np
import pygame
import pytest

from game.catalog.kind import STEPS, Carries, Role, turned
from game.catalog.kinds import KINDS
from game.render.art.poses import POSES
from game.render.art.slots import Slots
from game.render.renderer import Renderer, RenderOptions
from game.render.view.camera import Camera
from game.shapes.codes import parse_shape
from game.sim.query.gather import Gatherer
from game.sim.snapshot import MADE, TAKEN
from game.world.diagrams import diagram
from game.world.layout import Building, Layout

OPEN = [kind for kind in KINDS if kind.looks.is_open]
SHAPES = ("RrCgSb--:RyCySy--", "CwCwCwCw")


def fed(kind, rotation):
    """The machine, with a source at each inlet and a trash at each outlet."""
    buildings = [Building(kind.name, 0, 0, 0, rotation)]
    for number, port in enumerate(kind.connectors):
        (x, y, z), side = turned(port.tile, rotation), (port.side + rotation) % 4
        place = x + STEPS[side][0], y + STEPS[side][1], z, side ^ 2
        if port.carries == Carries.PAINT:
            buildings += [Building("paint-source", *place, "m")] * (port.side == 2)
        elif port.role == Role.IN:
            buildings.append(Building("item-source", *place, SHAPES[number]))
        else:
            buildings.append(Building("trash", *place))
    return Layout.of(buildings)


class Watcher:
    def __init__(self, simulation, floor=0):
        self.simulation, self.gatherer = simulation, Gatherer(simulation)
        self.camera = Camera((192, 192), 0.5, 0.5, 64, floor)
        self.renderer = Renderer(None, RenderOptions(overdraw_cache=False))

    def snapshot(self, lag=0.0):
        view = self.renderer.view(self.camera)
        self.gatherer.gather(view)
        return self.gatherer.read(view, self.simulation.tick - lag)

    def run_until(self, condition):
        for _ in range(600):
            if condition(self.snapshot().work[0]):
                return self.snapshot()
            self.simulation.advance(1)
        pytest.fail("it never happened")

    def draw(self, snapshot, **fields):
        work, surface = snapshot.work.copy(), pygame.Surface(self.camera.size, 0, 32)
        for name, value in fields.items():
            work[name] = value
        # A tank's level falls at each firing, which is no part of the work.
        shown = replace(snapshot, work=work, paint=snapshot.paint[:0])
        self.renderer.draw(surface, self.camera, shown, finish=True)
        return pygame.surfarray.array3d(surface).astype(int)


def changed(first, second):
    """The pixels that differ plainly. A whole shape has about 550."""
    return int((np.abs(first - second).max(-1) > 70).sum())


@pytest.mark.parametrize(("rotation", "floor"), [(0, 0), (1, 1), (2, 0), (3, 0)])
@pytest.mark.parametrize("kind", OPEN, ids=lambda kind: kind.name)
def test_the_work_is_seen_and_begins_and_ends_without_a_jump(kind, rotation, floor, running):
    floor *= "stacker" in kind.name
    watcher = Watcher(running(fed(kind, rotation), 900), floor)
    done = watcher.run_until(lambda work: work["progress"] == 1)
    start, begun, half, ending, end = (
        watcher.draw(done, progress=progress) for progress in (0, 0.002, 0.5, 0.998, 1)
    )
    assert max(changed(start, begun), changed(ending, end)) < 12
    assert min(changed(start, half), changed(half, end)) > 24
    watcher.simulation.advance(1)
    fired = watcher.snapshot(lag=0.999)
    assert fired.work["progress"] == 0
    assert changed(end, watcher.draw(fired)) < 12


def test_a_machine_takes_a_shape_over_from_its_belt_in_the_same_place(running):
    watcher = Watcher(running(diagram("I> > R> > T>").moved(-2, 0), 0))
    snapshot = watcher.run_until(lambda work: work["low"][TAKEN])
    plain = snapshot.items.copy()
    plain["is_worked"] = False
    assert snapshot.items["is_worked"].sum() == 1
    come = (1 / 30, 0)
    by_belt = watcher.draw(replace(snapshot, items=plain), low=0)
    assert changed(watcher.draw(snapshot, come=come), by_belt) == 0
    assert changed(watcher.draw(snapshot, low=0), by_belt) > 300


def test_poses_that_are_reused_or_whose_slot_is_refilled_leave_no_trace(running):
    watcher = Watcher(running(diagram("I> R> T>", shape="RrCgSb--").moved(-1, 0), 900))
    renderer, snapshot = (
        watcher.renderer,
        watcher.run_until(lambda work: 0.4 < work["progress"] < 0.6),
    )
    snapshot = replace(snapshot, items=snapshot.items[:0], work=snapshot.work.copy())
    snapshot.work["low"][:, MADE:] = snapshot.work["high"][:, MADE:] = 0
    first = watcher.draw(snapshot)
    renderer.atlas.poses.used[0] = POSES
    assert changed(watcher.draw(snapshot, progress=0.9), first) > 24
    assert np.array_equal(watcher.draw(snapshot), first)

    renderer.scene.slots = Slots(renderer.atlas, renderer.scene._sprites, 1)
    low, high = ([word, 0, 0, 0, 0] for word in parse_shape("CwCwCwCw"))
    assert changed(watcher.draw(snapshot, low=low, high=high), first) > 24
    assert np.array_equal(watcher.draw(snapshot), first)
