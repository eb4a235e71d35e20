"""A pack: buildings, campaigns and their art, as TOML and SVG. The game's own content is one."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Annotated

from msgspec import Meta, Struct

from game.catalog.documents import KeyFault, parse_toml, typed
from game.catalog.entries import machine, own_kind
from game.catalog.kind import Kind
from game.errors import InputError, naming

OWN_NAME = "shapemill"
HEADER = "pack.toml"
MOST_BUILDINGS = 50
NAME = r"\A[a-z][a-z0-9-]{0,39}\Z"


class _Header(Struct, forbid_unknown_fields=True):
    name: Annotated[str, Meta(pattern=NAME)]
    title: Annotated[str, Meta(min_length=1, max_length=40)]
    description: Annotated[str, Meta(max_length=300)] = ""


@dataclass(frozen=True, eq=False)
class Pack:
    name: str
    title: str
    description: str
    files: Mapping[str, bytes]
    """By path within the pack, with `/` between folders."""
    kinds: tuple[Kind, ...]
    """Each handed one is followed by its mirror image."""
    digest: str
    """Two packs with the same files have the same digest."""


def pack_of(contents: Mapping[str, bytes]) -> Pack:
    """A player's pack. A fault in its header or buildings raises an error with the file and key."""
    return _pack(contents, is_own=False)


def own_pack() -> Pack:
    root = files("game.assets")
    parts = ((root / folder, f"{folder}/") for folder in ("buildings", "campaigns", "art"))
    contents = {path: data for part in parts for path, data in _files_in(*part)}
    return _pack({HEADER: (root / HEADER).read_bytes(), **contents}, is_own=True)


def _files_in(folder: Traversable, prefix: str) -> Iterator[tuple[str, bytes]]:
    return ((prefix + file.name, file.read_bytes()) for file in folder.iterdir())


def _pack(contents: Mapping[str, bytes], is_own: bool) -> Pack:
    with naming(HEADER):
        if HEADER not in contents:
            raise InputError("it is missing")
        header = typed(parse_toml(contents[HEADER]), _Header)
        if header.name == OWN_NAME and not is_own:
            raise KeyFault("name", "that is the name of the game's own pack")
    declared: dict[str, Kind] = {}
    for path in sorted(p for p in contents if re.fullmatch(r"buildings/[^/]+\.toml", p)):
        with naming(path):
            for name, written in parse_toml(contents[path]).items():
                try:
                    _check_name(name, declared, is_own)
                    full = f"{header.name}/{name}"
                    declared[name] = own_kind(name, written) if is_own else machine(full, written)
                    _check_art(name, declared[name], contents)
                except KeyFault as fault:
                    raise fault.under(repr(name[:40])[1:-1]) from None
    kinds = [(kind, kind.mirror_image())[: 1 + kind.handed] for kind in declared.values()]
    digest = hashlib.sha256(repr(sorted(contents.items())).encode()).hexdigest()
    return Pack(header.name, header.title, header.description, contents, sum(kinds, ()), digest)


def _check_name(name: str, earlier: Mapping[str, Kind], is_own: bool) -> None:
    if not re.match(NAME, name) or name.endswith("-mirrored"):
        raise KeyFault("", "a name has small letters, digits and hyphens, and no -mirrored")
    if name in earlier:
        raise KeyFault("", "another building has this name")
    if len(earlier) == MOST_BUILDINGS and not is_own:
        raise KeyFault("", f"a pack has at most {MOST_BUILDINGS} buildings")


def _check_art(name: str, kind: Kind, contents: Mapping[str, bytes]) -> None:
    parts = {f"motion[{n}].part": f".{part.part}" for n, part in enumerate(kind.looks.motion)}
    for key, ending in {"": "", **parts}.items():
        if (path := f"art/{name}{ending}.svg") not in contents:
            raise KeyFault(key, f"its picture {path} is missing")
