"""The recipes of all the sprites that the catalog and the art give. A sprite is a number."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from game.catalog.kind import PAINTWORKS, Behaviour, Carries, Kind, Role
from game.catalog.kinds import CHANGING, KINDS, NUMBER, PACKS, by_kind, following_packs
from game.catalog.looks import MovingPart, Pane
from game.catalog.tables import EXTENTS, MAX_KINDS
from game.kernels import Ints, Records
from game.render.art.files import (
    COLOURS,
    GROUND,
    UNITS,
    art_names,
    read_svg,
)
from game.render.art.panes import FILLS, PAINT_TINTS, WIDTHS, pool_places, stream_pictures
from game.render.art.patterns import lake_picture, seal_picture
from game.render.art.pictures import SHADOW_MARGIN, Picture, shadow_of
from game.render.art.recipes import (
    FLIP,
    RECIPE,
    STAY,
    Transform,
    in_tile,
    layered,
    shift,
    stamp,
    turn,
)
from game.render.art.signal_sprites import SignalSprites
from game.render.art.tints import BLACK, mixed, tint
from game.render.art.train_sprites import TrainSprites
from game.render.art.trunk_sprites import TrunkSprites
from game.sim.snapshot import PANES, Stall

NO_SPRITE = -1
FRAMES = 64
"""In a machine's period, and in the half tile after which a belt looks the same again."""
VORTEX = NUMBER["vortex"]
PARTS_UNDER = by_kind(lambda kind: kind.looks.parts_under)

_JUNCTIONS = (Behaviour.SPLITTER, Behaviour.OVERFLOW, Behaviour.MERGER)
_TREADED = (Behaviour.BELT, *_JUNCTIONS)
_PHASED = (Behaviour.SOURCE, Behaviour.MACHINE, *_JUNCTIONS, *PAINTWORKS)
"""A snapshot gives the phases of these. Other kinds' parts are drawn at rest."""
_BADGED = {
    Stall.NO_PAINT: ("stall-no-paint", (Behaviour.MACHINE, *PAINTWORKS)),
    Stall.OTHER_COLOUR: ("stall-other-colour", PAINTWORKS),
    Stall.BLOCKED: ("stall-blocked", (Behaviour.MACHINE,)),
    Stall.SHUT: ("sign-shut", (Behaviour.PUMP,)),
}
"""The stalls that are worth a badge. A full pipe, or an extractor to spare, is no trouble."""
_SHORES = {"paint-field-cape": 0b0001, "paint-field-shore": 0b0011, "paint-field-bay": 0b1011}
"""The corners that each has in the paint: a bit each, clockwise from the top left."""
_QUARTERS = turn(np.arange(4) * 90)
_VORTEX_FRAMES = 2160
_PART_BLEED = 0.25
_SHADOW_FALLS = shift(0.04, 0.09)
_SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="128" height="128">{}</svg>'
_SQUARE = '<rect width="128" height="128" fill="#fff"/>'
_DOT = '<circle cx="64" cy="64" r="25" fill="#fff"/>'


