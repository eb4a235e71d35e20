"""Keeps the kernels' machine code between launches.

Numba's own cache misses a change to a callee or constant in another file, and crashes on a file
that a power cut left short. Here a folder is named by all that its code follows from, and each
file starts with a checksum.
"""

import hashlib
import os
import pickle
import re
import shutil
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.serialize import dumps
from platformdirs import user_cache_path

KEPT_DAYS = 14
"""A folder that no launch has used for so long is deleted when another version compiles."""

_IMPORT = re.compile(r"^from (game[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


class KernelCache(NullCache):  # type: ignore[misc]
    """The files of one kernel, one for each signature. Numba calls the overload methods."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._module, self._name = function.__module__, function.__name__

    def is_filled(self) -> bool:
        files = list(_folder(self._module).glob(f"{self._name}-*.code"))
        return bool(files) and all(_read_whole(file) for file in files)

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        content = _read_whole(self._file(signature))
        return CompileResult._rebuild(context, *pickle.loads(content)) if content else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """A full or read-only disk only means that the next launch compiles again."""
        if compiled.library.has_dynamic_globals:
            raise TypeError(f"{self._name} holds an address, which no other launch could use")
        content = dumps(compiled._reduce())
        file = self._file(signature)
        with suppress(OSError):
            if not file.parent.exists():
                prune(file.parent.parent)
            file.parent.mkdir(parents=True, exist_ok=True)
            partial = file.with_suffix(f".{os.getpid()}")
            partial.write_bytes(_checksum(content) + content)
            partial.replace(file)

    def _file(self, signature: Any) -> Path:
        return _folder(self._module) / f"{self._name}-{_digest(signature)}.code"


def prune(root: Path) -> None:
    for folder in root.glob("*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > KEPT_DAYS * 86_400:
                shutil.rmtree(folder)


def _read_whole(file: Path) -> bytes | None:
    with suppress(OSError):
        stored = file.read_bytes()
        if stored[:4] == _checksum(stored[4:]):
            return stored[4:]
    return None


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


@cache
def _source(module: str) -> str:
    path = Path(__file__).parent.joinpath(*module.split(".")[1:])
    file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    return file.read_text(encoding="utf-8") if file.is_file() else ""


def sources_under(module: str) -> dict[str, str]:
    """The text of a module, and of every module of the game that it imports, however indirectly."""
    sources: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in sources and (text := _source(name)):
            sources[name] = text
            for package, names in _IMPORT.findall(text):
                waiting += [package, *(f"{package}.{word}" for word in re.findall(r"\w+", names))]
    return sources


@cache
def _folder(module: str) -> Path:
    compiler = numba.__version__, numba.config.BOUNDSCHECK, sys.implementation.cache_tag
    processor = cpu_target.target_context.codegen().magic_tuple()
    name = _digest((module, sorted(sources_under(module).items()), compiler, processor))
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("shapemill", appauthor=False)
    folder = Path(root, "kernels", name)
    with suppress(OSError):
        os.utime(folder)
    return folder
