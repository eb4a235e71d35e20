"""The map at the scale of blocks, as it would be after an edit."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product

import numpy as np

from game.campaign.referee import locked_kinds
from game.catalog.kind import BLOCK, STEPS
from game.catalog.tables import IS_PLATE
from game.kernels import Ints
from game.world.blocks import EVERY_LEVEL, Block, block_of, in_block, port
from game.world.edges import Edge, Outline, are_pieces, carried_by, edges_of, levels_of, ports_in
from game.world.layout import NO_BUILDINGS, Building, Layout
from game.world.trunk_pieces import arms_of
from game.world.world import World

_PATCH = range(-2, 3)
"""A block that is asked about is read with so many around it."""
_EACH_LEVEL = Layout.of(in_block("trunk", 0, 0, level) for level in EVERY_LEVEL)
_PORT_PLACES = Layout.of(
    building
    for way in range(4)
    for building in (
        *port("launcher", 0, 0, way),
        *port("catcher", 0, 0, way),
        in_block("trunk-loader", 0, 0, 0, way),
    )
)
"""Any port or station has a tile on one of these."""


class BlockMap:
    """It reads the world as it is asked, and is good until the next edit."""

    def __init__(self, world: World, lifted: Layout = NO_BUILDINGS) -> None:
        self.world, self.locked = world, locked_kinds(world)
        self._gone = world.numbers_under(lifted)
        self._read: set[Block] = set()
        self._known: set[Block] = set()
        """These blocks have been read, and so have their neighbours."""
        self._built: set[Block] = set()
        self._pieces: dict[Block, dict[int, Building]] = {}
        self._ports: defaultdict[Block, set[Edge]] = defaultdict(set)
        """They are kept by the block that they face."""
        self._laid: dict[Building, None] = {}
        self._lifted: dict[Building, None] = {}

    def survey(self, blocks: Iterable[Block]) -> None:
        """Read many blocks at once, which is far quicker than one by one."""
        new = set(blocks) - self._known
        self._known |= new
        unread = new.union((x + dx, y + dy) for x, y in new for dx, dy in STEPS) - self._read
        self._read |= unread
        if unread:
            self._look_at(np.array(list(unread)))

    def add(self, outline: Outline) -> None:
        """Take in what the edit builds besides the pieces that are laid here."""
        self.survey(block_of(piece.x, piece.y) for piece in outline.pieces)
        self._built |= outline.built
        for piece in outline.pieces:
            self._stand(piece)
        for edge in outline.ports:
            self._ports[edge.outside].add(edge)

    def pieces(self, block: Block) -> dict[int, Building]:
        """By level. A lift is on each of its levels."""
        self._know(block)
        return self._pieces.get(block, {})

    def is_built(self, block: Block) -> bool:
        self._know(block)
        return block in self._built

    def is_free(self, block: Block, level: int) -> bool:
        return level not in self.pieces(block) and not (level == 0 and block in self._built)

    def ports_facing(self, block: Block) -> list[Edge]:
        self._know(block)
        return sorted(self._ports.get(block, ()))

    def piece_with(self, edge: Edge) -> Building | None:
        """Give the piece of the right sort where an edge lies, whether or not it has that arm."""
        piece = self.pieces(edge.block).get(edge.arm.level)
        return piece if piece and carried_by(piece) == edge.carries else None

    def has(self, edge: Edge) -> bool:
        if piece := self.piece_with(edge):
            return edge.arm in arms_of(piece)[edge.role]
        return edge in self._ports.get(edge.outside, ())

    def is_linked(self, edge: Edge) -> bool:
        return self.has(edge.facing)

    def beyond(self, edge: Edge) -> Building | None:
        """Give the piece that an edge is linked to."""
        return self.piece_with(edge.facing) if self.is_linked(edge) else None

    def linked_edges(self, piece: Building) -> list[Edge]:
        return [edge for edge in edges_of(piece) if self.is_linked(edge)]

    def lay(self, piece: Building) -> None:
        """The piece takes the place of any on its levels."""
        standing = self.pieces(block_of(piece.x, piece.y))
        for old in {standing[level] for level in levels_of(piece) if level in standing}:
            self.lift(old)
        self._stand(piece)
        _note(piece, self._laid, self._lifted)

    def lift(self, piece: Building) -> None:
        standing = self.pieces(block_of(piece.x, piece.y))
        for level in levels_of(piece):
            del standing[level]
        _note(piece, self._lifted, self._laid)

    def changes(self) -> tuple[Layout, Layout]:
        """Give the pieces to build, and the standing ones to remove."""
        return Layout.of(self._laid), Layout.of(self._lifted)

    def _stand(self, piece: Building) -> None:
        standing = self._pieces.setdefault(block_of(piece.x, piece.y), {})
        standing.update(dict.fromkeys(levels_of(piece), piece))

    def _know(self, block: Block) -> None:
        if block not in self._known:
            self.survey((block[0] + dx, block[1] + dy) for dx, dy in product(_PATCH, _PATCH))

    def _look_at(self, blocks: Ints) -> None:
        world = self.world
        built = blocks[world.built_on(blocks, self._gone)]
        self._built.update((x, y) for x, y in built.tolist())
        found = world.layout_of(self._standing(_EACH_LEVEL, blocks))
        self._built.update(block_of(*b[1:3]) for b in found.where(IS_PLATE[found.rows["kind"]]))
        for piece in found.where(are_pieces(found)):
            self._stand(piece)
        if len(built) and len(numbers := self._standing(_PORT_PLACES, built)):
            rows = world.buildings.rows
            partners = rows["partner"][numbers]
            is_port = partners == 0
            for axis in "xy":
                is_port |= rows[axis][numbers] // BLOCK != rows[axis][partners] // BLOCK
            for edge in ports_in(world.layout_of(numbers[is_port])):
                self._ports[edge.outside].add(edge)

    def _standing(self, places: Layout, blocks: Ints) -> Ints:
        numbers = self.world.numbers_under(places.repeated((blocks * BLOCK).tolist()))
        return np.setdiff1d(numbers, self._gone) if len(self._gone) else numbers


def _note(piece: Building, done: dict[Building, None], undone: dict[Building, None]) -> None:
    if piece in undone:
        del undone[piece]
    else:
        done[piece] = None
