"""How the panels that explain a factory put its figures and its troubles."""

from game.shapes.colours import LETTERS, NAMES
from game.sim.diagnosis import Inspection
from game.sim.snapshot import STALL_REASONS


def figure(number: float) -> str:
    """With a tenth only while that tells anything."""
    return f"{number:,.1f}".removesuffix(".0") if number < 100 else f"{number:,.0f}"


def colour_name(letter: str) -> str:
    return NAMES[LETTERS.index(letter)]


def litres_of(letter: str, litres: float) -> str:
    return f"{figure(litres)} L of {colour_name(letter)}"


def rate_words(inspection: Inspection) -> str:
    unit = " L" if inspection.unit == "L" else ""
    top = f" of {figure(inspection.top_rate)}" if inspection.top_rate else ""
    return f"{figure(inspection.rate)}{top}{unit}"


def headline(inspection: Inspection) -> str:
    """Its trouble in a few words, or nothing."""
    if inspection.stall:
        return STALL_REASONS[inspection.stall].capitalize()
    if not inspection.reason or not inspection.top_rate:
        return ""
    return "Below its rate" if inspection.rate else "Standing still"


def trouble_colour(inspection: Inspection) -> str:
    return "danger" if inspection.stall or not inspection.rate else "caution"
