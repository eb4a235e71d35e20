"""A campaign's goals, as a file in a pack's `campaigns` folder declares them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from game.campaign.fields import HOME_PRODUCTS
from game.campaign.recipes import FromField, Recipe, Written, methods_of, read_recipe, unfolded
from game.catalog.documents import KeyFault, parse_toml, typed
from game.catalog.kind import Behaviour, Kind
from game.catalog.kinds import OWN_PACK
from game.catalog.pack import NAME, Pack
from game.errors import InputError, naming
from game.shapes.codes import parse_shape
from game.shapes.operations import Operation
from game.shapes.value import Shape
from game.sim.tick.live import HEADWAYS

MOST_GOALS = 200

_OWN_FILE = "campaigns/campaign.toml"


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
    place: tuple[int, int] | None = None
    """A milestone's number, and how many its campaign has."""


@dataclass(frozen=True, eq=False)
class Campaign:
    name: str
    """`pack/file`, or empty for the game's own. Saves name the campaign by it."""
    title: str
    description: str
    start: tuple[str, ...]
    """The kinds that can be built from the beginning."""
    milestones: tuple[Goal, ...]
    side_goals: tuple[Goal, ...]
    followers: Mapping[str, tuple[Operation, ...]]
    """The machines of players' packs that it does not mention, with their operations."""

    @property
    def goals(self) -> tuple[Goal, ...]:
        return *self.milestones, *self.side_goals

    def unlocked_by(self, finished: Iterable[Goal]) -> set[str]:
        """A follower opens once each of its operations has a building that is open."""
        names = set(self.start).union(*(goal.unlocks for goal in finished))
        machines = (k for k in OWN_PACK.kinds if k.behaviour == Behaviour.MACHINE)
        known = {Operation.PASS}.union(*(k.operations for k in machines if k.name in names))
        return names | {name for name, needs in self.followers.items() if known >= set(needs)}

    def unlocker_of(self, kind: str) -> Goal | None:
        goals = self.goals
        if kind in self.followers and kind not in self.unlocked_by(()):
            opened = (g for n, g in enumerate(goals) if kind in self.unlocked_by(goals[: n + 1]))
            return next(opened, None)
        return next((goal for goal in goals if kind in goal.unlocks), None)


_Title = Annotated[str, Meta(min_length=1, max_length=40)]
_Amount = Annotated[int, Meta(ge=0, le=10**9)]
_Patterns = Annotated[tuple[Annotated[str, Meta(max_length=100)], ...], Meta(max_length=100)]


class _Goal(Struct, forbid_unknown_fields=True):
    name: Annotated[str, Meta(pattern=r"\A[a-z][a-z0-9-]{1,39}\Z")]
    title: _Title
    idea: Annotated[str, Meta(max_length=300)]
    shape: str
    recipe: Written
    count: _Amount = 0
    rate: _Amount = 0
    reward: Annotated[str, Meta(max_length=60)] = ""
    unlocks: _Patterns = ()


class _SideGoal(_Goal, kw_only=True):
    after: str
    belt_speed: int


class _Campaign(Struct, forbid_unknown_fields=True):
    title: _Title
    start: _Patterns
    milestones: Annotated[tuple[_Goal, ...], Meta(min_length=1, max_length=MOST_GOALS)]
    side_goals: Annotated[tuple[_SideGoal, ...], Meta(max_length=MOST_GOALS)] = ()
    description: Annotated[str, Meta(max_length=120)] = ""


def campaign(name: str = "", packs: Sequence[Pack] = ()) -> Campaign:
    """A campaign by its name, for a factory with these packs."""
    return _campaign(name, tuple(packs))


def campaign_files(pack: Pack) -> dict[str, str]:
    """The path of each campaign of a player's pack, by the campaign's name."""
    paths = (re.fullmatch(r"campaigns/([^/]+)\.toml", path) for path in sorted(pack.files))
    return {f"{pack.name}/{path[1]}": path[0] for path in paths if path}


