import io

import numpy as np
import pygame
import pytest

from game.errors import InputError
from game.render.poster import STRIP_ROWS, Poster
from game.sim.query.gather import Gatherer
from game.sim.simulation import Simulation
from game.world.area import Area
from game.world.commands import Build


@pytest.mark.parametrize("side", [300, 700, 1500])
def test_strips_join_into_the_picture_that_one_shot_gives(side, workshop, shoot):
    simulation = Simulation.new(seed=7, threads=1)
    simulation.execute(Build(workshop.repeated((8, y) for y in range(-30, 30, 8))))
    simulation.advance(900)
    poster, file = Poster.of(simulation.world.layout().area(), 0, side), io.BytesIO()
    shares = list(poster.write(file, simulation.world.terrain, Gatherer(simulation).gather))
    assert len(shares) == -(-poster.pixels.height // STRIP_ROWS) > 1
    assert shares[-1] == 1
    pixels = pygame.surfarray.array3d(pygame.image.load(io.BytesIO(file.getvalue()), "a.png"))
    assert 0.9 * side < max(pixels.shape) <= side
    assert np.array_equal(pixels, shoot(simulation, poster.camera(poster.pixels)))


def test_a_small_factory_gets_a_smaller_poster_and_a_scattered_one_none():
    assert Poster.of(Area(0, 0, 10, 2), 0, 16_000).pixels.width == 18 * 128
    with pytest.raises(InputError, match="spread too far"):
        Poster.of(Area(0, 0, 10**8, 2), 0, 16_000)
