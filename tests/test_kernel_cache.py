import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from game import kernel_cache

PROGRAM = """
from game.kernels import kernel, uncompiled

@kernel
def double(number):
    return 2 * number

lacking = len(uncompiled())
print(lacking, double(21), sum(double.stats.cache_hits.values()))
"""


def launch(folder):
    """How many kernels the cache lacked, the kernel's result, and how many were loaded."""
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(folder)}
    root = Path(kernel_cache.__file__).parent.parent
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], env=environment, cwd=root, capture_output=True, check=True
    )
    return tuple(map(int, done.stdout.split()))


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_file_that_was_cut_short_is_compiled_again(tmp_path, share):
    assert launch(tmp_path) == (1, 42, 0)
    [file] = tmp_path.glob("kernels/*/*")
    os.truncate(file, int(file.stat().st_size * share))
    assert launch(tmp_path) == (1, 42, 0)
    assert launch(tmp_path) == (0, 42, 1)


def test_a_cache_that_cannot_be_written_stops_nothing(tmp_path):
    (tmp_path / "kernels").write_text("not a folder")
    assert launch(tmp_path) == (1, 42, 0)


def test_compiling_deletes_the_folders_that_have_long_been_unused(tmp_path):
    for name, days in (("old", kernel_cache.KEPT_DAYS + 1), ("recent", kernel_cache.KEPT_DAYS - 1)):
        folder = tmp_path / "kernels" / name
        folder.mkdir(parents=True)
        (folder / "some.code").write_bytes(b"code")
        os.utime(folder, (time.time() - days * 86_400,) * 2)
    launch(tmp_path)
    assert not (tmp_path / "kernels/old").exists()
    assert (tmp_path / "kernels/recent/some.code").exists()


def test_a_cache_follows_all_the_source_that_its_module_is_built_on():
    assert {"game.kernels", "game.shapes.value"} <= set(
        kernel_cache.sources_under("game.shapes.operations")
    )
