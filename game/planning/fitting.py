"""Chooses the piece for each step of a route.

A piece is whichever kind has exactly the connectors that are needed: the path's own two, and
those by which the piece that stands there is linked. Corners, junctions and lifts all follow.
"""

from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import NamedTuple

from game.catalog.kind import STEPS, Behaviour, Carries, Role, Tile
from game.catalog.kinds import KINDS
from game.catalog.tables import THROWS
from game.planning.ground import Ground, Port, behaviour_of, ports_of, tiles_of
from game.planning.lines import LINE_OF
from game.planning.pairs import (
    counterpart,
    half_at,
    is_sender,
    make_way,
    open_side,
    span_of,
    turn_round,
    would_pair,
)
from game.planning.routing import PathCell
from game.world.layout import Building

_JUNCTIONS = (Behaviour.SPLITTER, Behaviour.MERGER)
_LONGEST_THROW = max(THROWS)


class Plan(NamedTuple):
    pieces: list[Building]
    lifted: list[Building]
    """These buildings stand where a piece goes, and are meant to give way to it."""
    is_cut: bool = False
    """Some of the pieces have no room."""


def fit(
    ground: Ground, steps: list[PathCell], is_varied: bool = False, is_click: bool = False
) -> Plan:
    """With `is_varied`, a pipe goes under those that it crosses, and a wire joins them.

    A click replaces a belt, where a drag of one step from or to a machine joins it.
    """
    before = dict(ground.laid)
    plan = _Fitter(ground, steps, is_varied, is_click).plan(moves_belts=False)
    if plan.is_cut:
        # Other belts are rebuilt only where that saves the whole path.
        laid, ground.laid = ground.laid, before
        saved = _Fitter(ground, steps, is_varied, is_click).plan(moves_belts=True)
        if not saved.is_cut:
            return saved
        ground.laid = laid
    return plan


def fit_apart(ground: Ground, lanes: list[list[PathCell]]) -> Plan:
    """Fit the lanes of a bus. They make no junction, with each other or with what they pass."""
    refused = [piece for steps in lanes for piece in _LaneFitter(ground, steps).lay(False)]
    return _plan(ground, refused)


def is_whole(ground: Ground, steps: list[PathCell], is_varied: bool = False) -> bool:
    """Whether every step would fit, with no other belt rebuilt. It lays nothing."""
    before = dict(ground.laid)
    plan = _Fitter(ground, steps, is_varied, is_click=False).plan(moves_belts=False)
    ground.laid = before
    return not plan.is_cut


def merge(ground: Ground, sources: list[Building]) -> Plan:
    """Give the pieces that take new extractors into the belts or mergers whose sides they face."""
    ground.laid.update({source[1:4]: source for source in sources})
    pieces: dict[Tile, Building] = {}
    lifted: dict[Tile, Building] = {}
    for outlet in (port for source in sources for port in ground.ports(source)):
        inlet, old = ground.inlet(outlet.outside, outlet.side), ground.at(outlet.outside)
        if not old or ground.facing(outlet):
            continue
        if ground.is_line(old):  # a belt that nothing feeds needs only to bend
            kept = [p for p in ground.ports(old) if p.role == Role.OUT or ground.is_linked(p)]
        elif behaviour_of(old) == Behaviour.MERGER:
            kept = list(ground.ports(old))
        else:
            continue
        piece = _piece_with([inlet, *kept], ground.carries)
        if piece and piece.kind not in ground.locked:
            lifted.setdefault(inlet.tile, old)
            pieces[inlet.tile] = ground.laid[inlet.tile] = piece
    return Plan(list(pieces.values()), list(lifted.values()))


