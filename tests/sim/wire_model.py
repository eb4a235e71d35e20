"""The wire half of the plain model. Signals are text, and a pin is a building and a connector."""

from collections import defaultdict

from game.catalog.kind import Role
from game.cli.shape import work
from tests.sim.geometry import across, kind_of, pairs, plugs_of

NOTHING = "--------"
ORDERINGS = {">=": int.__ge__, ">": int.__gt__, "<": int.__lt__, "<=": int.__le__}
VIRTUAL = {
    "rotator-cw": "rotate-cw", "rotator-ccw": "rotate-ccw", "half-destroyer": "half-destroy",
    "pin-pusher": "pin-push", "stacker": "stack", "swapper": "swap", "painter": "paint",
    "crystal-generator": "crystal",
}  # fmt: skip


def sort_of(signal):
    if signal in ("null", "conflict"):
        return signal
    if signal.lstrip("-").isdigit():
        return "integer"
    return "colour" if len(signal) == 1 else "shape"


def is_true(signal):
    return signal not in ("null", "conflict", "0")


def together(signals):
    distinct = set(signals) - {"null"}
    return "conflict" if len(distinct) > 1 else next(iter(distinct), "null")


def respond(name, setting, *inputs):
    """What a gate or a virtual machine writes."""
    one, other, truths = inputs[0], inputs[-1], [is_true(signal) for signal in inputs]
    answers = {"and": all(truths), "or": any(truths), "xor": sum(truths) == 1, "not": not truths[0]}
    if name == "compare" and setting in ORDERINGS:
        numbers = sort_of(one) == sort_of(other) == "integer"
        answers[name] = numbers and ORDERINGS[setting](int(one), int(other))
    elif name == "compare":
        answers[name] = (one == other) != (setting == "!=")
    if name in answers:
        return [str(int(answers[name]))]
    if name == "if":
        return [one if truths[1] else "null"]
    operation = VIRTUAL.get(name.removeprefix("virtual-"))
    wanted = "colour" if operation in ("paint", "crystal") else "shape"
    if (sort_of(one), sort_of(other)) != ("shape", wanted):
        return ["null", "null"]
    if name == "analyzer":
        form, colour = one[:2]
        made = [one[:2] + "------", "null"] if colour == "-" else [form + "u------", colour]
    elif name == "virtual-unstacker":
        made = one.rpartition(":")[::2]
    else:
        made = work(operation, list(inputs))
    return ["null" if code in ("", NOTHING) else code for code in made]


def is_gate(building):
    return bool(plugs_of(building)) and not building.kind.startswith("wire")


class WireModel:
    def __init__(self):
        self.written, self.air, self.goal = {}, set(), "null"

    def edit(self, buildings, removed):
        def pin(building, index):
            if not is_gate(building):
                index = index // 2 if building.kind == "wire-bridge" else 0
            return building, index

        plugs = {
            (tile, side): (role, pin(b, index))
            for b in buildings
            for index, (role, tile, side) in enumerate(plugs_of(b))
        }
        links = defaultdict(set)
        for (tile, side), (role, own) in plugs.items():
            theirs, other = plugs.get((across(tile, side), side ^ 2), (None, None))
            if other and (theirs != role or role == Role.BOTH):
                links[own].add(other)
        self.gates = {b for b, _ in links if is_gate(b)}
        for launcher, catcher, _ in pairs(buildings, "wire-launcher", "wire-catcher"):
            links[launcher, 0].add((catcher, 0))
            links[catcher, 0].add((launcher, 0))
        self.writers = {}
        for _, start in plugs.values():
            net = {start}
            while more := {other for own in net for other in links[own]} - net:
                net |= more
            self.writers[start] = [
                (b, i) for b, i in net if is_gate(b) and plugs_of(b)[i][0] == Role.OUT
            ]
        kept = self.gates - set(removed)
        self.written = {pin: signal for pin, signal in self.written.items() if pin[0] in kept}
        self.upstream = {}
        for gate in self.gates:
            found = {gate}
            while (
                more := {b for g in found for p in self._inputs(g) for b, _ in self.writers[p]}
                - found
            ):
                found |= more
            self.upstream[gate] = found

    def signal_at(self, pin):
        return together(self._output(writer, self.written) for writer in self.writers[pin])

    def control(self, building):
        """What a filter or a pump is told, or None if no wire is linked to it."""
        return self.signal_at((building, 0)) if building in self.gates else None

    def settle(self, tick, sense):
        before = dict(self.written)
        for gate in sorted(self.gates, key=lambda gate: len(self.upstream[gate])):
            inputs = [
                together(
                    self._output(
                        writer, before if gate in self.upstream[writer[0]] else self.written
                    )
                    for writer in self.writers[pin]
                )
                for pin in self._inputs(gate)
            ]
            pins = range(len(inputs), len(plugs_of(gate)))
            for index, signal in zip(pins, self._work(gate, inputs, tick, sense), strict=False):
                self.written[gate, index] = signal
        self.air = {row for row in self.air if row[0] > tick - 20}

    def _work(self, gate, inputs, tick, sense):
        name = kind_of(gate).art
        if name in ("reader", "tank"):
            return [sense(gate)]
        if name == "goal-receiver":
            return [self.goal if gate.setting in ("", "0") else "null"]
        if name == "channel-receiver":
            return [together(row[2] for row in self.air if row[:2] == (tick // 20 * 20, inputs[0]))]
        if name == "channel-sender":
            if tick % 20 == 0 and inputs[0] not in ("null", "conflict") and inputs[1] != "null":
                self.air.add((tick + 60, *inputs))
            return []
        if name in ("constant", "button", "filter", "pump") or name.startswith("display"):
            return []
        return respond(name, gate.setting, *inputs)

    def _inputs(self, gate):
        return [(gate, i) for i, (role, _, _) in enumerate(plugs_of(gate)) if role == Role.IN]

    def _output(self, pin, written):
        if pin[0].kind == "button":
            return "1" if pin[0].setting else "0"
        return pin[0].setting or "null" if pin[0].kind == "constant" else written.get(pin, "null")
