"""The things that are laid by dragging, and the pieces that each is made of."""

from typing import NamedTuple

from game.catalog.kind import Carries


class Line(NamedTuple):
    tool: str
    """The player holds this kind, which is the line's straight piece."""
    carries: Carries
    plain: tuple[str, ...]
    """A drag reshapes these pieces as it needs."""
    lift: str = ""
    """All the line's lifts count as locked while this one is."""
    pair: tuple[str, ...] = ()
    """These are the two ends of a leap over what is in the way."""
    crossing: str = ""
    """On this piece two lines cross and stay apart."""
    joins_across: bool = False
    """Whether a drag joins a line that it crosses."""
    ways_across: tuple[str, ...] = ()
    """Where the player has the choice, these name the usual way of crossing and then the other."""

    @property
    def is_one_way(self) -> bool:
        return self.carries == Carries.SHAPES or self.fills_blocks

    @property
    def fills_blocks(self) -> bool:
        return self.carries in (Carries.TRUNK, Carries.MAIN)

    @property
    def makes_buses(self) -> bool:
        return self.carries in (Carries.SHAPES, Carries.PAINT)


def _bends(stem: str, *more: str) -> tuple[str, ...]:
    return stem, *(f"{stem}-{end}" for end in ("corner", "corner-mirrored", "t", *more))


# fmt: off
BELT = Line("belt", Carries.SHAPES, ("belt", "corner", "corner-mirrored"), "lift-up-1-forward",
            ("launcher", "catcher"))
PIPE = Line("pipe", Carries.PAINT, _bends("pipe", "cross"), "pipe-lift-1-forward",
            ("pipe-entrance", "pipe-exit"), joins_across=True,
            ways_across=("Join pipes", "Go under pipes"))
WIRE = Line("wire", Carries.SIGNAL, _bends("wire", "cross"), "wire-lift-1-forward",
            ("wire-launcher", "wire-catcher"), "wire-bridge",
            ways_across=("Bridge wires", "Join wires"))
RAIL = Line("rail", Carries.TRAINS, _bends("rail"), crossing="rail-cross")
TRUNK, MAIN = (
    Line(stem, carries, (stem, f"{stem}-corner", f"{stem}-corner-mirrored"),
         f"{stem}-lift-up-1-forward", ways_across=("Join ports", "Pass ports by"))
    for stem, carries in (("trunk", Carries.TRUNK), ("main", Carries.MAIN))
)
# fmt: on
LINES = {line.carries: line for line in (BELT, PIPE, WIRE, RAIL, TRUNK, MAIN)}
LINE_OF = {kind: line for line in LINES.values() for kind in line.plain}
"""The key is the name of a plain piece."""
