"""The way that lanes take across a block. It follows from a piece's connectors alone."""

import math
from typing import NamedTuple

import numpy as np

from game.catalog.kind import BLOCK, STEPS, Behaviour
from game.catalog.tables import linked_connectors, traits_of
from game.kernels import Record, inlined

HALF = BLOCK / 2
_SLICES = 16
_SINES = np.sin(np.linspace(0, math.pi / 2, _SLICES + 1)).round(12)
"""All that is still begins and ends at one of these steps of a quarter circle."""


class Course(NamedTuple):
    """A straight or a quarter circle, along which a place runs from 0 to 1."""

    entry: int
    exit: int
    """These are sides."""
    start: float
    end: float
    """These are levels."""
    reach: float
    """How far its ends are from the middle of the block."""


@inlined
def has_hub(piece: Record) -> bool:
    """Lanes are seen to cross only a plain piece. One that turns back does so inside a tower."""
    traits = traits_of(piece.kind)
    if traits.behaviour != Behaviour.TRUNK or traits.arms != 2 or traits.arm_inlets != 1:
        return True
    return bool(connector_of(piece, 0).side == connector_of(piece, 1).side)


@inlined
def connector_of(piece: Record, arm: int) -> Record:
    return linked_connectors()[traits_of(piece.kind).first_arm + arm, piece.rotation]


@inlined
def course_of(piece: Record, arm: int) -> tuple[Course, float]:
    """An arm is half of a course. Returns that, and the place at which the arm begins."""
    is_inlet = arm < traits_of(piece.kind).arm_inlets
    if has_hub(piece):
        end = connector_of(piece, arm)
        entry, level = int(end.side) ^ (0 if is_inlet else 2), float(piece.floor + end.z)
        course = Course(entry, entry ^ 2, level, level, HALF)
    else:
        first, last = connector_of(piece, 0), connector_of(piece, 1)
        levels = float(piece.floor + first.z), float(piece.floor + last.z)
        course = Course(first.side + 0, last.side + 0, levels[0], levels[1], HALF)
    return course, 0.0 if is_inlet else 0.5


@inlined
def height_on(course: Course, place: float) -> float:
    return course.start + (course.end - course.start) * place


@inlined
def spot_on(course: Course, place: float, right: float) -> tuple[float, float, float, float]:
    """A point from the middle of the block, in tiles, and the direction of travel there."""
    (in_x, in_y), (out_x, out_y) = STEPS[course.entry], STEPS[course.exit]
    if course.entry ^ 2 == course.exit:
        dx, dy, past = float(out_x), float(out_y), (2 * place - 1) * course.reach
        return dx * past - dy * right, dy * past + dx * right, dx, dy
    step = int(place * _SLICES)
    if step == place * _SLICES and 0 <= step <= _SLICES:
        sin, cos = _SINES[step], _SINES[_SLICES - step]
    else:
        sin, cos = math.sin(place * math.pi / 2), math.cos(place * math.pi / 2)
    dx, dy = out_x * sin - in_x * cos, out_y * sin - in_y * cos
    x = (in_x * (1 - sin) + out_x * (1 - cos)) * course.reach
    y = (in_y * (1 - sin) + out_y * (1 - cos)) * course.reach
    return x - dy * right, y + dx * right, dx, dy


@inlined
def turn_of(course: Course) -> int:
    """1 to the right, -1 to the left, or 0."""
    return ((course.exit - course.entry) & 3) - 2


@inlined
def heading_on(course: Course, place: float, headings: int) -> int:
    """The nearest of so many headings, clockwise from east."""
    quarters = (course.entry ^ 2) + 4 + turn_of(course) * place
    return int(quarters * headings / 4 + 0.5) % headings
