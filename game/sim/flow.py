"""The simulation's live state: named arrays, with no Python object per anything."""

from typing import NamedTuple

import numpy as np

from game.kernels import Ints, Records
from game.world.table import BOOK_LENGTH, Table

TICKS_A_SECOND = 60
TICKS_A_MINUTE = 60 * TICKS_A_SECOND
HEADWAYS = {120: 30, 150: 24, 180: 20}
"""Ticks between shapes on a full belt, by shapes a minute."""
WINDOW = 20
"""The most ticks that one pass covers. No headway is shorter, so within a window a node fires
at most once, and no shape that enters a lane reaches its end."""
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
        ("retiring", np.int32),
        ("next", np.int32),
        ("pace", np.float32),  # a running mean of the ticks between shapes, only for display
    ]
)
SLOT = np.dtype(
    {
        "names": ["low", "high", "stamp", "next"],  # stamp: when the shape would arrive unhindered
        "formats": [np.int64, np.uint32, np.uint32, np.uint32],
        "offsets": [0, 8, 12, 12],
    }
)
# A machine, splitter or merger; or an attendant, which has no building and lives as long as its
# one lane or segment: a sink, a feed of the rig, the seam of a ring of belts, a segment's turn.
NODE = np.dtype(
    [
        ("free_at", np.int64),  # when its period has passed
        ("low", np.int64),  # the shape that a source gives
        ("high", np.uint32),  # for others: the joint that a machine draws from, or a segment
        ("lanes", np.int32, (4,)),  # inlets, then outlets
        ("seat", np.int32),  # block * SEATS + index; 0 while it has none
        ("loop", np.int32),  # the first node of its loop in update order, or 0
        ("mark", np.int32),  # these two serve searches, and are 0 between them
        ("reach", np.int32),
        ("next", np.int32),  # chains nodes during an edit, and counts firings between edits
        ("behaviour", np.int8),
        ("operation", np.int8),
        ("period", np.int8),  # headways; 0 marks an attendant
        ("inlets", np.int8),
        ("ports", np.int8),
        ("turn", np.int8),
        ("cursor", np.int8),
        ("queued", np.int8),
    ]
)
# A stretch of a cluster's update order. Empty seats hold node 0.
BLOCK = np.dtype(
    [
        ("soonest", np.int64),  # no later than any `wake`
        ("label", np.int64),  # grows along the cluster, in steps of at least SEATS
        ("next", np.int32),
        ("previous", np.int32),
        ("cluster", np.int32),
        ("count", np.int32),
        ("wake", np.int64, (SEATS,)),  # no later than the node's next firing
        ("node", np.int32, (SEATS,)),
    ]
)
CLUSTER = np.dtype(
    [
        ("time", np.int64),  # every tick before this one has run
        ("split_at", np.int64),  # when to see whether it has fallen apart
        ("first", np.int32),
        ("last", np.int32),
        ("size", np.int32),  # nodes; 0 for a free row
        ("listed", np.int32),  # these three are 0 between uses
        ("bound", np.int32),
        ("next", np.int32),
    ]
)
# What one building adds to a segment. A machine's joint is a tap, with a tank of its own.
JOINT = np.dtype(
    [
        ("due", np.int64),  # on a building's first joint: when it next makes, mixes or pumps
        ("building", np.int32),  # 0 once the building is removed
        ("segment", np.int32),
        ("next", np.int32),  # the segment's next tap, in reading order
        ("node", np.int32),  # the machine that doses shapes from this tank
        ("amount", np.int32),
        ("litres", np.int32),  # the building's rate
        ("moved", np.int32),  # into or out of the tank in the last window
        ("group", np.int32),  # serves searches, and is 0 between them
        ("colour", np.int8),
        ("gives", np.int8),  # the colour that a well or the rig makes, or -1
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
        ("node", np.int32),  # 0 if it has no tap
        ("next", np.int32),
        ("colour", np.int16),  # means nothing while it is empty
        ("refill", np.int16),  # the colour that the rig keeps it full of, or -1
        ("drained", np.int32),  # whether the rig takes all that it holds
    ]
)
PIECES, LANES, SLOTS, NODES, BLOCKS, CLUSTERS, JOINTS, SEGMENTS = range(8)
"""Rows of `Flow.books`."""


class Flow(NamedTuple):
    lanes: Records
    slots: Records
    nodes: Records
    blocks: Records
    clusters: Records
    joints: Records
    segments: Records
    books: Ints
    headway: int


class Tables:
    """Owns the arrays. `reserve` may replace one, so a `Flow` is good only until the next."""

    def __init__(self, headway: int) -> None:
        self.headway = headway
        self._books = books = np.zeros((8, BOOK_LENGTH), np.int64)
        self.pieces = Table(PIECE, books[PIECES])
        self.lanes = Table(LANE, books[LANES], ready=NEVER)
        self.slots = Table(SLOT, books[SLOTS])
        self.nodes = Table(NODE, books[NODES])
        self.blocks = Table(BLOCK, books[BLOCKS], soonest=NEVER, wake=NEVER)
        self.clusters = Table(CLUSTER, books[CLUSTERS], time=NEVER, split_at=NEVER)
        self.joints = Table(JOINT, books[JOINTS], gives=-1)
        self.segments = Table(SEGMENT, books[SEGMENTS], refill=-1)

    @property
    def bytes_used(self) -> int:
        return sum(table.bytes_used for table in vars(self).values() if isinstance(table, Table))

    def clusters_of(self, nodes: Ints) -> Ints:
        """Once each."""
        clusters = self.blocks.rows["cluster"][self.nodes.rows["seat"][nodes] // SEATS]
        return np.unique(clusters[clusters > 0])

    @property
    def flow(self) -> Flow:
        return Flow(
            self.lanes.rows,
            self.slots.rows,
            self.nodes.rows,
            self.blocks.rows,
            self.clusters.rows,
            self.joints.rows,
            self.segments.rows,
            self._books,
            self.headway,
        )
