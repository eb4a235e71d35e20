import errno
import json
import os
import random
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pytest

from game.catalog.kinds import KINDS
from game.errors import InputError
from game.shapes.codes import parse_shape, shape_code
from game.shapes.signals import parse_signal
from game.sim.state import (
    CARGO,
    CORNER,
    DOCKED,
    FREIGHT,
    JOURNEY,
    OUTPUT,
    PAINT,
    STOCK,
    TABLES,
    TIMER,
    TURN,
    State,
)
from game.sim.tick.live import BROADCAST
from game.storage.saves.rare_shapes import RARE
from game.storage.saves.read_write import Marker, Save, Viewpoint, is_save, read_save, write_save
from game.storage.saves.save_format import COLUMNS
from game.storage.saves.state_checks import check_state
from game.world.area import WORLD_LIMIT
from game.world.layout import BUILDING, Building, Layout
from game.world.rig import Rig

STATE = State(
    seed=2**64 - 1,
    rig=Rig(feeds=("CuCuCuCu", "RrRrRrRr", "P-------", "Su------"), takes_open_outlets=True),
    tick=2**40,
    belt_speed=150,
    speed_changes=((2**40 + 64, 180),),
    delivered={"CuCuCuCu": 2**40},
    trashed={"Wr------": 1},
    layout=Layout.of(
        [
            Building("label", 1 - WORLD_LIMIT, WORLD_LIMIT - 3, 2, 3, "<b>½\0\n🙂"),
            Building("belt", 0, 0),
            Building("cutter-mirrored", 1, 0, 1, 2),
            Building("merger-3", 5, 5),
            Building("item-source", -1, 0, setting="CrCrCrCr"),
            Building("mixer", 9, 9),
            Building("analyzer", 20, 0),
            Building("depot", 21, 0, setting='{"wagons":8,"stops":[["<é>",30]]}'),
            Building("trunk-merger", 50, 50),
        ]
    ),
    timers=np.array([(2, 96, 0), (3, 1, 2)], TIMER),
    cargo=np.array(
        [
            (*parse_shape("CuCuCuCu"), 1, 0, 48),
            (*parse_shape("P-P-P-P-:" * 3 + "WkckcwP-"), 2, 2, 0),
        ],
        CARGO,
    ),
    paint=np.array([(2**20, 5, 2, 0, 8), (7, 5, 0, 1, 1)], PAINT),
    poured={"k": 2**50},
    signals=np.array(
        [(*parse_shape("Wu------"), 6, 1), (*parse_signal("-9999999999"), 6, 2)], OUTPUT
    ),
    stock=np.array([(*parse_shape("CuCuCuCu"), 36_000, 7, 0), (0, 8, 5, 7, 1)], STOCK),
    journeys=np.array([(16, 7, 9, 0, 1)], JOURNEY),
    corners=np.array([(7, 21, 0, 0), (7, 30, 0, 9)], CORNER),
    broadcasts=np.array([(2**40 + 4, *parse_signal("k"), *parse_signal("conflict"))], BROADCAST),
    freight=np.array([(*parse_shape("Su------"), 8, 2, 11, 9)], FREIGHT),
    turns=np.array([(8, 11, 1)], TURN),
    docked=np.array([(0, 0, 1, 5, 0, 59)], DOCKED),
    goals=("Ru------", "", "CuCuCuCu"),
    goal_changes=((2**40 + 64, "Su------"),),
)
NO_TIMERS, NO_CARGO = np.zeros(0, TIMER), np.zeros(0, CARGO)
SAVE = Save(STATE, b"\x89PNG", Viewpoint(-1e9, 0.25, 32.5, 2), (Marker("Home \0 é", -7, 10**9),))


def contents(save):
    state = save.state
    tables = {name: getattr(state, name).tolist() for name in TABLES}
    return {**vars(save), "state": {**vars(state), **tables, "layout": list(state.layout)}}


@pytest.fixture
def path(tmp_path):
    write_save(tmp_path / "a.shapemill", SAVE)
    return tmp_path / "a.shapemill"


def refusal(path):
    before = path.read_bytes()
    with pytest.raises(InputError) as caught:
        read_save(path)
    assert path.read_bytes() == before
    assert len(str(caught.value).splitlines()) == 1
    return str(caught.value)


def rewrite(path, name, change):
    """Change one member, or drop it for None, and leave a sound zip."""
    with ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    members[name] = change(members[name])
    with ZipFile(path, "w") as archive:
        for member, data in members.items():
            if data is not None:
                archive.writestr(member, data)


def test_a_save_comes_back_whole(path):
    assert contents(read_save(path)) == contents(SAVE)


