"""What is on the air. Senders are sampled at the start of each window, and heard `DELAY` later.

A cluster that is behind reads the rows of its own window, so no cluster waits for another.
"""

import numpy as np

from game.kernels import Records
from game.sim.tick.live import BROADCAST, WINDOW


def on_air(board: Records, sent: list[Records], oldest: int) -> Records:
    """The board with what has been sent, sorted and with no row twice, from a window on."""
    rows = np.concatenate([part.view(np.int64) for part in (board, *sent)])
    rows = rows.reshape(-1, BROADCAST.itemsize // 8)
    rows = rows[rows[:, 0] >= oldest]
    rows = rows[np.lexsort(rows.T[::-1])]
    return rows[np.diff(rows, axis=0, prepend=-1).any(axis=1)].view(BROADCAST).ravel()


def has_changed(board: Records, window: int) -> bool:
    """Whether a window hears anything other than the one before it did."""
    rows = board.view(np.int64).reshape(-1, BROADCAST.itemsize // 8)
    before, now = (rows[rows[:, 0] == tick, 1:] for tick in (window - WINDOW, window))
    return not np.array_equal(before, now)
