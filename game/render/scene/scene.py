"""What there is to draw: decides which nodes a snapshot and the terrain give."""

import math

import numpy as np

from game.catalog.kind import FLOORS, MINE, Setting
from game.catalog.kinds import by_kind
from game.render.art.atlas import Atlas
from game.render.art.slots import BADGE, BADGE_TILES, DOT, FIELD, Slots
from game.render.art.sprites import FRAMES, NO_SPRITE, VORTEX, Sprites
from game.render.scene.badges import badges_round
from game.render.scene.blocks.blocks import Blocks
from game.render.scene.buildings import Buildings, Looks, corners, within
from game.render.scene.captions import Captions
from game.render.scene.dissolve import Dissolve
from game.render.scene.draw_list import DrawList, Layer
from game.render.scene.ground import BLOCK_SHADE, BOLD_SHADE, NO_PRESENCE, NO_SHORES, Ground
from game.render.scene.items import add_items
from game.render.scene.land import Land
from game.render.scene.machines import add_machines
from game.render.scene.paint import add_paint
from game.render.scene.signals import add_cores, add_faces, add_settings
from game.render.scene.trains import add_names, add_trains
from game.render.scene.underground import Rock, add_signs, rock_of
from game.render.scene.work import add_work
from game.render.view.detail import (
    TERRAIN_PIXELS,
    map_opacity,
    shore_opacity,
    step_at,
    title_opacity,
)
from game.render.view.projection import Projection
from game.shapes.main_colour import main_colour
from game.shapes.value import Shape
from game.sim.snapshot import (
    NO_TRAFFIC,
    PULSE_PHASES,
    AreaSnapshot,
    Detail,
    Presence,
    Snapshot,
    Traffic,
)
from game.world.area import Area
from game.world.layout import Building, Layout
from game.world.terrain import Terrain

VORTEX_TICKS = 720
"""The vortex's moving parts take this many ticks for one loop."""
PULSE_TICKS = 128
"""A pulse of the presence map moves on to where the next one was in this many ticks."""
NOTHING_BUILT = AreaSnapshot(Area(0, 0, 0, 0), range(1), -1, Layout.of([]))

_HOME = corners(Layout.of([Building("vortex", 0, 0)]).rows)
"""The vortex is drawn even from afar, where the presence map would show a plain square."""
_CAPTION_SIZES = 5
_SHOWN, _FOOT = np.arange(FLOORS)[:, None], np.arange(FLOORS)
_WORDY = by_kind(lambda kind: kind.setting == Setting.TEXT)


