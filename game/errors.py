"""The one error that players are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """Something that a player gave cannot be used. The message is one line that names the cause."""


@contextmanager
def naming(subject: object) -> Iterator[None]:
    """Put the name of a file or an option in front of any cause."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{subject}: {error}") from None
