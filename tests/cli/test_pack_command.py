import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from zipfile import ZipFile

import pygame
import pytest

from game.campaign.games import new_game
from game.catalog.kinds import NUMBER, PACKS, use_packs
from game.catalog.pack import pack_of
from game.cli.main import main
from game.errors import InputError
from game.sim.recording import Recorder
from game.sim.simulation import Simulation
from game.storage.saves.read_write import Save, read_save, write_save
from game.storage.saves.recordings import write_recording
from game.storage.saves.rescue import rescue
from game.storage.shapez2.exporting import blueprint_string
from game.world.commands import Build
from game.world.layout import Building, Layout
from game.world.stands import STAND_RIG
from tests.packs import contents, edited, svg, works, write_folder


@pytest.fixture
def say(capsys):
    def command(*arguments, status=0):
        use_packs(())
        assert main(list(map(str, arguments))) == status, capsys.readouterr().err
        out, err = capsys.readouterr()
        return err if status else out + err

    return command


def alone(name="works/quarterer"):
    return Layout.of([Building(name, 0, 0)])


@pytest.fixture
def save(tmp_path):
    use_packs([works()])
    simulation = Simulation.on_rig(alone(), STAND_RIG, threads=1)
    simulation.advance(600)
    write_save(path := tmp_path / "works.shapemill", Save(simulation.state()))
    use_packs(())
    return path


@pytest.mark.parametrize(
    ("folder", "name"),
    [("2 Big Ideas!", "big-ideas"), ("工場", "my-pack"), ("Shapemill", "my-pack")],
)
def test_a_new_pack_passes_its_check_and_replaces_nothing(say, tmp_path, folder, name):
    say("pack", "new", tmp_path / "deep" / folder)
    assert say("pack", "check", tmp_path / "deep" / folder).splitlines() == [
        "quarterer: 60 a minute, and makes --Cr---- of CrRgSbWy",
        f"{name}/quarters: all 3 goals can be made",
        f"{name} has no faults.",
    ]
    assert "already holds files" in say("pack", "new", tmp_path / "deep" / folder, status=2)


def test_every_sort_of_machine_passes_the_check(say, tmp_path):
    assert say("pack", "check", write_folder(tmp_path, contents())).endswith("has no faults.\n")


def test_a_fault_is_one_line_and_status_2(say, tmp_path):
    for files, line in (
        (edited("buildings/all.toml", "= 60", '= "fast"'), "buildings/all.toml: quarterer.rate: "),
        (contents() | {"art/drip.svg": svg("")}, "buildings/all.toml: drip: nothing shows of"),
    ):
        said = say("pack", "check", write_folder(tmp_path, files), status=2)
        assert said.startswith(f"shapemill: {tmp_path}: {line}")
        assert said.count("\n") == 1


def test_a_save_opens_where_its_pack_is_not_installed(say, save, tmp_path):
    command = "import sys; from game.cli.main import main; sys.exit(main())"
    fresh = subprocess.run(
        [sys.executable, "-c", command, "run", save, "--json"], capture_output=True, check=True
    )
    report = json.loads(say("run", save, "--json", "--save", again := tmp_path / "again"))
    assert report["delivered"] == {"--Cr----": 60}
    assert json.loads(fresh.stdout)["hash"] == report["hash"]
    assert [pack.digest for pack in read_save(again).state.packs] == [works().digest]
    say("shot", save, "--out", shot := tmp_path / "x.png", "--size", "99x99")
    assert (pygame.surfarray.array3d(pygame.image.load(shot)) == (255, 0, 255)).all(2).sum() > 50
    assert "left out works/quarterer (1)" in say("export", save, tmp_path / "x.spz2bp")
    assert "carries its own" in say(
        "run", save, "--pack", write_folder(tmp_path, contents()), status=2
    )


def test_a_save_keeps_its_own_edition_of_a_pack_and_reading_it_switches_nothing(save):
    use_packs([slower := pack_of(edited("buildings/all.toml", "rate = 60", "rate = 30"))])
    names = dict(NUMBER)
    simulation = Simulation.restore(read_save(save).state, 1)
    assert ([slower], names) == (PACKS, NUMBER)
    assert simulation.inspect(0, 0, 0).top_rate == 60


def test_a_machine_is_never_saved_without_its_pack(save, tmp_path):
    state = replace(read_save(save).state, packs=())
    with pytest.raises(InputError, match="from a pack that it does not use"):
        write_save(tmp_path / "x", Save(state))


def test_a_rescued_save_carries_its_packs(tmp_path, monkeypatch):
    simulation = new_game(7, threads=1, packs=[works()], campaign_name="works/slices")
    monkeypatch.setattr(simulation, "state", None)
    rescued = rescue(simulation, "Works", Save, None)
    assert (rescued.is_whole, read_save(rescued.path).state.packs[0].name) == (False, "works")


def test_a_pack_that_was_changed_inside_a_save_is_checked_again(say, save, tmp_path):
    with ZipFile(save) as old, ZipFile(changed := tmp_path / "changed", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"rate = 60", b"rate = 999"))
    assert "its pack works: buildings/all.toml: quarterer.rate" in say("run", changed, status=2)


def test_a_recording_builds_a_packs_machine_again(say, tmp_path):
    use_packs([pack := works()])
    recorder = Recorder(simulation := new_game(7, True, 1, [pack]))
    simulation.execute(Build(alone().moved(9, 9)))
    simulation.advance(100)
    write_recording(tape := tmp_path / "tape", recorder.recording())
    report = json.loads(say("replay", tape, "--json"))
    assert (report["matches"], report["buildings"]) == (True, 2)


def test_a_blueprint_needs_its_pack_and_says_so(say, tmp_path):
    use_packs([works()])
    (file := tmp_path / "x.spz2bp").write_text(blueprint_string(alone("works/folder-mirrored")))
    lacking = json.loads(say("run", file, "--json"))["skipped"]
    assert lacking == {"folder from the pack works, which this factory does not have": 1}
    packed = shutil.make_archive(tmp_path / "w", "zip", write_folder(tmp_path / "w", contents()))
    report = json.loads(say("run", file, "--json", "--pack", packed))
    assert (report["skipped"], sum(report["delivered"].values())) == ({}, 45)


def test_play_starts_an_installed_packs_campaign(say, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("game.storage.disk.folders.user_data_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr("game.ui.launch.launch", lambda opener, *_: opened.append(opener()))
    write_folder(tmp_path / "packs/Some folder", contents())
    say("play", "--pack", "works", "--campaign", "slices")
    assert opened[0].simulation.state().progress["campaign"] == "works/slices"
    assert "choose from works/slices" in say("play", "--pack", "works", "--campaign", "x", status=2)
    assert "no installed pack has that name" in say("play", "--pack", "other", status=2)


def test_the_manuals_first_machine_and_goal_work(say, tmp_path, request):
    manual = (request.config.rootpath / "docs/packs.md").read_text("utf-8")
    entry, picture, motion, goal = re.findall(r"```(?:toml|svg)\n(.*?)```", manual, re.DOTALL)
    say("pack", "new", tmp_path)
    with (tmp_path / "buildings/machines.toml").open("a") as file:
        file.write(entry + motion)
    with (tmp_path / "campaigns/quarters.toml").open("a") as file:
        file.write(goal)
    for name in ("peeler", "peeler.top", "peeler.blade"):
        (tmp_path / f"art/{name}.svg").write_text(picture)
    checked = say("pack", "check", tmp_path)
    assert "peeler: 40 a minute, and makes --CrRg-- and Wy----Sb" in checked
    assert "all 4 goals can be made" in checked
