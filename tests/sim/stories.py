"""Seeded random factories, crowded enough for loops and jams, and random edits to them."""

import random
from dataclasses import dataclass
from functools import cache

from game.catalog.kind import Role
from game.catalog.schedule import Schedule, Stop
from game.catalog.settings import COMPARISONS
from game.world.area import Area
from game.world.commands import Build, Clear, Empty, Flush, Remove, Replace, SetBeltSpeed, SetGoal
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from game.world.rig import Rig
from tests.sim.geometry import across, flanges_of, plugs_of, ports_of, tiles_of

SIZE = 11
FEEDS = ("CrRgSbWy", "RuRu----", "crP-Cu--:cbSu--Wk", "----WuCu:SrSrSrSr")
CARRIERS = {
    "belt": 8, "corner": 6, "corner-mirrored": 6, "launcher": 3, "reader": 1,
    "splitter": 2, "splitter-mirrored": 2, "splitter-t": 2, "splitter-3": 1, "overflow": 2,
    "merger": 3, "merger-mirrored": 3, "merger-t": 2, "merger-3": 2,
    "rotator-cw": 1, "rotator-180": 1, "pin-pusher": 1, "swapper": 1, "trash": 1,
    "lift-up-1-forward": 1, "lift-down-1-left": 2, "lift-up-2-backward": 1,
    "lift-down-2-forward": 1,
}  # fmt: skip
MACHINES = {
    **CARRIERS, "cutter": 2, "cutter-mirrored": 1, "half-destroyer": 1, "stacker": 2,
    "bent-stacker": 2, "filter": 1, "painter": 3, "painter-mirrored": 2, "crystal-generator": 2,
}  # fmt: skip
PIPES = {
    "pipe": 4, "pipe-corner": 3, "pipe-t": 4, "pipe-cross": 4, "pipe-lift-1-left": 1,
    "pipe-entrance": 2, "pipe-exit": 2, "tank": 2, "well": 3, "paint-source": 1, "pump": 3,
    "mixer": 4, "painter": 1,
}  # fmt: skip
GATES = {
    "wire": 4, "wire-corner": 6, "wire-t": 9, "wire-cross": 9, "wire-bridge": 3,
    "wire-lift-1-left": 1, "wire-launcher": 2, "button": 1, "constant": 8, "display": 1, "and": 2,
    "or": 3, "xor": 3, "not": 6, "if": 2, "compare": 3, "analyzer": 2, "virtual-rotator-cw": 2,
    "virtual-half-destroyer": 1, "virtual-pin-pusher": 1, "virtual-stacker": 1,
    "virtual-unstacker": 1, "virtual-painter": 1, "virtual-crystal-generator": 1,
    "virtual-swapper": 1, "reader": 1, "filter": 1, "pump": 1, "tank": 1,
}  # fmt: skip
SETTINGS = {
    "paint-source": ("g",),
    "button": ("", "on"),
    "constant": ("", "conflict", "0", "1", "1", "-7", "50", "r", "g", *FEEDS),
    "compare": ("", *COMPARISONS),
}
# A reader and the goal steer a filter, the reader over a channel.
RADIO = diagram(
    """
    .  .  .  Jv .  .  .  .  .  .  T>
    I> >  >  M> >  >  8> >  >  >  F> >  T>
    .  .  .  .  .  .  Wv .  1v .  W^
    .  .  .  .  .  .  Wv .  .  .  +>
    .  .  .  .  .  .  +> .  5> .  +>
    .  .  .  .  .  .  .  .  .  .  Wv
    .  .  .  .  .  .  .  .  1v .  Wv
    .  .  .  .  .  .  .  .  .  .  Wv
    .  .  .  .  .  .  .  .  6> .  +>
    .  .  .  .  .  .  .  .  .  .  +> .  7<
    """,
    **{"8": "reader", "1": ("constant", "7"), "5": "channel-sender", "6": "channel-receiver"},
    **{"7": "goal-receiver", "+": "wire-cross"},
    F="filter",
    W="wire",
    J=("item-source", FEEDS[1]),
    I=("item-source", FEEDS[0]),
).moved(0, SIZE + 6)
SCHEDULES = [
    Schedule(wagons, tuple(Stop(*stop) for stop in stops)).text
    for wagons, *stops in (
        (1, ("A", 2), ("B", "empty")),
        (2, ("C", 1), ("A", 1), ("D", "empty"), ("B", 3)),
        (1, ("C", "full"), ("D", 1)),
        (8,),
    )
]
# Shapes go from A to B and paint from C to D, on a ring with a short cut.
RAILWAY = diagram(
    """
    .  .  L< =>  1> =>  Yv =>  2> =>  L^
    .  .  =v .   .  .   =v .   .  .   =v
    .  .  .  .   .  .   =v .   .  .   .
    I> .  .  .   .  .   =v .   .  .   .  .  >  T>
    J> .  A> .   .  .   3v .   .  .   B> .  >  R> T>
    .  .  .  .   .  .   =v .   .  .   .  .  T>
    .  .  Y> =>  => =>  +> =>  => =>  Y<
    .  .  .  .   .  .   =v .   .  .   .
    .  .  .  .   .  .   =v .   .  .   .  .  X> -> E>
    Q> .  C> .   .  .   =v .   .  .   D>
    .  .  .  .   .  .   =v .   .  .   .
    .  .  Lv =>  => =>  Y^ =>  => =>  L>
    """,
    **{"=": "rail", "+": "rail-cross", **{str(i + 1): ("depot", SCHEDULES[i]) for i in range(3)}},
    L="rail-corner",
    Y="rail-t",
    A=("loader", "A"),
    B=("unloader", "B"),
    C=("paint-loader", "C"),
    D=("paint-unloader", "D"),
    E="pipe-entrance",
    J=("item-source", FEEDS[0]),
    Q=("paint-source", "g"),
).moved(SIZE + 6, 0)


