import pytest

from game.catalog.kind import EAST, NORTH, SOUTH, WEST, Behaviour, Carries
from game.catalog.kinds import NUMBER, kinds_in_use
from game.catalog.tables import TRAITS
from game.world.blocks import in_block
from game.world.trunk_pieces import Arm, arms_of, piece_for, piece_in


@pytest.mark.parametrize("rotation", range(4))
def test_every_piece_is_found_by_its_arms(rotation):
    for kind in (kind for kind in kinds_in_use() if kind.behaviour == Behaviour.TRUNK):
        piece = in_block(kind.name, 3, -4, int(TRAITS["top"][NUMBER[kind.name]]), rotation)
        assert piece_in((3, -4), kind.arms[0].carries, *arms_of(piece)) == piece


def test_no_piece_both_merges_and_splits():
    assert not piece_for(Carries.TRUNK, [Arm(WEST), Arm(NORTH)], [Arm(EAST), Arm(SOUTH)])
