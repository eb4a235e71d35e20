import numpy as np
import pytest

from game.ui.sound.cues import VOICES, Cue, RepeatLimiter, synthesise
from game.ui.sound.waves import RATE

EVERY_WAVE = [(cue, key) for cue, voice in VOICES.items() for key in voice.keys]


def heard(cue, seconds):
    """The gains of a cue that is asked for in every frame."""
    weariness = RepeatLimiter(VOICES[cue])
    return np.array([weariness.gain(frame / 60) for frame in range(seconds * 60)])


@pytest.mark.parametrize(("cue", "key"), EVERY_WAVE)
def test_a_sound_is_quiet_and_has_no_click(cue, key):
    wave = synthesise(VOICES[cue], key)
    power = np.abs(np.fft.rfft(wave)) ** 2
    hertz = np.fft.rfftfreq(len(wave), 1 / RATE)
    assert wave[0] == wave[-1] == 0
    assert -36 < 10 * np.log10(np.mean(wave**2)) < -20
    assert power[hertz > 6000].sum() < 1e-6 * power.sum()
    assert power[hertz < 100].sum() < 1e-3 * power.sum()


def test_everything_at_once_as_often_as_it_may_be_heard_does_not_clip():
    mix = np.zeros(14 * RATE)
    for cue, voice in VOICES.items():
        wave, gains = synthesise(voice), heard(cue, 10)
        for frame in np.flatnonzero(gains):
            mix[frame * RATE // 60 :][: len(wave)] += wave * gains[frame]
    assert np.abs(mix).max() < 1


def test_a_torrent_of_deliveries_fades_to_a_faint_chime_now_and_then():
    gains = heard(Cue.DELIVER, 300)
    last_minute = gains[-3600:]
    assert gains[0] == 1
    assert 0 < np.count_nonzero(last_minute) <= 20
    assert last_minute.max() < 0.25


def test_a_long_drag_ticks_softly_and_a_pause_restores_the_sound():
    assert 5 <= np.count_nonzero(heard(Cue.PLACE, 3)[-60:]) <= 10
    weariness = RepeatLimiter(VOICES[Cue.PLACE])
    assert min(filter(None, (weariness.gain(frame / 60) for frame in range(120)))) < 0.7
    assert weariness.gain(5) > 0.99
