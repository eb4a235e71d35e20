"""One leg of the time-lapse: a moment's factory, which runs while it is edited into the next."""

from concurrent.futures import Future
from itertools import count
from typing import NamedTuple

from game.catalog.tables import TRAITS
from game.errors import InputError
from game.sim.runner import Runner
from game.sim.simulation import Simulation
from game.sim.state import State
from game.storage.saves.moments import Moment
from game.storage.saves.read_write import read_save
from game.ui.timelapse.changes import Changes
from game.ui.timelapse.timeline import Leg

MOST_AT_ONCE = 20_000
"""An edit is of at most so many buildings, so that snapshots keep coming and stopping is quick."""
_revisions = count(0, 1 << 32)
"""One renderer draws every reel, so each must look to it like a later edit of the one before."""


class Unreadable(NamedTuple):
    moment: Moment
    cause: str


class Reel:
    """It is made on any thread, and then used on the main one."""

    def __init__(self, leg: Leg, start: State, end: State | None) -> None:
        self.leg, self.end = leg, end
        self._simulation = simulation = Simulation.restore(start, threads=1)
        simulation.revision = next(_revisions)
        self.terrain, self.packs = simulation.world.terrain, simulation.world.packs
        self.changes = Changes(simulation.world, end.layout if end else None)
        self.done = 0
        """So many of the changes have been asked for."""
        self.runner = Runner(simulation)
        self.runner.speed = 0
        self._editing: Future[None] | None = None

    @property
    def is_editing(self) -> bool:
        return bool(self._editing and not self._editing.done())

    def approach(self, share: float) -> None:
        """One edit at a time is under way, so a slow machine makes fewer and larger ones."""
        behind = self.changes.steps_at(share) - self.done
        if not behind or self.is_editing:
            return
        wanted = self.done + min(max(behind, -MOST_AT_ONCE), MOST_AT_ONCE)
        edits, self.done = self.changes.edits(self.done, wanted), wanted

        def make(simulation: Simulation) -> None:
            for edit in edits:
                simulation.reenact(edit)

        self._editing = self.runner.ask(make)

    def close(self) -> None:
        """A simulation's parts refer to each other, and would keep their memory until Python next
        looks for cycles. Many reels can pass before that."""
        self.runner.stop()
        self._simulation.close()
        for owner in (self._simulation, self.runner):
            vars(owner).clear()


def load_reel(leg: Leg, start: State | None) -> Reel | Unreadable:
    """`start` is the state of the leg's first moment, if that has been read already."""
    end = None
    if leg.end:
        try:
            end = read_save(leg.end.path).state
        except InputError as error:
            return Unreadable(leg.end, str(error))
    first = leg.start or leg.end
    assert first
    try:
        if not leg.start and end:
            start = _bare(end)
        return Reel(leg, start or read_save(first.path).state, end)
    except InputError as error:
        return Unreadable(first, str(error))


def _bare(state: State) -> State:
    """The same map, with nothing on it but the vortex."""
    fixed = state.layout.where(TRAITS["fixed"][state.layout.rows["kind"]] > 0)
    speed, upgrades, packs = state.belt_speed, state.upgrades, state.packs
    return State(state.seed, state.rig, 0, speed, (), {}, {}, fixed, upgrades=upgrades, packs=packs)
