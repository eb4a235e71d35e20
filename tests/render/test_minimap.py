import pygame

from game.catalog.kind import Family
from game.render.art.files import FAMILY_COLOURS, GROUND
from game.render.minimap import Minimap
from game.render.view.camera import Camera
from game.sim.query.gather import Gatherer
from game.sim.simulation import Simulation


def test_it_shows_fields_and_buildings_where_they_are():
    simulation, camera = Simulation.new(seed=5, threads=1), Camera((120, 90), 10, -5, 1)
    terrain = simulation.world.terrain
    minimap = Minimap(terrain)
    still = Gatherer(simulation).gather(minimap.view(camera)).still
    pixels = pygame.surfarray.array3d(minimap.image(camera, still))
    tiles = terrain.tiles(camera.area()).T
    vortex = (pixels == FAMILY_COLOURS[Family.OTHER]).all(axis=2)
    assert vortex.sum() == vortex[47:53, 47:53].sum() == 36
    assert (
        (pixels != GROUND).any(axis=2) == (vortex | (tiles["low"] != 0) | (tiles["paint"] >= 0))
    ).all()

    camera.jump_to(10**6, 0)
    assert pygame.image.tobytes(minimap.image(camera, still), "RGB") == pygame.image.tobytes(
        minimap.image(camera, None), "RGB"
    )
