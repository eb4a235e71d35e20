"""Describes all that a kernel's machine code follows from, so that nothing else recompiles it.

That is its bytecode, and every global that the bytecode names: constants, tables and, in the same
way, the functions that it calls. Comments, docstrings and a module's plain Python play no part.
"""

import dis
import hashlib
import inspect
import sys
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache
from types import CodeType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.dispatcher import Dispatcher
from numba.core.extending import _Intrinsic


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


@cache
def fingerprint(function: Callable[..., Any]) -> str:
    code, scope = function.__code__, function.__globals__
    names = sorted(scope.keys() & _globals_in(code))
    used = [(name, _described(scope[name], code.co_names)) for name in names]
    steps = _steps(code, function.__doc__)
    return digest((function.__module__, function.__qualname__, steps, function.__defaults__, used))


def described_type(kind: Any) -> object:
    """Numba's name for a bundle leaves out its module and the names of its fields."""
    if isinstance(kind, numba.types.BaseNamedTuple):
        return _described(kind.instance_class, ()), [described_type(each) for each in kind]
    return repr(kind)


def _globals_in(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_in(constant)


def _steps(code: CodeType, docstring: str | None) -> object:
    constants = [
        _steps(each, None) if isinstance(each, CodeType) else "" if each is docstring else each
        for each in code.co_consts
    ]
    return code.co_code, constants, code.co_names, code.co_varnames, code.co_argcount


def _described(value: Any, names: tuple[str, ...]) -> object:
    """`names` are the attributes that the kernel may ask of it."""
    match value:
        case Dispatcher():
            return fingerprint(value.py_func), sorted(value.targetoptions.items())
        case _Intrinsic():
            return value._name, _source_digest(value._defn.__module__)
        case ModuleType() if value.__name__.startswith("game."):
            return [_described(vars(value)[name], ()) for name in names if name in vars(value)]
        case ModuleType():
            return value.__name__
        case np.ndarray():
            return value.dtype.descr, value.shape, digest(value.tobytes())
        case tuple():
            return _described(type(value), ()), [_described(each, ()) for each in value]
        case type() if issubclass(value, Enum):
            return value.__module__, value.__name__, [(each.name, each.value) for each in value]
        case type():
            return value.__module__, value.__name__, getattr(value, "_fields", ())
        case None | int() | float() | str() | np.generic() | np.dtype() | range():
            return repr(value)
    raise TypeError(f"a kernel uses a {type(value).__name__}, whose changes the cache cannot see")


@cache
def _source_digest(module: str) -> str:
    """An intrinsic is Python that writes machine code, so all of its module counts."""
    return digest(inspect.getsource(sys.modules[module]))
