"""Reads `assets/guide.toml`: what the guide says, and the factories that it shows."""

from fnmatch import fnmatchcase
from importlib.resources import files

import msgspec

from game.catalog.kind import Kind
from game.shapes.codes import parse_shape
from game.shapes.colours import parse_colour
from game.shapes.operations import Operation, apply
from game.shapes.value import NOTHING, Shape
from game.world.area import Area
from game.world.diagrams import diagram
from game.world.layout import Layout

_Legend = dict[str, str | tuple[str, str]]


class _Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True, eq=False):
    pass


class Place(_Entry, frozen=True):
    """Where on a real map a diagram's top left tile lies."""

    seed: int
    x: int
    y: int


class DemoPlan(_Entry, frozen=True):
    """A demonstration's factory. Without a place, it stands on the rig."""

    floors: tuple[str, ...]
    legend: _Legend = {}
    place: Place | None = None
    turns: dict[str, tuple[str, ...]] = {}
    """The settings that the buildings of a letter take in turn."""
    goals: tuple[str, ...] = ()
    """Those that are set in turn."""

    def layout(self, turn: int = 0) -> Layout:
        legend = _BOOK.legend | self.legend
        for letter, settings in self.turns.items():
            legend[letter] = str(legend[letter]), settings[turn % len(settings)]
        drawn = diagram(*self.floors, **legend)  # type: ignore[arg-type]
        return drawn.moved(self.place.x, self.place.y) if self.place else drawn

    def shown(self) -> Area:
        """The diagram without its first and last columns, where the belts begin and end."""
        rows = self.floors[0].strip().splitlines()
        x, y = (self.place.x, self.place.y) if self.place else (0, 0)
        return Area(x + 1, y, x + len(rows[0].split()) - 1, y + len(rows))


class WorkedExample(_Entry, frozen=True):
    operation: str
    shapes: tuple[str, ...]
    colour: str = ""

    def given(self) -> list[Shape]:
        return [parse_shape(code) for code in self.shapes]

    def made(self) -> list[Shape]:
        first, second, *_ = *self.given(), NOTHING
        colour = parse_colour(self.colour or "u")
        results = apply(int(Operation[self.operation]), first, second, colour)
        return [shape for shape in results if shape != NOTHING]


class Rule(_Entry, frozen=True):
    title: str
    text: str
    example: WorkedExample


class Mixtures(_Entry, frozen=True):
    text: str
    pairs: tuple[str, ...]


class SignalCard(_Entry, frozen=True):
    value: str
    title: str
    text: str


class Page(_Entry, frozen=True):
    title: str
    text: str
    kinds: tuple[str, ...] = ()
    """Names, in which `*` stands for anything. Mirror images go without saying."""
    glyph: str = ""
    demonstration: DemoPlan | None = None
    example: WorkedExample | None = None
    rules: tuple[Rule, ...] = ()
    mixtures: tuple[Mixtures, ...] = ()
    signals: tuple[SignalCard, ...] = ()

    def explains(self, kind: Kind) -> bool:
        return any(fnmatchcase(kind.art, pattern) for pattern in self.kinds)


class Chapter(_Entry, frozen=True):
    title: str
    pages: tuple[Page, ...]


class _Book(_Entry, frozen=True):
    legend: _Legend
    chapters: tuple[Chapter, ...]


_BOOK = msgspec.toml.decode((files("game.assets") / "guide.toml").read_bytes(), type=_Book)
CHAPTERS = _BOOK.chapters
PAGES = tuple(page for chapter in CHAPTERS for page in chapter.pages)


def page_of(kind: Kind) -> Page | None:
    return next((page for page in PAGES if page.explains(kind)), None)
