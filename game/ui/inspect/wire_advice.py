"""What a card says of a wire building that is not wired so as to work."""

from collections.abc import Sequence

from game.catalog.kind import Logic
from game.shapes.signals import CONFLICT, NULL, Signal

_NO_CHANNEL = (
    "No channel",
    "Wire a constant to its channel side. A sender and a receiver with the same one are a pair.",
)
_NO_WIRE = "No wire", "Wire a shape or a number to its wanted side, and it opens."
_CONFLICT = "Conflict", "Two buildings give different signals to one wire."


def wire_trouble(logic: Logic, signals: Sequence[Signal]) -> tuple[str, str] | None:
    """Give a headline and a reason. A building with nothing linked has no signals."""
    if logic in (Logic.SENDER, Logic.RECEIVER) and (not signals or signals[0] == NULL):
        return _NO_CHANNEL
    if logic == Logic.FILTER and not signals:
        return _NO_WIRE
    return _CONFLICT if CONFLICT in signals else None
