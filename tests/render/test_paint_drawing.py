import numpy as np
import pygame
import pytest

from game.catalog.kind import STEPS, Carries, turned
from game.catalog.kinds import KINDS, NUMBER
from game.render.art.files import COLOURS, GROUND
from game.render.renderer import Renderer
from game.render.view.camera import Camera
from game.shapes.colours import parse_colour
from game.sim.snapshot import MACHINE, PAINT, AreaSnapshot, Snapshot, Stall
from game.world.layout import Building, Layout
from game.world.terrain import NO_PAINT

ZOOM, SIDE = 32, 8
RED = parse_colour("r")
PLUMBED = [k for k in KINDS if any(c.carries == Carries.PAINT for c in k.connectors)]


@pytest.fixture(scope="module")
def picture():
    """Of one building in the middle, as [x, y, channel]."""
    renderer, revisions = Renderer(None), iter(range(10**6))

    def draw(kind, rotation=0, fill=0.0, stall=Stall.NONE):
        camera = Camera((SIDE * ZOOM,) * 2, 0, 0, ZOOM)
        view = renderer.view(camera)
        layout = Layout.of([Building(kind, 0, 0, 0, rotation)])
        paint, machines = np.zeros(1, PAINT), np.zeros(1, MACHINE)
        for records in (paint, machines):
            records["x"], records["y"] = -view.area.left, -view.area.top
            records["kind"], records["rotation"] = NUMBER[kind], rotation
        paint["fills"], paint["colours"], machines["stall"] = fill, RED, stall
        still = AreaSnapshot(view.still_area, view.floors, next(revisions), layout)
        surface = pygame.Surface(camera.size, 0, 32)
        snapshot = Snapshot(view, still, machines=machines, paint=paint)
        renderer.draw(surface, camera, snapshot, finish=True)
        return pygame.surfarray.array3d(surface).astype(int)

    return draw


def is_red(pixels):
    return np.abs(pixels - COLOURS[RED]).max(-1) < 48


@pytest.mark.parametrize("kind", PLUMBED, ids=lambda kind: kind.name)
def test_paint_reaches_every_connector(kind, picture):
    assert not is_red(picture(kind.name)).any()
    for rotation in (0, 3):
        red = is_red(picture(kind.name, rotation, fill=1))
        for port in (c for c in kind.connectors if c.carries == Carries.PAINT):
            centre = np.add(turned(port.tile, rotation)[:2], SIDE / 2 + 0.5)
            edge = centre + np.multiply(STEPS[(port.side + rotation) % 4], 0.495)
            assert red[tuple((edge * ZOOM).astype(int))], (rotation, port)


@pytest.mark.parametrize("kind", ["pipe", "pipe-corner", "tank", "painter"])
def test_more_paint_shows_as_more(kind, picture):
    shown = [is_red(picture(kind, fill=fill)).sum() for fill in (0, 0.001, 0.6, 1)]
    assert shown == sorted(set(shown))


@pytest.mark.parametrize(
    ("kind", "badged"),
    [
        ("painter", {Stall.NO_PAINT, Stall.BLOCKED}),
        ("mixer", {Stall.NO_PAINT, Stall.OTHER_COLOUR}),
        ("cutter", {Stall.NO_PAINT, Stall.BLOCKED}),
        ("splitter", set()),
        ("merger", set()),
        ("extractor", set()),
    ],
)
def test_only_trouble_gets_a_badge(kind, badged, picture):
    working = picture(kind)
    assert {s for s in Stall if (picture(kind, stall=s) != working).any()} == badged


@pytest.mark.parametrize("zoom", [9, 21, 40.5])
def test_a_paint_field_covers_its_own_tiles_and_no_others(zoom, paintworks, shoot):
    terrain, camera = paintworks.world.terrain, Camera((500, 300), -50, -17, zoom)
    pixels = shoot(paintworks, camera).astype(int)
    xs, ys = np.mgrid[-56:-44, -20:-14]
    places = np.array([camera.to_screen(at) for at in np.c_[xs.flat, ys.flat] + 0.5], int)
    tinted = pixels[tuple(places.T)][:, 0] > GROUND[0] + 48
    assert tinted.tolist() == (terrain.fields_at(xs, ys)["paint"] != NO_PAINT).ravel().tolist()
    assert 0 < tinted.sum() < len(tinted)
