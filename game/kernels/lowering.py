"""Writes the commonest operations in a few LLVM instructions each, and leaves the rest to numba.

Numba takes over thirty instructions to index an array and a hundred for a loop. They are optimised
away in the end, but writing, parsing and removing them is most of the time that compiling takes.
Each operation here gives exactly what numba's does.
"""

import operator
from collections import Counter
from typing import Any

from numba import types
from numba.core import cgutils, ir
from numba.core.lowering import Lower

from game.kernels.arguments import DATA, SHAPE, Entry, field_of, home_of

_WORD = cgutils.intp_t
_SCALARS = (types.Integer, types.Float, types.Boolean)
_DIVISIONS = (operator.floordiv, operator.mod)


class KernelLower(Lower):  # type: ignore[misc]
    def _find_singly_assigned_variable(self) -> None:
        """What only the first block assigns needs no stack slot, and so a bundle keeps its home."""
        super()._find_singly_assigned_variable()
        assigned = {
            label: [step.target.name for step in block.find_insts(ir.Assign)]
            for label, block in self.blocks.items()
        }
        counts = Counter(name for names in assigned.values() for name in names)
        self._singly_assigned_vars |= {n for n in assigned[min(assigned)] if counts[n] == 1}

    def create_cpython_wrapper(self, release_gil: bool) -> None:
        module = self.context.create_module("entry")
        kernel = self.context.declare_function(module, self.fndesc)
        Entry(self.context, module, kernel, self.fndesc, self.env, None, release_gil).build()
        self.library.add_ir_module(module)

    def lower_inst(self, step: Any) -> None:
        if isinstance(step, ir.SetItem | ir.StaticSetItem):
            index = step.index if isinstance(step, ir.SetItem) else step.index_var
            if self._is_element(step.target, index) and self._store(step.target, index, step.value):
                return
        super().lower_inst(step)

    def lower_expr(self, result: Any, expression: Any) -> Any:
        match expression.op:
            case "getitem" if self._is_element(expression.value, expression.index):
                return self._load(result, expression.value, expression.index)
            case "static_getitem" if self._is_element(expression.value, expression.index_var):
                return self._load(result, expression.value, expression.index_var)
            case "getattr" if self._is_bundle_at_home(expression.value):
                kind = self._kind(expression.value)
                place = kind.fields.index(expression.attr)
                field = field_of(self.builder, self._value(expression.value), place)
                return self.context.cast(self.builder, field, kind[place], result)
            case "call" if self._is_plain_range(result, expression):
                made = super().lower_expr(result, expression)
                made.counts_up = True
                return made
            case "getiter" if hasattr(self._known(expression.value), "counts_up"):
                return self._start_counting(result, self._value(expression.value))
            case "iternext" if self._kind(expression.value) == types.range_iter64_type:
                return self._count(result, self._value(expression.value))
        return super().lower_expr(result, expression)

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        """Numba first searches, at length, for a way to use a constant operand. Only ** has one."""
        signature = self.fndesc.calltypes[expression]
        if operation is operator.pow or not all(isinstance(a, _SCALARS) for a in signature.args):
            return super().lower_binop(result, expression, operation)
        operands = expression.lhs, expression.rhs
        left, right = map(self._value_as, operands, signature.args)
        divisor = getattr(self._kind(expression.rhs), "literal_value", 0)
        if operation in _DIVISIONS and divisor > 0 and {*signature.args} == {types.int64}:
            value = self._divided(left, divisor, operation is operator.mod)
        else:
            typing = self.context.typing_context
            function = typing.resolve_value_type(operation)
            exact = typing.resolve_function_type(function, signature.args, {})
            value = self.context.get_function(function, exact)(self.builder, (left, right))
        return self.context.cast(self.builder, value, signature.return_type, result)

    def _kind(self, variable: Any) -> Any:
        return self.typeof(variable.name)

    def _value(self, variable: Any) -> Any:
        return self.loadvar(variable.name)

    def _value_as(self, variable: Any, kind: Any) -> Any:
        return self.context.cast(self.builder, self._value(variable), self._kind(variable), kind)

    def _known(self, variable: Any) -> Any:
        """The very instruction that gave its value, or None if it is kept in a stack slot."""
        return self._blk_local_varmap.get(variable.name)

    def _is_bundle_at_home(self, variable: Any) -> bool:
        is_bundle = isinstance(self._kind(variable), types.NamedTuple)
        return is_bundle and home_of(self._known(variable)) is not None

    def _is_element(self, array: Any, index: Any) -> bool:
        kind = self._kind(array)
        if not (index and isinstance(kind, types.Array) and kind.layout == "C"):
            return False
        place = self._kind(index)
        axes = list(place) if isinstance(place, types.BaseTuple) else [place]
        is_plain = isinstance(kind.dtype, (*_SCALARS, types.Record))
        return (
            is_plain
            and len(axes) == kind.ndim > 0
            and all(isinstance(axis, types.Integer) for axis in axes)
        )

    def _address(self, array: Any, index: Any) -> Any:
        builder, whole, place = self.builder, self._value(array), self._kind(index)
        axes = [(self._value(index), place)]
        if isinstance(place, types.BaseTuple):
            axes = [(builder.extract_value(axes[0][0], n), each) for n, each in enumerate(place)]
        offset = None
        for axis, (value, kind) in enumerate(axes):
            at = self.context.cast(builder, value, kind, types.intp if kind.signed else types.uintp)
            length = builder.extract_value(whole, [SHAPE, axis])
            if kind.signed and getattr(kind, "literal_value", -1) < 0:
                is_from_end = builder.icmp_signed("<", at, _WORD(0))
                at = builder.select(is_from_end, builder.add(at, length), at)
            if self.context.enable_boundscheck:
                cgutils.do_boundscheck(self.context, builder, at, length, axis)
            offset = builder.add(builder.mul(offset, length), at) if axis else at
        return builder.gep(builder.extract_value(whole, DATA), [offset])

    def _load(self, result: Any, array: Any, index: Any) -> Any:
        kind, address = self._kind(array), self._address(array, index)
        value = self.context.unpack_value(self.builder, kind.dtype, address, _alignment(kind))
        return self.context.cast(self.builder, value, kind.dtype, result)

    def _store(self, array: Any, index: Any, value: Any) -> bool:
        """Numba copies a row as an array of bytes, which LLVM would take apart one by one."""
        kind, given = self._kind(array), self._kind(value)
        if isinstance(given, types.Record) and given == kind.dtype:
            address = self._address(array, index)
            cgutils.raw_memmove(self.builder, address, self._value(value), _WORD(1), given.size)
        elif isinstance(given, _SCALARS) and isinstance(kind.dtype, _SCALARS):
            number, address = self._value_as(value, kind.dtype), self._address(array, index)
            self.context.pack_value(self.builder, kind.dtype, number, address, _alignment(kind))
        else:
            return False
        return True

    def _divided(self, number: Any, divisor: int, is_remainder: bool) -> Any:
        """As in Python, the quotient is rounded down."""
        builder = self.builder
        if divisor.bit_count() == 1:
            if is_remainder:
                return builder.and_(number, _WORD(divisor - 1))
            return builder.ashr(number, _WORD(divisor.bit_length() - 1))
        remainder = builder.srem(number, _WORD(divisor))
        borrow = builder.ashr(remainder, _WORD(63))
        if is_remainder:
            return builder.add(remainder, builder.and_(borrow, _WORD(divisor)))
        return builder.add(builder.sdiv(number, _WORD(divisor)), borrow)

    def _is_plain_range(self, result: Any, call: Any) -> bool:
        is_range = getattr(self._kind(call.func), "typing_key", None) is range
        return is_range and result == types.range_state64_type and len(call.args) in (1, 2)

    def _start_counting(self, result: Any, span: Any) -> Any:
        """Numba's iterator is the address of the next number, the end, the step and the address
        of how many are left."""
        builder = self.builder
        start, stop = builder.extract_value(span, 0), builder.extract_value(span, 1)
        following = cgutils.alloca_once_value(builder, start)
        left = cgutils.alloca_once_value(builder, builder.sub(stop, start))
        return self._packed(result, following, stop, _WORD(1), left)

    def _count(self, result: Any, iterator: Any) -> Any:
        builder = self.builder
        following, step, left = (builder.extract_value(iterator, place) for place in (0, 2, 3))
        number, count = builder.load(following), builder.load(left)
        builder.store(builder.add(number, step), following)
        builder.store(builder.sub(count, _WORD(1), flags=["nsw"]), left)
        return self._packed(result, number, builder.icmp_signed(">", count, _WORD(0)))

    def _packed(self, kind: Any, *parts: Any) -> Any:
        whole = self.context.get_constant_undef(kind)
        for place, part in enumerate(parts):
            whole = self.builder.insert_value(whole, part, place)
        return whole


def _alignment(array: Any) -> int | None:
    return None if array.aligned else 1
