"""A module is found whole from any of its plates, however it has been turned."""

import pytest

from game.catalog.kinds import KINDS, NUMBER
from game.catalog.settings import check_setting
from game.errors import InputError
from game.world.arranging import Motion
from game.world.blocks import in_block, port
from game.world.layout import Building, Layout
from game.world.modules import modules_in, with_plates
from game.world.world import World

BARE = [
    *port("catcher", 0, 0, 0),
    in_block("trunk", 1, 0),
    in_block("trunk", 2, 0, 1),
    Building("belt", 45, 5),
    Building("belt", 45, 25),
]
MODULE = with_plates(Layout.of(BARE), "Bend")


def test_plates_cover_all_but_ground_trunks_and_are_not_counted():
    assert list(modules_in(MODULE).values()) == [[(0, 0), (2, 0), (2, 1)]]
    assert (MODULE.count, len(MODULE)) == (len(BARE), len(BARE) + 3)
    assert list(with_plates(MODULE, "Bend")) == list(MODULE)


@pytest.mark.parametrize("flips", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_it_is_found_from_each_plate_without_its_neighbours(flips, quarters):
    turn = Motion(flips, quarters)
    x, y = turn.of_tile(1, 1)
    motion = turn._replace(dx=100 - (x < 0), dy=-60 - (y < 0))
    others = [in_block("trunk", 1, 1), in_block("trunk", 2, 0, 2), Building("belt", 5, 25)]
    world, placed = World(1, None), motion.of(MODULE)
    world.place(placed.joined(motion.of(MODULE.moved(60, 0).joined(Layout.of(others)))))
    ((module, blocks),) = modules_in(placed).items()
    assert {world.module_at(*block) for block in blocks} == {module}
    assert set(world.layout_of(world.numbers_of_module(module))) == set(placed)


@pytest.mark.parametrize(
    "text",
    ["Words", '{"size":[0,1]}', '{"size":[99,99]}', '{"place":[1,0]}', '{"trunks":"g"}', '{"a":1}'],
)
def test_a_faulty_plate_is_refused(text):
    with pytest.raises(InputError, match="module"):
        check_setting(KINDS[NUMBER["module"]], text)


def test_the_largest_module_fits_in_its_plates():
    corners = Layout.of([Building("belt", 0, 0), in_block("trunk", 31, 19)])
    check_setting(KINDS[NUMBER["module"]], with_plates(corners, "\0" * 99).settings[-1])
    with pytest.raises(InputError, match="at most 640 blocks"):
        with_plates(corners, "Too large", [(32, 0)])
