import base64
import gzip
import json
import random
import struct
import textwrap

import pytest

from game.catalog.kinds import KINDS, NUMBER
from game.errors import InputError
from game.storage.shapez2 import importing, strings
from game.storage.shapez2.importing import OTHER_FLOOR, OTHER_LEVEL, parse_blueprint, read_blueprint
from game.world.area import WORLD_LIMIT
from game.world.layout import Building
from game.world.modules import without_plates

ID = {kind.name: kind.shapez2_id for kind in KINDS}


def packed(document, number=4, trailer=""):
    payload = base64.b64encode(gzip.compress(document, 1, mtime=0)).decode()
    return f"SHAPEZ2-{number}-{payload}{trailer}$"


def string(*entries, type="Building", version=1137, **envelope):
    document = {"V": version, "BP": {"$type": type, "Entries": entries}}
    return packed(json.dumps(document).encode(), **envelope)


def entry(kind, settings=None, **keys):
    extra = {} if settings is None else {"C": base64.b64encode(settings).decode()}
    return {"T": ID[kind], **keys, **extra}


def platform(*entries, T="Foundation_1x1", **keys):  # noqa: N803
    return {"T": T, "B": {"$type": "Building", "Entries": entries}, **keys}


def unplated(text):
    layout, skipped = parse_blueprint(text)
    return without_plates(layout), skipped


def sized(text):
    return struct.pack("<h", len(text.encode())) + text.encode()


def refusal(text):
    with pytest.raises(InputError) as caught:
        parse_blueprint(text)
    assert len(str(caught.value).splitlines()) == 1
    return str(caught.value)


ENTRIES = (entry("belt"), entry("cutter-mirrored", X=-4, Y=7, L=2, R=3))
BUILDINGS = [Building("belt", 0, 0), Building("cutter-mirrored", -4, 7, 2, 3)]
CLEAN = string(*ENTRIES)


@pytest.mark.parametrize(
    ("number", "trailer"),
    [*((n, "") for n in range(1, 5)), (5, "[]_2"), (5, '[{"$type": "é [1]_2 $"}]_24')],
)
def test_every_format_reads_the_same(number, trailer):
    layout, skipped = parse_blueprint(string(*ENTRIES, number=number, trailer=trailer))
    assert (list(layout), layout.settings, skipped) == (BUILDINGS, ("",), {})


def test_a_reply_may_quote_the_string_that_it_repeats():
    reply = f"> {CLEAN[:30]}\n> {CLEAN[30:]}\n\nIn one piece: `{CLEAN}`"
    assert list(parse_blueprint(reply).layout) == BUILDINGS
    assert "holds 2 blueprints" in refusal(reply + string(entry("trash")))


def test_every_kind_with_an_id_is_imported():
    names = [name for name, known_as in ID.items() if known_as]
    layout, _ = parse_blueprint(string(*map(entry, names)))
    assert [building.kind for building in layout] == names


def test_format_5_wraps_arrays_and_bytes_and_writes_out_nulls():
    def wrapped(*entries):
        return {"$type": "Entry[]", "$values": entries}

    words = {"$type": "System.Byte[]", "$value": base64.b64encode(sized("Hi")).decode()}
    inside = wrapped(entry("label", X=0, C=words), entry("item-source", Y=1, C=None))
    islands = wrapped(
        {
            "T": "Foundation_1x1",
            "X": 1,
            "Z": 0,
            "S": None,
            "B": {"$type": "A.B", "Entries": inside},
        },
        {"T": "Foundation_1x1", "B": None},
    )
    document = {"V": 1137, "BP": {"$type": "Island", "Entries": islands, "Icon": None}}
    layout, skipped = unplated(packed(json.dumps(document).encode(), 5, "[]_2"))
    assert list(layout) == [Building("label", 20, 0, setting="Hi"), Building("item-source", 20, 1)]
    assert skipped == {}


def test_a_platform_moves_its_buildings_and_does_not_turn_them():
    first, second = platform(*ENTRIES, X=-2, Y=3, R=1), platform(entry("trash", X=5, R=-1))
    layout, _ = unplated(string(first, {"T": "Foundation_2x2"}, second, type="Island"))
    assert list(layout) == [
        Building("belt", -40, 60),
        Building("cutter-mirrored", -44, 67, 2, 3),
        Building("trash", 5, 0, 0, 3),
    ]


