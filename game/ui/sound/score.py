"""Composes the music, a bar at a time.

Each piece has a mode, a tempo, a metre and two themes of its own. It runs: opening, theme, the
theme varied, second theme, the first again, last chord, silence. The mood is read at every bar, so
voices join a piece as the factory grows.
"""

import math
from collections.abc import Callable, Iterator
from enum import Enum, auto
from random import Random
from typing import NamedTuple

from game.ui.sound.harmony import CADENCES, CHORDS, Chord, nearest, progression, voiced


class Instrument(Enum):
    PAD = auto()
    BASS = auto()
    PIANO = auto()
    HARP = auto()
    BELL = auto()
    MARIMBA = auto()
    FLUTE = auto()


class Note(NamedTuple):
    instrument: Instrument
    start: float
    """The start and the length are counted in eighth notes."""
    length: float
    pitch: int
    force: float
    across: float = 0


class Bar(NamedTuple):
    eighths: int
    eighth: float
    """An eighth lasts so many seconds."""
    notes: tuple[Note, ...] = ()


class Mood(NamedTuple):
    growth: float = 0
    """This runs from 0, on empty ground, to 1."""
    act: int = 0


def mood_of(buildings: int, per_minute: float, act: int | None) -> Mood:
    """A tenfold factory is one step up. A game with no campaign has its act by its size."""
    size = min(math.log10(1 + buildings / 20) / 3.5, 1)
    flow = min(math.log10(1 + per_minute / 30) / 3.3, 1)
    act = min(int(size * 3) if act is None else act, 2)
    return Mood(0.45 * size + 0.35 * flow + 0.1 * act, act)


class Step(NamedTuple):
    """A motif is a list of these, over two bars."""

    start: int
    length: int
    height: float
    """The note lies about so many semitones above the middle of the tune."""


class Theme(NamedTuple):
    question: tuple[Chord, ...]
    answer: tuple[Chord, ...]
    motif: list[Step]
    sequel: list[Step]
    middle: int


_RHYTHMS = {
    8: ((0, 3, 4), (0, 2, 4, 6), (0, 4, 6), (2, 4, 6), (0, 3, 6), (0, 1, 2, 4), (0, 4, 5, 6)),
    6: ((0, 2, 4), (0, 3, 4), (0, 4), (2, 4, 5), (0, 1, 2), (0, 4, 5)),
}
_ENDINGS = ((0,), (0,), (0, 2), (0, 1, 2))
_FIGURES = ((0, 1, 2, 3, 4, 3, 2, 1), (0, 2, 1, 3, 2, 4, 3, 1), (0, 2, 3, 1, 4, 2, 3, 2))
_LEADS = (Instrument.PIANO, Instrument.MARIMBA, Instrument.FLUTE)
"""Each act adds one of these to those that may carry the tune."""
_TUNE = range(4, 25)


def compose(rng: Random, mood: Callable[[], Mood]) -> Iterator[Bar]:
    home = None
    while True:
        home = rng.choice([chord for chord in CADENCES if chord != home])
        yield from _Piece(rng, home, mood).bars()


