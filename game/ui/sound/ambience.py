"""Mixes the textures as loudly as each is heard on each side."""

import numpy as np

from game.ui.sound.textures import Source, loop_of
from game.ui.sound.waves import RATE, Wave

BLOCK = RATE // 4
SILENCE: Wave = np.zeros((len(Source), 2), np.float32)
"""Levels are [source, side], from 0 to 1."""
_FOLLOWING = 0.6
"""In each block, a level goes this share of the way to what is asked for."""
_INAUDIBLE = 0.002
_RAMP = np.arange(BLOCK, dtype=np.float32) / BLOCK


class Ambience:
    def __init__(self) -> None:
        self._levels = SILENCE
        self._played = 0
        self._track, self._pace = 0.0, 1.0

    def play(self, levels: Wave, pace: float = 1) -> Wave | None:
        """Give the next block, or None once all is silent. The trains' loop runs at `pace`."""
        before = self._levels
        after = before + _FOLLOWING * (levels - before)
        self._levels = after = np.where(np.maximum(after, levels) < _INAUDIBLE, 0, after)
        heard = np.flatnonzero((before + after).any(1))
        if not len(heard):
            return None
        waves = np.stack([self._next(Source(source), pace) for source in heard.tolist()])
        gains = np.stack([before, after - before])[:, heard].astype(np.float32)
        start, change = np.einsum("gsc,sn->gcn", gains, waves)
        self._played += BLOCK
        return np.asarray(start + change * _RAMP)

    def _next(self, source: Source, pace: float) -> Wave:
        loop = loop_of(source)
        if source != Source.TRAINS:
            start = self._played % len(loop)
            wave = loop[start : start + BLOCK]
            return wave if len(wave) == BLOCK else np.append(wave, loop[: BLOCK - len(wave)])
        places = self._track + np.cumsum(np.linspace(self._pace, pace, BLOCK))
        self._track, self._pace = places[-1] % len(loop), pace
        whole = places.astype(np.intp)
        low, high = loop.take(whole, mode="wrap"), loop.take(whole + 1, mode="wrap")
        return np.asarray(low + (high - low) * (places - whole), np.float32)
