"""Buildings that make, carry and use paint."""

from functools import partial

from game.catalog.belts import BENDS, LEFT_TILE, THROUGH
from game.catalog.kind import (
    EAST,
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

_intake = partial(Connector, Carries.PAINT, Role.IN)
_spout = partial(Connector, Carries.PAINT, Role.OUT)
_port = partial(Connector, Carries.PAINT, Role.BOTH)
_paint = partial(Kind, family=Family.PAINT)
_pipe = partial(_paint, behaviour=Behaviour.PIPE)
_machine = partial(_paint, behaviour=Behaviour.MACHINE, handed=True)
_RIGHT_TILE = (0, 1, 0)

# fmt: off
PAINT = (
    _pipe("pipe", "Pipe", "PipeForward", connectors=(_port(WEST), _port(EAST))),
    _pipe("pipe-corner", "Pipe", "PipeLeft", handed=True, connectors=(_port(WEST), _port(NORTH))),
    _pipe("pipe-t", "Pipe", "PipeJunction", connectors=(_port(EAST), _port(NORTH), _port(SOUTH))),
    _pipe("pipe-cross", "Pipe", "PipeCross",
          connectors=(_port(WEST), _port(EAST), _port(NORTH), _port(SOUTH))),
    *(
        _pipe(f"pipe-lift-{floors}-{bend.lower()}", f"Pipe lift {floors}", f"{stem}{bend}",
              tiles=shaft(floors), handed=side == NORTH,
              connectors=(_port(WEST), _port(side, (0, 0, floors))))
        for floors, stem in ((1, "PipeUp"), (2, "Pipe2Up")) for bend, side in BENDS
    ),
    # The rate of these two is what the rig gives or takes where one is unpaired.
    _paint("pipe-entrance", "Underground entrance", "FluidPortSender",
           behaviour=Behaviour.ENTRANCE, litres=1200, connectors=(_intake(WEST),)),
    _paint("pipe-exit", "Underground exit", "FluidPortReceiver",
           behaviour=Behaviour.EXIT, litres=1200, connectors=(_spout(EAST),)),
    _pipe("tank", "Tank", "FluidStorageDefault", handed=True, volume=2400, logic=Logic.LEVEL,
          tiles=block(range(-1, 1), range(-1, 1)),
          connectors=(_intake(WEST, (-1, 0, 0)), _spout(EAST, LEFT_TILE),
                      Connector(Carries.SIGNAL, Role.OUT, SOUTH, meaning="level"))),
    _paint("well", "Well", "PumpDefault", behaviour=Behaviour.WELL, litres=300, needs_field=True,
           connectors=(_spout(EAST),)),
    _paint("paint-source", "Paint source", "SandboxFluidProducerDefault",
           behaviour=Behaviour.WELL, litres=28_800, setting=Setting.COLOUR,
           connectors=(_spout(EAST),)),
    _paint("pump", "Pump", "PipeGateDefault", behaviour=Behaviour.PUMP, litres=1200, handed=True,
           logic=Logic.VALVE,
           connectors=(_intake(WEST), _spout(EAST), Connector(Carries.SIGNAL, Role.IN, NORTH))),
    _paint("mixer", "Mixer", "MixerDefault", behaviour=Behaviour.MIXER, litres=300, handed=True,
           tiles=(*block(range(2), range(-1, 1)), (2, 0, 0)),
           connectors=(_intake(WEST), _intake(WEST, LEFT_TILE), _spout(EAST, (2, 0, 0)))),
    _machine("painter", "Painter", "PainterDefault", operation=Operation.PAINT, per_belt=4,
             litres=300, tiles=(ORIGIN, _RIGHT_TILE),
             connectors=(*THROUGH, *(_port(side, _RIGHT_TILE) for side in (WEST, EAST, SOUTH)))),
    _machine("crystal-generator", "Crystal generator", "CrystalGeneratorDefault",
             operation=Operation.CRYSTAL, per_belt=6, litres=400, tiles=(*shaft(1), _RIGHT_TILE),
             connectors=(*THROUGH, _intake(WEST, _RIGHT_TILE))),
)
# fmt: on
TANK_BOOST = 4
"""A pump that is linked straight to a tank moves this many times as much."""
