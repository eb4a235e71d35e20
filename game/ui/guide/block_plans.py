"""Enlarges a demonstration's diagram in which each word stands for a block."""

from collections.abc import Iterator
from itertools import pairwise

from game.catalog.kind import BLOCK, STEPS
from game.catalog.kinds import NUMBER
from game.catalog.tables import TRAITS
from game.planning.starter.design import Scale
from game.planning.starter.designs import design
from game.world.blocks import in_block, port
from game.world.layout import Building, Layout

_PORTS = {
    "item-source": ("launcher", -1),
    "trash": ("catcher", 1),
    "paint-source": ("pipe-entrance", -1),
    "pipe-entrance": ("pipe-exit", 1),
}
"""Each of these stands for a whole port, and lies a step behind or ahead of its every lane."""


def enlarged(words: Layout) -> Layout:
    return Layout.of(building for word in words for building in _meaning(word, words))


def _meaning(word: Building, words: Layout) -> Iterator[Building]:
    if word.kind in _PORTS:
        (kind, step), (dx, dy) = _PORTS[word.kind], STEPS[word.rotation]
        for end in port(kind, word.x, word.y, word.rotation):
            yield end
            yield word._replace(x=end.x + step * dx, y=end.y + step * dy, floor=end.floor)
    elif word.kind == "module":
        yield from design(word.setting, Scale.PORT).layout.moved(word.x * BLOCK, word.y * BLOCK)
    elif word.kind == "depot":
        yield from _track(word, words)
    else:
        yield _in_block(word)


def _in_block(word: Building) -> Building:
    return in_block(*word[:5])._replace(setting=word.setting)


def _track(depot: Building, words: Layout) -> Iterator[Building]:
    """A depot comes with a straight track between the two stations of its row."""
    stations = (_in_block(w) for w in words if w.y == depot.y and TRAITS["berth"][NUMBER[w.kind]])
    areas = [(Layout.of([station]).area(), station.y) for station in stations]
    for (west, y), (east, _) in pairwise(areas):
        for x in range(west.right, east.left):
            is_depot = x == depot.x * BLOCK + BLOCK // 2
            yield depot._replace(x=x, y=y) if is_depot else Building("rail", x, y)
