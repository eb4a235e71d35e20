import math
import random

import numpy as np
import pygame
import pytest

from game.render.art.files import COLOURS, GRID, GROUND
from game.render.art.tints import mixed
from game.render.pixels import sharing
from game.render.renderer import Renderer, RenderOptions, Timings
from game.render.scene.ground import BLOCK_SHADE, TILE_SHADE
from game.render.view.camera import Camera
from game.sim.query.gather import Gatherer
from game.sim.simulation import Simulation
from game.sim.snapshot import Detail
from game.world.area import Area
from game.world.commands import Build, Clear, Replace
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from tests.seeds import seeded

SIZE = (333, 217)


def drawn(renderer, camera, snapshot, finish=True, depth=32):
    surface = pygame.Surface(camera.size, 0, depth)
    renderer.draw(surface, camera, snapshot, finish=finish)
    return pygame.surfarray.array3d(surface)


def afresh(simulation, camera, snapshot=None, **options):
    renderer = Renderer(simulation.world.terrain, RenderOptions(overdraw_cache=False, **options))
    return drawn(renderer, camera, snapshot or Gatherer(simulation).gather(renderer.view(camera)))


def is_bare(pixels):
    return ((pixels >= GROUND) & (pixels <= mixed(GROUND, GRID, BLOCK_SHADE / TILE_SHADE))).all(
        axis=-1
    )


@pytest.fixture
def town(workshop):
    simulation = Simulation.new(seed=3, threads=1)
    places = [(x, y) for x in range(-52, 52, 13) for y in range(-32, 32, 8)]
    simulation.execute(Build(workshop.repeated(places)))
    simulation.advance(600)
    return simulation


def edit(simulation, camera, rng):
    x, y = (round(centre + rng.uniform(-200, 200) / camera.zoom) for centre in (camera.x, camera.y))
    if rng.random() < 0.4:
        simulation.execute(Clear(Area(x, y, x + rng.randint(1, 4), y + 2), rng.randrange(3)))
    else:
        kind = rng.choice(["belt", "corner", "cutter", "stacker", "label", "tank"])
        building = Building(
            kind, x, y, rng.randrange(2), rng.randrange(4), "Hi" * (kind == "label")
        )
        simulation.execute(Build(Layout.of([building]), Replace.ANYTHING))


@seeded(range(6))
def test_a_frame_from_the_cache_equals_one_drawn_afresh(seed, town, monkeypatch):
    rng, scale = random.Random(seed), (1, 1, 0.5)[seed % 3]
    camera, gatherer = Camera(SIZE, zoom=30, floor=2), Gatherer(town)
    renderer, reused = Renderer(town.world.terrain, RenderOptions(scale)), 0
    for step in range(120):
        # One chore or all of them, so that the machine's speed decides nothing.
        monkeypatch.setattr("game.render.renderer.CHORE_SECONDS", math.inf if step % 2 else 0)
        if step % 15 == 14:
            camera.jump_to(0, 0, rng.choice([0.4, 3, 7.7, 9, 13.3, 17, 24.6, 40, 77]))
        camera.pan(*(rng.uniform(-1, 1) * rng.choice([3, 30, 30, 150]) for _ in "xy"))
        if rng.random() < 0.05:
            camera.floor = rng.randrange(3)
        for _ in range(rng.choice([0, 0, 1, 3] + [70] * (step == 50))):
            edit(town, camera, rng)
        town.advance(rng.randrange(4))
        snapshot, painted = gatherer.gather(renderer.view(camera)), renderer.overdraw.painted
        frame = drawn(renderer, camera, snapshot, finish=step % 3 == 0)
        if step % 3 == 0:
            assert np.array_equal(frame, afresh(town, camera, snapshot, scale=scale)), step
            mostly_kept = renderer.overdraw.painted - painted < SIZE[0] * SIZE[1] * scale**2
            reused += bool(renderer.overdraw_rect()) and mostly_kept
    assert reused > 15


def test_an_edit_redraws_only_what_it_touches(town):
    camera, gatherer = Camera((800, 600), 30, 0, 32), Gatherer(town)
    renderer = Renderer(town.world.terrain)
    before = drawn(renderer, camera, gatherer.gather(renderer.view(camera)))
    painted = renderer.overdraw.painted
    town.execute(Build(Layout.of([Building("trash", 25, 3)])))
    after = drawn(renderer, camera, gatherer.gather(renderer.view(camera)))
    assert not np.array_equal(before, after)
    assert 32**2 <= renderer.overdraw.painted - painted <= (4 * 32) ** 2


