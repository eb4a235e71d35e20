import json

from game.catalog.kind import SIDE_LETTERS
from game.catalog.kinds import KINDS, NUMBER, NUMBER_OF_SHAPEZ2_ID, OWN_PACK
from game.catalog.tables import TRAITS

MIRRORS = TRAITS["mirror"]


def test_names_are_unique_and_mirroring_twice_gives_the_original():
    assert len(NUMBER) == len(OWN_PACK.kinds)
    assert all(MIRRORS[MIRRORS[number]] == number for number in range(len(OWN_PACK.kinds)))


def test_footprints_connectors_and_rates_are_those_of_shapez_2(shapez2):
    reference = json.loads((shapez2 / "buildings.json").read_text())
    assert reference.keys() == NUMBER_OF_SHAPEZ2_ID.keys()
    for name, facts in reference.items():
        number = NUMBER_OF_SHAPEZ2_ID[name]
        kind = KINDS[number]
        assert sorted(map(list, kind.tiles)) == sorted(facts["tiles"]), name
        assert kind.per_belt == facts.get("per_belt", 1), name
        assert KINDS[MIRRORS[number]].shapez2_id == facts.get("mirror", name)
        assert [
            (
                ("belt", "fluid", "wire")[c.carries],
                ("in", "out", "io")[c.role],
                list(c.tile),
                SIDE_LETTERS[c.side],
            )
            for c in kind.connectors
            if c.meaning != "level"  # a tank's wire is our own
        ] == [(c["carries"], c["role"], c["tile"], c["side"]) for c in facts["connectors"]], name
