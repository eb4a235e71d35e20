"""Finds the open ends in an area: where a belt, a machine, a port or a trunk gives to nothing."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from game.catalog.kind import BLOCK, FLOORS, LANES, MINE, STEPS, Behaviour, among
from game.catalog.tables import CONNECTORS, MIDDLES, TRAITS, traits_of
from game.kernels import Ints, Records, kernel
from game.sim.core import Core
from game.sim.query.ahead.streams import PIECE, SEGMENT, SORTS, STATION, TAP, TRUNK_LANE
from game.sim.trunks.capture import arms_of
from game.world.area import Area
from game.world.blocks import PORT_WIDTH, SENDS_AT, blocks_meeting
from game.world.grid import Chunks, number_at
from game.world.layout import BUILDING, Layout
from game.world.table import append, contents, new_list

MOST_ENDS = 120
"""Of each size. Those nearest to the middle of the area are kept."""
_SHOWN = among(
    Behaviour.BELT, Behaviour.CATCHER, Behaviour.MACHINE, Behaviour.MERGER, Behaviour.FILTER
)
"""A splitter or a station is meant to have outlets to spare, and an extractor's field tells."""
_STEPS = np.array(STEPS)


class End(NamedTuple):
    x: float
    y: float
    """The middle of the edge that it lies on."""
    heading: int
    is_wide: bool
    """Whether it is that of a port or a trunk."""
    streams: tuple[int, ...]


def streams_of(simulation: Core, number: int) -> tuple[int, ...]:
    """What a building gives, or if it gives nothing, what it takes."""
    tables, row = simulation.tables, simulation.world.buildings.rows[number]
    traits = TRAITS[row["kind"]]
    if row["arm"]:
        return _lanes_of(tables.arms.rows["run"][row["arm"] + traits["arms"] - 1])
    if traits["wagons"]:
        return (int(number) * SORTS + STATION,)
    if row["piece"]:
        pieces = range(row["piece"], row["piece"] + traits["pieces"])
        return tuple(piece * SORTS + PIECE for piece in pieces[traits["inlets"] :] or pieces)
    last = int(row["joint"] + traits["joints"] - 1)
    if traits["joints"] > 1:
        return (last * SORTS + TAP,)
    return (int(tables.joints.rows["segment"][last]) * SORTS + SEGMENT,) if row["joint"] else ()


def open_ends(simulation: Core, area: Area, floor: int | None) -> list[End]:
    """Those of trunks and ports on every floor, and those of single tiles on one floor, if any.

    The mine has only its own.
    """
    if floor == MINE:
        return _nearest(list(_trunk_ends(simulation, area, range(MINE, 0))), area)
    ports = _open_ports(simulation, blocks_meeting(area))
    wide = [_wide_end(*at, _sent_by(simulation, np.array(own))) for at, own in ports.items()]
    ends = _nearest([*wide, *_trunk_ends(simulation, area, range(FLOORS))], area)
    if floor is None:
        return ends
    standing = simulation.world.numbers_in(area, range(floor, floor + 1))
    standing = standing[~np.isin(standing, [n for own in ports.values() for n in own])]
    return ends + _tile_ends(simulation, standing, area, floor)


