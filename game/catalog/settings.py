"""Checks the line of text that a building carries against what its kind expects."""

import re

from game.catalog.kind import Kind, Setting
from game.catalog.modules import parse_plate
from game.catalog.schedule import MAX_NAME_LENGTH, parse_schedule
from game.errors import InputError
from game.shapes.codes import parse_shape
from game.shapes.colours import LETTERS

MAX_SETTING_LENGTH = 1000
COMPARISONS = ("=", ">=", ">", "<", "<=", "!=")

_PATTERNS = {
    Setting.NONE: "",
    Setting.TEXT: r"[^\ud800-\udfff]*",
    Setting.COLOUR: f"[{LETTERS}]",
    Setting.SIGNAL: f"null|conflict|-?[0-9]{{1,10}}|[{LETTERS}]",
    Setting.SWITCH: "on",
    Setting.COMPARISON: "|".join(COMPARISONS),
    Setting.GOAL: "[0-9]{1,3}",
    Setting.CHANNEL: "[0-9]{1,3}",
    Setting.NAME: rf"[^\ud800-\udfff]{{1,{MAX_NAME_LENGTH}}}",
}


def check_setting(kind: Kind, text: str) -> None:
    """Raise an `InputError` unless a building of this kind can carry the text."""
    if len(text) > MAX_SETTING_LENGTH:
        raise InputError(f"{kind.title}: its text is longer than {MAX_SETTING_LENGTH} characters")
    if not text or re.fullmatch(_PATTERNS.get(kind.setting, ""), text):
        return
    if kind.setting == Setting.SCHEDULE:
        parse_schedule(text)
    elif kind.setting == Setting.MODULE:
        parse_plate(text)
    elif kind.setting in (Setting.SHAPE, Setting.SIGNAL):
        parse_shape(text)
    else:
        raise InputError(f"{kind.title}: expected {kind.setting.value}, not {text[:40]!r}")