class Sprites:
    """The tables of buildings are by [kind, rotation], with `NO_SPRITE` where a kind has none."""

    def __init__(self, patterned: bool) -> None:
        self.patterned, self.packs = patterned, PACKS.copy()
        self.pictures: list[Picture] = []
        self._numbers: dict[str, int] = {}
        self._stamps: list[Records] = []
        self._recipes: list[Records] = []
        self._stamp_count = self._sprite_count = 0

        tables = np.full((10, MAX_KINDS, 4), NO_SPRITE, np.int32)
        self.shadow, self.base, self.whole = tables[:3]
        self.top, self.resting_top = tables[3:5]
        """What covers items: without the parts that move, and with them at rest."""
        self.parts, self.treads = tables[5:7]
        """The first of `FRAMES` sprites. The vortex has one, which is made anew every frame."""
        self.resting_base, self.arrows, self.rails = tables[7:]
        """The base with any parts that lie under items; a belt's direction, for when its treads are
        too small to see; and its edges, by which it shows from the floor below."""
        self.panes = np.full((MAX_KINDS, 4, PANES), NO_SPRITE, np.int32)
        """[kind, rotation, pane]: the first of its sprites, which go by colour and then fill."""
        for number in NUMBER.values():
            if not KINDS[number].fills_block:
                self._add_kind(number, KINDS[number])
        self._add_marks()
        self._add_stalls()
        self.signals = SignalSprites(self._art, self._keep, self._add)
        self._add_land()
        seals = [self._keep(seal_picture(c)) for c in range(len(COLOURS))] if patterned else []
        self.trains = TrainSprites(self._art, self._add, self.dot, seals)
        self.trunks = TrunkSprites(self._art, self._add, seals)
        phases = np.arange(_VORTEX_FRAMES) / _VORTEX_FRAMES
        self._vortex = layered(*self._parts(KINDS[VORTEX], STAY, phases))
        self.stamps, self.recipes = np.concatenate(self._stamps), np.concatenate(self._recipes)

    def vortex_parts(self, phase: float) -> Records:
        return self._vortex[round(phase * _VORTEX_FRAMES) % _VORTEX_FRAMES]

    def field(self, colour: int) -> list[Records]:
        """The stamps of a shape field's tile: opaque, so that tiles may overlap by a pixel."""
        return [
            stamp(self._square, STAY, tint(GROUND)),
            stamp(self._art("field"), STAY, tint(mixed(COLOURS[colour], GROUND, 0.25))),
        ]

    def _add_kind(self, number: int, kind: Kind) -> None:
        size = _span(number, 0)
        spans = np.array([_span(number, rotation) for rotation in range(4)])
        flip = FLIP if kind.mirrored else STAY
        placed = shift(*spans.T / 2) @ _QUARTERS @ flip @ shift(-size[0] / 2, -size[1] / 2)
        base = [stamp(self._art(kind.art, size), placed)]
        top_art = f"{kind.art}.top"
        top = [stamp(self._art(top_art, size), placed)] if top_art in art_names() else []
        resting = self._parts(kind, placed, np.array(0.0))
        shadow = self._shadow(kind.art, base + top, size)
        fallen = _SHADOW_FALLS @ placed @ shift(-SHADOW_MARGIN, -SHADOW_MARGIN)

        self.shadow[number] = self._add([stamp(shadow, fallen)], spans, bleed=0.5)
        under, over = (resting, []) if kind.looks.parts_under else ([], resting)
        self.base[number] = self._add(base, spans)
        self.resting_base[number] = self._add(base + under, spans) if under else self.base[number]
        self.top[number] = self.resting_top[number] = self._add(top + over, spans)
        if resting and number == VORTEX:
            self.top[number], self.parts[number] = self._add(top, spans), self._add(resting, spans)
        elif resting and kind.behaviour in _PHASED:
            frames = self._parts(kind, placed[:, None], np.arange(FRAMES) / FRAMES)
            self.top[number] = self._add(top, spans)
            self.parts[number] = self._add(frames, spans[:, None], _PART_BLEED)[:, 0]
        if marks := _tread_marks(KINDS[NUMBER[kind.art]]):
            treads = [stamp(self._art("tread"), placed[:, None] @ mark) for mark in marks]
            self.treads[number] = self._add(treads)[:, 0]
            base += [frames[:, FRAMES // 2] for frames in treads]
        if f"{kind.art}.rails" in art_names() and kind.behaviour == Behaviour.BELT:
            self.arrows[number] = self._add([stamp(self._art("way"), placed @ marks[2][0])])
            self.rails[number] = self._add([stamp(self._art(f"{kind.art}.rails"), placed)])
        self.whole[number] = self._add(base + top + resting, spans)
        for index, pane in enumerate(kind.looks.panes):
            layers = self._pane(pane, placed[:, None, None], size)
            self.panes[number, :, index] = self._add(layers, spans[:, None, None])[:, 0, 0]

    def _pane(self, pane: Pane, placed: Transform, size: tuple[int, int]) -> list[Records]:
        """[rotation, colour, fill]"""
        widths = [self._keep(picture) for picture in stream_pictures(pane.streams, size)]
        tints = np.array(PAINT_TINTS)[:, None]
        return [
            stamp(np.repeat(widths, FILLS // WIDTHS), placed, tints),
            *(stamp(self._art("pool"), placed @ place, tints) for place in pool_places(pane)),
            *(self._seal(pane, placed) if self.patterned else ()),
        ]

    def _seal(self, pane: Pane, placed: Transform) -> list[Records]:
        """It moves with the building, but does not turn with it."""
        if not (centre := pane.seal or next((pool[:2] for pool in pane.pools), None)):
            return []
        x, y, _ = np.moveaxis(placed @ (centre[0] / UNITS, centre[1] / UNITS, 1), -1, 0)
        seals = [[self._keep(seal_picture(colour))] for colour in range(len(COLOURS))]
        return [stamp(seals, shift(x - 0.5, y - 0.5))]

    def _parts(self, kind: Kind, placed: Transform, phases: NDArray[np.float64]) -> list[Records]:
        size = _span(NUMBER[kind.name], 0)
        poses = [(motion, *_pose(motion, phases)) for motion in kind.looks.motion]
        return [
            stamp(self._art(f"{kind.art}.{m.part}", size), _mounted(m, placed, moved), fade)
            for m, moved, fade in poses
        ]

    def _add_marks(self) -> None:
        self._square = self._keep(Picture.of_svg(_SVG.format(_SQUARE).encode()))
        self.dot = dot = self._keep(Picture.of_svg(_SVG.format(_DOT).encode()))
        self.dots = self._add([stamp(dot, STAY, [tint(colour) for colour in COLOURS])])
        """[colour]: stands in for a shape that is not in the atlas yet."""
        self.item_shadow = int(self._add([stamp(dot, STAY, tint(BLACK, 0.6))]))
        sizes = 2 ** np.arange(8)
        self.blocks = self._add([stamp(self._square, turn(0, sizes))], np.stack([sizes] * 2, -1))
        """[n]: a white square of 2ⁿ tiles."""
        at_edges = in_tile(_QUARTERS @ shift(0.5, 0) @ turn([180, 0, 0])[:, None])
        self.port_marks, self.flange_marks, self.plug_marks = (
            self._add([stamp([[self._art(n)] for n in names], at_edges[: len(names)])], bleed=0.5)
            for names in (
                ("inlet", "outlet"),
                ("paint-inlet", "paint-outlet", "paint-port"),
                ("wire-inlet", "wire-outlet", "wire-port"),
            )
        )
        """[role, side]"""

    def _add_stalls(self) -> None:
        self.stalls = np.full((MAX_KINDS, len(Stall)), NO_SPRITE, np.int32)
        """[kind, stall]"""
        for stall, (art, behaviours) in _BADGED.items():
            badged = [n for n in NUMBER.values() if KINDS[n].behaviour in behaviours]
            self.stalls[badged, stall] = self._add([stamp(self._art(art))])

    def _add_land(self) -> None:
        names = sorted(
            name for name in art_names() if name.startswith("scenery-") and "/" not in name
        )
        self.scenery = np.concatenate(
            [self._add([stamp(self._art(name), in_tile(_QUARTERS))]) for name in names]
        )
        self.paint_fields = self._add_paint_fields()
        """[colour, corners]: a tile that lies between the centres of four of the map's."""
        self.plain_fields = [int(self._add(self.field(c))) for c in range(len(COLOURS))]
        """[colour]: a shape field without its icon."""

    def _add_paint_fields(self) -> Ints:
        tints = [tint(colour, towards=GROUND, by=0.45) for colour in COLOURS]
        tiles = {0b1111: [stamp(self._art("paint-field"), STAY, tints)]}
        if self.patterned:
            tiles[0b1111].append(stamp([self._keep(lake_picture(c)) for c in range(len(COLOURS))]))
        for art, corners in _SHORES.items():
            for turns, turned in enumerate(in_tile(_QUARTERS)):
                tiles[corners * 0x11 << turns >> 4 & 15] = [stamp(self._art(art), turned, tints)]
        for one, opposite in ((1, 4), (2, 8)):
            tiles[one | opposite] = tiles[one] + tiles[opposite]
        sprites = np.full((len(COLOURS), 16), NO_SPRITE, np.int32)
        for corners, layers in tiles.items():
            sprites[:, corners] = self._add(layers)
        return sprites

    def _add(
        self, layers: list[Records], spans: Ints | tuple[int, int] = (1, 1), bleed: float = 0
    ) -> Ints:
        """Number a sprite for each element of the layers, which are arrays of stamps."""
        if not layers:
            return np.array(NO_SPRITE)
        stamps = layered(*layers)
        order = np.arange(stamps.size // len(layers)).reshape(stamps.shape[:-1])
        recipes = np.empty(order.shape, RECIPE)
        recipes["first"], recipes["count"] = self._stamp_count + order * len(layers), len(layers)
        recipes["width"], recipes["height"] = np.moveaxis(np.asarray(spans), -1, 0)
        recipes["bleed"] = bleed
        self._stamps.append(stamps.ravel())
        self._recipes.append(recipes.ravel())
        self._stamp_count += stamps.size
        self._sprite_count += order.size
        return np.asarray(order + (self._sprite_count - order.size))

    def _art(self, name: str, tiles: tuple[int, int] = (1, 1)) -> int:
        if name not in self._numbers:
            self._numbers[name] = self._keep(Picture.of_svg(read_svg(name), tiles))
        return self._numbers[name]

    def _shadow(self, art: str, layers: list[Records], tiles: tuple[int, int]) -> int:
        name = f"shadow of {art}"
        if name not in self._numbers:
            casters = [self.pictures[layer["picture"][0]] for layer in layers]
            self._numbers[name] = self._keep(shadow_of(casters, tiles))
        return self._numbers[name]

    def _keep(self, picture: Picture) -> int:
        if picture not in self.pictures:
            self.pictures.append(picture)
        return self.pictures.index(picture)


def all_sprites(patterned: bool = False) -> Sprites:
    """They change only with the packs in use, so every renderer on every thread shares them."""
    with CHANGING:
        return _shared_sprites(patterned)


_shared_sprites = cache(Sprites)
following_packs(_shared_sprites.cache_clear)


def _span(kind: int, rotation: int) -> tuple[int, int]:
    left, top, right, bottom = EXTENTS[kind, rotation].tolist()
    return right - left, bottom - top


def _pose(motion: MovingPart, phases: NDArray[np.float64]) -> tuple[Transform, Ints]:
    """A part's transform and tint at each phase."""
    times, *columns = np.array(motion.keys).T
    dx, dy, degrees, scale, opacity = (np.interp(phases, times, column) for column in columns)
    x, y = np.array(motion.pivot) / UNITS
    moved = shift(x + dx / UNITS, y + dy / UNITS) @ turn(degrees, scale) @ shift(-x, -y)
    steps, which = np.unique(np.rint(256 * opacity) / 256, return_inverse=True)
    return moved, np.array([tint(opacity=step) for step in steps.tolist()])[which]


def _mounted(motion: MovingPart, placed: Transform, moved: Transform) -> Transform:
    if not motion.upright:
        return placed @ moved
    pivot = moved @ (*np.array(motion.pivot) / UNITS, 1)
    dx, dy, _ = np.moveaxis((placed @ pivot[..., None])[..., 0] - pivot, -1, 0)
    return shift(dx, dy) @ moved


def _tread_marks(kind: Kind) -> list[Transform]:
    """Each mark's place in each frame. They are half a tile apart, and overlap the tile's edges."""
    along = (np.arange(-1, 3)[:, None] + np.arange(FRAMES) / FRAMES) / 2
    if kind.behaviour not in _TREADED or len(kind.tiles) > 1:
        return []
    if kind.art == "corner":
        # It turns left about its top left point. Beyond its ends the marks run straight.
        on_curve = along.clip(0, 1)
        return list(turn(-90 * on_curve) @ shift(along - on_curve - 0.5, 0))
    arriving, leaving = shift(along[:2] - 0.5, 0), shift(along[2:] - 0.5, 0)
    return [
        in_tile(turn(90 * port.side + 180 * (port.role == Role.IN))) @ mark
        for port in kind.connectors
        if port.carries == Carries.SHAPES
        for mark in (leaving if port.role == Role.OUT else arriving)
    ]
