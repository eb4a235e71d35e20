"""Teaches a factory that reads the goal."""

from game.campaign.standing import Attempt
from game.ui.goals.lessons.lesson import Lesson
from game.ui.goals.lessons.sites import Sites, near

_QUARTERS, _FORMS = 4, 4
_REACH = 120
"""Filters within so many tiles of the receiver are taken to be a part of its factory."""


def orders(sites: Sites, attempt: Attempt) -> Lesson:
    if attempt.turn and attempt.pace and not attempt.turn.touched:
        return Lesson("Hands off now. The factory must fill each order by itself.")
    if attempt.turn and attempt.pace:
        return Lesson(
            "That is the right shape. Once this order is filled the next will count, as long as "
            "you build nothing more."
        )
    if not len(receivers := sites.standing("goal-receiver")):
        return Lesson(
            "Put it on open ground. Its wire always carries the shape that is ordered.",
            "goal-receiver",
            fetch="Each order differs, so the factory must read it. Take the receiver: {slot}.",
        )
    at, analyzers = (int(receivers["x"][0]), int(receivers["y"][0])), sites.standing("analyzer")
    if not len(analyzers):
        words = "Wire the receiver to it. It gives the form of the north-east quarter alone."
        fetch = "A factory can make a shape a quarter at a time. Take the analyzer: {slot}."
        return Lesson(words, "analyzer", at, None, fetch)
    if len(analyzers) < _QUARTERS:
        return Lesson(
            f"That reads {len(analyzers)} of the four quarters. For each of the others, turn the "
            "shape on its wire with a virtual rotator, and lead that to another analyzer.",
            "virtual-rotator-cw",
        )
    if len(near(sites.standing("filter"), at, _REACH)) < _QUARTERS * _FORMS:
        return Lesson(
            "For each quarter, put a filter on a belt of each form. Compare the analyzer with a "
            "constant such as Cu------, and wire that to the filter.",
            "filter",
        )
    return Lesson(
        "Join the quarters with swappers and rotators, as the hint ({GOAL_HINT}) shows. End with "
        "a filter wired to the receiver, and trash what is left of the last order."
    )