def _open_ports(simulation: Core, blocks: Area) -> dict[tuple[int, int, int], list[int]]:
    """Their parts, by block and heading. One launcher alone may stand there by chance."""
    buildings = simulation.world.buildings.rows
    found = new_list(blocks.width * blocks.height * 4 * LANES)
    _list_ports(simulation.world.grid.chunks, buildings, blocks, found)
    numbers = contents(found)[_gives_to_nothing(simulation, buildings[contents(found)])]
    ports = defaultdict[tuple[int, int, int], list[int]](list)
    places = buildings[numbers][["x", "y", "rotation"]].tolist()
    for number, (x, y, heading) in zip(numbers.tolist(), places, strict=True):
        ports[x // BLOCK, y // BLOCK, heading].append(number)
    return {at: parts for at, parts in ports.items() if len(parts) > 1}


def _lanes_of(run: int) -> tuple[int, ...]:
    first = int(run) * LANES * SORTS + TRUNK_LANE
    return tuple(range(first, first + LANES * SORTS, SORTS))


def _wide_end(x: int, y: int, heading: int, streams: tuple[int, ...]) -> End:
    dx, dy = STEPS[heading]
    return End((x + (1 + dx) / 2) * BLOCK, (y + (1 + dy) / 2) * BLOCK, heading, True, streams)


def _nearest(ends: list[End], area: Area) -> list[End]:
    x, y = area.left + area.width / 2, area.top + area.height / 2
    return sorted(ends, key=lambda end: (end.x - x) ** 2 + (end.y - y) ** 2)[:MOST_ENDS]


def _gives_to_nothing(simulation: Core, senders: Records) -> np.ndarray:
    """The rig takes from a lone launcher, which is an end all the same. The vortex is not."""
    tables = simulation.tables
    is_taken = tables.lanes.rows["consumer"][tables.pieces.rows["lane"][senders["piece"]]] > 0
    is_taken &= simulation.world.rig is None
    return np.asarray((senders["partner"] == 0) & (senders["dock"] == 0) & ~is_taken)


def _sent_by(simulation: Core, numbers: Ints) -> tuple[int, ...]:
    """For launchers, entrances and stations."""
    rows = simulation.world.buildings.rows[numbers]
    pipes = simulation.tables.joints.rows["segment"][rows["joint"]]
    others = np.where(pipes, pipes * SORTS + SEGMENT, numbers * SORTS + STATION)
    return tuple(np.where(rows["piece"], rows["piece"] * SORTS + PIECE, others).tolist())


def _trunk_ends(simulation: Core, area: Area, levels: range) -> Iterator[End]:
    buildings = simulation.world.buildings.rows
    own = arms_of(buildings, simulation.world.blocks_in(area, levels))[0]
    arms = simulation.tables.arms.rows[own]
    arms = arms[(arms["index"] >= arms["inlets"]) & (arms["next"] == 0) & (arms["docks"] == 0)]
    arms = arms[np.isin(arms["level"], levels)]
    places = buildings[arms["building"]][["x", "y"]].tolist()
    for (x, y), (side, run) in zip(places, arms[["side", "run"]].tolist(), strict=True):
        yield _wide_end(x // BLOCK, y // BLOCK, side, _lanes_of(run))


def _tile_ends(simulation: Core, numbers: Ints, area: Area, floor: int) -> list[End]:
    """An end that faces a building has no room for a mark, and is left out."""
    world = simulation.world
    rows = world.buildings.rows[numbers]
    behaviours = TRAITS["behaviour"][rows["kind"]]
    senders = numbers[np.isin(behaviours, (Behaviour.LAUNCHER, Behaviour.ENTRANCE))]
    senders = senders[_gives_to_nothing(simulation, world.buildings.rows[senders])]
    own = world.buildings.rows[senders]
    columns = own["x"], own["y"], own["floor"], own["rotation"], _sent_by(simulation, senders)
    found: list[Ints] = [np.array(columns, np.int64)]

    mixers = rows[behaviours == Behaviour.MIXER]
    spouts = TRAITS["joints"][mixers["kind"]] - 1
    connectors = TRAITS["first_flange"][mixers["kind"]] + spouts
    found.append(_outlets(mixers, connectors, (mixers["joint"] + spouts) * SORTS + TAP))

    rows = rows[_SHOWN[behaviours]]
    last = rows["piece"] + TRAITS["pieces"][rows["kind"]] - 1
    is_lane = TRAITS["is_lane"][rows["kind"]] > 0
    rows = rows[~is_lane | (simulation.tables.pieces.rows["next"][last] == 0)]
    traits = TRAITS[rows["kind"]]
    ports = np.arange(traits["ports"].max(initial=0))
    row, port = np.nonzero(
        (traits["inlets"][:, None] <= ports) & (ports < traits["ports"][:, None])
    )
    pieces = rows["piece"][row] + port * (traits["is_lane"][row] == 0)
    found.append(_outlets(rows[row], traits["first_port"][row] + port, pieces * SORTS + PIECE))

    x, y, z, sides, streams = np.hstack(found)
    beyond = np.zeros(len(x), BUILDING)
    beyond["x"], beyond["y"], beyond["floor"] = x + _STEPS[sides, 0], y + _STEPS[sides, 1], floor
    free = np.flatnonzero((z == floor) & (world.number_under_each(Layout(beyond)) == 0))
    apart = np.hypot(x - area.left - area.width / 2, y - area.top - area.height / 2)
    kept = free[apart[free].argsort(kind="stable")[:MOST_ENDS]]
    edges = np.column_stack((x, y))[kept] + (1 + _STEPS[sides[kept]]) / 2
    listed = zip(edges.tolist(), sides[kept].tolist(), streams[kept].tolist(), strict=True)
    return [End(at[0], at[1], side, False, (stream,)) for at, side, stream in listed]


def _outlets(rows: Records, connectors: Ints, streams: Ints) -> Ints:
    at = CONNECTORS[connectors, rows["rotation"]]
    tiles = rows["x"] + at["x"], rows["y"] + at["y"], rows["floor"] + at["z"]
    return np.array((*tiles, at["side"], streams), np.int64)


@kernel
def _list_ports(chunks: Chunks, buildings: Records, blocks: Area, found: Ints) -> None:
    """List the launchers, entrances and unloading stations that stand where a port sends.

    A station is listed once for each lane that it covers.
    """
    for y in range(blocks.top, blocks.bottom):
        for x in range(blocks.left, blocks.right):
            for heading in range(4):
                dx, dy = STEPS[heading]
                left = x * BLOCK + MIDDLES[heading, 0] + dx * SENDS_AT
                top = y * BLOCK + MIDDLES[heading, 1] + dy * SENDS_AT
                for lane in range(LANES):
                    right = lane % PORT_WIDTH - PORT_WIDTH // 2
                    number = number_at(
                        chunks, left - dy * right, top + dx * right, lane // PORT_WIDTH
                    )
                    sender = buildings[number]
                    if number and sender.rotation == heading and not sender.partner:
                        traits = traits_of(sender.kind)
                        if traits.pairing in (1, 2) or traits.arms > traits.arm_inlets:
                            append(found, number)
