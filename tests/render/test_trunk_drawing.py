import random

import numpy as np
import pygame
import pytest

from game.catalog.kinds import KINDS
from game.render.art.files import COLOURS
from game.render.minimap import Minimap
from game.render.renderer import Renderer
from game.render.scene.ghosts import Ghost
from game.render.view.camera import Camera
from game.shapes.colours import parse_colour
from game.sim.query.gather import Gatherer
from game.world.area import Area
from game.world.arranging import Motion
from game.world.blocks import in_block
from game.world.commands import Build, Clear, Replace
from game.world.layout import Building, Layout
from tests.render.minimaps import map_image
from tests.render.test_ghosts import RED, picture
from tests.render.test_renderer import SIZE, afresh, drawn, is_bare
from tests.render.trunk_scene import giving, module, trunk_works
from tests.seeds import seeded

PIECES = [kind.name for kind in KINDS if kind.fills_block and kind.arms]
VIEWS = {
    "port": ((480, 400), 42, 30, 32, 0),
    "intake": ((640, 400), 120, 12, 17, 1),
    "stations": ((640, 260), 82, 70, 16, 0),
    "middle": ((640, 400), 70, 26, 10, 0),
    "far": ((600, 420), 70, 30, 4, 0),
    "furthest": ((120, 80), 70, 30, 0.6, 0),
}


@pytest.fixture(scope="module")
def works():
    return trunk_works()


@pytest.mark.parametrize("name", VIEWS)
def test_the_works(name, works, shoot, check):
    check(f"trunks-{name}", shoot(works, Camera(*VIEWS[name])))


def test_a_ghost_marks_the_ends_that_it_leaves_open(check):
    pieces = in_block("trunk-splitter", 0, 0), in_block("trunk-lift-up-1-left", 1, 0)
    layout = Layout.of([*pieces, *module("Mill", 2, 0, 2)])
    ghost = Ghost(layout, (90, 200, 250), 0.85, marks=True, wash=0.3)
    check("trunks-ghost", picture(Camera((540, 170), 39, 9, 6), ghost).astype(np.uint8))


@pytest.mark.parametrize("zoom", [24, 5, 0.3])
def test_every_piece_reaches_the_edges_at_which_it_has_arms_and_no_others(zoom):
    for name in PIECES:
        kind, camera = next(k for k in KINDS if k.name == name), Camera((520, 520), 10, 10, zoom)
        pixels = picture(camera, Ghost(Layout.of([in_block(name, 0, 0, 1)]), RED, 1, wash=1))
        edges = [camera.to_screen(at) for at in ((19.9, 10), (10, 19.9), (0.1, 10), (10, 0.1))]
        reached = {side for side, at in enumerate(edges) if pixels[int(at[0]), int(at[1]), 0] > 200}
        arms = {arm.side for arm in kind.arms}
        assert reached == arms if zoom > 1 else reached >= arms, name


def test_pieces_and_slices_meet_without_a_seam_while_zooming():
    pieces = [in_block("trunk", -1, 0), in_block("trunk-corner", 0, 0)]
    pieces.append(in_block("trunk-lift-up-2-left", 0, -1, 0, 3))
    ghost, renderer = Ghost(Layout.of(pieces), RED, 0.5, wash=1), Renderer(None)
    surface = pygame.Surface((400, 400))
    for zoom in np.geomspace(13, 1, 40):
        camera = Camera((400, 400), 0.3, 0.1, zoom)
        renderer.draw(surface, camera, None, [ghost])
        x, y = camera.to_world(np.indices((400, 400)) + 0.5)
        on_deck = (abs(np.hypot(np.maximum(x, 0), y) - 10) < 4) & (x > np.where(y > 0, -18, 1))
        # Chevrons lie over the middle. A gap elsewhere would be darker, and an overlap brighter.
        on_deck &= abs(np.hypot(np.maximum(x, 0), y) - 10) > 2
        reds = pygame.surfarray.array_red(surface)[on_deck]
        assert 135 < reds.min() <= reds.max() < 150, zoom


