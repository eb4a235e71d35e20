"""Keeps a copy under way at random, while a story runs and is edited."""

import random

from game.campaign.games import resume
from game.storage.saves.state_checks import check_state


class Copier:
    def __init__(self, seed):
        self._rng, self._copy, self._begun, self._whole = random.Random(seed), None, [], []

    def advance(self, simulation, ticks):
        """It leaves each copy at some stage for the commands that follow."""
        rng, end = self._rng, simulation.tick + ticks
        simulation.advance(max(ticks - rng.randint(0, 90), 0))
        while True:
            self._proceed(simulation, rng.choice((0, 1, 1, 2, 60)))
            if simulation.tick == end:
                return
            simulation.advance(min(rng.choice((1, 3, 20)), end - simulation.tick))
            if rng.random() < 0.1:
                simulation.synchronise()

    def _proceed(self, simulation, steps):
        copy = self._copy = self._copy or simulation.start_copy()
        for _ in range(steps):
            had_begun = copy.has_begun
            if not copy.proceed():
                self._copy = None
                self._whole.append(copy)
                return
            if copy.has_begun and not had_begun:
                self._begun.append(simulation.hash())
                return

    def check(self):
        while self._copy and self._copy.proceed():
            pass
        assert self._whole
        for copy, then in list(zip(self._whole, self._begun, strict=False))[
            :: len(self._whole) // 4 + 1
        ]:
            check_state(state := copy.state())
            assert resume(state, 1).hash() == then
