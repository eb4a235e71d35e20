"""Turns the bytes that a shapez 2 building carries into our line of text."""

import base64
import struct
from collections.abc import Callable

from game.catalog.kind import Kind, Setting
from game.catalog.settings import COMPARISONS, check_setting
from game.errors import InputError


def decode_setting(kind: Kind, encoded: str) -> str:
    """Read the base64 settings of a kind that has any."""
    try:
        data = base64.b64decode(encoded, validate=True)
        text = _READERS[kind.setting](data) if data else ""
    except (ValueError, LookupError, struct.error):
        raise InputError(f"{kind.title}: its settings are damaged") from None
    check_setting(kind, text)
    return text


def _text(data: bytes) -> str:
    (length,) = struct.unpack_from("<h", data)
    (text,) = struct.unpack_from(f"{max(length, 0)}s", data, 2)
    return str(text, "utf-8")


def _shape(data: bytes) -> str:
    return _text(data[2:]) if data[0] and data[1] else ""


def _colour(data: bytes) -> str:
    return chr(data[1]) if data[0] else ""


def _signal(data: bytes) -> str:
    match data[0]:
        case 3:
            return str(struct.unpack_from("<i", data, 1)[0])
        case 6:
            return _shape(data[1:])
        case 7:
            return _colour(data[1:])
        case tag:
            return {0: "", 1: "null", 2: "conflict", 4: "0", 5: "1"}[tag]


_READERS: dict[Setting, Callable[[bytes], str]] = {
    Setting.TEXT: _text,
    Setting.SHAPE: _shape,
    Setting.COLOUR: _colour,
    Setting.SIGNAL: _signal,
    Setting.SWITCH: lambda data: "on" if data[0] else "",
    Setting.COMPARISON: lambda data: dict(enumerate(COMPARISONS, 1))[data[0]],
    Setting.GOAL: lambda data: str(data[0]),
}
