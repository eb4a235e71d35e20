import os
import subprocess
import sys
import time
from collections import namedtuple
from enum import IntEnum, IntFlag
from pathlib import Path
from types import ModuleType

import numba
import pytest

from game.kernels import cache
from game.kernels.cache import described_type
from game.kernels.fingerprint import described, fingerprint

PROGRAM = """
from game.kernels import dispatchers, inner, kernel

@inner
def twice(number):
    return 2 * number

@kernel
def double(number):
    return twice(number)

compiled, lowered = [], dispatchers.lowered
dispatchers.lowered = lambda *args, **options: compiled.append(1) or lowered(*args, **options)
print(double(21), len(compiled))
"""


SPANS = """
import sys
from game.kernels import inner, kernel

@inner
def start_of(span):
    return span.start

@inner
def stop_of(span):
    return span.stop

@kernel
def start(a, b):
    return start_of(range(a, b))

@kernel
def stop(a, b):
    return stop_of(range(a, b))

@kernel
def length(a, b):
    return stop_of(range(a, b)) - start_of(range(a, b))

print(globals()[sys.argv[1]](3, 10))
"""


def launch(folder, program=PROGRAM, *arguments):
    """`PROGRAM` gives its kernel's result, and how many functions were compiled."""
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(folder)}
    root = Path(cache.__file__).parents[2]
    command = [sys.executable, "-c", program, *arguments]
    done = subprocess.run(command, env=environment, cwd=root, capture_output=True, check=True)
    return tuple(map(int, done.stdout.split()))


@pytest.mark.parametrize("share", [0, 0.5])
@pytest.mark.long
def test_a_file_that_was_cut_short_is_compiled_again(tmp_path, share):
    assert launch(tmp_path) == (42, 2)
    for damaged, compiled in (("*.code", 1), ("*", 2)):
        for file in tmp_path.glob(f"kernels/*/{damaged}"):
            os.truncate(file, int(file.stat().st_size * share))
        assert launch(tmp_path) == (42, compiled)
    assert launch(tmp_path) == (42, 0)


@pytest.mark.long
def test_a_cache_that_cannot_be_written_stops_nothing(tmp_path):
    (tmp_path / "kernels").write_text("not a folder")
    assert launch(tmp_path) == (42, 2)


def test_parts_from_different_processes_keep_their_own_functions_of_numba(tmp_path):
    """Numba gives both attributes' getters one name, apart from a count of the process's own."""
    results = [launch(tmp_path, SPANS, name) for name in ("start", "stop", "length")]
    assert results == [(3,), (10,), (7,)]


@pytest.mark.parametrize("damaged", [b"", bytes(4), b"no checksum"])
def test_a_shipped_kernel_is_used_unless_it_is_damaged(tmp_path, monkeypatch, damaged):
    monkeypatch.setattr(cache, "SHIPPED", tmp_path / "shipped")
    shipped, own = (tmp_path / place / "folder/some.code" for place in ("shipped", "kernels"))
    cache.write(shipped, b"shipped")
    assert cache.read(own) == b"shipped"
    shipped.write_bytes(damaged)
    assert cache.read(own) is None
    cache.write(own, b"compiled again")
    assert cache.read(own) == b"compiled again" and shipped.read_bytes() == damaged


def test_compiling_deletes_the_folders_that_have_long_been_unused(tmp_path):
    for name, days in (("old", cache.KEPT_DAYS + 1), ("recent", cache.KEPT_DAYS - 1)):
        folder = tmp_path / "kernels" / name
        folder.mkdir(parents=True)
        (folder / "some.code").write_bytes(b"code")
        os.utime(folder, (time.time() - days * 86_400,) * 2)
    launch(tmp_path)
    assert not (tmp_path / "kernels/old").exists()
    assert (tmp_path / "kernels/recent/some.code").exists()


SOURCE = """
from enum import IntEnum
import numpy as np
from game.kernels import inner

class Way(IntEnum):
    LEFT = 1

STEP, TABLE, UNUSED = 2, np.array([3, 4]), 5

@inner
def callee(number):
    'Adds.'
    return number + STEP + TABLE[0] + Way.LEFT + 6

def caller(number):
    return callee(number)  # a comment
"""


def fingerprint_of(source):
    scope = {"__name__": "example"}
    exec(source, scope)
    return fingerprint(scope["caller"])


@pytest.mark.parametrize("number", "12346")
def test_a_kernel_is_compiled_again_when_anything_that_it_uses_changes(number):
    assert fingerprint_of(SOURCE.replace(number, "9")) != fingerprint_of(SOURCE)


@pytest.mark.parametrize("text", ["5", "Adds.", "a comment"])
def test_a_kernel_is_not_compiled_again_for_what_it_does_not_use(text):
    assert fingerprint_of("\n" + SOURCE.replace(text, "9")) == fingerprint_of(SOURCE)


@pytest.mark.parametrize(
    ("kind", "one", "other"), [(IntEnum, 1, 2), (IntFlag, 1, 2), (IntFlag, 0, 3)]
)
def test_a_kernel_is_compiled_again_when_an_alias_in_an_enum_changes(kind, one, other):
    before, after = (kind("Way", {"LEFT": 1, "RIGHT": 2, "USUAL": n}) for n in (one, other))
    assert described(before) != described(after)


def test_a_kernel_is_compiled_again_when_a_constant_changes_two_modules_deep():
    package = ModuleType("game.package")
    package.module = module = ModuleType("game.package.module")
    module.package, descriptions = package, []
    for module.LIMIT in (1, 2):
        descriptions.append(described(package, ("package", "module", "LIMIT")))
    assert descriptions[0] != descriptions[1]


@pytest.mark.parametrize("held", [lambda pair: pair, lambda pair: (pair, pair), lambda p: (p, 1)])
def test_bundles_whose_fields_differ_only_in_order_are_told_apart(held):
    one, other = (held(namedtuple("Pair", fields)(1, 2)) for fields in ("x y", "y x"))
    assert described_type(numba.typeof(one)) != described_type(numba.typeof(other))
