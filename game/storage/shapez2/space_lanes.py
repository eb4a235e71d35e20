"""Lays a platform blueprint's space belts and pipes, joined to each other and to its platforms."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from game.catalog.kind import STEPS
from game.catalog.tables import TRAITS
from game.storage.shapez2.space_pieces import (
    PLATFORM_TILES,
    PORT_DEPTH,
    Arm,
    Piece,
    counterpart,
    ports,
    run_through,
)
from game.world.layout import BUILDING, Layout

Step = tuple[int, int]
"""A place on the grid of platforms."""

_THROW = 2 * PORT_DEPTH + 1


def space_lanes(pieces: dict[Step, Piece], platforms: Iterable[Step], built: Layout) -> Layout:
    """The lanes of all the pieces, to stand beside `built`, the buildings of the platforms.

    An end that faces nothing has all twelve ports. One that faces something has only those that
    pair, for the rig would feed or empty the others, which in shapez 2 stand idle.
    """
    if not pieces:
        return Layout.of([])
    taken = {*pieces, *platforms, *_steps_of(built)}
    parts: defaultdict[Layout, list[Step]] = defaultdict(list)
    docked: defaultdict[Arm, list[Step]] = defaultdict(list)
    for (x, y), piece in pieces.items():
        parts[piece.middle].append((x, y))
        for arm in piece.arms:
            beyond = x + STEPS[arm.side][0], y + STEPS[arm.side][1]
            if beyond in pieces and arm.opposite() in pieces[beyond].arms:
                parts[run_through(arm)].append((x, y))
            elif beyond in taken:
                docked[arm].append((x, y))
            else:
                parts[ports(arm)].append((x, y))
    paired = built.where(TRAITS["pairing"][built.rows["kind"]] != 0)
    laid = [
        *(_at(part, steps) for part, steps in parts.items()),
        *(_pairing(arm, _at(ports(arm), steps), paired) for arm, steps in docked.items()),
    ]
    return Layout(np.concatenate([part.rows for part in laid], dtype=BUILDING))


def _at(part: Layout, steps: list[Step]) -> Layout:
    return part.repeated((PLATFORM_TILES * x, PLATFORM_TILES * y) for x, y in steps)


def _steps_of(built: Layout) -> Iterable[Step]:
    """A platform is listed at one step, however many it covers, so its buildings must tell."""
    xs, ys = ((built.rows[axis] // PLATFORM_TILES).tolist() for axis in "xy")
    return zip(xs, ys, strict=True)


def _pairing(arm: Arm, own: Layout, others: Layout) -> Layout:
    """Those of an arm's ports that have their counterpart on the platform opposite."""
    place = ["x", "y", "floor", "rotation"]
    theirs = set(others.rows[others.rows["kind"] == counterpart(arm)][place].tolist())
    dx, dy = STEPS[arm.side]
    opposite = own.moved(_THROW * dx, _THROW * dy).rows[place].tolist()
    return own.where(np.array([spot in theirs for spot in opposite]))
