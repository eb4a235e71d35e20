"""The pages of the settings screen on which keys are rebound."""

from functools import partial

import pygame

from game.ui.input import keys
from game.ui.input.events import PRESSES
from game.ui.input.hints import EVERY_KEY
from game.ui.input.keys import (
    BUTTONS,
    DEFAULTS,
    LEFT,
    POINTING,
    RIGHT,
    SLOTS,
    WHEELING,
    Action,
    Key,
    key_of,
    printed_name,
)
from game.ui.input.rebinding import FIXED, chosen_for, is_modifier, rebound, suits
from game.ui.shell.app import App
from game.ui.widgets.sheet import Box, Sheet
from game.ui.widgets.theme import Type

ROW, CAP, GUTTER = 35, 84, 32

_TITLES = {
    Action.NORTH: "Move north",
    Action.WEST: "Move west",
    Action.SOUTH: "Move south",
    Action.EAST: "Move east",
    Action.LOWER_FLOORS: "Floors below",
    Action.MARKER: "Add a marker",
    Action.HELP: "All keys",
    Action.VARIANT: "Next variant",
    Action.STACK_LANES: "Lanes on more floors",
    Action.SHELF: "Next shelf",
    Action.PIPETTE: "Pick up a copy, anchor",
    Action.CONNECTED: "Select connected",
    Action.EMPTY: "Clear contents",
    Action.STEP: "Single step",
    Action.FOLLOW_JAM: "Follow the jam",
    Action.VIEW_SHAPE: "View a shape",
    Action.TEST: "Test the selection",
    Action.FLUSH: "Flush the pipes",
    Action.BUILD: "Build, select, open",
    Action.ERASE: "Erase, put down",
    Action.PAN: "Drag the map",
    Action.WHEEL_ZOOM: "Wheel: zoom",
    Action.WHEEL_LANES: "Wheel: lanes",
    Action.WHEEL_FLOOR: "Wheel: floor",
    Action.WHEEL_ROTATE: "Wheel: rotate",
    Action.WHEEL_VARIANT: "Wheel: variant",
    Action.NEXT_GOAL: "Next open goal",
    Action.ORDERS: "Standing orders",
}
"""These actions have names that would not do as titles."""
_ADVICE = "Click a key to change it, or right-click to clear it.", "quiet"


