"""The plan's own map of which blocks are in use, so that planning needs no running game."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import product
from typing import NamedTuple

from game.catalog.kind import BLOCK, STEPS
from game.catalog.kinds import KINDS, NUMBER
from game.catalog.tables import TRAITS
from game.world.area import Area
from game.world.blocks import Block, block_of
from game.world.layout import NO_BUILDINGS, Layout

Cell = tuple[int, int, int]
"""A block and a level."""
MINE_LEVEL = -1
HOME = Area(-7, -7, 7, 7)
"""These blocks are left to what is built by the tile."""
CENTRE = HOME.grown(5)
"""Only gates and the trunks that lead to them stand in here."""


class Mouth(NamedTuple):
    """The block before an inlet or an outlet on the ground, and the way that its load travels."""

    x: int
    y: int
    heading: int

    @property
    def block(self) -> Block:
        return self.x, self.y

    @classmethod
    def into(cls, block: Block, heading: int) -> "Mouth":
        return cls(*ahead(block, heading, -1), heading)

    @classmethod
    def out_of(cls, block: Block, heading: int) -> "Mouth":
        return cls(*ahead(block, heading), heading)


class Land:
    def __init__(self) -> None:
        self.taken: set[Cell] = {(*block, z) for block in blocks_of(HOME) for z in range(3)}
        self.held: set[Block] = set()
        """Mouths that wait for their trunk. No other may pass on any level above the mine."""
        self.districts: list[Area] = []
        self.crowded: Counter[Block] = Counter()
        """How often a way has failed near each block. Others then go round if they can."""

    def is_open(self, block: Block) -> bool:
        return (*block, 0) not in self.taken and block not in self.held

    def is_in_district(self, block: Block) -> bool:
        return any(area.meets(Area.of_tile(*block)) for area in self.districts)


class Works:
    """Buildings that go up and come down together, and the cells that they take."""

    def __init__(self, land: Land) -> None:
        self.land = land
        self._layouts: list[Layout] = []
        self._cells: set[Cell] = set()

    def add(self, layout: Layout) -> None:
        self._layouts.append(layout)
        self.claim(cells_of(layout))

    def claim(self, cells: Iterable[Cell]) -> None:
        cells = set(cells)
        self._cells |= cells
        self.land.taken |= cells

    def layout(self) -> Layout:
        return joined(self._layouts)

    def pull_down(self) -> Layout:
        layout = self.layout()
        self.land.taken -= self._cells
        self._layouts, self._cells = [], set()
        return layout


def joined(layouts: Iterable[Layout]) -> Layout:
    return reduce(Layout.joined, layouts, NO_BUILDINGS)


def cells_of(layout: Layout) -> set[Cell]:
    fills = TRAITS["fills_block"][layout.rows["kind"]] > 0
    xs, ys = ((layout.rows[axis][~fills] // BLOCK).tolist() for axis in "xy")
    cells = {(x, y, 0) for x, y in zip(xs, ys, strict=True)}
    for piece in layout.where(fills):
        levels = (piece.floor + z for *_, z in KINDS[NUMBER[piece.kind]].tiles)
        cells.update((*block_of(piece.x, piece.y), level) for level in levels)
    return cells


def ahead(block: Block, heading: int, steps: int = 1) -> Block:
    return block[0] + STEPS[heading][0] * steps, block[1] + STEPS[heading][1] * steps


def apart(one: Block, other: Block) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def blocks_of(area: Area) -> Iterator[Block]:
    return product(range(area.left, area.right), range(area.top, area.bottom))


def headings_towards(start: Block, target: Block) -> list[int]:
    """All four, the most direct first."""
    dx, dy = target[0] - start[0], target[1] - start[1]
    return sorted(range(4), key=lambda heading: -STEPS[heading][0] * dx - STEPS[heading][1] * dy)
