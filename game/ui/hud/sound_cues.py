"""Which sound answers what happens in a factory."""

from game.ui.factory.edits import EditKind
from game.ui.framework.feature import Feature, Frame
from game.ui.sound.cues import Cue
from game.ui.sound.speaker import play
from game.world.commands import Outcome, Verdict


class SoundCues(Feature):
    def __init__(self) -> None:
        self._delivered: int | None = None

    def follow(self, frame: Frame) -> None:
        before, self._delivered = self._delivered, frame.snapshot.deliveries
        if before is not None and self._delivered > before:
            play(Cue.DELIVER)

    def edited(self, outcome: Outcome, kind: EditKind) -> None:
        if len(outcome.placed):
            play(Cue.PLACE)
        elif len(outcome.removed):
            play(Cue.DELETE)
        elif (outcome.verdicts >= Verdict.OCCUPIED).any():
            play(Cue.REFUSE)
