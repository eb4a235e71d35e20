"""Turns a building's TOML entry into a kind, and checks all that kernels will take on trust."""

from dataclasses import replace
from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from msgspec.structs import astuple

from game.catalog.documents import KeyFault, chosen, typed, word_for
from game.catalog.kind import (
    BASE_HEADWAY,
    BASE_SPEED,
    FLOORS,
    ORIGIN,
    REACH,
    STEPS,
    Behaviour,
    Carries,
    Connector,
    Family,
    Kind,
    Logic,
    Role,
    Setting,
    Slot,
    Tile,
    Track,
    block,
)
from game.catalog.looks import Looks, MovingPart, Pane, Screen
from game.catalog.pages import DemoPlan, Page
from game.shapes.chains import LONGEST_CHAIN, MOST_IN_HAND, shapes_after
from game.shapes.operations import USE_PAINT, Operation

PACKS_SHELF = "Packs"
"""The toolbar's shelf and the guide's chapter for the buildings of players' packs."""
MOST_BELTS = 4
"""A node has room for this many lanes."""
MOST_DOSE = 60
"""A machine's own tank holds this many litres."""
MOST_LITRES = 1_200
"""A minute, at the base speed. At the top speed that is all that a pipe without a tank brings."""

_SIDES = ("east", "south", "west", "north")
_USUAL_DOSE = 10
_Step = Annotated[int, Meta(gt=-REACH, lt=REACH)]
_Point = Annotated[tuple[_Step, ...], Meta(min_length=2, max_length=3)]


class _Box(Struct, forbid_unknown_fields=True):
    start: _Point = field(name="from")
    to: _Point


class _Connector(Struct, forbid_unknown_fields=True):
    side: Literal["east", "south", "west", "north"]
    takes: str = ""
    gives: str = ""
    joins: str = ""
    tile: _Point = ORIGIN
    meaning: Annotated[str, Meta(max_length=30)] = ""


class _Slot(Struct, forbid_unknown_fields=True):
    shelf: str
    slot: Annotated[int, Meta(ge=1, le=10)]
    place: int


class _Entry(Struct, forbid_unknown_fields=True, kw_only=True):
    title: Annotated[str, Meta(min_length=1, max_length=30)]
    description: Annotated[str, Meta(max_length=120)] = ""
    family: str = "other"
    operations: Annotated[tuple[str, ...], Meta(max_length=LONGEST_CHAIN)] = ()
    rate: Annotated[float, Meta(ge=0.2, le=BASE_SPEED)] = BASE_SPEED
    litres: Annotated[int, Meta(ge=0, le=100_000)] = 0
    tiles: Annotated[tuple[_Point, ...], Meta(max_length=1000)] | _Box = (ORIGIN,)
    connectors: Annotated[tuple[_Connector, ...], Meta(max_length=100)] = ()
    motion: Annotated[tuple[MovingPart, ...], Meta(max_length=8)] = ()
    panes: Annotated[tuple[Pane, ...], Meta(max_length=3)] = ()


class _Machine(_Entry, kw_only=True):
    """All that a player's pack may declare."""

    slot: Annotated[int, Meta(ge=0, le=10)] = 0
    guide: Annotated[str, Meta(max_length=400)] = ""


class _Own(_Entry, kw_only=True):
    """The game's own buildings have more keys, whose values only the tests check."""

    shapez2: str = ""
    behaviour: str = "machine"
    logic: str = "none"
    track: str = "none"
    setting: str = "none"
    volume: int = 10
    wagons: int = 0
    berth: int = 0
    needs_field: bool = False
    fixed: bool = False
    handed: bool = False
    toolbar: _Slot | None = None
    open: bool = False
    parts_under: bool = False
    face: Screen | None = None
    cores: tuple[tuple[str, int], ...] = ()
    guide: Page | str | None = None


def own_kind(name: str, written: object) -> Kind:
    entry = typed(written, _Own)
    art = entry.motion, entry.panes, entry.face, entry.cores
    return replace(
        _kind(name, entry),
        # Entries leave out the ending that all shapez 2 ids share.
        shapez2_id=entry.shapez2 and f"{entry.shapez2}InternalVariant",
        behaviour=chosen(Behaviour, entry.behaviour, "behaviour"),
        logic=chosen(Logic, entry.logic, "logic"),
        track=chosen(Track, entry.track, "track"),
        setting=chosen(Setting, entry.setting, "setting"),
        volume=entry.volume,
        wagons=entry.wagons,
        berth=entry.berth,
        needs_field=entry.needs_field,
        fixed=entry.fixed,
        handed=entry.handed,
        toolbar=Slot(*astuple(entry.toolbar)) if entry.toolbar else None,
        looks=Looks(*art, entry.open, entry.parts_under),
        guide=entry.guide,
    )


