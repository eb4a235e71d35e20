"""Finds a district its place as near the vortex as there is room, and puts its banks there."""

from typing import NamedTuple

import numpy as np

from game.autoplay.districts.banks import Bank, Need, carrier_of
from game.autoplay.districts.floor_plans import FloorPlan, floor_plan
from game.autoplay.districts.land import CENTRE, Land, Mouth, Works
from game.catalog.kind import BLOCK, EAST, Carries
from game.world.area import Area
from game.world.arranging import Motion
from game.world.blocks import Block

_STREET = 2
"""The blocks between two districts."""
_REACH = 256
"""Sites are sought this many blocks from the vortex, which is room for fifty of the largest."""


class District(NamedTuple):
    area: Area
    links: list[tuple[Carries, Mouth, Mouth]]
    """The trunks and mains that are yet to be laid between its banks."""
    needs: list[tuple[Need, Mouth]]
    outlet: Mouth


def settle(works: Works, bank: Bank) -> District:
    plan = floor_plan(bank)
    motion = _site(works.land, plan)
    district = District(_area(plan, motion), [], [], Mouth(0, 0, 0))
    district = district._replace(outlet=_put(works, district, plan, (0, 0), motion))
    works.land.districts.append(district.area)
    return district


def _put(works: Works, district: District, plan: FloorPlan, at: Block, motion: Motion) -> Mouth:
    """Put down a branch, hold its mouths, and give the one at its outlet."""
    design, heading = plan.bank.design, motion.of_heading(EAST)
    left, top = at[0] + plan.corner[0], at[1] + plan.corner[1]
    works.add(in_tiles(motion).of(design.layout.moved(left * BLOCK, top * BLOCK)))
    branches = iter(plan.branches)
    for end, feed in zip(design.inputs, plan.bank.feeds, strict=True):
        inlet = Mouth.into(motion.of_tile(left + end.x, top + end.y), heading)
        works.land.held.add(inlet.block)
        if isinstance(feed, Need):
            district.needs.append((feed, inlet))
        else:
            branch, (x, y) = next(branches)
            outlet = _put(works, district, branch, (at[0] + x, at[1] + y), motion)
            district.links.append((carrier_of(feed.product), outlet, inlet))
    outlet = Mouth.out_of(motion.of_tile(at[0] + plan.outlet[0], at[1] + plan.outlet[1]), heading)
    works.land.held.add(outlet.block)
    return outlet


def in_tiles(motion: Motion) -> Motion:
    """The motion that does to tiles what this one does to blocks."""
    x, y = Motion(motion.flips, motion.quarters).of_tile(BLOCK - 1, BLOCK - 1)
    return motion._replace(dx=motion.dx * BLOCK - min(x, 0), dy=motion.dy * BLOCK - min(y, 0))


def _area(plan: FloorPlan, motion: Motion) -> Area:
    xs, ys = zip(motion.of_tile(0, 0), motion.of_tile(plan.width - 1, plan.height - 1), strict=True)
    return Area(min(xs), min(ys), max(xs) + 1, max(ys) + 1)


def _site(land: Land, plan: FloorPlan) -> Motion:
    """Its middle counts most, and then its outlet, so that it turns to face the vortex."""
    sums, options = _summed_obstacles(land), []
    for turn in (Motion(flips, quarters) for flips in (False, True) for quarters in range(4)):
        area = _area(plan, turn).grown(_STREET)
        w, h = area.width, area.height
        ys, xs = np.nonzero(sums[h:, w:] - sums[:-h, w:] - sums[h:, :-w] + sums[:-h, :-w] == 0)
        dx, dy = xs - _REACH - area.left, ys - _REACH - area.top
        x, y = turn.of_tile(*plan.outlet)
        middle = (2 * dx + area.left + area.right) ** 2 + (2 * dy + area.top + area.bottom) ** 2
        costs = middle + (dx + x) ** 2 + (dy + y) ** 2
        best = costs.argmin()
        options.append((int(costs[best]), turn._replace(dx=int(dx[best]), dy=int(dy[best]))))
    return min(options)[1]


def _summed_obstacles(land: Land) -> np.ndarray:
    """[y, x] counts the blocks to the north-west on which no district may stand."""
    used = np.zeros((2 * _REACH, 2 * _REACH), np.int32)
    blocks = np.array([cell[:2] for cell in land.taken if cell[2] >= 0]) + _REACH
    xs, ys = blocks[((blocks >= 0) & (blocks < 2 * _REACH)).all(1)].T
    used[ys, xs] = 1
    for area in (CENTRE, *land.districts):
        left, top, right, bottom = (edge + _REACH for edge in area)
        used[top:bottom, left:right] = 1
    return np.pad(used.cumsum(0).cumsum(1), (1, 0))
