"""The driver says in one line why it cannot go on."""

import pytest

from game.autoplay.belts.builder import BeltBuilder
from game.autoplay.player import Player, StuckError
from game.autoplay.playing import play
from game.campaign.games import new_game
from game.campaign.goals import Goal
from game.world.layout import Building, Layout


class _Idle(BeltBuilder):
    def build(self, player: Player, goal: Goal) -> None:
        pass


class _Hasty(BeltBuilder):
    def build(self, player: Player, goal: Goal) -> None:
        player.build(Layout.of([Building("stacker", 5, 6)]))


@pytest.mark.parametrize(
    ("builders", "cause"),
    [
        ([], "it can build none of the open goals: circles"),
        ([_Idle()], "circles: after 60 minutes the panel has 0 of 10 CuCuCuCu"),
        ([_Hasty()], "circles: stacker at 5,6 on floor 0: this building is not unlocked yet"),
    ],
)
def test_being_stuck_names_the_goal_and_the_cause(builders: list[BeltBuilder], cause: str) -> None:
    with pytest.raises(StuckError) as raised:
        list(play(Player(new_game(1, threads=1)), builders=builders))
    assert str(raised.value) == cause


def test_research_that_is_not_on_offer_is_reported() -> None:
    with pytest.raises(StuckError, match="trunks cannot be researched with 0 points"):
        Player(new_game(1, threads=1)).study("trunks")
