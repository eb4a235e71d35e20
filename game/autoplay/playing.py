"""Hands each open goal to a builder, and runs the game until that goal is finished."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from game.autoplay.belts.builder import BeltBuilder
from game.autoplay.districts.builder import DistrictBuilder
from game.autoplay.player import Builder, Player, StuckError
from game.campaign.goals import Goal
from game.campaign.standing import Standing
from game.shapes.codes import shape_code

BUILDERS: tuple[Builder, ...] = (BeltBuilder(), DistrictBuilder())
"""The first that chooses a goal builds it."""
_PATIENCE = 3600
"""The game seconds that a goal may take once it is built."""


class Stage(NamedTuple):
    """What one goal took."""

    goal: str
    added: int
    buildings: int
    """All that stand at its end."""
    game_seconds: float
    wall_seconds: float


def play(
    player: Player,
    until: str = "",
    builders: Sequence[Builder] = BUILDERS,
    beginning: Callable[[Goal], None] | None = None,
) -> Iterator[Stage]:
    """Play until a goal is finished, or without one to the campaign's ending."""
    while not _is_over(standing := player.standing(), until):
        choices = ((builder, goal) for builder in builders if (goal := builder.choose(standing)))
        if not (choice := next(choices, None)):
            names = ", ".join(attempt.goal.name for attempt in standing.open)
            raise StuckError(f"it can build none of the open goals: {names}")
        if beginning:
            beginning(choice[1])
        yield _finish(player, *choice)


def _is_over(standing: Standing, until: str) -> bool:
    return until in standing.finished_at if until else standing.is_complete


def _finish(player: Player, builder: Builder, goal: Goal) -> Stage:
    built, seconds, began = player.built, player.seconds, time.perf_counter()
    try:
        builder.build(player, goal)
    except StuckError as error:
        raise StuckError(f"{goal.name}: {error}") from None
    if not player.wait_until(lambda standing: goal.name in standing.finished_at, _PATIENCE):
        counted = _counted(player.standing(), goal)
        raise StuckError(f"{goal.name}: after {_PATIENCE // 60} minutes the panel has {counted}")
    spent = round(time.perf_counter() - began, 2)
    return Stage(
        goal.name, player.built - built, player.world.count, player.seconds - seconds, spent
    )


def _counted(standing: Standing, goal: Goal) -> str:
    attempt = next(each for each in standing.open if each.goal.name == goal.name)
    lines = [
        f"{reading.lasting} of {demand.amount} {shape_code(demand.shape)} a minute"
        + " by rail" * demand.by_rail
        + f" ({reading.arrived} arrive)" * (reading.arrived != reading.lasting)
        for demand, reading in attempt.lines
    ]
    if attempt.turn:
        lines.append(f"{attempt.turn.filled} orders in a row")
    return ", ".join(lines) or f"{attempt.have} of {goal.amount} {shape_code(goal.shape)}"
