"""The GPU back end, and its window."""

from collections.abc import Iterator
from itertools import product

import moderngl
import numpy as np
import pygame

from game.errors import InputError
from game.kernels import Ints
from game.render.art.atlas import Atlas
from game.render.art.profiles import profiles_at
from game.render.gpu.batches import Batcher
from game.render.gpu.device import Depth, Device, Sheet
from game.render.gpu.ground import Draw, upload_land, upload_rock
from game.render.gpu.quads import Quads
from game.render.gpu.strokes import StrokePainter
from game.render.scene.draw_list import DrawList, Layer
from game.render.scene.ground import Ground
from game.render.scene.relief import swells_of
from game.render.scene.sampling import sample_ground
from game.render.scene.strata import facets_of, strata_of
from game.render.target.back_end import BackEnd, Behind, Size
from game.render.target.window import Stroke, Window

_WORTH_SKIPPING = 8192
"""Uploading so many pixels that have not changed costs about as much as one more call."""


class Gpu:
    """A device as the game uses it: it gives each frame's window."""

    def __init__(self, device: Device) -> None:
        self.device, self.strokes = device, StrokePainter(device)
        self.atlas_owner: object = None
        """This is the back end whose atlas the device holds."""
        self._unseen: Sheet | None = None

    def desktop_window(self, size: Size) -> "GpuWindow":
        """The window that the context belongs to. moderngl does not follow its size."""
        return GpuWindow(self, Sheet(self.device.context.screen, size, is_upside_down=True))

    def unseen_window(self, size: Size) -> "GpuWindow":
        """All of one size share their pixels."""
        if not self._unseen or self._unseen.size != size:
            try:
                self._unseen = self.device.sheet(size)
            except moderngl.Error as error:
                raise InputError(f"the GPU failed: {error}") from error
        return GpuWindow(self, self._unseen)


class GpuWindow(Window):
    def __init__(self, gpu: Gpu, sheet: Sheet) -> None:
        super().__init__(sheet.size)
        self.gpu, self.sheet = gpu, sheet
        self._drawn: int | None = None
        """So many strokes have been drawn or covered. It is None while the pixels are undefined."""

    def back_end(self, atlas: Atlas) -> "GpuBackEnd":
        return GpuBackEnd(self.gpu, atlas)

    def picture(self) -> pygame.Surface:
        self.finish()
        pixels = bytearray(4 * self.width * self.height)
        self.sheet.framebuffer.read_into(pixels, (0, 0, *self.size), 4)
        self.gpu.device.check(at_once=True)
        picture = pygame.image.frombuffer(pixels, self.size, "RGBX")
        return pygame.transform.flip(picture, False, True) if self.sheet.is_upside_down else picture

    def cover(self) -> None:
        """The world is about to fill the window."""
        self._drawn = len(self.strokes)

    def finish(self) -> None:
        device = self.gpu.device
        with device.working():
            device.aim(self.sheet, (0, 0, *self.size))
            if self._drawn is None:
                self.sheet.framebuffer.clear(alpha=1)
            if strokes := self.strokes[self._drawn :]:
                self.gpu.strokes.draw(strokes)
            device.context.gc()
        device.check()
        self._drawn = len(self.strokes)

    def _draw(self, stroke: Stroke) -> None:
        """Strokes wait for `finish`, which draws them all at once."""


