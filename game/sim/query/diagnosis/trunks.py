"""Explains a piece of trunk or main, an intake, or a station that one of them serves.

Each of the twelve lanes has a trouble of its own. A lane whose end was offered more than it took is
backed up, and any other that is not full is short.
"""

from collections import Counter
from dataclasses import replace

import numpy as np

from game.catalog.kind import BELTS_A_LANE, LANES, Behaviour, Carries, Connector, Role
from game.catalog.kinds import KINDS
from game.kernels import Record, Records
from game.shapes.colours import LETTERS
from game.sim.core import Core
from game.sim.query.diagnosis.findings import (
    ANY_LANE,
    AT_ITS_LIMIT,
    BACKED_UP,
    FULL_RATE,
    LANES_FULL,
    SEAM_SPENT,
    WAITING,
    Inspection,
    LaneUse,
    Lead,
)
from game.sim.query.diagnosis.joins import arm_misfit, docked, port_misfit
from game.sim.snapshot import Stall
from game.sim.tick.docks import PACKET
from game.sim.tick.holds import ONE_SHAPE, WAGON
from game.sim.tick.live import LITRE
from game.sim.tick.trunk_rows import MEASURED_STRIDES
from game.sim.trunks.capture import cargo_on
from game.world.blocks import PORT_WIDTH

_PORT_PARTS = (("launcher", "catcher"), ("entrance", "exit"))
"""By whether it is for paint, and whether it lies downstream."""
_PLACES = ("leftmost", "middle left", "middle right", "rightmost")


