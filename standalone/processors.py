"""The processors that the built game's kernels are compiled for.

Numba would use every instruction of the machine that builds. Here it is told a level of x86-64.
Level 3 has AVX2, which drawing needs for its speed. Level 2 is for the Atoms, Celerons and Pentiums
that lack it, and is the least that numpy itself runs on.
"""

import sys

import numpy as np


def usable_processors() -> list[str]:
    """LLVM's names for those whose code runs here, with the fastest first."""
    # numpy has asked the processor, and whether the system keeps its wide registers. LLVM knows
    # too, but is far slower to load.
    extensions = np.show_config("dicts")["SIMD Extensions"]
    present = extensions["baseline"] + extensions.get("found", [])
    levels = [f"x86-64-v{level}" for level in (3, 2) if f"X86_V{level}" in present]
    return levels or ["apple-m1" if sys.platform == "darwin" else "generic"]


def environment_for(processor: str) -> dict[str, str]:
    """Without an empty list of features, numba would add this machine's to the processor's own.

    The list is a comma, since Windows deletes an empty variable before other processes inherit it.
    """
    return {"NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": ","}
