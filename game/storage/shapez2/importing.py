"""Imports shapez 2 building and platform blueprints."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from game.catalog.kind import BLOCK, FLOORS, MINE, Kind, Setting
from game.catalog.kinds import KINDS, NUMBER, by_kind, following_packs
from game.catalog.settings import check_setting
from game.catalog.tables import TRAITS
from game.errors import InputError
from game.kernels import Ints, Records
from game.storage.disk.nesting import check_nesting
from game.storage.shapez2.document import OWN_KEY, Blueprint, Document, Entry
from game.storage.shapez2.foundations import FOOTPRINTS, Platform
from game.storage.shapez2.migrations import migrate
from game.storage.shapez2.plating import plates_for
from game.storage.shapez2.settings import decode_setting
from game.storage.shapez2.space_belts import is_space_piece, trunks_for
from game.storage.shapez2.strings import MAX_TEXT_BYTES, unpack
from game.world.area import WORLD_LIMIT
from game.world.blocks import Block
from game.world.layout import BUILDING, Building, Layout
from game.world.modules import blocks_under

MAX_ENTRIES = 4_000_000
MAX_ISLANDS = 100_000
"""Platforms, and pieces of space belt, pipe and rail."""

OTHER_LEVEL = "buildings on another platform level"
OTHER_FLOOR = f"buildings outside the {FLOORS} floors"
BLANK_SETTING = "the setting of"
"""A key of `skipped` that begins so counts buildings that were kept without their setting."""
FROM_PACK = "from the pack"

_PLAIN_PLATFORMS = ("Foundation_", "Layout_Normal", "Layout_ShapeMiner", "Layout_FluidMiner")
"""These do nothing but hold buildings or join fields, so they are never counted as left out."""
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
        layout = _islands(blueprint, skipped)
    else:
        layout = _layout([Entry("", B=blueprint)], skipped)[0]
    return Imported(layout, dict(+skipped))


def _islands(blueprint: Blueprint, skipped: Counter[str]) -> Layout:
    listed = blueprint.entries
    if len(listed) > MAX_ISLANDS:
        raise InputError(
            f"the blueprint has more than {MAX_ISLANDS:,} platforms and pieces of space belt, "
            "the limit"
        )
    pieces, others = (
        [entry for entry in listed if is_space_piece(entry) == wanted] for wanted in (True, False)
    )
    skipped.update(p.T for p in others if not p.T.startswith(_PLAIN_PLATFORMS))
    platforms = _fullest_level([p for p in others if _buildings(p)], skipped)
    own = Entry("", B=Blueprint(own_entries=blueprint.own_entries))
    built, ends = _layout([*platforms, own], skipped)
    held = (built.where(np.arange(*span)) for span in pairwise([0, *ends[:-1]]))
    plates, plated = _plates(zip(platforms, held, strict=True))
    on_tiles = built.where(TRAITS["fills_block"][built.rows["kind"]] == 0)
    ground = platforms[0].Z if platforms else None
    added = plates + trunks_for(pieces, ground, plated | blocks_under(on_tiles), skipped)
    if len(built) + len(added) > MAX_ENTRIES:
        raise _too_many()
    corners = np.array([each[1:3] for each in added], np.int64) // BLOCK * BLOCK
    _check_places(corners, corners + BLOCK - 1)
    return built.joined(Layout.of(added))


def _plates(platforms: Iterable[tuple[Entry, Layout]]) -> tuple[list[Building], set[Block]]:
    """Those of each platform that holds something and has its blocks to itself, and the blocks."""
    plates, plated = list[Building](), set[Block]()
    for entry, held in platforms:
        if entry.T in FOOTPRINTS and len(held) and entry.own_setting is None:
            platform = Platform(entry.T, entry.X, entry.Y, entry.R % 4)
            if plated.isdisjoint(blocks := platform.blocks):
                plates += plates_for(platform, held)
                plated.update(blocks)
    return plates, plated


def _layout(platforms: list[Entry], skipped: Counter[str]) -> tuple[Layout, list[int]]:
    """The platforms' buildings, and the row at which each one's end."""
    entries = [entry for platform in platforms for entry in _buildings(platform)]
    if len(entries) > MAX_ENTRIES:
        raise _too_many()
    kinds = np.fromiter((_NUMBER_OF_ID.get(e.T, -1) for e in entries), np.int16)
    floors = _column(entries, "L")
    lowest = np.where(TRAITS["bottom"][kinds] == MINE, MINE, 0)
    known, fits = kinds >= 0, (floors >= lowest) & (floors < FLOORS)
    skipped.update(_unknown(entries[i].T) for i in np.flatnonzero(~known))
    skipped[OTHER_FLOOR] += int((known & ~fits).sum())

    rows = np.zeros(len(entries), BUILDING)
    rows["kind"], rows["floor"], rows["rotation"] = kinds, floors, _column(entries, "R") % 4
    rows["x"], rows["y"] = (_places(platforms, entries, axis) for axis in "XY")
    settings = _settings(entries, rows, np.flatnonzero(known & fits & _HAS_SETTING[kinds]), skipped)
    ends = np.cumsum([len(_buildings(platform)) for platform in platforms])
    kept = np.flatnonzero(known & fits)
    return Layout(rows[kept], settings), kept.searchsorted(ends).tolist()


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
    level = min(sizes, key=lambda z: (-sizes[z], abs(z), z), default=0)
    skipped[OTHER_LEVEL] += sizes.total() - sizes[level]
    return [platform for platform in platforms if level == platform.Z]


def _column(entries: list[Entry], key: str) -> Ints:
    return np.fromiter(map(attrgetter(key), entries), np.int64, len(entries))


def _places(platforms: list[Entry], entries: list[Entry], axis: str) -> Ints:
    """A platform's buildings are already turned with it, so only its place counts."""
    counts = np.array([len(_buildings(platform)) for platform in platforms], np.intp)
    places = _column(entries, axis) + BLOCK * _column(platforms, axis).repeat(counts)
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
