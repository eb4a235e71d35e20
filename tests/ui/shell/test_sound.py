import time

import numpy as np
import pygame
import pytest

from game.ui.shell import sound
from game.ui.shell.sound import RATE, VOICES, Cue, RepeatLimiter, synthesise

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


def test_what_reaches_the_device_follows_the_volume(tmp_path, monkeypatch):
    output = tmp_path / "heard.raw"
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(output))
    monkeypatch.setitem(sound.volumes, Cue.PLACE, 0.5)
    monkeypatch.setitem(sound.volumes, Cue.GOAL, 0)
    sound.open_audio()
    sound.play(Cue.GOAL)
    sound.play(Cue.PLACE)
    while pygame.mixer.get_busy():
        time.sleep(0.01)
    sound.close_audio()
    peak = np.abs(np.fromfile(output, np.int16)).max() / 32767
    assert peak == pytest.approx(VOICES[Cue.PLACE].peak / 2, rel=0.02)


def test_without_a_device_the_game_is_silent(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "no-such-device")
    sound.open_audio()
    for cue in Cue:
        sound.play(cue)
    assert not pygame.mixer.get_init()
