"""Packs a tree of banks into a rectangle, in which everything flows east.

Each branch is a rectangle of its own, so like branches look alike and trunks stay short.
"""

from collections.abc import Iterator
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

from game.autoplay.districts.banks import Bank
from game.world.blocks import Block

_KEPT = 10
"""The plans of a branch among which the next step chooses."""
_TRUNK_AREA = 3
"""A block of trunk is as bad as so many blocks of land."""


class FloorPlan(NamedTuple):
    bank: Bank
    width: int
    height: int
    corner: Block
    """Of the bank's own design."""
    branches: tuple[tuple["FloorPlan", Block], ...]
    """The plan and the corner of each feed that is a bank, in their order."""
    trunks: int
    """About how many blocks of them join its banks."""

    @property
    def outlet(self) -> Block:
        (end,) = self.bank.design.outputs
        return self.corner[0] + end.x, self.corner[1] + end.y

    @property
    def waste(self) -> int:
        oblong = (self.width - self.height) ** 2 // 6
        return self.width * self.height + _TRUNK_AREA * self.trunks + oblong


class _Group(NamedTuple):
    width: int
    height: int
    corners: tuple[tuple[int, int, int], ...]
    """The number of each branch, or -1 for the bank that they feed, and its corner."""

    def beside(self, other: "_Group") -> "_Group":
        moved = ((number, x + self.width, y) for number, x, y in other.corners)
        height = max(self.height, other.height)
        return _Group(self.width + other.width, height, (*self.corners, *moved))

    def above(self, other: "_Group") -> "_Group":
        """Their east edges are in line, since that is where they give."""
        width = max(self.width, other.width)
        upper = ((number, x + width - self.width, y) for number, x, y in self.corners)
        lower = ((n, x + width - other.width, y + self.height) for n, x, y in other.corners)
        return _Group(width, self.height + other.height, (*upper, *lower))


def floor_plan(bank: Bank) -> FloorPlan:
    return _plans(bank)[0]


@cache
def _plans(bank: Bank) -> list[FloorPlan]:
    """The best of each height, the least wasteful first."""
    branches = [_plans(feed) for feed in bank.feeds if isinstance(feed, Bank)]
    found = (plan for chosen in product(*branches) for plan in _arrangements(bank, chosen))
    by_height: dict[int, FloorPlan] = {}
    for plan in sorted(found, key=lambda plan: plan.waste):
        by_height.setdefault(plan.height, plan)
    return list(by_height.values())[:_KEPT]


def _arrangements(bank: Bank, chosen: tuple[FloorPlan, ...]) -> Iterator[FloorPlan]:
    """A bank has a free column on each side for its mouths, and a free row below."""
    width, height = bank.design.size
    own = _Group(width + 2, height + 1, ((-1, 1, 0),))
    parts = [_Group(plan.width, plan.height, ((n, 0, 0),)) for n, plan in enumerate(chosen)]
    inlets = [
        end
        for end, feed in zip(bank.design.inputs, bank.feeds, strict=True)
        if isinstance(feed, Bank)
    ]
    for group in _groups(own, parts):
        (left, top), *corners = ((x, y) for _, x, y in sorted(group.corners))
        trunks = sum(
            plan.trunks + abs(x + plan.outlet[0] - left) + abs(y + plan.outlet[1] - top - end.y)
            for plan, (x, y), end in zip(chosen, corners, inlets, strict=True)
        )
        branches = tuple(zip(chosen, corners, strict=True))
        yield FloorPlan(bank, group.width, group.height, (left, top), branches, trunks)


def _groups(own: _Group, parts: list[_Group]) -> Iterator[_Group]:
    """Branches join to the west or the south, one by one or two together."""
    if not parts:
        yield own
    for first, *rest in permutations(parts) if parts else ():
        for group in (first.beside(own), own.above(first)):
            yield from _groups(group, rest)
        if rest:
            for pair in (first.above(rest[0]), first.beside(rest[0])):
                yield from _groups(own, [pair, *rest[1:]])
