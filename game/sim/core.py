"""The parts of a simulation that questions and saves read."""

from collections import deque

import numpy as np

from game.errors import InputError
from game.kernels import Ints
from game.shapes.codes import shape_code
from game.shapes.value import Shape
from game.sim.edit.editing import Editor
from game.sim.rest.resting import Resting
from game.sim.tick.ledger import Ledger
from game.sim.tick.live import HEADWAYS, NEVER, WINDOW, Tables
from game.sim.tick.scheduler import Scheduler
from game.sim.trunks.networks import Networks
from game.world.area import Area
from game.world.history import History
from game.world.world import World

_EDITS_KEPT = 64


class Core:
    """A world, its live tables and its clocks. `Simulation` adds the tick and the commands."""

    def __init__(self, world: World, belt_speed: int, threads: int | None, tick: int = 0) -> None:
        self.world = world
        self.tick = tick
        """The present: the next tick to run."""
        self.belt_speed = belt_speed
        self.tables = Tables(headway_at(belt_speed))
        self.ledger = Ledger()
        self.history = History()
        self.commands = 0
        """How many it has been given."""
        self.revision = 0
        self.edits: deque[tuple[int, Area]] = deque(maxlen=_EDITS_KEPT)
        self.speed_changes: dict[int, int] = {}
        self.goal_changes: dict[int, str] = {}
        """Both kinds of change are kept by the tick at which they land."""
        self._scheduler = Scheduler(self.tables, self.ledger, threads, tick)
        self.tables.strode = self.tables.steady = tick - tick % WINDOW
        self.networks = Networks(world, self.tables, self.ledger)
        self.resting = Resting(self.tables, self.ledger, self.networks)
        self._may_rest = True
        self._editor = Editor(world, self.tables, self.networks, self.disturb)
        self.railway = self._editor.railway

    @property
    def may_rest(self) -> bool:
        """Whether what repeats may rest. Turning it off wakes all that does."""
        return self._may_rest

    @may_rest.setter
    def may_rest(self, is_allowed: bool) -> None:
        self._may_rest = is_allowed
        if not is_allowed:
            self.disturb_all()

    @property
    def goals(self) -> tuple[str, ...]:
        """The codes that goal receivers give."""
        return tuple(shape_code(shape) if shape[0] else "" for shape in self.tables.goals.tolist())

    def announce(self, goals: list[Shape]) -> None:
        """Change the first goals, in a new world or at the start of a window."""
        if self.tables.goals[: len(goals)].tolist() != goals:
            self.disturb(self._clusters_with("listens"))
            self.tables.goals[: len(goals)] = goals

    def wake_receivers(self) -> None:
        """What is on the air is about to change. Those that are awake hear their own windows."""
        listed = self._clusters_with("receives")
        rows = self.tables.clusters.rows[listed]
        self.disturb(listed[rows["period"] + rows["trial"] > 0])

    def catch_up(self, listed: Ints) -> None:
        self._scheduler.catch_up(listed, self.tick)

    def look_back(self, resting: Ints, tick: int) -> None:
        """Put clusters as they were at a tick of their present rest."""
        self._scheduler.catch_up(resting, tick)

    def disturb(self, listed: Ints) -> None:
        """Bring clusters to the present, to be changed."""
        if self._scheduler.before_advance:
            self._scheduler.before_advance(listed, NEVER)
        self.resting.disturb(self._scheduler, listed, self.tick)

    def disturb_all(self) -> None:
        # Clusters go first, since that is how a copy hears of it.
        self.disturb(np.flatnonzero(self.tables.clusters.rows["size"][: self.tables.clusters.used]))
        self.networks.disturb()
        self.synchronise()

    def synchronise(self) -> None:
        """Bring every cluster and trunk, and the ledger, to the present."""
        self._scheduler.catch_up_resting(self.tick)
        self.networks.catch_up()
        self.settle_counts()

    def settle_counts(self) -> None:
        """Bring the ledger to the present, and so every cluster that does not rest."""
        self._scheduler.catch_up_all(self.tick)
        self._credit()
        self.ledger.settle(self.tick)
        self.collect_work()

    def collect_work(self) -> None:
        """Put into the ledger all the work that has been done so far."""
        self._scheduler.collect_work()
        self.resting.output.credit_work(self.tick)
        self.networks.output.credit_work(self.tables.strode)

    def _clusters_with(self, flag: str) -> Ints:
        circuits = self.tables.circuits.rows[: self.tables.circuits.used]
        return self.tables.clusters_of(circuits["node"][circuits[flag] > 0])

    def _credit(self) -> None:
        self.resting.output.credit(self.tick)
        self.networks.output.credit(self.tables.strode)


def headway_at(belt_speed: int) -> int:
    if belt_speed not in HEADWAYS:
        raise InputError(f"belts run at 120, 150 or 180 shapes a minute, not {belt_speed}")
    return HEADWAYS[belt_speed]
