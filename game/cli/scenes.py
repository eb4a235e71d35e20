"""Built-in factories of any size, which serve benchmarks and tests alike."""

import math
from collections.abc import Callable

from game.world.diagrams import diagram
from game.world.layout import Layout

_LINE = "E> > > > > > R> > > > > > R> > > > > > > T>"

# Stacks a full belt, and shares it between a trash and the mills to the east and south-east.
_MILL = (
    """
    N> >  s> >  s> >  s> >  v  .  .  .  .  .  >  >  >  >  >  >
    I^ .  v  .  v  .  v  .  v  .  .  .  .  .  ^
    .  .  Bv v  Bv v  Bv v  Bv v  .  .  T> .  ^
    .  .  .  >  >  M> >  M> >  M> >  >  Z> >  ^
    .  .  .  .  .  .  .  .  .  .  .  .  >  >  >  >  >  >  >  >  v
    """,
    """
    >  >  s> >  s> >  s> >  v
    ^  .  v  .  v  .  v  .  v
    ^
    ^  <  <  <  <  <  <  <  <  <  <  <  <  <  <  <  <  <  <  <
    .  I> >  >  >  >  >  >  >  >  >  >  >  >  >  >  >  >  >  ^
    """,
)
_MILL_WIDTH, _MILL_HEIGHT = 20, 5


def lines(buildings: int) -> Layout:
    """Separate lines of an extractor, two rotators and a trash, with 16 belts between."""
    line = diagram(_LINE)
    count = max(1, buildings // len(line))
    rows = math.isqrt(count * len(line))
    return line.repeated((len(line) * (i // rows), i % rows) for i in range(count))


def mesh(buildings: int) -> Layout:
    """Stacking mills, all joined into one cluster."""
    mill = diagram(*_MILL)
    count = -(-buildings // len(mill))
    columns = max(1, math.isqrt(count * _MILL_HEIGHT // _MILL_WIDTH))
    rows = range(0, -(-count // columns) * _MILL_HEIGHT, _MILL_HEIGHT)
    return mill.repeated((_MILL_WIDTH * column, y) for y in rows for column in range(columns))


def strips(buildings: int) -> Layout:
    """The same mills, as separate clusters of about 5,000 buildings."""
    return copies_of(mesh(min(buildings, 5000)), max(1, round(buildings / 5000)))


SCENES: dict[str, Callable[[int], Layout]] = {"lines": lines, "strips": strips, "mesh": mesh}


def copies_of(layout: Layout, count: int) -> Layout:
    """In a near-square grid, too far apart for a launcher to reach from one to the next."""
    area, columns = layout.area().grown(3), math.isqrt(count - 1) + 1
    return layout.repeated(
        (area.width * (i % columns), area.height * (i // columns)) for i in range(count)
    )
