"""Sets what a factory makes against what it uses, and against what its open goals need."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from game.campaign.flows import Flows, Load
from game.campaign.recipes import Product
from game.campaign.standing import Standing
from game.planning.needs import needs_of
from game.sim.tick.live import LITRE
from game.sim.tick.work import DELIVERED, TRASHED

_NEARLY = 0.97
_SLACK, _PAINT_SLACK = 2, 60
"""A minute may end between two firings, so a few shapes or a tankful mean nothing."""


class Balance(NamedTuple):
    """The last minute's shapes or litres. What is delivered or trashed counts as used."""

    product: Product
    made: float
    used: float
    delivered: float
    trashed: float
    wanted: float

    @property
    def deficit(self) -> float:
        """What came out of some stock."""
        return self._lack_of(self.used)

    @property
    def shortfall(self) -> float:
        return self._lack_of(self.wanted)

    @property
    def urgency(self) -> int:
        return 2 if self.deficit else 1 if self.shortfall else 0

    def _lack_of(self, amount: float) -> float:
        slack = _PAINT_SLACK if isinstance(self.product, int) else _SLACK
        return amount - self.made if self.made + slack < _NEARLY * amount else 0


def wanted_by(standing: Standing) -> dict[Product, float]:
    """What the open goals that ask for rates need a minute, if made as their hints say."""
    lines = (line for each in standing.open if each.goal.is_rate for line in each.goal.demands)
    wanted = defaultdict[Product, float](float)
    for part, need in needs_of(lines, standing.belt_speed, standing.upgrades).items():
        wanted[part.product] += float(need.rate)
    return dict(wanted)


def balances(flows: Flows, wanted: Mapping[Product, float]) -> list[Balance]:
    """One for each shape and paint that was made or used, shapes first and the busiest first."""
    counts = *flows.made_and_used(), flows.counted(DELIVERED), flows.counted(TRASHED)
    found = [_balance(load, counts, wanted) for load in counts[0] + counts[1]]
    return sorted(found, key=lambda b: (isinstance(b.product, int), -max(b[1:3]), b.product))


def _balance(
    load: Load, counts: tuple[Counter[Load], ...], wanted: Mapping[Product, float]
) -> Balance:
    product: Product = load if load[0] else load[1]
    made, used, delivered, trashed = (each[load] / (1 if load[0] else LITRE) for each in counts)
    return Balance(product, made, used, delivered, trashed, wanted.get(product, 0))
