"""The simulation's live state: named arrays, with no Python object per anything."""

from typing import NamedTuple

import numpy as np

from game.kernels import Ints, Records
from game.shapes.value import SHAPE, SHAPE_FIELDS
from game.sim.tick.trunk_rows import ARM, DOCK, NETWORK, RUN, TrunkArrays
from game.world.table import FREE_LIST_LENGTH, Table, with_aliases

TICKS_A_SECOND = 60
TICKS_A_MINUTE = 60 * TICKS_A_SECOND
HEADWAYS = {120: 30, 150: 24, 180: 20}
"""Ticks between shapes on a full belt, by shapes a minute."""
WINDOW = 20
"""The most ticks that one pass covers. No headway is shorter, so within a window a node fires
at most once, and no shape that enters a lane reaches its end."""
BEAT = 5
"""Ticks between two settlings of a circuit."""
DELAY = 60
"""What reaches other clusters lands at least this many ticks later, when none has run past it."""
NEVER = 1 << 62
SEATS = 16
LITRE = 3600
"""Paint is counted in these parts of a litre, so that every rate is a whole number a window."""

# What one building adds to a lane: all of a belt, or one connector's half tile of a machine.
PIECE = np.dtype(
    [
        ("building", np.int32),  # 0 once the building is removed
        ("next", np.int32),  # downstream
        ("previous", np.int32),
        ("lane", np.int32),  # 0 for a connector that is unlinked and empty
        ("offset", np.int32),  # half tiles from its end to the lane's end
        ("length", np.int8),  # half tiles
        ("flags", np.int8),  # used during an edit
    ]
)
LANE = np.dtype(
    [
        ("ready", np.int64),  # when the first shape may leave; NEVER if there is none
        ("opens", np.int64),  # when the next shape may enter, if the lane is not full
        ("epoch", np.int64),  # its slots' stamps count from this tick
        ("base", np.int32),  # its ring of length + 1 slots
        ("length", np.int32),  # half tiles
        ("head", np.int32),
        ("count", np.int32),
        ("capacity", np.int32),  # length; one more in a loop; 0 for an unlinked outlet
        ("producer", np.int32),
        ("consumer", np.int32),
        ("next", np.int32),  # during an edit, whether it is being retired
        ("entered", np.uint32),  # only for display: the low bits of the tick after the last entry,
        ("pace", np.float32),  # and a running mean of the ticks between entries
    ]
)
SLOT = with_aliases(
    [*SHAPE_FIELDS, ("stamp", np.uint32)],  # when the shape would arrive unhindered
    next="stamp",
)
# A machine, splitter or merger; or an attendant, which has no building and lives as long as its
# one lane or segment: a sink, a feed of the rig, a dock, the seam of a ring of belts, or a
# segment's turn.
NODE = with_aliases(
    [
        ("free_at", np.int64),  # when its period has passed
        ("low", np.int64),  # the shape that a source gives or a filter looks for
        ("high", np.uint32),
        ("lanes", np.int32, (4,)),  # inlets, then outlets
        ("seat", np.int32),  # block * SEATS + index; 0 while it has none
        ("loop", np.int32),  # the first node of its loop in update order, or 0
        ("mark", np.int32),  # these two serve searches, and are 0 between them
        ("reach", np.int32),
        ("next", np.int32),  # chains nodes during an edit
        ("period", np.int16),  # ticks at the base speed; 0 marks an attendant
        ("behaviour", np.int8),
        ("operation", np.int8),
        ("inlets", np.int8),
        ("ports", np.int8),
        ("turn", np.int8),
        ("queued", np.int8),
    ],
    # A node is one cache line, so what only some behaviours need shares its bytes.
    chain="low",  # a machine's operations, where it has several
    joint="high",  # the tank of a machine that uses paint
    segment="high",  # the segment or the circuit whose turn it is
    circuit="high",
    hold="high",  # a station's
    dock="high",
    way="operation",  # a filter's: SHUT, STRAIGHT, ASIDE or MATCHING
    firings="next",  # counted between edits
)
SHUT, STRAIGHT, ASIDE, MATCHING = -2, 1, 2, 3
# A stretch of a cluster's update order. Empty seats hold node 0.
BLOCK = np.dtype(
    [
        ("soonest", np.int64),  # no later than any `wake`
        ("label", np.int64),  # grows along the cluster, in steps of at least SEATS
        ("next", np.int32),
        ("previous", np.int32),
        ("cluster", np.int32),
        ("count", np.int16),
        ("circuits", np.int16),  # how many of its nodes are circuits
        ("wake", np.int64, (SEATS,)),  # no later than the node's next firing
        ("node", np.int32, (SEATS,)),
        ("fingerprint", np.uint64),  # of its nodes' state when its cluster's trial began
        ("fired", np.int8, (SEATS,)),  # while it rests: how often each node fires in a period
        ("marks", np.int64),  # four bits of each node's own fingerprint; a row is four cache lines
    ]
)
CLUSTER = np.dtype(
    [
        ("time", np.int64),  # every tick before this one has run
        ("split_at", np.int64),  # when to see whether it has fallen apart
        ("first", np.int32),
        ("last", np.int32),
        ("size", np.int32),  # nodes; 0 for a free row
        ("circuits", np.int32),
        ("listed", np.int32),  # these three are 0 between uses
        ("bound", np.int32),
        ("next", np.int32),
        ("period", np.int32),  # in ticks while it rests, when `time` may be any; otherwise 0
        ("trial", np.int64),  # when its trial began, or 0
        ("next_trial", np.int64),  # the earliest start of the next; while it rests, when that began
        ("handovers", np.int32),  # in a period
        ("suspect", np.int32),  # the block that differed when it was last compared
        ("first_dock", np.int32),  # while it rests
        ("failures", np.int8),
        ("suspect_seat", np.int8),  # the seat of the suspect block that differed
        ("owes_stride", np.int8),  # its docks lack the stride that was taken at `time`
    ],
    align=True,
)
# What one building adds to a segment. A machine's joint is a tap, with a tank of its own.
JOINT = np.dtype(
    [
        ("worked", np.int32),  # on a building's first joint: the last window it made paint in
        ("ahead", np.int32),  # a tap some way down the list, to load before it is needed
        ("building", np.int32),  # 0 once the building is removed
        ("segment", np.int32),
        ("next", np.int32),  # the segment's next tap, in reading order
        ("node", np.int32),  # the machine that doses shapes from this tank
        ("dock", np.int32),
        ("amount", np.int32),
        ("litres", np.int32),  # the building's rate
        ("moved", np.int32),  # into or out of the tank in the last window
        ("group", np.int32),  # serves searches, and is 0 between them
        ("colour", np.int8),
        ("gives", np.int8),  # a well's or the rig's colour, or -1; a pump's only one, or SHUT
        ("tap", np.int8),  # 0, PUSHES or PULLS
        ("behaviour", np.int8),
        ("index", np.int8),  # among its building's joints
        ("count", np.int8),  # how many those are
        ("idle", np.int16),  # windows since anything moved, up to LONG_IDLE; only for display
    ]
)
PUSHES, PULLS = 1, 2
LONG_IDLE = 12
"""Longer than any machine that works waits between doses."""
SEGMENT = np.dtype(
    [
        ("due", np.int64),  # when paint next moves
        ("amount", np.int64),
        ("volume", np.int64),
        ("moved", np.int64),  # drawn from it in the last window
        ("first", np.int32),  # its first tap
        ("anchor", np.int32),  # its first joint in reading order, which names it in a save
        ("node", np.int32),  # 0 if it has neither a tap nor a tank
        ("next", np.int32),
        ("colour", np.int16),  # means nothing while it is empty
        ("refill", np.int16),  # the colour that the rig keeps it full of, or -1
        ("drained", np.int32),  # whether the rig takes all that it holds
    ]
)
# What one building adds to a net: all of a wire, or one connector of a gate. Here anything that
# reads or writes a signal is a gate.
TERMINAL = np.dtype(
    [
        ("low", np.int64),  # the signal that it writes
        ("high", np.int64),
        ("net_low", np.int64),  # these three on a net's first terminal: what the net carries,
        ("net_high", np.int64),
        ("first", np.int32),  # and its first writer
        ("next", np.int32),  # the net's next writer
        ("net", np.int32),  # its net's first terminal
        ("circuit", np.int32),
        ("building", np.int32),
        ("group", np.int32),  # serves searches, and is 0 between them
        ("node", np.int32),  # on a gate's first terminal: the filter that it steers,
        ("joint", np.int32),  # its tank or pump,
        ("lane", np.int32),  # or the piece that it reads
        ("offset", np.int32),
        ("option", np.int16),  # an operation, a comparison or a goal's number
        ("length", np.int8),
        ("logic", np.int8),
        ("index", np.int8),  # among its building's terminals
        ("count", np.int8),  # how many those are,
        ("reads", np.int8),  # and how many of them are inputs
    ],
    align=True,
)
# A gate's first terminal, or minus a net's.
STEP = with_aliases([("terminal", np.int32)], next="terminal")
CIRCUIT = np.dtype(
    [
        ("due", np.int64),  # when it must settle even if no sensor has changed
        ("first", np.int32),  # its run of steps,
        ("length", np.int32),
        ("sensors", np.int32),  # which begins with this many belt readers and tanks
        ("listens", np.int32),  # whether it has a goal receiver or an end of a channel
        ("receives", np.int32),  # whether it has a channel's receiver
        ("node", np.int32),
        ("next", np.int32),
    ]
)
BROADCAST = np.dtype(
    [(name, np.int64) for name in ("tick", "channel_low", "channel_high", "low", "high")]
)
GOALS = 3
"""The current one, the next and the side goal."""
LOADS = 12
# What a station or a train holds. A load's `low` is 0 for paint, whose colour is in `high`.
HOLD = np.dtype(
    [
        ("low", np.int64, (LOADS,)),
        ("high", np.uint32, (LOADS,)),
        ("amount", np.int32, (LOADS,)),
        ("count", np.int32),
        ("total", np.int32),
        ("next", np.int64),
    ]
)
PIECES, LANES, SLOTS, NODES, BLOCKS, CLUSTERS, JOINTS, SEGMENTS = range(8)
TERMINALS, CIRCUIT_STEPS, CIRCUITS = range(8, 11)
"""Rows of `LiveArrays.free_lists`."""


