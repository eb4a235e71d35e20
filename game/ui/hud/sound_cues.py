"""Which sound answers what happens in a factory."""

from game.sim.snapshot import Snapshot
from game.ui.shell.sound import Cue, play
from game.world.commands import Outcome, Verdict


class Noises:
    def __init__(self) -> None:
        self._delivered: int | None = None

    def follow(self, snapshot: Snapshot) -> None:
        before, self._delivered = self._delivered, snapshot.deliveries
        if before is not None and self._delivered > before:
            play(Cue.DELIVER)

    def answer(self, outcome: Outcome) -> None:
        if len(outcome.placed):
            play(Cue.PLACE)
        elif len(outcome.removed):
            play(Cue.DELETE)
        elif (outcome.verdicts >= Verdict.OCCUPIED).any():
            play(Cue.REFUSE)
