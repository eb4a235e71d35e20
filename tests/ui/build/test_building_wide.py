"""Trunks, ports and modules in the window, mostly from far away."""

import pygame
import pytest

from game.catalog.kind import BLOCK, SOUTH, Role
from game.planning.starter.design import Scale
from game.planning.starter.designs import design
from game.shapes.codes import by_code
from game.sim.measure.edge_flows import EdgeFlows
from game.world.arranging import Motion
from game.world.blocks import in_block, port
from game.world.edges import Outline, ports_in
from game.world.modules import modules_in, without_plates
from tests.planning.blocks import FAR, a_minute, module, pieces, tile

RIGHT = pygame.BUTTON_RIGHT


def far_off(player, *buildings):
    player.start(*(b._replace(x=b.x + FAR * BLOCK, y=b.y + FAR * BLOCK) for b in buildings))
    player.camera.jump_to(*tile(2, 0), 2)
    player.frames()
    return player.screen.builder


def click(player, x, y, **how):
    player.hover(tile(x, y))
    player.drag(tile(x, y), **how)


def names(player):
    return sorted(m.name for m in player.ask(lambda sim: modules_in(sim.world.layout())))


@pytest.fixture
def builder(player):
    return far_off(player)


def test_a_trunk_is_laid_lifted_picked_up_and_erased_from_afar(player, builder):
    player.choose("Trunks")
    player.press("1")
    player.drag(tile(0, 0), tile(2, 0), let_go=False)
    player.press("E")
    player.hover(tile(4, 0))
    assert builder.preview.remark == "5 blocks" and not builder.pointer.is_near
    player.button(False, player.pixel(tile(4, 0)))
    player.press("Q", "ESCAPE")
    assert list(player.ask(pieces).values()) == [">:>", ">:>", ">:>1", ">1:>1", ">1:>1"]
    click(player, 4, 0, button=RIGHT)
    player.hover(tile(3, 0))
    player.press("R")
    assert player.ask(pieces)[3, 0] == "v1:v1" and len(player.ask(pieces)) == 4
    player.press("C")
    assert builder.tool.kind == "trunk"
    player.drag(tile(0, 0), tile(3, 0), button=RIGHT)
    assert not player.ask(pieces)
    player.chord("Z")
    assert len(player.ask(pieces)) == 4


def test_trunks_are_selected_moved_and_pasted_on_the_grid(player):
    far_off(player, in_block("trunk", 0, 0), in_block("trunk-lift-up-1-left", 1, 0))
    player.drag_with("LSHIFT", tile(-1, -1), tile(2, 1))
    player.drag(tile(0, 0), tile(1.2, 0.9))
    assert player.ask(pieces) == {(1, 1): ">:>", (2, 1): ">:^1"}
    player.chord("C", "V")
    player.press("R", "F")
    click(player, 4.2, -2.4)
    assert {(4, -2): "^:^", (4, -3): "^:>1"}.items() <= player.ask(pieces).items()


def test_the_port_tool_builds_twelve_and_r_turns_it_round(player, builder):
    player.choose("Trunks")
    player.press("3", "R")
    click(player, 0, -0.3)
    assert {b.kind for b in player.buildings().values()} == {"catcher"}
    assert set(player.buildings().values()) == set(port("catcher", FAR, FAR, SOUTH))


def test_a_module_is_made_selected_measured_copied_and_deleted(player):
    builder = far_off(player, *without_plates(module()))
    player.drag_with("LSHIFT", tile(-1, -1), tile(1, 1))
    player.choose("Make a module")
    player.type("Through")
    player.press("ESCAPE")
    click(player, 0, 0)
    assert names(player) == ["Through"] and len(builder.selection) == len(module())
    card = player.screen.module_card
    player.until(lambda: card.shows() and isinstance(card.shows().flows, EdgeFlows))
    assert list(card.shows().flows.rates.values()) == [1440, 1440]
    player.press("ESCAPE", "C")
    player.drag(tile(2, 0), tile(2, 2))
    player.press("ESCAPE")
    assert names(player) == ["Through"] * 4
    click(player, 2, 1)
    player.press("DELETE")
    click(player, 2, 2)
    player.choose("Ungroup")
    assert names(player) == ["Through"] * 2
    assert player.ask(lambda sim: sim.world.count) == 1 + 3 * module().count


def test_r_turns_a_held_module_on_from_the_way_that_it_shows(player):
    builder = far_off(player, *(in_block("trunk", x, 0) for x in range(3)))
    builder.hold_paste(module())
    player.hover(tile(1, 1))
    assert builder.preview.remark == "1 of 2 ports joined" and builder.preview.turns == SOUTH
    player.press("R")
    assert {b.rotation for b in builder.preview.layout} == {SOUTH + 1}


