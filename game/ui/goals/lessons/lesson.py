"""One piece of advice, and what it points at."""

from typing import NamedTuple

from game.campaign.goals import Research
from game.planning.ground import Cell
from game.planning.starter.design import Design


class Lesson(NamedTuple):
    words: str
    """`{slot}` stands for the key of `take`, and the other fields are those of `phrases`."""
    take: str = ""
    """The coach points at this kind on the toolbar."""
    at: Cell | None = None
    to: Cell | None = None
    """The player should drag to this cell."""
    fetch: str = ""
    """This is said instead, until the player holds `take` or `design`."""
    design: Design | None = None
    research: Research | None = None
    is_wide: bool = False
    """It speaks of the blocks that hold its cells, which may lie far out of view."""
    floor: int = 0


ON_COURSE = Lesson("")
"""All that there was to teach has been built, and the goal's own figures take over."""
