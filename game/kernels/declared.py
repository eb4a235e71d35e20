"""What the decorators give: stand-ins, which import numba only when they are first used."""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from types import ModuleType
from typing import Any

from game.kernels.fingerprint import Traced, digest, fingerprint, module_digest


def _dispatchers() -> ModuleType:
    from game.kernels import dispatchers

    return dispatchers


class _Declared(Traced):
    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        update_wrapper(self, function)

    def __call__(self, *args: Any) -> Any:
        raise TypeError(f"{self.function.__name__} can only be called from a kernel")


class Intrinsic(_Declared):
    def description(self) -> str:
        """An intrinsic is Python that writes machine code, so all of its module counts."""
        return digest((self.function.__name__, module_digest(self.function.__module__)))

    @cached_property
    def _numba_type_(self) -> Any:
        return _dispatchers().intrinsic_type(self.function)


class Inner(_Declared):
    def __init__(self, function: Callable[..., Any], is_inlined: bool = False) -> None:
        super().__init__(function)
        self._is_inlined = is_inlined

    def description(self) -> str:
        return digest((fingerprint(self.function), self._is_inlined))

    @property
    def _numba_type_(self) -> Any:
        return self._as_callee._numba_type_

    @cached_property
    def _as_callee(self) -> Any:
        return _dispatchers().InnerDispatcher(self.function, self._is_inlined)


class Kernel(Inner):
    def __init__(self, function: Callable[..., Any], keeps_gil: bool = False) -> None:
        super().__init__(function)
        self._keeps_gil = keeps_gil

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self.dispatcher(*args, **keywords)

    @cached_property
    def dispatcher(self) -> Any:
        made = _dispatchers().KernelDispatcher(self.function, self._keeps_gil)
        # Two threads may get here at once, and both must use the one that is kept.
        return vars(self).setdefault("dispatcher", made)


KERNELS: list[Kernel] = []
"""Those that have been imported so far."""
