"""Turns a drag with a trunk or a main into the command that builds it."""

from dataclasses import replace
from itertools import chain, pairwise

from game.catalog.kind import MINE, STEPS, Carries, Role
from game.planning.lines import Line
from game.planning.proposal import Proposal
from game.planning.routing import DragPath, Leg, elbow, extend
from game.planning.trunks.block_map import BlockMap
from game.planning.trunks.ends import (
    End,
    at_its_port,
    by_the_vortex,
    edge_behind,
    end_at,
    entries,
    is_by_the_vortex,
    suitability,
)
from game.planning.trunks.joining import INTAKE, join
from game.planning.trunks.search import Entry, Guide, Search
from game.planning.trunks.sorts import PortSorts
from game.world.blocks import LEVELS, Block, block_of, in_block
from game.world.commands import Replace
from game.world.edges import Edge, edges_of, is_trunk
from game.world.layout import NO_BUILDINGS, Building, Layout
from game.world.trunk_pieces import Arm, piece_in
from game.world.world import World

LONGEST_TRUNK = 20_000
"""One leg reaches so many tiles along each axis."""
_AS_DRAWN = 3
"""A drag runs the way that it was drawn, unless its ends suit the other way by more than this."""


def trunk_along(
    route: DragPath, line: Line, world: World, joins_ports: bool = True, is_exact: bool = True
) -> Proposal:
    """With `joins_ports`, the trunk joins those that it passes as well as those at its ends."""
    blocks, first, last = BlockMap(world), route.legs[0], route.legs[-1]
    legs = [leg._replace(start=block_of(*leg.start), end=block_of(*leg.end)) for leg in route.legs]
    drawn = _guide(legs).blocks
    blocks.survey(drawn)
    _lift_if_contrary(blocks, drawn, first.floor, line.carries)
    start = end_at(blocks, first.start, first.floor, line.carries, is_exact)
    end = end_at(blocks, last.end, last.floor, line.carries, is_exact)
    start, end = by_the_vortex(start, end, blocks), by_the_vortex(end, start, blocks)
    if (first.floor == MINE) != (last.floor == MINE):  # a shaft only leads up
        is_reversed = last.floor == MINE
    else:
        is_reversed = _runs_upstream(blocks, start, end, drawn) != route.backwards
    if is_reversed:
        start, end, legs = end, start, [leg.reversed() for leg in reversed(legs)]
    if len(drawn) == 1 and start.ports:
        start, end = _first_step(blocks, start)
    start = at_its_port(blocks, start, Role.OUT, end.block)
    end = at_its_port(blocks, end, Role.IN, start.block)
    return _Layer(blocks, line, start, end, joins_ports).lay(legs, route.heading)


