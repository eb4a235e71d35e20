"""Stirs state into a 64-bit fingerprint, and spaces out the trials of what does not repeat."""

import numpy as np

from game.kernels import Record, inlined

_FIRST_WAIT, _MOST_FAILURES = 60, 9
"""The wait before a trial doubles with each failure, from a second to over eight minutes."""


@inlined
def stirred(fingerprint: np.uint64, word: int | np.uint64) -> np.uint64:
    """Each step can be undone, so states that differ in one word never share a fingerprint."""
    mixed = (fingerprint ^ np.uint64(word)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD1342543DE82EF95)
    return np.uint64(mixed ^ mixed >> np.uint64(29))


@inlined
def fail(tried: Record, now: int) -> None:
    """End the trial of a cluster or a network."""
    tried.trial, tried.next_trial = 0, now + (_FIRST_WAIT << tried.failures)
    tried.failures = min(tried.failures + 1, _MOST_FAILURES)
