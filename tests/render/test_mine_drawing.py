"""The mine, which is drawn in place of the surface."""

import numpy as np
import pygame
import pytest

from game.catalog.kind import BLOCK, MINE
from game.render.art.seam_signs import Sign, sign_picture
from game.render.minimap import Minimap
from game.render.renderer import Renderer
from game.render.view.camera import Camera
from game.sim.query.gather import Gatherer
from game.sim.simulation import Simulation
from game.world.area import WORLD_LIMIT
from game.world.blocks import in_block, port
from game.world.commands import IS_PLACED, Build
from game.world.layout import Building, Layout
from game.world.mine import GEODE
from tests.render.minimaps import map_image
from tests.render.trunk_scene import beside

X, Y = -12, 11
"""The middle of the first geodes' seam, with seed 7."""


def mine_works():
    """Three drills feed a shaft, beside an idle drill. Two paint drills feed another."""
    simulation = Simulation.new(seed=7, threads=1)
    assert simulation.world.mine.nearest(GEODE).middle == (X, Y)
    x, y = simulation.world.mine.nearest((0, 1)).middle
    pieces = [
        *(in_block("drill", X + n, Y + 1, MINE) for n in range(3)),
        in_block("drill", X + 1, Y - 1, MINE, 3),
        in_block("trunk", X + 3, Y + 1, MINE),
        in_block("trunk-shaft", X + 4, Y + 1, MINE),
        in_block("trunk", X + 5, Y + 1),
        *beside(port("catcher", X + 6, Y + 1, 0), "trash", 1),
        *(in_block("paint-drill", x + n, y + 2, MINE) for n in range(2)),
        in_block("main-shaft", x + 2, y + 2, MINE),
        *(in_block("main", x + n, y + 2) for n in range(3, 40)),
    ]
    assert IS_PLACED[simulation.execute(Build(Layout.of(pieces))).verdicts].all()
    simulation.advance(1807)
    return simulation


@pytest.fixture(scope="module")
def works():
    return mine_works()


def over(x, y, zoom, floor=MINE, size=(600, 360)):
    return Camera(size, (x + 0.5) * BLOCK, (y + 0.5) * BLOCK, zoom, floor)


@pytest.mark.parametrize(
    ("name", "camera"),
    [
        ("near", over(X + 1.5, Y + 1, 16)),
        ("far", over(X + 1.5, Y, 3)),
        ("furthest", over(0, 0, 0.5)),
        ("shaft-head", over(X + 4.5, Y + 1, 12, 0)),
    ],
)
def test_pictures(works, shoot, check, name, camera):
    check(f"mine-{name}", shoot(works, camera))


def test_the_minimap_shows_seams_and_trunks(works, check):
    camera, minimap = over(-5, 5, 0.25, size=(200, 144)), Minimap(works.world.terrain)
    check(
        "mine-map",
        pygame.surfarray.array3d(map_image(minimap, camera, works)),
    )


@pytest.mark.parametrize("zoom", [1, 10, 24])
def test_each_side_hides_the_other_but_for_shafts(shoot, zoom):
    bare, built = Simulation.new(7, threads=1), Simulation.new(7, threads=1)
    surface = Layout.of([in_block("trunk", X, Y, 1), Building("trash", X * BLOCK, Y * BLOCK)])
    built.execute(Build(surface))
    assert np.array_equal(*(shoot(each, over(X, Y, zoom)) for each in (bare, built)))
    bare.execute(Build(surface.joined(Layout.of([in_block("drill", X, Y, MINE)]))))
    assert np.array_equal(*(shoot(each, over(X, Y, zoom, 0)) for each in (bare, built)))


def test_only_one_side_is_gathered(works):
    for floor, kinds in ((MINE, {"drill", "trunk", "trunk-shaft"}), (0, {"trunk", "trunk-shaft"})):
        view = Renderer(None).view(over(X + 3, Y + 1, 8, floor, (1400, 200)))
        still = Gatherer(works).gather(view).still
        assert {piece.kind for piece in still.blocks} == kinds
        assert bool(len(still.buildings)) == (floor == 0)


def test_a_drill_turns_only_while_it_gives(shoot):
    works = mine_works()
    cameras = [over(X + 1, Y + dy, 8, size=(70, 70)) for dy in (1, -1)]
    before = [shoot(works, camera) for camera in cameras]
    works.advance(13)
    same = [np.array_equal(old, shoot(works, c)) for old, c in zip(before, cameras, strict=True)]
    assert same == [False, True]


@pytest.mark.parametrize("place", [X, WORLD_LIMIT // BLOCK - 9])
def test_strips_that_a_pan_adds_fit_the_rest(works, shoot, place):
    camera, renderer = over(place, Y, 4), Renderer(works.world.terrain)
    surface = pygame.Surface(camera.size, 0, 32)
    for _ in range(12):
        camera.pan(37, -21)
        renderer.draw(surface, camera, Gatherer(works).gather(renderer.view(camera)), finish=True)
    assert renderer.overdraw.area.width
    assert np.array_equal(pygame.surfarray.array3d(surface), shoot(works, camera))


def test_the_shore_holds_the_middle_of_each_block_of_a_seam_and_of_no_other(shoot):
    simulation = Simulation.new(7, threads=1)
    x, y = simulation.world.mine.nearest((0, 1)).middle
    picture = shoot(simulation, over(x, y, 1, size=(220, 220))).astype(int)
    for dx, dy in np.ndindex(11, 11):
        red, green, _ = picture[dx * BLOCK + 10, dy * BLOCK + 10]
        if max(abs(dx - 5), abs(dy - 5)) > 2:
            seam = simulation.world.mine.seam_at(x + dx - 5, y + dy - 5)
            assert (red - green > 35) == bool(seam and seam.load == (0, 1))


@pytest.mark.parametrize("grade", [0, 2])
def test_a_seam_of_paint_has_its_pattern(grade):
    plain, patterned = (sign_picture(Sign((0, 1), grade), each) for each in (False, True))
    assert (plain.ladder[0].pixels != patterned.ladder[0].pixels).sum() > 200
