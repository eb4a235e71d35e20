import base64
import gzip
import json
import re
from collections import Counter

import pytest

from game.catalog.kind import MINE, Behaviour
from game.catalog.kinds import OWN_PACK
from game.errors import InputError
from game.storage.shapez2 import exporting, strings
from game.storage.shapez2.exporting import blueprint_string, plain_blueprint
from game.storage.shapez2.importing import parse_blueprint, read_blueprint
from game.storage.shapez2.space_belts import SPACE_IDS
from game.world.area import WORLD_LIMIT
from game.world.blocks import in_block, port
from game.world.layout import Building, Layout
from game.world.modules import with_plates
from tests.storage.shapez2.test_blueprints import entry, string


def document(text):
    """Unpacks with none of our importer's tolerance."""
    payload = re.fullmatch(r"SHAPEZ2-4-(.*)\$", text)[1]
    return json.loads(gzip.decompress(base64.b64decode(payload, validate=True)))


def again(layout):
    back, skipped = parse_blueprint(blueprint_string(layout))
    assert not skipped
    return sorted(back)


def test_the_document_is_a_building_blueprint_of_version_1137():
    layout = Layout.of([Building("cutter-mirrored", -4, 7, 2, 3)])
    cutter = {"X": -4, "Y": 7, "L": 2, "R": 3, "T": "CutterDefaultInternalVariantMirrored"}
    assert blueprint_string(layout) == plain_blueprint(layout).text
    assert document(blueprint_string(layout)) == {
        "V": 1137,
        "BP": {
            "$type": "Building",
            "Icon": {"Data": [None, None, None, None]},
            "Entries": [cutter],
            "BinaryVersion": 1137,
        },
    }


def test_every_kind_survives_anywhere_and_so_does_nothing():
    layout = Layout.of(
        Building(kind.name, WORLD_LIMIT - 1 - 9 * number, -9 * rotation, number % 3, rotation)
        for number, kind in enumerate(OWN_PACK.kinds)
        for rotation in range(4)
    )
    assert again(layout) == sorted(layout)
    assert again(Layout.of([])) == []
    assert plain_blueprint(Layout.of([])) == (blueprint_string(Layout.of([])), {})


@pytest.mark.parametrize(
    ("kind", "text", "data"),
    [
        ("label", "", b"\0\0"),
        ("label", '½ "T"\0%d\n', b'\x0a\0\xc2\xbd "T"\0%d\n'),
        ("item-source", "", b"\0"),
        ("item-source", "CrRg----", b"\1\1\x08\0CrRg----"),
        ("paint-source", "", b"\0"),
        ("paint-source", "m", b"\1m"),
        ("constant", "", b"\0"),
        ("constant", "null", b"\1"),
        ("constant", "conflict", b"\2"),
        ("constant", "-2", b"\3\xfe\xff\xff\xff"),
        ("constant", "7", b"\3\7\0\0\0"),
        ("constant", "0", b"\4"),
        ("constant", "1", b"\5"),
        ("constant", "--Cu----", b"\6\1\1\x08\0--Cu----"),
        ("constant", "r", b"\7\1r"),
        ("button", "", b"\0"),
        ("button", "on", b"\1"),
        ("compare", "=", b"\1"),
        ("compare-mirrored", "!=", b"\6"),
        ("goal-receiver", "1", b"\1\0\0\2"),
        ("channel-receiver-mirrored", "", b"\0\0\0\2"),
    ],
)
def test_settings_become_the_bytes_of_shapez_2(kind, text, data):
    layout = Layout.of([Building(kind, 0, 0, setting=text)])
    (written,) = document(blueprint_string(layout))["BP"]["Entries"]
    assert (base64.b64decode(written["C"]), set(written)) == (data, set("XYLRTC"))
    assert again(layout) == list(layout)


def test_what_shapez_2_cannot_hold_survives_or_is_named():
    layout = Layout.of(
        [
            Building("vortex", 0, 0),
            Building("constant", 10, 0, setting="9999999999"),
            Building("constant", 11, 0, setting="9999999999"),
            Building("constant", 12, 0, setting="007"),
            Building("goal-receiver", 20, 0, setting="2"),
            Building("channel-sender", 30, 0, setting="3"),
            Building("item-source", 40, 0, setting="--------"),
        ]
    )
    assert again(layout) == sorted(layout)
    assert len(document(blueprint_string(layout))["BP"]["Entries"]) == 6
    text, left_out = plain_blueprint(layout)
    assert left_out == {
        "vortex": 1,
        "the setting of Constant, now blank: shapez 2 cannot hold 9999999999": 2,
        "the setting of Goal receiver, now blank: shapez 2 cannot hold 2": 1,
        "the setting of Channel sender, now blank: shapez 2 cannot hold 3": 1,
    }
    assert "Shapemill" not in str(document(text))
    settings = [building.setting for building in parse_blueprint(text).layout]
    assert settings == ["", "", "7", "0", "", ""]


