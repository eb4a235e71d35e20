"""`shapemill autoplay`."""

import json
from pathlib import Path

import pytest

from game.campaign.games import new_game
from game.cli.main import main
from game.storage.saves.read_write import Save, write_save


def test_a_saved_stage_carries_on_as_an_unbroken_run_does(
    tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    stage, reports = str(tmp_path / "stage.shapemill"), []
    for options in (
        ["--seed", "7", "--until", "squares", "--save", stage],
        ["--from", stage, "--until", "halves"],
        ["--seed", "7", "--until", "halves"],
    ):
        assert main(["autoplay", *options, "--json"]) == 0
        reports.append(json.loads(capsys.readouterr().out))
    first, second, whole = reports
    assert [row["goal"] for row in first["goals"] + second.pop("goals")] == whole["finished"]
    assert sum(row["added"] for row in whole.pop("goals")) + 1 == whole["buildings"]
    assert second == whole
    assert (whole["finished"], whole["complete"]) == (["circles", "squares", "halves"], False)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "give either --seed or --from"),
        (["--seed", "1", "--until", "nothing"], "no goal named 'nothing'"),
        (["--from", "sandbox.shapemill"], "it is not a game of the campaign"),
        (["--seed", "1", "--save", "nowhere/out.shapemill"], "its folder does not exist"),
    ],
)
def test_bad_input_gets_one_line(
    options: list[str],
    cause: str,
    tmp_path: Path,
    monkeypatch: pytest.MonkeyPatch,
    capsys: pytest.CaptureFixture[str],
) -> None:
    monkeypatch.chdir(tmp_path)
    write_save(Path("sandbox.shapemill"), Save(new_game(1, sandbox=True, threads=1).state()))
    assert main(["autoplay", *options]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
