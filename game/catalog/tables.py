"""The catalog as arrays. Kernels reach them through the `linked_` functions, and so see a pack's
buildings without being compiled again."""

from collections.abc import Sequence

import numpy as np

from game.catalog.kind import (
    BASE_HEADWAY,
    BLOCK,
    FLOORS,
    IS_GATE,
    IS_WIRE,
    MINE,
    Behaviour,
    Carries,
    Family,
    Kind,
    Logic,
    Role,
    Tile,
)
from game.errors import InputError
from game.kernels import Ints, Record, inlined, linked
from game.shapes.chains import CHAIN, is_plain, packed
from game.shapes.operations import Operation

MAX_KINDS = 1024
THROWS = (5, 4, 3, 2)
"""How far ahead a launcher looks for its catcher, in order of preference."""
LANE_BEHAVIOURS = (Behaviour.BELT, Behaviour.LAUNCHER, Behaviour.CATCHER)
"""A building with one of these is a single piece of lane. Others have a piece per connector."""

_SEPARATING = (Behaviour.MIXER, Behaviour.PUMP)
"""A building with one of these has a joint per paint connector. In others they are all one."""
_PAIRING = {
    Behaviour.LAUNCHER: 1,
    Behaviour.CATCHER: -1,
    Behaviour.ENTRANCE: 2,
    Behaviour.EXIT: -2,
}
"""A sender, which is positive, pairs with the receiver of the opposite number."""
_WIRE_PAIRING = {Logic.LAUNCHER: 3, Logic.CATCHER: -3}
_PLAIN_BELT = (Behaviour.BELT, Family.TRANSPORT, 1)
_LINKING = (Carries.SHAPES, Carries.PAINT, Carries.SIGNAL, Carries.TRUNK, Carries.MAIN)
_OFFSET = [("x", np.int8), ("y", np.int8), ("z", np.int8)]
_TRAIT_NAMES = """behaviour operation family period needs_field fixed plain_belt first_tile tiles
    first_port ports inlets is_lane pairing litres volume first_flange flanges joints pieces logic
    first_plug plugs reads terminals track mirror lowest highest first_arm arms arm_inlets
    is_wet fills_block snaps berth wagons bottom top"""

TRAITS = np.zeros(
    MAX_KINDS,
    np.dtype([("chain", np.int64), *((n, np.int32) for n in _TRAIT_NAMES.split())], align=True),
)
"""[kind]"""
TILES = np.zeros((64 * MAX_KINDS, 4), _OFFSET)
"""[first_tile + i, rotation]: a tile's offset from the building's origin."""
CONNECTORS = np.zeros((32 * MAX_KINDS, 4), [*_OFFSET, ("side", np.int8), ("role", np.int8)])
"""[first_port, first_flange, first_plug or first_arm + i, rotation]: a connector for shapes, paint,
signals or a trunk. Inlets come first."""
WAYS = np.zeros((MAX_KINDS, 4), np.int8)
"""[kind, rotation]: a bit for each side that its track leads to."""
EXTENTS = np.zeros((MAX_KINDS, 4, 4), np.int8)
"""[kind, rotation]: the footprint's left, top, right and bottom, relative to the origin."""

IS_PLATE = np.zeros(MAX_KINDS, np.bool_)
"""[kind]: it marks a module, and is never counted as a building."""

