"""Holds exports to the parser of the `shapez2` package, which needs Python 3.13."""

import pytest

from game.catalog.kind import Setting
from game.catalog.kinds import OWN_PACK
from game.catalog.settings import COMPARISONS
from game.storage.shapez2.exporting import blueprint_string, plain_blueprint
from game.storage.shapez2.importing import parse_blueprint
from game.world.layout import Building, Layout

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
