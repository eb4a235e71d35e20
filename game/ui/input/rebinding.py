"""Keys that the player has chosen: their names in the settings, and what a conflict does."""

from collections.abc import Mapping
from typing import NamedTuple

import pygame

from game.ui.input.keys import BUTTONS, DEFAULTS, POINTING, WHEELING, WHEELS, Action, Bindings, Key

Chosen = Mapping[str, tuple[str, ...]]
"""The player's chosen keys have this form in `Settings.keys`."""

FIXED = (Action.BACK,)
"""Esc must always lead out, whatever else has been done to the keys. For the same reason, the
left button works every panel and menu, whatever it does on the map."""
_CTRL = "Ctrl+"
_MODIFIERS = range(pygame.KSCAN_LCTRL, pygame.KSCAN_RGUI + 1)


def _constants(prefix: str, is_ctrl: bool) -> dict[str, Key]:
    return {
        _CTRL * is_ctrl + name.removeprefix(prefix).upper(): Key(code, is_ctrl)
        for name, code in sorted(vars(pygame.constants).items())
        if name.startswith(prefix)
    }


_KEYS = _constants("KSCAN_", False) | _constants("K_", True)
_KEYS |= {"MOUSE_" + name.split()[-1].upper(): key for key, name in BUTTONS.items()}
_KEYS |= {name.replace("Wheel", "WHEEL"): key for key, name in WHEELS.items()}
_NAMES = {key: name for name, key in _KEYS.items()}


class Rebound(NamedTuple):
    bindings: Bindings
    loser: Action | None
    """This other action had the key before."""


def stable_name(key: Key) -> str:
    """Name a position by what a US keyboard has there, and a key that SDL has no name for by
    number."""
    return _NAMES.get(key) or f"{_CTRL * key.ctrl}#{key.code}"


def is_modifier(scancode: int) -> bool:
    return scancode in _MODIFIERS


def suits(action: Action, key: Key) -> bool:
    """The wheel cannot be held and a key cannot be turned. Ctrl changes what a drag does."""
    if not key.code or any(key in DEFAULTS[fixed] for fixed in FIXED):
        return False
    if key.code < 0 and key not in BUTTONS | WHEELS:
        return False
    return (action in WHEELING) == (key in WHEELS) and not (action in POINTING and key.ctrl)


def bindings_from(chosen: Chosen) -> Bindings:
    """No key serves two actions: a chosen one wins over a default, and the first over the rest."""
    wanted = {
        action: [key for key in map(_key_named, names) if key and suits(action, key)]
        for action in Action
        if action not in FIXED and (names := chosen.get(action.name.lower())) is not None
    }
    owners: dict[Key, Action] = {}
    for action in (*wanted, *Action):
        for key in wanted.get(action, DEFAULTS[action]):
            owners.setdefault(key, action)
    return {action: tuple(key for key in owners if owners[key] == action) for action in Action}


def chosen_for(bindings: Bindings, before: Chosen) -> dict[str, tuple[str, ...]]:
    """Keep what differs from the defaults, and what was there for the actions of a newer
    version."""
    known = {action.name.lower() for action in Action}
    return {name: keys for name, keys in before.items() if name not in known} | {
        action.name.lower(): tuple(map(stable_name, keys))
        for action, keys in bindings.items()
        if keys != DEFAULTS[action]
    }


def rebound(bindings: Bindings, action: Action, slot: int, key: Key | None) -> Rebound:
    """Put a key, or none, in one of an action's slots. Whoever had it gets the one it replaces."""
    old = bindings[action][slot : slot + 1]
    owner = next((other for other, keys in bindings.items() if key in keys), None)
    if owner == action and not old:
        return Rebound(bindings, None)
    changed = dict(bindings)
    if owner:
        usable = tuple(each for each in old if suits(owner, each))
        changed[owner] = _with(bindings[owner], bindings[owner].index(key), usable)
    changed[action] = _with(changed[action], slot, (key,) if key else ())
    return Rebound(changed, None if owner == action else owner)


def _with(keys: tuple[Key, ...], slot: int, new: tuple[Key, ...]) -> tuple[Key, ...]:
    return (*keys[:slot], *new, *keys[slot + 1 :])


def _key_named(name: str) -> Key | None:
    number = name.removeprefix(_CTRL).removeprefix("#")
    if "#" in name and number.isascii() and number.isdigit() and len(number) < 10:
        return Key(int(number), name.startswith(_CTRL))
    return _KEYS.get(name)
