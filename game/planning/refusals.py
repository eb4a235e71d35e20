"""Says why a building cannot be built, naming it or what is in its way."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from game.catalog.kind import FLOORS
from game.catalog.kinds import NUMBER
from game.catalog.tables import TRAITS
from game.kernels import Ints
from game.planning.ground import tiles_of
from game.planning.toolset import kind_named
from game.world.area import Area
from game.world.blocks import block_of, tiles_of_blocks
from game.world.commands import IS_REFUSED, REFUSALS, Build, Outcome, Replace, Verdict
from game.world.layout import NO_BUILDINGS, Building
from game.world.terrain import NO_PAINT
from game.world.world import World

_UNNAMED = re.compile(r"^(It|This building|Another building)\b")
_WRONG_FIELD = {"well": "Paint needs a well", "extractor": "Shapes need an extractor"}


@dataclass(frozen=True)
class Refused(Outcome):
    """This is the outcome of a `Build` that left some or all of its buildings out."""

    why: str = ""


def explained(outcome: Outcome, why: str) -> Outcome:
    return Refused(**vars(outcome), why=why) if why else outcome


def refusal(build: Build, verdicts: NDArray[np.uint8], world: World) -> str:
    """Say why the first refused building is refused, or nothing if none is."""
    first = np.flatnonzero(IS_REFUSED[verdicts])[:1]
    if not len(first):
        return ""
    verdict, (refused,) = Verdict(int(verdicts[first[0]])), build.layout.where(first)
    if miner := miner_for(build, verdicts, world):
        is_locked = world.locked[NUMBER[miner]]
        return _WRONG_FIELD[miner] + (", which is not unlocked yet" if is_locked else "")
    subject = _obstacle(refused, build, world) if verdict == Verdict.OCCUPIED else refused
    return _UNNAMED.sub(_named(subject), REFUSALS[verdict]) if subject else REFUSALS[verdict]


def miner_for(build: Build, verdicts: NDArray[np.uint8], world: World) -> str:
    """Name the well or the extractor, if the first refused building is the other one on its
    field."""
    first = np.flatnonzero(IS_REFUSED[verdicts])[:1]
    if not len(first) or verdicts[first[0]] not in (Verdict.NO_FIELD, Verdict.NO_PAINT_FIELD):
        return ""
    (field,) = world.products(build.layout.where(first).rows)
    return "extractor" if field["low"] else "well" if field["paint"] != NO_PAINT else ""


def _obstacle(new: Building, build: Build, world: World) -> Building | None:
    lifted = world.numbers_under(build.removing or NO_BUILDINGS)
    if kind_named(new.kind).fills_block:
        return _obstacle_in_block(new, lifted, world)
    for tile in tiles_of(new):
        if (old := world.building_at(*tile)) and world.number_at(*tile) not in lifted:
            gives_way = build.replace == Replace.BELTS and TRAITS["plain_belt"][NUMBER[old.kind]]
            if not gives_way:
                return old
    return None


def _obstacle_in_block(new: Building, lifted: Ints, world: World) -> Building | None:
    x, y = block_of(new.x, new.y)
    levels = [new.floor + z for _, _, z in kind_named(new.kind).tiles]
    numbers = [world.number_in_block(x, y, level) for level in levels]
    if 0 in levels and kind_named(new.kind).arms:
        numbers += world.numbers_in(tiles_of_blocks(Area.of_tile(x, y)), range(FLOORS)).tolist()
    staying = [number for number in numbers if number and number not in lifted]
    return next(iter(world.layout_of(np.array(staying[:1], np.int32))), None)


def _named(building: Building) -> str:
    title = kind_named(building.kind).title
    return f"The {title[0].lower() + title[1:] if title[1:2].islower() else title}"
