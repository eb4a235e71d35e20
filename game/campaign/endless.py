"""Random goals, which are a function of the seed and their number.

Any quarter may be any form in any colour, and each goal lasts about a minute once it is supplied,
so a factory that can make anything outruns one that is rebuilt each time.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, reduce

from game.campaign.goals import Goal
from game.campaign.recipes import Written, read_recipe
from game.shapes.codes import FORMS, parse_shape
from game.shapes.value import LAYERS

_GAP = "--"
_YELLOW: Written = ["mix", "r", "g"]
_WHITE: Written = ["mix", _YELLOW, "b"]
_PAINTS: dict[str, Written] = {
    "r": "r",
    "g": "g",
    "b": "b",
    "y": _YELLOW,
    "m": ["mix", "r", "b"],
    "c": ["mix", "g", "b"],
    "w": _WHITE,
    "k": ["mix", _WHITE, _WHITE],
}
_COLOURS = "u" + "".join(_PAINTS)
_PATTERNS = ("aabb", "abba", "abab", "aaab", "abac", "abcd")
"""Which quarters of a layer are alike, the easiest first."""
_GOALS_A_LAYER = 6
_GAPS_FROM, _PINS_FROM, _CRYSTALS_FROM = 10, 25, 40
_FIRST_RATE, _RATE_STEP, _TOP_RATE = 120, 5, 1440
_IDEA = "Any quarter can be anything now. Build a machine that can make them all."


@lru_cache(maxsize=16)
def endless_goal(seed: int, number: int) -> Goal:
    """They are numbered from 1."""
    rolls = iter(hashlib.shake_256(f"endless {seed} {number}".encode()).digest(128))
    on_pins = number >= _PINS_FROM and next(rolls) % 4 == 0
    height = min(2 + number // _GOALS_A_LAYER, LAYERS - on_pins)
    layers = [_layer(rolls, number) for _ in range(height)]
    recipes = [_layer_recipe(*layer) for layer in layers]
    if number >= _CRYSTALS_FROM and _GAP in layers[0]:
        colour = list(_PAINTS)[next(rolls) % len(_PAINTS)]
        layers[0][layers[0].index(_GAP)] = "c" + colour
        recipes[0] = ["crystal", recipes[0], _PAINTS[colour]]
    recipe = reduce(lambda bottom, top: ["stack", bottom, top], recipes)
    if on_pins:
        layers.insert(0, [_GAP if part == _GAP else "P-" for part in layers[0]])
        recipe = ["pin-push", recipe]
    shape = parse_shape(":".join(map("".join, layers)))
    rate = min(_FIRST_RATE + _RATE_STEP * (number - 1), _TOP_RATE)
    title = f"Commission {number:,}"
    return Goal(f"endless {number}", title, _IDEA, shape, rate, True, read_recipe(recipe, {}))


@lru_cache(maxsize=16)
def order_of(goal: Goal, seed: int, since: int) -> Goal:
    """A goal whose orders change, as it stands with the order that was placed at a tick."""
    rolls = iter(hashlib.shake_256(f"order {seed} {goal.name} {since}".encode()).digest(8))
    layer = [f"{FORMS[next(rolls) % 4]}u" for _ in range(4)]
    if len(set(layer)) == 1:
        layer[0] = f"{FORMS[FORMS.index(layer[0][0]) - 1]}u"
    if goal.changing and goal.changing.gaps and next(rolls) % 3:
        layer[next(rolls) % 4] = _GAP
    recipe = read_recipe(_layer_recipe(*layer), {})
    return replace(goal, shape=parse_shape("".join(layer)), recipe=recipe)


def _layer(rolls: Iterator[int], number: int) -> list[str]:
    """With one gap at most, it is in one piece and rests on any other such layer."""
    colours = _COLOURS[: 4 + number // 2]
    parts = {each: FORMS[next(rolls) % 4] + colours[next(rolls) % len(colours)] for each in "abcd"}
    patterns = _PATTERNS[: 3 + number // 4]
    layer = [parts[each] for each in patterns[next(rolls) % len(patterns)]]
    if number >= _GAPS_FROM and next(rolls) % 3 == 0:
        layer[next(rolls) % 4] = _GAP
    return layer


def _layer_recipe(north_east: str, south_east: str, south_west: str, north_west: str) -> Written:
    east, west = _north_and_south(north_east, south_east), _north_and_south(north_west, south_west)
    return east if east == west else ["swap", east, west]


def _north_and_south(north: str, south: str) -> Written:
    """A shape with one part in both of its northern quarters, and another in both southern."""
    if north == south:
        return _whole(north)
    if north == _GAP:
        return ["rotate-cw", ["half-destroy", _whole(south)]]
    if south == _GAP:
        return ["rotate-ccw", ["half-destroy", _whole(north)]]
    return ["rotate-cw", ["swap", _whole(south), _whole(north)]]


def _whole(part: str) -> Written:
    field = f"{part[0]}u" * 4
    return field if part[1] == "u" else ["paint", field, _PAINTS[part[1]]]
