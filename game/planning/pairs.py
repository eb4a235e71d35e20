"""Launchers and catchers, and the underground and wire pairs that work alike.

A *half* is either building of a pair. Its connector is on one side, and it is open on the other.
"""

from typing import NamedTuple

from game.catalog.kind import STEPS, Behaviour, Tile
from game.catalog.tables import THROWS
from game.planning.ground import Ground, behaviour_of, beyond
from game.planning.lines import BELT, LINES
from game.planning.routing import Leg, elbow
from game.world.blocks import block_of
from game.world.edges import ports_in
from game.world.layout import Building, Layout

_PAIR_OF = {kind: line.pair for line in LINES.values() for kind in line.pair}
_NEAREST_FIRST = sorted(THROWS)
_IN_REACH = range(1, max(THROWS) + 1)


class Ends(NamedTuple):
    legs: tuple[Leg, ...]
    """These legs are left to route, and there may be none."""
    blocked: Building | None = None
    """The drag needs this half of a pair, and has no room for it."""


def is_sender(half: Building) -> bool:
    return half.kind == _PAIR_OF[half.kind][0]


def open_side(half: Building) -> int:
    return half.rotation if is_sender(half) else (half.rotation + 2) % 4


def half_at(ground: Ground, tile: Tile) -> Building | None:
    building = ground.at(tile)
    return building if building and building.kind in ground.line.pair else None


def counterpart(half: Building, span: int) -> Building:
    """Give the pair's other half, as it would stand so many tiles away."""
    kind = _PAIR_OF[half.kind][is_sender(half)]
    return Building(kind, *beyond(half[1:4], open_side(half), span), half.rotation)


def span_of(ground: Ground, half: Building) -> int:
    """Tell how far away a half's partner stands, or 0 if it has none."""
    return next((span for span in THROWS if _stands(ground, counterpart(half, span))), 0)


def would_pair(ground: Ground, half: Building, span: int) -> bool:
    """Whether a new counterpart so far away would go to this half, and not to one behind it."""
    return span_of(ground, counterpart(half, span)) == span


def turn_round(ground: Ground, half: Building, span: int) -> None:
    for old in (half, counterpart(half, span)):
        kind = _PAIR_OF[old.kind][is_sender(old)]
        ground.lay(old._replace(kind=kind, rotation=(old.rotation + 2) % 4))


def make_way(ground: Ground, tile: Tile, heading: int) -> bool:
    """Make a belt that runs straight across a tile leap it, if it has room to.

    The caller must then lay something else on that tile.
    """
    belt = ground.at(tile)
    if not belt or belt.rotation % 2 == heading % 2 or BELT.pair[0] in ground.locked:
        return False
    stretch = [beyond(tile, belt.rotation, ahead) for ahead in (-1, 0, 1)]
    if any(
        t in ground.laid or ground.at(t) != Building(BELT.tool, *t, belt.rotation) for t in stretch
    ):
        return False
    launcher = Building(BELT.pair[0], *stretch[0], belt.rotation)
    halves = launcher, counterpart(launcher, 2)
    if any(span_of(ground, half) for half in halves):
        return False
    for half in halves:
        ground.lay(half)
    return True


def led_through_pairs(ground: Ground, legs: tuple[Leg, ...]) -> Ends:
    """An end of a drag that lies on the open side of a half moves to the other half.

    That one is laid on the ground if it is missing.
    """
    ends = Ends(legs)
    for is_start in (True, False):
        if ends.legs and not ends.blocked:
            ends = _led_on(ground, ends.legs, is_start)
        ends = ends._replace(legs=tuple(leg.reversed() for leg in reversed(ends.legs)))
    return ends


def _led_on(ground: Ground, legs: tuple[Leg, ...], is_start: bool) -> Ends:
    """It works on the first leg's start, so the drag's end comes here with the legs reversed."""
    leg, far_end = legs[0], (*legs[-1].end, legs[-1].floor)
    if leg.start == leg.end:
        return Ends(legs)
    start, end = (*leg.start, leg.floor), (*leg.end, leg.floor)
    second = elbow(start, end, leg.across_first)[1]
    half = _half_left(ground, start, second, end) or _half_behind(ground, start, second, is_start)
    if not half:
        return Ends(legs)
    if span := span_of(ground, half):
        if is_sender(half) != is_start and _runs_against(ground, half, span, far_end):
            turn_round(ground, half, span)
            half = ground.laid[start]
    elif (vortex := _vortex_hit(ground, half)) and vortex == ground.at(far_end):
        return Ends(())
    elif span := _best_span(ground, half, _ahead(half, start), end):
        ground.lay(counterpart(half, span))
    else:
        wanted = (counterpart(half, span) for span in _NEAREST_FIRST)
        return Ends((), next(other for other in wanted if ground.at(other[1:4])))
    other = counterpart(half, span)
    is_flown_over = any(end == beyond(half[1:4], open_side(half), n) for n in range(1, span + 1))
    if is_flown_over or _touches(ground, other, end):
        legs = legs[1:]
    if legs and legs[0].floor == leg.floor:
        legs = (legs[0]._replace(start=other[1:3]), *legs[1:])
    return Ends(legs)


