"""Writes the few instructions that kernels need and Python cannot express.

Each imports LLVM for itself, since a command that compiles nothing has no use for it.
"""

from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

LINKED: dict[str, NDArray[Any]] = {}
"""The arrays that machine code refers to by a symbol."""


def linked_array(name: str, array: NDArray[Any]) -> Callable[[Any], Any]:
    LINKED[name] = array

    def define(types: Any) -> Any:
        from numba import typeof

        return typeof(array).copy(readonly=True)(), generate

    def generate(context: Any, builder: Any, signature: Any, _: Any) -> Any:
        from llvmlite import ir

        module = builder.module
        symbol = module.globals.get(name) or ir.GlobalVariable(module, ir.IntType(8), name)
        made = context.make_array(signature.return_type)(context, builder)
        shape, strides, (size,) = (
            [ir.IntType(64)(n) for n in numbers]
            for numbers in (array.shape, array.strides, [array.itemsize])
        )
        data = builder.bitcast(symbol, made.data.type)
        context.populate_array(
            made, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
        )
        return made._getvalue()

    return define


def atomic_add(types: Any, array: Any, amount: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        return builder.atomic_rmw("add", data, values[1], "monotonic")

    return types.int64(array, types.int64), generate


def prefetch_row(types: Any, array: Any, index: Any) -> Any:
    from llvmlite import ir

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        address = builder.bitcast(builder.gep(data, [values[1]]), pointer)
        builder.call(hint, [address, word(0), word(3), word(1)])

    return types.void(array, types.int64), generate


def compare_lanes(types: Any, array: Any, limit: Any) -> Any:
    from llvmlite import ir

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        vector = ir.VectorType(ir.IntType(64), array.shape[0])
        limits = vector(ir.Undefined)
        for index in range(vector.count):
            limits = builder.insert_element(limits, values[1], ir.IntType(32)(index))
        loaded = builder.load(builder.bitcast(data, vector.as_pointer()), align=8)
        bits = builder.bitcast(builder.icmp_signed("<", loaded, limits), ir.IntType(vector.count))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(array, types.int64), generate


def count_trailing_zeros(types: Any, number: Any) -> Any:
    from llvmlite import ir

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(0))

    kind = types.unliteral(number)
    return kind(kind), generate