def test_more_edits_than_a_snapshot_lists_all_show(running):
    simulation = running(diagram(">"), 0)
    camera, gatherer, renderer = Camera(SIZE, 5, 5, 16), Gatherer(simulation), Renderer(None)
    drawn(renderer, camera, gatherer.gather(renderer.view(camera)))
    replaced = Layout.of([Building("label", 0, 0)])
    simulation.execute(Build(replaced, Replace.ANYTHING))
    for x in range(63):  # this leaves only half of the first edit's areas on the list
        simulation.execute(Build(Layout.of([Building("belt", 100 + x, 0)])))
    snapshot = gatherer.gather(renderer.view(camera))
    assert np.array_equal(drawn(renderer, camera, snapshot), afresh(simulation, camera))


def test_a_resting_view_becomes_the_finished_picture(town):
    camera, renderer = Camera(SIZE, 5, 5, 23, floor=1), Renderer(town.world.terrain)
    snapshot = Gatherer(town).gather(renderer.view(camera))
    frames = [drawn(renderer, camera, snapshot, finish=False) for _ in range(150)]
    finished = afresh(town, camera, snapshot)
    assert not np.array_equal(frames[0], finished)
    assert np.array_equal(frames[-1], finished)


@pytest.mark.parametrize("zoom", [48, 17, 9, 3, 0.5])
@pytest.mark.parametrize("place", [(10**9, 10**9), (-(10**9), -(10**9)), (10**9, -(10**9))])
def test_a_factory_looks_the_same_at_the_edge_of_the_world(place, zoom, workshop, running):
    home = afresh(running(workshop), Camera(SIZE, 6.25, 3.5, zoom, 2))
    camera = Camera(SIZE, place[0] + 6.25, place[1] + 3.5, zoom, 2)
    assert not is_bare(home).all()
    assert np.array_equal(afresh(running(workshop.moved(*place)), camera), home)


@pytest.mark.parametrize("rotation", range(4))
def test_a_belt_has_no_seam_while_zooming(rotation, running):
    places = [(0, i) if rotation % 2 else (i, 0) for i in range(-90, 90)]
    simulation = running(Layout.of(Building("belt", *place, 0, rotation) for place in places), 0)
    camera, renderer = Camera((301, 301), 0.5, 0.5), Renderer(None)
    for zoom in np.geomspace(128, 3, 150):
        camera.jump_to(0.5, 0.5, zoom)
        frame = drawn(renderer, camera, Gatherer(simulation).gather(renderer.view(camera)), False)
        # From afar a line keeps to whole pixels, and may lie one beside the tile's middle.
        across = slice(150 - (zoom < 8), 151)
        along = frame[across].max(0) if rotation % 2 else frame[:, across].max(1)
        assert (along.sum(axis=1) > sum(GRID) + 20).all(), zoom


def test_the_view_asked_for_holds_the_next_frames_too():
    camera, renderer, views = Camera((1920, 1080), zoom=100), Renderer(None), []
    for frame in range(240):
        if frame % 6 == 0:
            camera.zoom_by(1 / 1.2, about=(300, 200))
        camera.pan(25, -10)
        camera.advance(1 / 60)
        views.append(renderer.view(camera))
        assert views[-1].still_area.holds(views[-1].area)
        assert views[max(frame - 1, 0)].area.holds(camera.area())
        assert views[max(frame - 3, 0)].still_area.holds(camera.area())
    assert {view.detail for view in views} == set(Detail)


def test_the_floors_above_and_below_are_dim_or_hidden(running):
    simulation = running(diagram(".", "R>"), 0)

    def brightness(floor, **options):
        pixels = afresh(simulation, Camera((32, 32), 0.5, 0.5, 32, floor), **options)
        return 0 if is_bare(pixels).all() else int(pixels.sum())

    assert brightness(0, floor_above=False) == brightness(2, lower_floors=False) == 0
    assert 0 < brightness(0) < 0.7 * brightness(1)
    assert 0 < brightness(2) < 0.7 * brightness(1)


