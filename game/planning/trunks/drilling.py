"""Lays a row of drills along a drag, of the sort that the seam needs."""

import math
from dataclasses import replace

import numpy as np

from game.catalog.kind import BELTS_A_LANE, MINE, STEPS
from game.catalog.kinds import NUMBER
from game.planning.proposal import Proposal
from game.planning.routing import Leg
from game.planning.trunks.block_map import BlockMap
from game.planning.trunks.placing import in_place_of_others, row_of
from game.world.blocks import Block, in_block
from game.world.edges import edges_of
from game.world.layout import Building
from game.world.mine import Seam
from game.world.world import World


def drill_for(seam: Seam) -> str:
    return "drill" if seam.load[0] else "paint-drill"


def drills_to_fill(seam: Seam, drilling: int) -> int:
    """So many in a row fill a trunk or a main."""
    return math.ceil(BELTS_A_LANE / (seam.grade * drilling))


def drills_along(held: Building, leg: Leg, turns_to_match: bool, world: World) -> Proposal:
    """The row runs the way that it is drawn. Past its seam's shore it goes on as a plain trunk."""
    blocks, row = BlockMap(world), row_of(leg)
    blocks.survey(row)
    seams = [world.mine.seam_at(*block) if world.mine else None for block in row]
    seam = next(filter(None, seams), None) if held.floor == MINE else None
    kind = drill_for(seam) if seam else held.kind
    if len(row) > 1:
        rotation = STEPS.index((row[1][0] - row[0][0], row[1][1] - row[0][1]))
    elif turns_to_match:
        rotation = _matching(blocks, held._replace(kind=kind), row[0])
    else:
        rotation = held.rotation
    plain, pieces = "trunk" if kind == "drill" else "main", []
    for block, here in zip(row, seams, strict=True):
        if not seam or here == seam:
            pieces.append(in_block(kind, *block, held.floor, rotation))
        elif blocks.is_free(block, MINE):
            pieces.append(in_block(plain, *block, MINE, rotation))
    proposal = in_place_of_others(pieces, blocks)
    count = int(np.count_nonzero(proposal.layout.rows["kind"] == NUMBER[kind]))
    if not seam or count < 2:
        return proposal
    enough = drills_to_fill(seam, world.upgrades.drilling)
    fills = "a full" if count == enough else f"{enough} fill{'s' * (enough == 1)} a"
    return replace(proposal, remark=f"{count} drills · {fills} {plain}")


def _matching(blocks: BlockMap, held: Building, block: Block) -> int:
    """A drill lines up with the pieces beside it, or else with the one that it replaces."""
    old = blocks.pieces(block).get(MINE)

    def merit(rotation: int) -> tuple[int, bool]:
        edges = edges_of(in_block(held.kind, *block, held.floor, rotation))
        return sum(map(blocks.is_linked, edges)), bool(old and old.rotation == rotation)

    return max(((held.rotation + more) % 4 for more in range(4)), key=merit)
