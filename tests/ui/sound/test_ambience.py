import numpy as np
import pytest

from game.ui.sound.ambience import SILENCE, Ambience
from game.ui.sound.textures import Source, loop_of
from game.ui.sound.waves import RATE


def clicks(wave):
    """The peak of what lies above every texture's highest frequency."""
    spectrum = np.fft.rfft(wave)
    return np.abs(np.fft.irfft(spectrum * (np.fft.rfftfreq(len(wave), 1 / RATE) > 9000))).max()


@pytest.mark.parametrize("source", Source)
def test_a_texture_is_quiet_and_loops_with_no_click(source):
    loop = loop_of(source)
    assert np.abs(loop).max() < 0.3
    assert abs(loop.mean()) < 1e-4
    assert clicks(loop) < 1e-5


def test_levels_that_leap_make_no_click_and_end_in_silence():
    ambience, rng = Ambience(), np.random.default_rng(0)
    assert ambience.play(SILENCE) is None
    blocks = [
        ambience.play(rng.integers(0, 2, SILENCE.shape), rng.uniform(0.6, 1.2)) for _ in range(52)
    ]
    ending = []
    while (block := ambience.play(SILENCE)) is not None:
        ending.append(block)
    wave = np.concatenate([*blocks, *ending], axis=1)
    assert len(ending) <= 8
    assert 0.02 < np.abs(wave).max() < 0.35
    assert clicks(wave[0]) < 2e-4


def test_what_is_on_the_left_is_heard_on_the_left():
    left, right = Ambience().play(SILENCE + np.array([1, 0]))
    assert left.any()
    assert not right.any()
