"""The one atlas, which holds every sprite in use at the present zoom.

It is a single run of pixels. A cell's rows lie one after another, each padded to `LANES`. Cells
are made when a draw list first asks for them, and all are dropped when the zoom changes or the
atlas is full, so there is nothing to defragment and the work of one frame is bounded by its screen.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from game.kernels import Ints, Record, Records, brief, fetch_and_add, inner, kernel
from game.render.art.pictures import RASTER, RUNGS, Picture, Pixels, Raster
from game.render.art.poses import MASK, POSES, Pool, apply_mask
from game.render.art.recipes import RECIPE, STAMP
from game.render.art.sprites import Sprites
from game.render.pixels.sharing import share
from game.render.pixels.vectors import LANES, ONE, resample
from game.world.table import append, contents, each, new_list

CELL = np.dtype(
    [
        ("start", np.int32),
        ("room", np.int32),
        ("left", np.int16),  # from the point by which the sprite is placed
        ("top", np.int16),
        ("width", np.int16),
        ("height", np.int16),
        ("made", np.bool_),
        ("draft", np.bool_),  # made from a raster of another size
    ],
    align=True,
)
SLOTS = 1024
"""A slot holds a picture that comes and goes, such as a shape or a label."""
SLOT_SPRITES = 8
_SLOT_STAMPS = 3
"""Each of a slot's sprites has room for this many stamps."""

Box = tuple[int, int, int, int]


class _Tables(NamedTuple):
    recipes: Records
    stamps: Records
    rasters: Records
    """[picture, rung]. The last rung is the picture at the very size needed."""
    drafted: Ints
    """[picture]: whether a cell was made from a raster of another size."""
    cells: Records
    masks: Records
    is_asked: NDArray[np.bool_]
    asked: Ints
    """It lists the cells asked for since the atlas was cleared, as only they need clearing."""


class Atlas:
    def __init__(self, sprites: Sprites, capacity: int = 1 << 23) -> None:
        self.pixels: Pixels = np.empty(capacity, np.uint32)
        self.used = 0
        """How many of the pixels hold cells."""
        self.zoom = 0
        """The width of a tile, in units of 1 / `ONE` pixel."""
        self.edition = 0
        """Counts the times that sprites have changed their look at one zoom."""
        self._sprites = sprites
        self._pictures: list[Picture | None] = [*sprites.pictures, *[None] * SLOTS]
        self._exact: dict[int, Raster] = {}
        spare = SLOTS * SLOT_SPRITES
        rasters = np.zeros((len(self._pictures), RUNGS + 1), RASTER)
        rasters[:-SLOTS, :RUNGS] = [picture.records for picture in sprites.pictures]
        self._tables = _Tables(
            np.concatenate([sprites.recipes, np.zeros(spare + POSES, RECIPE)]),
            np.concatenate([sprites.stamps, np.zeros(spare * _SLOT_STAMPS + POSES, STAMP)]),
            rasters,
            np.zeros(len(rasters), np.uint8),
            np.zeros(len(sprites.recipes) + spare + POSES, CELL),
            np.zeros(len(sprites.recipes) + spare + POSES, MASK),
            np.zeros(len(sprites.recipes) + spare + POSES, np.bool_),
            new_list(len(sprites.recipes) + spare + POSES),
        )
        tables, self.cells = self._tables, self._tables.cells
        self.poses = Pool.of(tables.recipes, tables.stamps, tables.masks, tables.cells)
        self._sharpened = False

    def set_zoom(self, zoom: int) -> None:
        """Sprites of one tile stay good for as long as a tile rounds up to the same size."""
        if -zoom // ONE != -self.zoom // ONE:
            self._tables.drafted[:] = 0
            self._clear()
        elif zoom != self.zoom:
            _outdate(self._tables, False)
        self.zoom = zoom

    def supply(self, sprites: Ints, parallel: bool = False) -> Ints:
        """Make a cell for each of the sprites that has none, and return those sprites."""
        tables, fresh = self._tables, self.used == 0
        while True:
            missing = new_list(len(sprites))
            used, size = _lay_out(tables, len(self.pixels), self.used, self.zoom, sprites, missing)
            if used >= 0:
                break
            if fresh:
                self.pixels = np.empty(2 * len(self.pixels), np.uint32)
            self._clear()
            fresh = True
        self.used = used
        if len(new := contents(missing)):
            share(
                lambda claimed, _: _make_cells(tables, self.pixels, self.zoom, new, claimed),
                size,
                parallel,
            )
        return new

    def restamp(self, sprite: int, stamps: Records) -> None:
        first = self._tables.recipes["first"][sprite]
        self._tables.stamps[first : first + len(stamps)] = stamps
        self.cells["made"][sprite] = False

    def fill_slot(self, slot: int, picture: Picture | None) -> int:
        """Put a picture in a slot, or empty it. Returns the number that stamps know it by."""
        number = len(self._sprites.pictures) + slot
        self._pictures[number] = picture
        self._exact.pop(number, None)
        self.poses.outdate(number)
        self._tables.rasters[number] = self._tables.drafted[number] = 0
        if picture:
            self._tables.rasters[number, :RUNGS] = picture.records
        return number

    def slot_sprite(self, slot: int) -> int:
        """The first of a slot's sprites."""
        return len(self._sprites.recipes) + slot * SLOT_SPRITES

    def define(self, sprite: int, stamps: Records, span: tuple[int, int] = (1, 1)) -> None:
        """Give one of a slot's sprites its recipe."""
        first = len(self._sprites.stamps) + (sprite - self.slot_sprite(0)) * _SLOT_STAMPS
        self._tables.recipes[sprite] = first, len(stamps), *span, 0
        self.restamp(sprite, stamps)

    def sharpen(self) -> Iterator[None]:
        """A chore: draw the pictures in use at their very size, then have their cells made anew."""
        size = math.ceil(self.zoom / ONE)
        for number in np.flatnonzero(self._tables.drafted).tolist():
            picture = self._pictures[number]
            self._tables.drafted[number] = 0
            if picture and picture.draw and size not in self._tables.rasters["size"][number]:
                self._exact[number] = Raster.of(picture.draw(size), size)
                self._tables.rasters[number, RUNGS] = self._exact[number].record()
                self._sharpened = True
                yield
        if self._sharpened:
            self._sharpened = False
            self.edition += 1
            self.cells["made"] &= ~self.cells["draft"]

    def sheet(self, size: tuple[int, int]) -> pygame.Surface:
        """The cells, tallest first and thinned out to fit, premultiplied, for the debug overlay."""
        cells = self.cells[self.cells["made"] & (self.cells["width"] > 0)]
        # Shelves waste some room, so the cells get a third more than they take up.
        needed = 1.35 * np.dot(cells["width"].astype(int), cells["height"])
        step = max(math.ceil(math.sqrt(needed / (size[0] * size[1]))), 1)
        sheet, x, y, shelf = np.zeros(size[::-1], np.uint32), 0, 0, 0
        for start, _, _, _, width, height, _, _ in cells[np.argsort(-cells["height"])].tolist():
            image = self.pixels[start : start + width * height].reshape(-1, width)[::step, ::step]
            if x + image.shape[1] > size[0]:
                x, y, shelf = 0, y + shelf, 0
            room = sheet[y : y + len(image), x : x + image.shape[1]]
            room[:] = image[: len(room), : room.shape[1]]
            x, shelf = x + image.shape[1], max(shelf, len(image) + 1)
        return pygame.image.frombytes(sheet.tobytes(), size, "BGRA")

    def surface(self, cell: Record) -> pygame.Surface:
        """A copy of a cell, with straight alpha."""
        size = int(cell["width"]), int(cell["height"])
        channels = self.pixels[cell["start"] :][: size[0] * size[1], None].view(np.uint8).copy()
        channels[:, :3] = channels[:, :3] * np.uint16(255) // np.maximum(channels[:, 3:], 1)
        return pygame.image.frombytes(channels.tobytes(), size, "BGRA")

    def _clear(self) -> None:
        _outdate(self._tables, True)
        self.used = 0


