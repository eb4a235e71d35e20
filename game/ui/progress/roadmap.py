"""The roadmap: every act at a glance, and one of them as a graph of its goals."""

from collections.abc import Callable
from functools import partial

from game.campaign.goals import Campaign, Goal
from game.campaign.standing import Attempt, Standing
from game.campaign.unfolding import lacking
from game.ui.input.keys import Action
from game.ui.progress.page import BOTTOM, LEFT, RIGHT, ROOM, TOP, Page, paint_shape
from game.ui.progress.tree import Grid, laid_out
from game.ui.widgets.gauges import paint_bar, paint_tick
from game.ui.widgets.sheet import Act, Box, Sheet, Tip
from game.ui.widgets.theme import Type
from game.ui.words.goals import act_name, listed, share, terms

_ACT_HEIGHT, _SPACE = 66, 8
_GRAPH = LEFT, TOP + _ACT_HEIGHT + 38, ROOM, BOTTOM - TOP - _ACT_HEIGHT - 30
_CARD, _GAP = (168, 100), (20, 12)
_MOST_COLUMNS = 7


class Roadmap(Page):
    title, action = "Roadmap", Action.ROADMAP

    def __init__(
        self, played: Campaign, act: int, explain: Callable[[Goal], None], replay: Act
    ) -> None:
        super().__init__(played)
        self.act = act
        self._explain, self._replay = explain, replay

    def shows(self, standing: Standing) -> object:
        going = [(each.goal, round(share(each), 2)) for each in standing.open]
        return self.act, standing.finished, standing.studied, going

    def paint(self, sheet: Sheet, standing: Standing) -> None:
        for act in range(len(self.campaign.acts)):
            self._paint_act(sheet, standing, act)
        goals, middle = self._goals(self.act), TOP + _ACT_HEIGHT + 22
        tree = laid_out({goal.name: _follows(goal) for goal in goals}, _MOST_COLUMNS)
        grid = Grid.of(tree, _GRAPH, _CARD, _GAP, self.turned)
        idea = self.campaign.acts[self.act].idea
        sheet.text(idea, (LEFT, middle), colour="quiet", room=ROOM - 400)
        right = RIGHT - 200 * standing.is_complete
        self.paint_pager(sheet, (right, middle), grid.rows_hidden(tree))
        if standing.is_complete:
            box = RIGHT - 190, middle - 14, 190, 28
            sheet.button(box, "Watch the finale", self._replay, main=True, glyph="play")
        links = sorted((link.source in standing.finished_at, link) for link in tree.links)
        grid.paint_links(sheet, ((link, "accent" if done else "edge") for done, link in links))
        attempts = {attempt.goal.name: attempt for attempt in standing.open}
        for goal in goals:
            if grid.shows(place := tree.places[goal.name]):
                self._paint_goal(sheet, standing, goal, attempts.get(goal.name), grid.box(place))

    def _goals(self, act: int) -> list[Goal]:
        return [goal for goal in self.campaign.goals if goal.act == act]

    def _choose(self, act: int) -> None:
        self.act, self.turned = act, 0

    def _paint_act(self, sheet: Sheet, standing: Standing, act: int) -> None:
        pitch, goals = (ROOM + _SPACE) / len(self.campaign.acts), self._goals(act)
        box = left, _, width, _ = LEFT + act * pitch, TOP, pitch - _SPACE, _ACT_HEIGHT
        title, is_chosen = self.campaign.acts[act].title, act == self.act
        sheet.box(box, "raised" if is_chosen else "well", "accent" if is_chosen else "")
        name = act_name(act).upper() if len(self.campaign.acts) > 1 else ""
        sheet.text(name, (left + 12, TOP + 19), Type.CAPTION, "accent")
        after = left + 12 + (sheet.theme.width(name, Type.CAPTION) + 8) * bool(name)
        sheet.text(title, (after, TOP + 18), Type.STRONG, room=left + width - 64 - after)
        done = sum(goal.name in standing.finished_at for goal in goals)
        count = f"{done} of {len(goals)}"
        sheet.text(count, (left + width - 12, TOP + 18), Type.SMALL, "quiet", align=1)
        step = min((width - 20) / max(len(goals), 1), 28)
        opened = {attempt.goal.name for attempt in standing.open}
        for place, goal in enumerate(goals):
            x, is_done = left + 10 + (place + 0.5) * step, goal.name in standing.finished_at
            is_faint = not is_done and goal.name not in opened
            paint_shape(sheet, goal.shape, (x, TOP + 43), max(step, 12), is_faint)
            if not is_faint:
                mark = x - step * 0.35, TOP + 58, step * 0.7, 2
                sheet.box(mark, "accent" if is_done else "caution", radius=1)
        sheet.spot(box, title, partial(self._choose, act))

    def _paint_goal(
        self, sheet: Sheet, standing: Standing, goal: Goal, attempt: Attempt | None, box: Box
    ) -> None:
        left, top, width, height = box
        is_done = goal.name in standing.finished_at
        is_closed, goal = not is_done and not attempt, attempt.goal if attempt else goal
        fill, edge = ("raised", "caution") if attempt else ("well", "accent_dim" * is_done)
        sheet.box(box, fill, edge)
        paint_shape(sheet, goal.shape, (left + 26, top + 25), 40, is_closed)
        ink = "quiet" if is_closed else "text"
        sheet.text(f"{goal.amount:,}", (left + 52, top + 17), Type.STRONG, ink)
        unit = "a minute" if goal.is_rate else "in all"
        sheet.text(unit, (left + 52, top + 33), Type.SMALL, "quiet")
        sheet.text(goal.title, (left + 9, top + 55), Type.CAPTION, ink, room=width - 14)
        lines = sheet.theme.wrapped(goal.reward, Type.SMALL, width - 16, most=2)
        for row, line in enumerate(lines):
            sheet.text(line, (left + 9, top + 71 + row * 15), Type.SMALL, "quiet")
        if is_done:
            paint_tick(sheet, (left + width - 14, top + 14))
        elif attempt:
            paint_bar(sheet, (left + 6, top + height - 5, width - 12, 3), share(attempt), behind="")
        else:
            sheet.icon("lock", (left + width - 14, top + 14), 13, "edge")
        earlier = (self.campaign.named[name] for name in goal.after)
        awaited = [g for g in earlier if isinstance(g, Goal) and g not in standing.finished]
        for place, other in enumerate(g for g in awaited if g.act != goal.act):
            paint_shape(sheet, other.shape, (left + width - 34 - 20 * place, top), 20)
        self._paint_extras(sheet, goal, (left + width - 14, top + 34), is_closed)
        sheet.spot(box, goal.title, partial(self._explain, goal), self._tip(standing, goal))

    def _paint_extras(self, sheet: Sheet, goal: Goal, at: tuple[float, float], faint: bool) -> None:
        """A mark tells of whatever it asks besides its own shape."""
        ink = "edge" if faint else "quiet"
        if goal.changing:
            sheet.icon("rotate", at, 14, ink)
        elif any(line.by_rail for line in goal.also):
            sheet.icon("train", at, 14, ink)
        elif goal.also:
            sheet.text(f"+{len(goal.also)}", at, Type.CAPTION, "quiet", align=0.5)

    def _tip(self, standing: Standing, goal: Goal) -> Tip:
        lines = list(terms(goal))
        if waiting := [name for name in goal.after if name not in standing.finished_at]:
            lines.append(f"Opens after {listed(self.campaign.named[n].title for n in waiting)}.")
        if goal.name not in standing.finished_at and (lacks := lacking(standing, goal)):
            lines.append(f"Needs the research {listed(each.title for each in lacks)}.")
        return Tip(goal.title, (*lines, "Click to see how it is made."))


def _follows(goal: Goal) -> tuple[str, ...]:
    """A side goal hangs from its milestone. Its link to the side goal before it would cross the
    whole act."""
    return goal.after if goal.place else goal.after[:1]
