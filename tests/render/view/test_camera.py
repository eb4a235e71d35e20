import pytest

from game.render.view.camera import MAX_ZOOM, Camera
from game.render.view.projection import Projection
from game.world.area import WORLD_LIMIT, Area

SIZE = (1920, 1080)


def settle(camera, seconds=1 / 60):
    zooms = [camera.zoom]
    while camera.moving:
        camera.advance(seconds)
        zooms.append(camera.zoom)
        assert len(zooms) < 2 / seconds
    return zooms


@pytest.mark.parametrize("centre", [0, 10**9, -(10**9)])
@pytest.mark.parametrize("zoom", [128, 37, 11.3, 0.7])
def test_the_tile_under_a_pixel_is_the_one_drawn_there(centre, zoom):
    camera = Camera(SIZE, centre + 0.3, centre - 0.6, zoom)
    columns = Projection.of(camera).snapped().columns()
    for x in range(2, SIZE[0] - 2):
        assert columns[x - 2] <= camera.tile_at((x, 0))[0] <= columns[x + 1]
    assert camera.to_screen(camera.to_world((12, 34))) == pytest.approx((12, 34), abs=1e-3)


@pytest.mark.parametrize("centre", [0, 10**9])
def test_zoom_eases_about_the_cursor_and_rests_on_whole_pixels(centre):
    camera = Camera(SIZE, centre, centre, 48)
    under = camera.to_world((100, 900))
    camera.zoom_by(1.4, about=(100, 900))
    zooms = settle(camera)
    assert len(zooms) > 10
    assert zooms == sorted(zooms)
    assert camera.zoom == 67
    assert camera.to_screen(under) == pytest.approx((100, 900), abs=0.01)


def test_easing_does_not_depend_on_the_frame_rate():
    slow, fast = Camera(SIZE), Camera(SIZE)
    for camera, frames in ((slow, 3), (fast, 24)):
        camera.zoom_by(0.5)
        for _ in range(frames):
            camera.advance(0.1 / frames)
    assert 24 < slow.zoom == pytest.approx(fast.zoom)


@pytest.mark.parametrize("factor", [1.01, 0.99])
def test_the_smallest_turn_of_the_wheel_does_something(factor):
    camera = Camera(SIZE, zoom=10)
    camera.zoom_by(factor)
    assert settle(camera)[-1] == (11 if factor > 1 else 9)


def test_zoom_and_place_stop_at_their_limits():
    camera = Camera(SIZE)
    camera.zoom_by(1e9)
    assert settle(camera)[-1] == MAX_ZOOM
    camera.zoom_by(1e-9)
    settle(camera)
    assert camera.area().width == 8000
    camera.pan(1e12, -1e12)
    assert (camera.x, camera.y) == (WORLD_LIMIT, -WORLD_LIMIT)


def test_a_glide_draws_back_and_arrives_exactly():
    camera = Camera(SIZE, zoom=48)
    camera.glide_to(3000.5, -20.5)
    assert min(settle(camera)) < 1
    assert (camera.x, camera.y, camera.zoom) == (3000.5, -20.5, 48)


def test_panning_ends_a_glide():
    camera = Camera(SIZE)
    camera.glide_to(3000, 0)
    camera.advance(0.1)
    camera.pan(0, 0)
    settle(camera)
    assert camera.x < 100


@pytest.mark.parametrize("area", [Area(5, 5, 6, 6), Area(-70, 3, 9, 40), Area(0, 0, 10, 3000)])
def test_a_fitted_area_shows_whole_and_large(area):
    camera = Camera(SIZE)
    camera.fit(area)
    assert camera.area().holds(area)
    assert (
        camera.zoom == MAX_ZOOM or max(area.width / 1920, area.height / 1080) * camera.zoom > 0.85
    )
