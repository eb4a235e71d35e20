"""The player's edits on their way through the simulation thread."""

from collections.abc import Callable
from enum import Enum, auto

from game.ui.factory.asking import Asker, Request, Work
from game.world.commands import Command, Outcome


class EditKind(Enum):
    """What an edit was to the player, which decides how the game answers it."""

    BUILD = auto()
    PASTE = auto()
    MOVE = auto()
    CHANGE = auto()
    EMPTY = auto()
    UNDO = auto()
    REDO = auto()


class Edits:
    def __init__(self, asker: Asker, answered: Callable[[Outcome, EditKind], None]) -> None:
        self._asker, self._answered = asker, answered

    def run(self, kind: EditKind, work: Work[Outcome]) -> Request[Outcome]:
        """An edit is planned where it runs, so it builds on one that was made a moment before."""
        return self._asker.ask(work, lambda outcome: self._answered(outcome, kind))

    def submit(self, kind: EditKind, command: Command) -> None:
        self.run(kind, lambda simulation: simulation.execute(command))
