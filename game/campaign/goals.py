"""The campaign's goals, as `assets/campaigns/campaign.toml` declares them."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from typing import Annotated

import msgspec

from game.campaign.recipes import Recipe, Written, read_recipe
from game.catalog.kinds import KINDS, OWN_PACK
from game.errors import InputError
from game.shapes.codes import parse_shape
from game.shapes.value import Shape
from game.sim.tick.live import HEADWAYS


@dataclass(frozen=True)
class Goal:
    name: str
    title: str
    idea: str
    shape: Shape
    amount: int
    is_rate: bool
    """The whole amount has to arrive within one minute."""
    recipe: Recipe
    reward: str = ""
    unlocks: tuple[str, ...] = ()
    """Kinds of building, the one that stands for them all first."""
    belt_speed: int = 0
    after: str = ""
    """The milestone that opens a side goal."""


@dataclass(frozen=True)
class Campaign:
    start: tuple[str, ...]
    """The kinds that can be built from the beginning."""
    milestones: tuple[Goal, ...]
    side_goals: tuple[Goal, ...]

    @property
    def goals(self) -> tuple[Goal, ...]:
        return *self.milestones, *self.side_goals

    def unlocker_of(self, kind: str) -> Goal | None:
        return next((goal for goal in self.goals if kind in goal.unlocks), None)


class _Goal(msgspec.Struct, forbid_unknown_fields=True):
    name: Annotated[str, msgspec.Meta(pattern="^[a-z][a-z0-9-]+$")]
    title: str
    idea: str
    shape: str
    recipe: Written
    count: Annotated[int, msgspec.Meta(ge=0)] = 0
    rate: Annotated[int, msgspec.Meta(ge=0)] = 0
    reward: str = ""
    unlocks: tuple[str, ...] = ()


class _SideGoal(_Goal, kw_only=True):
    after: str
    belt_speed: int


class _Campaign(msgspec.Struct, forbid_unknown_fields=True):
    start: tuple[str, ...]
    milestones: tuple[_Goal, ...]
    side_goals: tuple[_SideGoal, ...]


@cache
def campaign() -> Campaign:
    return read_campaign(OWN_PACK.files["campaigns/campaign.toml"])


def read_campaign(text: bytes) -> Campaign:
    try:
        written = msgspec.toml.decode(text, type=_Campaign)
    except msgspec.DecodeError as error:
        raise InputError(f"the campaign: {error}") from None
    goals: list[Goal] = []
    for each in (*written.milestones, *written.side_goals):
        try:
            goals.append(_goal(each, {goal.name: goal.recipe for goal in goals}))
        except InputError as error:
            raise InputError(f"the goal {each.name}: {error}") from None
    sides = len(written.milestones)
    return Campaign(_kinds(written.start), tuple(goals[:sides]), tuple(goals[sides:]))


def _goal(written: _Goal, earlier: dict[str, Recipe]) -> Goal:
    side = (written.belt_speed, written.after) if isinstance(written, _SideGoal) else None
    if written.name in earlier:
        raise InputError("its name is taken")
    if bool(written.count) == bool(written.rate):
        raise InputError("it needs either a count or a rate")
    if side and (side[0] not in HEADWAYS or side[1] not in earlier):
        raise InputError("it needs a belt speed that exists, and a milestone to come after")
    return Goal(
        written.name,
        written.title,
        written.idea,
        parse_shape(written.shape),
        written.count or written.rate,
        bool(written.rate),
        read_recipe(written.recipe, earlier),
        written.reward,
        _kinds(written.unlocks),
        *(side or (0, "")),
    )


def _kinds(patterns: tuple[str, ...]) -> tuple[str, ...]:
    """Each kind comes with its mirror image."""
    names = []
    for pattern in patterns:
        if not (matches := [kind.name for kind in KINDS if fnmatchcase(kind.art, pattern)]):
            raise InputError(f"no building is called {pattern}")
        names += matches
    return tuple(dict.fromkeys(names))
