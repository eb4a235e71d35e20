"""The audio device, and all that the rest of the game asks of it."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from random import Random
from threading import Event

import numpy as np
import pygame

from game.storage.settings import Settings
from game.ui.sound.ambience import SILENCE, Ambience
from game.ui.sound.band import Band
from game.ui.sound.cues import VOICES, Cue, RepeatLimiter, synthesise
from game.ui.sound.score import Mood, compose
from game.ui.sound.stream import Stream
from game.ui.sound.textures import Source, loop_of
from game.ui.sound.waves import RATE, Wave, samples_of

_BUFFER = 1024
"""pygame takes the interpreter whenever a sound ends, and the device waits this long for that."""
_DELAY = 1.5
"""The streams leave so many seconds to the start of the game."""
_PAUSE = 0.02
"""The band waits so long between notes. A bar is still made in under half its length."""
_BOTH_SIDES = np.ones(2)
_SAMPLE_SECONDS = 1.2
_SAMPLE_HUM = SILENCE + 0.45 * (np.arange(len(Source)) < Source.TRUNKS)[:, None]


@dataclass
class Scene:
    """The main thread replaces these values whole, and the streams' threads read them."""

    mood: Mood = field(default_factory=Mood)
    levels: Wave = field(default_factory=SILENCE.copy)
    pace: float = 1
    sampled_until: float = 0


MUSIC = "music"
Part = Cue | Source | str

scene = Scene()
volumes: dict[Part, float] = dict.fromkeys((*Cue, *Source, MUSIC), 1.0)
"""The player sets each volume, from 0 to 1."""
_limiters: dict[Cue, RepeatLimiter] = {}
_streams: list[Stream] = []
_closing = Event()
_wave_of = cache(synthesise)


def set_volumes(settings: Settings) -> None:
    """A slider's middle should sound half as loud as its end, which is a third of the amplitude."""
    own: dict[Part, int] = {
        **dict.fromkeys(Cue, settings.delivery_volume),
        **dict.fromkeys((Cue.PLACE, Cue.DELETE, Cue.REFUSE), settings.building_volume),
        **dict.fromkeys(Source, settings.factory_volume),
        **dict.fromkeys((Cue.ARRIVE, Source.TRAINS), settings.train_volume),
        MUSIC: settings.music_volume,
    }
    volumes.update({part: (settings.volume * own[part] / 100**2) ** 1.6 for part in own})
    for stream in _streams:
        stream.follow_volume()


def open_audio() -> None:
    """Without an audio device, the game is simply silent. SDL converts to what any other takes."""
    close_audio()
    with suppress(pygame.error, NotImplementedError):
        pygame.mixer.init(RATE, -16, 2, _BUFFER, allowedchanges=0)
        pygame.mixer.set_num_channels(12)
        pygame.mixer.set_reserved(2)
        _limiters.update({cue: RepeatLimiter(voice) for cue, voice in VOICES.items()})
        band = cache(partial(Band, partial(_closing.wait, _PAUSE)))
        bars, ambience = compose(Random(), lambda: scene.mood), Ambience()

        unmade = map(loop_of, Source)

        def music() -> Wave | None:
            return band().play(next(bars)) if volumes[MUSIC] else None

        def hum() -> Wave | None:
            levels = _SAMPLE_HUM if time.monotonic() < scene.sampled_until else scene.levels
            block = ambience.play(levels * [[volumes[source]] for source in Source], scene.pace)
            if block is None:  # a loop that is made in silence cannot hold up a block later
                next(unmade, None)
            return block

        _streams.append(Stream(0, music, 0.5, _DELAY, lambda: volumes[MUSIC]))
        _streams.append(Stream(1, hum, 0.1, _DELAY))


def close_audio() -> None:
    _closing.set()
    while _streams:
        _streams.pop().close()
    _closing.clear()
    if _limiters:
        _limiters.clear()
        pygame.mixer.quit()


def play(cue: Cue, sides: Wave = _BOTH_SIDES, sample: bool = False) -> None:
    """Call it as often as the thing happens. A `sample` is heard in full, to set a volume by."""
    if cue in _limiters and volumes[cue]:
        limiter, voice = _limiters[cue], VOICES[cue]
        if gain := 1.0 if sample else limiter.gain(time.monotonic()):
            wave = _wave_of(voice, voice.keys[(limiter.playings - 1) % len(voice.keys)])
            pygame.Sound(buffer=samples_of(np.outer(sides * gain * volumes[cue], wave))).play()


def sample_hum() -> None:
    """The factory stands still behind the settings, so its volume is set by a stand-in."""
    scene.sampled_until = time.monotonic() + _SAMPLE_SECONDS
