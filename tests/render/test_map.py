"""The distant view: its lines and pulses, its land, and its captions."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pygame
import pytest

from game.render.art import patterns
from game.render.art.files import GROUND
from game.render.renderer import Renderer
from game.render.scene import dissolve
from game.render.scene.captions import Captions, Module
from game.render.view.camera import Camera
from game.shapes.codes import parse_shape
from game.sim.query.gather import Gatherer
from game.sim.simulation import Simulation
from game.world.commands import Build
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from tests.render.test_renderer import drawn

LINE = "I> " + "> " * 24 + "T>"


@pytest.mark.parametrize("zoom", [2, 3, 4.5, 7])
def test_a_bus_is_separate_lines_in_the_colours_of_their_loads(zoom, running, shoot):
    rows = [diagram(LINE, shape=f"C{c}" * 4).moved(0, y) for y, c in enumerate("rrgg")]
    simulation = running(Layout.of(each for row in rows for each in row))
    across = shoot(simulation, Camera((40, 40), 12, 2, zoom))[20].astype(int)
    for channel in (0, 1):
        is_lit = across[:, channel] > across[:, 1 - channel] + 50
        assert np.count_nonzero(np.diff(is_lit.astype(int)) > 0) == 2


def test_pulses_run_the_way_that_the_belt_does(running, shoot):
    simulation, heads = running(diagram(LINE, shape="CrCrCrCr")), []
    for _ in range(2):
        heads.append(shoot(simulation, Camera((24, 6), 12, 0.5, 6))[..., 0].max(1).argmax())
        simulation.advance(32)
    assert (heads[1] - heads[0]) % 24 == 6


def test_no_step_of_the_zoom_changes_the_light_by_much(workshop, shoot):
    simulation = Simulation.new(seed=3, threads=1)
    simulation.execute(Build(workshop.repeated((x, y) for x in (-13, 0) for y in (4, 12))))
    simulation.advance(900)
    for edge in (8, 10):
        far, near = (
            shoot(simulation, Camera((240, 160), 0, 12, edge * by)).reshape(6, 40, 4, 40, 3)
            for by in (0.999, 1.001)
        )
        assert np.abs(far.mean((1, 3)) - near.mean((1, 3))).max() < 8


@pytest.mark.parametrize("edge", [7, 6, 5, 4, 3, 1.5])
def test_the_map_keeps_its_light_as_its_tiles_change_size(edge, workshop, running, shoot):
    simulation = running(
        workshop.repeated((x, y) for x in range(0, 96, 12) for y in range(0, 98, 7)), 600
    )
    size = round(80 * edge), round(80 * edge)
    far, near = (
        (shoot(simulation, Camera(size, 48, 48, edge * by)) - np.array(GROUND)).mean()
        for by in (0.999, 1.001)
    )
    assert far == pytest.approx(near, rel=0.1)


@pytest.mark.parametrize("edge", [2, 1, 0.5])
@pytest.mark.parametrize("way", [1, -1])
def test_the_map_dissolves_as_its_cells_double_or_halve(edge, way, workshop, running):
    simulation = running(
        workshop.repeated((x, y) for x in (0, 12, 24) for y in (0, 7, 14, 21)), 600
    )
    renderer, camera = Renderer(None), Camera((90, 70), 18, 14, edge)
    before, after = (
        Gatherer(simulation).gather(renderer.view(replace(camera, zoom=edge * (1 + by / 100))))
        for by in (way, -way)
    )
    frames = [drawn(renderer, camera, before).astype(int)]
    frames += [drawn(renderer, camera, after, finish=False) for _ in range(dissolve.FRAMES + 1)]
    changes = np.abs(np.diff(frames, axis=0)).mean((1, 2, 3))
    assert 0 < changes.min() <= changes.max() < 0.3 * np.abs(frames[-1] - frames[0]).mean()
    assert np.array_equal(frames[-1], drawn(Renderer(None), camera, after))
    assert renderer.overdraw_rect()


def test_a_map_that_lags_behind_the_zoom_is_stretched(running):
    simulation, renderer = running(diagram(LINE, shape="CrCrCrCr")), Renderer(None)
    snapshot = Gatherer(simulation).gather(renderer.view(Camera((200, 200), 12, 0.5, 7)))
    pixels = drawn(renderer, Camera((120, 60), 12, 0.5, 30), snapshot).astype(int)
    assert set((pixels[..., 0] > pixels[..., 2] + 40).sum(1)) == {12}


def test_the_land_changes_as_one_travels_and_stays_dark(shoot):
    simulation = Simulation.new(seed=7, threads=1)
    pixels = shoot(simulation, Camera((900, 600), 9000, 0, 0.2)).astype(int)
    warmth = pixels[..., 0] - pixels[..., 2]
    assert pixels.max() < 66
    assert warmth.max() - warmth.min() > 25
    assert np.abs(np.diff(pixels, axis=0)).max() < 16  # no more than a line of the grid


def test_the_cache_pulses_as_a_fresh_picture_does(running, shoot):
    simulation, camera = running(diagram(LINE)), Camera((200, 40), 12, 0.5, 5)
    renderer, gatherer = Renderer(None), Gatherer(simulation)
    for _ in range(3):
        simulation.advance(9)
        frame = drawn(renderer, camera, gatherer.gather(renderer.view(camera)))
        assert renderer.overdraw_rect()
        assert np.array_equal(frame, shoot(simulation, camera))


@pytest.mark.parametrize("zoom", [0.3, 0.6, 1, 2.7, 5, 9])
def test_no_caption_covers_another(zoom):
    product, captions = parse_shape("CrCrCrCr"), Captions(zoom)
    boxes = (0, 0, 20, 40), (20, 0, 140, 40), (0, 40, 80, 140), (80, 40, 100, 60)
    captions.add_modules([Module(box, "Paint", product) for box in boxes])
    count = len(captions.boxes)
    stations = Layout.of(Building("loader", x, 200, setting="Yard") for x in range(0, 400, 40))
    captions.add_stations(stations, is_named=True)
    assert count >= 1
    assert len(captions.boxes) >= count + 10
    rects = [pygame.FRect(box[:2], box[2:] - box[:2]) for box in captions.boxes]
    assert not any(one.colliderect(other) for one, other in combinations(rects, 2))


@pytest.mark.parametrize("patterned", [False, True])
def test_the_map_in_pictures(patterned, paintworks, shoot, check, monkeypatch):
    monkeypatch.setattr(patterns, "shown", patterned)
    picture = shoot(paintworks, Camera((420, 260), -25, -5, 4))
    check("map-paint" + "-patterned" * patterned, picture)