def test_what_is_left_out_is_counted():
    odd = (
        {"T": "Teleporter"},
        {"T": "Teleporter", "L": 9},
        entry("belt", L=3),
        entry("belt", L=-1),
    )
    islands = (
        platform(*odd, *ENTRIES, T="Layout_ShapeMiner"),
        platform(entry("belt"), Z=1),
        *({"T": name} for name in (*["SpaceBelt_Lift1UpForward"] * 2, "Rail_Forward")),
        {"T": "SpacePipe_Forward", "Z": 3},
    )
    layout, skipped = unplated(string(*islands, type="Island"))
    assert list(layout) == BUILDINGS
    assert skipped == {
        "Teleporter": 2,
        "SpaceBelt_Lift1UpForward": 2,
        "Rail_Forward": 1,
        "SpacePipe_Forward": 1,
        OTHER_FLOOR: 2,
        OTHER_LEVEL: 1,
    }


def test_platforms_all_on_one_raised_level_are_imported():
    layout, skipped = unplated(string(platform(*ENTRIES, Z=2), platform(), type="Island"))
    assert (list(layout), skipped) == (BUILDINGS, {})


@pytest.mark.parametrize("type", ["Building", "Island"])
def test_a_blueprint_may_be_empty(type):
    layout, skipped = parse_blueprint(string(type=type))
    assert (len(layout), skipped) == (0, {})


@pytest.mark.parametrize(
    ("kind", "data", "text"),
    [
        ("label", sized("½ <b>\0\n"), "½ <b>\0\n"),
        ("label", b"\xff\xff", ""),
        ("label", b"", ""),
        ("item-source", b"\0", ""),
        ("item-source", b"\1\1" + sized("CrP-cb--:Wk------"), "CrP-cb--:Wk------"),
        ("paint-source", b"\0", ""),
        ("paint-source", b"\1m", "m"),
        ("constant", b"\0", ""),
        ("constant", b"\1", "null"),
        ("constant", b"\2", "conflict"),
        ("constant", b"\3\0\0\0\x80", "-2147483648"),
        ("constant", b"\4", "0"),
        ("constant", b"\5", "1"),
        ("constant", b"\6\1\1" + sized("RuRuRuRu"), "RuRuRuRu"),
        ("constant", b"\7\1g", "g"),
        ("button", b"\0", ""),
        ("button", b"\2", "on"),
        *(("compare", bytes([i + 1]), s) for i, s in enumerate(["=", ">=", ">", "<", "<=", "!="])),
        ("goal-receiver", b"\1\0\0\2", "1"),
        ("launcher", b"\n\0\0\0\0", ""),
    ],
)
def test_settings_become_text(kind, data, text):
    layout, _ = parse_blueprint(string(entry(kind, data), entry(kind, data, Y=9)))
    assert [building.setting for building in layout] == [text, text]
    assert layout.settings == (("", text) if text else ("",))


@pytest.mark.parametrize(
    ("kind", "data", "cause"),
    [
        ("item-source", b"\1\1" + sized("HuHuHuHuHuHu"), "hexagonal"),
        ("item-source", b"\1\1" + sized(":".join(["CuCuCuCu"] * 5)), "fifth layer"),
        ("constant", b"\6\1\1" + sized("XuXuXuXu"), "refined part X"),
        ("paint-source", b"\1q", "a colour letter, not 'q'"),
        ("label", sized("a" * 1001), "longer than 1000"),
        ("label", sized("words")[:-1], "damaged"),
        ("label", b"\1\0\xff", "damaged"),
        ("constant", b"\3\1", "damaged"),
        ("constant", b"\x08", "damaged"),
        ("compare", b"\0", "damaged"),
    ],
)
def test_a_setting_that_cannot_be_kept_is_left_blank_and_named(kind, data, cause):
    entries = entry(kind, data, X=3, Y=-4), entry("button", b"\1")
    layout, skipped = unplated(string(platform(*entries, X=1), type="Island"))
    assert list(layout) == [Building(kind, 23, -4), Building("button", 20, 0, setting="on")]
    ((name, count),) = skipped.items()
    assert name.startswith(f"the setting of {KINDS[NUMBER[kind]].title} at 23, -4, now blank: ")
    assert (cause in name, count) == (True, 1)


def test_blank_settings_with_one_cause_are_named_once():
    entries = (entry("label", C="not base64", Y=y) for y in range(3))
    assert parse_blueprint(string(*entries)).skipped == {
        "the setting of Label at 0, 0 and others, now blank: its bytes are damaged": 3
    }


@pytest.mark.parametrize("spelled", [str, float])
def test_numbers_may_be_spelled_as_generators_write_them(spelled):
    numbers = {key: spelled(n) for key, n in zip("XYLR", (-4, 7, 2, 3), strict=True)}
    island = platform(entry("constant", Shapemill="null", **numbers), X=spelled(1), Z=spelled(0))
    layout, skipped = unplated(string(island, type="Island", version=spelled(1137)))
    assert (list(layout), skipped) == ([Building("constant", 16, 7, 2, 3, "null")], {})