@brief
def _outdate(tables: _Tables, clears: bool) -> None:
    """Drop every cell, or else only have those of several tiles made anew."""
    for place in each(tables.asked):
        sprite = tables.asked[place]
        cell, recipe = tables.cells[sprite], tables.recipes[sprite]
        cell.made &= not clears and recipe.width * recipe.height == 1
        if clears:
            cell.room, tables.is_asked[sprite] = 0, False
    if clears:
        tables.asked[0] = 0


@brief
def _lay_out(
    tables: _Tables, capacity: int, used: int, zoom: int, sprites: Ints, missing: Ints
) -> tuple[int, int]:
    """Find room for the sprites that have no cell, and list them in `missing`.

    Returns the pixels now in use, or -1 if the atlas is full, and the pixels of the new cells.
    """
    total = 0
    for sprite in sprites:
        cell = tables.cells[sprite]
        if cell.made:
            continue
        if not tables.is_asked[sprite]:
            tables.is_asked[sprite] = True
            append(tables.asked, sprite)
        left, top, right, bottom = _bounds(tables, tables.recipes[sprite], zoom)
        cell.left, cell.top = left, top
        cell.width, cell.height = (right - left + LANES - 1) & -LANES, bottom - top
        size = cell.width * cell.height
        if size > cell.room:
            if used + size > capacity:
                return -1, 0
            cell.start, cell.room = used, size
            used += size
        cell.made, cell.draft = True, False
        append(missing, sprite)
        total += size
    return used, total


