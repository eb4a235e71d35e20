"""Lays out things that follow one another as a graph from left to right, and draws its links."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from io import BytesIO
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import pygame

from game.ui.widgets.sheet import Box, Point, Sheet
from game.ui.widgets.theme import COLOURS


class Place(NamedTuple):
    column: int
    row: float
    band: int
    """A graph that is too long goes on below, from the left, as text does. This is the first row
    of the band that it is in."""


class Link(NamedTuple):
    source: str
    target: str
    places: tuple[Place, ...]
    """It has a place of its own in each column that it passes, so it never runs under a card."""


class Tree(NamedTuple):
    places: dict[str, Place]
    links: list[Link]
    columns: int
    rows: int


def laid_out(after: Mapping[str, Sequence[str]], most_columns: int) -> Tree:
    """`after` gives what each name follows. What is not itself in it is left out."""
    parents = {name: [each for each in own if each in after] for name, own in after.items()}
    depths, chains = _depths(parents), []
    for name, own in list(parents.items()):
        for place, parent in enumerate(own):
            passed = range(depths[parent] + 1, depths[name])
            chain = [parent, *(f"{parent} {name} {depth}" for depth in passed), name]
            for depth, (before, each) in zip(passed, pairwise(chain), strict=False):
                depths[each], parents[each] = depth, [before]
            own[place] = chain[-2]
            chains.append(chain)
    layers = [list[str]() for _ in range(max(depths.values(), default=0) + 1)]
    for name, depth in depths.items():
        layers[depth].append(name)
    bands = -(-len(layers) // most_columns)
    columns, top, places = -(-len(layers) // bands), 0, dict[str, Place]()
    for band in range(bands):
        own_layers = layers[band * columns :][:columns]
        height = max(map(len, own_layers))
        rows = _rows(own_layers, parents, height)
        places |= {name: Place(depths[name] % columns, top + rows[name], top) for name in rows}
        top += height
    links = [Link(chain[0], chain[-1], tuple(places[name] for name in chain)) for chain in chains]
    return Tree({name: places[name] for name in after}, links, columns, top)


def side_by_side(after: Mapping[str, Sequence[str]], most_columns: int) -> Tree:
    """Parts that are not linked are laid out each alone, and share a row where they fit."""
    parts = {name: {name} for name in after}
    for name, own in after.items():
        joined = parts[name].union(*(parts.get(each, ()) for each in own))
        parts |= dict.fromkeys(joined, joined)
    places, links = dict[str, Place](), list[Link]()
    left = top = columns = rows = 0
    for name, part in parts.items():
        if name not in places:
            tree = laid_out({each: after[each] for each in after if each in part}, most_columns)
            if left + tree.columns > most_columns:
                left, top = 0, rows
            move = partial(_moved, left, top)
            places |= {each: move(place) for each, place in tree.places.items()}
            links += [link._replace(places=tuple(map(move, link.places))) for link in tree.links]
            columns, rows = max(columns, left + tree.columns), max(rows, top + tree.rows)
            left += tree.columns + 1
    return Tree(places, links, columns, rows)


def _moved(columns: int, rows: int, place: Place) -> Place:
    return Place(place.column + columns, place.row + rows, place.band + rows)


def _depths(parents: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """A pack's goals may wait for each other in a ring, so the passes are counted."""
    depths = dict.fromkeys(parents, 0)
    for _ in parents:
        before = dict(depths)
        for name, own in parents.items():
            depths[name] = min(max((depths[each] + 1 for each in own), default=0), len(parents))
        if depths == before:
            break
    return depths


def _rows(
    layers: list[list[str]], parents: Mapping[str, Sequence[str]], height: int
) -> dict[str, float]:
    """Each stands as near as it can to those that it follows, and the first to those that follow
    them."""
    rows, children = dict[str, float](), defaultdict(list)
    for layer in layers:
        wishes = {}
        for name in layer:
            known = [each for each in parents[name] if each in rows]
            wishes[name] = fmean(rows[each] for each in known) if known else (height - 1) / 2
            for each in known:
                children[each].append(name)
        rows |= _spread(wishes, height)
    first = {name: fmean(rows[each] for each in children[name] or [name]) for name in layers[0]}
    return rows | _spread(first, height)


