"""Fades one presence map into the next when the zoom doubles or halves its cells."""

from game.render.scene.ground import NO_PRESENCE
from game.sim.snapshot import Presence

FRAMES = 8


class Dissolve:
    """It goes by frames and not by the zoom, so a view never comes to rest between two maps."""

    def __init__(self) -> None:
        self.frames_left = 0
        self._former = self._latest = NO_PRESENCE

    def next_frame(self, presence: Presence | None) -> None:
        """A camera that jumps further than to the next size of cell gets no fade."""
        before, self._latest = self._latest, presence or NO_PRESENCE
        steps = sorted((before.step, self._latest.step))
        self.frames_left = max(self.frames_left - 1, 0)
        if steps[0] != steps[1] or not presence:
            is_next = presence and before is not NO_PRESENCE and steps[1] == 2 * steps[0]
            # A zoom that turns back takes the fade up where it stood.
            done = FRAMES - self.frames_left if self._former.step == self._latest.step else FRAMES
            self._former, self.frames_left = before, done if is_next else 0

    def maps(self) -> list[tuple[Presence, float]]:
        """Each has its opacity, and the fainter comes first."""
        share = self.frames_left / (FRAMES + 1)
        both = [(self._former if share else NO_PRESENCE, share), (self._latest, 1 - share)]
        return both if share < 0.5 else both[::-1]
