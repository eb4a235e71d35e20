"""Imports shapez 2 building and platform blueprints."""

import re
from collections import Counter, defaultdict
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from game.catalog.kind import FLOORS, Kind, Setting
from game.catalog.kinds import KINDS, NUMBER, by_kind, following_packs
from game.catalog.settings import check_setting
from game.errors import InputError
from game.kernels import Ints, Records
from game.storage.disk.nesting import check_nesting
from game.storage.shapez2.document import OWN_KEY, Blueprint, Document, Entry
from game.storage.shapez2.migrations import migrate
from game.storage.shapez2.settings import decode_setting
from game.storage.shapez2.space_lanes import Step, space_lanes
from game.storage.shapez2.space_pieces import PLATFORM_TILES, SPACE_IDS, Piece, piece
from game.storage.shapez2.strings import MAX_TEXT_BYTES, unpack
from game.world.area import WORLD_LIMIT
from game.world.layout import BUILDING, Layout

MAX_ENTRIES = 4_000_000
MAX_SPACE_PIECES = 10_000

OTHER_LEVEL = "buildings on another platform level"
OTHER_FLOOR = f"buildings outside the {FLOORS} floors"
BLANK_SETTING = "the setting of"
"""A key of `skipped` that begins so counts buildings that were kept without their setting."""
FROM_PACK = "from the pack"

_PLAIN_PLATFORMS = ("Foundation_", "Layout_Normal", "Layout_ShapeMiner", "Layout_FluidMiner")
"""These do nothing but hold buildings or join fields, so nothing is lost by leaving them out."""
_PACK_ID = re.compile(f"{OWN_KEY}:([a-z0-9-]+)/([a-z0-9-]+?)(?:-mirrored)?")
_NUMBER_OF_ID: dict[str, int] = {}
_HAS_SETTING = by_kind(lambda kind: kind.setting is not Setting.NONE)


def id_of(kind: Kind) -> str:
    return kind.shapez2_id or f"{OWN_KEY}:{kind.name}"


@following_packs
def _list_ids() -> None:
    _NUMBER_OF_ID.clear()
    _NUMBER_OF_ID.update({id_of(KINDS[number]): number for number in NUMBER.values()})


class Imported(NamedTuple):
    layout: Layout
    skipped: dict[str, int]
    """How many of each id were left out, or how many buildings or settings for a reason."""


def read_blueprint(path: Path) -> Imported:
    try:
        with path.open("rb") as file:
            text = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    return _import(_decode(unpack(text)))


def parse_blueprint(text: str) -> Imported:
    return _import(_decode(unpack(text.encode("ascii", "ignore"))))


def _decode(document: bytes) -> Blueprint:
    # Every entry has this key, and counting it is far cheaper than decoding too many.
    if document.count(b'"T"') > MAX_ENTRIES:
        raise _too_many()
    check_nesting(document)
    try:
        # Some generators write numbers as strings.
        decoded = msgspec.json.decode(document, type=Document, strict=False)
    except (ValueError, msgspec.DecodeError) as error:
        raise InputError(f"the blueprint's contents are not valid: {error!s:.200}") from None
    migrate(decoded)
    if decoded.BP.type not in ("Building", "Island"):
        raise InputError(f"blueprints of the type {decoded.BP.type[:40]!r} are not supported")
    return decoded.BP


def _too_many() -> InputError:
    return InputError(f"the blueprint has more than {MAX_ENTRIES:,} buildings, the limit")


def _import(blueprint: Blueprint) -> Imported:
    skipped: Counter[str] = Counter()
    if blueprint.type == "Island":
        layout = _platforms(blueprint.entries, skipped)
    else:
        layout = _layout([Entry("", B=blueprint)], skipped)
    return Imported(layout, dict(+skipped))


def _platforms(listed: list[Entry], skipped: Counter[str]) -> Layout:
    skipped.update(p.T for p in listed if not p.T.startswith(_PLAIN_PLATFORMS))
    platforms = _fullest_level(listed, skipped)
    built = _layout(platforms, skipped)
    plain = ((p.X, p.Y) for p in platforms if p.T.startswith(_PLAIN_PLATFORMS))
    lanes = space_lanes(_space_pieces(platforms, skipped), plain, built)
    if len(built) + len(lanes) > MAX_ENTRIES:
        raise _too_many()
    _check_places(lanes.rows["x"], lanes.rows["y"])
    return built.joined(lanes)


