import numpy as np
import pygame
import pytest

from game.cli.main import main
from game.render.photo import photograph
from game.render.view.camera import Camera
from game.sim.simulation import Simulation
from game.storage.saves.read_write import Save, write_save
from game.world.area import Area
from game.world.blocks import in_block
from game.world.commands import Build
from game.world.diagrams import diagram
from game.world.layout import Layout
from game.world.rig import Rig

LINE = diagram("I> > R> > T>", ". > > .")


def saved(folder, layout):
    file = folder / "factory.shapemill"
    write_save(file, Save(Simulation.on_rig(layout, Rig(), threads=1).state(), b"", None, ()))
    return file


def shot(file, *options):
    out = file.with_name("shot.png")
    assert main(["shot", str(file), "--out", str(out), *options]) == 0
    return pygame.surfarray.array3d(pygame.image.load(out))


def test_each_option_reaches_the_picture(tmp_path, capsys):
    simulation = Simulation.on_rig(LINE, Rig(), threads=1)
    simulation.advance(150)
    expected = photograph(simulation, Camera((200, 90), -1.5, 1, 24, floor=1))
    options = [
        "--size",
        "200x90",
        "--at",
        "-1.5,1",
        "--zoom",
        "24",
        "--floor",
        "1",
        "--seconds",
        "2.5",
    ]
    assert np.array_equal(shot(saved(tmp_path, LINE), *options), pygame.surfarray.array3d(expected))
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("apart", [20, 300, 30_000])
def test_by_default_the_whole_factory_fits(apart, tmp_path):
    layout = diagram("R>").repeated([(10**9 - apart, 0), (10**9, 0)])
    pixels = shot(saved(tmp_path, layout))
    assert pixels.shape == (1920, 1080, 3)
    columns = np.flatnonzero((pixels[..., 1] > 120).any(axis=1))
    assert 0 < columns[0] < 240
    assert 1680 < columns[-1] < 1919


def test_the_mine_is_drawn_on_request_and_framed_on_what_stands_there(tmp_path):
    simulation, file = Simulation.new(7, threads=1), tmp_path / "factory.shapemill"
    simulation.execute(Build(Layout.of([in_block("drill", -12, 11, -1)])))
    write_save(file, Save(simulation.state(), b"", None, ()))
    for options, floor, area in (
        (["--floor", "-1"], -1, Area(-240, 220, -220, 240)),
        ([], 0, Area(-3, -3, 3, 3)),
    ):
        camera = Camera((200, 90), floor=floor)
        camera.fit(area)
        expected = pygame.surfarray.array3d(photograph(simulation, camera))
        assert np.array_equal(shot(file, "--size", "200x90", *options), expected)


def test_a_poster_is_as_wide_as_asked_and_replaces_no_file(tmp_path, capsys):
    file = saved(tmp_path, diagram("R>").repeated([(0, 0), (4000, 0)]))
    assert shot(file, "--poster", "16000").shape[0] == 16_000
    before = (out := tmp_path / "shot.png").read_bytes()
    assert main(["shot", str(file), "--out", str(out), "--poster", "300"]) == 2
    assert "exists already" in capsys.readouterr().err
    assert out.read_bytes() == before
    assert main(["shot", str(file), "--out", f"{out}2", "--poster", "300", "--zoom", "2"]) == 2


def test_an_empty_factory_is_bare_ground(tmp_path):
    assert shot(saved(tmp_path, diagram(".")), "--size", "64x64").max() < 60


@pytest.mark.parametrize(
    "option",
    [
        "--size=0x10",
        "--size=9000x10",
        "--size=big",
        "--at=1",
        "--at=nan,0",
        "--at=0,2e9",
        "--zoom=0",
        "--zoom=nan",
        "--zoom=500",
        "--floor=3",
        "--floor=-2",
        "--seconds=-1",
        "--poster=16001",
        "--poster=0",
    ],
)
def test_a_bad_option_is_named_in_one_line(option, tmp_path, capsys):
    out = tmp_path / "shot.png"
    assert main(["shot", str(saved(tmp_path, LINE)), "--out", str(out), option]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert option.partition("=")[0] in line
    assert not out.exists()


@pytest.mark.parametrize("out", ["missing/shot.png", ".", "factory.shapemill"])
def test_an_output_that_cannot_be_written_is_named_and_nothing_is_lost(out, tmp_path, capsys):
    file = saved(tmp_path, LINE)
    before = file.read_bytes()
    assert main(["shot", str(file), "--out", str(tmp_path / out), "--size", "9x9"]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert str(tmp_path / out) in line
    assert [entry.read_bytes() for entry in tmp_path.iterdir()] == [before]


def test_a_factory_with_a_mine_is_drawn_from_the_ground(tmp_path):
    file = saved(tmp_path, LINE.joined(Layout.of([in_block("trunk", 1, 0, -1)])))
    assert np.array_equal(
        shot(file, "--size", "90x90"), shot(file, "--size", "90x90", "--floor", "0")
    )
