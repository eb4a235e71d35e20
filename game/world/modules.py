"""Marks a layout as a module with plates, and finds a module again from any of them."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from game.catalog.kind import BLOCK, STEPS
from game.catalog.modules import Plate, parse_plate
from game.catalog.schedule import MAX_NAME_LENGTH
from game.catalog.tables import EXTENTS, IS_PLATE, TRAITS
from game.world.area import Area
from game.world.blocks import Block, block_of, in_block
from game.world.layout import Building, Layout

PLATES = ("module", "module-mirrored")


class Module(NamedTuple):
    """Where a module lies. All its plates give the same value, so it also tells modules apart."""

    design: Plate
    """The setting of the plate at its first corner, whether or not there is one."""
    corner: Block
    rotation: int
    is_mirrored: bool

    @classmethod
    def of(cls, plate: Building) -> "Module":
        said, is_mirrored = parse_plate(plate.setting), plate.kind == PLATES[1]
        here = cls(replace(said, place=(0, 0)), block_of(*plate[1:3]), plate.rotation, is_mirrored)
        return here._replace(corner=here.block(-said.place[0], -said.place[1]))

    @property
    def name(self) -> str:
        return self.design.name

    @property
    def area(self) -> Area:
        """The rectangle that it spans, in blocks."""
        length, width = self.design.size
        xs, ys = zip(self.corner, self.block(length - 1, width - 1), strict=True)
        return Area(min(xs), min(ys), max(xs) + 1, max(ys) + 1)

    def block(self, along: int, across: int) -> Block:
        (x, y), (dx, dy) = self.corner, STEPS[self.rotation]
        right = -across if self.is_mirrored else across
        return x + dx * along - dy * right, y + dy * along + dx * right

    def plate(self, along: int, across: int) -> Building:
        kind, text = PLATES[self.is_mirrored], replace(self.design, place=(along, across)).text
        return in_block(kind, *self.block(along, across), 0, self.rotation)._replace(setting=text)

    def pieces(self) -> set[tuple[int, int, int]]:
        """The block of each piece of its own, and the level modulo four."""
        length = self.design.size[0]
        return {
            (*self.block(index % length, index // length), level)
            for index, digit in enumerate(self.design.trunks)
            for level in range(4)
            if int(digit, 16) >> level & 1
        }


def plates_of(layout: Layout) -> Layout:
    return layout.where(IS_PLATE[layout.rows["kind"]])


def without_plates(layout: Layout) -> Layout:
    return layout.where(~IS_PLATE[layout.rows["kind"]])


def with_plates(layout: Layout, name: str, blocks: Iterable[Block] = ()) -> Layout:
    """Make one module of a layout that lines up with the grid, in place of any that it held.

    Each block with a building gets a plate, and so do `blocks`, but none with a ground trunk.
    """
    layout = without_plates(layout)
    fills = TRAITS["fills_block"][layout.rows["kind"]] > 0
    pieces = [(block_of(b.x, b.y), b.floor) for b in layout.where(fills)]
    rows = layout.rows[fills]
    low, high = (rows["floor"] + TRAITS[end][rows["kind"]] for end in ("lowest", "highest"))
    grounded = {pieces[row][0] for row in np.flatnonzero((low <= 0) & (high >= 0))}
    taken = {*blocks, *blocks_under(layout.where(~fills)), *(block for block, _ in pieces)}
    if not taken:
        return layout
    xs, ys = zip(*taken, strict=True)
    left, top = min(xs), min(ys)
    design = Plate(name[:MAX_NAME_LENGTH] or "Module", (max(xs) - left + 1, max(ys) - top + 1))
    digits = Counter[int]()
    for (x, y), level in pieces:
        digits[(y - top) * design.size[0] + x - left] |= 1 << level % 4
    trunks = "".join(f"{digits[index]:x}" for index in range(max(digits, default=-1) + 1))
    module = Module(replace(design, trunks=trunks), (left, top), 0, False)
    plates = (module.plate(x - left, y - top) for x, y in sorted(taken - grounded))
    return layout.joined(Layout.of(plates))


def modules_in(layout: Layout) -> dict[Module, list[Block]]:
    """Each module that has a plate in a layout, with the blocks of those plates."""
    found: dict[Module, list[Block]] = {}
    for plate in plates_of(layout):
        found.setdefault(Module.of(plate), []).append(block_of(plate.x, plate.y))
    return found


def part_of(module: Module, layout: Layout) -> np.ndarray:
    """Tell which buildings are a module's: its plates, those on them, and its own trunks."""
    rows, area = layout.rows, module.area
    x, y = rows["x"] // BLOCK - area.left, rows["y"] // BLOCK - area.top
    inside = (x >= 0) & (x < area.width) & (y >= 0) & (y < area.height)
    plated = np.zeros((area.width, area.height), np.bool_)
    for left, top in modules_in(layout.where(inside)).get(module, ()):
        plated[left - area.left, top - area.top] = True
    traits = TRAITS[["fixed", "fills_block"]][rows["kind"]]
    chosen = inside & plated[x * inside, y * inside] & (traits["fixed"] == 0)
    own = module.pieces()
    for row in np.flatnonzero(inside & (traits["fills_block"] > 0) & ~IS_PLATE[rows["kind"]]):
        place = area.left + int(x[row]), area.top + int(y[row]), int(rows["floor"][row]) % 4
        chosen[row] = place in own
    return np.asarray(chosen)


def blocks_under(layout: Layout) -> set[Block]:
    """Those that hold a tile of any building."""
    rows = layout.rows
    extents = EXTENTS[rows["kind"], rows["rotation"]].astype(np.int64) - (0, 0, 1, 1)
    xs = [(rows["x"] + extents[:, edge]) // BLOCK for edge in (0, 2)]
    ys = [(rows["y"] + extents[:, edge]) // BLOCK for edge in (1, 3)]
    packed = np.unique([(x << 32) + y + 2**31 for x in xs for y in ys]).tolist()
    return {(each >> 32, each % 2**32 - 2**31) for each in packed}
