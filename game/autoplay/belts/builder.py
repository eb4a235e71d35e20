"""Takes the goals that a few belts can meet, and those whose orders change."""

from collections.abc import Callable
from contextlib import suppress

from game.autoplay.belts.lines import lay_lines
from game.autoplay.belts.plan import Plan
from game.autoplay.belts.to_order import lay_machine
from game.autoplay.belts.yard import NoRoomError
from game.autoplay.player import Player, StuckError
from game.campaign.fields import HOME
from game.campaign.goals import Goal
from game.campaign.standing import Standing
from game.catalog.kind import FLOORS
from game.catalog.kinds import KINDS, NUMBER
from game.world.layout import Layout

_BEFORE_TRUNKS = "modules"
_AIMS = ((0, 0), (0, -24), (0, 24))
"""Until belts can cross, older lines may shut in the places nearest to the vortex."""


class BeltBuilder:
    def choose(self, standing: Standing) -> Goal | None:
        """A side goal goes first, since faster belts help all the rest."""
        assert standing.campaign
        campaign = standing.campaign
        early = {_BEFORE_TRUNKS, *(g.name for g in campaign.before(campaign.named[_BEFORE_TRUNKS]))}
        goals = [attempt.goal for attempt in standing.open]
        sides = (g for g in goals if g in campaign.side_goals[:1])
        return next(sides, None) or next((g for g in goals if g.name in early or g.changing), None)

    def build(self, player: Player, goal: Goal) -> None:
        if not goal.changing:
            speed = player.simulation.belt_speed
            _build(player, goal.title, lambda plan: lay_lines(plan, goal, speed))
        elif all(building.kind != "analyzer" for building in _home(player)):
            _build(player, goal.title, lay_machine)


def _build(player: Player, title: str, lay: Callable[[Plan], None]) -> None:
    """Earlier lines go on meeting their standing orders, unless the new one needs their room."""
    if (layout := _planned(player, title, lay)) is None:
        player.remove(_home(player))
        if (layout := _planned(player, title, lay)) is None:
            raise StuckError("its lines do not fit around the vortex")
    player.build(layout)


def _planned(player: Player, title: str, lay: Callable[[Plan], None]) -> Layout | None:
    for aim in _AIMS:
        plan = Plan(player.world, player.standing().locked, aim)
        with suppress(NoRoomError):
            lay(plan)
            return plan.finished(title)
    return None


def _home(player: Player) -> Layout:
    """What stands around the vortex, but for trunks and modules."""
    world = player.world
    return Layout.of(
        building
        for building in world.buildings_in(HOME, range(FLOORS))
        if not KINDS[NUMBER[building.kind]].fills_block
        and not world.number_in_block(building.x, building.y, 0)
    )
