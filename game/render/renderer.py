"""Draws the world. A screen makes these calls once a frame:

camera.advance(seconds)
snapshot = runner.exchange(renderer.view(camera))
renderer.draw(window, camera, snapshot, ghosts)
"""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pygame

from game.catalog.kind import FLOORS, MINE
from game.catalog.kinds import PACKS
from game.render.art import patterns
from game.render.art.atlas import Atlas
from game.render.art.sprites import all_sprites
from game.render.pixels.vectors import ONE
from game.render.scene.draw_list import DrawList, over_map, world_layers
from game.render.scene.ghosts import Ghost, add_ghost
from game.render.scene.ground import changed_between
from game.render.scene.scene import NOTHING_BUILT, Scene
from game.render.software.back_end import SoftwareBackEnd, SoftwareWindow
from game.render.target.back_end import BackEnd, Behind
from game.render.target.overdraw import Overdraw
from game.render.target.window import Window
from game.render.view.camera import Camera
from game.render.view.detail import (
    MAP_UNTIL,
    MIDDLE_PATIENCE,
    PRESENCE_PIXELS,
    above_at,
    ahead,
    coarser,
    detail_at,
    lowest_moving,
    shore_opacity,
    sprite_opacity,
    step_at,
    still_area,
    title_opacity,
)
from game.render.view.projection import Projection
from game.sim.snapshot import Detail, Presence, Snapshot, View
from game.world.area import Area
from game.world.terrain import Terrain

CHORE_SECONDS = 0.001
"""A frame may spend this long on chores, which are work that could wait for a later frame.

Above 60 frames a second, chores keep to the same share of the time."""
_LOOK_AHEAD = (2, 6)
"""A view reaches ahead of a moving camera by this many frames: for items, and for buildings."""


@dataclass
class RenderOptions:
    """Any of these options may be changed between two frames."""

    scale: float = 1.0
    """Draw the world at this fraction of the window's size, at most 1, and stretch it."""
    lower_floors: bool = True
    floor_above: bool = True
    overdraw_cache: bool = True
    detail_levels: bool = True
    """If this is off, every zoom is drawn in near detail."""
    parallel: bool = True
    bold_grid: bool = False
    """Draw the grid of blocks strongly, as while something that snaps to it is in hand."""
    is_plain: bool = False
    """Leave out the grid and all names, as the minimap does."""


@dataclass
class Timings:
    """What the latest frame drew, and how long each of its steps took."""

    detail: Detail = Detail.NEAR
    sprites: int = 0
    """The length of the frame's draw list, which leaves out what came from the overdraw cache."""
    still_ms: float = 0.0
    list_ms: float = 0.0
    blit_ms: float = 0.0
    chores_ms: float = 0.0


