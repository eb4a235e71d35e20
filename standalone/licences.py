"""Gathers the licences of all that the built game holds into one text."""

import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

_HERE = Path(__file__).parent
_LICENCE = re.compile(r"licen[cs]e|copying|notice|lgpl", re.IGNORECASE)
_RULE = "=" * 80


def licences_of(modules: Iterable[str]) -> str:
    owners = packages_distributions()
    libraries = {name for each in modules for name in owners.get(each.partition(".")[0], ())}
    python = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    parts = [
        _part("Shapemill", _HERE.parent / "LICENSE"),
        _part(f"Python {sys.version.split()[0]}", next(Path(python).glob("LICENSE*.txt"))),
        *(part for name in sorted(libraries - {"shapemill"}) for part in _parts_of(name)),
        (_HERE / "notices.txt").read_text("utf-8"),
    ]
    return "\n".join(parts)


def _parts_of(name: str) -> Iterator[str]:
    library = distribution(name)
    files = [
        file
        for file in library.files or ()
        if _LICENCE.search(file.name) and file.suffix not in (".py", ".pyc")
    ]
    if not files:
        raise LookupError(f"{name} would be in the game, but has no licence file")
    for file in files:
        yield _part(f"{name} {library.version}: {file}", Path(file.locate()))


def _part(heading: str, file: Path) -> str:
    return f"{_RULE}\n{heading}\n{_RULE}\n\n{file.read_text('utf-8', errors='replace')}"
