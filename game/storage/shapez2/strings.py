"""Packs a shapez 2 string, `SHAPEZ2-<format>-<base64 of gzip>$`, and finds one in text."""

import base64
import binascii
import re
import zlib

from game.errors import InputError

FORMATS = range(1, 6)
MAX_TEXT_BYTES = 64 * 2**20
MAX_JSON_BYTES = 512 * 2**20

_GZIP = zlib.MAX_WBITS | 16
_UNPACKED_AT_ONCE = 2**12
_NOISE = bytes([*range(ord("!")), ord(">"), *range(ord("~") + 1, 256)])
"""Wrapping, quoting and saving add these bytes to a string: `>`, and all but visible ASCII."""
_START = re.compile(rb"SHAPEZ2-(\d{1,9})-(?=H4sI)")
"""Base64 of gzip always begins so, which tells a string from a mention of one."""
_BODY = re.compile(rb"([A-Za-z0-9+/=]*+)(\$|\[.*?\]_\d++\$)?")
"""Format 5 has a trailer of icons before the `$`."""

_CUT_SHORT = "the blueprint is cut short: copy it again, from SHAPEZ2 up to the final $"
_DAMAGED = "the blueprint is damaged: part of its text is missing or was changed"


def pack(document: bytes) -> str:
    """The string in format 4, which is refused if `unpack` would refuse it for its size."""
    if len(document) <= MAX_JSON_BYTES:
        payload = base64.b64encode(zlib.compress(document, wbits=_GZIP))
        text = f"SHAPEZ2-4-{payload.decode()}$"
        if len(text) <= MAX_TEXT_BYTES:
            return text
    raise InputError(
        f"too large for a blueprint: the limit is {MAX_TEXT_BYTES >> 20} MB, "
        f"and {MAX_JSON_BYTES >> 20} MB unpacked"
    )


def unpack(text: bytes) -> bytes:
    """The JSON of the one blueprint in the text."""
    if len(text) > MAX_TEXT_BYTES:
        raise InputError(f"too large for a blueprint: the limit is {MAX_TEXT_BYTES >> 20} MB")
    try:
        # Some sites drop the padding, and more than is needed does no harm.
        packed = base64.b64decode(_payload(text.translate(None, _NOISE)) + b"==")
        return zlib.decompress(packed, _GZIP, _unpacked_size(packed))
    except (binascii.Error, zlib.error):
        raise InputError(_DAMAGED) from None


def _unpacked_size(packed: bytes) -> int:
    """Count the bytes without keeping them, since gzip can unpack to a thousand times its size."""
    gzip, size = zlib.decompressobj(_GZIP), 0
    for start in range(0, len(packed), _UNPACKED_AT_ONCE):
        size += len(gzip.decompress(packed[start : start + _UNPACKED_AT_ONCE]))
        if size > MAX_JSON_BYTES:
            raise InputError(
                f"the blueprint unpacks to more than {MAX_JSON_BYTES >> 20} MB, the limit"
            )
        if gzip.eof:
            break
    return size


def _payload(text: bytes) -> bytes:
    start = _START.search(text)
    if not start:
        if b"SHAPEZ2-" in text:
            raise InputError(_DAMAGED if b"$" in text else _CUT_SHORT)
        if not text:
            raise InputError("there is nothing in it")
        raise InputError("not a shapez 2 blueprint: no text in it begins with SHAPEZ2-")
    body = _BODY.match(text, start.end())
    assert body
    # A reply often quotes the string that it passes on.
    rest = text[start.end() :]
    if body[2]:
        rest = rest.replace(start[0] + body[0], b"")
    if others := len(_START.findall(rest)):
        raise InputError(f"it holds {others + 1} blueprints: keep only the one that you want")
    number = int(start[1])
    if number not in FORMATS:
        raise InputError(f"blueprint format {number} is not supported, only 1 to {FORMATS[-1]}")
    if not body[2]:
        raise InputError(_DAMAGED if b"$" in text[body.end() :] else _CUT_SHORT)
    return body[1]
