"""How the panels that explain a factory put its figures and its troubles."""

from game.catalog.kind import Behaviour, Family, Role
from game.planning.toolset import kind_named
from game.shapes.colours import LETTERS, NAMES
from game.sim.query.diagnosis.findings import BACKED_UP, Inspection
from game.sim.snapshot import STALL_REASONS


def figure(number: float) -> str:
    """A figure shows tenths only while they tell the player anything."""
    return f"{number:,.1f}".removesuffix(".0") if number < 100 else f"{number:,.0f}"


def short_figure(number: int) -> str:
    """A figure is exact up to seven digits, which is what fits a small place."""
    for unit, letter in ((10**15, "P"), (10**12, "T"), (10**9, "G"), (10**6, "M")):
        if number >= max(unit, 10**7):
            return f"{number / unit:,.1f} {letter}"
    return f"{number:,}"


def colour_name(letter: str) -> str:
    return NAMES[LETTERS.index(letter)]


def litres_of(letter: str, litres: float) -> str:
    return f"{figure(litres)} L of {colour_name(letter)}"


def rate_words(inspection: Inspection) -> str:
    unit = " L" if inspection.unit == "L" else ""
    top = f" of {figure(inspection.top_rate)}" if inspection.top_rate else ""
    return f"{figure(inspection.rate)}{top}{unit}"


def has_room_to_spare(inspection: Inspection) -> bool:
    """A belt or junction that carries all it is given is not in trouble, however little that is."""
    kind = kind_named(inspection.building.kind)
    if kind.behaviour in (Behaviour.ENTRANCE, Behaviour.EXIT):
        return inspection.rate > 0 and bool(inspection.top_rate)
    carries = kind.family == Family.TRANSPORT or bool(kind.arms)
    return carries and inspection.rate > 0 and _is_starved(inspection)


def has_a_surplus(inspection: Inspection) -> bool:
    """A trunk is mostly fed more than its end takes, and then all that is wanted gets there."""
    return bool(inspection.lanes) and inspection.rate > 0 and inspection.reason == BACKED_UP


def headline(inspection: Inspection) -> str:
    """Put a building's trouble in a few words, or in none if it has no trouble."""
    if inspection.stall:
        return STALL_REASONS[inspection.stall].capitalize()
    if not inspection.reason or not inspection.top_rate:
        return ""
    if inspection.rate:
        return "Below its rate"
    return "Nothing arrives" if _is_starved(inspection) else "Standing still"


def trouble_colour(inspection: Inspection) -> str:
    return "danger" if inspection.stall or not inspection.rate else "caution"


def _is_starved(inspection: Inspection) -> bool:
    return inspection.port is not None and inspection.port.role == Role.IN


def counted(buildings: int) -> str:
    return f"{buildings:,} building{'' if buildings == 1 else 's'}"
