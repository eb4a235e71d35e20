"""Checks that each goal of a pack's campaigns can be made when it is set."""

from collections.abc import Iterator

from game.campaign.goals import Campaign, Goal, Research
from game.campaign.reading import campaign, campaign_files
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
        for key, goal, finished in _in_turn(played, path):
            with naming(f"{path}: {key}.recipe"):
                _check_goal(goal, played.unlocked_by(finished), kinds)
    return campaigns


def _in_turn(played: Campaign, path: str) -> Iterator[tuple[str, Goal, list[Goal | Research]]]:
    """Each goal, with its key and all that is sure to be done when it is worked on."""
    for key, goals in (("milestones", played.milestones), ("side_goals", played.side_goals)):
        for number, goal in enumerate(goals):
            if goal in (before := played.before(goal)):
                raise InputError(f"{path}: {key}[{number}].after: it waits for itself")
            yield f"{key}[{number}]", goal, before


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
