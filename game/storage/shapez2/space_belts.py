"""Space belts and pipes as trunks and mains, piece for piece."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from game.catalog.kind import EAST, FLOORS, NORTH, SIDE_LETTERS, SOUTH, STEPS, WEST, Carries
from game.storage.shapez2.document import Entry
from game.world.blocks import Block, block_of
from game.world.layout import Building
from game.world.trunk_pieces import Arm, arms_of, piece_for, piece_in

BELT, PIPE = "SpaceBelt", "SpacePipe"
TUNNEL_ENTRANCE, TUNNEL_EXIT = "Layout_SpaceBeltTunnel_Entrance", "Layout_SpaceBeltTunnel_Exit"
_TUNNEL_REACH = 10
"""An exit lies at most so many blocks ahead. The game's own tunnels span five."""

_LEVEL_FORMS = {
    "Forward": "W>E",
    "LeftTurn": "W>N",
    "RightTurn": "W>S",
    "LeftFwdSplitter": "W>EN",
    "RightFwdSplitter": "W>ES",
    "YSplitter": "W>NS",
    "TripleSplitter": "W>NES",
    "LeftFwdMerger": "WS>E",
    "RightFwdMerger": "WN>E",
    "YMerger": "NS>E",
    "TripleMerger": "WNS>E",
}
_LIFT_SIDES = {"Forward": EAST, "Left": NORTH, "Right": SOUTH, "Backward": WEST}

_Form = tuple[tuple[int, ...], tuple[int, ...], int]
"""The sides of its inlets and of its outlets at rotation 0, and how many levels it climbs."""
FORMS: dict[str, _Form] = {
    **{
        name: (tuple(map(SIDE_LETTERS.index, ins)), tuple(map(SIDE_LETTERS.index, outs)), 0)
        for name, sides in _LEVEL_FORMS.items()
        for ins, outs in [sides.split(">")]
    },
    **{
        f"Lift{levels}{way}{name}": ((WEST,), (side,), levels * sign)
        for levels, (way, sign) in product((1, 2), (("Up", 1), ("Down", -1)))
        for name, side in _LIFT_SIDES.items()
    },
}
SPACE_IDS = {
    f"{stem}_{name}": (carries, form)
    for stem, carries in ((BELT, Carries.TRUNK), (PIPE, Carries.MAIN))
    for name, form in FORMS.items()
}
_ID_OF_KIND = {
    found[0]: (space_id, found[1])
    for space_id, (carries, (ins, outs, climb)) in SPACE_IDS.items()
    for inlets in [[Arm(side, max(-climb, 0)) for side in ins]]
    if (found := piece_for(carries, inlets, (Arm(side, max(climb, 0)) for side in outs)))
}
"""With the rotation at which the kind is the space piece at rotation 0."""

_Cell = tuple[int, int, int]


def is_space_piece(entry: Entry) -> bool:
    return entry.T in SPACE_IDS or entry.T in (TUNNEL_ENTRANCE, TUNNEL_EXIT)


def space_piece(piece: Building) -> dict[str, object] | None:
    """A piece of trunk or main as an entry of a platform blueprint, if shapez 2 has its like."""
    if piece.kind not in _ID_OF_KIND or not all(0 <= z < FLOORS for _, _, z in _cells(piece)):
        return None
    (space_id, facing), (x, y) = _ID_OF_KIND[piece.kind], block_of(piece.x, piece.y)
    return {"X": x, "Y": y, "Z": piece.floor, "R": (piece.rotation - facing) % 4, "T": space_id}


def trunks_for(
    entries: list[Entry], ground: int | None, built_on: set[Block], skipped: Counter[str]
) -> list[Building]:
    """`ground` is the level of the buildings, if there are any. What finds no room is skipped."""
    levels, taken = _levels(entries, ground), {(x, y, 0) for x, y in built_on}
    laid: list[Building] = []

    def lay(pieces: list[Building | None]) -> bool:
        whole = [piece for piece in pieces if piece]
        cells = {cell for piece in whole for cell in _cells(piece)}
        if len(whole) < len(pieces) or not taken.isdisjoint(cells):
            return False
        taken.update(cells)
        laid.extend(whole)
        return True

    skipped.update(e.T for e in entries if e.T in SPACE_IDS and not lay([_piece(e, levels)]))
    skipped.update(e.T for e in entries if e.T not in SPACE_IDS)
    tunnels = [(entry, way) for entry, way in _tunnels(entries) if entry.Z in levels]
    # One that passes over the end of another has to leave room for that one's lift.
    ends = {way[end] for _, way in tunnels for end in (0, -1)}
    for entry, way in tunnels:
        level = levels[entry.Z]
        heights = range(level + 1, FLOORS)[:: 1 if ends.isdisjoint(way[1:-1]) else -1]
        if any(lay(_bridge(way, entry.R % 4, level, height)) for height in heights):
            skipped.subtract((TUNNEL_ENTRANCE, TUNNEL_EXIT))
    return laid


def _levels(entries: list[Entry], ground: int | None) -> dict[int, int]:
    """Our level for each of theirs. What runs under the buildings goes over them instead."""
    used = {entry.Z for entry in entries}
    used |= {entry.Z + SPACE_IDS[entry.T][1][2] for entry in entries if entry.T in SPACE_IDS}
    if ground is None:
        ground = 0 if used <= set(range(FLOORS)) else min(entry.Z for entry in entries)
    levels = {z: z - ground for z in used if 0 <= z - ground < FLOORS}
    free = (level for level in range(1, FLOORS) if level not in levels.values())
    below = sorted((z for z in used if z < ground), reverse=True)
    return levels | dict(zip(below, free, strict=False))


def _piece(entry: Entry, levels: dict[int, int]) -> Building | None:
    carries, (ins, outs, climb) = SPACE_IDS[entry.T]
    if entry.Z not in levels or entry.Z + climb not in levels:
        return None
    inlets = (Arm((side + entry.R) % 4, levels[entry.Z]) for side in ins)
    outlets = (Arm((side + entry.R) % 4, levels[entry.Z + climb]) for side in outs)
    return piece_in((entry.X, entry.Y), carries, inlets, outlets)


def _cells(piece: Building) -> list[_Cell]:
    levels = [arm.level for arms in arms_of(piece) for arm in arms]
    return [(*block_of(piece.x, piece.y), z) for z in range(min(levels), max(levels) + 1)]


def _tunnels(entries: list[Entry]) -> Iterator[tuple[Entry, list[Block]]]:
    """Each entrance that has an exit, with the blocks from the one to the other."""
    exits = {(e.X, e.Y, e.Z, e.R % 4) for e in entries if e.T == TUNNEL_EXIT}
    entrances = [(e, *STEPS[e.R % 4]) for e in entries if e.T == TUNNEL_ENTRANCE]
    # Where tunnels overlap along one line, the rearmost entrance has the rearmost exit.
    for entry, dx, dy in sorted(entrances, key=lambda e: e[0].X * e[1] + e[0].Y * e[2]):
        way = [(entry.X, entry.Y)]
        for step in range(1, _TUNNEL_REACH + 1):
            way.append((entry.X + dx * step, entry.Y + dy * step))
            if (end := (*way[-1], entry.Z, entry.R % 4)) in exits:
                exits.remove(end)
                yield entry, way
                break


def _bridge(way: list[Block], heading: int, level: int, height: int) -> list[Building | None]:
    edges = [level, *[height] * (len(way) - 1), level]
    return [
        piece_in(block, Carries.TRUNK, [Arm(heading ^ 2, edges[n])], [Arm(heading, edges[n + 1])])
        for n, block in enumerate(way)
    ]
