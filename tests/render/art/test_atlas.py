import numpy as np
import pygame
import pytest

from game.catalog.kinds import KINDS, NUMBER
from game.render.art.atlas import SLOT_SPRITES, SLOTS, Atlas
from game.render.art.files import read_svg
from game.render.art.pictures import load_svg, pixels_of
from game.render.art.slots import IDLE_FRAMES, Slots
from game.render.art.sprites import NO_SPRITE, all_sprites
from game.render.pixels.sharing import WORTH_SHARING
from game.render.pixels.vectors import ONE
from game.render.scene.draw_list import NODE
from game.shapes.codes import parse_shape

SHAPES = [parse_shape(f"{form}{colour}" * 4) for form in "CRSW" for colour in "rgb"]

ON_TILES = [number for number, kind in enumerate(KINDS) if not kind.fills_block]


def atlas_at(zoom, **options):
    atlas = Atlas(all_sprites(), **options)
    atlas.set_zoom(round(zoom * ONE))
    return atlas


def wanted(*sprites):
    return np.array(sprites, np.int32)


def cell_of(atlas, sprite, size=(40, 40)):
    """A sprite that has been supplied, on a clear canvas."""
    start, _, left, top, width, height, made, _ = atlas.cells[sprite].tolist()
    assert made
    canvas = np.zeros((size[1] + 16, size[0] + 16), np.uint32)
    pixels = atlas.pixels[start : start + width * height].reshape(height, width)
    canvas[top : top + height, left : left + width] = pixels
    return canvas[: size[1], : size[0]]


def made(atlas, sprite, size=(40, 40)):
    atlas.supply(wanted(sprite))
    return cell_of(atlas, sprite, size)


@pytest.mark.parametrize("rotation", range(4))
@pytest.mark.parametrize("name", ["cutter", "cutter-mirrored"])
def test_at_rest_a_sprite_is_its_svg_drawn_at_that_size(name, rotation):
    svg = pixels_of(load_svg(read_svg("cutter"), (37, 74)))
    expected = np.rot90(svg[::-1] if name.endswith("mirrored") else svg, -rotation)
    atlas, sprite = atlas_at(37), all_sprites().base[NUMBER[name], rotation]
    assert not np.array_equal(made(atlas, sprite, expected.shape[::-1]), expected)
    list(atlas.sharpen())
    assert np.array_equal(made(atlas, sprite, expected.shape[::-1]), expected)


@pytest.mark.parametrize(
    ("name", "tiles"), [("belt", (1, 1)), ("mixer", (3, 2)), ("label", (5, 1))]
)
def test_art_loads_at_exactly_the_size_asked(name, tiles):
    for size in range(1, 129):
        asked = tiles[0] * size, tiles[1] * size
        assert load_svg(read_svg(name), asked).get_size() == asked


@pytest.mark.parametrize("zoom", [1.3, 9, 50.5])
def test_every_kind_has_a_sprite_that_shows(zoom):
    atlas, sprites = atlas_at(zoom), all_sprites().whole[ON_TILES].ravel()
    atlas.supply(wanted(*sprites))
    assert len(set(sprites)) == 4 * len(ON_TILES)
    assert all(cell_of(atlas, sprite, (620, 620)).any() for sprite in sprites)


def test_a_node_can_name_every_sprite():
    assert len(all_sprites().recipes) + SLOTS * SLOT_SPRITES <= np.iinfo(NODE["sprite"]).max


def test_a_full_atlas_drops_old_cells_and_grows_only_for_one_frames_need():
    sprites, roomy = all_sprites().whole[:30, 0], atlas_at(40)
    atlas = atlas_at(40, capacity=4000)
    for sprite in sprites:
        assert np.array_equal(made(atlas, sprite), made(roomy, sprite))
    assert len(atlas.pixels) == 4000
    atlas.supply(wanted(*sprites))
    assert all(np.array_equal(cell_of(atlas, sprite), cell_of(roomy, sprite)) for sprite in sprites)


def test_two_threads_make_the_cells_that_one_does():
    sprites, alone, shared = (
        wanted(*all_sprites().whole[ON_TILES].ravel()),
        atlas_at(50),
        atlas_at(50),
    )
    alone.supply(sprites)
    shared.supply(sprites, parallel=True)
    assert alone.used == shared.used > WORTH_SHARING
    assert np.array_equal(alone.pixels[: alone.used], shared.pixels[: shared.used])


def test_no_sprite_of_a_building_reaches_a_whole_tile_beyond_it():
    """`buildings.shows` leaves out a building that is further from the picture."""
    sprites = all_sprites()
    tables = sprites.shadow, sprites.base, sprites.top, sprites.resting_top, sprites.whole
    used = np.concatenate([t.ravel() for t in (*tables, sprites.parts, sprites.treads)])
    assert 0 < sprites.recipes["bleed"][used[used != NO_SPRITE]].max() <= 0.5


def test_the_shape_unused_for_longest_makes_room():
    atlas, roomy = atlas_at(40), atlas_at(40)
    slots, plenty = Slots(atlas, all_sprites(), count=3), Slots(roomy, all_sprites())
    for shape in SHAPES[1:]:
        slots.next_frame()
        for shown in (SHAPES[0], shape):
            assert np.array_equal(
                made(atlas, slots.sprite(shown)), made(roomy, plenty.sprite(shown))
            )
    assert [shape for shape in SHAPES if shape in slots] == [SHAPES[0], *SHAPES[-2:]]


def test_a_shape_in_this_frame_is_never_evicted():
    slots = Slots(atlas_at(40), all_sprites(), count=3)
    sprites = [slots.sprite(shape) for shape in SHAPES[:4]]
    assert len(set(sprites)) == 4
    assert sprites[3] == NO_SPRITE


def test_idle_shapes_and_labels_leave():
    slots = Slots(atlas_at(40), all_sprites())
    for key in (SHAPES[0], SHAPES[1], "words"):
        slots.sprite(key)
    for _ in range(IDLE_FRAMES):
        assert len(slots) == 3
        slots.next_frame()
        slots.sprite(SHAPES[1])
        list(slots.evict_idle())
    assert len(slots) == 1
    assert SHAPES[1] in slots


def test_the_sheet_shows_the_cells():
    atlas = atlas_at(32)
    assert not pygame.mask.from_surface(atlas.sheet((70, 70))).count()
    atlas.supply(wanted(*[all_sprites().blocks[0], all_sprites().plain_fields[0]]))
    assert pygame.mask.from_surface(atlas.sheet((70, 70))).count() == 2 * 32 * 32
    assert pygame.mask.from_surface(atlas.sheet((35, 35))).count() == 2 * 16 * 16