class LiveArrays(NamedTuple):
    lanes: Records
    slots: Records
    nodes: Records
    blocks: Records
    clusters: Records
    joints: Records
    segments: Records
    holds: Records
    docks: Records
    free_lists: Ints
    headway: int
    strode: int
    """The last start of a window at which trunks have had their turn."""


class Wiring(NamedTuple):
    terminals: Records
    steps: Records
    circuits: Records
    board: Records
    """What each window hears on the channels, in order."""
    goals: Records
    steady: int
    """A window in which the channels are as they have been for all that rests."""


class Tables:
    """Owns the arrays. `reserve` may replace one, so a `LiveArrays` is good only until the next."""

    def __init__(self, headway: int) -> None:
        self.headway = headway
        self._free_lists = free_lists = np.zeros((CIRCUITS + 1, FREE_LIST_LENGTH), np.int64)
        self.pieces = Table(PIECE, free_lists[PIECES])
        self.lanes = Table(LANE, free_lists[LANES], ready=NEVER)
        self.slots = Table(SLOT, free_lists[SLOTS])
        self.nodes = Table(NODE, free_lists[NODES])
        self.blocks = Table(BLOCK, free_lists[BLOCKS], soonest=NEVER, wake=NEVER)
        self.clusters = Table(CLUSTER, free_lists[CLUSTERS], time=NEVER, split_at=NEVER)
        self.joints = Table(JOINT, free_lists[JOINTS], gives=-1)
        self.segments = Table(SEGMENT, free_lists[SEGMENTS], refill=-1)
        self.terminals = Table(TERMINAL, free_lists[TERMINALS])
        self.steps = Table(STEP, free_lists[CIRCUIT_STEPS])
        self.circuits = Table(CIRCUIT, free_lists[CIRCUITS])
        self.holds = Table(HOLD)
        self.docks = Table(DOCK)
        self.arms, self.runs, self.trunk_slots = Table(ARM), Table(RUN), Table(SLOT)
        self.networks = Table(NETWORK)
        self.strode = self.steady = 0
        self.paintworks = 0
        """How many wells, mixers and pumps there are."""
        self.board: Records = np.empty(0, BROADCAST)
        self.goals: Records = np.zeros(GOALS, SHAPE)

    @property
    def bytes_used(self) -> int:
        return sum(table.bytes_used for table in vars(self).values() if isinstance(table, Table))

    def clusters_of(self, nodes: Ints) -> Ints:
        """The clusters of some nodes, each listed once."""
        clusters = self.blocks.rows["cluster"][self.nodes.rows["seat"][nodes] // SEATS]
        return np.unique(clusters[clusters > 0])

    @property
    def live(self) -> LiveArrays:
        return LiveArrays(
            self.lanes.rows,
            self.slots.rows,
            self.nodes.rows,
            self.blocks.rows,
            self.clusters.rows,
            self.joints.rows,
            self.segments.rows,
            self.holds.rows,
            self.docks.rows,
            self._free_lists,
            self.headway,
            self.strode,
        )

    @property
    def wiring(self) -> Wiring:
        tables = self.terminals, self.steps, self.circuits
        terminals, steps, circuits = (table.rows for table in tables)
        return Wiring(terminals, steps, circuits, self.board, self.goals, self.steady)

    @property
    def trunks(self) -> TrunkArrays:
        return TrunkArrays(
            self.arms.rows, self.runs.rows, self.trunk_slots.rows, self.networks.rows
        )
