"""Rails, stations and the depot that keeps a train. Shapez 2 has no building for any of them."""

from functools import partial

from game.catalog.belts import inlet, outlet
from game.catalog.kind import (
    EAST,
    NORTH,
    SOUTH,
    WEST,
    Behaviour,
    Carries,
    Connector,
    Family,
    Kind,
    Role,
    Setting,
    Track,
    block,
)

WAGON_SHAPES = 200
WAGON_LITRES = 2000
"""A wagon holds either, or a mixture in proportion."""
STATION_WAGONS = 8
"""A station holds as much as this many wagons."""
TILES_A_SECOND = 24

_end = partial(Connector, Carries.TRAINS, Role.BOTH)
_rail = partial(Kind, shapez2_id="", family=Family.TRANSPORT, track=Track.RAIL)
_PLATFORM = range(-2, 2)
_THROUGH_PLATFORM = (_end(NORTH, (0, _PLATFORM[0], 0)), _end(SOUTH, (0, _PLATFORM[-1], 0)))
_WEST_EDGE, _EAST_EDGE = block(range(-1, 0), _PLATFORM), block(range(1, 2), _PLATFORM)
_loading = partial(
    _rail, track=Track.LOADING, setting=Setting.NAME, tiles=block(range(-1, 1), _PLATFORM)
)
_unloading = partial(_loading, track=Track.UNLOADING, tiles=block(range(2), _PLATFORM))
_VOLUME = STATION_WAGONS * WAGON_LITRES

# fmt: off
RAILS = (
    _rail("rail", "Rail", connectors=(_end(WEST), _end(EAST))),
    _rail("rail-corner", "Rail", handed=True, connectors=(_end(WEST), _end(NORTH))),
    _rail("rail-t", "Rail junction", connectors=(_end(EAST), _end(NORTH), _end(SOUTH))),
    _rail("rail-cross", "Rail crossing", track=Track.CROSSING,
          connectors=(_end(WEST), _end(EAST), _end(NORTH), _end(SOUTH))),
    _rail("depot", "Train depot", track=Track.DEPOT, setting=Setting.SCHEDULE,
          connectors=(_end(WEST), _end(EAST))),
    _loading("loader", "Loading station", behaviour=Behaviour.LOADER,
             connectors=(*(inlet(WEST, tile) for tile in _WEST_EDGE), *_THROUGH_PLATFORM)),
    _unloading("unloader", "Unloading station", behaviour=Behaviour.UNLOADER,
               connectors=(*(outlet(EAST, tile) for tile in _EAST_EDGE), *_THROUGH_PLATFORM)),
    _loading("paint-loader", "Paint loading station", family=Family.PAINT,
             behaviour=Behaviour.PIPE, volume=_VOLUME,
             connectors=(*(Connector(Carries.PAINT, Role.IN, WEST, t) for t in _WEST_EDGE),
                         *_THROUGH_PLATFORM)),
    _unloading("paint-unloader", "Paint unloading station", family=Family.PAINT,
               behaviour=Behaviour.PIPE, volume=_VOLUME,
               connectors=(*(Connector(Carries.PAINT, Role.OUT, EAST, t) for t in _EAST_EDGE),
                           *_THROUGH_PLATFORM)),
)
# fmt: on
