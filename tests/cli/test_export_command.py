import pytest

from game.cli.main import main
from game.storage.saves.read_write import Save, write_save
from game.storage.shapez2.exporting import blueprint_string
from game.storage.shapez2.importing import read_blueprint
from game.world.layout import Building, Layout
from tests.sim.factories import factory
from tests.storage.shapez2.test_blueprints import entry, string

LINE = Layout.of([Building("item-source", 10, 0, setting="CrRg----"), Building("belt", 11, 0)])


@pytest.fixture
def export(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(file, out="out.spz2bp"):
        status = main(["export", file, out])
        printed = capsys.readouterr()
        assert not printed.out
        return status, printed.err.splitlines()

    return run


@pytest.mark.parametrize(("shift", "back"), [(0, 0), (10**9, -11)])
def test_a_save_keeps_its_places_unless_it_is_far_away(export, tmp_path, shift, back):
    write_save(tmp_path / "in", Save(factory(LINE.moved(shift, shift)).state()))
    assert export("in") == (0, [])
    assert sorted(read_blueprint(tmp_path / "out.spz2bp").layout) == sorted(LINE.moved(back, 0))


def test_what_is_left_out_is_named(export, tmp_path):
    (tmp_path / "ours").write_text(
        blueprint_string(LINE.joined(Layout.of([Building("vortex", 0, 0)])))
    )
    assert export("ours") == (0, ["shapemill: left out vortex (1)"])
    assert (tmp_path / "out.spz2bp").read_text() == blueprint_string(LINE)
    (tmp_path / "modded").write_text(string(entry("belt"), {"T": "Odd\n\x1b"}, {"T": "Odd\n\x1b"}))
    assert export("modded") == (0, ["shapemill: left out Odd\\n\\x1b (2)"])


@pytest.mark.parametrize(
    ("file", "out", "cause"),
    [
        ("absent", "old", "absent: cannot be read"),
        ("old", "old", "old: not a shapez 2 blueprint"),
        ("good", "no/folder", "folder: cannot be written"),
        ("good", ".", ".: cannot be written"),
        ("good", "x" * 300, "x: cannot be written"),
        ("good", "save", "save: it is a save"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(export, tmp_path, file, out, cause):
    (tmp_path / "old").write_text("earlier")
    (tmp_path / "good").write_text(blueprint_string(LINE))
    write_save(tmp_path / "save", Save(factory(LINE).state()))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, (line,) = export(file, out)
    assert (status, cause in line) == (2, True), line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
