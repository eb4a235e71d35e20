"""All that fills the blocks of an area or of a ghost, ready to be drawn again and again."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from game.catalog.kind import BLOCK, STEPS, Behaviour, Role
from game.catalog.tables import CONNECTORS, TRAITS, traits_of
from game.kernels import Ints, Records, brief
from game.render.art.tints import PLAIN, Tint
from game.render.art.train_sprites import MARK_TILES
from game.render.art.trunk_sprites import TrunkSprites
from game.render.scene.blocks.cargo import add_cargo, add_swirls
from game.render.scene.blocks.courses import connector_of
from game.render.scene.blocks.heights import ghost_heights, world_heights
from game.render.scene.blocks.lines import PASSAGE_SHIFT, add_flow, add_lines, lines_of
from game.render.scene.blocks.mineworks import add_mineworks
from game.render.scene.blocks.pieces import Pieces, add_pieces
from game.render.scene.blocks.plates import Plates
from game.render.scene.blocks.stretches import in_rows, stretches_of
from game.render.scene.buildings import each_of, unjoined, within
from game.render.scene.captions import Module
from game.render.scene.draw_list import STOREYS, DrawList, Layer, Part
from game.render.view.detail import raised_opacity
from game.shapes.value import SHAPE_FIELDS, Shape
from game.sim.snapshot import DOCKED, MOST_ARMS, NO_TRAFFIC, Passage, Snapshot, Traffic
from game.world.layout import Layout

_JAM_PIXELS, _SMALL_JAM_PIXELS, _ARROW_PIXELS = (13, 44), (5, 9), (44, 150)
"""A mark grows with the zoom, but only between these sizes."""
_PRODUCT = np.dtype([*SHAPE_FIELDS, ("is_known", np.bool_)], align=True)
"""What a module last gave to a trunk."""


class Blocks:
    def __init__(self, layout: Layout, ends: Ints | None = None) -> None:
        self._rows = layout.rows
        self._ends = np.zeros(len(layout), np.uint8) if ends is None else ends
        self._behaviours = TRAITS["behaviour"].take(self._rows["kind"])
        plates = Layout(self._rows.compress(self._behaviours == Behaviour.PLATE), layout.settings)
        self._plates = Plates(plates) if len(plates) else None
        self._traffic = NO_TRAFFIC
        self._lines: Ints = np.zeros((len(layout), MOST_ARMS), np.int16)
        self._fed = self._dead_ends = self._rows[:0]
        self._sunk = np.flatnonzero(TRAITS["top"].take(self._rows["kind"]) < 0)
        """These are the drills and shafts."""
        self._order = in_rows(self._rows)
        self._stretches: Pieces | None = None
        count = len(self._plates.names) if self._plates else 0
        self._products: Records = np.zeros(count, _PRODUCT)
        self._modules: list[Module] | None = None

    def __len__(self) -> int:
        return len(self._rows)

    def are(self, layout: Layout, ends: Ints) -> bool:
        return self._rows.tobytes() == layout.rows.tobytes() and np.array_equal(self._ends, ends)

    def looks_like(self, other: "Blocks") -> bool:
        """Whether the pieces that both have carry the same lines."""
        (mine, own), (theirs, others) = self._keys, other._keys
        return bool(_agree(mine, own, self._lines, theirs, others, other._lines))

    def modules(self) -> list[Module]:
        """It is the same list for as long as nothing in it changes."""
        if self._modules is None:
            boxes, names = (self._plates.boxes, self._plates.names) if self._plates else ([], [])
            products = (
                (low, high) if known else None for low, high, known in self._products.tolist()
            )
            self._modules = list(map(Module, boxes, names, products))
        return self._modules

    def colours(self) -> Ints:
        """The x and y of each trunk's middle that has cargo, and the first of its colours."""
        bits = self._lines[:, 0] & (1 << PASSAGE_SHIFT) - 1
        rows, bits = self._rows[bits != 0], bits[bits != 0]
        return np.array([*_middles(rows), np.frexp(bits & -bits)[1] - 1], np.int64)

    def follow(self, traffic: Traffic) -> bool:
        """Returns whether a line or a module's product has changed."""
        if traffic is self._traffic or len(traffic.passages) != len(self):
            return False
        self._traffic, before, self._lines = traffic, self._lines, lines_of(traffic)
        intakes = np.flatnonzero(self._behaviours == Behaviour.INTAKE)
        self._fed = self._rows[intakes[traffic.passages[intakes, 0] > 0]]
        self._dead_ends = self._rows[
            np.flatnonzero(traffic.passages == Passage.DEAD_END) // MOST_ARMS
        ]
        if is_changed := not np.array_equal(before, self._lines):
            self._stretches = None
        given = np.zeros_like(self._products)
        if _note_products(traffic, self._outlets, given, self._products):
            self._modules, is_changed = None, True
        return is_changed

    @cached_property
    def _outlets(self) -> Ints:
        """The pieces and arms that take cargo from a port, and the module that has that port."""
        found = np.empty((4, len(self) * MOST_ARMS), np.int64)
        pieces, arms, xs, ys = found[:, : _list_outlets(self._rows, self._ends, found)]
        modules = self._plates.modules_at(xs, ys) if self._plates else np.full(len(xs), -1)
        return np.array([pieces, arms, modules])

    def add_still(self, nodes: DrawList, sprites: TrunkSprites, floor: int) -> None:
        heights = world_heights(floor, raised_opacity(nodes.projection.tile_size))
        add_pieces(nodes, self._pieces, heights, sprites.chevrons)
        add_lines(nodes, self._pieces, self._lines, heights)
        if self._plates:
            self._plates.add(nodes, Layer.PLATES, PLAIN)

    def add_moving(
        self,
        nodes: DrawList,
        snapshot: Snapshot,
        sprites: TrunkSprites,
        look: Callable[[Shape], tuple[int, int]] | None,
        is_minimap: bool = False,
    ) -> None:
        """Without `look`, which gives a shape's sprite, cargo is not drawn."""
        size, travel = nodes.projection.tile_size, snapshot.trunk_travel
        heights = world_heights(snapshot.still.floors[-1], raised_opacity(size))
        if look and len(snapshot.carried):
            add_cargo(nodes, self._rows, snapshot.carried, heights, look, sprites.packets)
        add_flow(nodes, self._rows, self._lines, heights, sprites.chevrons, travel)
        if len(sunk := self._sunk):
            add_mineworks(nodes, self._rows[sunk], self._lines[sunk, 1], heights, travel)
        if len(self._fed):
            add_swirls(nodes, self._fed, heights, travel)
        if len(self._dead_ends):
            mark = _mark_size(size, 7, _SMALL_JAM_PIXELS if is_minimap else _JAM_PIXELS)
            _add_marks(nodes, *_middles(self._dead_ends), sprites.jams[mark], Layer.JAMS, mark)

    def add_ghost(self, nodes: DrawList, sprites: TrunkSprites, shade: Tint, bold: Tint) -> None:
        """Plates are so faint that they take the `bold` tint."""
        if self._plates:
            self._plates.add(nodes, nodes.add_layer(bold), bold)
        layers = [nodes.add_layer(shade, len(Part)) for _ in STOREYS]
        add_pieces(nodes, self._pieces, ghost_heights(shade, layers), sprites.chevrons, True)

    @property
    def _pieces(self) -> Pieces:
        if not self._stretches:
            lengths = stretches_of(self._rows, self._order, self._lines)
            self._stretches = Pieces(self._rows, self._ends, lengths)
        return self._stretches

    @cached_property
    def _keys(self) -> tuple[Ints, Ints]:
        """The pieces' places in order, and the piece at each."""
        x, y = (self._rows[axis].astype(np.int64) // BLOCK for axis in "xy")
        keys = (((y << 28) + x) << 3) + self._rows["floor"] * 2
        order = (keys := keys + (self._behaviours == Behaviour.PLATE)).argsort()
        return keys[order], order


def add_open_ends(nodes: DrawList, rows: Records, sprites: TrunkSprites) -> None:
    """Mark the inlets and outlets that a ghost's pieces and stations do not join by themselves."""
    owners, places = each_of(rows["kind"], "first_arm", "arms")
    rows = rows[owners]
    arms, (xs, ys) = CONNECTORS[places, rows["rotation"]], _middles(rows)
    loose = unjoined(xs // BLOCK, ys // BLOCK, rows["floor"] + arms["z"], arms)
    arms, mark = arms[loose], _mark_size(nodes.projection.tile_size, 16, _ARROW_PIXELS)
    dx, dy = np.array(STEPS)[arms["side"]].T * BLOCK // 2
    arrows = sprites.ends[arms["role"], arms["side"] ^ 2 * (arms["role"] == Role.IN), mark]
    _add_marks(nodes, xs[loose] + dx, ys[loose] + dy, arrows, nodes.add_layer(PLAIN), mark)


def _middles(rows: Records) -> tuple[Ints, Ints]:
    xs, ys = (rows[axis].astype(np.int64) // BLOCK * BLOCK + BLOCK // 2 for axis in "xy")
    return xs, ys


def _mark_size(tile_size: float, tiles: float, pixels: tuple[int, int]) -> int:
    return int(np.abs(MARK_TILES - np.clip(tiles * tile_size, *pixels) / tile_size).argmin())


def _add_marks(nodes: DrawList, xs: Ints, ys: Ints, marks: Ints, layer: int, size: int) -> None:
    tiles = int(MARK_TILES[size])
    seen = within(nodes.projection.area().grown(tiles), xs, ys)
    nodes.add_centred(xs[seen], ys[seen], np.broadcast_to(marks, seen.shape)[seen], layer, tiles)


@brief
def _agree(mine: Ints, own: Ints, lines: Ints, theirs: Ints, others: Ints, before: Ints) -> bool:
    """Walk two sorted lists of places side by side."""
    there = 0
    for here in range(len(mine)):
        while there < len(theirs) and theirs[there] < mine[here]:
            there += 1
        for arm in range(MOST_ARMS if there < len(theirs) and theirs[there] == mine[here] else 0):
            if lines[own[here], arm] != before[others[there], arm]:
                return False
    return True


@brief
def _list_outlets(rows: Records, ends: Ints, found: Ints) -> int:
    """List each docked inlet of a piece, with the block that it faces."""
    count = 0
    for piece in range(len(rows)):
        row = rows[piece]
        for arm in range(traits_of(row.kind).arm_inlets):
            if ends[piece] & DOCKED << arm:
                dx, dy = STEPS[connector_of(row, arm).side]
                found[0, count], found[1, count] = piece, arm
                found[2, count], found[3, count] = row.x // BLOCK + dx, row.y // BLOCK + dy
                count += 1
    return count


@brief
def _note_products(traffic: Traffic, outlets: Ints, given: Records, products: Records) -> bool:
    """Of several loads the greatest is taken, so that it does not change with their turns.

    Returns whether any module's product has changed.
    """
    for i in range(outlets.shape[1]):
        piece, arm, module = outlets[:, i]
        if module >= 0 and traffic.passages[piece, arm]:
            best = given[module]
            for load in traffic.loads[traffic.runs[piece, arm]]:
                if not best.is_known or (load.low, load.high) > (best.low, best.high):
                    best.low, best.high, best.is_known = load.low, load.high, True
    is_changed = False
    for module in range(len(given)):
        new, old = given[module], products[module]
        if new.is_known and not (old.is_known and (old.low, old.high) == (new.low, new.high)):
            products[module], is_changed = new, True
    return is_changed
