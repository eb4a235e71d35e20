"""A dragged trunk turns, joins and rises by itself."""

import random

import pytest

from game.catalog.kind import BLOCK, EAST, NORTH, SOUTH, WEST, Carries, Role
from game.catalog.kinds import NUMBER
from game.planning.building import lay, preview_of
from game.planning.erasing import Eraser, remove
from game.planning.starter.design import Scale
from game.planning.starter.designs import design
from game.planning.tools import Drag, Tool
from game.planning.trunks.block_map import BlockMap
from game.planning.trunks.joining import with_edge
from game.world.blocks import in_block, port
from game.world.commands import Undo
from game.world.edges import Edge, are_pieces, edges_of
from game.world.layout import Layout
from game.world.trunk_pieces import Arm
from tests.planning.blocks import (
    FAR,
    C,
    a_minute,
    drag,
    dragged,
    module,
    obstacle,
    pieces,
    put,
    sink,
    source,
    tile,
)
from tests.seeds import seeded

PORT = 12 * 120


def test_corners_make_themselves(sim):
    drag(sim, (0, 0), (1, 0), (1, 1))
    assert pieces(sim) == {(0, 0): ">:>", (1, 0): ">:v", (1, 1): "v:v"}


def test_a_slip_within_the_first_block_does_not_choose_the_bend(sim):
    drag(sim, (0, 0), (0.2, 0), (0.2, 1), (1, 1))
    assert list(pieces(sim)) == [(0, 0), (0, 1), (1, 1)]


def test_it_splits_from_and_merges_into_a_trunk_and_carries_a_loose_end_on(sim):
    drag(sim, (0, 0), (4, 0))
    drag(sim, (1, 0), (1, 1))
    drag(sim, (2, -1), (2, 0))
    drag(sim, (4, 0), (4, 1))
    assert [pieces(sim)[x, 0] for x in range(5)] == [">:>", ">:>v", ">v:>", ">:>", ">:v"]


def test_a_junction_that_cannot_be_made_moves_along_the_trunk(sim):
    drag(sim, (0, 0), (4, 0))
    drag(sim, (2, -1), (2, 0))
    drag(sim, (2, 0), (2, 2))
    found = pieces(sim)
    assert found[2, 0] == ">v:>" and ">:>v" in (found[1, 0], found[3, 0]) and (2, 2) in found


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("way_in", range(4))
@pytest.mark.parametrize("way_out", range(4))
def test_it_leads_from_port_to_port_however_they_face(sim, way_out, way_in, backwards):
    put(sim, *source(0, 0, way_out), *sink(4, 0, way_in))
    drag(sim, *[(0, 0), (4, 0)][:: -1 if backwards else 1])
    assert a_minute(sim) == PORT


def test_it_joins_the_ports_that_it_passes(sim):
    put(sim, *source(0, 0), *source(1, 1, NORTH), *sink(2, -1, NORTH), *sink(3, 1, SOUTH))
    outcome = drag(sim, (0, 0), (3, 0))
    assert pieces(sim) == {(1, 0): "^>:>", (2, 0): ">:>^", (3, 0): ">:v"}
    assert a_minute(sim) == 2 * PORT and not outcome.removed


def test_it_rises_in_front_of_a_port_that_is_not_its_own(sim):
    put(sim, *port("pipe-exit", 2, 1, SOUTH), *sink(9, 1, SOUTH))
    drag(sim, (0, 0), (4, 0))
    drag(sim, (7, 0), (11, 0), is_varied=True)
    assert pieces(sim)[2, 0] == pieces(sim)[9, 0] == ">1:>1"


def joined_ports(sim, *fronts):
    blocks = BlockMap(sim.world)
    facing = (port for x, y in fronts for port in blocks.ports_facing((FAR + x, FAR + y)))
    return [blocks.is_linked(port) for port in facing]


@pytest.mark.parametrize("end", [(-0.4, 1), (-1, 1)], ids=["on the port", "in front of it"])
@pytest.mark.parametrize("job", ["stack", "swap", "mix"])
def test_on_its_way_to_a_second_inlet_it_leaves_the_first_for_another(sim, job, end):
    hand = "main" if job == "mix" else "trunk"
    put(sim, *design(job, Scale.PORT).layout)
    drag(sim, (-1, -5), end, hand=hand)
    assert joined_ports(sim, (-1, 0), (-1, 1)) == [False, True]
    drag(sim, (-6, 0), (-0.4, 0), hand=hand)
    assert joined_ports(sim, (-1, 0), (-1, 1)) == [True, True]
    assert all(len(piece) <= 5 for each in pieces(sim).values() for piece in each.split())


