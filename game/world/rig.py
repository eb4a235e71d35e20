"""The test rig, which runs a blueprint alone: it feeds its inputs and takes its outputs."""

from dataclasses import dataclass

import numpy as np

from game.catalog.kind import STEPS, Behaviour
from game.catalog.tables import THROWS, TRAITS
from game.world.layout import Layout

Sides = tuple[str, str, str, str]
"""One value for each way that a building's back can face: east, south, west, north."""
DEFAULT_FEEDS: Sides = ("CuCuCuCu",) * 4
DEFAULT_PAINTS: Sides = ("r",) * 4


@dataclass(frozen=True)
class Rig:
    """Unpaired catchers are always fed, and unpaired launchers always deliver.

    So too with the two ends of an underground pipe.
    """

    feeds: Sides = DEFAULT_FEEDS
    paints: Sides = DEFAULT_PAINTS
    feeds_open_inlets: bool = False
    takes_open_outlets: bool = False
    fills_unfed_segments: bool = False
    drains_unused_segments: bool = False


def rig_for(layout: Layout, feeds: Sides = DEFAULT_FEEDS, paints: Sides = DEFAULT_PAINTS) -> Rig:
    """A blueprint that has no ports of its own is fed and emptied wherever it is open."""
    behaviours = TRAITS["behaviour"][layout.rows["kind"]]
    open_ends = []
    for sender, receiver, maker in (
        (Behaviour.LAUNCHER, Behaviour.CATCHER, Behaviour.SOURCE),
        (Behaviour.ENTRANCE, Behaviour.EXIT, Behaviour.WELL),
    ):
        senders, receivers = layout.rows[behaviours == sender], layout.rows[behaviours == receiver]
        pairs = _count_pairs(senders, receivers)
        open_ends += [len(receivers) == pairs and maker not in behaviours, len(senders) == pairs]
    return Rig(feeds, paints, *open_ends)


def _count_pairs(launchers: np.ndarray, catchers: np.ndarray) -> int:
    free = _on_lines(catchers)
    for line, along in sorted(_on_lines(launchers)):
        reached = ((line, along + distance) for distance in THROWS)
        free.discard(next((spot for spot in reached if spot in free), None))
    return len(catchers) - len(free)


def _on_lines(rows: np.ndarray) -> set[tuple[tuple[int, int, int], int]]:
    """Each building as the line that it faces along, and how far along that line it stands."""
    return {
        ((floor, rotation, x if rotation % 2 else y), x * dx + y * dy)
        for x, y, floor, rotation in rows[["x", "y", "floor", "rotation"]].tolist()
        for dx, dy in [STEPS[rotation]]
    }
