import io
from importlib.resources import files

import pygame
import pytest

from game.campaign.games import referee_of, resume
from game.cli.examples.command import EXAMPLES, STAGE
from game.cli.factories.running import measure
from game.cli.main import main
from game.sim.simulation import Simulation
from game.storage.saves.read_write import read_save
from game.world.commands import SetGoal

SHIPPED = files("game.saves")
PRODUCTS = {
    "first-steps": ["CuCuCuCu", "--RuRu--"],
    "on-two-floors": ["RuRuRuRu:CuCu----"],
    "paint-and-mixing": ["CyCyCyCy"],
    "railway": ["SrSrWrSr"],
    "showcase": ["cccccccc:RbRbRbRb:CrCyCrCy", "CuCu----"],
    "wired-to-order": [],
}
"""In full belts."""
OTHER_RATES = {"railway": {"RuCgCgRu:WuSgWuSg": 480}, "wired-to-order": {"CuRuSuWu": 30}}


@pytest.fixture(scope="module")
def rebuilt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    assert main(["examples", str(folder)]) == 0
    return folder


def test_the_shipped_examples_are_these_and_small():
    saves = list(SHIPPED.glob("*.shapemill"))
    sizes = {save.stem: save.stat().st_size for save in saves}
    assert sizes.pop(STAGE) < 350_000
    assert sizes.keys() == EXAMPLES.keys() == PRODUCTS.keys()
    assert sum(sizes.values()) < 300_000


def test_the_working_mill_has_finished_act_two_and_keeps_its_lines_up():
    simulation = resume(read_save(SHIPPED / f"{STAGE}.shapemill").state, 1)
    simulation.advance(120 * 60)
    standing = referee_of(simulation).standing()
    assert {goal.name for goal in standing.campaign.goals if goal.act < 2} <= {
        *standing.finished_at
    }
    met = {o.goal.name for o in standing.orders if o.reading.lasting >= o.goal.rate_for(1)}
    assert met >= {"highways", "tiles", "valves", "pins", "black", "overhangs", "freight"}


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_shipped_example_is_what_the_code_builds(name, rebuilt):
    shipped, built = (read_save(folder / f"{name}.shapemill") for folder in (SHIPPED, rebuilt))
    hashes = [Simulation.restore(save.state, 1).hash() for save in (shipped, built)]
    assert hashes[0] == hashes[1], "rebuild them: shapemill examples saves"
    assert (shipped.camera, shipped.markers) == (built.camera, built.markers)
    assert pygame.image.load(io.BytesIO(shipped.thumbnail)).size == (320, 180)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_mines_all_that_it_uses_and_delivers_at_its_rate(name):
    state = read_save(SHIPPED / f"{name}.shapemill").state
    assert len(state.layout) == len(EXAMPLES[name].layout()) + 1, "a building was refused"
    assert not {building.kind for building in state.layout} & {"item-source", "paint-source"}
    report = measure(Simulation.restore(state, 1), 60, False, lambda *_: None)
    assert report["delivered"] == dict.fromkeys(PRODUCTS[name], 120) | OTHER_RATES.get(name, {})


def test_the_railway_keeps_delivering_what_is_mined_far_away():
    state = read_save(SHIPPED / "railway.shapemill").state
    assert min(b.x for b in state.layout if b.kind in ("extractor", "well")) > 2000
    delivered = measure(Simulation.restore(state, 1), 1200, False, lambda *_: None)["delivered"]
    assert delivered["SrSrWrSr"] == 20 * 120
    assert delivered["RuCgCgRu:WuSgWuSg"] >= 19 * 480


def test_the_wired_example_follows_the_goal_whatever_was_left_of_the_last():
    simulation = Simulation.restore(read_save(SHIPPED / "wired-to-order.shapemill").state, 1)
    parts = ["--", "Cu", "Ru", "Su", "Wu"]
    # Each part comes in each quarter, and each quarter and each half is once alone.
    goals = ["".join((parts * 2)[first : first + 4]) for first in range(5)]
    goals += [("--" * quarter + "Su").ljust(8, "-") for quarter in range(4)]
    for goal in (*goals, "RuWu----", "----WuCu", "Cu--Ru--", "WuWuWuWu"):
        for hasty, seconds in (("CrCrCrCr:Ru------", 7), ("Su--SuCu", 11), (goal, 150)):
            simulation.execute(SetGoal(hasty))
            simulation.advance(seconds * 60)
        assert measure(simulation, 60, False, lambda *_: None)["delivered"] == {goal: 30}


def test_a_folder_that_cannot_be_written_is_named(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["examples", str(tmp_path / "file")]) == 2
    assert "first-steps.shapemill" in capsys.readouterr().err
