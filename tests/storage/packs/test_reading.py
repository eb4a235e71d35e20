import os
import stat
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pytest

from game.errors import InputError
from game.storage.packs.installed import installed_packs
from game.storage.packs.reading import read_pack
from tests.packs import contents, edited, works, write_folder

LITTER = {"README.md": b"Hello", ".DS_Store": b"\0", "buildings/._all.toml": b"\0\5"}


def zipped(path, files):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize("top", ["", "./", "My pack/", "Downloads/wörks-1.0/", "works\\"])
def test_a_zip_is_read_however_it_was_made(tmp_path, top):
    slash = "\\" if "\\" in top else "/"
    files = {top + path.replace("/", slash): data for path, data in (contents() | LITTER).items()}
    files |= {f"__MACOSX/{top}._pack.toml": b"\0", f"{top}art/": b""}
    assert read_pack(zipped(tmp_path / "works.zip", files)).digest == works().digest


@pytest.mark.parametrize("top", ["", "works"])
def test_a_folder_is_read_also_where_unpacking_put_it_in_another(tmp_path, top):
    write_folder(tmp_path / top, contents() | LITTER)
    assert read_pack(tmp_path).digest == works().digest


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ({"../art/x.svg": b""}, "its path leads out of the pack"),
        ({"art\\..\\..\\x.svg": b""}, "its path leads out of the pack"),
        ({"/art/x.svg": b""}, "its path leads out of the pack"),
        ({"C:/x.svg": b""}, "its path leads out of the pack"),
        ({"art/x.svg": 50_000_000}, r"art/x\.svg: it is larger than 256 kB"),
        ({f"art/{n}.svg": 250_000 for n in range(20)}, "more than 4 MB"),
        ({f"notes/{n}": b"" for n in range(5000)}, "more than 5,000 files"),
        ({"art/a\nb.svg": b""}, "is not plain text"),
    ],
)
def test_a_zip_past_a_limit_is_refused(tmp_path, extra, cause):
    files = contents() | {path: bytes(data) for path, data in extra.items()}
    with pytest.raises(InputError, match=cause):
        read_pack(zipped(tmp_path / "works.zip", files))


def test_what_is_not_one_whole_pack_is_named(tmp_path):
    whole = zipped(tmp_path / "whole.zip", contents()).read_bytes()
    (tmp_path / "cut.zip").write_bytes(whole[:-30])
    (tmp_path / "marred.zip").write_bytes(whole[:45] + b"\xff" + whole[46:])
    zipped(tmp_path / "two.zip", {"a/pack.toml": b"", "b/pack.toml": b""})
    link = ZipInfo("art/x.svg")
    link.external_attr = stat.S_IFLNK << 16
    zipped(tmp_path / "link.zip", contents() | {link: b"../../elsewhere.svg"})
    (tmp_path / "empty").mkdir()
    for name, cause in {
        "cut.zip": "neither a folder nor a whole zip",
        "marred.zip": "pack.toml is not what was written",
        "two.zip": "several packs",
        "link.zip": "art/x.svg: it is a link",
        "empty": "pack.toml: it is missing",
        "absent": "cannot be read",
    }.items():
        with pytest.raises(InputError, match=cause):
            read_pack(tmp_path / name)


@pytest.mark.parametrize("linked", ["art/drip.svg", "art"])
def test_a_link_may_lead_to_a_pack_but_not_out_of_one(tmp_path, symlinks, linked):
    folder = write_folder(tmp_path / "works", contents())
    (tmp_path / "shortcut").symlink_to(folder, target_is_directory=True)
    assert read_pack(tmp_path / "shortcut").name == "works"
    (folder / linked).rename(tmp_path / "outside")
    (folder / linked).symlink_to(tmp_path / "outside", target_is_directory=linked == "art")
    with pytest.raises(InputError, match="is not a plain file inside the pack"):
        read_pack(folder)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(write_folder(tmp_path, contents()) / "art/x.svg")
    for path in (tmp_path, tmp_path / "art/x.svg"):
        with pytest.raises(InputError, match=r"not a plain file|neither a folder nor a zip"):
            read_pack(path)


def test_a_faulty_pack_is_listed_beside_the_whole_ones(tmp_path, monkeypatch):
    monkeypatch.setattr("game.storage.disk.folders.user_data_path", lambda *_, **__: tmp_path)
    write_folder(tmp_path / "packs/broken", edited("campaigns/slices.toml", "--Cu", "Cu--"))
    write_folder(tmp_path / "packs/works", contents())
    zipped(tmp_path / "packs/works.ZIP", contents())
    (tmp_path / "packs/notes.txt").write_text("")
    fault = "milestones[1].recipe: it makes --Cu----, not Cu------"
    assert [(p.path.name, len(p.campaigns), p.fault) for p in installed_packs()] == [
        ("broken", 0, f"campaigns/slices.toml: {fault}"),
        ("works", 1, ""),
        ("works.ZIP", 0, "pack.toml: name: works has this name too"),
    ]
