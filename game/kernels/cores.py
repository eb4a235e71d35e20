"""How many threads or processes can run kernels at once."""

import os
import sys


def usable_cores() -> int:
    """A container or `taskset` can leave the process fewer than the machine has."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
