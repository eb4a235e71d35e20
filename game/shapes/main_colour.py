"""The one colour that a shape has from afar."""

from game.kernels import kernel
from game.shapes.colours import UNCOLOURED
from game.shapes.value import FIRST_CRYSTAL, PIN


@kernel
def main_colour(low: int, high: int) -> int:
    """The colour that stands for a shape too small to see: its commonest paint, if it has any."""
    counts, most, commonest = 0, 1, UNCOLOURED
    for cell in range(16):
        part = 0
        for plane in range(4):
            part |= (low >> 16 * plane + cell & 1) << plane
        colour = part - 1
        if part >= FIRST_CRYSTAL:
            colour = 4 * (part - FIRST_CRYSTAL) + (high >> cell & 1) + (high >> 15 + cell & 2)
        if part != PIN and colour > UNCOLOURED:
            counts += 1 << 5 * colour
            if counts >> 5 * colour & 31 >= most:
                most, commonest = counts >> 5 * colour & 31, colour
    return commonest
