"""The master plan fits, joins up, and delivers what its lines are sized for."""

from collections import defaultdict

import pytest

from game.autoplay.districts.banks import Bank, Need, sized
from game.autoplay.districts.itinerary import ITINERARY, Move, goal_of
from game.autoplay.districts.land import ahead
from game.autoplay.districts.master_plan import MasterPlan
from game.campaign.reading import campaign
from game.catalog.kind import BLOCK
from game.catalog.tables import TRAITS
from game.shapes.codes import shape_code
from game.sim.simulation import Simulation
from game.world.blocks import PORT_WIDTH, block_of, port_lanes
from game.world.commands import IS_PLACED, Build, Remove
from game.world.trunk_pieces import arms_of
from tests.sim.factories import a_minute_of

CAMPAIGN = campaign("", ())
SURFACE, MINE = ("trunks", "intakes-2"), ("trunks", "intakes-2", "mine")


def built(seed, moves):
    """Give the factory after each move. No time passes, and nothing is locked."""
    game = Simulation.new(seed, threads=1)
    for change in MasterPlan(seed, CAMPAIGN, moves).changes():
        assert len(game.execute(Remove(change.removed)).removed) == len(change.removed)
        assert IS_PLACED[game.execute(Build(change.added)).verdicts].all()
        yield game


def loose_ends(layout):
    """The arms and ports that nothing answers. The first drill of a row takes nothing."""
    traits = TRAITS[["arms", "pairing", "is_wet"]][layout.rows["kind"]]
    gives, takes, optional = set(), set(), set()
    has_arms = traits["arms"] > 0
    for piece, wet in zip(layout.where(has_arms), traits["is_wet"][has_arms].tolist(), strict=True):
        block, (inlets, outlets) = block_of(piece.x, piece.y), arms_of(piece)
        own = {(block, arm.level, arm.side ^ 2, wet) for arm in inlets}
        takes |= own
        optional |= own if piece.kind.endswith("drill") else set()
        gives |= {(ahead(block, arm.side), arm.level, arm.side, wet) for arm in outlets}
    lanes, found = port_lanes(layout.rows), defaultdict(set)
    chosen = (traits["pairing"] != 0) & (lanes >= 0) & (lanes < PORT_WIDTH)
    rows = layout.rows[["x", "y", "rotation"]][chosen].tolist()
    for (x, y, heading), (_, pairing, wet) in zip(rows, traits[chosen].tolist(), strict=True):
        found[(x // BLOCK, y // BLOCK), heading, pairing > 0, wet].add((x, y))
    for (block, heading, sends, wet), tiles in found.items():
        if len(tiles) == PORT_WIDTH:
            (gives if sends else takes).add((ahead(block, heading, sends), 0, heading, wet))
    return (gives ^ takes) - optional


@pytest.mark.long
def test_the_whole_plan_fits_and_joins_up_and_ends_with_half_a_million_buildings():
    counts = {}
    for move, game in zip(ITINERARY, built(3, ITINERARY), strict=True):
        counts[move.goal] = game.world.count
        assert not loose_ends(game.world.layout()), move.goal
    assert counts["freight"] < 60_000 and 500_000 < counts["wheel"] < 600_000


def test_a_trunk_that_is_cut_has_two_loose_ends():
    (game,) = built(1, [Move("highways", study=SURFACE)])
    layout = game.world.layout()
    game.execute(Remove(layout.of([next(b for b in layout if b.kind == "trunk")])))
    assert len(loose_ends(game.world.layout())) == 2


@pytest.mark.parametrize(
    ("moves", "belts"),
    [
        ([Move("cutting", study=SURFACE, also={"tiles": 1})], {"cutting": 12, "tiles": 12}),
        ([Move("railway", study=SURFACE)], {"railway": 4}),
        (
            [Move("tiles", study=SURFACE), Move("halves", study=MINE, ports=2)],
            {"tiles": 12, "halves": 24},
        ),
        (
            [Move("cutting", study=MINE, ports=2, also={"quarters": 4})],
            {"cutting": 24, "quarters": 48},
        ),
    ],
    ids=["fields", "railway", "drills", "second results"],
)
def test_lines_deliver_all_that_their_ports_carry(moves, belts):
    *_, game = built(2, moves)
    wanted = {shape_code(CAMPAIGN.named[name].shape): 120 * n for name, n in belts.items()}
    assert a_minute_of(game, 480)["delivered"] == wanted


def test_each_mixer_needs_half_of_what_it_gives_from_each_side():
    def parts(feed):
        return [feed, *(part for each in getattr(feed, "feeds", ()) for part in parts(each))]

    daisies = parts(sized(CAMPAIGN.named["white"].recipe.inputs[1], 4))
    assert [part.design.rate for part in daisies if isinstance(part, Bank)] == [5760, 57600, 28800]
    assert [part.ports for part in daisies if isinstance(part, Need)] == [4, 1, 1, 2]


def test_a_second_result_that_is_the_first_one_turned_halves_all_before_it():
    def mined(feed):
        return [feed.ports] if isinstance(feed, Need) else [n for f in feed.feeds for n in mined(f)]

    assert mined(sized(CAMPAIGN.named["cutting"].recipe, 4)) == [2]
    assert mined(sized(CAMPAIGN.named["quarters"].recipe, 4)) == [1, 1, 1, 0.5, 0.5] * 2
    assert CAMPAIGN.named["shattering"].recipe.turn_for_spare is None


def test_only_the_last_goals_own_lines_stand_at_the_end_and_none_has_a_port_to_spare():
    standing, ports = {}, defaultdict(int)
    for move in ITINERARY:
        standing = {n: p for n, p in standing.items() if n not in move.retire} | move.lines
    for line, count in standing.items():
        ports[CAMPAIGN.named[goal_of(line)].shape] += count
    demands = CAMPAIGN.milestones[-1].demands
    assert ports == {each.shape: -(-each.amount // (12 * 180)) for each in demands}


def test_the_itinerary_takes_each_goal_and_research_after_what_it_needs():
    planned = {goal_of(name) for move in ITINERARY for name in (*move.lines, *move.study)}
    done = {name for name in CAMPAIGN.named if name not in planned}
    done |= {goal.name for goal in CAMPAIGN.goals if goal.act == 0 and goal.place}
    for move in ITINERARY:
        for name in (*move.study, *map(goal_of, move.lines)):
            wanted = CAMPAIGN.named[name]
            assert done >= {*wanted.after, *getattr(wanted, "needs", ())}, name
            done.add(name)


@pytest.mark.long
def test_a_mouth_that_was_shut_in_gets_its_trunk_on_another_try():
    moves = ITINERARY[: [move.goal for move in ITINERARY].index("descent") + 1]
    *_, game = built(174, moves)
    assert not loose_ends(game.world.layout())
