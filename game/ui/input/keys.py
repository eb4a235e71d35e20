"""What each key and mouse button does, and what the wheel does.

Keys go by their position, so the four that move stay together on any layout. Chords with Ctrl
go by their letter, as in every other program. A key of another alphabet counts as the letter that
a US keyboard has there.
"""

from enum import Enum, auto
from functools import cache
from typing import Any, NamedTuple

import pygame

from game.ui.input.events import MOUSE_EVENTS


class Action(Enum):
    NORTH = auto()
    WEST = auto()
    SOUTH = auto()
    EAST = auto()
    ZOOM_IN = auto()
    ZOOM_OUT = auto()
    FLOOR_DOWN = auto()
    FLOOR_UP = auto()
    LOWER_FLOORS = auto()
    FLOOR_ABOVE = auto()
    HOME = auto()
    ROTATE = auto()
    MIRROR = auto()
    VARIANT = auto()
    FEWER_LANES = auto()
    MORE_LANES = auto()
    STACK_LANES = auto()
    SHELF = auto()
    PIPETTE = auto()
    CONNECTED = auto()
    DELETE = auto()
    EMPTY = auto()
    SELECT_ALL = auto()
    COPY = auto()
    CUT = auto()
    PASTE = auto()
    UNDO = auto()
    REDO = auto()
    LIBRARY = auto()
    MARKER = auto()
    FIND = auto()
    FIND_NEXT = auto()
    BACK = auto()
    SAVE = auto()
    SCREENSHOT = auto()
    FULLSCREEN = auto()
    HELP = auto()
    PAUSE = auto()
    STEP = auto()
    SLOWER = auto()
    FASTER = auto()
    FOLLOW_JAM = auto()
    VIEW_SHAPE = auto()
    TEST = auto()
    FLUSH = auto()
    GOAL_HINT = auto()
    NEXT_GOAL = auto()
    ROADMAP = auto()
    RESEARCH = auto()
    ORDERS = auto()
    ACHIEVEMENTS = auto()
    GUIDE = auto()
    STATISTICS = auto()
    SHOW_TIMES = auto()
    SHOW_CLUSTERS = auto()
    SHOW_ORDER = auto()
    SHOW_OVERDRAW = auto()
    SHOW_ATLAS = auto()
    SHOW_PAINT = auto()
    BUILD = auto()
    ERASE = auto()
    PAN = auto()
    WHEEL_ZOOM = auto()
    WHEEL_LANES = auto()
    WHEEL_FLOOR = auto()
    WHEEL_ROTATE = auto()
    WHEEL_VARIANT = auto()
    SLOT_1 = auto()
    SLOT_2 = auto()
    SLOT_3 = auto()
    SLOT_4 = auto()
    SLOT_5 = auto()
    SLOT_6 = auto()
    SLOT_7 = auto()
    SLOT_8 = auto()
    SLOT_9 = auto()
    SLOT_10 = auto()


class Key(NamedTuple):
    code: int
    """The code is a scancode, or with Ctrl a key code. The mouse has the negative ones."""
    ctrl: bool = False


LEFT, MIDDLE, RIGHT = (Key(-button) for button in (1, 2, 3))
BUTTONS = {LEFT: "Left", MIDDLE: "Middle", RIGHT: "Right"} | {
    # pygame gives the numbers 4 and 5 to the wheel, and counts the side buttons from 6.
    Key(-button): f"Mouse {button - 2}"
    for button in range(pygame.BUTTON_X1, 19)
}
WHEEL, SHIFT_WHEEL, CTRL_WHEEL, ALT_WHEEL = (Key(-100 - place) for place in range(4))
WHEELS = {
    WHEEL: "Wheel",
    SHIFT_WHEEL: "Shift+Wheel",
    CTRL_WHEEL: "Ctrl+Wheel",
    ALT_WHEEL: "Alt+Wheel",
}

POINTING = (Action.BUILD, Action.ERASE, Action.PAN)
"""These act where the mouse is, for as long as their button or key is held."""
WHEELING = tuple(action for action in Action if action.name.startswith("WHEEL_"))
SLOTS = tuple(action for action in Action if action.name.startswith("SLOT_"))


