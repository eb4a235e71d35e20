"""Shows the keys that apply now, and on request all of them."""

from collections.abc import Callable
from functools import lru_cache

from game.catalog.kind import Setting
from game.planning.buses import SINGLE
from game.planning.lines import BELT
from game.planning.modules.pasting import GridPaste
from game.planning.starter.holding import Fitting
from game.planning.toolset import group_of, kind_named
from game.planning.trunks.placing import PORTS
from game.ui.build.builder import Builder
from game.ui.build.bus_words import bus_words
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.input.hints import (
    ANCHOR,
    CANCEL,
    CLICK,
    CONNECTED,
    DRAG,
    EMPTY,
    ERASE,
    EVERY_KEY,
    FLOOR,
    HELP,
    HOME,
    LANES,
    LIBRARY,
    MOVE,
    PASTE,
    PICK,
    SELECT,
    STACK,
    TURN,
    UNDO,
    ZOOM,
    Gesture,
    Hint,
    cap_names,
    hint,
)
from game.ui.input.keys import WHEELING, Action
from game.ui.widgets.dialogs import BODY_TOP, INSET, Dialog
from game.ui.widgets.panel import GAP, MARGIN, Anchor, Panel
from game.ui.widgets.sheet import PAD, Act, Point, Sheet
from game.ui.widgets.theme import Theme, Type
from game.ui.words.designs import fitting_words

ROW = 23