class _Fitter:
    def __init__(
        self, ground: Ground, steps: list[PathCell], is_varied: bool, is_click: bool
    ) -> None:
        self._ground, self._steps, self._is_click = ground, steps, is_click
        self._line = line = ground.line
        self._is_two_way = not line.is_one_way
        self._joins_across = line.joins_across != (is_varied and bool(line.ways_across))

    def plan(self, moves_belts: bool) -> Plan:
        """With `moves_belts`, a belt that the path cannot leap is made to leap the path."""
        return _plan(self._ground, self.lay(moves_belts))

    def lay(self, moves_belts: bool) -> list[Building | None]:
        """Give the pieces that have no room."""
        ground, refused, place = self._ground, [], 0
        while place < len(self._steps):
            plain = _plain_piece(self._steps[place], ground.carries)
            if plain and self._is_in_the_open(place):
                ground.lay(plain)
            elif (
                span := self._standing_leap(place) or self._leap_to_half(place) or self._leap(place)
            ):
                place += span
            elif piece := self._piece(place):
                ground.lay(piece)
            elif plain and moves_belts and self._makes_way(place):
                ground.lay(plain)
            else:
                refused.append(plain)
            place += 1
        return refused

    def _is_in_the_open(self, place: int) -> bool:
        """Whether a step is known to need just its plain piece."""
        return False

    def _makes_way(self, place: int) -> bool:
        step = self._steps[place]
        goes_over = _is_straight(step) and len(self._inner_ports(place)) == 2
        return goes_over and make_way(self._ground, step.inlet.tile, step.outlet.side)

    def _piece(self, place: int) -> Building | None:
        """Give the piece for a step, or None where something is in the way or the piece is still
        locked."""
        piece = self._fitting_piece(place)
        return None if piece and piece.kind in self._ground.locked else piece

    def _fitting_piece(self, place: int) -> Building | None:
        ground, step = self._ground, self._steps[place]
        old, plain = ground.at(step.inlet.tile), _plain_piece(step, ground.carries)
        if old and not ground.is_line(old) and self._serves(old, place):
            return old
        if plain is None or any(ground.at(t) for t in tiles_of(plain) if t != step.inlet.tile):
            return None
        if self._crosses(old, place):
            return plain._replace(kind=self._line.crossing)
        if old and not self._may_reshape(old, place):
            return None
        if step.inlet.tile != step.outlet.tile:
            linked = {port[:2] for port in ground.ports(old) if ground.is_linked(port)}
            return plain if linked <= {port[:2] for port in step} else None
        joined = self._two_way_ports(place) if self._is_two_way else self._belt_ports(place, old)
        if not self._is_two_way and not self._is_click:
            joined = self._collecting(joined, step)
        if old and joined == set(ground.ports(old)):
            return old
        return _piece_with(joined, ground.carries)

    def _serves(self, building: Building, place: int) -> bool:
        """Whether a machine already stands in line with the path."""
        edges = {port[:2]: port.role for port in self._ground.ports(building)}
        needed, step = self._inner_ports(place), self._steps[place]
        if self._is_two_way and _is_straight(step) and len(needed) == 2:
            return all(any(_is_ahead(port, *edge) for edge in edges) for port in needed)
        if building.kind == self._line.crossing and len(needed) == 2:
            return False
        return bool(needed) and all(
            port[:2] in edges and (self._is_two_way or edges[port[:2]] == port.role)
            for port in needed
        )

    def _crosses(self, old: Building | None, place: int) -> bool:
        """Whether the path goes straight over another line, or through a gap in one."""
        step = self._steps[place]
        if not self._line.crossing or self._joins_across or not _is_straight(step):
            return False
        across = {port._replace(side=(port.side + 1) % 4) for port in step}
        if old:
            is_across = old.kind == self._line.tool and set(self._ground.ports(old)) == across
        else:
            is_across = all(map(self._ground.is_linked, across))
        return is_across and len(self._inner_ports(place)) == 2

    def _may_reshape(self, old: Building, place: int) -> bool:
        ground, own = self._ground, self._inner_ports(place)
        is_junction = not self._is_two_way and behaviour_of(old) in _JUNCTIONS
        if not (ground.is_line(old) or (is_junction and own)):
            return False
        shares_edge = {port.side for port in own} & {port.side for port in ground.ports(old)}
        return len(own) < 2 or bool(shares_edge) or self._joins_across

    def _inner_ports(self, place: int) -> set[Port]:
        """Give the connectors that lead to the path's other steps."""
        inlet, outlet = self._steps[place]
        return {*[inlet][: place > 0], *[outlet][: place < len(self._steps) - 1]}

    def _two_way_ports(self, place: int) -> set[Port]:
        """A two-way piece joins every connector that faces it. A line that runs alongside has
        none."""
        step = self._steps[place]
        around = (Port(step.inlet.tile, side, Role.BOTH) for side in range(4))
        ports = self._inner_ports(place) | set(filter(self._ground.is_linked, around))
        if len(ports) == 1:
            (only,) = ports
            ports.add(only._replace(side=(only.side + 2) % 4))
        return ports or set(step)

    def _collecting(self, ports: set[Port], step: PathCell) -> set[Port]:
        """A belt takes in the extractors that face its side, if a merger can do that."""
        ground, taken = self._ground, {port.side for port in ports}
        more = {
            port
            for port in (step.inlet._replace(side=side) for side in range(4) if side not in taken)
            if ground.is_linked(port) and (beside := ground.at(port.outside))
            if behaviour_of(beside) == Behaviour.SOURCE
        }
        merger = more and ports and _piece_with(ports | more, ground.carries)
        return ports | more if merger and merger.kind not in ground.locked else ports

    def _belt_ports(self, place: int, old: Building | None) -> set[Port]:
        ground, step, own = self._ground, self._steps[place], self._inner_ports(place)
        if not own and not self._is_click:
            own = {p for p in step if ground.is_linked(p) and ground.is_terminal(p.outside)}
        if not old or not own:
            return set(step)
        standing = ground.ports(old)
        if any(mine.side == port.side and mine != port for mine in own for port in standing):
            # The drag runs against the belt, and so turns it round.
            return set(step) if ground.is_line(old) else set()
        ports = own | {p for p in standing if ground.is_linked(p) or not ground.is_line(old)}
        if step.outlet in own:
            ports -= {port for port in ports - own if ground.is_dumped(port)}
        for loose_end in step:
            if all(port.role != loose_end.role for port in ports):
                kept = {port for port in standing if port.role == loose_end.role}
                ports |= kept if len(ports) > 1 else {loose_end}
        return ports

    def _standing_leap(self, place: int) -> int:
        """Tell how far a pair carries the path from a half that stands on it.

        A pair that runs against a belt is turned round, and a missing half is laid.
        """
        ground, (tile, heading, _) = self._ground, self._steps[place].outlet
        half = half_at(ground, tile)
        if not half or open_side(half) != heading:
            return 0
        run, is_contrary = self._straight_run(place), not (self._is_two_way or is_sender(half))
        if span := span_of(ground, half):
            if span < run and is_contrary:
                turn_round(ground, half, span)
            return span if span < run else 0
        for span in sorted(() if is_contrary else THROWS):
            if span < run and self._is_free(place + span) and would_pair(ground, half, span):
                ground.lay(counterpart(half, span))
                return span
        return 0

    def _leap_to_half(self, place: int) -> int:
        """Lay the partner that a half further along the path lacks, as late as there is room."""
        ground, heading = self._ground, self._steps[place].outlet.side
        for span, step in enumerate(self._steps[place + 2 : place + _LONGEST_THROW + 1], 2):
            half = half_at(ground, step.inlet.tile)
            if not half or open_side(half) != (heading + 2) % 4 or span_of(ground, half):
                continue
            if span >= self._straight_run(place) or (is_sender(half) and not self._is_two_way):
                continue
            spans = (n for n in range(2, span + 1) if self._is_free(place + span - n))
            if next((n for n in spans if would_pair(ground, half, n)), 0) == span:
                ground.lay(counterpart(half, span))
                return span
        return 0

    def _leap(self, place: int) -> int:
        """Lay a pair over what is in the way of the next step. Returns how far it reaches."""
        if not self._line.pair or self._line.pair[0] in self._ground.locked:
            return 0
        if place + 2 >= len(self._steps) or self._piece(place + 1) or not self._is_free(place):
            return 0
        half = half_at(self._ground, self._steps[place + 1].inlet.tile)
        if half and open_side(half) == self._steps[place].outlet.side:
            return 0
        for span in THROWS:
            landing = place + span
            lands = span < self._straight_run(place) and self._is_free(landing)
            if lands and not self._piece(landing - 1) and not self._has_rival(place, span):
                self._lay_pair(self._steps[place], self._steps[landing])
                return span
        return 0

    def _lay_pair(self, first: PathCell, last: PathCell) -> None:
        ends, heading = [first.inlet.tile, last.inlet.tile], first.outlet.side
        before, after = self._ground.facing(first.inlet), self._ground.facing(last.outlet)
        upstream = (before and before.role == Role.IN) or (after and after.role == Role.OUT)
        if self._is_two_way and upstream:
            ends, heading = ends[::-1], (heading + 2) % 4
        for kind, tile in zip(self._line.pair, ends, strict=True):
            self._ground.lay(Building(kind, *tile, heading))

    def _is_free(self, place: int) -> bool:
        """Whether a step would be a straight piece that joins nothing else."""
        piece = self._piece(place)
        return piece is not None and piece.kind == self._line.tool

    def _straight_run(self, place: int) -> int:
        """Count how many steps from here run straight on one floor, as far as a throw cares."""
        steps = self._steps[place : place + _LONGEST_THROW + 1]
        return next((n for n, step in enumerate(steps) if not _is_straight(step)), len(steps))

    def _has_rival(self, place: int, span: int) -> bool:
        """Whether a new pair would swap partners with one that serves another line."""
        sender, receiver = self._line.pair
        senders = (self._stands(sender, place, n) for n in range(span - _LONGEST_THROW, span))
        receivers = (self._stands(receiver, place, n) for n in range(1, _LONGEST_THROW + 1))
        return any(senders) or any(receivers)

    def _stands(self, kind: str, place: int, ahead: int) -> bool:
        (x, y, floor), heading, _ = self._steps[place].outlet
        tile = x + STEPS[heading][0] * ahead, y + STEPS[heading][1] * ahead, floor
        return self._ground.at(tile) == Building(kind, *tile, heading)