class Renderer:
    """A renderer caches what it drew of one world, so another world needs a new one."""

    def __init__(self, terrain: Terrain | None, options: RenderOptions | None = None) -> None:
        self.options = options or RenderOptions()
        self.timings = Timings()
        self._terrain = terrain
        self._seen = self._still_area = NOTHING_BUILT.area
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._sprites = all_sprites(patterns.shown)
        self.atlas = Atlas(self._sprites)
        self.overdraw = Overdraw()
        self.scene = Scene(self._terrain, self._sprites, self.atlas)
        self._back_end: BackEnd[Any] = SoftwareBackEnd(self.atlas)
        self._nodes = DrawList()
        self._layers = world_layers(1, 0)
        self._projection = Projection(0, 0, 0, 0, 0)
        self._cached_look: tuple[object, ...] = ()
        self._revision, self._edition = 0, (0, 0)
        self._presence: Presence | None = None

    def view(self, camera: Camera) -> View:
        """The view to ask the simulation for. Call this once a frame: it tracks camera motion."""
        tile_size, seen = camera.zoom * self.options.scale, camera.area()
        area, later = (ahead(self._seen, seen, frames) for frames in _LOOK_AHEAD)
        detail = self._detail(tile_size)
        step = step_at(tile_size, PRESENCE_PIXELS) if detail == Detail.FAR else 1
        self._seen, self._still_area = seen, still_area(self._still_area, later, step)
        lowest = 0 if self.options.lower_floors and camera.floor != MINE else camera.floor
        floors = range(lowest, camera.floor + 1)
        view = View(area, self._still_area, floors, detail, step)
        if self.options.floor_above and MINE < camera.floor < FLOORS - 1:
            view = view._replace(above=above_at(tile_size))
        if detail != Detail.MIDDLE:
            return view
        lowest = lowest_moving(tile_size, camera.floor)
        return view._replace(
            lowest_moving=lowest, patience=MIDDLE_PATIENCE, blends=tile_size < MAP_UNTIL
        )

    def draw(
        self,
        window: Window | pygame.Surface,
        camera: Camera,
        snapshot: Snapshot | None,
        ghosts: Sequence[Ghost] = (),
        finish: bool = False,
    ) -> None:
        """Fill a window of the camera's size. With no snapshot yet, there is only the terrain.

        The snapshot may be of an earlier view. With `finish`, no work is put off to later frames,
        and the picture depends on nothing that was drawn before.
        """
        if isinstance(window, pygame.Surface):
            window = SoftwareWindow(window)
        if 0 in window.size or not window.is_seen:
            return
        if (self._sprites.patterned, self._sprites.packs) != (patterns.shown, PACKS):
            self._start_afresh()
        if not self._back_end.serves(window):
            self._back_end = window.back_end(self.atlas)
            self.overdraw.forget()
        edition = -1
        while edition < 0 or (finish and edition != self.atlas.edition):
            edition = self.atlas.edition
            self._draw(window, camera, snapshot, ghosts, finish)

    def picture(self, camera: Camera, snapshot: Snapshot | None) -> pygame.Surface:
        """Draw as for the window, with its back end and caches, but on a new surface."""
        window = self._back_end.unseen_window(camera.size) or SoftwareWindow.unseen(camera.size)
        self.draw(window, camera, snapshot)
        return window.picture()

    def caption_rects(self) -> list[pygame.Rect]:
        """Where the latest frame has names and signs in the window, which tags must keep off."""
        zoom, x, y, width, height = self._projection
        if not zoom:
            return []
        boxes = self.scene.captions(self._projection.tile_size).boxes
        boxes = (boxes * zoom + (x, y, x, y)) / ONE
        boxes = boxes[(boxes[:, 2:] > 0).all(1) & (boxes[:, :2] < (width, height)).all(1)]
        boxes[:, 2:] -= boxes[:, :2]
        return [pygame.Rect(box) for box in (boxes / self.options.scale).tolist()]

    def overdraw_rect(self) -> pygame.FRect:
        """Where the cached still layer lies in the window. It is empty while none is used."""
        held, screen = self.overdraw.area, self._projection.on_plane()
        edges = held.left - screen.left, held.top - screen.top, held.width, held.height
        return pygame.FRect(
            [edge / self.options.scale for edge in edges] if held.width else [0] * 4
        )

    def _draw(
        self,
        window: Window,
        camera: Camera,
        snapshot: Snapshot | None,
        ghosts: Sequence[Ghost],
        finish: bool,
    ) -> None:
        began, painted = time.perf_counter(), self.overdraw.painted
        resting = self._begin_frame(camera, snapshot, finish)
        seconds = CHORE_SECONDS * min(60 / window.rate, 1)
        self.scene.slots.next_frame(math.inf if finish else seconds)
        fading = self.scene.dissolve.frames_left
        cached = self._cached_still(snapshot if resting and not fading else None)
        if finish:
            _do_chores(self.overdraw.refresh(self._paint_still, self._back_end.strip_rows))
        listing = time.perf_counter()
        self._nodes.begin(self._projection, self._layers)
        if not cached:
            self.scene.add_still(self._nodes)
        if snapshot:
            self.scene.add_moving(self._nodes, snapshot)
        for ghost in ghosts:
            add_ghost(self._nodes, ghost, self._sprites, max(camera.floor, 0))
        sprites, blitting = self._nodes.count + self._nodes.ribbon_count, time.perf_counter()
        self._back_end.draw(self._nodes, None if cached else self._ground(self._projection), window)
        drawn = time.perf_counter()
        moment = snapshot and (snapshot.time, snapshot.still.revision)
        work = self.overdraw.painted, self.atlas.edition, self.atlas.used, fading
        window.world = self._projection, moment, work, sprites, self._nodes.layers.tobytes()
        if finish:
            _do_chores(chain(self.scene.slots.admit(), self.atlas.sharpen()))
        elif self.overdraw.painted - painted < window.width * window.height // 4:
            # A frame that had to redraw much of the cache has no time left for chores. New
            # pictures that were drawn at once have had some of that time, or all of it.
            seconds = self.scene.slots.seconds
            _do_chores(self._chores(resting, cached) if seconds >= 0 else iter(()), drawn + seconds)
        spans = np.diff([began, listing, blitting, drawn, time.perf_counter()]) * 1000
        self.timings = Timings(self.scene.detail, sprites, *spans.tolist())

    def _begin_frame(self, camera: Camera, snapshot: Snapshot | None, finish: bool) -> bool:
        """Set up for a frame. Returns whether the zoom is at rest."""
        projection = Projection.of(camera, self.options.scale)
        resting = finish or projection.zoom == self._projection.zoom
        self._projection = projection.snapped() if resting else projection
        self._back_end.parallel = self.options.parallel
        self.atlas.set_zoom(projection.zoom)
        detail = self._detail(projection.tile_size)
        if snapshot:
            # An earlier view's snapshot may lack what a closer detail would draw.
            detail = coarser(detail, snapshot.view.detail)
            self.scene.show(snapshot.still, detail, snapshot.traffic, snapshot.presence)
        else:
            self.scene.show(NOTHING_BUILT, detail)
        if finish:
            self.scene.dissolve.frames_left = 0
        self.scene.bold_grid, self.scene.is_plain = self.options.bold_grid, self.options.is_plain
        looks_up = self.scene.still.overhead is not None
        self._layers = world_layers(projection.tile_size, self.scene.floor, looks_up)
        if self.scene.presence and detail == Detail.MIDDLE:
            self._layers = over_map(self._layers, sprite_opacity(projection.tile_size))
        return resting

    def _cached_still(self, snapshot: Snapshot | None) -> bool:
        """Bring the cache up to date, unless the frame must draw its own, as while zooming."""
        screen, known, still = self._projection.on_plane(), self._known_pixels(), self.scene.still
        if not (snapshot and self.options.overdraw_cache and known.holds(screen)):
            self.overdraw.forget()
            return False
        step = snapshot.presence.step if snapshot.presence else 0
        look: tuple[object, ...] = (
            self.atlas.zoom,
            self.scene.detail,
            still.floors,
            step,
            still.overhead is None,
        )
        look = *look, self.scene.bold_grid, self.scene.blocks_built
        has_lines = title_opacity(self._projection.tile_size) > 0
        edition = self.atlas.edition, self.scene.lines_changed * has_lines
        edits = [area for revision, area in snapshot.edits if revision > self._revision]
        # A snapshot lists only the latest edits. If all are new, earlier ones may be missing.
        missed = still.revision != self._revision and len(edits) == len(snapshot.edits)
        if look != self._cached_look or missed:
            self.overdraw.forget()
        elif self._edition != edition:
            self.overdraw.outdate(self.overdraw.area)
        elif self._presence and snapshot.presence and self._presence is not snapshot.presence:
            changed = changed_between(self._presence, snapshot.presence)
            self.overdraw.outdate(self._projection.plane_of(changed))
        self._presence = snapshot.presence
        self._cached_look, self._revision, self._edition = look, still.revision, edition
        touched = [self._projection.plane_of(area.grown(step or 1)).grown(2) for area in edits]
        self.overdraw.cover(screen, known, touched, self._paint_still)
        return True

    def _known_pixels(self) -> Area:
        """The pixels that can be drawn whole, as no building outside the snapshot reaches them."""
        return self._projection.plane_of(self.scene.still.area.grown(-1)).grown(-2)

    def _paint_still(self, pixels: Area) -> None:
        projection = self._projection.showing(pixels)
        self._nodes.begin(projection, self._layers)
        self.scene.add_still(self._nodes)
        self._back_end.size_cache(self.overdraw.size)
        self._back_end.paint_cache(self._nodes, self._ground(projection))

    def _ground(self, projection: Projection) -> Behind:
        if self.scene.floor == MINE:
            return self.scene.rock(projection)
        return self.scene.ground(projection)

    def _chores(self, resting: bool, cached: bool) -> Iterator[None]:
        """The chores that show most come first. A frame may stop at each `yield`."""
        projection, land = self._projection, self.scene.land
        yield from self.scene.slots.admit()
        if resting:
            yield from self.atlas.sharpen()
        if cached:
            screen = projection.on_plane()
            yield from self.overdraw.fill_margins(screen, self._known_pixels(), self._paint_still)
            yield from self.overdraw.refresh(self._paint_still, self._back_end.strip_rows)
        if land and self.scene.floor != MINE and shore_opacity(projection.tile_size):
            yield from land.prepare(projection.area(), self.scene.land_step(projection))
        yield from self.scene.slots.evict_idle()

    def _detail(self, tile_size: float) -> Detail:
        return detail_at(tile_size) if self.options.detail_levels else Detail.NEAR


def _do_chores(chores: Iterator[None], deadline: float = math.inf) -> None:
    for _ in chores:
        if time.perf_counter() > deadline:
            return
