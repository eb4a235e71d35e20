"""Designs that fit themselves to a field of shapes or paint.

They are planned facing east and then turned. A *strip* is a row of belt or pipe with extractors or
wells on both sides. It holds up to three lanes, one behind another, and a lane rises to its own
floor to pass over those ahead of it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import cycle, islice, product
from typing import NamedTuple

import numpy as np

from game.catalog.kind import BLOCK, EAST, FLOORS, LANES, NORTH, SOUTH, STEPS
from game.catalog.kinds import KINDS, NUMBER
from game.planning.ground import tiles_of
from game.planning.starter.banks import lay
from game.planning.starter.design import PAINT, Design, Job, Scale, end_for
from game.planning.starter.ports import LANE_ROWS, SENDERS, THROWN, gather, gathering_columns
from game.world.area import Area
from game.world.arranging import Motion
from game.world.blocks import LEVELS, block_of, port, tiles_of_blocks
from game.world.layout import BUILDING, NO_BUILDINGS, Layout
from game.world.modules import with_plates
from game.world.site import Site, Spot
from game.world.terrain import NO_PAINT, Terrain
from game.world.world import World

A_LANE = 4
"""The extractors or wells that fill a lane."""
_NEARBY = 6
"""A design for one belt looks this many tiles around the place."""
_LONGEST = 5
"""And its strip has at most this many."""
_AROUND = Area(-BLOCK, -BLOCK, 2 * BLOCK, 2 * BLOCK)
"""The tiles that a design may use, from the corner of the block that it is asked for."""


class _Plot(NamedTuple):
    field: frozenset[Spot]
    """The free tiles of the one field."""
    taken: frozenset[Spot]


class _Lane(NamedTuple):
    row: int
    floor: int
    miners: list[Spot]
    """From east to west."""


class _Plan(NamedTuple):
    lanes: list[_Lane]
    left: int
    top: int
    """The corner of the port's block."""

    @property
    def miners(self) -> int:
        return sum(len(lane.miners) for lane in self.lanes)

    @property
    def length(self) -> int:
        """About how many tiles of belt it takes."""
        middle = self.top + BLOCK // 2
        return sum(self.left - lane.miners[-1][0] + abs(lane.row - middle) for lane in self.lanes)


def surroundings(x: int, y: int) -> Area:
    """The tiles whose buildings matter to a design that is fitted at a tile."""
    column, row = block_of(x, y)
    return tiles_of_blocks(Area.of_tile(column, row).grown(1))


def facing_in_block(x: int, y: int, rotation: int) -> Motion:
    """The motion that turns the first block, and puts it on the block that holds a tile."""
    left, top = x - x % BLOCK, y - y % BLOCK
    dx, dy = Motion(False, rotation).of_tile(BLOCK - 1, BLOCK - 1)
    return Motion(False, rotation, left - min(dx, 0), top - min(dy, 0))


def fitted_in(
    world: World,
    job: Job,
    scale: Scale,
    x: int,
    y: int,
    rotation: int,
    planned: Layout = NO_BUILDINGS,
) -> Design | None:
    """Fit a design among a world's buildings. The rig has no fields."""
    if world.terrain is None:
        return None
    standing = world.buildings_in(surroundings(x, y), LEVELS).joined(planned)
    return _remembered(world.terrain, job, scale, (x, y, rotation), standing.rows.tobytes())


@lru_cache(maxsize=64)
def _remembered(
    terrain: Terrain, job: Job, scale: Scale, pose: tuple[int, int, int], standing: bytes
) -> Design | None:
    """A held design is planned again and again at the same places."""
    rows = np.frombuffer(standing, BUILDING).copy()
    rows["setting"] = 0
    return fitted(terrain, job, scale, *pose, Layout(rows))