def test_it_takes_one_half_from_a_cutter(sim):
    put(sim, *design("cut", Scale.PORT).layout)
    drag(sim, (0.4, 0), (1, 0), (1, 6))
    assert joined_ports(sim, (1, 0), (1, 1)) == [True, False]


def test_along_a_row_of_stackers_it_joins_no_other_sort_of_inlet(sim):
    put(sim, *design("stack", Scale.PORT).layout.repeated([(0, 0), (0, 5 * BLOCK)]))
    drag(sim, (-1, -5), (-0.4, 6))
    assert joined_ports(sim, (-1, 0), (-1, 5), (-1, 6)) == [False, False, True]


def test_a_drag_along_a_trunk_joins_the_ports_beside_it(sim):
    drag(sim, (0, 0), (4, 0))
    put(sim, *sink(2, 1, SOUTH))
    outcome = drag(sim, (0, 0), (4, 0))
    assert pieces(sim)[2, 0] == ">:>v" and len(outcome.placed) == 1


def test_a_drag_back_along_a_loose_trunk_turns_it_round(sim):
    drag(sim, (0, 0), (2, 0))
    drag(sim, (2, 0), (0, 0))
    assert list(pieces(sim).values()) == ["<:<"] * 3


def test_it_never_feeds_a_module_its_own_output(sim):
    put(sim, *module())
    drag(sim, (0, 0), (1, 0), (1, 1), C, (-1, 1), C, (-1, -2))
    assert pieces(sim)[-1, 0] == "^1:^1"


def test_it_rises_over_buildings_and_trunks_and_comes_down(sim):
    put(sim, obstacle(2, 0), in_block("main", 9, 0, 0, SOUTH), in_block("main", 9, 0, 1, SOUTH))
    drag(sim, (0, 0), (12, 0))
    found = pieces(sim)
    assert [found[x, 0] for x in (1, 2, 3)] == [">:>1", ">1:>1", ">1:>"]
    assert [found[x, 0] for x in (8, 9, 10, 12)] == [">:>2", ">2:>2", ">2:>", ">:>"]


def test_a_change_of_level_makes_a_lift_at_the_anchor(sim):
    drag(sim, (0, 0), (1, 0), (1, 2, 2), (1, 3, 0))
    assert list(pieces(sim).values()) == [">:>", ">:v2", "v2:v2", "v2:v", "v:v"]


def test_it_crosses_itself(sim):
    drag(sim, (0, 0), (8, 0), C, (8, 4), (4, 4), C, (4, -4))
    assert pieces(sim)[4, 0] == ">:> ^1:^1" and pieces(sim)[4, -4] == "^:^"


def test_with_no_way_through_it_builds_nothing_and_says_why(sim):
    put(sim, *source(0, 0), in_block("main", 1, 0))
    outcome = drag(sim, (0, 0), (5, 0))
    assert not outcome.placed and "no room for the trunk" in outcome.why


def test_a_main_joins_only_paint(sim):
    put(sim, *port("pipe-entrance", 0, 0, SOUTH), *source(0, 0), *port("pipe-exit", 2, 1, EAST))
    drag(sim, (0, 0), (2, 1), hand="main")
    assert pieces(sim, Carries.MAIN) == {(0, 1): "v:>", (1, 1): ">:>"}


@pytest.mark.parametrize("end", [(0, 0), (25, -30)])
def test_ending_at_the_vortex_puts_an_intake_there(sim, end):
    sim.world.most_intakes = 1
    put(sim, *source(6 - FAR, -FAR, WEST), *source(6 - FAR, 4 - FAR, WEST))
    for y in (10, 90):
        lay(Tool("trunk"), Drag.at((130, y), 0).to(end, 0), sim)
    assert sim.world.intakes == 1 and a_minute(sim, "delivered") == 2 * PORT


def test_locked_pieces_are_not_laid_and_spoil_nothing(sim):
    drag(sim, (0, 0), (4, 0))
    before = pieces(sim)
    sim.world.locked[[n for name, n in NUMBER.items() if "splitter" in name]] = True
    put(sim, *sink(2, 1, SOUTH))
    drag(sim, (0, 0), (4, 0))
    assert pieces(sim) == before


def test_removing_a_branch_or_a_port_frees_the_junction_in_one_step(sim):
    put(sim, *sink(3, 1, SOUTH))
    drag(sim, (0, 0), (4, 0))
    drag(sim, (1, 0), (1, 1))
    before, hash_before = pieces(sim), sim.hash()
    gone = Layout.of([in_block("trunk", 1, 1), *sink(3, 1, SOUTH)]).moved(FAR * BLOCK, FAR * BLOCK)
    remove(gone, sim)
    assert set(pieces(sim).values()) == {">:>"}
    sim.execute(Undo())
    assert (pieces(sim), sim.hash()) == (before, hash_before)


