"""Every goal can be made on its map, with what is unlocked when it is set."""

from importlib.resources import files

import numpy as np
import pytest

from game.campaign.endless import endless_goal, order_of
from game.campaign.fields import HOME
from game.campaign.reading import campaign, read_campaign
from game.campaign.recipes import FromField, Step, unfolded
from game.catalog.kind import Carries
from game.catalog.kinds import KINDS, NUMBER, OWN_PACK
from game.errors import InputError
from game.shapes.codes import shape_code, shape_layers
from game.shapes.colours import mix
from game.shapes.operations import apply
from game.shapes.value import NOTHING
from game.world.mine import GEODES
from game.world.terrain import NO_PAINT, Terrain
from tests.fields import nearest_field

SEEDS = [*range(18), 2**32, 2**63 - 1]
MILESTONES = campaign().milestones
TEXT = (files("game.assets") / "campaigns/campaign.toml").read_text("utf-8")


def yields_of(seed):
    """The shapes and paints of which a field near the vortex holds fifty tiles or more."""
    fields, tiles = np.unique(Terrain(seed).tiles(HOME), return_counts=True)
    ample = fields[tiles >= 50].tolist()
    return {(low, high) if paint == NO_PAINT else paint for low, high, paint in ample} - {NOTHING}


def far_yield(seed):
    """Of the field that the railway's hint flies to, which must be well away from home."""
    (goal,), terrain = (goal for goal in MILESTONES if goal.name == "railway"), Terrain(seed)
    x, y = nearest_field(terrain, goal.shape)
    assert 128 < max(abs(x), abs(y)) < 8000
    assert {"rail", "rail-t", "depot", "loader"} <= unlocked_by(
        MILESTONES[: MILESTONES.index(goal)]
    )
    return terrain.fields_at(x, y).tolist()[:2]


def unlocked_by(milestones):
    return set(campaign().start).union(*(goal.unlocks for goal in milestones))


def made(recipe, yields, unlocked):
    """Works a recipe with the catalog's machines, asking for all that they need to be fed."""
    if isinstance(recipe, FromField):
        assert recipe.product in yields
        assert recipe.product not in GEODES or "drill" in unlocked
        assert ("well" if isinstance(recipe.product, int) else "extractor") in unlocked
        return recipe.product
    kind = KINDS[NUMBER[recipe.method.kind]]
    assert kind.name in unlocked
    if any(port.tile[2] for port in kind.connectors):
        assert "lift-up-1-forward" in unlocked
    if any(port.carries == Carries.PAINT for port in kind.connectors):
        assert {"pipe", "pipe-corner"} <= unlocked
    given = [made(each, yields, unlocked) for each in recipe.inputs]
    if kind.name == "mixer":
        return mix(*given)
    colour = given.pop() if kind.litres else 0
    first, spare = apply(int((*kind.operations, 0)[0]), *(*given, NOTHING)[:2], colour)
    assert spare == NOTHING or "trash" in unlocked
    return first


@pytest.mark.parametrize("seed", SEEDS)
def test_every_recipe_yields_its_goal(seed):
    yields, played = yields_of(seed) | {far_yield(seed), *GEODES}, campaign()
    cases = [(goal, unlocked_by(played.before(goal))) for goal in played.goals]
    cases += [
        (order_of(goal, seed, tick), unlocked)
        for goal, unlocked in cases
        if goal.changing
        for tick in range(10)
    ]
    everything = unlocked_by(MILESTONES)
    cases += [(endless_goal(seed, number), everything) for number in range(1, 201)]
    for goal, unlocked in cases:
        assert shape_code(made(goal.recipe, yields, unlocked)) == shape_code(goal.shape), goal.name


def test_the_hint_shows_what_the_machines_make():
    for goal in (*campaign().goals, *(endless_goal(1, number) for number in range(35, 55))):
        assert goal.recipe.product == goal.shape


def test_every_product_is_needed_again_and_no_goal_repeats():
    goals = campaign().goals
    assert len(MILESTONES) >= 20
    assert len({goal.shape for goal in goals}) == len(goals)
    first_act = [goal for goal in MILESTONES if goal.act == 0]
    for row, goal in enumerate(first_act):
        assert any(goal.recipe in unfolded(later.recipe) for later in goals[row + 1 :]), goal.name


