"""Gives a dock to each launcher, catcher, entrance, exit and station that faces a trunk's arm."""

from game.catalog.kind import BLOCK, FLOORS, LANES, STEPS
from game.catalog.tables import MIDDLES, traits_of
from game.kernels import Ints, Record, Records, inner, kernel
from game.sim.trunks.arms import Trunkwork, arm_facing, arms_of
from game.world.blocks import PORT_WIDTH, RECEIVES_AT, SENDS_AT, from_middle
from game.world.grid import number_at
from game.world.table import append, take

_BELT_PORTS, _PIPE_PORTS = 1, 2
"""Their `pairing`, which is negative for the receivers."""
MOST_FACING = FLOORS * PORT_WIDTH + 1


@kernel
def list_facing(work: Trunkwork, pieces: Ints, found: Ints) -> None:
    """List what stands where a port or a station would face the pieces' arms on the ground."""
    for number in pieces:
        building = work.buildings[number]
        for own in arms_of(building):
            side = work.arms[own].side
            dx, dy = STEPS[side]
            # These are the middle of the next block, for something that faces away from this one.
            x = (building.x // BLOCK + dx) * BLOCK + MIDDLES[side, 0]
            y = (building.y // BLOCK + dy) * BLOCK + MIDDLES[side, 1]
            if work.arms[own].level == 0:
                append(found, number_at(work.chunks, x - dx * BLOCK // 2, y - dy * BLOCK // 2, 0))
                for floor in range(FLOORS):
                    for right in range(-PORT_WIDTH // 2, PORT_WIDTH // 2):
                        at = x + dx * RECEIVES_AT - dy * right, y + dy * RECEIVES_AT + dx * right
                        append(found, number_at(work.chunks, at[0], at[1], floor))


@kernel
def read_facing(work: Trunkwork, arm: int, found: Ints) -> None:
    for lane in range(MOST_FACING):
        found[lane] = facing_lane(work, arm, lane)


@inner
def facing_lane(work: Trunkwork, own: int, lane: int) -> int:
    """What stands on the ground where a port would meet one lane of an arm, or 0.

    One past the last lane is the place of a station.
    """
    arm = work.arms[own]
    building, (dx, dy) = work.buildings[arm.building], STEPS[arm.side]
    x = (building.x // BLOCK + dx) * BLOCK + MIDDLES[arm.side, 0]
    y = (building.y // BLOCK + dy) * BLOCK + MIDDLES[arm.side, 1]
    if lane == LANES:
        number = number_at(work.chunks, x - dx * BLOCK // 2, y - dy * BLOCK // 2, 0)
        return number if number and traits_of(work.buildings[number].kind).arms else 0
    right = lane % PORT_WIDTH - PORT_WIDTH // 2
    right = -1 - right if arm.index < arm.inlets else right
    x, y = x + dx * RECEIVES_AT - dy * right, y + dy * RECEIVES_AT + dx * right
    return number_at(work.chunks, x, y, lane // PORT_WIDTH)


@inner
def docked_to(work: Trunkwork, docks: Records, arm: int, lane: int) -> int:
    """The part of a port, or the station, that serves one lane of an arm; or 0."""
    for place in (lane, LANES):
        number = facing_lane(work, arm, place) if work.arms[arm].docks else 0
        if number and docks[work.buildings[number].dock].arm == arm:
            return number
    return 0


@kernel
def list_berths(work: Trunkwork, standing: Ints, arms: Ints) -> None:
    """Give the arm that each building should be docked at, or 0."""
    for row in range(len(standing)):
        arms[row] = _berth(work, work.buildings[standing[row]])[0]


@kernel
def redock(
    work: Trunkwork, docks: Records, free_list: Ints, standing: Ints, changed: Ints, spent: Ints
) -> None:
    """List the buildings that gain or lose a dock, and the docks that are lost.

    A building keeps its dock and what that holds when one piece takes the place of another.
    """
    for number in standing:
        building = work.buildings[number]
        arm, lane, sends = _berth(work, building)
        if (arm > 0) != (building.dock > 0):
            append(changed, number)
        if building.dock:
            work.arms[docks[building.dock].arm].docks -= 1
        if arm:
            building.dock = building.dock or take(docks, free_list, 1)
            dock = docks[building.dock]
            dock.building, dock.arm, dock.lane, dock.sends = number, arm, lane, sends
            work.arms[arm].docks += 1
        elif building.dock:
            append(spent, building.dock)
            building.dock = 0


@inner
def _berth(work: Trunkwork, building: Record) -> tuple[int, int, bool]:
    """The arm that a building should be docked at or 0, its lane, and whether it sends."""
    traits = traits_of(building.kind)
    sends, lane = traits.arm_inlets == 0, -1
    if abs(traits.pairing) in (_BELT_PORTS, _PIPE_PORTS):
        sends, (ahead, right) = traits.pairing > 0, from_middle(building)
        right += PORT_WIDTH // 2
        is_port = ahead == (SENDS_AT if sends else RECEIVES_AT) and 0 <= right < PORT_WIDTH
        if building.partner or not is_port:
            return 0, 0, False
        lane = building.floor * PORT_WIDTH + right
    elif traits.fills_block or not traits.arms:
        return 0, 0, False
    x, y = building.x // BLOCK, building.y // BLOCK
    side = building.rotation if sends else building.rotation ^ 2
    return arm_facing(work, x, y, 0, side, sends, traits.is_wet), lane, sends
