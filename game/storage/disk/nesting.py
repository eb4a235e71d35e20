"""Measures JSON before it is decoded, when each `[]` would grow into an object 30 times as big."""

import numpy as np

from game.errors import InputError

MAX_NESTING = 64
MAX_CONTAINERS = 12_000_000
"""This many lists and objects allow three for each entry of the largest blueprint."""

_UNMARKED = bytes(set(range(256)) - set(b'"[]{}'))
_STEPS = np.zeros(256, np.int8)
_STEPS[list(b"[{")], _STEPS[list(b"]}")] = 1, -1
_MEASURED_AT_ONCE = 2**18


def check_nesting(document: bytes | bytearray) -> None:
    """Refuse JSON that is too deep or has too many containers. The decoder checks its syntax."""
    depth = containers = 0
    is_in_text, escape = False, b""
    for start in range(0, len(document), _MEASURED_AT_ONCE):
        part = (escape + document[start : start + _MEASURED_AT_ONCE]).replace(b"\\\\", b"")
        escape = b"\\" if part.endswith(b"\\") else b""
        # Most strings hold no bracket, and are dropped here as a bare pair of quotes.
        kept = part.replace(b'\\"', b"").translate(None, _UNMARKED).replace(b'""', b"")
        if not kept:
            continue
        marks = np.frombuffer(kept, np.uint8)
        in_text = np.logical_xor.accumulate(marks == ord('"')) ^ is_in_text
        steps = _STEPS[marks] * ~in_text
        depths = depth + steps.cumsum()
        depth, is_in_text = depths[-1], in_text[-1]
        containers += int(np.count_nonzero(steps > 0))
        if depths.max() > MAX_NESTING:
            raise InputError(f"its JSON is nested more than {MAX_NESTING} deep, the limit")
        if containers > MAX_CONTAINERS:
            raise InputError(
                f"its JSON has more than {MAX_CONTAINERS:,} lists and objects, the limit"
            )
