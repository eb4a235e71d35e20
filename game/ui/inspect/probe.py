"""Keeps asking the simulation about the building under the mouse."""

import math
import time
from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from game.catalog.kind import FLOORS, IS_GATE, Carries, Logic
from game.kernels import Ints
from game.planning.toolset import kind_named
from game.shapes.signals import NULL, Signal
from game.sim.query.ahead.foresight import SLICE, Prospect
from game.sim.query.diagnosis.findings import Inspection
from game.sim.query.inspection import Segment
from game.sim.simulation import Simulation
from game.sim.snapshot import Stall
from game.sim.trains.inspection import Load, TrainReport
from game.ui.factory.asking import Asker, Question
from game.ui.inspect.averages import Averages
from game.ui.inspect.outlines import outline
from game.world.area import Area
from game.world.layout import Building

INTERVAL = 0.25
"""So many seconds pass between readings of one building."""
_LANE_STEPS = 48
"""A lane's fill is shown in so many steps, so that the card is seldom painted anew."""
_REST = 10
"""A segment or net costs time by its length. The simulation gets this many times as long."""


class Run(NamedTuple):
    """A segment, with its outline on the player's floor and on all floors together."""

    segment: Segment
    here: Ints
    anywhere: Ints
    is_steady: bool = False
    """Whether its flow has been watched for long enough to be an average."""

    @property
    def name(self) -> Hashable:
        return next(iter(self.segment.buildings.where(np.arange(1)))), self.segment.volume


class Reading(NamedTuple):
    inspection: Inspection
    runs: tuple[Run, ...]
    tick: int
    seconds: float
    """The reading took the simulation thread this long."""
    signals: tuple[Signal, ...] = ()
    """Each terminal has one signal."""
    nets: tuple[tuple[Ints, Ints], ...] = ()
    """A wire has nets, each outlined as a `Run` is."""
    train: TrainReport | None = None
    """Only a depot has a train."""
    stock: tuple[Load, ...] = ()
    """Only a station has a stock."""
    prospect: Prospect | None = Prospect()
    """It is None while it is still being worked out."""


class Probe:
    def __init__(self, asker: Asker) -> None:
        self.reading: Reading | None = None
        self._question = Question[Reading | None](asker)
        self._subject: Building | None = None
        self._raw: Reading | None = None
        self._flows = Averages()
        self._asked, self._age, self._cost = 0, 0.0, 0.0

    def follow(self, building: Building | None, floor: int, area: Area, seconds: float) -> None:
        self._age += seconds
        if building is None:
            self.reading = self._raw = self._subject = None
            self._flows = Averages()
            self._question.forget()
            return
        is_new = building != self._subject
        rest = _REST * self._cost if _has_paint(building) or _logic(building) else 0
        if self._age >= max(rest, 0 if is_new else INTERVAL):
            self._subject, self._asked, self._age = building, self._asked + 1, 0.0
        if not self._subject:
            return
        raw = self._question.ask(self._asked, partial(_read, building, floor, area))
        if raw is not self._raw:
            self._raw, self.reading = raw, raw and self._steadied(raw)
            self._cost = raw.seconds if raw else 0.0
            if raw and not raw.prospect:
                self.hurry()

    def hurry(self) -> None:
        self._age += INTERVAL

    def _steadied(self, raw: Reading) -> Reading:
        inspection, flows = raw.inspection, self._flows
        own: dict[Hashable, float] = {inspection.building: inspection.rate}
        own |= {(inspection.building, n): lane.fill for n, lane in enumerate(inspection.lanes)}
        flows.note(raw.tick, own | {run.name: run.segment.flow for run in raw.runs})
        if inspection.lanes:
            fills = (flows[inspection.building, n] for n in range(len(inspection.lanes)))
            lanes = (
                lane._replace(fill=math.ceil(fill * _LANE_STEPS) / _LANE_STEPS)
                for lane, fill in zip(inspection.lanes, fills, strict=True)
            )
            inspection = replace(inspection, lanes=tuple(lanes))
        elif inspection.unit == "L" and (rate := flows[inspection.building]):
            # Between two gulps a well's pipe is full, which is no stall.
            stall = Stall.NONE if inspection.stall == Stall.BLOCKED else inspection.stall
            reason = inspection.reason if stall == inspection.stall else "Its pipe takes no more."
            inspection = replace(inspection, rate=rate, stall=stall, reason=reason)
        runs = (
            run._replace(
                segment=replace(run.segment, flow=flows[run.name]),
                is_steady=flows.is_steady(run.name),
            )
            for run in raw.runs
        )
        return raw._replace(inspection=inspection, runs=tuple(runs))


def _has_paint(building: Building) -> bool:
    return any(port.carries == Carries.PAINT for port in kind_named(building.kind).connectors)


def _logic(building: Building) -> Logic:
    return kind_named(building.kind).logic


def _read(building: Building, floor: int, area: Area, simulation: Simulation) -> Reading | None:
    began, place = time.thread_time(), (building.x, building.y, building.floor)
    if not (inspection := simulation.inspect(*place)):
        return None
    here, anywhere = range(floor, floor + 1), range(FLOORS)
    runs = tuple(
        Run(each, outline(each.buildings, area, here), outline(each.buildings, area, anywhere))
        for each in (simulation.segments_at(*place) if _has_paint(building) else ())
    )
    nets = simulation.nets_at(*place) if _logic(building) else []
    outlines = tuple(
        (outline(net.buildings, area, here), outline(net.buildings, area, anywhere))
        for net in nets
        if not IS_GATE[_logic(building)]
    )
    # With nothing linked a building is not run, so its null would tell nothing.
    is_run = outlines or any(len(net.buildings) > 1 or net.signal != NULL for net in nets)
    signals = tuple(net.signal for net in nets if is_run)
    railway = simulation.train_of(*place), simulation.stock_at(*place)
    seconds = time.thread_time() - began
    prospect = simulation.foresight.at(*place, SLICE)
    return Reading(
        inspection, runs, simulation.tick, seconds, signals, outlines, *railway, prospect
    )
