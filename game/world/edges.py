"""Where goods cross the edge of a block: at a port, a station for trunks or a piece's arm."""

from functools import cache
from typing import NamedTuple

import numpy as np

from game.catalog.kind import BLOCK, STEPS, Behaviour, Carries, Role
from game.catalog.kinds import KINDS, NUMBER
from game.catalog.tables import IS_PLATE, TRAITS
from game.world.blocks import Block, beside, block_of, port_lanes
from game.world.history import places_of
from game.world.layout import Building, Layout
from game.world.modules import blocks_under
from game.world.trunk_pieces import Arm, arms_of

_STEPS = np.array(STEPS)
_SHORTEST_THROW = 2
_CARRIED = {1: Carries.TRUNK, 2: Carries.MAIN}
"""By a sender's `pairing`."""


class Edge(NamedTuple):
    block: Block
    arm: Arm
    carries: Carries
    """This is a trunk or a main, also for a port."""
    role: Role

    @property
    def outside(self) -> Block:
        return beside(self.block, self.arm.side)

    @property
    def facing(self) -> "Edge":
        """The edge of the next block that would be linked to this one."""
        role = Role.OUT if self.role == Role.IN else Role.IN
        return Edge(self.outside, Arm(self.arm.side ^ 2, self.arm.level), self.carries, role)


class Outline(NamedTuple):
    """A layout as trunks see it."""

    built: frozenset[Block]
    """These blocks hold a plate, or a building on a tile."""
    pieces: tuple[Building, ...]
    ports: frozenset[Edge]

    @classmethod
    def of(cls, layout: Layout) -> "Outline":
        is_piece = are_pieces(layout)
        built = frozenset(blocks_under(layout.where(~is_piece)))
        return cls(built, tuple(layout.where(is_piece)), frozenset(ports_in(layout)))

    @property
    def ground(self) -> frozenset[Block]:
        """No other trunk can run on the ground in these blocks."""
        return self.built | {block_of(p.x, p.y) for p in self.pieces if 0 in levels_of(p)}

    def open_edges(self) -> list[Edge]:
        """Those that a trunk outside the layout could be linked to."""
        edges = self.ports.union(*map(edges_of, self.pieces))
        ground = self.ground
        return sorted(
            edge
            for edge in edges
            if edge.facing not in edges and (edge.arm.level or edge.outside not in ground)
        )

    def moved(self, dx: int, dy: int) -> "Outline":
        """The distances are in blocks."""
        return Outline(
            frozenset((x + dx, y + dy) for x, y in self.built),
            tuple(p._replace(x=p.x + dx * BLOCK, y=p.y + dy * BLOCK) for p in self.pieces),
            frozenset(p._replace(block=(p.block[0] + dx, p.block[1] + dy)) for p in self.ports),
        )


def are_pieces(layout: Layout) -> np.ndarray:
    """Tell which buildings are pieces of trunk or main, or intakes."""
    kinds = layout.rows["kind"]
    return np.asarray((TRAITS["fills_block"][kinds] > 0) & ~IS_PLATE[kinds])


def is_trunk(piece: Building) -> bool:
    """Whether a piece only carries, so that another may take its place. A drill does more."""
    return KINDS[NUMBER[piece.kind]].behaviour == Behaviour.TRUNK


def carried_by(building: Building) -> Carries:
    return _traits(building.kind)[0]


def levels_of(piece: Building) -> range:
    _, lowest, highest = _traits(piece.kind)
    return range(piece.floor + lowest, piece.floor + highest + 1)


def edges_of(building: Building) -> list[Edge]:
    """Those of a piece, an intake or a station for trunks."""
    block, carries = block_of(building.x, building.y), carried_by(building)
    arms = zip((Role.IN, Role.OUT), arms_of(building), strict=True)
    return [Edge(block, arm, carries, role) for role, own in arms for arm in sorted(own)]


def ports_in(layout: Layout) -> set[Edge]:
    """One lane makes a port, and so does a station. A pair within one block makes none."""
    kinds = layout.rows["kind"]
    stations = layout.where((TRAITS["arms"][kinds] > 0) & (TRAITS["fills_block"][kinds] == 0))
    halves = layout.where(np.isin(abs(TRAITS["pairing"][kinds]), list(_CARRIED)))
    rows = halves.rows
    pairing, is_port = TRAITS["pairing"][rows["kind"]], port_lanes(rows) >= 0
    found = set[tuple[int, ...]]()
    for sort, rotation in set(zip(pairing[is_port], rows["rotation"][is_port], strict=True)):
        is_along = rows["rotation"] == rotation
        own = halves.where(is_port & is_along & (pairing == sort))
        partners = halves.where(is_along & (pairing == -sort))
        throw = (_STEPS[rotation] * np.sign(sort) * _SHORTEST_THROW).tolist()
        alone = own.rows[~np.isin(places_of(own.moved(*throw)), places_of(partners))]
        blocks = zip((alone["x"] // BLOCK).tolist(), (alone["y"] // BLOCK).tolist(), strict=True)
        found.update((*block, int(rotation), int(sort)) for block in blocks)
    return {edge for station in stations for edge in edges_of(station)} | {
        Edge((x, y), Arm(way if sort > 0 else way ^ 2), _CARRIED[abs(sort)], Role(sort > 0))
        for x, y, way, sort in found
    }


@cache
def _traits(name: str) -> tuple[Carries, int, int]:
    kind = KINDS[NUMBER[name]]
    levels = [z for _, _, z in kind.tiles]
    return kind.arms[0].carries, min(levels), max(levels)
