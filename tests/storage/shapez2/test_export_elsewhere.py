"""Holds exports to the parser of the `shapez2` package, which needs Python 3.13."""

import numpy as np
import pytest

from game.catalog.kind import Setting
from game.catalog.kinds import OWN_PACK
from game.catalog.settings import COMPARISONS
from game.storage.shapez2.exporting import blueprint_string, plain_blueprint
from game.storage.shapez2.foundations import FOOTPRINTS, Platform
from game.storage.shapez2.importing import parse_blueprint, read_blueprint
from game.storage.shapez2.space_belts import SPACE_IDS
from game.world.arranging import mirrored, turned
from game.world.layout import Building, Layout
from tests.storage.shapez2.test_export import railway_module

theirs = pytest.importorskip("shapez2")

LETTERS = tuple(theirs.ingameData.DEFAULT_COLOR_SCHEME.colorsByCode)
"""Its data is older than black paint."""
SHAPES = (
    *(f"C{c}R{c}S{c}W{c}:c{c}P-----" for c in LETTERS),
    *("--------", "--------:--------", "--------:Cu------", " CuCuCuCu:-------- "),
)
SETTINGS = {
    Setting.TEXT: ("L   R", '"$-\0\n', "🏭" * 1000),
    Setting.SHAPE: SHAPES,
    Setting.COLOUR: LETTERS,
    Setting.SIGNAL: (
        *("null", "conflict", "0", "1", "-0", "007", *SHAPES, *LETTERS),
        *(str(sign * 2**31 + step) for sign in (-1, 1) for step in (-1, 0)),
    ),
    Setting.SWITCH: ("on",),
    Setting.COMPARISON: COMPARISONS,
    Setting.GOAL: ("0", "1", "01", "2", "999"),
    Setting.CHANNEL: ("0", "999"),
}


def test_every_kind_that_it_knows_is_accepted_with_every_sort_of_setting():
    known = theirs.buildings.allBuildingInternalVariants
    kinds = [kind for kind in OWN_PACK.kinds if kind.shapez2_id in known]
    assert len(kinds) > 100
    layout = Layout.of(
        Building(kind.name, 9 * x, 9 * y, 0, y, text)
        for x, kind in enumerate(kinds)
        for y, text in enumerate(("", *SETTINGS.get(kind.setting, ())))
    )
    with_ours = layout.joined(Layout.of([Building("rail", -9, 0)]))
    for text in (blueprint_string(with_ours), plain_blueprint(with_ours).text):
        assert theirs.blueprints.decodeBlueprint(text).buildingBP.getBuildingCount() == len(layout)
    assert list(parse_blueprint(blueprint_string(with_ours)).layout) == list(with_ours)


@pytest.mark.parametrize("name", FOOTPRINTS)
def test_each_platform_has_the_blocks_and_the_room_that_it_has_there(name):
    island = theirs.islands.allIslands[name]
    assert {(tile.pos.x, tile.pos.y) for tile in island.tiles} == set(FOOTPRINTS[name])
    x, y = np.mgrid[-45:65, -45:65].reshape(2, -1)
    room = Platform(name, 0, 0, 0).has_room(x, y)
    assert set(zip(x[room].tolist(), y[room].tolist(), strict=True)) == {
        (rect.topLeft.x + across, rect.topLeft.y + down)
        for rect in island.totalBuildArea
        for across in range(rect.size.width)
        for down in range(rect.size.height)
    }


def test_modules_and_every_piece_of_trunk_are_accepted_as_platforms():
    for layout in (railway_module(), mirrored(turned(railway_module(), 1))):
        for text in (blueprint_string(layout), plain_blueprint(layout).text):
            islands = theirs.blueprints.decodeBlueprint(text).islandBP
            assert islands.getIslandCount() == 2 + 4 * len(SPACE_IDS)


def test_real_platform_blueprints_are_accepted_when_written_back(shapez2):
    layouts = (read_blueprint(path).layout for path in (shapez2 / "blueprints").iterdir())
    modules = [layout for layout in layouts if layout.count < len(layout)]
    assert len(modules) > 40
    for layout in modules:
        assert theirs.blueprints.decodeBlueprint(plain_blueprint(layout).text).islandBP
