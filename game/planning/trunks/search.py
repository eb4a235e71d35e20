"""Finds a trunk's way: along the player's line, and over or round whatever stands on that."""

from collections.abc import Callable, Iterator
from functools import cache
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from game.catalog.kind import STEPS, WEST, Carries
from game.planning.trunks.block_map import BlockMap
from game.world.blocks import Block, beside
from game.world.trunk_pieces import Arm, piece_for

_STEP, _TURN, _OFF_LEVEL, _ASTRAY, _LIFT, _BACK, _IN_FRONT_OF_A_PORT = 10, 3, 3, 8, 12, 30, 60
_WRONG_SIDE = 60
"""This is for a block on the surface where the mine is meant, or the reverse."""
_PULL = 16
"""Each block that is left counts as so much. It is more than a raised one costs, so the search
presses on over a long obstacle and never goes back to weigh every earlier block again."""
_ROOM = 4
"""The way is settled up to so many blocks before any trouble."""
_RECENT = 12
_PATIENCE, _PATIENCE_A_BLOCK = 1500, 8


class Entry(NamedTuple):
    """A trunk on its way into a block."""

    block: Block
    level: int
    heading: int


class Guide(NamedTuple):
    """The line that the player has drawn."""

    blocks: list[Block]
    levels: list[int]
    """The trunk should leave each block on this level."""


class _Node(NamedTuple):
    entry: Entry
    cost: int
    place: int
    """The nearest block of the guide has this index."""
    before: "_Node | None"


class Search:
    def __init__(
        self, blocks: BlockMap, guide: Guide, levels: range, is_shunned: Callable[[Block], bool]
    ) -> None:
        """The trunk keeps off the ground where it `is_shunned`, if it can."""
        self._blocks, self._guide, self._levels = blocks, guide, levels
        self._is_shunned = is_shunned
        self._taken: set[tuple[Block, int]] = set()
        self._queue: list[tuple[int, int, bool, _Node]] = []
        self._seen: set[tuple[Entry, int]] = set()
        self._order = count(0, -1)
        self._goals: dict[Entry, int] = {}
        first = {block: place for place, block in reversed(list(enumerate(guide.blocks)))}
        self._clear = [0] * (len(guide.blocks) + 1)
        """So many blocks in a row are clear, from each of the guide's on."""
        for place, block in reversed(list(enumerate(guide.blocks))):
            is_busy = blocks.pieces(block) or blocks.is_built(block) or is_shunned(block)
            if first[block] == place and not is_busy:
                self._clear[place] = self._clear[place + 1] + 1

    def way(self, starts: dict[Entry, int], goals: dict[Entry, int]) -> list[Entry]:
        """Give the entries from a start to a goal, or none. Each of those has a cost of its own."""
        least = min(goals.values(), default=0)
        self._goals = {entry: cost - least for entry, cost in goals.items()}
        for entry, cost in starts.items():
            self._offer(entry, cost, None)
        patience = _PATIENCE + _PATIENCE_A_BLOCK * len(self._clear)
        while self._queue and patience:
            _, _, is_goal, node = heappop(self._queue)
            if is_goal:
                return [each.entry for each in _back_from(node)][::-1]
            if (node.entry, node.place) not in self._seen:
                self._seen.add((node.entry, node.place))
                self._expand(self._run_on(node))
                patience -= 1
        return []

    def _run_on(self, node: _Node) -> _Node:
        """Follow the guide for as long as it is clear, and settle the way so far."""
        blocks, levels = self._guide
        while self._clear[place := node.place] > _ROOM:
            (x, y), (onward, level) = blocks[place], (blocks[place + 1], levels[place])
            heading = STEPS.index((onward[0] - x, onward[1] - y))
            is_on_it = node.entry[:2] == ((x, y), levels[max(place - 1, 0)])
            turn = (heading - node.entry.heading) % 4
            if not (
                is_on_it and level in self._levels and _has_a_piece(node.entry.level, level, turn)
            ):
                break
            self._queue.clear()
            self._seen.clear()
            node = _Node(Entry(onward, level, heading), node.cost, place + 1, node)
            for cells in map(_cells_before, _back_from(node)):
                if self._taken.issuperset(cells):
                    break
                self._taken.update(cells)
        return node

    def _expand(self, node: _Node) -> None:
        (block, level, heading), wanted = node.entry, self._guide.levels[node.place]
        recent = zip(range(_RECENT), _back_from(node), strict=False)
        own = {cell for _, each in recent for cell in _cells_before(each)}
        free = {
            z
            for z in self._levels
            if self._blocks.is_free(block, z)
            if (block, z) not in own and (block, z) not in self._taken
        }
        here = node.cost + _STEP + _ASTRAY * (block != self._guide.blocks[node.place])
        is_asked = wanted != self._guide.levels[max(node.place - 1, 0)]
        for onto in sorted(free, reverse=True):
            if not free.issuperset(spanned := _between(level, onto)):
                continue
            cost = here + _LIFT * (onto != level and not (is_asked and onto == wanted))
            cost += _OFF_LEVEL * (onto != wanted) + abs(onto - wanted)
            cost += _WRONG_SIDE * ((onto < 0) != (wanted < 0))
            cost += _IN_FRONT_OF_A_PORT * (0 in spanned and self._is_shunned(block))
            for turn, more in enumerate((0, _TURN, _BACK, _TURN)):
                if _has_a_piece(level, onto, turn):
                    way = (heading + turn) % 4
                    self._offer(Entry(beside(block, way), onto, way), cost + more, node)

    def _offer(self, entry: Entry, cost: int, before: _Node | None) -> None:
        guide, place = self._guide.blocks, before.place if before else 0
        away = _apart(entry.block, guide[place])
        while place + 1 < len(guide) and (nearer := _apart(entry.block, guide[place + 1])) < away:
            place, away = place + 1, nearer
        node, left = _Node(entry, cost, place, before), len(guide) - place
        # A line that passes its own end on the way is followed to the last.
        if entry in self._goals and left <= _RECENT:
            heappush(self._queue, (cost + self._goals[entry], next(self._order), True, node))
        if self._blocks.is_free(*entry[:2]):
            to_come = _PULL * (away + left)
            to_come += _LIFT * (entry.level != self._guide.levels[max(place - 1, 0)])
            heappush(self._queue, (cost + to_come, next(self._order), False, node))


@cache
def _has_a_piece(level: int, onto: int, turn: int) -> bool:
    return bool(piece_for(Carries.TRUNK, [Arm(WEST, level)], [Arm(turn, onto)]))


def _back_from(node: _Node | None) -> Iterator[_Node]:
    while node:
        yield node
        node = node.before


def _cells_before(node: _Node) -> list[tuple[Block, int]]:
    """Give what the piece takes that leads to a node."""
    if not node.before:
        return []
    block, level, _ = node.before.entry
    return [(block, z) for z in _between(level, node.entry.level)]


def _between(one: int, other: int) -> range:
    return range(min(one, other), max(one, other) + 1)


def _apart(one: Block, other: Block) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])