MIDDLES = np.array([(1, 1), (0, 1), (0, 0), (1, 0)]) + (BLOCK // 2 - 1)
"""[rotation]: the tile of its block on which a building that fills it has its origin. It is one of
the middle four, so that it turns with the block."""

linked_traits = linked("traits", TRAITS)
linked_tiles = linked("tiles", TILES)
linked_connectors = linked("connectors", CONNECTORS)
linked_ways = linked("ways", WAYS)
linked_extents = linked("extents", EXTENTS)


@inlined
def traits_of(kind: int) -> Record:
    return linked_traits()[kind]


def period_at(periods: Ints, headway: int) -> Ints:
    """The ticks that periods take at a belt speed, rounded up."""
    return -(-periods * headway // BASE_HEADWAY)


def fill(first: int, kinds: Sequence[Kind]) -> None:
    """Write the rows of some kinds, which are numbered from `first`."""
    last = TRAITS[first - 1]
    tile, connector = (
        int(last["first_tile"] + last["tiles"]),
        int(last["first_arm"] + last["arms"]),
    )
    if (
        first + len(kinds) >= MAX_KINDS
        or tile + sum(len(kind.tiles) for kind in kinds) > len(TILES)
        or connector + sum(len(kind.connectors) for kind in kinds) > len(CONNECTORS)
    ):
        raise InputError("too many packs have been opened: start the game again")
    for number, kind in enumerate(kinds, first):
        traits = _traits(kind, number, tile, connector)
        TRAITS[number] = tuple(traits[name] for name in TRAITS.dtype.names or ())
        IS_PLATE[number] = kind.behaviour == Behaviour.PLATE
        tiles = _in_each_rotation(kind.tiles)
        TILES[tile : tile + len(tiles)].view(np.int8)[:] = tiles.reshape(-1, 12)
        EXTENTS[number] = np.hstack((tiles.min(0)[:, :2], tiles.max(0)[:, :2] + 1))
        if kind.fills_block:
            EXTENTS[number] = np.hstack((-MIDDLES, BLOCK - MIDDLES))
        tile += len(tiles)
        linking = [each for carries in _LINKING for each in kind.connectors_for(carries)]
        for each, places in zip(linking, _in_each_rotation([c.tile for c in linking]), strict=True):
            CONNECTORS[connector] = [(*places[r], (each.side + r) % 4, each.role) for r in range(4)]
            connector += 1
        ends = kind.connectors_for(Carries.TRAINS)
        WAYS[number] = [sum(1 << (end.side + r) % 4 for end in ends) for r in range(4)]


def _in_each_rotation(tiles: Sequence[Tile]) -> Ints:
    """[tile, rotation, axis]"""
    x, y, z = np.array(tiles, np.int8).reshape(-1, 3).T
    return np.array([(x, y, z), (-y, x, z), (-x, -y, z), (y, -x, z)]).transpose(2, 0, 1)


def _traits(kind: Kind, number: int, first_tile: int, first_connector: int) -> dict[str, int]:
    ports, flanges, plugs, _, mains = map(kind.connectors_for, _LINKING)
    inlets, is_lane = sum(port.role == Role.IN for port in ports), kind.behaviour in LANE_BEHAVIOURS
    is_chain = kind.behaviour == Behaviour.MACHINE and not is_plain(kind.operations, inlets)
    floors = [z for _, _, z in kind.tiles]
    is_sunk = kind.behaviour in (Behaviour.DRILL, Behaviour.SHAFT)
    is_level_trunk = kind.behaviour == Behaviour.TRUNK and len(floors) == 1
    return {
        "behaviour": kind.behaviour,
        "operation": CHAIN if is_chain else (*kind.operations, Operation.PASS)[0],
        "chain": packed(kind.operations) if is_chain else 0,
        "family": kind.family,
        "period": kind.period,
        "needs_field": kind.needs_field,
        "fixed": kind.fixed,
        "plain_belt": (kind.behaviour, kind.family, len(kind.tiles)) == _PLAIN_BELT,
        "first_tile": first_tile,
        "tiles": len(kind.tiles),
        "first_port": first_connector,
        "ports": len(ports),
        "inlets": inlets,
        "is_lane": is_lane,
        "pairing": _PAIRING.get(kind.behaviour) or _WIRE_PAIRING.get(kind.logic, 0),
        "litres": kind.litres,
        "volume": kind.volume,
        "first_flange": first_connector + len(ports),
        "flanges": len(flanges),
        "joints": len(flanges) if kind.behaviour in _SEPARATING else min(len(flanges), 1),
        "pieces": 1 if is_lane else len(ports),
        "logic": kind.logic,
        "first_plug": first_connector + len(ports) + len(flanges),
        "plugs": len(plugs),
        "reads": sum(plug.role == Role.IN for plug in plugs),
        # A wire's connectors are all one, and a bridge has one for each way across.
        "terminals": 1 if IS_WIRE[kind.logic] else len(plugs) // (1 if IS_GATE[kind.logic] else 2),
        "track": kind.track,
        "mirror": number - 1 if kind.mirrored else number + kind.handed,
        "lowest": min(floors),
        "highest": max(floors),
        "first_arm": first_connector + len(ports) + len(flanges) + len(plugs),
        "arms": len(kind.arms),
        "arm_inlets": sum(arm.role == Role.IN for arm in kind.arms),
        "is_wet": bool(mains or flanges),
        "fills_block": kind.fills_block,
        "snaps": kind.fills_block or bool(kind.arms),
        "berth": kind.berth,
        "wagons": kind.wagons,
        # These are the lowest and the highest floor on which its origin may stand.
        "bottom": MINE if is_sunk or is_level_trunk else -min(floors),
        "top": MINE if is_sunk else FLOORS - 1 - max(floors),
    }
