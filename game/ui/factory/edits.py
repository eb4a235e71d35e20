"""The player's edits on their way through the simulation thread."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from enum import Enum, auto

from game.sim.runner import Runner
from game.sim.simulation import Simulation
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
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._waiting: deque[tuple[Future[Outcome], EditKind]] = deque()

    def run(self, deed: EditKind, work: Callable[[Simulation], Outcome]) -> Future[Outcome]:
        """Planned where it runs, an edit builds on one that was made a moment before."""
        outcome = self._runner.ask(work)
        self._waiting.append((outcome, deed))
        return outcome

    def submit(self, deed: EditKind, command: Command) -> None:
        self.run(deed, lambda simulation: simulation.execute(command))

    def outcomes(self) -> Iterator[tuple[Outcome, EditKind]]:
        """Of the edits that have run since the last call."""
        while self._waiting and self._waiting[0][0].done():
            outcome, deed = self._waiting.popleft()
            yield outcome.result(), deed
