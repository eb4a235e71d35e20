"""What the player is doing on the map. The builder is in exactly one of these modes."""

from dataclasses import dataclass

from game.planning.ground import Cell
from game.planning.modules.pasting import paste_of
from game.planning.tools import Drag, Paste, Tool
from game.ui.build.selecting import Box
from game.world.layout import Layout

Hand = Tool | Paste


@dataclass(frozen=True)
class Idle:
    """The hand is empty, and nothing is dragged."""


@dataclass(frozen=True)
class Holding:
    hand: Hand


@dataclass(frozen=True)
class Laying:
    hand: Hand
    drag: Drag


@dataclass(frozen=True)
class Moving:
    """The selection is in hand for as long as the drag lasts."""

    hand: Paste
    drag: Drag
    grip: Cell
    floor: int
    """The selection was taken up by `grip`, on this floor."""

    @classmethod
    def of(cls, selection: Layout, drag: Drag, grip: Cell, floor: int) -> "Moving":
        hand = paste_of(selection.moved(-grip[0], -grip[1]), floor, selection)
        return cls(hand, drag, grip, floor)

    def carrying(self, selection: Layout) -> "Moving":
        """A change to the selection may be answered only after the move has begun."""
        if selection is self.hand.moving:
            return self
        return Moving.of(selection, self.drag, self.grip, self.floor)

    def placed(self, selection: Layout) -> Layout:
        return self.carrying(selection).hand.placed(self.drag) if selection else selection


@dataclass(frozen=True)
class Boxing:
    box: Box


@dataclass(frozen=True)
class Erasing:
    hand: Hand | None
    """What was in hand is there again when the drag ends."""


Mode = Idle | Holding | Laying | Moving | Boxing | Erasing