WRAPPED = textwrap.wrap(CLEAN, 7, break_on_hyphens=False)


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff  {CLEAN}\r\n\r\n",
        "\r\n".join(WRAPPED),
        " \t".join(WRAPPED),
        "\u200b\u00a0".join(WRAPPED),
        "".join(f"> {line}\n" for line in WRAPPED),
        f"Try my SHAPEZ2-4-… cutter 🙂 ($0):\n```text\n{CLEAN}\n```\nCosts $5 [1]_2$",
        json.dumps({"blueprint": CLEAN}),
        CLEAN.replace("=", ""),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_string_as_people_pass_it_on_reads_as_a_clean_one(text, encoding, tmp_path):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert list(read_blueprint(tmp_path / "a.txt").layout) == BUILDINGS
    assert list(parse_blueprint(text).layout) == BUILDINGS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "nothing in it"),
        ("0eNqrVkrKKU0tKMrMK1GyqlbKLEnNVbJCEtNRKkstKs7Mz1Oy", "not a shapez 2 blueprint"),
        (f"{CLEAN}\n{string(entry('trash'))}", "holds 2 blueprints"),
        (string(number=6), "format 6 is not supported"),
        (string(version=1081), "alpha of shapez 2 (version 1081"),
        (string(version=99999), "alpha of shapez 2 (version 99999"),
        (CLEAN[:60] + CLEAN[64:], "damaged"),
        (CLEAN[:60] + "..." + CLEAN[-10:], "damaged"),
        (CLEAN[:-13] + "$", "damaged"),
        (packed(b"hello"), "not valid"),
        (packed(b'{"V": 1137}'), "missing required field `BP`"),
        (packed(b'{"BP": {"Entries": [{"T": "\xff"}]}}'), "not valid"),
        (packed(b'{"BP": {}, "Icon": ' + b"[" * 100_000), "nested more than 64"),
        (string(type="Planet\n"), r"type 'Planet\n'"),
        (string(entry("belt", X="left")), "Entries[0].X"),
        (string(entry("belt", X=1.5)), "Entries[0].X"),
        (string(entry("belt", X=10**30)), "Entries[0].X"),
        (string(entry("belt", Y=-WORLD_LIMIT)), "from the origin"),
        (string(platform(entry("belt"), X=2**32), type="Island"), "from the origin"),
    ],
    ids=lambda value: value[:30],
)
def test_a_refusal_names_the_cause(text, cause):
    assert cause in refusal(text)


@pytest.mark.parametrize("whole", [CLEAN, string(*ENTRIES, number=5, trailer="[]_2")])
def test_every_truncation_is_called_cut_short(whole):
    for length in range(len("SHAPEZ2-"), len(whole)):
        assert "cut short" in refusal(whole[:length])


def test_a_changed_letter_never_changes_the_buildings():
    rng, refused = random.Random(1), 0
    for place in range(len(CLEAN)):
        try:
            layout, _ = parse_blueprint(CLEAN[:place] + rng.choice("Az0+$") + CLEAN[place + 1 :])
            assert list(layout) == BUILDINGS
        except InputError:
            refused += 1
    assert refused > 0.8 * len(CLEAN)


@pytest.mark.parametrize(
    ("module", "limit", "exact"),
    [
        (strings, "MAX_TEXT_BYTES", len(CLEAN)),
        (strings, "MAX_JSON_BYTES", len(strings.unpack(CLEAN.encode()))),
        (importing, "MAX_ENTRIES", len(ENTRIES)),
    ],
)
def test_limits_are_exact(module, limit, exact, monkeypatch):
    monkeypatch.setattr(module, limit, exact)
    assert list(parse_blueprint(CLEAN).layout) == BUILDINGS
    monkeypatch.setattr(module, limit, exact - 1)
    assert "limit" in refusal(CLEAN)


@pytest.mark.long
def test_a_million_buildings_load():
    row = json.dumps(platform(*(entry("belt", X=x) for x in range(1000))))[1:]
    rows = ",".join(f'{{"Y": {y}, {row}' for y in range(1000))
    layout, _ = unplated(packed(f'{{"BP": {{"$type": "Island", "Entries": [{rows}]}}}}'.encode()))
    assert (len(layout), layout.area()) == (10**6, (0, 0, 1000, 20 * 999 + 1))


def test_a_file_that_cannot_be_read_says_why(tmp_path):
    with pytest.raises(InputError, match="cannot be read: No such file"):
        read_blueprint(tmp_path / "absent.spz2bp")


def test_real_blueprints_keep_every_building(shapez2):
    layouts = {}
    for path in (shapez2 / "blueprints").iterdir():
        layouts[path.name], skipped = read_blueprint(path)
        assert all(name.startswith(("Rail_", "Layout_Train")) for name in skipped)
    for row in json.loads((shapez2 / "expected.json").read_text(encoding="utf-8")):
        assert layouts[row["file"]].count == row["buildings"], row["file"]
