"""Something that the interface keeps asking the simulation thread, without ever waiting for it."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from game.sim.runner import Runner
from game.sim.simulation import Simulation

Answer = TypeVar("Answer")


class Question(Generic[Answer]):
    """At most one is on its way, so a busy simulation never falls behind a moving mouse."""

    def __init__(self, runner: Runner) -> None:
        self.answer: Answer | None = None
        self._runner = runner
        self._about: object = None
        self._waiting: Future[Answer] | None = None

    def ask(self, about: object, work: Callable[[Simulation], Answer]) -> Answer | None:
        """Return the latest answer, and ask anew if the subject has changed."""
        if self._waiting and self._waiting.done():
            self.answer, self._waiting = self._waiting.result(), None
        if not self._waiting and about != self._about:
            self._about, self._waiting = about, self._runner.ask(work)
        return self.answer

    def forget(self) -> None:
        self.answer = self._about = self._waiting = None