@dataclass(frozen=True, eq=False)
class Story:
    buildings: tuple
    rig: Rig
    belt_speed: int
    chapters: tuple
    """Ticks to run, then commands to give."""


class Plot:
    """Grows a layout from its open outlets, preferring buildings that link the most."""

    def __init__(self, rng, kinds, wetness, wiredness=0):
        self.rng, self.kinds, self.tiles = rng, kinds, {}
        self.wetness, self.wiredness = wetness, wiredness

    @property
    def buildings(self):
        return sorted(set(self.tiles.values()))

    def fits(self, building):
        inside = (0 <= x < SIZE and 0 <= y < SIZE and 0 <= z < 3 for x, y, z in tiles_of(building))
        return all(inside)

    def put(self, building):
        self.take({self.tiles[tile] for tile in tiles_of(building) if tile in self.tiles})
        self.tiles.update(dict.fromkeys(tiles_of(building), building))
        return [building]

    def take(self, buildings):
        self.tiles = {tile: b for tile, b in self.tiles.items() if b not in buildings}

    def links(self, building):
        return sum(self.meets(*port) for port in ports_of(building))

    def meets(self, is_inlet, tile, side):
        other = self.tiles.get(across(tile, side))
        return bool(other) and (not is_inlet, across(tile, side), side ^ 2) in ports_of(other)

    def anywhere(self, kind, setting=""):
        x, y, rotation = (self.rng.randrange(n) for n in (SIZE, SIZE, 4))
        return self.put(Building(kind, x, y, 0, rotation, setting))

    def ring(self):
        x, y = self.rng.randrange(SIZE - 1), self.rng.randrange(SIZE - 1)
        spots = ((x + 1, y), (x + 1, y + 1), (x, y + 1), (x, y))
        kinds = [self.rng.choice(["corner-mirrored"] * 3 + ["splitter-mirrored"]) for _ in spots]
        return [self.put(Building(kinds[r], *spots[r], 0, r))[0] for r in range(4)]

    def plumb(self, kinds=PIPES, connectors=flanges_of, start="well"):
        """Link something to an open paint or wire connector, if its tiles are free."""
        ends = [end for building in self.buildings for end in connectors(building)]
        ends = [end for end in ends if across(*end[1:]) not in self.tiles]
        if not ends:
            return self.anywhere(start)
        role, tile, side = self.rng.choice(ends)
        name, spot = self.rng.choices(list(kinds), list(kinds.values()))[0], across(tile, side)
        options, setting = [], self.rng.choice(SETTINGS.get(name, [""]))
        for rotation in range(4):
            for own, at, facing in connectors(Building(name, 0, 0, 0, rotation)):
                origin = (a - b for a, b in zip(spot, at, strict=True))
                b = Building(name, *origin, rotation, setting)
                free = self.fits(b) and not set(tiles_of(b)) & self.tiles.keys()
                if free and facing == side ^ 2 and (own != role or own == Role.BOTH):
                    options.append(b)
        if not options:
            return []
        chosen = self.rng.choice(options)
        far_end = {"pipe-entrance": "pipe-exit", "wire-launcher": "wire-catcher"}.get(name)
        exit_ = Building(far_end, *across(spot, side, self.rng.randint(2, 5)), side)
        tunnels = far_end and self.fits(exit_) and self.rng.random() < 0.6
        return self.put(chosen) + (self.put(exit_) if tunnels else [])

    def grow(self):
        if self.rng.random() < self.wiredness:
            return self.plumb(GATES, plugs_of, "not")
        if self.rng.random() < self.wetness:
            return self.plumb()
        ends = [p for b in self.buildings for p in ports_of(b) if not p[0] and not self.meets(*p)]
        if not ends:
            return self.anywhere("extractor")
        _, tile, side = self.rng.choice(ends)
        spot = across(tile, side)
        names = self.rng.choices(list(self.kinds), list(self.kinds.values()), k=5)
        options = [
            b
            for b in (Building(name, *spot, r) for name in names for r in range(4))
            if self.fits(b) and (True, spot, side ^ 2) in ports_of(b)
        ]
        standing = self.links(self.tiles[spot]) if spot in self.tiles else 0
        best = max(options, key=self.links, default=None)
        if not best or self.links(best) <= standing:
            return []
        catcher = Building("catcher", *across(spot, side, self.rng.randint(2, 5)), side)
        throws = best.kind == "launcher" and self.fits(catcher)
        return self.put(best) + (self.put(catcher) if throws else [])


