"""How arrays are handed to a kernel, and from one compiled function to another.

Numba passes each of an array's seven words as an argument, and so over seventy for the simulation's
*bundle*, a named tuple of arrays. Here a bundle is passed by its address, which is safe because it
never changes, and an array by its data and shape. So a kernel cannot return an array to Python.
"""

from functools import reduce
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.callwrapper import PyCallWrapper
from numba.core.datamodel import default_manager, models
from numba.core.pythonapi import NativeValue
from numba.core.registry import cpu_target
from numba.extending import typeof_impl

COUNT, ITEM_SIZE, DATA, SHAPE, STRIDES = range(2, 7)
"""The places of an array's fields. The first two only serve to count references."""
_describe_array, _array_types = typeof_impl.dispatch(np.ndarray), dict[object, Any]()


class _Array(models.ArrayModel):  # type: ignore[misc]
    def get_argument_type(self) -> Any:
        return self.get_value_type().elements[DATA], *[cgutils.intp_t] * self.fe_type.ndim

    def as_argument(self, builder: Any, value: Any) -> Any:
        shape = (builder.extract_value(value, [SHAPE, axis]) for axis in range(self.fe_type.ndim))
        return builder.extract_value(value, DATA), *shape

    def from_argument(self, builder: Any, parts: Any) -> Any:
        data, *shape = parts
        stride = cgutils.intp_t(cpu_target.target_context.get_abi_sizeof(data.type.pointee))
        array = builder.insert_value(self.get_value_type()(None), data, DATA)
        array = builder.insert_value(array, stride, ITEM_SIZE)
        for axis in reversed(range(len(shape))):
            array = builder.insert_value(array, shape[axis], [SHAPE, axis])
            array = builder.insert_value(array, stride, [STRIDES, axis])
            stride = builder.mul(stride, shape[axis])
        return builder.insert_value(array, reduce(builder.mul, shape), COUNT)


class _Bundle(models.TupleModel):  # type: ignore[misc]
    def get_argument_type(self) -> Any:
        return self.get_value_type().as_pointer()

    def as_argument(self, builder: Any, value: Any) -> Any:
        return home_of(value) or cgutils.alloca_once_value(builder, value)

    def from_argument(self, builder: Any, address: Any) -> Any:
        address.add_attribute("noalias")
        return _loaded(builder, address)


class Entry(PyCallWrapper):  # type: ignore[misc]
    """The function that Python calls. It checks no array, as their types were what chose it."""

    def build_wrapper(self, api: Any, builder: Any, *objects: Any) -> None:
        checked = api.to_native_value

        def fill(kind: Any, given: Any, address: Any) -> Any:
            if isinstance(kind, types.Array):
                api.numba_array_adaptor(given, builder.bitcast(address, cgutils.voidptr_t))
                return cgutils.false_bit
            if not _holds_arrays(kind):
                native = checked(kind, given)
                builder.store(native.value, address)
                return native.is_error
            fields = [cgutils.gep_inbounds(builder, address, 0, n) for n in range(len(kind))]
            items = [api.tuple_getitem(given, n) for n in range(len(kind))]
            faults = [each for each in map(fill, kind, items, fields) if each != cgutils.false_bit]
            return reduce(builder.or_, faults, cgutils.false_bit)

        def unboxed(kind: Any, given: Any) -> Any:
            if not _holds_arrays(kind):
                return checked(kind, given)
            with builder.goto_entry_block():
                address = builder.alloca(self.context.get_value_type(kind))
            has_failed = fill(kind, given, address)
            return NativeValue(_loaded(builder, address), is_error=has_failed)

        api.to_native_value = unboxed
        api.reflect_native_value = lambda *_: None  # only lists and sets are written back
        super().build_wrapper(api, builder, *objects)


def home_of(value: Any) -> Any:
    """Where a bundle that came as an argument, or a part of one, lies. Otherwise None."""
    return getattr(value, "home", None)


def field_of(builder: Any, bundle: Any, place: int) -> Any:
    """Load only one field of a bundle that has a home."""
    return _loaded(builder, cgutils.gep_inbounds(builder, home_of(bundle), 0, place))


def _loaded(builder: Any, address: Any) -> Any:
    value = builder.load(address)
    value.home = address
    return value


def _holds_arrays(kind: Any) -> bool:
    is_tuple = isinstance(kind, types.BaseTuple)
    return any(map(_holds_arrays, kind)) if is_tuple else isinstance(kind, types.Array)


def _array_type(array: Any, context: Any) -> Any:
    """Numba would take a millisecond to describe a table's rows, for each argument anew."""
    dtype, flags = array.dtype, array.flags
    layout = flags.c_contiguous, flags.f_contiguous, flags.writeable
    key = type(array), dtype, dtype.isalignedstruct, array.ndim, layout
    if key not in _array_types:
        _array_types[key] = _describe_array(array, context)
    return _array_types[key]


def _tuple_model(manager: Any, kind: Any) -> Any:
    return (_Bundle if _holds_arrays(kind) else models.TupleModel)(manager, kind)


def _array_model(manager: Any, kind: Any) -> Any:
    """Strides follow from the shape only if the array has no gaps."""
    return (_Array if kind.layout == "C" and kind.ndim else models.ArrayModel)(manager, kind)


default_manager.register(types.NamedTuple, _tuple_model)
default_manager.register(types.Array, _array_model)
typeof_impl.register(np.ndarray, _array_type)