@pytest.mark.parametrize("names", [[], [kind.name for kind in reversed(KINDS)]])
def test_no_buildings_and_every_kind_come_back(names, path):
    layout = Layout.of(Building(name, 10 * i, 0) for i, name in enumerate(names))
    save = Save(State(-5, None, 0, 120, (), {}, {}, layout, NO_TIMERS, NO_CARGO))
    write_save(path, save)
    assert contents(read_save(path)) == contents(save)


def test_numpy_numbers_are_saved_as_plain_ones(path):
    camera = Viewpoint(np.float64(1.5), np.int32(2), np.float32(8), np.int8(1))
    write_save(path, Save(replace(STATE, tick=np.int64(99)), camera=camera))
    assert (read_save(path).state.tick, read_save(path).camera) == (99, Viewpoint(1.5, 2, 8, 1))


def test_the_format_has_every_column_of_the_engine():
    records = {"buildings": BUILDING, "rare": RARE, **TABLES}
    assert {table: set(columns) for table, columns in COLUMNS.items()} == {
        table: set(record.names) for table, record in records.items()
    }


def test_the_rig_keeps_its_names_in_the_file(path):
    """It is the engine's own type, and a renamed field would open with its default."""
    with ZipFile(path) as archive:
        rig = json.loads(archive.read("manifest.json"))["rig"]
    assert rig.keys() >= {"feeds", "paints", "feeds_open_inlets", "takes_open_outlets"}


def test_kinds_go_by_name(path):
    rewrite(path, "manifest.json", lambda text: text.replace(b'"belt"', b'"corner"'))
    assert list(read_save(path).state.layout)[1] == Building("corner", 0, 0)


def test_settings_that_no_building_has_are_not_kept(path):
    layout = STATE.layout.where([4])
    write_save(path, Save(State(0, None, 0, 120, (), {}, {}, layout)))
    kept = read_save(path).state.layout
    assert (list(kept), kept.settings) == (list(layout), ("", "CrCrCrCr"))


def test_a_save_is_told_by_its_content(path):
    assert is_save(path.rename(path.with_suffix(".spz2bp")))
    assert not is_save(path)
    assert not is_save(path.parent)
    path.write_text("SHAPEZ2-4-H4sI")
    assert not is_save(path)


def test_every_truncation_is_called_cut_short(path):
    for length in reversed(range(1, path.stat().st_size)):
        os.truncate(path, length)
        assert "cut short" in refusal(path)


@pytest.mark.long
def test_changed_bytes_are_refused_or_change_nothing(path):
    whole, rng, refused = path.read_bytes(), random.Random(1), 0
    for place in range(len(whole)):
        changed = bytearray(whole)
        changed[place] ^= rng.randrange(1, 256)
        path.write_bytes(changed)
        try:
            assert contents(read_save(path)) == contents(SAVE)
        except InputError:
            refused += 1
    assert refused > len(whole) / 2


def test_foreign_files_are_named_as_such(path):
    rewrite(path, "manifest.json", lambda _: b'{"manifest_version": 3}')
    assert refusal(path) == "a zip file, but not a Shapemill save"
    rewrite(path, "manifest.json", lambda _: None)
    assert refusal(path) == "a zip file, but not a Shapemill save"
    path.write_bytes(b"\x89PNG\r\n")
    assert refusal(path) == "not a Shapemill save"
    path.write_bytes(b"")
    assert refusal(path) == "there is nothing in it"
    with pytest.raises(InputError, match="cannot be read: No such file"):
        read_save(path.with_name("absent"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3, "tick": "of another type"}, "newer Shapemill (format 3"),
        ({"kinds": ["belt", "warp\ngate"]}, r"no building called 'warp\ngate'"),
        ({"kinds": []}, "kind is out of range"),
        ({"seed": 2**64}, "seed"),
        ({"tick": -1}, "$.tick"),
        ({"tick": 2**56 + 1}, "$.tick"),
        ({"belt_speed": 0}, "$.belt_speed"),
        ({"belt_speed": 130}, "$.belt_speed"),
        ({"speed_changes": [[2**40 + 64, 210]]}, "$.speed_changes"),
        ({"delivered": {"CuCuCuCu": -1}}, "$.delivered"),
        ({"trashed": {"junk": 1}}, "'junk' is not a shape"),
        ({"rig": {"feeds": ["CuCuCuCu"]}}, "$.rig.feeds"),
        ({"rig": {"feeds": ["HuHuHuHuHuHu"] * 4}}, "hexagonal"),
        ({"rig": {"paints": ["r", "g", "b", "x"]}}, "'x' is not a colour"),
        ({"settings": ["first", "", "", ""]}, "first setting"),
        ({"settings": ["", "words", "words", "words"]}, "'words' is not a shape"),
        ({"tables": {}}, "do not have the columns"),
        ({"tables": {"buildings": {"rows": 5, "columns": {"x": "|O"}}}}, "do not have the columns"),
        ({"tables": {"buildings": {"rows": 10**12, "columns": {}}}}, "buildings, the limit"),
        ({"camera": {"x": 0, "y": 0, "zoom": 0, "floor": 0}}, "$.camera.zoom"),
        ({"camera": {"x": 0, "y": 0, "zoom": 1, "floor": 3}}, "$.camera.floor"),
        ({"markers": [{"name": "far", "x": 10**20, "y": 0}]}, "$.markers[0].x"),
    ],
)
def test_a_wrong_manifest_is_refused(change, cause, path):
    rewrite(path, "manifest.json", lambda text: json.dumps(json.loads(text) | change))
    assert cause in refusal(path)


