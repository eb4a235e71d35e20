import json
from dataclasses import replace

import pytest

from game.campaign.games import new_game
from game.cli.bench import edits as edit_bench
from game.cli.bench import suite
from game.cli.bench.fresh import time_saving
from game.cli.factories.scenes import SCENES
from game.cli.main import main
from game.sim.measure import trial
from game.sim.simulation import Simulation
from game.storage.saves.read_write import Save, read_save, write_save
from game.storage.shapez2.exporting import blueprint_string
from game.world.commands import Build
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from tests.sim.factories import factory
from tests.storage.shapez2.test_blueprints import entry, sized, string


@pytest.fixture
def command(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return (status, *capsys.readouterr())

    return run


@pytest.fixture
def report(command):
    def run(*arguments):
        status, out, err = command(*arguments, "--json")
        assert (status, err) == (0, "")
        return json.loads(out)

    return run


@pytest.fixture
def save(tmp_path):
    path = tmp_path / "small.shapemill"
    write_save(path, Save(factory("I> > R> > L>", shape="CrRg----").state()))
    return path


def test_real_blueprints_deliver_what_is_expected(shapez2, report):
    rows = json.loads((shapez2 / "expected.json").read_text())
    for row in rows:
        options = [f"--{name}={value}" for name in ("feed", "paint") for value in row[name]]
        result = report("run", shapez2 / "blueprints" / row["file"], *options)
        assert (result["settled"], result["tick"]) == (True, 360 * 60), row["file"]
        assert result["buildings"] == row["buildings"], row["file"]
        assert result["delivered"] == pytest.approx(row["delivered"], rel=0.01), row["file"]
        assert result["paint"] == pytest.approx(row["litres"], rel=0.01), row["file"]


@pytest.mark.long
def test_every_real_blueprint_runs_and_reloads(shapez2, report, tmp_path):
    saved = tmp_path / "out.shapemill"
    for path in sorted((shapez2 / "blueprints").iterdir()):
        first = report("run", path, "--warmup=10", "--seconds=0", "--save", saved)
        assert report("run", saved, "--seconds=0")["hash"] == first["hash"], path.name


def test_options_change_cost_and_scale_but_not_the_outcome(shapez2, report, tmp_path):
    blueprint, saved = shapez2 / "blueprints/quarter-cutter.spz2bp", tmp_path / "half.shapemill"
    usual = ("run", blueprint, "--warmup=60", "--copies=30")
    whole = report(*usual, "--threads=1")
    assert whole["hash"] == report(*usual, "--threads=3", "--every-tick")["hash"]
    report(*usual, "--seconds=20.5", "--save", saved)
    assert whole["hash"] == report("run", saved, "--seconds=39.5")["hash"]
    assert whole["delivered"] == {"CuCu----": 30 * 2880}
    assert report("run", blueprint, "--belt-speed=180")["delivered"] == {"CuCu----": 4320}


def test_a_save_runs_from_where_it_stopped(report, command, save):
    result = report("run", save, "--warmup=30")
    assert (result["tick"], result["delivered"]) == (90 * 60, {"--CrRg--": 60})
    assert (result["buildings"], result["nodes"], result["clusters"]) == (5, 3, 1)
    assert "--CrRg--" in command("run", save)[1]


@pytest.fixture
def long_belt(tmp_path):
    """Its first shape arrives after 400 seconds."""
    path = tmp_path / "long.spz2bp"
    path.write_text(blueprint_string(diagram("> " * 400)))
    return path


def test_a_blueprint_is_warmed_up_until_it_settles(report, long_belt, tmp_path):
    result = report("run", long_belt, "--save", tmp_path / "out.shapemill")
    assert (result["settled"], result["warmup"], result["tick"]) == (True, 600, 660 * 60)
    assert result["delivered"] == {"CuCuCuCu": 120}
    assert result["hash"] == report("run", long_belt, "--warmup=600")["hash"]
    assert result["hash"] == report("run", tmp_path / "out.shapemill", "--seconds=0")["hash"]


def test_a_warm_up_that_was_asked_for_is_kept_and_its_figures_are_no_rate(
    report, command, long_belt
):
    result = report("run", long_belt, "--warmup=370")
    assert (result["settled"], result["warmup"], result["tick"]) == (False, 370, 430 * 60)
    table = command("run", long_belt, "--warmup=370")[1]
    assert "has not settled" in table and "CuCuCuCu" in table and "a minute" not in table
    assert "not settled" not in command("run", long_belt)[1]


@pytest.mark.parametrize(
    ("limit", "value"), [("WARMUPS", (300, 370)), ("MOST_BUILDING_SECONDS", 1)]
)
def test_past_the_bound_the_first_count_is_reported_and_saved(
    report, long_belt, monkeypatch, tmp_path, limit, value
):
    monkeypatch.setattr(trial, limit, value)
    result = report("run", long_belt, "--save", tmp_path / "out.shapemill")
    assert (result["settled"], result["tick"], result["delivered"]) == (False, 360 * 60, {})
    assert result["hash"] == report("run", tmp_path / "out.shapemill", "--seconds=0")["hash"]


@pytest.mark.parametrize("seconds", [0, 0.5, 1])
def test_a_count_shorter_than_the_cycle_shows_no_rate_and_prolongs_nothing(
    report, tmp_path, seconds
):
    (tmp_path / "a.spz2bp").write_text(blueprint_string(diagram("E> > L>")))
    result = report("run", tmp_path / "a.spz2bp", f"--seconds={seconds}")
    assert (result["settled"], result["tick"]) == (False, (300 + seconds) * 60)


def test_a_blank_setting_is_named_by_run_and_by_export(command, report, tmp_path):
    refined = entry("constant", b"\6\1\1" + sized("XuXuXuXu"), Y=2)
    (path := tmp_path / "a.spz2bp").write_text(string(entry("belt"), refined))
    result = report("run", path)
    (name,) = result["skipped"]
    assert result["buildings"] == 2 and "Constant at 0, 2" in name and "refined part X" in name
    assert name in command("run", path)[1]
    assert name in command("export", path, tmp_path / "b.spz2bp")[2]


def test_shape_prints_one_result_a_line(command):
    assert command("shape", "cut", "--", "----CuCu") == (0, "----CuCu\n--------\n", "")


@pytest.mark.long
def test_the_benchmarks_report_their_figures(report, save, monkeypatch):
    monkeypatch.setattr(suite, "FRAMES", 4)
    monkeypatch.setattr(edit_bench, "_SINGLE_EDITS", 20)
    parts = [name for name in suite.PARTS if name not in ("start", "scale")]
    monkeypatch.setattr(suite, "time_saving", lambda *_: {})
    options = "--buildings=200", f"--endgame={save}"
    every = report("bench", *options, *(f"--only={name}" for name in parts))
    assert every["endgame"]["cpu_ms_a_second_no_rest"] > 0 < every["endgame"]["edit_ms_p50"]
    assert list(every["endgame"]["frames"]["levels"]) == ["near", "middle", "far"]
    assert list(every) == parts
    assert every["mixed"]["frames"]["autosave"]["longest_frame_ms"] > 0
    assert every["trunk-frames"]["levels"]["far"]["frame_ms_p50"] > 0
    assert every["trains"]["ride"]["frames_with_holes"] == 0
    assert every["trains"]["fleet"]["shapes_carried_a_minute"] > 0
    assert every["trunks"]["running"]["shapes_a_minute"] == 48 * 120
    assert every["trunks"]["drag_through_a_factory"]["blocks"] == 500
    assert all(every[scene]["handovers_a_building_a_second"] > 0 for scene in SCENES)
    edits = report("bench", "edits", save)
    assert edits["pasted"] == 10_000
    assert all(edits[name] > 0 for name in ("edit_ms_p50", "edit_ms_p99", "paste_ms", "undo_ms"))
    assert edits["delete_ms"] > 0


def test_the_resting_benchmark_runs_each_blueprint(report, tmp_path):
    files = [tmp_path / "a.spz2bp", tmp_path / "b.spz2bp"]
    for file, row in zip(files, ("A> > L>", "A> H> > L>"), strict=True):
        file.write_text(blueprint_string(diagram(row)))
    figures = report("bench", "resting", *files, "--buildings=70")
    assert (figures["buildings"], figures["resting"]) == (70, 1) and figures["handovers_a_second"]


@pytest.mark.long
def test_a_save_is_timed_and_opened_in_a_fresh_process(save):
    figures = time_saving(Simulation.restore(read_save(save).state), lambda *_: None)
    assert list(figures) == ["save_seconds", "save_mb", "load_seconds", "resident_bytes_a_building"]


def test_an_unknown_benchmark_is_named(command):
    status, _, err = command("bench", "--only=mixd")
    assert status == 2 and "'mixd' is none of endgame, lines" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--seconds=-1"], "--seconds"),
        (["--seconds=nan"], "--seconds"),
        (["--threads=0"], "--threads"),
        (["--belt-speed=100"], "120, 150 or 180"),
        (["--feed=Q=CuCuCuCu"], "not a side"),
        (["--feed=Cu"], "--feed: 'Cu' is not a shape"),
        (["--paint=x"], "not a colour"),
        (["--copies=2"], "small.shapemill: --copies"),
        (["--save=/nowhere/at/all.shapemill"], "all.shapemill"),
        (["--nonsense"], "--nonsense"),
    ],
)
def test_a_bad_option_gets_one_line(command, save, arguments, cause):
    status, out, err = command("run", save, *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data[: len(data) // 2],
        lambda _: b"",
        lambda _: b"\x89PNG\r\n\x1a\n",
        lambda _: b"SHAPEZ2-4-H4sIAAAAAAAA",
    ],
)
def test_a_truncated_or_foreign_file_gets_one_line_and_is_left_alone(command, save, spoil):
    spoiled = spoil(save.read_bytes())
    save.write_bytes(spoiled)
    status, out, err = command("run", save, "--save", save)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert save.name in err
    assert save.read_bytes() == spoiled


