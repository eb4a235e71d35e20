"""Kernels: how a function is declared as one, and is compiled, cached and loaded.

Kernels release the GIL and cannot allocate: numba would otherwise count references to every
array passed between them, which makes the lane kernel several times slower. A plain Python
wrapper allocates, checks, and then calls. Set NUMBA_BOUNDSCHECK=1 to check every index.

Declaring a kernel does not import numba. The first call of one does.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from game.kernels import instructions
from game.kernels.declared import KERNELS, Inner, Intrinsic, Kernel
from game.kernels.fingerprint import digest

Function = TypeVar("Function", bound=Callable[..., Any])

Records = Any
"""A structured array. Kernels read its fields as attributes, which numpy's types cannot express."""
Record = Any
"""One row of a structured array, which kernels hold by reference."""
Ints = NDArray[np.integer[Any]]


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. To another kernel it is an `inner` function."""
    KERNELS.append(Kernel(function))
    return cast(Function, KERNELS[-1])


def brief(function: Function) -> Function:
    """A `kernel` that keeps the GIL. It suits the main thread's small steps, which take less time
    than winning the GIL back from a busy simulation thread."""
    KERNELS.append(Kernel(function, keeps_gil=True))
    return cast(Function, KERNELS[-1])


def inner(function: Function) -> Function:
    """Compile a function that only kernels call. Signed and small integers arrive as int64."""
    return cast(Function, Inner(function))


def inlined(function: Function) -> Function:
    """An `inner` function for hot loops, which is never left as a call."""
    return cast(Function, Inner(function, is_inlined=True))


def intrinsic(define: Callable[..., Any]) -> Callable[..., Any]:
    """Like numba's, but `define` first takes the module `numba.types`, and no typing context."""
    return Intrinsic(define)


def linked(name: str, array: NDArray[Any]) -> Callable[[], Any]:
    """A function that gives kernels an array which changes while the game runs.

    Numba would copy a global array into the machine code. This one is a symbol that is linked when
    the code is loaded, so it must keep its size and stay alive.
    """
    define = instructions.linked_array(f"shapemill_{name}", array)
    define.__name__ = f"{name}_{digest((array.dtype.descr, array.shape))}"
    return intrinsic(define)


fetch_and_add: Callable[[Ints, int], int] = intrinsic(instructions.atomic_add)
"""Add to the first element of an int64 array atomically, and return what it held before."""
prefetch: Callable[[Records, int], None] = intrinsic(instructions.prefetch_row)
"""Start loading a row into the cache."""
below: Callable[[Ints, int], int] = intrinsic(instructions.compare_lanes)
"""A bit for each element of a record's int64 array that is less than a limit."""
lowest_bit: Callable[[int], int] = intrinsic(instructions.count_trailing_zeros)
