"""What the toolbar offers, and how it explains each building."""

from collections import defaultdict
from itertools import count

from game.catalog.kind import (
    BASE_SPEED,
    BELTS_A_LANE,
    LANES,
    MINE,
    TANK_BOOST,
    Behaviour,
    Carries,
    Kind,
    Track,
)
from game.catalog.kinds import KINDS, NUMBER, following_packs, kinds_in_use
from game.catalog.rails import WAGON_LITRES, WAGON_SHAPES
from game.catalog.tables import TRAITS
from game.sim.tick.docks import PACKET
from game.sim.tick.live import LITRE
from game.world.upgrades import NO_UPGRADES, Upgrades

Group = tuple[str, ...]
"""The variants that share a slot."""

SLOTS = 10
"""A shelf has a slot for each digit key."""
SHELVES: dict[str, tuple[Group, ...]] = {}
"""The toolbar shows one at a time."""
GROUPS: list[Group] = []


@following_packs
def _stock_shelves() -> None:
    """A building that names no slot takes each of its shelf's in turn."""
    slots: dict[str, dict[int, list[Kind]]] = defaultdict(lambda: defaultdict(list))
    turns = count()
    for kind in kinds_in_use():
        if kind.toolbar and not kind.mirrored:
            slots[kind.toolbar.shelf][kind.toolbar.slot or next(turns) % SLOTS + 1].append(kind)
    SHELVES.clear()
    for name, shelf in slots.items():
        groups = (
            sorted(shelf[slot], key=lambda kind: kind.toolbar or ()) for slot in sorted(shelf)
        )
        SHELVES[name] = tuple(tuple(kind.name for kind in group) for group in groups)
    GROUPS[:] = [group for shelf in SHELVES.values() for group in shelf]


def kind_named(name: str) -> Kind:
    return KINDS[NUMBER[name]]


def group_of(name: str) -> Group | None:
    return next((group for group in GROUPS if kind_named(name).art in group), None)


def shelf_of(group: Group) -> str:
    return next(name for name, shelf in SHELVES.items() if group in shelf)


def climb(kind: Kind) -> int:
    """The floors that a lift goes up, or down if negative. Anything else has 0."""
    return kind.connectors[-1].tile[2] if kind.is_lift else 0


def rate(kind: Kind, belt_speed: int, upgrades: Upgrades = NO_UPGRADES) -> str:
    if kind.track in (Track.RAIL, Track.CROSSING):
        return f"Trains run {upgrades.train_speed} tiles a second"
    if kind.track == Track.DEPOT:
        size = upgrades.wagon_size
        return f"A wagon holds {WAGON_SHAPES * size} shapes or {WAGON_LITRES * size:,} L"
    if kind.arms:
        return _trunk_rate(kind, belt_speed, upgrades)
    if kind.behaviour in (Behaviour.LOADER, Behaviour.UNLOADER):
        return f"{len(kind.tiles) // 2} full belts · holds {kind.wagons * WAGON_SHAPES:,}"
    if kind.behaviour in (Behaviour.INERT, Behaviour.PLATE):
        return ""
    if kind.behaviour in (Behaviour.TRASH, Behaviour.DELIVERY):
        return "Takes a full belt on every side"
    boost = upgrades.extraction if kind.needs_field else 1
    litres = kind.litres * boost * belt_speed / BASE_SPEED
    match kind.behaviour:
        case Behaviour.PIPE | Behaviour.ENTRANCE | Behaviour.EXIT:
            return f"Holds {kind.volume:,} L"
        case Behaviour.WELL:
            return f"{litres:,g} L a minute"
        case Behaviour.PUMP:
            return f"{litres:,g} L a minute · {litres * TANK_BOOST:,g} L from a tank"
        case Behaviour.MIXER:
            return f"{litres:,g} L a minute of each colour"
    top = kind.rate_at(belt_speed) * boost
    litres = round(litres * top * kind.per_belt / belt_speed, 1)
    parts = [f"{top:.4g} a minute"]
    parts += [f"{belt_speed / top:.3g} fill a belt"] if top < belt_speed else []
    return " · ".join([*parts, f"uses {litres:,g} L a minute"] if litres else parts)


def _trunk_rate(kind: Kind, belt_speed: int, upgrades: Upgrades) -> str:
    if kind.behaviour == Behaviour.DRILL:
        part = "A quarter of" if upgrades.drilling == 1 else "Half"
        return f"{part} a full load, or more from a rich seam"
    belts = LANES * BELTS_A_LANE
    if kind.connectors_for(Carries.MAIN):
        stock = f" · holds {kind.wagons * WAGON_LITRES:,} L" * bool(kind.wagons)
        return f"{belts * belt_speed * PACKET // LITRE:,} L a minute{stock}"
    if kind.wagons:
        return f"{belts} full belts · holds {kind.wagons * WAGON_SHAPES:,}"
    return f"{belts * belt_speed:,} a minute · {belts} belts"


def stands_below(name: str) -> bool:
    """Whether a kind can be built in the mine."""
    return bool(TRAITS["bottom"][NUMBER[name]] == MINE)
