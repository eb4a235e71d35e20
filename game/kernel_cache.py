"""Keeps the kernels' machine code between launches.

Numba's own cache misses a change to a callee or constant in another file, and crashes on a file
that a power cut left short. Here a folder is named by all that its code follows from, and each
file starts with a checksum.
"""

import os
import pickle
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

from game.kernel_fingerprint import described_type, digest, fingerprint

KEPT_DAYS = 14
"""A folder that no launch has used for so long is deleted when another version compiles."""


class KernelCache(NullCache):  # type: ignore[misc]
    """The files of one kernel, one for each signature. Numba calls the overload methods."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._name = function, function.__name__

    def is_filled(self) -> bool:
        files = list(_folder(self._function).glob("*.code"))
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
        types = digest([described_type(each) for each in signature])
        return _folder(self._function) / f"{self._name}-{types}.code"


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


@cache
def _folder(function: Callable[..., Any]) -> Path:
    compiler = numba.__version__, numba.config.BOUNDSCHECK, sys.implementation.cache_tag
    processor = cpu_target.target_context.codegen().magic_tuple()
    name = digest((fingerprint(function), compiler, processor))
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("shapemill", appauthor=False)
    folder = Path(root, "kernels", name)
    with suppress(OSError):
        os.utime(folder)
    return folder
