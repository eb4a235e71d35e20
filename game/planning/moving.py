"""Finds, moves and turns buildings that stand. All of it runs on the simulation thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from game.catalog.kind import Carries
from game.catalog.tables import TRAITS
from game.planning.ground import Cell, Ground, lookup_in
from game.planning.refusals import explained, refusal
from game.planning.track_laying import is_through_track, on_other_side
from game.sim.simulation import Simulation
from game.world import arranging
from game.world.arranging import Motion
from game.world.commands import Build, Outcome
from game.world.layout import Layout


def move(layout: Layout, to: Callable[[Layout], Layout], sim: Simulation) -> Outcome:
    """The buildings keep all that they hold. A move that changes nothing is no step to undo."""
    build = Build(to(layout))
    if not np.array_equal(build.layout.rows, layout.rows):
        build = replace(build, removing=layout, motion=Motion.between(layout, build.layout))
    outcome = sim.execute(build)
    return explained(outcome, refusal(build, outcome.verdicts, sim.world))


def in_place(arrange: Callable[[Layout], Layout]) -> Callable[[Layout], Layout]:
    """Turn or mirror a layout about the middle of its own area."""
    return partial(_in_place, arrange)


def _in_place(arrange: Callable[[Layout], Layout], layout: Layout) -> Layout:
    arranged = arrange(layout)
    old, new = layout.area(), arranged.area()
    # Rounding towards zero makes each turn undo the half tile that the one before gained.
    dx, dy = int((old.width - new.width) / 2), int((old.height - new.height) / 2)
    return arranged.moved(old.left + dx - new.left, old.top + dy - new.top)


def movable(layout: Layout) -> Layout:
    """Leave out the vortex, which never moves."""
    return layout.where(TRAITS["fixed"][layout.rows["kind"]] == 0)


def rearrange_one(
    cell: Cell, floor: int, arrange: Callable[[Layout], Layout], sim: Simulation
) -> Outcome:
    building = sim.world.building_at(*cell, floor)
    return move(Layout.of([building]), in_place(arrange), sim) if building else Outcome(sim.tick)


def turn_one(cell: Cell, floor: int, quarters: int, sim: Simulation) -> Outcome:
    """A station or depot that is part of a track swaps sides, so that the track stays whole."""
    ground = Ground(lookup_in(sim.world), Carries.TRAINS)
    station = ground.at((*cell, floor))
    if (
        station
        and is_through_track(station.kind)
        and any(map(ground.is_linked, ground.ports(station)))
    ):
        return move(Layout.of([station]), lambda _: Layout.of([on_other_side(station)]), sim)
    return rearrange_one(cell, floor, partial(arranging.turned, quarters=quarters), sim)


def flipped_along_itself(layout: Layout) -> Layout:
    """Give one building's mirror image, which faces the same way."""
    return arranging.turned(arranging.mirrored(layout), 2 * int(layout.rows["rotation"].sum()))
