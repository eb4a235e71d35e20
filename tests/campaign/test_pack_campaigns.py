import pytest

from game.campaign.feasibility import campaigns_of
from game.campaign.games import new_game, referee_of, resume
from game.campaign.reading import campaign
from game.catalog.kinds import use_packs
from game.catalog.pack import pack_of
from game.errors import InputError
from game.world.commands import Build
from game.world.layout import Building, Layout
from game.world.terrain import Terrain
from tests.packs import CAMPAIGN, edited, works

FILE = "campaigns/slices.toml"
RECIPE = '["quarterer", "circles"]'


def locked(simulation):
    return referee_of(simulation).standing().locked


def test_a_packs_campaign_is_played_through_a_reload():
    use_packs([pack := works()])
    simulation = new_game(next_to_circles(), threads=1, packs=[pack], campaign_name="works/slices")
    assert {"works/quarterer", "cutter"} <= locked(simulation)
    west = simulation.world.layout().area().left
    line = [Building("extractor", -18, 0), *(Building("belt", x, 0) for x in range(-17, west))]
    assert len(simulation.execute(Build(Layout.of(line))).placed) == len(line)
    simulation.advance(1800)
    assert "works/quarterer" not in locked(simulation)

    reloaded = resume(simulation.state(), 1)
    assert reloaded.hash() == simulation.hash()
    machine = Layout.of([Building("works/quarterer", -8, 0)])
    reloaded.execute(Build(machine, removing=machine))
    reloaded.advance(1800)
    standing = referee_of(reloaded).standing()
    assert [(goal.name, goal.place) for goal in standing.finished] == [
        ("circles", (1, 2)),
        ("slices", (2, 2)),
    ]
    assert standing.locked == {"item-source", "paint-source"}


def next_to_circles():
    """A seed whose map has circles to the west of the vortex."""
    circles = campaign().milestones[0].shape
    return next(s for s in range(20) if Terrain(s).fields_at(-18, 0).tolist()[:2] == circles)


def test_the_games_own_campaign_is_not_named_in_a_save():
    assert new_game(7, threads=1).state().progress.keys() == {"goals", "statistics", "flows"}


def test_a_machine_that_no_goal_unlocks_opens_with_the_last_of_its_operations():
    played = campaign("", [pack := works()])
    unlockers = {kind.art: played.unlocker_of(kind.name) for kind in pack.kinds}
    assert unlockers["works/quarterer"] is played.unlocker_of("rotator-cw")
    assert unlockers["works/dipper"] is played.unlocker_of("crystal-generator")
    assert "works/quarterer" not in played.unlocked_by(played.milestones[:2])
    assert "works/quarterer" in played.unlocked_by(played.milestones[:3])
    theirs = {name for name in locked(new_game(7, threads=1, packs=[pack])) if "/" in name}
    assert theirs == {kind.name for kind in pack.kinds} - {"works/drip"}


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ('title = "Slices"\nstart', "start", "title: it is missing"),
        ('"belt"', '"conveyor"', "start: no building is called conveyor"),
        ('"extractor"', '"trash"', "milestones[0].recipe: it needs extractor, which is still"),
        ('unlocks = ["quarterer"]', "", "milestones[1].recipe: it needs works/quarterer, which"),
        ('"--Cu----"', '"--Cu--"', "milestones[1].shape: '--Cu--' is not a shape"),
        (RECIPE, '"--Cu----"', "milestones[1].recipe: it must begin from CuCuCuCu"),
        (RECIPE, '["quarterer", 5]', "milestones[1].recipe: a step begins with one of"),
        (RECIPE, '[["quarterer"]]', "milestones[1].recipe: a step begins with one of"),
        (RECIPE, '["tower", "circles"]', "milestones[1].recipe: tower takes shape and shape and"),
        (RECIPE, '["quarterer", ' * 2 + '"circles"]]', "milestones[1].recipe: one of its steps"),
        (RECIPE, '["drip", ' * 99 + '"circles"' + "]" * 99, "milestones[1].recipe: it has more"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_names_the_file_and_key(old, new, line):
    with pytest.raises(InputError) as raised:
        campaigns_of(pack_of(edited(FILE, old, new)))
    assert str(raised.value).startswith(f"{FILE}: {line}")


def test_recipes_cannot_double_and_double_again():
    goal = '[[milestones]]\nname = "g{}"\ntitle = "G"\nidea = ""\nshape = "CuCuCuCu"\ncount = 1\n'
    names = ["circles", *(f"g{n}" for n in range(60))]
    more = (f'{goal.format(n)}recipe = ["swap", "{a}", "{a}"]\n' for n, a in enumerate(names))
    with pytest.raises(InputError, match="more than 500 steps"):
        campaigns_of(works(campaign=CAMPAIGN + "".join(more)))