def _at(*positions: str) -> tuple[Key, ...]:
    return tuple(Key(getattr(pygame, f"KSCAN_{position}")) for position in positions)


Bindings = dict[Action, tuple[Key, ...]]
DEFAULTS: Bindings = {
    Action.NORTH: _at("W", "UP"),
    Action.WEST: _at("A", "LEFT"),
    Action.SOUTH: _at("S", "DOWN"),
    Action.EAST: _at("D", "RIGHT"),
    Action.ZOOM_IN: _at("EQUALS", "KP_PLUS"),
    Action.ZOOM_OUT: _at("MINUS", "KP_MINUS"),
    Action.FLOOR_DOWN: _at("Q"),
    Action.FLOOR_UP: _at("E"),
    Action.LOWER_FLOORS: _at("V"),
    Action.FLOOR_ABOVE: (Key(pygame.K_e, ctrl=True),),
    Action.HOME: _at("H", "HOME"),
    Action.ROTATE: _at("R"),
    Action.MIRROR: _at("F"),
    Action.VARIANT: _at("TAB"),
    Action.FEWER_LANES: _at("LEFTBRACKET"),
    Action.MORE_LANES: _at("RIGHTBRACKET"),
    Action.STACK_LANES: _at("L"),
    Action.SHELF: _at("Z"),
    Action.PIPETTE: _at("C"),
    Action.CONNECTED: _at("O"),
    Action.DELETE: _at("DELETE", "BACKSPACE"),
    Action.EMPTY: _at("X"),
    Action.SELECT_ALL: (Key(pygame.K_a, ctrl=True),),
    Action.COPY: (Key(pygame.K_c, ctrl=True),),
    Action.CUT: (Key(pygame.K_x, ctrl=True),),
    Action.PASTE: (Key(pygame.K_v, ctrl=True),),
    Action.UNDO: (Key(pygame.K_z, ctrl=True),),
    Action.REDO: (Key(pygame.K_y, ctrl=True),),
    Action.LIBRARY: _at("B"),
    Action.MARKER: _at("M"),
    Action.FIND: (Key(pygame.K_f, ctrl=True),),
    Action.FIND_NEXT: (Key(pygame.K_g, ctrl=True),),
    Action.BACK: _at("ESCAPE"),
    Action.SAVE: (Key(pygame.K_s, ctrl=True),),
    Action.SCREENSHOT: _at("F2"),
    Action.FULLSCREEN: _at("F11"),
    Action.HELP: _at("F1"),
    Action.PAUSE: _at("SPACE"),
    Action.STEP: _at("N"),
    Action.SLOWER: _at("COMMA"),
    Action.FASTER: _at("PERIOD"),
    Action.FOLLOW_JAM: _at("J"),
    Action.VIEW_SHAPE: _at("I"),
    Action.TEST: _at("T"),
    Action.FLUSH: _at("U"),
    Action.GOAL_HINT: _at("K"),
    Action.NEXT_GOAL: (Key(pygame.K_k, ctrl=True),),
    Action.ROADMAP: _at("Y"),
    Action.RESEARCH: (Key(pygame.K_r, ctrl=True),),
    Action.ORDERS: (Key(pygame.K_o, ctrl=True),),
    Action.ACHIEVEMENTS: (Key(pygame.K_t, ctrl=True),),
    Action.GUIDE: _at("G"),
    Action.STATISTICS: _at("P"),
    Action.SHOW_TIMES: _at("F3"),
    Action.SHOW_CLUSTERS: _at("F4"),
    Action.SHOW_ORDER: _at("F5"),
    Action.SHOW_OVERDRAW: _at("F6"),
    Action.SHOW_ATLAS: _at("F7"),
    Action.SHOW_PAINT: _at("F8"),
    Action.BUILD: (LEFT,),
    Action.ERASE: (RIGHT,),
    Action.PAN: (MIDDLE,),
    Action.WHEEL_ZOOM: (WHEEL,),
    Action.WHEEL_LANES: (SHIFT_WHEEL,),
    Action.WHEEL_FLOOR: (),
    Action.WHEEL_ROTATE: (),
    Action.WHEEL_VARIANT: (),
    **{slot: _at(digit) for slot, digit in zip(SLOTS, "1234567890", strict=True)},
}
CTRL = pygame.KMOD_CTRL | pygame.KMOD_GUI

