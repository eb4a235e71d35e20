"""Buildings that carry and use paint. They are inert: they keep their place and settings."""

from functools import partial

from game.catalog.belts import BENDS, LEFT_TILE, THROUGH
from game.catalog.kind import (
    EAST,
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

_intake = partial(Connector, Carries.PAINT, Role.IN)
_spout = partial(Connector, Carries.PAINT, Role.OUT)
_port = partial(Connector, Carries.PAINT, Role.BOTH)
_paint = partial(Kind, family=Family.PAINT)
_RIGHT_TILE = (0, 1, 0)

# fmt: off
PAINT = (
    _paint("pipe", "Pipe", "PipeForward", connectors=(_port(WEST), _port(EAST))),
    _paint("pipe-corner", "Pipe", "PipeLeft", handed=True, connectors=(_port(WEST), _port(NORTH))),
    _paint("pipe-t", "Pipe", "PipeJunction", connectors=(_port(EAST), _port(NORTH), _port(SOUTH))),
    _paint("pipe-cross", "Pipe", "PipeCross",
           connectors=(_port(WEST), _port(EAST), _port(NORTH), _port(SOUTH))),
    *(
        _paint(f"pipe-lift-{floors}-{bend.lower()}", f"Pipe lift {floors}", f"{stem}{bend}",
               tiles=shaft(floors), handed=side == NORTH,
               connectors=(_port(WEST), _port(side, (0, 0, floors))))
        for floors, stem in ((1, "PipeUp"), (2, "Pipe2Up")) for bend, side in BENDS
    ),
    _paint("pipe-entrance", "Underground entrance", "FluidPortSender",
           connectors=(_intake(WEST),)),
    _paint("pipe-exit", "Underground exit", "FluidPortReceiver", connectors=(_spout(EAST),)),
    _paint("tank", "Tank", "FluidStorageDefault", handed=True,
           tiles=block(range(-1, 1), range(-1, 1)),
           connectors=(_intake(WEST, (-1, 0, 0)), _spout(EAST, LEFT_TILE))),
    _paint("well", "Well", "PumpDefault", connectors=(_spout(EAST),)),
    _paint("paint-source", "Paint source", "SandboxFluidProducerDefault", setting=Setting.COLOUR,
           connectors=(_spout(EAST),)),
    _paint("pump", "Pump", "PipeGateDefault", handed=True,
           connectors=(_intake(WEST), _spout(EAST), Connector(Carries.SIGNAL, Role.IN, NORTH))),
    _paint("mixer", "Mixer", "MixerDefault", handed=True,
           tiles=(*block(range(2), range(-1, 1)), (2, 0, 0)),
           connectors=(_intake(WEST), _intake(WEST, LEFT_TILE), _spout(EAST, (2, 0, 0)))),
    _paint("painter", "Painter", "PainterDefault", handed=True, per_belt=4,
           tiles=(ORIGIN, _RIGHT_TILE),
           connectors=(*THROUGH, *(_port(side, _RIGHT_TILE) for side in (WEST, EAST, SOUTH)))),
    _paint("crystal-generator", "Crystal generator", "CrystalGeneratorDefault", handed=True,
           per_belt=6, tiles=(*shaft(1), _RIGHT_TILE),
           connectors=(*THROUGH, _intake(WEST, _RIGHT_TILE))),
)
# fmt: on
