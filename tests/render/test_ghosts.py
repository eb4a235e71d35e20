import numpy as np
import pygame
import pytest

from game.render.renderer import Renderer
from game.render.scene.ghosts import Ghost
from game.render.view.camera import Camera
from game.world.diagrams import diagram
from game.world.layout import Building, Layout

RED = (255, 0, 0)


def picture(camera, *ghosts):
    surface = pygame.Surface(camera.size)
    Renderer(None).draw(surface, camera, None, ghosts, finish=True)
    return pygame.surfarray.array3d(surface).astype(int)


@pytest.mark.parametrize("zoom", [40, 10, 4, 0.5])
def test_a_ghost_shows_in_its_colour_where_it_stands(zoom):
    camera = Camera((200, 200), 10**9, -(10**9), zoom)
    layout = Layout.of([Building("trash", 10**9, -(10**9)), Building("trash", 0, 0)])
    pixels = picture(camera, Ghost(layout, RED))
    xs, ys = np.nonzero(pixels[..., 0] > pixels[..., 2] + 20)
    assert len(xs) > 8
    assert 100 <= min(xs.min(), ys.min()) <= max(xs.max(), ys.max()) < 100 + max(zoom, 4)


@pytest.mark.parametrize("zoom", [40, 2])
def test_an_empty_ghost_shows_nothing(zoom):
    camera = Camera((50, 50), zoom=zoom)
    assert np.array_equal(picture(camera, Ghost(Layout.of([]), RED, marks=True)), picture(camera))


def test_a_ghost_may_reach_past_the_floors():
    camera = Camera((80, 40), 1, 0.5, 40)
    lifts = [Building("lift-down-2-left", 0, 0, 0), Building("lift-up-2-left", 1, 0, 2)]
    changed = picture(camera, Ghost(Layout.of(lifts), RED, marks=True)) != picture(camera)
    assert changed[20, 20].any()
    assert changed[60, 20].any()


def test_marks_show_only_where_the_ghost_is_open():
    camera, layout = Camera((200, 120), 1.5, 0.5, 40), diagram("> R> >")
    marked = picture(camera, Ghost(layout, RED, marks=True)) != picture(camera, Ghost(layout, RED))
    assert marked[40:161:40, 60].any(axis=1).tolist() == [True, False, False, True]


def test_paint_connectors_are_marked_unless_they_join():
    camera, layout = Camera((280, 120), 2.5, 0.5, 40), diagram("-> X> -> X> X<")
    marked = picture(camera, Ghost(layout, RED, marks=True)) != picture(camera, Ghost(layout, RED))
    assert marked[40:241:40, 60].any(axis=1).tolist() == [True, False, False, False, True, True]
