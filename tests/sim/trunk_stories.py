"""Random networks of trunks and mains among platforms with ports, and random edits to them."""

import random
from collections import defaultdict
from functools import cache
from itertools import product

from game.catalog.kind import Behaviour
from game.catalog.kinds import OWN_PACK
from game.world.blocks import in_block, port
from game.world.commands import Build, Empty, Remove, Replace, SetBeltSpeed
from game.world.layout import Building, Layout
from game.world.rig import Rig
from tests.sim.geometry import across
from tests.sim.stories import Story
from tests.sim.trunk_model import arms_of

_CARRYING = (Behaviour.TRUNK, Behaviour.INTAKE)
SIDE = 4
FEEDS = ("CuCuCuCu", "RrRrRrRr", "SbSbSbSb", "--------")
PIECES = [kind.name for kind in OWN_PACK.kinds if kind.behaviour in _CARRYING]
BLOCKS = list(product(range(-1, SIDE - 1), repeat=2))


@cache
def trunk_story(seed):
    rng = random.Random(seed)
    platforms = rng.sample(BLOCKS, 4)
    pieces = _ring(rng) if seed % 3 == 0 else []
    platforms = [block for block in platforms if block not in {_block(b)[:2] for b in pieces}]
    for _ in range(60):
        pieces += _next_piece(rng, pieces, platforms)
    ports = [b for piece in pieces for arm in arms_of(piece) for b in _port(rng, arm, platforms)]
    chapters, gone = [], []
    for _ in range(14):
        chapters.append((rng.choice((1, 7, 45, 130, 400)), _edits(rng, pieces, ports, gone)))
    rig = Rig(tuple(rng.choices(FEEDS, k=4)), tuple(rng.choices("rgb", k=4)))
    return Story((*pieces, *ports), rig, rng.choice((120, 150, 180)), ((700, ()), *chapters))


def _block(piece):
    return piece.x // 20, piece.y // 20, piece.floor


def _cells(piece):
    levels = [arm[0][2] for arm in arms_of(piece)]
    return {(*_block(piece)[:2], level) for level in range(min(levels), max(levels) + 1)}


def _ring(rng):
    corner = f"{rng.choice(('trunk', 'main'))}-corner-mirrored"
    places = ((1, 0), (1, 1), (0, 1), (0, 0))
    return [in_block(corner, x, y, 0, rotation) for rotation, (x, y) in enumerate(places)]


def _next_piece(rng, pieces, platforms):
    """Of some random pieces that fit, it takes the one that links the most."""
    taken = {cell for piece in pieces for cell in _cells(piece)} | {(*b, 0) for b in platforms}
    arms, scores = {arm for piece in pieces for arm in arms_of(piece)}, defaultdict(list)
    x, y = rng.choice(BLOCKS)
    for kind in rng.choices(PIECES, [1 if "lift" in name else 8 for name in PIECES], k=60):
        piece = in_block(kind, x, y, rng.choice((0, 0, 0, 1, 2)), rng.randrange(4))
        if not _cells(piece) & taken and all(0 <= cell[2] < 3 for cell in _cells(piece)):
            beyond = [(across(at, side), side ^ 2, not i, c) for at, side, i, c in arms_of(piece)]
            links = sum(
                arm in arms or (arm[0][:2] in platforms and not arm[0][2]) for arm in beyond
            )
            scores[links - 0.6 * len(beyond)].append(piece)
    return scores[max(scores)][:1] if scores else []


def _port(rng, arm, platforms):
    at, side, is_inlet, carries = arm
    x, y, level = across(at, side)
    if (x, y) not in platforms or level:
        return
    ends = ("catcher", "launcher") if carries == "trunk" else ("pipe-exit", "pipe-entrance")
    rotation = side ^ 2 if is_inlet else side
    for end in rng.sample(port(ends[is_inlet], x, y, rotation), rng.choice((2, 4, 12))):
        near = across(end[1:4], rotation, -1 if is_inlet else 1)
        far = across(near, rotation, -1 if is_inlet else 1)
        yield end
        if carries == "trunk" and is_inlet:
            yield Building("item-source", *near, rotation, rng.choice(FEEDS[:3]))
        elif carries == "trunk":
            yield Building(rng.choice(("belt", "rotator-cw")), *near, rotation)
            yield from [Building("trash", *far)] * (rng.random() < 0.8)
        elif is_inlet:
            yield Building("paint-source", *near, rotation, rng.choice("rg"))
        else:
            yield Building("pipe", *near, rotation)
            yield from [Building("pipe-entrance", *far, rotation)] * (rng.random() < 0.7)


def _edits(rng, pieces, ports, gone):
    commands = []
    for _ in range(rng.randint(1, 3)):
        roll, some = rng.random(), rng.sample(pieces, 1) + rng.sample(ports, min(len(ports), 3))
        if roll < 0.25:
            gone.append(Layout.of(rng.sample(some, rng.randint(1, len(some)))))
            commands.append(Remove(gone[-1]))
        elif roll < 0.55 and gone:
            commands.append(Build(gone.pop(rng.randrange(len(gone))), Replace.ANYTHING))
        elif roll < 0.8:
            kind = rng.choice([name for name in PIECES if name[:4] == some[0].kind[:4]])
            gone.append(Layout.of(some[:1]))
            commands.append(Build(Layout.of([some[0]._replace(kind=kind)]), Replace.ANYTHING))
        elif roll < 0.88:
            # A launcher in reach takes a catcher from its trunk.
            rivals = [b._replace(kind="launcher") for b in some if b.kind == "catcher"]
            behind = [Building(b.kind, *across(b[1:4], b.rotation, -2), b.rotation) for b in rivals]
            commands.append(Build(Layout.of(behind)))
        elif roll < 0.94:
            commands.append(Empty(Layout.of(some)))
        else:
            commands.append(SetBeltSpeed(rng.choice((120, 150, 180))))
    return tuple(commands)
