"""Gives any text a file name that is safe on every system, and gets the text back.

A plain name is its own file name. Any other gets what is readable of it and a hash, and the text
itself goes in a small file alongside.
"""

import hashlib
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from game.errors import InputError
from game.storage.disk.replacing import replacing

MAX_NAME_LENGTH = 10_000

_MAX_PLAIN_BYTES = 80
_PLAIN = re.compile(r"\w[\w ,.()+&'!=#-]*(?<![ .])")
_RESERVED = re.compile(r"(con|prn|aux|nul|(com|lpt)\w) *(\..*)?|.*\.(spz2bp|png|name)", re.I)
"""These names are devices on Windows, or look like a file that accompanies another name."""


def checked(name: str) -> str:
    if not name:
        raise InputError("a name cannot be empty")
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"a name cannot be longer than {MAX_NAME_LENGTH:,} characters")
    return name


def claim_path(parent: Path, name: str, suffix: str = "") -> Path:
    """Find a path in `parent` that no file has, even where case is ignored.

    `name_of` gives the name back from that path.
    """
    taken = {_folded(path.name) for path in parent.iterdir()}
    if _is_plain(checked(name)) and _folded(name + suffix) not in taken:
        return parent / (name + suffix)
    path = parent / (_stand_in(name) + suffix)
    if _folded(path.name) in taken:
        raise InputError(f"the file {path.name} is in the way")
    with replacing(name_file(path)) as file:
        file.write(_encoded(name))
    return path


def stem_for(name: str) -> str:
    """Give a safe file name, from which the text cannot always be got back."""
    return name if _is_plain(name) else _stand_in(name)


def name_of(path: Path, suffix: str = "") -> str:
    stem = path.name[: len(path.name) - len(suffix)]
    with suppress(OSError, UnicodeError):
        if "~" in stem and name_file(path).is_file():
            with name_file(path).open("rb") as file:
                name = file.read(4 * MAX_NAME_LENGTH).decode(errors="surrogatepass")
            if _stand_in(name) == stem:
                return name
    return stem


def name_file(path: Path) -> Path:
    return path.with_name(path.name + ".name")


def _is_plain(name: str) -> bool:
    return bool(
        len(_encoded(name)) <= _MAX_PLAIN_BYTES
        and _PLAIN.fullmatch(name)
        and not _RESERVED.fullmatch(name)
        and unicodedata.is_normalized("NFD", name)  # Some file systems decompose accents.
    )


def _stand_in(name: str) -> str:
    readable = "-".join(re.findall("[A-Za-z0-9]+", unicodedata.normalize("NFKD", name)))[:40]
    return f"{readable or 'named'}~{hashlib.sha256(_encoded(name)).hexdigest()[:12]}"


def _encoded(name: str) -> bytes:
    return name.encode(errors="surrogatepass")


def _folded(file_name: str) -> str:
    return unicodedata.normalize("NFD", file_name).casefold()
