"""Turns the bytes that a shapez 2 building carries into our line of text, and back."""

import base64
import re
import struct
from collections.abc import Callable

from game.catalog.kind import Kind, Setting
from game.catalog.settings import COMPARISONS, check_setting
from game.errors import InputError
from game.shapes.codes import parse_shape, shape_code
from game.shapes.value import NOTHING

_BARE_SIGNALS = {0: "", 1: "null", 2: "conflict", 4: "0", 5: "1"}
"""The signals that are a tag and no more."""
_INTEGER = re.compile("-?[0-9]+")
_SHAPEZ2_GOALS = 2


def decode_setting(kind: Kind, encoded: str) -> str:
    """Read the base64 settings of a kind that has any."""
    try:
        data = base64.b64decode(encoded, validate=True)
        text = _READERS[kind.setting](data) if data else ""
    except (ValueError, LookupError, struct.error):
        raise InputError(f"{kind.title}: its bytes are damaged") from None
    check_setting(kind, text)
    return text


def encode_setting(kind: Kind, text: str) -> str | None:
    """The base64 settings for a valid text, or None where shapez 2 cannot hold it."""
    if not _fits_shapez2(kind.setting, text):
        return None
    data = _ALWAYS_CARRIED.get(kind.art) or _WRITERS[kind.setting](text)
    return base64.b64encode(data).decode()


def _fits_shapez2(setting: Setting, text: str) -> bool:
    match setting:
        case Setting.SIGNAL if _INTEGER.fullmatch(text):
            return -(2**31) <= int(text) < 2**31
        case Setting.GOAL:
            return int(text or 0) < _SHAPEZ2_GOALS
        case Setting.CHANNEL:
            return not text
    return True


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
            return _BARE_SIGNALS[tag]


_READERS: dict[Setting, Callable[[bytes], str]] = {
    Setting.TEXT: _text,
    Setting.NAME: _text,
    Setting.SCHEDULE: _text,
    Setting.MODULE: _text,
    Setting.SHAPE: _shape,
    Setting.COLOUR: _colour,
    Setting.SIGNAL: _signal,
    Setting.SWITCH: lambda data: "on" if data[0] else "",
    Setting.COMPARISON: lambda data: dict(enumerate(COMPARISONS, 1))[data[0]],
    Setting.GOAL: lambda data: str(data[0]),
    Setting.CHANNEL: lambda _: "",
}


def _text_bytes(text: str) -> bytes:
    data = text.encode()
    return struct.pack("<h", len(data)) + data


def _shape_bytes(code: str) -> bytes:
    """shapez 2 has no code for the empty shape, and allows no spaces around one."""
    shape = parse_shape(code) if code else NOTHING
    return b"\0" if shape == NOTHING else b"\1\1" + _text_bytes(shape_code(shape))


def _colour_bytes(letter: str) -> bytes:
    return b"\1" + letter.encode() if letter else b"\0"


def _signal_bytes(text: str) -> bytes:
    if text in _BARE_SIGNALS.values():
        return bytes(tag for tag, bare in _BARE_SIGNALS.items() if bare == text)
    if _INTEGER.fullmatch(text):
        return struct.pack("<Bi", 3, int(text))
    return b"\7" + _colour_bytes(text) if len(text) == 1 else b"\6" + _shape_bytes(text)


_WRITERS: dict[Setting, Callable[[str], bytes]] = {
    Setting.NONE: lambda _: b"",
    Setting.TEXT: _text_bytes,
    Setting.NAME: _text_bytes,
    Setting.SCHEDULE: _text_bytes,
    Setting.MODULE: _text_bytes,
    Setting.SHAPE: _shape_bytes,
    Setting.COLOUR: _colour_bytes,
    Setting.SIGNAL: _signal_bytes,
    Setting.SWITCH: lambda text: bytes([bool(text)]),
    Setting.COMPARISON: lambda text: bytes([COMPARISONS.index(text or "=") + 1]),
    Setting.GOAL: lambda text: struct.pack("<B2xB", int(text or 0), 2),
    Setting.CHANNEL: lambda _: b"",
}
"""shapez 2 writes bytes for each of these, so a blank text gets the first choice."""
_ALWAYS_CARRIED = {"channel-receiver": b"\0\0\0\2"}
"""shapez 2 writes these bytes for these kinds, although it has no setting for them."""
