import json

import pytest

from game.errors import InputError
from game.storage.settings import Settings, read_settings, settings_path, write_settings


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr("game.storage.settings.user_config_path", lambda *_, **__: tmp_path / "new")
    write_settings({})
    return settings_path()


@pytest.mark.parametrize("text", [b"", b"{", b"\xff", b"[]", b"[" * 10**5, b" " * 2**21], ids=len)
def test_a_broken_file_gives_the_defaults_and_is_put_aside_whole(file, text):
    file.write_bytes(text)
    stored = read_settings()
    assert (stored.settings, len(stored.faults)) == (Settings(), 1)
    assert file.read_bytes() == text
    write_settings({"volume": 5})
    assert read_settings() == ({"volume": 5}, [])
    assert file.with_name("settings-faulty-1.json").read_bytes() == text


@pytest.mark.parametrize(
    "wrong", [{"render_scale": 0}, {"fullscreen": "yes"}, {"keys": {"rotate": 3}}, {"frame_cap": 0}]
)
def test_a_wrong_value_spoils_only_itself(file, wrong):
    file.write_text(json.dumps({"volume": 5, **wrong}))
    stored = read_settings()
    assert stored.settings == Settings(volume=5)
    assert [fault.partition(":")[0] for fault in stored.faults] == list(wrong)


def test_a_newer_versions_settings_are_harmless_and_kept(file):
    file.write_text('{"weather": ["rain"]}')
    write_settings({"fullscreen": True})
    assert read_settings().settings == Settings(fullscreen=True)
    assert json.loads(file.read_text())["weather"] == ["rain"]
    assert list(file.parent.iterdir()) == [file]


def test_a_full_disk_leaves_the_file_as_it_was(file, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    write_settings({"volume": 5})
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(InputError, match="No space"):
        write_settings({"volume": 10})
    assert read_settings().settings.volume == 5


def test_a_broken_file_behind_a_link_is_not_lost(file, symlinks):
    target = file.rename(file.with_name("dotfile"))
    target.write_text("{")
    file.symlink_to(target)
    write_settings({"volume": 5})
    assert file.with_name("settings-faulty-1.json").read_text() == "{"
    assert (file.is_symlink(), read_settings().settings.volume) == (True, 5)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_file_is_read_however_an_editor_saved_it(file, encoding):
    file.write_text('{"volume": 5,\r\n "note": "工場"}', encoding)
    assert read_settings() == ({"volume": 5, "note": "工場"}, [])
    write_settings({"fullscreen": True})
    assert read_settings().settings == Settings(volume=5, fullscreen=True)


@pytest.mark.parametrize("number", ["NaN", "Infinity", "-Infinity"])
def test_a_number_that_json_lacks_spoils_only_itself(file, number):
    file.write_text(f'{{"volume": 5, "render_scale": {number}}}')
    stored = read_settings()
    assert stored.settings == Settings(volume=5)
    assert [fault.partition(":")[0] for fault in stored.faults] == ["render_scale"]


def test_a_number_may_have_quotes_or_a_point(file):
    file.write_text('{"volume": 35.0, "render_scale": "0.75"}')
    stored = read_settings()
    assert (stored.settings, stored.faults) == (Settings(volume=35, render_scale=0.75), [])


@pytest.mark.parametrize("good_syncs", [0, 1])
def test_a_full_disk_does_not_cost_a_faulty_file_its_good_settings(file, monkeypatch, good_syncs):
    syncs = iter(range(good_syncs))

    def fill_up(_):
        if next(syncs, None) is None:
            raise OSError(28, "No space left on device")

    file.write_text('{"volume": 5, "frame_cap": 0}')
    monkeypatch.setattr("os.fsync", fill_up)
    with pytest.raises(InputError, match="No space"):
        write_settings({"fullscreen": True})
    assert read_settings().settings == Settings(volume=5)
