"""The game's sounds, which are synthesised from the few struck notes that describe each."""

import time
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from game.storage.settings import Settings

RATE = 44_100
Wave = NDArray[np.float64]
Timbre = tuple[tuple[float, float], ...]
"""A timbre lists each partial's multiple of the note's frequency, and its strength."""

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
    hertz = 261.63 * 2 ** ((note.pitch + key + note.slide * (1 - fall)) / 12)
    phase = 2 * np.pi * np.cumsum(hertz) / RATE
    # As in anything struck, the higher partials die first.
    ring = sum(
        strength * np.sin(multiple * phase) * fall**multiple for multiple, strength in timbre
    )
    edges = np.minimum(np.minimum(seconds, seconds[::-1]) / _ATTACK, 1)
    return np.asarray(ring * np.sin(edges * np.pi / 2) ** 2)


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


volumes = dict.fromkeys(Cue, 1.0)
"""The player sets each cue's volume, from 0 to 1."""
_ready: dict[Cue, tuple[RepeatLimiter, list[pygame.mixer.Sound]]] = {}


def set_volumes(settings: Settings) -> None:
    """A slider's middle should sound half as loud as its end, which is a third of the amplitude."""
    for cue in Cue:
        builds = cue in (Cue.PLACE, Cue.DELETE, Cue.REFUSE)
        own = settings.building_volume if builds else settings.delivery_volume
        volumes[cue] = (settings.volume / 100 * own / 100) ** 1.6


def open_audio() -> None:
    """Without an audio device, the game is simply silent."""
    with suppress(pygame.error, NotImplementedError):
        pygame.mixer.init(RATE, -16, 1, 512, allowedchanges=0)
        for cue, voice in VOICES.items():
            waves = [(synthesise(voice, key) * 32767).astype(np.int16) for key in voice.keys]
            _ready[cue] = (
                RepeatLimiter(voice),
                [pygame.mixer.Sound(wave.tobytes()) for wave in waves],
            )


def close_audio() -> None:
    if _ready:
        _ready.clear()
        pygame.mixer.quit()


def play(cue: Cue, sample: bool = False) -> None:
    """Call it as often as the thing happens. A `sample` is heard in full, to set a volume by."""
    if cue in _ready and volumes[cue]:
        weariness, sounds = _ready[cue]
        gain = 1.0 if sample else weariness.gain(time.monotonic())
        if gain:
            sound = sounds[(weariness.playings - 1) % len(sounds)]
            sound.set_volume(gain * volumes[cue])
            sound.play()