def machine(name: str, written: object) -> Kind:
    """A machine of a player's pack."""
    entry = typed(written, _Machine)
    kind = _kind(name, entry)
    connectors = sorted(kind.connectors, key=lambda c: (c.carries, c.role))
    uses_paint = bool(USE_PAINT.intersection(kind.operations))
    litres = entry.litres or max(round(_USUAL_DOSE * entry.rate), 1) * uses_paint
    kind = replace(kind, connectors=tuple(connectors), litres=litres)
    _check_footprint(kind)
    _check_belts(kind)
    _check_paint(kind, uses_paint)
    image, floors = kind.mirror_image(), 1 + max(z for _, _, z in kind.tiles)
    plan = DemoPlan(("",) * floors, machine=name)
    return replace(
        kind,
        handed=set(image.tiles) != set(kind.tiles) or image.connectors != kind.connectors,
        toolbar=Slot(PACKS_SHELF, entry.slot, 0),
        guide=Page(PACKS_SHELF, 0, entry.title, entry.guide, demonstration=plan),
    )


def _kind(name: str, entry: _Entry) -> Kind:
    return Kind(
        name,
        entry.title,
        entry.description,
        "",
        chosen(Family, entry.family, "family"),
        Behaviour.MACHINE,
        tuple(_connector(each, f"connectors[{n}]") for n, each in enumerate(entry.connectors)),
        _tiles(entry.tiles),
        tuple(chosen(Operation, word, "operations") for word in entry.operations),
        period=round(BASE_SPEED * BASE_HEADWAY / entry.rate),
        litres=entry.litres,
        looks=Looks(entry.motion, entry.panes),
    )


def _tile(point: tuple[int, ...]) -> Tile:
    x, y, z, *_ = *point, 0
    return x, y, z


def _tiles(written: tuple[tuple[int, ...], ...] | _Box) -> tuple[Tile, ...]:
    if isinstance(written, _Box):
        ends = zip(_tile(written.start), _tile(written.to), strict=True)
        return block(*(range(min(both), max(both) + 1) for both in ends))
    return tuple(dict.fromkeys(map(_tile, written)))


def _connector(written: _Connector, key: str) -> Connector:
    words = {Role.IN: written.takes, Role.OUT: written.gives, Role.BOTH: written.joins}
    roles = [role for role, word in words.items() if word]
    if len(roles) != 1:
        raise KeyFault(key, "it needs just one of takes, gives and joins")
    carries, side = chosen(Carries, words[roles[0]], key), _SIDES.index(written.side)
    return Connector(carries, roles[0], side, _tile(written.tile), written.meaning)


def _check_footprint(kind: Kind) -> None:
    if ORIGIN not in kind.tiles:
        raise KeyFault("tiles", "they must include [0, 0]")
    if not all(0 <= z < FLOORS for _, _, z in kind.tiles):
        raise KeyFault("tiles", f"their floors must be from 0 to {FLOORS - 1}")
    edges = [(connector.tile, connector.side) for connector in kind.connectors]
    for (x, y, z), side in edges:
        place = f"the {_SIDES[side]} side of {[x, y, z]}"
        if (x, y, z) not in kind.tiles or (x + STEPS[side][0], y + STEPS[side][1], z) in kind.tiles:
            raise KeyFault("connectors", f"{place} is not on the building's edge")
        if edges.count(((x, y, z), side)) > 1:
            raise KeyFault("connectors", f"two are on {place}")


def _check_belts(kind: Kind) -> None:
    roles = [connector.role for connector in kind.connectors_for(Carries.SHAPES)]
    if len(roles) + len(kind.connectors_for(Carries.PAINT)) < len(kind.connectors):
        raise KeyFault("connectors", "a machine's carry only shapes and paint")
    if Role.BOTH in roles or Role.IN not in roles or len(roles) > MOST_BELTS:
        wanted = f"one that takes shapes, and at most {MOST_BELTS} that take or give them"
        raise KeyFault("connectors", f"a machine needs {wanted}")
    held = roles.count(Role.IN)
    for operation in kind.operations:
        if not 0 < (held := shapes_after(operation, held)) <= MOST_IN_HAND:
            trouble = f"leave more than {MOST_IN_HAND} shapes" if held else "need two shapes"
            raise KeyFault("operations", f"{word_for(operation)} would {trouble} at that point")
    if held != roles.count(Role.OUT):
        raise KeyFault("connectors", f"its operations need {held} that give shapes")


def _check_paint(kind: Kind, uses_paint: bool) -> None:
    roles = {connector.role for connector in kind.connectors_for(Carries.PAINT)}
    if Role.OUT in roles or bool(roles) != uses_paint:
        raise KeyFault("connectors", "one must take paint if, and only if, an operation uses it")
    if kind.litres and not uses_paint:
        raise KeyFault("litres", "none of its operations uses paint")
    if kind.litres > MOST_LITRES:
        raise KeyFault("litres", f"a pipe without a tank brings at most {MOST_LITRES:,}")
    if kind.litres * kind.period > MOST_DOSE * BASE_SPEED * BASE_HEADWAY:
        raise KeyFault("litres", f"it would use more than {MOST_DOSE} L on each shape")
    if len(kind.looks.panes) > 2 * uses_paint:
        raise KeyFault("panes", "a machine that uses paint has up to two, and another has none")
