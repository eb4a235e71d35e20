"""What the toolbar offers, and how it explains each building."""

from game.catalog.kind import Behaviour, Kind
from game.catalog.kinds import KINDS, NUMBER
from game.catalog.paint import TANK_BOOST

Group = tuple[str, ...]
"""The variants that share a slot."""

_BASE_SPEED = 120
"""The belt speed at which the catalog gives its litres."""
_LIFTS = tuple(k.name for k in KINDS if k.name.startswith("lift-") and not k.mirrored)
_PIPE_LIFTS = tuple(k.name for k in KINDS if k.name.startswith("pipe-lift-") and not k.mirrored)
_JUNCTIONS = ("splitter", "splitter-t", "splitter-3", "overflow", "merger", "merger-t", "merger-3")

GROUPS: tuple[Group, ...] = (
    ("belt", "corner", "launcher", "catcher", "reader"),
    ("extractor", "item-source"),
    _JUNCTIONS,
    _LIFTS,
    ("rotator-cw", "rotator-ccw", "rotator-180"),
    ("cutter", "half-destroyer", "swapper"),
    ("stacker", "bent-stacker", "pin-pusher"),
    ("trash", "label"),
    ("pipe", "pipe-entrance", "pipe-exit", "tank", "pump", *_PIPE_LIFTS),
    ("painter", "well", "mixer", "crystal-generator", "paint-source"),
)
"""One for each digit key, so there may be ten."""

_PURPOSES = {
    "belt": "Carries shapes. Drag to lay a path: its corners make themselves.",
    "corner": "Turns a belt to one side.",
    "launcher": "Throws shapes over one to four tiles, to a catcher that faces the same way.",
    "catcher": "Catches what a launcher throws.",
    "reader": "A tile of belt with a socket for a wire.",
    "extractor": "Mines the shape of the field that it stands on.",
    "item-source": "Gives any shape, from its code. For trying things out.",
    "splitter": "Sends shapes straight on and to one side, in turn.",
    "splitter-t": "Sends shapes left and right, in turn.",
    "splitter-3": "Sends shapes left, straight on and right, in turn.",
    "overflow": "Sends shapes to the side only while straight on is blocked.",
    "merger": "Joins a belt from one side, taking from each in turn.",
    "merger-t": "Joins belts from the left and the right.",
    "merger-3": "Joins three belts into one.",
    "rotator-cw": "Turns a shape a quarter clockwise.",
    "rotator-ccw": "Turns a shape a quarter anticlockwise.",
    "rotator-180": "Turns a shape half way round.",
    "cutter": "Cuts a shape into its east and west halves. Both need a way out.",
    "half-destroyer": "Keeps a shape's east half and destroys the west.",
    "swapper": "Swaps the west halves of two shapes.",
    "stacker": "Drops the shape from the floor above onto the shape from this floor.",
    "bent-stacker": "A faster stacker, whose outlet is on one side.",
    "pin-pusher": "Raises a shape on a layer of pins.",
    "vortex": "Takes delivery of shapes.",
    "trash": "Destroys all that reaches it, from any side.",
    "label": "Writes a few words on the ground.",
    "pipe": "Carries paint, at any length. Drag to lay a path: it joins what it meets.",
    "pipe-corner": "Turns a pipe to one side. A dragged pipe makes its own.",
    "pipe-t": "Joins three pipes. Drag a pipe from or to the side of another to make one.",
    "pipe-cross": "Joins four pipes. Drag a pipe across another to make one.",
    "pipe-entrance": "Takes a pipe under one to four tiles, to an exit that faces the same way.",
    "pipe-exit": "Brings an underground pipe back up.",
    "tank": "Stores paint for the pipes that it is joined to.",
    "pump": "Moves paint one way, from one run of pipes to another.",
    "painter": "Paints a shape's top layer. Paint passes through it to the next painter.",
    "well": "Draws the colour of the paint field that it stands on.",
    "mixer": "Mixes two colours into a third.",
    "crystal-generator": "Fills a shape's gaps and pins with crystals of the paint's colour.",
    "paint-source": "Gives any colour. For trying things out.",
}


def kind_named(name: str) -> Kind:
    return KINDS[NUMBER[name]]


def group_of(name: str) -> Group | None:
    return next((group for group in GROUPS if kind_named(name).art in group), None)


def climb(kind: Kind) -> int:
    """The floors that a lift goes up, or down if negative. Anything else has 0."""
    return kind.connectors[-1].tile[2] if kind.art in (*_LIFTS, *_PIPE_LIFTS) else 0


def purpose(kind: Kind) -> str:
    if not (floors := climb(kind)):
        return _PURPOSES.get(kind.art, "It stands still in this version of the game.")
    height = "one floor" if abs(floors) == 1 else "two floors"
    way = ("straight on", "to the right", "back", "to the left")[kind.connectors[-1].side]
    load = "paint" if kind.art in _PIPE_LIFTS else "shapes"
    return f"Carries {load} {height} {'up' if floors > 0 else 'down'}, and then {way}."


def rate(kind: Kind, belt_speed: int) -> str:
    if kind.behaviour == Behaviour.INERT:
        return ""
    if kind.behaviour in (Behaviour.TRASH, Behaviour.DELIVERY):
        return "Takes a full belt on every side"
    litres = kind.litres * belt_speed / _BASE_SPEED
    match kind.behaviour:
        case Behaviour.PIPE | Behaviour.ENTRANCE | Behaviour.EXIT:
            return f"Holds {kind.volume:,} L"
        case Behaviour.WELL:
            return f"{litres:,g} L a minute"
        case Behaviour.PUMP:
            return f"{litres:,g} L a minute · {litres * TANK_BOOST:,g} L from a tank"
        case Behaviour.MIXER:
            return f"{litres:,g} L a minute of each colour"
    parts = [f"{belt_speed / kind.per_belt:g} a minute"]
    parts += [f"{kind.per_belt} fill a belt"] if kind.per_belt > 1 else []
    return " · ".join([*parts, f"uses {litres:,g} L a minute"] if litres else parts)