class GpuBackEnd(BackEnd[GpuWindow]):
    strip_rows = 1100

    def __init__(self, gpu: Gpu, atlas: Atlas) -> None:
        self._gpu, self._device, self._atlas = gpu, gpu.device, atlas
        self._batcher = Batcher(atlas)
        self._cache_size: Size = (1, 1)
        self._sheets: dict[str, Sheet] = {}

    def size_cache(self, size: Size) -> None:
        self._cache_size = size

    def paint_cache(self, nodes: DrawList, behind: Behind) -> None:
        with self._device.working():
            cache, area = self._sheet("cache", self._cache_size), nodes.projection.on_plane()
            ground, quads = self._upload_ground(nodes, behind), self._upload(nodes)
            for (left, x, width), (top, y, height) in product(
                _wrapped(area.left, area.width, cache.size[0]),
                _wrapped(area.top, area.height, cache.size[1]),
            ):
                self._device.aim(cache, (left, top, width, height), (x, y))
                ground()
                quads.draw(range(len(nodes.layers)), marks_all=True)

    def draw(self, nodes: DrawList, behind: Behind | None, window: GpuWindow) -> None:
        window.cover()
        size = nodes.projection.width, nodes.projection.height
        with self._device.working():
            if size == window.size:
                self._draw(nodes, behind, window.sheet)
                return
            self._draw(nodes, behind, small := self._sheet("small", size))
            self._device.aim(window.sheet, (0, 0, *window.size))
            self._device.draw("stretch", colours=small.framebuffer.color_attachments[0])

    def serves(self, window: object) -> bool:
        return isinstance(window, GpuWindow) and window.gpu is self._gpu

    def unseen_window(self, size: Size) -> GpuWindow | None:
        if not self._device.fault:
            with self._device.working():
                return GpuWindow(self._gpu, self._device.sheet(size))
        return None

    def _draw(self, nodes: DrawList, behind: Behind | None, sheet: Sheet) -> None:
        device, whole, quads = self._device, (0, 0, *sheet.size), self._upload(nodes)
        layers = range(len(nodes.layers))
        ground = None if behind is None else self._upload_ground(nodes, behind)
        if ground is None:
            device.aim(sheet, whole)
            corner = nodes.projection.on_plane()[:2]
            draw_still(device, self._sheet("cache", self._cache_size), corner, nodes.beat)
        elif nodes.beat is None:
            device.aim(sheet, whole)
            ground()
        else:
            # A pulse reads the pixels that it darkens, so what is still goes by way of the cache.
            self._cache_size = (
                max(self._cache_size[0], whole[2]),
                max(self._cache_size[1], whole[3]),
            )
            device.aim(still := self._sheet("cache", self._cache_size), whole)
            ground()
            quads.draw(layers[: Layer.TREADS], marks_all=True)
            device.aim(sheet, whole)
            draw_still(device, still, (0, 0), nodes.beat)
            layers = layers[Layer.TREADS :]
        quads.draw(layers, marks_all=False)

    def _upload(self, nodes: DrawList) -> Quads:
        batch, made = self._batcher.batch(nodes, self.parallel)
        atlas, table = self._atlas, self._device.tables["atlas"]
        if table.reserve(len(atlas.pixels)) or self._gpu.atlas_owner is not self._batcher:
            self._gpu.atlas_owner = self._batcher
            table.write(0, atlas.pixels[: atlas.used])
        elif len(made):
            for start, stop in _stretches(atlas, made):
                table.write(start, atlas.pixels[start:stop])
        profiles = profiles_at(nodes.projection.zoom if nodes.ribbon_count else 0)
        return Quads(self._device, batch, table, profiles)

    def _upload_ground(self, nodes: DrawList, behind: Behind) -> Draw:
        device, projection = self._device, nodes.projection
        if isinstance(behind, Ground):
            land = sample_ground(projection, behind, surveys=False)
            return upload_land(device, land, swells_of(behind.seed, projection))
        strata = strata_of(projection, behind, parallel=False, surveys=False)
        facets = facets_of(strata.corners, behind, projection.tile_size)
        return upload_rock(device, strata, facets, behind.seams.cells)

    def _sheet(self, name: str, size: Size) -> Sheet:
        if name not in self._sheets or self._sheets[name].size != size:
            self._sheets[name] = self._device.sheet(size)
        return self._sheets[name]


def draw_still(device: Device, still: Sheet, corner: tuple[int, ...], beat: int | None) -> None:
    """Copy the colours and levels from a sheet that wraps round, and make the map's flow pulse."""
    device.draw(
        "still",
        depth=Depth.SET,
        colours=still.framebuffer.color_attachments[0],
        levels=still.framebuffer.depth_attachment,
        corner=(corner[0] % still.size[0], corner[1] % still.size[1]),
        beat=-1 if beat is None else beat,
    )


def _wrapped(start: int, length: int, room: int) -> Iterator[tuple[int, int, int]]:
    """Cut a picture's side where the cache wraps: each part's start in both, and its length."""
    at = start % room
    yield 0, at, min(length, room - at)
    if length > room - at:
        yield room - at, 0, length - (room - at)


def _stretches(atlas: Atlas, sprites: Ints) -> list[list[int]]:
    """The start and stop of a few stretches of the atlas that hold some sprites' cells."""
    cells = atlas.cells.take(sprites)
    cells = cells.take(cells["start"].argsort())
    starts = cells["start"]
    stops = np.maximum.accumulate(starts + cells["width"].astype(np.int32) * cells["height"])
    apart = starts[1:] - stops[:-1] > _WORTH_SKIPPING
    edges = starts[np.append(True, apart)], stops[np.append(apart, True)]
    return list(np.stack(edges, 1).tolist())
