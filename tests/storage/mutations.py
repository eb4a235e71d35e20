"""Seeded damage that keeps a file's structure, so that it gets past the checksums and the parser.

`SHAPEMILL_FUZZ=50` makes every fuzz test 50 times as long.
"""

import json
import os
import struct
import zlib
from contextlib import suppress
from copy import deepcopy
from zipfile import ZipFile

import msgspec
import numpy as np

from game.storage.saves.journal_format import FIRST_LINE

LENGTH = int(os.environ.get("SHAPEMILL_FUZZ", 1))

_FRAME = struct.Struct("<II")
_EDGES = [2**bits + step for bits in (7, 15, 30, 31, 32, 48, 56, 62, 63) for step in (-2, -1, 0)]
_TEXTS = ["", " ", "--------", "CuCuCuCu", "--------:P-------", "crcrcrcr", "r", "k", "rg", "null"]
_TEXTS += ["-1", "9" * 10, "on", "\0", "\n", "🙂", "\ud800", "x" * 1001, "vortex", "../..", "²"]
_OTHERS = [None, True, False, 0.5, -1e300, [], {}, [[]], [None], {"": 0}]


def number_near(value, rng):
    edge = rng.choice(_EDGES)
    small = [value + 1, value - 1, value + 20, value * 2, -value, 0, 1, -1, rng.randrange(200)]
    return rng.choice([*small, value ^ 1 << rng.randrange(64), edge, -edge])


def text_near(text, rng, letters="CRSWPcurgbymwk-:=AZaz09+/$ \0é"):
    start = rng.randint(0, len(text))
    end = start + rng.choice([0, 1, 1, 2, 8])
    new = rng.choice([rng.choice(letters), rng.choice(letters), "", text[start:end] * 2])
    return text[:start] + new + text[end:]


def change_json(document, rng):
    """Change one value anywhere in it, in place. Large lists get no more than their share."""
    places = {}
    _note_places(document, (), places)
    if not places:
        return
    parent, key = rng.choice(rng.choice(list(places.values())))
    value, roll = parent[key], rng.random()
    if roll < 0.08:
        del parent[key]
    elif roll < 0.16:
        parent[key] = deepcopy(rng.choice(_OTHERS + _TEXTS + _EDGES))
    elif roll < 0.24 and isinstance(parent, list):
        parent.insert(rng.randrange(len(parent)), deepcopy(value))
    elif roll < 0.24:
        parent[rng.choice([text_near(key, rng), rng.choice(_TEXTS)])] = deepcopy(value)
    elif isinstance(value, bool):
        parent[key] = not value
    elif isinstance(value, int | float):
        parent[key] = number_near(int(value), rng)
    elif isinstance(value, str) and roll < 0.7:
        parent[key] = rng.choice([text_near(value, rng), rng.choice(_TEXTS)])
    else:
        alike = [p[k] for group in places.values() for p, k in group if type(p[k]) is type(value)]
        parent[key] = deepcopy(rng.choice(alike))


def _note_places(parent, path, places):
    for key in parent if isinstance(parent, dict) else range(len(parent)):
        inner = (*path, key if isinstance(parent, dict) else None)
        places.setdefault(inner[:1] if inner[0] == "tables" else inner, []).append((parent, key))
        if isinstance(parent[key], dict | list):
            _note_places(parent[key], inner, places)


def damage_save(source, target, rng, table_share=0.6):
    """It knows only how the manifest describes tables, so new tables and fields are covered."""
    with ZipFile(source) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    documents = {name: json.loads(members[name]) for name in members if name.endswith(".json")}
    tables = documents["manifest.json"]["tables"]
    changes = rng.choice([1, 1, 1, 2, 4])
    of_tables = 0 if len(documents) > 1 else sum(rng.random() < table_share for _ in range(changes))
    for _ in range(of_tables):
        name = rng.choice([name for name in tables if tables[name]["rows"]])
        columns = {
            f"{name}/{column}": np.frombuffer(members[f"{name}/{column}"], kind).copy()
            for column, kind in tables[name]["columns"].items()
        }
        tables[name]["rows"] = _change_table(columns, tables[name]["rows"], rng)
        members |= {member: values.tobytes() for member, values in columns.items()}
    for _ in range(changes - of_tables):
        change_json(list(documents.values())[-1], rng)
    members |= {name: json.dumps(document) for name, document in documents.items()}
    with ZipFile(target, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def _change_table(columns, count, rng):
    """Returns how many rows there are now."""
    row, other, roll = rng.randrange(count), rng.randrange(count), rng.random()
    if roll < 0.25:
        rows = list(range(count))
        rows = rng.choice(
            [rows + [row] * rng.choice([1, 50]), rows[: row + 1], rng.sample(rows, count)]
        )
        columns |= {member: values[rows] for member, values in columns.items()}
        return len(rows)
    values = rng.choice(list(columns.values()))
    value = values[other] if roll < 0.5 else number_near(int(values[row]), rng)
    wrapped = np.array(int(value) % 2**64, np.uint64).astype(values.dtype)
    values[slice(None) if rng.random() < 0.15 else row] = wrapped
    return count


def damage_journal(data, rng):
    """Change one record, and give it a sound checksum. Its rows are changed byte by byte."""
    at, records = len(FIRST_LINE), []
    while at < len(data):
        size, _ = _FRAME.unpack_from(data, at)
        at += _FRAME.size + size
        records.append(data[at - size : at])
    which = rng.randrange(len(records))
    record, places = msgspec.msgpack.decode(zlib.decompress(records[which])), {}
    _note_places(record, (), places)
    tables = [(p, k) for own in places.values() for p, k in own if isinstance(p[k], bytes) and p[k]]
    if tables and rng.random() < 0.7:
        parent, key = rng.choice(tables)
        rows = parent[key] = bytearray(parent[key])
        for _ in range(rng.choice([1, 1, 3])):
            at = rng.randrange(len(rows))
            rows[at] = rng.choice([0, 1, 2, 3, 127, 255, (rows[at] + 1) % 256])
    else:
        change_json(record, rng)
    with suppress(OverflowError, UnicodeError):  # MessagePack cannot say everything
        records[which] = zlib.compress(msgspec.msgpack.encode(record))
    return FIRST_LINE + b"".join(_FRAME.pack(len(r), zlib.crc32(r)) + r for r in records)
