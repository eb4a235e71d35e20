"""The GPU against software, frame after frame, and how little it is sent."""

import math
import random

import numpy as np
import pygame
import pytest

from game.catalog.kind import FLOORS, MINE
from game.render.gpu.tables import ROW, Table
from game.render.renderer import Renderer, RenderOptions
from game.render.scene import dissolve
from game.render.scene.draw_list import ANY_LEVEL, SHADOW, world_layers
from game.render.view.camera import Camera
from game.sim.query.gather import Gatherer
from game.sim.simulation import Simulation
from game.world.commands import Build
from tests.pictures import compare_back_ends
from tests.render.test_renderer import SIZE, edit, town  # noqa: F401
from tests.render.trunk_scene import trunk_works


def pixels(surface):
    return pygame.surfarray.array3d(surface)


@pytest.fixture
def agree(gpu, monkeypatch, tmp_path):
    """Gives a function that draws a frame with each back end, each with its own caches."""
    monkeypatch.setattr("game.render.renderer.CHORE_SECONDS", math.inf)

    def start(simulation, **options):
        terrain, gatherer = simulation.world.terrain, Gatherer(simulation)
        software, other = (Renderer(terrain, RenderOptions(**options)) for _ in range(2))

        def frame(camera):
            snapshot = gatherer.gather(software.view(camera))
            software.draw(surface := pygame.Surface(camera.size, 0, 32), camera, snapshot)
            other.draw(window := gpu.unseen_window(camera.size), camera, snapshot)
            compare_back_ends(pixels(surface), pixels(window.picture()), tmp_path / "diff.png")
            return other

        return frame

    return start


@pytest.mark.parametrize("scale", [1, 0.6])
def test_a_flight_with_edits_looks_the_same(scale, town, agree):  # noqa: F811
    rng, frame, cached = random.Random(scale), agree(town, scale=scale), 0
    camera, zooms = Camera(SIZE, zoom=30, floor=2), [0.4, 3, 7.7, 9, 14, 19, 40]
    for step in range(56):
        if step % 8 == 7:
            camera.jump_to(0, 0, zooms[step // 8] / scale)
            camera.floor = rng.randrange(MINE, FLOORS)
        camera.resize((SIZE[0] + 40 * (step > 30), SIZE[1]))
        camera.pan(*(rng.uniform(-90, 90) for _ in "xy"))
        edit(town, camera, rng)
        town.advance(3)
        cached += bool(frame(camera).overdraw_rect())
    assert cached > 30


@pytest.mark.parametrize("zoom", [2.5, 9, 21, 128])
def test_trunks_look_the_same_from_the_cache(zoom, agree):
    frame, camera = agree(trunk_works()), Camera(SIZE, 30, 22, zoom)
    for _ in range(5):
        camera.pan(140, 60)
        frame(camera)


@pytest.mark.parametrize(("zoom", "floor"), [(30, 1), (3, 0), (30, MINE), (0.5, MINE)])
def test_the_edge_of_the_world_looks_the_same(zoom, floor, workshop, agree):
    simulation, far = Simulation.new(seed=5, threads=1), 10**9 - 40
    simulation.execute(Build(workshop.moved(far, -far)))
    frame, camera = agree(simulation), Camera(SIZE, far + 6, 3 - far, zoom, floor)
    frame(camera)
    assert frame(camera).overdraw_rect()


def test_a_frame_at_rest_takes_two_draw_calls_and_uploads_only_its_list(town, gpu):  # noqa: F811
    camera, renderer, device = Camera(SIZE, 30, 4, 30, 2), Renderer(town.world.terrain), gpu.device
    snapshot = Gatherer(town).gather(renderer.view(camera))
    for _ in range(12):
        calls, sent = device.draw_calls, {n: t.uploaded for n, t in device.tables.items()}
        renderer.draw(gpu.unseen_window(SIZE), camera, snapshot, finish=True)
    assert renderer.timings.sprites > 50
    assert device.draw_calls - calls == 2
    assert [n for n, table in device.tables.items() if table.uploaded > sent[n]] == ["quads"]


def test_a_renderer_changes_back_end_and_takes_pictures_with_either(town, gpu, tmp_path):  # noqa: F811
    camera, renderer = Camera(SIZE, 5, 5, 23, floor=1), Renderer(town.world.terrain)
    snapshot = Gatherer(town).gather(renderer.view(camera))
    renderer.draw(first := pygame.Surface(SIZE, 0, 32), camera, snapshot, finish=True)
    renderer.draw(gpu.unseen_window(SIZE), camera, snapshot, finish=True)
    # Another renderer's sprites take the place of this one's on the device.
    Renderer(town.world.terrain).draw(gpu.unseen_window(SIZE), Camera(SIZE, zoom=50), None)
    calls = gpu.device.draw_calls
    taken = renderer.picture(camera, snapshot)
    compare_back_ends(pixels(first), pixels(taken), tmp_path / "diff.png")
    assert gpu.device.draw_calls > calls
    gpu.device.fault = "it has been closed"
    taken, gpu.device.fault = renderer.picture(camera, snapshot), ""
    assert np.array_equal(pixels(taken), pixels(first))


def test_a_picture_too_large_for_the_device_is_a_fault_and_no_crash(gpu):
    width = gpu.device.context.info["GL_MAX_TEXTURE_SIZE"] + 1
    Renderer(None, RenderOptions(scale=0.5)).draw(
        gpu.unseen_window(SIZE), Camera((2 * width, 8)), None
    )
    fault, gpu.device.fault = gpu.device.fault, ""
    assert f"{width}×4" in fault


def test_a_picture_that_is_read_back_after_the_memory_ran_out_is_a_fault(gpu):
    (window := gpu.unseen_window(SIZE)).picture()
    gpu.device.context.buffer(reserve=2**45)
    window.picture()
    fault, gpu.device.fault = gpu.device.fault, ""
    assert fault == "GL_OUT_OF_MEMORY"


@pytest.mark.parametrize("floor", range(MINE, FLOORS))
@pytest.mark.parametrize("zoom", [1, 9, 14, 20, 64])
def test_a_depth_buffer_can_hold_every_layers_levels(zoom, floor):
    layers = world_layers(zoom, floor, looks_up=MINE < floor < FLOORS - 1)
    covers = (layers["keep"] >> 48 > 128) & (layers["level"] != SHADOW)
    assert all(reach in (level, ANY_LEVEL) for _, _, reach, level in layers[covers].tolist())


@pytest.mark.parametrize(("start", "size"), [(0, 0), (5, 6), (ROW - 1, 12 * ROW + 2), (0, 4 * ROW)])
def test_a_table_takes_bytes_across_its_rows(start, size, gpu):
    table, data = Table(gpu.device.context), np.arange(size).astype(np.uint8) | 1
    table.reserve(8 * ROW)
    table.write(0, np.zeros(8 * ROW, np.int32))
    table.write(start, data)
    expected = bytes(4 * start) + data.tobytes()
    assert table.texture.read() == expected.ljust(32 * ROW, b"\0")


def test_one_map_dissolves_into_the_next_alike(town, agree):  # noqa: F811
    frame, fading = agree(town), 0
    for zoom in np.geomspace(2.1, 1.5, 14):
        fading += bool(frame(Camera(SIZE, zoom=zoom)).scene.dissolve.frames_left)
    assert fading == dissolve.FRAMES
