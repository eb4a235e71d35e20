"""A command together with what its preview should say."""

from dataclasses import dataclass

from game.world.commands import Build
from game.world.layout import NO_BUILDINGS, Layout


@dataclass(frozen=True)
class Proposal(Build):
    left_out: Layout = NO_BUILDINGS
    """These buildings are shown as refused, although each alone might fit."""
    why: str = ""
    """This is the reason for leaving them out."""
    remark: str = ""
    """This is said beside the mouse when nothing is refused."""
    turns: int = 0
    """What is in hand has turned by itself, by so many quarters."""
