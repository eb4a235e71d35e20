"""Turns a snapshot's machines into nodes of a draw list: their moving parts and their badges."""

import numpy as np

from game.catalog.kind import Behaviour
from game.catalog.tables import linked_extents, traits_of
from game.kernels import Ints, Records, brief
from game.render.art.sprites import FRAMES, NO_SPRITE, Sprites
from game.render.scene.buildings import shown_floor, shows
from game.render.scene.draw_list import MOVING_STRIDE, DrawList, Layer
from game.render.view.projection import Projection, pixel_of
from game.sim.query.gather_work import IS_OPEN
from game.world.area import Area

_PARTS, _BADGES = int(Layer.PARTS), int(Layer.SIGNS)


def add_machines(
    nodes: DrawList, machines: Records, area: Area, sprites: Sprites, floor: int
) -> None:
    """Only machines on the player's floor get a badge. An open one's parts go with its work."""
    room, projection = nodes.room(2 * len(machines)), nodes.projection
    tables = sprites.parts, IS_OPEN, sprites.stalls
    nodes.count += _list(machines, *tables, area, projection, floor, room)


@brief
def _list(
    machines: Records,
    parts: Ints,
    is_open: Ints,
    stalls: Ints,
    area: Area,
    projection: Projection,
    player_floor: int,
    nodes: Records,
) -> int:
    count = 0
    for i in range(len(machines)):
        seen = machines[i]
        x, y, extent = (
            area.left + seen.x,
            area.top + seen.y,
            linked_extents()[seen.kind, seen.rotation],
        )
        if not shows(projection, x, y, seen.kind, seen.rotation):
            continue
        first, shown = parts[seen.kind, seen.rotation], shown_floor(seen, player_floor)
        moves = first != NO_SPRITE and not is_open[seen.kind]
        if moves and traits_of(seen.kind).behaviour != Behaviour.DELIVERY:
            node = nodes[count]
            node.x, node.y = pixel_of(projection, x + extent[0], y + extent[1])
            node.sprite = first + np.int64(seen.phase * FRAMES + 0.5) % FRAMES
            node.layer = _PARTS + shown * MOVING_STRIDE
            count += 1
        if stalls[seen.kind, seen.stall] != NO_SPRITE and shown == player_floor:
            node = nodes[count]
            node.x, node.y = pixel_of(projection, x, y)
            node.sprite, node.layer = stalls[seen.kind, seen.stall], _BADGES + shown * MOVING_STRIDE
            count += 1
    return count