class KeyGuide(Panel[tuple[str, tuple[Hint, ...]]], Feature):
    anchor = Anchor.BOTTOM_LEFT
    WIDTH = 188

    def __init__(
        self,
        context: Context,
        builder: Builder,
        more: Callable[[], list[Hint]],
        makes_way: Callable[[], bool],
    ) -> None:
        """The guide `makes_way` for a panel that its changing height would push about."""
        self._app, self._game, self._builder = context.app, context.game, builder
        self._more, self._makes_way, self._board = more, makes_way, context.board
        self._kept_sheet = lru_cache(maxsize=32)(self._new_sheet)
        """A mouse that crosses a factory calls for another in almost every frame."""

    def acts(self) -> dict[Action, Act]:
        return {Action.HELP: lambda: self._app.ask(EveryKey())}

    def shows(self) -> tuple[str, tuple[Hint, ...]] | None:
        if self._makes_way():
            return None
        title, hints = _situation(self._builder, self._game.standing.belt_speed)
        floor = FLOOR._replace(does="Lift down, up") if self._builder.route else FLOOR
        more = [] if self._builder.is_dragging else self._more()
        lift = (self._builder.line or BELT).lift
        floors = [floor] if lift and lift not in self._builder.locked else []
        return title, (*hints, *more, MOVE, *floors, HELP)[: self._rows_free(title)]

    def _rows_free(self, title: str) -> int:
        """The last rows give way to the panels above, which grow with the goals."""
        above = (panel for panel in self._board.panels if panel.anchor == Anchor.TOP_LEFT)
        theme = self._app.theme
        taken = sum(panel.sheet.height + GAP for panel in above if panel.sheet)
        room = self._app.window.height / theme.scale - 2 * MARGIN - taken - (38 if title else 16)
        return max(int(room // ROW), 1)

    def paint(self, theme: Theme, shown: tuple[str, tuple[Hint, ...]]) -> Sheet:
        return self._kept_sheet(theme, *shown)

    def _new_sheet(self, theme: Theme, title: str, hints: tuple[Hint, ...]) -> Sheet:
        top = 30 if title else 8
        sheet = Sheet(theme, self.WIDTH, top + len(hints) * ROW + 8)
        sheet.text(title.upper(), (PAD, 18), Type.CAPTION, "accent", room=self.WIDTH - 2 * PAD)
        _paint_hints(sheet, hints, (PAD, top), self.WIDTH - 2 * PAD, cap_names())
        return sheet


class EveryKey(Dialog[bool]):
    COLUMN, GUTTER, HEADING = 260, 36, 36

    def shows(self) -> bool:
        return True

    def paint(self, theme: Theme, shown: bool) -> Sheet:
        sections = list(EVERY_KEY.items())
        columns = [sections[place::3] for place in range(3)]
        tallest = max(sum(self.HEADING + ROW * len(hints) for _, hints in c) for c in columns)
        width = 3 * self.COLUMN + 2 * self.GUTTER + 2 * INSET
        sheet, names = self.frame(theme, "Keys", width, BODY_TOP + tallest + 6), cap_names()
        for place, column in enumerate(columns):
            left, top = INSET + place * (self.COLUMN + self.GUTTER), BODY_TOP
            for title, hints in column:
                sheet.text(title, (left, top + 8), Type.CAPTION, "accent")
                _paint_hints(sheet, hints, (left, top + 22), self.COLUMN, names)
                top += self.HEADING + ROW * len(hints)
        return sheet


def _situation(builder: Builder, belt_speed: int) -> tuple[str, list[Hint]]:
    if box := builder.box:
        other = "This floor only" if box.every_floor else "All floors"
        return "", [hint(other, Action.VARIANT), CANCEL]
    if builder.tool:
        return bus_words(builder), _with_route(builder) if builder.route else _with_tool(builder)
    if isinstance(builder.paste, Fitting):
        title = fitting_words(builder.paste.design, builder.preview, belt_speed)
        return title, [hint("Build", CLICK), TURN, UNDO, hint("Put down", Action.BACK)]
    if paste := builder.paste:
        if paste.moving:
            return f"Moving {paste.layout.count:,}", [TURN, CANCEL]
        hints = [hint("Paste, repeat", CLICK, DRAG), hint("Replace anything", "Shift")]
        module = paste.module if isinstance(paste, GridPaste) else None
        if module and builder.drag:
            other = "Room for trunks" if builder.drag.is_varied else "Let them touch"
            return module.name, [hint(other, Action.VARIANT), TURN, CANCEL]
        if module:
            hints[1:] = hint("Replace one", "Shift", CLICK), hint("Replace all", "Ctrl", CLICK)
        return module.name if module else f"Pasting {paste.layout.count:,}", [
            *hints,
            TURN,
            UNDO,
            hint("Put down", Action.BACK),
        ]
    if builder.selection:
        return f"{builder.selection.count:,} selected", [
            hint("Add", "Shift", DRAG),
            hint("Subtract", "Ctrl", DRAG),
            hint("Move them", DRAG),
            TURN,
            hint("Copy, cut", Action.COPY, Action.CUT),
            hint("Keep in the library", Action.LIBRARY),
            EMPTY,
            hint("Delete them", Action.DELETE),
            hint("Deselect", Action.BACK),
        ]
    kind = builder.hovered and kind_named(builder.hovered.kind)
    if not kind or kind.fixed:
        hints = [SELECT, PASTE, UNDO, LIBRARY, hint("Menu", Action.BACK), HOME, ZOOM]
        return kind.title if kind else "", hints
    verb = "Switch" if kind.setting == Setting.SWITCH else "Edit"
    editing = [] if kind.setting == Setting.NONE else [hint(verb, CLICK)]
    return kind.title, [*editing, PICK, TURN, CONNECTED, EMPTY, ERASE]


def _with_route(builder: Builder) -> list[Hint]:
    assert builder.line
    assert builder.route
    hints = [ANCHOR, hint("Other way round", Action.MIRROR)]
    if len(builder.route.legs) > 1:
        hints.insert(1, hint("Take it back", Action.DELETE))
    if builder.line.is_one_way and not builder.ends_taken:
        hints.append(hint("Reverse", Action.ROTATE))
    is_bus = builder.ends_taken or builder.bus not in (None, SINGLE)
    if not is_bus and (ways := builder.line.ways_across):
        hints.append(hint(ways[not builder.route.is_varied], Action.VARIANT))
    return [*hints, *_sizing(builder), CANCEL, hint("Fly home", Action.HOME)]


def _sizing(builder: Builder) -> list[Hint]:
    line = builder.tool and builder.tool.line
    if not line or not builder.bus or builder.ends_taken:
        return []
    return [LANES] if line.lift in builder.locked else [LANES, STACK]


def _with_tool(builder: Builder) -> list[Hint]:
    assert builder.tool
    hints = [hint("Lay a path", DRAG) if builder.tool.line else hint("Build", CLICK, DRAG)]
    if builder.preview and (ends := builder.preview.open_ends):
        hints.append(hint(f"Take all {ends}", "Ctrl", DRAG))
    hints += [
        *_sizing(builder),
        hint("In or out" if builder.tool.kind in PORTS else "Rotate", Action.ROTATE),
    ]
    if kind_named(builder.tool.kind).handed:
        hints.append(hint("Mirror", Action.MIRROR))
    if group_of(builder.tool.kind):
        hints.append(hint("Next variant", Action.VARIANT))
    return [*hints, ERASE, UNDO, CANCEL if builder.drag else hint("Put down", Action.BACK)]


def _paint_hints(
    sheet: Sheet,
    hints: tuple[Hint, ...],
    at: Point,
    width: float,
    names: dict[Action | Gesture, str],
) -> None:
    for row, (keys, does) in enumerate(hints):
        right, middle = at[0] + width, at[1] + (row + 0.5) * ROW
        for key in reversed(keys):
            room = width / len(keys) - 14
            name = key if isinstance(key, str) else names[key]
            if isinstance(key, Action) and key not in WHEELING:
                name = sheet.theme.shortened(name, Type.CAPTION, room)
            cap = max(19, sheet.theme.width(name, Type.CAPTION) + 10)
            sheet.box((right - cap, middle - 9.5, cap, 19), "raised", radius=4)
            sheet.text(name, (right - cap / 2, middle), Type.CAPTION, align=0.5)
            right -= cap + 3
        sheet.text(does, (at[0], middle), Type.SMALL, "quiet", room=right - at[0])
