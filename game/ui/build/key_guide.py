"""Shows the keys that apply now, and on request all of them."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from game.catalog.kind import Setting
from game.planning.lines import BELT
from game.planning.toolset import group_of, kind_named
from game.ui.build.builder import Builder
from game.ui.input.keys import Action, key_names
from game.ui.widgets.dialogs import BODY_TOP, INSET, Dialog
from game.ui.widgets.panel import Anchor, Panel
from game.ui.widgets.sheet import PAD, Point, Sheet
from game.ui.widgets.theme import Theme, Type

ROW = 23


class Hint(NamedTuple):
    keys: tuple[Action | str, ...]
    """An action stands for its key."""
    does: str


def _hint(does: str, *keys: Action | str) -> Hint:
    return Hint(keys, does)


_MOVE = _hint("Move", Action.NORTH, Action.WEST, Action.SOUTH, Action.EAST)
_FLOOR = _hint("Floor down, up", Action.FLOOR_DOWN, Action.FLOOR_UP)
_ERASE = _hint("Delete", "Right drag")
_PICK = _hint("Pick up a copy", Action.PIPETTE)
_CONNECTED = _hint("Select connected", Action.CONNECTED)
_HOME = _hint("Home", Action.HOME)
_ZOOM = _hint("Zoom", "Wheel")
_HELP = _hint("Guide, all keys", Action.GUIDE, Action.HELP)
_SELECT = _hint("Select", "Shift", "Drag")
_TURN = _hint("Rotate, mirror", Action.ROTATE, Action.MIRROR)
_CANCEL = _hint("Cancel", Action.BACK)
_PASTE = _hint("Paste", Action.PASTE)
_UNDO = _hint("Undo", Action.UNDO)
_EMPTY = _hint("Clear contents", Action.EMPTY)
_LIBRARY = _hint("Library", Action.LIBRARY)
_ANCHOR = _hint("Anchor", Action.PIPETTE)

EVERY_KEY = {
    "LOOKING": (
        _MOVE,
        _hint("Move", "Middle drag"),
        _hint("Zoom", "Wheel", Action.ZOOM_OUT, Action.ZOOM_IN),
        _FLOOR,
        _hint("Show or hide floors below", Action.LOWER_FLOORS),
        _HOME,
        _hint("Add a marker", Action.MARKER),
        _hint("Screenshot", Action.SCREENSHOT),
        _hint("Fullscreen", Action.FULLSCREEN),
        _hint("Save", Action.SAVE),
        _hint("Put down, or menu", Action.BACK),
    ),
    "BUILDING": (
        _hint("Choose a building", "Digits"),
        _hint("Factory, wires, trains", Action.SHELF),
        _hint("Next variant", Action.VARIANT),
        _hint("Build, lay a belt or a row", "Drag"),
        _hint("Rotate", Action.ROTATE),
        _hint("Rotate back", "Shift", Action.ROTATE),
        _hint("Mirror", Action.MIRROR),
        _PICK,
        _ERASE,
        _hint("Undo, redo", Action.UNDO, Action.REDO),
    ),
    "DRAGGING A LINE": (
        _ANCHOR,
        _hint("Take back an anchor", Action.DELETE),
        _hint("Other way round", Action.MIRROR),
        _hint("Reverse the belt", Action.ROTATE),
        _hint("Lift down, up", Action.FLOOR_DOWN, Action.FLOOR_UP),
        _hint("Join or cross pipes, wires", Action.VARIANT),
    ),
    "SELECTING": (
        _hint("Add a box", "Shift", "Drag"),
        _hint("Subtract a box", "Ctrl", "Drag"),
        _hint("Delete a box", "Shift", "Right drag"),
        _hint("Connected, all", Action.CONNECTED, Action.SELECT_ALL),
        _hint("Move it", "Drag"),
        _hint("Copy, cut", Action.COPY, Action.CUT),
        _PASTE,
        _hint("Delete it", Action.DELETE),
        _EMPTY,
        _LIBRARY,
    ),
    "UNDERSTANDING": (
        _hint("Pause", Action.PAUSE),
        _hint("Single step", Action.STEP),
        _hint("Slower, faster", Action.SLOWER, Action.FASTER),
        _hint("Follow the jam", Action.FOLLOW_JAM),
        _hint("View a shape", Action.VIEW_SHAPE),
        _hint("Test the selection", Action.TEST),
        _hint("Flush the pipes", Action.FLUSH),
        _hint("Hint for the goal", Action.GOAL_HINT),
        _hint("Guide", Action.GUIDE),
        _hint("Statistics", Action.STATISTICS),
    ),
    "THE ENGINE": (
        _hint("Times", Action.SHOW_TIMES),
        _hint("Clusters", Action.SHOW_CLUSTERS),
        _hint("Update order", Action.SHOW_ORDER),
        _hint("Overdraw area", Action.SHOW_OVERDRAW),
        _hint("Atlas", Action.SHOW_ATLAS),
        _hint("Paint", Action.SHOW_PAINT),
    ),
}


class KeyGuide(Panel[tuple[str, tuple[Hint, ...]]]):
    anchor = Anchor.BOTTOM_LEFT
    WIDTH = 188

    def __init__(self, builder: Builder, more: Callable[[], list[Hint]]) -> None:
        self._builder, self._more = builder, more
        self.makes_way = False
        """For a panel that its changing height would push about."""
        self._kept_sheet = lru_cache(maxsize=32)(self._new_sheet)
        """A mouse that crosses a factory calls for another in almost every frame."""

    def shows(self) -> tuple[str, tuple[Hint, ...]] | None:
        if self.makes_way:
            return None
        title, hints = _situation(self._builder)
        floor = _FLOOR._replace(does="Lift down, up") if self._builder.route else _FLOOR
        more = [] if self._builder.is_dragging else self._more()
        lift = (self._builder.line or BELT).lift
        floors = [floor] if lift and lift not in self._builder.locked else []
        return title, (*hints, *more, _MOVE, *floors, _HELP)

    def paint(self, theme: Theme, shown: tuple[str, tuple[Hint, ...]]) -> Sheet:
        return self._kept_sheet(theme, *shown)

    def _new_sheet(self, theme: Theme, title: str, hints: tuple[Hint, ...]) -> Sheet:
        top = 30 if title else 8
        sheet = Sheet(theme, self.WIDTH, top + len(hints) * ROW + 8)
        sheet.text(title.upper(), (PAD, 18), Type.CAPTION, "accent", room=self.WIDTH - 2 * PAD)
        _paint_hints(sheet, hints, (PAD, top), self.WIDTH - 2 * PAD, key_names())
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
        sheet, names = self.frame(theme, "Keys", width, BODY_TOP + tallest + 6), key_names()
        for place, column in enumerate(columns):
            left, top = INSET + place * (self.COLUMN + self.GUTTER), BODY_TOP
            for title, hints in column:
                sheet.text(title, (left, top + 8), Type.CAPTION, "accent")
                _paint_hints(sheet, hints, (left, top + 22), self.COLUMN, names)
                top += self.HEADING + ROW * len(hints)
        return sheet


def _situation(builder: Builder) -> tuple[str, list[Hint]]:
    if box := builder.box:
        other = "This floor only" if box.every_floor else "All floors"
        return "", [_hint(other, Action.VARIANT), _CANCEL]
    if builder.tool:
        return "", _with_route(builder) if builder.route else _with_tool(builder)
    if paste := builder.paste:
        if paste.moving:
            return f"Moving {len(paste.layout):,}", [_TURN, _CANCEL]
        hints = [_hint("Paste, repeat", "Click", "Drag"), _hint("Replace anything", "Shift")]
        return f"Pasting {len(paste.layout):,}", [
            *hints,
            _TURN,
            _UNDO,
            _hint("Put down", Action.BACK),
        ]
    if builder.selection:
        return f"{len(builder.selection):,} selected", [
            _hint("Add", "Shift", "Drag"),
            _hint("Subtract", "Ctrl", "Drag"),
            _hint("Move them", "Drag"),
            _TURN,
            _hint("Copy, cut", Action.COPY, Action.CUT),
            _hint("Keep in the library", Action.LIBRARY),
            _EMPTY,
            _hint("Delete them", Action.DELETE),
            _hint("Deselect", Action.BACK),
        ]
    kind = builder.hovered and kind_named(builder.hovered.kind)
    if not kind or kind.fixed:
        hints = [_SELECT, _PASTE, _UNDO, _LIBRARY, _hint("Menu", Action.BACK), _HOME, _ZOOM]
        return kind.title if kind else "", hints
    verb = "Switch" if kind.setting == Setting.SWITCH else "Edit"
    editing = [] if kind.setting == Setting.NONE else [_hint(verb, "Click")]
    return kind.title, [*editing, _PICK, _TURN, _CONNECTED, _EMPTY, _ERASE]


def _with_route(builder: Builder) -> list[Hint]:
    assert builder.line
    assert builder.route
    hints = [_ANCHOR, _hint("Other way round", Action.MIRROR)]
    if len(builder.route.legs) > 1:
        hints.insert(1, _hint("Take it back", Action.DELETE))
    if builder.line.is_one_way:
        hints.append(_hint("Reverse", Action.ROTATE))
    if ways := builder.line.ways_across:
        hints.append(_hint(ways[not builder.route.is_varied], Action.VARIANT))
    return [*hints, _CANCEL]


def _with_tool(builder: Builder) -> list[Hint]:
    assert builder.tool
    hints = [_hint("Lay a path", "Drag") if builder.tool.line else _hint("Build", "Click", "Drag")]
    hints.append(_hint("Rotate", Action.ROTATE))
    if kind_named(builder.tool.kind).handed:
        hints.append(_hint("Mirror", Action.MIRROR))
    if group_of(builder.tool.kind):
        hints.append(_hint("Next variant", Action.VARIANT))
    return [*hints, _ERASE, _UNDO, _CANCEL if builder.drag else _hint("Put down", Action.BACK)]


def _paint_hints(
    sheet: Sheet, hints: tuple[Hint, ...], at: Point, width: float, names: dict[Action, str]
) -> None:
    for row, (keys, does) in enumerate(hints):
        right, middle = at[0] + width, at[1] + (row + 0.5) * ROW
        for key in reversed(keys):
            room = width / len(keys) - 14
            name = (
                key
                if isinstance(key, str)
                else sheet.theme.shortened(names[key], Type.CAPTION, room)
            )
            cap = max(19, sheet.theme.width(name, Type.CAPTION) + 10)
            sheet.box((right - cap, middle - 9.5, cap, 19), "raised", radius=4)
            sheet.text(name, (right - cap / 2, middle), Type.CAPTION, align=0.5)
            right -= cap + 3
        sheet.text(does, (at[0], middle), Type.SMALL, "quiet", room=right - at[0])
