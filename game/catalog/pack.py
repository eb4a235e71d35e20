"""A pack: buildings, campaigns and their art, as TOML and SVG. The game's own content is one."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Annotated

from msgspec import Meta, Struct

from game.catalog.documents import KeyFault, parse_toml, typed
from game.catalog.drawings import Drawing, drawing_of
from game.catalog.entries import machine, own_kind
from game.catalog.kind import Kind
from game.catalog.room import MOST_PACKS, check_room
from game.errors import InputError, naming

OWN_NAME = "shapemill"
HEADER = "pack.toml"
MOST_BUILDINGS = 50
MOST_FILES = 500
MOST_FILE_BYTES = 256 * 2**10
MOST_BYTES = 4 * 2**20
FOLDERS = {"buildings": ".toml", "campaigns": ".toml", "art": ".svg"}
"""A pack is its header and the files with these endings in these folders."""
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
    sources: Mapping[str, str]
    """The file that declares each building, by its name within the pack."""
    drawings: Mapping[str, Drawing]
    """The pictures of a player's pack as they are drawn, by their names without `.svg`."""


def is_content(path: str) -> bool:
    """Whether the game reads a file of a pack. Editors and desktops leave hidden ones about."""
    folder, _, name = path.partition("/")
    is_listed = folder in FOLDERS and name.endswith(FOLDERS[folder]) and "/" not in name
    return path == HEADER or (is_listed and not name.startswith("."))


def check_sizes(sizes: Mapping[str, int]) -> None:
    """A reader calls this before it reads any of the files."""
    if len(sizes) > MOST_FILES:
        raise InputError(f"it has more than {MOST_FILES} files, the limit")
    for path, size in sizes.items():
        if len(path) > 120 or not path.isprintable() or "\\" in path:
            raise InputError(f"{path[:60]!r}: its name is too long, or is not plain text")
        if size > MOST_FILE_BYTES:
            raise InputError(f"{path}: it is larger than {MOST_FILE_BYTES >> 10} kB, the limit")
    if sum(sizes.values()) > MOST_BYTES:
        raise InputError(f"its files come to more than {MOST_BYTES >> 20} MB, the limit")


def check_together(packs: Sequence[Pack]) -> None:
    """Refuse packs that one factory cannot have at once."""
    names = [pack.name for pack in packs]
    if len(packs) > MOST_PACKS:
        raise InputError(f"a factory has at most {MOST_PACKS} packs")
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two packs are called {twice[0]}")
    with naming("these packs are too large together"):
        drawings = (drawing for pack in packs for drawing in pack.drawings.values())
        check_room([kind for pack in packs for kind in pack.kinds], drawings)


def pack_of(contents: Mapping[str, bytes]) -> Pack:
    """A player's pack. A fault outside its campaigns raises an error with the file and key."""
    contents = {path: bytes(data) for path, data in contents.items() if is_content(path)}
    check_sizes({path: len(data) for path, data in contents.items()})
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
    kinds: list[Kind] = []
    sources = {}
    for path in sorted(p for p in contents if re.fullmatch(r"buildings/[^/]+\.toml", p)):
        with naming(path):
            for name, written in parse_toml(contents[path]).items():
                try:
                    _check_name(name, declared, is_own)
                    full = f"{header.name}/{name}"
                    declared[name] = own_kind(name, written) if is_own else machine(full, written)
                    _check_art(name, declared[name], contents)
                    kind, sources[name] = declared[name], path
                    kinds += (kind, kind.mirror_image())[: 1 + kind.handed]
                    if not is_own:
                        check_room(kinds, ())
                except InputError as error:
                    fault = error if isinstance(error, KeyFault) else KeyFault("", str(error))
                    raise fault.under(repr(name[:40])[1:-1]) from None
    return Pack(
        header.name,
        header.title,
        header.description,
        contents,
        tuple(kinds),
        hashlib.sha256(repr(sorted(contents.items())).encode()).hexdigest(),
        sources,
        {} if is_own else _drawings(declared, kinds, contents),
    )


def _drawings(
    declared: Mapping[str, Kind], kinds: Sequence[Kind], contents: Mapping[str, bytes]
) -> dict[str, Drawing]:
    drawings = {}
    for name, kind in declared.items():
        endings = ("", ".top", *(f".{motion.part}" for motion in kind.looks.motion))
        for ending, tiles in {**dict.fromkeys(endings, kind.span), ".icon": (1, 1)}.items():
            if (path := f"art/{name}{ending}.svg") in contents:
                with naming(path):
                    drawings[name + ending] = drawing_of(contents[path], tiles)
                    check_room(kinds, drawings.values())
    return drawings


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
