"""The decorators behind which all of numba's options live.

Kernels release the GIL and cannot allocate: numba would otherwise count references to every
array passed between them, which makes the lane kernel several times slower. A plain Python
wrapper allocates, checks, and then calls. Set NUMBA_BOUNDSCHECK=1 to check every index.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import binding as llvm
from llvmlite import ir
from numba.core.registry import CPUDispatcher
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic
from numpy.typing import NDArray

from game.kernel_cache import KernelCache
from game.kernel_fingerprint import digest

Function = TypeVar("Function", bound=Callable[..., Any])

Records = Any
"""A structured array. Kernels read its fields as attributes, which numpy's types cannot express."""
Record = Any
"""One row of a structured array, which kernels hold by reference."""
Ints = NDArray[np.integer[Any]]

_OPTIONS = {"nopython": True, "nogil": True, "_nrt": False, "error_model": "numpy"}
_kernels: list[Any] = []


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep its machine code between launches."""
    compiled = numba.jit(no_cfunc_wrapper=True, **_OPTIONS)(function)
    compiled._cache = KernelCache(function)
    _kernels.append(compiled)
    return cast(Function, compiled)


def linked(name: str, array: NDArray[Any]) -> Callable[[], Any]:
    """A function that gives kernels an array which changes while the game runs.

    Numba would copy a global array into the machine code. This one is a symbol that is linked when
    the code is loaded, so it must keep its size and stay alive.
    """
    llvm.add_symbol(f"shapemill_{name}", array.ctypes.data)
    kind = numba.typeof(array).copy(readonly=True)

    def generate(context: Any, builder: Any, *_: Any) -> Any:
        symbol = builder.module.globals.get(f"shapemill_{name}") or ir.GlobalVariable(
            builder.module, ir.IntType(8), f"shapemill_{name}"
        )
        made = context.make_array(kind)(context, builder)
        shape, strides, (size,) = (
            [context.get_constant(numba.intp, n) for n in numbers]
            for numbers in (array.shape, array.strides, [array.itemsize])
        )
        data = builder.bitcast(symbol, made.data.type)
        context.populate_array(
            made, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
        )
        return made._getvalue()

    def define(_: Any) -> Any:
        return kind(), generate

    define.__name__ = f"{name}_{digest((array.dtype.descr, array.shape))}"
    return cast(Callable[[], Any], intrinsic(define))


def uncompiled() -> list[Callable[..., Any]]:
    """The kernels imported so far that the cache lacks."""
    return [each for each in _kernels if not each._cache.is_filled()]


def inner(function: Function) -> Function:
    """Compile a function that only kernels call. Signed and small integers arrive as int64."""
    options = {**_OPTIONS, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, _Inner(function, targetoptions=options))


def inlined(function: Function) -> Function:
    """An `inner` function for hot loops, where a call would copy every array of a bundle."""
    compiled: Any = inner(function)
    compiled.targetoptions["forceinline"] = True
    return cast(Function, compiled)


def _atomic_add(_: Any, array: Any, amount: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        return builder.atomic_rmw("add", data, values[1], "monotonic")

    return numba.int64(array, numba.int64), generate


fetch_and_add: Callable[[Ints, int], int] = intrinsic(_atomic_add)
"""Add to the first element of an int64 array atomically, and return what it held before."""


def _prefetch_row(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        address = builder.bitcast(builder.gep(data, [values[1]]), pointer)
        builder.call(hint, [address, word(0), word(3), word(1)])

    return numba.void(array, numba.int64), generate


prefetch: Callable[[Records, int], None] = intrinsic(_prefetch_row)
"""Start loading a row into the cache."""


def _compare_lanes(_: Any, array: Any, limit: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        vector = ir.VectorType(ir.IntType(64), array.shape[0])
        limits = vector(ir.Undefined)
        for index in range(vector.count):
            limits = builder.insert_element(limits, values[1], ir.IntType(32)(index))
        loaded = builder.load(builder.bitcast(data, vector.as_pointer()), align=8)
        bits = builder.bitcast(builder.icmp_signed("<", loaded, limits), ir.IntType(vector.count))
        return builder.zext(bits, ir.IntType(64))

    return numba.int64(array, numba.int64), generate


below: Callable[[Ints, int], int] = intrinsic(_compare_lanes)
"""A bit for each element of a record's int64 array that is less than a limit."""
lowest_bit: Callable[[int], int] = trailing_zeros


class _Inner(CPUDispatcher):  # type: ignore[misc]
    """Compiles once, where numba would compile for each integer width and each constant."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        template, pysig, args, kws = super().get_call_template([_widen(a) for a in args], kws)
        template.cases = [case for case in template.cases if case.args == tuple(args)]
        return template, pysig, args, kws

    def __call__(self, *args: Any) -> Any:
        raise TypeError(f"{self.__name__} can only be called from a kernel")


def _widen(argument: Any) -> Any:
    argument = numba.types.unliteral(argument)
    if isinstance(argument, numba.types.Integer) and argument != numba.uint64:
        return numba.int64
    return argument
