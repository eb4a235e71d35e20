"""A plain model of the rules: Python objects, positions, every tick, rebuilt after every edit.

It shares only the catalog's declarations and the shape operations with the engine.
"""

from collections import Counter
from dataclasses import dataclass, field

from game.catalog.kind import Behaviour
from game.shapes.codes import parse_shape, shape_code
from game.shapes.colours import LETTERS
from game.shapes.operations import apply
from game.shapes.signals import signal_text
from game.shapes.value import NOTHING
from tests.sim.geometry import across, kind_of, pairs, ports_of
from tests.sim.paint_model import DOSES, PaintModel, volume
from tests.sim.trunk_model import TrunkModel
from tests.sim.wire_model import WireModel, is_true, sort_of

LANE_LIKE = (Behaviour.BELT, Behaviour.LAUNCHER, Behaviour.CATCHER)
SINKS = (Behaviour.TRASH, Behaviour.DELIVERY)


@dataclass(eq=False)
class Lane:
    pieces: list  # (building, index, half tiles), downstream last
    items: list = field(default_factory=list)  # [ticks before the end, shape], foremost first
    producer: object = None
    consumer: object = None
    in_loop: bool = False

    def __post_init__(self):
        self.length = sum(halves for *_, halves in self.pieces)

    def ready(self):
        return bool(self.items) and self.items[0][0] == 0

    def has_room(self, headway):
        if self.length == 1 and not self.consumer:
            return False
        spaced = not self.items or self.items[-1][0] <= (self.length - 1) * headway
        return spaced and len(self.items) < self.length + self.in_loop

    def move(self, headway):
        limit = 0
        for item in self.items:
            item[0] = max(item[0] - 1, limit)
            limit = item[0] + headway


@dataclass(eq=False)
class Node:
    behaviour: Behaviour
    building: object = None
    gives: tuple = NOTHING
    inlets: dict = field(default_factory=dict)
    outlets: dict = field(default_factory=dict)


