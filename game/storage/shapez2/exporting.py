"""Writes a layout as a shapez 2 blueprint, of platforms if it has modules or trunks."""

from collections import Counter
from typing import NamedTuple

import msgspec
import numpy as np

from game.catalog.kind import Setting
from game.catalog.kinds import KINDS
from game.catalog.tables import MAX_KINDS
from game.errors import InputError
from game.storage.shapez2.document import OWN_KEY, VERSION
from game.storage.shapez2.importing import BLANK_SETTING, MAX_ENTRIES, MAX_ISLANDS, id_of
from game.storage.shapez2.platforming import IN_SHAPEZ2, Islands, islands_of
from game.storage.shapez2.settings import decode_setting, encode_setting
from game.storage.shapez2.strings import pack
from game.world.blocks import lined_up
from game.world.layout import Layout
from game.world.modules import without_plates

NO_ROOM = "buildings on the rim of a platform"
_ENTRY = b'{"X":%d,"Y":%d,"L":%d,"R":%d,%b'
_NO_ICONS = {"Data": [None] * 4}


class Exported(NamedTuple):
    text: str
    left_out: dict[str, int]
    """How many of each kind were left out, or how many settings."""


def blueprint_string(layout: Layout) -> str:
    """A string that shapez 2 reads, and from which we read back every building and setting."""
    blueprint, rest = _blueprint(layout, is_own=True)
    if len(rest):
        blueprint[OWN_KEY] = _entries(rest, own_settings=True)
    return _string(blueprint)


def plain_blueprint(layout: Layout) -> Exported:
    """A string with only what shapez 2 itself can hold."""
    blueprint, rest = _blueprint(layout, is_own=False)
    known = IN_SHAPEZ2[rest.rows["kind"]]
    left_out = Counter(building.kind for building in without_plates(rest.where(~known)))
    left_out[NO_ROOM] = int(known.sum())
    sorts, which = _sorts(layout.where(IN_SHAPEZ2[layout.rows["kind"]]))
    for (number, text), count in zip(sorts, np.bincount(which).tolist(), strict=True):
        if encode_setting(KINDS[number], text) is None:
            title = KINDS[number].title
            left_out[f"{BLANK_SETTING} {title}, now blank: shapez 2 cannot hold {text}"] += count
    return Exported(_string(blueprint), dict(+left_out))


def _string(blueprint: dict[str, object]) -> str:
    return pack(msgspec.json.encode({"V": VERSION, "BP": blueprint}))


def _blueprint(layout: Layout, is_own: bool) -> tuple[dict[str, object], Layout]:
    """The sort of blueprint that holds more of the layout, and what it cannot hold."""
    if len(layout) > MAX_ENTRIES:
        raise InputError(f"a blueprint holds at most {MAX_ENTRIES:,} buildings")
    known = IN_SHAPEZ2[layout.rows["kind"]]
    if on_grid := lined_up(layout):
        layout, islands = on_grid, islands_of(on_grid)
        count = len(islands.platforms) + len(islands.pieces)
        holds_more = islands.rest.count <= layout.where(~known).count
        is_allowed = count <= MAX_ISLANDS and len(layout) + len(islands.platforms) <= MAX_ENTRIES
        if count and holds_more and is_allowed:
            return _of_islands(islands, is_own), islands.rest
    return _of_buildings(layout.where(known), is_own), layout.where(~known)


def _of_buildings(layout: Layout, is_own: bool) -> dict[str, object]:
    entries = _entries(layout, is_own)
    return {"$type": "Building", "Icon": _NO_ICONS, "Entries": entries, "BinaryVersion": VERSION}


def _of_islands(islands: Islands, is_own: bool) -> dict[str, object]:
    """Our own key on a platform says that its plates, if it has any, are listed as they were."""
    platforms = [
        {"X": platform.x, "Y": platform.y, "Z": 0, "R": platform.rotation, "T": platform.id}
        | ({"B": _of_buildings(held, is_own)} if len(held) else {})
        | ({OWN_KEY: ""} if is_own else {})
        for platform, held in islands.platforms
    ]
    return {"$type": "Island", "Icon": _NO_ICONS, "Entries": [*platforms, *islands.pieces]}


def _sorts(layout: Layout) -> tuple[list[tuple[int, str]], np.ndarray]:
    """Each pair of kind and setting that is in use, and which of them each building has."""
    keys = layout.rows["setting"].astype(np.int64) * MAX_KINDS + layout.rows["kind"]
    used, which = np.unique(keys, return_inverse=True)
    return [(key % MAX_KINDS, layout.settings[key // MAX_KINDS]) for key in used.tolist()], which


def _entries(layout: Layout, own_settings: bool) -> msgspec.Raw:
    """All but a building's place is encoded once for each pair of kind and setting."""
    sorts, which = _sorts(layout)
    endings = np.array([_ending(number, text, own_settings) for number, text in sorts], object)
    places = (layout.rows[name].tolist() for name in ("x", "y", "floor", "rotation"))
    entries = map(_ENTRY.__mod__, zip(*places, endings[which].tolist(), strict=True))
    return msgspec.Raw(b"[%b]" % b",".join(entries))


def _ending(number: int, text: str, own_settings: bool) -> bytes:
    """The JSON of an entry's id and settings, without the opening brace."""
    kind, keys = KINDS[number], {"T": id_of(KINDS[number])}
    if not kind.shapez2_id:
        keys |= {OWN_KEY: text} if text else {}
    else:
        encoded = encode_setting(kind, text) or encode_setting(kind, "") or ""
        keys |= {"C": encoded} if encoded else {}
        if own_settings and kind.setting != Setting.NONE and decode_setting(kind, encoded) != text:
            keys[OWN_KEY] = text
    return msgspec.json.encode(keys)[1:]
