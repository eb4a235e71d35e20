"""Chords, how one follows another, and how voices move between them.

Everything keeps to the white keys, as the cues and the hum do. What sounds over a chord keeps to
that chord's pentatonic scale, which holds no semitone and no tritone.
"""

from itertools import combinations, pairwise
from random import Random
from typing import NamedTuple


class Chord(NamedTuple):
    root: int
    is_minor: bool

    def tones(self, within: range) -> list[int]:
        return self._pitches((0, 3, 7) if self.is_minor else (0, 4, 7), within)

    def scale(self, within: range) -> list[int]:
        return self._pitches((0, 3, 5, 7, 10) if self.is_minor else (0, 2, 4, 7, 9), within)

    def _pitches(self, steps: tuple[int, ...], within: range) -> list[int]:
        return [pitch for pitch in within if (pitch - self.root) % 12 in steps]


C, F, G = (Chord(root, False) for root in (0, 5, 7))
DM, EM, AM = (Chord(root, True) for root in (2, 4, 9))
CHORDS = (C, DM, EM, F, G, AM)
CADENCES = {C: (F, G), F: (C, G), G: (F, DM), AM: (G, EM), DM: (C, G)}
"""Each of these chords is the home of a mode, and is approached from one of two others."""
_MOTIONS = {5: 4, 7: 3, 8: 3, 9: 3, 2: 2, 10: 2, 3: 1, 4: 1, 1: 1, 11: 0.5}
"""A root rises by so many semitones with this weight: most often it falls a fifth or a third."""
_PAD = range(-8, 8)


def progression(rng: Random, first: Chord, last: Chord) -> tuple[Chord, ...]:
    """Give four different chords."""
    others = [chord for chord in CHORDS if chord not in (first, last)]
    ways = [(first, a, b, last) for a in others for b in others if a != b]
    return rng.choices(ways, [_likelihood(way) for way in ways])[0]


def voiced(chord: Chord, before: tuple[int, ...]) -> tuple[int, ...]:
    """Give the triad and its seventh or ninth, in four voices that move as little as need be."""
    wanted = {*chord.tones(range(12)), (chord.root + (10 if chord.is_minor else 2)) % 12}
    voicings = (
        pitches
        for pitches in combinations((pitch for pitch in _PAD if pitch % 12 in wanted), 4)
        if {pitch % 12 for pitch in pitches} == wanted
    )

    def cost(pitches: tuple[int, ...]) -> int:
        is_muddy = pitches[1] - pitches[0] < 3
        return sum(abs(a - b) for a, b in zip(pitches, before, strict=True)) + 4 * is_muddy

    return min(voicings, key=cost)


def nearest(pitches: list[int], to: float) -> int:
    return min(pitches, key=lambda pitch: abs(pitch - to))


def _likelihood(chords: tuple[Chord, ...]) -> float:
    weight = 1.0
    for before, after in pairwise(chords):
        weight *= _MOTIONS[(after.root - before.root) % 12]
    return weight