class _Piece:
    def __init__(self, rng: Random, home: Chord, mood: Callable[[], Mood]) -> None:
        self._rng, self._home, self._mood = rng, home, mood
        self._eighths = rng.choice((8, 8, 6))
        self._eighth = 30 / (rng.uniform(56, 66) + 14 * mood().growth)
        self._voicing: tuple[int, ...] = (-5, 0, 2, 4)
        self._figure = rng.choice(_FIGURES)

    def bars(self) -> Iterator[Bar]:
        rng, home = self._rng, self._home
        away = rng.choice([c for c in CHORDS if c != home and c.is_minor != home.is_minor])
        first, second = self._theme(home, rng.randint(10, 13)), self._theme(away, 16)
        for chord in first.question:
            yield self._bar(self._accompany(chord, -0.25))
        yield from self._section(first, -0.1)
        yield from self._section(self._varied(first), 0)
        yield from self._section(second, 0.1)
        yield from self._section(self._varied(first), 0)
        yield self._bar(self._accompany(home, -0.5), 1.3)
        for _ in range(rng.randint(3, 5) + round(4 * (1 - self._mood().growth))):
            yield self._bar([])

    def _theme(self, start: Chord, middle: int) -> Theme:
        """The question stays open, and the answer comes home."""
        rng, home = self._rng, self._home
        open_end = rng.choice([chord for chord in CADENCES[home] if chord != start])
        question = progression(rng, start, open_end)
        last = rng.choice([chord for chord in CADENCES[home] if chord != question[1]])
        return Theme(question, (*question[:2], last, home), self._motif(), self._motif(), middle)

    def _motif(self) -> list[Step]:
        """It moves mostly by step, turns back after a leap, and ends on a long note."""
        rng, eighths = self._rng, self._eighths
        starts = [*rng.choice(_RHYTHMS[eighths]), *(eighths + at for at in rng.choice(_ENDINGS))]
        steps, height, way = [], rng.uniform(-3, 3), rng.choice((-1, 1))
        for start, end in zip(starts, [*starts[1:], 2 * eighths], strict=True):
            steps.append(Step(start, end - start, height))
            stride = rng.choice((2.4, 2.4, 2.4, 4.8))
            way = -way if abs(height + way * stride) > 6.5 else way
            height += way * stride
            way = -way if stride > 3 or rng.random() < 0.2 else way
        return steps

    def _varied(self, theme: Theme) -> Theme:
        """The motif is ornamented, mirrored or raised, and goes on in a new way."""
        rng, motif = self._rng, list(theme.motif)
        long = [place for place, step in enumerate(motif[:-1]) if step.length > 1]
        how = rng.random()
        if how < 0.5 and long:
            step = motif[place := rng.choice(long)]
            grace = Step(step.start + step.length - 1, 1, motif[place + 1].height + 2.4)
            motif[place : place + 1] = step._replace(length=step.length - 1), grace
        elif how < 0.75:
            motif = [step._replace(height=-step.height) for step in motif]
        else:
            motif = [step._replace(height=step.height + 2.4) for step in motif]
        return theme._replace(motif=motif, sequel=self._motif())

    def _section(self, theme: Theme, lift: float) -> Iterator[Bar]:
        """Give eight bars. A small factory's tune often rests where its sequel would be."""
        rng, chords = self._rng, (*theme.question, *theme.answer)
        lead = rng.choice(_LEADS[: self._mood().act + 1])
        self._figure = rng.choice(_FIGURES)
        rests = rng.random() > 0.4 + self._mood().growth
        motifs = theme.motif, [] if rests else theme.sequel, theme.motif, theme.sequel
        for number, chord in enumerate(chords):
            tune = self._tune(motifs[number // 2], number, chord, theme.middle, lead)
            echo = self._echo(chord, lift) if number % 2 else []
            yield self._bar([*self._accompany(chord, lift), *tune, *echo], 1 + 0.06 * (number == 7))

    def _tune(
        self, motif: list[Step], bar: int, chord: Chord, middle: int, lead: Instrument
    ) -> Iterator[Note]:
        """Long and stressed notes are the chord's own, and a section's last is its root."""
        before = None
        for step in motif:
            start = step.start - bar % 2 * self._eighths
            if 0 <= start < self._eighths:
                is_stressed = start == 0 or step.length > 2
                pitches = chord.tones(_TUNE) if is_stressed else chord.scale(_TUNE)
                if bar == 7 and step is motif[-1]:
                    pitches = [pitch for pitch in pitches if pitch % 12 == chord.root]
                before = nearest(
                    [p for p in pitches if p != before] or pitches, middle + step.height
                )
                length = min(step.length, self._eighths - start)
                yield Note(lead, start, length, before, 1 if is_stressed else 0.8, 0.1)

    def _echo(self, chord: Chord, lift: float) -> list[Note]:
        """Bells answer while the tune holds its long note."""
        if self._mood().growth + lift < 0.5 or self._rng.random() < 0.35:
            return []
        pitches = sorted(self._rng.sample(chord.scale(range(19, 32)), 3), reverse=True)
        return [
            Note(Instrument.BELL, self._eighths - 4 + place, 2, pitch, 1 - 0.2 * place, 0.6)
            for place, pitch in enumerate(pitches)
        ]

    def _accompany(self, chord: Chord, lift: float) -> list[Note]:
        """`lift` thins or thickens a part of the piece against the rest."""
        eighths, growth = self._eighths, self._mood().growth + lift
        self._voicing = voiced(chord, self._voicing)
        notes = [
            Note(Instrument.PAD, 0, eighths, pitch, 1, across)
            for pitch, across in zip(self._voicing, (-0.2, 0.5, -0.5, 0.2), strict=True)
        ]
        root = (chord.root + 20) % 12 - 20
        notes.append(Note(Instrument.BASS, 0, eighths, root, 1 if growth > 0.15 else 0.55))
        if growth > 0.3:
            pitches, stride = chord.tones(range(-5, 19)), 1 if growth > 0.6 else 2
            notes += [
                Note(Instrument.HARP, at, 2, pitches[rung], 0.7 if at % 2 else 1, -0.55)
                for at, rung in zip(range(0, eighths, stride), self._figure, strict=False)
                if at == 0 or self._rng.random() < 0.85
            ]
        if growth > 0.7:
            notes.append(Note(Instrument.FLUTE, 2, eighths - 2, self._voicing[-1], 0.45, -0.3))
        if growth > 0.82:
            notes += [
                Note(Instrument.MARIMBA, at, 1, root + 12 + 7 * (at % 4 == 3), 0.35, 0.45)
                for at in range(1, eighths, 2)
            ]
        return notes

    def _bar(self, notes: list[Note], stretch: float = 1) -> Bar:
        """As under a hand, no two notes have quite the same timing or force."""
        rng = self._rng
        played = (
            note._replace(
                start=note.start + rng.uniform(0.01, 0.05), force=note.force * rng.uniform(0.82, 1)
            )
            for note in notes
        )
        return Bar(self._eighths, self._eighth * stretch, tuple(played))
