"""Numba's half of compiling, from bytecode to LLVM's code, less what kernels never need.

Kernels count no references, allocate nothing and hold no closures.
"""

import operator
from collections.abc import Callable
from functools import cache, reduce
from inspect import isbuiltin
from typing import Any

from numba import types
from numba.core import compiler, ir, typed_passes, untyped_passes
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.ir_utils import build_definitions, get_definition, guard
from numba.core.itanium_mangler import mangle
from numba.core.registry import cpu_target
from numba.core.ssa import reconstruct_ssa
from numba.extending import intrinsic

from game.kernels.lowering import KernelLower

_OPTIONS = {"nopython": True, "nogil": True, "_nrt": False, "error_model": "numpy"}


def lowered(function: Callable[..., Any], arguments: Any, library: Any, **options: bool) -> Any:
    """Write a function into a library, and give numba's `CompileResult`."""
    flags = compiler.Flags()
    cpu_target.options.parse_as_flags(flags, _OPTIONS | options)
    flags.no_compile = flags.no_cfunc_wrapper = True
    contexts = _remembering_typing(), cpu_target.target_context
    return _Compiler(*contexts, library, arguments, None, flags, {}).compile_extra(function)


@cache
def _remembering_typing() -> Any:
    """Numba would try dozens of templates anew for each `+` and `[]`, round after round."""
    context = cpu_target.typing_context
    resolve, known = context.resolve_function_type, {}

    def remembering(function: Any, args: Any, keywords: Any) -> Any:
        if not all(isinstance(each, types.Type) for each in args):  # a constant index is no type
            return resolve(function, args, keywords)
        key = function, tuple(args), tuple(dict(keywords).items())
        if key not in known:
            known[key] = resolve(function, args, keywords)
        return known[key]

    context.resolve_function_type = remembering
    return context


def _extreme(is_better: Callable[[Any, Any], bool]) -> Any:
    def define(typing: Any, *kinds: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            compare = context.get_function(is_better, types.boolean(common, common))
            numbers = (
                context.cast(builder, builder.extract_value(values[0], place), kind, common)
                for place, kind in enumerate(kinds)
            )
            return reduce(lambda a, b: builder.select(compare(builder, (b, a)), b, a), numbers)

        common = typing.unify_types(*map(types.unliteral, kinds))
        return common and (common(types.StarArgTuple.from_types(kinds)), generate)

    return intrinsic(define)


_EXTREMES = {"min": _extreme(operator.lt), "max": _extreme(operator.gt)}


def _compare_in_place(function: Any) -> None:
    """Numba would compile a `min` and a `max` for each list of types, constants included."""
    for block in function.blocks.values():
        for call in block.find_exprs("call"):
            called = guard(get_definition, function, call.func)
            is_builtin = isinstance(called, ir.Global) and isbuiltin(called.value)
            if is_builtin and called.name in _EXTREMES and len(call.args) > 1:
                called.value = _EXTREMES[called.name]


# Numba's own versions of the next two passes also find out how long each variable lives.
@register_pass(mutates_CFG=True, analysis_only=False)
class _Preparing(untyped_passes.ReconstructSSA):  # type: ignore[misc]
    _name = "kernel_ssa"

    def run_pass(self, state: Any) -> bool:
        _compare_in_place(state.func_ir)
        state.func_ir = reconstruct_ssa(state.func_ir)
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        return True


@register_pass(mutates_CFG=True, analysis_only=False)
class _StrippingPhis(typed_passes.PreLowerStripPhis):  # type: ignore[misc]
    _name = "kernel_strip_phis"

    def run_pass(self, state: Any) -> bool:
        state.func_ir = self._strip_phi_nodes(state.func_ir)
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        return True


def _mangled(name: str, kinds: Any, *, abi_tags: Any = (), uid: object = None) -> Any:
    """A library's name stands for its arguments' types, which would fill thousands of letters."""
    if isinstance(uid, str):
        return mangle(name, (), uid=uid)
    return mangle(name, kinds, abi_tags=abi_tags, uid=uid)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "kernel_lowering"
    lowering_class = KernelLower

    def run_pass(self, state: Any) -> Any:
        """Numba would number its symbols by a count, which each process repeats."""
        state.func_id.unique_id, state.targetctx.mangler = state.library.name, _mangled
        return super().run_pass(state)


_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.RewriteSemanticConstants,
    untyped_passes.DeadBranchPrune,
    untyped_passes.GenericRewrites,
    _Preparing,
    typed_passes.NopythonTypeInference,
    _StrippingPhis,
    typed_passes.InlineOverloads,
    _Lowering,
    typed_passes.NoPythonBackend,
)


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = PassManager("kernel")
        for each in _PASSES:
            pipeline.add_pass(each, each.name())
        pipeline.finalize()
        return [pipeline]
