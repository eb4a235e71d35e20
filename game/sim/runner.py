"""The simulation thread. The main thread sends it commands and views, and draws its snapshots."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from game.errors import InputError
from game.sim.persist.copying import Copy
from game.sim.query.gather import Gatherer
from game.sim.simulation import Simulation
from game.sim.snapshot import Snapshot, View
from game.sim.tick.live import TICKS_A_SECOND, WINDOW
from game.world.commands import Command, Outcome

Answer = TypeVar("Answer")

_IDLE_SECONDS = 0.1
"""With no frame asked for, as behind a minimised window, the world still moves this often."""
_LONGEST_STEP_SECONDS = 0.1
"""Game time that cannot be made up within this is dropped, so that commands are never kept
waiting: an overloaded simulation slows the game, not the window."""
_COPYING_SECONDS = 0.002
"""A copy goes on for this long before the thread sees whether a frame is wanted."""
_COPY_PATIENCE_SECONDS = 3.0
"""Each edit makes a copy start again until its tick is chosen. After so long, edits wait for it."""
_FLAT_OUT_SECONDS = 0.015
"""At top speed, the time spent simulating between two snapshots."""


class Runner:
    def __init__(self, simulation: Simulation) -> None:
        self.speed = 1.0
        """Game time per wall time: 0 pauses, and infinity is as fast as the machine allows."""
        self._simulation = simulation
        self._gatherer = Gatherer(simulation)
        self._thread = threading.Thread(target=self._run, name="simulation", daemon=True)
        self._changed = threading.Condition()
        self._questions: deque[tuple[Callable[[Simulation], Any], Future[Any]]] = deque()
        self._copies: deque[Future[Copy]] = deque()
        self._copy: Copy | None = None
        self._copy_deadline = 0.0
        self._holds_questions = False
        self._wanted: tuple[View, float] | None = None
        self._finished: Snapshot | None = None
        self._gathering = False
        self._stopping = False
        self._error: BaseException | None = None
        self._time = float(simulation.tick)
        self._wall = 0.0
        self._pace: deque[tuple[float, float, bool]] = deque()

    def start(self) -> None:
        self._wall = time.perf_counter()
        self._thread.start()

    def stop(self) -> None:
        """Answer what has been asked, then hand the simulation back to the calling thread."""
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        self._thread.join()

    def exchange(self, view: View, wait: bool = False) -> Snapshot | None:
        """Ask for the next snapshot, and return the newest one: with `wait`, the one asked for.

        It stays whole until the next call, since at most two more are gathered before then.
        """
        with self._changed:
            self._wanted = view, time.perf_counter()
            self._changed.notify_all()
            if wait:
                self._changed.wait_for(lambda: self._error or not (self._wanted or self._gathering))
            if self._error:
                raise self._error
            return self._finished

    def submit(self, command: Command) -> Future[Outcome]:
        return self.ask(lambda simulation: simulation.execute(command))

    def single_step(self) -> Future[None]:
        """Run one tick, for a game that is paused."""

        def step(simulation: Simulation) -> None:
            simulation.step(simulation.tick + 1)
            self._time = simulation.tick

        return self.ask(step)

    def ask(self, question: Callable[[Simulation], Answer]) -> Future[Answer]:
        """Run a function on the simulation thread, between ticks and in the order asked."""
        answer: Future[Answer] = Future()
        with self._changed:
            if self._error:
                answer.set_exception(self._error)
            else:
                self._questions.append((question, answer))
                self._changed.notify_all()
        return answer

    def copy(self) -> Future[Copy]:
        """Copy the world without stopping it, at a tick after all that has been asked so far."""
        answer: Future[Copy] = Future()
        with self._changed:
            if self._error:
                answer.set_exception(self._error)
            else:
                self._copies.append(answer)
                self._changed.notify_all()
        return answer

    def _run(self) -> None:
        try:
            while self._turn():
                pass
            raise RuntimeError("the simulation thread has stopped")
        except BaseException as error:
            with self._changed:
                self._error = error
                for answer in (*(answer for _, answer in self._questions), *self._copies):
                    answer.set_exception(error)
                self._changed.notify_all()

    def _turn(self) -> bool:
        with self._changed:
            self._changed.wait_for(
                lambda: self._wanted or self._questions or self._copies or self._stopping,
                _IDLE_SECONDS,
            )
            wanted, self._wanted, stopping = self._wanted, None, self._stopping
            self._gathering, is_copying = wanted is not None, bool(self._copies)
        began = time.perf_counter()
        for _ in range(0 if self._holds_questions else len(self._questions)):
            self._answer(*self._questions.popleft())
        if wanted:
            snapshot = self._frame(*wanted)
            with self._changed:
                self._finished, self._gathering = snapshot, False
                self._changed.notify_all()
        elif time.perf_counter() - self._wall >= _IDLE_SECONDS:
            self._simulation.step(self._approach(time.perf_counter()))
        if is_copying:
            # While questions wait, the copy gets as much time as the frames do.
            spent = (time.perf_counter() - began) * self._holds_questions
            self._go_on_copying(max(spent, _COPYING_SECONDS))
        return not stopping or bool(self._copies or self._questions)

    def _go_on_copying(self, seconds: float) -> None:
        now = time.perf_counter()
        if not self._copy:
            self._copy = self._simulation.start_copy()
            self._copy_deadline = now + _COPY_PATIENCE_SECONDS
        copy, restarts = self._copy, self._copy.restarts
        while copy.proceed():
            if copy.has_begun:
                self._holds_questions = False
            elif copy.restarts > restarts and now > self._copy_deadline:
                self._holds_questions = True
            if time.perf_counter() > now + seconds:
                return
        self._copy = None
        self._copies.popleft().set_result(copy)

    def _answer(self, question: Callable[[Simulation], Any], answer: Future[Any]) -> None:
        if answer.set_running_or_notify_cancel():
            try:
                answer.set_result(question(self._simulation))
            except Exception as error:
                answer.set_exception(error)
                # The world may be half edited, and a save that is next in line must not see it.
                if not isinstance(error, InputError):
                    raise

    def _frame(self, view: View, asked_at: float) -> Snapshot:
        began, taken = time.perf_counter(), []
        self._simulation.step(
            self._approach(asked_at),
            lambda: self._gatherer.prepare(view),
            lambda: taken.append(self._gatherer.read(view, self._time)),
        )
        snapshot = taken[0]
        (then, game_time, _), (now, _, _) = self._pace[0], self._pace[-1]
        if now > then:
            snapshot.game_speed = (self._time - game_time) / TICKS_A_SECOND / (now - then)
        snapshot.overloaded = sum(dropped for _, _, dropped in self._pace) > 1
        snapshot.step_ms = (time.perf_counter() - began) * 1000
        return snapshot

    def _approach(self, wall: float) -> int:
        """Move game time on to match a wall time. Returns its tick, now within one step."""
        simulation, speed = self._simulation, self.speed
        flat_out = speed == math.inf
        deadline = time.perf_counter() + (_FLAT_OUT_SECONDS if flat_out else _LONGEST_STEP_SECONDS)
        wall = max(wall, self._wall)
        self._time = max(self._time, simulation.tick - 1)
        self._time += speed if flat_out else (wall - self._wall) * TICKS_A_SECOND * speed
        self._wall, dropped = wall, False
        while self._time > (end := simulation.tick // WINDOW * WINDOW + WINDOW):
            if time.perf_counter() > deadline:
                self._time, dropped = end, not flat_out
            else:
                simulation.step(end)
        self._pace.append((wall, self._time, dropped))
        while len(self._pace) > 3 and wall - self._pace[0][0] > 1:
            self._pace.popleft()
        return max(math.ceil(self._time), simulation.tick)
