"""The one error that players are meant to read."""


class InputError(Exception):
    """Something that a player gave cannot be used. The message is one line that names the cause."""
