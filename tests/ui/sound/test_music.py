"""The music is checked as a score, and as the wave that a minute of it makes."""

from functools import cache
from itertools import combinations, islice, pairwise
from random import Random

import numpy as np
import pytest

from game.ui.sound.band import Band
from game.ui.sound.cues import VOICES, Cue
from game.ui.sound.score import Instrument, Mood, compose, mood_of
from game.ui.sound.waves import RATE

EMPTY, MIDDLING, HUGE = Mood(0, 0), Mood(0.5, 1), Mood(1, 2)
each_mood = pytest.mark.parametrize("mood", [EMPTY, HUGE])


def score(mood, bars=1000, seed=1):
    return list(islice(compose(Random(seed), lambda: mood), bars))


def pitches(bar, *instruments):
    return tuple(n.pitch for n in bar.notes if n.instrument in (instruments or Instrument))


@cache
def played(mood):
    band = Band()
    return np.concatenate([band.play(bar) for bar in score(mood, 18)], axis=1)


def decibels(wave):
    return 10 * np.log10(np.mean(np.square(wave, dtype=float)))


@each_mood
def test_the_music_is_soft_wide_and_has_no_offset(mood):
    wave = played(mood)
    assert -32 < decibels(wave) < -22
    assert np.abs(wave).max() < 0.95 - VOICES[Cue.GOAL].peak
    assert np.abs(wave.mean(1)).max() < 1e-4
    assert abs(decibels(wave[0]) - decibels(wave[1])) < 2
    assert 0.3 < np.corrcoef(wave)[0, 1] < 0.98
    assert np.abs(wave[:, :48]).max() < 1e-4


@each_mood
def test_the_music_has_no_click_at_any_note_or_bar(mood):
    """A click has power at every frequency, and the instruments have none above 5 kHz."""
    wave = played(mood)[0]
    spectrum = np.fft.rfft(wave * np.hanning(len(wave)) ** 0.1, 1 << 22)
    power, hertz = np.abs(spectrum) ** 2, np.fft.rfftfreq(1 << 22, 1 / RATE)
    assert power[hertz > 2500].sum() < 0.01 * power.sum()
    assert power[hertz < 60].sum() < 1e-3 * power.sum()
    assert np.abs(np.fft.irfft(spectrum * (hertz > 6500))[RATE : len(wave) - RATE]).max() < 1e-4


@each_mood
def test_no_stretch_of_the_wave_comes_again(mood):
    wave = played(mood)[0, ::16].astype(float)
    likeness = np.fft.irfft(np.abs(np.fft.rfft(wave, 1 << 19)) ** 2)
    assert likeness[4 * RATE // 16 : len(wave)].max() < 0.3 * likeness[0]


@each_mood
def test_no_eight_bars_come_twice_in_an_hour(mood):
    bars = [pitches(bar) for bar in score(mood)]
    runs = [tuple(bars[at : at + 8]) for at in range(len(bars) - 8) if all(bars[at : at + 8])]
    assert len(set(runs)) > 0.97 * len(runs) > 500


def test_a_theme_does_come_back_within_its_piece():
    chords = [pitches(bar, Instrument.BASS) for bar in score(EMPTY, 37)]
    assert chords[4:12] == chords[12:20] == chords[28:36] != chords[20:28]
    assert chords[4] == chords[11] == chords[27] == chords[36]


def test_no_bar_holds_a_semitone_or_a_tritone():
    for bar in score(HUGE):
        assert not {(a - b) % 12 for a, b in combinations(pitches(bar), 2)} & {1, 6, 11}


def test_the_chords_voices_move_by_small_steps():
    chords = (pitches(bar, Instrument.PAD) for bar in score(MIDDLING))
    moves = [np.abs(np.subtract(a, b)) for a, b in pairwise(chords) if a and b]
    assert np.mean(moves) < 1.6
    assert np.max(moves) <= 5


def test_the_music_grows_with_the_factory_and_always_rests():
    scores = [score(mood, 400) for mood in (EMPTY, MIDDLING, HUGE)]
    notes = [sum(len(bar.notes) for bar in bars) for bars in scores]
    voices = [len({note.instrument for bar in bars for note in bar.notes}) for bars in scores]
    rests = [np.mean([not bar.notes for bar in bars]) for bars in scores]
    assert 1.3 * notes[0] < notes[1] < notes[2] / 1.3
    assert voices[0] == 3 < voices[1] <= voices[2] == len(Instrument)
    assert 0.25 > rests[0] > rests[2] > 0.05


def test_buildings_deliveries_and_acts_each_add_to_the_mood():
    start = mood_of(100, 60, 0).growth
    assert all(
        m.growth > start for m in (mood_of(999, 60, 0), mood_of(100, 999, 0), mood_of(100, 60, 1))
    )
    assert mood_of(0, 0, None) == EMPTY
    assert mood_of(10**7, 1e9, 9) == mood_of(10**7, 1e9, None) == pytest.approx(HUGE)
