"""The grid of blocks: where trunks, modules and ports stand."""

import numpy as np

from game.catalog.kind import BLOCK, FLOORS, LANES, MINE, STEPS
from game.catalog.kinds import NUMBER
from game.catalog.tables import MIDDLES, TRAITS
from game.kernels import Ints, Record, Records, inlined
from game.world.area import Area
from game.world.layout import Building, Layout

Block = tuple[int, int]

LEVELS = range(FLOORS)
"""Those on which trunks run. The ground is 0."""
EVERY_LEVEL = range(MINE, LEVELS.stop)
PORT_WIDTH = 4
SENDS_AT, RECEIVES_AT = 7, -8
"""How far ahead of its block's middle a port's launchers stand, and its catchers."""
INTAKE_REACH = 8
"""An intake stands within this many blocks of the vortex, along each axis."""

_STEPS = np.array(STEPS)


def levels_beside(floor: int) -> range:
    """The levels that are in sight from a floor: the mine alone, or all the others."""
    return range(MINE, 0) if floor == MINE else LEVELS


def block_of(x: int, y: int) -> Block:
    return x // BLOCK, y // BLOCK


def beside(block: Block, side: int) -> Block:
    return block[0] + STEPS[side][0], block[1] + STEPS[side][1]


def blocks_meeting(area: Area) -> Area:
    """The blocks that hold an area's tiles, as an area that counts in blocks."""
    return Area(*block_of(area.left, area.top), -(-area.right // BLOCK), -(-area.bottom // BLOCK))


def tiles_of_blocks(blocks: Area) -> Area:
    return Area(*(edge * BLOCK for edge in blocks))


def in_block(kind: str, x: int, y: int, level: int = 0, rotation: int = 0) -> Building:
    """A piece of trunk, or another kind that snaps to the grid, at its place in a block."""
    return _ahead(kind, x, y, level, rotation, int(TRAITS["berth"][NUMBER[kind]]), 0)


def port(kind: str, x: int, y: int, rotation: int) -> list[Building]:
    """The twelve launchers, catchers, entrances or exits of a block's port, by lane."""
    ahead = SENDS_AT if TRAITS["pairing"][NUMBER[kind]] > 0 else RECEIVES_AT
    lanes = (divmod(lane, PORT_WIDTH) for lane in range(LANES))
    return [_ahead(kind, x, y, z, rotation, ahead, n - PORT_WIDTH // 2) for z, n in lanes]


def port_lanes(rows: Records) -> Ints:
    """The lane of a port in whose place each launcher, catcher, entrance or exit stands, or -1."""
    (dx, dy), (left, top) = _STEPS[rows["rotation"]].T, MIDDLES[rows["rotation"]].T
    x, y = rows["x"] % BLOCK - left, rows["y"] % BLOCK - top
    ahead, right = x * dx + y * dy, y * dx - x * dy + PORT_WIDTH // 2
    wanted = np.where(TRAITS["pairing"][rows["kind"]] > 0, SENDS_AT, RECEIVES_AT)
    is_port = (ahead == wanted) & (right >= 0) & (right < PORT_WIDTH)
    return np.where(is_port, rows["floor"] * PORT_WIDTH + right, -1)


def is_off_grid(rows: Records) -> np.ndarray:
    """Tell which of some buildings that snap to the grid stand elsewhere than at their place."""
    traits, rotations = TRAITS[rows["kind"]], rows["rotation"]
    wanted = MIDDLES[rotations] + _STEPS[rotations] * traits["berth"][:, None]
    astray = (rows["x"] % BLOCK != wanted[:, 0]) | (rows["y"] % BLOCK != wanted[:, 1])
    return np.asarray(astray | ((rows["floor"] != 0) & (traits["fills_block"] == 0)))


def snaps(layout: Layout) -> bool:
    """Whether any building of a layout must line up with the grid."""
    return bool(TRAITS["snaps"][layout.rows["kind"]].any())


def on_grid(layout: Layout) -> Layout:
    """Shift a layout as little as brings the first building that snaps to its place."""
    for first in layout.where(np.flatnonzero(TRAITS["snaps"][layout.rows["kind"]])[:1]):
        wanted, half = in_block(first.kind, 0, 0, 0, first.rotation), BLOCK // 2
        dx, dy = (
            (to - at + half) % BLOCK - half for to, at in zip(wanted[1:3], first[1:3], strict=True)
        )
        return layout.moved(dx, dy)
    return layout


def lined_up(layout: Layout) -> Layout | None:
    """The layout, moved by less than a block so that all that snaps to the grid is at its place.

    It is None if nothing in it snaps, or no one move will do.
    """
    rows = layout.rows[TRAITS["snaps"][layout.rows["kind"]] > 0]
    if not len(rows):
        return None
    (first,) = Layout(rows[:1], layout.settings)
    home = in_block(first.kind, *block_of(first.x, first.y), 0, first.rotation)
    dx, dy = home.x - first.x, home.y - first.y
    return None if is_off_grid(Layout(rows).moved(dx, dy).rows).any() else layout.moved(dx, dy)


@inlined
def from_middle(building: Record) -> tuple[int, int]:
    """How far a building stands ahead of its block's middle, and how far to the right of it."""
    dx, dy = STEPS[building.rotation]
    x = building.x % BLOCK - MIDDLES[building.rotation, 0]
    y = building.y % BLOCK - MIDDLES[building.rotation, 1]
    return x * dx + y * dy, y * dx - x * dy


def _ahead(
    kind: str, x: int, y: int, floor: int, rotation: int, ahead: int, right: int
) -> Building:
    (dx, dy), (left, top) = STEPS[rotation % 4], MIDDLES[rotation % 4].tolist()
    x, y = x * BLOCK + left + dx * ahead - dy * right, y * BLOCK + top + dy * ahead + dx * right
    return Building(kind, x, y, floor, rotation % 4)
