"""Asks what to search for, and lists the nearest fields and seams of it."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pygame

from game.campaign.recipes import FromField, Product, unfolded
from game.campaign.standing import Standing
from game.catalog.settings import MAX_SETTING_LENGTH
from game.errors import InputError
from game.planning.prospecting import REACH, Find
from game.shapes.codes import FORMS, parse_shape, shape_code
from game.shapes.colours import LETTERS, NAMES, parse_colour
from game.ui.widgets.dialogs import BODY_TOP, INSET, Prompt
from game.ui.widgets.products import paint_product
from game.ui.widgets.sheet import Sheet, Tip
from game.ui.widgets.theme import Theme, Type, icon
from game.ui.words.products import many, product_name
from game.world.mine import GEODES

LISTED = 6
_PICK, _SPACE, _PICKS = 44, 5, 15
_PICKS_TOP = BODY_TOP + 76
_LIST_TOP, _ROW = _PICKS_TOP + _PICK + 44, 44
_ADVICE = "Click one of these, or type a colour or a shape's code, such as CuCuRuRu."
_COMPASS = "east south-east south south-west west north-west north north-east"


class Results(NamedTuple):
    product: Product
    origin: tuple[int, int]
    fields: list[Find]
    seams: list[Find]


class SearchDialog(Prompt):
    WIDTH = 2 * INSET + _PICKS * (_PICK + _SPACE) - _SPACE
    FIELD = (INSET, BODY_TOP, WIDTH - 2 * INSET, 40)

    def __init__(
        self,
        standing: Standing,
        search: Callable[[Product, Callable[[Results], None]], None],
        go: Callable[[Product, list[Find], int], None],
        last: Product | None,
    ) -> None:
        super().__init__("Find a field or a seam", _ADVICE, "", print, MAX_SETTING_LENGTH)
        self._search, self._go = search, go
        self._has_mine = "drill" not in standing.locked
        self._picks = _picks(standing, self._has_mine)
        self._chosen: Product | None = None
        self._is_searching = False
        self.results: Results | None = None
        if last is not None:
            self.choose(last)

    def choose(self, product: Product) -> None:
        """One search runs at a time, so quick clicks leave no queue behind them."""
        self._chosen, self.problem = product, ""
        if not self._is_searching:
            self._is_searching, self.results = True, None
            self._search(product, self._found)

    def confirm(self) -> None:
        """Enter searches for what is typed, and after that flies to the nearest."""
        try:
            typed = _parsed(self._text.strip()) if self._text.strip() else self._chosen
        except InputError as error:
            self.problem = f"This is no colour and no shape: {error}."
            return
        if typed is not None and typed != self._chosen:
            self.choose(typed)
        elif (found := self.results) and (finds := found.fields or found.seams * self._has_mine):
            self._fly(found.product, finds, 0)

    def shows(self) -> str:
        return f"{self._chosen} {self.results is None} {self.problem}"

    def paint(self, theme: Theme, shown: str) -> Sheet:
        sheet = self.frame(theme, self.title, self.WIDTH, _LIST_TOP + LISTED * _ROW + INSET - 4)
        problem, room = self.problem, self.FIELD[2]
        sheet.box(self.FIELD, "well", "danger" if problem else "accent")
        ink = "danger" if problem else "quiet"
        sheet.text(problem or _ADVICE, (INSET, BODY_TOP + 57), Type.SMALL, ink, room=room)
        for place, product in enumerate(self._picks):
            left, name = INSET + place * (_PICK + _SPACE), product_name(product)
            box, is_chosen = (left, _PICKS_TOP, _PICK, _PICK), product == self._chosen
            sheet.box(box, *(("accent_dim", "accent") if is_chosen else ("well", "")))
            paint_product(sheet, product, (left + _PICK / 2, _PICKS_TOP + _PICK / 2), 36)
            sheet.spot(box, name, partial(self.choose, product), Tip(name))
        if not (found := self.results):
            words = "The nearest are listed here." if self._chosen is None else "Searching…"
            middle = self.WIDTH / 2, _LIST_TOP + LISTED * _ROW / 2 - 12
            sheet.text(words, middle, colour="quiet", align=0.5)
            return sheet
        width = (room - 12) / 2 if self._has_mine else room
        none = f"No field within {REACH:,} tiles has it."
        self._paint_list(sheet, found, "FIELDS", found.fields, none, INSET, width)
        if self._has_mine:
            none, second = "No seam has it.", INSET + width + 12
            self._paint_list(sheet, found, "SEAMS, IN THE MINE", found.seams, none, second, width)
        return sheet

    def _found(self, results: Results) -> None:
        self._is_searching = False
        if results.product == self._chosen:
            self.results = results
        elif self._chosen is not None and self.is_open:
            self.choose(self._chosen)

    def _fly(self, product: Product, finds: list[Find], place: int) -> None:
        self.close()
        self._go(product, finds, place)

    def _paint_list(
        self,
        sheet: Sheet,
        found: Results,
        heading: str,
        finds: list[Find],
        if_none: str,
        left: float,
        width: float,
    ) -> None:
        sheet.text(heading, (left, _LIST_TOP - 16), Type.CAPTION, "quiet")
        if not finds:
            sheet.text(if_none, (left, _LIST_TOP + 16), colour="quiet")
        for place, find in enumerate(finds):
            top = _LIST_TOP + place * _ROW
            box, middle = (left, top, width, _ROW - 4), top + _ROW / 2 - 2
            dx, dy = find.x - found.origin[0], find.y - found.origin[1]
            angle = math.degrees(math.atan2(dy, dx))
            sheet.box(box, "raised")
            paint_product(sheet, found.product, (left + 22, middle), 28)
            arrow = icon("arrow", sheet.theme.px(16), "accent")
            sheet.picture(pygame.transform.rotozoom(arrow, -angle, 1), (left + 54, middle))
            way = _COMPASS.split()[round(angle / 45) % 8]
            words = f"{many(round(math.hypot(dx, dy)), 'tile')} {way}"
            sheet.text(words, (left + 72, middle), Type.STRONG)
            size = f"{find.size:,} tiles in all"
            size = f"grade {find.grade} · {find.size} blocks" if find.grade else size
            sheet.text(size, (left + width - 12, middle), Type.SMALL, "quiet", 1)
            name = f"{'Seam' if find.grade else 'Field'} {place + 1}"
            sheet.spot(box, name, partial(self._fly, found.product, finds, place))


def _picks(standing: Standing, has_mine: bool) -> list[Product]:
    """The plain ones, those that only the mine has, and those that open goals start from."""
    picks: list[Product] = [parse_shape(f"{form}u" * 4) for form in FORMS]
    picks += map(parse_colour, "rgbymc" if has_mine else "rgb")
    picks += GEODES * has_mine
    lines = (line for attempt in standing.open for line in attempt.goal.demands)
    parts = (part for line in lines for part in unfolded(line.recipe))
    picks += (part.product for part in parts if isinstance(part, FromField))
    return list(dict.fromkeys(picks))[:_PICKS]


def _parsed(text: str) -> Product:
    for names in (NAMES, tuple(LETTERS)):
        if text.lower() in names:
            return names.index(text.lower())
    shape = parse_shape(text)
    if not shape[0]:
        raise InputError(f"{shape_code(shape) or text} is empty")
    return shape
