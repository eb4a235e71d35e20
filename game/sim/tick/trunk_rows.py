"""The records of trunks, and of the docks through which ports reach them."""

from typing import NamedTuple

import numpy as np

from game.catalog.kind import LANES
from game.kernels import Records

ARM_CELLS = 2
"""A shape moves one cell in each stride, so it crosses a block in four."""
DOCK_SLOTS = 6
"""They cover the delay of a dock and the wait for a stride, at every belt speed."""
LONGEST_PERIOD = 1440
"""In ticks. What takes longer to repeat does not rest."""
REMEMBERED_STRIDES = LONGEST_PERIOD // 20
MEASURED_STRIDES = 24
"""A multiple of every machine's period, so that a steady rate reads steady."""

# The way between the middle of a piece and one of its connectors.
ARM = np.dtype(
    [
        ("low", np.int64),  # on a drill's first arm: what its seam gives,
        ("high", np.uint32),
        ("yields", np.int32),  # and how many to each lane in a stride
        ("building", np.int32),  # 0 once the building is removed
        ("next", np.int32),  # downstream
        ("previous", np.int32),
        ("run", np.int32),
        ("offset", np.int32),  # cells from its end to the run's end
        ("turns", np.int8, (LANES,)),  # on a junction's first arm: which arm each lane tries first
        ("index", np.int8),  # among its piece's arms,
        ("count", np.int8),  # how many those are,
        ("inlets", np.int8),  # and how many of them are inlets
        ("side", np.int8),
        ("level", np.int8),
        ("is_wet", np.int8),
        ("docks", np.int8),  # how many face it
        ("flags", np.int8),  # used during an edit
    ]
)
# A chain of linked arms. Each lane is a ring of slots, whose stamps are strides.
RUN = np.dtype(
    [
        ("clock", np.int64),  # how many strides it has taken, by which its stamps count
        ("network", np.int32),  # 0 from an edit until the next stride
        ("sibling", np.int32),  # the next run of its network
        ("first", np.int32),  # arms
        ("last", np.int32),
        ("length", np.int32),  # cells, less its mouth; 0 for a free row
        ("base", np.int32),
        ("next", np.int32),  # during an edit, whether it is being retired
        ("head", np.int32, (LANES,)),
        ("count", np.int32, (LANES,)),
        ("ready", np.int8, (LANES,)),  # during a stride: how many may still leave,
        ("room", np.int8, (LANES,)),  # and enter
        ("left", np.int8, (LANES,)),  # only for display: how many left in the last stride,
        ("left_before", np.int8, (LANES,)),  # in the one before,
        ("entries", np.int8, (MEASURED_STRIDES,)),  # and the totals of recent strides
        ("exits", np.int8, (MEASURED_STRIDES,)),
    ]
)
# A ring of slots between a launcher, catcher, entrance or exit and one lane of a trunk. A station's
# dock has no use for the slots, and serves all lanes from the station's hold.
DOCK = np.dtype(
    [
        ("low", np.int64, (DOCK_SLOTS,)),  # 0 for paint, whose colour is in `high`
        ("stamp", np.int64, (DOCK_SLOTS,)),  # when the other side may use the slot
        ("high", np.uint32, (DOCK_SLOTS,)),
        ("load_low", np.int64),  # what last passed to or from the trunk,
        ("load_high", np.int64),
        ("steady_since", np.int64),  # and the last tick at which that changed
        ("anchor", np.int64),  # while its cluster rests: the newest stride of its history,
        ("strides", np.int32),  # how many make a period,
        ("cluster", np.int32),
        ("next_in_cluster", np.int32),
        ("sibling", np.int32),  # the next dock of its network
        # By stride: 8 times what the dock could have passed, plus what it did.
        ("history", np.int8, (REMEMBERED_STRIDES,)),
        ("building", np.int32),
        ("node", np.int32),  # the attendant at the end of its belt
        ("arm", np.int32),  # 0 for a free row
        ("next", np.int32),
        ("is_full", np.int8, (DOCK_SLOTS,)),
        ("put", np.int8),
        ("take", np.int8),
        ("lane", np.int8),  # -1 for a station
        ("sends", np.int8),  # whether it gives to the trunk
    ],
    align=True,
)
# Runs that junctions join. It rests as a cluster does, while all the clusters at its docks do.
NETWORK = np.dtype(
    [
        ("time", np.int64),  # while it rests: the start of a window, whose stride it has taken
        ("trial", np.int64),
        ("next_trial", np.int64),
        ("fingerprint", np.uint64),
        ("period", np.int32),
        ("cycle", np.int32),  # on trial: the ticks in which all its docks repeat
        ("first_run", np.int32),  # 0 for a free row
        ("first_dock", np.int32),
        ("size", np.int32),  # runs
        ("failures", np.int32),
        ("next", np.int64),
    ]
)


class TrunkArrays(NamedTuple):
    arms: Records
    runs: Records
    slots: Records
    networks: Records
