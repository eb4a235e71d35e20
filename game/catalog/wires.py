"""Wires, and the buildings that read and write their signals."""

from functools import partial

from game.catalog.belts import BENDS, LEFT_TILE, inlet, outlet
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

_reads = partial(Connector, Carries.SIGNAL, Role.IN)
_writes = partial(Connector, Carries.SIGNAL, Role.OUT)
_plug = partial(Connector, Carries.SIGNAL, Role.BOTH)
_logic = partial(Kind, family=Family.LOGIC)
_wire = partial(_logic, logic=Logic.WIRE)
_constant = partial(_logic, logic=Logic.CONSTANT, connectors=(_writes(EAST),))
_display = partial(_logic, logic=Logic.DISPLAY, connectors=(_reads(WEST),))
_binary = partial(_logic, connectors=(_reads(NORTH), _reads(SOUTH), _writes(EAST)))
_virtual = partial(_logic, logic=Logic.VIRTUAL, connectors=(_reads(WEST), _writes(EAST)))
_tower = partial(_logic, tiles=block(range(-1, 2), range(-1, 2), range(FLOORS)))
_ALL_ROUND = (_plug(WEST), _plug(EAST), _plug(NORTH), _plug(SOUTH))
_CHANNEL = _reads(NORTH, LEFT_TILE, "channel")


def _side_fed(behind: str, beside: str) -> tuple[Connector, ...]:
    return _reads(WEST, meaning=behind), _reads(NORTH, meaning=beside), _writes(EAST)


def _forked(ahead: str, beside: str) -> tuple[Connector, ...]:
    return _reads(WEST), _writes(EAST, meaning=ahead), _writes(NORTH, meaning=beside)


# fmt: off
WIRES = (
    _wire("wire", "Wire", "WireDefaultForward", connectors=(_plug(WEST), _plug(EAST))),
    _wire("wire-corner", "Wire", "WireDefaultLeft", handed=True,
          connectors=(_plug(WEST), _plug(NORTH))),
    _wire("wire-t", "Wire", "WireDefaultJunction", connectors=_ALL_ROUND[1:]),
    _wire("wire-cross", "Wire", "WireDefaultCross", connectors=_ALL_ROUND),
    _wire("wire-bridge", "Wire bridge", "WireDefaultBridge", logic=Logic.BRIDGE,
          connectors=_ALL_ROUND),
    *(
        _wire(f"wire-lift-{floors}-{bend.lower()}", f"Wire lift {floors}",
              f"WireDefault{floors}Up{bend}", tiles=shaft(floors), handed=side == NORTH,
              connectors=(_plug(WEST), _plug(side, (0, 0, floors))))
        for floors in (1, 2) for bend, side in BENDS
    ),
    _logic("wire-launcher", "Wire launcher", "WireTransmitterSender", logic=Logic.LAUNCHER,
           connectors=(_reads(WEST),)),
    _logic("wire-catcher", "Wire catcher", "WireTransmitterReceiver", logic=Logic.CATCHER,
           connectors=(_writes(EAST),)),
    _logic("filter", "Belt filter", "BeltFilterDefault", handed=True, behaviour=Behaviour.FILTER,
           logic=Logic.FILTER,
           connectors=(inlet(WEST), outlet(EAST, meaning="matches"), outlet(NORTH, meaning="rest"),
                       _reads(SOUTH))),
    _constant("button", "Button", "ButtonDefault", setting=Setting.SWITCH),
    _constant("constant", "Constant", "ConstantSignalDefault", setting=Setting.SIGNAL),
    _display("display", "Display", "DisplayDefault"),
    *(
        _display(f"display-{size}", f"{size}×{size} display", f"Display{size}x{size}", handed=True,
                 tiles=block(range(size), range(1 - size, 1)))
        for size in (2, 3)
    ),
    _binary("and", "AND gate", "LogicGateAnd", logic=Logic.AND),
    _binary("or", "OR gate", "LogicGateOr", logic=Logic.OR),
    _binary("xor", "XOR gate", "LogicGateXOr", logic=Logic.XOR),
    _logic("not", "NOT gate", "LogicGateNot", logic=Logic.NOT,
           connectors=(_reads(WEST), _writes(EAST))),
    _logic("if", "IF gate", "LogicGateIf", logic=Logic.IF, handed=True,
           connectors=_side_fed("value", "condition")),
    _logic("compare", "Compare", "LogicGateCompare", logic=Logic.COMPARE, handed=True,
           setting=Setting.COMPARISON,
           connectors=(_reads(NORTH, meaning="a"), _reads(SOUTH, meaning="b"), _writes(EAST))),
    _logic("analyzer", "Analyzer", "VirtualAnalyzerDefault", logic=Logic.ANALYZER, handed=True,
           connectors=_forked("shape", "colour")),
    _virtual("virtual-rotator-cw", "Virtual rotator", "VirtualRotatorDefault",
             operation=Operation.ROTATE_CW),
    _virtual("virtual-rotator-ccw", "Virtual reverse rotator", "VirtualRotatorCCW",
             operation=Operation.ROTATE_CCW),
    _virtual("virtual-half-destroyer", "Virtual half destroyer", "VirtualHalfCutterDefault",
             operation=Operation.HALF_DESTROY),
    _virtual("virtual-pin-pusher", "Virtual pin pusher", "VirtualPinPusherDefault",
             operation=Operation.PIN_PUSH),
    _virtual("virtual-stacker", "Virtual stacker", "VirtualStackerDefault", handed=True,
             operation=Operation.STACK, connectors=_side_fed("bottom", "top")),
    _logic("virtual-unstacker", "Virtual unstacker", "VirtualUnstackerDefault", handed=True,
           logic=Logic.UNSTACKER, connectors=_forked("rest", "top layer")),
    _virtual("virtual-painter", "Virtual painter", "VirtualPainterDefault", handed=True,
             operation=Operation.PAINT, connectors=_side_fed("shape", "colour")),
    _virtual("virtual-crystal-generator", "Virtual crystal generator",
             "VirtualCrystalGeneratorDefault", handed=True, operation=Operation.CRYSTAL,
             connectors=_side_fed("shape", "colour")),
    _virtual("virtual-swapper", "Virtual swapper", "VirtualHalvesSwapperDefault",
             operation=Operation.SWAP, tiles=(ORIGIN, LEFT_TILE),
             connectors=(_reads(WEST), _reads(WEST, LEFT_TILE),
                         _writes(EAST), _writes(EAST, LEFT_TILE))),
    _tower("goal-receiver", "Goal receiver", "WireGlobalTransmitterReceiver", logic=Logic.GOAL,
           setting=Setting.GOAL, connectors=(_writes(EAST, (1, 0, 0)),)),
    _tower("channel-sender", "Channel sender", "ControlledSignalTransmitter", handed=True,
           logic=Logic.SENDER, setting=Setting.CHANNEL,
           connectors=(_CHANNEL, _reads(WEST, (-1, 0, 0), "value"))),
    _tower("channel-receiver", "Channel receiver", "ControlledSignalReceiver", handed=True,
           logic=Logic.RECEIVER, setting=Setting.CHANNEL,
           connectors=(_CHANNEL, _writes(EAST, (1, 0, 0), "value"))),
)
# fmt: on
