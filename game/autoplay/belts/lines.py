"""Lays a goal's recipe out as lines of one belt each, from the fields to the vortex."""

from game.autoplay.belts import parts
from game.autoplay.belts.parts import Gate
from game.autoplay.belts.plan import Plan
from game.campaign.goals import Goal
from game.campaign.recipes import METHODS, FromField, Recipe, Step
from game.shapes.operations import Operation
from game.world.site import Spot

_NAMES = {method: name for name, method in METHODS.items()}


def lay_lines(plan: Plan, goal: Goal, belt_speed: int) -> None:
    belts = -(-goal.amount // belt_speed) if goal.is_rate else 1
    turn = goal.recipe.turn_for_spare if isinstance(goal.recipe, Step) else None
    while belts > 0:
        first, *spare = _outlets(plan, goal.recipe, plan.aim)
        plan.link(first, None)
        belts -= 1
        if spare and belts and turn == Operation.ROTATE_180:
            plan.link(plan.work(parts.starter("rotate-180"), spare, plan.aim)[0], None)
            belts -= 1
        elif spare:
            plan.work(parts.trash(), spare, plan.aim)


def supply(plan: Plan, recipe: Recipe, towards: Spot) -> Gate:
    """One belt or pipe of a recipe's product."""
    first, *spare = _outlets(plan, recipe, towards)
    if spare:
        plan.work(parts.trash(), spare, towards)
    return first


def _outlets(plan: Plan, recipe: Recipe, towards: Spot) -> tuple[Gate, ...]:
    if isinstance(recipe, FromField):
        return (plan.mine(recipe.product, towards),)
    sources = [supply(plan, recipe.inputs[0], towards)]
    sources += [supply(plan, each, sources[0][:2]) for each in recipe.inputs[1:]]
    name = _NAMES[recipe.method]
    return plan.work(
        parts.west_halves() if name == "cut-west" else parts.starter(name), sources, towards
    )
