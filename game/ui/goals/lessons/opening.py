"""The guided opening, which teaches extractors and belts."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from game.campaign.fields import HOME
from game.campaign.goals import Goal
from game.catalog.kind import EAST, STEPS, WEST, Carries, Role
from game.catalog.kinds import NUMBER
from game.planning.ground import Cell, Ground, lookup_in
from game.shapes.codes import parse_shape
from game.shapes.value import Shape
from game.ui.goals.lessons.lesson import Lesson
from game.world.layout import Building
from game.world.world import World

GUIDED = ("circles", "squares", "halves")
_CIRCLES, _SQUARES = parse_shape("CuCuCuCu"), parse_shape("RuRuRuRu")
_MOST_LINES = 40
_VORTEX = range(-3, 3)


class ShapeTrail(NamedTuple):
    """Where an extractor's shapes get to."""

    shape: Shape
    passes: tuple[Building, ...]
    loose_end: Cell | None
    misturned: Building | None
    """A lone extractor that leads away from the vortex, or a half destroyer just past the loose
    end which faces another way."""

    def meets(self, kind: str) -> bool:
        return any(building.kind == kind for building in self.passes)


def lesson_for(goal: Goal, held: str, facing: int, world: World) -> Lesson:
    """`held` is the kind in the player's hand, if any, and `facing` its rotation."""
    shape, plural = (_SQUARES, "squares") if goal.name == "squares" else (_CIRCLES, "circles")
    own = [line for line in _lines(world) if line.shape == shape]
    arriving = [line for line in own if line.meets("vortex")]
    if not own:
        return _mining(world, shape, plural, held, facing)
    if not arriving:
        return _carrying(own[-1], held)
    if goal.name == "halves":
        return _halving(arriving, held)
    if goal.name == "circles":
        return Lesson(
            "Circles are on their way, and a second line would double the pace. Move with "
            "{NORTH} {WEST} {SOUTH} {EAST}, and zoom with {wheel}."
        )
    if len(arriving) == 1:
        return Lesson(
            "Speed it up: add an extractor, and drag its belt into the side of the "
            "first. Delete a mistake with {eraser}."
        )
    return Lesson("That is faster. Keep your belt of circles: the next goal is made on it.")


def _mining(world: World, shape: Shape, plural: str, held: str, facing: int) -> Lesson:
    spot = _mining_spot(world, shape)
    if held != "extractor":
        return Lesson(
            f"The vortex wants {plural}. Press {{slot}} to take an extractor.", "extractor"
        )
    if spot and facing != (WEST if spot[0] > 0 else EAST):
        words = "Press {ROTATE} until it points at the vortex, then click{with_build} on the "
        return Lesson(f"{words}{plural}.", at=spot)
    return Lesson(f"Click{{with_build}} on the field of {plural} to build it.", at=spot)


def _carrying(line: ShapeTrail, held: str) -> Lesson:
    if line.misturned:
        first = "Press {BACK} to empty your hand. Then point" if held else "Point"
        towards = " until it points at the vortex" if line.misturned.kind == "extractor" else ""
        words = f"This faces the wrong way. {first} at it, and turn it with {{ROTATE}}{towards}."
        return Lesson(words, at=line.misturned[1:3])
    if held != "belt":
        return Lesson("Now take the belt: press {slot}, or click it below.", "belt")
    if not line.loose_end:
        return Lesson("This line runs in a ring. Drag with {eraser} to delete a piece.")
    vortex = _nearest_of_vortex(*line.loose_end)
    start = "the end of the belt" if line.passes else "the extractor"
    return Lesson(f"Drag{{with_build}} from {start} into the vortex.", at=line.loose_end, to=vortex)


def _halving(arriving: list[ShapeTrail], held: str) -> Lesson:
    if any(line.meets("half-destroyer") for line in arriving):
        return Lesson(
            "That is the whole game: mine, change, deliver. Press {GOAL_HINT} to see how any goal "
            "is made, and {GUIDE} for the guide."
        )
    if held != "half-destroyer":
        return Lesson("Take the half destroyer: press {slot}, or click it below.", "half-destroyer")
    belts = [building for building in arriving[0].passes if building.kind == "belt"]
    return Lesson(
        "Put it on the belt of circles, to make half moons of them. It turns to point their way.",
        at=belts[len(belts) // 2][1:3] if belts else None,
    )


def _mining_spot(world: World, shape: Shape) -> Cell | None:
    """The spot is near the vortex and in line with it, so that one straight belt will do."""
    assert world.terrain
    tiles = world.terrain.tiles(HOME._replace(top=_VORTEX[0], bottom=_VORTEX.stop))
    rows, columns = np.nonzero((tiles["low"] == shape[0]) & (tiles["high"] == shape[1]))
    cells = zip((columns + HOME.left).tolist(), (rows + _VORTEX[0]).tolist(), strict=True)
    nearest = sorted(cells, key=lambda cell: abs(cell[0]) + abs(cell[1]))
    return next((cell for cell in nearest if not world.number_at(*cell, 0)), None)


def _lines(world: World) -> list[ShapeTrail]:
    ground, layout = Ground(lookup_in(world), Carries.SHAPES), world.buildings_in(HOME, range(1))
    extractors = layout.where(layout.rows["kind"] == NUMBER["extractor"])
    shapes = world.products(extractors.rows)[["low", "high"]].tolist()
    mined = islice(zip(shapes, extractors, strict=True), _MOST_LINES)
    return [_followed(shape, extractor, ground) for shape, extractor in mined]


def _followed(shape: Shape, extractor: Building, ground: Ground) -> ShapeTrail:
    found, loose_end, ahead = [extractor], None, None
    seen = {extractor}
    for building in found:
        for port in ground.ports(building):
            if port.role != Role.OUT:
                continue
            if not ground.is_linked(port):
                loose_end, ahead = (building.x, building.y), ground.at(port.outside)
            elif (following := ground.at(port.outside)) and following not in seen:
                seen.add(following)
                found.append(following)
    misturned = ahead if ahead and ahead.kind == "half-destroyer" else None
    if len(found) == 1 and not _faces_vortex(extractor):
        misturned = extractor
    return ShapeTrail(shape, tuple(found[1:]), loose_end, misturned)


def _faces_vortex(building: Building) -> bool:
    (x, y), (dx, dy) = _nearest_of_vortex(building.x, building.y), STEPS[building.rotation]
    return (x - building.x) * dx + (y - building.y) * dy > 0


def _nearest_of_vortex(x: int, y: int) -> Cell:
    return min(max(x, _VORTEX[0]), _VORTEX[-1]), min(max(y, _VORTEX[0]), _VORTEX[-1])
