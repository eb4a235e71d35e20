"""Platform blueprints with space belts and pipes, run on the engine."""

import base64
from collections import Counter
from itertools import product

import pytest

from game.catalog.kind import EAST, NORTH, STEPS, Carries
from game.cli.factories.scenes import copies_of
from game.shapes.colours import LETTERS
from game.sim.measure.trial import try_out
from game.storage.shapez2 import importing
from game.storage.shapez2.importing import parse_blueprint, read_blueprint
from game.world.area import WORLD_LIMIT
from game.world.layout import Layout
from game.world.modules import modules_in
from game.world.trunk_pieces import Arm, piece_in
from tests.sim.factories import a_minute_of, factory
from tests.storage.shapez2.test_blueprints import entry, platform, refusal, sized, string

SIDES = {
    "Forward": ("W", "E"),
    "LeftTurn": ("W", "N"),
    "RightTurn": ("W", "S"),
    "LeftFwdSplitter": ("W", "EN"),
    "RightFwdSplitter": ("W", "ES"),
    "YSplitter": ("W", "NS"),
    "TripleSplitter": ("W", "NES"),
    "LeftFwdMerger": ("WS", "E"),
    "RightFwdMerger": ("WN", "E"),
    "YMerger": ("NS", "E"),
    "TripleMerger": ("WNS", "E"),
}
LANES = list(product(range(4), range(3)))
"""Each lane's place from the left, and its floor."""


def shape(lane, side=0):
    return "CRSW"[lane[0]] + "rgb"[lane[1]] + "CRSW"[side] + "u----"


def colour(lane):
    """There are fewer colours than lanes, but no two on one floor or in one place are alike."""
    return LETTERS[1 + (lane[0] + 3 * lane[1]) % 8]


def on_lane(kind, along, lane, heading, settings=None):
    x, y = along, 8 + lane[0]
    for _ in range(heading):
        x, y = 19 - y, x
    return entry(kind, settings, X=x, Y=y, L=lane[1], R=heading)


def giver(stem, x, y, heading, lanes=LANES):
    buildings = []
    for lane in lanes:
        if stem == "SpaceBelt":
            kinds, settings = ("item-source", "launcher"), b"\1\1" + sized(shape(lane, heading))
        else:
            kinds, settings = ("paint-source", "pipe-entrance"), b"\1" + colour(lane).encode()
        buildings += [on_lane(kinds[0], 16, lane, heading, settings)]
        buildings += [on_lane(kinds[1], 17, lane, heading)]
    return platform(*buildings, X=x, Y=y)


def taker(stem, x, y, heading, lanes=LANES):
    kinds = ("catcher", "launcher") if stem == "SpaceBelt" else ("pipe-exit", "pipe-entrance")
    buildings = [on_lane(kinds[i], 2 + i, lane, heading) for lane in lanes for i in range(2)]
    return platform(*buildings, X=x, Y=y)


def space(name, x=0, y=0, rotation=0, **keys):
    return {"T": name, "X": x, "Y": y, "R": rotation, **keys}


def imported(*islands):
    return parse_blueprint(string(*islands, type="Island"))


def minute(*islands):
    layout, skipped = imported(*islands)
    assert not skipped
    return a_minute_of(factory(layout), warmup=300)


def junction(stem, name, rotation, reach, lanes=LANES):
    """The piece with a platform `reach` steps from each side, and the inlets' headings."""
    inlets, outlets = ([("ESWN".index(s) + rotation) % 4 for s in sides] for sides in SIDES[name])
    islands = [space(f"{stem}_{name}", rotation=rotation)]
    for side in inlets + outlets:
        (dx, dy), heading = STEPS[side], side ^ 2 if side in inlets else side
        islands += [space(f"{stem}_Forward", dx * i, dy * i, heading) for i in range(1, reach)]
        if side in inlets:
            islands.append(giver(stem, dx * reach, dy * reach, heading))
        else:
            islands.append(taker(stem, dx * reach, dy * reach, heading, lanes))
    return islands, [side ^ 2 for side in inlets]


@pytest.mark.parametrize("name", SIDES)
@pytest.mark.parametrize("rotation", range(4))
def test_each_lane_fills_its_catcher_and_mergers_share_it(name, rotation):
    islands, headings = junction("SpaceBelt", name, rotation, 1 + rotation % 2)
    assert minute(*islands)["delivered"] == {
        shape(lane, heading): 120 // len(headings) for lane in LANES for heading in headings
    }


