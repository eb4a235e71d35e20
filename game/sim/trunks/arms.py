"""Links the arms of pieces that meet, and makes a run of each chain of linked arms."""

from typing import NamedTuple

from game.catalog.kind import BLOCK, LANES, STEPS, Behaviour
from game.catalog.tables import linked_connectors, traits_of
from game.kernels import Ints, Record, Records, inner, kernel
from game.sim.tick.trunk_rows import ARM_CELLS
from game.sim.trunks.runs import ring_size
from game.world.grid import GROUND_LEVEL, Chunks, number_at
from game.world.table import append, each, give_back, size_class, take

TRACED, EMPTIED, FLIPPED = 1, 2, 4
"""An arm's flags during an edit: found in a chain, to lose its cargo, or to have it mirrored."""


class Trunkwork(NamedTuple):
    chunks: Chunks
    buildings: Records
    arms: Records


class FreeLists(NamedTuple):
    arms: Ints
    runs: Ints
    slots: Ints


@kernel
def relink(work: Trunkwork, free: FreeLists, removed: Ints, added: Ints, changed: Ints) -> None:
    """List each arm whose links change, perhaps more than once."""
    for number in removed:
        for own in arms_of(work.buildings[number]):
            arm = work.arms[own]
            append(changed, arm.next)
            append(changed, arm.previous)
            work.arms[arm.next].previous = work.arms[arm.previous].next = 0
            arm.building = arm.next = arm.previous = 0
    for number in added:
        _fit(work, free, number, changed)
    for number in added:
        building = work.buildings[number]
        for own in arms_of(building):
            arm = work.arms[own]
            is_inlet = arm.index < arm.inlets
            x, y = building.x // BLOCK, building.y // BLOCK
            other = arm_facing(work, x, y, arm.level, arm.side, not is_inlet, arm.is_wet)
            if other and is_inlet:
                _link(work, other, own)
            elif other:
                _link(work, own, other)


@kernel
def trace(work: Trunkwork, changed: Ints, members: Ints, lasts: Ints) -> int:
    """List the arms of each chain that has a changed one, from its end upstream, and the ends.

    Returns the slots that their runs need.
    """
    slots = 0
    for start in changed:
        if work.arms[start].building and not work.arms[start].flags & TRACED:
            number, before = _last_of_chain(work, start), members[0]
            append(lasts, number)
            while number and not work.arms[number].flags & TRACED:
                work.arms[number].flags |= TRACED
                append(members, number)
                number = work.arms[number].previous
            slots += size_class(LANES * ring_size((members[0] - before) * ARM_CELLS))[1]
    return slots


@kernel
def renew_runs(
    arms: Records, runs: Records, slots: Records, free: FreeLists, retired: Ints, lasts: Ints
) -> None:
    for number in retired:
        run = runs[number]
        give_back(slots, free.slots, run.base, LANES * ring_size(run.length))
        give_back(runs, free.runs, number, 1)
    for at in each(lasts):
        number, own = take(runs, free.runs, 1), lasts[at]
        run = runs[number]
        run.last = own
        while own and arms[own].flags:
            arm = arms[own]
            arm.run, arm.offset, arm.flags = number, run.length, 0
            run.first, run.length, own = own, run.length + ARM_CELLS, arm.previous
        run.base = take(slots, free.slots, LANES * ring_size(run.length))


@kernel
def release(work: Trunkwork, free: FreeLists, removed: Ints) -> None:
    for number in removed:
        building = work.buildings[number]
        give_back(work.arms, free.arms, building.arm, traits_of(building.kind).arms)


@inner
def arms_of(building: Record) -> range:
    return range(
        building.arm, building.arm + (traits_of(building.kind).arms if building.arm else 0)
    )


@inner
def arm_facing(
    work: Trunkwork, x: int, y: int, level: int, side: int, is_inlet: bool, is_wet: int
) -> int:
    """The arm of this sort that faces a side of a block from the next one, or 0."""
    dx, dy = STEPS[side]
    for own in arms_of(
        work.buildings[number_at(work.chunks, x + dx, y + dy, GROUND_LEVEL + level)]
    ):
        arm = work.arms[own]
        fits = arm.side == side ^ 2 and arm.level == level and arm.is_wet == is_wet
        if fits and (arm.index < arm.inlets) == is_inlet:
            return own
    return 0


@inner
def _fit(work: Trunkwork, free: FreeLists, number: int, changed: Ints) -> None:
    building = work.buildings[number]
    traits = traits_of(building.kind)
    building.arm = take(work.arms, free.arms, traits.arms)
    for index in range(traits.arms):
        arm = work.arms[building.arm + index]
        connector = linked_connectors()[traits.first_arm + index, building.rotation]
        arm.building, arm.side, arm.level = number, connector.side, building.floor + connector.z
        arm.index, arm.count, arm.inlets = index, traits.arms, traits.arm_inlets
        arm.is_wet = traits.is_wet
        append(changed, building.arm + index)
    if traits.arms == 2 and traits.behaviour != Behaviour.DRILL:
        _link(work, building.arm, building.arm + 1)


@inner
def _link(work: Trunkwork, upstream: int, downstream: int) -> None:
    work.arms[upstream].next, work.arms[downstream].previous = downstream, upstream


@inner
def _last_of_chain(work: Trunkwork, start: int) -> int:
    """A ring ends in the middle of its first piece in reading order, which acts as a junction."""
    number = chosen = start
    while work.arms[number].next:
        number = work.arms[number].next
        one = work.buildings[work.arms[number].building]
        other = work.buildings[work.arms[chosen].building]
        if (one.floor, one.y, one.x) < (other.floor, other.y, other.x):
            chosen = number
        if number == start:
            return int(work.buildings[work.arms[chosen].building].arm)
    return number
