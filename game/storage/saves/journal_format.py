"""What a journal holds: the undo history of a save, and then what the player did after it.

After the first line come records. Each is its length and its CRC-32, as little-endian 32-bit
numbers, and then that many bytes of deflated MessagePack. Players' files depend on every name here.
"""

import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
from msgspec import Meta, Struct

from game.catalog.kinds import KINDS
from game.catalog.tables import MAX_KINDS
from game.errors import InputError
from game.kernels import Records
from game.sim.state import TABLES, State
from game.sim.tick.live import HEADWAYS
from game.storage.saves.events import StoredEvent, StoredMotion, meaning_of, stored_event
from game.storage.saves.read_write import keep_used
from game.storage.saves.save_format import Marker
from game.storage.saves.state_checks import check_range, check_state
from game.world.arranging import Motion
from game.world.commands import Build, Command, Empty, Remove
from game.world.history import DEPTH, Past, Step
from game.world.layout import BUILDING, NO_BUILDINGS, Layout

FIRST_LINE = b"Shapemill journal 1\n"
MAX_BYTES = 4 * 2**30 - 1
"""Of a journal's records together, unpacked. The largest factory, deleted whole, is within it."""
_AT_ONCE = 2**25
"""A record is unpacked so many bytes at a time."""
_FRAME = struct.Struct("<II")
_HELD = ("timers", "cargo", "paint", "signals", "stock", "freight", "turns", "docked")
_FAULTS = (InputError, ValueError, KeyError, RecursionError, zlib.error)
"""msgspec's errors are `ValueError`s."""


class Entry(NamedTuple):
    tick: int
    what: Command | tuple[Marker, ...]
    """A command, or the markers as they were from then on."""


class _Layout(Struct):
    kinds: Annotated[tuple[str, ...], Meta(max_length=MAX_KINDS)]
    settings: tuple[str, ...]
    rows: bytes


class _Past(Struct, tag="past"):
    """So many steps follow it."""

    done: Annotated[int, Meta(ge=0, le=DEPTH)]
    undone: Annotated[int, Meta(ge=0, le=DEPTH)]
    is_open: bool


class _Step(Struct, tag="step"):
    placed: _Layout
    removed: _Layout
    motion: StoredMotion | None
    held: dict[str, bytes]


class _Command(Struct, tag="command"):
    event: StoredEvent
    layouts: dict[str, _Layout]


class _Markers(Struct, tag="markers"):
    markers: tuple[Marker, ...]


_ENCODER = msgspec.msgpack.Encoder(enc_hook=np.generic.item)
_DECODER = msgspec.msgpack.Decoder(_Past | _Step | _Command | _Markers)


