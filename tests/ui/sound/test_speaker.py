"""What reaches the device, by way of SDL's driver that writes to a file."""

import threading
import time

import numpy as np
import pygame
import pytest

from game.storage.settings import Settings
from game.ui.sound import speaker
from game.ui.sound.cues import VOICES, Cue
from game.ui.sound.stream import Stream
from game.ui.sound.textures import Source
from game.ui.sound.waves import RATE


@pytest.fixture
def heard(tmp_path, monkeypatch):
    output = tmp_path / "heard.raw"
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(output))
    monkeypatch.setattr(speaker, "scene", speaker.Scene())
    speaker.set_volumes(Settings(volume=100, music_volume=0))

    def samples():
        content = output.read_bytes()
        return np.frombuffer(content, np.int16, len(content) // 4 * 2).reshape(-1, 2).T

    yield samples
    speaker.close_audio()
    speaker.set_volumes(Settings())


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_cue_follows_its_volume_and_its_sides(heard):
    speaker.volumes.update({Cue.PLACE: 0.5, Cue.GOAL: 0})
    speaker.open_audio()
    speaker.play(Cue.GOAL)
    speaker.play(Cue.PLACE, np.array([1, 0.5]))
    wait_until(lambda: not pygame.mixer.get_busy())
    speaker.close_audio()
    peak = VOICES[Cue.PLACE].peak
    assert np.abs(heard()).max(1) / 32767 == pytest.approx([peak / 2, peak / 4], rel=0.02)


def test_queued_blocks_join_with_no_sample_lost(heard):
    count = RATE + 7
    ramp = np.arange(2 * count) % 30_000 + 1
    blocks = iter(np.split(np.stack([ramp, -ramp]) / 32767, 2, axis=1))
    pygame.mixer.init(RATE, -16, 2, 1024, allowedchanges=0)
    stream = Stream(0, lambda: next(blocks, None), 0.02)
    wait_until(lambda: heard().any() and pygame.Channel(0).get_sound() is None)
    stream.close()
    pygame.mixer.quit()
    assert np.array_equal(np.trim_zeros(heard()[0]), ramp)


@pytest.mark.parametrize("volume", ["music_volume", "factory_volume", "train_volume"])
def test_each_stream_sounds_by_its_own_volume_and_stops_with_the_game(heard, volume, monkeypatch):
    monkeypatch.setattr(speaker, "_DELAY", 0)
    others = dict.fromkeys(("music_volume", "factory_volume", "train_volume"), 0)
    speaker.set_volumes(Settings(**others))
    speaker.scene.levels = np.ones((len(Source), 2))
    speaker.open_audio()
    wait_until(lambda: heard().shape[1] > RATE // 3)
    assert not heard().any()
    speaker.set_volumes(Settings(**others | {volume: 100}))
    wait_until(lambda: np.abs(heard()).max() > 100)
    speaker.close_audio()
    assert "sound" not in [thread.name for thread in threading.enumerate()]


def test_the_musics_volume_reaches_the_bar_that_is_playing(heard):
    speaker.set_volumes(Settings(volume=100, music_volume=100))
    speaker.open_audio()
    wait_until(pygame.Channel(0).get_queue)
    speaker.set_volumes(Settings(volume=100, music_volume=50))
    assert pygame.Channel(0).get_sound().get_volume() == pytest.approx(1 / 3, abs=0.01)


def test_without_a_device_the_game_is_silent(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "no-such-device")
    speaker.open_audio()
    for cue in Cue:
        speaker.play(cue)
    speaker.sample_hum()
    speaker.close_audio()
    assert not pygame.mixer.get_init()
