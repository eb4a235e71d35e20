import json
from dataclasses import replace

import pytest

from game.cli.files.recording import recorded
from game.cli.main import main
from game.errors import InputError
from game.storage.saves.read_write import read_save, write_save
from game.storage.saves.recordings import read_recording, write_recording
from game.ui.factory.opening import Opening
from game.world.arranging import Motion
from game.world.commands import Build, Empty, Redo, Undo
from game.world.layout import Layout
from tests.sim.stories import story
from tests.sim.test_promise import start


@pytest.fixture(params=[1, 2])
def tape(request, tmp_path):
    """A recording with every kind of command, and the hash that its game ended with."""
    tale, path = story(request.param), tmp_path / "game.recording"
    with recorded(lambda: Opening(start(tale, threads=2), "Factory"), path, None) as opener:
        simulation = opener().simulation
        some = Layout.of(tale.buildings[:20])
        for ticks, commands in tale.chapters:
            simulation.advance(ticks)
            for command in (*commands, Undo(), Redo(), Empty(some)):
                simulation.execute(command)
        simulation.execute(Build(some.moved(40, 0), removing=some, continues=True))
        turn = Motion(True, 1, -50, 9)
        simulation.execute(
            Build(turn.of(rest := simulation.world.layout()), removing=rest, motion=turn)
        )
        simulation.advance(100)
        simulation.close()
    return path, simulation.hash()


def test_a_replay_ends_as_the_game_did(tape, capsys):
    assert main(["replay", str(tape[0]), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["matches"], report["hash"]) == (True, tape[1])
    assert report["hashes"] > 2


def test_a_replay_that_differs_says_where(tape, capsys):
    whole = read_recording(tape[0])
    write_recording(tape[0], replace(whole, events=whole.events[:-2] + whole.events[-1:]))
    assert main(["replay", str(tape[0])]) == 1
    assert f"differs at tick {whole.events[-1].tick}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        (b"", "not a recording"),
        (b"[{", "damaged"),
        (b'[{"tick": 9, "do": "undo"}, {"tick": 1, "do": "check"}]', "out of order"),
        (b'[{"tick": 0, "do": "check", "buildings": [["x", 0, 0, 0, 0, ""]]}]', "no building"),
        (b'[{"tick": 0, "do": "check", "buildings": [["belt", 0, 0, 0, 7, ""]]}]', "damaged"),
    ],
)
def test_a_bad_recording_gets_its_cause(tape, events, cause, capsys):
    write_save(tape[0], replace(read_save(tape[0]), events=events))
    assert main(["replay", str(tape[0])]) == 2
    assert cause in capsys.readouterr().err


def test_a_recording_never_replaces_the_file_being_played(tmp_path):
    with pytest.raises(InputError, match="would replace"), recorded(None, tmp_path, tmp_path):
        pass


def test_a_recording_made_under_other_rules_plays_to_its_end_and_says_why_it_differs(tape, capsys):
    whole = read_recording(tape[0])
    events = (whole.events[0]._replace(what="another hash"), *whole.events[1:])
    write_recording(tape[0], replace(whole, events=events, rules=1))
    assert main(["replay", str(tape[0]), "--json"]) == 0
    printed = capsys.readouterr()
    report = json.loads(printed.out)
    assert (report["matches"], report["hash"]) == (None, tape[1])
    assert "cannot be compared: since it was recorded, launchers throw" in printed.err