def test_the_floor_above_never_veils_the_players_machines_or_items(running):
    floors = "I> > > S> > > T>", "I> > > > > > T>"
    simulation = running(diagram(*floors, ". . . . . . . R>", shape="RrRrRrRr"))
    camera = Camera((256, 32), 4, 0.5, 32)
    shown, hidden = (afresh(simulation, camera, floor_above=on) for on in (True, False))
    is_item = (hidden == COLOURS[1]).all(-1)
    assert is_item.sum() > 400
    assert np.array_equal(shown[is_item], hidden[is_item])
    assert np.array_equal(shown[104:120, 8:24], hidden[104:120, 8:24])
    assert not np.array_equal(shown, hidden)
    assert is_bare(shown[236:]).all()


def test_hiding_the_floor_above_takes_it_out_of_the_cache(running):
    simulation, camera = running(diagram(".", "I> > > T>")), Camera(SIZE, zoom=32)
    renderer, gatherer = Renderer(None), Gatherer(simulation)
    for shows in (True, False, True):
        renderer.options.floor_above = shows
        frame = drawn(renderer, camera, gatherer.gather(renderer.view(camera)))
        assert is_bare(frame).all() != shows


@pytest.mark.parametrize("kind", ["belt", "corner", "extractor"])
def test_a_direction_is_plain_at_sixteen_pixels_a_tile(kind, running):
    def picture(rotation):
        simulation = running(Layout.of([Building(kind, 0, 0, 0, rotation)]), 0)
        return afresh(simulation, Camera((16, 16), 0.5, 0.5, 16)).astype(int)

    assert (np.abs(picture(0) - picture(2)).min(-1) > 45).sum() >= 10


def test_items_pass_under_the_floor_above_and_under_caps_but_over_open_machines(running):
    simulation = running(diagram("I> > S> R> > T>", ". . . . v", shape="RrRrRrRr"))
    seen = np.zeros(6, bool)
    for _ in range(20):
        simulation.advance(3)
        centres = afresh(simulation, Camera((192, 32), 3, 0.5, 32, floor=1))[16::32, 12].astype(int)
        seen |= centres[:, 0] > centres[:, 2] + 30
    assert seen[1:5].tolist() == [True, False, True, False]


def test_machines_belts_and_the_vortex_move(running):
    new_map = Simulation.new(seed=1, threads=1)
    for simulation, x in (
        (running(diagram("I> R> T>")), 1.5),
        (running(diagram(">")), 0.5),
        (new_map, 1),
    ):
        camera = Camera((24, 24), x, 0.5, 48)
        before = afresh(simulation, camera)
        simulation.advance(12)
        assert not np.array_equal(afresh(simulation, camera), before)


def test_nothing_grows_on_a_building(monkeypatch):
    simulation, camera = Simulation.new(seed=1, threads=1), Camera((640, 640), 0, 20, 32)
    area = camera.area()
    tiles = [(x, y) for x in range(area.left, area.right) for y in range(area.top, area.bottom)]

    def scenery_shows():
        with monkeypatch.context() as patch:
            patch.setattr("game.render.scene.scene.Scene._add_scenery", lambda *_: None)
            without = afresh(simulation, camera)
        return (without != afresh(simulation, camera)).any()

    assert scenery_shows()
    simulation.execute(Build(diagram(">").repeated(tiles)))
    assert not scenery_shows()


@pytest.mark.parametrize(("zoom", "floor"), [(19, 2), (9, 0), (2.5, 0), (0.5, -1)])
def test_any_number_of_threads_draws_what_one_does(zoom, floor, town, monkeypatch):
    camera = Camera((500, 700), zoom=zoom, floor=floor)
    alone = afresh(town, camera, parallel=False)
    monkeypatch.setattr(sharing, "WORTH_SHARING", 1)
    for threads in (2, 3, 16):
        monkeypatch.setattr(sharing, "THREADS", threads)
        assert np.array_equal(afresh(town, camera), alone), threads


def test_half_scale_doubles_the_pixels_of_a_picture_half_the_size(town):
    small = afresh(town, Camera((160, 100), zoom=20))
    large = afresh(town, Camera((320, 200), zoom=40), scale=0.5)
    assert np.array_equal(large, small.repeat(2, axis=0).repeat(2, axis=1))


