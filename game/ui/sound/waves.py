"""What every sound is made with."""

import numpy as np
from numpy.typing import NDArray

RATE = 48_000
Wave = NDArray[np.floating]
"""A wave is [sample] in mono and [side, sample] in stereo, with full scale at 1."""
Timbre = tuple[tuple[float, float], ...]
"""A timbre lists each partial's multiple of the note's frequency, and its strength."""
MIDDLE_C = 261.63


def hertz_of(pitch: float) -> float:
    """A pitch is in semitones above middle C."""
    return float(MIDDLE_C * 2 ** (pitch / 12))


def eased(share: Wave) -> Wave:
    """Rise from 0 to 1 with no corner at either end, since a corner is heard as a click."""
    return np.asarray(np.sin(np.clip(share, 0, 1) * np.pi / 2) ** 2)


def panned(across: Wave | float) -> Wave:
    """Give the gains of both sides, at equal power, for places from -1 on the left to 1."""
    angle = (np.clip(across, -1, 1) + 1) * np.pi / 4
    return np.array([np.cos(angle), np.sin(angle)])


def samples_of(stereo: Wave) -> memoryview:
    """Give the form that the mixer takes: 16 bits, with the sides in turn."""
    return np.rint(np.clip(stereo.T, -1, 1) * 32767).astype(np.int16, order="C").data
