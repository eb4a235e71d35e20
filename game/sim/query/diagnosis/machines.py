"""Explains a building that stands on tiles: a belt, a machine, a pipe or a part of a port.

A lane that is full is supplied at least as fast as it is emptied. So a slow machine is short of
whichever inlet is not full, and otherwise held up by an outlet that is. In the same way, a
maker of paint whose own tank is not emptied is held up by its pipe, and otherwise short of paint.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from game.catalog.kind import (
    BASE_HEADWAY,
    BLOCK,
    FLOORS,
    PAINTWORKS,
    Behaviour,
    Carries,
    Connector,
    Role,
    Track,
)
from game.catalog.kinds import KINDS
from game.catalog.tables import THROWS, TRAITS
from game.kernels import Record
from game.shapes.colours import LETTERS
from game.sim.core import Core
from game.sim.edit import capture
from game.sim.query.belts import lane_rate
from game.sim.query.diagnosis.findings import AT_ITS_LIMIT, FULL_RATE, WAITING, Inspection, Lead
from game.sim.query.diagnosis.joins import port_misfit
from game.sim.query.diagnosis.trunks import rate_of
from game.sim.query.inspection import LITRES_A_MINUTE, clusters_of, stalls_of
from game.sim.snapshot import Stall
from game.sim.tick.docks import PACKET
from game.sim.tick.lanes import rate_through
from game.sim.tick.live import HEADWAYS, LITRE, PULLS, PUSHES, TICKS_A_MINUTE
from game.world.area import Area
from game.world.blocks import INTAKE_REACH

_COMPASS = ("east", "south", "west", "north")
_ORDINALS = ("first", "second", "third")
_DEAD_ENDS = {False: "Nothing fills {} pipe.", True: "Nothing draws from {} pipe."}
"""By whether the trouble lies downstream."""
_AT_A_MAIN = {
    (True, True): "Its lane of the main is backed up.",
    (True, False): "Its pipe is short of paint.",
    (False, True): "Its lane of the main is short of paint.",
    (False, False): "Its pipe takes no more.",
}
"""By whether it gives to the main, and whether the main is what holds it back."""
_PORTS = (Behaviour.LAUNCHER, Behaviour.CATCHER, Behaviour.ENTRANCE, Behaviour.EXIT)


class MachineDiagnosis:
    """One building, with its cluster brought to the present."""

    def __init__(self, simulation: Core, number: int) -> None:
        self._simulation, self._number = simulation, number
        self._numbers = np.array([number], np.int32)
        self._tables = tables = simulation.tables
        self._row = row = simulation.world.buildings.rows[number]
        self._kind, traits = KINDS[row["kind"]], TRAITS[row["kind"]]
        self._is_lane = bool(traits["is_lane"])
        self._inlets = range(1 if self._is_lane else traits["inlets"])
        self._outlets = range(0 if self._is_lane else traits["inlets"], traits["pieces"])
        self._pieces = tables.pieces.rows[row["piece"] : row["piece"] + traits["pieces"]]
        self._joints = tables.joints.rows[row["joint"] : row["joint"] + traits["joints"]]
        simulation.catch_up(clusters_of(simulation.world, tables, number))
        self._dock = tables.docks.rows[row["dock"]]
        self._lanes = tables.lanes.rows[self._pieces["lane"]]
        self._stall = stalls_of(simulation.world, tables, self._numbers, simulation.tick)[0]

    def inspection(self, rate: float | None = None, reason: str = "") -> Inspection:
        """`rate` is one that was measured over a longer time."""
        simulation, world = self._simulation, self._simulation.world
        own_rate, top_rate = self._rates()
        rate = own_rate if rate is None else rate
        piece, downstream = self._trouble() if rate < FULL_RATE * top_rate else (None, False)
        cargo = capture.read_cargo(
            self._tables, world.buildings.rows, self._numbers, simulation.tick
        )
        tanks = self._joints[self._joints["amount"] > 0][["colour", "amount"]].tolist()
        in_dock = zip(*(self._dock[n].tolist() for n in ("low", "high", "is_full")), strict=True)
        docked = [(low, high) for low, high, is_full in in_dock if is_full]
        if packets := [colour for low, colour in docked if not low]:
            litres = Counter(dict(tanks)) + Counter({c: packets.count(c) * PACKET for c in packets})
            tanks = list(litres.items())
        return Inspection(
            next(iter(world.layout_of(self._numbers))),
            rate,
            self._full_rate(top_rate),
            "shapes" if len(self._pieces) or not len(self._joints) else "L",
            (*cargo[["low", "high"]].tolist(), *(shape for shape in docked if shape[0])),
            tuple((LETTERS[colour], amount / LITRE) for colour, amount in tanks),
            Stall(self._stall),
            self._flange() if piece is None else self._connector(piece, downstream),
            reason or self._reason(piece, downstream, rate < FULL_RATE * top_rate),
        )

    def follow(self, lead: Lead, crossed: set[int]) -> Lead | Inspection:
        """One step towards the first cause. `crossed` holds the segments that led here."""
        rate, top_rate = self._rates()
        if top_rate and rate >= FULL_RATE * top_rate and not self._is_held_back():
            return self.inspection(reason="" if lead.downstream is None else AT_ITS_LIMIT)
        piece, downstream = self._trouble(lead.downstream)
        if piece is not None:
            beyond = self._far_end(piece, downstream)
            return Lead(beyond, downstream) if beyond else self._across_dock(downstream)
        if self._is_held_by_main():
            return self._across_dock(bool(self._dock["sends"]))
        if not (pipe := self._troubled_pipe()) or pipe[0] in crossed:
            return self.inspection()
        segment, downstream = pipe
        crossed.add(segment)
        if beyond := self._worst_tap(segment, downstream):
            return Lead(beyond, downstream)
        reason = _DEAD_ENDS[downstream].format("its" if top_rate else "this")
        return self.inspection(reason=reason if self._is_dead_end(*pipe) else "")

    def _across_dock(self, downstream: bool) -> Lead | Inspection:
        dock = self._dock
        if not dock["arm"] or dock["sends"] != downstream:
            return self.inspection()
        piece = self._tables.arms.rows["building"][dock["arm"]]
        return Lead(int(piece), downstream, int(dock["lane"]))

    def _is_held_by_main(self) -> bool:
        """Whether a docked entrance cannot get rid of its paint, or a docked exit gets none."""
        if not self._dock["arm"] or not len(self._joints):
            return False
        amount = self._joints["amount"][0]
        if self._dock["sends"]:
            return bool(amount >= PACKET and self._dock["is_full"].all())
        return bool(amount < PACKET and not self._dock["is_full"].any())

    def _rates(self) -> tuple[float, float]:
        kind, speed = self._kind, self._simulation.belt_speed
        if kind.behaviour in PAINTWORKS or (self._dock["arm"] and len(self._joints)):
            intakes = max(len(self._joints) - 1, 1)
            top = int(self._joints["litres"][0]) * intakes * speed / min(HEADWAYS)
            return int(self._joints["moved"][-1]) * LITRES_A_MINUTE, top
        if not len(self._pieces):
            return 0, 0
        live, now = self._tables.live, self._simulation.tick
        rates = [
            rate_through(live, int(lane), now) * TICKS_A_MINUTE for lane in self._pieces["lane"]
        ]
        if kind.behaviour == Behaviour.DELIVERY:
            rates += [lane_rate(self._simulation, number) for number in self._throwers()]
            rates += self._intake_rates()
        if not self._outlets:
            return round(sum(rates), 1), 0
        join = max if kind.behaviour == Behaviour.MACHINE else sum
        boost = self._simulation.world.upgrades.extraction if kind.needs_field else 1
        top = kind.rate_at(speed) * boost
        if kind.behaviour == Behaviour.UNLOADER:
            top *= max(np.count_nonzero(self._lanes["capacity"]), 1)
        return min(round(join(rates[index] for index in self._outlets), 1), top), top

    def _throwers(self) -> list[int]:
        """The launchers that throw into the vortex. Each is a sink, and uses none of its inlets."""
        world = self._simulation.world
        reach = world.layout_of(self._numbers).area().grown(max(THROWS))
        numbers = world.numbers_in(reach, range(FLOORS))
        rows = world.buildings.rows[numbers]
        is_launcher = TRAITS["behaviour"][rows["kind"]] == Behaviour.LAUNCHER
        lanes = self._tables.lanes.rows[self._tables.pieces.rows["lane"][rows["piece"]]]
        throws = is_launcher & (rows["partner"] + rows["dock"] == 0) & (lanes["consumer"] > 0)
        return list(map(int, numbers[throws]))

    def _intake_rates(self) -> list[float]:
        world, tables, reach = self._simulation.world, self._tables, INTAKE_REACH * BLOCK
        rows = world.buildings.rows[
            world.blocks_in(Area(-reach, -reach, reach, reach), range(FLOORS))
        ]
        arms = rows["arm"][TRAITS["behaviour"][rows["kind"]] == Behaviour.INTAKE]
        runs = tables.runs.rows[tables.arms.rows["run"][arms]]
        return [rate_of(self._simulation, run, "exits") for run in runs]

    def _full_rate(self, top_rate: float) -> float:
        """An unloading station can fill four belts, but is judged slow only by those it has."""
        if self._kind.behaviour == Behaviour.UNLOADER:
            return float(self._simulation.belt_speed * len(self._outlets))
        return top_rate

    def _trouble(self, downstream: bool | None = None) -> tuple[int | None, bool]:
        """The piece that holds the building back, and whether its trouble lies downstream."""
        behaviour = self._kind.behaviour
        if not self._outlets or self._stall == Stall.SHUT or self._lacks_paint():
            return None, False
        full = (self._lanes["count"] >= self._lanes["length"]) & (self._pieces["lane"] > 0)
        if self._is_lane:
            return 0, bool(full[0]) if downstream is None else downstream
        starved = [index for index in self._inlets if not full[index]]
        if starved and (behaviour != Behaviour.MERGER or len(starved) == len(self._inlets)):
            return min(starved, key=lambda index: self._rank(index, "previous")), False
        blocked = [i for i in self._outlets if full[i] or not self._lanes["capacity"][i]]
        if not blocked or self._stall in (Stall.NOTHING_TO_GIVE, Stall.NO_INPUT):
            return None, False
        return min(blocked, key=lambda index: self._rank(index, "next")), True

    def _rank(self, index: int, link: str) -> tuple[bool, int]:
        """A machine is stopped by an unlinked connector, where a junction does without it."""
        linked = bool(self._pieces[link][index])
        return linked == (self._kind.behaviour == Behaviour.MACHINE), self._lanes["count"][index]

    def _lacks_paint(self) -> bool:
        dose = self._kind.litres * self._kind.period * LITRE // (min(HEADWAYS) * BASE_HEADWAY)
        return bool(len(self._joints) and self._joints["amount"][0] < dose)

    def _is_held_back(self) -> bool:
        """Whether it has made paint that its pipe did not take. Its rate then comes in gulps."""
        return self._kind.behaviour in PAINTWORKS and bool(self._joints["amount"][-1])

    def _troubled_pipe(self) -> tuple[int, bool] | None:
        """The segment that holds the building back, and whether its trouble lies downstream."""
        joints = self._joints
        if not len(joints) or self._stall in (
            Stall.OTHER_COLOUR,
            Stall.NOTHING_TO_GIVE,
            Stall.SHUT,
        ):
            return None
        first = int(joints["segment"][0])
        if self._outlets:
            return (first, False) if self._lacks_paint() else None
        if self._dock["arm"]:
            return first, not self._dock["sends"]
        if self._kind.behaviour not in PAINTWORKS:
            segment = self._tables.segments.rows[first]
            return first, bool(2 * segment["amount"] > segment["volume"])
        if self._is_held_back():
            return int(joints["segment"][-1]), True
        intakes = joints[:-1]
        return (
            (int(intakes["segment"][intakes["amount"].argmin()]), False) if len(intakes) else None
        )

    def _taps(self, segment: int, downstream: bool) -> Iterator[Record]:
        """The users of a segment, or its makers."""
        joints, at = self._tables.joints.rows, self._tables.segments.rows["first"][segment]
        while at:
            if joints["tap"][at] == (PULLS if downstream else PUSHES):
                yield joints[at]
            at = joints["next"][at]

    def _worst_tap(self, segment: int, downstream: bool) -> int:
        """The building, of those, that has gone longest without moving paint. 0 if none."""
        taps = self._taps(segment, downstream)
        worst = max(
            taps, key=lambda tap: (tap["idle"], -tap["moved"] / tap["litres"]), default=None
        )
        return 0 if worst is None else int(worst["building"])

    def _is_dead_end(self, segment: int, downstream: bool) -> bool:
        row = self._tables.segments.rows[segment]
        is_rigged = row["drained"] if downstream else row["refill"] >= 0
        world, joints = self._simulation.world, self._tables.joints.rows
        kinds = world.buildings.rows["kind"][joints["building"][joints["segment"] == segment]]
        is_rigged |= (Track.LOADING if downstream else Track.UNLOADING) in TRAITS["track"][kinds]
        return not is_rigged and next(self._taps(segment, downstream), None) is None

    def _far_end(self, piece: int, downstream: bool) -> int:
        """The building at the end of a piece's lane. 0 for a ring, or if the lane ends here."""
        pieces = self._tables.pieces.rows
        links = pieces["next" if downstream else "previous"]
        start = at = self._row["piece"] + piece
        while links[at] and links[at] != start:
            at = links[at]
        return 0 if links[at] or at == start else int(pieces["building"][at])

    def _connector(self, piece: int, downstream: bool) -> Connector | None:
        ports: list[Connector] = [c for c in self._kind.connectors if c.carries == Carries.SHAPES]
        if not self._is_lane:
            return ports[piece]
        return next((c for c in ports if (c.role == Role.OUT) == downstream), None)

    def _flange(self) -> Connector | None:
        """The dry intake or the blocked spout of a mixer or pump."""
        flanges: list[Connector] = [c for c in self._kind.connectors if c.carries == Carries.PAINT]
        if len(self._joints) < 2 or self._stall not in (Stall.NO_PAINT, Stall.BLOCKED):
            return None
        return flanges[
            -1 if self._stall == Stall.BLOCKED else int(self._joints["amount"][:-1].argmin())
        ]

    def _reason(self, piece: int | None, downstream: bool, slow: bool) -> str:
        if self._kind.behaviour in _PORTS and (
            misfit := port_misfit(self._simulation, self._number)
        ):
            return misfit
        if piece is None:
            if self._dock["arm"] and slow and len(self._joints):
                return _AT_A_MAIN[bool(self._dock["sends"]), self._is_held_by_main()]
            if self._stall:
                return self._stall_reason()
            if slow and len(self._joints) and self._outlets:
                return "It is short of paint." if self._lacks_paint() else ""
            return self._paint_shortfall() if slow and len(self._joints) else ""
        linked = bool(self._pieces["next" if downstream else "previous"][piece])
        port = self._connector(piece, downstream)
        if port is None:
            pair = (
                "catcher: one must face the same way"
                if downstream
                else "launcher: one must face it"
            )
            waiting = "It is backed up." if downstream else "It is short of shapes."
            if self._dock["arm"] and self._dock["sends"] == downstream:
                return waiting.replace("It is", "Its lane of the trunk is")
            linked |= downstream and bool(self._lanes["consumer"][piece])
            return waiting if linked else f"It has no {pair}, with 1 to 4 tiles between them."
        name = self._name_of(port)
        if not linked and not self._lanes["consumer" if downstream else "producer"][piece]:
            return f"Its {name} leads nowhere." if downstream else f"Nothing feeds its {name}."
        return f"Its {name} is backed up." if downstream else f"Its {name} is short of shapes."

    def _stall_reason(self) -> str:
        """For a stall that no lane explains. It adds to the stall's name, shown beside it."""
        if self._stall == Stall.OTHER_COLOUR:
            return "Its pipe holds another colour. Flush it, or let it drain."
        if self._stall == Stall.SHUT:
            wants = "a shape or a number" if len(self._pieces) else "its colour, or a number but 0"
            return f"It opens when its wire carries {wants}."
        if self._kind.track:
            if self._stall == Stall.BLOCKED or self._outlets:
                return WAITING
            return "No shapes reach it."
        if self._stall == Stall.NOTHING_TO_GIVE:
            return "It stands on no field." if self._kind.needs_field else "It is not set yet."
        if (pipe := self._troubled_pipe()) and self._is_dead_end(*pipe):
            return _DEAD_ENDS[pipe[1]].format("its")
        reasons = {Stall.NO_PAINT: "Its pipe has run dry.", Stall.BLOCKED: "Its pipe is full."}
        return reasons.get(Stall(self._stall), "")

    def _paint_shortfall(self) -> str:
        return "Its pipe takes no more." if self._is_held_back() else "It is short of paint."

    def _name_of(self, port: Connector) -> str:
        name = "inlet" if port.role == Role.IN else "outlet"
        alike = [c for c in self._kind.connectors if c[:2] == port[:2]]
        if port.meaning:
            return f"{name} for the {port.meaning}"
        if "/" in self._kind.name and len({c.side for c in alike}) < len(alike):
            return f"{_ORDINALS[alike.index(port)]} {name}"
        if len({c.side for c in alike}) > 1:
            return f"{_COMPASS[(port.side + self._row['rotation']) % 4]} {name}"
        return (
            name if len(alike) == 1 else f"{'right' if port.tile == (0, 0, 0) else 'left'} {name}"
        )
