"""The trunks of the plain model: every cell is a list, and every shape moves in every stride."""

from collections import Counter, defaultdict
from itertools import pairwise

from game.catalog.kind import Role
from game.shapes.codes import parse_shape, shape_code
from game.shapes.colours import LETTERS
from tests.sim.geometry import across, kind_of, pairs

PACKET = 60 * 3600
PORTS = {"launcher": "trunk", "catcher": "trunk", "pipe-entrance": "main", "pipe-exit": "main"}
SENDERS = ("launcher", "pipe-entrance")
MOUTH = 2


class Dock:
    """Six slots in a ring, the next to be taken first. Each is a load and when it may be used."""

    def __init__(self):
        self.slots = [[None, 0] for _ in range(6)]

    def offers(self, tick):
        load, since = self.slots[0]
        return load if since <= tick else None

    def has_room(self, tick):
        return next((since <= tick for load, since in self.slots if not load), False)

    def put(self, load, since):
        next(slot for slot in self.slots if not slot[0])[:] = load, since

    def take(self, since):
        self.slots.append([None, since])
        return self.slots.pop(0)[0]


def arms_of(piece):
    """An arm is its block and level, its side, whether it is an inlet, and what it carries."""
    return [
        (
            (piece.x // 20, piece.y // 20, piece.floor + c.tile[2]),
            (c.side + piece.rotation) % 4,
            c.role == Role.IN,
            c.carries.name.lower(),
        )
        for c in kind_of(piece).arms
    ]


def berth_of(port):
    """The arm that it would face, and its lane; or nothing, if it is not at a port's place."""
    x, y, sends = port.x % 20, port.y % 20, port.kind in SENDERS
    along, aside = ((x, y), (y, 19 - x), (19 - x, 19 - y), (19 - y, x))[port.rotation]
    if along == (17 if sends else 2) and 8 <= aside <= 11:
        side = port.rotation if sends else port.rotation ^ 2
        block = across((port.x // 20, port.y // 20, 0), side)
        return (block, side ^ 2, sends, PORTS[port.kind]), 4 * port.floor + aside - 8
    return None, None


class TrunkModel:
    def __init__(self, rig):
        self.rig, self.cells, self.turns, self.docks = rig, defaultdict(list), Counter(), {}
        """A cell is named by its arm, its lane, and how far it is from the arm's end."""

    def edit(self, buildings, removed):
        self.pieces = [b for b in buildings if kind_of(b).fills_block and kind_of(b).arms]
        self.owners = {arm: piece for piece in self.pieces for arm in arms_of(piece)}
        self.turns = Counter({key: n for key, n in self.turns.items() if key[0] not in removed})
        self.filled = {
            (b.x // 20, b.y // 20, b.floor + z)
            for b in buildings
            if kind_of(b).fills_block
            for _, _, z in kind_of(b).tiles
        }
        self._link()
        self._settle()
        paired = {
            building
            for ends in (("launcher", "catcher"), ("pipe-entrance", "pipe-exit"))
            for pair in pairs(buildings, *ends)
            for building in pair[:2]
        }
        ports = (b for b in buildings - paired if b.kind in PORTS and berth_of(b)[0] in self.owners)
        kept = {port: dock for port, dock in self.docks.items() if port not in removed}
        self.docks = {port: kept.get(port) or Dock() for port in ports}

    def empty(self, buildings):
        for key in [key for key in self.cells if self.owners.get(key[0]) in buildings]:
            del self.cells[key]
        for port in buildings & self.docks.keys():
            self.docks[port].__init__()

    def stride(self, tick, delivered, poured):
        for port, dock in self.docks.items():
            arm, lane = berth_of(port)
            while port.kind in SENDERS and dock.offers(tick) and self._has_room(arm, lane):
                self.cells[arm, lane, MOUTH].append(dock.take(tick))
            while port.kind not in SENDERS and dock.has_room(tick) and self.cells[arm, lane, 0]:
                dock.put(self.cells[arm, lane, 0].pop(0), tick)
        served = {berth_of(port)[0] for port in self.docks}
        served |= {arm for arm in self.owners if across(*arm[:2]) in self.filled}
        for chain in self.chains:
            for lane in range(12):
                self._feed(chain[0], lane, served)
                self._drain(chain[-1], lane, served, delivered, poured)
        for piece in self.junctions:
            for lane in range(12):
                self._cross(piece, lane)
        for chain in self.chains:
            for lane in range(12):
                cells = self._cells_of(chain, lane)
                for ahead, behind in pairwise(cells):
                    while behind and len(ahead) < 4:
                        ahead.append(behind.pop(0))

    def summary(self, tick):
        return {
            "freight": {
                (
                    self.owners[arm],
                    arms_of(self.owners[arm]).index(arm),
                    lane,
                    4 * cell + rank,
                    load,
                )
                for (arm, lane, cell), loads in self.cells.items()
                for rank, load in enumerate(loads)
            },
            "turns": {(*key, turn) for key, turn in self.turns.items() if turn},
            "docked": {
                (port, rank, load, max(since - tick, 0))
                for port, dock in self.docks.items()
                for rank, (load, since) in enumerate(dock.slots)
                if load or since > tick
            },
        }

    def _link(self):
        follows, self.junctions = {}, []
        for arm, piece in self.owners.items():
            block, side, is_inlet, carries = arm
            beyond = across(block, side), side ^ 2, True, carries
            if is_inlet and len(arms_of(piece)) == 2:
                follows[arm] = arms_of(piece)[1]
            elif not is_inlet and beyond in self.owners:
                follows[arm] = beyond
        self.junctions = [piece for piece in self.pieces if len(arms_of(piece)) > 2]
        in_order = sorted(self.pieces, key=lambda b: (b.floor, b.y, b.x))
        seams = [arms_of(piece)[-1] for piece in in_order]
        self.chains, left = [], set(self.owners)
        for start in [*(left - set(follows.values())), *seams]:
            chain, arm = [], start
            while arm in left:
                left.remove(arm)
                chain.append(arm)
                arm = follows.get(arm)
            if chain:
                self.chains.append(chain)
                self.junctions += [self.owners[start]] if arm else []

    def _settle(self):
        """What was in a mouth that is no more joins the cell behind, and pushes others back."""
        old, self.cells = self.cells, defaultdict(list)
        for chain in self.chains:
            for lane in range(12):
                cells, at = self._cells_of(chain, lane), 0
                for number, arm in enumerate(reversed(chain)):
                    for cell in range(3):
                        for load in old[arm, lane, cell]:
                            at = max(at, 2 * number + cell)
                            at += at < len(cells) and len(cells[at]) == 4
                            if at < len(cells):
                                cells[at].append(load)

    def _cells_of(self, chain, lane):
        own = [self.cells[arm, lane, cell] for arm in reversed(chain) for cell in (0, 1)]
        return [*own, self.cells[chain[0], lane, MOUTH]]

    def _has_room(self, arm, lane):
        return len(self.cells[arm, lane, MOUTH]) < 4

    def _feed(self, arm, lane, served):
        _, side, is_inlet, carries = arm
        paint, shape = (0, LETTERS.index(self.rig.paints[side])), parse_shape(self.rig.feeds[side])
        feeds = is_inlet and arm not in served and (carries == "main" or shape[0])
        while feeds and self._has_room(arm, lane):
            self.cells[arm, lane, MOUTH].append(paint if carries == "main" else shape)

    def _drain(self, arm, lane, served, delivered, poured):
        if self.owners[arm].kind == "intake" or (not arm[2] and arm not in served):
            for load in self.cells.pop((arm, lane, 0), ()):
                if load[0]:
                    delivered[shape_code(load)] += 1
                else:
                    poured[LETTERS[load[1]]] += PACKET

    def _cross(self, piece, lane):
        inlets = [arm for arm in arms_of(piece) if arm[2]]
        ways = [(one, other) for one in inlets for other in arms_of(piece) if not other[2]]
        while True:
            turn = self.turns[piece, lane]
            for one, other in ways[turn:] + ways[:turn]:
                if self.cells[one, lane, 0] and self._has_room(other, lane):
                    self.cells[other, lane, MOUTH].append(self.cells[one, lane, 0].pop(0))
                    self.turns[piece, lane] = (ways.index((one, other)) + 1) % len(ways)
                    break
            else:
                return
