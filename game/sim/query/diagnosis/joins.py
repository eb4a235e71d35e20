"""Says why a trunk does not join what stands in the next block, or a port its trunk."""

import numpy as np

from game.catalog.kind import FLOORS, STEPS
from game.catalog.tables import TRAITS
from game.kernels import Ints, Record
from game.sim.core import Core
from game.sim.trunks.arms import Trunkwork
from game.sim.trunks.docking import MOST_FACING, read_facing
from game.world.blocks import block_of, port_lanes

_NAMES = ("trunk", "main")


def facing(simulation: Core, arm: int) -> Ints:
    """What stands opposite each lane of an arm, docked or not, and last in a station's place."""
    world, found = simulation.world, np.empty(MOST_FACING, np.int32)
    work = Trunkwork(world.grid.chunks, world.buildings.rows, simulation.tables.arms.rows)
    read_facing(work, int(arm), found)
    return found


def docked(simulation: Core, arm: int) -> Ints:
    """The building that is docked to each of an arm's lanes, or 0. A station has them all."""
    found = facing(simulation, arm)
    docks = simulation.world.buildings.rows["dock"][found]
    found[simulation.tables.docks.rows["arm"][docks] != arm] = 0
    return np.where(found[-1], found[-1], found[:-1])


def arm_misfit(simulation: Core, number: int) -> str:
    """For an arm that is joined to nothing. It is empty if nothing is there to join."""
    arm, buildings = simulation.tables.arms.rows[number], simulation.world.buildings.rows
    gives, is_wet = bool(arm["index"] >= arm["inlets"]), bool(arm["is_wet"])
    where, side = "at its end" if gives else "at its start", int(arm["side"])
    found = facing(simulation, number)
    rows = buildings[found[found > 0]]
    traits = TRAITS[rows["kind"]]
    is_port = np.isin(abs(traits["pairing"]), (1, 2)) & (rows["partner"] == 0)
    joins = is_port | (traits["arms"] > 0)
    if not joins.any() or arm["level"] < 0:
        owner = buildings[arm["building"]]
        return _piece_misfit(simulation, owner, int(arm["level"]), side, gives, is_wet, where)
    thing = f"The {'port' if is_port.any() else 'station'} {where}"
    if arm["level"]:
        return f"{thing} is on the ground, so it needs a lift down to it."
    if (traits["is_wet"][joins] != is_wet).all():
        return f"{thing} is for {'shapes' if is_wet else 'paint'}."
    return f"{thing} faces the wrong way."


def port_misfit(simulation: Core, number: int) -> str:
    """For a part of a port, or a station, that has no dock. It is empty if no trunk is near."""
    rows = simulation.world.buildings.rows[number : number + 1]
    building, traits = rows[0], TRAITS[rows["kind"][0]]
    if building["dock"] or building["partner"]:
        return ""
    if not traits["arms"] and port_lanes(rows)[0] < 0:
        return ""
    gives = bool(traits["arm_inlets"] == 0 if traits["arms"] else traits["pairing"] > 0)
    side, where = int(building["rotation"]) ^ (0 if gives else 2), "ahead" if gives else "behind it"
    return _piece_misfit(simulation, building, 0, side, gives, bool(traits["is_wet"]), where)


def _piece_misfit(
    simulation: Core, own: Record, level: int, side: int, gives: bool, is_wet: bool, where: str
) -> str:
    world, (x, y), (dx, dy) = simulation.world, block_of(int(own["x"]), int(own["y"])), STEPS[side]
    for other_level in (level, *range(FLOORS if level >= 0 else 0)):
        piece = world.buildings.rows[world.number_in_block(x + dx, y + dy, other_level)]
        if not piece["arm"]:
            continue
        arms = simulation.tables.arms.rows[piece["arm"] :][: TRAITS["arms"][piece["kind"]]]
        thing, arms = f"The {_NAMES[arms['is_wet'][0]]} {where}", arms[arms["side"] == side ^ 2]
        if not len(arms):
            if other_level == level:
                return f"{thing} has no {'inlet' if gives else 'outlet'} on this side."
        elif arms["is_wet"][0] != is_wet:
            return f"{thing} is for {'shapes' if is_wet else 'paint'}."
        elif level in arms["level"]:
            return f"{thing} runs the wrong way."
        else:
            return f"{thing} is on another level."
    return ""
