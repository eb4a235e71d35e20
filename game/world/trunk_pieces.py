"""Finds the piece of trunk or main that has some arms, and the arms that a piece has."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from game.catalog.kind import Behaviour, Carries, Role
from game.catalog.kinds import KINDS, NUMBER, OWN_PACK
from game.catalog.tables import TRAITS
from game.world.blocks import Block, in_block
from game.world.layout import Building

_CARRYING = (Behaviour.TRUNK, Behaviour.SHAFT)


class Arm(NamedTuple):
    """Where a trunk crosses the edge of a block."""

    side: int
    level: int = 0


Arms = frozenset[Arm]


def piece_for(
    carries: Carries, inlets: Iterable[Arm], outlets: Iterable[Arm]
) -> tuple[str, int, int] | None:
    """The kind, rotation and level of the piece with just these arms, if there is one."""
    return _piece_for(carries, frozenset(inlets), frozenset(outlets))


def piece_in(
    block: Block, carries: Carries, inlets: Iterable[Arm], outlets: Iterable[Arm]
) -> Building | None:
    found = piece_for(carries, inlets, outlets)
    return in_block(found[0], *block, found[2], found[1]) if found else None


def arms_of(building: Building) -> tuple[Arms, Arms]:
    """The inlets and the outlets of a piece, an intake or a station."""
    return _arms(NUMBER[building.kind], building.rotation, building.floor)


@cache
def _arms(number: int, rotation: int, level: int) -> tuple[Arms, Arms]:
    inlets, outlets = (
        frozenset(
            Arm((arm.side + rotation) % 4, level + arm.tile[2])
            for arm in KINDS[number].arms
            if arm.role == role
        )
        for role in (Role.IN, Role.OUT)
    )
    return inlets, outlets


@cache
def _piece_for(carries: Carries, inlets: Arms, outlets: Arms) -> tuple[str, int, int] | None:
    # A piece has its origin on the level of its inlets.
    level = min((arm.level for arm in inlets), default=0)
    for kind in OWN_PACK.kinds:
        traits = TRAITS[NUMBER[kind.name]]
        carries_it = kind.behaviour in _CARRYING and kind.connectors_for(carries)
        if carries_it and traits["bottom"] <= level <= traits["top"]:
            for rotation in range(4):
                if _arms(NUMBER[kind.name], rotation, level) == (inlets, outlets):
                    return kind.name, rotation, level
    return None
