"""What is particular to building a railway: drags of thousands of tiles, aimed from far away, and
stations that take the place of the rail under them."""

import numpy as np

from game.catalog.kind import IS_TRACKSIDE, STEPS, Carries, Track
from game.catalog.kinds import KINDS, NUMBER, by_kind
from game.planning.fitting import fit
from game.planning.ground import Cell, Ground, ports_of, tiles_of
from game.planning.lines import RAIL
from game.planning.routing import Leg, PathCell, line
from game.planning.trunks.raising import raised_over
from game.world.area import Area
from game.world.commands import Build, Replace
from game.world.layout import BUILDING, Building, Layout
from game.world.modules import blocks_under
from game.world.world import World

LONGEST_TRACK = 8000
"""One leg reaches so many tiles along each axis, which is as far as the widest view."""

_IS_TRACK = by_kind(lambda kind: kind.track != Track.NONE)
_MOST_CONSIDERED = 400


def snapped(
    legs: tuple[Leg, ...], slack: tuple[int, int], ground: Ground, world: World
) -> tuple[Leg, ...]:
    """Each end moves, by at most its slack, to the nearest loose end of track or else onto it."""
    floor = legs[0].floor
    start = _nearest_track(legs[0].start, floor, slack[0], ground, world)
    end = _nearest_track(legs[-1].end, floor, slack[1], ground, world)
    legs = (legs[0]._replace(start=start), *legs[1:])
    return (*legs[:-1], legs[-1]._replace(end=end))


def track_along(steps: list[PathCell], ground: Ground, world: World) -> Build:
    """Only the steps that bend, or have something beside them, are fitted one by one. Trunks in
    the way rise."""
    path = np.array([(*inlet.tile, inlet.side, outlet.side) for inlet, outlet in steps])
    rows = np.zeros(len(path), BUILDING)
    rows["x"], rows["y"], rows["floor"] = path[:, :3].T
    rows["rotation"], rows["kind"] = path[:, 3] % 2, NUMBER[RAIL.tool]
    straight, places = Layout(rows), path[:, 0] + 1j * path[:, 1]
    around = world.number_under_each(straight.repeated([(0, 0), *STEPS])).reshape(-1, len(rows))
    _, place, visits = np.unique(places, return_inverse=True, return_counts=True)
    is_busy = around.any(0) | (path[:, 3] % 2 != path[:, 4] % 2)
    # Where a path meets itself, it joins the pieces laid to either side.
    is_busy |= np.convolve(visits[place] > 1, np.ones(3))[1:-1] > 0
    is_busy |= (abs(places[:, None] - places[[0, -1]]) <= 1).any(1)
    pieces, lifted, _ = fit(ground, [steps[i] for i in np.flatnonzero(is_busy)])
    layout = Layout.of(pieces).joined(straight.where(~is_busy))
    removing = Layout.of(lifted)
    if world.block_count:
        raised, lowered = raised_over(blocks_under(straight), world)
        layout, removing = layout.joined(raised), removing.joined(lowered)
    return Build(layout, Replace.NOTHING, removing)


def is_through_track(kind: str) -> bool:
    """Tell whether a kind is a station or a depot."""
    return bool(IS_TRACKSIDE[KINDS[NUMBER[kind]].track])


def lies_along(old: Building, new: Building) -> bool:
    """Whether a station's or a depot's own track takes over from a straight rail, or from a
    station or depot whose place it takes."""
    if old.kind != RAIL.tool and not (is_through_track(old.kind) and old[1:4] == new[1:4]):
        return False
    axis, other = (ports_of(each, Carries.TRAINS)[0].side % 2 for each in (new, old))
    return axis == other and old[2 - axis] == new[2 - axis]


def on_other_side(station: Building) -> Building:
    """Turn a station or depot half way round, with its track on the same tiles."""
    turned = station._replace(rotation=(station.rotation + 2) % 4)
    old, new = (min(p.tile for p in ports_of(each, Carries.TRAINS)) for each in (station, turned))
    return turned._replace(x=station.x + old[0] - new[0], y=station.y + old[1] - new[1])


def rails_left_by(old: Building, new: Building) -> list[Building]:
    """Give the rails that close the gap where a new station covers only part of an old one's
    track."""
    if not is_through_track(old.kind):
        return []
    first, last = ports_of(old, Carries.TRAINS)
    track = ((*cell, old.floor) for cell in line(first.tile[:2], last.tile[:2]))
    return [Building(RAIL.tool, *t, first.side % 2) for t in track if t not in tiles_of(new)]


def _nearest_track(cell: Cell, floor: int, slack: int, ground: Ground, world: World) -> Cell:
    if not slack:
        return cell
    area = Area(*cell, cell[0] + 1, cell[1] + 1).grown(slack)
    near = world.buildings_in(area, range(floor, floor + 1))
    near = near.where(_IS_TRACK[near.rows["kind"]])
    order = np.hypot(near.rows["x"] - cell[0], near.rows["y"] - cell[1]).argsort(kind="stable")
    pieces = list(near.where(order[:_MOST_CONSIDERED]))
    ports = (port for piece in pieces for port in ground.ports(piece))
    loose = (port.tile[:2] for port in ports if not ground.is_linked(port))
    return next(loose, pieces[0][1:3] if pieces else cell)
