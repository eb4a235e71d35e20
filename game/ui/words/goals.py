"""How the panels put a goal, and what stands between the player and a building."""

from game.campaign.goals import Campaign, Goal, Research
from game.campaign.standing import Attempt


def rank(goal: Goal) -> str:
    if goal.place:
        return f"Milestone {goal.place[0]} of {goal.place[1]}"
    return "Side goal" if goal.after else "Endless goal"


def demand(goal: Goal) -> str:
    return f"Deliver {goal.amount:,}{' within one minute' * goal.is_rate}"


def tally(attempt: Attempt) -> int:
    """Give the figure that is set against the goal's: a count, or for a rate the present pace."""
    goal, have, pace, *_ = attempt
    return pace if goal.is_rate and have < goal.amount else have


def outlook(attempt: Attempt) -> str:
    """Give the time left, or the pace that is lacking. A rate's own pace is in its `tally`."""
    goal, have, pace, left, *_ = attempt
    if have >= goal.amount:
        return "Done!"
    if not pace:
        return "Waiting for more" if have else "None arriving yet"
    if left is None:
        return f"{max(goal.amount - pace, 1):,} a minute too slow"
    if goal.is_rate:
        return f"Keep it up for {max(left, 1)} s"
    return (
        f"{pace:,}/min · {max(left, 1)} s left"
        if left < 100
        else f"{pace:,}/min · {round(left / 60)} min left"
    )


def lock_words(campaign: Campaign, kind: str) -> str:
    goal = campaign.unlocker_of(kind)
    if isinstance(goal, Research):
        return f"Research “{goal.title}” to unlock it."
    if goal:
        return f"Finish “{goal.title}”, {rank(goal).lower()}, to unlock it."
    return "Only the sandbox has it."
