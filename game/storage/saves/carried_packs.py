"""The packs within a save, with which it opens where they are not installed."""

from collections.abc import Sequence
from zipfile import ZIP_DEFLATED, ZipFile

from game.catalog.pack import MOST_FILE_BYTES, Pack, check_sizes, is_content, pack_of
from game.errors import InputError, naming
from game.storage.saves.archive import read_member, write_member


def write_packs(archive: ZipFile, packs: Sequence[Pack]) -> None:
    for pack in packs:
        for path, data in sorted(pack.files.items()):
            write_member(archive, f"packs/{pack.name}/{path}", data, ZIP_DEFLATED)


def read_packs(archive: ZipFile, names: Sequence[str]) -> tuple[Pack, ...]:
    return tuple(_read_pack(archive, name) for name in names)


def _read_pack(archive: ZipFile, name: str) -> Pack:
    top = f"packs/{name}/"
    inside = {e.filename[len(top) :]: e for e in archive.infolist() if e.filename.startswith(top)}
    sizes = {path: entry.file_size for path, entry in inside.items() if is_content(path)}
    with naming(f"its pack {name}"):
        check_sizes(sizes)
        pack = pack_of({p: bytes(read_member(archive, top + p, MOST_FILE_BYTES)) for p in sizes})
        if pack.name != name:
            raise InputError("it has another name inside")
    return pack
