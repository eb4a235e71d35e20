"""Draws how a goal is made, step by step from the fields, with what each needs for its rate."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pygame

from game.campaign.goals import Demand, Goal
from game.campaign.recipes import FromField, Product, Recipe, Step, unfolded
from game.campaign.standing import Standing
from game.catalog.kind import MINE
from game.planning.needs import Need, needs_of
from game.planning.starter.design import Design, Scale
from game.planning.starter.designs import design
from game.planning.toolset import kind_named
from game.render.icons import kind_icon, shape_icon
from game.shapes.codes import shape_code
from game.shapes.colours import NAMES
from game.ui.input.keys import Action, action_of
from game.ui.widgets.dialogs import BODY_TOP, INSET, Dialog
from game.ui.widgets.pager import paint_pager
from game.ui.widgets.products import paint_product
from game.ui.widgets.sheet import Act, Sheet, Tip
from game.ui.widgets.tabs import paint_tabs
from game.ui.widgets.theme import Theme, Type
from game.ui.words.goals import demand, rank, reward_words
from game.ui.words.products import amount_of, many, product_name

_COLUMNS, _ROWS, _FIELD_ROWS = 3, 4, 9
_CARD_WIDTH, _CARD_HEIGHT, _SPACE = 248, 102, 6
_FIELD_WIDTH, _FIELD_HEIGHT = 222, 42
_PAGE = _COLUMNS * _ROWS
_TOP = BODY_TOP + 108
_STEPS_LEFT = INSET + _FIELD_WIDTH + 16
_SCALES = {"Best fit": None} | {scale.name.capitalize(): scale for scale in Scale}


class Offers(NamedTuple):
    """What a click in the hint can do."""

    visit: Callable[[Product, int], object]
    """Fly to where a product is found on a floor."""
    take: Callable[[Design], object]
    read_about: Callable[[str], None]


class GoalHint(Dialog[tuple[int, Demand | None, Scale | None]]):
    pauses = False

    def __init__(self, goal: Goal, standing: Standing, offers: Offers) -> None:
        self.goal, self._standing, self._offers = goal, standing, offers
        earlier = (each for each in standing.finished if each.name != goal.name)
        self._made = {line.recipe: each for each in earlier for line in each.demands}
        self._lines = [line for line in goal.demands if not line.by_rail]
        self._scale: Scale | None = None
        self.show_line(None)

    def show_line(self, line: Demand | None) -> None:
        """Keep to one of the goal's shapes, or with None add them all up."""
        standing, self._line = self._standing, line
        lines = [line] if line else self.goal.demands
        self.needs = parts = needs_of(lines, standing.belt_speed, standing.upgrades)
        self._fields = [part for part in parts if isinstance(part, FromField)]
        self._new = set(parts).difference(*(unfolded(p) for p in parts if p in self._made))
        steps = (part for part in parts if isinstance(part, Step))
        self.steps = sorted(steps, key=self._new.__contains__)
        """The steps of earlier goals come first, and the hint opens on the page where they end."""
        self._numbers: dict[Recipe, int] = {step: n for n, step in enumerate(self.steps, 1)}
        self._pages = math.ceil(max(len(self.steps) / _PAGE, len(self._fields) / _FIELD_ROWS))
        self._page = sum(step not in self._new for step in self.steps[:-1]) // _PAGE

    def handle(self, event: pygame.Event) -> None:
        action = action_of(event) if event.type == pygame.KEYDOWN else None
        if action == Action.GOAL_HINT:
            self.close()
        elif action in (Action.WEST, Action.EAST):
            self._turn(1 if action == Action.EAST else -1)
        else:
            super().handle(event)

    def shows(self) -> tuple[int, Demand | None, Scale | None]:
        return self._page, self._line, self._scale

    def paint(self, theme: Theme, shown: object) -> Sheet:
        count, is_large = len(self.steps), len(self._lines) > 1 or self._pages > 1
        columns = _COLUMNS if count > 2 * _ROWS or is_large else 2
        rows = _ROWS if is_large else math.ceil(count / columns)
        fields = min(len(self._fields), _FIELD_ROWS)
        tall = max(rows * (_CARD_HEIGHT + _SPACE), fields * (_FIELD_HEIGHT + _SPACE))
        width = _STEPS_LEFT + columns * (_CARD_WIDTH + _SPACE) - _SPACE + INSET
        height = _TOP + tall + (30 if self.goal.is_rate else INSET - _SPACE)
        sheet = self.frame(theme, self.goal.title, width, height)
        self._paint_goal(sheet)
        sheet.text("START FROM", (INSET, _TOP - 20), Type.CAPTION, "quiet")
        first = min(self._page, (len(self._fields) - 1) // _FIELD_ROWS) * _FIELD_ROWS
        for row, field in enumerate(self._fields[first:][:_FIELD_ROWS]):
            self._paint_field(sheet, field, _TOP + row * (_FIELD_HEIGHT + _SPACE))
        if count:
            sheet.text("THEN", (_STEPS_LEFT, _TOP - 20), Type.CAPTION, "quiet")
        for place, step in enumerate(self.steps[self._page * _PAGE :][:_PAGE]):
            row, column = divmod(place, columns)
            left = _STEPS_LEFT + column * (_CARD_WIDTH + _SPACE)
            self._paint_step(sheet, step, left, _TOP + row * (_CARD_HEIGHT + _SPACE))
        self._paint_pager(sheet)
        if self.goal.is_rate:
            self._paint_scales(sheet)
            sheet.text(self._sum(), (INSET, height - 19), Type.SMALL, "quiet")
        return sheet

    def _turn(self, pages: int) -> None:
        self._page = max(min(self._page + pages, self._pages - 1), 0)

    def _designs(self, need: Need) -> dict[Scale, Design]:
        """Those whose buildings are all unlocked. A goal that asks for a count needs none."""
        designs = (design(need.job.name, scale) for scale in need.modules if need.job)
        unlocked = (each for each in designs if not each.kinds & self._standing.locked)
        return {each.scale: each for each in unlocked} if self.goal.is_rate else {}

    def _sum(self) -> str:
        machines, count = sum(self.needs[step].machines for step in self.steps), len(self.steps)
        words = f"At {self._standing.belt_speed} shapes a minute to a belt"
        if count:
            words += f", it takes {many(machines, 'machine')} in {many(count, 'step')}"
        return f"{words}.{' A step that is used several times is added up.' * (count > 2)}"

    def _paint_goal(self, sheet: Sheet) -> None:
        goal, left = self.goal, INSET + 78.0
        sheet.box((INSET, BODY_TOP - 6, 66, 66), "well")
        shape = (self._line or goal).shape
        sheet.picture(shape_icon(shape, sheet.theme.px(60)), (INSET + 33, BODY_TOP + 27))
        reward = f" · {reward_words(goal)}" if goal.reward else ""
        sheet.text(f"{rank(goal)} · {demand(goal)}{reward}", (left, BODY_TOP + 5), colour="accent")
        lines = sheet.theme.wrapped(goal.idea, Type.BODY, sheet.width - INSET - left, most=2)
        sheet.lines(lines, (left, BODY_TOP + 28), colour="text")
        choices = [None, *self._lines] if len(self._lines) > 1 else []
        for place, line in enumerate(choices):
            left = sheet.width - 64 - 46 * (len(choices) - place)
            box, centre = (left, 12, 42, 42), (left + 21, 33)
            sheet.box(box, *(("accent_dim", "accent") if line == self._line else ("well", "")))
            if line:
                paint_product(sheet, line.shape, centre, 36)
                name = shape_code(line.shape)
                tip = Tip("Only this shape", (f"{line.amount:,} a minute",))
            else:
                sheet.text("All", centre, Type.STRONG, align=0.5)
                name, tip = "All", Tip("All shapes, added up")
            sheet.spot(box, name, partial(self.show_line, line), tip)

    def _paint_field(self, sheet: Sheet, field: FromField, top: float) -> None:
        """The row flies to a field, and its drills to a seam."""
        need, product, right = self.needs[field], field.product, INSET + _FIELD_WIDTH
        name, text = product_name(product, "Far field"), INSET + 44
        box = INSET, top, _FIELD_WIDTH, _FIELD_HEIGHT
        sheet.box(box, "raised")
        paint_product(sheet, product, (INSET + 22, top + _FIELD_HEIGHT / 2), 32)
        sheet.text(name, (text, top + 13), Type.STRONG)
        drill = kind_named("paint-drill" if isinstance(product, int) else "drill")
        drills = many(need.drills, "drill")
        words, lines = "Fly there", [f"Click to fly to a {'field' if need.kind else 'seam'}."]
        if self.goal.is_rate:
            words = many(need.machines, need.kind.title.lower()) if need.kind else drills
            lines[:0] = self._figures(field)
            rate = amount_of(product, need.rate)
            sheet.text(rate, (right - 10, top + 13), Type.SMALL, "quiet", 1)
            if need.kind and need.drills and drill.name not in self._standing.locked:
                sheet.text(f"or {drills}", (right - 10, top + 30), Type.SMALL, "accent", 1)
                below = self.closing(partial(self._offers.visit, product, MINE))
                tip = Tip(drills, ("Fewer do on a richer seam.", "Click to fly to a seam."))
                sheet.spot((right - 78, top + 21, 76, 19), f"{name} in the mine", below, tip)
        sheet.text(words, (text, top + 30), Type.SMALL, "accent")
        visit = self.closing(partial(self._offers.visit, product, 0 if need.kind else MINE))
        sheet.spot(box, name, visit, Tip(name, tuple(lines)))

    def _paint_step(self, sheet: Sheet, step: Step, left: float, top: float) -> None:
        number, need, kind = self._numbers[step], self.needs[step], kind_named(step.method.kind)
        box, right = (left, top, _CARD_WIDTH, _CARD_HEIGHT), left + _CARD_WIDTH
        is_new, is_rate = step in self._new, self.goal.is_rate
        sheet.box(box, "well", "accent_dim" if is_new else "")
        words, colour = f"{number}. {_words(step)}", "text" if is_new else "quiet"
        sheet.text(words, (left + 10, top + 14), Type.SMALL, colour, room=_CARD_WIDTH - 38)
        self._paint_making(sheet, step, left, top + (50 if is_rate else 60))
        act: Act = partial(self._offers.read_about, kind.name)
        help_box = right - 26, top + 3, 23, 23
        sheet.icon_button(help_box, "help", act, Tip(f"Read about step {number}"))
        lines, click = self._figures(step) if is_rate else [], "Click to read about it."
        if users := [str(self._numbers[each]) for each in self.steps if step in each.inputs]:
            lines.append(f"It goes to step{'s' * (len(users) > 1)} {', '.join(users)}.")
        if earlier := self._made.get(step):
            sheet.icon("check", (right - 14, top + 50), 13, "accent")
            lines.append(f"You made this for “{earlier.title}”.")
        if is_rate:
            words = f"{many(need.machines, 'machine')} · {_belts(step, need)}"
            sheet.text(words, (left + 10, top + 88), Type.SMALL)
        designs = self._designs(need)
        if scale := self._scale if self._scale in designs else need.best_scale(designs):
            words = f"{need.modules[scale]:,} × {scale.name.lower()}"
            sheet.text(words, (right - 10, top + 88), Type.CAPTION, "accent", 1)
            act = self.closing(partial(self._offers.take, designs[scale]))
            click = f"Click to take “{designs[scale].title}” in hand."
        sheet.spot(box, f"Step {number}", act, Tip(kind.title, (*lines, click)))

    def _paint_making(self, sheet: Sheet, step: Step, left: float, y: float) -> None:
        """An input that another step makes carries that step's number."""
        x = left + 77 - 22 * len(step.inputs)
        for given in step.inputs:
            paint_product(sheet, given.product, (x, y), 40)
            if number := self._numbers.get(given):
                sheet.box((x - 24, y + 10, 20, 14), "raised", radius=4)
                sheet.text(str(number), (x - 14, y + 17), Type.CAPTION, "quiet", 0.5)
            x += 44
        sheet.picture(kind_icon(step.method.kind, sheet.theme.px(34)), (x + 10, y))
        paint_product(sheet, step.product, (x + 78, y), 50)
        for arrow in (x - 15, x + 40):
            sheet.icon("arrow", (arrow, y), 11, "quiet")

    def _figures(self, part: Recipe) -> list[str]:
        need = self.needs[part]
        lines = [f"{amount_of(part.product, need.rate)} a minute, which is {_belts(part, need)}."]
        if designs := self._designs(need):
            counts = (f"{need.modules[scale]:,} for a {scale.name.lower()}" for scale in designs)
            lines.append(f"Modules: {', or '.join(counts)}.")
        return lines

    def _paint_scales(self, sheet: Sheet) -> None:
        offered = {scale for step in self.steps for scale in self._designs(self.needs[step])}
        if len(offered) > 1:
            scales = {name: each for name, each in _SCALES.items() if each in (None, *offered)}
            tabs = {name: partial(setattr, self, "_scale", each) for name, each in scales.items()}
            chosen = next((name for name, each in scales.items() if each == self._scale), "")
            sheet.text("Modules", (_STEPS_LEFT + 150, _TOP - 21), Type.SMALL, "quiet", 1)
            paint_tabs(sheet, (_STEPS_LEFT + 160, _TOP - 37), tabs, chosen)

    def _paint_pager(self, sheet: Sheet) -> None:
        if self._pages > 1:
            right, top = sheet.width - INSET, _TOP - 33
            place = f"Page {self._page + 1} of {self._pages}"
            sheet.text(place, (right - 174, top + 12), Type.SMALL, "quiet", align=1)
            paint_pager(sheet, (right - 164, top, 164, 24), self._page, self._pages, self._turn)


def _words(step: Step) -> str:
    """Colours are named, for those who cannot tell them apart."""
    colours = [NAMES[each.product] for each in step.inputs if isinstance(each.product, int)]
    return f"{step.method.words} {' and '.join(colours)}".strip()


def _belts(part: Recipe, need: Need) -> str:
    tenths = math.ceil(need.belts * 10) / 10
    return many(tenths, "lane" if isinstance(part.product, int) else "belt")
