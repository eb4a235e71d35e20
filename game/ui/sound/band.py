"""Plays the bars of a score on soft instruments, in a hall."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from game.ui.sound.score import Bar, Instrument
from game.ui.sound.waves import RATE, Timbre, Wave, eased, hertz_of, panned

_THINNING = 4
_SLOW_RATE = RATE // _THINNING
"""Notes are made at this rate. The transform that adds the hall also brings them up to `RATE`."""
_HIGHEST = 4500
_HALL_SECONDS = 2.6
_WET = 0.35


class Tone(NamedTuple):
    timbre: Timbre
    level: float
    attack: float
    decay: float
    """The note falls to 1/e in so many seconds, and its higher partials sooner."""
    release: float
    vibrato: float = 0
    """The pitch wavers by this share."""


_TONES = {
    Instrument.PAD: Tone(
        ((1, 1), (1.002, 0.35), (1.997, 0.3), (2.002, 0.15), (3, 0.1), (4, 0.04)),
        0.03,
        1.1,
        20,
        1.1,
    ),
    Instrument.BASS: Tone(((1, 1), (2, 0.45), (3, 0.15)), 0.06, 0.12, 3.5, 0.4),
    Instrument.PIANO: Tone(((1, 1), (2, 0.4), (3, 0.16), (4.01, 0.06)), 0.13, 0.012, 1.1, 0.6),
    Instrument.HARP: Tone(((1, 1), (2, 0.45), (3, 0.2), (4, 0.07)), 0.05, 0.008, 0.6, 0.7),
    Instrument.BELL: Tone(((1, 1), (2, 0.12), (3, 0.05)), 0.035, 0.008, 0.8, 1),
    Instrument.MARIMBA: Tone(((1, 1), (2, 0.08), (4, 0.2)), 0.16, 0.008, 0.42, 0.6),
    Instrument.FLUTE: Tone(((1, 1), (2, 0.22), (3, 0.08)), 0.075, 0.11, 4, 0.3, 0.003),
}


class Band:
    def __init__(self, pause: Callable[[], object] = lambda: None) -> None:
        """`pause` is called between small pieces of work, so that no frame meets much of it."""
        self._hall, self._pause = _hall(), pause
        self._ringing: Wave = np.zeros((2, 0), np.float32)
        """Earlier bars have left this to sound from the start of the next."""

    def play(self, bar: Bar) -> Wave:
        """The waves of successive bars join with no seam."""
        length = round(bar.eighths * bar.eighth * _SLOW_RATE) * _THINNING
        own = self._in_hall(self._dry(bar)) if bar.notes else self._ringing[:, :0]
        mix = np.zeros((2, max(length, own.shape[1], self._ringing.shape[1])), np.float32)
        for wave in (own, self._ringing):
            mix[:, : wave.shape[1]] += wave
        self._ringing = mix[:, length:]
        return mix[:, :length]

    def _in_hall(self, dry: Wave) -> Wave:
        # A transform is quick only for a size that has small factors.
        needed = dry.shape[1] + self._hall.shape[1]
        size = min(size for n in (4, 5, 6) for k in range(20) if (size := n << k) >= needed)
        sides = []
        for side, hall in zip(dry, self._hall, strict=True):
            self._pause()
            spectrum = np.fft.rfft(side, size) * np.fft.rfft(hall, size) * _THINNING
            self._pause()
            sides.append(np.fft.irfft(spectrum, size * _THINNING)[: needed * _THINNING])
        self._pause()
        return np.stack(sides)

    def _dry(self, bar: Bar) -> Wave:
        end = max(
            (n.start + n.length) * bar.eighth + _TONES[n.instrument].release for n in bar.notes
        )
        dry = np.zeros((2, round(end * _SLOW_RATE) + 2), np.float32)
        for note in bar.notes:
            self._pause()
            wave = _note(_TONES[note.instrument], note.pitch, note.length * bar.eighth)
            start = round(note.start * bar.eighth * _SLOW_RATE)
            dry[:, start : start + len(wave)] += note.force * panned(note.across)[:, None] * wave
        return dry


def _note(tone: Tone, pitch: int, held: float) -> Wave:
    seconds, hertz = (
        np.arange(round((held + tone.release) * _SLOW_RATE)) / _SLOW_RATE,
        hertz_of(pitch),
    )
    partials = np.array([each for each in tone.timbre if each[0] * hertz < _HIGHEST], np.float32)
    multiples, strengths = partials[:, :1], partials[:, 1:]
    turns = hertz * seconds
    seconds = seconds.astype(np.float32)
    if tone.vibrato:
        turns += hertz * tone.vibrato / 30 * np.sin(30 * seconds) * eased(seconds)
    # Single precision is several times faster, but cannot hold a phase of many turns.
    turns = multiples * turns
    phases = (turns - np.floor(turns)).astype(np.float32) * (2 * np.pi)
    ring = (strengths * np.sin(phases) * np.exp(seconds * (multiples**0.8 / -tone.decay))).sum(0)
    edges = eased(seconds / tone.attack) * eased(seconds[::-1] / tone.release)
    return np.asarray(tone.level * ring * edges)


def _hall() -> Wave:
    """Give each side's answer to a click: the click, and then dark noise that dies away."""
    seconds = np.arange(round(_HALL_SECONDS * _SLOW_RATE)) / _SLOW_RATE
    noise = np.random.default_rng(1).standard_normal((2, len(seconds)))
    hertz = np.fft.rfftfreq(len(seconds), 1 / _SLOW_RATE)
    # The bass stays dry, since a hall would make some of its notes boom and others vanish.
    colour = eased(hertz / 500) / np.hypot(1, hertz / 2500)
    tail = np.fft.irfft(np.fft.rfft(noise) * colour, len(seconds))
    tail *= eased((seconds - 0.02) / 0.04) * 10 ** (-3 * seconds / _HALL_SECONDS)
    tail *= _WET / np.sqrt((tail**2).sum(1, keepdims=True))
    tail[:, 0] = 1
    return tail.astype(np.float32)
