"""Marks, from afar, the fields that the open goals' shapes are made from."""

from functools import lru_cache

import pygame

from game.campaign.recipes import FromField, Product, Recipe, unfolded
from game.catalog.kind import MINE
from game.planning.prospecting import Find, fields_near
from game.render.art import patterns
from game.render.target.window import Window
from game.shapes.colours import LETTERS
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature, Frame
from game.ui.widgets.paint_box import swatch
from game.ui.widgets.products import paint_product
from game.ui.widgets.sheet import Sheet
from game.ui.widgets.theme import Theme

FADES = 2.6, 1.6
"""The marks fade in between these design units a tile, as the fields' own badges fade out."""
_EACH, _WITHIN = 3, 1500
"""So many fields of each kind are marked: the nearest to the vortex, within so many tiles."""
_SIZE = 30
_VORTEX_ROOM = 8
"""So many design units round the middle of the vortex stay clear."""

Marks = list[tuple[Product, Find]]


class NeededFields(Feature):
    def __init__(self, context: Context) -> None:
        self.marks: Marks = []
        self._app, self._game, self._notice = context.app, context.game, context.notice
        self._goals: object = ()

    def follow(self, frame: Frame) -> None:
        goals, terrain = [each.goal for each in self._game.standing.open], self._game.terrain
        names = tuple((goal.name, goal.shape) for goal in goals)
        if terrain and names != self._goals and self._opacity(frame.theme):
            self._goals, recipes = names, [line.recipe for goal in goals for line in goal.demands]

            def search() -> Marks:
                finds = {p: fields_near(terrain, p, 0, 0, _EACH, _WITHIN) for p in _needs(recipes)}
                # The nearest of each kind comes first, since a later mark may find no room.
                return [(p, f) for n in range(_EACH) for p in finds for f in finds[p][n : n + 1]]

            self._app.in_background(search, self._found, self._notice.warn)

    def draw(self, window: Window, frame: Frame) -> None:
        opacity = self._opacity(frame.theme)
        for product, find in self.marks if opacity else ():
            mark = _mark(frame.theme, product, opacity, patterns.shown)
            frame.tags.offer(mark, mark.get_rect(center=self._place(find, frame.theme)))

    def _place(self, find: Find, theme: Theme) -> pygame.Vector2:
        """A mark that would hide the vortex steps away from it, in its field's direction."""
        camera = self._game.camera
        away = pygame.Vector2(find.x + 0.5, find.y + 0.5)
        reach = max(away.length() * camera.zoom, theme.px(_SIZE / 2 + _VORTEX_ROOM))
        return away.normalize() * reach + camera.to_screen((0, 0))

    def _found(self, marks: Marks) -> None:
        self.marks = marks

    def _opacity(self, theme: Theme) -> int:
        """It is out of 255, in few steps so that a zoom finds its pictures already made."""
        camera, (gone, full) = self._game.camera, FADES
        share = min(max((camera.zoom / theme.scale - gone) / (full - gone), 0), 1)
        return round(5 * share) * 51 * (camera.floor != MINE)


def _needs(recipes: list[Recipe]) -> list[Product]:
    parts = (part for recipe in recipes for part in unfolded(recipe))
    return list(dict.fromkeys(part.product for part in parts if isinstance(part, FromField)))


@lru_cache(maxsize=128)
def _mark(theme: Theme, product: Product, opacity: int, patterned: bool) -> pygame.Surface:
    sheet = Sheet(theme, _SIZE, _SIZE, "", "")
    sheet.box((0, 0, _SIZE, _SIZE), "accent", radius=_SIZE / 2)
    sheet.box((2, 2, _SIZE - 4, _SIZE - 4), "panel", radius=_SIZE / 2 - 2)
    if isinstance(product, int) and patterned:
        swatch(sheet, (7, 7, _SIZE - 14, _SIZE - 14), LETTERS[product], _SIZE)
    else:
        paint_product(sheet, product, (_SIZE / 2, _SIZE / 2), _SIZE * 0.7)
    sheet.image.set_alpha(opacity)
    return sheet.image
