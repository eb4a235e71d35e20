"""Platform blueprints with space belts and pipes, run on the engine."""

from collections import Counter
from itertools import product

import pytest

from game.catalog.kind import STEPS
from game.shapes.colours import LETTERS
from game.storage.shapez2 import importing
from game.storage.shapez2.importing import parse_blueprint, read_blueprint
from game.world.area import WORLD_LIMIT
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
    return a_minute_of(factory(layout), warmup=180)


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
def test_each_lane_carries_a_full_belt_and_mergers_share_it(name, rotation):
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
                island["B"] = None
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
    outlets = len(SIDES[name][1])
    assert minute(*islands)["paint"] == {c: 1200 * n * outlets for c, n in lanes.items()}


def test_a_splitter_shares_each_lane_equally():
    islands, _ = junction("SpaceBelt", "TripleSplitter", 0, 1)
    bins = [
        on_lane(kind, 2 + i, n, 0) for n in LANES for i, kind in enumerate(["catcher", "trash"])
    ]
    islands[3] = platform(*bins, X=1)
    result = minute(*islands)
    assert result["trashed"] == {shape(lane): 40 for lane in LANES}
    assert result["delivered"] == {shape(lane): 80 for lane in LANES}


def test_open_ends_are_ports_and_pieces_join_without_a_throw():
    bend = [("Forward", 0, 0, 0), ("RightTurn", 1, 0, 0), ("LeftTurn", 1, 1, 1)]
    belts = [space(f"SpaceBelt_{name}", *place, Z=1) for name, *place in bend]
    pipes = [space(f"SpacePipe_{name}", x, y + 5, r, Z=1) for name, x, y, r in bend]
    result = minute(*belts, *pipes, platform())
    assert (result["delivered"], result["paint"]) == ({"CuCuCuCu": 1440}, {"r": 12 * 1200})
    kinds = Counter(building.kind for building in imported(*belts, *pipes).layout)
    assert [kinds[k] for k in ("catcher", "launcher", "pipe-exit", "pipe-entrance")] == [12] * 4


def test_the_rig_does_not_feed_lanes_that_a_platform_leaves_idle():
    wide = giver("SpaceBelt", -1, 0, 0, [(1, 2)])
    for building in wide["B"]["Entries"]:
        building["X"] += 20
    wide |= {"T": "Foundation_1x2", "X": -2}
    assert minute(wide, space("SpaceBelt_Forward"))["delivered"] == {shape((1, 2)): 120}


def test_the_rig_stands_in_for_what_is_left_out():
    others = space("Layout_TrainUnloader_Shapes", -1), space("SpaceBelt_Lift1UpForward", 1)
    again = space("SpaceBelt_LeftTurn"), space("SpacePipe_Forward", 0, 5, Z=1)
    layout, skipped = imported(space("SpaceBelt_Forward"), *others, *again)
    assert skipped == {island["T"]: 1 for island in (*others, *again)}
    assert a_minute_of(factory(layout))["delivered"] == {"CuCuCuCu": 1440}


def test_a_belt_does_not_join_a_pipe_or_a_belt_that_faces_it():
    for other in (space("SpacePipe_Forward", 1), space("SpaceBelt_Forward", 1, 0, 2)):
        lone = giver("SpaceBelt", 0, 9, 0, [(0, 0)])
        assert minute(space("SpaceBelt_Forward"), other, lone)["delivered"] == {shape((0, 0)): 120}


def test_limits_count_the_lanes(monkeypatch):
    def line(length, x=0):
        return string(*(space("SpaceBelt_Forward", x + i) for i in range(length)), type="Island")

    for x in (WORLD_LIMIT // 20, -(2**40)):
        assert "from the origin" in refusal(line(1, x))
    assert "pieces of space belt" in refusal(line(importing.MAX_SPACE_PIECES + 1))
    monkeypatch.setattr(importing, "MAX_ENTRIES", 12 * 16)
    assert len(parse_blueprint(line(1)).layout) == 12 * 16
    assert "more than 192 buildings" in refusal(line(2))


def test_real_blueprints_lose_only_what_we_have_no_counterpart_for(shapez2):
    _, skipped = read_blueprint(shapez2 / "blueprints" / "mam.spz2bp")
    assert skipped
    assert all(name.startswith(("Rail_", "Layout_Train")) for name in skipped)
