"""Keeps what has been compiled between launches, and shares it between processes.

Numba's own cache misses a change to a callee or constant in another file, and crashes on a file
that a power cut left short. Here a folder is named by all that its code follows from, and each
file starts with a checksum.
"""

import os
import platform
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
from numba.core.registry import cpu_target
from platformdirs import user_cache_path

from game.kernels.fingerprint import described, digest, fingerprint, module_digest

KEPT_DAYS = 14
"""A folder that no launch has used for so long is deleted when another version compiles."""
CODE = ".code"
"""A kernel's machine code, which is all that a launch with a full cache reads."""
PART = ".part"
"""An inner function's LLVM bitcode, from which kernels are linked."""
SHIPPED = Path(__file__).with_name("shipped")
"""The standalone game has its kernels here, laid out as in the cache. It is only ever read."""
_COMPILER = [
    f"game.kernels.{name}"
    for name in ("dispatchers", "pipeline", "lowering", "arguments", "libraries")
]


def file_of(function: Callable[..., Any], arguments: Any, suffix: str) -> Path:
    types = digest([described_type(each) for each in arguments])
    return _folder(function) / f"{function.__name__}-{types}{suffix}"


def read(file: Path) -> bytes | None:
    for copy in (SHIPPED / file.parent.name / file.name, file):
        with suppress(OSError):
            stored = copy.read_bytes()
            if stored[4:] and stored[:4] == _checksum(stored[4:]):
                return stored[4:]
    return None


def write(file: Path, content: bytes) -> None:
    """A full or read-only disk only means that the next launch compiles again."""
    with suppress(OSError):
        _prune(file.parent.parent)
        file.parent.mkdir(parents=True, exist_ok=True)
        partial = file.with_suffix(f".{os.getpid()}")
        partial.write_bytes(_checksum(content) + content)
        partial.replace(file)


@cache
def described_type(kind: Any) -> object:
    """Numba's name for a bundle leaves out its module and the names of its fields."""
    if isinstance(kind, numba.types.BaseNamedTuple):
        return described(kind.instance_class), [described_type(each) for each in kind]
    if isinstance(kind, numba.types.BaseTuple):
        return [described_type(each) for each in kind]
    return repr(kind)


@cache
def _prune(root: Path) -> None:
    for folder in root.glob("*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > KEPT_DAYS * 86_400:
                shutil.rmtree(folder)


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)


@cache
def _folder(function: Callable[..., Any]) -> Path:
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("shapemill", appauthor=False)
    folder = Path(root, "kernels", digest((fingerprint(function), _compiler())))
    with suppress(OSError):
        os.utime(folder)
    return folder


@cache
def _compiler() -> str:
    versions = numba.__version__, sys.implementation.cache_tag, [*map(module_digest, _COMPILER)]
    # The first is the triple, which on macOS changes with each release of the system.
    _, *processor = cpu_target.target_context.codegen().magic_tuple()
    return digest((versions, numba.config.BOUNDSCHECK, sys.platform, platform.machine(), processor))
