"""A page of the guide, as it is written in a building's entry or in `assets/guide.toml`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Legend = dict[str, str | tuple[str, str]]


class _Written(Struct, frozen=True, forbid_unknown_fields=True, eq=False):
    pass


class Place(_Written, frozen=True):
    """Where on a real map a diagram's top left tile lies."""

    seed: int
    x: int
    y: int


class DemoPlan(_Written, frozen=True):
    """A demonstration's factory. Without a place, it stands on the rig."""

    floors: tuple[str, ...]
    legend: Legend = {}
    place: Place | None = None
    turns: dict[str, tuple[str, ...]] = {}
    """The settings that the buildings of a letter take in turn."""
    goals: tuple[str, ...] = ()
    """Those that are set in turn."""
    in_blocks: bool = False
    """Each word of its diagrams stands for a block, and its floors are levels."""
    lowest: Literal[-1, 0] = 0
    """The level of its first diagram, which is -1 for the mine."""
    seen_below: bool = False
    machine: str = ""
    """A pack's machine has no diagram, and stands alone."""


class WorkedExample(_Written, frozen=True):
    operation: str
    shapes: tuple[str, ...]
    colour: str = ""


class Rule(_Written, frozen=True):
    title: str
    text: str
    example: WorkedExample


class Mixtures(_Written, frozen=True):
    text: str
    pairs: tuple[str, ...]


class SignalCard(_Written, frozen=True):
    value: str
    title: str
    text: str


class Page(_Written, frozen=True):
    chapter: str
    place: int
    """Among the pages of its chapter."""
    title: str
    text: Annotated[str, Meta(max_length=1000)]
    glyph: str = ""
    demonstration: DemoPlan | None = None
    example: WorkedExample | None = None
    rules: tuple[Rule, ...] = ()
    mixtures: tuple[Mixtures, ...] = ()
    signals: tuple[SignalCard, ...] = ()
