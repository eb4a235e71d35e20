"""A small file can claim to be enormous. It is refused before the memory is taken."""

import base64
import json
import random
import tracemalloc
import zlib
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest

from game.catalog.kind import LANES
from game.catalog.settings import MAX_SETTING_LENGTH
from game.errors import InputError
from game.sim.trunks.capture import SPOTS
from game.storage.disk import nesting
from game.storage.disk.nesting import MAX_CONTAINERS, MAX_NESTING, check_nesting
from game.storage.saves.read_write import read_save, write_save
from game.storage.saves.save_format import (
    COLUMNS,
    MAX_EVENTS_BYTES,
    MAX_MANIFEST_BYTES,
    MAX_TABLES_BYTES,
    MAX_THUMBNAIL_BYTES,
)
from game.storage.shapez2 import importing
from game.storage.shapez2.importing import parse_blueprint
from game.storage.shapez2.strings import MAX_JSON_BYTES, pack
from game.ui.factory.opening import showcase
from game.world.world import MAX_BLOCKS, MAX_BUILDINGS


def refusal(read, given, megabytes=8):
    tracemalloc.start()
    try:
        with pytest.raises(InputError) as caught:
            read(given)
        assert tracemalloc.get_traced_memory()[1] < megabytes * 2**20
    finally:
        tracemalloc.stop()
    return str(caught.value)


@pytest.fixture
def forge(tmp_path):
    write_save(tmp_path / "real", read_save(showcase()))

    def write(rows=(), sizes=(), **fields):
        """`sizes` are what the zip claims for its members."""
        with (
            ZipFile(tmp_path / "real") as real,
            ZipFile(tmp_path / "a", "w", ZIP_DEFLATED) as forged,
        ):
            members = {name: real.read(name) for name in real.namelist()}
            manifest = json.loads(members["manifest.json"]) | fields
            for table, count in dict(rows).items():
                manifest["tables"][table]["rows"] = count
            members |= {"manifest.json": json.dumps(manifest), "events.json": "[]"}
            for name, data in members.items():
                forged.writestr(name, data)
            for name, size in dict(sizes).items():
                forged.getinfo(name).file_size = size
        return tmp_path / "a"

    return write


def row_bytes(table):
    return sum(np.dtype(kind).itemsize for kind in COLUMNS[table].values())


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


@pytest.mark.parametrize("table", COLUMNS)
@pytest.mark.parametrize("zip_agrees", [False, True])
def test_rows_that_are_only_claimed_take_no_memory(table, zip_agrees, forge):
    rows = min(MAX_BUILDINGS, MAX_TABLES_BYTES // 2 // row_bytes(table))
    sizes = {f"{table}/{c}": rows * np.dtype(kind).itemsize for c, kind in COLUMNS[table].items()}
    assert "has fewer than" in refusal(read_save, forge({table: rows}, sizes if zip_agrees else {}))


@pytest.mark.parametrize(
    ("forgery", "cause"),
    [
        ({"rows": {"buildings": MAX_BUILDINGS + 1}}, "50,000,000 buildings"),
        ({"rows": {"cargo": MAX_TABLES_BYTES // row_bytes("cargo")}}, "more than 16 GB"),
        ({"sizes": {"manifest.json": MAX_MANIFEST_BYTES + 1}}, "manifest.json is larger"),
        ({"sizes": {"thumbnail.png": MAX_THUMBNAIL_BYTES + 1}}, "thumbnail.png is larger"),
        ({"sizes": {"events.json": MAX_EVENTS_BYTES + 1}}, "events.json is larger"),
        ({"progress": {"goals": nested(MAX_NESTING)}}, "nested more than 64"),
        ({"markers": [{"name": "x" * (MAX_SETTING_LENGTH + 1), "x": 0, "y": 0}]}, "<= 1000"),
        ({"settings": ["", *["x" * (MAX_SETTING_LENGTH + 1)] * 99]}, "longer than 1000"),
    ],
)
def test_a_save_past_a_limit(forgery, cause, forge):
    assert cause in refusal(read_save, forge(**forgery))


def test_ten_million_buildings_are_within_the_limits_however_full():
    """Each with four rows in every other table."""
    assert MAX_BUILDINGS >= 10**7
    freight = MAX_BLOCKS * 2 * LANES * SPOTS * row_bytes("freight")
    assert 10**7 * 4 * sum(map(row_bytes, COLUMNS)) + freight <= MAX_TABLES_BYTES


def test_a_blueprint_that_unpacks_past_the_limit():
    gzip = zlib.compressobj(wbits=zlib.MAX_WBITS | 16)
    first, later = (gzip.compress(bytes(2**20)) + gzip.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    text = f"SHAPEZ2-4-{base64.b64encode(first + later * (MAX_JSON_BYTES >> 20)).decode()}$"
    assert "unpacks to more than 512 MB" in refusal(parse_blueprint, text, 16)


def test_a_blueprint_of_too_many_objects_is_not_decoded():
    entries = b'{"BP":{"Entries":[%b{}]}}' % (b"{}," * MAX_CONTAINERS)
    assert "lists and objects" in refusal(parse_blueprint, pack(entries), 48)


def test_buildings_are_counted_however_their_keys_are_spelt(monkeypatch):
    monkeypatch.setattr(importing, "MAX_ENTRIES", 1)
    text = pack(rb'{"BP": {"Entries": [{"\u0054": "a"}, {"\u0054": "b"}]}}')
    assert "more than 1 buildings" in refusal(parse_blueprint, text)


@pytest.mark.parametrize("at_once", [1, 2, 3, 7, 1000])
def test_the_limit_on_nesting_is_exact_whatever_the_strings_hold(at_once, monkeypatch):
    monkeypatch.setattr(nesting, "_MEASURED_AT_ONCE", at_once)
    rng, document = random.Random(at_once), 0
    for _ in range(MAX_NESTING):
        text = "".join(rng.choices('[]{}"\\\\a\n', k=rng.randrange(6)))
        document = rng.choice([[text, document], [document, text], {text: document}])
    check_nesting(json.dumps(document).encode())
    assert "nested" in refusal(check_nesting, json.dumps([document]).encode())