def _space_pieces(platforms: list[Entry], skipped: Counter[str]) -> dict[Step, Piece]:
    """Takes them off `skipped`, where any but the first in one place remain."""
    pieces = {}
    for p in platforms:
        if p.T in SPACE_IDS and (p.X, p.Y) not in pieces:
            pieces[p.X, p.Y] = piece(p.T, p.R % 4)
            skipped[p.T] -= 1
            if len(pieces) > MAX_SPACE_PIECES:
                raise InputError(
                    f"the blueprint has more than {MAX_SPACE_PIECES:,} pieces of space belt "
                    "and pipe, the limit"
                )
    return pieces


def _layout(platforms: list[Entry], skipped: Counter[str]) -> Layout:
    entries = [entry for platform in platforms for entry in _buildings(platform)]
    if len(entries) > MAX_ENTRIES:
        raise _too_many()
    kinds = np.fromiter((_NUMBER_OF_ID.get(e.T, -1) for e in entries), np.int16)
    floors = _column(entries, "L")
    known, fits = kinds >= 0, (floors >= 0) & (floors < FLOORS)
    skipped.update(_unknown(entries[i].T) for i in np.flatnonzero(~known))
    skipped[OTHER_FLOOR] += int((known & ~fits).sum())

    rows = np.zeros(len(entries), BUILDING)
    rows["kind"], rows["floor"], rows["rotation"] = kinds, floors, _column(entries, "R") % 4
    rows["x"], rows["y"] = (_places(platforms, entries, axis) for axis in "XY")
    settings = _settings(entries, rows, np.flatnonzero(known & fits & _HAS_SETTING[kinds]), skipped)
    return Layout(rows[known & fits], settings)


def _unknown(building_id: str) -> str:
    if found := _PACK_ID.fullmatch(building_id):
        return f"{found[2]} {FROM_PACK} {found[1]}, which this factory does not have"
    return building_id


def _buildings(platform: Entry) -> list[Entry]:
    return platform.B.entries + platform.B.own_entries if platform.B else []


def _fullest_level(platforms: list[Entry], skipped: Counter[str]) -> list[Entry]:
    """Each level of platforms has three floors of its own, so only one level fits our world."""
    sizes: Counter[int] = Counter()
    for platform in platforms:
        sizes[platform.Z] += len(_buildings(platform))
    pieces = Counter(platform.Z for platform in platforms if platform.T in SPACE_IDS)
    level = min(sizes, key=lambda z: (-sizes[z], -pieces[z], abs(z), z), default=0)
    skipped[OTHER_LEVEL] += sizes.total() - sizes[level]
    return [platform for platform in platforms if level == platform.Z]


def _column(entries: list[Entry], key: str) -> Ints:
    return np.fromiter(map(attrgetter(key), entries), np.int64, len(entries))


def _places(platforms: list[Entry], entries: list[Entry], axis: str) -> Ints:
    """A platform's buildings are already turned with it, so only its place counts."""
    counts = np.array([len(_buildings(platform)) for platform in platforms], np.intp)
    places = _column(entries, axis) + PLATFORM_TILES * _column(platforms, axis).repeat(counts)
    _check_places(places)
    return places


def _check_places(*axes: Ints) -> None:
    if any((np.abs(places) >= WORLD_LIMIT).any() for places in axes):
        raise InputError(
            f"a building lies {WORLD_LIMIT:,} tiles or more from the origin, the limit"
        )


def _settings(
    entries: list[Entry], rows: Records, chosen: Ints, skipped: Counter[str]
) -> tuple[str, ...]:
    """Number the chosen rows' settings. One that cannot be kept stays blank, and is named."""
    settings = {"": 0}
    blanked: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for i in chosen.tolist():
        kind = KINDS[rows["kind"][i]]
        try:
            text = _setting(entries[i], kind)
            rows["setting"][i] = settings.setdefault(text, len(settings))
        except InputError as error:
            blanked[kind.title, str(error).removeprefix(f"{kind.title}: ")].append(i)
    for (title, cause), alike in blanked.items():
        place = f"{rows['x'][alike[0]]}, {rows['y'][alike[0]]}" + " and others" * (len(alike) > 1)
        skipped[f"{BLANK_SETTING} {title} at {place}, now blank: {cause}"] = len(alike)
    return tuple(settings)


def _setting(entry: Entry, kind: Kind) -> str:
    if entry.own_setting is None:
        return decode_setting(kind, entry.encoded_setting)
    check_setting(kind, entry.own_setting)
    return entry.own_setting
