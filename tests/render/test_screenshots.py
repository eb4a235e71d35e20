"""Fixed scenes against committed pictures. To renew them: pytest tests/render --renew-pictures"""

from pathlib import Path

import pygame
import pytest

from game.render.view.camera import Camera
from game.sim.simulation import Simulation
from game.world.commands import Build

PICTURES = Path(__file__).with_name("pictures")
LEVELS = {"near": ((416, 256), 32), "middle": ((160, 96), 12), "far": ((64, 40), 4)}


@pytest.mark.parametrize("floor", range(3))
@pytest.mark.parametrize("level", LEVELS)
def test_the_workshop(level, floor, workshop, running, shoot, check):
    size, zoom = LEVELS[level]
    check(f"{level}-{floor}", shoot(running(workshop), Camera(size, 6, 3.5, zoom, floor)))


@pytest.mark.parametrize(("level", "zoom"), [("near", 20), ("middle", 8), ("far", 1.5)])
def test_a_new_map(level, zoom, workshop, shoot, check):
    simulation = Simulation.new(seed=7, threads=1)
    simulation.execute(Build(workshop.moved(-6, 4)))
    simulation.advance(900)
    check(f"map-{level}", shoot(simulation, Camera((400, 200), 6, 1, zoom)))


@pytest.mark.parametrize(("zoom", "floor"), [(28, 0), (28, 1), (12, 0)])
def test_paint(zoom, floor, paintworks, shoot, check):
    camera = Camera((20 * zoom, 8 * zoom), -29, -5.5, zoom, floor)
    check(f"paint-{zoom}-{floor}", shoot(paintworks, camera))


def test_a_changed_picture_fails_with_an_image_of_the_difference(request, check, tmp_path):
    if request.config.getoption("--renew-pictures"):
        pytest.skip("it would renew a picture with a spoilt one")
    pixels = pygame.surfarray.array3d(pygame.image.load(PICTURES / "far-0.png"))
    pixels[3, 4] = 255
    with pytest.raises(pytest.fail.Exception, match="1 pixels differ"):
        check("far-0", pixels)
    diff = pygame.image.load(tmp_path / "far-0-diff.png")
    assert diff.get_at((2 * len(pixels) + 3, 4))[:3] == (255, 0, 80)
