"""The test rig, which runs a blueprint alone: it feeds its inputs and takes its outputs."""

from dataclasses import dataclass

from game.catalog.kind import BLOCK, STEPS, Behaviour, Carries, Role
from game.catalog.kinds import KINDS
from game.catalog.tables import THROWS, TRAITS
from game.kernels import Records
from game.world.blocks import port_lanes
from game.world.layout import Layout

Sides = tuple[str, str, str, str]
"""One value for each way that a building's back can face: east, south, west, north."""
DEFAULT_FEEDS: Sides = ("CuCuCuCu",) * 4
DEFAULT_PAINTS: Sides = ("r",) * 4

_Edge = tuple[int, int, int, int]
"""A way out of a block: the block, the level and the heading."""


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
    """A blueprint that has no ports of its own is fed and emptied wherever it is open.

    A port that meets a trunk leads no further than the trunk does, whose open ends count instead.
    """
    behaviours = TRAITS["behaviour"][layout.rows["kind"]]
    open_ends = []
    for carries, sender, receiver, maker in (
        (Carries.TRUNK, Behaviour.LAUNCHER, Behaviour.CATCHER, Behaviour.SOURCE),
        (Carries.MAIN, Behaviour.ENTRANCE, Behaviour.EXIT, Behaviour.WELL),
    ):
        senders, receivers = _unpaired(
            layout.rows[behaviours == sender], layout.rows[behaviours == receiver]
        )
        inlets, outlets = (_arms(layout, carries, role) for role in (Role.IN, Role.OUT))
        giving, taking = _edges(senders, 0), _edges(receivers, -1)
        has_inputs = (taking - outlets) or (inlets - outlets - giving)
        has_outputs = (giving - inlets) or (outlets - inlets - taking)
        delivers = carries == Carries.TRUNK and Behaviour.INTAKE in behaviours
        open_ends += [not has_inputs and maker not in behaviours, not (has_outputs or delivers)]
    return Rig(feeds, paints, *open_ends)


def _unpaired(senders: Records, receivers: Records) -> tuple[Records, Records]:
    free, lone = {spot: row for row, spot in enumerate(_on_lines(receivers))}, []
    for (line, along), row in sorted((spot, row) for row, spot in enumerate(_on_lines(senders))):
        reached = ((line, along + distance) for distance in THROWS)
        if caught := next((spot for spot in reached if spot in free), None):
            del free[caught]
        else:
            lone.append(row)
    return senders[lone], receivers[list(free.values())]


def _on_lines(rows: Records) -> list[tuple[tuple[int, int, int], int]]:
    """Each building as the line that it faces along, and how far along that line it stands."""
    return [
        ((floor, rotation, x if rotation % 2 else y), x * dx + y * dy)
        for x, y, floor, rotation in rows[["x", "y", "floor", "rotation"]].tolist()
        for dx, dy in [STEPS[rotation]]
    ]


def _edges(rows: Records, ahead: int) -> set[_Edge | None]:
    """Where senders or receivers could meet a trunk. None stands for any that is no port."""
    places = zip(rows[["x", "y", "rotation"]].tolist(), port_lanes(rows).tolist(), strict=True)
    return {_edge(x, y, 0, way, ahead) if lane >= 0 else None for (x, y, way), lane in places}


def _arms(layout: Layout, carries: Carries, role: Role) -> set[_Edge | None]:
    rows = layout.rows[TRAITS["arms"][layout.rows["kind"]] > 0]
    turn, ahead = (2, -1) if role == Role.IN else (0, 0)
    return {
        _edge(x, y, level + arm.tile[2], (arm.side + rotation + turn) % 4, ahead)
        for x, y, level, rotation, kind, _ in rows.tolist()
        for arm in KINDS[kind].arms
        if (arm.carries, arm.role) == (carries, role)
    }


def _edge(x: int, y: int, level: int, heading: int, ahead: int) -> _Edge:
    dx, dy = STEPS[heading]
    return x // BLOCK + dx * ahead, y // BLOCK + dy * ahead, level, heading
