"""A world and everything that moves in it.

The world at a tick depends only on its seed and the commands given. Which clusters are kept at
the present, and by how many threads, changes only what it costs.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from game.catalog.kinds import KINDS, PACKS
from game.catalog.pack import Pack
from game.errors import InputError
from game.kernels import Ints, Records
from game.shapes.codes import parse_shape, shape_code
from game.sim.core import Core, headway_at
from game.sim.edit import plumbing
from game.sim.edit.chores import ChoreContext, do_chores
from game.sim.edit.editing import NOBODY
from game.sim.edit.salvage import put_back
from game.sim.edit.splitting import split_clusters
from game.sim.persist import freezing
from game.sim.persist.copying import Copy
from game.sim.query import inspection
from game.sim.query.ahead.foresight import Foresight
from game.sim.query.belts import wrong_ways
from game.sim.query.diagnosis.findings import Inspection
from game.sim.query.diagnosis.tracing import diagnosis_of, first_cause
from game.sim.state import State
from game.sim.tick.holds import contents_of
from game.sim.tick.lanes import change_headway
from game.sim.tick.live import DELAY, HEADWAYS, NEVER, TICKS_A_SECOND, WINDOW
from game.sim.tick.scheduler import Scheduler
from game.sim.trains.inspection import Load, TrainReport, report_on, stock_of
from game.sim.wires.channels import has_changed, on_air
from game.sim.wires.inspection import Net, nets_of
from game.world.area import Area
from game.world.arranging import Motion
from game.world.commands import (
    IS_PLACED,
    IS_REFUSED,
    REFUSALS,
    Build,
    Clear,
    Command,
    Empty,
    Flush,
    Outcome,
    Redo,
    Remove,
    SetBeltSpeed,
    SetGoal,
    Study,
    Undo,
    Verdict,
)
from game.world.history import Contents, contents_where
from game.world.layout import NO_BUILDINGS, Building, Layout
from game.world.rig import Rig
from game.world.upgrades import Upgrades
from game.world.world import World


class Simulation(Core):
    def __init__(self, world: World, belt_speed: int, threads: int | None, tick: int = 0) -> None:
        super().__init__(world, belt_speed, threads, tick)
        self.listeners: list[Callable[[Command], None]] = []
        """They are told of each command once that has been carried out."""
        self.foresight = Foresight(self)
        self._copy: Copy | None = None

    @classmethod
    def new(cls, seed: int, threads: int | None = None, packs: Sequence[Pack] = ()) -> Self:
        simulation = cls(World(seed, None, packs), min(HEADWAYS), threads)
        simulation._load(Layout.of([Building("vortex", 0, 0)]))
        return simulation

    @classmethod
    def on_rig(
        cls, layout: Layout, rig: Rig, belt_speed: int = 120, threads: int | None = None
    ) -> Self:
        """It has the packs that are in use."""
        simulation = cls(World(0, rig, PACKS), belt_speed, threads)
        simulation._load(layout)
        return simulation

    @classmethod
    def restore(cls, state: State, threads: int | None = None) -> Self:
        """Its `progress` is for the caller, who sets the referee."""
        world = World(state.seed, state.rig, state.packs)
        simulation = cls(world, state.belt_speed, threads, state.tick)
        simulation.world.upgrades = state.upgrades
        numbers = simulation._load(state.layout, state.cargo)
        freezing.thaw(simulation, state, numbers)
        return simulation

    def close(self) -> None:
        self._scheduler.close()

    def use_threads(self, threads: int | None) -> None:
        self.synchronise()
        self._scheduler.close()
        self._scheduler = Scheduler(self.tables, self.ledger, threads, self.tick)
        self._scheduler.before_advance = self._copy.keep if self._copy else None

    def advance(self, ticks: int, every_tick: bool = False) -> None:
        """Run with nothing in view, or with `every_tick` as if everything were."""
        end = self.tick + ticks
        while self.tick < end:
            self.step(self.tick + 1 if every_tick else end)
            if every_tick:
                self._scheduler.catch_up_all(self.tick)

    def step(
        self,
        towards: int,
        in_view: Callable[[], Ints] | None = None,
        gather: Callable[[], None] | None = None,
    ) -> None:
        """Move the present towards a tick, but no further than the end of its window.

        `in_view` lists the clusters to keep at the present. `gather` may read those, and runs
        beside the workers that advance the rest.
        """
        since, self.tick = self.tick, min(int(towards), self.tick // WINDOW * WINDOW + WINDOW)
        may_split = not (self._copy and self._copy.has_begun)
        if self.tick > since and self.tick % WINDOW == 0:
            self._land_delayed_effects()
        referee = self.ledger.referee
        if in_view or (referee and (referee.needs_ticks or self.tick % TICKS_A_SECOND == 0)):
            self._credit()
        if in_view:
            self.catch_up(in_view())
        if self.tick > since:
            self._scheduler.sweep(self.tick, gather)
            slowest = self._scheduler.slowest
            do_chores(ChoreContext(self.tables, self.ledger, self.tick, slowest, may_split), since)
        elif gather:
            gather()

    def execute(self, command: Command) -> Outcome:
        """Carry out a command now, before the nodes of the present tick run."""
        world = self.world
        self.commands += 1
        if self._copy:
            self._copy.keep_trunks()
        match command:
            case Build():
                outcome = self._build(command)
            case Undo():
                outcome = self.history.undo(self._build)
            case Redo():
                outcome = self.history.redo(self._build)
            case Remove(layout):
                outcome = self._edit(world.numbers_under(layout), NO_BUILDINGS)
            case Clear(area, floor):
                outcome = self._edit(
                    world.numbers_boxed(area, range(floor, floor + 1)), NO_BUILDINGS
                )
            case Empty(layout):
                numbers = world.numbers_under(layout)
                spilt = self._editor.edit(NOBODY, NO_BUILDINGS, self.tick, emptied=numbers).dropped
                outcome = self._flush(numbers, spilt + contents_of(self.railway.empty(numbers))[1])
            case Flush(x, y, floor):
                outcome = self._flush(world.numbers_at(x, y, floor), Counter())
            case SetBeltSpeed(speed):
                self.change_speed(landing_after(self.tick), speed)
                outcome = Outcome(self.tick)
            case SetGoal(code):
                self.goal_changes[landing_after(self.tick)] = shape_code(parse_shape(code))
                outcome = Outcome(self.tick)
            case Study(name):
                if self.ledger.referee:
                    self.ledger.referee.study(name)
                outcome = Outcome(self.tick)
        if isinstance(command, Build | Remove | Clear):
            motion = command.motion if isinstance(command, Build) else None
            self.history.note(outcome, command.continues, motion)
        for listener in self.listeners:
            listener(command)
        return outcome

    def reenact(self, build: Build) -> None:
        """Make an edit that was allowed once, as a time-lapse does. It cannot be undone."""
        self._build(build, held={})

    def change_speed(self, landing: int, shapes_a_minute: int) -> None:
        """At the start of a window to come, or of the one whose effects are landing."""
        headway_at(shapes_a_minute)
        self.speed_changes[landing] = shapes_a_minute

    def upgrade(self, upgrades: Upgrades) -> None:
        """Improve every source and train now."""
        had, self.world.upgrades = self.world.upgrades, upgrades
        if (had.extraction, had.drilling) != (upgrades.extraction, upgrades.drilling):
            self.disturb_all()
            self._editor.load_sources(self.world.numbers())
        if had != upgrades:
            self.railway.retime(self.tick)

    def state(self) -> State:
        self.synchronise()
        return freezing.state_of(self)

    def start_copy(self) -> Copy:
        """The caller has it proceed until it is whole, and starts no other meanwhile."""

        def finished() -> None:
            self._copy = self._scheduler.before_advance = None

        copy = self._copy = Copy(self, finished)
        self._scheduler.before_advance = copy.keep
        return copy

    def hash(self) -> str:
        self.synchronise()
        return freezing.hash_of(self)

    def inspect(self, x: int, y: int, floor: int) -> Inspection | None:
        number = self.world.number_at(x, y, floor)
        return diagnosis_of(self, number).inspection() if number else None

    def first_cause(self, x: int, y: int, floor: int) -> Inspection | None:
        number = self.world.number_at(x, y, floor)
        return first_cause(self, number, {}) if number else None

    def wrong_ways(self, area: Area, floor: int) -> Layout:
        return wrong_ways(self, area, floor)

    def segments_at(self, x: int, y: int, floor: int) -> list[inspection.Segment]:
        """Those that the building on a tile is part of: a mixer or a pump has several."""
        survey = self._editor.segments_of(self.world.numbers_at(x, y, floor))
        self.catch_up(plumbing.clusters_of(self.tables, survey))
        return inspection.described(self.world, self.tables, survey)

    def nets_at(self, x: int, y: int, floor: int) -> list[Net]:
        return nets_of(self.world, self.tables, self._present_at(x, y, floor))

    def stock_at(self, x: int, y: int, floor: int) -> tuple[Load, ...]:
        return stock_of(self.world, self.tables, self._present_at(x, y, floor))

    def train_of(self, x: int, y: int, floor: int) -> TrainReport | None:
        if train := self.railway.trains.get((x, y, floor)):
            return report_on(self.world, self.tables, self.railway, train, self.tick)
        return None

    def stations(self) -> Layout:
        return self.world.layout_of(self.railway.station_numbers())

    def connected(self, x: int, y: int, floor: int) -> Layout:
        start = self.world.number_at(x, y, floor)
        return self.world.layout_of(inspection.connected(self.world, self.tables, start))

    def stalled(self) -> dict[str, int]:
        self.synchronise()
        return inspection.stalled(self.world, self.tables, self.tick)

    def census(self) -> tuple[int, int]:
        """How many nodes and clusters there are, with no split left waiting."""
        if self._copy:
            self._copy.keep(np.arange(self.tables.clusters.used), NEVER)
        split_clusters(self.tables, NEVER - 1)
        sizes = self.tables.clusters.rows["size"][: self.tables.clusters.used]
        return int(sizes.sum()), int(np.count_nonzero(sizes))

    def bytes_used(self) -> int:
        """By every table of the world and the simulation, freed rows included."""
        return self.world.buildings.bytes_used + self.world.grid.bytes_used + self.tables.bytes_used

    def _present_at(self, x: int, y: int, floor: int) -> int:
        if number := self.world.number_at(x, y, floor):
            self.catch_up(inspection.clusters_of(self.world, self.tables, number))
        return number

    def _build(self, build: Build, held: Contents | None = None) -> Outcome:
        """An undo or a redo gives what the buildings held."""
        verdicts, removed = self.world.plan(build, restoring=held is not None)
        if build.removing and IS_REFUSED[verdicts].any():
            return Outcome(self.tick, verdicts=verdicts)
        fits = IS_PLACED[verdicts]
        held = contents_where(held or {}, fits)
        outcome = self._edit(removed, build.layout.where(fits), build.motion, held)
        return replace(outcome, verdicts=verdicts)

    def _edit(
        self,
        removed: Ints,
        placed: Layout,
        motion: Motion | None = None,
        held: Contents | None = None,
    ) -> Outcome:
        removed, held = self.world.removable(removed), held or {}
        if not len(removed) and not len(placed):
            return Outcome(self.tick)
        taken = self.world.layout_of(removed)
        edited = self._editor.edit(removed, placed, self.tick, held.get("cargo"), motion=motion)
        put_back(self.world, self.tables, self.railway, edited.added, held, self.tick)
        self.revision += 1
        if self.ledger.referee:
            self.ledger.referee.edited(len(removed) > 0)
        self.edits.extend((self.revision, part.area()) for part in (placed, taken) if len(part))
        dropped = plumbing.litres_by_letter(edited.dropped)
        return Outcome(
            self.tick, placed, taken, dropped=dropped, lost=edited.lost, held=edited.held
        )

    def _flush(self, numbers: Ints, dropped: Counter[int]) -> Outcome:
        survey = self._editor.segments_of(numbers)
        self.disturb(plumbing.clusters_of(self.tables, survey))
        dropped += plumbing.flush(self.tables, survey)
        return Outcome(self.tick, dropped=plumbing.litres_by_letter(dropped))

    def _land_delayed_effects(self) -> None:
        tables, ledger = self.tables, self.ledger
        if self._copy:
            self._copy.keep_trunks()
        self.resting.output.credit_sent(self.tick)
        if ledger.sent or len(tables.board):
            tables.board = on_air(tables.board, ledger.sent, self.tick - DELAY)
            ledger.sent.clear()
            if has_changed(tables.board, self.tick):
                self.wake_receivers()
        tables.steady = self.tick
        if ledger.referee:
            ledger.settle(self._scheduler.slowest)
            ledger.referee.land(self.tick)
        if self.tick in self.goal_changes:
            self.announce([parse_shape(self.goal_changes.pop(self.tick))])
        if speed := self.speed_changes.pop(self.tick, 0):
            self.networks.disturb()
            self.disturb(np.flatnonzero(tables.clusters.rows["size"][: tables.clusters.used]))
            before = tables.live
            self.belt_speed, tables.headway = speed, HEADWAYS[speed]
            change_headway(before, tables.live, self.tick)
        if (hauls := self.railway.land(self.tick)) and ledger.referee:
            ledger.referee.hauled(hauls)
        self.networks.land(self._scheduler, self.tick, self.disturb, self.may_rest)
        if self.may_rest:
            self.resting.try_some(self._scheduler, self.tick)

    def _load(self, layout: Layout, cargo: Records = None) -> Ints:
        """Place a whole world's buildings, all of which must fit."""
        verdicts, _ = self.world.plan(Build(layout), restoring=True)
        if verdicts.any():
            row = int(verdicts.argmax())
            x, y, floor, _, kind, _ = layout.rows[row].tolist()
            reason = REFUSALS[Verdict(verdicts[row])].lower()
            raise InputError(f"{KINDS[kind].title} at {x},{y} on floor {floor}: {reason}")
        return self._editor.edit(NOBODY, layout, self.tick, cargo).added


def landing_after(cause: int) -> int:
    """The tick at which an effect lands that reaches other clusters than its cause."""
    return -(-(cause + DELAY) // WINDOW) * WINDOW
