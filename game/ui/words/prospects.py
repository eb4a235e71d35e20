"""How a shape compares with those that goals want."""

from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from game.campaign.standing import Standing
from game.shapes.codes import shape_layers
from game.shapes.value import Shape
from game.sim.query.ahead.foresight import Prospect


class Match(NamedTuple):
    shape: Shape
    fault: str = ""
    """It is empty for a shape that a goal wants as it is."""

    @property
    def words(self) -> str:
        return f"Nearly a goal's shape, but it {self.fault}." if self.fault else "A goal wants it."

    @property
    def glyph(self) -> str:
        return {"": "check", _TURNED: "rotate", _PAINTED: "paint-drop"}[self.fault]

    @property
    def colour(self) -> str:
        return "caution" if self.fault else "accent"


_TURNED, _PAINTED = "points the wrong way", "is the wrong colour"


def wanted_shapes(standing: Standing) -> tuple[Shape, ...]:
    """Those of the open goals, and of the standing orders."""
    goals = (each.goal for each in standing.open), (each.goal for each in standing.orders)
    return tuple(dict.fromkeys(line.shape for goal in chain(*goals) for line in goal.demands))


@lru_cache(maxsize=1024)
def best_match(shapes: tuple[Shape, ...], wanted: tuple[Shape, ...]) -> Match | None:
    """One of the shapes that is wanted, or else one that is a near miss."""
    hits = (Match(shape) for shape in shapes if shape in wanted)
    misses = (Match(s, fault) for s in shapes for goal in wanted if (fault := fault_of(s, goal)))
    return next(hits, None) or next(misses, None)


def loads_of(prospect: Prospect, match: Match | None) -> list[Shape | str]:
    """Its shapes, with the one that matches first, and the letters of its paints."""
    shapes = sorted(prospect.shapes, key=lambda shape: not match or shape != match.shape)
    return [*shapes, *prospect.colours]


def fault_of(shape: Shape, wanted: Shape) -> str:
    """Say what is wrong, unless the shape is right or needs more than one sort of step to mend."""
    have, want = shape_layers(shape), shape_layers(wanted)
    if have == want:
        return ""
    if any([layer[by:] + layer[:by] for layer in have] == want for by in (1, 2, 3)):
        return _TURNED
    return _PAINTED if _forms(have) == _forms(want) else ""


def _forms(layers: list[list[str]]) -> list[str]:
    return [part[0] for layer in layers for part in layer]