def test_a_file_name_cannot_steer_the_terminal(command):
    assert "\x1b" not in command("run", "[red]\x1b[2J\nmissing")[2].rstrip("\n").replace(
        "\n", "\x1b"
    )


def test_saving_keeps_a_thumbnail_and_replaces_nothing_but_a_save(command, save, tmp_path):
    write_save(save, replace(read_save(save), thumbnail=b"picture", played=5))
    assert command("run", save, "--save", save)[0] == 0
    assert (read_save(save).thumbnail, read_save(save).played) == (b"picture", 5)
    blueprint, recording = tmp_path / "mine.spz2bp", tmp_path / "game.recording"
    blueprint.write_text("SHAPEZ2-4-")
    write_save(recording, replace(read_save(save), events=b"[]"))
    for other in (blueprint, recording):
        before = other.read_bytes()
        assert "not a save" in command("run", save, "--save", other)[2]
        assert other.read_bytes() == before


def test_the_table_names_the_limit_and_the_slow_machines_with_their_places(command, save):
    rows = [" ".join(line.split()) for line in command("run", save, "--warmup=30")[1].splitlines()]
    assert "--CrRg-- 60 60" in rows
    assert "Rotator 2 0 0 60 of 60 It runs at its top rate, and that is the limit." in rows
    assert "Item source 0 0 0 60 of 120 Its outlet is backed up." in rows


def test_neither_a_picture_nor_a_recording_replaces_a_save(command, save, tmp_path):
    other = tmp_path / "other.shapemill"
    other.write_bytes(save.read_bytes())
    assert "is a save" in command("shot", save, "--size=64x64", "--out", other)[2]
    assert "not a recording" in command("play", "--record", other)[2]
    assert other.read_bytes() == save.read_bytes()


def test_a_campaign_reports_the_goals_that_are_finished_at_the_end(command, report, save, tmp_path):
    simulation = new_game(7, sandbox=True, threads=1)
    simulation.execute(Build(Layout.of([Building("item-source", -4, 0, setting="CuCuCuCu")])))
    state, path = simulation.state(), tmp_path / "campaign.shapemill"
    state.progress["goals"] = {}
    write_save(path, Save(state))
    assert report("run", path, "--seconds", 1)["finished"] == []
    assert report("run", path)["finished"] == ["circles"]
    assert "Goals finished: 1\n  circles\n" in command("run", path)[1]
    assert "finished" not in report("run", save)
