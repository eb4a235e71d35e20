"""The toolbar's shelf of favourites from the library."""

import pygame

from game.planning.starter.design import Design
from game.render.icons import kind_icon
from game.render.photo import picture_in
from game.storage.library import LibraryEntry
from game.ui.build.library_items import Item
from game.ui.widgets.sheet import Act, Box, Sheet, Tip
from game.ui.widgets.theme import Type
from game.ui.words.designs import design_lines

FAVOURITES = "Favourites"


def paint_favourite(
    sheet: Sheet, box: Box, item: Item, act: Act, belt_speed: int, lock: str
) -> None:
    """A design shows its machine and its belts. `lock` says how to unlock it, if it is locked."""
    left, top, size, _ = box
    centre = left + size / 2, top + size / 2 - 5
    sheet.box(box, "well")
    if isinstance(item, Design):
        label = item.scale.name.capitalize()
        tip = Tip(item.title, (lock,) if lock else design_lines(item, belt_speed))
        picture = None if lock else kind_icon(item.job.machine, sheet.theme.px(size * 0.58))
    else:
        label, tip = item.name, Tip(sheet.theme.shortened(item.name, Type.STRONG, 280))
        picture = _thumbnail(item, sheet.theme.px(size - 8))
    if picture:
        sheet.picture(picture, centre)
    else:
        sheet.icon("lock" if lock else "library", centre, 20, "quiet")
    sheet.text(label, (centre[0], top + size - 9), Type.CAPTION, "quiet", 0.5, size - 4)
    sheet.spot(box, tip.title, act, tip)


def _thumbnail(entry: LibraryEntry, width: int) -> pygame.Surface | None:
    if not (picture := picture_in(entry.thumbnail_png)):
        return None
    size = picture.get_rect().fit(pygame.Rect(0, 0, width, width * 2 // 3)).size
    return pygame.transform.smoothscale(picture, size)
