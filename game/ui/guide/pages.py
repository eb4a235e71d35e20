"""Gathers the guide from `assets/guide.toml` and from the buildings' entries."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

from msgspec import Struct

from game.catalog.documents import chosen, parse_toml, typed
from game.catalog.entries import PACKS_SHELF
from game.catalog.kind import BLOCK, Kind
from game.catalog.kinds import KINDS, NUMBER, following_packs, kinds_in_use
from game.catalog.pages import DemoPlan, Legend, Page, WorkedExample
from game.shapes.codes import parse_shape
from game.shapes.colours import parse_colour
from game.shapes.operations import Operation, apply
from game.shapes.value import NOTHING, Shape
from game.ui.guide.block_plans import enlarged
from game.world.area import Area
from game.world.arranging import raised
from game.world.diagrams import diagram
from game.world.layout import Layout
from game.world.stands import stand_for


class Chapter(NamedTuple):
    title: str
    pages: tuple[Page, ...]


class _Book(Struct, forbid_unknown_fields=True):
    chapters: tuple[str, ...]
    legend: Legend
    pages: tuple[Page, ...]


_STAND_BELTS, _STAND_WIDTH = 10, 9
_STAND_ASPECT = 2
"""No demonstration's stage is wider than this for its height."""
_BOOK = typed(parse_toml((files("game.assets") / "guide.toml").read_bytes()), _Book)
_PORT_SHOWN, _TRIMMED = 6, 4
"""A diagram of blocks shows so many tiles of its outer columns, and hides so many of its rows."""
CHAPTERS: list[Chapter] = []
PAGES: list[Page] = []


@following_packs
def _bind() -> None:
    own = (kind.guide for kind in kinds_in_use() if not kind.mirrored)
    pages = [*_BOOK.pages, *(page for page in own if isinstance(page, Page))]
    pages.sort(key=lambda page: page.place)
    chapters = (
        Chapter(title, tuple(page for page in pages if page.chapter == title))
        for title in (*_BOOK.chapters, PACKS_SHELF)
    )
    CHAPTERS[:] = [chapter for chapter in chapters if chapter.pages]
    PAGES[:] = [page for chapter in CHAPTERS for page in chapter.pages]


def page_of(kind: Kind) -> Page | None:
    return page_of(KINDS[NUMBER[kind.guide]]) if isinstance(kind.guide, str) else kind.guide


def layout_of(plan: DemoPlan, turn: int = 0) -> Layout:
    if plan.machine:
        return stand_for(KINDS[NUMBER[plan.machine]], _STAND_BELTS)
    legend = _BOOK.legend | plan.legend
    for letter, settings in plan.turns.items():
        legend[letter] = str(legend[letter]), settings[turn % len(settings)]
    drawn = diagram(*plan.floors, **legend)  # type: ignore[arg-type]
    drawn = raised(drawn, plan.lowest)
    drawn = enlarged(drawn) if plan.in_blocks else drawn
    return drawn.moved(plan.place.x, plan.place.y) if plan.place else drawn


@cache
def shown_of(plan: DemoPlan) -> Area:
    """The diagram without its first and last columns, where the belts begin and end."""
    if plan.machine:
        area = stand_for(KINDS[NUMBER[plan.machine]], 0).area().grown(1)
        sides = (max(_STAND_ASPECT * area.height, _STAND_WIDTH) - area.width + 1) // 2
        return area._replace(left=area.left - max(sides, 0), right=area.right + max(sides, 0))
    rows = plan.floors[0].strip().splitlines()
    x, y = (plan.place.x, plan.place.y) if plan.place else (0, 0)
    if plan.in_blocks:
        right = x + (len(rows[0].split()) - 1) * BLOCK + _PORT_SHOWN
        trimmed = _TRIMMED * (len(rows) > 1)
        bottom = min(y + len(rows) * BLOCK - trimmed, layout_of(plan).area().bottom + trimmed)
        return Area(x + BLOCK - _PORT_SHOWN, y + trimmed, right, bottom)
    return Area(x + 1, y, x + len(rows[0].split()) - 1, y + len(rows))


def given_in(example: WorkedExample) -> list[Shape]:
    return [parse_shape(code) for code in example.shapes]


def made_in(example: WorkedExample) -> list[Shape]:
    first, second, *_ = *given_in(example), NOTHING
    operation = chosen(Operation, example.operation, "operation")
    results = apply(int(operation), first, second, parse_colour(example.colour or "u"))
    return [shape for shape in results if shape != NOTHING]
