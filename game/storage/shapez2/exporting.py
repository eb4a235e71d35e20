"""Writes a layout as a shapez 2 building blueprint."""

from collections import Counter
from typing import NamedTuple

import msgspec
import numpy as np

from game.catalog.kind import Setting
from game.catalog.kinds import KINDS, by_kind
from game.catalog.tables import MAX_KINDS
from game.errors import InputError
from game.storage.shapez2.document import OWN_KEY, VERSION
from game.storage.shapez2.importing import BLANK_SETTING, MAX_ENTRIES, id_of
from game.storage.shapez2.settings import decode_setting, encode_setting
from game.storage.shapez2.strings import pack
from game.world.layout import Layout

_IN_SHAPEZ2 = by_kind(lambda kind: bool(kind.shapez2_id))
_ENTRY = b'{"X":%d,"Y":%d,"L":%d,"R":%d,%b'


class Exported(NamedTuple):
    text: str
    left_out: dict[str, int]
    """How many of each kind were left out, or how many settings."""


def blueprint_string(layout: Layout) -> str:
    """A string that shapez 2 reads, and from which we read back every building and setting."""
    known = _IN_SHAPEZ2[layout.rows["kind"]]
    return _string(layout.where(known), layout.where(~known), own_settings=True)


def plain_blueprint(layout: Layout) -> Exported:
    """A string with only what shapez 2 itself can hold."""
    known = _IN_SHAPEZ2[layout.rows["kind"]]
    left_out = Counter(building.kind for building in layout.where(~known))
    shared = layout.where(known)
    sorts, which = _sorts(shared)
    for (number, text), count in zip(sorts, np.bincount(which).tolist(), strict=True):
        if encode_setting(KINDS[number], text) is None:
            title = KINDS[number].title
            left_out[f"{BLANK_SETTING} {title}, now blank: shapez 2 cannot hold {text}"] += count
    return Exported(_string(shared, Layout.of([]), own_settings=False), dict(left_out))


def _string(shared: Layout, own: Layout, own_settings: bool) -> str:
    if len(shared) + len(own) > MAX_ENTRIES:
        raise InputError(f"a blueprint holds at most {MAX_ENTRIES:,} buildings")
    blueprint = {
        "$type": "Building",
        "Icon": {"Data": [None] * 4},
        "Entries": _entries(shared, own_settings),
        "BinaryVersion": VERSION,
    }
    if len(own):
        blueprint[OWN_KEY] = _entries(own, own_settings)
    return pack(msgspec.json.encode({"V": VERSION, "BP": blueprint}))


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
