"""Draws how a goal is made, step by step from the fields of the map."""

import math
from collections.abc import Callable
from functools import lru_cache, partial

import pygame

from game.campaign.goals import Goal
from game.campaign.recipes import FromField, Product, Step, unfolded
from game.planning.toolset import kind_named
from game.render.art.files import COLOURS
from game.render.icons import kind_icon, shape_icon
from game.shapes.codes import shape_code
from game.shapes.colours import NAMES
from game.ui.input.keys import Action, action_of
from game.ui.widgets.dialogs import BODY_TOP, INSET, Dialog
from game.ui.widgets.sheet import Point, Sheet, Tip
from game.ui.widgets.theme import Theme, Type, icon
from game.ui.words.goals import demand, rank

_COLUMNS, _ROWS = 4, 3
_CARD_WIDTH, _CARD_HEIGHT, _SPACE = 224, 88, 8
_PAGE = _COLUMNS * _ROWS
_FIELDS_TOP = BODY_TOP + 92
_STEPS_TOP = _FIELDS_TOP + 88
_FIELD_WIDTH = 124
_FORM_NAMES = {"C": "Circles", "R": "Squares", "S": "Stars", "W": "Diamonds"}


class GoalHint(Dialog[int]):
    pauses = False

    def __init__(
        self,
        goal: Goal,
        finished: tuple[Goal, ...],
        visit: Callable[[Product], None],
        read_about: Callable[[str], None],
    ) -> None:
        self.goal = goal
        self._visit, self._read_about = visit, read_about
        self._made = {each.recipe: each for each in finished}
        parts = unfolded(goal.recipe)
        self._fields = [part.product for part in parts if isinstance(part, FromField)]
        self._new = set(parts).difference(*(unfolded(p) for p in parts if p in self._made))
        steps = (part for part in parts if isinstance(part, Step))
        self.steps = sorted(steps, key=self._new.__contains__)
        """The steps of earlier goals come first, and the hint opens on the page where they end."""
        self._pages = math.ceil(len(self.steps) / _PAGE)
        self._page = sum(step not in self._new for step in self.steps[:-1]) // _PAGE

    def handle(self, event: pygame.Event) -> None:
        action = action_of(event) if event.type == pygame.KEYDOWN else None
        if action == Action.GOAL_HINT:
            self.close()
        elif action in (Action.WEST, Action.EAST):
            self._turn(1 if action == Action.EAST else -1)
        else:
            super().handle(event)

    def shows(self) -> int:
        return self._page

    def paint(self, theme: Theme, shown: int) -> Sheet:
        goal, count = self.goal, len(self.steps)
        columns = _COLUMNS if count > 3 or len(self._fields) > 5 else 3
        width = 2 * INSET + columns * (_CARD_WIDTH + _SPACE) - _SPACE
        rows = min(math.ceil(count / _COLUMNS), _ROWS)
        bottom = _STEPS_TOP + rows * (_CARD_HEIGHT + _SPACE) if count else _FIELDS_TOP + 56
        sheet = self.frame(theme, goal.title, width, bottom + INSET - _SPACE)
        self._paint_goal(sheet)
        sheet.text("START FROM", (INSET, _FIELDS_TOP - 14), Type.CAPTION, "quiet")
        for place, product in enumerate(self._fields):
            self._paint_field(sheet, product, INSET + place * (_FIELD_WIDTH + _SPACE))
        if count:
            sheet.text("THEN", (INSET, _STEPS_TOP - 14), Type.CAPTION, "quiet")
            for number in range(count)[self._page * _PAGE :][:_PAGE]:
                self._paint_step(sheet, number)
            self._paint_pager(sheet)
        return sheet

    def _turn(self, pages: int) -> None:
        self._page = max(min(self._page + pages, self._pages - 1), 0)

    def _paint_goal(self, sheet: Sheet) -> None:
        goal, left = self.goal, INSET + 78
        sheet.box((INSET, BODY_TOP - 6, 66, 66), "well")
        sheet.picture(shape_icon(goal.shape, sheet.theme.px(60)), (INSET + 33, BODY_TOP + 27))
        reward = f" · Unlocks: {goal.reward}" if goal.reward else ""
        sheet.text(f"{rank(goal)} · {demand(goal)}{reward}", (left, BODY_TOP + 5), colour="accent")
        lines = sheet.theme.wrapped(goal.idea, Type.BODY, sheet.width - INSET - left, most=2)
        sheet.lines(lines, (left, BODY_TOP + 28), colour="text")

    def _paint_field(self, sheet: Sheet, product: Product, left: float) -> None:
        box = left, _FIELDS_TOP, _FIELD_WIDTH, 48
        sheet.box(box, "raised")
        _paint_product(sheet, product, (left + 23, _FIELDS_TOP + 24), 34)
        is_paint = isinstance(product, int)
        name = _name(product).capitalize() if is_paint else _FORM_NAMES[_name(product)[0]]
        if not is_paint and len(set(_name(product)[::2])) > 1:
            name = "Far field"
        sheet.text(name, (left + 44, _FIELDS_TOP + 15), Type.STRONG)
        sheet.text("Fly there", (left + 44, _FIELDS_TOP + 33), Type.SMALL, "accent")
        sheet.spot(box, name, self.closing(partial(self._visit, product)))

    def _paint_step(self, sheet: Sheet, number: int) -> None:
        step, (row, column) = self.steps[number], divmod(number % _PAGE, _COLUMNS)
        left = INSET + column * (_CARD_WIDTH + _SPACE)
        top, is_new = _STEPS_TOP + row * (_CARD_HEIGHT + _SPACE), step in self._new
        box, kind = (left, top, _CARD_WIDTH, _CARD_HEIGHT), kind_named(step.method.kind)
        sheet.box(box, "well", "accent_dim" if is_new else "")
        words = f"{number + 1}. {_words(step)}"
        colour = "text" if is_new else "quiet"
        sheet.text(words, (left + 10, top + 15), Type.SMALL, colour, room=_CARD_WIDTH - 16)
        x, y = left + (28 if len(step.inputs) == 2 else 48), top + 55
        for given in step.inputs:
            _paint_product(sheet, given.product, (x, y), 40)
            x += 41
        sheet.picture(kind_icon(kind.name, sheet.theme.px(34)), (x + 10, y))
        _paint_product(sheet, step.product, (x + 78, y), 52)
        for arrow in (x - 14, x + 40):
            sheet.icon("arrow", (arrow, y), 11, "quiet")
        lines = ["Click to read about it."]
        if earlier := self._made.get(step):
            sheet.icon("check", (left + _CARD_WIDTH - 13, top + _CARD_HEIGHT - 13), 13, "accent")
            lines.insert(0, f"You made this for “{earlier.title}”.")
        read = partial(self._read_about, kind.name)
        sheet.spot(box, f"Step {number + 1}", read, Tip(kind.title, tuple(lines)))

    def _paint_pager(self, sheet: Sheet) -> None:
        if self._pages > 1:
            right, top = sheet.width - INSET, _STEPS_TOP - 30
            place = f"Page {self._page + 1} of {self._pages}"
            sheet.text(place, (right - 164, top + 12), Type.SMALL, "quiet", align=1)
            sheet.button((right - 154, top, 74, 24), "Earlier", partial(self._turn, -1))
            sheet.button((right - 74, top, 74, 24), "Later", partial(self._turn, 1))


def _words(step: Step) -> str:
    """Colours are named, for those who cannot tell them apart."""
    colours = [_name(each.product) for each in step.inputs if isinstance(each.product, int)]
    return f"{step.method.words} {' and '.join(colours)}".strip()


def _name(product: Product) -> str:
    return NAMES[product] if isinstance(product, int) else shape_code(product)


def _paint_product(sheet: Sheet, product: Product, centre: Point, size: float) -> None:
    if isinstance(product, int):
        sheet.icon("paint-drop", centre, size * 0.8 + 3, "quiet")
        sheet.picture(_drop(product, sheet.theme.px(size * 0.8)), centre)
    else:
        sheet.picture(shape_icon(product, sheet.theme.px(size)), centre)


@lru_cache(maxsize=32)
def _drop(colour: int, size: int) -> pygame.Surface:
    image = icon("paint-drop", size).copy()
    image.fill(COLOURS[colour], special_flags=pygame.BLEND_RGB_MULT)
    return image
