"""The shapes and labels in the atlas, which are added as they appear and evicted when unused."""

import math
import time
from collections import OrderedDict
from collections.abc import Iterator, Sequence

import numpy as np

from game.catalog.kind import STEPS
from game.kernels import Ints
from game.render.art.atlas import SLOTS, Atlas
from game.render.art.faces import Face, face_picture
from game.render.art.files import UNITS
from game.render.art.labels import (
    TILES,
    TITLE_SCALES,
    TITLE_TILES,
    Name,
    Title,
    label_picture,
    title_picture,
)
from game.render.art.pictures import Picture, pixels_of
from game.render.art.recipes import STAY, in_tile, layered, shift, stamp, turn
from game.render.art.seam_signs import SIGN_TILES, Sign, sign_picture
from game.render.art.shape_art import shape_image
from game.render.art.sprites import NO_SPRITE, Sprites
from game.render.art.tints import tint
from game.shapes.main_colour import main_colour
from game.shapes.value import Shape

Key = Shape | str | Name | Title | Face | Sign

HEIGHTS = 5
"""A shape's first sprites show it on a belt and then ever higher in a throw."""
FIELD, DOT, BADGE = range(HEIGHTS, HEIGHTS + 3)
"""The rest show a tile of its field, a dot of its mean colour, and the badge of a whole field."""
BADGE_TILES = 16
AT_SIDE = 1
"""A face's first sprite has it in the middle. From this one on, it is moved to each side."""
IDLE_FRAMES = 1200

_GROWTH = in_tile(turn(0, np.linspace(1, 1.16, HEIGHTS)))[:, None]
_ON_FIELD = in_tile(turn(0, 1.2)), tint(opacity=0.7)
_ON_BADGE = turn([0], BADGE_TILES)
_FACE_PLACES = shift(*np.array([(0, 0), *STEPS]).T * 36 / UNITS)[:, None]
_DOT_GAIN = 1.45
"""A dot is smaller than the icon, whose mean has its dark outlines in it."""
_LABEL_CENTRED = shift(-TILES[0] / 2, -TILES[1] / 2)
_LABEL_UPRIGHT = shift(TILES[1] / 2, TILES[0] / 2) @ turn(-90) @ _LABEL_CENTRED


class Slots:
    def __init__(self, atlas: Atlas, sprites: Sprites, count: int = SLOTS) -> None:
        self._atlas, self._sprites = atlas, sprites
        self._held: OrderedDict[Key, tuple[int, int]] = OrderedDict()
        """Each one's slot and the frame that last used it, stalest first."""
        self._free = list(range(count))
        self._frame = 0
        self.seconds = math.inf
        """What is left of the frame's time for new pictures."""
        self._waiting: dict[Key, None] = {}

    def __len__(self) -> int:
        return len(self._held)

    def __contains__(self, key: Key) -> bool:
        return key in self._held

    def next_frame(self, seconds: float = math.inf) -> None:
        """The frame may spend so long on drawing new pictures."""
        self._frame, self.seconds = self._frame + 1, seconds

    def sprite(self, key: Key) -> int:
        """The first sprite of a shape, or of a label's text: level, then upright.

        It is `NO_SPRITE` when this frame has used every slot, or all its time for new ones.
        """
        if not (held := self._held.get(key)):
            if self.seconds > 0:
                self._add(key)
            elif len(self._waiting) < SLOTS:
                self._waiting[key] = None
            if not (held := self._held.get(key)):
                return NO_SPRITE
        if held[1] != self._frame:
            self._held[key] = held[0], self._frame
            self._held.move_to_end(key)
        return self._atlas.slot_sprite(held[0])

    def sprites(self, keys: Sequence[Key], numbers: Ints) -> Ints:
        """`sprite` for each of the numbers, which are places among the keys."""
        firsts = np.bincount(numbers, minlength=len(keys))
        used = np.flatnonzero(firsts)
        firsts[used] = [self.sprite(keys[number]) for number in used.tolist()]
        return firsts[numbers]

    def admit(self) -> Iterator[None]:
        """A chore: add what had to wait. What was drawn without it is then of an old edition."""
        while self._waiting:
            key, _ = self._waiting.popitem()
            if key not in self._held:
                self._add(key)
            self._atlas.edition += not self._waiting
            yield

    def evict_idle(self) -> Iterator[None]:
        """A chore."""
        while self._evict(unused_for=IDLE_FRAMES):
            yield

    def _evict(self, unused_for: int) -> bool:
        for key, (slot, frame) in self._held.items():
            if self._frame - frame < unused_for:
                break
            del self._held[key]
            self._atlas.fill_slot(slot, None)
            self._free.append(slot)
            return True
        return False

    def _add(self, key: Key) -> None:
        if self._free or self._evict(unused_for=1):
            began, slot = time.perf_counter(), self._free.pop()
            if isinstance(key, str | Name):
                self._add_label(slot, key)
            elif isinstance(key, Title):
                self._add_title(slot, key)
            elif isinstance(key, Sign):
                self._add_sign(slot, key)
            elif isinstance(key, Face):
                self._add_face(slot, key)
            else:
                self._add_shape(slot, key)
            self._held[key] = slot, self._frame
            self.seconds -= time.perf_counter() - began

    def _add_face(self, slot: int, face: Face) -> None:
        picture = self._atlas.fill_slot(slot, face_picture(face, self._sprites.patterned))
        for place, stamps in enumerate(stamp(picture, _FACE_PLACES), self._atlas.slot_sprite(slot)):
            self._atlas.define(place, stamps, (face.tiles, face.tiles))

    def _add_shape(self, slot: int, shape: Shape) -> None:
        patterned, first = self._sprites.patterned, self._atlas.slot_sprite(slot)
        icon = Picture.drawn(lambda size: pixels_of(shape_image(shape, size, patterned=patterned)))
        picture = self._atlas.fill_slot(slot, icon)
        field = layered(*self._sprites.field(main_colour(*shape)), stamp(picture, *_ON_FIELD))
        dot = stamp(self._sprites.dot, STAY[None], tint(icon.mean_colour(_DOT_GAIN)))
        for place, stamps in enumerate([*stamp(picture, _GROWTH), field, dot]):
            self._atlas.define(first + place, stamps)
        self._atlas.define(first + BADGE, stamp(picture, _ON_BADGE), (BADGE_TILES, BADGE_TILES))

    def _add_label(self, slot: int, text: str | Name) -> None:
        picture = self._atlas.fill_slot(slot, label_picture(text))
        sprite = self._atlas.slot_sprite(slot)
        self._atlas.define(sprite, layered(stamp(picture)), TILES)
        self._atlas.define(sprite + 1, layered(stamp(picture, _LABEL_UPRIGHT)), TILES[::-1])

    def _add_title(self, slot: int, title: Title) -> None:
        picture, (width, height) = self._atlas.fill_slot(slot, title_picture(title)), TITLE_TILES
        for sprite, scale in enumerate(TITLE_SCALES, self._atlas.slot_sprite(slot)):
            stamps = layered(stamp(picture, turn(0, scale)))
            self._atlas.define(sprite, stamps, (width * scale, height * scale))

    def _add_sign(self, slot: int, sign: Sign) -> None:
        picture = self._atlas.fill_slot(slot, sign_picture(sign, self._sprites.patterned))
        for sprite, tiles in enumerate(SIGN_TILES, self._atlas.slot_sprite(slot)):
            self._atlas.define(sprite, layered(stamp(picture, turn(0, tiles))), (tiles, tiles))