class KeySettings:
    def __init__(self, app: App) -> None:
        self.pages = _pages()
        self._app = app
        self._awaited: tuple[Action, int] | None = None
        self._remark = _ADVICE
        self._slots: list[tuple[pygame.Rect, Action, int]] = []

    @property
    def is_waiting(self) -> bool:
        return self._awaited is not None

    def state(self) -> object:
        return self._awaited, self._remark

    def remark(self) -> tuple[str, str]:
        """Give a line for the player, and its colour."""
        return self._remark

    def forget(self) -> None:
        self._awaited, self._remark, self._slots = None, _ADVICE, []

    def reset(self) -> None:
        self._app.change_settings(keys=chosen_for(DEFAULTS, self._app.settings.keys))
        self._awaited, self._remark = None, ("Every key is as it first was.", "accent")

    def takes(self, event: pygame.Event) -> bool:
        if event.type not in (*PRESSES, pygame.MOUSEWHEEL):
            return False
        key, awaited = key_of(event), self._awaited
        if key == LEFT:
            # The click goes on to the board, where a second one on the awaited slot binds it.
            if self._slot_at(event.pos) != awaited:
                self._awaited, self._remark = None, _ADVICE
        elif not awaited:
            if key == RIGHT and (slot := self._slot_at(event.pos)):
                self._bind(*slot, None)
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self._awaited, self._remark = None, _ADVICE
        elif event.type == pygame.KEYDOWN and is_modifier(event.scancode):
            pass
        elif suits(awaited[0], key):
            self._bind(*awaited, key)
        elif event.type != pygame.MOUSEBUTTONDOWN or key in BUTTONS:  # the wheel presses too
            self._remark = f"That will not do. {_request(awaited[0])}.", "danger"
        return bool(awaited) and key != LEFT

    def paint(self, sheet: Sheet, page: str, within: Box) -> None:
        actions, width = self.pages[page], (within[2] - GUTTER) / 2
        rows, self._slots = -(-len(actions) // 2), []
        for place, action in enumerate(actions):
            left, top = within[0] + place // rows * (width + GUTTER), within[1] + place % rows * ROW
            ink = "text" if keys.bindings[action] or not DEFAULTS[action] else "caution"
            sheet.text(title_of(action), (left, top + 15), colour=ink, room=width - 2 * CAP - 12)
            for slot in (0, 1):
                box = left + width - (2 - slot) * (CAP + 4) + 4, top, CAP, ROW - 6
                self._paint_slot(sheet, box, action, slot)

    def _paint_slot(self, sheet: Sheet, box: Box, action: Action, slot: int) -> None:
        held, is_awaited = keys.bindings[action][slot : slot + 1], self._awaited == (action, slot)
        asking = "Turn it" if action in WHEELING else "Press a key"
        name = asking if is_awaited else printed_name(held[0]) if held else ""
        ink = "accent" if is_awaited or held != DEFAULTS[action][slot : slot + 1] else "text"
        sheet.box(box, "raised" if held and not is_awaited else "well", "accent" * is_awaited, 6)
        sheet.text(name, (box[0] + CAP / 2, box[1] + box[3] / 2), Type.CAPTION, ink, 0.5, CAP - 6)
        sheet.spot(box, f"{title_of(action)} {slot + 1}", partial(self._await, action, slot))
        self._slots.append((sheet.rect(box), action, slot))

    def _await(self, action: Action, slot: int) -> None:
        """Only the mouse's own actions take the left button, so a double click is safe."""
        if self._awaited == (action, slot) and action in POINTING:
            self._bind(action, slot, LEFT)
        else:
            self._awaited = action, slot
            self._remark = f"{_request(action)}, or Esc to leave it.", "accent"

    def _slot_at(self, pixel: tuple[int, int]) -> tuple[Action, int] | None:
        assert self._app.dialog
        corner = self._app.dialog.rect.topleft
        found = (
            (a, slot) for rect, a, slot in self._slots if rect.move(corner).collidepoint(pixel)
        )
        return next(found, None)

    def _bind(self, action: Action, slot: int, key: Key | None) -> None:
        bindings, loser = rebound(keys.bindings, action, slot, key)
        self._app.change_settings(keys=chosen_for(bindings, self._app.settings.keys))
        self._awaited, self._remark = None, _ADVICE
        if key and loser:
            left = " or ".join(map(printed_name, bindings[loser])) or "no key"
            words = f"{printed_name(key)} was “{title_of(loser)}”, which now has {left}."
            self._remark = words, "caution"


def title_of(action: Action) -> str:
    return _TITLES.get(action) or action.name.replace("_", " ").capitalize()


def _request(action: Action) -> str:
    if action in WHEELING:
        return "Turn the wheel, alone or with Shift, Ctrl or Alt"
    if action in POINTING:
        return "Click it with any button or press a plain key"
    return "Press a key or a mouse button"


def _pages() -> dict[str, list[Action]]:
    """Each action goes with the longest section of the list of keys that has it."""
    sections: dict[Action, str] = {}
    for title, hints in sorted(EVERY_KEY.items(), key=lambda section: -len(section[1])):
        for action in (key for hint in hints for key in hint.keys if isinstance(key, Action)):
            sections.setdefault(action, title)
    sections |= {action: next(iter(EVERY_KEY)) for action in Action if action not in sections}
    apart = (*FIXED, *POINTING, *WHEELING, *SLOTS)
    pages = {"Mouse": [*POINTING, *WHEELING], "Toolbar": [*SLOTS]} | {
        title.capitalize(): [a for a, own in sections.items() if own == title and a not in apart]
        for title in EVERY_KEY
    }
    return {title: actions for title, actions in pages.items() if actions}
