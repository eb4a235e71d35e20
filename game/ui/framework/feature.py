"""The life cycle that every part of the playing screen follows."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import pygame

from game.render.scene.ghosts import Ghost
from game.render.target.window import Window
from game.sim.snapshot import Snapshot
from game.ui.factory.edits import EditKind
from game.ui.framework.tags import Tags
from game.ui.input.hints import Hint
from game.ui.input.keys import Action
from game.ui.widgets.panel import Panel, Pixel
from game.ui.widgets.sheet import Act
from game.ui.widgets.theme import Theme
from game.world.commands import Outcome
from game.world.layout import Building


@dataclass
class Frame:
    snapshot: Snapshot
    """A feature that moves the camera may renew the snapshot, and so comes first in the list."""
    seconds: float
    theme: Theme
    mouse: Pixel | None
    """The mouse is None while a panel or a dialog has it."""
    tags: Tags = field(default_factory=Tags)


class Feature:
    """A feature overrides the steps that it needs, and each step visits the features in order.

    A step that returns a bool stops at the first feature that returns True.
    """

    # These two are asked once, when the feature is added.

    def panels(self) -> Iterable[Panel[Any]]:
        """Panels with one anchor are stacked in the order of their features."""
        return [self] if isinstance(self, Panel) else []

    def acts(self) -> dict[Action, Act]:
        """Say what the feature's keys do. No two features may claim one action."""
        return {}

    # These answer the player.

    def acts_with_shift(self) -> dict[Action, Act]:
        """Say which of the feature's keys do something else while Shift is held."""
        return {}

    def handle(self, event: pygame.Event) -> bool:
        """Take an event before it is looked up as a key."""
        return False

    def click(self, pixel: Pixel) -> bool:
        """Take a click on the map."""
        return False

    def open(self, building: Building) -> bool:
        """Take the building under a click that no feature took."""
        return False

    def dismiss(self) -> bool:
        """Take one step back for Esc, if there is one to take."""
        return False

    def release(self) -> None:
        """Input has gone elsewhere: forget held keys and end drags."""

    def holds_mouse(self) -> bool:
        """Tell whether a drag is under way, which carries on under the panels."""
        return False

    # These make a frame, in this order.

    def advance(self, seconds: float) -> None:
        """Let time pass, before the snapshot is asked for."""

    def edited(self, outcome: Outcome, kind: EditKind) -> None:
        """One of the player's edits has run."""

    def follow(self, frame: Frame) -> None:
        """Keep up with the snapshot. The simulation's answers have just been delivered."""

    def ghosts(self, frame: Frame) -> Iterable[Ghost]:
        """Give the tinted buildings that are drawn with the world."""
        return ()

    def draw(self, window: Window, frame: Frame) -> None:
        """Draw on the map, under the panels."""

    def hints(self) -> Iterable[Hint]:
        """Give the keys that apply now, for the key guide."""
        return ()

    def draw_over(self, window: Window, frame: Frame) -> None:
        """Draw what no panel may hide."""

    # This one ends its life.

    def close(self) -> None:
        """Stop every thread of the feature's own."""
