"""Chooses the lesson for a goal after the opening."""

from collections.abc import Callable

from game.campaign.standing import Attempt, Standing
from game.campaign.unfolding import lacking
from game.sim.simulation import Simulation
from game.ui.goals.lessons import modules, railways
from game.ui.goals.lessons.lesson import ON_COURSE, Lesson
from game.ui.goals.lessons.orders import orders
from game.ui.goals.lessons.sites import Sites
from game.ui.words.goals import held_back, points_words

_Teacher = Callable[[Sites, Simulation, Attempt], Lesson]
TAUGHT: dict[str, _Teacher] = {
    "modules": lambda sites, *_: modules.modules(sites),
    "highways": lambda sites, *_: modules.highways(sites),
    "tiles": lambda sites, *_: modules.tiles(sites),
    "railway": lambda sites, simulation, _: railways.railway(sites, simulation),
    "freight": lambda sites, simulation, _: railways.freight(sites, simulation),
    "descent": lambda sites, *_: modules.descent(sites),
    "orders": lambda sites, _, attempt: orders(sites, attempt),
}
RUNS_BY_ITSELF = ("railway", "freight")
"""The lessons of these change as trains run, and not only with the player's edits."""
_LAST_WORDS = {
    "modules": "Click a module to see its ports, or to move or copy it whole.",
    "highways": "That trunk is a quarter full, so three more ports can merge into it.",
    "tiles": "One main has room for 24 ports of paint. Split it to serve other modules.",
    "railway": "A train counts for its load over its round trip. More wagons or depots bring more.",
    "freight": "A train counts for its load over its round trip. More wagons or depots bring more.",
    "descent": "Drills in a row add up, to a full trunk. Seams further out are richer.",
}


def without_looking(attempt: Attempt, standing: Standing) -> Lesson | None:
    """Give the lesson where the standing alone decides it."""
    goal = attempt.goal
    has_trains = all(reading.arrived for _, reading in attempt.lines[1:])
    if attempt.pace and has_trains and not goal.changing:
        is_short = held_back(attempt) or attempt.seconds_left is None
        is_by_rail = any(line.by_rail for line in goal.also)
        if is_short and not is_by_rail:
            return Lesson(
                "They are arriving. If the pace stays short, Shift+{FOLLOW_JAM} lists what has "
                "stalled, and {GOAL_HINT} shows how much the rate takes."
            )
        return Lesson(_LAST_WORDS[goal.name])
    for research in lacking(standing, goal):
        if (short := research.cost - standing.points) > 0:
            return Lesson(
                f"This goal needs “{research.title}”, and you lack {points_words(short)}. Press "
                "{ORDERS}: doubling the rate of an old shape earns one.",
                research=research,
            )
        words = f"This goal needs research. Press {{RESEARCH}}, and buy “{research.title}”."
        return Lesson(words, research=research)
    return None


def by_looking(attempt: Attempt, simulation: Simulation) -> Lesson:
    lesson = TAUGHT[attempt.goal.name](Sites(simulation.world), simulation, attempt)
    if lesson is ON_COURSE:
        return Lesson(
            "The line is joined up, and takes a while to fill. {FASTER} speeds up time, and "
            "Shift+{FOLLOW_JAM} lists anything that has stalled."
        )
    return lesson
