"""Carries out the master plan, one goal at a time."""

from collections.abc import Iterator

from game.autoplay.districts.itinerary import ITINERARY
from game.autoplay.districts.master_plan import Change, MasterPlan
from game.autoplay.player import Player, StuckError
from game.campaign.goals import Goal, Research
from game.campaign.standing import Standing

_PATIENCE = 1800
"""The game seconds that a standing order may take to reach a level."""


class DistrictBuilder:
    def __init__(self) -> None:
        self._player: Player | None = None
        self._changes: Iterator[Change] = iter(())

    def choose(self, standing: Standing) -> Goal | None:
        name = next((m.goal for m in ITINERARY if m.goal not in standing.finished_at), None)
        return next((each.goal for each in standing.open if each.goal.name == name), None)

    def build(self, player: Player, goal: Goal) -> None:
        """A game that was opened midway is planned from the start again, which gives the same."""
        campaign = player.standing().campaign
        assert campaign
        if player is not self._player:
            self._player, self._changes = player, MasterPlan(player.world.seed, campaign).changes()
        change = next(each for each in self._changes if each.move.goal == goal.name)
        for retired, belts in change.retired.items():
            _earn(player, retired, belts)
        for research in campaign.research:
            if research.name in change.move.study:
                _study(player, research)
        player.remove(change.removed)
        player.build(change.added)


def _earn(player: Player, goal: Goal, belts: int) -> None:
    """Wait until a line has raised its standing order as far as it can with some room to spare."""
    rate = belts * player.standing().belt_speed

    def is_earned(standing: Standing) -> bool:
        return any(order.goal == goal and order.next_rate >= rate for order in standing.orders)

    if not player.wait_until(is_earned, _PATIENCE):
        raise StuckError(f"the line for {goal.name} falls short of {rate:,} a minute")


def _study(player: Player, research: Research) -> None:
    player.wait_until(lambda standing: standing.points >= research.cost, _PATIENCE)
    player.study(research.name)
