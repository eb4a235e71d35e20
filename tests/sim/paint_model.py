"""The paint half of the plain model. A joint is a building and which of its tanks is meant."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from game.catalog.kind import Role
from game.cli.shape import work
from game.shapes.colours import LETTERS
from tests.sim.geometry import across, flanges_of, kind_of, pairs
from tests.sim.trunk_model import PACKET
from tests.sim.wire_model import sort_of

LITRE = 3600
DOSES = {"painter": 10 * LITRE, "crystal-generator": 20 * LITRE}
TANKS = {"tank": 2400, "paint-loader": 16_000, "paint-unloader": 16_000}
RATES = {
    "well": 300, "painter": 300, "mixer": 300, "crystal-generator": 400, "pump": 1200,
    "pipe-exit": 1200, "pipe-entrance": 1200, "paint-source": 28_800,
}  # fmt: skip


@dataclass(eq=False)
class Store:
    amount: int = 0
    colour: str = "u"
    joints: tuple = ()


def name_of(joint):
    return kind_of(joint[0]).art


def volume(joints):
    return sum(TANKS.get(name_of(joint), 10) for joint in joints) * LITRE


def reading_order(joint):
    return joint[0].floor, joint[0].y, joint[0].x, joint[1]


def scaled(asked, limit):
    if sum(asked) <= limit:
        return asked
    shares = [each * limit // sum(asked) for each in asked]
    for index in [i for i, each in enumerate(asked) if each][: limit - sum(shares)]:
        shares[index] += 1
    return shares


class PaintModel:
    def __init__(self, rig):
        self.rig, self.segments, self.poured = rig, [], Counter()
        self.tanks, self.docks = defaultdict(Store), {}

    def stores(self):
        held = [(*joint, 1, tank) for joint, tank in self.tanks.items()]
        held += [(*segment.joints[0], 0, segment) for segment in self.segments]
        return {(*place, store.colour, store.amount) for *place, store in held if store.amount}

    def flush(self, building):
        for segment in self.segments:
            if any(joint[0] == building for joint in segment.joints):
                for store in (segment, *(self.tanks[joint] for joint in segment.joints)):
                    store.amount = 0

    def edit(self, buildings, removed, docks):
        undocked, self.docks = self.docks.keys() - docks.keys(), docks
        for joint in [joint for joint in self.tanks if joint[0] in removed | undocked]:
            del self.tanks[joint]
        old = self.segments
        self._link(buildings)
        arriving = defaultdict(Counter)
        for segment in old:
            left = [joint for joint in segment.joints if joint[0] not in removed]
            heirs = list(dict.fromkeys(self.segment_of[joint] for joint in left))
            volumes = [volume(j for j in left if self.segment_of[j] is heir) for heir in heirs]
            shares = [segment.amount * each // sum(volumes) for each in volumes]
            for rank, (heir, share) in enumerate(zip(heirs, shares, strict=True)):
                arriving[heir][segment.colour] += share + (rank < segment.amount - sum(shares))
        for heir, colours in arriving.items():
            heir.colour = max(sorted(colours), key=colours.get)
            heir.amount = min(colours[heir.colour], volume(heir.joints))

    def _link(self, buildings):
        self.flanges = {
            (tile, side): (role, (b, index if kind_of(b).art in ("mixer", "pump") else 0))
            for b in buildings
            for index, (role, tile, side) in enumerate(flanges_of(b))
        }
        self.links, self.open = defaultdict(set), defaultdict(list)
        for (tile, side), (role, joint) in self.flanges.items():
            theirs, other = self.flanges.get((across(tile, side), side ^ 2), (None, None))
            if other and (theirs != role or role == Role.BOTH):
                self.links[joint].add(other)
            else:
                self.open[joint].append(side)
        self.paired = set()
        for entrance, exit_, _ in pairs(buildings, "pipe-entrance", "pipe-exit"):
            self.links[entrance, 0].add((exit_, 0))
            self.links[exit_, 0].add((entrance, 0))
            self.paired |= {entrance, exit_}
        self.segment_of, self.segments = {}, []
        for _, start in self.flanges.values():
            if start not in self.segment_of:
                found = {start}
                while more := {other for j in found for other in self.links[j]} - found:
                    found |= more
                self.segments.append(Store(joints=sorted(found, key=reading_order)))
                self.segment_of |= dict.fromkeys(found, self.segments[-1])

    def _rate(self, joint, speed):
        building = joint[0]
        beside = {name_of(j) for index in (0, 1) for j in self.links[building, index]}
        boost = 4 if name_of(joint) == "pump" and beside & TANKS.keys() else 1
        return RATES[name_of(joint)] * boost * LITRE * speed // 120 // 180

    def _pushes(self, joint):
        outlets = (("well", 0), ("paint-source", 0), ("pipe-exit", 0), ("pump", 1), ("mixer", 2))
        return (name_of(joint), joint[1]) in outlets

    def _trade(self, dock, tank, sends, tick):
        if sends and tank.amount >= PACKET and dock.has_room(tick):
            dock.put((0, LETTERS.index(tank.colour)), tick + 60)
            tank.amount -= PACKET
        elif not sends and (load := dock.offers(tick)):
            is_alike = not tank.amount or tank.colour == LETTERS[load[1]]
            if is_alike and tank.amount <= PACKET:
                tank.amount, tank.colour = tank.amount + PACKET, LETTERS[dock.take(tick + 60)[1]]

    def move(self, speed, control, tick):
        for joint in self.segment_of:
            if dock := self.docks.get(joint[0]):
                self._trade(dock, self.tanks[joint], not self._pushes(joint), tick)
            elif self._pushes(joint) and joint[0] not in self.paired:
                self._work(joint, speed, control(joint[0]))
        for segment in self.segments:
            taps = [j for j in segment.joints if name_of(j) in RATES and j[0] not in self.paired]
            if taps:
                self._take_turn(segment, taps, speed)

    def _work(self, joint, speed, signal):
        building, out = joint[0], self.tanks[joint]
        intakes = [self.tanks[building, index] for index in range(joint[1])]
        colours = [tank.colour for tank in intakes] or [self.rig.paints[building.rotation ^ 2]]
        colour = work("mix", colours)[0] if len(colours) > 1 else colours[0]
        room = (240 if building.kind == "paint-source" else 60) * LITRE - out.amount
        amount = min(self._rate(joint, speed), room // len(colours), *(t.amount for t in intakes))
        colour = building.setting if building.kind == "paint-source" else colour
        if signal and signal != colour and (sort_of(signal) != "integer" or signal == "0"):
            return
        if colour and amount and (not out.amount or out.colour == colour):
            out.amount, out.colour = out.amount + amount * len(colours), colour
            for tank in intakes:
                tank.amount -= amount

    def _take_turn(self, segment, taps, speed):
        whole = volume(segment.joints)
        pushers = [self.tanks[joint] for joint in taps if self._pushes(joint)]
        pullers = [joint for joint in taps if not self._pushes(joint)]
        names = set(map(name_of, segment.joints))
        if self.rig.fills_unfed_segments and not pushers and "paint-unloader" not in names:
            ends = sorted((j for j in segment.joints if self.open[j]), key=lambda j: j in taps)
            segment.amount, segment.colour = (
                whole,
                self.rig.paints[self.open[ends[0]][0] if ends else 0],
            )
        if not segment.amount:
            segment.colour = min((tank.colour for tank in pushers if tank.amount), default="u")
        offers = [tank.amount * (tank.colour == segment.colour) for tank in pushers]
        for index, joint in enumerate(filter(self._pushes, taps)):
            if joint[0] in self.docks:
                offers[index] = min(offers[index], self._rate(joint, speed))
        for tank, share in zip(pushers, scaled(offers, whole - segment.amount), strict=True):
            tank.amount, segment.amount = tank.amount - share, segment.amount + share
        demands = [self._demand(joint, segment, whole, speed) for joint in pullers]
        for joint, share in zip(pullers, scaled(demands, segment.amount), strict=True):
            segment.amount -= share
            if name_of(joint) == "pipe-entrance" and joint[0] not in self.docks:
                self.poured[segment.colour] += share
            elif share:
                self.tanks[joint].amount += share
                self.tanks[joint].colour = segment.colour
        for joint in taps:
            if name_of(joint) == "pipe-exit" and joint[0] not in self.docks:
                self.tanks[joint].amount = 0
        if self.rig.drains_unused_segments and not pullers and "paint-loader" not in names:
            self.poured[segment.colour] += segment.amount
            segment.amount = 0

    def _demand(self, joint, segment, whole, speed):
        tank, rate = self.tanks[joint], self._rate(joint, speed)
        if segment.amount and tank.colour != segment.colour:
            if tank.amount >= (PACKET if joint[0] in self.docks else DOSES.get(name_of(joint), 1)):
                return 0
            tank.amount = 0
        room = 60 * LITRE - tank.amount
        if name_of(joint) == "pipe-entrance":
            room = min(rate, 2 * PACKET - tank.amount)
        return min(room, -(-4 * rate * segment.amount // whole))