@pytest.mark.parametrize("scale", [1, 0.75, 0.3, 2.5])
@pytest.mark.parametrize("size", [(1, 1), (7, 33), (101, 3)])
def test_every_pixel_of_a_surface_is_drawn_and_none_beside_it(size, scale, town):
    whole = pygame.Surface((120, 50), pygame.SRCALPHA)
    camera, renderer = Camera(size), Renderer(town.world.terrain, RenderOptions(scale))
    snapshot = Gatherer(town).gather(renderer.view(camera))
    renderer.draw(whole.subsurface((5, 6), size), camera, snapshot)
    opaque = pygame.mask.from_surface(whole, 254)
    assert opaque.count() == size[0] * size[1]
    assert whole.get_bounding_rect() == pygame.Rect((5, 6), size)


def test_a_window_of_no_size_is_left_alone():
    renderer = Renderer(None)
    renderer.draw(pygame.Surface((0, 9)), Camera((0, 9)), None)
    assert renderer.timings == Timings()


def test_labels_and_fields_that_had_to_wait_appear(town, monkeypatch):
    words = [Building("label", 8, y, 1, 0, f"Row {y}") for y in range(-3, 4)]
    town.execute(Build(Layout.of(words), Replace.ANYTHING))
    monkeypatch.setattr("game.render.renderer.CHORE_SECONDS", 0)
    camera, renderer = Camera(SIZE, 11, 0, 32, floor=1), Renderer(town.world.terrain)
    snapshot = Gatherer(town).gather(renderer.view(camera))
    drawn(renderer, camera, snapshot, finish=False)
    assert len(renderer.scene.slots) == 1
    frames = [drawn(renderer, camera, snapshot, finish=False) for _ in range(40)]
    assert np.array_equal(frames[-1], afresh(town, camera, snapshot))


@pytest.mark.parametrize(("kind", "reach"), [("constant", 1), ("label", 3)])
def test_a_setting_out_of_sight_takes_no_slot(kind, reach, running):
    def slots_taken(tiles_above):
        simulation = running(Layout.of([Building(kind, 0, -2 - tiles_above, setting="7")]), 0)
        camera, renderer = (
            Camera((128, 128), 0, 0, 32),
            Renderer(None, RenderOptions(overdraw_cache=False)),
        )
        view = renderer.view(camera)._replace(still_area=Area(-20, -20, 20, 20))
        drawn(renderer, camera, Gatherer(simulation).gather(view))
        return len(renderer.scene.slots)

    assert (slots_taken(reach), slots_taken(reach + 1)) == (1, 0)


def test_buildings_smaller_than_a_pixel_show_at_the_edges_too(running):
    belts = diagram(">").repeated((x, y) for x in range(-90, 90, 5) for y in range(-90, 90, 5))
    simulation = running(belts, 0)
    for step in range(5):
        small, large = (
            afresh(simulation, Camera(size, 1.1 * step, 0.7 * step, 0.45), detail_levels=False)
            for size in ((40, 30), (44, 34))
        )
        assert np.array_equal(small, large[2:-2, 2:-2])


def test_a_surface_of_another_format_gets_the_same_picture(town):
    camera, renderer = Camera(SIZE), Renderer(town.world.terrain)
    snapshot = Gatherer(town).gather(renderer.view(camera))
    assert np.array_equal(drawn(renderer, camera, snapshot, depth=24), afresh(town, camera))


@pytest.mark.parametrize(("then", "now"), [(3, 20), (20, 3), (10, 128), (128, 0.1), (0.1, 128)])
def test_the_snapshot_of_an_earlier_zoom_still_shows_its_buildings(then, now, running):
    simulation, renderer = running(diagram("R>").repeated([(0, 0), (1, 0)]), 0), Renderer(None)
    snapshot = Gatherer(simulation).gather(renderer.view(Camera(SIZE, zoom=then)))
    assert not is_bare(drawn(renderer, Camera(SIZE, zoom=now), snapshot)).all()


def test_without_detail_levels_far_is_drawn_like_near(town):
    renderer = Renderer(town.world.terrain, RenderOptions(detail_levels=False))
    camera = Camera(SIZE, zoom=2)
    drawn(renderer, camera, Gatherer(town).gather(renderer.view(camera)), finish=False)
    assert renderer.timings.detail == Detail.NEAR
    assert renderer.timings.sprites > 1000


def test_before_the_first_snapshot_there_is_terrain(town):
    assert not is_bare(drawn(Renderer(town.world.terrain), Camera(SIZE, zoom=8), None)).all()
