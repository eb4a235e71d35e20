import pytest

from game.catalog.kind import turned as turned_tile
from game.catalog.kinds import KINDS, NUMBER, kinds_in_use
from game.world.area import WORLD_LIMIT, Area
from game.world.arranging import Motion, centred, mirrored, raised, turned
from game.world.blocks import in_block, is_off_grid
from game.world.layout import Building, Layout
from tests.sim.trunk_model import arms_of

EVERYTHING = Layout.of(
    Building(kind.name, 10 * number - 300, 10 * rotation + 7, number % 3, rotation, str(number))
    for number, kind in enumerate(KINDS)
    if not (kind.fills_block or kind.arms)
    for rotation in range(4)
)


def anatomy(building, spot=lambda x, y: (x, y), side=lambda side: side):
    """A building's tiles and connectors in the world, seen through a change of coordinates."""
    kind = KINDS[NUMBER[building.kind]]

    def place(tile):
        x, y, z = turned_tile(tile, building.rotation)
        return *spot(building.x + x, building.y + y), building.floor + z

    connectors = {
        (c.carries, c.role, c.meaning, place(c.tile), side(c.side + building.rotation) % 4)
        for c in kind.connectors
    }
    return kind.art, building.setting, set(map(place, kind.tiles)), connectors


def test_mirroring_gives_the_exact_mirror_image_of_every_kind():
    for before, after in zip(EVERYTHING, mirrored(EVERYTHING), strict=True):
        assert anatomy(after) == anatomy(before, lambda x, y: (x, -y), lambda side: -side)


def test_a_turn_moves_every_tile_and_connector_clockwise():
    for before, after in zip(EVERYTHING, turned(EVERYTHING, 1), strict=True):
        assert anatomy(after) == anatomy(before, lambda x, y: (-y, x), lambda side: side + 1)


@pytest.mark.parametrize("quarters", [-1, 0, 2, 3, 4, 1001])
def test_many_turns_at_once_are_single_turns_repeated(quarters):
    layout = EVERYTHING
    for _ in range(quarters % 4):
        layout = turned(layout, 1)
    assert list(turned(EVERYTHING, quarters)) == list(layout)


def test_four_turns_or_two_flips_give_the_original():
    far = EVERYTHING.moved(WORLD_LIMIT - 2000, 2000 - WORLD_LIMIT)
    for layout in (EVERYTHING, far, Layout.of([])):
        before = list(layout)
        assert list(turned(turned(turned(turned(layout, 1), 1), 1), 1)) == before
        assert list(mirrored(mirrored(layout))) == before
        assert list(layout) == before


def test_raising_changes_only_the_floor_and_never_wraps_back_inside():
    assert list(raised(EVERYTHING, 1)) == [b._replace(floor=b.floor + 1) for b in EVERYTHING]
    assert list(raised(raised(EVERYTHING, -2), 2)) == list(EVERYTHING)
    assert all(building.floor > 2 for building in raised(EVERYTHING, 256))


def test_centring_goes_by_tiles_and_is_stable():
    layout = Layout.of([Building("label", 100, 50), Building("belt", 98, 52)])
    assert centred(layout).area() == Area(-2, -1, 3, 2)
    assert list(centred(centred(EVERYTHING))) == list(centred(EVERYTHING))
    assert not len(centred(Layout.of([])))


def test_what_snaps_to_the_grid_stays_on_it_and_keeps_its_arms():
    kinds = [kind.name for kind in kinds_in_use() if kind.fills_block or kind.arms]
    layout = Layout.of(in_block(kind, 3, 5, 0, turns) for kind in kinds for turns in range(4))
    motion = Motion(True, 1, 0, 0)
    assert not is_off_grid(motion.of(layout).rows).any()
    for before, after in zip(layout, motion.of(layout), strict=True):
        arms = {
            ((5, 3, at[2]), motion.of_heading(side), *rest) for at, side, *rest in arms_of(before)
        }
        assert set(arms_of(after)) == arms
