"""Reads a campaign from a file in a pack's `campaigns` folder."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from game.campaign.fields import HOME_PRODUCTS
from game.campaign.goals import Achievement, Act, Campaign, Changing, Demand, Goal, Research
from game.campaign.measures import check_measure
from game.campaign.recipes import FromField, Written, methods_of, read_recipe, unfolded
from game.catalog.documents import KeyFault, parse_toml, typed
from game.catalog.kind import Behaviour, Kind
from game.catalog.kinds import OWN_PACK
from game.catalog.pack import NAME, Pack
from game.errors import InputError, naming
from game.shapes.codes import parse_shape
from game.sim.tick.live import HEADWAYS
from game.world.upgrades import Upgrades

MOST_GOALS = 200

_OWN_FILE = "campaigns/campaign.toml"
_Name = Annotated[str, Meta(pattern=r"\A[a-z][a-z0-9-]{1,39}\Z")]
_Names = Annotated[tuple[_Name, ...], Meta(max_length=10)]
_Title = Annotated[str, Meta(min_length=1, max_length=40)]
_Idea = Annotated[str, Meta(max_length=300)]
_Amount = Annotated[int, Meta(ge=0, le=10**9)]
_Rate = Annotated[int, Meta(ge=1, le=10**9)]
_Patterns = Annotated[tuple[Annotated[str, Meta(max_length=100)], ...], Meta(max_length=100)]


class _Table(Struct, forbid_unknown_fields=True):
    pass


class _Act(_Table):
    title: _Title
    idea: _Idea
    first: _Name


class _Also(_Table):
    rate: _Rate
    goal: str = ""
    by_rail: str = ""


class _Changing(_Table):
    in_a_row: Annotated[int, Meta(ge=1, le=20)]
    seconds: Annotated[int, Meta(ge=120, le=3600)]
    gaps: bool = False


class _Named(_Table):
    name: _Name
    title: _Title
    idea: _Idea


class _Goal(_Named):
    shape: str
    recipe: Written
    count: _Amount = 0
    rate: _Amount = 0
    reward: Annotated[str, Meta(max_length=60)] = ""
    unlocks: _Patterns = ()
    after: _Name | _Names | None = None
    also: Annotated[tuple[_Also, ...], Meta(max_length=5)] = ()
    changing: _Changing | None = None
    needs: _Names = ()
    belt_speed: int = 0


class _Research(_Named):
    cost: Annotated[int, Meta(ge=1, le=1000)]
    after: _Names = ()
    unlocks: _Patterns = ()
    intakes: Annotated[int, Meta(ge=0, le=1000)] = 0
    upgrades: dict[str, int] = {}


class _Achievement(_Named):
    measure: str
    amount: _Rate
    of: str = ""


class _Campaign(_Table):
    title: _Title
    start: _Patterns
    milestones: Annotated[tuple[_Goal, ...], Meta(min_length=1, max_length=MOST_GOALS)]
    side_goals: Annotated[tuple[_Goal, ...], Meta(max_length=MOST_GOALS)] = ()
    description: Annotated[str, Meta(max_length=120)] = ""
    acts: Annotated[tuple[_Act, ...], Meta(max_length=5)] = ()
    research: Annotated[tuple[_Research, ...], Meta(max_length=30)] = ()
    achievements: Annotated[tuple[_Achievement, ...], Meta(max_length=60)] = ()
    commissions_after: _Names = ()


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
    named = set(read.start).union(*(each.unlocks for each in read.named.values()))
    followers = {k.name: k.operations for p in packs for k in p.kinds if k.name not in named}
    return replace(read, name=name, followers=followers)


def read_campaign(text: bytes, pack: Pack = OWN_PACK) -> Campaign:
    """It may name the game's own buildings, and those of the pack that it is in."""
    written = typed(parse_toml(text), _Campaign)
    goals, research = _goals(written, pack), dict[str, Research]()
    for number, each in enumerate(written.research):
        with _under(f"research[{number}]"):
            research[each.name] = _research(each, goals.keys() | research.keys(), pack)
    for number, feat in enumerate(written.achievements):
        with _at(f"achievements[{number}]"):
            check_measure(feat.measure, feat.of)
    _check_known("commissions_after", written.commissions_after, goals, "goal")
    _check_known("acts", [act.first for act in written.acts], goals, "goal")
    with _at("start"):
        start = _kinds(written.start, pack)
    listed, count = tuple(goals.values()), len(written.milestones)
    return Campaign(
        "",
        written.title,
        written.description,
        start,
        listed[:count],
        listed[count:],
        tuple(Act(act.title, act.idea) for act in written.acts) or (Act(written.title, ""),),
        tuple(research.values()),
        tuple(
            Achievement(a.name, a.title, a.idea, a.measure, a.of, a.amount)
            for a in written.achievements
        ),
        written.commissions_after or (listed[count - 1].name,),
    )


