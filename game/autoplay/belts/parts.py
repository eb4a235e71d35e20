"""The small groups of buildings that lines are made of. Each works one full belt."""

from functools import cache
from typing import NamedTuple

from game.catalog.kind import EAST, SOUTH, STEPS, WEST, Carries
from game.catalog.kinds import KINDS, NUMBER
from game.planning.starter.design import SHAPES, Scale
from game.planning.starter.designs import design
from game.world.arranging import Motion
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from game.world.site import Spot


class Gate(NamedTuple):
    """An open end: a part's own tile, and the side of it that is open."""

    x: int
    y: int
    side: int
    carries: Carries = SHAPES
    floor: int = 0

    def ahead(self, tiles: int) -> Spot:
        dx, dy = STEPS[self.side]
        return self.x + dx * tiles, self.y + dy * tiles

    def moved(self, motion: Motion) -> "Gate":
        x, y = motion.of_tile(self.x, self.y)
        return self._replace(x=x, y=y, side=motion.of_heading(self.side))


class Part(NamedTuple):
    layout: Layout
    inlets: tuple[Gate, ...] = ()
    outlets: tuple[Gate, ...] = ()

    @property
    def gates(self) -> tuple[Gate, ...]:
        return *self.inlets, *self.outlets

    @property
    def miners(self) -> list[Spot]:
        """The tiles that must lie on a field."""
        return [(b.x, b.y) for b in self.layout if KINDS[NUMBER[b.kind]].needs_field]

    def moved(self, motion: Motion) -> "Part":
        inlets, outlets = (tuple(gate.moved(motion) for gate in each) for each in self[1:])
        return Part(motion.of(self.layout), inlets, outlets)


@cache
def starter(job: str) -> Part:
    """The library's design, with its ends in the order of the operation's operands and results."""
    found = design(job, Scale.BELT)
    inlets, outlets = (
        tuple(Gate(e.x, e.y, e.side, e.carries) for e in sorted(ends, key=lambda e: e.number))
        for ends in (found.inputs, found.outputs)
    )
    return Part(found.layout, inlets, outlets)


@cache
def west_halves() -> Part:
    """The library's cutters need launchers, which the first goal for cutters is yet to unlock."""
    rows = """
        .  .  >  v
        s> C> T> v
        v  .  >  mv
        Sv C> T> v
        v  .  >  mv
        Sv C> T> v
        v  .  >  mv
        >  C> T> v
    """
    layout = diagram(rows.rstrip())
    return Part(layout, (Gate(0, 1, WEST),), (Gate(3, 7, SOUTH),))


def lone_extractor() -> Part:
    return Part(Layout.of([Building("extractor", 0, 0)]), (), (Gate(0, 0, EAST),))


def trash() -> Part:
    return Part(Layout.of([Building("trash", 0, 0)]), (Gate(0, 0, WEST),))


def label(words: str) -> Part:
    return Part(Layout.of([Building("label", 0, 0, setting=words)]))
