"""Rewrites the entries of an older shapez 2 blueprint so that they mean what they meant."""

import base64
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from game.catalog.kinds import KINDS, NUMBER
from game.errors import InputError
from game.storage.shapez2.document import Document, Entry
from game.storage.shapez2.space_belts import BELT, FORMS, PIPE

FIRST_VERSION = 1082
"""Earlier versions of shapez 2 put the origins of buildings elsewhere."""
_MISNUMBERED_ALPHA = 99999
"""One test build from before `FIRST_VERSION` wrote this number."""

_OLD_SENDER = "WireGlobalTransmitterSenderInternalVariant"
_OLD_RECEIVER = KINDS[NUMBER["goal-receiver"]].shapez2_id
"""This id also stood for the channel receiver, and its last byte told the two apart."""
_ON_A_CHANNEL, _ON_A_GOAL = b"\1", b"\2"
_DAMAGED = "?"
"""This is not base64, so the import leaves the setting blank and names it."""

_SPACE_PIECE_TAG = 20

_FOUNDATIONS = {
    "1": "1x1",
    "2": "1x2",
    "3x1": "1x3",
    "3_L": "L3",
    "4_2x2": "2x2",
    "4_T": "T4",
    "3x2": "2x3",
    "5_Cross": "C5",
    "9_3x3": "3x3",
}


class Migration(NamedTuple):
    before: int
    """It applies to entries that an earlier version than this wrote."""
    id: str
    change: Callable[[Entry], None]


def migrate(document: Document) -> None:
    """Change the document's entries in place. An alpha's document is refused."""
    if document.V < FIRST_VERSION or document.V == _MISNUMBERED_ALPHA:
        raise InputError(
            f"the blueprint is from an alpha of shapez 2 (version {document.V}): "
            "paste it into the released game and copy it again"
        )
    blueprints = [document.BP]
    if document.BP.type == "Island":
        _apply(_OF_PLATFORMS, document.V, document.BP.entries)
        blueprints = [platform.B for platform in document.BP.entries if platform.B]
    for blueprint in blueprints:
        _apply(_OF_BUILDINGS, blueprint.version or document.V, blueprint.entries)


def _apply(migrations: Sequence[Migration], version: int, entries: list[Entry]) -> None:
    for before, old_id, change in migrations:
        if version < before:
            for entry in entries:
                if old_id == entry.T:
                    change(entry)


def _bytes_of(entry: Entry) -> bytes:
    try:
        return base64.b64decode(entry.encoded_setting, validate=True)
    except ValueError:
        return b""


def _renaming(new_id: str) -> Callable[[Entry], None]:
    return lambda entry: setattr(entry, "T", new_id)


def _shorten_receiver(entry: Entry) -> None:
    """The number had four bytes and not three, and a fifth byte of 1 chose a goal."""
    data = _bytes_of(entry)
    if len(data) < 5:
        entry.C = _DAMAGED
    else:
        shorter = data[:3] + (_ON_A_GOAL if data[4] == 1 else _ON_A_CHANNEL)
        entry.C = base64.b64encode(shorter).decode()


def _part_receivers(entry: Entry) -> None:
    data = _bytes_of(entry)
    if data[3:4] == _ON_A_CHANNEL:
        _tune(entry, "channel-receiver")
    elif data[3:4] != _ON_A_GOAL or int.from_bytes(data[:3], "little") > 1:
        # shapez 2 has only two goals, and a 2 must not turn into our side goal.
        entry.C = _DAMAGED


def _replace_sender(entry: Entry) -> None:
    _tune(entry, "channel-sender")


def _tune(entry: Entry, kind: str) -> None:
    """Today's shapez 2 takes a channel from a wire, so the old number becomes our own setting."""
    number = _bytes_of(entry)[:3]
    entry.T = KINDS[NUMBER[kind]].shapez2_id
    if len(number) < 3:
        entry.C = _DAMAGED
    else:
        entry.own_setting = str(int.from_bytes(number, "little"))


def _name_space_piece(stem: str) -> Callable[[Entry], None]:
    """Its bytes are a tag, a count, and for each way through it the headings in and out."""

    def change(entry: Entry) -> None:
        data = _bytes_of(entry)
        if len(data) < 4 or data[0] != _SPACE_PIECE_TAG or len(data) != 2 + 2 * data[1]:
            return
        for (name, (inlets, outlets, climb)), rotation in product(FORMS.items(), range(4)):
            sides = [{(side + rotation) % 4 for side in each} for each in (inlets, outlets)]
            if not climb and sides == [{heading ^ 2 for heading in data[2::2]}, set(data[3::2])]:
                entry.T, entry.R = f"{stem}_{name}", rotation
                return

    return change


_OF_BUILDINGS = (
    Migration(1103, _OLD_RECEIVER, _shorten_receiver),
    Migration(1119, _OLD_RECEIVER, _part_receivers),
    Migration(1119, _OLD_SENDER, _replace_sender),
)
_OF_PLATFORMS = (
    *(Migration(1103, f"Layout_{stem}Node", _name_space_piece(stem)) for stem in (BELT, PIPE)),
    *(
        Migration(1118, f"Layout_Normal_{old}", _renaming(f"Foundation_{new}"))
        for old, new in _FOUNDATIONS.items()
    ),
)
"""Both lists go from the oldest change to the newest."""
