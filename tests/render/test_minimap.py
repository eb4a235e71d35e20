import numpy as np
import pygame

from game.render.minimap import Minimap
from game.render.view.camera import Camera
from game.sim.simulation import Simulation
from game.world.area import Area
from game.world.commands import Build
from game.world.diagrams import diagram
from tests.render.minimaps import map_image


def test_it_shows_fields_and_loads_where_they_are():
    simulation, camera = Simulation.new(seed=5, threads=1), Camera((160, 120), 0, 0, 1)
    simulation.execute(Build(diagram("I> " + "> " * 12 + "T>", shape="CyCyCyCy").moved(-8, 8)))
    simulation.advance(1200)
    terrain = simulation.world.terrain
    minimap = Minimap(terrain)
    pixels = pygame.surfarray.array3d(map_image(minimap, camera, simulation)).astype(int)
    red, green, blue = pixels.transpose(2, 0, 1)
    is_lake = terrain.tiles(camera.area()).T["paint"] == 1
    assert ((red > green + 8) & (red > blue + 8))[is_lake].mean() > 0.8
    assert (red - blue)[76:84, 68:70].max(1).min() > 60

    simulation.advance(7)
    assert (pygame.surfarray.array3d(map_image(minimap, camera, simulation)) == pixels).all()


def test_fields_show_while_they_are_a_few_pixels_wide():
    simulation, camera = Simulation.new(seed=5, threads=1), Camera((160, 120), 0, 0, 1 / 8)
    terrain = simulation.world.terrain
    minimap = Minimap(terrain)
    image = map_image(minimap, camera, simulation)
    red = pygame.surfarray.array_red(image).astype(int)
    is_lake = terrain.tiles(Area(-636, -476, 644, 484), 8).T["paint"] == 1
    assert np.median(red[is_lake]) > np.median(red[~is_lake]) + 8
