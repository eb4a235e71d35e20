"""Finds, moves and turns buildings that stand. All of it runs on the simulation thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from game.catalog.kind import BLOCK, Carries
from game.catalog.tables import TRAITS
from game.planning.ground import Ground, lookup_in
from game.planning.modules.copies import with_trunks_refitted
from game.planning.pointing import Pointer
from game.planning.refusals import explained, refusal
from game.planning.track_laying import is_through_track, on_other_side
from game.sim.simulation import Simulation
from game.world import arranging
from game.world.arranging import Motion
from game.world.blocks import blocks_meeting, on_grid, snaps
from game.world.commands import IS_REFUSED, Build, Outcome
from game.world.edges import Outline
from game.world.layout import Layout


def move(layout: Layout, to: Callable[[Layout], Layout], sim: Simulation) -> Outcome:
    """The buildings keep all that they hold. A move that changes nothing is no step to undo."""
    build = Build(to(layout))
    if not np.array_equal(build.layout.rows, layout.rows):
        build = replace(build, removing=layout, motion=Motion.between(layout, build.layout))
        if sim.world.block_count and not IS_REFUSED[sim.world.judge(build)].any():
            build, _ = with_trunks_refitted(build, [Outline.of(build.layout)], sim.world)
    outcome = sim.execute(build)
    return explained(outcome, refusal(build, outcome.verdicts, sim.world))


def in_place(arrange: Callable[[Layout], Layout]) -> Callable[[Layout], Layout]:
    """Turn or mirror a layout about the middle of its own area."""
    return partial(_in_place, arrange)


def _in_place(arrange: Callable[[Layout], Layout], layout: Layout) -> Layout:
    arranged = arrange(layout)
    old, new, unit = layout.area(), arranged.area(), 1
    if snaps(layout):
        arranged, unit = on_grid(arranged), BLOCK
        old, new = blocks_meeting(old), blocks_meeting(arranged.area())
    # Rounding towards zero makes each turn undo the half tile that the one before gained.
    dx, dy = int((old.width - new.width) / 2), int((old.height - new.height) / 2)
    return arranged.moved((old.left + dx - new.left) * unit, (old.top + dy - new.top) * unit)


def movable(layout: Layout) -> Layout:
    """Leave out the vortex, which never moves."""
    return layout.where(TRAITS["fixed"][layout.rows["kind"]] == 0)


def rearrange_one(
    pointer: Pointer, arrange: Callable[[Layout], Layout], sim: Simulation
) -> Outcome:
    building = pointer.building(sim.world)
    return move(Layout.of([building]), in_place(arrange), sim) if building else Outcome(sim.tick)


def turn_one(pointer: Pointer, quarters: int, sim: Simulation) -> Outcome:
    """A station or depot that is part of a track swaps sides, so that the track stays whole."""
    ground, station = Ground(lookup_in(sim.world), Carries.TRAINS), pointer.on_tile(sim.world)
    if (
        station
        and is_through_track(station.kind)
        and not snaps(Layout.of([station]))
        and any(map(ground.is_linked, ground.ports(station)))
    ):
        return move(Layout.of([station]), lambda _: Layout.of([on_other_side(station)]), sim)
    return rearrange_one(pointer, partial(arranging.turned, quarters=quarters), sim)


def flipped_along_itself(layout: Layout) -> Layout:
    """Give one building's mirror image, which faces the same way."""
    return arranging.turned(arranging.mirrored(layout), 2 * int(layout.rows["rotation"].sum()))