@pytest.mark.parametrize(
    ("table", "column", "values"),
    [
        ("buildings", "x", [-(2**31), WORLD_LIMIT + 1]),
        ("buildings", "y", [-WORLD_LIMIT - 1, 2**31 - 1]),
        ("buildings", "floor", [-1, 3]),
        ("buildings", "rotation", [-1, 4]),
        ("buildings", "kind", [-1, 9]),
        ("buildings", "setting", [-1, 4]),
        ("timers", "building", [-1, 9]),
        ("timers", "wait", [-1, 97]),
        ("timers", "turn", [-1, 3]),
        ("cargo", "building", [-1, 9]),
        ("cargo", "piece", [-1, 1]),
        ("cargo", "travelled", [-1, 1000]),
    ],
)
def test_a_value_out_of_range_is_refused(table, column, values, path):
    for value in values:
        first = np.array(value, COLUMNS[table][column]).tobytes()
        rewrite(path, f"{table}/{column}", lambda data, first=first: first + data[len(first) :])
        assert f"is out of range ({value})" in refusal(path)


@pytest.mark.parametrize("member", [f"{t}/{c}" for t in COLUMNS for c in COLUMNS[t]])
def test_a_column_of_the_wrong_length_is_refused(member, path, monkeypatch):
    monkeypatch.setattr("game.storage.saves.save_format.COMMONEST", 0)
    write_save(path, read_save(path))
    rewrite(path, member, lambda data: data * 2)
    assert f"{member} is larger" in refusal(path)
    rewrite(path, member, lambda data: data[:0])
    assert f"{member} has fewer" in refusal(path)
    rewrite(path, member, lambda _: None)
    assert f"{member} is missing" in refusal(path)


@pytest.mark.parametrize("cell", [0, 6, 15])
def test_cargo_may_hold_exactly_the_parts_that_have_a_code(cell):
    def accepted(check, *arguments):
        try:
            check(*arguments)
        except InputError:
            return False
        return True

    for part in range(64):
        bits = sum((part >> plane & 1) << 16 * plane + cell for plane in range(6))
        shape = (bits + 2**63) % 2**64 - 2**63, bits >> 64
        for low in (shape[0], shape[0] | 2):
            state = replace(STATE, cargo=np.array([(low, shape[1], 1, 0, 0)], CARGO))
            real = low != 0 and accepted(shape_code, (low, shape[1]))
            assert accepted(check_state, state) == real, part


def assert_not_written(path, save, cause):
    before = path.read_bytes()
    with pytest.raises(InputError, match=cause):
        write_save(path, save)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_failed_write_leaves_the_old_save_and_no_litter(step, path, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, step, fail)
    assert_not_written(path, Save(STATE), "cannot be written: No space left")


@pytest.mark.parametrize(
    "save",
    [
        Save(STATE, camera=Viewpoint(float("nan"), 0, 1, 0)),
        Save(STATE, markers=(Marker("\ud800", 0, 0),)),
        Save(replace(STATE, cargo=np.zeros(1, CARGO))),
    ],
)
def test_a_save_that_would_not_open_never_replaces_one_that_does(save, path):
    assert_not_written(path, save, "cannot be saved")


def test_a_place_that_cannot_hold_a_save_says_why(tmp_path):
    with pytest.raises(InputError, match="it is a folder"):
        write_save(tmp_path, SAVE)
    with pytest.raises(InputError, match="No such file or directory"):
        write_save(tmp_path / "absent" / "a.shapemill", SAVE)


def test_saving_through_a_link_keeps_the_link(path, symlinks):
    link = path.with_name("link")
    link.symlink_to(path)
    write_save(link, Save(STATE))
    assert link.is_symlink()
    assert read_save(path).markers == ()
