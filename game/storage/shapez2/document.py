"""The JSON inside a shapez 2 blueprint, as far as Shapemill reads it."""

from typing import Annotated

from msgspec import Meta, Struct, field

VERSION = 1137
"""The version of shapez 2 whose ids and settings the catalog has."""
OWN_KEY = "Shapemill"
"""What shapez 2 has no way to hold goes under this key, which it ignores."""

_Number = Annotated[int, Meta(ge=-(2**40), le=2**40)]


class _WrappedBytes(Struct):
    value: str | None = field(name="$value", default=None)


class Entry(Struct, gc=False):
    """A building, or a platform with its buildings in `B`."""

    T: Annotated[str, Meta(max_length=200)]
    X: _Number = 0
    Y: _Number = 0
    Z: _Number = 0
    L: _Number = 0
    R: _Number = 0
    C: str | _WrappedBytes | None = None
    B: "Blueprint | None" = None
    own_setting: str | None = field(name=OWN_KEY, default=None)

    @property
    def encoded_setting(self) -> str:
        return (self.C.value if isinstance(self.C, _WrappedBytes) else self.C) or ""


class _WrappedEntries(Struct):
    values: list[Entry] = field(name="$values")


class Blueprint(Struct):
    type: str = field(name="$type", default="Building")
    listed: list[Entry] | _WrappedEntries | None = field(name="Entries", default=None)
    own_entries: list[Entry] = field(name=OWN_KEY, default_factory=list)
    version: _Number | None = field(name="BinaryVersion", default=None)
    """The version that wrote these buildings, which may be older than the document's."""

    @property
    def entries(self) -> list[Entry]:
        return self.listed.values if isinstance(self.listed, _WrappedEntries) else self.listed or []


class Document(Struct):
    BP: Blueprint
    V: _Number = VERSION
