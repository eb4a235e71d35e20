import re
import unicodedata

import pytest

from game.errors import InputError
from game.storage import library as library_module
from game.storage.disk.file_names import MAX_NAME_LENGTH
from game.storage.library import TOP, Library, NameTakenError
from game.storage.shapez2.exporting import blueprint_string
from game.world.layout import Building, Layout

BELT = Layout.of([Building("belt", 0, 0)])
ODD = Layout.of([Building("label", 0, 9, setting="hello"), Building("vortex", 0, 0)])
NAMES = [
    *("Mixer", "mixer", "MIXER", "Mixer ", " Mixer", "Mixer.", "v1.2", "é", "e\u0301", "混合"),
    *("a/b", "a\\b", "/top", "../up", "..", ".", ".hidden", "C:\\x", "~", " ", "%2F", "*?<>|"),
    *("CON", "nul.txt", "com1", "LPT²", "a\0b", "two\nlines\r", "\ud800", "<b>[red]", "🏭" * 300),
    *("Mixer.spz2bp", "Mixer.spz2bp.png", "x" * MAX_NAME_LENGTH, "x" * (MAX_NAME_LENGTH - 1)),
]


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "data" / "blueprints")


def listing(library, *arguments):
    return [(entry.folder, entry.name) for entry in Library(library.root).entries(*arguments)]


def test_a_stored_blueprint_is_an_ordinary_file_and_comes_back_whole(library):
    assert library.entries() == library.folders() == []
    stored = library.store("My mixer", "Paint", ODD, b"picture")
    assert stored.path == library.root / "Paint" / "My mixer.spz2bp"
    assert stored.path.read_text() == blueprint_string(ODD)
    (entry,) = Library(library.root).entries()
    assert (entry.buildings, entry.problem, entry.thumbnail_png) == (2, None, b"picture")
    assert list(library.load(entry).layout) == list(ODD)


def test_any_name_comes_back_unchanged_and_stays_inside(library, tmp_path):
    for number, name in enumerate(NAMES):
        library.store(name, TOP, BELT.moved(number, 0), b"%d" % number)
        library.store(name, name, BELT.moved(number, 0), b"%d" % number)
    assert sorted(listing(library)) == sorted((f, name) for name in NAMES for f in (TOP, name))
    assert sorted(library.folders()) == sorted(NAMES)
    for entry in library.entries():
        number = NAMES.index(entry.name)
        assert (library.load(entry).layout.area().left, entry.thumbnail_png) == (
            number,
            b"%d" % number,
        )
    paths = [path for path in tmp_path.rglob("*") if not library.root.is_relative_to(path)]
    assert all(library.root in path.parents[:2] for path in paths)
    assert len({unicodedata.normalize("NFD", str(path)).casefold() for path in paths}) == len(paths)
    unportable = r'[<>:"\\|?*\x00-\x1f]|[. ]$|^\.|^(con|nul|com1|lpt²)(\.|$)|.{120}'
    assert not [path for path in paths if re.search(unportable, path.name, re.I)]


def test_renaming_moving_and_deleting_leave_nothing_behind(library):
    entry = library.store("first", TOP, ODD, b"picture")
    for name in NAMES:
        entry = library.move(library.rename(entry, name), "a/b" if entry.folder == TOP else TOP)
        assert listing(library) == [(entry.folder, name)]
        assert (entry.buildings, entry.thumbnail_png) == (2, b"picture")
    assert library.rename(entry, entry.name) == entry
    entry = library.move(entry, "a/b")
    with pytest.raises(InputError, match="cannot be deleted"):
        library.delete_folder("a/b")
    library.delete(entry)
    library.delete_folder("a/b")
    library.delete_folder(TOP)
    assert not list(library.root.iterdir())
    with pytest.raises(InputError, match="cannot be moved"):
        library.rename(entry, "gone")


@pytest.mark.parametrize("name", ["plain", "not/plain"])
def test_nothing_is_overwritten_unless_that_is_asked_for(library, name):
    kept = library.store(name, TOP, BELT, b"old")
    beside, elsewhere = library.store("other", TOP, ODD), library.store(name, "Else", ODD)
    for attempt in (
        lambda: library.store(name, TOP, ODD, b"new"),
        lambda: library.rename(beside, name),
        lambda: library.move(elsewhere, TOP),
    ):
        with pytest.raises(NameTakenError):
            attempt()
    assert (kept.buildings, kept.thumbnail_png, len(listing(library))) == (1, b"old", 3)
    new = library.store(name, TOP, ODD, replace=True)
    assert (new.buildings, new.thumbnail_png, len(listing(library))) == (2, b"", 3)