class _LaneFitter(_Fitter):
    """A lane of a bus leaps what it crosses, and reshapes only a line that it runs along."""

    def __init__(self, ground: Ground, steps: list[PathCell]) -> None:
        super().__init__(ground, steps, is_varied=False, is_click=False)
        self._crowded: set[int] = set()
        """These steps are lifts, or within a throw of something that the lane meets."""
        seen: set[Tile] = set()
        for place, (inlet, outlet) in enumerate(steps):
            if inlet.tile != outlet.tile or inlet.tile in seen or ground.at(inlet.tile):
                self._crowded.update(range(place - _LONGEST_THROW, place + 1))
            seen.update((*inlet.tile[:2], z) for z in _floors_between(inlet.tile, outlet.tile))

    def _is_in_the_open(self, place: int) -> bool:
        return place not in self._crowded

    def _fitting_piece(self, place: int) -> Building | None:
        ground, step = self._ground, self._steps[place]
        old, plain = ground.at(step.inlet.tile), _plain_piece(step, ground.carries)
        if plain is None or any(tile in ground.laid for tile in tiles_of(plain)):
            return None
        if old and not ground.is_line(old) and self._serves(old, place):
            return old
        if any(ground.at(tile) for tile in tiles_of(plain) if tile != step.inlet.tile):
            return None
        if not old:
            return plain
        edges, own = {port[:2] for port in step}, ground.ports(old)
        if not ground.is_line(old) or edges.isdisjoint(port[:2] for port in own):
            return None
        if set(step) <= set(own):
            return old
        return None if any(p[:2] not in edges and ground.is_linked(p) for p in own) else plain


