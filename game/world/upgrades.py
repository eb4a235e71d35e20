"""What research has improved in a world. None of it changes a machine's ratio to a belt."""

from typing import Literal

from msgspec import Struct


class Upgrades(Struct, frozen=True, forbid_unknown_fields=True):
    extraction: Literal[1, 2, 4] = 1
    """Extractors and wells give this many times as much,"""
    drilling: Literal[1, 2] = 1
    """and drills this many."""
    train_speed: Literal[24, 36, 48] = 24
    """In tiles a second."""
    wagon_size: Literal[1, 2, 4] = 1


NO_UPGRADES = Upgrades()