def _goals(written: _Campaign, pack: Pack) -> dict[str, Goal]:
    """Unless it says otherwise, a milestone follows the one before it. Side goals come in turn."""
    goals, count = dict[str, Goal](), len(written.milestones)
    milestones, sides = (
        [each.name for each in own] for own in (written.milestones, written.side_goals)
    )
    for key, listed in (("milestones", written.milestones), ("side_goals", written.side_goals)):
        for number, each in enumerate(listed):
            with _under(f"{key}[{number}]"):
                goal, previous = _goal(each, goals, pack), [g.name for g in listed[:number]][-1:]
                _check_known("needs", each.needs, [r.name for r in written.research], "research")
                if listed is written.side_goals:
                    _check_known("after", goal.after or [""], milestones, "milestone")
                    act = max((goals[name].act for name in goal.after), default=0)
                    goal = replace(goal, after=(*goal.after, *previous), act=act)
                else:
                    _check_known("after", goal.after, [*goals, *sides], "earlier goal")
                    begun = [act.first in milestones[: number + 1] for act in written.acts]
                    after = tuple(previous) if each.after is None else goal.after
                    goal = replace(goal, after=after, place=(number + 1, count), act=sum(begun[1:]))
                goals[goal.name] = goal
    return goals


def _goal(written: _Goal, earlier: Mapping[str, Goal], pack: Pack) -> Goal:
    if written.name in earlier:
        raise KeyFault("name", "that name is taken")
    if bool(written.count) == bool(written.rate):
        raise KeyFault("count", "a goal needs either a count or a rate")
    if written.count and (written.also or written.changing):
        raise KeyFault("count", "a goal with more lines or with changing orders needs a rate")
    if written.belt_speed and written.belt_speed not in HEADWAYS:
        raise KeyFault("belt_speed", f"a belt speed is one of {', '.join(map(str, HEADWAYS))}")
    with _at("shape"):
        shape = parse_shape(written.shape)
    with _at("recipe"):
        recipes = {name: goal.recipe for name, goal in earlier.items()}
        recipe = read_recipe(written.recipe, recipes, methods_of(pack))
        # No other field is sure to be on every map.
        fields = {part.product for part in unfolded(recipe) if isinstance(part, FromField)}
        if pack is not OWN_PACK and not fields <= HOME_PRODUCTS:
            raise InputError("it must begin from CuCuCuCu, RuRuRuRu, SuSuSuSu, WuWuWuWu, r, g or b")
    with _at("unlocks"):
        unlocks = _kinds(written.unlocks, pack)
    with _at("also"):
        also = tuple(_demand(line, earlier) for line in written.also)
    changing = written.changing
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
        written.belt_speed,
        (written.after,) if isinstance(written.after, str) else written.after or (),
        also=also,
        changing=Changing(changing.in_a_row, changing.seconds, changing.gaps) if changing else None,
        needs=written.needs,
    )


def _demand(written: _Also, earlier: Mapping[str, Goal]) -> Demand:
    if written.by_rail and not written.goal:
        shape = parse_shape(written.by_rail)
        return Demand(shape, written.rate, FromField(shape), by_rail=True)
    if written.by_rail or written.goal not in earlier:
        raise InputError("a line needs either an earlier goal or a shape to come by rail")
    return Demand(earlier[written.goal].shape, written.rate, earlier[written.goal].recipe)


def _research(written: _Research, earlier: Container[str], pack: Pack) -> Research:
    if written.name in earlier:
        raise KeyFault("name", "that name is taken")
    _check_known("after", written.after, earlier, "goal or earlier research")
    with _under("upgrades"):
        typed(written.upgrades, Upgrades)
    with _at("unlocks"):
        unlocks = _kinds(written.unlocks, pack)
    words = written.name, written.title, written.idea
    return Research(*words, written.cost, written.after, unlocks, written.intakes, written.upgrades)


def _check_known(key: str, names: Sequence[str], known: Container[str], sort: str) -> None:
    for name in names:
        if name not in known:
            raise KeyFault(key, f"no {sort} is called {name!r}")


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


@contextmanager
def _under(key: str) -> Iterator[None]:
    try:
        yield
    except KeyFault as fault:
        raise fault.under(key) from None
