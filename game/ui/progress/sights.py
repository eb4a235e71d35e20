"""Surveys a factory for the finale: the places worth flying over, and their figures."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.campaign.flows import Flows
from game.campaign.games import referee_of
from game.catalog.kind import BLOCK, MINE, Behaviour, Family, Track
from game.catalog.kinds import by_kind
from game.kernels import Records
from game.sim.simulation import Simulation
from game.sim.tick.live import LITRE
from game.sim.tick.work import DELIVERED, MINED, UNLOADED
from game.world.area import Area

_MOST_SAMPLED = 200_000
_MACHINES = by_kind(lambda kind: kind.behaviour == Behaviour.MACHINE)
_EXTRACTORS = by_kind(lambda kind: kind.behaviour == Behaviour.SOURCE)
_PAINTERS = by_kind(lambda kind: bool(kind.litres) and kind.behaviour != Behaviour.WELL)
_TRUNKS = by_kind(lambda kind: kind.behaviour == Behaviour.TRUNK)
_DRILLS = by_kind(lambda kind: kind.behaviour == Behaviour.DRILL)
_STATIONS = by_kind(lambda kind: bool(kind.wagons))
_RAILS = by_kind(lambda kind: kind.track in (Track.RAIL, Track.CROSSING))
_LOGIC = by_kind(lambda kind: kind.family == Family.LOGIC)


class Sight(NamedTuple):
    x: float
    y: float
    span: float
    """So many tiles fill the window's height."""
    title: str
    figure: int
    words: str
    """They follow the figure."""
    floor: int = 0


class Survey(NamedTuple):
    sights: tuple[Sight, ...]
    """The vortex is first, and the whole factory last. What it lacks is left out."""
    figures: tuple[tuple[int, str], ...]


def survey(simulation: Simulation) -> Survey:
    world, flows = simulation.world, referee_of(simulation).flows
    numbers, trains = world.numbers(), len(simulation.railway.trains)
    kinds = world.buildings.rows["kind"][numbers]

    def count(which: NDArray[np.bool_]) -> int:
        return int(world.by_kind[which].sum())

    def sample(among: NDArray[np.integer]) -> Records:
        return world.buildings.rows[among[:: len(among) // _MOST_SAMPLED + 1]]

    delivered, mined, unloaded = (_shapes(flows, what) for what in (DELIVERED, MINED, UNLOADED))
    litres = sum(n for load, n in flows.made_and_used()[1].items() if not load[0]) // LITRE
    trunk = count(_TRUNKS) * BLOCK
    sights = [Sight(0, 0, 36, "The vortex", delivered, "shapes delivered a minute")]
    for which, span, title, figure, words in (
        (_EXTRACTORS, 44, "The fields", count(_EXTRACTORS), "extractors are at work"),
        (_MACHINES, 30, "The works", count(_MACHINES), "machines cut, turn, paint and stack"),
        (_PAINTERS, 40, "The paint shops", litres, "litres of paint a minute"),
        (_TRUNKS, 240, "The trunk roads", trunk, "tiles of trunks and mains"),
        (_STATIONS, 110, "The railway", trains, f"train{'s' * (trains != 1)} in service"),
        (_DRILLS, 130, "The mine", count(_DRILLS), "drills, far under the ground"),
        (_LOGIC, 24, "The thinking parts", count(_LOGIC), "wires and gates"),
    ):
        if figure and len(rows := sample(numbers[which[kinds]])):
            floor = MINE if which is _DRILLS else 0
            sights.append(Sight(*_busiest(rows, span), span, title, figure, words, floor))
    whole = _heart(sample(numbers))
    middle = (whole.left + whole.right) / 2, (whole.top + whole.bottom) / 2
    height = max(whole.height, whole.width / 1.5, 30) * 1.3
    sights.append(Sight(*middle, height, "Your mill", world.count, "buildings"))
    figures = (
        (world.count, "buildings"),
        (delivered, "delivered a minute"),
        (sum(simulation.ledger.delivered_so_far().values()), "delivered in all"),
        (mined, "mined a minute"),
        (trunk, "tiles of trunk"),
        (count(_RAILS), "tiles of rail"),
        (trains, "train" + "s" * (trains != 1)),
        (unloaded, "by train a minute"),
    )
    return Survey(tuple(sights), tuple(each for each in figures if each[0]))


def _shapes(flows: Flows, what: int) -> int:
    return sum(count for load, count in flows.counted(what).items() if load[0])


def _busiest(rows: Records, span: int) -> tuple[float, float]:
    """Find the middle of those buildings that share the fullest square of a grid."""
    squares = (rows["x"].astype(np.int64) // span << 32) + rows["y"] // span
    found, counts = np.unique(squares, return_counts=True)
    rows = rows[squares == found[counts.argmax()]]
    return float(rows["x"].mean()) + 0.5, float(rows["y"].mean()) + 0.5


def _heart(rows: Records) -> Area:
    """One long railway would shrink all the rest to a dot, so the outermost are left out."""
    (left, right), (top, bottom) = (np.percentile(rows[axis], (1, 99)) for axis in "xy")
    return Area(int(left), int(top), int(right) + 1, int(bottom) + 1)
