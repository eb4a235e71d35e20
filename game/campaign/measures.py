"""What achievements measure. Each follows from things that are the same under any camera."""

from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from game.campaign.flows import Flows, Load
from game.campaign.progress import Progress
from game.catalog.documents import chosen
from game.catalog.kinds import OWN_PACK, numbers_of
from game.errors import InputError
from game.shapes.codes import parse_shape
from game.shapes.colours import parse_colour
from game.shapes.operations import Operation
from game.sim.tick.live import LITRE
from game.sim.tick.work import DELIVERED, MINED, TRASHED, UNLOADED
from game.world.world import World


class Facts(NamedTuple):
    world: World
    progress: Progress
    flows: Flows
    made: Mapping[Load, int]
    score: int
    orders_met: int


def _shapes(facts: Facts, what: int) -> int:
    return sum(count for load, count in facts.flows.counted(what).items() if load[0])


def _worked(facts: Facts, word: str) -> int:
    operation = chosen(Operation, word, "of")
    return sum(count for work, count in facts.flows.minute.items() if work[0] == operation)


@cache
def _kinds(pattern: str) -> list[int]:
    numbers = numbers_of(())
    return [numbers[kind.name] for kind in OWN_PACK.kinds if fnmatchcase(kind.art, pattern)]


MEASURES: dict[str, Callable[[Facts, str], int]] = {
    "buildings": lambda facts, _: facts.world.count,
    "standing": lambda facts, kinds: int(facts.world.by_kind[_kinds(kinds)].sum()),
    "delivered": lambda facts, _: _shapes(facts, DELIVERED),
    "trashed": lambda facts, _: _shapes(facts, TRASHED),
    "mined": lambda facts, _: _shapes(facts, MINED),
    "unloaded": lambda facts, _: _shapes(facts, UNLOADED),
    "variety": lambda facts, _: len(facts.flows.counted(DELIVERED)),
    "shape": lambda facts, code: facts.flows.counted(DELIVERED)[parse_shape(code)],
    "paint": lambda facts, letter: facts.made.get((0, parse_colour(letter)), 0) // LITRE,
    "worked": _worked,
    "haul": lambda facts, _: max(
        (t for t, loads in facts.flows.hauls.values() if loads), default=0
    ),
    "score": lambda facts, _: facts.score,
    "orders": lambda facts, _: facts.orders_met,
    "level": lambda facts, _: max(facts.progress.levels.values(), default=0),
    "research": lambda facts, _: len(facts.progress.studied),
    "commissions": lambda facts, _: facts.progress.endless,
}
"""Those about shapes and paint are of the last minute."""


def check_measure(measure: str, subject: str) -> None:
    if measure not in MEASURES:
        raise InputError(f"a measure is one of {', '.join(MEASURES)}")
    if measure == "standing" and not _kinds(subject):
        raise InputError(f"no building is called {subject[:40]!r}")
    facts = Facts(World(0, None), Progress(), Flows(0), {}, 0, 0)
    MEASURES[measure](facts, subject)
