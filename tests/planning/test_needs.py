"""The hint's figures are those at which real machines and modules run."""

from fractions import Fraction

import pytest

from game.campaign.goals import Demand
from game.campaign.reading import campaign
from game.campaign.recipes import FromField, Step, read_recipe
from game.planning.needs import needs_of
from game.planning.starter.design import Scale
from game.planning.starter.designs import design
from game.world.upgrades import Upgrades

CIRCLE = "CuCuCuCu"


def needs(*lines, speed=120, **upgrades):
    recipes = [(read_recipe(written, {}), *rest) for written, *rest in lines]
    demands = [Demand(r.product, amount, r, *rest) for r, amount, *rest in recipes]
    return list(needs_of(demands, speed, Upgrades(**upgrades)).values())


def test_a_part_that_is_used_several_times_is_added_up():
    half = ["half-destroy", CIRCLE]
    found = needs((["stack", half, ["rotate-cw", half]], 1440), (half, 120))
    assert [(n.kind.name, n.rate, n.machines) for n in found] == [
        ("extractor", 3000, 100),
        ("half-destroyer", 3000, 75),
        ("rotator-cw", 1440, 24),
        ("stacker", 1440, 72),
    ]
    assert found[1].modules == {Scale.BELT: 25, Scale.PORT: 3, Scale.TRUNK: 1}
    assert [need.best_scale(Scale) for need in found[1:3]] == [Scale.TRUNK, Scale.PORT]
    assert found[1].best_scale([Scale.BELT]) == Scale.BELT


def test_paint_follows_the_doses_and_the_mixers():
    _, red, _, mixed, painted = needs((["paint", CIRCLE, ["mix", "r", "g"]], 180), speed=180)
    assert (painted.machines, painted.belts) == (4, 1)
    assert (mixed.rate, mixed.machines, mixed.belts) == (1800, 2, 1)
    assert (red.rate, red.machines, red.belts) == (900, 2, Fraction(1, 2))
    assert needs((["crystal", "Cu------", "r"], 120))[1].rate == 2400


def test_what_comes_by_rail_is_made_only_once():
    assert needs((CIRCLE, 480), (CIRCLE, 480, True))[0].rate == 480


def test_research_lowers_the_miners():
    (plain,), (rich,) = needs((CIRCLE, 5760)), needs((CIRCLE, 5760), extraction=4, drilling=2)
    assert (plain.machines, plain.drills, rich.machines, rich.drills) == (192, 4, 48, 2)
    (geodes,) = needs(("--Sw--Sw:cmcycmcy", 5760))
    assert (geodes.kind, geodes.modules, geodes.drills) == (None, {}, 1)
    assert needs(("--Sw--Sw:cmcycmcy", 5761), drilling=2)[0].drills == 2


@pytest.mark.parametrize("goal", campaign().goals, ids=lambda goal: goal.name)
def test_the_modules_give_each_rate_and_one_fewer_would_not(goal):
    for part, need in needs_of(goal.demands, 150, Upgrades()).items():
        assert need.machines or (isinstance(part, FromField) and need.drills)
        for scale, count in need.modules.items() if isinstance(part, Step) else ():
            each = design(need.job.name, scale).rate * 150 / 120
            assert (count - 1) * each < need.rate <= count * each
