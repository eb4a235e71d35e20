"""Buildings that carry, make and work shapes."""

from functools import partial

from game.catalog.kind import (
    EAST,
    FLOORS,
    NORTH,
    ORIGIN,
    SOUTH,
    WEST,
    Behaviour,
    Carries,
    Connector,
    Family,
    Kind,
    Logic,
    Role,
    Setting,
    block,
    shaft,
)
from game.shapes.operations import Operation

inlet = partial(Connector, Carries.SHAPES, Role.IN)
outlet = partial(Connector, Carries.SHAPES, Role.OUT)
THROUGH = (inlet(WEST), outlet(EAST))
LEFT_TILE = (0, -1, 0)
BENDS = (("Forward", EAST), ("Left", NORTH), ("Backward", WEST))
"""Where a lift can lead. Turning right is the mirror image of turning left."""

_transport = partial(Kind, family=Family.TRANSPORT)
_belt = partial(_transport, behaviour=Behaviour.BELT)
_splitter = partial(_transport, behaviour=Behaviour.SPLITTER)
_merger = partial(_transport, behaviour=Behaviour.MERGER)
_machine = partial(Kind, behaviour=Behaviour.MACHINE, connectors=THROUGH)
_rotator = partial(_machine, family=Family.TURNING, per_belt=2)
_cutter = partial(_machine, family=Family.CUTTING)
_stacker = partial(_machine, family=Family.STACKING, operation=Operation.STACK, tiles=shaft(1))
_STACKED = (inlet(WEST, meaning="bottom"), inlet(WEST, (0, 0, 1), "top"))
_FORK = (inlet(WEST), outlet(EAST), outlet(NORTH))
_VORTEX_SPAN = range(-3, 3)

# fmt: off
TRANSPORT = (
    _belt("belt", "Belt", "BeltDefaultForward", connectors=THROUGH),
    _belt("corner", "Corner", "BeltDefaultLeft", handed=True,
          connectors=(inlet(WEST), outlet(NORTH))),
    *(
        _belt(f"lift-{way.lower()}-{floors}-{bend.lower()}", f"Lift {way.lower()} {floors}",
              f"Lift{floors}{way}{bend}", tiles=shaft(sign * floors), handed=side == NORTH,
              connectors=(inlet(WEST), outlet(side, (0, 0, sign * floors))))
        for way, sign in (("Up", 1), ("Down", -1)) for floors in (1, 2) for bend, side in BENDS
    ),
    _transport("launcher", "Launcher", "BeltPortSender", behaviour=Behaviour.LAUNCHER,
               connectors=(inlet(WEST),)),
    _transport("catcher", "Catcher", "BeltPortReceiver", behaviour=Behaviour.CATCHER,
               connectors=(outlet(EAST),)),
    _splitter("splitter", "Splitter", "Splitter1To2L", handed=True, connectors=_FORK),
    _splitter("splitter-t", "T splitter", "SplitterTShape",
              connectors=(inlet(WEST), outlet(NORTH), outlet(SOUTH))),
    _splitter("splitter-3", "Three-way splitter", "Splitter1To3",
              connectors=(inlet(WEST), outlet(NORTH), outlet(EAST), outlet(SOUTH))),
    _transport("overflow", "Overflow splitter", "SplitterOverflowL", handed=True,
               behaviour=Behaviour.OVERFLOW, connectors=_FORK),
    _merger("merger", "Merger", "Merger2To1L", handed=True,
            connectors=(inlet(WEST), inlet(NORTH), outlet(EAST))),
    _merger("merger-t", "T merger", "MergerTShape",
            connectors=(inlet(SOUTH), inlet(NORTH), outlet(EAST))),
    _merger("merger-3", "Three-way merger", "Merger3To1",
            connectors=(inlet(WEST), inlet(NORTH), inlet(SOUTH), outlet(EAST))),
    Kind("reader", "Belt reader", "BeltReaderDefault", Family.LOGIC, Behaviour.BELT, handed=True,
         logic=Logic.READER, connectors=(*THROUGH, Connector(Carries.SIGNAL, Role.OUT, SOUTH))),
)

MACHINES = (
    Kind("extractor", "Extractor", "ExtractorDefault", Family.MINING, Behaviour.SOURCE,
         connectors=(outlet(EAST),), per_belt=4, needs_field=True),
    Kind("item-source", "Item source", "SandboxItemProducerDefault", Family.MINING,
         Behaviour.SOURCE, connectors=(outlet(EAST),), setting=Setting.SHAPE),
    _rotator("rotator-cw", "Rotator", "RotatorOneQuad", operation=Operation.ROTATE_CW),
    _rotator("rotator-ccw", "Reverse rotator", "RotatorOneQuadCCW",
             operation=Operation.ROTATE_CCW),
    _rotator("rotator-180", "Half-turn rotator", "RotatorHalf", operation=Operation.ROTATE_180),
    _cutter("cutter", "Cutter", "CutterDefault", operation=Operation.CUT, per_belt=4,
            handed=True, tiles=(ORIGIN, LEFT_TILE),
            connectors=(inlet(WEST), outlet(EAST, LEFT_TILE, "west half"),
                        outlet(EAST, meaning="east half"))),
    _cutter("half-destroyer", "Half destroyer", "CutterHalf", operation=Operation.HALF_DESTROY,
            per_belt=3),
    _cutter("swapper", "Swapper", "HalvesSwapperDefault", operation=Operation.SWAP, per_belt=4,
            tiles=(ORIGIN, LEFT_TILE),
            connectors=(inlet(WEST), inlet(WEST, LEFT_TILE),
                        outlet(EAST), outlet(EAST, LEFT_TILE))),
    _stacker("stacker", "Stacker", "StackerStraight", per_belt=6,
             connectors=(*_STACKED, outlet(EAST))),
    _stacker("bent-stacker", "Bent stacker", "StackerDefault", per_belt=4, handed=True,
             connectors=(*_STACKED, outlet(NORTH))),
    _machine("pin-pusher", "Pin pusher", "PinPusherDefault", Family.STACKING,
             operation=Operation.PIN_PUSH, per_belt=3),
    Kind("trash", "Trash", "TrashDefault", Family.OTHER, Behaviour.TRASH,
         connectors=tuple(inlet(side) for side in range(4))),
    Kind("label", "Label", "LabelDefault", Family.OTHER, tiles=block(range(-2, 3), range(1)),
         setting=Setting.TEXT),
    Kind("vortex", "Vortex", "", Family.OTHER, Behaviour.DELIVERY, fixed=True,
         tiles=block(_VORTEX_SPAN, _VORTEX_SPAN, range(FLOORS)),
         connectors=tuple(
             inlet(side, tile) for z in range(FLOORS) for i in _VORTEX_SPAN
             for side, tile in enumerate(((2, i, z), (i, 2, z), (-3, i, z), (i, -3, z)))
         )),
)
# fmt: on