@pytest.mark.parametrize("name", SIDES)
@pytest.mark.parametrize("stem", ["SpaceBelt", "SpacePipe"])
def test_each_lane_reaches_its_own_place_at_every_outlet_and_no_other(name, stem):
    """Only one lane of one outlet is taken from, so the others must back up and not deliver."""
    for place, outlet in product(range(4), range(len(SIDES[name][1]))):
        lane = place, (place + outlet) % 3
        islands, headings = junction(stem, name, (place + outlet) % 4, 1, [lane])
        for number, island in enumerate(islands[1 + len(headings) :]):
            if number != outlet:
                island["B"]["Entries"] = island["B"]["Entries"][:1]
        result = minute(*islands)
        if stem == "SpaceBelt":
            assert result["delivered"] == {shape(lane, h): 120 // len(headings) for h in headings}
        else:
            assert result["paint"] == {colour(lane): 1200}


@pytest.mark.parametrize("name", SIDES)
@pytest.mark.parametrize("rotation", range(4))
def test_every_lane_of_pipe_flows_at_once(name, rotation):
    islands, _ = junction("SpacePipe", name, rotation, 2 - rotation % 2)
    lanes = Counter(map(colour, LANES))
    assert minute(*islands)["paint"] == {c: 1200 * n for c, n in lanes.items()}


def test_a_splitter_shares_each_lane_equally():
    islands, _ = junction("SpaceBelt", "TripleSplitter", 0, 1)
    bins = [
        on_lane(kind, 2 + i, n, 0) for n in LANES for i, kind in enumerate(["catcher", "trash"])
    ]
    islands[3] = platform(*bins, X=1)
    result = minute(*islands)
    assert result["trashed"] == {shape(lane): 40 for lane in LANES}
    assert result["delivered"] == {shape(lane): 80 for lane in LANES}


def test_open_ends_are_fed_and_emptied_in_full():
    bend = [("Forward", 0, 0, 0), ("RightTurn", 1, 0, 0), ("LeftTurn", 1, 1, 1)]
    belts = [space(f"SpaceBelt_{name}", *place, Z=7) for name, *place in bend]
    pipes = [space(f"SpacePipe_{name}", x, y + 5, r, Z=7) for name, x, y, r in bend]
    result = minute(*belts, *pipes, platform())
    assert (result["delivered"], result["paint"]) == ({"CuCuCuCu": 5760}, {"r": 12 * 24 * 1200})
    assert imported(*belts, *pipes).layout.count == 6


def test_the_rig_does_not_feed_lanes_that_a_platform_leaves_idle():
    wide = giver("SpaceBelt", -1, 0, 0, [(1, 2)])
    for building in wide["B"]["Entries"]:
        building["X"] += 20
    wide |= {"T": "Foundation_1x2", "X": -2}
    assert minute(wide, space("SpaceBelt_Forward"))["delivered"] == {shape((1, 2)): 120}


def test_the_rig_stands_in_for_what_is_left_out():
    others = space("Layout_TrainUnloader_Shapes", -1), space("SpaceBelt_Lift2DownForward", 1, Z=4)
    again = space("SpaceBelt_LeftTurn"), space("SpacePipe_Forward", 0, 5, Z=3)
    layout, skipped = imported(space("SpaceBelt_Forward"), *others, *again)
    assert skipped == {island["T"]: 1 for island in (*others, *again)}
    assert a_minute_of(factory(layout))["delivered"] == {"CuCuCuCu": 5760}


LIFTS = list(product((1, 2), enumerate(("Forward", "Right", "Backward", "Left"))))


@pytest.mark.parametrize(("levels", "way"), LIFTS)
@pytest.mark.parametrize("first", ["Up", "Down"])
def test_lifts_keep_each_lane_over_and_under_the_platforms(levels, way, first):
    (turn, name), climb = way, levels if first == "Up" else -levels
    dx, dy = STEPS[turn]
    islands = [
        giver("SpaceBelt", -1, 0, 0),
        space(f"SpaceBelt_Lift{levels}{first}{name}"),
        space("SpaceBelt_Forward", dx, dy, turn, Z=climb),
        space(
            f"SpaceBelt_Lift{levels}{'Down' if climb > 0 else 'Up'}Forward",
            2 * dx,
            2 * dy,
            turn,
            Z=climb,
        ),
        taker("SpaceBelt", 3 * dx, 3 * dy, turn, [(1, 2)]),
    ]
    raised = [island | {"Z": island.get("Z", 0) + 2} for island in islands]
    assert minute(*raised)["delivered"] == {shape((1, 2)): 120}


def tunnel(x, y, rotation):
    dx, dy = STEPS[rotation]
    return (
        giver("SpaceBelt", x - dx, y - dy, rotation, [(0, 0)]),
        space("Layout_SpaceBeltTunnel_Entrance", x, y, rotation),
        space("Layout_SpaceBeltTunnel_Exit", x + 5 * dx, y + 5 * dy, rotation),
        taker("SpaceBelt", x + 6 * dx, y + 6 * dy, rotation),
    )


@pytest.mark.parametrize("crossing", [(2, -2, 1), (2, 0, 1), (4, 5, 3)])
def test_tunnels_rise_over_platforms_and_each_other(crossing):
    between = platform(entry("trash", X=9, Y=9), X=1)
    assert minute(*tunnel(0, 0, 0), *tunnel(*crossing), between)["delivered"] == {
        shape((0, 0), heading): 120 for heading in (0, crossing[2])
    }


def test_half_a_tunnel_is_left_out():
    _, entrance, way_out, _ = tunnel(0, 0, 0)
    layout, skipped = imported(entrance, way_out | {"R": 2})
    assert (len(layout), skipped) == (0, {entrance["T"]: 1, way_out["T"]: 1})


@pytest.mark.parametrize("name", SIDES)
@pytest.mark.parametrize("stem", ["SpaceBelt", "SpacePipe"])
def test_an_old_piece_is_the_one_that_its_bytes_describe(name, stem):
    def old(data):
        node = {"T": f"Layout_{stem}Node", "C": base64.b64encode(bytes(data)).decode()}
        return parse_blueprint(string(node, type="Island", version=1095))

    for rotation in range(4):
        ins, outs = ([("ESWN".index(s) + rotation) % 4 for s in sides] for sides in SIDES[name])
        ways = [heading for side, out in product(ins, outs) for heading in (side ^ 2, out)]
        layout, skipped = old([20, len(ways) // 2, *ways])
        assert not skipped
        assert list(layout) == list(imported(space(f"{stem}_{name}", 0, 0, rotation)).layout)
    for damaged in ([], [20, 1, 0], [20, 1, 0, 2], [10, 1, 0, 0], [20, 1, 9, 9]):
        assert old(damaged).skipped == {f"Layout_{stem}Node": 1}


def test_platforms_become_modules_and_only_copies_share_a_name():
    def holding(kind, x, rotation):
        return platform(on_lane(kind, 5, (1, 0), rotation), T="Foundation_L4", X=x, R=rotation)

    layout, _ = imported(holding("belt", 0, 0), holding("belt", 10, 1), holding("trash", 20, 0))
    (first, blocks), (turned, others), (third, _) = modules_in(layout).items()
    assert sorted(blocks) == [(0, -1), (0, 0), (1, 0), (2, 0)]
    assert sorted(others) == [(10, 0), (10, 1), (10, 2), (11, 0)]
    assert first.design == turned.design != third.design
    assert factory(layout).world.count == 3
    assert factory(copies_of(layout, 5)).world.count == 15


def test_limits_count_the_pieces(monkeypatch):
    def line(length, x=0):
        return string(*(space("SpaceBelt_Forward", x + i) for i in range(length)), type="Island")

    for x in (WORLD_LIMIT // 20, -(2**40)):
        assert "from the origin" in refusal(line(1, x))
    assert "pieces of space belt" in refusal(line(importing.MAX_ISLANDS + 1))
    monkeypatch.setattr(importing, "MAX_ENTRIES", 2)
    assert len(parse_blueprint(line(2)).layout) == 2
    assert "more than 2 buildings" in refusal(line(3))


def test_the_paint_mixer_imports_whole_and_mixes(shapez2):
    layout, skipped = read_blueprint(shapez2 / "blueprints" / "full-belt-paint-mixer.spz2bp")
    assert not skipped
    # Both its colours come from the south, where the rig has only one to give.
    from_east = piece_in((6, 3), Carries.MAIN, [Arm(EAST, 1)], [Arm(NORTH, 1)])
    trial = try_out(layout.joined(Layout.of([from_east])), paints=("g", "r", "r", "r"))
    mixers = sum(building.kind == "mixer" for building in layout)
    assert trial.settled and trial.paint == {"y": mixers * 600}


@pytest.mark.parametrize(
    ("name", "trashed"), [("space-lane-carries-one-belt", 240), ("space-lift-cuts-the-line", 120)]
)
def test_a_lane_carries_several_belts_and_a_lift_joins_its_line(shapez2, name, trashed):
    trial = try_out(read_blueprint(shapez2 / "failing" / f"{name}.spz2bp").layout)
    assert (sum(trial.trashed.values()), trial.delivered) == (trashed, {})


def test_real_blueprints_lose_only_what_we_have_no_counterpart_for(shapez2):
    _, skipped = read_blueprint(shapez2 / "blueprints" / "mam.spz2bp")
    assert skipped
    assert all(name.startswith(("Rail_", "Layout_Train")) for name in skipped)