def rate_of(simulation: Core, run: Record, end: str) -> float:
    """Shapes or packets a minute, from a run's `entries` or `exits`.

    A flow that has just begun or ended reads as it is now, and one with a rhythm is counted over
    whole beats of it.
    """
    recent = np.roll(run[end], -(run["clock"] % MEASURED_STRIDES)).astype(int)
    busy = np.flatnonzero(recent)
    if len(busy) > 1:
        longest_gap = np.diff(busy).max()
        if len(recent) - busy[-1] > 4 * longest_gap:
            return 0.0
        recent = recent[busy[0] :] if busy[0] >= longest_gap else recent
    beats = (n for n in range(1, len(recent) // 2 + 1) if (recent[n:] == recent[:-n]).all())
    return round(float(recent[: next(beats, len(recent))].mean()) * simulation.belt_speed, 1)


class TrunkDiagnosis:
    def __init__(self, simulation: Core, number: int) -> None:
        self._simulation, self._number = simulation, number
        tables, row = simulation.tables, simulation.world.buildings.rows[number]
        self._kind = kind = KINDS[row["kind"]]
        self._arms, self._runs = tables.arms.rows, tables.runs.rows
        self._is_wet = kind.arms[0].carries == Carries.MAIN
        self._hold = tables.holds.rows[tables.nodes.rows["hold"][row["node"]]]
        inlets = sum(arm.role == Role.IN for arm in kind.arms)
        if kind.fills_block:
            own = list(range(row["arm"], row["arm"] + len(kind.arms)))
        else:
            own = [int(tables.docks.rows["arm"][row["dock"]])] if row["dock"] else []
        # A station has no arm of its own, so the one that it is docked at stands in.
        self._inlets, self._outlets = own[:inlets], own[inlets:]
        self._is_drill = kind.behaviour == Behaviour.DRILL
        self._main = (self._outlets if inlets > 1 or self._is_drill else own)[:1]
        """The arm through which all its flow goes. A station that is not docked has none."""

    def inspection(self, rate: float | None = None, reason: str = "") -> Inspection:
        simulation, kind = self._simulation, self._kind
        scale = PACKET // LITRE if self._is_wet else 1
        rate = self._rate() * scale if rate is None else rate
        top_rate = LANES * BELTS_A_LANE * simulation.belt_speed * scale
        port, own_reason = self._trouble(rate) if rate < FULL_RATE * top_rate else (None, "")
        arms = np.array(self._inlets + self._outlets if kind.fills_block else [], np.int32)
        cargo = cargo_on(simulation.tables, arms)[["low", "high"]].tolist()
        packets = Counter(LETTERS[colour] for low, colour in cargo if not low)
        return Inspection(
            next(iter(simulation.world.layout_of(np.array([self._number])))),
            rate,
            top_rate,
            "L" if self._is_wet else "shapes",
            tuple(shape for shape in cargo if shape[0]),
            tuple((letter, float(count * scale)) for letter, count in sorted(packets.items())),
            Stall.NONE if rate else self._stall(),
            port,
            reason or own_reason,
            tuple(use for arm in self._main for use in _lane_uses(self._run_of(arm))),
        )

    def follow(self, lead: Lead, _: set[int]) -> Lead | Inspection:
        """One step towards the first cause, which passes a whole run."""
        own = self.inspection()
        if own.rate >= FULL_RATE * own.top_rate:
            return own if lead.downstream is None else self.inspection(reason=AT_ITS_LIMIT)
        if self._kind.track and lead.downstream is not None:
            return self.inspection(reason=WAITING)
        if self._is_drill and not own.port and lead.downstream is not None:
            return self.inspection(reason=LANES_FULL if lead.downstream else SEAM_SPENT)
        if not own.port or not self._main:
            return own
        downstream = own.port.role == Role.OUT if lead.downstream is None else lead.downstream
        lanes = range(LANES) if lead.lane == ANY_LANE else [lead.lane]
        ways = [(arm, n) for arm in (self._outlets if downstream else self._inlets) for n in lanes]
        if downstream:
            # Shapes that a merger holds back show on its inlets alone.
            ways = [(arm, n) for arm, n in ways if self._run_of(arm)["ready"][n]]
        if not ways:
            return self.inspection(reason=LANES_FULL)
        beyond = {arm: self._beyond(arm, downstream) for arm in {arm for arm, _ in ways}}
        arm, lane = min(ways, key=lambda way: self._rank(way, beyond[way[0]], downstream))
        end = self._end_of(arm, downstream)
        if number := beyond[arm][lane]:
            has_arms = self._simulation.world.buildings.rows["arm"][number]
            return Lead(number, downstream, lane if has_arms else ANY_LANE)
        last = TrunkDiagnosis(self._simulation, int(self._arms["building"][end]))
        return last._ending_at(end, downstream, [lane])

    def _ending_at(self, arm: int, downstream: bool, lanes: list[int]) -> Inspection:
        found = self.inspection(reason=self._loose_end(arm, downstream, lanes))
        return replace(found, port=self._kind.arms[self._arms["index"][arm]])

    def _run_of(self, arm: int) -> Record:
        return self._runs[self._arms["run"][arm]]

    def _end_of(self, arm: int, downstream: bool) -> int:
        return int(self._run_of(arm)["last" if downstream else "first"])

    def _rate(self) -> float:
        """A long run is judged by its nearer end."""
        for arm in self._main:
            run = self._run_of(arm)
            is_near_end = 2 * self._arms["offset"][arm] < run["length"]
            if self._is_drill or len(self._kind.arms) != 2:
                is_near_end = arm in self._inlets
            return rate_of(self._simulation, run, "exits" if is_near_end else "entries")
        return 0.0

    def _beyond(self, arm: int, downstream: bool) -> list[int]:
        """The building at one end of each lane of an arm's run, or 0."""
        end = self._end_of(arm, downstream)
        row = self._arms[end]
        if (row["index"] < row["inlets"]) == downstream:
            return [int(row["building"])] * LANES
        return list(map(int, docked(self._simulation, end)))

    def _rank(self, way: tuple[int, int], beyond: list[int], downstream: bool) -> tuple[int, ...]:
        """A junction does without an open arm, and a trunk without a lane that nothing feeds. But a
        lane that is fed and has no way out is the surest cause."""
        run, lane = self._run_of(way[0]), way[1]
        if downstream:
            return not any(beyond), bool(beyond[lane]), int(run["left"][lane])
        return not beyond[lane], int(run["count"][lane]) * 1000 // int(run["length"])

    def _is_full(self) -> bool:
        amount = PACKET if self._is_wet else ONE_SHAPE
        return bool(self._hold["total"] + amount > self._kind.wagons * WAGON)

    def _stall(self) -> Stall:
        if not self._kind.track:
            return Stall.NONE
        if self._kind.arms[0].role == Role.OUT:
            return Stall.BLOCKED if self._hold["count"] else Stall.NO_INPUT
        is_refusing = self._is_full() or any(self._run_of(a)["ready"].any() for a in self._inlets)
        return Stall.BLOCKED if is_refusing else Stall.NO_INPUT

    def _trouble(self, rate: float) -> tuple[Connector | None, str]:
        """The connector that holds it below its top rate, and why."""
        connectors, name = self._kind.arms, "main" if self._is_wet else "trunk"
        if self._kind.track:
            if not self._main:
                misfit = port_misfit(self._simulation, self._number)
                return connectors[0], misfit or f"No {name} meets it at the edge of its block."
            if self._stall() == (Stall.BLOCKED if self._inlets else Stall.NO_INPUT):
                return None, WAITING
        if self._outlets and (self._kind.track or self._run_of(self._main[0])["ready"].any()):
            arm = max(self._outlets, key=lambda arm: any(self._beyond(arm, True)))
            lanes = np.flatnonzero(self._run_of(arm)["ready"]).tolist()
            reason = self._loose_end(self._end_of(arm, True), True, lanes) if lanes else ""
            port = connectors[len(self._inlets) + self._outlets.index(arm)]
            return (port, reason or BACKED_UP) if lanes else (None, "")
        if self._is_drill:
            return None, ""
        if len(self._inlets) > 1 and any(self._run_of(a)["ready"].any() for a in self._inlets):
            return connectors[-1], LANES_FULL
        arm = max(self._inlets, key=lambda arm: any(self._beyond(arm, False)))
        reason = "" if rate else self._loose_end(self._end_of(arm, False), False, [])
        short = f"It is short of {'paint' if self._is_wet else 'shapes'}."
        return connectors[self._inlets.index(arm)], reason or short

    def _loose_end(self, end: int, downstream: bool, lanes: list[int]) -> str:
        """Why some lanes of a run are joined to nothing at one end. It is empty if they are."""
        beyond = self._beyond(end, downstream)
        if any(beyond):
            if not (missing := [lane for lane in lanes if not beyond[lane]]):
                return ""
            part = _PORT_PARTS[self._is_wet][downstream]
            where = f"The port at its {'end' if downstream else 'start'}"
            return f"{where} has no {part} for {_lane_words(missing)}."
        if self._simulation.world.rig:
            return ""
        nothing = "Its end leads nowhere." if downstream else "Nothing feeds its start."
        return arm_misfit(self._simulation, end) or nothing


def _lane_uses(run: Records) -> list[LaneUse]:
    """A full lane has four shapes in each cell and in its mouth."""
    fills = np.minimum(run["count"] / (BELTS_A_LANE * (run["length"] + 1)), 1).tolist()
    return list(map(LaneUse, fills, (run["ready"] > 0).tolist()))


def _lane_words(lanes: list[int]) -> str:
    if len(lanes) > 1:
        return f"{len(lanes)} of the lanes in use"
    floor, place = divmod(lanes[0], PORT_WIDTH)
    return f"the {_PLACES[place]} lane of " + (f"floor {floor}" if floor else "the ground floor")