@lru_cache(maxsize=32)
def _campaign(name: str, packs: tuple[Pack, ...]) -> Campaign:
    files = {each: (p, path) for p in packs for each, path in campaign_files(p).items()}
    if name and name not in files:
        raise InputError(f"none of its packs has a campaign called {name[:80]!r}")
    pack, path = files.get(name, (OWN_PACK, _OWN_FILE))
    with naming(path):
        if name and not re.match(NAME, name.partition("/")[2]):
            raise InputError("a file's name has small letters, digits and hyphens")
        read = read_campaign(pack.files[path], pack)
    named = set(read.start).union(*(goal.unlocks for goal in read.goals))
    followers = {k.name: k.operations for p in packs for k in p.kinds if k.name not in named}
    return replace(read, name=name, followers=followers)


def read_campaign(text: bytes, pack: Pack = OWN_PACK) -> Campaign:
    """It may name the game's own buildings, and those of the pack that it is in."""
    written = typed(parse_toml(text), _Campaign)
    goals: list[Goal] = []
    count = len(written.milestones)
    for key, listed in (("milestones", written.milestones), ("side_goals", written.side_goals)):
        for number, each in enumerate(listed):
            try:
                goal = _goal(each, goals, pack)
            except KeyFault as fault:
                raise fault.under(f"{key}[{number}]") from None
            goals.append(goal if goal.after else replace(goal, place=(number + 1, count)))
    with _at("start"):
        start = _kinds(written.start, pack)
    milestones, side_goals = tuple(goals[:count]), tuple(goals[count:])
    return Campaign("", written.title, written.description, start, milestones, side_goals, {})


def _goal(written: _Goal, earlier: Sequence[Goal], pack: Pack) -> Goal:
    side = (written.belt_speed, written.after) if isinstance(written, _SideGoal) else None
    recipes = {goal.name: goal.recipe for goal in earlier}
    if written.name in recipes:
        raise KeyFault("name", "that name is taken")
    if bool(written.count) == bool(written.rate):
        raise KeyFault("count", "a goal needs either a count or a rate")
    if side and side[0] not in HEADWAYS:
        raise KeyFault("belt_speed", f"a belt speed is one of {', '.join(map(str, HEADWAYS))}")
    if side and side[1] not in (goal.name for goal in earlier if goal.place):
        raise KeyFault("after", f"no milestone is called {side[1][:40]!r}")
    with _at("shape"):
        shape = parse_shape(written.shape)
    with _at("recipe"):
        recipe = read_recipe(written.recipe, recipes, methods_of(pack))
        # The hint searches the map for each field until it finds one.
        fields = {part.product for part in unfolded(recipe) if isinstance(part, FromField)}
        if pack is not OWN_PACK and not fields <= HOME_PRODUCTS:
            raise InputError("it must begin from CuCuCuCu, RuRuRuRu, SuSuSuSu, WuWuWuWu, r, g or b")
    with _at("unlocks"):
        unlocks = _kinds(written.unlocks, pack)
    return Goal(
        written.name,
        written.title,
        written.idea,
        shape,
        written.count or written.rate,
        bool(written.rate),
        recipe,
        written.reward,
        unlocks,
        *(side or (0, "")),
    )


def _kinds(patterns: tuple[str, ...], pack: Pack) -> tuple[str, ...]:
    """Each kind comes with its mirror image. A pack's own may go without the pack's name."""
    kinds, names = dict.fromkeys((*OWN_PACK.kinds, *pack.kinds)), []
    for pattern in patterns:
        spellings = pattern, f"{pack.name}/{pattern}"
        named = (k for k in kinds if k.art == pattern or not _is_kept_back(k))
        matches = [k.name for k in named if any(fnmatchcase(k.art, each) for each in spellings)]
        if not matches:
            raise InputError(f"no building is called {repr(pattern)[1:-1]}")
        names += matches
    return tuple(dict.fromkeys(names))


def _is_kept_back(kind: Kind) -> bool:
    """No wildcard takes in the vortex, or the sandbox's sources."""
    is_source = kind.behaviour in (Behaviour.SOURCE, Behaviour.WELL)
    return kind.fixed or (is_source and not kind.needs_field)


@contextmanager
def _at(key: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise KeyFault(key, str(error)) from None
