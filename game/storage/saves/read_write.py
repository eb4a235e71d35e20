"""Writes and reads saves. Messages name the cause, and leave naming the file to the caller."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import msgspec
import numpy as np

from game.catalog.kinds import KINDS, numbers_of
from game.catalog.pack import Pack
from game.errors import InputError
from game.kernels import Ints, Records
from game.shapes.codes import parse_shape
from game.sim.recording import RULES
from game.sim.state import TABLES, State
from game.storage.disk.nesting import check_nesting
from game.storage.disk.replacing import replacing
from game.storage.saves.archive import check_size, is_save, open_zip, read_member, write_member
from game.storage.saves.carried_packs import read_packs, write_packs
from game.storage.saves.rare_shapes import RARE, put_together, set_apart
from game.storage.saves.save_format import (
    COLUMNS,
    EVENTS,
    FIRST_FORMAT,
    FORMAT,
    MANIFEST,
    MAX_EVENTS_BYTES,
    MAX_MANIFEST_BYTES,
    MAX_TABLES_BYTES,
    MAX_THUMBNAIL_BYTES,
    THUMBNAIL,
    UNDO,
    Header,
    Manifest,
    Marker,
    TableEntry,
    Viewpoint,
)
from game.storage.saves.state_checks import check_range, check_state
from game.world.layout import BUILDING, Layout
from game.world.world import MAX_BUILDINGS

__all__ = [
    "SUFFIX",
    "Marker",
    "Save",
    "Summary",
    "Viewpoint",
    "is_save",
    "keep_used",
    "read_save",
    "read_summary",
    "write_save",
]

SUFFIX = ".shapemill"
Item = TypeVar("Item")

_ENCODER = msgspec.json.Encoder(enc_hook=np.generic.item)


@dataclass(frozen=True, eq=False)
class Save:
    state: State
    thumbnail: bytes = b""
    """A PNG, or empty."""
    camera: Viewpoint | None = None
    markers: tuple[Marker, ...] = ()
    events: bytes = b""
    """What makes it a recording."""
    played: float = 0
    """Seconds that the player has spent in it."""
    pinned: tuple[str, ...] = ()
    """The codes of the shapes kept on screen."""
    coached: bool = True
    """False once the guided opening has been skipped."""
    rules: int = RULES
    """Those of the simulation that made it."""
    chosen_goal: str = ""
    """The open goal that the panel shows large."""
    skipped_lessons: tuple[str, ...] = ()
    """The goals after the opening whose advice has been skipped."""
    undo: bytes = b""
    """What a recording could undo at its start. Any other save leaves that to its journal."""


@dataclass(frozen=True)
class Summary:
    thumbnail: bytes
    played: float
    buildings: int
    seed: int
    on_rig: bool
    plan: str
    """A digest of what the player has built and marked, which a running factory leaves as it is."""


def write_save(
    path: Path, save: Save, mode: int | None = None, drafted: Callable[[Path], None] | None = None
) -> None:
    """Write the whole save or nothing. One that could not be opened again is never written.

    `drafted` is shown the finished file just before that takes its place.
    """
    state = save.state
    buildings = state.layout.rows.copy()
    kinds = keep_used(buildings["kind"], [kind.name for kind in KINDS])
    settings = keep_used(buildings["setting"], state.layout.settings)
    tables = {"buildings": buildings, **{name: getattr(state, name) for name in TABLES}}
    with _explained("cannot be saved"):
        delivered, trashed, tables["rare"] = set_apart(state.delivered, state.trashed)
        listed = replace(save, state=replace(state, delivered=delivered, trashed=trashed))
        manifest = _ENCODER.encode(_manifest(listed, kinds, settings, tables))
        check_size(MANIFEST, len(manifest), MAX_MANIFEST_BYTES)
        check_size(THUMBNAIL, len(save.thumbnail), MAX_THUMBNAIL_BYTES)
        check_size(EVENTS, len(save.events), MAX_EVENTS_BYTES)
        check_size(UNDO, len(save.undo), MAX_EVENTS_BYTES)
        check_nesting(manifest)
        check_nesting(save.events)
        _decode_manifest(manifest)
        if not np.isin(state.layout.rows["kind"], list(numbers_of(state.packs).values())).all():
            raise InputError("one of its buildings is from a pack that it does not use")
        check_state(state)
    with replacing(path, mode) as file:
        _write_archive(file, manifest, save, tables)
        if drafted:
            file.flush()
            drafted(Path(file.name))


def _write_archive(file: BinaryIO, manifest: bytes, save: Save, tables: dict[str, Records]) -> None:
    with ZipFile(file, "w") as archive:
        write_member(archive, MANIFEST, manifest, ZIP_DEFLATED)
        write_member(archive, THUMBNAIL, save.thumbnail, ZIP_STORED)
        write_packs(archive, save.state.packs)
        if save.events:
            write_member(archive, EVENTS, save.events, ZIP_DEFLATED)
        if save.undo:
            write_member(archive, UNDO, save.undo, ZIP_STORED)
        for name, rows in tables.items():
            for column, dtype in COLUMNS[name].items():
                # A copy into `bytes` would keep the interpreter from the thread that draws.
                data = rows[column].astype(dtype, casting="safe").view(np.uint8).data
                write_member(archive, f"{name}/{column}", data, ZIP_DEFLATED)


def read_save(path: Path) -> Save:
    """The packs in use stay as they are, so any thread may read a save."""
    with _opened(path) as (archive, manifest):
        thumbnail = bytes(read_member(archive, THUMBNAIL, MAX_THUMBNAIL_BYTES))
        events, undo = (
            bytes(read_member(archive, name, MAX_EVENTS_BYTES))
            if name in archive.namelist()
            else b""
            for name in (EVENTS, UNDO)
        )
        check_nesting(events)
        state = _read_state(archive, manifest, read_packs(archive, manifest.packs))
        check_state(state)
        for code in manifest.pinned:
            parse_shape(code)
    return Save(
        state,
        thumbnail,
        manifest.camera,
        manifest.markers,
        events,
        manifest.played,
        manifest.pinned,
        manifest.coached,
        manifest.rules,
        manifest.chosen_goal,
        manifest.skipped_lessons,
        undo,
    )


def read_summary(path: Path) -> Summary:
    """What a list shows of a save. Its tables are neither read nor checked."""
    with _opened(path) as (archive, manifest):
        thumbnail = bytes(read_member(archive, THUMBNAIL, MAX_THUMBNAIL_BYTES))
        checksums = [
            each.CRC for each in archive.infolist() if each.filename.startswith("buildings/")
        ]
    buildings = max(manifest.tables.get("buildings", TableEntry(0, {})).rows - manifest.plates, 0)
    built = manifest.seed, manifest.kinds, manifest.settings, manifest.markers, checksums
    plan, on_rig = sha256(_ENCODER.encode(built)).hexdigest()[:12], manifest.rig is not None
    return Summary(thumbnail, manifest.played, buildings, manifest.seed, on_rig, plan)


def keep_used(indices: Ints, listed: Sequence[Item]) -> tuple[Item, ...]:
    """The first item and those in use, with `indices` changed in place to match.

    A world remembers every setting that it has held, and a deleted label must not be passed on.
    """
    used = np.union1d(0, np.flatnonzero(np.bincount(indices)))
    indices[:] = used.searchsorted(indices)
    return tuple(listed[index] for index in used)


def _manifest(
    save: Save, kinds: tuple[str, ...], settings: tuple[str, ...], tables: dict[str, Records]
) -> Manifest:
    state = save.state
    return Manifest(
        game="shapemill",
        format=FORMAT,
        seed=state.seed,
        rig=state.rig,
        tick=state.tick,
        belt_speed=state.belt_speed,
        speed_changes=state.speed_changes,
        delivered=state.delivered,
        trashed=state.trashed,
        poured=state.poured,
        kinds=kinds,
        settings=settings,
        tables={name: TableEntry(len(rows), COLUMNS[name]) for name, rows in tables.items()},
        camera=save.camera,
        markers=tuple(save.markers),
        progress=state.progress,
        played=save.played,
        pinned=save.pinned,
        coached=save.coached,
        chosen_goal=save.chosen_goal,
        skipped_lessons=save.skipped_lessons,
        goals=state.goals,
        plates=len(state.layout) - state.layout.count,
        goal_changes=state.goal_changes,
        upgrades=state.upgrades,
        rules=save.rules,
        packs=tuple(pack.name for pack in state.packs),
    )


@contextmanager
def _opened(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    try:
        with path.open("rb") as file, open_zip(file) as archive:
            manifest = _read_manifest(archive)
            with _explained("the save is damaged"):
                yield archive, manifest
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def _read_manifest(archive: ZipFile) -> Manifest:
    foreign = InputError("a zip file, but not a Shapemill save")
    if MANIFEST not in archive.namelist():
        raise foreign
    with _explained("the save is damaged"):
        text = read_member(archive, MANIFEST, MAX_MANIFEST_BYTES)
        check_nesting(text)
    try:
        header = msgspec.json.decode(text, type=Header)
    except (msgspec.DecodeError, UnicodeError):
        raise foreign from None
    if header.format > FORMAT:
        raise InputError(
            f"saved by a newer Shapemill (format {header.format}, and this one reads up to "
            f"{FORMAT}): update the game to open it"
        )
    with _explained("the save is damaged"):
        manifest = _decode_manifest(text)
    own = numbers_of(())
    for name in manifest.kinds:
        if name not in own and name.partition("/")[0] not in manifest.packs:
            raise InputError(f"this version of Shapemill has no building called {name[:40]!r}")
    return manifest


def _read_state(archive: ZipFile, manifest: Manifest, packs: tuple[Pack, ...]) -> State:
    buildings = _read_table(archive, manifest, "buildings", BUILDING)
    check_range("a building's kind", buildings["kind"], 0, len(manifest.kinds))
    known = numbers_of(packs)
    if missing := set(manifest.kinds) - known.keys():
        raise InputError(f"its packs have no building called {min(missing)[:80]!r}")
    numbers = np.array([known[name] for name in manifest.kinds], np.int16)
    buildings["kind"] = numbers[buildings["kind"]]
    rare = _read_table(archive, manifest, "rare", RARE)
    delivered, trashed = put_together(manifest.delivered, manifest.trashed, rare)
    return State(
        seed=manifest.seed,
        rig=manifest.rig,
        tick=manifest.tick,
        belt_speed=manifest.belt_speed,
        speed_changes=manifest.speed_changes,
        delivered=delivered,
        trashed=trashed,
        layout=Layout(buildings, manifest.settings),
        goals=manifest.goals,
        goal_changes=manifest.goal_changes,
        upgrades=manifest.upgrades,
        poured=manifest.poured,
        progress=manifest.progress,
        packs=packs,
        **{name: _read_table(archive, manifest, name, record) for name, record in TABLES.items()},
    )


def _read_table(archive: ZipFile, manifest: Manifest, name: str, record: np.dtype) -> Records:
    if manifest.format < FIRST_FORMAT.get(name, 1):
        return np.zeros(0, record)
    table = manifest.tables.get(name)
    if table is None or table.columns != COLUMNS[name]:
        raise InputError(f"its {name} do not have the columns of format {manifest.format}")
    rows = np.zeros(0, record)
    for column, dtype in table.columns.items():
        member, size = f"{name}/{column}", table.rows * np.dtype(dtype).itemsize
        data = read_member(archive, member, size)
        if len(data) < size:
            raise InputError(f"{member} has fewer than its {table.rows:,} rows")
        if not len(rows):  # only now is it known that there are so many
            rows = np.zeros(table.rows, record)
        rows[column] = np.frombuffer(data, dtype)
    return rows


def _decode_manifest(text: bytes | bytearray) -> Manifest:
    """Writing and reading both go through here, so they keep to the same limits."""
    manifest, size = msgspec.json.decode(text, type=Manifest), 0
    for name, table in manifest.tables.items():
        if name == "buildings" and table.rows > MAX_BUILDINGS:
            raise InputError(f"it has more than {MAX_BUILDINGS:,} buildings, the limit")
        size += table.rows * sum(np.dtype(kind).itemsize for kind in COLUMNS.get(name, {}).values())
    if size > MAX_TABLES_BYTES:
        raise InputError(f"its rows unpack to more than {MAX_TABLES_BYTES >> 30} GB, the limit")
    return manifest


@contextmanager
def _explained(outcome: str) -> Iterator[None]:
    """Put what a fault means for the player in front of its detail."""
    try:
        yield
    except (InputError, msgspec.MsgspecError, UnicodeError) as error:
        raise InputError(f"{outcome}: {error!s:.200}") from None
