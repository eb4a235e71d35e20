"""The one way in which the interface asks the simulation thread, without waiting for it."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from itertools import takewhile
from typing import Any, Generic, TypeVar

from game.errors import InputError
from game.sim.runner import Runner
from game.sim.simulation import Simulation

Answer = TypeVar("Answer")
Work = Callable[[Simulation], Answer]
"""Work runs on the simulation thread, between ticks and in the order asked."""


class Request(Generic[Answer]):
    """A request is work that is on its way, with the functions to call when it is done."""

    def __init__(
        self,
        future: Future[Answer],
        then: Callable[[Answer], object] | None,
        failed: Callable[[str], object] | None,
    ) -> None:
        self._future, self._then, self._failed = future, then, failed

    @property
    def is_done(self) -> bool:
        return self._future.done()

    def wait(self) -> Answer:
        """Block until the answer is there. Work that was asked later finds it there at once."""
        return self._future.result()

    def withdraw(self) -> None:
        """The work still runs, but its answer is thrown away."""
        self._then = None

    def call_back(self) -> None:
        try:
            answer = self._future.result()
        except InputError as error:
            if not self._failed:
                raise
            self._failed(str(error))
        else:
            if self._then:
                self._then(answer)


class Asker:
    """An asker sends work to the simulation, and calls back on the main thread in a later frame."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._requests: deque[Request[Any]] = deque()

    def ask(
        self,
        work: Work[Answer],
        then: Callable[[Answer], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> Request[Answer]:
        """Ask once. `then` gets the answer, or `failed` gets the line of an `InputError`."""
        request = Request(self._runner.ask(work), then, failed)
        if then or failed:
            self._requests.append(request)
        return request

    def deliver(self) -> None:
        """Call back in the order asked. What a callback asks is answered in another frame."""
        for request in list(takewhile(lambda request: request.is_done, self._requests)):
            self._requests.popleft()
            request.call_back()


class Question(Generic[Answer]):
    """A question is asked again whenever its subject changes, and keeps its latest answer.

    At most one request is on its way, so a busy simulation never falls behind a moving mouse.
    """

    def __init__(self, asker: Asker, then: Callable[[Answer], object] | None = None) -> None:
        self.answer: Answer | None = None
        self._asker, self._then = asker, then
        self._about: object = None
        self._request: Request[Answer] | None = None

    def ask(self, about: object, work: Work[Answer]) -> Answer | None:
        """Return the latest answer, and ask anew if `about` differs from last time."""
        if not self._request and about != self._about:
            self._about, self._request = about, self._asker.ask(work, self._answered)
        return self.answer

    def forget(self) -> None:
        if self._request:
            self._request.withdraw()
        self.answer = self._about = self._request = None

    def _answered(self, answer: Answer) -> None:
        self.answer, self._request = answer, None
        if self._then:
            self._then(answer)
