"""Describes all that a kernel's machine code follows from, so that nothing else recompiles it.

That is its bytecode, and every global that the bytecode names: constants, tables and, in the same
way, the functions that it calls. Comments, docstrings and a module's plain Python play no part.
No source file is read, so a build that ships only bytecode gets the same descriptions.
"""

import dis
import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache
from importlib.util import find_spec
from types import CodeType, ModuleType
from typing import Any

import numpy as np

_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]


class Traced(ABC):
    """Something that kernels call."""

    @abstractmethod
    def description(self) -> str: ...


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


@cache
def fingerprint(function: Callable[..., Any]) -> str:
    code, scope = function.__code__, function.__globals__
    names = sorted(scope.keys() & _globals_in(code))
    used = [(name, described(scope[name], code.co_names)) for name in names]
    steps = _steps(code, function.__doc__)
    return digest((function.__module__, function.__qualname__, steps, function.__defaults__, used))


@cache
def module_digest(name: str) -> str:
    spec: Any = find_spec(name)
    return digest(_steps(spec.loader.get_code(name), None))


def described(value: Any, names: tuple[str, ...] = ()) -> object:
    """`names` are the attributes that the kernel may ask of it."""
    match value:
        case Traced():
            return value.description()
        case ModuleType() if value.__name__.startswith("game."):
            # No name is followed twice, since two modules can hold each other.
            return [
                described(vars(value)[name], tuple(other for other in names if other != name))
                for name in names
                if name in vars(value)
            ]
        case ModuleType():
            return value.__name__
        case np.ndarray():
            return value.dtype.descr, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        case tuple():
            return described(type(value)), [described(each) for each in value]
        case type() if issubclass(value, Enum):
            members = [(name, each.value) for name, each in value.__members__.items()]
            return value.__module__, value.__name__, members
        case type():
            return value.__module__, value.__name__, getattr(value, "_fields", ())
        case None | int() | float() | str() | np.generic() | np.dtype() | range():
            return repr(value)
    raise TypeError(f"a kernel uses a {type(value).__name__}, whose changes the cache cannot see")


def _globals_in(code: CodeType) -> Iterator[str]:
    """`dis` is many times slower. The argument's lowest bit is a flag, and the rest is the name."""
    steps, argument = code.co_code, 0
    for operation, low in zip(steps[::2], steps[1::2], strict=True):
        argument |= low
        if operation == _LOAD_GLOBAL:
            yield code.co_names[argument >> 1]
        argument = argument << 8 if operation == dis.EXTENDED_ARG else 0
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_in(constant)


def _steps(code: CodeType, docstring: str | None) -> object:
    constants = ["" if each is docstring else _constant(each) for each in code.co_consts]
    return code.co_code, constants, code.co_names, code.co_varnames, code.co_argcount


def _constant(value: object) -> object:
    """A set of strings has another order in each process."""
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    return _steps(value, None) if isinstance(value, CodeType) else value
