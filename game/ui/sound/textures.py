"""The steady sounds of a factory. Each is a loop, and no two have one length."""

from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from game.ui.sound.waves import RATE, Wave, eased, hertz_of


class Source(IntEnum):
    BELTS = 0
    MINING = 1
    TURNING = 2
    CUTTING = 3
    STACKING = 4
    PAINTING = 5
    PIPES = 6
    TRUNKS = 7
    MINE = 8
    DISTANCE = 9  # a whole factory, from far above
    TRAINS = 10


class Texture(NamedTuple):
    seconds: float
    level: float
    """This is its root mean square."""
    band: float
    """Its noise centres on this frequency."""
    octaves: float
    pitches: tuple[int, ...] = ()
    """Its motor sings these, which suit every mode of the music."""
    beats: tuple[float, ...] = ()
    """It strikes at these shares of each period."""
    period: float = 1
    decay: float = 0.08
    bubbles: int = 0


_TEXTURES = {
    Source.BELTS: Texture(7.2, 0.010, 420, 0.9, beats=(0, 0.5), period=0.25, decay=0.3),
    Source.MINING: Texture(8.0, 0.011, 170, 0.6, (-12,), (0,), 1, 0.22),
    Source.TURNING: Texture(6.0, 0.007, 620, 0.4, (7,), (0,), 0.5, 0.25),
    Source.CUTTING: Texture(9.0, 0.006, 1500, 0.5, (), (0, 0.16), 0.75, 0.04),
    Source.STACKING: Texture(10.0, 0.010, 230, 0.5, (-5,), (0, 0.3), 1.25, 0.07),
    Source.PAINTING: Texture(7.5, 0.006, 1900, 0.6, (2,), (0,), 1.5, 0.45),
    Source.PIPES: Texture(9.6, 0.007, 330, 0.6, bubbles=70),
    Source.TRUNKS: Texture(6.4, 0.013, 210, 0.9, (-17, -10)),
    Source.MINE: Texture(10.8, 0.018, 100, 0.6, (-24,), (0, 0.33, 0.66), 1.8, 0.35),
    Source.DISTANCE: Texture(12.0, 0.009, 190, 1.0, (-12, -5)),
    Source.TRAINS: Texture(8.1, 0.030, 300, 1.0, (), (0, 0.14, 0.42, 0.56), 0.9, 0.045),
}


@cache
def loop_of(source: Source) -> Wave:
    """Everything in it repeats a whole number of times, so its end runs into its start."""
    texture, rng = _TEXTURES[source], np.random.default_rng(source)
    count = round(texture.seconds * RATE)
    hertz = np.arange(1, 6000 * texture.seconds) / texture.seconds
    weights = np.exp(-0.5 * (np.log2(hertz / texture.band) / texture.octaves) ** 2)
    weights *= eased(hertz / 25 - 1) * eased(6 - hertz / 1000) / np.sqrt(hertz)
    weights /= np.linalg.norm(weights)
    for pitch in texture.pitches:
        weights[round(hertz_of(pitch) * texture.seconds) - 1] = 0.35
    spectrum = np.append(0, weights * np.exp(2j * np.pi * rng.random(len(weights))))
    wave = np.fft.irfft(spectrum.astype(np.complex64), count)
    wave /= wave.std()
    if texture.beats:
        wave *= _rhythm(texture, count, rng)
    for _ in range(texture.bubbles):
        seconds = np.arange(RATE // 8) / RATE
        chirp = np.sin(2 * np.pi * rng.uniform(300, 700) * seconds * (1 + 3 * seconds))
        bubble = chirp * eased(seconds / 0.008) * eased(seconds[::-1] * 8) ** 3
        start = rng.integers(count - len(bubble))
        wave[start : start + len(bubble)] += rng.uniform(1, 3.5) * bubble
    return np.asarray(wave * (texture.level / wave.std()), np.float32)


def _rhythm(texture: Texture, count: int, rng: np.random.Generator) -> Wave:
    periods = round(texture.seconds / texture.period)
    seconds = np.arange(round(5 * texture.decay * RATE)) / RATE
    stroke = eased(seconds / texture.decay * 4) * np.exp(-seconds / texture.decay)
    stroke *= eased(seconds[::-1] / texture.decay)
    swell = np.full(2 * count, 0.15, np.float32)
    for period in range(periods):
        for beat in texture.beats:
            start = round((period + beat) * count / periods)
            swell[start : start + len(stroke)] += rng.uniform(0.7, 1) * stroke
    return swell[:count] + swell[count:]