@kernel
def _make_cells(tables: _Tables, pixels: Pixels, zoom: int, sprites: Ints, claimed: Ints) -> None:
    while True:
        i = fetch_and_add(claimed, 1)
        if i >= len(sprites):
            return
        cell, recipe = tables.cells[sprites[i]], tables.recipes[sprites[i]]
        (across, down), right = _tile_size(recipe, zoom), _bounds(tables, recipe, zoom)[2]
        pixels[cell.start : cell.start + cell.width * cell.height] = 0
        for number in range(recipe.first, recipe.first + recipe.count):
            stamp = tables.stamps[number]
            _draw_stamp(pixels, cell, right, stamp, _raster(tables, stamp, zoom), across, down)
            if not _has_size(tables.rasters[stamp.picture], zoom):
                cell.draft = tables.drafted[stamp.picture] = True
        mask = tables.masks[sprites[i]]
        if mask.across or mask.down or mask.out:
            apply_mask(pixels, cell, mask, across)


@inner
def _tile_size(recipe: Record, zoom: int) -> tuple[float, float]:
    """A sprite is whole pixels, rounded up: neighbours may overlap by one but never leave a gap."""
    width, height = -(-recipe.width * zoom // ONE), -(-recipe.height * zoom // ONE)
    return width / recipe.width, height / recipe.height


@inner
def _raster(tables: _Tables, stamp: Record, zoom: int) -> Record:
    """The smallest raster of a stamp's picture that need not be enlarged, or else the largest."""
    rasters, size = tables.rasters[stamp.picture], -(-zoom // ONE)
    needed = size * math.sqrt(stamp.xx**2 + stamp.yx**2) - 0.01
    best = 0
    for rung in range(len(rasters)):
        # A raster left from another zoom would make the picture depend on what came before.
        if needed <= rasters[rung].size < rasters[best].size:
            best = rung if rung < RUNGS or rasters[rung].size == size else best
    return rasters[best]


@inner
def _has_size(rasters: Records, zoom: int) -> bool:
    found = False
    for rung in range(len(rasters)):
        found |= rasters[rung].size == -(-zoom // ONE)
    return found


@inner
def _bounds(tables: _Tables, recipe: Record, zoom: int) -> Box:
    across, down = _tile_size(recipe, zoom)
    left = top = 1 << 30
    right = bottom = -left
    for number in range(recipe.first, recipe.first + recipe.count):
        stamp = tables.stamps[number]
        box = _stamp_bounds(stamp, _raster(tables, stamp, zoom), across, down)
        left, top = min(left, box[0]), min(top, box[1])
        right, bottom = max(right, box[2]), max(bottom, box[3])
    bleed = int(recipe.bleed * across)
    left, top = max(left, -bleed), max(top, -bleed)
    right = min(right, int(recipe.width * across + 0.5) + bleed)
    bottom = min(bottom, int(recipe.height * down + 0.5) + bleed)
    return left, top, max(left, right), max(top, bottom)


@inner
def _stamp_bounds(stamp: Record, raster: Record, across: float, down: float) -> Box:
    """The pixels whose centres a stamp may touch."""
    u, v = raster.left + raster.width / 2, raster.top + raster.height / 2
    half_width, half_height = raster.width / 2 - 0.51, raster.height / 2 - 0.51
    x = ((stamp.xx * u + stamp.xy * v) / raster.size + stamp.dx) * across
    y = ((stamp.yx * u + stamp.yy * v) / raster.size + stamp.dy) * down
    wide = (abs(stamp.xx) * half_width + abs(stamp.xy) * half_height) / raster.size * across
    tall = (abs(stamp.yx) * half_width + abs(stamp.yy) * half_height) / raster.size * down
    return _nearest(x - wide), _nearest(y - tall), _nearest(x + wide), _nearest(y + tall)


@inner
def _draw_stamp(
    pixels: Pixels,
    cell: Record,
    right: int,
    stamp: Record,
    raster: Record,
    across: float,
    down: float,
) -> None:
    """Draw one stamp into a cell, by taking each of its pixels back to the raster."""
    determinant = stamp.xx * stamp.yy - stamp.xy * stamp.yx
    if abs(determinant) < 1e-4 or stamp.keep == 0:
        return
    box = _stamp_bounds(stamp, raster, across, down)
    left = cell.left + (max(box[0] - cell.left, 0) & -LANES)
    right = min(right, box[2])
    scale = raster.size * ONE / determinant
    du, dv = _nearest(stamp.yy * scale / across), _nearest(-stamp.yx * scale / across)
    address, width, height = raster.address, raster.width, raster.height
    keep, wash = stamp.keep, stamp.wash
    for row in range(max(cell.top, box[1]), min(cell.top + cell.height, box[3])):
        x, y = (left + 0.5) / across - stamp.dx, (row + 0.5) / down - stamp.dy
        u = _nearest((stamp.yy * x - stamp.xy * y) * scale - (raster.left + 0.5) * ONE)
        v = _nearest((stamp.xx * y - stamp.yx * x) * scale - (raster.top + 0.5) * ONE)
        at = cell.start + (row - cell.top) * cell.width + left - cell.left
        for count in range(right - left, 0, -LANES):
            resample(pixels, at, count, address, width, height, u, v, du, dv, keep, wash)
            at, u, v = at + LANES, u + du * LANES, v + dv * LANES


@inner
def _nearest(number: float) -> int:
    return math.floor(number + 0.5)
