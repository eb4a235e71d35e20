"""An edit's effect on paint: segments merge and split, and share what they held by volume."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from game.catalog.tables import TRAITS
from game.kernels import Ints, Records
from game.shapes.colours import LETTERS
from game.sim.edit import joints
from game.sim.edit.patterns import RigRules
from game.sim.tick.live import LITRE, Tables
from game.sim.tick.paint import ALPHABETICAL
from game.world.table import contents
from game.world.world import World


class PipeSurvey(NamedTuple):
    members: Ints
    """The joints of the new segments, by segment and then in reading order."""
    groups: Ints
    """For each member, which of the new segments it is in, counted from 0."""
    segments: Ints
    """The old segments that they replace."""
    gone: Ints
    """The removed buildings that had joints."""


def plumbed(world: World, numbers: Ints) -> Ints:
    """Those of the buildings that have joints."""
    return numbers.compress(TRAITS["joints"][world.buildings.rows["kind"][numbers]])


def pipework(world: World, tables: Tables) -> joints.Pipework:
    return joints.Pipework(world.grid.chunks, world.buildings.rows, tables.joints.rows)


def traced(world: World, tables: Tables, gone: Ints, standing: Ints, found: Ints) -> PipeSurvey:
    """The segments of the standing buildings and around the removed ones, as they now are."""
    buildings, rows = world.buildings.rows, tables.joints.rows
    joints.trace(pipework(world, tables), gone, standing, found)
    members = contents(found)
    groups = np.unique(rows["group"][members], return_inverse=True)[1]
    rows["group"][members] = 0
    owners = rows["building"][members]
    places = (buildings[name][owners] for name in ("x", "y", "floor"))
    order = np.lexsort((rows["index"][members], *places, groups))
    segments = np.unique(rows["segment"][np.concatenate((members, _joints_of(world, gone)))])
    return PipeSurvey(members[order], groups[order].astype(np.int32), segments[segments > 0], gone)


def clusters_of(tables: Tables, survey: PipeSurvey) -> Ints:
    return tables.clusters_of(tables.segments.rows["node"][survey.segments])


def replumb(
    world: World, tables: Tables, rig: RigRules, survey: PipeSurvey, nodes: Ints, now: int
) -> Counter[int]:
    """Replace the old segments and list the new nodes. Returns the paint dropped, by colour."""
    old = tables.segments.rows[survey.segments]
    before = tables.joints.rows["segment"][survey.members]
    lost = _drain(tables.joints.rows, _joints_of(world, survey.gone))
    joints.dissolve(tables.live, world.buildings.rows, survey.segments, survey.gone, now)
    work = pipework(world, tables)
    joints.form(tables.live, work, rig, survey.members, survey.groups, nodes, now)
    holding = old["amount"] > 0
    held = dict(zip(survey.segments[holding].tolist(), old[holding], strict=True))
    return lost + _share(world, tables, held, survey.members, before)


def _share(
    world: World, tables: Tables, held: dict[int, Records], members: Ints, before: Ints
) -> Counter[int]:
    """A removed pipe leaves its paint to the rest of its segment, as far as there is room."""
    dropped: Counter[int] = Counter()
    arriving: defaultdict[int, Counter[int]] = defaultdict(Counter)
    heirs = _heirs(world, tables, members, before, list(held))
    for number, old in held.items():
        amount, colour, whole = int(old["amount"]), int(old["colour"]), sum(heirs[number].values())
        shares = {heir: amount * litres // whole for heir, litres in heirs[number].items()}
        spare = amount - sum(shares.values())
        for rank, (heir, share) in enumerate(shares.items()):
            arriving[heir][colour] += share + (rank < spare)
        dropped[colour] += amount
    segments = tables.segments.rows
    for number, colours in arriving.items():
        _, _, colour = min((-amount, ALPHABETICAL[c], c) for c, amount in colours.items())
        kept = min(colours[colour], int(segments["volume"][number]))
        segments["amount"][number], segments["colour"][number] = kept, colour
        dropped[colour] -= kept
    return +dropped


def _heirs(
    world: World, tables: Tables, members: Ints, before: Ints, holding: list[int]
) -> defaultdict[int, dict[int, int]]:
    """For each old segment, the litres of it that each new one got, in reading order."""
    rows, buildings = tables.joints.rows, world.buildings.rows
    inherits = np.isin(before, holding)
    members, before = members[inherits], before[inherits]
    owners = rows["building"][members]
    pairs = before.astype(np.int64) << 32 | rows["segment"][members]
    pairs, first, which = np.unique(pairs, return_index=True, return_inverse=True)
    litres = np.bincount(which, TRAITS["volume"][buildings["kind"][owners]])
    places = (buildings[name][owners[first]] for name in ("x", "y", "floor"))
    heirs: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for at in np.lexsort((rows["index"][members[first]], *places)):
        old, new = divmod(int(pairs[at]), 1 << 32)
        heirs[old][new] = int(litres[at])
    return heirs


def flush(tables: Tables, survey: PipeSurvey) -> Counter[int]:
    """Empty the traced segments and their taps' tanks. Returns what they held, by colour."""
    return _drain(tables.segments.rows, survey.segments) + _drain(
        tables.joints.rows, survey.members
    )


def _drain(stores: Records, chosen: Ints) -> Counter[int]:
    """Empty some segments or tanks. Returns what they held, by colour."""
    dropped: Counter[int] = Counter()
    for colour, amount in stores[chosen[stores["amount"][chosen] > 0]][
        ["colour", "amount"]
    ].tolist():
        dropped[colour] += amount
    stores["amount"][chosen] = 0
    return dropped


def _joints_of(world: World, numbers: Ints) -> Ints:
    rows = world.buildings.rows[numbers]
    counts = TRAITS["joints"][rows["kind"]]
    indices = range(counts.max(initial=1))
    return np.concatenate([rows["joint"][counts > index] + index for index in indices])


def litres_by_letter(amounts: Counter[int]) -> dict[str, float]:
    """Whole litres are integers."""
    named = ((LETTERS[colour], round(amount / LITRE, 3)) for colour, amount in amounts.items())
    return {
        letter: int(litres) if litres.is_integer() else litres for letter, litres in sorted(named)
    }
