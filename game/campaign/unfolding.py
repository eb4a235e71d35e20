"""Which parts of a campaign mean something to the player yet. The rest are kept out of sight."""

from game.campaign.goals import Goal, Research
from game.campaign.standing import Standing

OPENING = 7
"""So many goals are the opening, which shows nothing but the goal."""


def is_past_opening(standing: Standing) -> bool:
    return len(standing.finished) >= OPENING or standing.is_complete


def knows_research(standing: Standing) -> bool:
    """Points mean something once an open goal leads straight to something that they buy."""
    if not standing.campaign or not (standing.finished or standing.studied):
        return False
    near = {goal.name for goal in (*standing.finished, *(each.goal for each in standing.open))}
    return any(near.issuperset(each.after) for each in standing.campaign.research)


def knows_orders(standing: Standing) -> bool:
    """Orders and the score come with the points that they earn, where there is research."""
    if standing.campaign and standing.campaign.research:
        return knows_research(standing)
    return is_past_opening(standing)


def act_of(standing: Standing) -> int:
    """The latest act that has begun, counted from 0."""
    goals = *standing.finished, *(attempt.goal for attempt in standing.open)
    return max((goal.act for goal in goals), default=0)


def lacking(standing: Standing, goal: Goal) -> tuple[Research, ...]:
    """The research that a goal is meant to be built with, and that has not been bought."""
    research = standing.campaign.research if standing.campaign else ()
    return tuple(r for r in research if r.name in goal.needs and r not in standing.studied)


def affordable(standing: Standing) -> tuple[Research, ...]:
    research = standing.campaign.research if standing.campaign else ()
    return tuple(r for r in research if standing.is_offered(r) and r.cost <= standing.points)
