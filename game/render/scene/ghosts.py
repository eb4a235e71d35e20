"""Tinted copies of buildings, drawn over the world: what is about to be built, or is selected."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.catalog.kind import FLOORS
from game.catalog.tables import CONNECTORS, TRAITS
from game.kernels import Records
from game.render.art.sprites import Sprites
from game.render.art.tints import PLAIN, Colour, tint
from game.render.scene.blocks.blocks import Blocks, add_open_ends
from game.render.scene.buildings import Buildings, Looks, each_of, unjoined
from game.render.scene.draw_list import DrawList
from game.render.view.detail import MIDDLE_FROM, TERRAIN_PIXELS, step_at
from game.render.view.projection import in_steps
from game.world.layout import Layout

_MOST_MARKED = 4096
"""A ghost of more buildings than this gets no marks on its connectors."""
_OTHER_FLOOR = 0.5
"""The opacity of what is not on the player's floor."""


class Ghost(NamedTuple):
    layout: Layout
    colour: Colour
    opacity: float = 0.75
    marks: bool = False
    """Show the belt, paint and wire connectors that the layout does not join up by itself."""
    wash: float = 0.4
    """How much of the colour replaces the art's own."""


def add_ghost(nodes: DrawList, ghost: Ghost, sprites: Sprites, player_floor: int) -> None:
    blocks, on_tiles, armed = _by_scale(ghost.layout)
    if blocks:
        shade = tint(opacity=ghost.opacity, towards=ghost.colour, by=ghost.wash)
        blocks.add_ghost(nodes, sprites.trunks, shade, tint(towards=ghost.colour, by=1))
    if len(on_tiles):
        _add_on_tiles(nodes, ghost._replace(layout=on_tiles), sprites, player_floor)
    if ghost.marks and 0 < len(armed) <= _MOST_MARKED:
        add_open_ends(nodes, armed, sprites.trunks)


@lru_cache(maxsize=8)
def _by_scale(layout: Layout) -> tuple[Blocks | None, Layout, Records]:
    """What fills blocks, what stands on tiles, and those of either that a trunk can join."""
    snaps = TRAITS["snaps"].take(layout.rows["kind"])
    if not snaps.any():
        return None, layout, layout.rows[:0]
    fills, snapping = TRAITS["fills_block"].take(layout.rows["kind"]) > 0, layout.rows[snaps > 0]
    armed = snapping[TRAITS["arms"][snapping["kind"]] > 0]
    return Blocks(layout.where(fills)), layout.where(~fills), armed


def _add_on_tiles(nodes: DrawList, ghost: Ghost, sprites: Sprites, player_floor: int) -> None:
    if nodes.projection.tile_size < MIDDLE_FROM:
        _add_cells(nodes, ghost, sprites)
        return
    fades = [1 if floor == player_floor else _OTHER_FLOOR for floor in range(FLOORS)]
    shades = [tint(opacity=ghost.opacity * f, towards=ghost.colour, by=ghost.wash) for f in fades]
    layers = np.array([nodes.add_layer(shade) for shade in shades])
    looks = Looks.of((sprites.whole, layers[:, None]))
    Buildings(ghost.layout, nodes.projection.area()).add(nodes, looks, player_floor)
    if ghost.marks and 0 < len(ghost.layout) <= _MOST_MARKED:
        _add_marks(nodes, ghost.layout.rows, sprites, player_floor)


def _add_cells(nodes: DrawList, ghost: Ghost, sprites: Sprites) -> None:
    """From far away a ghost is like the presence map: one square for each cell that it is in."""
    power = min(step_at(nodes.projection.tile_size, TERRAIN_PIXELS).bit_length(), 8) - 1
    cells = in_steps(nodes.projection.area(), 1 << power).grown(1)
    lit = np.zeros((cells.height, cells.width), bool)
    xs = (ghost.layout.rows["x"] >> power).clip(cells.left, cells.right - 1) - cells.left
    ys = (ghost.layout.rows["y"] >> power).clip(cells.top, cells.bottom - 1) - cells.top
    lit.ravel()[ys * cells.width + xs] = True
    rows, columns = np.nonzero(lit[1:-1, 1:-1])
    xs, ys = (cells.left + 1 + columns) << power, (cells.top + 1 + rows) << power
    nodes.add(xs, ys, sprites.blocks[power], nodes.add_layer(tint(ghost.colour)))


def _add_marks(nodes: DrawList, rows: Records, sprites: Sprites, player_floor: int) -> None:
    elsewhere, here = nodes.add_layer(tint(opacity=_OTHER_FLOOR)), nodes.add_layer(PLAIN)
    for first, count, marks in (
        ("first_port", "ports", sprites.port_marks),
        ("first_flange", "flanges", sprites.flange_marks),
        ("first_plug", "plugs", sprites.plug_marks),
    ):
        owners, places = each_of(rows["kind"], first, count)
        ports = CONNECTORS[places, rows["rotation"][owners]]
        xs, ys = (rows[axis][owners].astype(np.int64) + ports[axis] for axis in "xy")
        floors = rows["floor"][owners] + ports["z"]
        loose = unjoined(xs, ys, floors, ports)
        layers = np.where(floors[loose] == player_floor, here, elsewhere)
        nodes.add(xs[loose], ys[loose], marks[ports["role"], ports["side"]][loose], layers)
