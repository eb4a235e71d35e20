"""A recording is a save of its first moment, with one more member that lists its events."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from game.catalog.kinds import numbers_of
from game.errors import InputError
from game.sim.recording import Event, Recording
from game.storage.saves.events import StoredEvent, meaning_of, stored_event
from game.storage.saves.journal_format import PastPacker, unpack_journal
from game.storage.saves.read_write import Save, read_save, write_save


def write_recording(path: Path, recording: Recording) -> None:
    events = msgspec.json.encode([stored_event(*event) for event in recording.events])
    past = recording.start.past
    undo = PastPacker().packed(past) if past.done or past.undone else b""
    write_save(path, Save(recording.start, events=events, undo=undo, rules=recording.rules))


def is_recording(path: Path) -> bool:
    with suppress(InputError):
        return bool(read_save(path).events)
    return False


def read_recording(path: Path) -> Recording:
    save = read_save(path)
    if not save.events:
        raise InputError("a save, but not a recording")
    try:
        events = msgspec.json.decode(save.events, type=list[StoredEvent])
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"the recording is damaged: {error!s:.200}") from None
    ticks = [save.state.tick, *(event.tick for event in events)]
    if ticks != sorted(ticks) or not events or events[-1].do != "check":
        raise InputError("the recording is damaged: its events are out of order")
    known = numbers_of(save.state.packs)
    decoded = tuple(Event(event.tick, meaning_of(event, known)) for event in events)
    start = save.state
    if save.undo:
        if not (found := unpack_journal(save.undo, known)):
            raise InputError("the recording is damaged: its undo history cannot be read")
        start = replace(start, past=found[0])
    return Recording(start, decoded, save.rules)
