"""The zip around a save. No size that it claims is believed until the bytes have been seen."""

import zlib
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from game.errors import InputError

_START = b"PK\x03\x04"
_COMPRESSION_LEVEL = 1
"""The default level takes three times as long, for a file that is only a quarter smaller."""
_READ_AT_ONCE = 2**20
_FAULTS = (BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)
"""All that `zipfile` raises for damaged bytes."""


def is_save(path: Path) -> bool:
    """Whether the file begins as a save does. If it cannot be read, a reader will say why."""
    try:
        if not path.is_file():  # looking into a pipe would use up its start
            return False
        with path.open("rb") as file:
            return file.read(len(_START)) == _START
    except OSError:
        return False


def open_zip(file: BinaryIO) -> ZipFile:
    start = file.read(len(_START))
    if not start:
        raise InputError("there is nothing in it")
    if not _START.startswith(start):
        raise InputError("not a Shapemill save")
    try:
        return ZipFile(file)
    except _FAULTS:
        raise InputError("the save is cut short or damaged: its end is not readable") from None


def write_member(archive: ZipFile, name: str, data: bytes | memoryview, how: int) -> None:
    # A bare ZipInfo has no date, so the same save is always the same bytes.
    archive.writestr(ZipInfo(name), data, how, _COMPRESSION_LEVEL)


def read_member(archive: ZipFile, name: str, limit: int) -> bytearray:
    if name not in archive.namelist():
        raise InputError(f"{name} is missing")
    entry, data = archive.getinfo(name), bytearray()
    check_size(name, entry.file_size, limit)
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError(f"{name} is compressed with something other than deflate")
    try:
        with archive.open(entry) as member:
            # Reading on to the end is what compares the checksum.
            while more := member.read(_READ_AT_ONCE):
                data += more
    except _FAULTS:
        raise InputError(f"{name} is not what was written") from None
    return data


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{name} is larger than {limit:,} bytes")
