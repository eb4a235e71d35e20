"""The names and signs that modules, stations and lines have from afar. None covers another."""

from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.catalog.tables import EXTENTS
from game.kernels import Ints
from game.render.art.labels import TITLE_LETTERS, TITLE_SCALES, TITLE_TILES, Title
from game.render.art.seam_signs import SIGN_TILES, Sign
from game.render.art.slots import Slots
from game.render.art.sprites import NO_SPRITE
from game.render.art.train_sprites import MARK_TILES
from game.render.scene.draw_list import DrawList, Layer
from game.shapes.value import Shape
from game.sim.snapshot import NO_COLOUR, Figure, Presence
from game.world.layout import Layout

Boxes = NDArray[np.float64]
"""[caption, left or top or right or bottom], in tiles."""

_Subject = str | Shape | None

_TITLE_PIXELS = 7.5, 19
"""A module's name is as large as the module allows, with letters between these heights."""
_SIGN_PIXELS = 15, 46
_NAME_PIXELS, _ROUNDEL_PIXELS = 11, (9, 22)
_SEAL_PIXELS, _SEAL_PITCH = 16, 5
"""A seal is about so wide, and there is at most one in a square of so many widths."""
_MOST_NAMES = 200
_SCALES, _SIGNS = np.array(TITLE_SCALES), np.array(SIGN_TILES)


class Module(NamedTuple):
    box: tuple[int, int, int, int]
    name: str
    product: Shape | None
    """A shape, or 0 and a colour."""