def test_an_erasing_drag_keeps_to_the_trunk_or_the_buildings_that_it_began_on(sim):
    put(sim, obstacle(2, 0), in_block("main", 3, 0, 0, SOUTH))
    drag(sim, (0, 0), (5, 0))
    x, y = tile(2, 0)
    Eraser().erase([(x - 7, y - 7), (x, y)], 0, True, sim)
    assert len(pieces(sim)) == 6
    sim.execute(Undo())
    eraser = Eraser()
    for x in range(tile(0, 0)[0], tile(5, 0)[0]):
        eraser.erase([(x, y)], 0, True, sim)
    assert sorted(b.kind for b in sim.world.layout()) == ["belt", "main", "vortex"]


@pytest.mark.parametrize("kind", ["belt", "pipe", "wire"])
def test_other_lines_stop_at_a_ground_trunk_and_say_why(sim, kind):
    put(sim, in_block("trunk", 1, 0))
    preview = preview_of(Tool(kind), Drag.at(tile(0, 0), 0).to(tile(2, 0), 0), sim)
    assert preview.refusal == "The trunk is in the way"


def test_a_rail_raises_the_trunk_that_it_crosses(sim):
    put(sim, *source(0, 0), *sink(6, 0), *sink(2, 3, SOUTH))
    drag(sim, (0, 0), (6, 0))
    drag(sim, (2, 0), (2, 3))
    outcome = lay(Tool("rail"), Drag.at(tile(3, -1), 0).to(tile(3, 1), 0), sim)
    assert [pieces(sim)[x, 0] for x in (1, 2, 3, 4)] == [">:>1", ">1:>1v1", ">1:>1", ">1:>"]
    assert sum(b.kind == "rail" for b in outcome.placed) == 41 and a_minute(sim) == PORT


def test_a_rail_leaves_a_trunk_that_cannot_rise(sim):
    put(sim, *source(0, 0), *sink(3, 0))
    drag(sim, (0, 0), (3, 0))
    outcome = lay(Tool("rail"), Drag.at(tile(1, -1), 0).to(tile(1, 1), 0), sim)
    assert outcome.why == "The trunk is in the way" and set(pieces(sim).values()) == {">:>"}


@seeded(range(12))
def test_random_drags_are_built_whole_and_break_no_link(sim, seed):
    chance = random.Random(seed)
    spots = chance.sample([(x, y) for x in range(12) for y in range(12)], 24)
    put(sim, *(obstacle(*spot) for spot in spots[:16]))
    put(
        sim,
        *(b for s in spots[16:] for b in chance.choice([source, sink])(*s, chance.randrange(4))),
    )

    def links():
        blocks, layout = BlockMap(sim.world), sim.world.layout()
        edges = (e for piece in layout.where(are_pieces(layout)) for e in edges_of(piece))
        return {edge for edge in edges if blocks.is_linked(edge)}

    for _ in range(15):
        path = [(chance.randrange(12), chance.randrange(12), chance.random() < 0.2) for _ in "abc"]
        path, hand = [(x, y, int(z)) for x, y, z in path], Tool(chance.choice(["trunk", "main"]))
        before, preview = links(), preview_of(hand, dragged(path), sim)
        outcome = drag(sim, *path, hand=hand)
        assert list(outcome.placed) == ([] if preview.refusal else list(preview.layout))
        assert before <= links()


def test_in_the_mine_it_goes_round_a_trunk_and_comes_up_by_a_shaft(sim):
    put(sim, in_block("main", 2, 0, -1), in_block("trunk", 0, 0))
    drag(sim, (0, 0, -1), (10, 0), (12, 0, 0))
    found = pieces(sim)
    assert (2, 0) not in found and found[0, 0] == ">-1:>-1 >:>"
    assert [found[x, 0] for x in (10, 11)] == [">-1:>", ">:>"]


@pytest.mark.parametrize("end", [(0, 0), (-1, -1), (1, 0)])
def test_a_shaft_that_is_asked_for_under_the_vortex_comes_up_before_it(sim, end):
    x, y = (at - FAR for at in end)
    outcome = drag(sim, (9 - FAR, 6 - FAR, -1), (x, y), (x, y, 0))
    kinds = [building.kind for building in outcome.placed]
    assert kinds.count("trunk-shaft") == kinds.count("intake") == 1
    blocks = BlockMap(sim.world)
    assert sum(len(blocks.linked_edges(piece)) for piece in outcome.placed) == 2 * len(kinds) - 2


def test_a_drill_is_never_refitted_as_a_junction(sim):
    sim.world.place(Layout.of([in_block("drill", FAR + 1, FAR, -1)]))
    blocks = BlockMap(sim.world)
    assert not with_edge(blocks, Edge((FAR + 1, FAR), Arm(SOUTH, -1), Carries.TRUNK, Role.OUT))
