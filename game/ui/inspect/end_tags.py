"""Shows, beyond each open end on the map, what will come out of it."""

from functools import lru_cache

import pygame

from game.catalog.kind import BLOCK, MINE, STEPS
from game.render.icons import shape_icon
from game.render.target.window import Window
from game.sim.query.ahead.ends import End
from game.sim.query.ahead.foresight import SLICE, Prospect
from game.ui.factory.asking import Question
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature, Frame
from game.ui.framework.tags import in_a_row
from game.ui.widgets.paint_box import swatch
from game.ui.widgets.sheet import Sheet
from game.ui.widgets.theme import Theme, Type
from game.ui.words.prospects import Match, best_match, loads_of, wanted_shapes
from game.world.blocks import block_of

LEAST_TILE, LEAST_BLOCK = 22, 44
"""From so many design units a tile or a block, its tag can be read and fits beside the next."""
_LARGEST = 44
_SIDE_BY_SIDE = 3
_FAINT = 70

Foreseen = list[tuple[End, Prospect]]


class EndTags(Feature):
    def __init__(self, context: Context) -> None:
        self.ends: Foreseen = []
        self._game, self._camera = context.game, context.game.camera
        self._question = Question[Foreseen | None](context.game.asker, self._answered)
        self._slices = 0

    def follow(self, frame: Frame) -> None:
        zoom, still = self._camera.zoom / frame.theme.scale, frame.snapshot.still
        if zoom * BLOCK < LEAST_BLOCK:
            self.ends = []
            self._question.forget()
            return
        area = still.area
        floor = self._camera.floor if zoom >= LEAST_TILE or self._camera.floor == MINE else None
        # The snapshot may still be one of a much wider view.
        if self._camera.area().grown(2 * self._camera.area().width).holds(area):
            self._question.ask(
                (area, floor, still.revision, self._slices),
                lambda simulation: simulation.foresight.ends_in(area, floor, SLICE),
            )

    def draw(self, window: Window, frame: Frame) -> None:
        if not self.ends:
            return
        theme, wanted = frame.theme, wanted_shapes(self._game.standing)
        zoom = self._camera.zoom / theme.scale
        pointed = frame.mouse and block_of(*self._camera.tile_at(frame.mouse))
        for end, prospect in self.ends:
            if not end.is_wide and zoom < LEAST_TILE:
                continue
            # Sizes come in few steps, so that a zoom finds its pictures already made.
            room = zoom * (BLOCK * 0.55 if end.is_wide else 0.8)
            size = min(int(room) // 4 * 4 + 2, _LARGEST)
            most = min(int(room * 1.6 // size), _SIDE_BY_SIDE) if end.is_wide else 1
            match = best_match(prospect.shapes, wanted)
            tag = _tag(theme, prospect, match, size, max(most, 1))
            (x, y), (dx, dy) = self._camera.to_screen(end[:2]), STEPS[end.heading]
            centre = x + dx * tag.width / 2, y + dy * tag.height / 2
            if end.is_wide and block_of(*self._camera.tile_at(centre)) == pointed:
                tag = _faint(tag)
            # The clear rim round a tag may overlap that of the next lane's.
            place = tag.get_rect(center=centre)
            frame.tags.offer(tag, *in_a_row(place, (dx, dy)), rim=theme.px(_rim(size)) + 1)

    def _answered(self, ends: Foreseen | None) -> None:
        """A large factory takes several slices. The old tags stay meanwhile, and do not blink."""
        if ends is None:
            self._slices += 1
        else:
            self.ends = ends


@lru_cache(maxsize=8)
def _faint(tag: pygame.Surface) -> pygame.Surface:
    """A port's tag lies just where the player builds next, and must not hide that."""
    faint = tag.copy()
    faint.set_alpha(_FAINT)
    return faint


def _rim(size: int) -> float:
    return max(size * 0.42, 11) * 0.3


@lru_cache(maxsize=512)
def _tag(
    theme: Theme, prospect: Prospect, match: Match | None, size: int, most: int
) -> pygame.Surface:
    """A goal's mark sits on its top right corner, and a count of the rest on the one below."""
    loads = loads_of(prospect, match)
    badge, width = max(size * 0.42, 11), size * max(min(len(loads), most), 1)
    rim = _rim(size)
    sheet = Sheet(theme, width + 2 * rim, size + 2 * rim, "", "")
    sheet.box((rim, rim, width, size), "panel", match.colour if match else "quiet", size / 2)
    for place, load in enumerate(loads[:most]):
        x, y = rim + size * (place + 0.5), rim + size / 2
        if isinstance(load, str):
            swatch(sheet, (x - size * 0.3, y - size * 0.3, size * 0.6, size * 0.6), load, size)
        else:
            sheet.picture(shape_icon(load, theme.px(size * 0.86)), (x, y))
    if match:
        sheet.box((sheet.width - badge, 0, badge, badge), match.colour, radius=badge / 2)
        sheet.icon(match.glyph, (sheet.width - badge / 2, badge / 2), badge * 0.75, "well")
    is_unsure = prospect.has_more or prospect.is_wired
    if words := "?" if is_unsure else f"+{len(loads) - most}" if len(loads) > most else "":
        across = max(theme.width(words, Type.CAPTION) + 4, 12)
        left, top = sheet.width - across, sheet.height - 12
        if not loads:
            left, top = left / 2, top / 2
        sheet.box((left, top, across, 12), "raised", radius=6)
        sheet.text(words, (left + across / 2, top + 6), Type.CAPTION, align=0.5)
    return sheet.image
