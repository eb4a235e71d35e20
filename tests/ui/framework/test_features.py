import pytest

from game.ui.framework.feature import Feature
from game.ui.hud.steering import STEERING
from game.ui.input.keys import POINTING, WHEELING, Action


class SecondSaver(Feature):
    def acts(self):
        return {Action.SAVE: print}


def test_every_action_belongs_to_exactly_one_feature(player):
    screen = player.start().screen
    assert screen.acts.keys() == set(Action) - STEERING - {Action.FULLSCREEN, *POINTING, *WHEELING}
    with pytest.raises(ValueError, match="SecondSaver"):
        screen.add(SecondSaver())
