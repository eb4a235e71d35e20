"""Opens the editor for a building's setting, when it is clicked or has just been built."""

from collections.abc import Callable
from functools import partial

from game.campaign.standing import Standing
from game.catalog.kind import Kind, Setting
from game.catalog.kinds import by_kind
from game.catalog.settings import COMPARISONS, MAX_SETTING_LENGTH, check_setting
from game.planning.toolset import kind_named
from game.shapes.codes import parse_shape, shape_code
from game.shapes.signals import parse_signal
from game.shapes.value import Shape
from game.ui.build.builder import Builder
from game.ui.editors.options import Option, Options
from game.ui.editors.shape_viewer import ShapeViewer
from game.ui.editors.signal_editor import SignalEditor
from game.ui.factory.asking import Request
from game.ui.factory.edits import EditKind
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.widgets.dialogs import Prompt
from game.ui.widgets.swatches import Swatches
from game.ui.words.signals import comparison_words
from game.world.commands import Outcome, SetGoal
from game.world.layout import Building, Layout

Change = Callable[[str], None]

_USELESS_BLANK = (Setting.TEXT, Setting.SHAPE, Setting.COLOUR, Setting.SIGNAL)
_ASKS_AT_ONCE = by_kind(lambda kind: kind.setting in _USELESS_BLANK)
_FIRST_SHAPE = "CuCuCuCu"
_ADVICE = {
    Setting.CHANNEL: "A channel's number, up to 999. Leave it empty to name the channel by wire.",
    Setting.TEXT: "Click the label to change it later.",
    Setting.SHAPE: "A shape code, such as CuCuCuCu or RrRr----:SbSb----. Each quarter is a form "
    "(C, R, S, W) and a colour (u, r, g, b, c, m, y, w, k).",
}
_COMPARISONS = [
    Option(text, comparison_words(text).capitalize(), f"a {sign} b")
    for text, sign in zip(COMPARISONS, "=≥><≤≠", strict=True)
]
_GOALS = ("Current goal", "Next goal", "Side goal")


class Editors(Feature):
    def __init__(self, context: Context, builder: Builder) -> None:
        self._app, self._game, self._notice = context.app, context.game, context.notice
        self._builder = builder
        self._goals: Request[tuple[str, ...]] | None = None

    def edited(self, outcome: Outcome, kind: EditKind) -> None:
        if kind == EditKind.BUILD and not outcome.placed.rows["setting"].any():
            self._open_new(outcome.placed)

    def _open_new(self, placed: Layout) -> None:
        """Only some kinds need a setting: a new source may have brought a merger with it."""
        placed = placed.where(_ASKS_AT_ONCE[placed.rows["kind"]])
        if first := next(iter(placed), None):
            self._ask(first, partial(self._builder.set_text, placed, True))

    def open(self, building: Building) -> bool:
        setting = kind_named(building.kind).setting
        if setting == Setting.SWITCH:
            self._changing(building)("" if building.setting else "on")
        elif setting == Setting.GOAL:
            if self._goals:
                self._goals.withdraw()
            then = partial(self._ask_goal, building)
            self._goals = self._game.asker.ask(lambda simulation: simulation.goals, then)
        elif setting != Setting.NONE:
            self._ask(building, self._changing(building))
        return setting != Setting.NONE

    def _changing(self, building: Building) -> Change:
        return partial(self._builder.set_text, Layout.of([building]), False)

    def _ask(self, building: Building, change: Change) -> None:
        kind, text = kind_named(building.kind), building.setting
        accept = partial(_accept, kind, change)
        if kind.setting == Setting.COLOUR:
            self._app.ask(Swatches(kind.title, text, change))
        elif kind.setting == Setting.SIGNAL:
            self._app.ask(SignalEditor(kind.title, text, accept))
        elif kind.setting == Setting.COMPARISON:
            advice = "It gives 1 while this holds. Only numbers have an order."
            self._app.ask(Options(kind.title, advice, _COMPARISONS, text or "=", change))
        else:
            text = text or _FIRST_SHAPE * (kind.setting == Setting.SHAPE)
            advice = _ADVICE.get(kind.setting, f"It takes {kind.setting.value}.")
            self._app.ask(Prompt(kind.title, advice, text, accept, MAX_SETTING_LENGTH))

    def _ask_goal(self, building: Building, goals: tuple[str, ...]) -> None:
        """Where the game sets no goals, the player sets the current one."""
        chosen = str(int(building.setting or 0))
        if not self._game.standing.current and chosen == "0":
            goal = parse_shape(goals[0] or _FIRST_SHAPE)
            self._app.ask(ShapeViewer(goal, "Set the goal", self._set_goal))
            return
        options = [
            Option(str(number), words, parse_signal(code))
            for number, (words, code) in enumerate(zip(_GOALS, goals, strict=True))
        ]
        title, advice = kind_named(building.kind).title, _goal_advice(self._game.standing)
        self._app.ask(Options(title, advice, options, chosen, self._changing(building)))

    def _set_goal(self, shape: Shape) -> None:
        self._builder.edits.submit(EditKind.CHANGE, SetGoal(shape_code(shape)))
        self._notice.tell("Goal set. Receivers give it after a second of play.")


def _goal_advice(standing: Standing) -> str:
    if not standing.current:
        return "Choose the goal whose shape it gives."
    return (
        f"The current goal is “{standing.current.goal.title}”. A changing order or a commission "
        "comes before any other, whichever the panel shows large."
    )


def _accept(kind: Kind, change: Change, text: str) -> None:
    check_setting(kind, text.strip())
    change(text.strip())
