"""Finds the code for a function and the types of its arguments: in the cache, or by compiling."""

import gc
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import Any

from llvmlite import binding as llvm
from numba import _dynfunc, types
from numba.core.compiler import compile_result
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.serialize import dumps
from numba.extending import intrinsic

from game.kernels import cache
from game.kernels.fingerprint import digest
from game.kernels.instructions import LINKED
from game.kernels.libraries import KernelLibrary, PartLibrary
from game.kernels.pipeline import lowered

on_missing: ContextVar[Callable[[Path], None]] = ContextVar("on_missing", default=lambda _: None)
"""It is told the file of a kernel that the cache lacks, and may wait for it or raise an error."""


class _Dispatcher(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function, targetoptions={"nopython": True})

    def compile(self, arguments: Any) -> Any:
        arguments = tuple(arguments)
        with global_compiler_lock, self._compiling_counter:
            if arguments not in self.overloads:
                self._add(arguments)
            return self.overloads[arguments].entry_point

    def _add(self, arguments: Any) -> None:
        """Put the function's code for these types into `overloads`."""
        raise NotImplementedError

    def _result(self, description: Any, entry: object, library: Any = None) -> Any:
        return compile_result(
            typing_context=self.typingctx,
            target_context=self.targetctx,
            signature=description.restype(*description.argtypes),
            fndesc=description,
            entry_point=entry,
            library=library,
            objectmode=False,
        )


class KernelDispatcher(_Dispatcher):
    def __init__(self, function: Callable[..., Any], keeps_gil: bool = False) -> None:
        super().__init__(function)
        self._keeps_gil, self._suffix = keeps_gil, ".brief" * keeps_gil + cache.CODE

    def compile(self, arguments: Any) -> Any:
        """Any wait comes before the compiler's lock is taken, so it holds up no other thread."""
        file = cache.file_of(self.py_func, arguments, self._suffix)
        if not cache.read(file):
            on_missing.get()(file)
        return super().compile(arguments)

    def _add(self, arguments: Any) -> None:
        file = cache.file_of(self.py_func, arguments, self._suffix)
        content = cache.read(file)
        if not content:
            with _without_collecting():
                content = self._compiled(arguments, _name_of(file))
            cache.write(file, content)
        self.add_overload(self._loaded(*pickle.loads(content)))

    def _compiled(self, arguments: Any, name: str) -> bytes:
        library = KernelLibrary(self.targetctx.codegen(), name)
        result = lowered(self.py_func, arguments, library, nogil=not self._keeps_gil)
        description = _bare(result.fndesc)
        code = library.machine_code(description.llvm_cpython_wrapper_name, description.env_name)
        return bytes(dumps((description, result.environment, code)))

    def _loaded(self, description: Any, environment: Any, code: bytes) -> Any:
        """Numba's own way first imports all of its compiler, and parses each kernel's bitcode."""
        for name, array in LINKED.items():
            llvm.add_symbol(name, array.ctypes.data)
        codegen = self.targetctx.codegen()
        engine = codegen._engine._ee
        engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        engine.finalize_object()
        address = engine.get_function_address(description.llvm_cpython_wrapper_name)
        codegen.set_env(description.env_name, environment)
        module = description.lookup_module()
        entry = _dynfunc.make_function(module, self.__name__, "", address, environment, (code,))
        return self._result(description, entry)


class InnerDispatcher(_Dispatcher):
    """Compiles once, where numba would compile for each integer width and each constant."""

    def __init__(self, function: Callable[..., Any], is_inlined: bool) -> None:
        super().__init__(function)
        self._is_inlined = is_inlined

    def get_call_template(self, args: Any, kws: Any) -> Any:
        template, pysig, args, kws = super().get_call_template([_widen(a) for a in args], kws)
        template.cases = [case for case in template.cases if case.args == tuple(args)]
        return template, pysig, args, kws

    def _add(self, arguments: Any) -> None:
        suffix = ".inlined" * self._is_inlined + cache.PART
        file, codegen = cache.file_of(self.py_func, arguments, suffix), self.targetctx.codegen()
        name = _name_of(file)
        if content := cache.read(file):
            description, bitcode = pickle.loads(content)
            library = PartLibrary.from_bytes(codegen, name, bitcode)
        else:
            library = PartLibrary(codegen, name)
            options = {"no_cpython_wrapper": True, "forceinline": self._is_inlined}
            description = _bare(lowered(self.py_func, arguments, library, **options).fndesc)
            cache.write(file, dumps((description, library.as_bytes())))
        self.targetctx.insert_user_function(name, description, [library])
        self.overloads[arguments] = self._result(description, name, library)


def intrinsic_type(define: Callable[..., Any]) -> Any:
    @wraps(define)
    def with_types(_: Any, *arguments: Any) -> Any:
        return define(types, *arguments)

    made = intrinsic(with_types)
    cpu_target.typing_context.refresh()
    return cpu_target.typing_context.resolve_value_type(made)


def _name_of(file: Path) -> str:
    return digest((file.parent.name, file.name))


def _bare(description: Any) -> Any:
    description.typemap = description.calltypes = None
    return description


def _widen(argument: Any) -> Any:
    argument = types.unliteral(argument)
    if isinstance(argument, types.Integer) and argument != types.uint64:
        return types.int64
    return argument


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Compiling makes millions of objects, which would be searched for cycles again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
