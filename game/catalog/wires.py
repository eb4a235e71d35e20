"""Wires and logic. They are inert: they keep their place and settings."""

from functools import partial

from game.catalog.belts import BENDS, LEFT_TILE, inlet, outlet
from game.catalog.kind import (
    EAST,
    FLOORS,
    NORTH,
    ORIGIN,
    SOUTH,
    WEST,
    Carries,
    Connector,
    Family,
    Kind,
    Role,
    Setting,
    block,
    shaft,
)

_reads = partial(Connector, Carries.SIGNAL, Role.IN)
_writes = partial(Connector, Carries.SIGNAL, Role.OUT)
_wire = partial(Connector, Carries.SIGNAL, Role.BOTH)
_logic = partial(Kind, family=Family.LOGIC)
_unary = partial(_logic, connectors=(_reads(WEST), _writes(EAST)))
_binary = partial(_logic, connectors=(_reads(NORTH), _reads(SOUTH), _writes(EAST)))
_side_fed = partial(_logic, handed=True, connectors=(_reads(WEST), _reads(NORTH), _writes(EAST)))
_forked = partial(_logic, handed=True, connectors=(_reads(WEST), _writes(EAST), _writes(NORTH)))
_tower = partial(_logic, tiles=block(range(-1, 2), range(-1, 2), range(FLOORS)))
_ALL_ROUND = (_wire(WEST), _wire(EAST), _wire(NORTH), _wire(SOUTH))

# fmt: off
WIRES = (
    _logic("wire", "Wire", "WireDefaultForward", connectors=(_wire(WEST), _wire(EAST))),
    _logic("wire-corner", "Wire", "WireDefaultLeft", handed=True,
           connectors=(_wire(WEST), _wire(NORTH))),
    _logic("wire-t", "Wire", "WireDefaultJunction", connectors=_ALL_ROUND[1:]),
    _logic("wire-cross", "Wire", "WireDefaultCross", connectors=_ALL_ROUND),
    _logic("wire-bridge", "Wire bridge", "WireDefaultBridge", connectors=_ALL_ROUND),
    *(
        _logic(f"wire-lift-{floors}-{bend.lower()}", f"Wire lift {floors}",
               f"WireDefault{floors}Up{bend}", tiles=shaft(floors), handed=side == NORTH,
               connectors=(_wire(WEST), _wire(side, (0, 0, floors))))
        for floors in (1, 2) for bend, side in BENDS
    ),
    _logic("wire-launcher", "Wire launcher", "WireTransmitterSender", connectors=(_reads(WEST),)),
    _logic("wire-catcher", "Wire catcher", "WireTransmitterReceiver", connectors=(_writes(EAST),)),
    _logic("filter", "Belt filter", "BeltFilterDefault", handed=True,
           connectors=(inlet(WEST), outlet(EAST), outlet(NORTH), _reads(SOUTH))),
    _logic("button", "Button", "ButtonDefault", setting=Setting.SWITCH,
           connectors=(_writes(EAST),)),
    _logic("constant", "Constant", "ConstantSignalDefault", setting=Setting.SIGNAL,
           connectors=(_writes(EAST),)),
    _logic("display", "Display", "DisplayDefault", connectors=(_reads(WEST),)),
    *(
        _logic(f"display-{size}", f"{size}×{size} display", f"Display{size}x{size}", handed=True,
               tiles=block(range(size), range(1 - size, 1)), connectors=(_reads(WEST),))
        for size in (2, 3)
    ),
    _binary("and", "AND gate", "LogicGateAnd"),
    _binary("or", "OR gate", "LogicGateOr"),
    _binary("xor", "XOR gate", "LogicGateXOr"),
    _unary("not", "NOT gate", "LogicGateNot"),
    _side_fed("if", "IF gate", "LogicGateIf"),
    _binary("compare", "Compare", "LogicGateCompare", handed=True, setting=Setting.COMPARISON),
    _forked("analyzer", "Analyzer", "VirtualAnalyzerDefault"),
    _unary("virtual-rotator-cw", "Virtual rotator", "VirtualRotatorDefault"),
    _unary("virtual-rotator-ccw", "Virtual reverse rotator", "VirtualRotatorCCW"),
    _unary("virtual-half-destroyer", "Virtual half destroyer", "VirtualHalfCutterDefault"),
    _unary("virtual-pin-pusher", "Virtual pin pusher", "VirtualPinPusherDefault"),
    _side_fed("virtual-stacker", "Virtual stacker", "VirtualStackerDefault"),
    _forked("virtual-unstacker", "Virtual unstacker", "VirtualUnstackerDefault"),
    _side_fed("virtual-painter", "Virtual painter", "VirtualPainterDefault"),
    _side_fed("virtual-crystal-generator", "Virtual crystal generator",
              "VirtualCrystalGeneratorDefault"),
    _logic("virtual-swapper", "Virtual swapper", "VirtualHalvesSwapperDefault",
           tiles=(ORIGIN, LEFT_TILE),
           connectors=(_reads(WEST), _reads(WEST, LEFT_TILE),
                       _writes(EAST), _writes(EAST, LEFT_TILE))),
    _tower("goal-receiver", "Goal receiver", "WireGlobalTransmitterReceiver", setting=Setting.GOAL,
           connectors=(_writes(EAST, (1, 0, 0)),)),
    _tower("channel-sender", "Channel sender", "ControlledSignalTransmitter", handed=True,
           connectors=(_reads(NORTH, LEFT_TILE), _reads(WEST, (-1, 0, 0)))),
    _tower("channel-receiver", "Channel receiver", "ControlledSignalReceiver", handed=True,
           connectors=(_reads(NORTH, LEFT_TILE), _writes(EAST, (1, 0, 0)))),
)
# fmt: on
