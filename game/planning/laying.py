"""Turns a drag with a belt, a pipe, a wire or a rail into the command that builds it."""

from dataclasses import dataclass, replace

from game.planning.buses import Bus, lanes_along
from game.planning.detours import made_whole
from game.planning.fitting import Plan, fit, fit_apart
from game.planning.ground import Ground
from game.planning.lines import PIPE, RAIL, WIRE
from game.planning.open_ends import OpenEnds
from game.planning.pairs import led_through_pairs
from game.planning.routing import DragPath, Leg
from game.planning.rows import feeding_row
from game.planning.track_laying import track_along
from game.world.commands import Build, Replace
from game.world.layout import NO_BUILDINGS, Layout
from game.world.world import World


@dataclass(frozen=True)
class Withheld(Build):
    """A path that is cut, and would spoil a standing line. It is shown, but none of it is built."""


def build_along(route: DragPath, is_varied: bool, ground: Ground, world: World) -> Build:
    line, is_click = ground.line, all(leg.start == leg.end for leg in route.legs)
    if not route.backwards:
        legs, blocked = led_through_pairs(ground, route.legs)
        if blocked:
            return Build(Layout.of([blocked]))
        route = replace(route, legs=legs)
    steps = route.steps(ground) if route.legs else []
    if len(steps) == 1 and ground.is_terminal(steps[0].inlet.tile):
        return Build(NO_BUILDINGS)  # a drag may begin here, so nothing is refused
    if line == RAIL and len(steps) > 1:
        return track_along(steps, ground, world)
    if line == WIRE and len(route.legs) == 1 and _is_to_or_from_a_machine(ground, route.legs[0]):
        steps = made_whole(ground, steps, is_varied)
    if line == PIPE and not is_varied:
        steps = feeding_row(ground, steps)
    return _command(ground, fit(ground, steps, is_varied, is_click))


def build_bus(route: DragPath, bus: Bus | OpenEnds, ground: Ground) -> Build:
    return _command(ground, fit_apart(ground, lanes_along(ground, route, bus)))


def _command(ground: Ground, plan: Plan) -> Build:
    command = Withheld if plan.is_cut and _spoils_a_line(ground, plan) else Build
    return command(Layout.of(plan.pieces), Replace.NOTHING, Layout.of(plan.lifted))


def _is_to_or_from_a_machine(ground: Ground, leg: Leg) -> bool:
    return any(ground.is_terminal((*cell, leg.floor)) for cell in (leg.start, leg.end))


def _spoils_a_line(ground: Ground, plan: Plan) -> bool:
    """Tell whether a plan does more to what stands than to bend a loose end."""
    before = ground.bare()
    for old in plan.lifted:
        ports = ground.ports(old)
        if len(ground.ports(ground.at(old[1:4]))) > len(ports) or all(map(before.is_linked, ports)):
            return True
    return False
