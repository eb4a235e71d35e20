"""Works out what each part of a recipe needs for a rate: machines, belts, modules and miners."""

import math
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from game.campaign.goals import Demand
from game.campaign.recipes import Product, Recipe, Step, unfolded
from game.catalog.kind import BASE_SPEED, BELTS_A_LANE, LANES, Kind
from game.planning.starter.design import FULL_LANE, JOBS, PAINT, SHAPES, Job, Scale
from game.planning.toolset import kind_named
from game.sim.tick.docks import PACKET
from game.sim.tick.live import LITRE
from game.world.mine import GEODES, lowest_grade
from game.world.upgrades import Upgrades

_JOBS = {job.machine: job for job in JOBS.values() if not job.trashes}
_MOST_SMALL = 2
"""A scale suits a rate until more than so many of its modules are needed."""


class Need(NamedTuple):
    """What one part of a recipe takes, added up over every step that uses it."""

    rate: Fraction
    """Shapes a minute, or litres."""
    belts: Fraction
    """The full belts of it, or for paint the full lanes of a port."""
    kind: Kind | None
    """Its machine, extractor or well. What only the mine has is None."""
    machines: int
    modules: dict[Scale, int]
    """How many starter designs of each scale would do it."""
    drills: int = 0
    """For a field, how many would do instead, on the poorest seam that has it."""

    @property
    def job(self) -> Job | None:
        return _JOBS.get(self.kind.name) if self.kind else None

    def best_scale(self, offered: Iterable[Scale]) -> Scale | None:
        """The smallest of which a few are enough, or else the largest."""
        scales = sorted(self.modules.keys() & set(offered), key=lambda scale: scale.value)
        few = (scale for scale in scales if self.modules[scale] <= _MOST_SMALL)
        return next(few, scales[-1] if scales else None)


def needs_of(demands: Iterable[Demand], belt_speed: int, upgrades: Upgrades) -> dict[Recipe, Need]:
    """Each part is listed once, after all that it needs."""
    delivered, by_rail = (defaultdict[Recipe, Fraction](Fraction) for _ in range(2))
    demands = list(demands)
    for demand in demands:
        (by_rail if demand.by_rail else delivered)[demand.recipe] += demand.amount
    parts = list(dict.fromkeys(part for demand in demands for part in unfolded(demand.recipe)))
    rates = delivered
    for part in reversed(parts):
        # What comes by rail goes on to be delivered or used, so it is made only once.
        rates[part] = max(rates[part], by_rail[part])
        for given in part.inputs if isinstance(part, Step) else ():
            rates[given] += rates[part] * _taken(part, given)
    return {part: _need(part, rates[part], belt_speed, upgrades) for part in parts}


def drill_rate(product: Product, richness: int, belt_speed: int) -> int:
    """Shapes or litres a minute. `richness` is the seam's grade times what research adds."""
    loads = LANES * min(richness, BELTS_A_LANE) * belt_speed
    return loads * (PACKET // LITRE if isinstance(product, int) else 1)


def _taken(step: Recipe, given: Recipe) -> Fraction:
    """How much of one input goes into each shape or litre that a step gives."""
    assert isinstance(step, Step)
    if isinstance(step.product, int):
        return Fraction(1, len(step.inputs))
    if not isinstance(given.product, int):
        return Fraction(1)
    kind = kind_named(step.method.kind)
    return kind.litres * Fraction(kind.per_belt) / BASE_SPEED


def _need(part: Recipe, rate: Fraction, belt_speed: int, upgrades: Upgrades) -> Need:
    speed = Fraction(belt_speed, BASE_SPEED)
    product, is_paint = part.product, isinstance(part.product, int)
    belts = rate / (FULL_LANE[PAINT if is_paint else SHAPES] * speed)
    if isinstance(part, Step):
        kind, boost, drills = kind_named(part.method.kind), 1, 0
        litres = kind.litres * len(part.inputs)
    else:
        kind, boost = kind_named("well" if is_paint else "extractor"), upgrades.extraction
        litres, load = kind.litres, (0, product) if isinstance(product, int) else product
        a_drill = drill_rate(product, lowest_grade(load) * upgrades.drilling, belt_speed)
        drills = math.ceil(rate / a_drill) if a_drill else 0
        if product in GEODES:
            return Need(rate, belts, None, 0, {}, drills)
    each = litres * speed if is_paint else Fraction(kind.rate_at(belt_speed))
    job = _JOBS.get(kind.name)
    modules = {scale: math.ceil(belts / scale.value) for scale in (job.scales if job else ())}
    return Need(rate, belts, kind, math.ceil(round(rate / (each * boost), 9)), modules, drills)
