"""Finds the free place and the pose in which a part's ends lie nearest to what they serve."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from game.autoplay.belts.parts import Gate, Part
from game.autoplay.belts.yard import MAP, PLAZA, Mask, NoRoomError, Yard, window
from game.campaign.recipes import Product
from game.catalog.kinds import NUMBER
from game.catalog.tables import TRAITS
from game.planning.ground import tiles_of
from game.world.area import Area
from game.world.arranging import Motion
from game.world.site import Spot

PORCH = 2
"""So many tiles before each open end are kept for its belt or pipe."""
_POSES = [Motion(flips, quarters) for flips, quarters in product((False, True), range(4))]


class Pull(NamedTuple):
    """Draws one end of a part towards a tile."""

    gate: Gate
    towards: Spot
    weight: float = 1


def placed(
    yard: Yard, part: Part, pulls: Sequence[Pull], field: Product | None = None, turns: bool = True
) -> Part:
    """A part with miners stands on a `field`. Others keep off the fields, and a tile from all."""
    floors = 1 + max(floor for building in part.layout for *_, floor in tiles_of(building))
    taken, kept = np.asarray(yard.taken[:floors].any(axis=0)), yard.on_field.copy()
    kept[window(PLAZA)] = True
    poses = _POSES if turns else _POSES[:1]
    costs = np.empty((len(poses), MAP.height, MAP.width))
    ys, xs = np.ogrid[MAP.top : MAP.bottom, MAP.left : MAP.right]
    for pose, cost in zip(poses, costs, strict=True):
        posed, cost[:] = part.moved(pose), 0
        for gate, (to_x, to_y), weight in pulls:
            x, y = gate.moved(pose).ahead(PORCH)
            dx, dy = abs(xs + x - to_x), abs(ys + y - to_y)
            cost += weight * (dx + dy + np.hypot(dx, dy) / 2)
        area = posed.layout.area()
        if field is None:
            cost[_meets(taken, area.grown(1)) | _meets(kept, area)] = np.inf
        else:
            cost[_meets(taken, area)] = np.inf
            for spot in posed.miners:
                cost[~_shifted(yard.field_of(field), spot)] = np.inf
        for gate, step in product(posed.gates, range(1, PORCH + 1)):
            cost[_shifted(taken, gate.ahead(step))] = np.inf
    while np.isfinite(costs.flat[best := int(costs.argmin())]):
        number, row, column = map(int, np.unravel_index(best, costs.shape))
        found = part.moved(poses[number]._replace(dx=column + MAP.left, dy=row + MAP.top))
        throwers = (b for b in found.layout if TRAITS["pairing"][NUMBER[b.kind]])
        if not any(yard.has_rival(b.x, b.y, b.floor, b.rotation) for b in throwers):
            return found
        costs.flat[best] = np.inf
    raise NoRoomError("the fields are full" if field else "the land around the vortex is full")


def _shifted(mask: Mask, spot: Spot) -> Mask:
    """What lies at a spot from each origin. The map's taken rim hides that it wraps round."""
    return np.roll(mask, (-spot[1], -spot[0]), (0, 1))


def _meets(mask: Mask, area: Area) -> Mask:
    """Whether any of the mask lies in an area from each origin."""
    rows = np.any([_shifted(mask, (x, 0)) for x in range(area.left, area.right)], axis=0)
    return np.asarray(
        np.any([_shifted(rows, (0, y)) for y in range(area.top, area.bottom)], axis=0)
    )