def _plan(ground: Ground, refused: list[Building | None]) -> Plan:
    laid = dict.fromkeys(ground.laid.values())
    return Plan([*laid, *filter(None, refused)], ground.lifted(), any(refused))


def _floors_between(one: Tile, other: Tile) -> range:
    return range(min(one[2], other[2]), max(one[2], other[2]) + 1)


def _is_straight(step: PathCell) -> bool:
    return step.inlet.tile == step.outlet.tile and step.inlet.side == (step.outlet.side + 2) % 4


def _is_ahead(port: Port, tile: Tile, side: int) -> bool:
    """Whether a connector is that one, or where a long building lets the same line out."""
    fixed = 1 - side % 2
    return side == port.side and (tile[fixed], tile[2]) == (port.tile[fixed], port.tile[2])


def _plain_piece(step: PathCell, carries: Carries) -> Building | None:
    """Find the piece that has a step's two connectors and no other."""
    (x, y, floor), way_in, role = step.inlet
    (_, _, onto), way_out, other_role = step.outlet
    piece = _piece_between(
        ((0, 0, floor), way_in, role), ((0, 0, onto), way_out, other_role), carries
    )
    return piece and Building(piece.kind, x, y, piece.floor, piece.rotation)


@cache
def _piece_between(
    inlet: tuple[Tile, int, Role], outlet: tuple[Tile, int, Role], carries: Carries
) -> Building | None:
    return _piece_with((Port(*inlet), Port(*outlet)), carries)


def _piece_with(ports: Iterable[Port], carries: Carries) -> Building | None:
    """Find the piece whose connectors are exactly these, all on one cell."""
    ports = list(ports)
    if not ports:
        return None
    x, y, lowest = min(port.tile for port in ports)
    piece = _pieces(carries).get(_signature(ports))
    return piece and piece._replace(x=x, y=y, floor=piece.floor + lowest)


def _signature(ports: Iterable[Port]) -> frozenset[tuple[int, int, Role]]:
    lowest = min(port.tile[2] for port in ports)
    return frozenset((tile[2] - lowest, side, role) for tile, side, role in ports)


@cache
def _pieces(carries: Carries) -> dict[frozenset[tuple[int, int, Role]], Building]:
    """Each piece is given with its lowest connector at the origin."""
    kinds = [
        kind.name
        for kind in KINDS
        if kind.name in LINE_OF or kind.is_lift or kind.behaviour in _JUNCTIONS
    ]
    pieces: dict[frozenset[tuple[int, int, Role]], Building] = {}
    for kind, rotation in product(kinds, range(4)):
        if ports := ports_of(Building(kind, 0, 0, 0, rotation), carries):
            floor = -min(port.tile[2] for port in ports)
            pieces.setdefault(_signature(ports), Building(kind, 0, 0, floor, rotation))
    return pieces