def test_a_setting_under_our_own_key_is_checked_too():
    layout, (name,) = parse_blueprint(string(entry("compare", Shapemill="~")))
    assert list(layout) == [Building("compare", 0, 0)]
    assert "Compare at 0, 0, now blank: expected" in name


@pytest.mark.parametrize(
    ("kind", "text", "data"),
    [
        ("constant", "--------", b"\6\0"),
        ("item-source", "--------:--------", b"\0"),
        ("item-source", " Cu------:-------- ", b"\1\1\x08\0Cu------"),
        ("goal-receiver", "2", b"\0\0\0\2"),
        ("channel-receiver", "7", b"\0\0\0\2"),
    ],
)
def test_an_odd_setting_gets_bytes_that_shapez_2_knows(kind, text, data):
    layout = Layout.of([Building(kind, 0, 0, setting=text)])
    (written,) = document(blueprint_string(layout))["BP"]["Entries"]
    assert base64.b64decode(written["C"]) == data
    assert again(layout) == list(layout)


@pytest.mark.parametrize(
    ("kind", "text", "data"),
    [("goal-receiver", "2", b"\2\0\0\2"), ("constant", "--------", b"\6\1\1\x08\0--------")],
)
def test_the_bytes_that_shapemill_0_1_wrote_for_odd_settings_are_read(kind, text, data):
    layout, skipped = parse_blueprint(string(entry(kind, data)))
    assert (list(layout), skipped) == ([Building(kind, 0, 0, setting=text)], {})


@pytest.mark.parametrize(
    ("module", "limit", "value"),
    [
        (exporting, "MAX_ENTRIES", 2),
        (strings, "MAX_JSON_BYTES", 100),
        (strings, "MAX_TEXT_BYTES", 100),
    ],
)
def test_what_could_not_be_read_back_is_refused(monkeypatch, module, limit, value):
    monkeypatch.setattr(module, limit, value)
    with pytest.raises(InputError, match=r"at most|the limit"):
        blueprint_string(Layout.of(Building("belt", x, 0) for x in range(3)))


@pytest.mark.long
def test_real_blueprints_come_back_the_same(shapez2):
    paths = list((shapez2 / "blueprints").iterdir())
    assert paths
    for path in paths:
        layout, _ = read_blueprint(path)
        text, left_out = plain_blueprint(layout)
        back, skipped = parse_blueprint(text)
        assert (sorted(back), skipped, left_out) == (sorted(layout), {}, {}), path.name
        assert again(layout) == sorted(layout), path.name
        is_platforms = document(text)["BP"]["$type"] == "Island"
        assert is_platforms == (len(layout) > layout.count), path.name


def railway_module():
    """A module of our own, with a trunk of each sort, an intake, a station and the mine."""
    inside = [*port("catcher", 0, 0, 0), *port("launcher", 1, 0, 0), Building("belt", 19, 9)]
    inside += [Building("label", 5, 5, 0, 0, "Hi"), Building("rail", 6, 6)]
    pieces = [kind for kind in OWN_PACK.kinds if kind.behaviour == Behaviour.TRUNK]
    trunks = [
        in_block(kind.name, n, 2 + rotation, -min(z for _, _, z in kind.tiles), rotation)
        for n, kind in enumerate(pieces)
        for rotation in range(4)
    ]
    own = [in_block("intake", 2, 0), in_block("trunk-loader", 4, 0), in_block("trunk", 0, 0, MINE)]
    loose = [Building("belt", 125, 5), Building("belt", 120, 5)]
    return with_plates(Layout.of(inside), "Mine").joined(Layout.of([*trunks, *own, *loose]))


def test_modules_and_trunks_become_platforms_and_space_belts():
    layout = railway_module()
    assert again(layout) == sorted(layout)
    text, left_out = plain_blueprint(layout)
    assert left_out == dict.fromkeys(
        ("rail", "intake", "trunk-loader", "trunk", exporting.NO_ROOM), 1
    )
    ids = Counter(entry["T"] for entry in document(text)["BP"]["Entries"])
    assert ids == {"Foundation_1x2": 1, "Foundation_1x1": 1} | dict.fromkeys(SPACE_IDS, 4)
    assert "Shapemill" not in str(document(text))
    assert parse_blueprint(text).layout.count == layout.count - 5


def test_a_layout_that_was_moved_off_the_grid_comes_back_on_it():
    layout = railway_module()
    assert again(layout.moved(3, -4)) == sorted(layout)


def test_a_module_that_platforms_would_cut_up_is_written_as_buildings():
    layout = with_plates(Layout.of(Building("belt", x, 9) for x in range(20)), "Edge to edge")
    text, left_out = plain_blueprint(layout)
    assert (document(text)["BP"]["$type"], left_out) == ("Building", {})
    assert again(layout) == sorted(layout)


def test_a_library_file_of_the_belts_that_space_belts_once_became_is_as_it_was():
    lanes = [Building("belt", x, y, z) for x in range(20) for y in range(8, 12) for z in range(3)]
    text = string(*(entry("belt", X=b.x, Y=b.y, L=b.floor) for b in lanes))
    assert list(parse_blueprint(text).layout) == lanes
