"""Built-in factories of any size, which serve benchmarks and tests alike."""

import math
from collections.abc import Callable, Sequence

from game.catalog.kind import BLOCK, SOUTH, WEST
from game.catalog.tables import TRAITS
from game.world.area import Area
from game.world.blocks import blocks_meeting
from game.world.diagrams import diagram
from game.world.layout import NO_BUILDINGS, Building, Layout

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

_PAINTERS = """
    I> >  >  >  >  >  s> >  >  s> >  >  s> >  >  v
    .  .  .  .  .  .  Lv .  .  Lv .  .  Lv .  .  Lv
    .  .  .  .  .  Qv .  .  Qv .  .  Qv .  .  Qv
    .  .  .  .  .  +> -> -> +> -> -> +> -> -> +>
    .  .  .  .  .  -v Av .  -v Av .  -v Av .  -v Av
    .  .  .  .  .  .  Fv .  .  Fv .  .  Fv .  .  Fv
    .  .  .  .  .  .  >  >  >  M> >  >  M> >  >  M> >  >  >  >  >  >  >  T>
"""

# Cuts a full belt on the top floor, stacks the halves on each other, and paints them.
_WORKS = (
    """
    .
    .
    .
    .  .  v  .  .  .  v  .  .  .  v  .  .  .  v
    .  .  v  .  .  .  v  .  .  .  v  .  .  .  v
    .  .  Bv v  .  .  Bv v  .  .  Bv v  .  .  Bv v
    .  .  Qv Lv .  .  Qv Lv .  .  Qv Lv .  .  Qv Lv
    -> -> +> -> -> -> +> -> -> -> +> -> -> -> +> -> ->
    .  .  -v Av .  .  -v Av .  .  -v Av .  .  -v Av
    .  .  .  Fv .  .  .  Fv .  .  .  Fv .  .  .  Fv
    .  .  .  >  >  >  >  M> >  >  >  M> >  >  >  M> v
    .  .  .  .  .  .  .  .  .  T> <  <  <  <  <  <  <
    """,
    """
    .
    .
    .
    .  .  .  Rv .  .  .  Rv .  .  .  Rv .  .  .  Rv
    .  .  v  <  .  .  v  <  .  .  v  <  .  .  v  <
    """,
    """
    I> >  s> >  >  >  s> >  >  >  s> >  >  >  v
    .  .  Cv .  .  .  Cv .  .  .  Cv .  .  .  Cv
    .  .  2v Dv .  .  2v Dv .  .  2v Dv .  .  2v Dv
    """,
)
_WORKS_A_PIPE = 12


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


def loop(buildings: int) -> Layout:
    """The mesh as a single loop, which is the worst case for an edit.

    Each row is led back to its start on the top floor, and the last row to the first.
    """
    mills = mesh(buildings)
    _, _, right, bottom = mills.area()
    back = [Building("belt", x, 0, 2, WEST) for x in range(right)]
    back.append(Building("belt", right - 1, 0))
    back.append(Building("lift-up-2-backward", right, 0))
    back.append(Building("lift-down-2-backward", -1, 0, 2, WEST))
    rows = Layout.of(back).repeated((0, y) for y in range(0, bottom, _MILL_HEIGHT))
    around = ["> > v", *["^"] * bottom, "^" + " <" * (_MILL_WIDTH + 1)]
    turn = Layout.of([Building("corner-mirrored", _MILL_WIDTH, bottom, 0, SOUTH)])
    return mills.joined(rows).joined(turn).joined(diagram("\n".join(around)).moved(-2, -1))


def painters(buildings: int) -> Layout:
    """Separate groups of four painters on one segment, each painting a full belt."""
    group = diagram(_PAINTERS)
    return copies_of(group, max(1, buildings // len(group)))


def restless(buildings: int) -> Layout:
    """The painters, with a row of splitters that each trash half. They repeat after nine hours."""
    group = diagram(_PAINTERS)
    x, y = group.area().right - 1, group.area().bottom - 1
    halving = diagram("s> " * 16 + "T>\n" + "T> " * 16).moved(x, y)
    group = group.where((group.rows["x"] < x) | (group.rows["y"] < y)).joined(halving)
    return copies_of(group, max(1, buildings // len(group)))


def mixed(buildings: int) -> Layout:
    """Plants that cut, stack and paint on three floors. Twelve share a pipe, and so a cluster."""
    works = diagram(*_WORKS, R="rotator-180", **{"2": "lift-down-2-forward"})
    row = works.repeated((works.area().width * i, 0) for i in range(_WORKS_A_PIPE))
    count, (_, _, width, height) = max(1, round(buildings / len(row))), row.area().grown(1)
    columns = max(1, math.isqrt(count * height // width))
    return row.repeated((width * (i % columns), height * (i // columns)) for i in range(count))


def pipelines(count: int, length: int) -> Layout:
    """Separate pipes, each from a well to the rig."""
    return diagram("Q> " + "-> " * length).repeated((0, y) for y in range(count))


SCENES: dict[str, Callable[[int], Layout]] = {
    "lines": lines,
    "mixed": mixed,
    "strips": strips,
    "painters": painters,
    "restless": restless,
    "mesh": mesh,
    "loop": loop,
}


def copies_of(layout: Layout, count: int) -> Layout:
    """Lay copies in a near-square grid, too far apart for a launcher to reach the next."""
    area, columns = layout.area().grown(3), math.isqrt(count - 1) + 1
    if TRAITS["snaps"][layout.rows["kind"]].any():
        # They keep to the grid, with a free block between them so that no trunks join.
        blocks = blocks_meeting(layout.area())
        area = Area(0, 0, (blocks.width + 1) * BLOCK, (blocks.height + 1) * BLOCK)
    return layout.repeated(
        (area.width * (i % columns), area.height * (i // columns)) for i in range(count)
    )


def medley(layouts: Sequence[Layout], buildings: int) -> Layout:
    """The layouts in turn, each in a band of its own, until there are enough buildings."""
    rounds, whole, top = max(1, round(buildings / sum(map(len, layouts)))), NO_BUILDINGS, 0
    for layout in layouts:
        blocks = blocks_meeting(layout.area())
        places = (((blocks.width + 1) * n - blocks.left, top - blocks.top) for n in range(rounds))
        whole = whole.joined(layout.repeated((x * BLOCK, y * BLOCK) for x, y in places))
        top += blocks.height + 1
    return whole