def _spread(wishes: Mapping[str, float], height: int) -> dict[str, float]:
    """Those that would overlap stand in a stack, about the middle of their wishes."""
    stacks: list[tuple[float, list[str]]] = []
    for name in sorted(wishes, key=wishes.__getitem__):
        top, names = min(wishes[name], height - 1), [name]
        while stacks and stacks[-1][0] + len(stacks[-1][1]) > top:
            names = stacks.pop()[1] + names
            top = fmean(wishes[each] - place for place, each in enumerate(names))
            top = min(max(top, 0), height - len(names))
        stacks.append((top, names))
    return {name: top + place for top, names in stacks for place, name in enumerate(names)}


class Grid(NamedTuple):
    """Where a tree's cards lie on a sheet."""

    room: Box
    pitch: Point
    card: Point
    corner: Point

    @classmethod
    def of(cls, tree: Tree, room: Box, card: Point, least_gap: Point, skipped: int) -> "Grid":
        """Cards narrow to fit the room, and the first `skipped` rows lie above it."""
        left, top, width, height = room
        across = min((width + least_gap[0]) / tree.columns, card[0] + 3 * least_gap[0])
        down = min(max(height / tree.rows, card[1] + least_gap[1]), card[1] + 4 * least_gap[1])
        size = min(card[0], across - least_gap[0]), card[1]
        spare = width - across * (tree.columns - 1) - size[0]
        above = max(height - down * tree.rows, 0) / 2 + (down - card[1]) / 2 - skipped * down
        return cls(room, (across, down), size, (left + spare / 2, top + above))

    def box(self, place: Place) -> Box:
        left, top = self.corner
        return left + place.column * self.pitch[0], top + place.row * self.pitch[1], *self.card

    def shows(self, place: Place) -> bool:
        top = self.box(place)[1]
        return self.room[1] <= top <= self.room[1] + self.room[3] - self.card[1]

    def rows_hidden(self, tree: Tree) -> int:
        return max(tree.rows - int(self.room[3] / self.pitch[1] + 1e-6), 0)

    def paint_links(self, sheet: Sheet, links: Iterable[tuple[Link, str]]) -> None:
        """Each comes with the name of its colour."""
        left, top, width, height = self.room
        rect = sheet.rect((left - 16, top, width + 32, height))
        paths = "".join(
            f'<path d="{self._path(link)}" fill="none" stroke="{COLOURS[colour]}" '
            'stroke-width="2" stroke-linejoin="round"/>'
            for link, colour in links
        )
        view = f"{left - 16} {top} {width + 32} {height}"
        svg = f'<svg width="{rect.width}" height="{rect.height}" viewBox="{view}">{paths}</svg>'
        sheet.image.blit(pygame.image.load(BytesIO(svg.encode()), "links.svg"), rect)

    def _path(self, link: Link) -> str:
        width, height = self.card
        x, y, *_ = self.box(link.places[0])
        path = f"M{x + width / 2} {y + height / 2}"
        for here, there in pairwise(link.places):
            (x, y, *_), (to_x, to_y, *_) = self.box(here), self.box(there)
            x, y, end = x + width, y + height / 2, to_y + height / 2
            if here.band == there.band:
                middle = (x + to_x) / 2
                path += f" H{x} C{middle} {y} {middle} {end} {to_x} {end}"
            else:
                gutter = self.box(there._replace(row=there.band))[1] - (self.pitch[1] - height) / 2
                path += (
                    f" H{x + 4} q6 0 6 6 V{gutter - 6} q0 6 -6 6 H{to_x - 4} q-6 0 -6 6"
                    f" V{end - 6} q0 6 6 6 H{to_x}"
                )
        return path
