"""The catalog as arrays, which kernels freeze into their code."""

import numpy as np

from game.catalog.kind import Behaviour, Carries, Connector, Family, Kind, Logic, Role, turned
from game.catalog.kinds import KINDS
from game.kernels import Record, inlined, linked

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


def _connectors(kind: Kind, carries: Carries) -> list[Connector]:
    return [c for c in kind.connectors if c.carries == carries]


def _connector_table(carries: Carries) -> np.ndarray:
    return np.array(
        [
            [(*turned(port.tile, r), (port.side + r) % 4, port.role) for r in range(4)]
            for kind in KINDS
            for port in _connectors(kind, carries)
        ],
        [*_OFFSET, ("side", np.int8), ("role", np.int8)],
    )


def _terminals(kind: Kind) -> int:
    """A wire's connectors are all one, and a bridge has one for each way across."""
    if kind.logic <= Logic.BRIDGE:
        return bool(kind.logic) + (kind.logic == Logic.BRIDGE)
    return len(_connectors(kind, Carries.SIGNAL))


def _starts(counts: list[int]) -> list[int]:
    return [0, *np.cumsum(counts).tolist()]


def _traits() -> np.ndarray:
    ports = [_connectors(kind, Carries.SHAPES) for kind in KINDS]
    flanges = [len(_connectors(kind, Carries.PAINT)) for kind in KINDS]
    plugs = [_connectors(kind, Carries.SIGNAL) for kind in KINDS]
    lane = [kind.behaviour in LANE_BEHAVIOURS for kind in KINDS]
    columns = {
        "behaviour": [kind.behaviour for kind in KINDS],
        "operation": [kind.operation for kind in KINDS],
        "family": [kind.family for kind in KINDS],
        "per_belt": [kind.per_belt for kind in KINDS],
        "needs_field": [kind.needs_field for kind in KINDS],
        "fixed": [kind.fixed for kind in KINDS],
        "plain_belt": [
            k.behaviour == Behaviour.BELT and k.family == Family.TRANSPORT and len(k.tiles) == 1
            for k in KINDS
        ],
        "first_tile": _starts([len(kind.tiles) for kind in KINDS])[:-1],
        "tiles": [len(kind.tiles) for kind in KINDS],
        "first_port": _starts([len(own) for own in ports])[:-1],
        "ports": [len(own) for own in ports],
        "inlets": [sum(port.role == Role.IN for port in own) for own in ports],
        "is_lane": lane,
        "pairing": [_PAIRING.get(k.behaviour) or _WIRE_PAIRING.get(k.logic, 0) for k in KINDS],
        "litres": [kind.litres for kind in KINDS],
        "volume": [kind.volume for kind in KINDS],
        "first_flange": _starts(flanges)[:-1],
        "flanges": flanges,
        "joints": [
            count if kind.behaviour in _SEPARATING else min(count, 1)
            for kind, count in zip(KINDS, flanges, strict=True)
        ],
        "pieces": [1 if single else len(own) for single, own in zip(lane, ports, strict=True)],
        "logic": [kind.logic for kind in KINDS],
        "first_plug": _starts([len(own) for own in plugs])[:-1],
        "plugs": [len(own) for own in plugs],
        "reads": [sum(plug.role == Role.IN for plug in own) for own in plugs],
        "terminals": [_terminals(kind) for kind in KINDS],
        "track": [kind.track for kind in KINDS],
    }
    return np.array(list(zip(*columns.values(), strict=True)), [(n, np.int32) for n in columns])


_OFFSET = [("x", np.int8), ("y", np.int8), ("z", np.int8)]

TRAITS = _traits()
"""[kind]"""
TILES = np.array(
    [[turned(tile, r) for r in range(4)] for kind in KINDS for tile in kind.tiles], _OFFSET
)
"""[first_tile + i, rotation]: a tile's offset from the building's origin."""
PORTS = _connector_table(Carries.SHAPES)
"""[first_port + i, rotation]: a belt connector's tile and side. Inlets come first."""
FLANGES = _connector_table(Carries.PAINT)
"""[first_flange + i, rotation]: a paint connector's tile, side and role."""
PLUGS = _connector_table(Carries.SIGNAL)
"""[first_plug + i, rotation]: a wire connector's tile, side and role. Inputs come first."""
WAYS = np.array(
    [
        [
            sum(1 << (end.side + r) % 4 for end in _connectors(kind, Carries.TRAINS))
            for r in range(4)
        ]
        for kind in KINDS
    ],
    np.int8,
)
"""[kind, rotation]: a bit for each side that its track leads to."""
EXTENTS = np.array(
    [
        [(*np.min(tiles, 0)[:2], *np.max(tiles, 0)[:2] + 1) for tiles in turns]
        for turns in (
            [[turned(tile, r) for tile in kind.tiles] for r in range(4)] for kind in KINDS
        )
    ],
    np.int8,
)
"""[kind, rotation]: the footprint's left, top, right and bottom, relative to the origin."""
REACH = int(np.abs(EXTENTS).max())
"""No tile of a building is further than this from its origin."""
THROWS = (5, 4, 3, 2)
"""How far ahead a launcher looks for its catcher, in order of preference."""

linked_traits = linked("traits", TRAITS)
linked_tiles = linked("tiles", TILES)
linked_ports = linked("ports", PORTS)
linked_flanges = linked("flanges", FLANGES)
linked_plugs = linked("plugs", PLUGS)
linked_ways = linked("ways", WAYS)
linked_extents = linked("extents", EXTENTS)


@inlined
def traits_of(kind: int) -> Record:
    return linked_traits()[kind]