def test_every_milestone_has_a_reward_and_several_are_open_after_the_first_act():
    assert all(goal.reward for goal in MILESTONES)
    counts, finished = [], {goal.name for goal in MILESTONES if goal.act == 0} | {"speed-150"}
    while goals := campaign().open_after(finished):
        counts.append(len(goals))
        finished.add(goals[0].name)
    assert finished == {goal.name for goal in campaign().goals}
    assert sum(count >= 2 for count in counts) >= 0.8 * len(counts)


def test_the_research_costs_far_more_than_the_milestones_earn():
    played = campaign()
    needed = [each for each in played.before(MILESTONES[-1]) if each in played.research]
    assert 2 * len(played.goals) < sum(each.cost for each in needed) < 3 * len(played.goals)
    assert sum(each.cost for each in played.research) > 5 * len(played.goals)


def test_three_goals_wait_for_work_on_standing_orders_and_the_first_trunks_for_none():
    def lacking(goal):
        before = campaign().before(goal)
        return sum(each.cost if each in campaign().research else -1 for each in before)

    short = {goal.name: lacking(goal) for goal in MILESTONES if goal.needs}
    assert max(short["highways"], short["tiles"]) <= 0
    assert 15 <= short["descent"] <= short["orb"] - 15 <= short["wheel"] - 30


def test_every_building_with_a_wire_is_unlocked_once():
    unlocks = [kind for goal in campaign().goals for kind in goal.unlocks]
    assert [
        kind.name for kind in OWN_PACK.kinds if kind.logic and unlocks.count(kind.name) != 1
    ] == []


def test_the_sandbox_sources_are_never_unlocked():
    assert not {"item-source", "paint-source"} & unlocked_by(campaign().goals)


def test_endless_goals_are_fixed_by_seed_and_number():
    codes = [shape_code(endless_goal(7, number).shape) for number in (1, 50)]
    assert codes == ["SuSuSuSu:CgCrCrCg", "WgSuSuWg:SbSb--Rr:Wk--WkCu:RcRcRc--"]
    assert endless_goal(8, 1).shape != endless_goal(7, 1).shape


def test_endless_goals_come_to_use_every_kind_of_part_and_machine():
    goals = [endless_goal(7, number) for number in range(1, 201)]
    parts = {part for goal in goals for layer in shape_layers(goal.shape) for part in layer}
    assert {part[0] for part in parts} == set("CRSWcP-")
    assert {part[1] for part in parts} == set("urgbcmywk-")
    steps = [part for goal in goals for part in unfolded(goal.recipe) if isinstance(part, Step)]
    assert {"crystal-generator", "pin-pusher", "swapper"} < {step.method.kind for step in steps}


@pytest.mark.parametrize("seed", SEEDS[:5])
def test_the_hint_flies_to_a_field_that_has_it(seed):
    terrain = Terrain(seed)
    for product in yields_of(seed):
        low, high, paint = terrain.fields_at(*nearest_field(terrain, product)).tolist()
        assert product == ((low, high) if paint == NO_PAINT else paint)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('name = "squares"', 'name = "circles"', "name is taken"),
        ("count = 10", "count = 10\nrate = 10", "either a count or a rate"),
        ("count = 10", "count = 10\ncolour = 1", r"milestones\[0\].colour: there is no such key"),
        ('["half-destroy", "circles"]', '["half-destroy", "r"]', "takes shape"),
        ('["half-destroy", "circles"]', '["melt", "circles"]', "a step begins with"),
        ('["half-destroy", "circles"]', '["half-destroy", "crown"]', "is not a shape"),
        ('unlocks = ["mixer"]', 'unlocks = ["blender"]', "no building is called blender"),
        ("belt_speed = 150", "belt_speed = 151", "belt speed"),
    ],
)
def test_mistakes_in_the_data_are_named(old, new, cause):
    with pytest.raises(InputError, match=cause):
        read_campaign(TEXT.replace(old, new).encode())
