"""What the toolbar offers, and how it explains each building."""

from game.catalog.kind import Behaviour, Carries, Kind, Track
from game.catalog.kinds import KINDS, NUMBER
from game.catalog.paint import TANK_BOOST
from game.catalog.rails import STATION_WAGONS, TILES_A_SECOND, WAGON_LITRES, WAGON_SHAPES

Group = tuple[str, ...]
"""The variants that share a slot."""

_BASE_SPEED = 120
"""The belt speed at which the catalog gives its litres."""
_LIFTS, _PIPE_LIFTS, _WIRE_LIFTS, _VIRTUAL = (
    tuple(k.name for k in KINDS if k.name.startswith(stem) and not k.mirrored)
    for stem in ("lift-", "pipe-lift-", "wire-lift-", "virtual-")
)
_LOADS = {Carries.SHAPES: "shapes", Carries.PAINT: "paint", Carries.SIGNAL: "a signal"}
_JUNCTIONS = ("splitter", "splitter-t", "splitter-3", "overflow", "merger", "merger-t", "merger-3")

_FACTORY = (
    ("belt", "corner", "launcher", "catcher"),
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
_WIRES = (
    ("wire", "wire-bridge", "wire-launcher", "wire-catcher", *_WIRE_LIFTS),
    ("constant", "button"),
    ("display", "display-2", "display-3"),
    ("filter", "reader"),
    ("and", "or", "xor", "not"),
    ("compare", "if"),
    ("analyzer",),
    _VIRTUAL,
    ("goal-receiver",),
    ("channel-sender", "channel-receiver"),
)
_TRAINS = (("rail",), ("depot",), ("loader", "paint-loader"), ("unloader", "paint-unloader"))
SHELVES: dict[str, tuple[Group, ...]] = {"Factory": _FACTORY, "Wires": _WIRES, "Trains": _TRAINS}
"""The toolbar shows one at a time. Each has a slot for each digit key, so ten at most."""
GROUPS = tuple(group for shelf in SHELVES.values() for group in shelf)

_PURPOSES = {
    "belt": "Carries shapes. Drag to lay a path: its corners make themselves.",
    "corner": "Turns a belt to one side.",
    "launcher": "Throws shapes over up to four tiles, to a catcher or into the vortex.",
    "catcher": "Catches what a launcher throws.",
    "reader": "A tile of belt that puts the shape on it onto a wire.",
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
    "tank": "Stores paint for the pipes that it is joined to, and tells a wire how full it is.",
    "pump": "Moves paint one way, from one run of pipes to another. A wire can shut it.",
    "painter": "Paints a shape's top layer. Paint passes through it to the next painter.",
    "well": "Draws the colour of the paint field that it stands on.",
    "mixer": "Mixes two colours into a third.",
    "crystal-generator": "Fills a shape's gaps and pins with crystals of the paint's colour.",
    "paint-source": "Gives any colour. For trying things out.",
    "wire": "Carries a signal, at any length. Drag to lay a path: it bridges the wires it crosses.",
    "wire-corner": "Turns a wire to one side. A dragged wire makes its own.",
    "wire-t": "Joins three wires. Drag a wire from or to the side of another to make one.",
    "wire-cross": "Joins four wires.",
    "wire-bridge": "Lets two wires cross and stay apart.",
    "wire-launcher": "Takes a wire over one to four tiles, to a catcher that faces the same way.",
    "wire-catcher": "Carries on the wire of a wire launcher.",
    "constant": "Gives a number, a colour or a shape of your choice.",
    "button": "Gives 1 or 0. Click it to switch.",
    "display": "Shows the signal on a wire.",
    "display-2": "Shows the signal on a wire, twice as large.",
    "display-3": "Shows the signal on a wire, three times as large.",
    "filter": "Sends the shape on its wire straight on, and all others to the side.",
    "and": "Gives 1 while both inputs are true.",
    "or": "Gives 1 while either input is true.",
    "xor": "Gives 1 while just one input is true.",
    "not": "Gives 1 while its input is false.",
    "compare": "Gives 1 while its inputs are equal, or in the order that you choose.",
    "if": "Passes a signal on while its side input is true.",
    "analyzer": "Gives the form and the colour of the north-east part of a shape's bottom layer.",
    "virtual-rotator-cw": "Turns the shape on a wire a quarter clockwise.",
    "virtual-rotator-ccw": "Turns the shape on a wire a quarter anticlockwise.",
    "virtual-half-destroyer": "Keeps the east half of the shape on a wire.",
    "virtual-pin-pusher": "Raises the shape on a wire on a layer of pins.",
    "virtual-stacker": "Drops the shape on its side wire onto the shape from behind.",
    "virtual-unstacker": "Parts the shape on a wire into its top layer and the rest.",
    "virtual-painter": "Paints the shape on a wire with the colour on its side wire.",
    "virtual-crystal-generator": "Fills the gaps of the shape on a wire with crystals of a colour.",
    "virtual-swapper": "Swaps the west halves of the shapes on two wires.",
    "goal-receiver": "Gives the shape that the vortex asks for.",
    "channel-sender": "Sends a signal to every receiver on the same channel, however far away.",
    "channel-receiver": "Gives what is sent on its channel, about a second later.",
    "rail": "Carries trains both ways. Drag to lay a track: it joins or crosses what it meets.",
    "rail-corner": "Turns a track to one side. A dragged rail makes its own.",
    "rail-t": "Lets trains go any way. Drag a rail from or to the side of another to make one.",
    "rail-cross": "Lets trains go only straight on. Drag a rail across another to make one.",
    "depot": "Keeps one train. Put it on a straight rail, and click it to choose the stops.",
    "loader": "Takes shapes from belts, and loads them onto trains.",
    "paint-loader": "Takes paint from pipes, and loads it onto trains.",
    "unloader": "Unloads shapes from trains onto belts.",
    "paint-unloader": "Unloads paint from trains into pipes.",
}


def kind_named(name: str) -> Kind:
    return KINDS[NUMBER[name]]


def group_of(name: str) -> Group | None:
    return next((group for group in GROUPS if kind_named(name).art in group), None)


def shelf_of(group: Group) -> str:
    return next(name for name, shelf in SHELVES.items() if group in shelf)


def climb(kind: Kind) -> int:
    """The floors that a lift goes up, or down if negative. Anything else has 0."""
    return kind.connectors[-1].tile[2] if "lift-" in kind.name else 0


def purpose(kind: Kind) -> str:
    if not (floors := climb(kind)):
        return _PURPOSES[kind.art]
    height = "one floor" if abs(floors) == 1 else "two floors"
    way = ("straight on", "to the right", "back", "to the left")[kind.connectors[-1].side]
    load = _LOADS[kind.connectors[0].carries]
    return f"Carries {load} {height} {'up' if floors > 0 else 'down'}, and then {way}."


def rate(kind: Kind, belt_speed: int) -> str:
    if kind.track in (Track.RAIL, Track.CROSSING):
        return f"Trains run {TILES_A_SECOND} tiles a second"
    if kind.track == Track.DEPOT:
        return f"A wagon holds {WAGON_SHAPES} shapes or {WAGON_LITRES:,} L"
    if kind.behaviour in (Behaviour.LOADER, Behaviour.UNLOADER):
        return f"{len(kind.tiles) // 2} full belts · holds {STATION_WAGONS * WAGON_SHAPES:,}"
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
