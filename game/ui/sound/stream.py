"""Keeps one channel of the mixer fed, from a thread of its own."""

import math
from collections.abc import Callable
from threading import Event, Thread

import pygame

from game.ui.sound.waves import Wave, samples_of

_STEPS = 128
"""The mixer rounds a volume down to one of so many steps."""


class Stream:
    """SDL_mixer goes on to a queued sound in the middle of a buffer, so blocks join exactly."""

    def __init__(
        self,
        channel: int,
        next_block: Callable[[], Wave | None],
        poll: float,
        delay: float = 0,
        volume: Callable[[], float] = lambda: 1,
    ) -> None:
        """`next_block` gives None while there is nothing to hear.

        The thread looks for room every `poll` seconds. That should be as seldom as blocks allow,
        since each look takes the interpreter from a frame.
        """
        self._channel, self._next_block = pygame.Channel(channel), next_block
        self._volume, self._ending = volume, Event()
        self._thread = Thread(target=self._run, args=(poll, delay), name="sound", daemon=True)
        self._thread.start()

    def follow_volume(self) -> None:
        """Apply a new volume to the blocks that the mixer already has."""
        self._turn(self._channel.get_queue())
        self._turn(self._channel.get_sound())

    def close(self) -> None:
        self._ending.set()
        self._thread.join()

    def _run(self, poll: float, delay: float) -> None:
        channel = self._channel
        self._ending.wait(delay)
        while not self._ending.wait(poll):
            # `get_busy` is false for a moment between two blocks, but `get_sound` is not. A block
            # that is queued just as the last one ends is never started, and `play` clears it.
            has_room = channel.get_queue() is None or channel.get_sound() is None
            if has_room and (block := self._next_block()) is not None:
                sound = pygame.Sound(buffer=samples_of(block))
                self._turn(sound)
                (channel.play if channel.get_sound() is None else channel.queue)(sound)

    def _turn(self, sound: pygame.Sound | None) -> None:
        if sound is not None:
            sound.set_volume(math.ceil(self._volume() * _STEPS) / _STEPS)