class PastPacker:
    """It keeps each step's bytes, since most of a history is the same from one save to the next."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Step, bytes]] = {}

    def packed(self, past: Past) -> bytes:
        """The start of a journal."""
        steps = past.done + past.undone
        known = self._known = {
            id(step): self._known.get(id(step)) or (step, _packed_step(step)) for step in steps
        }
        counts = _record(_Past(len(past.done), len(past.undone), past.is_open))
        return b"".join((FIRST_LINE, counts, *(known[id(step)][1] for step in steps)))


def packed_entry(entry: Entry) -> bytes:
    what, layouts = entry.what, {}
    if isinstance(what, tuple):
        return _record(_Markers(what))
    if isinstance(what, Build) and what.removing:
        layouts["removing"], what = _packed_layout(what.removing), replace(what, removing=None)
    if isinstance(what, Build | Remove | Empty):
        layouts["layout"], what = _packed_layout(what.layout), replace(what, layout=NO_BUILDINGS)
    return _record(_Command(stored_event(entry.tick, what), layouts))


def unpack_journal(data: bytes, known: dict[str, int]) -> tuple[Past, list[Entry]] | None:
    """The history, and the entries up to the first that is torn or damaged. Without a whole
    history there is nothing, since an undo may need it. `known` has the numbers of kinds."""
    past, entries, records = None, [], _records(data)
    with suppress(*_FAULTS):
        counts = next(records, None)
        if not isinstance(counts, _Past):
            return None
        stored = islice(records, counts.done + counts.undone)
        steps = tuple(_step(each, known) for each in stored if isinstance(each, _Step))
        if len(steps) < counts.done + counts.undone:
            return None
        past = Past(steps[: counts.done], steps[counts.done :], counts.is_open and counts.done > 0)
        for record in records:
            entries.append(_entry(record, known))
    return past and (past, entries)


def _record(content: Struct) -> bytes:
    data = zlib.compress(_ENCODER.encode(content), 1)
    return _FRAME.pack(len(data), zlib.crc32(data)) + data


def _records(data: bytes) -> Iterator[Struct]:
    at, room = len(FIRST_LINE) if data.startswith(FIRST_LINE) else len(data), MAX_BYTES
    while at + _FRAME.size <= len(data):
        size, checksum = _FRAME.unpack_from(data, at)
        at += _FRAME.size + size
        if at > len(data) or zlib.crc32(packed := data[at - size : at]) != checksum:
            return
        room -= len(record := _unpacked(packed, room))
        yield _DECODER.decode(record)


def _unpacked(packed: bytes, room: int) -> bytes:
    """A large one is measured first, so one that is past the limit takes no memory."""
    stream = zlib.decompressobj()
    start = part = stream.decompress(packed, _AT_ONCE)
    size = len(start)
    while part and size <= room and not stream.eof:
        size += len(part := stream.decompress(stream.unconsumed_tail, _AT_ONCE))
    if size > room:
        raise InputError("it unpacks to more than the limit")
    return start if size == len(start) else zlib.decompress(packed, bufsize=size)


def _packed_step(step: Step) -> bytes:
    held = {name: _bytes_of(rows) for name, rows in step.held.items()}
    layouts = _packed_layout(step.placed), _packed_layout(step.removed)
    return _record(_Step(*layouts, step.motion, held))


def _step(stored: _Step, known: dict[str, int]) -> Step:
    removed = _layout(stored.removed, known)
    held = {
        name: _rows_of(stored.held[name], TABLES[name]) for name in _HELD if name in stored.held
    }
    held = {name: rows for name, rows in held.items() if len(rows)}
    check_state(State(0, None, 0, min(HEADWAYS), (), {}, {}, removed, **held))
    motion = stored.motion and Motion(*stored.motion)
    return Step(_layout(stored.placed, known), removed, motion, held)


def _entry(record: Struct, known: dict[str, int]) -> Entry:
    if isinstance(record, _Markers):
        return Entry(0, record.markers)
    if not isinstance(record, _Command) or isinstance(what := meaning_of(record.event, known), str):
        raise InputError("it is no command")
    layouts = {name: _layout(each, known) for name, each in record.layouts.items()}
    if isinstance(what, Build):
        what = replace(what, removing=layouts.get("removing"))
    if isinstance(what, Build | Remove | Empty):
        what = replace(what, layout=layouts["layout"])
    return Entry(record.event.tick, what)


def _packed_layout(layout: Layout) -> _Layout:
    rows = layout.rows.copy()
    kinds = tuple(kind.name for kind in keep_used(rows["kind"], KINDS))
    return _Layout(kinds, keep_used(rows["setting"], layout.settings), _bytes_of(rows))


def _layout(stored: _Layout, known: dict[str, int]) -> Layout:
    """The validator judges places, floors and settings, as it does for any command."""
    rows = _rows_of(stored.rows, BUILDING)
    check_range("a kind", rows["kind"], 0, len(stored.kinds))
    check_range("a rotation", rows["rotation"], 0, 4)
    check_range("a setting", rows["setting"], 0, len(stored.settings))
    if stored.settings[:1] != ("",):
        raise InputError("its first setting is not the empty one")
    rows["kind"] = np.array([known[name] for name in stored.kinds], np.int16)[rows["kind"]]
    return Layout(rows, stored.settings)


def _bytes_of(rows: Records) -> bytes:
    return bytes(rows.astype(rows.dtype.newbyteorder("<"), copy=False).tobytes())


def _rows_of(data: bytes, record: np.dtype) -> Records:
    return np.frombuffer(data, record.newbyteorder("<")).astype(record)
