"""Builds by the block, well away from the vortex, and draws what stands."""

from game.catalog.kind import BLOCK, EAST, Carries, Role
from game.planning.building import lay
from game.planning.modules.pasting import paste_of
from game.planning.tools import Drag, Tool
from game.world import blocks
from game.world.commands import IS_REFUSED, Build
from game.world.edges import are_pieces, edges_of
from game.world.layout import Building, Layout
from game.world.modules import with_plates

FAR = 40
"""The blocks of a test are counted from so many east and south of the vortex."""
C = "anchor"
_ARROWS = ">v<^"


def tile(x, y):
    """A whole number is the middle of a block."""
    return int((FAR + x + 0.5) * BLOCK), int((FAR + y + 0.5) * BLOCK)


def dragged(path, **how):
    """A point with a third number changes level there first."""
    x, y, level = (*path[0], 0)[:3]
    drag = Drag.at(tile(x, y), level)._replace(grain=BLOCK, reach=10**6, **how)
    for point in path[1:]:
        if point == C:
            drag = drag.anchored()
        else:
            x, y, level = (*point, level)[:3]
            drag = drag.to(tile(x, y), level)
    return drag


def drag(sim, *path, hand="trunk", **how):
    if isinstance(hand, str):
        hand = Tool(hand)
    elif isinstance(hand, Layout):
        hand = paste_of(hand, 0)
    return lay(hand, dragged(path, **how), sim)


def put(sim, *buildings):
    layout = Layout.of(buildings).moved(FAR * BLOCK, FAR * BLOCK)
    assert not IS_REFUSED[sim.execute(Build(layout)).verdicts].any()


def obstacle(x, y):
    return Building("belt", x * BLOCK + 3, y * BLOCK + 3)


def beside(halves, kind, step, setting=""):
    """Give a port's halves, each with another building so far ahead of it."""
    for half in halves:
        dx, dy = blocks.beside((0, 0), half.rotation)
        yield half
        yield half._replace(kind=kind, x=half.x + dx * step, y=half.y + dy * step, setting=setting)


def source(x, y, way=EAST, code="CuCuCuCu"):
    return list(beside(blocks.port("launcher", x, y, way), "item-source", -1, code))


def sink(x, y, way=EAST):
    return list(beside(blocks.port("catcher", x, y, way), "trash", 1))


def module(name="Pass", kind="belt", length=1):
    """Twelve lanes run from west to east, with one building of a kind on each."""
    ends = [*blocks.port("catcher", 0, 0, EAST), *blocks.port("launcher", length - 1, 0, EAST)]
    lanes = [
        first._replace(kind=kind if x == 5 else "belt", x=x)
        for first in ends[:12]
        for x in range(3, length * BLOCK - 3)
    ]
    return with_plates(Layout.of([*ends, *lanes]), name)


def pieces(sim, carries=Carries.TRUNK):
    """Describe each by its block: the ways that goods come in and go out, each with its level."""
    layout, found = sim.world.layout(), {}
    for piece in layout.where(are_pieces(layout)):
        edges = edges_of(piece)
        if edges[0].carries == carries:
            inlets, outlets = (
                "".join(
                    _ARROWS[e.arm.side ^ 2 * (role == Role.IN)] + str(e.arm.level or "")
                    for e in edges
                    if e.role == role
                )
                for role in (Role.IN, Role.OUT)
            )
            block = tuple(at - FAR for at in edges[0].block)
            found[block] = " ".join(sorted([*found.get(block, "").split(), f"{inlets}:{outlets}"]))
    return found


def a_minute(sim, counter="trashed", warm=90):
    sim.advance(60 * warm)
    sim.synchronise()
    before = getattr(sim.ledger, counter).total()
    sim.advance(3600)
    sim.synchronise()
    return getattr(sim.ledger, counter).total() - before