class Captions:
    """They are laid out for a whole snapshot at one zoom, so strips that are drawn apart agree."""

    def __init__(self, tile_size: float) -> None:
        self._size = tile_size
        self._numbers: dict[_Subject, int] = {}
        self._pictures: list[Title | Sign | None] = []
        """Each subject has one. None stands for a station's roundel."""
        self._rows: list[tuple[float, ...]] = []
        """Each caption's picture, which of that one's sizes, its middle, its width and height."""
        self._table, self._boxes = np.empty((0, 6)), np.empty((0, 4))

    @property
    def boxes(self) -> Boxes:
        if len(self._table) != len(self._rows):
            self._table = np.vstack([self._table, self._rows[len(self._table) :]])
            middles, halves = self._table[:, 2:4], self._table[:, 4:] / 2
            self._boxes = np.hstack([middles - halves, middles + halves])
        return self._boxes

    def add_modules(self, modules: list[Module]) -> None:
        """The product stands beside the name or over it."""
        size, across = self._size, TITLE_TILES[0]
        scales = [s for s in TITLE_SCALES if s == 1 or s * TITLE_LETTERS * size < _TITLE_PIXELS[1]]
        scales = [s for s in scales if s * TITLE_LETTERS * size >= _TITLE_PIXELS[0]][::-1]
        signs = [s for s in SIGN_TILES if _SIGN_PIXELS[0] <= s * size <= _SIGN_PIXELS[1]][::-1]
        fit = cache(partial(_fit, scales, signs))
        for (left, top, right, bottom), name, product in modules if scales or signs else ():
            scale, sign = fit(right - left, bottom - top, bool(product))
            x, y = (left + right) / 2, (top + bottom) / 2
            dx, dy = (1, 0) if across * scale + sign <= right - left else (0, 1)
            if scale:
                self._add_title(name, scale, x + dx * sign / 2, y + dy * sign / 2)
            if sign:
                self._add_sign(product, sign, x - dx * across * scale / 2, y - dy * scale)

    def add_stations(self, stations: Layout, is_named: bool) -> None:
        """A station is a roundel, with its name on the first side that is free."""
        rows, size = stations.rows, self._size
        extents = EXTENTS[rows["kind"], rows["rotation"]]
        xs, ys = (rows[n] + extents[:, i::2].mean(1) for i, n in enumerate("xy"))
        mark = int(np.abs(MARK_TILES - np.clip(5 * size, *_ROUNDEL_PIXELS) / size).argmin())
        places, tiles = list(zip(xs.tolist(), ys.tolist(), strict=True)), int(MARK_TILES[mark])
        for x, y in places:
            self._add(None, mark, x, y, tiles, tiles)
        scale = int(_SCALES[np.abs(_SCALES * TITLE_LETTERS * size - _NAME_PIXELS).argmin()])
        if not is_named or scale * TITLE_LETTERS * size < _TITLE_PIXELS[0]:
            return
        wide, tall = np.multiply(TITLE_TILES, scale / 2)
        sides = np.array([(0, -1), (0, 1), (1, 0), (-1, 0)]) * (wide + tiles / 2, tall + tiles / 2)
        for place, setting in zip(places[:_MOST_NAMES], rows["setting"].tolist(), strict=False):
            for x, y in (
                (sides * 1.01 + place).tolist() if stations.settings[setting].strip() else ()
            ):
                if not _meeting(self.boxes, (x - wide, y - tall, x + wide, y + tall)).any():
                    self._add_title(stations.settings[setting], scale, x, y)
                    break

    def add_seals(self, presence: Presence, trunks: Ints) -> None:
        """A line is too thin for a pattern, so patterned discs name its colour here and there.

        `trunks` has the x, y and colour of points on trunks, which come before belts and pipes.
        """
        cells, area, step, _ = presence
        tiles = int(_SIGNS[np.abs(np.log(_SIGNS * self._size / _SEAL_PIXELS)).argmin()])
        figures, pitch = cells["figure"], tiles * _SEAL_PITCH
        rows, columns = np.nonzero((figures == Figure.BELT) | (figures == Figure.PIPE))
        lines = area.left + columns * step, area.top + rows * step, cells["colour"][rows, columns]
        xs, ys, colours = np.hstack([trunks, lines])
        is_clear = (xs % pitch < pitch - tiles) & (ys % pitch < pitch - tiles)
        xs, ys, colours = (each[is_clear & (colours > NO_COLOUR + 1)] for each in (xs, ys, colours))
        taken, half = self.boxes, tiles / 2
        for each in np.unique((ys // pitch << 32) + xs // pitch, return_index=True)[1].tolist():
            x, y = float(xs[each]) + 0.5, float(ys[each]) + 0.5
            if not _meeting(taken, (x - half, y - half, x + half, y + half)).any():
                self._add_sign((0, int(colours[each])), tiles, x, y)

    def draw(self, nodes: DrawList, slots: Slots, roundels: Ints) -> None:
        shown = np.flatnonzero(_meeting(self.boxes, nodes.projection.area().grown(1)))
        if not len(shown):
            return
        table, firsts = self._table[shown], np.zeros(len(self._pictures), int)
        pictures = table[:, 0].astype(int)
        for number in np.flatnonzero(np.bincount(pictures)).tolist():
            firsts[number] = slots.sprite(key) if (key := self._pictures[number]) else roundels[0]
        is_ready = (sprites := firsts[pictures]) != NO_SPRITE
        _, sizes, xs, ys, widths, heights = table[is_ready].T
        nodes.add_centred(xs, ys, sprites[is_ready] + sizes, Layer.TITLES, (widths, heights))

    def _add_title(self, text: str, scale: int, x: float, y: float) -> None:
        width, height = TITLE_TILES
        self._add(text, TITLE_SCALES.index(scale), x, y, width * scale, height * scale)

    def _add_sign(self, load: Shape | None, tiles: int, x: float, y: float) -> None:
        self._add(load, SIGN_TILES.index(tiles), x, y, tiles, tiles)

    def _add(self, subject: _Subject, size: int, x: float, y: float, wide: int, tall: int) -> None:
        if subject not in self._numbers:
            self._numbers[subject] = len(self._pictures)
            self._pictures.append(_picture_of(subject))
        self._rows.append((self._numbers[subject], size, x, y, wide, tall))


def _picture_of(subject: _Subject) -> Title | Sign | None:
    if isinstance(subject, str):
        return Title(subject)
    return Sign(subject, is_product=True) if subject else None


def _fit(
    scales: list[int], signs: list[int], width: int, height: int, has_product: bool
) -> tuple[int, int]:
    """The largest title and sign for a module, or 0. With room for one, the title gives way."""
    across, down = TITLE_TILES
    fitting = [s for s in signs if s <= min(width, height)] if has_product else []
    titles = [s for s in scales if across * s <= width and down * s <= height]
    pairs = ((t, s) for t in titles for s in fitting)
    pairs = ((t, s) for t, s in pairs if across * t + s <= width or down * t + s <= height)
    return next(pairs, (0, fitting[0]) if fitting else (titles[0] if titles else 0, 0))


def _meeting(boxes: Boxes, box: tuple[float, ...]) -> NDArray[np.bool_]:
    left, top, right, bottom = boxes.T
    return np.asarray((left < box[2]) & (right > box[0]) & (top < box[3]) & (bottom > box[1]))