@pytest.mark.parametrize("name", ["", "x" * (MAX_NAME_LENGTH + 1)], ids=["empty", "long"])
def test_a_name_outside_the_limits_is_refused(library, name):
    with pytest.raises(InputError, match="a name cannot be"):
        library.store(name, "New", BELT)
    assert library.folders() == []


def test_search_wants_every_word_in_the_name_or_the_folder(library):
    for folder, name in (("Paint", "red mixer"), ("Paint", "Blue"), (TOP, "Big MIXER .*")):
        library.store(name, folder, BELT)
    assert listing(library, "Paint") == [("Paint", "Blue"), ("Paint", "red mixer")]
    assert listing(library, None, "Mix") == [(TOP, "Big MIXER .*"), ("Paint", "red mixer")]
    assert listing(library, None, " mix  paint") == [("Paint", "red mixer")]
    assert listing(library, None, ".*") == listing(library, TOP) == [(TOP, "Big MIXER .*")]


def test_files_dropped_by_hand_appear_and_broken_ones_say_why(library):
    inner = library.root / "Pack" / "Cutters"
    inner.mkdir(parents=True)
    (inner / "100% ~fast.SPZ2BP").write_text(blueprint_string(BELT))
    (inner / "cut.spz2bp").write_text(blueprint_string(BELT)[:40])
    (inner / "._cut.spz2bp").write_bytes(b"\0")
    (inner / "notes.txt").write_text("not listed")
    good, broken = library.entries("Pack/Cutters")
    assert (good.name, good.problem, good.thumbnail_png) == ("100% ~fast", None, b"")
    assert "cut short" in broken.problem
    with pytest.raises(InputError, match="cut short"):
        library.load(broken)
    assert library.store("new", "Pack/Cutters", BELT).path.parent == inner
    assert library.folders() == ["Pack", "Pack/Cutters"]


def test_a_dropped_file_may_have_the_longest_name_that_the_system_allows(library):
    name = "~" * (255 - len(".spz2bp"))
    (library.make_folder(TOP) / f"{name}.spz2bp").write_text(blueprint_string(BELT))
    (entry,) = library.entries()
    assert (entry.name, entry.buildings, entry.thumbnail_png) == (name, 1, b"")
    assert library.rename(entry, "short").buildings == 1


def test_a_file_is_read_once_until_it_changes(library, monkeypatch):
    path = library.store("one", TOP, BELT).path
    reads, read = [], library_module.read_blueprint
    monkeypatch.setattr(library_module, "read_blueprint", lambda p: reads.append(p) or read(p))
    assert (len(library.entries()), reads) == (1, [])
    assert [library.entries()[0].buildings for _ in range(2)] == [1, 1]
    path.write_text(blueprint_string(ODD))
    assert (library.entries()[0].buildings, reads) == (2, [path, path])


def test_a_library_that_cannot_be_written_says_why(library):
    library.root.parent.write_text("a file in the way")
    with pytest.raises(InputError, match="the folder cannot be made"):
        library.store("one", TOP, BELT)


def test_a_suffix_in_capitals_is_listed_and_replaced_like_any_other(library):
    path = library.store("Belt", TOP, BELT).path
    upper = path.rename(path.with_name("MIXER.SPZ2BP"))
    assert listing(library) == [(TOP, "MIXER")]
    assert library.store("MIXER", TOP, ODD, replace=True).path == upper


def test_what_is_replaced_or_deleted_is_kept_in_the_trash(library, tmp_path, monkeypatch):
    monkeypatch.setattr("game.storage.disk.folders.user_data_path", lambda *_, **__: tmp_path)
    library.store("1/2 belt", TOP, BELT)
    library.delete(library.store("1/2 belt", TOP, ODD, replace=True))
    trash = Library(tmp_path / "trash")
    kept = [(entry.name, list(trash.load(entry).layout)) for entry in trash.entries()]
    assert (listing(library), kept) == ([], [("1/2 belt", list(BELT)), ("1/2 belt", list(ODD))])


def test_a_folder_that_finder_has_shown_can_be_deleted_once_it_is_empty(library):
    entry = library.store("Belt", "Old", BELT)
    (litter := entry.path.with_name(".DS_Store")).write_bytes(b"Finder")
    with pytest.raises(InputError, match="cannot be deleted"):
        library.delete_folder("Old")
    assert litter.exists()
    library.move(entry, TOP)
    library.delete_folder("Old")
    assert library.folders() == []
