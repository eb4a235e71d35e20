"""Noise over the corners of a picture's cells, described so that single precision can add it up."""

from typing import NamedTuple

MOST_OCTAVES = 5


class Octave(NamedTuple):
    """A corner lies on the noise's lattice at `square + within + column × across + row × down`."""

    square: tuple[int, int]
    """It is 32 bits, which are all that the noise's hash uses."""
    key: int
    within: tuple[float, float]
    across: tuple[float, float]
    down: tuple[float, float]
    rise: float
    """The height of its noise, in entries of a ramp."""

    @classmethod
    def of(cls, first: complex, across: complex, down: complex, rise: float, key: int) -> "Octave":
        (column, u), (row, v) = (divmod(part, 1) for part in (first.real, first.imag))
        steps = (across.real, across.imag), (down.real, down.imag)
        return cls((int(column) % 2**32, int(row) % 2**32), key % 2**32, (u, v), *steps, rise)
