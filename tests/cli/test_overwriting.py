"""No command destroys the only copy of a file."""

import shutil

import pytest

from game.cli.files.recording import recorded
from game.cli.main import main
from game.storage.saves.versions import versions_of
from game.ui.factory.opening import examples, new_factory

COMMANDS = {
    "run": lambda out: ["run", examples()[0], "--seconds=1", "--threads=1", "--save", out],
    "export": lambda out: ["export", examples()[0], out],
    "shot": lambda out: ["shot", examples()[0], "--size=32x32", "--out", out],
}


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "game.storage.disk.folders.user_data_path", lambda *_, **__: tmp_path / "data"
    )
    return tmp_path / "data"


@pytest.fixture(params=COMMANDS)
def overwriting(request, tmp_path, data):
    """A command, and the player's file that it would write over."""
    out = tmp_path / "mine"
    out.write_bytes(examples()[1].read_bytes() if request.param == "run" else b"my notes")
    return [str(word) for word in COMMANDS[request.param](out)], out


def contents(folder):
    return [file.read_bytes() for file in folder.rglob("*") if file.is_file()]


def test_the_old_content_is_kept_where_the_command_says(overwriting, data, capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    command, out = overwriting
    before = out.read_bytes()
    assert main(command) == 0
    kept = capsys.readouterr().err.partition(" is kept as ")[2].splitlines()[0]
    assert (data / kept).read_bytes() == before != out.read_bytes()
    assert main(command) == main(command) == 0
    assert before in contents(data)


def test_with_no_data_folder_it_is_kept_beside_the_file(overwriting, data):
    command, out = overwriting
    before = out.read_bytes()
    data.write_text("a file in the way")
    assert main(command) == main(command) == 0
    assert out.with_name("mine.~1~").read_bytes() == before


def test_a_read_only_file_is_refused(overwriting, capsys):
    command, out = overwriting
    before = out.read_bytes()
    out.chmod(0o444)
    assert (main(command), out.read_bytes()) == (2, before)
    assert "read-only" in capsys.readouterr().err


def test_a_save_can_be_run_on_in_place(tmp_path, data):
    save = shutil.copy(examples()[0], tmp_path / "A.shapemill")
    for _ in range(8):
        assert main(["run", str(save), "--seconds=1", "--threads=1", "--save", str(save)]) == 0
    assert len(versions_of(save)) == 4
    assert versions_of(save)[-1].path.read_bytes() == examples()[0].read_bytes()


def test_a_blueprint_that_is_exported_onto_itself_outlasts_many_other_exports(tmp_path, data):
    out = tmp_path / "X.spz2bp"
    assert main(["export", str(examples()[0]), str(out)]) == 0
    out.write_bytes(before := out.read_bytes() + b"\n\n")
    assert main(["export", str(out), str(out)]) == 0
    for turn in range(1, 15):
        assert main(["export", str(examples()[turn % 2]), str(out)]) == 0
    assert before in contents(data) and len(contents(data)) == 15


def test_an_earlier_recording_is_kept(tmp_path, data):
    tape, taped = tmp_path / "tape", []
    for seed in (1, 2):
        with recorded(lambda seed=seed: new_factory(seed), tape, None) as opener:
            opener()
        taped.append(tape.read_bytes())
    assert contents(data) == taped[:1] != taped[1:]


def test_building_the_examples_keeps_a_save_of_the_same_name(tmp_path, data, monkeypatch):
    from game.cli.examples.command import EXAMPLES

    monkeypatch.setattr("game.cli.examples.command.EXAMPLES", {"mine": EXAMPLES["first-steps"]})
    (tmp_path / "mine.shapemill").write_bytes(b"played")
    assert main(["examples", str(tmp_path)]) == 0
    assert contents(data) == [b"played"]


def test_a_run_says_when_a_window_saved_there_meanwhile(tmp_path, data, capsys, monkeypatch):
    save, theirs = shutil.copy(examples()[0], tmp_path / "A.shapemill"), examples()[1].read_bytes()
    monkeypatch.setattr("game.cli.run.run_for", lambda *_: save.write_bytes(theirs))
    assert main(["run", str(save), "--seconds=1", "--threads=1", "--save", str(save)]) == 0
    kept = capsys.readouterr().err.partition("meanwhile, and its save is kept as ")[2].strip()
    assert (data / kept).read_bytes() == theirs