class Model:
    def __init__(self, buildings, rig, belt_speed=120):
        self.rig, self.headway, self.tick = rig, 3600 // belt_speed, 0
        self.buildings, self.lanes = set(), []
        self.waits, self.turns, self.speed_changes = Counter(), Counter(), {}
        self.delivered, self.trashed = Counter(), Counter()
        self.paint, self.wires, self.goal_changes = PaintModel(rig), WireModel(), {}
        self.trunks = TrunkModel(rig)
        self.edit([], buildings)

    def edit(self, removed, added):
        removed = set(removed)
        belts = {b[1:4]: b for b in added if kind_of(b).behaviour == Behaviour.BELT}
        heirs = {
            b: belts.get(b[1:4]) if kind_of(b).behaviour == Behaviour.BELT else None
            for b in removed
        }
        cargo = [(heirs.get(b, b), *rest) for b, *rest in self.cargo() if heirs.get(b, b)]
        for building in removed:
            self.waits[building] = self.turns[building] = 0
        self.buildings = self.buildings - removed | set(added)
        self.trunks.edit(self.buildings, removed)
        self._build()
        self.paint.edit(self.buildings, removed, self.trunks.docks)
        self.wires.edit(self.buildings, removed)
        starts = {}
        for lane in self.lanes:
            left = lane.length
            for building, index, halves in lane.pieces:
                starts[building, index] = lane, left, halves
                left -= halves
        for building, index, travelled, shape in cargo:
            lane, start, halves = starts[building, index]
            if travelled <= halves * self.headway:
                lane.items.append([start * self.headway - travelled, shape])
        for lane in self.lanes:
            lane.items.sort(key=lambda item: item[0])
            for ahead, item in zip(lane.items, lane.items[1:], strict=False):
                item[0] = max(item[0], ahead[0] + self.headway)
            lane.items = [item for item in lane.items if item[0] <= lane.length * self.headway]

    def empty(self, buildings):
        for lane in self.lanes:
            held = [item[0] for item in self._on(lane)]
            lane.items = [
                item for item, b in zip(lane.items, held, strict=True) if b not in buildings
            ]
        for building in buildings:
            self.paint.flush(building)
        self.trunks.empty(buildings)

    def set_belt_speed(self, speed):
        self.speed_changes[self._landing()] = speed

    def set_goal(self, code):
        self.goal_changes[self._landing()] = code

    def _landing(self):
        return next(t for t in range(self.tick + 60, self.tick + 80) if t % 20 == 0)

    def _sense(self, building):
        if kind_of(building).art == "tank":
            segment = self.paint.segment_of[building, 0]
            return str(-(-100 * segment.amount // volume(segment.joints)))
        held = (item for item in self._on(self.lane_of[building]) if item[0] == building)
        return next((shape_code(item[3]) for item in held), "null")

    def advance(self, ticks):
        for _ in range(ticks):
            if self.tick % 5 == 0:
                self.wires.settle(self.tick, self._sense)
            if self.tick % 20 == 0:
                self.paint.move(3600 // self.headway, self.wires.control, self.tick)
            for node in self.order:
                if not self.waits[node.building]:
                    self._fire(node)
            for lane in self.lanes:
                lane.move(self.headway)
            self.waits = +Counter({building: wait - 1 for building, wait in self.waits.items()})
            self.tick += 1
            self.wires.goal = self.goal_changes.pop(self.tick, self.wires.goal)
            if self.tick in self.speed_changes:
                self._change_headway(3600 // self.speed_changes.pop(self.tick))
            if self.tick % 20 == 0 and self.tick // self.headway > (self.tick - 20) // self.headway:
                self.trunks.stride(self.tick, self.delivered, self.paint.poured)

    def cargo(self):
        return [item for lane in self.lanes for item in self._on(lane)]

    def _on(self, lane):
        for place, shape in lane.items:
            start = lane.length * self.headway
            for building, index, halves in lane.pieces:
                if place >= start - halves * self.headway:
                    yield building, index, start - place, shape
                    break
                start -= halves * self.headway

    def summary(self):
        timers = {(b, self.waits[b], self.turns[b]) for b in self.buildings}
        return {
            "buildings": self.buildings,
            "timers": {timer for timer in timers if any(timer[1:])},
            "cargo": sorted(self.cargo()),
            "delivered": dict(self.delivered),
            "trashed": dict(self.trashed),
            "paint": self.paint.stores(),
            "poured": dict(+self.paint.poured),
            "signals": {(*pin, s) for pin, s in self.wires.written.items() if s != "null"},
            "air": {row for row in self.wires.air if row[0] > self.tick - 20},
            **self.trunks.summary(self.tick),
        }

    def _change_headway(self, new):
        for lane in self.lanes:
            for item in lane.items:
                item[0] = -(-item[0] * new // self.headway)
        for building, wait in self.waits.items():
            self.waits[building] = -(-wait * new // self.headway)
        self.headway = new

    def _trade(self, dock, node):
        for lane in node.inlets.values():
            if lane.ready() and dock.has_room(self.tick):
                dock.put(lane.items.pop(0)[1], self.tick + 60)
        for lane in node.outlets.values():
            if lane.has_room(self.headway) and dock.offers(self.tick):
                lane.items.append([lane.length * self.headway, dock.take(self.tick + 60)])

    def _fire(self, node):
        if node.behaviour == Behaviour.TRUNK:
            self._trade(self.trunks.docks[node.building], node)
            return
        inlets = [node.inlets[i] for i in sorted(node.inlets)]
        outlets = [node.outlets[i] for i in sorted(node.outlets)]
        kind = node.building and kind_of(node.building)
        if node.behaviour == Behaviour.MERGER:
            inlets = self._next_in_turn(node, inlets, Lane.ready)
        elif node.behaviour in (Behaviour.SPLITTER, Behaviour.OVERFLOW):
            outlets = self._next_in_turn(node, outlets, lambda lane: lane.has_room(self.headway))
        if None in inlets + outlets or not all(lane.ready() for lane in inlets):
            return
        shapes = [lane.items[0][1] for lane in inlets] or [node.gives]
        if shapes == [NOTHING]:
            return
        if node.behaviour == Behaviour.FILTER:
            signal = self.wires.control(node.building)
            if signal in (None, "null", "conflict"):
                return
            straight = (
                is_true(signal) if sort_of(signal) == "integer" else signal == shape_code(shapes[0])
            )
            shapes = [*shapes, NOTHING] if straight else [NOTHING, *shapes]
        tank, dose = self.paint.tanks[node.building, 0], DOSES.get(kind and kind.art, 0)
        if tank.amount < dose:
            return
        if node.behaviour == Behaviour.MACHINE:
            colour = LETTERS.index(tank.colour)
            shapes = apply(int((*kind.operations, 0)[0]), *[*shapes, NOTHING][:2], colour)
        results = [pair for pair in zip(outlets, shapes, strict=False) if pair[1] != NOTHING]
        if not all(lane.has_room(self.headway) for lane, _ in results):
            return
        tank.amount -= dose
        for lane in inlets:
            lane.items.pop(0)
        for lane, shape in results:
            lane.items.append([lane.length * self.headway, shape])
        if node.behaviour in SINKS:
            counts = self.trashed if node.behaviour == Behaviour.TRASH else self.delivered
            counts[shape_code(shapes[0])] += 1
        if kind:
            self.waits[node.building] = kind.per_belt * self.headway
        for behaviour, lanes, served in (
            (Behaviour.MERGER, node.inlets, inlets),
            (Behaviour.SPLITTER, node.outlets, outlets),
        ):
            if node.behaviour == behaviour:
                ordered = [lanes[i] for i in sorted(lanes)]
                self.turns[node.building] = (ordered.index(served[0]) + 1) % len(ordered)

    def _next_in_turn(self, node, lanes, usable):
        turn = self.turns[node.building]
        return [next(filter(usable, lanes[turn:] + lanes[:turn]), None)]

    def _links(self):
        """Each piece's successor, and each piece's length."""
        halves, inlets, outlets = {}, {}, {}
        for building in self.buildings:
            single = kind_of(building).behaviour in LANE_LIKE
            for index, (is_inlet, tile, side) in enumerate(ports_of(building)):
                piece = building, 0 if single else index
                halves[piece] = 2 if single else 1
                (inlets if is_inlet else outlets)[tile, side] = piece
        follows = {
            piece: inlets[across(tile, side), side ^ 2]
            for (tile, side), piece in outlets.items()
            if (across(tile, side), side ^ 2) in inlets
        }
        for launcher, catcher, distance in pairs(self.buildings, "launcher", "catcher"):
            follows[launcher, 0], halves[launcher, 0] = (catcher, 0), 2 * distance
        return follows, halves

    def _build(self):
        follows, halves = self._links()
        nodes = {
            b: Node(kind_of(b).behaviour, b, self._product(b))
            for b in self.buildings
            if kind_of(b).behaviour not in LANE_LIKE + SINKS
        }
        self.lanes, left = [], set(halves)
        for start in [*(left - set(follows.values())), *sorted(left)]:
            chain, piece = [], start
            while piece in left:
                left.remove(piece)
                chain.append(piece)
                piece = follows.get(piece)
            if chain:
                self.lanes.append(Lane([(*own, halves[own]) for own in chain]))
                self._attach(self.lanes[-1], nodes, ring=piece is not None)
        self.lane_of = {piece[0]: lane for lane in self.lanes for piece in lane.pieces}
        self._sort()

    def _product(self, building):
        if building.kind == "extractor":
            return parse_shape(self.rig.feeds[building.rotation ^ 2])
        is_source = building.kind == "item-source" and building.setting
        return parse_shape(building.setting) if is_source else NOTHING

    def _attach(self, lane, nodes, ring):
        (first, outlet, _), (last, inlet, _) = lane.pieces[0], lane.pieces[-1]
        starts_at_inlet, _, side = ports_of(first)[outlet]
        if ring:
            lane.producer = lane.consumer = Node(Behaviour.BELT)
        elif first in nodes and not starts_at_inlet:
            lane.producer = nodes[first]
        elif first.kind == "catcher" and first in self.trunks.docks:
            lane.producer = Node(Behaviour.TRUNK, first)
        elif first.kind == "catcher":
            lane.producer = Node(Behaviour.SOURCE, gives=parse_shape(self.rig.feeds[side ^ 2]))
        elif self.rig.feeds_open_inlets and first.kind != "trash":
            lane.producer = Node(Behaviour.SOURCE, gives=parse_shape(self.rig.feeds[side]))
        if ring:
            pass
        elif last in nodes and ports_of(last)[inlet][0]:
            lane.consumer = nodes[last]
        elif kind_of(last).behaviour in SINKS:
            lane.consumer = Node(kind_of(last).behaviour)
        elif last.kind == "launcher" and last in self.trunks.docks:
            lane.consumer = Node(Behaviour.TRUNK, last)
        elif last.kind == "launcher" or self.rig.takes_open_outlets:
            lane.consumer = Node(Behaviour.DELIVERY)
        if lane.producer:
            lane.producer.outlets[outlet] = lane
        if lane.consumer:
            lane.consumer.inlets[inlet] = lane

    def _sort(self):
        """A node reaches more than any that is downstream of it and outside its loop."""
        reaches = {}
        for node in {end for lane in self.lanes for end in (lane.producer, lane.consumer) if end}:
            seen, waiting = {node}, [node]
            while waiting:
                ahead = {lane.consumer for lane in waiting.pop().outlets.values()} - seen - {None}
                seen |= ahead
                waiting += ahead
            reaches[node] = seen
        for lane in self.lanes:
            lane.in_loop = lane.producer in reaches.get(lane.consumer, ())
        self.order = sorted(reaches, key=lambda node: len(reaches[node]))


def summary(simulation):
    """The engine's state in the form of `Model.summary`."""
    state = simulation.state()
    buildings = list(state.layout)
    return {
        "buildings": set(buildings),
        "timers": {(buildings[row], wait, turn) for row, wait, turn in state.timers.tolist()},
        "cargo": sorted(
            (buildings[row], piece, travelled, (low, high))
            for low, high, row, piece, travelled in state.cargo.tolist()
        ),
        "delivered": state.delivered,
        "trashed": state.trashed,
        "paint": {
            (buildings[row], joint, own, LETTERS[colour], amount)
            for amount, row, joint, own, colour in state.paint.tolist()
        },
        "poured": state.poured,
        "signals": {
            (buildings[row], index, signal_text((low, high)))
            for low, high, row, index in state.signals.tolist()
        },
        "air": {
            (row[0], signal_text(row[1:3]), signal_text(row[3:]))
            for row in state.broadcasts.tolist()
        },
        "freight": {
            (buildings[row], *place, (low, high))
            for low, high, row, *place in state.freight.tolist()
        },
        "turns": {(buildings[row], lane, turn) for row, lane, turn in state.turns.tolist()},
        "docked": {
            (buildings[row], rank, (low, high) if is_full else None, wait)
            for low, high, row, rank, is_full, wait in state.docked.tolist()
        },
    }
