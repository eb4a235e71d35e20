"""Small factories drawn as text, for scenes and tests.

A diagram has one word a tile: `.` for nothing, an arrow (`>` `v` `<` `^`) for a belt, or a letter
and an arrow for another building on its origin tile. A small letter is the mirror image. A belt
that is fed from one side and not from behind is a corner.
"""

from collections.abc import Iterator, Mapping

from game.catalog.kind import STEPS, Carries, Role, turned
from game.catalog.kinds import KINDS, NUMBER
from game.world.layout import Building, Layout

ARROWS = ">v<^"
LEGEND = {
    "E": "extractor",
    "I": "item-source",
    "R": "rotator-cw",
    "C": "cutter",
    "H": "half-destroyer",
    "W": "swapper",
    "K": "stacker",
    "B": "bent-stacker",
    "P": "pin-pusher",
    "S": "splitter",
    "Y": "splitter-t",
    "Z": "splitter-3",
    "O": "overflow",
    "M": "merger",
    "J": "merger-t",
    "N": "merger-3",
    "L": "launcher",
    "A": "catcher",
    "U": "lift-up-1-forward",
    "D": "lift-down-1-forward",
    "T": "trash",
    "-": "pipe",
    "+": "pipe-cross",
    "F": "painter",
    "G": "tank",
    "Q": "well",
    "X": "pump",
}


def diagram(*floors: str, shape: str = "CuCuCuCu", **legend: str | tuple[str, str]) -> Layout:
    """Floors go from the ground up. Item sources give `shape`; `legend` adds letters, each a
    kind or a kind and its setting."""
    letters = {**LEGEND, "I": ("item-source", shape), **legend}
    buildings = [
        _building(word, x, y, floor, letters)
        for floor, text in enumerate(floors)
        for y, line in enumerate(text.strip("\n").splitlines())
        for x, word in enumerate(line.split())
        if word != "."
    ]
    fed = {spot for building in buildings for spot in _feeds(building)}
    return Layout.of(_bent(b, fed) if b.kind == "belt" else b for b in buildings)


def _building(
    word: str, x: int, y: int, floor: int, letters: Mapping[str, str | tuple[str, str]]
) -> Building:
    meaning = letters[word[0].upper()] if len(word) > 1 else "belt"
    kind, setting = (meaning, "") if isinstance(meaning, str) else meaning
    if len(word) > 1 and word[0].islower():
        kind += "-mirrored"
    return Building(kind, x, y, floor, ARROWS.index(word[-1]), setting)


def _feeds(building: Building) -> Iterator[tuple[int, int, int, int]]:
    """Each tile that the building gives shapes to, and the way that they are heading."""
    for port in KINDS[NUMBER[building.kind]].connectors:
        if (port.carries, port.role) == (Carries.SHAPES, Role.OUT):
            x, y, z = turned(port.tile, building.rotation)
            heading = (port.side + building.rotation) % 4
            dx, dy = STEPS[heading]
            yield building.x + x + dx, building.y + y + dy, building.floor + z, heading


def _bent(belt: Building, fed: set[tuple[int, int, int, int]]) -> Building:
    for turn, kind in ((0, "belt"), (1, "corner"), (3, "corner-mirrored")):
        heading = (belt.rotation + turn) % 4
        if (belt.x, belt.y, belt.floor, heading) in fed:
            return belt._replace(kind=kind, rotation=heading)
    return belt
