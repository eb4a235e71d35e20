"""Shows the keys that apply now, and on request all of them."""

from collections.abc import Callable
from typing import NamedTuple

from game.catalog.kind import Setting
from game.ui.builder import Builder
from game.ui.dialogs import BODY_TOP, INSET, Dialog
from game.ui.keys import Action, key_names
from game.ui.offer import group_of, kind_named
from game.ui.panel import Anchor, Panel
from game.ui.sheet import PAD, Point, Sheet
from game.ui.theme import Theme, Type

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
_HELP = _hint("All keys", Action.HELP)

EVERY_KEY = {
    "LOOKING": (
        _MOVE,
        _hint("Move", "Arrows", "Middle drag"),
        _hint("Zoom", "Wheel", Action.ZOOM_OUT, Action.ZOOM_IN),
        _FLOOR,
        _hint("Show or hide floors below", Action.LOWER_FLOORS),
        _HOME,
        _hint("Add a marker", Action.MARKER),
        _hint("Screenshot", Action.SCREENSHOT),
        _hint("Save", Action.SAVE),
        _hint("Put down, or menu", Action.BACK),
    ),
    "BUILDING": (
        _hint("Choose a building", "Digits"),
        _hint("Next variant", Action.VARIANT),
        _hint("Build, lay a belt or a row", "Drag"),
        _hint("Rotate", Action.ROTATE),
        _hint("Rotate back", "Shift", Action.ROTATE),
        _hint("Mirror", Action.MIRROR),
        _PICK,
        _ERASE,
        _CONNECTED,
        _hint("Delete the selection", Action.DELETE),
    ),
    "UNDERSTANDING": (
        _hint("Pause", Action.PAUSE),
        _hint("Single step", Action.STEP),
        _hint("Slower, faster", Action.SLOWER, Action.FASTER),
        _hint("Follow the jam", Action.FOLLOW_JAM),
        _hint("View a shape", Action.VIEW_SHAPE),
        _hint("Test the selection", Action.TEST),
        _hint("Flush the pipes", Action.FLUSH),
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
        self._names = key_names()

    def follow_layout(self) -> None:
        self._names, self._painted = key_names(), None

    def shows(self) -> tuple[str, tuple[Hint, ...]]:
        title, hints = _situation(self._builder)
        return title, (*hints, *self._more(), _MOVE, _FLOOR, _HELP)

    def paint(self, theme: Theme, shown: tuple[str, tuple[Hint, ...]]) -> Sheet:
        title, hints = shown
        top = 30 if title else 8
        sheet = Sheet(theme, self.WIDTH, top + len(hints) * ROW + 8)
        sheet.text(title.upper(), (PAD, 18), Type.CAPTION, "accent", room=self.WIDTH - 2 * PAD)
        _paint_hints(sheet, hints, (PAD, top), self.WIDTH - 2 * PAD, self._names)
        return sheet


class EveryKey(Dialog[bool]):
    COLUMNS = (250, 250, 160, 130)

    def shows(self) -> bool:
        return True

    def paint(self, theme: Theme, shown: bool) -> Sheet:
        height = BODY_TOP + 22 + ROW * max(map(len, EVERY_KEY.values())) + INSET
        sheet = self.frame(theme, "Keys", sum(self.COLUMNS) + 2 * INSET + 96, height)
        left, names = INSET, key_names()
        for width, (title, hints) in zip(self.COLUMNS, EVERY_KEY.items(), strict=True):
            sheet.text(title, (left, BODY_TOP + 8), Type.CAPTION, "accent")
            _paint_hints(sheet, hints, (left, BODY_TOP + 22), width, names)
            left += width + 32
        return sheet


def _situation(builder: Builder) -> tuple[str, list[Hint]]:
    if builder.tool:
        return "", _with_tool(builder)
    if builder.selection:
        hints = [_hint("Delete them", Action.DELETE), _hint("Deselect", Action.BACK)]
        return f"{len(builder.selection):,} selected", hints
    kind = builder.hovered and kind_named(builder.hovered.kind)
    if not kind or kind.fixed:
        return kind.title if kind else "", [_hint("Menu", Action.BACK), _HOME, _ZOOM]
    editing = [] if kind.setting == Setting.NONE else [_hint("Edit", "Click")]
    return kind.title, [*editing, _PICK, _CONNECTED, _ERASE]


def _with_tool(builder: Builder) -> list[Hint]:
    assert builder.tool
    routes, dragging = builder.tool.routes, builder.laying_from is not None
    if routes and dragging:
        return [_hint("Other way round", Action.MIRROR), _hint("Cancel", Action.BACK)]
    hints = [_hint("Lay a path", "Drag") if routes else _hint("Build", "Click", "Drag")]
    hints.append(_hint("Rotate", Action.ROTATE))
    if kind_named(builder.tool.kind).handed:
        hints.append(_hint("Mirror", Action.MIRROR))
    if group_of(builder.tool.kind):
        hints.append(_hint("Next variant", Action.VARIANT))
    return [*hints, _ERASE, _hint("Cancel" if dragging else "Put down", Action.BACK)]


def _paint_hints(
    sheet: Sheet, hints: tuple[Hint, ...], at: Point, width: float, names: dict[Action, str]
) -> None:
    for row, (keys, does) in enumerate(hints):
        right, middle = at[0] + width, at[1] + (row + 0.5) * ROW
        sheet.text(does, (at[0], middle), Type.SMALL, "quiet")
        for key in reversed(keys):
            name = key if isinstance(key, str) else names[key]
            cap = max(19, sheet.theme.width(name, Type.CAPTION) + 10)
            sheet.box((right - cap, middle - 9.5, cap, 19), "raised", radius=4)
            sheet.text(name, (right - cap / 2, middle), Type.CAPTION, align=0.5)
            right -= cap + 3