class _Layer:
    def __init__(
        self, blocks: BlockMap, line: Line, start: End, end: End, joins_ports: bool
    ) -> None:
        self._blocks, self._line, self._start, self._end = blocks, line, start, end
        self._joins_ports = joins_ports
        self._chosen = [each.port for each in (start, end) if each.port]
        self._spared = {
            port
            for each in (start, end)
            for port in each.ports
            if not each.port or (port.arm, port.role) != (each.port.arm, each.port.role)
        }
        """A module's other ports carry other goods, unless they lie beside the chosen one."""
        self._sorts = PortSorts(blocks.world)

    def lay(self, legs: list[Leg], heading: int) -> Proposal:
        blocks, carries = self._blocks, self._line.carries
        join(blocks, self._chosen)
        guide = self._best_guide(legs)
        blocks.survey(guide.blocks)
        self._choose_sorts(guide.blocks)
        guide, passed = self._untraced(guide)
        if len(guide.blocks) > 1 or not (self._start.piece and self._end.piece):
            way = self._way(guide, heading)
            if not way or not self._lay_along(way):
                why = self._why_not(guide)
                return Proposal(NO_BUILDINGS, left_out=self._sketch(guide), why=why)
            passed += [entry.block for entry in way[:-1]]
        met = [port for block in passed for port in blocks.ports_facing(block)]
        wanted = [port for port in met if port.carries == carries and self._would_join(port)]
        joined = join(blocks, dict.fromkeys([*self._chosen, *wanted]))
        pieces, lifted = blocks.changes()
        remark = _counted(len(pieces), "block") + f" · {_counted(joined, 'port')}" * bool(joined)
        return Proposal(pieces, Replace.NOTHING, lifted, remark=remark if len(pieces) > 1 else "")

    def _why_not(self, guide: Guide) -> str:
        tool, levels = self._line.tool, guide.levels
        if any(before > MINE == after for before, after in pairwise(levels)):
            return f"A {tool} cannot go down into the mine, since shafts only lead up"
        return f"There is no room for the {tool}" + ", even raised" * (max(levels) > MINE)

    def _choose_sorts(self, line: list[Block]) -> None:
        """The ports at the drag's ends say which are meant, and then those on its way."""
        faced = (self._blocks.ports_facing(block) for block in (line[-1], *line))
        for port in chain(self._chosen, *faced):
            if port.carries == self._line.carries and port not in self._spared:
                self._sorts.admits(port)

    def _would_join(self, port: Edge) -> bool:
        if port in self._chosen:
            return True
        is_on_the_way = self._joins_ports and port not in self._spared
        return is_on_the_way and port.carries == self._line.carries and self._sorts.admits(port)

    def _is_shunned(self, block: Block) -> bool:
        """A trunk leaves the ground free in front of a port that needs another."""
        return not all(map(self._would_join, self._blocks.ports_facing(block)))

    def _best_guide(self, legs: list[Leg]) -> Guide:
        """The player's own bend gives way if it runs back over what the trunk starts or ends at."""
        legs = [legs[0]._replace(start=self._start.block), *legs[1:]]
        legs[-1] = legs[-1]._replace(end=self._end.block)
        for place, end, role in ((0, self._start, Role.IN), (-1, self._end, Role.OUT)):
            behind = [end.port.block] if end.port else []
            if end.piece:
                behind += [
                    e.outside for e in self._blocks.linked_edges(end.piece) if e.role == role
                ]
            leg = legs[place].reversed() if place else legs[place]
            if _second(leg) in behind:
                legs[place] = legs[place]._replace(across_first=not legs[place].across_first)
        guide = _guide(legs)
        length = len(guide.blocks)
        while self._end.is_vortex and length > 1 and is_by_the_vortex(guide.blocks[length - 2]):
            length -= 1
        levels = guide.levels[:length]
        if self._end.is_vortex and levels[-1] == MINE:  # its shaft was in the part that is cut off
            levels[-2:] = [0] * len(levels[-2:])
        return Guide(guide.blocks[:length], levels)

    def _untraced(self, guide: Guide) -> tuple[Guide, list[Block]]:
        """Leave out where the drag runs along the trunk that it starts or ends on, and give that
        apart."""
        blocks, line = self._blocks, guide.blocks
        out = _traced(blocks, self._start.piece, line, Role.OUT)
        first = max(len(out) - 1, 0)
        into = _traced(blocks, self._end.piece, line[first:][::-1], Role.IN)
        stop = len(line) - max(len(into) - 1, 0)
        self._start = replace(self._start, piece=out[-1]) if out else self._start
        self._end = replace(self._end, piece=into[-1]) if into else self._end
        along = [run for run in (out, into) if len(run) > 1 or len(line) == 1]
        passed = [block_of(piece.x, piece.y) for run in along for piece in run]
        return Guide(line[first:stop], guide.levels[first:stop]), passed

    def _way(self, guide: Guide, heading: int) -> list[Entry]:
        blocks, level = self._blocks, guide.levels[0]
        levels = range(min(0, *guide.levels), LEVELS.stop if max(guide.levels) >= 0 else 0)
        if self._line.lift in blocks.locked:
            levels = range(level, max(level, min(max(guide.levels), 0)) + 1)
        starts = entries(blocks, replace(self._start, is_vortex=False), Role.OUT)
        ahead = [*_headings(guide), heading][0]
        starts = {entry: cost + (entry.heading != ahead) for entry, cost in starts.items()}
        goals = entries(blocks, self._end, Role.IN)
        return Search(blocks, guide, levels, self._is_shunned).way(starts, goals)

    def _lay_along(self, way: list[Entry]) -> bool:
        blocks, carries = self._blocks, self._line.carries
        for here, onward in pairwise(way):
            inlet, outlet = Arm(here.heading ^ 2, here.level), Arm(onward.heading, onward.level)
            piece = piece_in(here.block, carries, [inlet], [outlet])
            spanned = range(min(here.level, onward.level), max(here.level, onward.level) + 1)
            if not piece or not all(blocks.is_free(here.block, level) for level in spanned):
                return False
            blocks.lay(piece)
        if self._end.is_vortex:
            blocks.lay(in_block(INTAKE, *way[-1].block, *way[-1][1:]))
        ends = [edge_behind(way[0], carries).facing] if self._start.piece else []
        ends += [edge_behind(way[-1], carries)] if self._end.piece else []
        return join(blocks, ends) == len(ends)

    def _sketch(self, guide: Guide) -> Layout:
        headings = _headings(guide)
        steps = zip(*guide, [*headings, *(headings[-1:] or [0])], strict=True)
        return Layout.of(in_block(self._line.tool, *block, z, way) for block, z, way in steps)


