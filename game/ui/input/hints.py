"""What the keys do, in the few words that the key guide and the settings show."""

from typing import NamedTuple

from game.ui.input.keys import Action


class Hint(NamedTuple):
    keys: tuple[Action | str, ...]
    """An action stands for its key."""
    does: str


def hint(does: str, *keys: Action | str) -> Hint:
    return Hint(keys, does)


MOVE = hint("Move", Action.NORTH, Action.WEST, Action.SOUTH, Action.EAST)
FLOOR = hint("Floor down, up", Action.FLOOR_DOWN, Action.FLOOR_UP)
ERASE = hint("Delete", "Right drag")
PICK = hint("Pick up a copy", Action.PIPETTE)
CONNECTED = hint("Select connected", Action.CONNECTED)
HOME = hint("Home", Action.HOME)
ZOOM = hint("Zoom", "Wheel")
HELP = hint("Guide, all keys", Action.GUIDE, Action.HELP)
SELECT = hint("Select", "Shift", "Drag")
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
        hint("Move", "Middle drag"),
        hint("Zoom", "Wheel", Action.ZOOM_OUT, Action.ZOOM_IN),
        FLOOR,
        hint("Show or hide floors below", Action.LOWER_FLOORS),
        HOME,
        hint("Add a marker", Action.MARKER),
        hint("Find a field, the next", Action.FIND, Action.FIND_NEXT),
        hint("Screenshot", Action.SCREENSHOT),
        hint("Fullscreen", Action.FULLSCREEN),
        hint("Save", Action.SAVE),
        hint("Put down, or menu", Action.BACK),
    ),
    "BUILDING": (
        hint("Choose a building", "Digits"),
        hint("Factory, wires, trains", Action.SHELF),
        hint("Next variant", Action.VARIANT),
        hint("Build, lay a belt or a row", "Drag"),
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
        LANES._replace(keys=("Shift+Wheel", *LANES.keys)),
        STACK,
        hint("Carry on all open ends", "Ctrl", "Drag"),
    ),
    "SELECTING": (
        hint("Add a box", "Shift", "Drag"),
        hint("Subtract a box", "Ctrl", "Drag"),
        hint("Delete a box", "Shift", "Right drag"),
        hint("Connected, all", Action.CONNECTED, Action.SELECT_ALL),
        hint("Move it", "Drag"),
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
