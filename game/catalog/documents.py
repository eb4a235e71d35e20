"""Reads a pack's TOML into typed values, with faults as one line that names the key."""

import re
import tomllib
from enum import Enum
from typing import Any, TypeVar

import msgspec

from game.errors import InputError

Value = TypeVar("Value")
Choice = TypeVar("Choice", bound=Enum)

_PLAIN_WORDS = {
    "Expected": "it should be",
    ", got": ", not",
    "`float`": "a number",
    "`int`": "a whole number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a table",
    "<=": "up to",
    ">=": "at least",
}
_MOST_DOTS = 200
"""A dotted key takes the parser time and memory as the square of its length."""


class KeyFault(InputError):  # noqa: N818
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"{key}: {problem}" if key else problem)
        self.key, self.problem = key, problem

    def under(self, key: str) -> "KeyFault":
        return KeyFault(".".join(filter(None, (key, self.key))), self.problem)


def parse_toml(data: bytes) -> dict[str, Any]:
    for number, line in enumerate(data.split(b"\n"), 1):
        if line.count(b".") > _MOST_DOTS:
            raise InputError(f"line {number} has more than {_MOST_DOTS} dots: break it up")
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeError:
        raise InputError("it is not UTF-8 text: save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not TOML: {error!s:.200}") from None


def typed(written: object, wanted: type[Value]) -> Value:
    try:
        return msgspec.convert(written, wanted)
    except msgspec.ValidationError as error:
        problem, _, key = str(error).partition(" - at `$")
        key = key.strip(".`")
        if field := re.fullmatch(
            r"Object (contains unknown|missing required) field `(.*)`", problem
        ):
            problem = "there is no such key" if "unknown" in field[1] else "it is missing"
            key = f"{key}.{field[2]}".lstrip(".")
        if "[a-z][a-z0-9-]" in problem:
            problem = "a name has up to 40 small letters, digits and hyphens"
        for phrase, words in _PLAIN_WORDS.items():
            problem = problem.replace(phrase, words)
        raise KeyFault(repr(key[:80])[1:-1], repr(problem[:200])[1:-1]) from None


def word_for(choice: Enum) -> str:
    return choice.name.lower().replace("_", "-")


def chosen(choices: type[Choice], word: str, key: str) -> Choice:
    by_word = {word_for(choice): choice for choice in choices}
    if word not in by_word:
        raise KeyFault(key, f"{word[:40]!r} is not one of {', '.join(by_word)}")
    return by_word[word]
