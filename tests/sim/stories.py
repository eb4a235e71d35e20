"""Seeded random factories, crowded enough for loops and jams, and random edits to them."""

import random
from dataclasses import dataclass
from functools import cache

from game.catalog.kind import Role
from game.world.area import Area
from game.world.commands import Build, Clear, Empty, Flush, Remove, Replace, SetBeltSpeed
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from game.world.rig import Rig
from tests.sim.geometry import across, flanges_of, ports_of, tiles_of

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


@dataclass(frozen=True)
class Story:
    buildings: tuple
    rig: Rig
    belt_speed: int
    chapters: tuple
    """Ticks to run, then commands to give."""


class Plot:
    """Grows a layout from its open outlets, preferring buildings that link the most."""

    def __init__(self, rng, kinds, wetness):
        self.rng, self.kinds, self.wetness, self.tiles = rng, kinds, wetness, {}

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

    def plumb(self):
        """Link something to an open paint connector, if its tiles are free."""
        ends = [flange for building in self.buildings for flange in flanges_of(building)]
        if not ends:
            return self.anywhere("well")
        role, tile, side = self.rng.choice(ends)
        name, spot = self.rng.choices(list(PIPES), list(PIPES.values()))[0], across(tile, side)
        options = []
        for rotation in range(4):
            for own, at, facing in flanges_of(Building(name, 0, 0, 0, rotation)):
                origin = (a - b for a, b in zip(spot, at, strict=True))
                b = Building(name, *origin, rotation, "g" * (name == "paint-source"))
                free = self.fits(b) and not set(tiles_of(b)) & self.tiles.keys()
                if free and facing == side ^ 2 and (own != role or own == Role.BOTH):
                    options.append(b)
        if not options:
            return []
        chosen = self.rng.choice(options)
        exit_ = Building("pipe-exit", *across(spot, side, self.rng.randint(2, 5)), side)
        tunnels = name == "pipe-entrance" and self.fits(exit_) and self.rng.random() < 0.6
        return self.put(chosen) + (self.put(exit_) if tunnels else [])

    def grow(self):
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
def story(seed, conserving=False):
    """With `conserving`, no machine makes more or fewer shapes than it takes."""
    rng = random.Random(seed)
    plot = Plot(rng, CARRIERS if conserving else MACHINES, 0 if conserving else seed % 3 * 0.3)
    plot.ring()
    for building in diagram("Qv\n+>\nQ> M>", M="mixer").moved(2, 2) if plot.wetness else ():
        plot.put(building)
    for code in rng.choices(("CuCuCuCu", "RrRrRrRr") if conserving else FEEDS, k=3):
        plot.anywhere("item-source", code)
        for _ in range(rng.randint(20, 90)):
            plot.grow()
    buildings, gone = tuple(plot.buildings), []
    chapters = tuple(
        (rng.choice((0, 1, 7, 20, 33, 150, 500)), tuple(_edits(rng, plot, gone))) for _ in range(16)
    )
    feeds = ("SgSgSgSg",) * 4 if conserving else FEEDS
    rig = Rig(feeds, ("r", "g", "b", "r"), *(rng.random() < 0.25 for _ in range(4)))
    return Story(buildings, rig, rng.choice((120, 150, 180)), ((900, ()), *chapters))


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
