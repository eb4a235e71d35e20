"""A plate's setting: which module its block belongs to, as one line of JSON.

Places are counted as the plate faces, so no turn, move or mirroring has to rewrite them.
"""

from functools import lru_cache
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from game.catalog.schedule import MAX_NAME_LENGTH
from game.errors import InputError

MAX_MODULE_BLOCKS = 640
"""A module's length times its width. A digit for each must fit in a setting."""

_Size = Annotated[int, Meta(ge=1, le=MAX_MODULE_BLOCKS)]
_Index = Annotated[int, Meta(ge=0)]


class Plate(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)] = "Module"
    size: tuple[_Size, _Size] = (1, 1)
    """The module's blocks along the way that the plate faces, and across it."""
    place: tuple[_Index, _Index] = (0, 0)
    """This block, from the back and from the left. A mirrored plate counts from the right."""
    trunks: Annotated[str, Meta(pattern=r"^[0-9a-f]*\Z", max_length=MAX_MODULE_BLOCKS)] = ""
    """A digit for each block, along and then across, with a bit for each level on which a piece of
    the module's own stands. Any other trunk only passes through."""

    def __post_init__(self) -> None:
        (length, width), (along, across) = self.size, self.place
        if length * width > MAX_MODULE_BLOCKS:
            raise InputError(f"a module spans at most {MAX_MODULE_BLOCKS} blocks")
        if along >= length or across >= width or len(self.trunks) > length * width:
            raise InputError("a module's plate names a block outside the module")

    @property
    def text(self) -> str:
        return msgspec.json.encode(self).decode()


@lru_cache(maxsize=4096)
def parse_plate(text: str) -> Plate:
    try:
        return msgspec.json.decode(text or "{}", type=Plate)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"a module's plate is not valid: {str(error)!r:.200}") from None
