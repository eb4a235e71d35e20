"""Works out which parts of a shape are held up, which fall and which shatter, on masks of cells."""

from game.kernels import inner
from game.shapes.value import ALL_CELLS, LAYERS, Shape, crystals, filled, moved, only, pins, union

BOTTOM_LAYER = 0xF


@inner
def settle(shape: Shape) -> Shape:
    """Let every part that nothing holds up fall."""
    cells = filled(shape)
    if cells >> 4 & ~cells == 0:
        return shape
    held = _held(shape)
    return drop_onto(only(shape, held), only(shape, ~held), 0)


@inner
def drop_onto(base: Shape, loose: Shape, height: int) -> Shape:
    """Let `loose` fall onto `base` from `height` layers up. Its crystals do not survive."""
    taken = filled(base)
    falling = filled(loose) & ~crystals(loose)
    joinable = falling & ~pins(loose)
    while falling:
        group = falling & -falling
        if group & joinable:
            group |= _beside(group) & joinable
            group |= _beside(group) & joinable
            group |= _beside(group) & joinable
        falling &= ~group
        rise, place = 4 * height, group << 4 * height
        while not (place & BOTTOM_LAYER or place >> 4 & taken):
            rise, place = rise - 4, place >> 4
        taken |= place
        if place <= ALL_CELLS:
            base = union(base, moved(loose, group, rise))
    return base


@inner
def shatter(shape: Shape, struck: int) -> Shape:
    """Remove the crystals in `struck`, and every crystal that they touch in turn."""
    glass = crystals(shape)
    broken, before = struck & glass, 0
    while broken != before:
        before = broken
        broken |= (_beside(broken) | broken << 4 | broken >> 4) & glass
    return only(shape, ~broken)


@inner
def layers_of(shape: Shape) -> int:
    """The mask of every cell up to the top of the highest layer that holds a part."""
    cells, mask = filled(shape), 0
    for layer in range(LAYERS):
        if cells >> 4 * layer:
            mask |= BOTTOM_LAYER << 4 * layer
    return mask


@inner
def _held(shape: Shape) -> int:
    cells, glass = filled(shape), crystals(shape)
    joinable = cells & ~pins(shape)
    held, before = cells & BOTTOM_LAYER, 0
    while held != before:
        before = held
        held |= held << 4 & cells
        held |= _beside(held & joinable) & joinable
        held |= (held & glass) >> 4 & glass
    return held


@inner
def _beside(cells: int) -> int:
    """The neighbours of the cells within their own layers."""
    return (
        (cells & 0x7777) << 1
        | (cells & 0x8888) >> 3
        | (cells & 0xEEEE) >> 1
        | (cells & 0x1111) << 3
    )
