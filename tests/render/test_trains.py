import numpy as np
import pytest

from game.catalog.kind import SOUTH
from game.catalog.schedule import Schedule, Stop
from game.render.scene.land import Land
from game.render.view.camera import Camera
from game.sim.simulation import Simulation
from game.world.area import Area
from game.world.commands import Build
from game.world.layout import Building, Layout
from game.world.site import Site
from game.world.terrain import Terrain


def yard():
    """A train of shapes and paint on a curve, one with no stops, one with no route."""
    site = Site()
    site.put("loader", (4, 12), SOUTH, text="Mine")
    site.put("paint-loader", (9, 12), SOUTH, text="Wells")
    site.put("unloader", (15, 16), text="A mill with a long name")
    for x in range(3, 7):
        site.put("item-source", (x, 10), SOUTH, text="SyCrSyCr")
        site.put("paint-source", (x + 5, 10), SOUTH, text="c")
    stops = Stop("Mine", 40), Stop("Wells", 2), Stop("A mill with a long name", 9)
    site.put("depot", (1, 12), text=Schedule(3, stops).text)
    site.put("depot", (3, 15))
    site.put("depot", (9, 17), text=Schedule(1, (Stop("Nowhere", 1),)).text)
    site.rail((0, 12), (15, 12), (15, 18))
    site.rail((0, 15), (6, 15), (6, 17), (12, 17))
    site.rail((6, 15), (8, 15))
    site.rail((11, 15), (11, 18))
    return site.layout().moved(0, -10)


@pytest.mark.parametrize(("level", "zoom"), [("near", 36), ("middle", 12), ("far", 6)])
def test_a_yard(level, zoom, running, shoot, check):
    simulation = running(yard(), 2950)
    check(f"trains-{level}", shoot(simulation, Camera((648, 360), 8.5, 4.5, zoom)))


def test_trains_are_drawn_alike_at_the_edge_of_the_world(running, shoot):
    far = 999_999_000
    pictures = [
        shoot(running(yard().moved(at, at), 2950), Camera((648, 360), at + 8.5, at + 4.5, 36))
        for at in (0, far - far % 960)
    ]
    assert np.array_equal(*pictures)


@pytest.mark.parametrize("floor", [0, 2])
def test_scenery_keeps_off_the_track(floor, shoot, monkeypatch):
    simulation = Simulation.new(7, threads=1)
    xs, ys, _ = Land(simulation.world.terrain).scenery(Area(-30, 12, 30, 40))
    x, y = int(xs[0]), int(ys[0])
    camera = Camera((40, 40), x + 0.5, y + 0.5, 40, floor)
    bare = shoot(simulation, camera)
    simulation.execute(Build(Layout.of([Building("rail-corner", x, y, floor)])))
    built = shoot(simulation, camera)
    monkeypatch.setattr("game.render.scene.land._SCENERY_IN_1024", 0)
    assert np.array_equal(built, shoot(simulation, camera))
    assert not np.array_equal(bare, shoot(Simulation.new(7, threads=1), camera))


def test_a_long_journey_keeps_no_more_land_than_a_short_one():
    land, kept = Land(Terrain(7)), []
    for x in range(0, 12_000, 50):
        view = Area(x, 0, x + 60, 34)
        list(land.prepare(view, 1))
        assert not list(land.prepare(view, 1))
        kept.append(len(land._pages))
    assert kept[len(kept) // 2] == kept[-1]
