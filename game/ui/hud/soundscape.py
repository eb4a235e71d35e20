"""Tells the speaker how the factory has grown, and what is at work in view."""

from game.campaign.unfolding import act_of
from game.ui.factory.playthrough import Playthrough
from game.ui.framework.feature import Feature, Frame
from game.ui.sound import speaker
from game.ui.sound.ambience import SILENCE
from game.ui.sound.cues import Cue
from game.ui.sound.listening import Listener
from game.ui.sound.score import Mood, mood_of

INTERVAL = 0.2
_MINUTE = 3600
_MEMORY = 1200
"""The rate of deliveries forgets by half in so many ticks."""
_LULL = 600
"""A factory that has delivered nothing for so many ticks is taken to stand still."""


class Soundscape(Feature):
    def __init__(self, game: Playthrough) -> None:
        self._game, self._listener = game, Listener(game.camera)
        self._wait = 0.0
        self._counted: tuple[float, int] | None = None
        self._per_minute, self._delivered_at = 0.0, -float("inf")

    def follow(self, frame: Frame) -> None:
        self._wait -= frame.seconds
        if self._wait > 0:
            return
        self._wait, snapshot, scene = INTERVAL, frame.snapshot, speaker.scene
        self._count(snapshot.time, snapshot.deliveries)
        scene.mood = mood_of(snapshot.buildings, self._per_minute, self._act())
        if not self._game.runner.speed:
            scene.levels = SILENCE
            return
        heard = self._listener.hear(snapshot, snapshot.time - self._delivered_at < _LULL)
        scene.levels, scene.pace = heard.levels, heard.pace
        if heard.arrival is not None:
            speaker.play(Cue.ARRIVE, heard.arrival)

    def close(self) -> None:
        speaker.scene.levels, speaker.scene.mood = SILENCE, Mood()

    def _count(self, time: float, deliveries: int) -> None:
        then, before = self._counted or (time, deliveries)
        self._counted = time, deliveries
        if deliveries > before:
            self._delivered_at = time
        if time > then:
            rate = max(deliveries - before, 0) * _MINUTE / (time - then)
            self._per_minute = rate + (self._per_minute - rate) * 0.5 ** ((time - then) / _MEMORY)

    def _act(self) -> int | None:
        standing = self._game.standing
        return act_of(standing) if standing.campaign else None