def _half_left(ground: Ground, start: Tile, second: Tile, end: Tile) -> Building | None:
    """Find the half that a leg starts on, unless the leg is meant for its connector."""
    if not (half := half_at(ground, start)):
        return None
    if _is_within_its_port(ground, half, end):
        return None  # a port's other half belongs in the next block
    (port,) = ground.ports(half)
    is_spoken_for = ground.is_linked(port) and second != port.outside and not span_of(ground, half)
    return half if _ahead(half, end) > 0 or is_spoken_for else None


def _is_within_its_port(ground: Ground, half: Building, end: Tile) -> bool:
    """Whether a half is a lane of a port, and a tile lies in its block but out of its line."""
    is_aside = half[2 - half.rotation % 2] != end[1 - half.rotation % 2]
    is_inside = block_of(*end[:2]) == block_of(half.x, half.y) and not span_of(ground, half)
    return is_aside and is_inside and bool(ports_in(Layout.of([half])))


def _half_behind(ground: Ground, start: Tile, second: Tile, is_start: bool) -> Building | None:
    """Find a half with no partner that is aimed at the bare tile on which a leg starts."""
    link = ground.inlet if is_start else ground.outlet
    if ground.at(start) or any(ground.is_linked(link(start, side)) for side in range(4)):
        return None
    for side in range(4):
        for distance in _IN_REACH if beyond(start, side) == second else (1,):
            half = half_at(ground, beyond(start, side + 2, distance))
            if not half or open_side(half) != side:
                continue
            suits = is_sender(half) == is_start or not ground.line.is_one_way
            if suits and not span_of(ground, half) and not _vortex_hit(ground, half):
                return half
    return None


def _runs_against(ground: Ground, half: Building, span: int, far_end: Tile) -> bool:
    """Whether a belt is dragged back along a pair, and not merely drawn from its far end."""
    other = counterpart(half, span)
    if not ground.line.is_one_way or (ground.is_terminal(far_end) and not half_at(ground, far_end)):
        return False
    return far_end == other[1:4] or ground.is_linked(ground.ports(other)[0])


def _best_span(ground: Ground, half: Building, least: int, end: Tile) -> int:
    """Find the shortest throw that has room, and best of all a way on from there. 0 if there is
    none."""

    def has_room(span: int) -> bool:
        other = counterpart(half, span)
        old = ground.at(other[1:4])
        if not old:
            return True
        (port,), ports = ground.ports(other), ground.ports(old)
        # It may take the place of a straight line's loose end.
        is_along = old.kind == ground.line.tool and any(p[:2] == port[:2] for p in ports)
        is_loose = not any(ground.is_linked(p) for p in ports if p.side != port.side)
        return is_along and is_loose and (port in ports or not ground.line.is_one_way)

    def is_shut(span: int) -> bool:
        (port,) = ground.ports(counterpart(half, span))
        if not (ahead := ground.at(port.outside)):
            return False
        is_dumped = behaviour_of(ahead) == Behaviour.TRASH and port.outside != end
        return is_dumped or not ground.is_linked(port)

    spans = (
        s for s in _NEAREST_FIRST if s >= least and has_room(s) and would_pair(ground, half, s)
    )
    return min(spans, key=is_shut, default=0)


def _vortex_hit(ground: Ground, half: Building) -> Building | None:
    """Give the vortex, if the half is a launcher whose throw reaches it."""
    if half.kind != BELT.pair[0]:
        return None
    under = (ground.at(beyond(half[1:4], half.rotation, span)) for span in _IN_REACH)
    return next((b for b in under if b and behaviour_of(b) == Behaviour.DELIVERY), None)


def _touches(ground: Ground, half: Building, tile: Tile) -> bool:
    """Tell whether a half's connector is linked straight to the machine on a tile."""
    (port,) = ground.ports(half)
    is_beside = ground.is_terminal(tile) and ground.at(port.outside) == ground.at(tile)
    return is_beside and ground.is_linked(port)


def _ahead(half: Building, tile: Tile) -> int:
    dx, dy = STEPS[open_side(half)]
    return (tile[0] - half.x) * dx + (tile[1] - half.y) * dy


def _stands(ground: Ground, building: Building) -> bool:
    return ground.at(building[1:4]) == building
