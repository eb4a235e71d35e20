"""Turns a snapshot's paint into nodes of a draw list."""

import math

from game.catalog.tables import linked_extents
from game.kernels import Ints, Records, brief
from game.render.art.panes import FILLS
from game.render.art.sprites import NO_SPRITE
from game.render.pixels.vectors import ONE
from game.render.scene.buildings import shown_floor
from game.render.scene.draw_list import MOVING_STRIDE, DrawList, Layer
from game.render.view.projection import Projection, pixel_of
from game.sim.snapshot import PANES
from game.world.area import Area

_PAINT = int(Layer.PAINT)
_REACH = 4
"""No building with paint is longer, in tiles."""


def add_paint(nodes: DrawList, paint: Records, area: Area, panes: Ints, floor: int) -> None:
    room = nodes.room(PANES * len(paint))
    nodes.count += _list(paint, panes, area, nodes.projection, nodes.layers, floor, room)


@brief
def _list(
    paint: Records,
    panes: Ints,
    area: Area,
    projection: Projection,
    layers: Records,
    player_floor: int,
    nodes: Records,
) -> int:
    count, reach = 0, _REACH * projection.zoom // ONE
    for i in range(len(paint)):
        seen = paint[i]
        shown = shown_floor(seen, player_floor)
        layer, extent = _PAINT + shown * MOVING_STRIDE, linked_extents()[seen.kind, seen.rotation]
        x, y = pixel_of(projection, area.left + seen.x + extent[0], area.top + seen.y + extent[1])
        in_view = -reach < x < projection.width and -reach < y < projection.height
        for pane in range(PANES if in_view and layers[layer].keep else 0):
            first = panes[seen.kind, seen.rotation, pane]
            if first != NO_SPRITE and seen.fills[pane] > 0:
                step = min(math.ceil(seen.fills[pane] * FILLS), FILLS) - 1
                node = nodes[count]
                node.x, node.y, node.layer = x, y, layer
                node.sprite = first + seen.colours[pane] * FILLS + step
                count += 1
    return count
