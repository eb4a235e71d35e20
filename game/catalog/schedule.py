"""A depot's setting: how long its train is and where it stops, as one line of JSON."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from game.errors import InputError

MAX_WAGONS = 8
MAX_STOPS = 12
MAX_NAME_LENGTH = 40
MAX_WAIT_SECONDS = 3600


class Stop(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    station: Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
    """Of several with this name, the train takes the nearest by rail."""
    until: Literal["full", "empty"] | Annotated[int, Meta(ge=1, le=MAX_WAIT_SECONDS)]
    """Or seconds. A train cannot fill where it unloads, nor empty where it loads, so there it
    takes either word for the other."""


class Schedule(Struct, frozen=True, forbid_unknown_fields=True):
    wagons: Annotated[int, Meta(ge=1, le=MAX_WAGONS)] = 2
    stops: Annotated[tuple[Stop, ...], Meta(max_length=MAX_STOPS)] = ()

    @property
    def text(self) -> str:
        return msgspec.json.encode(self).decode()


def parse_schedule(text: str) -> Schedule:
    try:
        return msgspec.json.decode(text or "{}", type=Schedule)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"a train's schedule is not valid: {str(error)!r:.200}") from None