def test_a_selection_with_ports_comes_out_of_the_library_as_a_module(player):
    far_off(player, *without_plates(module()))
    player.drag_with("LSHIFT", tile(-1, -1), tile(1, 1))
    player.press("B")
    player.type("Kept")
    player.until(lambda: player.spots()["Kept"].tip)
    assert player.spots()["Kept"].tip.lines == (
        "Shapes in, west: 1,440 a minute",
        "Shapes out, east: 1,440 a minute",
    )
    player.choose("Kept")
    player.finish_jobs()
    click(player, 3.3, 0.2)
    assert names(player) == ["Kept"]


def test_bare_fields_become_1440_painted_two_layer_shapes_a_minute_in_eleven_gestures(player):
    player.start().camera.jump_to(0, 0, 3)
    player.frames()

    def middle(block):
        return block[0] * BLOCK + BLOCK // 2, block[1] * BLOCK + BLOCK // 2

    def place(search, *blocks):
        player.press("B")
        player.type(search)
        for block in blocks:
            player.hover(middle(block))
            player.drag(middle(block))
        player.press("ESCAPE")

    def join(key, *drags):
        player.press(key)
        for blocks in drags:
            player.drag(*map(middle, blocks))

    place("mine one port", (-2, -2), (-1, 2))
    place("pump one port", (2, -4))
    place("stack one port", (3, -2))
    place("paint one port", (5, 2))
    player.choose("Trunks")
    join("1", [(-2, -2), (3, -2)], [(-1, 2), (3, -2)], [(3, -2), (5, 2)], [(5, 2), (0, 0)])
    join("2", [(3, -5), (5, 2)])
    player.press("ESCAPE")
    assert player.ask(lambda sim: a_minute(sim, "delivered", warm=600)) == 1440
    assert player.ask(lambda sim: list(by_code(sim.ledger.delivered))) == ["CuCuCuCu:SrSrSrSr"]


@pytest.mark.parametrize("turns", range(2))
def test_a_copy_of_buildings_with_ports_snaps_and_gains_no_plates(player, turns):
    bare = without_plates(module())
    far_off(player, *bare)
    player.chord("A")
    player.chord("C")
    player.chord("V")
    player.frames(5)
    player.press(*"R" * turns)
    click(player, 3.3, 2.2)
    layout = player.ask(lambda sim: sim.world.layout())
    assert len(layout) == 2 * len(bare) + 1
    assert sorted(edge.block for edge in ports_in(layout)) == [
        *[(FAR, FAR)] * 2,
        *[(FAR + 3, FAR + 2)] * 2,
    ]


def test_a_module_that_was_just_built_is_not_shown_over_itself(player, builder):
    builder.hold_paste(module())
    click(player, 0, 0)
    player.frames(5)
    assert names(player) == ["Pass"] and builder.preview is None
    player.hover(tile(2, 0))
    assert builder.preview


def test_keys_work_while_ctrl_is_still_held_for_a_whole_port(player):
    catchers = port("catcher", 0, 0, SOUTH)
    builder = far_off(player, *catchers)
    x, y = (FAR * BLOCK + at for at in catchers[0][1:3])
    player.camera.jump_to(x, y, 20)
    player.press("1")
    player.key(True, "LCTRL", pygame.KMOD_LCTRL)
    player.drag((x, y), (x, y + 5), let_go=False)
    player.press("C", "A", "H", mod=pygame.KMOD_LCTRL)
    player.frames(10, 0.3)
    assert len(builder.route.legs) == 2 and builder.route.takes_all
    assert abs(player.camera.x) < BLOCK


@pytest.mark.parametrize("scale", [Scale.PORT, Scale.TRUNK])
@pytest.mark.parametrize("motion", [Motion(), Motion(False, 1, -1, 0), Motion(True, 2, -1, 0)])
def test_a_trunk_in_hand_shows_which_open_inlet_takes_what(player, scale, motion):
    layout = motion.of(design("stack", scale).layout)
    builder = far_off(player, *layout)
    signs = player.screen.inlet_signs
    assert not signs.signs
    builder.hold("trunk")
    player.until(lambda: signs.signs)
    words = {word: edge for edge, word in signs.signs if word}
    (outlet,) = (e for e in Outline.of(layout).open_edges() if e.role == Role.OUT)
    assert words.keys() == {"bottom layer", "top layer"}
    across = 1 - outlet.arm.side % 2
    assert words["bottom layer"].block[across] == FAR + outlet.block[across]
    builder.hold("main")
    player.until(lambda: not signs.signs)
