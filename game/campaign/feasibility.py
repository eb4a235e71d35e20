"""Checks that each goal of a pack's campaigns can be made when it is set."""

from collections.abc import Iterator

from game.campaign.goals import Campaign, Goal, campaign, campaign_files
from game.campaign.recipes import FromField, Recipe, unfolded
from game.catalog.kind import Carries, Kind, Role
from game.catalog.kinds import OWN_PACK
from game.catalog.pack import Pack
from game.errors import InputError, naming
from game.shapes.codes import shape_code
from game.shapes.value import NOTHING


def campaigns_of(pack: Pack) -> list[Campaign]:
    """A fault raises an error with the file and key."""
    kinds, campaigns = {kind.name: kind for kind in (*OWN_PACK.kinds, *pack.kinds)}, []
    for name, path in campaign_files(pack).items():
        campaigns.append(played := campaign(name, [pack]))
        for key, goal, finished in _in_turn(played):
            with naming(f"{path}: {key}.recipe"):
                _check_goal(goal, played.unlocked_by(finished), kinds)
    return campaigns


def _in_turn(played: Campaign) -> Iterator[tuple[str, Goal, tuple[Goal, ...]]]:
    """Each goal, with its key and the goals that are sure to be finished when it opens."""
    milestones, names = played.milestones, [goal.name for goal in played.milestones]
    for number, goal in enumerate(milestones):
        yield f"milestones[{number}]", goal, milestones[:number]
    reached = 0
    for number, goal in enumerate(played.side_goals):
        reached = max(reached, names.index(goal.after) + 1)
        yield f"side_goals[{number}]", goal, (*milestones[:reached], *played.side_goals[:number])


def _check_goal(goal: Goal, unlocked: set[str], kinds: dict[str, Kind]) -> None:
    for part in unfolded(goal.recipe):
        if part.product == NOTHING:
            raise InputError("one of its steps leaves nothing")
        if locked := [name for name in _needs(part, kinds) if name not in unlocked]:
            raise InputError(f"it needs {locked[0]}, which is still locked then")
    if isinstance(made := goal.recipe.product, int):
        raise InputError("it makes paint, not a shape")
    if made != goal.shape:
        raise InputError(f"it makes {shape_code(made)}, not {shape_code(goal.shape)}")


def _needs(part: Recipe, kinds: dict[str, Kind]) -> list[str]:
    if isinstance(part, FromField):
        is_paint = isinstance(part.product, int)
        return ["well", "pipe", "pipe-corner"] if is_paint else ["extractor", "belt", "corner"]
    kind = kinds[part.method.kind]
    ports = kind.connectors_for(Carries.SHAPES)
    is_raised = any(port.tile[2] for port in ports)
    has_spare = sum(port.role == Role.OUT for port in ports) > 1
    return [kind.name, *["lift-up-1-forward"] * is_raised, *["trash"] * has_spare]
