"""How the panels put a goal, and what stands between the player and a building."""

from collections.abc import Iterable

from game.campaign.flows import LONG_HAUL
from game.campaign.goals import Campaign, Demand, Goal, Research
from game.campaign.lasting import Reading, Shortage
from game.campaign.standing import Attempt
from game.shapes.codes import shape_code
from game.shapes.colours import NAMES
from game.sim.tick.live import LITRE

_NUMERALS = ("I", "II", "III", "IV", "V")
RATE_RULE = "A rate counts only what your factory could keep up. Shapes from a stock do not count."
RAIL_RULE = f"A line by train counts what trains bring from {LONG_HAUL} tiles or more."


def rank(goal: Goal) -> str:
    if goal.place:
        return f"Milestone {goal.place[0]} of {goal.place[1]}"
    return "Side goal" if goal.after else "Endless goal"


def act_name(act: int) -> str:
    return f"Act {_NUMERALS[act]}"


def demand(goal: Goal) -> str:
    words = f"Deliver {goal.amount:,}{' a minute' * goal.is_rate}"
    if goal.changing:
        return f"{words}, for {goal.changing.in_a_row} orders in a row"
    return words


def terms(goal: Goal) -> tuple[str, ...]:
    """Say all that a goal asks, a line at a time."""
    lines = (
        f"and {line.amount:,} a minute "
        + (f"by train, from {LONG_HAUL} tiles or more" if line.by_rail else "of another shape")
        for line in goal.also
    )
    if len(goal.also) > 1 and not any(line.by_rail for line in goal.also):
        return demand(goal), f"and {len(goal.also)} other shapes in the same minute"
    return demand(goal), *lines


def reward_words(goal: Goal, gives: str = "Unlocks") -> str:
    """A reward that is no building and no speed is a way on, such as research."""
    if goal.unlocks or goal.belt_speed or not goal.place:
        return f"{gives}: {goal.reward}"
    return f"Opens {goal.reward[:1].lower()}{goal.reward[1:]}"


def line_name(line: Demand, played: Campaign | None) -> str:
    if line.by_rail:
        return f"By train, {LONG_HAUL}+ tiles"
    goals = played.goals if played else ()
    return next((goal.title for goal in goals if goal.shape == line.shape), "")


def tally(attempt: Attempt) -> int:
    """Give the figure that is set against the goal's: a count, or for a rate the present pace,
    unless a stock is behind that."""
    goal, have, pace, *_ = attempt
    is_honest = not (attempt.lines and attempt.lines[0][1].shortage)
    return pace if goal.is_rate and have < goal.amount and is_honest else have


def share(attempt: Attempt) -> float:
    """A goal is as far along as the least of its lines."""
    others = (reading.lasting / line.amount for line, reading in attempt.lines[1:])
    return min((attempt.have / attempt.goal.amount, *others))


def outlook(attempt: Attempt) -> str:
    """Give the time left, or the pace that is lacking. A rate's own pace is in its `tally`."""
    goal, have, pace, left, lines, turn = attempt
    if lines and lines[0][1].shortage and have < goal.amount:
        return f"{lines[0][1].arrived:,} arrive, {have:,} count"
    if any(reading.lasting < line.amount for line, reading in lines[1:]) and (
        have >= goal.amount or pace >= goal.amount
    ):
        return "The rest must keep up"
    if have >= goal.amount:
        return "Filled" if turn else "Done!"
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


def held_back(attempt: Attempt) -> tuple[Demand, Reading] | None:
    """Find the line of which more arrives than counts. One that falls short comes first."""
    short = [(line, reading) for line, reading in attempt.lines if reading.shortage]
    return min(short, key=lambda each: each[1].lasting >= each[0].amount, default=None)


def shortage_words(shortage: Shortage, of_rail_line: bool = False, is_pictured: bool = True) -> str:
    """A shape is named by its code, unless its picture stands beside the words."""
    (is_shape, colour), supplied, used, by_rail = shortage
    made, taken = (f"{n:,}" if is_shape else f"{n // LITRE:,} L" for n in (supplied, used))
    if is_shape:
        what = "this shape" if is_pictured else shape_code(shortage.load)
    else:
        what = f"{NAMES[colour]} paint"
    if of_rail_line and by_rail:
        return f"Trains from {LONG_HAUL} tiles or more bring {made} a minute, of {taken} unloaded."
    if by_rail:
        return f"Trains cannot keep up with {what}: they bring {made} a minute, of {taken} used."
    if supplied >= used:
        return f"Nothing from a field goes into {what}: it only goes round a loop."
    return f"A stock of {what} is draining: {made} a minute made, {taken} used."


def clock(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def points_words(points: int) -> str:
    return f"{points:,} point{'s' * (points != 1)}"


def listed(titles: Iterable[str]) -> str:
    *most, last = (f"“{title}”" for title in titles)
    return f"{', '.join(most)} and {last}" if most else last


def lock_words(campaign: Campaign, kind: str) -> str:
    goal = campaign.unlocker_of(kind)
    if isinstance(goal, Research):
        return f"Research “{goal.title}” to unlock it."
    if goal:
        return f"Finish “{goal.title}”, {rank(goal).lower()}, to unlock it."
    return "Only the sandbox has it."