class Scene:
    def __init__(self, terrain: Terrain | None, sprites: Sprites, atlas: Atlas) -> None:
        self.land = Land(terrain) if terrain else None
        self.slots = Slots(atlas, sprites)
        self.still = NOTHING_BUILT
        self.detail = Detail.NEAR
        self._sprites, self._atlas = sprites, atlas
        self._buildings = Buildings(self.still.buildings, self.still.area)
        self._overhead: Buildings | None = None
        self._blocks = Blocks(self.still.blocks, self.still.ends)
        self.blocks_built = self.lines_changed = 0
        """These count the edits that changed what fills blocks, and the changes of traffic."""
        self.bold_grid = self.is_plain = False
        self.presence: Presence | None = None
        self.dissolve = Dissolve()
        self._stations: list[Building] | None = None
        self._captions: tuple[object, Captions] = None, Captions(1)

        shadows, bases, arrows, tops = (
            layer.on(_SHOWN) for layer in (Layer.SHADOWS, Layer.BASES, Layer.ARROWS, Layer.TOPS)
        )
        bases, way, resting = bases + _FOOT, (sprites.arrows, arrows), sprites.resting_top.copy()
        resting[VORTEX] = sprites.top[VORTEX]
        shadow, base = (sprites.shadow, shadows), (sprites.base, bases)
        self._near = Looks.of(shadow, base, way, (sprites.top, tops))
        self._middle = Looks.of((sprites.resting_base, bases), way, (resting, tops))
        glass = np.where(sprites.rails == NO_SPRITE, sprites.whole, sprites.base)
        self._glass = Looks.of((glass, bases), way, (sprites.rails, tops))
        self._treads = Looks.of((sprites.treads, Layer.TREADS.on(_SHOWN)))

    @property
    def floor(self) -> int:
        return self.still.floors[-1]

    def show(
        self,
        still: AreaSnapshot,
        detail: Detail,
        traffic: Traffic = NO_TRAFFIC,
        presence: Presence | None = None,
    ) -> None:
        if still is not self.still:
            self._buildings = Buildings(still.buildings, still.area)
            self._overhead = Buildings(still.overhead, still.area) if still.overhead else None
            if not self._blocks.are(still.blocks, still.ends):
                before, self._blocks = self._blocks, Blocks(still.blocks, still.ends)
                self._blocks.follow(traffic)
                self.blocks_built += still.revision != self.still.revision
                self.lines_changed += not self._blocks.looks_like(before)
                self.lines_changed += not set(self._blocks.modules()) <= set(before.modules())
        self.lines_changed += self._blocks.follow(traffic)
        if presence is not self.presence:
            # Stations and seals are captions, which may move anywhere when one of them does.
            old, self._stations = self._stations, list(presence.stations) if presence else None
            self.lines_changed += self._sprites.patterned or old != self._stations
        self.dissolve.next_frame(presence)
        self.still, self.detail, self.presence = still, detail, presence

    def ground(self, projection: Projection) -> Ground:
        size, shores = projection.tile_size, NO_SHORES
        opacity = 1.0 if self.detail == Detail.FAR else map_opacity(size) * bool(self.presence)
        # A minimap is there to show where fields lie, so they fade later on it.
        fields = opacity * shore_opacity(size * (4 if self.is_plain else 1))
        if self.land and fields:
            shores = self.land.shores(projection.area(), self.land_step(projection))
        (fading, faint), (presence, share) = self.dissolve.maps()
        return Ground(
            self.land.terrain.seed if self.land else None,
            shores,
            fields,
            presence if opacity else NO_PRESENCE,
            opacity * share,
            self._block_shade,
            self._sprites.patterned,
            fading,
            opacity * faint,
        )

    def rock(self, projection: Projection) -> Rock:
        return rock_of(self.land.terrain.seed if self.land else None, projection, self._block_shade)

    @property
    def _block_shade(self) -> int:
        return 0 if self.is_plain else BOLD_SHADE if self.bold_grid else BLOCK_SHADE

    def captions(self, tile_size: float) -> Captions:
        """They are laid out for a few sizes to the octave, so that a zoom seldom redoes it."""
        has_titles = not self.is_plain and title_opacity(tile_size) > 0
        tile_size = 2 ** (round(_CAPTION_SIZES * math.log2(tile_size)) / _CAPTION_SIZES)
        modules = self._blocks.modules() if has_titles else []
        seals = (self._blocks, self.lines_changed) if self._sprites.patterned else None
        about = tile_size, modules, self._stations, seals, self.is_plain
        if about != self._captions[0]:
            self._captions = about, (captions := Captions(tile_size))
            captions.add_modules(modules)
            if self.presence and len(self.presence.stations):
                captions.add_stations(self.presence.stations, is_named=not self.is_plain)
            if self.presence and self._sprites.patterned:
                captions.add_seals(self.presence, self._blocks.colours())
        return self._captions[1]

    def land_step(self, projection: Projection) -> int:
        """On a minimap a whole field is only a few pixels wide."""
        pixels = 1 if self.is_plain else TERRAIN_PIXELS
        return step_at(projection.tile_size, pixels) if self.detail == Detail.FAR else 1

    def add_still(self, nodes: DrawList) -> None:
        near = self.detail == Detail.NEAR
        if self.land and self.floor == MINE:
            add_signs(nodes, self.land.terrain.seed, self.slots)
        elif self.land:
            self._add_land(nodes, self.land)
        self._buildings.add(nodes, self._near if near else self._middle, self.floor)
        if self._overhead:
            self._overhead.add(nodes, self._glass, self.floor + 1)
        if self._blocks:
            self._blocks.add_still(nodes, self._sprites.trunks, self.floor)
        if nodes.shows(Layer.TITLES):
            captions = self.captions(nodes.projection.tile_size)
            captions.draw(nodes, self.slots, self._sprites.trains.roundels)
        if near and nodes.shows(Layer.WORDS):
            lettered = self._buildings.with_settings(nodes)
            if len(lettered):
                add_settings(nodes, lettered, self.slots)
                self._add_words(nodes, lettered)
                add_names(nodes, lettered, self.slots)

    def add_moving(self, nodes: DrawList, snapshot: Snapshot) -> None:
        if self.presence:
            nodes.beat = int(snapshot.time * PULSE_PHASES / PULSE_TICKS) % PULSE_PHASES
        if len(snapshot.items):
            add_items(
                nodes,
                snapshot.items,
                snapshot.view.area,
                self._item_look,
                self._sprites.item_shadow,
                self.detail == Detail.NEAR,
                self.floor,
            )
        if len(snapshot.paint) and self.detail != Detail.FAR:
            add_paint(nodes, snapshot.paint, snapshot.view.area, self._sprites.panes, self.floor)
        if len(snapshot.signals) and self.detail != Detail.FAR:
            self._add_signals(nodes, snapshot)
        if self.detail == Detail.NEAR:
            frame = int(snapshot.belt_travel * 2 * FRAMES) % FRAMES
            self._buildings.add(nodes, self._treads, self.floor, frame)
            add_machines(nodes, snapshot.machines, snapshot.view.area, self._sprites, self.floor)
            if len(snapshot.work):
                self._add_work(nodes, snapshot)
        add_trains(nodes, snapshot, self._sprites.trains, self._item_look, self.detail, self.floor)
        if self._blocks:
            look = None if self.detail == Detail.FAR else self._item_look
            self._blocks.add_moving(nodes, snapshot, self._sprites.trunks, look, self.is_plain)
        self._add_vortex(nodes, snapshot.time)

    def _item_look(self, shape: Shape) -> tuple[int, int]:
        sprite = self.slots.sprite(shape)
        if sprite == NO_SPRITE:
            return int(self._sprites.dots[main_colour(*shape)]), 0
        return (sprite, 1) if self.detail == Detail.NEAR else (sprite + DOT, 0)

    def _add_land(self, nodes: DrawList, land: Land) -> None:
        if self.detail != Detail.FAR:
            self._add_fields(nodes, land)
        if self.detail == Detail.NEAR and nodes.shows(Layer.SCENERY):
            self._add_scenery(nodes, land)
        if nodes.shows(Layer.BADGES):
            self._add_badges(nodes, land.terrain)
        if self.presence:
            nodes.add(*_HOME, self._sprites.whole[VORTEX, 0], Layer.PLATES)

    def _add_scenery(self, nodes: DrawList, land: Land) -> None:
        xs, ys, varieties = land.scenery(nodes.projection.area().grown(1))
        free, scenery = ~self._buildings.stand_on(xs, ys), self._sprites.scenery
        nodes.add(xs[free], ys[free], scenery[varieties[free] % len(scenery)], Layer.SCENERY)

    def _add_fields(self, nodes: DrawList, land: Land) -> None:
        seen = nodes.projection.area().grown(1)
        fields, xs, ys, owners, lakes = land.patch(seen)
        if fields:
            looks = [self._field_sprite(f.shape) if f.bounds.meets(seen) else 0 for f in fields]
            nodes.add(xs, ys, np.take(looks, owners), Layer.FIELDS, within=seen)
        if len(lakes.xs):
            sprites = self._sprites.paint_fields[lakes.colours, lakes.corners]
            nodes.add(lakes.xs, lakes.ys, sprites, Layer.LAKES, 0.5, seen)

    def _field_sprite(self, shape: Shape) -> int:
        sprite = self.slots.sprite(shape)
        if sprite == NO_SPRITE:
            return self._sprites.plain_fields[main_colour(*shape)]
        return sprite + FIELD

    def _add_badges(self, nodes: DrawList, terrain: Terrain) -> None:
        seen, half = nodes.projection.area().grown(BADGE_TILES), BADGE_TILES // 2
        shapes, xs, ys, numbers = badges_round(terrain, seen)
        shown = np.flatnonzero(within(seen, xs, ys))
        sprites = self.slots.sprites(shapes, numbers[shown])
        shown, sprites = shown[sprites != NO_SPRITE], sprites[sprites != NO_SPRITE]
        nodes.add(xs[shown] - half, ys[shown] - half, sprites + BADGE, Layer.BADGES)

    def _add_words(self, nodes: DrawList, layout: Layout) -> None:
        rows, seen = layout.rows, nodes.projection.area().grown(3)
        rows = rows.compress(_WORDY[rows["kind"]] & within(seen, rows["x"], rows["y"]))
        if len(rows):
            sprites = np.array([self.slots.sprite(layout.settings[i]) for i in rows["setting"]])
            rows, sprites = rows[sprites != NO_SPRITE], sprites[sprites != NO_SPRITE]
            layers = Layer.WORDS.on(rows["floor"])
            nodes.add(*corners(rows), sprites + rows["rotation"] % 2, layers)

    def _add_work(self, nodes: DrawList, snapshot: Snapshot) -> None:
        work, area, parts = snapshot.work, snapshot.view.area, self._sprites.parts
        add_work(nodes, work, area, self._item_look, parts, self._atlas.poses, self.floor)

    def _add_signals(self, nodes: DrawList, snapshot: Snapshot) -> None:
        signals, area, sprites = snapshot.signals, snapshot.view.area, self._sprites.signals
        add_cores(nodes, signals, area, sprites.cores, self.floor)
        add_faces(nodes, signals, area, sprites, self.slots, self.floor)

    def _add_vortex(self, nodes: DrawList, time: float) -> None:
        """The vortex's frames are too many and too large to keep, so one sprite is made anew."""
        for area in self._buildings.vortices:
            if area.meets(nodes.projection.area()):
                sprite = self._sprites.parts[VORTEX, 0]
                self._atlas.restamp(sprite, self._sprites.vortex_parts(time / VORTEX_TICKS % 1))
                nodes.add(area.left, area.top, sprite, Layer.PARTS.on(self.floor))
