"""Builds the game for this system, in `dist`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import PyInstaller.__main__

from standalone.icon import SUFFIX, write_icon
from standalone.processors import environment_for, usable_processors

ROOT = Path(__file__).resolve().parents[1]
WORK, DIST = ROOT / "build" / "standalone", ROOT / "dist"
KERNELS, ICON, LICENCES = WORK / "kernels", WORK / f"Shapemill{SUFFIX}", WORK / "Licences.txt"


def build() -> None:
    if usable_processors() == ["x86-64-v2"]:
        sys.exit("Kernels are compiled by running them, so building needs a processor with AVX2.")
    shutil.rmtree(KERNELS, ignore_errors=True)
    for processor in usable_processors():
        print(f"Compiling the kernels for {processor} ...", flush=True)
        _compile_for(processor)
    write_icon(ICON)
    print("Packing ...", flush=True)
    places = "--workpath", str(WORK), "--distpath", str(DIST)
    spec = str(ROOT / "standalone" / "shapemill.spec")
    PyInstaller.__main__.run([spec, "--noconfirm", "--log-level", "WARN", *places])
    if sys.platform == "darwin":
        shutil.rmtree(DIST / "Shapemill")  # The app has a copy of all of it.
    else:
        shutil.copy(LICENCES, DIST / "Shapemill")
    if sys.platform == "linux":
        shutil.copy(ICON, DIST / "Shapemill")  # A program there cannot hold its icon.
    print(f"The game is in {DIST}")


def _compile_for(processor: str) -> None:
    """Numba's other settings, such as bounds checks, are left out, since no player has them."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("NUMBA_") or name == "NUMBA_CACHE_DIR"
    }
    command = [sys.executable, "-m", "standalone.kernels", str(KERNELS)]
    subprocess.run(command, cwd=ROOT, env=kept | environment_for(processor), check=True)


if __name__ == "__main__":
    build()