@seeded(range(3))
def test_a_frame_from_the_cache_equals_one_drawn_afresh(seed):
    rng, simulation = random.Random(seed), trunk_works()
    camera, gatherer = Camera(SIZE, 70, 30), Gatherer(simulation)
    renderer = Renderer(simulation.world.terrain)
    for step in range(60):
        if step % 8 == 0:
            camera.jump_to(rng.choice([40, 70, 110]), 30, rng.choice([0.7, 2.5, 6, 9, 17, 30]))
        camera.pan(rng.uniform(-60, 60), rng.uniform(-60, 60))
        x, y = (int(centre // 20) + rng.randint(-1, 1) for centre in (camera.x, camera.y))
        if step % 3 == 0:
            piece = [in_block(rng.choice(PIECES), x, y, rng.randrange(3), rng.randrange(4))]
            built = rng.choice(
                [piece, giving(x, y, rng.randrange(4), "CgCgCgCg"), module("M", x, y, 2)]
            )
            simulation.execute(Build(Layout.of(built), Replace.ANYTHING))
        elif step % 7 == 0:
            simulation.execute(Clear(Area(20 * x, 20 * y, 20 * x + 20, 20 * y + 20), 0))
        simulation.advance(rng.randrange(120))
        snapshot = gatherer.gather(renderer.view(camera))
        assert np.array_equal(
            drawn(renderer, camera, snapshot), afresh(simulation, camera, snapshot)
        )


@pytest.mark.parametrize("zoom", [20, 3])
def test_trunks_look_the_same_at_the_edge_of_the_world(zoom, running):
    layout, far = (
        Layout.of([in_block("trunk-lift-up-1-left", 0, 0), *module("M", 1, 0, 1)]),
        999_999_680,
    )
    home, away = (
        afresh(running(layout.moved(at, -at), 300), Camera(SIZE, at + 15, 10 - at, zoom))
        for at in (0, far)
    )
    assert not is_bare(home).all()
    assert np.array_equal(home, away)


def test_a_raised_trunk_hides_the_ground_until_the_player_comes_close_to_work_there(running):
    under = Layout.of([Building("item-source", 10, 10, setting="CrCrCrCr")])
    bridge = Layout.of([in_block("trunk", 0, 0, 1)])

    def contrast(zoom, floor):
        camera = Camera((40, 40), 10.5, 10.5, zoom, floor)
        both, one = (afresh(running(each, 0), camera) for each in (bridge.joined(under), bridge))
        return np.abs(both.astype(int) - one).max()

    assert contrast(12, 0) < 3 > contrast(32, 1)
    assert contrast(32, 0) > 100


def test_from_afar_a_line_has_its_cargos_colour_and_its_flow_moves(running):
    simulation = running(Layout.of([*giving(0, 0, 0, "CgCgCgCg"), in_block("trunk", 1, 0)]))
    camera = Camera((60, 60), 30, 10, 3)
    before = afresh(simulation, camera)
    assert (np.abs(before - np.array(COLOURS[parse_colour("g")])).max(-1) < 3).sum() > 400
    simulation.advance(10)
    assert not np.array_equal(before, afresh(simulation, camera))


@pytest.mark.parametrize("motion", [Motion(), Motion(False, 1, -1, 0), Motion(True, 1, 0, 0)])
def test_a_module_has_one_outline_however_it_lies_and_its_neighbour_another(motion, running):
    layout = motion.of(Layout.of([*module("A", 0, 0, 2), *module("A", 2, 0, 1)]))
    area = layout.area()
    camera = Camera((800, 800), (area.left + area.right) / 2, (area.top + area.bottom) / 2, 12)
    pixels = afresh(running(layout, 0), camera)[..., 2]
    along = pixels[:, 410] if area.width > area.height else pixels[410]
    assert np.count_nonzero(np.diff((along > 80).astype(int)) > 0) == 4


def test_a_far_view_that_moves_always_has_its_pieces_but_seldom_new_ones(running):
    paving = Layout.of(in_block("trunk", x, y) for x in range(-40, 40) for y in range(-20, 20, 2))
    simulation, renderer = running(paving, 0), Renderer(None)
    gatherer, stills = Gatherer(simulation), []
    for step, zoom in enumerate(np.geomspace(7, 0.5, 80)):
        view = renderer.view(Camera(SIZE, 3 * step, step, zoom))
        stills.append(gatherer.gather(view).still)
        needed = Gatherer(simulation).gather(view).still.blocks
        assert set(needed) <= set(stills[-1].blocks)
    assert len({id(still.blocks) for still in stills}) < len({id(still) for still in stills}) * 0.7


def test_the_grid_of_blocks_can_be_made_bold(running):
    simulation, camera, renderer = (
        running(Layout.of([]), 0),
        Camera((40, 8), 20, 2, 10),
        Renderer(None),
    )
    snapshot = Gatherer(simulation).gather(renderer.view(camera))
    faint = drawn(renderer, camera, snapshot)[:, 2, 2]
    renderer.options.bold_grid = True
    bold = drawn(renderer, camera, snapshot)[:, 2, 2]
    assert np.flatnonzero(bold > faint).tolist() == [faint.argmax()] == [20]


@pytest.mark.parametrize("zoom", [2, 1 / 4, 1 / 32])
def test_the_minimap_shows_a_trunk_as_an_unbroken_line(zoom, running):
    simulation = running(Layout.of(in_block("main", x, 0, 1) for x in range(-200, 200)), 0)
    camera, minimap = Camera((120, 90), 0, 10, zoom), Minimap(None)
    lit = ~is_bare(pygame.surfarray.array3d(map_image(minimap, camera, simulation)))
    assert lit[:, 45].all()
    assert not lit[:, : 43 - round(10 * zoom)].any()
