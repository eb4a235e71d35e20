"""The sounds that answer an event, synthesised from the few struck notes that describe each."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from game.ui.sound.waves import RATE, Timbre, Wave, eased, hertz_of

_WOOD: Timbre = ((1, 1), (2.76, 0.28), (5.4, 0.08))
_FELT: Timbre = ((1, 1), (2, 0.35), (3, 0.1))
_GLASS: Timbre = ((1, 1), (2, 0.16), (4, 0.05))
_ATTACK = 0.004
_RING = 6
"""A note is followed for so many times its decay, by when it is 52 dB down."""


class Cue(Enum):
    PLACE = auto()
    DELETE = auto()
    REFUSE = auto()
    DELIVER = auto()
    GOAL = auto()
    ARRIVE = auto()
    POINT = auto()
    ACT = auto()


class Strike(NamedTuple):
    start: float
    pitch: float
    """The pitch is in semitones above middle C."""
    decay: float
    """The note falls to 1/e in so many seconds."""
    slide: float = 0
    """The pitch moves by so many semitones as the note dies."""


class Voice(NamedTuple):
    timbre: Timbre
    notes: tuple[Strike, ...]
    peak: float
    gap: float
    """At least so many seconds pass from one playing to the next."""
    memory: float
    """This is the half-life of the voice's weariness. Every playing adds to that, which makes the
    next ones softer and rarer: a first delivery rings out, and a torrent is a faint chime now and
    then."""
    keys: tuple[int, ...] = (0,)
    """Playings take these transpositions in turn, so that a run of them is not a rattle."""


VOICES = {
    Cue.PLACE: Voice(_WOOD, (Strike(0, 12, 0.028, -2),), 0.3, 0.05, 0.25, (0, 2, -1, 1)),
    Cue.DELETE: Voice(
        _WOOD, (Strike(0, 9, 0.02, -3), Strike(0.045, 3, 0.035, -5)), 0.26, 0.07, 0.25
    ),
    Cue.REFUSE: Voice(_FELT, (Strike(0, 1, 0.035), Strike(0.1, -1, 0.055)), 0.2, 0.35, 1),
    Cue.DELIVER: Voice(_GLASS, (Strike(0, 12, 0.11),), 0.13, 0.4, 120, (0, 4, 7, 2, 9, 4, 12)),
    Cue.GOAL: Voice(
        _GLASS,
        (Strike(0, 0, 0.3), Strike(0.1, 7, 0.25), Strike(0.2, 14, 0.25), Strike(0.32, 16, 0.42)),
        *(0.36, 1.0, 0.5),
    ),
    Cue.POINT: Voice(_GLASS, (Strike(0, 14, 0.12), Strike(0.09, 19, 0.22)), 0.2, 2.0, 20),
    Cue.ARRIVE: Voice(_FELT, (Strike(0, 7, 0.2), Strike(0.28, 2, 0.3)), 0.14, 2, 30, (0, 0, 2)),
    Cue.ACT: Voice(
        _GLASS,
        (
            *(Strike(0.14 * n, pitch, 0.3) for n, pitch in enumerate((-5, 0, 4, 7, 12))),
            *(Strike(0.8, pitch, 0.4) for pitch in (0, 7, 16, 19)),
        ),
        *(0.36, 1.0, 0.5),
    ),
}


def synthesise(voice: Voice, key: int = 0) -> Wave:
    """The sound begins and ends in silence, and is `voice.peak` at its loudest."""
    struck = [(round(note.start * RATE), _strike(note, voice.timbre, key)) for note in voice.notes]
    wave = np.zeros(max(start + len(ring) for start, ring in struck))
    for start, ring in struck:
        wave[start : start + len(ring)] += ring
    return wave * float(voice.peak / np.abs(wave).max())


def _strike(note: Strike, timbre: Timbre, key: int) -> Wave:
    seconds = np.arange(round(_RING * note.decay * RATE)) / RATE
    fall = np.exp(-seconds / note.decay)
    hertz = hertz_of(note.pitch + key) * 2 ** (note.slide * (1 - fall) / 12)
    phase = 2 * np.pi * np.cumsum(hertz) / RATE
    # As in anything struck, the higher partials die first.
    ring = sum(
        strength * np.sin(multiple * phase) * fall**multiple for multiple, strength in timbre
    )
    return np.asarray(ring * eased(np.minimum(seconds, seconds[::-1]) / _ATTACK))


class RepeatLimiter:
    """Decides whether a voice may be heard now, and how loudly."""

    def __init__(self, voice: Voice) -> None:
        self.playings = 0
        self._voice = voice
        self._level, self._last = 0.0, -np.inf

    def gain(self, now: float) -> float:
        """Any answer but 0 counts as a playing."""
        level: float = self._level * 0.5 ** ((now - self._last) / self._voice.memory)
        if now - self._last < self._voice.gap * (1 + level / 3):
            return 0
        self._level, self._last = level + 1, now
        self.playings += 1
        return 1 / (1 + level / 6)
