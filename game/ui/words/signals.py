"""Signals, and the connectors that carry them, as panels show them."""

from functools import lru_cache

import pygame

from game.catalog.kind import IS_WIRE, Carries, Connector, Kind, Logic, Role
from game.catalog.settings import COMPARISONS
from game.planning.toolset import kind_named
from game.render.art import patterns
from game.render.art.faces import signal_image
from game.shapes.signals import COLOUR, Signal, signal_text
from game.ui.words.figures import colour_name
from game.world.layout import Building

_UNSAID = {Logic.FILTER: "wanted", Logic.VALVE: "open", Logic.READER: "shape", Logic.GOAL: "goal"}
"""These say what each kind's one wire connector means, which the catalog leaves out."""
_ROLES = {Role.IN: "input", Role.OUT: "output"}
_COMPARISONS = dict(
    zip(COMPARISONS, ("equal", "at least", "greater", "less", "at most", "not equal"), strict=True)
)


def signal_words(signal: Signal) -> str:
    text = signal_text(signal)
    if signal[0]:
        return text
    return (colour_name(text) if signal[1] % 4 == COLOUR else text).capitalize()


def comparison_words(setting: str) -> str:
    return _COMPARISONS[setting or "="]


def signal_icon(shown: Signal | str, size: int) -> pygame.Surface:
    return _signal_icon(shown, size, patterns.shown)


def plugs_of(kind: Kind) -> list[Connector]:
    return [connector for connector in kind.connectors if connector.carries == Carries.SIGNAL]


def meaning_of(kind: Kind, connector: Connector) -> str:
    """The meaning is empty where the connector's arrow says it all."""
    return connector.meaning or _UNSAID.get(kind.logic, "") * (connector.carries == Carries.SIGNAL)


def terminal_names(building: Building) -> list[str]:
    """The names are in the order of `Simulation.nets_at`."""
    kind = kind_named(building.kind)
    if kind.logic == Logic.BRIDGE:
        return ["Across", "Up and down"][:: -1 if building.rotation % 2 else 1]
    if IS_WIRE[kind.logic]:
        return ["Carries"]
    names = [meaning_of(kind, plug) or _ROLES[plug.role] for plug in plugs_of(kind)]
    numbered = (
        f"{name} {names[: place + 1].count(name)}" if names.count(name) > 1 else name
        for place, name in enumerate(names)
    )
    return [name.capitalize() if len(name) > 1 else name for name in numbered]


_signal_icon = lru_cache(maxsize=256)(signal_image)
