"""What the keys do, in the few words that the key guide and the settings show."""

from enum import Enum, auto
from typing import NamedTuple

from game.ui.input.keys import DEFAULTS, LEFT, MIDDLE, RIGHT, SLOTS, Action, bindings, key_names


class Gesture(Enum):
    """The words for a gesture follow the keys of its action."""

    CLICK = auto()
    DRAG = auto()
    ERASING = auto()
    PANNING = auto()
    DIGITS = auto()


Cap = Action | Gesture | str
"""An action stands for its key, and a string for itself."""


class Hint(NamedTuple):
    keys: tuple[Cap, ...]
    does: str


def hint(does: str, *keys: Cap) -> Hint:
    return Hint(keys, does)


def cap_names() -> dict[Action | Gesture, str]:
    names = key_names()
    has_digits = all(bindings[slot][:1] == DEFAULTS[slot] for slot in SLOTS)

    def drag(action: Action) -> str:
        drags = {(): "None", (LEFT,): "Drag", (MIDDLE,): "Middle drag", (RIGHT,): "Right drag"}
        return drags.get(bindings[action][:1], f"Hold {names[action]}")

    gestures: dict[Action | Gesture, str] = {
        CLICK: "Click" if bindings[Action.BUILD][:1] == (LEFT,) else names[Action.BUILD],
        DRAG: drag(Action.BUILD),
        Gesture.ERASING: drag(Action.ERASE),
        Gesture.PANNING: drag(Action.PAN),
        Gesture.DIGITS: "Digits" if has_digits else f"{names[SLOTS[0]]} … {names[SLOTS[-1]]}",
    }
    return gestures | names


def phrases() -> dict[str, str]:
    """Give the fields for a sentence: each action's key by its name, and words for the mouse."""
    names = key_names()

    def means(action: Action) -> str:
        is_button = names[action].endswith(" click")
        return f"the {names[action].split()[0].lower()} button" if is_button else names[action]

    build = "" if bindings[Action.BUILD][:1] == (LEFT,) else f" with {means(Action.BUILD)}"
    wheel = names[Action.WHEEL_ZOOM] if bindings[Action.WHEEL_ZOOM] else names[Action.ZOOM_IN]
    return {action.name: name for action, name in names.items()} | {
        "with_build": build,
        "eraser": means(Action.ERASE),
        "wheel": "the wheel" if wheel == "Wheel" else wheel,
    }


CLICK, DRAG = Gesture.CLICK, Gesture.DRAG
MOVE = hint("Move", Action.NORTH, Action.WEST, Action.SOUTH, Action.EAST)
FLOOR = hint("Floor down, up", Action.FLOOR_DOWN, Action.FLOOR_UP)
ERASE = hint("Delete", Gesture.ERASING)
PICK = hint("Pick up a copy", Action.PIPETTE)
CONNECTED = hint("Select connected", Action.CONNECTED)
HOME = hint("Home", Action.HOME)
ZOOM = hint("Zoom", Action.WHEEL_ZOOM)
HELP = hint("Guide, all keys", Action.GUIDE, Action.HELP)
SELECT = hint("Select", "Shift", DRAG)
TURN = hint("Rotate, mirror", Action.ROTATE, Action.MIRROR)
CANCEL = hint("Cancel", Action.BACK)
PASTE = hint("Paste", Action.PASTE)
UNDO = hint("Undo", Action.UNDO)
EMPTY = hint("Clear contents", Action.EMPTY)
LIBRARY = hint("Library", Action.LIBRARY)
ANCHOR = hint("Anchor", Action.PIPETTE)
LANES = hint("Fewer, more lanes", Action.FEWER_LANES, Action.MORE_LANES)
STACK = hint("Lanes on more floors", Action.STACK_LANES)

EVERY_KEY = {
    "LOOKING": (
        MOVE,
        hint("Move", Gesture.PANNING),
        hint("Zoom", Action.WHEEL_ZOOM, Action.ZOOM_OUT, Action.ZOOM_IN),
        FLOOR,
        hint("Floors below, above", Action.LOWER_FLOORS, Action.FLOOR_ABOVE),
        HOME,
        hint("Add a marker", Action.MARKER),
        hint("Find a field, the next", Action.FIND, Action.FIND_NEXT),
        hint("Screenshot", Action.SCREENSHOT),
        hint("Fullscreen", Action.FULLSCREEN),
        hint("Save", Action.SAVE),
        hint("Put down, or menu", Action.BACK),
    ),
    "BUILDING": (
        hint("Choose a building", Gesture.DIGITS),
        hint("Factory, wires, trains, trunks", Action.SHELF),
        hint("Next variant", Action.VARIANT),
        hint("Build, lay a belt or a row", DRAG),
        hint("Rotate", Action.ROTATE),
        hint("Rotate back", "Shift", Action.ROTATE),
        hint("Mirror", Action.MIRROR),
        PICK,
        ERASE,
        hint("Undo, redo", Action.UNDO, Action.REDO),
    ),
    "DRAGGING A LINE": (
        ANCHOR,
        hint("Take back an anchor", Action.DELETE),
        hint("Other way round", Action.MIRROR),
        hint("Reverse the belt", Action.ROTATE),
        hint("Lift down, up", Action.FLOOR_DOWN, Action.FLOOR_UP),
        hint("Join or cross pipes, wires", Action.VARIANT),
        LANES._replace(keys=(Action.WHEEL_LANES, *LANES.keys)),
        STACK,
        hint("Carry on all open ends", "Ctrl", DRAG),
    ),
    "SELECTING": (
        hint("Add a box", "Shift", DRAG),
        hint("Subtract a box", "Ctrl", DRAG),
        hint("Delete a box", "Shift", Gesture.ERASING),
        hint("Connected, all", Action.CONNECTED, Action.SELECT_ALL),
        hint("Move it", DRAG),
        hint("Copy, cut", Action.COPY, Action.CUT),
        PASTE,
        hint("Delete it", Action.DELETE),
        EMPTY,
        LIBRARY,
    ),
    "UNDERSTANDING": (
        hint("Pause, single step", Action.PAUSE, Action.STEP),
        hint("Slower, faster", Action.SLOWER, Action.FASTER),
        hint("Follow the jam", Action.FOLLOW_JAM),
        hint("List what has stalled", "Shift", Action.FOLLOW_JAM),
        hint("View a shape", Action.VIEW_SHAPE),
        hint("Test the selection", Action.TEST),
        hint("Flush the pipes", Action.FLUSH),
        hint("Guide, statistics", Action.GUIDE, Action.STATISTICS),
        hint("Hint, next open goal", Action.GOAL_HINT, Action.NEXT_GOAL),
        hint("Roadmap, achievements", Action.ROADMAP, Action.ACHIEVEMENTS),
        hint("Research, orders", Action.RESEARCH, Action.ORDERS),
    ),
    "THE ENGINE": (
        hint("Times", Action.SHOW_TIMES),
        hint("Clusters", Action.SHOW_CLUSTERS),
        hint("Update order", Action.SHOW_ORDER),
        hint("Overdraw area", Action.SHOW_OVERDRAW),
        hint("Atlas", Action.SHOW_ATLAS),
        hint("Paint", Action.SHOW_PAINT),
    ),
}