def fitted(
    terrain: Terrain,
    job: Job,
    scale: Scale,
    x: int,
    y: int,
    rotation: int = EAST,
    standing: Layout = NO_BUILDINGS,
) -> Design | None:
    """A design on the field at or near a tile, at its place in the world, whose output faces
    `rotation`. It is None where there is no such field, or no room to serve every lane.

    One for a port covers the tile's block, or that and up to three beside it.
    """
    motion = facing_in_block(x, y, rotation)
    back = motion.inverse()
    place = back.of_tile(x, y)
    ys, xs = np.mgrid[_AROUND.top : _AROUND.bottom, _AROUND.left : _AROUND.right]
    yields = terrain.fields_at(*motion.of_tile(xs, ys))
    wanted = yields["paint"] != NO_PAINT if job.outputs[0].carries == PAINT else yields["low"] != 0
    tiles = dict(
        zip(
            zip(xs[wanted].tolist(), ys[wanted].tolist(), strict=True),
            yields[wanted].tolist(),
            strict=True,
        )
    )
    near = Area.of_tile(*place).grown(_NEARBY) if scale == Scale.BELT else Area(0, 0, BLOCK, BLOCK)
    seeds = (spot for spot in _spots(near) if spot in tiles)
    if (seed := min(seeds, key=lambda spot: _apart(spot, place), default=None)) is None:
        return None
    taken = _taken(back.of(standing), scale)
    design = _design_on(_Plot(_field_from(seed, tiles) - taken, taken), job, scale, place)
    if design is None:
        return None
    (end,), size = design.outputs, 1 if scale == Scale.BELT else BLOCK
    column, row = motion.of_tile(end.x * size, end.y * size)
    end = end._replace(x=column // size, y=row // size, side=rotation)
    return replace(design, layout=motion.of(design.layout), outputs=(end,))


def example(job: Job, scale: Scale) -> Design:
    """The design on a field with no end."""
    design = _design_on(_Plot(frozenset(_spots(_AROUND)), frozenset()), job, scale, (1, 1))
    assert design
    return design


def _design_on(plot: _Plot, job: Job, scale: Scale, place: Spot) -> Design | None:
    return _for_a_belt(plot, job, place) if scale == Scale.BELT else _for_a_port(plot, job)


def _for_a_belt(plot: _Plot, job: Job, place: Spot) -> Design | None:
    """The fullest and then the shortest strip, whose outlet is free and nearest the place."""
    options = []
    for x, y in _spots(Area.of_tile(*place).grown(_NEARBY)):
        miners = _beside(plot, y, x + 1, x + 1 - _LONGEST, skip=1)[:A_LANE]
        if miners and miners[0][0] == x:
            options.append((-len(miners), x - miners[-1][0], _apart((x, y), place), x, y, miners))
    if not options:
        return None
    *_, x, y, miners = min(options)
    site, flow = Site(has_vortex=False), job.outputs[0]
    _mine(site, job, _Lane(y, 0, miners))
    site.leave_open((x + 1, y))
    lay(site, flow.carries, (x, y), (x + 1, y))
    end = end_for(flow, x, y, EAST, len(miners) / A_LANE)
    return Design(job, Scale.BELT, site.layout(), (), (end,))


@lru_cache(maxsize=16)
def _for_a_port(plot: _Plot, job: Job) -> Design | None:
    """The plot is the same wherever in a block the mouse is, so a hover seldom plans anew."""
    best = None
    for sizes in ([(1, 1)], [(2, 1), (1, 2)], [(2, 2)]):
        plans = [plan for size in sizes for area in _areas(*size) for plan in _plans(plot, area)]
        found = max(plans, key=lambda plan: (plan.miners, -plan.length), default=None)
        if found and (not best or found.miners > best.miners):
            best = found
        if best and best.miners == LANES * A_LANE:
            break
    if not best:
        return None
    site, flow = Site(has_vortex=False), job.outputs[0]
    site.add(Layout.of(port(SENDERS[flow.carries], 0, 0, EAST)), (0, 0))
    for floor in range(FLOORS):
        starts = []
        for lane in sorted(lane for lane in best.lanes if lane.floor == floor):
            miners = [(x - best.left, y - best.top) for x, y in lane.miners]
            starts.append(_mine(site, job, _Lane(lane.row - best.top, floor, miners)))
        gather(site, flow.carries, floor, starts)
    end = end_for(flow, *block_of(best.left, best.top), EAST, best.miners / A_LANE)
    design = Design(job, Scale.PORT, site.layout().moved(best.left, best.top), (), (end,))
    return replace(design, layout=with_plates(design.layout, design.title))


def _mine(site: Site, job: Job, lane: _Lane) -> Spot:
    """Build a lane as far as its lift, and give the tile from which it goes on."""
    carries, row = job.outputs[0].carries, lane.row
    front = lane.miners[0][0] + (lane.floor > 0)
    site.run(carries, (lane.miners[-1][0], row, 0), (front, row, 0), (front, row, lane.floor))
    for x, y in lane.miners:
        site.put(job.machine, (x, y), SOUTH if y < row else NORTH)
        lay(site, carries, (x, y), (x, row))
    return front, row


def _areas(width: int, height: int) -> Iterator[Area]:
    """The tiles of each rectangle of so many blocks that holds the first one."""
    for left, top in product(range(1 - width, 1), range(1 - height, 1)):
        yield tiles_of_blocks(Area(left, top, left + width, top + height))


def _plans(plot: _Plot, area: Area) -> Iterator[_Plan]:
    """A plan for each place of the port, offset of the strips and room to gather the lanes in."""
    left = area.right - BLOCK
    for offset, room in product(range(3), range(1, len(LANE_ROWS) + 1)):
        front = left + THROWN - 1 - room
        rows = range(area.top + 1 + offset, area.bottom - 1, 3)
        strips = {row: _beside(plot, row, front, area.left) for row in rows}
        for top in range(area.top, area.bottom, BLOCK):
            plan = _Plan(_lanes(strips, front, top + BLOCK // 2), left, top)
            if plan.lanes and _can_gather(plan, plot, front):
                yield plan


def _beside(plot: _Plot, row: int, front: int, back: int, skip: int = 0) -> list[Spot]:
    """The places for miners along a row, westward until something is in its way."""
    found = []
    for x in range(front, back - 1, -1):
        if (x, row) in plot.taken:
            break
        if x <= front - skip:
            found += [spot for spot in ((x, row - 1), (x, row + 1)) if spot in plot.field]
    return found


def _lanes(strips: dict[int, list[Spot]], front: int, middle: int) -> list[_Lane]:
    """Twelve lanes, four to a floor, as full as can be while none has two more than another."""
    rows = sorted((row for row in strips if strips[row]), key=lambda row: abs(row + 0.5 - middle))
    for size in range(A_LANE, 0, -1):
        floors, shares = cycle(range(FLOORS)), {}
        room = {row: _room(strips[row], front, size) for row in rows}
        if sum(room.values()) < LANES:
            continue
        wanted = LANES
        for row in rows:
            shares[row] = sorted(islice(floors, min(room[row], wanted)))
            wanted -= len(shares[row])
        return [
            _Lane(row, floor, miners)
            for row, share in shares.items()
            for floor, miners in zip(
                share, _topped_up(strips[row], front, share, size), strict=True
            )
        ]
    return []


def _room(spots: list[Spot], front: int, size: int) -> int:
    """How many lanes a strip holds, whichever floors they are given."""
    shares = ((0, 1, 2), (1, 2), (1,))
    return next((len(s) for s in shares if _share_out(spots, front, s, [size] * len(s))), 0)


def _topped_up(spots: list[Spot], front: int, floors: list[int], size: int) -> list[list[Spot]]:
    choices = sorted(product({size, min(size + 1, A_LANE)}, repeat=len(floors)), key=sum)
    shared = (_share_out(spots, front, floors, sizes) for sizes in reversed(choices))
    return next(filter(None, shared), [])


def _share_out(
    spots: list[Spot], front: int, floors: Sequence[int], sizes: Sequence[int]
) -> list[list[Spot]]:
    """Give each lane its miners, behind a column for its lift, unless any would fall short."""
    shared = []
    for floor, size in zip(floors, sizes, strict=True):
        miners = [spot for spot in spots if spot[0] <= front - (floor > 0)][:size]
        if len(miners) < size:
            return []
        shared.append(miners)
        front = miners[-1][0] - 1
    return shared


def _can_gather(plan: _Plan, plot: _Plot, front: int) -> bool:
    """Whether the lanes have a clear way from the strips' front to the port."""
    ends = [plan.top + row for row in LANE_ROWS]
    for floor in range(FLOORS):
        rows = sorted(lane.row for lane in plan.lanes if lane.floor == floor)
        for row, column, end in zip(rows, gathering_columns(rows, ends), ends, strict=True):
            x = plan.left + column
            way = [
                *((each, row) for each in range(front, x)),
                *((x, y) for y in range(min(row, end), max(row, end) + 1)),
                *((each, end) for each in range(x, plan.left + THROWN + 1)),
            ]
            if x <= front or not plot.taken.isdisjoint(way):
                return False
    return True


def _taken(standing: Layout, scale: Scale) -> frozenset[Spot]:
    """A trunk on the ground takes its whole block, and to a module so does another's plate."""
    taken: set[Spot] = set()
    for building in standing:
        kind, tiles = KINDS[NUMBER[building.kind]], tiles_of(building)
        if not kind.fills_block:
            taken.update(t[:2] for t in tiles if scale == Scale.PORT or t[2] == 0)
        elif any(t[2] == 0 for t in tiles) and (kind.arms or scale == Scale.PORT):
            taken.update(_spots(tiles_of_blocks(Area.of_tile(*block_of(building.x, building.y)))))
    return frozenset(taken)


def _field_from(seed: Spot, yields: dict[Spot, object]) -> frozenset[Spot]:
    field, edge = {seed}, [seed]
    for x, y in edge:
        for spot in ((x + dx, y + dy) for dx, dy in STEPS):
            if spot not in field and yields.get(spot) == yields[seed]:
                field.add(spot)
                edge.append(spot)
    return frozenset(field)


def _spots(area: Area) -> Iterator[Spot]:
    return product(range(area.left, area.right), range(area.top, area.bottom))


def _apart(one: Spot, other: Spot) -> int:
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2
