"""What the game tells the player of its own accord."""

from game.planning.refusals import Refused
from game.sim.snapshot import Snapshot
from game.ui.factory.edits import EditKind
from game.ui.framework.feature import Feature
from game.ui.framework.notice import Notice, Words
from game.ui.widgets.dialogs import Message
from game.ui.words.figures import counted, litres_of
from game.world.commands import Outcome

_MOST_SKIPPED = 10


class EditReports(Feature):
    def __init__(self, notice: Notice) -> None:
        self._notice = notice

    def edited(self, outcome: Outcome, kind: EditKind) -> None:
        if words := report(outcome, kind):
            self._notice.post(words)


def overload_warning(snapshot: Snapshot | None) -> Words | None:
    if not snapshot or not snapshot.overloaded:
        return None
    speed = min(max(round(snapshot.game_speed * 20), 1), 19) / 20
    words = f"This computer cannot keep up: the factory runs at {speed:.0%} speed."
    return Words(words, "caution", "warning")


def skipped_message(skipped: dict[str, int]) -> Message:
    most = sorted(skipped.items(), key=lambda row: -row[1])
    lines = [f"{count:,} × {name:.200}" for name, count in most[:_MOST_SKIPPED]]
    if len(most) > _MOST_SKIPPED:
        lines.append(f"and {len(most) - _MOST_SKIPPED:,} more, which shapemill run lists in full")
    return Message("Some of the blueprint was left out", "Shapemill cannot keep these:", *lines)


def report(outcome: Outcome, kind: EditKind) -> Words | None:
    """Say what the map itself does not show of an edit."""
    why = outcome.why if isinstance(outcome, Refused) else ""
    changed = max(len(outcome.placed), len(outcome.removed))
    if kind == EditKind.EMPTY:
        paint = f", and poured away {_litres(outcome.dropped)}" if outcome.dropped else ""
        return Words(f"Cleared the contents{paint}.", "accent", "check")
    gone = [f"{outcome.lost:,} shape{'s' * (outcome.lost > 1)}"] * bool(outcome.lost)
    gone += [_litres(outcome.dropped)] * bool(outcome.dropped)
    warnings = [f"Dropped {' and '.join(gone)}."] if gone else []
    if why and kind == EditKind.MOVE:
        warnings.append(f"Nothing was moved. {why}.")
    elif why and changed:
        warnings.append(f"Some were left out. {why}.")
    if warnings:
        return Words(" ".join(warnings), "caution", "warning")
    if kind in (EditKind.UNDO, EditKind.REDO):
        count = max(outcome.placed.count, outcome.removed.count) or changed
        done = f"{kind.name.capitalize()}: {counted(count)}"
        return Words(done if changed else f"Nothing to {kind.name.lower()}", "accent", "undo")
    return None


def _litres(by_letter: dict[str, float]) -> str:
    return " and ".join(litres_of(*amount) for amount in by_letter.items()) + " paint"