def _guide(legs: list[Leg]) -> Guide:
    """The legs count in blocks."""
    line: list[tuple[int, int, int]] = []
    levels: dict[int, int] = {}
    for leg in legs:
        known, blocks = len(line), elbow((*leg.start, 0), (*leg.end, 0), leg.across_first)
        extend(line, blocks)
        levels.update(dict.fromkeys(range(max(min(known, len(line)) - 1, 0), len(line)), leg.floor))
    return Guide([each[:2] for each in line], [levels[place] for place in range(len(line))])


def _headings(guide: Guide) -> list[int]:
    return [STEPS.index((b[0] - a[0], b[1] - a[1])) for a, b in pairwise(guide.blocks)]


def _second(leg: Leg) -> Block:
    (x, y), (dx, dy) = leg.start, (leg.end[0] - leg.start[0], leg.end[1] - leg.start[1])
    if dx and (leg.across_first or not dy):
        return x + (1 if dx > 0 else -1), y
    return x, y + (dy > 0) - (dy < 0)


def _runs_upstream(blocks: BlockMap, start: End, end: End, drawn: list[Block]) -> bool:
    if len(drawn) == 1:
        return False
    forward, backward = (
        suitability(blocks, start, first, drawn[1]) + suitability(blocks, end, last, drawn[-2])
        for first, last in ((Role.OUT, Role.IN), (Role.IN, Role.OUT))
    )
    return backward > forward + _AS_DRAWN


def _first_step(blocks: BlockMap, module: End) -> tuple[End, End]:
    """A click on a module lays the piece in front of its nearest open port."""
    port = module.pointed or min(module.ports, key=blocks.is_linked)
    at_port = replace(module, pointed=port)
    bare = End(port.outside, port.arm.level, port.carries, blocks.piece_with(port.facing))
    return (at_port, bare) if port.role == Role.OUT else (bare, at_port)


def _traced(
    blocks: BlockMap, piece: Building | None, line: list[Block], role: Role
) -> list[Building]:
    """Give the pieces that follow a line from its first block, through arms of one role."""
    pieces = []
    for onward in [*line[1:], None]:
        if not piece:
            break
        pieces.append(piece)
        edges = (e for e in edges_of(piece) if e.role == role and e.outside == onward)
        piece = next(map(blocks.beyond, edges), None)
    return pieces


def _lift_if_contrary(blocks: BlockMap, drawn: list[Block], level: int, carries: Carries) -> None:
    """A drag back along the whole of a trunk that leads nowhere turns it round."""
    first = blocks.piece_with(Edge(drawn[0], Arm(0, level), carries, Role.IN))
    pieces = _traced(blocks, first, drawn, Role.IN)
    links = sum(len(blocks.linked_edges(piece)) for piece in pieces)
    if (
        len(pieces) == len(drawn) > 1
        and links == 2 * (len(pieces) - 1)
        and all(map(is_trunk, pieces))
    ):
        for piece in pieces:
            blocks.lift(piece)


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
