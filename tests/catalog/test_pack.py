import pytest

from game.catalog.kinds import KINDS, NUMBER, kinds_in_use, numbers_of, use_packs
from game.catalog.pack import MOST_FILE_BYTES, check_together, pack_of
from game.errors import InputError
from game.planning.toolset import SHELVES, climb, kind_named, rate
from tests.packs import IN, MACHINES, MOTION, OUT, contents, edited, svg, works

ALL = "buildings/all.toml"


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("rate = 60", "rate = 121", "quarterer.rate: it should be a number up to 120"),
        ("rate = 60", "rate = nan", "quarterer.rate: it should be a number"),
        ("rate = 60", "speed = 60", "quarterer.speed: there is no such key"),
        ("rate = 60", 'behaviour = "source"', "quarterer.behaviour: there is no such key"),
        ("rate = 60", "rate = ", "it is not TOML: Invalid value (at line 4"),
        ("rate = 60", "a." * 5000 + "a = 1", "line 4 has more than 200 dots"),
        ("rate = 60", "litres = 5", "quarterer.litres: none of its operations uses paint"),
        ("litres = 1200", "litres = 1201", "dipper.litres: a pipe without a tank brings at most"),
        ('"rotate-cw"', '"melt"', "quarterer.operations: 'melt' is not one of"),
        ('"rotate-cw"', '"stack"', "quarterer.operations: stack would need two shapes"),
        ('"rotate-cw"', '"cut"', "quarterer.connectors: its operations need 2 that give"),
        ('"rotate-cw"', '"paint"', "quarterer.connectors: one must take paint"),
        (
            "[[0, 0], [1, 0]]",
            "[[0, 0], [9, 0]]",
            "folder.tiles[1][0]: it should be a whole number up to 7",
        ),
        ("[[0, 0], [1, 0]]", "[[0, 0], [1, 0, 3]]", "folder.tiles: their floors must be"),
        ('side = "north", tile', 'side = "west", tile', "folder.connectors: the west side of"),
        ('part = "arm"', 'part = "../a"', "quarterer.motion[0].part: a name has up to 40 small"),
        ('part = "arm"', 'part = "leg"', "quarterer.motion[0].part: its picture art/quarterer.leg"),
        ("[1,0,0,90", "[0.5,0,0,90", "quarterer.motion[0]: the phases of its keys must rise"),
        ("M64 0 V64", "M64 0 V64000", "tower.panes[1].streams[0][0]: it should be text matching"),
        ("[drip]", '["Drip\\n"]', "Drip\\n: a name has small letters"),
    ],
)
def test_a_fault_is_one_line_with_the_file_and_key(old, new, line):
    with pytest.raises(InputError) as raised:
        pack_of(edited(ALL, old, new))
    assert str(raised.value).startswith(f"{ALL}: {line}")
    assert "\n" not in str(raised.value)


def test_files_as_windows_saves_them_give_the_same_machines():
    saved = {p: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") for p, data in contents().items()}
    pack, plain = pack_of(saved), works()
    assert [k.connectors for k in pack.kinds] == [k.connectors for k in plain.kinds]
    assert pack.drawings == plain.drawings


def test_sizes_past_a_limit_are_refused():
    with pytest.raises(InputError, match=r"art/big\.svg: it is larger than 256 kB"):
        pack_of(contents() | {"art/big.svg": bytes(MOST_FILE_BYTES + 1)})
    with pytest.raises(InputError, match="more than 500 files"):
        pack_of(contents() | {f"art/{n}.svg": b"" for n in range(500)})
    vast = f"tiles = [[0, 0], [7, 7], [-7, -7]]\nconnectors = [{IN}, {OUT}]\n{MOTION}"
    with pytest.raises(InputError, match=r"art/m4\.svg: there are 2,025 tiles of pictures"):
        works(machines={f"m{n}": ((15, 15), vast) for n in range(5)})


def test_packs_that_would_run_out_of_sprites_are_refused_alone_and_together():
    def towers(name, count):
        return works(name=name, machines={f"t{n}": MACHINES["tower"] for n in range(count)})

    with pytest.raises(InputError, match=r"all\.toml: t7: there are 18,240 sprites"):
        towers("a", 8)
    with pytest.raises(InputError, match="too large together"):
        numbers_of([towers("a", 4), towers("b", 4)])
    with pytest.raises(InputError, match="two packs are called a"):
        check_together([towers("a", 1), towers("a", 2)])


def test_names_follow_the_packs_in_use_and_numbers_keep_their_meaning():
    slower = pack_of(edited(ALL, "rate = 60", "rate = 30"))
    use_packs([works()])
    first = NUMBER["works/quarterer"]
    assert SHELVES["Packs"] == tuple((f"works/{name}",) for name in MACHINES)
    use_packs([slower])
    assert (KINDS[first].period, kind_named("works/quarterer").period) == (60, 120)
    use_packs([works()])
    assert KINDS[first] in kinds_in_use()
    use_packs(())
    assert "works/quarterer" not in NUMBER
    assert "Packs" not in SHELVES


def test_the_toolbar_gives_the_rate_that_whole_ticks_allow_and_takes_no_machine_for_a_lift():
    kinds = {kind.name: kind for kind in works().kinds}
    assert rate(kinds["works/folder"], 120) == "45 a minute · 2.67 fill a belt"
    assert rate(kinds["works/folder"], 180) == "66.67 a minute · 2.7 fill a belt"
    assert rate(kinds["works/tower"], 150).endswith("uses 250 L a minute")
    raised = works(machines={"lift-up": MACHINES["tower"]}).kinds[0]
    assert (climb(raised), raised.is_lift) == (0, False)


def test_a_picture_is_checked_against_its_footprint():
    with pytest.raises(InputError, match=r"art/folder\.svg: viewBox: .* needs 256 × 128"):
        pack_of(contents() | {"art/folder.svg": svg()})