@cache
def story(seed, conserving=False, trains=True):
    """With `conserving`, no machine makes more or fewer shapes than it takes."""
    rng = random.Random(seed)
    wired = seed % 2
    kinds = {
        **(CARRIERS if conserving else MACHINES),
        **({"filter": 5, "reader": 5} if wired else {}),
    }
    plot = Plot(rng, kinds, 0 if conserving else seed % 3 * 0.3, wired * 0.35)
    plot.ring()
    for building in diagram("Qv\n+>\nQ> M>", M="mixer").moved(2, 2) if plot.wetness else ():
        plot.put(building)
    for code in rng.choices(("CuCuCuCu", "RrRrRrRr") if conserving else FEEDS, k=3):
        plot.anywhere("item-source", code)
        for _ in range(rng.randint(20, 90)):
            plot.grow()
    buildings, gone = tuple(plot.buildings), []
    annexes = [RADIO] * (seed % 4 == 1) + [RAILWAY] * (trains and seed % 5 < 2)
    buildings += tuple(building for annex in annexes for building in annex)
    chapters = tuple(
        (
            rng.choice((0, 1, 7, 20, 33, 150, 500)),
            (*_edits(rng, plot, gone), *(c for a in annexes for c in _annex_edits(rng, a))),
        )
        for _ in range(16)
    )
    feeds = ("SgSgSgSg",) * 4 if conserving else FEEDS
    rig = Rig(feeds, ("r", "g", "b", "r"), *(rng.random() < 0.25 for _ in range(4)))
    return Story(buildings, rig, rng.choice((120, 150, 180)), ((900, ()), *chapters))


def _annex_edits(rng, annex):
    choice, building = rng.randrange(8), rng.choice(list(annex))
    if choice < 3:
        yield Remove(Layout.of([building]))
    elif choice < 6:
        yield Build(annex, Replace.ANYTHING)
    elif annex is RADIO:
        yield SetGoal(rng.choice(FEEDS))
    else:
        building = rng.choice([b for b in annex if b.kind == "depot" or "loader" in b.kind])
        settings = SCHEDULES if building.kind == "depot" else "ABCD"
        yield Build(Layout.of([building._replace(setting=rng.choice(settings))]), Replace.ANYTHING)


def _edits(rng, plot, gone):
    for choice in rng.choices(range(10), (5, 5, 4, 1, 1, 2, 1, 1, 1, 1), k=rng.randint(1, 3)):
        added = []
        if choice == 0:
            gone += rng.sample(plot.buildings, 1)
            plot.take(gone[-1:])
            yield Remove(Layout.of(gone[-1:]))
        elif choice == 1 and gone:
            added = plot.put(gone.pop())
        elif choice == 2:
            added = [b for _ in range(rng.choice((1, 3, 20))) for b in plot.grow()]
        elif choice == 3:
            x, y = rng.randrange(SIZE), rng.randrange(SIZE)
            spots = [(x + i, y + j, 0) for i in range(3) for j in range(3)]
            plot.take({plot.tiles[spot] for spot in spots if spot in plot.tiles})
            yield Clear(Area(x, y, x + 3, y + 3), 0)
        elif choice == 4:
            yield SetBeltSpeed(rng.choice((120, 150, 180)))
        elif choice == 5:
            added = plot.anywhere(rng.choice(("launcher", "catcher", "pipe-exit")))
        elif choice == 6:
            added = plot.ring()
        elif choice == 7:
            yield Flush(*rng.choice(plot.buildings)[1:4])
        elif choice == 8:
            yield Empty(Layout.of(rng.choices(plot.buildings, k=9)))
        elif choice == 9:
            row = rng.randrange(SIZE)
            old = [b for b in plot.buildings if b.y == row and plot.fits(b._replace(x=b.x + 1))]
            moved = Layout.of(old).moved(1, 0)
            plot.take(set(old))
            for building in moved:
                plot.put(building)
            yield Build(moved, Replace.ANYTHING, removing=Layout.of(old))
        standing = sorted(set(added) & set(plot.buildings))
        if standing:
            yield Build(Layout.of(standing), Replace.ANYTHING)