bindings = dict(DEFAULTS)
"""These bindings are in force, and follow the settings."""

_NAMED = (
    pygame.K_TAB,
    pygame.K_RETURN,
    pygame.K_BACKSPACE,
    pygame.K_SPACE,
    pygame.K_ESCAPE,
    pygame.K_DELETE,
)
_SHORT = {"escape": "Esc", "delete": "Del", "return": "Enter"}
_NOT_PRINTING = 1 << 30
"""With this bit set, a scancode is the key code of a key that prints nothing."""
_LETTERS = range(0x21, 0x600)
"""Latin, Greek, Cyrillic, Armenian and Hebrew: what a layout may print on a key."""
_LATIN = range(1, 0x250)


def latin_code(event: pygame.Event) -> int:
    """Give the key's code as on a Latin layout, so that a Russian Я counts as Z."""
    if event.key not in _LATIN and pygame.KSCAN_A <= event.scancode <= pygame.KSCAN_Z:
        return int(pygame.K_a + event.scancode - pygame.KSCAN_A)
    return int(event.key)


def key_of(event: pygame.Event) -> Key:
    """The event is a press of a key or a button, or a turn of the wheel."""
    if event.type == pygame.MOUSEWHEEL:
        held = ((CTRL, CTRL_WHEEL), (pygame.KMOD_ALT, ALT_WHEEL), (pygame.KMOD_SHIFT, SHIFT_WHEEL))
        return next((key for modifier, key in held if event.mod & modifier), WHEEL)
    if event.type == pygame.KEYDOWN and event.mod & CTRL:
        return Key(latin_code(event), ctrl=True)
    return plain_key_of(event)


def plain_key_of(event: pygame.Event) -> Key:
    """Give the key or button that went down or up, whatever else is held."""
    return Key(-event.button if event.type in MOUSE_EVENTS else event.scancode)


def is_function_key(key: Key) -> bool:
    return not key.ctrl and pygame.KSCAN_F1 <= key.code <= pygame.KSCAN_F12


def action_of(event: pygame.Event) -> Action | None:
    """Settings may bind a chord by a letter of another alphabet, and that comes first."""
    key = key_of(event)
    return (bound_to(Key(event.key, ctrl=True)) if key.ctrl else None) or bound_to(key)


def bound_to(key: Key) -> Action | None:
    return next((action for action, keys in bindings.items() if key in keys), None)


def key_names() -> dict[Action, str]:
    """Tell what the present layout prints on each action's first key."""
    return {action: printed_name(keys[0]) if keys else "None" for action, keys in bindings.items()}


def printed_name(key: Key) -> str:
    if key in (LEFT, MIDDLE, RIGHT):
        return f"{BUTTONS[key]} click"
    if key.code < 0:
        return (BUTTONS | WHEELS)[key]
    if key.ctrl:
        return "Ctrl+" + _name(key.code)
    if pygame.KSCAN_1 <= key.code <= pygame.KSCAN_0:
        # On AZERTY the digits need Shift, but players still know these keys by them.
        return str((key.code - pygame.KSCAN_1 + 1) % 10)
    return _name(layout().get(key.code, key.code | _NOT_PRINTING))


@cache
def layout() -> dict[int, int]:
    """Give the key code at each position that prints something. Clear the cache when the layout
    changes."""
    # Indexing this wrapper by a key code is pygame's only way to ask where that key lies.
    position_of: Any = pygame.key.ScancodeWrapper(range(512))  # type: ignore[arg-type]
    return {position_of[code]: code for code in (*reversed(_LETTERS), *_NAMED)}


def _name(code: int) -> str:
    try:
        name = pygame.key.name(code, use_compat=False)
    except UnicodeError:  # a number in the settings that is no key
        name = ""
    return _SHORT.get(name.lower(), name.capitalize()) or "?"
