"""The one judge of where buildings may go, for previews, commands and loading alike."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.catalog.kind import BLOCK, Behaviour
from game.catalog.tables import linked_extents, traits_of
from game.kernels import Ints, Record, Records, inner, kernel
from game.world.area import WORLD_LIMIT
from game.world.commands import IS_REFUSED, Replace, Verdict
from game.world.grid import GROUND_LEVEL, Chunks, has_room, number_at, stamp, tile_of, tiles_taken
from game.world.table import append


class Placement(NamedTuple):
    standing: Chunks
    buildings: Records
    """Those whose `next` is set are about to be lifted, and are not in the way."""
    wanted: Records
    settings: Ints
    """The world's number for each of the wanted buildings' settings, or -1."""
    replace: int
    verdicts: NDArray[np.uint8]
    """Comes in as `FITS`, or as a refusal that does not depend on other buildings."""
    displaced: Ints
    """Receives the buildings to be replaced, some more than once."""
    has_blocks: bool
    """Whether any standing or wanted building fills a block."""


_ACCEPTED, _ACCEPTED_PLATE = 1, 2


@kernel
def judge(case: Placement, accepted: Chunks, start: int) -> int:
    """Judge in order, so that of two that overlap the first wins. Returns how far it got."""
    for row in range(start, len(case.wanted)):
        if not has_room(accepted):
            return row
        building = case.wanted[row]
        verdict = _verdict(case, accepted, building)
        if not case.verdicts[row] or (IS_REFUSED[verdict] and case.verdicts[row] != Verdict.LOCKED):
            case.verdicts[row] = verdict
        if not IS_REFUSED[case.verdicts[row]]:
            is_plate = traits_of(building.kind).behaviour == Behaviour.PLATE
            stamp(accepted, building, _ACCEPTED_PLATE if is_plate else _ACCEPTED)
        if case.verdicts[row] == Verdict.REPLACES:
            for index in range(traits_of(building.kind).tiles):
                x, y, floor = tile_of(building, index)
                append(case.displaced, number_at(case.standing, x, y, floor))
    return len(case.wanted)


@inner
def _verdict(case: Placement, accepted: Chunks, building: Record) -> int:
    traits, verdict = traits_of(building.kind), Verdict.FITS.value
    extent = linked_extents()[building.kind, building.rotation]
    left, top = building.x + extent[0], building.y + extent[1]
    right, bottom = building.x + extent[2] - 1, building.y + extent[3] - 1
    if max(-left, -top, right, bottom) >= WORLD_LIMIT:
        return Verdict.OUTSIDE.value
    if not traits.bottom <= building.floor <= traits.top:
        return Verdict.MINE_ONLY.value if traits.top < 0 else Verdict.NO_FLOOR.value
    if case.has_blocks:
        for y in range(top // BLOCK, bottom // BLOCK + 1):
            for x in range(left // BLOCK, right // BLOCK + 1):
                verdict = max(verdict, _across_scales(case, accepted, building, x, y))
    for index in range(traits.tiles):
        x, y, floor = tile_of(building, index)
        if number_at(accepted, x, y, floor):
            verdict = max(verdict, Verdict.OVERLAPS.value)
        number = number_at(case.standing, x, y, floor)
        if number and not case.buildings[number].next:
            verdict = max(verdict, _against(case, building, case.buildings[number]))
    return verdict


@inner
def _across_scales(case: Placement, accepted: Chunks, building: Record, x: int, y: int) -> int:
    """A block holds either a trunk on the ground or buildings on its tiles. Neither replaces the
    other."""
    traits = traits_of(building.kind)
    if not traits.fills_block:
        if number_at(accepted, x, y, GROUND_LEVEL) == _ACCEPTED:
            return Verdict.OVERLAPS.value
        number = number_at(case.standing, x, y, GROUND_LEVEL)
        old = case.buildings[number]
        if number and not old.next and traits_of(old.kind).behaviour != Behaviour.PLATE:
            return Verdict.OCCUPIED.value
    elif traits.behaviour != Behaviour.PLATE and traits.lowest <= -building.floor <= traits.highest:
        if tiles_taken(accepted, case.buildings[:0], x, y):
            return Verdict.OVERLAPS.value
        if tiles_taken(case.standing, case.buildings, x, y):
            return Verdict.OCCUPIED.value
    return Verdict.FITS.value


@inner
def _against(case: Placement, new: Record, old: Record) -> int:
    if traits_of(old.kind).fixed:
        return Verdict.FIXED.value
    same_place = (old.x, old.y, old.floor, old.rotation) == (new.x, new.y, new.floor, new.rotation)
    if same_place and old.kind == new.kind and old.setting == case.settings[new.setting]:
        return Verdict.ALREADY_THERE.value
    if case.replace == Replace.ANYTHING:
        return Verdict.REPLACES.value
    if case.replace == Replace.BELTS and traits_of(old.kind).plain_belt:
        return Verdict.REPLACES.value
    return Verdict.OCCUPIED.value
